//! How `.plist` and `.pex` files play.

use motes::{Blend, BlendSpace, Effect, Factor, State, Transform};

use crate::designer::{Designer, Keys};
use crate::rig::{DT, Files, Run, assert_plays_like, assert_statistics, load};

/// With no variance, every figure must be right to a rounding.
fn exact(changes: &str) -> Keys {
    let mut keys = Keys::with(changes);
    keys.0.retain(|key, _| !key.contains("Variance"));
    keys
}

#[test]
fn a_plist_plays_by_cocos_rules() {
    for changes in [
        "",
        "emitterType=1",
        "emitterType= yCoordFlipped=-1",
        "emitterType=1 yCoordFlipped=-1 configName=whole",
        "emitterType=1 minRadius=-1 finishParticleSize=-1",
        "rotationIsDir=true duration=0.71",
        "particleLifespan=0 particleLifespanVariance=1.5",
        "particleLifespan=0.3 particleLifespanVariance=2",
        "particleLifespan=0 particleLifespanVariance=2 duration=0",
    ] {
        let mut cases = vec![Keys::with(changes)];
        cases.extend((!changes.contains("Lifespan")).then(|| exact(changes)));
        for keys in cases {
            assert_plays_like(&load("a.plist", keys.plist()), |rng| {
                Designer::new(&keys, false, rng)
            });
        }
    }
}

#[test]
fn a_pex_plays_by_starlings_rules() {
    for changes in [
        "",
        "emitterType=1",
        "emitterType=1 minRadius=-1 finishParticleSize=-1",
        "duration=0.71",
        "maxParticles=1",
    ] {
        for keys in [Keys::with(changes), exact(changes)] {
            assert_plays_like(&load("a.pex", keys.pex()), |rng| {
                Designer::new(&keys, true, rng)
            });
        }
    }
    for changes in [
        "particleLifespan=0 particleLifespanVariance=1.5",
        "particleLifespan=0.3 particleLifespanVariance=2",
    ] {
        let keys = Keys::with(changes);
        assert_plays_like(&load("a.pex", keys.pex()), |rng| {
            Designer::new(&keys, true, rng)
        });
    }
}

#[test]
fn a_plist_agrees_with_runs_of_cocos_creator() {
    let cases: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("recorded/runs.json")).unwrap();
    assert_eq!(cases.len(), 4);
    for case in cases {
        let keys = Keys(serde_json::from_value(case["keys"].clone()).unwrap());
        assert_statistics(
            &load("a.plist", keys.plist()),
            DT,
            &serde_json::from_value(case["looks"].clone()).unwrap(),
        );
    }
}

#[test]
fn it_finishes_when_its_time_is_up_and_starts_again() {
    let keys = Keys::with("duration=0.2");
    for effect in [load("a.plist", keys.plist()), load("a.pex", keys.pex())] {
        let mut run = Run::new(&effect, [0.0; 3]).steps(120);
        assert_eq!(run.world.get(run.handle).unwrap().state(), State::Finished);
        run.world.get_mut(run.handle).unwrap().start();
        assert!(run.steps(20).seen().len() > 10);
    }
    let nobody = load("a.plist", Keys::with("maxParticles=0").plist());
    assert!(Run::new(&nobody, [0.0; 3]).steps(20).seen().is_empty());
}

#[test]
fn an_instances_transform_turns_and_scales_all_of_it() {
    let gdx = crate::gdx_file::File::with("");
    let [gravity, radius] = ["", "emitterType=1"].map(Keys::with);
    for effect in [
        load("a.plist", gravity.plist()),
        load("a.plist", radius.plist()),
        load("a.pex", radius.pex()),
        load("a.p", gdx.text()),
    ] {
        let half = 0.5f32.sqrt();
        let turned = Transform::default()
            .with_rotation([0.0, 0.0, half, half])
            .with_scale([0.1; 3]);
        let [plain, turned] =
            [Transform::default(), turned].map(|at| Run::new(&effect, at).steps(50).seen());
        assert!(plain.len() > 10 && plain.len() == turned.len());
        for (plain, turned) in plain.iter().zip(turned) {
            let expected = [
                -0.1 * plain[1],
                0.1 * plain[0],
                0.1 * plain[2],
                plain[3],
                plain[4] + 90.0,
            ];
            let is_near = expected
                .iter()
                .zip(turned)
                .all(|(a, b)| (a - b).abs() < 2e-3);
            assert!(is_near, "{turned:?} is not {expected:?}");
        }
    }
}

#[test]
fn a_pex_is_y_down_unless_it_or_the_host_says_otherwise() {
    for (flipped, choice, y_down) in [
        ("", None, true),
        ("1", None, false),
        ("-1", None, true),
        ("1", Some(true), true),
        ("", Some(false), false),
    ] {
        let text = Keys::with(&format!("yCoordFlipped={flipped}")).pex();
        let files = Files(&[("a.pex", text.as_bytes())]);
        let builder = Effect::builder().name("a.pex").assets(&files);
        let builder = choice.map_or(builder.clone(), |y_down| builder.pex_y_down(y_down));
        assert_eq!(builder.load().unwrap().y_down(), y_down);
    }
    assert!(!load("a.plist", Keys::with("").plist()).y_down());
}

#[test]
fn blend_factors_are_those_of_the_file() {
    use Factor::*;
    for (source, destination, more, blend, factors) in [
        ("770", "1", "", Blend::Add, Some([SourceAlpha, One])),
        (
            "770",
            "771",
            "",
            Blend::Alpha,
            Some([SourceAlpha, OneMinusSourceAlpha]),
        ),
        ("1", "771", "", Blend::Alpha, None),
        ("772", "771", "", Blend::Premultiplied, None),
        ("1", "1", "", Blend::Add, Some([One, One])),
        ("771", "1", "", Blend::Add, Some([OneMinusSourceAlpha, One])),
        ("770.0", "772", "", Blend::Add, Some([SourceAlpha, One])),
        (
            "774",
            "773",
            "",
            Blend::Multiply,
            Some([DestinationColor, Zero]),
        ),
        (
            "775",
            "768",
            "",
            Blend::Alpha,
            Some([OneMinusDestinationColor, SourceColor]),
        ),
        (
            "776",
            "769",
            "",
            Blend::Add,
            Some([Zero, OneMinusSourceColor]),
        ),
        ("0", "0", "", Blend::Alpha, Some([Zero, Zero])),
        (
            "source_alpha",
            "ONE",
            "",
            Blend::Add,
            Some([SourceAlpha, One]),
        ),
        ("", "", "", Blend::Alpha, None),
        (
            "",
            "",
            "blendAdditive=true",
            Blend::Add,
            Some([SourceAlpha, One]),
        ),
    ] {
        let keys = Keys::with(&format!(
            "blendFuncSource={source} blendFuncDestination={destination} {more}"
        ));
        for effect in [load("a.plist", keys.plist()), load("a.pex", keys.pex())] {
            let (style, _) = Run::new(&effect, [0.0; 3]).steps(5).draw().remove(0);
            assert_eq!(
                (style.blend, style.factors),
                (blend, factors),
                "{source}, {destination}"
            );
            assert_eq!(style.blend_space, BlendSpace::Srgb);
        }
    }
}

#[test]
fn cocos_draws_a_square_and_starling_keeps_the_aspect() {
    let keys = Keys::with("textureFileName=bar.png");
    for (effect, stretch) in [
        (load("a.plist", keys.plist()), 4.0),
        (load("a.pex", keys.pex()), 1.0),
    ] {
        assert_eq!(Run::new(&effect, [0.0; 3]).steps(5).seen()[0][3], stretch);
    }
}

#[test]
fn parameters_steer_the_effect() {
    let effect = load("a.plist", Keys::with("").plist());
    let mut run = Run::new(&effect, [0.0; 3]);
    run.world
        .get_mut(run.handle)
        .unwrap()
        .set("speed", 300.0)
        .unwrap();
    run.world
        .get_mut(run.handle)
        .unwrap()
        .set("max_particles", 20.0)
        .unwrap();
    let edited = load("a.plist", Keys::with("speed=300 maxParticles=20").plist());
    assert_eq!(
        run.steps(40).hash(),
        Run::new(&edited, [0.0; 3]).steps(40).hash()
    );
    assert!(effect.source().lines().count() < 80);
}

#[test]
fn a_preview_lasts_until_a_rare_birth() {
    let rare = load(
        "a.plist",
        Keys::with("maxParticles=1 particleLifespan=10").plist(),
    );
    assert_eq!(rare.preview().seconds, Some(15.0));
}
