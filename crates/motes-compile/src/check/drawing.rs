//! `draw` blocks and their settings.

use std::sync::Arc;

use motes_core::{Blend, BuiltinTexture, Facing, Filter, Style, Texture, Wrap};
use motes_ir::{Sort, ValueType};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, ExprKind};

use super::Checker;
use super::emitter::Home;
use super::run::Stage;
use super::settings::Chosen;
use crate::checked::Drawing;
use crate::limits::{MAX_FRAMES, MAX_REGION};
use crate::report::{Result, past_limit, unknown, unsupported};

const SETTINGS: [&str; 13] = [
    "blend", "texture", "region", "filter", "wrap", "snap", "where", "layer", "frames", "facing",
    "sort", "pivot", "soft",
];
const BLENDS: [(&str, Blend); 5] = [
    ("alpha", Blend::Alpha),
    ("add", Blend::Add),
    ("premultiplied", Blend::Premultiplied),
    ("multiply", Blend::Multiply),
    ("opaque", Blend::Opaque),
];
const FACINGS: [(&str, Facing); 4] = [
    ("camera", Facing::Camera),
    ("velocity", Facing::Velocity),
    ("up", Facing::Up),
    ("free", Facing::Free),
];
const FILTERS: [(&str, Filter); 2] = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
const WRAPS: [(&str, Wrap); 2] = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat)];
const SORTS: [(&str, Sort); 3] = [
    ("none", Sort::OldestBehind),
    ("depth", Sort::Depth),
    ("newest_behind", Sort::NewestBehind),
];

impl<'a> Checker<'a> {
    pub(super) fn drawing(&mut self, draw: &'a ast::Draw, home: Home, ordinal: usize) -> Drawing {
        let chosen = self.draw_settings(draw);
        let body = self.block_of(self.run_in(home, Stage::Draw, "draw", ordinal), |this| {
            let shown = chosen.read("where", |x| this.typed(x, ValueType::Bool));
            let snap = chosen.read("snap", |x| this.typed(x, ValueType::Vec3));
            this.statements(&draw.body);
            let snap = snap.map_or([this.builder.of(0.0); 3], |snap| snap.array());
            [shown.map_or(this.builder.of(true), |shown| shown.scalar())]
                .into_iter()
                .chain(snap)
                .collect()
        });
        let (style, texture_size) = self.style(&chosen);
        Drawing {
            aspect: style.aspect(texture_size),
            style,
            layer: chosen
                .read("layer", |x| self.constant_of(x, ValueType::Int))
                .map(|bits| bits[0].cast_signed()),
            sort: chosen
                .read("sort", |x| self.word("order", x, &SORTS))
                .unwrap_or(Sort::OldestBehind),
            body,
        }
    }

    fn draw_settings(&self, draw: &'a ast::Draw) -> Chosen<'a> {
        let (kind, span) = (&*draw.kind.text, draw.kind.span);
        if kind != "sprite" {
            self.fail(match kind {
                "point" | "ribbon" | "trail" | "mesh" => {
                    unsupported(&format!("`draw {kind}` is"), span)
                }
                _ => unknown("kind of drawing", kind, span, ["sprite"]),
            });
            return Chosen::default();
        }
        let given = draw.settings.iter().filter_map(|setting| {
            let label = setting
                .label
                .as_ref()
                .and_then(|label| Some((label.as_name()?, label.span)));
            self.fail(match label {
                Some(("material" | "textures" | "send", span)) => {
                    unsupported("materials are", span)
                }
                Some(("copies", span)) => unsupported("`copies` is", span),
                Some((name, span)) => return Some((name, span, &setting.value)),
                None => Diagnostic::error("this setting has no name", setting.span)
                    .help("write it as in `blend: add`"),
            });
            None
        });
        self.choose(&SETTINGS, given)
    }

    /// The style, and the size of its texture as far as that is known.
    fn style(&mut self, chosen: &Chosen<'a>) -> (Style, [u32; 2]) {
        let mut style = Style::default();
        let mut size = [1; 2];
        if let Some(texture) = chosen.read("texture", |x| self.texture(x)) {
            (style.texture, size) = texture;
        }
        style.region = chosen.read("region", |x| self.region(x));
        style.frames = chosen
            .read("frames", |x| self.frames(x))
            .unwrap_or(style.frames);
        style.filter = chosen
            .read("filter", |x| self.word("filter", x, &FILTERS))
            .unwrap_or(style.filter);
        style.wrap = chosen
            .read("wrap", |x| self.word("wrap mode", x, &WRAPS))
            .unwrap_or(style.wrap);
        style.blend = chosen
            .read("blend", |x| self.word("blend mode", x, &BLENDS))
            .unwrap_or(style.blend);
        style.facing = chosen
            .read("facing", |x| self.word("facing", x, &FACINGS))
            .unwrap_or(style.facing);
        style.soft = chosen
            .read("soft", |x| self.not_negative(x))
            .unwrap_or(style.soft);
        style.blend_space = self.settings.blend_space;
        style.y_down = self.settings.y_down;
        if let Some([x, y]) = chosen.read("pivot", |x| self.constant_floats(x)) {
            // An effect gives it in its own axes, and a style from the top of the picture.
            style.pivot = [x, if style.y_down { y } else { 1.0 - y }];
        }
        (style, size)
    }

    fn texture(&mut self, expr: &ast::Expr) -> Result<(Texture, [u32; 2])> {
        let ExprKind::String(written) = &expr.kind else {
            if let ExprKind::Member { .. } = expr.kind {
                let error = Diagnostic::error("a file's name goes in quotes", expr.span);
                return Err(self.fail(error.fix(
                    "quote it",
                    expr.span,
                    format!("\"{}\"", self.text(expr.span)),
                )));
            }
            if let ExprKind::Name(name) = &expr.kind
                && let Some(super::items::Item::Shared(index)) = self.items.value_in_file(name)
            {
                self.items.shared[index].place.transpose()?;
            }
            let builtin = self.word("texture", expr, BuiltinTexture::NAMED)?;
            return Ok((Texture::Builtin(builtin), [builtin.side(); 2]));
        };
        let name: Arc<str> = self.files.resolve(written, expr.span).into();
        let size = self
            .assets
            .map_or(Ok(None), |assets| assets.texture_size(&name));
        let size = size.map_err(|error| {
            let error = Diagnostic::error(
                format!("cannot read the texture `{name}`: {error}"),
                expr.span,
            );
            self.fail(
                if BuiltinTexture::NAMED
                    .iter()
                    .any(|builtin| builtin.0 == written)
                {
                    error.fix(
                        "for the built-in texture, leave the quotes out",
                        expr.span,
                        written,
                    )
                } else {
                    error
                },
            )
        })?;
        if !self.textures.contains(&name) {
            self.textures.push(Arc::clone(&name));
        }
        Ok((Texture::Asset(name), size.unwrap_or([1; 2])))
    }

    fn region(&mut self, expr: &'a ast::Expr) -> Result<[f32; 4]> {
        let region @ [x, y, width, height] = self.constant_floats(expr)?;
        if x < 0.0 || y < 0.0 || width <= 0.0 || height <= 0.0 {
            let error = Diagnostic::error(
                "this region is empty, or starts outside the texture",
                expr.span,
            );
            return Err(self.fail(
                error.help("write `vec4(x, y, width, height)`, in texels from the top left"),
            ));
        }
        if width.max(height) > MAX_REGION as f32 {
            return Err(self.fail(past_limit(MAX_REGION, "texels across a region", expr.span)));
        }
        Ok(region)
    }

    fn frames(&mut self, expr: &'a ast::Expr) -> Result<[u32; 2]> {
        let frames: [f32; 2] = self.constant_floats(expr)?;
        if frames
            .iter()
            .any(|count| *count < 1.0 || count.fract() != 0.0)
        {
            return Err(self.error(
                "a flipbook has a whole number of columns and rows, at least 1",
                expr.span,
            ));
        }
        if frames[0] * frames[1] > MAX_FRAMES as f32 {
            return Err(self.fail(past_limit(MAX_FRAMES, "frames in a flipbook", expr.span)));
        }
        Ok(frames.map(|count| count as u32))
    }
}
