//! What belongs to an instance: `const`, `param`, `var`, its `update`, `effect` and `view`.

use motes::{BlendSpace, Camera, Effect, State, Value};

use crate::run::{Run, assert_near, camera};
use crate::tables::{ITEMS, UPDATE, assert_errors, assert_warnings};

#[test]
fn parameters_have_defaults_ranges_and_docs() {
    let source = "
        /// How strong.
        /// In units.
        param power = twice(LATER) in 0..LATER * 10
        param tint = #ffffff
        param count: int = 3 in -1..5
        param wind: vec2
        const LATER = 2
        fn twice(x: float) -> float { if x > 0 { return 2 * x }; 0 }
        emitter p { spawn burst(count); update { size = power } }";
    let effect = Effect::parse(source).unwrap();
    let params = effect.params().iter();
    let outline: Vec<_> = params
        .map(|p| (p.name(), p.default(), p.range(), p.doc()))
        .collect();
    assert_eq!(
        outline,
        [
            (
                "power",
                Value::Float(4.0),
                Some(0.0..=20.0),
                "How strong.\nIn units."
            ),
            ("tint", Value::Vec4([1.0; 4]), None, ""),
            ("count", Value::Int(3), Some(-1.0..=5.0), ""),
            ("wind", Value::Vec2([0.0; 2]), None, ""),
        ]
    );

    let mut run = Run::new(source);
    assert_eq!(run.set("count", 2).step(1, 0.1).floats("p.size"), [4.0; 2]);
    assert_eq!(
        run.set("power", 99.0).step(1, 0.1).floats("p.size"),
        [99.0; 2]
    );
}

#[test]
fn the_instances_update_runs_first_and_keeps_its_state() {
    let mut run = Run::new(
        "param first = 0
        var steps = first
        var double = 2 * steps
        var counts = vec2(0)
        fn count(by: float) -> float { private var sum = first; sum += by; sum }
        update { steps += 1; counts = vec2(count(1), count(10)) }
        emitter p { spawn each_step(1) { color = vec4(steps, double, counts) } }",
    );
    run.set("first", 5.0).step(2, 0.1);
    run.set("first", 0.0)
        .change(|instance| instance.start())
        .step(1, 0.1);
    assert_eq!(
        run.read::<[f32; 4]>("p.color"),
        [
            [6.0, 10.0, 6.0, 15.0],
            [7.0, 10.0, 7.0, 25.0],
            [8.0, 10.0, 8.0, 35.0]
        ]
    );
}

#[test]
fn the_clock_starts_again_and_a_stop_halts_timed_generators_only() {
    let mut run = Run::new(
        "update { if time > 0.25 { stop() } }
        emitter p { spawn burst(1); update { color = vec4(time, dt, float(playing), float(started)); size = seed } }
        emitter timed { spawn each_step(1) }
        emitter sourced { spawn each_step(1) on p }",
    );
    run.change(|instance| instance.set_seed(42));
    for seen in [
        [0.1, 0.1, 1.0, 1.0],
        [0.2, 0.1, 1.0, 0.0],
        [0.3, 0.1, 0.0, 0.0],
    ] {
        assert_near(run.step(1, 0.1).read::<[f32; 4]>("p.color")[0], seen);
    }
    assert_eq!(run.get(|instance| instance.state()), State::Stopped);
    assert_eq!([run.alive("timed"), run.alive("sourced")], [2, 3]);

    run.change(|instance| instance.start()).step(1, 0.05);
    assert_near(run.read::<[f32; 4]>("p.color")[0], [0.05, 0.05, 1.0, 1.0]);
    assert_eq!(run.ints("timed.id"), [0, 1, 2]);
    assert_eq!(run.floats("p.size"), [42.0; 2]);
}

#[test]
fn the_origin_and_its_motion() {
    let mut run = Run::at(
        "emitter p { spawn burst(1); update { stretch = vec3(origin.x, previous_origin.x, origin_velocity.x) } }",
        [1.0, 0.0, 0.0],
    );
    assert_eq!(run.step(1, 0.1).vectors("p.stretch"), [[1.0, 1.0, 0.0]]);
    run.change(|instance| instance.move_to([3.0, 0.0, 0.0]).unwrap());
    assert_near(run.step(1, 0.1).vectors("p.stretch")[0], [3.0, 1.0, 20.0]);
    run.change(|instance| instance.teleport([9.0, 0.0, 0.0]).unwrap());
    assert_eq!(run.step(1, 0.1).vectors("p.stretch"), [[9.0, 9.0, 0.0]]);
}

#[test]
fn cameras() {
    let mut run = Run::new(
        "emitter p {
            spawn burst(1)
            update {
                stretch = camera.position + camera.forward + camera.up
                let far = vec3(100, 0, 0)
                color = vec4(float(camera.valid), float(camera.sees(vec3(6, 0, 0))),
                    float(camera.sees(vec3(6, 0, 0), margin: 1.5)), float(camera.sees(far)))
            }
            draw sprite { size = camera.position.z }
        }",
    );
    assert_eq!(run.step(1, 0.1).read::<[f32; 4]>("p.color"), [[0.0; 4]]);
    assert_eq!(run.draw_sizes(), [10.0]);

    let far = Camera::orthographic([100.0, 0.0, 3.0], [100.0, 0.0, 0.0], 10.0, 1.0);
    run.worlds(|world| world.set_cameras(&[far, camera()]).unwrap())
        .step(1, 0.1);
    assert_eq!(run.vectors("p.stretch"), [[0.0, 1.0, 9.0]]);
    assert_eq!(run.read::<[f32; 4]>("p.color"), [[1.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn long_steps_are_cut_and_prewarming_runs_first() {
    let steps = |settings: &str| {
        let mut run = Run::new(&format!(
            "effect {{ {settings} }}\nemitter p {{ spawn each_step(1) {{ size = time }} }}"
        ));
        run.step(1, 0.0).step(1, 0.24).floats("p.size")
    };
    assert_near(steps(""), [0.08, 0.16, 0.24]);
    assert_near(steps("max_step: 1e9"), [0.24]);
    let warmed = steps("prewarm: 1\nmax_step: 0.5,");
    assert_near(&warmed[warmed.len() - 2..], [1.0, 1.24]);
}

#[test]
fn y_down_and_srgb_reach_constants_and_modules() {
    let mut run = Run::new(
        "const DOWN = -UP; const GREY = #808080; const FLIP = UP.y > 0
        effect { y_down: FLIP, blend_space: srgb }
        emitter p {
            spawn burst(1) { stretch = DOWN; color = vec4(GREY.r, srgb(0.5), hsv(0, 0, 0.25).r, 1) }
            update { gravity(); size = velocity.y }
        }",
    );
    run.step(1, 0.1);
    assert!(run.get(|i| i.effect().y_down() && i.effect().blend_space() == BlendSpace::Srgb));
    assert_eq!(run.vectors("p.stretch"), [[0.0, 1.0, 0.0]]);
    assert_near(run.floats("p.size"), [0.981]);
    assert_near(
        run.read::<[f32; 4]>("p.color")[0],
        [128.0 / 255.0, 0.5, 0.25, 1.0],
    );
}

#[test]
fn view() {
    let effect = Effect::parse(
        "const FAR = 9
        view { eye: vec3(0, 1, FAR), target: UP, fov: 1.5, ortho: 4
            background: #ffffff00, bloom: 0, seconds: 3 }",
    );
    let view = effect.unwrap().preview();
    assert_eq!(
        [view.eye, view.target],
        [Some([0.0, 1.0, 9.0]), Some([0.0, 1.0, 0.0])]
    );
    assert_eq!(
        [view.fov, view.ortho, view.bloom, view.seconds],
        [1.5, 4.0, 0.0, 3.0].map(Some)
    );
    assert_eq!(view.background, Some([1.0, 1.0, 1.0, 0.0]));
    assert_eq!(Effect::parse("").unwrap().preview().eye, None);
}

#[test]
fn items_that_cannot_work() {
    assert_errors(
        ITEMS,
        &[
            ("const A = B + 1\nconst B = §A", "`A` depends on itself"),
            ("const A = §time", "`time` is not a constant"),
            ("param a = 1\nparam b = §a", "`a` is not a constant"),
            ("const A = §1e30 * 1e30", "this constant is inf"),
            (
                "fn f() -> float { var s = 0; for i in 0..2 { s += 1 }; s }\nconst A = §f()",
                "functions with no loop",
            ),
            ("param a = 1 in §5..2", "this range runs backwards"),
            ("var a = §b\nvar b = 1", "`b` is read before it is declared"),
            ("var a = §stop_now()\nfn stop_now() {}", "gives no value"),
            (
                "update { §kill }",
                "cannot `kill` in the instance's `update`",
            ),
            (
                "update { §gravity() }",
                "the standard module `gravity` does so",
            ),
            ("effect { prewarm: §-1 }", "must be at least 0"),
            ("effect { max_step: §0 }", "must be at least 0.00001"),
            ("effect { y_down: §yes }", "did you mean `true`?"),
            ("effect { blend_space: §sRGB }", "did you mean `srgb`?"),
            ("view { fov: §50 }", "such as 50deg"),
            ("view { seconds: §0 }", "must be more than 0"),
            ("view { §backround: #000000 }", "did you mean `background`?"),
        ],
    );
    assert_errors(UPDATE, &[("§stop()", "a particle has `kill`")]);
    assert_warnings(
        "@",
        &[
            ("§", "the effect has no emitter"),
            ("emitter §p {}", "has no `spawn`"),
        ],
    );
}
