//! Links with the host: the events that it sends, and those that are exported to it.

use motes_ir::{HostEvent, Param, ValueType};
use motes_syntax::ast::{self, ItemKind, Name};
use motes_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Checker;
use super::value::Val;
use crate::attributes::slot;
use crate::checked::{Export, FIRST_FIELD, Sender, Symbol};
use crate::limits::MAX_LINKS;
use crate::report::{Reported, Result, duplicate, past_limit, unknown};

impl<'a> Checker<'a> {
    /// Checks the `event` items, in the order in which their names were collected.
    pub(super) fn host_events(&mut self) {
        for item in &self.files.main().tree.items {
            if let ItemKind::Event(tree) = &item.kind {
                let event = self.host_event(tree, item.docs.clone().unwrap_or_default());
                self.events.push(event);
            }
        }
    }

    fn host_event(&mut self, tree: &'a ast::Event, doc: String) -> Result<HostEvent> {
        self.count_links(self.events.len() + 1, "`event` items", tree.name.span)?;
        self.count_links(tree.fields.len(), "fields in an event", tree.name.span)?;
        self.require_distinct(tree.fields.iter().map(|field| &field.binding.name));
        let mut defaults = Vec::new();
        let mut field = |ast::Field { docs, binding }: &'a ast::Field| {
            let (ty, bits) = self.as_constant(|this| {
                let first = this.first_value(binding.ty.as_ref(), &binding.value)?;
                Ok((first.ty, this.constant_bits((first, binding.value.span))?))
            })?;
            if binding.name.text == HostEvent::POSITION && ty != ValueType::Vec3 {
                let message = format!("an event's `position` is a `vec3`, not a `{ty}`");
                return Err(self.error(message, binding.value.span));
            }
            let word = defaults.len();
            defaults.extend(bits);
            Ok(Param {
                name: binding.name.text.clone(),
                doc: docs.clone().unwrap_or_default(),
                ty,
                word,
                range: None,
            })
        };
        let fields: Vec<_> = tree.fields.iter().map(&mut field).collect();
        Ok(HostEvent {
            name: tree.name.text.clone(),
            doc,
            fields: fields.into_iter().collect::<Result<_>>()?,
            defaults,
            listeners: Vec::new(),
        })
    }

    /// `source.member`, where the source is the host's event at this index.
    pub(super) fn field_of_event(&self, event: usize, member: &Name) -> Result<Val<'a>> {
        let fields = &self.events[event].as_ref().map_err(|e| *e)?.fields;
        let (ty, first) = match fields.iter().find(|field| field.name == member.text) {
            Some(field) => (field.ty, FIRST_FIELD + field.word),
            None if member.text == "id" => (ValueType::Int, slot::ID),
            None => {
                let known = fields.iter().map(|field| &*field.name);
                return Err(self.fail(unknown("field", &member.text, member.span, known)));
            }
        };
        Ok(Val::from_fn(ty, |k| {
            Symbol::Source(first + k).expr(self.builder, ty.into())
        }))
    }

    /// Checks the `export` items. The emitters' attributes must be known.
    pub(super) fn exports(&mut self) -> Vec<Export> {
        let mut firsts = FxHashMap::default();
        let mut exports = Vec::new();
        for item in &self.files.main().tree.items {
            if let ItemKind::Export(tree) = &item.kind {
                let name = format!("{}.{}", tree.emitter.text, tree.event.text);
                let span = tree.emitter.span.to(tree.event.span);
                if let Some(first) = firsts.insert(name.clone(), span) {
                    self.fail(duplicate(&name, span, first));
                } else if self
                    .count_links(firsts.len(), "`export` items", span)
                    .is_ok()
                {
                    exports.extend(self.export(tree, name));
                }
            }
        }
        exports
    }

    fn export(&self, tree: &ast::Export, name: String) -> Result<Export> {
        let Sender::Emitter(source) = self.sender(&tree.emitter, Some(&tree.event))? else {
            return Err(Reported);
        };
        self.require_distinct(&tree.attributes);
        let attributes = &self.attributes[source.emitter];
        let find = |name: &Name| {
            let found = attributes.named(&name.text).cloned();
            found.ok_or_else(|| self.unknown_attribute(attributes, name))
        };
        let found: Vec<_> = tree.attributes.iter().map(find).collect();
        Ok(Export {
            name,
            source,
            attributes: found.into_iter().collect::<Result<_>>()?,
        })
    }

    fn count_links(&mut self, count: usize, what: &str, span: Span) -> Result<()> {
        if count > MAX_LINKS {
            return Err(self.give_up(past_limit(MAX_LINKS, what, span)));
        }
        Ok(())
    }

    fn require_distinct<'n>(&self, names: impl IntoIterator<Item = &'n Name>) {
        let mut firsts = FxHashMap::default();
        for name in names {
            if let Some(first) = firsts.insert(&name.text, name.span) {
                self.fail(duplicate(&name.text, name.span, first));
            }
        }
    }

    /// The error for `shot.hit`, where `shot` is the host's event.
    pub(super) fn event_of_event(&self, name: &Name, event: &Name) -> Reported {
        let message = format!("`{}` is an event from the host, and raises none", name.text);
        let error = Diagnostic::error(message, event.span);
        self.fail(error.help(format!("to spawn from it, write `on {}`", name.text)))
    }
}
