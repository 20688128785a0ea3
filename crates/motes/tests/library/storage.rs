//! What is stored and what is worked out again, as `Effect::explain` tells it and a world shows.

use motes::{Effect, Sprite, World};

use crate::support::{DT, camera, sprites, whole, worlds};

/// Bursts fall at the very ends of steps, where a newborn is not updated.
fn sparks(update: &str) -> String {
    format!(
        "param wide = 1.0
        emitter p {{
            space: local
            attr peak = random(1, 2)
            spawn rate(90) {{ velocity.x = random(); lifetime = random(0.1, 0.4) }}
            spawn each_step(1) {{ lifetime = random(17, 19) }}
            update {{ {update} }}
            draw sprite
        }}"
    )
}

const BY_AGE: &str = "size = peak * (1 - life); color.a = curve(life, 0: 0, 0.2: 1, 1: 0)";

/// The names of the stored attributes of an effect's first emitter.
fn stored(effect: &Effect) -> Vec<String> {
    let text = effect.explain();
    let rows = text
        .lines()
        .skip(1)
        .take_while(|line| line.contains(" bytes, "));
    let names = rows.map(|row| row.split_whitespace().next().unwrap().to_owned());
    names.collect()
}

fn stores_size(source: &str) -> bool {
    stored(&Effect::parse(source).unwrap()).contains(&"size".into())
}

fn picture(world: &mut World) -> Vec<u8> {
    bytemuck::cast_slice::<Sprite, u8>(&sprites(world.draw(whole(&camera())))).to_vec()
}

#[test]
fn an_explanation_names_the_columns_and_the_passes() {
    let source = "grid near of bird { cell_size: 1 }
        emitter bird {
            attr unused = 0.0
            spawn burst(9) { position = in_sphere(1); unused = random() }
            repeat 3 { stage part { for other in near.within(position, 1) { position.x += 1 } } }
            draw trail(seconds: 1)
        }
        emitter feather of bird {
            spawn rate(2) on bird { lifetime = random() }
            draw sprite(sort: depth) { size = life }
        }";
    let text = Effect::builder()
        .interpolate(true)
        .parse(source)
        .unwrap()
        .explain();
    for words in [
        "`bird`: ",
        "  position ",
        "12 bytes, written in each step",
        "(for flyweights) ",
        "(for what it spawns) ",
        "(for drawing between steps) ",
        "not needed again, so not stored: unused",
        "worked out when drawn: size\n",
        "the trail of `bird`: ",
        "spawn `bird` in bursts: ",
        "spawn `feather` from living particles: ",
        "run a stage of `bird`, 3 times: ",
        "with 1 search for neighbours",
        "count the flyweights of `bird`",
        "sort `bird` into the grid `near`",
        "draw the trail of `bird` as strips, and sort them: ",
        "draw `feather` as sprites, and sort them: ",
    ] {
        assert!(text.contains(words), "{words}\n{text}");
    }
    assert!(
        Effect::parse("")
            .unwrap()
            .explain()
            .ends_with("a draw: nothing\n")
    );
}

#[test]
fn the_bytes_that_it_gives_are_those_that_a_world_takes() {
    const PARTICLES: f64 = 200_000.0;
    let source = "emitter p {
        space: local
        spawn burst(200000) { velocity = in_sphere(1); lifetime = random(1, 2) }
        update { gravity(); size = life }
        draw sprite
    }";
    let effect = Effect::parse(source).unwrap();
    assert!(effect.explain().starts_with("`p`: 32 bytes a particle\n"));
    let mut world = World::new();
    world.spawn(&effect, [0.0; 3]).unwrap();
    world.update(DT).unwrap();
    let bytes = world.simulation_bytes() as f64 / PARTICLES;
    assert!((32.0..36.0).contains(&bytes), "{bytes}");
}

#[test]
fn what_update_works_out_from_age_is_not_stored_and_draws_the_same_bits() {
    let source = sparks(BY_AGE);
    let lean = Effect::parse(&source).unwrap();
    let kept = Effect::builder()
        .keep(["size", "color"])
        .parse(&source)
        .unwrap();
    assert_eq!(stored(&kept).len(), stored(&lean).len() + 2);
    assert!(
        lean.explain()
            .contains("worked out when drawn: size, color\n")
    );

    for (mut one, mut other) in worlds().into_iter().zip(worlds()) {
        one.spawn(&lean, [0.0; 3]).unwrap();
        other.spawn(&kept, [0.0; 3]).unwrap();
        // The long steps take some particles past 16 seconds, where an age has a second word.
        for dt in [DT; 30].into_iter().chain([2.9; 7]) {
            one.update(dt).unwrap();
            other.update(dt).unwrap();
            assert!(picture(&mut one) == picture(&mut other));
        }
    }
}

#[test]
fn what_a_drawing_could_not_work_out_again_is_stored() {
    assert!(!stores_size(&sparks("size = life")));
    for update in [
        "size = life * wide",
        "size = life + random()",
        "size = life + time",
        "size = life + dt",
        "size += life",
        "size = life + position.x",
        "size = life * peak; peak *= 0.9",
        "if age < 0.2 { size = life }",
        "rotation = size; size = life",
        "size = life } stage later { size *= 2",
    ] {
        let source = sparks(update).replace("} stage", "}\nstage");
        assert!(stores_size(&source), "{update}");
    }
    // In world space, a newborn has the size of its instance.
    assert!(stores_size(
        &sparks("size = life").replace("local", "world")
    ));
    let heir = "emitter q { spawn burst(1) on p.death { size = source.size }; draw sprite }";
    assert!(stores_size(&format!("{}\n{heir}", sparks("size = life"))));
}

#[test]
fn a_reload_that_stores_an_attribute_finds_it_as_it_was_drawn() {
    let lean = Effect::parse(&sparks(BY_AGE)).unwrap();
    let edited = Effect::parse(&sparks("size *= 0.9; color.a *= 0.9")).unwrap();
    for mut world in worlds() {
        world.spawn(&lean, [0.0; 3]).unwrap();
        (0..10).for_each(|_| world.update(DT).unwrap());
        let before = picture(&mut world);
        world.reload(&lean, &edited).unwrap();
        assert!(!before.is_empty() && picture(&mut world) == before);
    }
}
