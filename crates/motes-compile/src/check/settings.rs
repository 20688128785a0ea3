//! Lists of `key: value`, and the `effect` and `view` items.

use std::f32::consts::PI;

use motes_core::BlendSpace;
use motes_ir::time::LONGEST_STEP;
use motes_ir::{Preview, Settings, TRUE, ValueType};
use motes_syntax::ast::{self, ExprKind, ItemKind};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::value::float_type;
use crate::attributes::Attributes;
use crate::report::{Reported, Result, duplicate, one_of, past_limit, unknown};

pub const DEFAULT: Settings = Settings {
    prewarm: 0.0,
    max_step: 0.1,
    y_down: false,
    bounds: None,
    interpolates: false,
    blend_space: BlendSpace::Linear,
};

/// The settings that are given, each with a known name and once.
#[derive(Default)]
pub struct Chosen<'a>(Vec<(&'a str, Span, &'a ast::Expr)>);

impl<'a> Chosen<'a> {
    pub fn get(&self, name: &str) -> Option<&'a ast::Expr> {
        self.0
            .iter()
            .find(|setting| setting.0 == name)
            .map(|setting| setting.2)
    }

    /// Where the name of a setting is written.
    pub fn span(&self, name: &str) -> Option<Span> {
        self.0
            .iter()
            .find(|setting| setting.0 == name)
            .map(|setting| setting.1)
    }

    /// What `read` makes of a setting, if it is given and good.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&'a ast::Expr) -> Result<T>) -> Option<T> {
        read(self.get(name)?).ok()
    }
}

pub fn entry(setting: &ast::Setting) -> (&str, Span, &ast::Expr) {
    (&setting.name.text, setting.name.span, &setting.value)
}

/// Says where `name` belongs, if other engines have a setting of that name.
pub fn misplaced(error: Diagnostic, name: &str) -> Diagnostic {
    if Attributes::builtin_names().any(|attribute| attribute == name) {
        error.help(format!(
            "`{name}` is an attribute: set it inside a block, as in `{{ {name} = … }}`"
        ))
    } else if matches!(name, "rate" | "burst") {
        error.help(format!(
            "`{name}` is a generator: write `spawn {name}(…) {{ … }}`"
        ))
    } else {
        error
    }
}

impl<'a> Checker<'a> {
    pub(super) fn choose(
        &self,
        known: &[&str],
        given: impl IntoIterator<Item = (&'a str, Span, &'a ast::Expr)>,
    ) -> Chosen<'a> {
        let mut chosen = Chosen::default();
        for (name, span, value) in given.into_iter().take_while(|_| !self.report.is_full()) {
            if !known.contains(&name) {
                self.fail(misplaced(
                    unknown("setting", name, span, known.iter().copied()),
                    name,
                ));
            } else if let Some(first) = chosen.span(name) {
                self.fail(duplicate(name, span, first));
            } else {
                chosen.0.push((name, span, value));
            }
        }
        chosen
    }

    /// One of a few words, which are known by their place.
    pub(super) fn word<T: Copy>(
        &self,
        what: &str,
        expr: &ast::Expr,
        words: &[(&str, T)],
    ) -> Result<T> {
        let names = words.iter().map(|word| word.0);
        match &expr.kind {
            ExprKind::Name(name) => {
                let found = words
                    .iter()
                    .find(|word| word.0 == name.text)
                    .map(|word| word.1);
                found.ok_or_else(|| self.fail(unknown(what, &name.text, name.span, names)))
            }
            ExprKind::Error => Err(Reported),
            kind => {
                let error =
                    Diagnostic::error(format!("expected {}", one_of(names.clone())), expr.span);
                Err(self.fail(match kind {
                    ExprKind::String(text) if names.clone().any(|name| name == text) => {
                        error.fix("leave the quotes out", expr.span, text)
                    }
                    _ => error,
                }))
            }
        }
    }

    pub(super) fn constant_flag(&mut self, expr: &'a ast::Expr) -> Result<bool> {
        Ok(self.constant_of(expr, ValueType::Bool)?[0] == TRUE)
    }

    /// A constant count of `what`, from 1 to `most`.
    pub(super) fn constant_count(
        &mut self,
        expr: &'a ast::Expr,
        most: usize,
        what: &str,
    ) -> Result<usize> {
        let count = self.constant_where(expr, "at least 1", |count| count >= 1.0)? as usize;
        if count > most {
            return Err(self.fail(past_limit(most, what, expr.span)));
        }
        Ok(count)
    }

    /// The components of a constant.
    pub(super) fn constant_of(&mut self, expr: &'a ast::Expr, ty: ValueType) -> Result<Vec<u32>> {
        self.as_constant(|this| {
            let value = this.typed(expr, ty)?;
            this.constant_bits((value, expr.span))
        })
    }

    pub(super) fn constant_floats<const N: usize>(
        &mut self,
        expr: &'a ast::Expr,
    ) -> Result<[f32; N]> {
        let bits = self.constant_of(expr, float_type(N))?;
        Ok(std::array::from_fn(|k| f32::from_bits(bits[k])))
    }

    /// A constant float that `is_good`, as `rule` says in words.
    pub(super) fn constant_where(
        &mut self,
        expr: &'a ast::Expr,
        rule: &str,
        is_good: impl Fn(f32) -> bool,
    ) -> Result<f32> {
        let [x] = self.constant_floats(expr)?;
        if is_good(x) {
            Ok(x)
        } else {
            Err(self.error(format!("this is {x}, and must be {rule}"), expr.span))
        }
    }

    pub(super) fn not_negative(&mut self, expr: &'a ast::Expr) -> Result<f32> {
        self.constant_where(expr, "at least 0", |x| x >= 0.0)
    }

    pub(super) fn positive(&mut self, expr: &'a ast::Expr) -> Result<f32> {
        self.constant_where(expr, "more than 0", |x| x > 0.0)
    }

    fn settings_of(
        &self,
        known: &[&str],
        pick: fn(&ItemKind) -> Option<&Vec<ast::Setting>>,
    ) -> Chosen<'a> {
        let items = self.files.main().tree.items.iter();
        self.choose(
            known,
            items
                .filter_map(|item| pick(&item.kind))
                .flatten()
                .map(entry),
        )
    }

    pub(super) fn effect_settings(&mut self) {
        let chosen = self.settings_of(
            &["prewarm", "max_step", "y_down", "blend_space", "bounds"],
            |item| match item {
                ItemKind::Effect(settings) => Some(settings),
                _ => None,
            },
        );
        let spaces = [("linear", BlendSpace::Linear), ("srgb", BlendSpace::Srgb)];
        let max_step = chosen.read("max_step", |x| {
            self.constant_where(x, "at least 0.00001", |x| x >= 1e-5)
        });
        self.settings = Settings {
            interpolates: self.settings.interpolates,
            prewarm: chosen
                .read("prewarm", |x| self.not_negative(x))
                .unwrap_or(DEFAULT.prewarm),
            max_step: max_step.map_or(DEFAULT.max_step, |step| step.min(LONGEST_STEP)),
            y_down: chosen
                .read("y_down", |x| self.constant_flag(x))
                .unwrap_or(DEFAULT.y_down),
            bounds: chosen.read("bounds", |x| self.positive(x)),
            blend_space: chosen
                .read("blend_space", |x| self.word("blend space", x, &spaces))
                .unwrap_or(DEFAULT.blend_space),
        };
        self.forget_constants();
    }

    pub(super) fn preview(&mut self) -> Preview {
        let known = [
            "eye",
            "target",
            "fov",
            "ortho",
            "background",
            "bloom",
            "seconds",
        ];
        let chosen = self.settings_of(&known, |item| match item {
            ItemKind::View(settings) => Some(settings),
            _ => None,
        });
        let mut preview = Preview::default();
        preview.eye = chosen.read("eye", |x| self.constant_floats(x));
        preview.target = chosen.read("target", |x| self.constant_floats(x));
        preview.fov = chosen.read("fov", |x| {
            self.constant_where(x, "an angle between 0 and 180deg, such as 50deg", |x| {
                x > 0.0 && x < PI
            })
        });
        preview.ortho = chosen.read("ortho", |x| self.positive(x));
        preview.background = chosen.read("background", |x| self.constant_floats(x));
        preview.bloom = chosen.read("bloom", |x| self.not_negative(x));
        preview.seconds = chosen.read("seconds", |x| self.positive(x));
        preview
    }
}
