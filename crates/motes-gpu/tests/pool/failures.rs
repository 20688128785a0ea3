//! Too little memory, a lost device, and a device that cannot run effects.

use motes::{Backend, ErrorKind};
use motes_gpu::{Gpu, GpuError};

use crate::harness::{device, gpu, open};
use crate::{DT, Run, backend, view};

const FLOOD: &str = "
    param flow = 600
    emitter p {
        spawn rate(flow) { velocity = in_sphere(1); lifetime = 0.5 }
        draw sprite() {}
    }";

/// Steps until an update fails, and gives its message.
fn failure(run: &mut Run) -> String {
    let error = (0..30)
        .find_map(|_| run.world.update(DT).err())
        .expect("no update failed");
    assert_eq!(error.kind(), ErrorKind::Device);
    error.to_string()
}

#[test]
fn too_little_memory_is_an_error_after_which_the_instance_plays_on() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 17,
        ..Default::default()
    };
    let small = [
        open(limits).unwrap().backend(),
        backend(gpu(), |own| own.memory_limit = 1 << 19),
    ];
    for backend in small {
        let mut run = Run::on(backend, FLOOD);
        run.steps(5).get_mut().set("flow", 300_000.0).unwrap();
        let message = failure(&mut run);
        assert!(
            message.starts_with("the GPU is out of memory: an effect needs"),
            "{message}"
        );

        run.get_mut().set("flow", 600.0).unwrap();
        let counts = run.steps(40).true_counts("p");
        assert_eq!(counts.alive, 300);
        assert!(counts.born > 400);
        assert_eq!(run.world.draw(view()).len(), 1);
    }
}

#[test]
fn a_lost_device_is_an_error_and_its_instances_can_move() {
    for refuge in [Backend::CPU, gpu().backend()] {
        let doomed = open(Default::default()).unwrap();
        let mut run = Run::on(doomed.backend(), FLOOD);
        run.steps(10);
        doomed.device().destroy();
        assert_eq!(failure(&mut run), "the GPU was lost");

        // All else still answers, and it fails for as long as it is left there.
        assert_eq!(run.world.draw(view()).len(), 0);
        assert_eq!(run.get().bounds(), None);
        assert_eq!(failure(&mut run), "the GPU was lost");

        run.get_mut().set_backend(refuge).unwrap();
        assert_eq!(run.steps(40).true_counts("p").alive, 300);
    }
}

#[test]
fn a_device_that_is_lost_before_its_first_effect_or_in_a_read_gives_no_panic() {
    let doomed = open(Default::default()).unwrap();
    let mut reading = Run::on(doomed.backend(), FLOOD);
    reading.steps(10);
    doomed.device().destroy();
    assert!(
        reading
            .get()
            .attribute::<i32>("p", "id")
            .unwrap()
            .is_empty()
    );
    assert_eq!(failure(&mut reading), "the GPU was lost");
    assert_eq!(
        failure(&mut Run::on(doomed.backend(), FLOOD)),
        "the GPU was lost"
    );
}

#[test]
fn a_device_without_compute_shaders_is_refused() {
    let expected = GpuError::Unsupported("it has no compute shaders".into());
    assert_eq!(
        open(wgpu::Limits::downlevel_webgl2_defaults()).unwrap_err(),
        expected.to_string()
    );
}

#[test]
fn the_library_falls_back_to_the_cpu_only_on_such_a_device() {
    let (device, queue) = device(wgpu::Limits::downlevel_webgl2_defaults()).unwrap();
    assert_eq!(Gpu::backend_or_cpu(&device, &queue), Backend::CPU);
    assert_ne!(
        Gpu::backend_or_cpu(gpu().device(), gpu().queue()),
        Backend::CPU
    );
}
