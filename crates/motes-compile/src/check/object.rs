//! What has a name and members, but is no value: data, grids, emitters, and what queries give.

use motes_data::{points, surface, texture};
use motes_ir::{DataType, Expr, Table, ValueType};
use motes_syntax::ast::{self, ExprKind, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::assets::is_builtin;
use super::data::{DataRef, data_type};
use super::environment::NAMES;
use super::items::Item;
use super::neighbours::GRID_MEMBERS;
use super::others::PARTICLE_MEMBERS;
use super::queries::QUERIES;
use super::run::Local;
use super::value::{Val, with_article};
use crate::files::Files;
use crate::report::{Reported, Result, one_of, unknown};

#[derive(Clone, Copy)]
pub enum Object {
    Data(DataRef),
    /// The index of a [`Record`].
    Record(usize),
    Grid(usize),
    Emitter(usize),
    /// The index of an [`Other`](super::others::Other).
    Particle(usize),
}

/// A type of object that an argument can have.
#[derive(Clone, Copy)]
pub enum Kind {
    Data(DataType),
    Grid,
    Emitter,
}

impl Kind {
    /// The kind that `ty` names, if it names one.
    pub fn of(ty: &ast::Type) -> Option<Self> {
        match (&*ty.name.text, ty.is_array) {
            ("grid", false) => Some(Self::Grid),
            ("emitter", false) => Some(Self::Emitter),
            _ => data_type(ty).map(Self::Data),
        }
    }
}

/// What a query gives.
pub struct Record<'a> {
    /// What messages call it, after "a".
    pub noun: &'static str,
    /// Those whose names start with `_` are for the standard modules.
    pub members: Vec<(&'static str, Val<'a>)>,
}

/// Reads a member from a table.
type Reader = for<'b> fn(Expr<'b>) -> Val<'b>;

const DATA_MEMBERS: [(DataType, &str, Table, Reader); 5] = [
    (DataType::Texture, "size", Table::Size, |table| {
        Val::new(&texture::size(table).map(Expr::to_float))
    }),
    (DataType::Texture, "count", Table::Visible, |table| {
        texture::count(table).into()
    }),
    (DataType::Mesh, "count", Table::Surface, |table| {
        surface::count(table).into()
    }),
    (DataType::Mesh, "area", Table::Surface, |table| {
        surface::total_area(table).into()
    }),
    (DataType::Points, "count", Table::Points, |table| {
        points::count(table).into()
    }),
];

impl<'a> Checker<'a> {
    /// The object that `expr` gives. If it gives none, nothing of it has been checked.
    pub(super) fn as_object(&mut self, expr: &'a ast::Expr) -> Option<Result<Object>> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Name(name) => {
                let object = self.named_object(expr)?;
                Some(self.require_running(name).map(|()| object))
            }
            ExprKind::Call {
                function,
                arguments,
            } if QUERIES.contains(&&*function.text) && self.items.function(function).is_none() => {
                Some(self.nested(1, span, |this| this.query(function, arguments, span)))
            }
            ExprKind::Index { base, index } => match self.named_subject(base)? {
                Object::Data(data) if data.ty == DataType::Texture => {
                    Some(self.as_object(base)?.and_then(|_| self.texel(data, index)))
                }
                Object::Emitter(emitter) => {
                    Some(self.nested(1, span, |this| this.particle_at(emitter, index, span)))
                }
                _ => None,
            },
            ExprKind::MethodCall {
                receiver,
                method,
                arguments,
            } => match (self.named_subject(receiver)?, &*method.text) {
                (Object::Emitter(emitter), "by_id") => Some(self.nested(1, span, |this| {
                    this.particle_by_id(emitter, method, arguments, span)
                })),
                (Object::Grid(grid), "nearest") => Some(self.nested(1, span, |this| {
                    this.nearest(this.grid_at(grid, method)?, method, arguments, span)
                })),
                _ => None,
            },
            _ => None,
        }
    }

    /// As [`as_object`](Self::as_object), where a member or a method follows.
    pub(super) fn as_subject(&mut self, expr: &'a ast::Expr) -> Option<Result<Object>> {
        (self.as_object(expr)).or_else(|| self.named_subject(expr).map(Ok))
    }

    /// As [`named_object`](Self::named_object), or else an emitter. Emitters have names of their
    /// own, so one is meant only if nothing else is.
    pub(super) fn named_subject(&mut self, expr: &ast::Expr) -> Option<Object> {
        let ExprKind::Name(name) = &expr.kind else {
            return None;
        };
        let is_taken = self.run.frame().locals.contains_key(&*name.text)
            || (self.own_attributes()).is_some_and(|own| own.named(&name.text).is_some())
            || self.items.value_in_file(name).is_some()
            || self.items.standard_value(name).is_some()
            || NAMES.contains(&&*name.text);
        match self.items.emitter(name) {
            Some(Item::Emitter(emitter)) if !is_taken => Some(Object::Emitter(emitter)),
            _ => self.named_object(expr),
        }
    }

    /// The emitter in `NAME.count`, even if a value has its name: no value has a `count`.
    pub(super) fn counted_emitter(&self, base: &ast::Expr, member: &Name) -> Option<Object> {
        match &base.kind {
            ExprKind::Name(name) if member.text == "count" => match self.items.emitter(name) {
                Some(Item::Emitter(emitter)) => Some(Object::Emitter(emitter)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The object that `expr` is the name of, if it is.
    pub(super) fn named_object(&mut self, expr: &ast::Expr) -> Option<Object> {
        let ExprKind::Name(name) = &expr.kind else {
            return None;
        };
        match self.run.frame().locals.get(&*name.text) {
            Some(&Ok(Local::Object(object, _))) => return Some(object),
            Some(_) => return None,
            None => {}
        }
        let object = match self.items.value_in_file(name)? {
            Item::Data(index) => self.data_object(index),
            Item::Grid(index) => Object::Grid(index),
            _ => return None,
        };
        let attribute = self
            .own_attributes()
            .and_then(|own| own.in_file(&name.text));
        attribute.is_none().then_some(object)
    }

    /// An expression that must give an object of this kind.
    pub(super) fn object_of_kind(&mut self, expr: &'a ast::Expr, kind: Kind) -> Result<Object> {
        let wanted = match kind {
            Kind::Data(ty) => return self.data_of_type(expr, ty).map(Object::Data),
            Kind::Grid => "a grid",
            Kind::Emitter => "an emitter",
        };
        let found = match (kind, self.as_subject(expr).transpose()?) {
            (Kind::Grid, Some(it @ Object::Grid(_)))
            | (Kind::Emitter, Some(it @ Object::Emitter(_))) => return Ok(it),
            (_, Some(other)) => self.describe(other),
            (_, None) => with_article(self.expr(expr)?.ty),
        };
        let error = Diagnostic::error(format!("expected {wanted}, found {found}"), expr.span);
        Err(self.fail(match kind {
            Kind::Grid => error.help(
                "declare one, as in `grid near of EMITTER { cell_size: 1 }`, and name it here",
            ),
            _ => error,
        }))
    }

    /// An expression that must give data of type `ty`.
    pub(super) fn data_of_type(&mut self, expr: &'a ast::Expr, ty: DataType) -> Result<DataRef> {
        let is_literal = match &expr.kind {
            ExprKind::String(_) | ExprKind::List(_) => true,
            ExprKind::Name(name) => {
                is_builtin(ty, &name.text)
                    && self.named_object(expr).is_none()
                    && self.find(name).is_none()
            }
            _ => false,
        };
        if is_literal {
            let error = Diagnostic::error(format!("expected a `{ty}` parameter"), expr.span);
            let declaration = format!("param NAME: {ty} = {}", self.text(expr.span));
            return Err(self.fail(error.help(format!("declare `{declaration}`, and name it here"))));
        }
        match self.as_object(expr).transpose()? {
            Some(Object::Data(data)) if data.ty == ty => Ok(data),
            Some(other) => Err(self.not_data(other, ty, expr.span)),
            None => {
                let found = with_article(self.expr(expr)?.ty);
                Err(self.error(format!("expected a `{ty}`, found {found}"), expr.span))
            }
        }
    }

    /// `object.member`.
    pub(super) fn member_of_object(&mut self, object: Object, member: &Name) -> Result<Val<'a>> {
        let text = &*member.text;
        let found = match object {
            Object::Data(data) => (DATA_MEMBERS.iter())
                .find(|known| (known.0, known.1) == (data.ty, text))
                .map(|&(_, _, table, read)| read(self.table(data, table))),
            Object::Record(index) => (self.records[index].members.iter())
                .find(|known| known.0 == text)
                .filter(|_| !text.starts_with('_') || Files::is_standard(member.span.file))
                .map(|known| known.1),
            Object::Grid(grid) => return self.member_of_grid(self.grid_at(grid, member)?, member),
            Object::Emitter(emitter) if text == "count" => return self.count_of(emitter, member),
            Object::Emitter(emitter) => return Err(self.not_of_emitter(emitter, member)),
            Object::Particle(other) => return self.member_of_particle(self.others[other], member),
        };
        found.ok_or_else(|| {
            self.fail(unknown(
                "member",
                text,
                member.span,
                self.member_names(object),
            ))
        })
    }

    /// `object[index]` as a value, which is written at `span`.
    pub(super) fn item_of(
        &mut self,
        object: Object,
        index: &'a ast::Expr,
        span: Span,
    ) -> Result<Val<'a>> {
        match object {
            Object::Data(data) if data.ty == DataType::Points => {
                let index = self.typed(index, ValueType::Int)?.scalar();
                Ok(Val::new(&points::item(
                    self.table(data, Table::Points),
                    index,
                )))
            }
            Object::Data(data) if data.ty == DataType::Texture => {
                let texel = self.texel(data, index)?;
                Err(self.not_a_value(texel, span))
            }
            Object::Emitter(emitter) => {
                let particle = self.particle_at(emitter, index, span)?;
                Err(self.not_a_value(particle, span))
            }
            _ => Err(self.error(format!("{} cannot be indexed", self.describe(object)), span)),
        }
    }

    pub(super) fn not_a_value(&self, object: Object, span: Span) -> Reported {
        let error = Diagnostic::error(format!("{} is not a value", self.describe(object)), span);
        let members = one_of(self.member_names(object));
        let reader = match object {
            Object::Data(data) => match data.ty {
                DataType::Texture => "read it with `sample`, `on_image` or `image_point`",
                DataType::Mesh => "read it with `on_mesh` or `mesh_point`",
                _ => "index it, as in `[nth]`",
            },
            Object::Record(_) => "name it with `let`",
            Object::Grid(_) => "ask it who is near, as in `.within(position, 1)`",
            Object::Emitter(_) => "pick a particle, as in `[0]` or `.by_id(7)`",
            Object::Particle(_) => "name it with `let`, read an attribute, as in `.position`",
        };
        self.fail(error.help(format!("{reader}, or take its member {members}")))
    }

    /// The error for an object where data of type `wanted` should be.
    pub(super) fn not_data(&self, object: Object, wanted: DataType, span: Span) -> Reported {
        self.error(
            format!("expected a `{wanted}`, found {}", self.describe(object)),
            span,
        )
    }

    fn describe(&self, object: Object) -> String {
        match object {
            Object::Data(data) => format!("a `{}`", data.ty),
            Object::Record(index) => format!("a {}", self.records[index].noun),
            Object::Grid(_) => "a grid".into(),
            Object::Emitter(_) => "an emitter".into(),
            Object::Particle(_) => "a particle".into(),
        }
    }

    fn member_names(&self, object: Object) -> Vec<&'static str> {
        match object {
            Object::Data(data) => (DATA_MEMBERS.iter())
                .filter_map(|known| (known.0 == data.ty).then_some(known.1))
                .collect(),
            Object::Record(index) => (self.records[index].members.iter())
                .filter_map(|known| (!known.0.starts_with('_')).then_some(known.0))
                .collect(),
            Object::Grid(_) => GRID_MEMBERS.into(),
            Object::Emitter(_) => vec!["count"],
            Object::Particle(_) => PARTICLE_MEMBERS.into(),
        }
    }
}
