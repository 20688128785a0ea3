//! An instance that moves between back ends.

use motes::{Backend, World};

use crate::support::{DT, Run, effect};

/// Flyweights, dead parents, a trail, births that wait, a variable, and more than a page of particles.
const BUSY: &str = "param lift = 0; param offsets: vec3[] = [vec3(1)]; param unset: vec3[] = [UP]
    var steps = 0
    update { steps += 1 }
    event poke {}
    emitter p {
        spawn rate(37) { velocity = in_sphere(2) + offsets[0] + unset[0]; lifetime = 0.1 }
        spawn burst(1, every: 0.13, times: 99) { lifetime = 0.1 }
        spawn burst(2) on poke { lifetime = 0.1 }
        stage last { signal tick }
        draw trail(seconds: 0.2) {}
    }
    emitter mote of p { spawn burst(300) on p.birth { position = on_sphere(); lifetime = 0.3 }; draw sprite {} }
    emitter echo { spawn burst(1) on p.tick { position.y += lift * steps }; draw sprite {} }";

fn reference() -> Backend {
    let world = World::builder().reference_backend().build();
    world.backend().clone()
}

#[test]
fn an_instance_that_moves_back_and_forth_runs_as_one_that_stays() {
    let (reference, [mut run, _]) = (reference(), Run::of(BUSY));
    run.get_mut().set("lift", 0.5).unwrap();
    run.get_mut().set_data("offsets", vec![[2.0; 3]]).unwrap();
    let (mover, stayer) = (run.handle, run.duplicate());
    for round in 0..8 {
        for handle in [mover, stayer] {
            let mut instance = run.world.get_mut(handle).unwrap();
            instance.move_to([round as f32, 0.0, 0.0]).unwrap();
            instance.send("poke", &[]).unwrap();
        }
        let backend = [&reference, &Backend::CPU][round % 2];
        let counts = run.world.counts();
        let mut instance = run.get_mut();
        instance.set_backend(backend.clone()).unwrap();
        assert_eq!(instance.backend(), backend);
        assert_eq!(run.world.counts(), counts);
        for _ in 0..3 {
            assert_eq!(run.get().hash(), run.world.get(stayer).unwrap().hash());
            run.update(DT);
        }
    }
    assert!(run.counts("mote").alive > 2000 && run.counts("echo").alive > 50);
    assert_eq!(run.world.get(stayer).unwrap().backend(), &Backend::CPU);
}

#[test]
fn a_move_keeps_what_the_host_set_for_a_later_reload_and_leaks_no_data() {
    let [mut run, _] = Run::of(BUSY);
    run.get_mut().set("lift", 0.5).unwrap();
    run.get_mut().set_data("offsets", vec![[2.0; 3]]).unwrap();
    let bytes = run.world.data_bytes();
    for backend in [Backend::CPU, reference()] {
        run.get_mut().set_backend(backend).unwrap();
        assert_eq!(run.world.data_bytes(), bytes);
    }
    assert_eq!(run.reload(BUSY).get().get("lift").unwrap(), 0.5.into());

    run.world.kill_all();
    assert_eq!(run.update(DT).world.data_bytes(), 0);
}

#[test]
fn a_reload_leaves_each_instance_on_its_back_end() {
    let (reference, [mut run, _]) = (reference(), Run::of(BUSY));
    let other = run.steps(3).duplicate();
    run.get_mut().set_backend(reference.clone()).unwrap();
    let (old, new) = (run.get().effect().clone(), effect(BUSY));
    run.world.reload(&old, &new).unwrap();
    for (handle, backend) in [(run.handle, reference), (other, Backend::CPU)] {
        let instance = run.world.get(handle).unwrap();
        assert_eq!((instance.effect(), instance.backend()), (&new, &backend));
        assert!(instance.counts().alive > 0);
    }
}
