//! `attr`: the attributes that emitters and functions declare.

use motes_syntax::Diagnostic;
use motes_syntax::ast::{Binding, Name};
use rustc_hash::FxHashSet;

use super::Checker;
use super::items::{Item, Lazy, hides_attribute};
use super::random::place_named;
use super::run::{Local, Run, Stage};
use super::value::{Val, with_article};
use crate::attributes::{Attribute, Attributes};
use crate::calls::Contents;
use crate::files::Files;
use crate::limits::MAX_ATTRIBUTES;
use crate::report::{Reported, Result, past_limit};

impl<'a> Checker<'a> {
    /// Adds the attributes of a further emitter: those built in, and the shared ones that
    /// `contents` declares, itself or through its calls.
    pub(super) fn declare_attributes(&mut self, contents: &Contents<'a>, place: u32) {
        let emitter = self.attributes.len();
        self.attributes
            .push(Attributes::builtin(self.builder, self.is_parent(emitter)));
        for binding in self.declared_attributes(contents) {
            let place = place_named(place_named(place, "attr"), &binding.name.text);
            let declared = self
                .value_at_birth(binding, place)
                .and_then(|first| self.declare_attribute(emitter, &binding.name, first));
            self.attribute_owners
                .entry(&binding.name.text)
                .or_insert(emitter);
            if declared.is_err() {
                self.broken_attributes.insert(&binding.name.text);
            }
        }
    }

    /// The shared attributes that `contents` and all that it calls declare.
    fn declared_attributes(&self, contents: &Contents<'a>) -> Vec<&'a Binding> {
        let mut bindings = contents.attributes.clone();
        let mut pending: Vec<_> = contents.calls.iter().rev().copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(call) = pending.pop() {
            if let Some(Item::Function(index)) = self.items.function(call)
                && matches!(self.items.functions[index].extent, Lazy::Known(Ok(_)))
                && seen.insert(index)
            {
                let contents = self.items.functions[index].contents();
                bindings.extend(&contents.attributes);
                pending.extend(contents.calls.iter().rev());
            }
        }
        bindings
    }

    /// Declarations of one name and type share an attribute, and the user's first gives its value.
    /// With different types, the user's and the library's stay apart.
    fn declare_attribute(&mut self, emitter: usize, name: &'a Name, first: Val<'a>) -> Result<()> {
        let is_standard = Files::is_standard(name.span.file);
        let attributes = &mut self.attributes[emitter];
        match attributes.declared_by(name.span.file, &name.text) {
            Some(known) if known.ty == first.ty => return Ok(()),
            Some(known) => {
                let [here, elsewhere] = [first.ty, known.ty].map(with_article);
                let message = format!(
                    "`{}` is {here} here, but {elsewhere} elsewhere in the emitter",
                    name.text
                );
                return Err(self.error(message, name.span));
            }
            None => {}
        }
        let is_twin = |a: &Attribute| a.name == name.text && a.ty == first.ty && !a.is_read_only();
        let attribute = match attributes.list.iter().position(is_twin) {
            Some(index) => {
                if !is_standard {
                    let slots = &mut attributes.slots[attributes.list[index].slots()];
                    for (slot, part) in slots.iter_mut().zip(first.parts()) {
                        slot.first = part.value();
                    }
                }
                &mut attributes.list[index]
            }
            None => {
                self.warn_of_hiding(emitter, name);
                self.add_attribute(emitter, &name.text, first, name)?
            }
        };
        attribute.in_library |= is_standard;
        attribute.in_file |= !is_standard;
        Ok(())
    }

    /// Warns if a new attribute hides a built-in one, or is a standard one that an item hides.
    fn warn_of_hiding(&self, emitter: usize, name: &Name) {
        let text = &*name.text;
        if Files::is_standard(name.span.file) {
            if let Some(item) = self.items.value_span(self.files.main().id, text) {
                self.report.add(hides_attribute(text, item));
            }
        } else if self.attributes[emitter].in_library(text).is_some() {
            let warning = Diagnostic::warning(
                format!("`{text}` hides the built-in attribute of that name"),
                name.span,
            );
            self.fail(warning.help(format!(
                "rename it, or write `self.{text}` for the built-in one"
            )));
        }
    }

    pub(super) fn declare_private_attr(&mut self, binding: &'a Binding) {
        let local = self.private_attr(binding);
        self.run.frame().declare(&binding.name, local);
    }

    fn private_attr(&mut self, binding: &'a Binding) -> Result<Local<'a>> {
        let emitter = self.require_particle(&binding.name)?;
        let place = self.next_place();
        let first = self.value_at_birth(binding, place)?;
        let path = self.path_to(&binding.name);
        let attribute = self.add_attribute(emitter, "", first, &binding.name)?;
        attribute.private_path = Some(path);
        Ok(Local::Attribute(first.ty, attribute.slot))
    }

    /// The emitter has declared it already. From here on it is also a local, so that no item hides it.
    pub(super) fn use_shared_attr(&mut self, binding: &'a Binding) {
        let local = self.require_particle(&binding.name).and_then(|emitter| {
            let (attributes, name) = (&self.attributes[emitter], &binding.name);
            attributes
                .declared_by(name.span.file, &name.text)
                .map(|attribute| Local::Attribute(attribute.ty, attribute.slot))
                .ok_or(Reported)
        });
        self.run.frame().declare(&binding.name, local);
    }

    fn value_at_birth(&mut self, binding: &'a Binding, place: u32) -> Result<Val<'a>> {
        let run = Run {
            id: self.own_id(),
            ..Run::new(self.builder, Stage::FirstValue, place)
        };
        self.apart(run, |this| {
            this.first_value(binding.ty.as_ref(), &binding.value)
        })
    }

    fn add_attribute(
        &mut self,
        emitter: usize,
        name: &str,
        first: Val<'a>,
        at: &Name,
    ) -> Result<&mut Attribute> {
        if self.attributes[emitter].declared() >= MAX_ATTRIBUTES {
            return Err(self.give_up(past_limit(
                MAX_ATTRIBUTES,
                "declared attributes in an emitter",
                at.span,
            )));
        }
        Ok(self.attributes[emitter].add(name, first.ty, first.parts()))
    }
}
