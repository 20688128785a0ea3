//! What a name stands for.

use motes_ir::{Expr, Input, Type, ValueType};
use motes_syntax::ast::Name;
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::items::Item;
use super::object::Object;
use super::run::{Local, Stage, Word};
use super::unknown::Usage;
use super::value::Val;
use super::variables::Variable;
use crate::attributes::{Attribute, Attributes, slot};
use crate::checked::Symbol;
use crate::files::Files;
use crate::report::{Reported, Result};

/// The thing that a name, or `self.name`, stands for.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    /// A value that cannot be assigned to.
    Fixed(Val<'a>, Fixed),
    /// A variable for each component.
    Mutable(ValueType, [Variable; 4]),
}

/// Why something cannot be assigned to.
#[derive(Clone, Copy)]
pub enum Fixed {
    Local(Span),
    Constant,
    Param,
    InstanceVariable,
    /// It belongs to another particle.
    Other,
    Builtin,
}

impl<'a> Checker<'a> {
    pub(super) fn read(&mut self, meaning: Meaning<'a>) -> Val<'a> {
        match meaning {
            Meaning::Fixed(value, _) => value,
            Meaning::Mutable(ty, variables) => {
                Val::from_fn(ty, |k| self.run.variables.get(variables[k]))
            }
        }
    }

    /// What `name` stands for, by the order of look-up in the language's reference.
    pub(super) fn meaning(&mut self, name: &'a Name, usage: Usage) -> Result<Meaning<'a>> {
        self.find(name)
            .unwrap_or_else(|| Err(self.unknown_name(name, usage)))
    }

    pub(super) fn find(&mut self, name: &'a Name) -> Option<Result<Meaning<'a>>> {
        if let Some(&local) = self.run.frame().locals.get(&*name.text) {
            self.run
                .frame()
                .unread
                .retain(|(_, unread)| unread.text != name.text);
            return Some(local.and_then(|local| {
                Ok(match local {
                    Local::Fixed(value, span) => Meaning::Fixed(value, Fixed::Local(span)),
                    Local::Mutable(ty, first) => {
                        Meaning::Mutable(ty, std::array::from_fn(|k| first + k))
                    }
                    Local::Attribute(ty, slot) => self.own_slots(ty, slot),
                    Local::Object(object, _) => return Err(self.not_a_value(object, name.span)),
                })
            }));
        }
        let own = self.own_attributes();
        let in_file = own
            .and_then(|own| own.in_file(&name.text))
            .filter(|_| !Files::is_standard(name.span.file));
        let in_library = own.and_then(|own| own.in_library(&name.text));
        let item = self.items.value_in_file(name);
        if let Some(attribute) = in_file.or(in_library.filter(|_| item.is_none())) {
            return Some(Ok(self.own_attribute(&attribute.clone())));
        }
        match item.or_else(|| self.items.standard_value(name)) {
            Some(item) => Some(self.item(item, name)),
            None => Some(
                self.environment(name)?
                    .map(|value| Meaning::Fixed(value, Fixed::Builtin)),
            ),
        }
    }

    fn item(&mut self, item: Item, name: &Name) -> Result<Meaning<'a>> {
        let shared = match item {
            Item::Constant(index) => {
                return Ok(Meaning::Fixed(self.constant(index, name)?, Fixed::Constant));
            }
            Item::Shared(index) => &self.items.shared[index],
            Item::Data(index) => return Err(self.not_a_value(self.data_object(index), name.span)),
            Item::Grid(index) => return Err(self.not_a_value(Object::Grid(index), name.span)),
            _ => return Err(self.unusable(item, name)),
        };
        self.require_running(name)?;
        let Some(place) = shared.place else {
            return Err(self.error(
                format!("`{}` is read before it is declared", name.text),
                name.span,
            ));
        };
        let (ty, word) = place?;
        let value = self.uniform(ty, word);
        Ok(match (shared.is_param, self.run.stage) {
            (true, _) => Meaning::Fixed(value, Fixed::Param),
            (_, Stage::Instance | Stage::Uncalled) => Meaning::Mutable(
                ty,
                std::array::from_fn(|k| k.min(ty.components() - 1))
                    .map(|k| self.run.word(Word::Row(word + k), value.part(k))),
            ),
            (_, Stage::Grid) => {
                let latest = Val::from_fn(ty, |k| {
                    let variable = self.run.word(Word::Row(word + k), value.part(k));
                    self.run.variables.get(variable)
                });
                Meaning::Fixed(latest, Fixed::InstanceVariable)
            }
            _ => Meaning::Fixed(value, Fixed::InstanceVariable),
        })
    }

    pub(super) fn uniform(&self, ty: ValueType, word: usize) -> Val<'a> {
        Val::from_fn(ty, |k| {
            self.builder.input(ty.into(), Input::Uniform(word + k))
        })
    }

    pub(super) fn own_attributes(&self) -> Option<&Attributes> {
        Some(&self.attributes[self.run.emitter.filter(|_| self.run.stage.has_particle())?])
    }

    pub(super) fn is_writable_attribute(&self, name: &str) -> bool {
        let attribute = self.own_attributes().and_then(|own| own.named(name));
        attribute.is_some_and(|attribute| !attribute.is_read_only())
    }

    pub(super) fn own_slots(&mut self, ty: ValueType, slot: usize) -> Meaning<'a> {
        let slots = std::array::from_fn(|k| slot + k.min(ty.components() - 1));
        Meaning::Mutable(ty, slots.map(|slot| self.run.own(slot, ty.into())))
    }

    fn own_attribute(&mut self, attribute: &Attribute) -> Meaning<'a> {
        if !attribute.is_read_only() {
            return self.own_slots(attribute.ty, attribute.slot);
        }
        let lifetime = self.own_slots(ValueType::Float, slot::LIFETIME);
        let lifetime = self.read(lifetime).scalar();
        Meaning::Fixed(
            self.particle_value(attribute, Symbol::Own, lifetime),
            Fixed::Builtin,
        )
    }

    fn particle_value(
        &self,
        attribute: &Attribute,
        symbol: fn(usize) -> Symbol,
        lifetime: Expr<'a>,
    ) -> Val<'a> {
        let part = |slot| symbol(slot).expr(self.builder, attribute.ty.into());
        match attribute.slot {
            slot::LIFE => (part(slot::AGE) / lifetime).into(),
            first => Val::from_fn(attribute.ty, |k| part(first + k)),
        }
    }

    pub(super) fn own_id(&self) -> Expr<'a> {
        Symbol::Own(slot::ID).expr(self.builder, Type::Int)
    }

    /// `self.member`: the built-in or standard attribute, else the file's.
    pub(super) fn member_of_self(&mut self, member: &Name) -> Result<Meaning<'a>> {
        let attributes = &self.attributes[self.require_particle(member)?];
        let found = attributes
            .in_library(&member.text)
            .or_else(|| attributes.in_file(&member.text));
        let attribute = found
            .ok_or_else(|| self.unknown_attribute(attributes, member))?
            .clone();
        Ok(self.own_attribute(&attribute))
    }

    /// `source.member`.
    pub(super) fn member_of_source(&self, source: &Name, member: &Name) -> Result<Val<'a>> {
        let Some(sender) = self.run.source else {
            let error = Diagnostic::error("there is no `source` here", source.span);
            return Err(self.fail(error.help(
                "only a generator with `on` has one, as in `spawn burst(9) on rocket.death`",
            )));
        };
        let attributes = match sender? {
            Item::Emitter(emitter) => &self.attributes[emitter],
            Item::Event(event) => return self.field_of_event(event, member),
            _ => return Err(Reported),
        };
        self.member_of_other(attributes, member, Symbol::Source)
    }

    /// The attribute `member` of another particle, whose slots are the `symbol`s.
    pub(super) fn member_of_other(
        &self,
        attributes: &Attributes,
        member: &Name,
        symbol: fn(usize) -> Symbol,
    ) -> Result<Val<'a>> {
        let attribute = self.attribute_named(attributes, member)?;
        let lifetime = symbol(slot::LIFETIME).expr(self.builder, Type::Float);
        Ok(self.particle_value(attribute, symbol, lifetime))
    }

    /// What `member` of another particle means to the file that names it.
    pub(super) fn attribute_named<'t>(
        &self,
        attributes: &'t Attributes,
        member: &Name,
    ) -> Result<&'t Attribute> {
        let found = if Files::is_standard(member.span.file) {
            attributes.in_library(&member.text)
        } else {
            attributes.named(&member.text)
        };
        found.ok_or_else(|| self.unknown_attribute(attributes, member))
    }

    /// The emitter whose particle `name` needs.
    pub(super) fn require_particle(&self, name: &Name) -> Result<usize> {
        self.run
            .emitter
            .filter(|_| self.run.stage.has_particle())
            .ok_or_else(|| {
                let message = format!(
                    "`{}` belongs to a particle, and {} cannot read one",
                    name.text,
                    self.run.stage.describe()
                );
                let error = Diagnostic::error(message, name.span);
                self.fail(match self.run.stage {
                    Stage::FirstValue => error.help("assign the attribute in the `spawn` block"),
                    Stage::Arguments if self.run.source.is_some() => error.fix(
                        "for the source's, say so",
                        name.span,
                        format!("source.{}", name.text),
                    ),
                    _ => error,
                })
            })
    }

    /// Fails in a constant, since `name` has no value until the effect runs.
    pub(super) fn require_running(&self, name: &Name) -> Result<()> {
        match self.run.stage {
            Stage::Constant => {
                let error =
                    Diagnostic::error(format!("`{}` is not a constant", name.text), name.span);
                Err(self.fail(error.note("this value is needed when the effect is compiled")))
            }
            _ => Ok(()),
        }
    }
}
