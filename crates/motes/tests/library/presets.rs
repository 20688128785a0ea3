//! What the presets and their gallery promise.

use motes::Preset;

use crate::support::Run;

fn source(name: &str) -> &'static str {
    Preset::named(name).unwrap().source()
}

#[test]
fn each_drop_that_reaches_the_pool_gives_one_ripple_at_any_frame_rate() {
    // Nothing is exported during prewarming, so the count starts without it.
    let waterfall = source("waterfall").replace("prewarm: 4", "prewarm: 0");
    let watched = format!("{waterfall}\nexport drop.death {{ position }}");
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
    let target = [3.0, 1.0, -2.0];
    for mut run in Run::at(source("lightning"), target) {
        run.steps(10);
        assert_eq!(run.counts("limb").born, 1 + 5 + 5 * 3);
        let channel = run.positions("channel");
        assert!(channel.iter().any(|at| at.distance(target.into()) < 0.2));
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
