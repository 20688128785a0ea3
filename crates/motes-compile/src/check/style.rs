//! The settings of a `draw` block that all its particles share.

use motes_core::{Blend, BuiltinTexture, Facing, Factor, Filter, Style, Texture, Wrap};
use motes_ir::{DataType, Role};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, ExprKind};

use super::Checker;
use super::drawing::Kind;
use super::settings::Chosen;
use crate::limits::{MAX_FRAMES, MAX_REGION};
use crate::meshes;
use crate::report::{Result, past_limit};

const BLENDS: [(&str, Blend); 5] = [
    ("alpha", Blend::Alpha),
    ("add", Blend::Add),
    ("premultiplied", Blend::Premultiplied),
    ("multiply", Blend::Multiply),
    ("opaque", Blend::Opaque),
];
const FACTORS: [(&str, Factor); 8] = [
    ("zero", Factor::Zero),
    ("one", Factor::One),
    ("source_color", Factor::SourceColor),
    ("one_minus_source_color", Factor::OneMinusSourceColor),
    ("source_alpha", Factor::SourceAlpha),
    ("one_minus_source_alpha", Factor::OneMinusSourceAlpha),
    ("destination_color", Factor::DestinationColor),
    (
        "one_minus_destination_color",
        Factor::OneMinusDestinationColor,
    ),
];
const FILTERS: [(&str, Filter); 2] = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
const WRAPS: [(&str, Wrap); 2] = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat)];

impl Kind {
    /// The ways that it can face, the default first.
    fn facings(self) -> &'static [(&'static str, Facing)] {
        const CAMERA: (&str, Facing) = ("camera", Facing::Camera);
        const VELOCITY: (&str, Facing) = ("velocity", Facing::Velocity);
        const UP: (&str, Facing) = ("up", Facing::Up);
        const FREE: (&str, Facing) = ("free", Facing::Free);
        match self {
            Self::Sprite => &[CAMERA, VELOCITY, UP, FREE],
            Self::Point => &[CAMERA],
            Self::Ribbon | Self::Trail => &[CAMERA, UP, FREE],
            Self::Mesh => &[FREE, VELOCITY],
        }
    }

    fn default_style(self) -> Style {
        let mut style = Style::default();
        (style.texture, style.blend) = match self {
            Self::Sprite => (Texture::Builtin(BuiltinTexture::Soft), Blend::Alpha),
            Self::Point => (Texture::Builtin(BuiltinTexture::Disc), Blend::Alpha),
            Self::Ribbon | Self::Trail => (Texture::Builtin(BuiltinTexture::Line), Blend::Alpha),
            Self::Mesh => (Texture::Builtin(BuiltinTexture::Square), Blend::Opaque),
        };
        style.facing = self.facings()[0].1;
        style
    }
}

impl<'a> Checker<'a> {
    /// The style, and its frames' aspect if that is known.
    pub(super) fn style(&mut self, kind: Kind, chosen: &Chosen<'a>) -> (Style, Option<f32>) {
        let mut style = kind.default_style();
        let mut size = Some([1; 2]);
        let texture = chosen
            .get("texture")
            .filter(|x| !self.is_unset(x, DataType::Texture));
        if let Some(Ok(texture)) = texture.map(|x| self.texture(x)) {
            (style.texture, size) = texture;
            style.asset_size.0 = size;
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
        (style.blend, style.factors) = chosen
            .read("blend", |x| self.blend(kind, x))
            .unwrap_or((style.blend, None));
        style.facing = chosen
            .read("facing", |x| self.word("facing", x, kind.facings()))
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
        if kind == Kind::Mesh {
            let mesh = chosen.read("file", |x| self.mesh(x));
            style.mesh = mesh.or_else(|| Some(meshes::CUBE.clone()));
            // What gives off light is not shaded.
            style.lit = chosen
                .read("lit", |x| self.constant_flag(x))
                .unwrap_or(style.blend != Blend::Add);
        }
        let size = size.or(style.region.map(|_| [1; 2]));
        let aspect = size.map(|size| style.aspect(size));
        (style, aspect)
    }

    /// The index of each data parameter that a drawing shows, and as what.
    pub(super) fn shown_data(&self, chosen: &Chosen<'a>) -> Vec<(usize, Role)> {
        let further = match chosen.get("textures").map(|list| &list.kind) {
            Some(ExprKind::List(entries)) => &entries[..],
            _ => &[],
        };
        let further = (further.iter().enumerate())
            .map(|(k, entry)| (Some(entry), DataType::Texture, Role::MaterialTexture(k)));
        let own = [
            (chosen.get("texture"), DataType::Texture, Role::Texture),
            (chosen.get("file"), DataType::Mesh, Role::Mesh),
        ];
        (own.into_iter().chain(further))
            .filter_map(|(expr, ty, role)| Some((self.param_in_setting(expr?, ty)?, role)))
            .collect()
    }

    /// A mode, or `factors(source, destination)` and the mode that is nearest to those.
    fn blend(&self, kind: Kind, expr: &ast::Expr) -> Result<(Blend, Option<[Factor; 2]>)> {
        let arguments = match &expr.kind {
            ExprKind::Call {
                function,
                arguments,
            } if function.text == "factors" => &arguments[..],
            _ => return Ok((self.word("blend mode", expr, &BLENDS)?, None)),
        };
        if !matches!(kind, Kind::Sprite | Kind::Point) {
            return Err(self.error("only sprites and points can blend by `factors`", expr.span));
        }
        let [
            source @ ast::Argument { label: None, .. },
            destination @ ast::Argument { label: None, .. },
        ] = arguments
        else {
            let error = Diagnostic::error(
                "`factors` takes one for the source, then one for the destination",
                expr.span,
            );
            return Err(self.fail(error.help("write `factors(source_alpha, one)`")));
        };
        let factor = |given: &ast::Argument| self.word("blend factor", &given.value, &FACTORS);
        let factors = [factor(source)?, factor(destination)?];
        let nearest = match factors {
            [
                Factor::DestinationColor,
                Factor::Zero | Factor::OneMinusSourceAlpha,
            ]
            | [Factor::Zero, Factor::SourceColor] => Blend::Multiply,
            [_, Factor::One | Factor::OneMinusSourceColor] => Blend::Add,
            [Factor::One, _] => Blend::Premultiplied,
            _ => Blend::Alpha,
        };
        Ok((nearest, Some(factors)))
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
