//! How `.p` files play.

use motes::{Blend, State, Texture};

use crate::gdx_file::File;
use crate::gdx_player::Gdx;
use crate::rig::{Run, assert_plays_like, load};

/// Nothing in it is random, so every figure must be right to a rounding.
const EXACT: &str =
    "Duration = 810 810; Emission = 20 20 77 77 0:1 1:0.3; Life = 300 300 905 905 0:1 1:0.5;
    X Offset = off; X Scale = 4 4 30 30 0:0 0.3:1 1:0.2; Velocity = 10 10 150 150 0:1 1:0.2;
    Angle = 80 80 60 60 0:0 1:1 relative; Rotation = 10 10 90 90 0:0 1:1; Wind = 0 0 30 30 0:0 1:1;
    Gravity = -10 -10 -70 -70 0:0.2 1:1 relative; Transparency = 0.1 0.1 0.8 0.8 0:0 0.2:1 1:0";

fn check(changes: &str) {
    let file = File::with(changes);
    assert_plays_like(&load("a.p", file.text()), |rng| Gdx::new(&file, rng));
}

#[test]
fn timing_follows_libgdx_to_the_particle() {
    for changes in [
        "",
        "Options = attached",
        "Delay = 120 120",
        "Count = 9 14",
        "Count = 25 25; Duration = 0 0; Options = additive",
        "Count = 25 25; Duration = 1 1; Emission = 0 0 0 0 0:1; Options = additive",
        "Emission = 0 0 2500 2500 0:1; Count = 0 900; Life = 0 0 100 100 0:1",
        "Life Offset = 0 0 700 700 0:0 1:1",
        "X Scale = 5 5 20 20 0:0 0.5:0 0.5:1 1:1",
    ] {
        check(&format!("{EXACT}; {changes}"));
    }
}

#[test]
fn draws_are_made_for_each_particle_or_each_cycle() {
    for changes in [
        "",
        "Life = 300 300 400 1500 0:1; Delay = 50 300",
        "Life Offset = 0 100 300 600 0:1",
        "Life Offset = 0 100 300 600 0:1 independent",
        "Emission = 0 0 3 6 0:1; Duration = 3000 3000",
        "Y Scale = 5 10 10 60 0:0 1:1 relative",
        "Velocity = off",
        "Angle = off; Rotation = off; Wind = off; Tint = 0:0.2,0.4,0.6",
    ] {
        check(changes);
    }
}

#[test]
fn each_shape_places_births_as_libgdx_does() {
    for shape in [
        "line",
        "square",
        "ellipse",
        "ellipse edges",
        "ellipse edges top",
        "ellipse edges bottom",
    ] {
        check(&format!("Spawn Shape = {shape}"));
    }
    for changes in [
        "Angle = 0 0 30 60 0:1",
        "Angle = off; Options = aligned",
        "Angle = 0 0 30 60 0:1; Spawn Height = 0 0 0 0 0:1",
    ] {
        check(&format!("Spawn Shape = ellipse edges top; {changes}"));
    }
}

#[test]
fn aligned_adds_the_angle_where_libgdx_does() {
    for changes in [
        "",
        "Rotation = off",
        "Rotation = 0 0 10 20 0:1",
        "Angle = 0 0 30 60 0:1; Rotation = off",
        "Rotation = 5 5 5 5 0:1 1:1",
    ] {
        check(&format!("Options = aligned continuous; {changes}"));
    }
}

#[test]
fn several_emitters_run_side_by_side_and_finish_together() {
    let files = ["Options = additive", "Options = behind; Delay = 2500 2500"].map(File::with);
    let effect = load("a.p", files.map(|file| file.text()).join("\n\n"));
    assert!(
        effect
            .emitters()
            .iter()
            .map(|it| it.name())
            .eq(["busy", "busy_2"])
    );
    assert!(
        effect.param("busy_2_speed").is_ok() && effect.warnings()[0].message().contains("`behind`")
    );
    let mut run = Run::new(&effect, [0.0; 3]);
    for (steps, blends, state) in [
        (30, &[Blend::Add][..], State::Playing),
        (110, &[], State::Playing),
        (40, &[Blend::Alpha], State::Playing),
        (150, &[], State::Finished),
    ] {
        run = run.steps(steps);
        assert_eq!(
            Vec::from_iter(run.draw().iter().map(|batch| batch.0.blend)),
            blends
        );
        assert_eq!(run.world.get(run.handle).unwrap().state(), state);
    }
}

#[test]
fn sprite_modes_choose_among_the_images() {
    let sizes = |mode: &str| {
        let changes = format!(
            "Image Paths = dot.png bar.png; Options = {mode}; Count = 400 400; Duration = 1 1; Life = 0 0 1000 1000 0:1; X Scale = 0 0 10 20 0:1"
        );
        let effect = load("a.p", File::with(&changes).text());
        [29, 31].map(|steps| {
            let batches = Run::new(&effect, [0.0; 3]).steps(steps).draw().into_iter();
            Vec::from_iter(
                batches.map(|(style, seen)| {
                    (style.texture, Vec::from_iter(seen.iter().map(|it| it[2])))
                }),
            )
        })
    };
    let [dot, bar] = ["dot.png", "bar.png"].map(|name| Texture::Asset(name.into()));
    assert!(
        sizes("single")
            .iter()
            .all(|batches| batches.len() == 1 && batches[0].0 == dot)
    );

    let [early, late] = sizes("random");
    assert!(early == late && (&early[0].0, &early[1].0) == (&dot, &bar));
    assert!((160..240).contains(&early[0].1.len()) && early[0].1.len() + early[1].1.len() == 400);

    // The scale is that of the first image, and the second is twice as wide.
    let [early, late] = sizes("animated");
    let doubled = Vec::from_iter(early[0].1.iter().map(|size| 2.0 * size));
    assert!(early.len() == 1 && early[0].0 == dot && late == [(bar, doubled)]);
}

#[test]
fn y_scale_is_a_height_whatever_the_images_aspect() {
    let file =
        File::with("Image Paths = bar.png; X Scale = 0 0 10 10 0:1; Y Scale = 0 0 30 30 0:1");
    let seen = Run::new(&load("a.p", file.text()), [0.0; 3])
        .steps(5)
        .seen()[0];
    assert_eq!(seen[2] * seen[3] * 4.0 / 16.0, 30.0);
}
