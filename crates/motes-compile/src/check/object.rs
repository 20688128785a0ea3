//! What has a name and members, but is no value: data, and the records that queries give.

use motes_data::{points, surface, texture};
use motes_ir::{DataType, Expr, Table, ValueType};
use motes_syntax::ast::{self, ExprKind, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::assets::is_builtin;
use super::data::DataRef;
use super::items::Item;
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
            ExprKind::Index { base, index } => match self.named_object(base)? {
                Object::Data(data) if data.ty == DataType::Texture => {
                    Some(self.as_object(base)?.and_then(|_| self.texel(data, index)))
                }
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
        let Item::Data(index) = self.items.value_in_file(name)? else {
            return None;
        };
        let attribute = self
            .own_attributes()
            .and_then(|own| own.in_file(&name.text));
        attribute.is_none().then(|| self.data_object(index))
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
        }
    }
}
