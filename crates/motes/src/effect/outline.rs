//! The named parts of an effect.

use std::ops::RangeInclusive;

use motes_ir::{Probes, Program};

use super::find;
use crate::{Data, DataType, Error, ErrorKind, Result, Value, ValueType};

/// A `param`: a value that the host can [`set`](crate::Instance::set) for each instance. A field
/// of an [`Event`] is described in the same way.
#[derive(Clone, Debug)]
pub struct Param {
    inner: motes_ir::Param,
    /// What messages call it.
    noun: &'static str,
    default: Value,
}

impl Param {
    /// `words` holds their defaults.
    pub(super) fn all(params: &[motes_ir::Param], noun: &'static str, words: &[u32]) -> Vec<Self> {
        let outline = |param: &motes_ir::Param| Self {
            inner: param.clone(),
            noun,
            default: Value::read(param.ty, &words[param.word..]),
        };
        params.iter().map(outline).collect()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.inner.name
    }

    /// Its `///` comment, or an empty string.
    pub fn doc(&self) -> &str {
        &self.inner.doc
    }

    /// Its type.
    pub fn ty(&self) -> ValueType {
        self.inner.ty
    }

    /// Its value unless the host gives another.
    pub fn default(&self) -> Value {
        self.default
    }

    /// The ends of a slider for it. Values outside them are allowed.
    pub fn range(&self) -> Option<RangeInclusive<f32>> {
        self.inner.range.map(|[low, high]| low..=high)
    }

    pub(crate) fn word(&self) -> usize {
        self.inner.word
    }

    /// `value` as this parameter would hold it.
    pub(crate) fn accept(&self, value: Value) -> Result<Value> {
        let (noun, name, ty) = (self.noun, self.name(), self.ty());
        let value = match value {
            Value::Int(whole) if ty == ValueType::Float => Value::Float(whole as f32),
            _ => value,
        };
        if value.ty() != ty {
            let message = format!("{noun} `{name}` has type `{ty}`, not `{}`", value.ty());
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        if let Some(bad) = value.floats().iter().find(|float| !float.is_finite()) {
            let message = format!("{noun} `{name}` must be finite, not {bad}");
            return Err(Error::invalid(message));
        }
        Ok(value)
    }
}

/// A `param` of type `texture`, `mesh` or `vec3[]`: data that the host can
/// [set](crate::Instance::set_data) for each instance.
#[derive(Clone, Debug)]
pub struct DataParam {
    name: String,
    doc: String,
    ty: DataType,
    pub(crate) index: usize,
}

impl DataParam {
    pub(super) fn all(program: &Program) -> Vec<Self> {
        let outline = |(index, param): (usize, &motes_ir::DataParam)| Self {
            name: param.name.clone(),
            doc: param.doc.clone(),
            ty: param.ty,
            index,
        };
        program
            .data_params
            .iter()
            .enumerate()
            .map(outline)
            .collect()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `///` comment, or an empty string.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Its type.
    pub fn ty(&self) -> DataType {
        self.ty
    }

    /// Refuses `data` that this parameter cannot hold.
    pub(crate) fn accept(&self, data: &Data) -> Result<()> {
        let (name, ty) = (&self.name, self.ty);
        if data.ty() != ty {
            let message = format!("parameter `{name}` has type `{ty}`, not `{}`", data.ty());
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        if let Data::Points(points) = data
            && let Some(bad) = points.as_flattened().iter().position(|x| !x.is_finite())
        {
            let message = format!("point {} of parameter `{name}` is not finite", bad / 3);
            return Err(Error::invalid(message));
        }
        Ok(())
    }
}

/// An `emitter`: one kind of particle in an effect.
#[derive(Clone, Debug)]
pub struct Emitter {
    name: String,
    attributes: Vec<Attribute>,
    is_drawn: bool,
    pub(crate) index: usize,
}

impl Emitter {
    pub(super) fn all(program: &Program) -> Vec<Self> {
        let outline = |(index, emitter): (usize, &motes_ir::Emitter)| Self {
            name: emitter.name.clone(),
            attributes: emitter.attributes.iter().cloned().map(Attribute).collect(),
            is_drawn: program.drawings.iter().any(|drawing| {
                let owner = program.emitters[drawing.emitter].inventory.trail_of;
                owner.unwrap_or(drawing.emitter) == index
            }),
            index,
        };
        program
            .emitters
            .iter()
            .enumerate()
            .filter(|(_, emitter)| !emitter.hidden)
            .map(outline)
            .collect()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it has a `draw` block.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    /// Its particles' attributes, the built-in ones included.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The attribute called `name`.
    pub fn attribute(&self, name: &str) -> Result<&Attribute> {
        let owner = format_args!("emitter `{}`", self.name);
        find(owner, "attribute", name, &self.attributes, Attribute::name)
    }
}

/// A named value that each particle of an [`Emitter`] has.
#[derive(Clone, Debug)]
pub struct Attribute(motes_ir::Attribute);

impl Attribute {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its type.
    pub fn ty(&self) -> ValueType {
        self.0.ty
    }

    /// Whether the host can read it: see [`EffectBuilder::keep`](crate::EffectBuilder::keep).
    pub fn is_kept(&self) -> bool {
        self.0.probes.is_some()
    }

    pub(crate) fn probes(&self) -> Result<Probes> {
        self.0.probes.ok_or_else(|| {
            let name = self.name();
            let message = format!(
                "attribute `{name}` was not kept; to read it, name it in `keep` when you compile the effect"
            );
            Error::new(ErrorKind::NotKept, message)
        })
    }
}

/// An `event`: something that the host can [`send`](crate::Instance::send) to an instance.
#[derive(Clone, Debug)]
pub struct Event {
    name: String,
    doc: String,
    fields: Vec<Param>,
    pub(crate) index: usize,
}

impl Event {
    pub(super) fn all(program: &Program) -> Vec<Self> {
        let outline = |(index, event): (usize, &motes_ir::HostEvent)| Self {
            name: event.name.clone(),
            doc: event.doc.clone(),
            fields: Param::all(&event.fields, "field", &event.defaults),
            index,
        };
        program.events.iter().enumerate().map(outline).collect()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `///` comment, or an empty string.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Its fields, in file order.
    pub fn fields(&self) -> &[Param] {
        &self.fields
    }

    /// The field called `name`.
    pub fn field(&self, name: &str) -> Result<&Param> {
        let owner = format_args!("event `{}`", self.name);
        find(owner, "field", name, &self.fields, Param::name)
    }
}
