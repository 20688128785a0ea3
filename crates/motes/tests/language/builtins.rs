//! Each built-in function against its closed form.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use motes::Value;

use crate::run::Run;
use crate::tables::{UPDATE, assert_errors, assert_values};

const INPUTS: &[&str] = &[
    "x = 0.75",
    "zero = 0.0",
    "i: int = -7",
    "v = vec3(2, -3, 6)",
];

#[test]
fn functions_of_one_float_apply_to_each_component() {
    type Closed = fn(f64) -> f64;
    let functions: [(&str, Closed); 28] = [
        ("abs", f64::abs),
        ("acos", |x| x.clamp(-1.0, 1.0).acos()),
        ("acosh", |x| x.max(1.0).acosh()),
        ("asin", |x| x.clamp(-1.0, 1.0).asin()),
        ("asinh", f64::asinh),
        ("atan", f64::atan),
        ("atanh", |x| if x.abs() < 1.0 { x.atanh() } else { 0.0 }),
        ("ceil", f64::ceil),
        ("cos", f64::cos),
        ("cosh", f64::cosh),
        ("degrees", f64::to_degrees),
        ("exp", f64::exp),
        ("exp2", f64::exp2),
        ("floor", f64::floor),
        ("fract", |x| x - x.floor()),
        (
            "inverseSqrt",
            |x| if x > 0.0 { x.sqrt().recip() } else { 0.0 },
        ),
        ("log", |x| if x > 0.0 { x.ln() } else { 0.0 }),
        ("log2", |x| if x > 0.0 { x.log2() } else { 0.0 }),
        ("radians", f64::to_radians),
        ("round", f64::round_ties_even),
        ("saturate", |x| x.clamp(0.0, 1.0)),
        ("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }),
        ("sin", f64::sin),
        ("sinh", f64::sinh),
        ("sqrt", |x| x.max(0.0).sqrt()),
        ("tan", f64::tan),
        ("tanh", f64::tanh),
        ("trunc", f64::trunc),
    ];
    let texts = functions.map(|(name, _)| format!("{name}(w)"));
    let values = functions
        .map(|(_, closed)| Value::from([-1.25, 0.0, 0.375, 2.5].map(|x| closed(x) as f32)));
    let cases: Vec<_> = texts.iter().map(String::as_str).zip(values).collect();
    assert_values(&["w = vec4(-1.25, 0, 0.375, 2.5)"], "", &cases);
}

#[test]
fn functions_of_several_numbers() {
    assert_values(
        INPUTS,
        "",
        cases![
            "atan2(x, -x)" => 0.75 * PI,
            "atan2(x: x, y: zero)" => 0.0,
            "atan2(zero, zero)" => 0.0,
            "pow(v.xz, 2)" => [4.0, 36.0],
            "pow(x, -1.5)" => 0.75_f32.powf(-1.5),
            "vec2(pow(-x, 0.5), pow(zero, -1))" => [0.0; 2],
            "min(v, 1)" => [1.0, -3.0, 1.0],
            "max(v, v.zxy)" => [6.0, 2.0, 6.0],
            "clamp(v, -1, 3)" => [2.0, -1.0, 3.0],
            "abs(i) + sign(i) + min(i, 2) + max(i, 2) + clamp(i, -4, 4)" => -3,
            "mix(10, v, x)" => [4.0, 0.25, 7.0],
            "mix(0, 4, v)" => [8.0, -12.0, 24.0],
            "mix(1e20, x, zero + 1)" => 0.75,
            "step(2, v)" => [1.0, 0.0, 1.0],
            "smoothstep(0, 4, v)" => [0.5, 0.0, 1.0],
            "smoothstep(1, 0, x)" => 0.156_25,
            "fma(v, 2, x)" => [4.75, -5.25, 12.75],
            "select(1, v, x > 0)" => [2.0, -3.0, 6.0],
            "select(1, 2, x < 0)" => 1,
            "shift_right(i, 28)" => 15,
            "srgb(vec4(x, 0.02, 1, x))" => [0.522_521_6, 0.02 / 12.92, 1.0, 0.75],
        ],
    );
}

#[test]
fn geometry() {
    assert_values(
        INPUTS,
        "",
        cases![
            "length(v)" => 7.0,
            "length(i)" => 7.0,
            "distance(v.xy, vec2(5, 1))" => 5.0,
            "dot(v, vec3(1, 2, 3))" => 14.0,
            "cross(v, vec3(1, 2, 3))" => [-21.0, 0.0, 7.0],
            "normalize(v)" => [2.0 / 7.0, -3.0 / 7.0, 6.0 / 7.0],
            "normalize(v * zero)" => [0.0; 3],
            "reflect(v, UP)" => [2.0, 3.0, 6.0],
            "refract(vec2(0.8, -0.6), vec2(0, 1), x)" => [0.6, -0.8],
            "refract(vec2(0.8, -0.6), vec2(0, 1), 2 * x)" => [0.0; 2],
            "faceForward(v, v, UP)" => [2.0, -3.0, 6.0],
            "faceForward(v, v, -UP)" => [-2.0, 3.0, -6.0],
            &format!("rotate(vec4(0, 0, 1, 1) * {FRAC_1_SQRT_2}, v)")[..] => [3.0, 2.0, 6.0],
        ],
    );
}

#[test]
fn curves() {
    assert_values(
        INPUTS,
        "const HALF = 0.5",
        cases![
            "curve(x, 0: 0, HALF: 8, 1: 4)" => 6.0,
            "curve(x, 0: 1, 1: v)" => [1.75, -2.0, 4.75],
            "curve(i, -1: 3, 1: 5)" => 3.0,
            "curve(-i, -1: 3, 1: 5)" => 5.0,
            "curve(x, 0.2: 9)" => 9.0,
            "curve(x, 0: 1e20, 0.75: 0.1, 0.8: 1e20)" => 0.1,
            "curve(x, 0: 1, 0.1: 2, 0.9: 2, 1: 1)" => 2.0,
            "smooth_curve(x, 0: 0, 1: 1)" => 0.843_75,
            "smooth_curve(x, 0: 5, 0.75: 1, 2: 3)" => 1.0,
            "smooth_curve(x + 0.75, 0: 0, 1: 1, 2: 2, 3: 3)" => 1.5,
            "smooth_curve(i, 0: v, 1: 0)" => [2.0, -3.0, 6.0],
        ],
    );
}

#[test]
fn a_smooth_curve_never_overshoots_and_has_no_corner() {
    let mut run = Run::new(
        "emitter p { spawn burst(1001) {
            size = smooth_curve(nth / 1000.0, 0: 0, 0.1: 0.6, 0.5: 0.7, 0.6: 1, 0.8: 1, 1: 0)
        } }",
    );
    let sizes = run.step(1, 0.1).floats("p.size");
    assert!(sizes[..=600].is_sorted() && sizes[800..].iter().rev().is_sorted());
    assert_eq!(sizes[600..=800], [1.0; 201]);
    // The straight curve bends by 0.00575 at 0.1.
    let bends = sizes.windows(3).map(|s| (s[0] - 2.0 * s[1] + s[2]).abs());
    assert!(bends.fold(0.0, f32::max) < 0.0004);
}

#[test]
fn noise_is_smooth_and_follows_the_seed() {
    let source = "emitter p { spawn burst(400) {
        let p = vec3(nth * 0.02, 0.3, 0)
        size = noise(p)
        mass = noise(p.xy)
        velocity = curl_noise(p)
    } }";
    let [one, again, other] = [1, 1, 2].map(|seed| {
        let mut run = Run::new(source);
        run.change(|instance| instance.set_seed(seed)).step(1, 0.1);
        assert_eq!(run.floats("p.mass"), run.floats("p.size"));
        (run.floats("p.size"), run.vectors("p.velocity"))
    });
    assert!(one == again && one.0 != other.0 && one.1 != other.1);
    // A step, or a corner as sharp as the noise is steep, would bend it by 0.05 or more.
    assert!(
        one.0
            .windows(3)
            .all(|x| (x[0] - 2.0 * x[1] + x[2]).abs() < 0.02)
    );
    assert!(one.0.iter().all(|x| x.abs() <= 1.0));
    assert!(one.0.iter().any(|&x| x > 0.2) && one.0.iter().any(|&x| x < -0.2));
}

#[test]
fn calls_that_do_not_fit() {
    assert_errors(
        UPDATE,
        &[
            ("size = §random(5)", "`random` needs `b`"),
            (
                "size = §clamp(size)",
                "it is called as `clamp(x, low, high)`",
            ),
            ("size = sin(1, §2)", "too many arguments for `sin`"),
            ("drag(0.5, §wnd: 1)", "did you mean `wind`?"),
            ("drag(0.5, §amount: 1)", "`amount` is given twice"),
            ("drag(wind: 1, §0.5)", "name"),
            ("drag(§velocity)", "expected a `float`, found a `vec3`"),
            (
                "position = cross(UP, §color)",
                "expected a `vec3`, found a `vec4`",
            ),
            ("size = §gravity()", "`gravity` gives no value"),
            (
                "size = curve(life, 1: 0, §0: 1)",
                "the keys of a curve must rise",
            ),
            (
                "size = curve(life, 0: 0, §mass: 1)",
                "this must be a constant",
            ),
            (
                "size = curve(life, §1, 0)",
                "curve(life, 0: a, 0.3: b, 1: c)",
            ),
            (
                "size = §smooth_curve(life)",
                "a curve takes a float, then values with keys",
            ),
        ],
    );
}
