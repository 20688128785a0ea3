//! Data parameters: their defaults, and the tables that blocks read them through.

use motes_core::Texture;
use motes_data::builtin_texture;
use motes_ir::{Data, DataParam, DataType, Expr, Table, ValueType};
use motes_syntax::ast::{self, ExprKind};

use super::Checker;
use super::object::Object;
use crate::report::{Reported, Result};

/// The type of data that `ty` names, if it names one.
pub fn data_type(ty: &ast::Type) -> Option<DataType> {
    match (&*ty.name.text, ty.is_array) {
        ("texture", false) => Some(DataType::Texture),
        ("mesh", false) => Some(DataType::Mesh),
        ("vec3", true) => Some(DataType::Points),
        _ => None,
    }
}

/// Some data. Calls are inlined, so which parameter it is, is always known.
#[derive(Clone, Copy)]
pub struct DataRef {
    pub ty: DataType,
    /// `None` in a function that nothing calls.
    pub param: Option<usize>,
}

/// A `param` item that holds data.
pub struct DataItem<'a> {
    tree: &'a ast::Param,
    pub param: DataParam,
    /// Its default as it is written, unless that has been reported.
    pub default: Option<Result<&'a ast::Expr>>,
}

impl<'a> DataItem<'a> {
    pub fn new(tree: &'a ast::Param, ty: DataType, doc: String) -> Self {
        let param = DataParam {
            name: tree.name.text.clone(),
            doc,
            ty,
            default: None,
            tables: Vec::new(),
            drawn: Vec::new(),
        };
        let default = tree.value.as_ref().map(Ok);
        Self {
            tree,
            param,
            default,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn data_object(&self, index: usize) -> Object {
        let (ty, param) = (self.items.data[index].param.ty, Some(index));
        Object::Data(DataRef { ty, param })
    }

    /// Checks the default of each data parameter, whether or not anything reads it.
    pub(super) fn data_defaults(&mut self) {
        for index in 0..self.items.data.len() {
            let DataItem { tree, param, .. } = &self.items.data[index];
            let (tree, ty) = (*tree, param.ty);
            if let Some(range) = &tree.range {
                self.error(format!("a `{ty}` has no range"), range.span);
            }
            let Some(written) = &tree.value else { continue };
            let default = match ty {
                // A texture that is only drawn stays a name, and needs no decoder.
                DataType::Texture => self.fixed_texture(written).map(|_| None),
                DataType::Mesh => self.fixed_mesh(written).map(|mesh| Some(mesh.into())),
                _ => self.fixed_points(written).map(Some),
            };
            self.keep_default(index, default);
        }
    }

    fn keep_default(&mut self, index: usize, default: Result<Option<Data>>) {
        let item = &mut self.items.data[index];
        match default {
            Ok(data) => item.param.default = data,
            Err(reported) => item.default = Some(Err(reported)),
        }
    }

    /// A quoted file, or a list of constants.
    fn fixed_points(&mut self, expr: &'a ast::Expr) -> Result<Data> {
        if let Some(name) = self.file_name(expr)? {
            return self.load(DataType::Points, name, expr);
        }
        match &expr.kind {
            ExprKind::List(entries) => {
                let points = entries.iter().map(|entry| self.constant_floats(entry));
                Ok(points.collect::<Result<Vec<[f32; 3]>>>()?.into())
            }
            ExprKind::Error => Err(Reported),
            _ => Err(self.error(
                "expected a quoted file, or a list such as `[vec3(0), vec3(1, 0, 0)]`",
                expr.span,
            )),
        }
    }

    fn decoded_texture(&mut self, expr: &ast::Expr) -> Result<Option<Data>> {
        Ok(match self.fixed_texture(expr)?.0 {
            Texture::Builtin(builtin) => Some(builtin_texture(builtin).into()),
            Texture::Asset(name) => Some(self.load(DataType::Texture, name, expr)?),
            Texture::Image(image) => Some(image.into()),
            _ => None,
        })
    }

    /// Where a table of `data` is. Its first use gives it a word of the instance's row.
    pub(super) fn table(&mut self, data: DataRef, table: Table) -> Expr<'a> {
        let Some(index) = data.param else {
            return self.builder.of(0);
        };
        let item = &self.items.data[index];
        if let (Some(Ok(written)), None) = (item.default, &item.param.default) {
            let decoded = self.decoded_texture(written);
            self.keep_default(index, decoded);
        }
        let tables = &mut self.items.data[index].param.tables;
        let known = tables
            .iter()
            .find(|known| known.0 == table)
            .map(|known| known.1);
        let word = known.unwrap_or_else(|| {
            tables.push((table, self.first_row.len()));
            self.first_row.push(0);
            self.first_row.len() - 1
        });
        self.uniform(ValueType::Int, word).scalar()
    }
}
