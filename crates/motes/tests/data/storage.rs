//! How a world keeps data, and what it refuses.

use motes::{Collider, ColliderShape, Data, DataType, Effect, ErrorKind, Limits, World};

use crate::{Run, square, white};

const SAMPLER: &str = "param flow = 1
    /// What it shows.
    param t: texture
    param a: vec3[]
    emitter p { spawn burst(1); update { color = sample(t, a[0].xy); position.x = t.count } }";

#[test]
fn an_effect_lists_its_data_parameters_apart() {
    let effect = Effect::parse(SAMPLER).unwrap();
    let listed = effect
        .data_params()
        .iter()
        .map(|it| (it.name(), it.ty(), it.doc()));
    assert!(listed.eq([
        ("t", DataType::Texture, "What it shows."),
        ("a", DataType::Points, "")
    ]));
    assert_eq!(effect.params().len(), 1);
}

#[test]
fn shared_data_is_kept_once_until_its_last_user_goes() {
    let [mut run, _] = Run::keeping(SAMPLER);
    let image = white(64, 64);
    run.get_mut().set_data("t", &image).unwrap();
    let once = run.world.data_bytes();
    assert!((20 * 4096..21 * 4096).contains(&once), "{once}");

    let copy = run.duplicate();
    let stranger = run
        .world
        .spawn(&Effect::parse(SAMPLER).unwrap(), [0.0; 3])
        .unwrap();
    run.world
        .get_mut(stranger)
        .unwrap()
        .set_data("t", &image)
        .unwrap();
    run.get_mut().set_data("t", &image).unwrap();
    assert_eq!(run.world.data_bytes(), once);

    run.get_mut().reset_data("t").unwrap();
    assert_eq!(run.get().data("t").unwrap(), None);
    run.world.kill(stranger);
    run.handle = copy;
    assert_eq!(run.get().data("t").unwrap(), Some(&Data::from(image)));
    assert_eq!(run.steps(1).xs("p"), [4096.0]);
    run.world.kill(copy);
    assert_eq!(run.world.data_bytes(), 0);
}

#[test]
fn data_that_is_replaced_at_every_step_takes_no_more_room() {
    let [mut run, _] = Run::keeping(SAMPLER);
    for step in 0..500 {
        run.get_mut()
            .set_data("a", vec![[0.0; 3]; 100 + step % 7])
            .unwrap();
        run.get_mut().set_data("t", white(4, 4)).unwrap();
        assert!(run.steps(1).world.data_bytes() < 8000);
    }
}

#[test]
fn defaults_stay_for_as_long_as_their_effect() {
    let source = "param m: mesh = sphere; emitter p { spawn burst(1) { position = on_mesh(m); lifetime = 0 } }";
    let (effect, mut world) = (Effect::parse(source).unwrap(), World::new());
    let handle = world.spawn(&effect, [0.0; 3]).unwrap();
    world.update(0.1).unwrap();
    assert!(!world.is_alive(handle) && world.data_bytes() > 0);
    drop(effect);
    world.update(0.1).unwrap();
    assert_eq!(world.data_bytes(), 0);
}

#[test]
fn a_call_past_the_budget_is_refused_and_changes_nothing() {
    let mut limits = Limits::default();
    limits.data_bytes = 10_000;
    let [mut run, _] = Run::keeping_with(SAMPLER, |builder| builder.limits(limits));
    run.get_mut().set_data("t", white(16, 16)).unwrap();
    let before = run.world.data_bytes();

    let builtin =
        Effect::parse("param t: texture = disc; emitter p { spawn burst(t.count) }").unwrap();
    let field = ColliderShape::height_field(40, &[0.0; 1600], [1.0; 2]).unwrap();
    let refusals = [
        // Its texels would fit, and the list of those that are visible would not.
        run.get_mut().set_data("t", white(20, 20)),
        run.get_mut().set_data("a", vec![[0.0; 3]; 500]),
        run.world.spawn(&builtin, [0.0; 3]).map(drop),
        run.world
            .add_collider(Collider::new(field.clone(), [0.0; 3]))
            .map(drop),
    ];
    for refusal in refusals.map(Result::unwrap_err) {
        assert_eq!(refusal.kind(), ErrorKind::Limit);
        assert!(refusal.to_string().contains("limit of 10000 bytes"));
    }
    assert_eq!(
        (run.world.data_bytes(), run.world.colliders().len()),
        (before, 0)
    );
    assert_eq!(run.steps(1).xs("p"), [256.0]);

    run.get_mut().reset_data("t").unwrap();
    let handles = [(); 3].map(|()| run.add(&field, [0.0; 3]));
    assert!(run.get_mut().set_data("t", white(16, 16)).is_err());
    assert!(
        handles
            .into_iter()
            .all(|handle| run.world.remove_collider(handle))
    );
    assert_eq!(run.world.data_bytes(), 0);
}

#[test]
fn wrong_data_is_refused() {
    let [mut run, _] = Run::keeping(SAMPLER);
    let mut instance = run.get_mut();
    let cases = [
        (
            instance.set_data("t", square(1.0)),
            ErrorKind::WrongType,
            "`t` has type `texture`, not `mesh`",
        ),
        (
            instance.set_data("flow", square(1.0)),
            ErrorKind::WrongType,
            "`flow` holds a value, not data",
        ),
        (
            instance.set("t", 1.0),
            ErrorKind::WrongType,
            "`t` holds data, not a value",
        ),
        (
            instance.reset_data("u"),
            ErrorKind::UnknownName,
            "it has `flow`, `t`, `a`",
        ),
        (
            instance.set_data("a", vec![[0.0; 3], [0.0, f32::NAN, 0.0]]),
            ErrorKind::InvalidArgument,
            "point 1 of parameter `a` is not finite",
        ),
    ];
    for (result, kind, words) in cases {
        let error = result.unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(words),
            "{error:?}"
        );
    }
}
