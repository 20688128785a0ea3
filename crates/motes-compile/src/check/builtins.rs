//! The built-in functions.

use std::f32::consts::PI;

use motes_core::BlendSpace;
use motes_ir::ValueType::{self, Bool, Float, Int, Vec3, Vec4};
use motes_ir::{Expr, Type, header_word, math};
use motes_syntax::Span;
use motes_syntax::ast::{Argument, Name};

use super::Checker;
use super::arguments::Given;
use super::queries::QUERIES;
use super::value::{TYPES, Val, all};
use crate::geometry::{self, Pose, SpaceChange, dot, length};
use crate::report::Result;

/// Functions of one float, applied to each component.
type Unary = for<'b> fn(Expr<'b>) -> Expr<'b>;
const UNARY: &[(&str, Unary)] = &[
    ("acos", |x| math::acos(x)),
    ("acosh", |x| math::acosh(x)),
    ("asin", |x| math::asin(x)),
    ("asinh", |x| math::asinh(x)),
    ("atan", |x| math::atan(x)),
    ("atanh", |x| math::atanh(x)),
    ("ceil", |x| x.ceil()),
    ("cos", |x| math::cos(x)),
    ("cosh", |x| math::cosh(x)),
    ("degrees", |x| x * (180.0 / PI)),
    ("exp", |x| math::exp(x)),
    ("exp2", |x| math::exp2(x)),
    ("floor", |x| x.floor()),
    ("fract", |x| x - x.floor()),
    ("inverseSqrt", |x| 1.0 / x.sqrt()),
    ("log", |x| math::log(x)),
    ("log2", |x| math::log2(x)),
    ("radians", |x| x * (PI / 180.0)),
    ("round", |x| x.round()),
    ("saturate", |x| x.saturate()),
    ("sin", |x| math::sin(x)),
    ("sinh", |x| math::sinh(x)),
    ("sqrt", |x| x.sqrt()),
    ("tan", |x| math::tan(x)),
    ("tanh", |x| math::tanh(x)),
    ("trunc", |x| x.trunc()),
];

/// Functions whose arguments widen to one type, no narrower than the one given, and that are
/// applied to each component.
type Componentwise = for<'b> fn(&[Expr<'b>]) -> Expr<'b>;
const COMPONENTWISE: &[(&str, &[&str], ValueType, Componentwise)] = &[
    ("abs", &["x"], Int, |a| a[0].abs()),
    ("atan2", &["y", "x"], Float, |a| math::atan2(a[0], a[1])),
    ("clamp", &["x", "low", "high"], Int, |a| {
        a[0].clamp(a[1], a[2])
    }),
    ("fma", &["a", "b", "c"], Float, |a| a[0] * a[1] + a[2]),
    ("max", &["a", "b"], Int, |a| a[0].max(a[1])),
    ("min", &["a", "b"], Int, |a| a[0].min(a[1])),
    ("mix", &["a", "b", "t"], Float, |a| {
        if a[0] == a[1] {
            a[0]
        } else {
            a[0] * (1.0 - a[2]) + a[1] * a[2]
        }
    }),
    ("pow", &["x", "y"], Float, |a| math::pow(a[0], a[1])),
    ("sign", &["x"], Int, |a| sign(a[0])),
    ("smoothstep", &["low", "high", "x"], Float, |a| {
        ease(((a[2] - a[0]) / (a[1] - a[0])).saturate())
    }),
    ("step", &["edge", "x"], Float, |a| {
        a[0].le(a[1]).select(1.0, 0.0)
    }),
];

/// Every other function whose arguments are all required.
type General = for<'a> fn(&mut Checker<'a>, &Given<'a>) -> Result<Val<'a>>;
const GENERAL: &[(&str, &[&str], General)] = &[
    ("cross", &["a", "b"], |c, g| {
        c.each(g, [Vec3; 2])
            .map(|[a, b]| Val::new(&geometry::cross(a.array(), b.array())))
    }),
    ("distance", &["a", "b"], |c, g| {
        c.floats(g)
            .map(|[a, b]| length(Val::from_fn(a.ty, |k| a.part(k) - b.part(k)).parts()).into())
    }),
    ("dot", &["a", "b"], |c, g| {
        c.floats(g).map(|[a, b]| dot(a.parts(), b.parts()).into())
    }),
    ("faceForward", &["v", "incident", "normal"], |c, g| {
        c.floats(g).map(face_forward)
    }),
    ("float_bits", &["x"], |c, g| {
        c.each(g, [Float]).map(|[x]| x.scalar().bits().into())
    }),
    ("from_bits", &["bits"], |c, g| {
        c.each(g, [Int])
            .map(|[bits]| bits.scalar().reinterpret().into())
    }),
    ("length", &["v"], |c, g| {
        c.floats(g).map(|[v]| length(v.parts()).into())
    }),
    ("normalize", &["v"], |c, g| {
        c.floats(g)
            .map(|[v]| v.map(|part| part / length(v.parts())))
    }),
    ("reflect", &["incident", "normal"], |c, g| {
        c.floats(g).map(reflect)
    }),
    ("refract", &["incident", "normal", "ratio"], |c, g| {
        Ok(refract(c.floats(g)?, c.convert(g.get(2), Float)?.scalar()))
    }),
    ("rotate", &["q", "v"], |c, g| {
        c.each(g, [Vec4, Vec3])
            .map(|[q, v]| Val::new(&geometry::combine(geometry::axes_of(q.array()), v.array())))
    }),
    ("select", &["no", "yes", "condition"], |c, g| c.select(g)),
    ("shift_right", &["x", "count"], |c, g| {
        c.each(g, [Int; 2])
            .map(|[x, count]| x.scalar().shr_logical(count.scalar()).into())
    }),
    ("srgb", &["color"], |c, g| {
        c.floats(g).map(|[color]| c.srgb(color))
    }),
];

/// The same, for functions that need a running instance.
const RUNNING: &[(&str, &[&str], General)] = &[
    ("curl_noise", &["p"], |c, g| {
        c.noise_input(g)
            .map(|(p, seed)| Val::new(&math::curl_noise(p, seed)))
    }),
    ("noise", &["p"], |c, g| {
        c.noise_input(g)
            .map(|(p, seed)| math::noise(p, seed).into())
    }),
    ("random_at", &["key"], |c, g| {
        c.each(g, [Int])
            .map(|[key]| c.random_at(key.scalar()).into())
    }),
    ("to_local", &["p"], |c, g| {
        let point = c.change_space(g, Pose::point_to_local)?;
        Ok(c.with_parent(point, |point, parent| point - parent))
    }),
    ("to_local_direction", &["v"], |c, g| {
        c.change_space(g, Pose::direction_to_local)
    }),
    ("to_world", &["p"], |c, g| {
        let [offset] = c.each(g, [Vec3])?;
        let point = c.with_parent(offset, |offset, parent| offset + parent);
        Ok(c.in_other_space(point, Pose::point_to_world))
    }),
    ("to_world_direction", &["v"], |c, g| {
        c.change_space(g, Pose::direction_to_world)
    }),
    ("vary", &["mean", "variance"], |c, g| {
        c.floats(g).map(|[mean, variance]| c.vary(mean, variance))
    }),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    let tabled = UNARY
        .iter()
        .map(|f| f.0)
        .chain(COMPONENTWISE.iter().map(|f| f.0));
    let tabled = tabled
        .chain(GENERAL.iter().chain(RUNNING).map(|f| f.0))
        .chain(TYPES.map(|ty| ty.0))
        .chain(QUERIES);
    tabled.chain([
        "curve",
        "smooth_curve",
        "random",
        "sample",
        "integrate",
        "stop",
    ])
}

impl<'a> Checker<'a> {
    /// Calls the built-in function `name`, if there is one.
    pub(super) fn builtin(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Option<Result<Option<Val<'a>>>> {
        let text = &*name.text;
        let value = if let Some(&(_, ty)) = TYPES.iter().find(|ty| ty.0 == text) {
            self.construct(ty, name, arguments, span)
        } else if let Some(&(_, apply)) = UNARY.iter().find(|f| f.0 == text) {
            self.arguments(name, &["x"], 1, arguments, span)
                .and_then(|given| self.floats(&given))
                .map(|[x]| x.map(apply))
        } else if let Some(&(_, names, least, apply)) = COMPONENTWISE.iter().find(|f| f.0 == text) {
            self.arguments(name, names, names.len(), arguments, span)
                .and_then(|given| self.componentwise(&given, names.len(), least, apply))
        } else if let Some(&(_, names, apply)) = GENERAL.iter().chain(RUNNING).find(|f| f.0 == text)
        {
            let allowed = if RUNNING.iter().any(|f| f.0 == text) {
                self.require_running(name)
            } else {
                Ok(())
            };
            allowed
                .and_then(|()| self.arguments(name, names, names.len(), arguments, span))
                .and_then(|given| apply(self, &given))
        } else {
            match text {
                "curve" | "smooth_curve" => self.curve(name, arguments, span),
                "random" => self.random(name, arguments, span),
                "sample" => self.sample(name, arguments, span),
                _ if QUERIES.contains(&text) => (self.query(name, arguments, span))
                    .and_then(|record| Err(self.not_a_value(record, span))),
                "integrate" | "stop" => {
                    return Some(self.command(name, arguments, span).map(|()| None));
                }
                _ => return None,
            }
        };
        Some(value.map(Some))
    }

    fn floats<const N: usize>(&self, given: &Given<'a>) -> Result<[Val<'a>; N]> {
        self.unify(given.first(), Some(Float))
    }

    fn each<const N: usize>(
        &self,
        given: &Given<'a>,
        types: [ValueType; N],
    ) -> Result<[Val<'a>; N]> {
        all(std::array::from_fn(|k| {
            self.convert(given.get(k), types[k])
        }))
    }

    fn componentwise(
        &self,
        given: &Given<'a>,
        count: usize,
        least: ValueType,
        apply: Componentwise,
    ) -> Result<Val<'a>> {
        let operands: Vec<_> = (0..count).map(|k| given.get(k)).collect();
        let ty = self.common_type(&operands, Some(least))?;
        let values = operands
            .into_iter()
            .map(|operand| self.convert(operand, ty))
            .collect::<Result<Vec<_>>>()?;
        Ok(Val::from_fn(ty, |k| {
            apply(&values.iter().map(|value| value.part(k)).collect::<Vec<_>>())
        }))
    }

    fn select(&self, given: &Given<'a>) -> Result<Val<'a>> {
        let (sides, condition) = (
            self.unify(given.first(), None),
            self.convert(given.get(2), Bool),
        );
        let ([no, yes], condition) = (sides?, condition?.scalar());
        Ok(Val::from_fn(no.ty, |k| {
            condition.select(yes.part(k), no.part(k))
        }))
    }

    fn srgb(&self, color: Val<'a>) -> Val<'a> {
        Val::from_fn(color.ty, |k| match color.part(k) {
            x if k == 3 || self.settings.blend_space == BlendSpace::Srgb => x,
            x => x.le(0.04045).select(
                x / 12.92,
                math::pow(x / 1.055 + (1.0 - 1.0 / 1.055), self.builder.of(2.4)),
            ),
        })
    }

    /// The point, padded with zeros, and the seed.
    fn noise_input(&self, given: &Given<'a>) -> Result<(geometry::Vec3<'a>, Expr<'a>)> {
        let [p] = if given.get(0).0.ty == Vec4 {
            self.each(given, [Vec3])?
        } else {
            self.floats(given)?
        };
        let point =
            std::array::from_fn(|k| p.parts().get(k).copied().unwrap_or(self.builder.of(0.0)));
        Ok((point, self.uniform(Int, header_word!(seed)).scalar()))
    }

    fn change_space(&self, given: &Given<'a>, change: SpaceChange<'a>) -> Result<Val<'a>> {
        let [v] = self.each(given, [Vec3])?;
        Ok(self.in_other_space(v, change))
    }

    fn in_other_space(&self, v: Val<'a>, change: SpaceChange<'a>) -> Val<'a> {
        if self.run.is_local {
            Val::new(&change(&self.pose(), v.array()))
        } else {
            v
        }
    }
}

fn sign(x: Expr) -> Expr {
    match x.ty() {
        Type::Int => x.clamp(-1, 1),
        _ => x.gt(0.0).select(1.0, x.lt(0.0).select(-1.0, 0.0)),
    }
}

/// The cubic that rises from 0 to 1 with level ends.
pub fn ease(t: Expr) -> Expr {
    t * t * (3.0 - 2.0 * t)
}

fn face_forward<'a>([v, incident, normal]: [Val<'a>; 3]) -> Val<'a> {
    let is_against = dot(incident.parts(), normal.parts()).lt(0.0);
    v.map(|part| is_against.select(part, -part))
}

fn reflect<'a>([incident, normal]: [Val<'a>; 2]) -> Val<'a> {
    let twice = 2.0 * dot(normal.parts(), incident.parts());
    Val::from_fn(incident.ty, |k| incident.part(k) - twice * normal.part(k))
}

fn refract<'a>([incident, normal]: [Val<'a>; 2], ratio: Expr<'a>) -> Val<'a> {
    let along = dot(normal.parts(), incident.parts());
    let rest = 1.0 - ratio * ratio * (1.0 - along * along);
    let bend = ratio * along + rest.sqrt();
    Val::from_fn(incident.ty, |k| {
        rest.lt(0.0)
            .select(0.0, ratio * incident.part(k) - bend * normal.part(k))
    })
}
