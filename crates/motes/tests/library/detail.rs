//! Quality and distance thin an instance's births.

use motes::{Axes, Camera, ErrorKind, Units};

use crate::assert_fails;
use crate::support::{Run, effect};

const STREAM: &str = "emitter p { spawn rate(100) { lifetime = 0.1 } }";

fn at_quality(source: &str, quality: f32) -> [Run; 2] {
    Run::of(source).map(|mut run| {
        run.world.set_quality(quality).unwrap();
        run
    })
}

/// Looks at the origin from this far.
fn camera(distance: f32) -> Camera {
    Camera::perspective([0.0, 0.0, distance], [0.0; 3], 1.0, 1.0)
}

#[test]
fn a_thinned_rate_is_the_lower_rate_at_any_frame_rate() {
    let source =
        |rate| format!("emitter p {{ attr mark = 0; spawn rate({rate}) {{ mark = time }} }}");
    for ((rate, mut run), (_, mut slow)) in
        Run::at_each_rate(&source(100)).zip(Run::at_each_rate(&source(25)))
    {
        run.world.set_quality(0.25).unwrap();
        let [thinned, expected] =
            [&mut run, &mut slow].map(|run| run.steps_at(2 * rate, rate).read::<f32>("p", "mark"));
        assert_eq!(thinned.len(), 50);
        assert_eq!(thinned, expected);
        assert_eq!(run.counts("p").dropped, 0);
    }
}

#[test]
fn counts_carry_their_remainders() {
    for (generator, born) in [
        ("each_step(7)", 7 * 600 * 3 / 8),
        ("burst(9, at: 0.25, every: 0.25)", 9 * 40 * 3 / 8),
        ("burst(100)", 38),
    ] {
        let source = format!("emitter p {{ spawn {generator} {{ lifetime = 0.1 }} }}");
        for mut run in at_quality(&source, 0.375) {
            assert_eq!(run.steps(600).born(), born, "{generator}");
        }
    }
}

#[test]
fn births_along_a_path_lie_further_apart() {
    for mut run in at_quality("emitter p { spawn distance(2) }", 0.25) {
        run.get_mut().move_to([8.0, 0.0, 0.0]).unwrap();
        assert_eq!(run.steps(1).xs("p"), [2.0, 4.0, 6.0, 8.0]);
    }
}

#[test]
fn each_listener_of_the_hosts_events_is_thinned_by_itself() {
    let source =
        "event shot {}; emitter p { spawn burst(3) on shot }; emitter q { spawn burst(3) on shot }";
    for mut run in at_quality(source, 0.5) {
        for _ in 0..10 {
            run.get_mut().send("shot", &[]).unwrap();
            run.steps(1);
        }
        assert_eq!([run.born(), run.counts("q").born], [15, 15]);
    }
}

#[test]
fn children_follow_their_sources_and_are_not_thinned_again() {
    let source = "emitter p { spawn burst(10) }; emitter q { spawn burst(4) on p.birth }";
    for mut run in at_quality(source, 0.5) {
        assert_eq!([run.steps(1).born(), run.counts("q").born], [5, 20]);
    }
}

#[test]
fn with_no_detail_a_stream_stops_and_a_burst_gives_one() {
    for (generator, born) in [
        ("rate(1e30)", 0),
        ("burst(0)", 0),
        ("burst(1)", 1),
        ("burst(50)", 1),
        ("each_step(5)", 10),
    ] {
        for mut run in at_quality(&format!("emitter p {{ spawn {generator} }}"), 0.0) {
            assert_eq!(run.steps(10).born(), born, "{generator}");
        }
    }
}

#[test]
fn what_needs_every_particle_keeps_them_all() {
    for source in [
        "emitter p { spawn burst(40) { position.x = nth } }",
        "emitter p { spawn burst(40) { size = 1.0 / total } }",
        "emitter p { spawn burst(40) { position.x = index } }",
        "event go {}; emitter p { spawn burst(40) on go { size = 1.0 / total } }",
        "emitter p { spawn burst(40) { size = random() }; stage pull { size = p[index - 1].size } }",
        "grid near of p { cell_size: 1 }; emitter p { spawn burst(40) }",
        "export p.birth { position }; emitter p { spawn burst(40) }",
        "export r.birth { position }; emitter p { spawn burst(40) }
         emitter q { spawn burst(1) on p.birth }; emitter r { spawn burst(1) on q.birth }",
    ] {
        let source = format!("{source}; emitter dust {{ spawn burst(40) }}");
        for mut run in at_quality(&source, 0.5) {
            if source.starts_with("event") {
                run.get_mut().send("go", &[]).unwrap();
            }
            let born = [run.steps(1).born(), run.counts("dust").born];
            assert_eq!(born, [40, 20], "{source}");
        }
    }
}

#[test]
fn detail_falls_with_the_distance_from_the_nearest_camera() {
    let units = Units::new(Axes::YUp, 100.0).unwrap();
    for (distances, detail) in [
        (&[][..], 1.0),
        (&[10.0], 1.0),
        (&[20.0], 0.75),
        (&[70.0, -30.0, 40.0], 0.5),
        (&[50.0], 0.0),
        (&[1e30], 0.0),
    ] {
        for mut run in Run::with(STREAM, [0.0; 3], |builder| builder.units(units)) {
            let cameras = Vec::from_iter(distances.iter().map(|&far| camera(far)));
            run.world.set_cameras(&cameras).unwrap();
            assert_eq!(run.get().detail(), 1.0);
            run.get_mut().set_detail_range(Some([10.0, 50.0])).unwrap();
            assert_eq!(run.get().detail(), detail);
            assert_eq!(run.steps(60).born(), (100.0 * detail) as u64);
        }
    }
}

#[test]
fn quality_and_distance_multiply_down_to_the_minimum() {
    for mut run in at_quality(STREAM, 0.5) {
        run.world.set_cameras(&[camera(5.0)]).unwrap();
        run.get_mut().set_detail_range(Some([0.0, 10.0])).unwrap();
        assert_eq!(run.steps(60).born(), 25);
        run.get_mut().set_min_detail(0.375).unwrap();
        assert_eq!(run.steps(120).born(), 100);
        run.get_mut().set_min_detail(1.0).unwrap();
        assert_eq!(run.steps(60).born(), 200);
    }
}

#[test]
fn prewarming_is_thinned_too() {
    for mut run in at_quality(&format!("effect {{ prewarm: 2 }}\n{STREAM}"), 0.5) {
        assert_eq!(run.steps(60).born(), 150);
    }
}

#[test]
fn the_settings_read_back_outlast_a_reload_and_refuse_nonsense() {
    for mut run in at_quality(STREAM, 0.5) {
        run.get_mut().set_detail_range(Some([3.0, 3.0])).unwrap();
        run.get_mut().set_min_detail(0.25).unwrap();
        let invalid = ErrorKind::InvalidArgument;
        for bad in [-0.1, 1.1, f32::NAN] {
            assert_fails(run.world.set_quality(bad), invalid, "a quality");
            assert_fails(run.get_mut().set_min_detail(bad), invalid, "a detail");
        }
        for bad in [[2.0, 1.0], [-1.0, 1.0], [0.0, f32::INFINITY]] {
            let result = run.get_mut().set_detail_range(Some(bad));
            assert_fails(result, invalid, "distance");
        }
        let old = run.get().effect().clone();
        run.world.reload(&old, &effect(STREAM)).unwrap();
        assert_eq!(run.world.quality(), 0.5);
        assert_eq!(run.get().detail_range(), Some([3.0; 2]));
        assert_eq!(run.get().min_detail(), 0.25);
    }
}
