use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;

use super::*;
use crate::{Builder, Evaluator, Input, Type};

type Unary = fn(Expr) -> Expr;

/// A formula as a Rust function, through the evaluator.
fn compiled<const N: usize, const M: usize>(
    formula: impl for<'b> Fn([Expr<'b>; N]) -> [Expr<'b>; M],
) -> impl FnMut([f32; N]) -> [f32; M] {
    let builder = Builder::default();
    let results =
        formula(from_fn(|k| builder.input(Type::Float, Input::Column(k)))).map(Expr::value);
    let (graph, mut evaluator) = (builder.finish(), Evaluator::default());
    move |arguments| {
        evaluator.run(&graph, &Default::default(), |input| match input {
            Input::Column(k) => arguments[k].to_bits(),
            _ => unreachable!(),
        });
        results.map(|value| f32::from_bits(evaluator.word(value)))
    }
}

fn unary(function: Unary) -> impl FnMut(f32) -> f32 {
    let mut run = compiled(move |[x]| [function(x)]);
    move |x| run([x])[0]
}

fn ulps(got: f32, exact: f64) -> f64 {
    let size = (exact as f32).abs();
    let error = (f64::from(got) - exact).abs() / f64::from(size.next_up() - size);
    if error.is_nan() { f64::INFINITY } else { error }
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Floats of every size and sign.
fn finite_floats(count: usize) -> Vec<f32> {
    let mut rng = Rng::with_seed(1);
    let edges = [0.0, 1e-45, f32::MIN_POSITIVE, 0.5, 1.0, 2.0, 3.0, f32::MAX];
    let random = std::iter::repeat_with(|| f32::from_bits(rng.u32(..f32::MAX.to_bits())));
    edges
        .into_iter()
        .chain(random.take(count))
        .flat_map(|x| [x, -x])
        .collect()
}

/// A function, its exact twin, where to compare them, and the worst error allowed, in ulps.
type Case = (&'static str, Unary, fn(f64) -> f64, [f32; 2], f64);

const CASES: [Case; 16] = [
    ("sin", sin, f64::sin, [-8.0 * TAU, 8.0 * TAU], 2.25),
    ("cos", cos, f64::cos, [-8.0 * TAU, 8.0 * TAU], 2.25),
    ("tan", tan, f64::tan, [-8.0 * TAU, 8.0 * TAU], 4.0),
    ("asin", asin, f64::asin, [-1.0, 1.0], 3.0),
    ("acos", acos, f64::acos, [-1.0, 1.0], 2.0),
    ("atan", atan, f64::atan, [-1e38, 1e38], 2.0),
    ("exp", exp, f64::exp, [-110.0, 88.7], 1.5),
    ("exp2", exp2, f64::exp2, [-160.0, 127.99], 1.5),
    ("log", log, f64::ln, [1e-45, f32::MAX], 1.5),
    ("log2", log2, f64::log2, [1e-45, f32::MAX], 2.0),
    ("sinh", sinh, f64::sinh, [-88.0, 88.0], 2.0),
    ("cosh", cosh, f64::cosh, [-88.0, 88.0], 2.0),
    ("tanh", tanh, f64::tanh, [-1e38, 1e38], 2.0),
    ("asinh", asinh, f64::asinh, [-1e38, 1e38], 3.0),
    ("acosh", acosh, f64::acosh, [1.0, 1e38], 3.0),
    ("atanh", atanh, f64::atanh, [-0.9999999, 0.9999999], 3.0),
];

#[test]
fn each_function_is_within_its_error_bound() {
    let mut rng = Rng::with_seed(2);
    for (name, function, exact, [low, high], bound) in CASES {
        let mut run = unary(function);
        let mut arguments = finite_floats(10_000);
        arguments.extend((0..20_000).map(|_| between(&mut rng, low, high)));
        arguments.extend((0..40_000).map(|_| between(&mut rng, -4.0, 4.0)));
        arguments.extend((-32..32).map(|quarters| quarters as f32 * FRAC_PI_2));
        arguments.retain(|x| (low..=high).contains(x));
        let errors = arguments.iter().map(|&x| ulps(run(x), exact(x.into())));
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= bound, "{name} is off by {worst} ulp");
    }
}

#[test]
fn no_finite_argument_gives_nan() {
    for (name, function, ..) in CASES {
        let mut run = unary(function);
        for x in finite_floats(2000) {
            assert!(!run(x).is_nan(), "{name}({x})");
        }
    }
    let mut run = compiled(|[x, y]| {
        let (p, seed) = ([x, y, x], x.builder().of(7));
        [
            atan2(y, x),
            pow(x, y),
            noise(p, seed),
            curl_noise(p, seed)[1],
        ]
    });
    let floats = finite_floats(40);
    for (&x, &y) in floats
        .iter()
        .flat_map(|x| floats.iter().map(move |y| (x, y)))
    {
        assert!(!run([x, y]).iter().any(|v| v.is_nan()), "{x}, {y}");
    }
}

#[test]
fn large_angles_stay_on_the_unit_circle() {
    let mut run = compiled(|[x]| [sin(x), cos(x)]);
    for x in finite_floats(20_000) {
        let [sin, cos] = run([x]).map(f64::from);
        assert!(sin.abs() <= 1.0 && cos.abs() <= 1.0 && (sin.hypot(cos) - 1.0).abs() < 1e-5);
        let x = f64::from(x);
        let bound = if x.abs() < 1e5 { 2e-6 } else { x.abs() * 2e-7 };
        assert!(
            (sin - x.sin()).abs().max((cos - x.cos()).abs()) < bound,
            "{x}"
        );
    }
}

#[test]
fn cos_adds_little_to_sin_of_the_same_angle() {
    let builder = Builder::default();
    let x = builder.input(Type::Float, Input::Column(0));
    sin(x);
    let before = builder.size();
    cos(x);
    assert!(builder.size() - before <= 3);
}

#[test]
fn landmarks_are_exact_and_slips_are_harmless() {
    let landmarks: [(Unary, f32, f32); 19] = [
        (sin, 0.0, 0.0),
        (cos, 0.0, 1.0),
        (exp, 0.0, 1.0),
        (exp, -1e30, 0.0),
        (exp, 1e30, f32::INFINITY),
        (log, 1.0, 0.0),
        (log, 0.0, 0.0),
        (log, -2.0, 0.0),
        (log2, -0.0, 0.0),
        (asin, 3.0, FRAC_PI_2),
        (asin, -1e38, -FRAC_PI_2),
        (acos, 3.0, 0.0),
        (acos, -3.0, PI),
        (acosh, 0.5, 0.0),
        (acosh, -9.0, 0.0),
        (atanh, 1.0, 0.0),
        (atanh, -1.0, 0.0),
        (atanh, 2.0, 0.0),
        (tanh, -1e38, -1.0),
    ];
    for (row, (function, x, expected)) in landmarks.into_iter().enumerate() {
        assert_eq!(unary(function)(x), expected, "row {row}");
    }
    let (mut exp2, mut log2) = (unary(exp2), unary(log2));
    for power in -149..128 {
        let exact = 2f64.powi(power) as f32;
        assert_eq!((exp2(power as f32), log2(exact)), (exact, power as f32));
    }
}

#[test]
fn atan2_is_right_in_every_quadrant() {
    let mut run = compiled(|[y, x]| [atan2(y, x)]);
    let mut rng = Rng::with_seed(3);
    for _ in 0..50_000 {
        let [y, x] = from_fn(|_| between(&mut rng, -9.0, 9.0));
        assert!(
            ulps(run([y, x])[0], f64::from(y).atan2(x.into())) <= 2.5,
            "{y}, {x}"
        );
    }
    assert_eq!(run([0.0, 0.0]), [0.0]);
    assert_eq!(run([0.0, -2.0]), [PI]);
    assert_eq!(run([-2.0, 0.0]), [-FRAC_PI_2]);
}

#[test]
fn pow_is_right_in_its_domain_and_zero_outside() {
    let mut run = compiled(|[x, y]| [pow(x, y)]);
    let mut rng = Rng::with_seed(4);
    for _ in 0..50_000 {
        let (x, y) = (between(&mut rng, 0.01, 20.0), between(&mut rng, -6.0, 6.0));
        let exact = f64::from(x).powf(y.into());
        // The exponential magnifies the rounding of its argument.
        assert!(
            ulps(run([x, y])[0], exact) <= 2.0 + 3.0 * exact.log2().abs(),
            "{x}, {y}"
        );
    }
    for [x, y, expected] in [
        [0.0, 2.5, 0.0],
        [0.0, 2.0, 0.0],
        [0.0, 0.0, 1.0],
        [0.0, -1.0, 0.0],
        [-3.0, 0.0, 1.0],
        [-2.0, 3.0, -8.0],
        [-2.0, -2.0, 0.25],
        [-2.0, 0.5, 0.0],
        [-1.0, 1e30, 1.0],
        [1.0, 1e38, 1.0],
    ] {
        assert_eq!(run([x, y]), [expected], "{x}, {y}");
    }
}

#[test]
fn pow_folds_what_is_constant() {
    let builder = Builder::default();
    let x = builder.input(Type::Float, Input::Column(0));
    assert_eq!(pow(builder.of(1.0), x).as_f32(), Some(1.0));
    assert_eq!(pow(x, builder.of(0.0)).as_f32(), Some(1.0));
    assert_eq!(pow(x, builder.of(1.0)), x);
    assert_eq!(pow(x, builder.of(0.5)), x.sqrt());
    assert_eq!(pow(x, builder.of(3.0)), x * x * x);
    assert_eq!(pow(x, builder.of(-2.0)), 1.0 / (x * x));
}

/// The three components of `curl_noise`, then `noise`.
fn noises(seed: i32) -> impl FnMut([f32; 3]) -> [f32; 4] {
    compiled(move |p: [Expr; 3]| {
        let seed = p[0].builder().of(seed);
        let [x, y, z] = curl_noise(p, seed);
        [x, y, z, noise(p, seed)]
    })
}

fn places(count: usize, reach: f32) -> impl Iterator<Item = [f32; 3]> {
    let mut rng = Rng::with_seed(5);
    (0..count).map(move |_| from_fn(|_| between(&mut rng, -reach, reach)))
}

#[test]
fn noise_has_its_stated_mean_and_size() {
    let samples: Vec<_> = places(50_000, 100.0).map(noises(1)).collect();
    let mean = |f: &dyn Fn(&[f32; 4]) -> f32| samples.iter().map(f).sum::<f32>() / 50_000.0;
    for k in 0..4 {
        assert!(mean(&|v| v[k]).abs() < 0.01);
    }
    let peak = samples.iter().map(|v| v[3].abs()).fold(0.0, f32::max);
    let squares: [f32; 3] = from_fn(|k| mean(&|v| v[k] * v[k]));
    assert!((0.85..=1.05).contains(&peak), "{peak}");
    assert!(
        squares
            .iter()
            .all(|square| (square * 3.0 - 1.0).abs() < 0.05),
        "{squares:?}"
    );
}

#[test]
fn noise_is_alike_only_nearby_and_for_one_seed() {
    let correlation = |seed, distance, k: usize| {
        let (mut here, mut there) = (noises(1), noises(seed));
        let (mut product, mut square) = (0.0, 0.0);
        for [x, y, z] in places(5000, 100.0) {
            let (a, b) = (here([x, y, z])[k], there([x + distance, y, z])[k]);
            product += a * b;
            square += a * a;
        }
        product / square
    };
    for k in 0..4 {
        assert!(correlation(1, 0.1, k) > 0.8);
        assert!(correlation(1, 1.5, k).abs() < 0.06);
        assert!(correlation(2, 0.0, k).abs() < 0.06);
    }
    assert_ne!(noises(1)([0.0; 3]), noises(2)([0.0; 3]));
}

#[test]
fn noise_has_no_seams_and_its_curl_no_divergence() {
    const STEP: f32 = 1.0 / 512.0;
    let mut run = noises(3);
    for p in places(10_000, 3.0) {
        let slopes: [[f32; 4]; 3] = from_fn(|axis| {
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                let mut p = p;
                p[axis] += step;
                run(p)
            });
            from_fn(|k| (ahead[k] - behind[k]) / (2.0 * STEP))
        });
        assert!(
            slopes.as_flattened().iter().all(|slope| slope.abs() < 12.0),
            "{p:?}"
        );
        assert!(
            (slopes[0][0] + slopes[1][1] + slopes[2][2]).abs() < 0.03,
            "{p:?}"
        );
    }
}
