//! What the presets and their gallery promise.

use glam::{Quat, Vec3};
use motes::{BatchData, Effect, ErrorKind, Image, Preset, Transform, World};

use crate::assert_fails;
use crate::support::{Run, assert_near, camera, whole, worlds};

fn source(name: &str) -> &'static str {
    Preset::named(name).unwrap().source()
}

/// A preset without its prewarming, during which nothing is exported.
fn cold(name: &str) -> String {
    source(name).replace("prewarm: ", "prewarm: 0 * ")
}

/// The points of each ribbon and trail.
fn strips(run: &mut Run) -> Vec<Vec<Vec3>> {
    let mut found = Vec::new();
    for batch in run.world.draw(whole(&camera())) {
        if let BatchData::Strips(strips) = batch.data {
            let mut points = strips.points.iter().map(|point| Vec3::from(point.position));
            let take = |&count| points.by_ref().take(count as usize).collect();
            found.extend(strips.lengths.iter().map(take));
        }
    }
    found
}

/// The position, size and colour of each thing in a batch.
fn marks(data: BatchData) -> Vec<([f32; 3], f32, [f32; 4])> {
    let sprites = match data {
        BatchData::Sprites(sprites) | BatchData::Points(sprites) => sprites.instances,
        BatchData::Meshes(meshes) => meshes.instances,
        BatchData::Strips(strips) => {
            let points = strips.points.iter();
            return points
                .map(|it| (it.position, it.width, it.rgba()))
                .collect();
        }
        _ => panic!("a batch of something else"),
    };
    sprites
        .iter()
        .map(|it| (it.position, it.size, it.rgba()))
        .collect()
}

#[test]
fn each_preset_compiles_cleanly_draws_and_ends() {
    for preset in Preset::all() {
        assert_eq!(Preset::named(preset.name()).unwrap(), *preset);
        let (name, effect) = (preset.name(), preset.compile().unwrap());
        assert_eq!(effect.warnings(), []);
        let mut world = World::new();
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        world.update(0.5).unwrap();
        let batches = world.draw(whole(&camera()));
        let drawn: Vec<_> = batches.flat_map(|batch| marks(batch.data)).collect();
        assert!(drawn.len() > 20, "{name}");
        for (position, size, color) in drawn {
            let mut numbers = position.into_iter().chain(color);
            assert!(size >= 0.0 && numbers.all(f32::is_finite), "{name}");
        }

        // Nothing lives for ever, so a game that stops it gets its memory back.
        world.get_mut(handle).unwrap().stop();
        (0..20).for_each(|_| world.update(1.0).unwrap());
        assert!(!world.is_alive(handle), "{name} is still running");
        assert_eq!((world.counts().dropped, world.overruns()), (0, 0), "{name}");
    }
    assert_fails(Preset::named("x"), ErrorKind::UnknownName, "`fireworks`");
}

#[test]
fn each_drop_that_reaches_the_pool_gives_one_ripple_at_any_frame_rate() {
    let watched = format!("{}\nexport drop.death {{ position }}", cold("waterfall"));
    for rate in [30, 60, 144] {
        for mut run in Run::of(&watched) {
            run.get_mut().set("flow", 100.0).unwrap();
            let mut landed = 0;
            for step in 0..rate * 5 {
                if step == rate * 2 {
                    run.get_mut().stop();
                }
                run.steps_at(1, rate);
                for death in run.world.exported() {
                    let at: [f32; 3] = death.get("position").unwrap().try_into().unwrap();
                    assert!(at[1] <= 0.0, "a drop died in the air, at {at:?}");
                    landed += 1;
                }
                assert!(run.positions("drop").iter().all(|at| at.y >= 0.0));
                assert_eq!(run.counts("ripple").born, landed, "{rate} a second");
                assert_eq!(run.counts("spray").born, 2 * landed, "{rate} a second");
            }
            assert_eq!((run.counts("drop").born, landed), (200, 200));
        }
    }
}

#[test]
fn lightning_forks_twice_and_reaches_the_origin() {
    let target = Vec3::new(3.0, 1.0, -2.0);
    for mut run in Run::at(source("lightning"), target) {
        let limbs = strips(run.steps(10));
        assert_eq!(limbs.len(), 1 + 5 + 5 * 3);
        assert!(limbs[0].last().unwrap().distance(target) < 1e-3);
        for (nth, fork) in limbs.iter().enumerate().skip(1) {
            let mut thicker = limbs[..nth].iter().flatten();
            assert!(thicker.any(|at| at.distance(fork[0]) < 0.3), "fork {nth}");
        }
    }
}

#[test]
fn large_flakes_split_and_the_rest_die_on_the_ground() {
    let watched = format!(
        "{}
         export flake.split {{ size }}
         export flake.death {{ position, velocity, size }}",
        cold("snow")
    );
    for mut run in Run::of(&watched) {
        run.get_mut().set("flakes_per_second", 100.0).unwrap();
        run.steps_at(60, 30).get_mut().stop();
        let born = run.counts("flake").born;
        let sizes = run.read::<f32>("flake", "size");
        let volume: f32 = sizes.iter().map(|size| size.powi(3)).sum();

        let (mut splits, mut deaths_in_the_air, mut landed) = (0, 0, 0.0);
        for _ in 0..20 * 30 {
            for event in run.steps_at(1, 30).world.exported() {
                let float = |name| f32::try_from(event.get(name).unwrap()).unwrap();
                let vector = |name| <[f32; 3]>::try_from(event.get(name).unwrap()).unwrap();
                if event.name() == "flake.split" {
                    assert!(float("size") > 0.14);
                    splits += 1;
                } else if vector("position")[1] > 0.0 {
                    deaths_in_the_air += 1;
                } else {
                    assert_eq!(vector("velocity"), [0.0; 3]);
                    landed += float("size").powi(3);
                }
            }
        }
        assert!(splits > 0);
        assert_eq!(deaths_in_the_air, splits);
        assert_eq!(run.counts("flake").born, born + 2 * splits);
        assert_eq!(run.counts("flake").alive, 0);
        assert_near(&[landed], &[volume], 1e-5);
    }
}

#[test]
fn stars_flash_and_willows_burn_slowly() {
    let builder = Effect::builder().keep(["id", "heat"]);
    let effect = builder.parse(&cold("fireworks")).unwrap();
    for mut world in worlds() {
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        let mut run = Run { world, handle };
        run.get_mut().set("stars_per_shell", 10.0).unwrap();
        // The heat at each step of an emitter's first particle.
        let mut histories = [("star", Vec::new()), ("willow", Vec::new())];
        for _ in 0..8 * 30 {
            run.steps_at(1, 30);
            for (emitter, heats) in &mut histories {
                if run.read::<i32>(emitter, "id").first() == Some(&0) {
                    heats.push(run.read::<f32>(emitter, "heat")[0]);
                }
            }
        }
        let peaks = histories.map(|(emitter, heats)| {
            let peak = heats.windows(2).take_while(|two| two[0] < two[1]).count();
            assert!(heats[peak] > 0.95, "{emitter}");
            assert!(heats[peak..].is_sorted_by(|a, b| a > b), "{emitter}");
            assert!(heats[heats.len() - 1] < 0.05, "{emitter}");
            peak
        });
        assert_eq!(peaks, [0, 24], "a willow peaks after 0.8 seconds");
    }
}

#[test]
fn the_beam_reaches_its_target() {
    let (muzzle, target) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.0, 5.0, -4.0));
    for mut run in Run::at(source("beam"), muzzle) {
        run.get_mut().set("target", target.to_array()).unwrap();
        let strand = strips(run.steps(1)).remove(0);
        assert!(strand[0].distance(muzzle) < 1e-4);
        assert!(strand.last().unwrap().distance(muzzle + target) < 1e-4);
    }
}

#[test]
fn the_sword_trail_follows_the_hosts_blade_and_breaks_between_attacks() {
    for mut run in Run::of(source("sword_trail")) {
        run.get_mut().set("demo", false).unwrap();
        for step in 1..=3 {
            let turned =
                Transform::IDENTITY.with_rotation(Quat::from_rotation_z(step as f32 * 0.4));
            run.get_mut().set_transform(turned).unwrap();
            run.steps_at(1, 30);
        }
        // The veil comes first, and then the edge, which is round between the host's poses.
        let bands = strips(&mut run);
        let edge = &bands[1];
        assert!(edge.iter().all(|at| (at.length() - 1.25).abs() < 1e-3));
        assert!(edge.windows(2).all(|two| two[0].distance(two[1]) < 0.06));
        let tip = Quat::from_rotation_z(1.2) * Vec3::Y * 1.25;
        assert!(edge.last().unwrap().distance(tip) < 0.06);

        run.get_mut().stop();
        run.steps(1).get_mut().start();
        assert_eq!(strips(run.steps(2)).len(), 2 * bands.len());
    }
}

#[test]
fn only_the_opaque_part_of_a_picture_leaves_embers() {
    // The right half is clear.
    let texels = (0..64 * 64).flat_map(|texel| [255, 255, 255, [255, 0][texel % 64 / 32]]);
    let picture = Image::new(64, 64, texels.collect()).unwrap();
    for mut run in Run::of(source("dissolve")) {
        run.get_mut().set_data("picture", &picture).unwrap();
        run.get_mut().set("pieces", 16).unwrap();
        assert_eq!(run.steps(1).counts("piece").alive, 16 * 16);
        assert_eq!(run.steps(120).counts("piece").alive, 0);
        assert_eq!(run.counts("ember").born, 8 * 16);
    }
}

#[test]
fn the_gallery_shows_every_preset() {
    let page = include_str!("../../../../docs/gallery.md");
    let script = include_str!("../../../../docs/images/make");
    for name in Preset::all().iter().map(Preset::name) {
        assert!(page.contains(&format!("/{name}.motes)")), "{name}");
        assert!(script.contains(&format!(" {name}:")), "{name}");
    }
}

#[test]
fn interpolating_changes_neither_a_presets_hash_nor_its_last_picture() {
    for preset in Preset::all() {
        let source = cold(preset.name());
        let [plain, interpolating] = [false, true].map(|interpolate| {
            let effect = Effect::builder().interpolate(interpolate).parse(&source);
            let mut world = World::new();
            let handle = world.spawn(&effect.unwrap(), [0.0; 3]).unwrap();
            let mut picture = Vec::new();
            for step in 1..=8 {
                let mut instance = world.get_mut(handle).unwrap();
                instance.move_to([step as f32 * 0.1, 0.0, 0.0]).unwrap();
                world.update(1.0 / 30.0).unwrap();
                let batches = world.draw(whole(&camera()));
                picture = batches.flat_map(|batch| marks(batch.data)).collect();
                // This must leave nothing behind for the next step, or the hash.
                world.draw(whole(&camera()).fraction(0.4));
            }
            (world.get(handle).unwrap().hash(), picture)
        });
        assert!(plain == interpolating, "{}", preset.name());
    }
}
