//! `curve` and `smooth_curve`, with no branch.

use motes_ir::{Expr, ValueType};
use motes_syntax::ast::{self, Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::builtins::ease;
use super::value::{Operand, Val};
use crate::geometry::sum;
use crate::limits::MAX_KEYS;
use crate::report::{Result, past_limit};

impl<'a> Checker<'a> {
    pub(super) fn curve(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        let [
            Argument {
                label: None,
                value: t,
                ..
            },
            points @ ..,
        ] = arguments
        else {
            return Err(self.misshapen_curve(name, span));
        };
        if let Some(point) = points.get(MAX_KEYS) {
            return Err(self.give_up(past_limit(MAX_KEYS, "keys in a curve", point.span)));
        }
        if let Some(point) = points.iter().find(|point| point.label.is_none()) {
            return Err(self.misshapen_curve(name, point.span));
        }
        let t = self.typed(t, ValueType::Float);
        let points: Vec<_> = points
            .iter()
            .filter_map(|point| Some(self.curve_point(point.label.as_ref()?, &point.value)))
            .collect();
        let (keys, operands): (Vec<_>, Vec<_>) = points.into_iter().collect::<Result<_>>()?;
        if keys.is_empty() {
            return Err(self.misshapen_curve(name, span));
        }
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            let error = Diagnostic::error("the keys of a curve must rise", pair[1].1);
            return Err(self.fail(error.secondary(pair[0].1, "this one is not less")));
        }
        let ty = self.common_type(&operands, Some(ValueType::Float))?;
        let values = operands
            .into_iter()
            .map(|operand| self.convert(operand, ty))
            .collect::<Result<Vec<_>>>()?;

        let t = t?.scalar();
        let widths: Vec<_> = keys.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
        let ramps: Vec<_> = keys
            .iter()
            .zip(&widths)
            .map(|(key, &width)| ramp(t - key.0, width))
            .collect();
        Ok(Val::from_fn(ty, |k| {
            let values: Vec<_> = values.iter().map(|value| value.part(k)).collect();
            if name.text == "curve" {
                climb(&values, &ramps).unwrap_or_else(|| blend(&values, &ramps))
            } else {
                monotone_cubic(&values, &ramps, &widths)
            }
        }))
    }

    fn curve_point(
        &mut self,
        label: &'a ast::Expr,
        value: &'a ast::Expr,
    ) -> Result<((f32, Span), Operand<'a>)> {
        let key = self
            .typed(label, ValueType::Float)
            .and_then(|key| self.constant_bits((key, label.span)));
        let value = self.operand(value);
        Ok(((f32::from_bits(key?[0]), label.span), value?))
    }

    fn misshapen_curve(&self, name: &Name, span: Span) -> crate::report::Reported {
        let error = Diagnostic::error("a curve takes a float, then values with keys", span);
        self.fail(error.help(format!("write `{}(life, 0: a, 0.3: b, 1: c)`", name.text)))
    }
}

/// Rises from 0 to exactly 1 as `x` goes from 0 to `width`.
fn ramp(x: Expr, width: f32) -> Expr {
    let slope = width.recip();
    (x * if width * slope < 1.0 {
        slope.next_up()
    } else {
        slope
    })
    .saturate()
}

/// Adds each rise, times its ramp, to the first value. It is cheaper than [`blend`], but it takes
/// constants that are near enough in size for the sums to land on them.
fn climb<'a>(values: &[Expr<'a>], ramps: &[Expr<'a>]) -> Option<Expr<'a>> {
    const MISS: f32 = 1e-6;
    let (mut curve, mut reached) = (values[0], values[0].as_f32()?);
    for (&[from, to], &ramp) in values.array_windows().zip(ramps) {
        if from != to {
            let key = to.as_f32()?;
            let rise = key - reached;
            reached += rise;
            ((reached - key).abs() <= MISS * key.abs()).then_some(())?;
            curve = curve + ramp * rise;
        }
    }
    Some(curve)
}

/// Weighs each value by the ramp before it less the ramp after it. So the curve is exact at its
/// keys and between equal values, however far apart the others are.
fn blend<'a>(values: &[Expr<'a>], ramps: &[Expr<'a>]) -> Expr<'a> {
    let builder = values[0].builder();
    let mut before = builder.of(1.0);
    let mut terms = Vec::new();
    for (index, &value) in values
        .iter()
        .enumerate()
        .filter(|&(k, value)| values.get(k + 1) != Some(value))
    {
        let after = ramps.get(index).copied().unwrap_or(builder.of(0.0));
        terms.push((before - after) * value);
        before = after;
    }
    sum(terms)
}

/// Hermite segments with Fritsch and Butland's tangents, level at both ends.
fn monotone_cubic<'a>(values: &[Expr<'a>], ramps: &[Expr<'a>], widths: &[f32]) -> Expr<'a> {
    let slope = |k: usize| (values[k + 1] - values[k]) / widths[k];
    let tangent = |k: usize| {
        if k == 0 || k == widths.len() {
            return values[0].builder().of(0.0);
        }
        let (before, after) = (slope(k - 1), slope(k));
        let (a, b) = (
            2.0 * widths[k] + widths[k - 1],
            widths[k] + 2.0 * widths[k - 1],
        );
        (before * after)
            .gt(0.0)
            .select((a + b) / (a / before + b / after), 0.0)
    };
    let eased: Vec<_> = ramps.iter().copied().map(ease).collect();
    let bends = ramps.iter().enumerate().map(|(k, &w)| {
        w * (1.0 - w) * (tangent(k) * widths[k] * (1.0 - w) - tangent(k + 1) * widths[k] * w)
    });
    sum([blend(values, &eased)].into_iter().chain(bends))
}
