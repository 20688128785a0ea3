//! `draw` blocks.

use motes_core::{Blend, Wrap};
use motes_ir::{Expr, Figure, Input, Joining, Sort, Type, ValueType};
use motes_syntax::Diagnostic;
use motes_syntax::ast;

use super::Checker;
use super::emitter::Home;
use super::run::{Run, Stage};
use super::settings::Chosen;
use crate::attributes::slot;
use crate::checked::{Drawing, Symbol};
use crate::geometry::sort_key;
use crate::limits::MAX_COPIES;
use crate::report::{one_of, unknown};

/// The word after `draw`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Sprite,
    Point,
    Ribbon,
    Trail,
    Mesh,
}

/// Each kind, with its name and the settings that not every kind has.
const KINDS: [(&str, Kind, &[&str]); 5] = [
    ("sprite", Kind::Sprite, &["facing", "sort", "pivot"]),
    ("point", Kind::Point, &["sort", "pivot"]),
    (
        "ribbon",
        Kind::Ribbon,
        &["facing", "pivot", "tile", "group", "order"],
    ),
    (
        "trail",
        Kind::Trail,
        &["facing", "pivot", "tile", "seconds", "points", "fade"],
    ),
    ("mesh", Kind::Mesh, &["facing", "sort", "file", "lit"]),
];
const COMMON: [&str; 14] = [
    "blend", "texture", "region", "filter", "wrap", "snap", "where", "layer", "frames", "soft",
    "copies", "material", "textures", "send",
];
/// `None` leaves the order open.
const SORTS: [(&str, Option<Sort>); 4] = [
    ("none", Some(Sort::OldestBehind)),
    ("depth", Some(Sort::ByKeys)),
    ("newest_behind", Some(Sort::NewestBehind)),
    ("any", None),
];

impl<'a> Checker<'a> {
    pub(super) fn drawing(&mut self, draw: &'a ast::Draw, home: Home, ordinal: usize) -> Drawing {
        let (kind, chosen) = self.draw_settings(draw);
        let copies = chosen
            .read("copies", |x| self.constant_count(x, MAX_COPIES, "copies"))
            .unwrap_or(1);
        let fades = kind == Kind::Trail
            && chosen
                .read("fade", |x| self.constant_flag(x))
                .unwrap_or(true);
        let mut run = Run {
            is_trail: kind == Kind::Trail,
            ..self.run_in(home, Stage::Draw, "draw", ordinal)
        };
        if copies > 1 {
            run.copy = self.builder.input(Type::Int, Input::Copy);
            run.turns = run.copy.hash();
        }

        let (mut style, aspect) = self.style(kind, &chosen);
        let (mut keys, mut sent) = (Vec::new(), Vec::new());
        let body = self.block_of(run, |this| {
            let shown = chosen.read("where", |x| this.typed(x, ValueType::Bool));
            let snap = chosen.read("snap", |x| this.typed(x, ValueType::Vec3));
            keys = this.strip_keys(kind, &chosen, copies);
            this.statements(&draw.body);
            sent = this.sent(&chosen);
            if fades {
                this.fade_along(style.blend == Blend::Premultiplied);
            }
            let shown = shown.map_or(this.builder.of(true), |shown| shown.scalar());
            let snap = snap.map_or([this.builder.of(0.0); 3], |snap| snap.array());
            let values = sent.iter().flat_map(|(_, floats)| floats);
            [shown]
                .iter()
                .chain(&snap)
                .chain(&keys)
                .chain(values)
                .copied()
                .collect()
        });
        style.material = self.material(&chosen, &sent);

        let tile = chosen.read("tile", |x| self.positive(x));
        if tile.is_some() && chosen.get("wrap").is_none() {
            style.wrap = Wrap::Repeat;
        }
        let sort = chosen.read("sort", |x| self.word("order", x, &SORTS));
        Drawing {
            figure: match kind {
                Kind::Sprite => Figure::Sprite,
                Kind::Point => Figure::Point,
                Kind::Ribbon | Kind::Trail => Figure::Strip(Joining {
                    is_trail: kind == Kind::Trail,
                    tile,
                }),
                Kind::Mesh => Figure::Mesh,
            },
            style,
            aspect,
            shows: self.shown_data(&chosen),
            copies,
            trail: (kind == Kind::Trail)
                .then(|| self.trail(&chosen, home, ordinal, draw.kind.span)),
            layer: (chosen.read("layer", |x| self.constant_of(x, ValueType::Int)))
                .map(|bits| bits[0].cast_signed()),
            takes_any_order: sort == Some(None),
            sort: sort.flatten().unwrap_or(if keys.is_empty() {
                Sort::OldestBehind
            } else {
                Sort::ByKeys
            }),
            keys: keys.len(),
            body,
        }
    }

    fn draw_settings(&self, draw: &'a ast::Draw) -> (Kind, Chosen<'a>) {
        let written = &*draw.kind.text;
        let Some(&(_, kind, own)) = KINDS.iter().find(|kind| kind.0 == written) else {
            self.fail(unknown(
                "kind of drawing",
                written,
                draw.kind.span,
                KINDS.map(|kind| kind.0),
            ));
            return (Kind::Sprite, Chosen::default());
        };
        let given = draw.settings.iter().filter_map(|setting| {
            let label =
                (setting.label.as_ref()).and_then(|label| Some((label.as_name()?, label.span)));
            let Some((name, span)) = label else {
                self.fail(
                    Diagnostic::error("this setting has no name", setting.span)
                        .help("write it as in `blend: add`"),
                );
                return None;
            };
            let owners = KINDS
                .iter()
                .filter(|kind| kind.2.contains(&name))
                .map(|kind| kind.0);
            if !own.contains(&name) && owners.clone().next().is_some() {
                let error = Diagnostic::error(format!("a {written} has no setting `{name}`"), span);
                self.fail(error.note(format!("it is for {}", one_of(owners))));
                return None;
            }
            Some((name, span, &setting.value))
        });
        (kind, self.choose(&[&COMMON, own].concat(), given))
    }

    /// What says which strip a particle is in, and then where in it, if not by its id.
    fn strip_keys(&mut self, kind: Kind, chosen: &Chosen<'a>, copies: usize) -> Vec<Expr<'a>> {
        let mut key = |name| {
            chosen.read(name, |x| {
                let operand = self.operand(x)?;
                Ok(sort_key(match operand.0.ty {
                    ValueType::Int => operand.0.scalar(),
                    ValueType::Bool => operand.0.scalar().select(1, 0),
                    _ => self.convert(operand, ValueType::Float)?.scalar(),
                }))
            })
        };
        match kind {
            Kind::Ribbon => {
                let [group, order] = [key("group"), key("order")];
                [group.unwrap_or(self.builder.of(0))]
                    .into_iter()
                    .chain(order)
                    .collect()
            }
            Kind::Trail => vec![self.own_id() * copies as i32 + self.run.copy],
            _ => Vec::new(),
        }
    }

    /// Fades a trail's colour out towards its end.
    fn fade_along(&mut self, is_premultiplied: bool) {
        let left = 1.0 - Symbol::Along.expr(self.builder, Type::Float);
        for component in if is_premultiplied { 0..4 } else { 3..4 } {
            let variable = self.run.own(slot::COLOR + component, Type::Float);
            let faded = self.run.variables.get(variable) * left;
            self.run.variables.set(variable, faded);
        }
    }
}
