//! The textures and meshes that an effect names: files, built-in ones and parameters.

use std::fmt::Display;
use std::sync::Arc;

use motes_core::{BuiltinTexture, Mesh, Texture};
use motes_ir::{Data, DataType};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, ExprKind};

use super::Checker;
use super::items::Item;
use crate::limits::MAX_DATA_BYTES;
use crate::meshes;
use crate::report::{Reported, Result, past_limit};

impl<'a> Checker<'a> {
    /// The texture that a setting gives, and its size if that is known. For a parameter it is the
    /// default, or else plain white.
    pub(super) fn texture(&mut self, expr: &ast::Expr) -> Result<(Texture, Option<[u32; 2]>)> {
        match self.default_in_setting(expr, DataType::Texture)? {
            Some(expr) => self.fixed_texture(expr),
            None => Ok(builtin(BuiltinTexture::Square)),
        }
    }

    /// The mesh that a setting gives. For a parameter it is the default, or else a cube.
    pub(super) fn mesh(&mut self, expr: &ast::Expr) -> Result<Mesh> {
        match self.default_in_setting(expr, DataType::Mesh)? {
            Some(expr) => self.fixed_mesh(expr),
            None => Ok(meshes::CUBE.clone()),
        }
    }

    /// The data parameter of type `ty` that a setting names, if it names one.
    pub(super) fn param_in_setting(&self, expr: &ast::Expr, ty: DataType) -> Option<usize> {
        match self.item_in_setting(expr)? {
            Item::Data(index) if self.items.data[index].param.ty == ty => Some(index),
            _ => None,
        }
    }

    /// Whether a setting names a parameter that has no default.
    pub(super) fn is_unset(&self, expr: &ast::Expr, ty: DataType) -> bool {
        (self.param_in_setting(expr, ty))
            .is_some_and(|index| self.items.data[index].default.is_none())
    }

    fn item_in_setting(&self, expr: &ast::Expr) -> Option<Item> {
        match &expr.kind {
            ExprKind::Name(name) => self.items.value_in_file(name),
            _ => None,
        }
    }

    /// The default of the parameter that a setting names, or else the setting itself.
    fn default_in_setting<'e>(
        &self,
        expr: &'e ast::Expr,
        ty: DataType,
    ) -> Result<Option<&'e ast::Expr>>
    where
        'a: 'e,
    {
        if let Some(index) = self.param_in_setting(expr, ty) {
            return self.items.data[index].default.transpose();
        }
        match self.item_in_setting(expr) {
            _ if expr.as_name().is_some_and(|name| is_builtin(ty, name)) => {}
            Some(Item::Data(index)) => {
                return Err(self.not_data(self.data_object(index), ty, expr.span));
            }
            Some(Item::Shared(index)) => _ = self.items.shared[index].place.transpose()?,
            _ => {}
        }
        Ok(Some(expr))
    }

    /// A quoted file or a built-in texture, and its size if that is known.
    pub(super) fn fixed_texture(
        &mut self,
        expr: &ast::Expr,
    ) -> Result<(Texture, Option<[u32; 2]>)> {
        if let ExprKind::String(written) = &expr.kind
            && let Some((_, image)) = self.images.iter().find(|image| image.0 == *written)
        {
            return Ok((Texture::Image(image.clone()), Some(image.size())));
        }
        let Some(name) = self.file_name(expr)? else {
            return self
                .word("texture", expr, BuiltinTexture::NAMED)
                .map(builtin);
        };
        if self.decodes_textures
            && let Data::Texture(image) = self.load(DataType::Texture, Arc::clone(&name), expr)?
        {
            return Ok((Texture::Image(image.clone()), Some(image.size())));
        }
        let size = (self.assets).map_or(Ok(None), |assets| assets.texture_size(&name));
        let size = size.map_err(|cause| self.unreadable(DataType::Texture, &name, cause, expr))?;
        Ok((Texture::Asset(name), size))
    }

    /// A quoted file or a built-in mesh.
    pub(super) fn fixed_mesh(&mut self, expr: &ast::Expr) -> Result<Mesh> {
        let Some(name) = self.file_name(expr)? else {
            return Ok(Mesh::clone(self.word("mesh", expr, &meshes::NAMED)?));
        };
        match self.load(DataType::Mesh, name, expr)? {
            Data::Mesh(mesh) => Ok(mesh),
            _ => unreachable!("a loader gives the type that it is asked for"),
        }
    }

    /// The name of the file that `expr` quotes, as the host knows it, if it quotes one.
    pub(super) fn file_name(&mut self, expr: &ast::Expr) -> Result<Option<Arc<str>>> {
        match &expr.kind {
            ExprKind::String(written) => {
                let name: Arc<str> = self.files.resolve(written, expr.span).into();
                if !self.asset_names.contains(&name) {
                    self.asset_names.push(Arc::clone(&name));
                }
                Ok(Some(name))
            }
            ExprKind::Member { .. } => {
                let error = Diagnostic::error("a file's name goes in quotes", expr.span);
                let quoted = format!("\"{}\"", self.text(expr.span));
                Err(self.fail(error.fix("quote it", expr.span, quoted)))
            }
            _ => Ok(None),
        }
    }

    /// What the file `name` holds, which `expr` quotes. Each is read once.
    pub(super) fn load(&mut self, ty: DataType, name: Arc<str>, expr: &ast::Expr) -> Result<Data> {
        let key = (ty, name);
        if let Some(known) = self.loaded.get(&key) {
            return known.clone();
        }
        self.within_limits(expr.span)?;
        let data = (self.assets.ok_or_else(|| "no assets were given".into()))
            .and_then(|assets| (self.load)(ty, &key.1, assets))
            .map_err(|cause| self.unreadable(ty, &key.1, cause, expr));
        self.spent.data_bytes += data.as_ref().map_or(0, bytes);
        if self.spent.data_bytes > MAX_DATA_BYTES {
            let what = "bytes of meshes, images and lists";
            return Err(self.give_up(past_limit(MAX_DATA_BYTES, what, expr.span)));
        }
        self.loaded.insert(key, data.clone());
        data
    }

    /// The error for a file that cannot be read. Its name may have been meant as a built-in one.
    fn unreadable(
        &self,
        ty: DataType,
        name: &str,
        cause: impl Display,
        expr: &ast::Expr,
    ) -> Reported {
        let what = match ty {
            DataType::Points => "list".into(),
            _ => ty.to_string(),
        };
        let error = Diagnostic::error(
            format!("cannot read the {what} `{name}`: {cause}"),
            expr.span,
        );
        self.fail(match &expr.kind {
            ExprKind::String(written) if is_builtin(ty, written) => error.fix(
                format!("for the built-in {what}, leave the quotes out"),
                expr.span,
                written,
            ),
            _ => error,
        })
    }
}

fn builtin(texture: BuiltinTexture) -> (Texture, Option<[u32; 2]>) {
    (Texture::Builtin(texture), Some([texture.side(); 2]))
}

/// Whether there is a built-in texture or mesh called `name`.
pub fn is_builtin(ty: DataType, name: &str) -> bool {
    match ty {
        DataType::Texture => BuiltinTexture::NAMED.iter().any(|known| known.0 == name),
        DataType::Mesh => meshes::NAMED.iter().any(|known| known.0 == name),
        _ => false,
    }
}

fn bytes(data: &Data) -> usize {
    match data {
        Data::Texture(image) => image.rgba().len(),
        Data::Mesh(mesh) => size_of_val(mesh.vertices()) + size_of_val(mesh.triangles()),
        Data::Points(points) => size_of_val(&**points),
        _ => 0,
    }
}
