//! Materials: what a `draw` block hands to a shader of the host's own.

use std::sync::Arc;

use motes_core::Material;
use motes_ir::{Expr, Type};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, ExprKind};

use super::Checker;
use super::settings::Chosen;
use crate::limits::MAX_MATERIAL_ENTRIES;
use crate::report::{Reported, Result, past_limit};

/// A value in `send`: its name, and its components as floats.
pub type Sent<'a> = (Arc<str>, Vec<Expr<'a>>);

impl<'a> Checker<'a> {
    /// The values in `send`, as they stand at this point of the block.
    pub(super) fn sent(&mut self, chosen: &Chosen<'a>) -> Vec<Sent<'a>> {
        let entries = self.entries(chosen, "send", "[heat, life]");
        entries
            .iter()
            .filter_map(|entry| self.sent_value(entry).ok())
            .collect()
    }

    fn sent_value(&mut self, entry: &'a ast::Expr) -> Result<Sent<'a>> {
        let value = self.expr(entry)?;
        let Some(name) = entry.as_name() else {
            let error = Diagnostic::error(
                "a material finds a value by its name, and this has none",
                entry.span,
            );
            return Err(
                self.fail(error.help("declare an `attr`, set it in this block, and send that"))
            );
        };
        let floats = value.parts().iter().map(|&part| match part.ty() {
            Type::Float => part,
            Type::Int => part.to_float(),
            Type::Bool => part.select(1.0, 0.0),
        });
        Ok((name.into(), floats.collect()))
    }

    pub(super) fn material(&mut self, chosen: &Chosen<'a>, sent: &[Sent]) -> Option<Material> {
        let Some(name) = chosen.get("material") else {
            let stray = chosen.span("textures").or(chosen.span("send"))?;
            let error =
                Diagnostic::error("this is for a material, and the drawing names none", stray);
            self.fail(error.help("add `material: NAME`"));
            return None;
        };
        let mut material = Material::default();
        material.name = self.material_name(name).ok()?.into();
        let textures = self.entries(chosen, "textures", "[\"noise.png\"]").iter();
        material.textures = textures
            .filter_map(|entry| Some(self.texture(entry).ok()?.0))
            .collect();
        material.values = (sent.iter())
            .map(|(name, floats)| (Arc::clone(name), floats.len()))
            .collect();
        Some(material)
    }

    fn material_name(&self, expr: &'a ast::Expr) -> Result<&'a str> {
        match &expr.kind {
            ExprKind::Name(name) => Ok(&name.text),
            ExprKind::String(text) => Ok(text),
            ExprKind::Error => Err(Reported),
            _ => Err(self.error("expected a material's name, such as `dissolve`", expr.span)),
        }
    }

    /// The entries of a setting that is a list, such as `example`.
    fn entries(&self, chosen: &Chosen<'a>, setting: &str, example: &str) -> &'a [ast::Expr] {
        let Some(list) = chosen.get(setting) else {
            return &[];
        };
        match &list.kind {
            ExprKind::List(entries) if entries.len() <= MAX_MATERIAL_ENTRIES => return entries,
            ExprKind::List(_) => self.fail(past_limit(
                MAX_MATERIAL_ENTRIES,
                &format!("entries in `{setting}`"),
                list.span,
            )),
            ExprKind::Error => Reported,
            _ => self.error(format!("expected a list, such as `{example}`"), list.span),
        };
        &[]
    }
}
