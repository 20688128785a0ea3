//! Many particles, many instances, and what a step asks of the device.

use motes::{Backend, BatchData, Limits};
use motes_gpu::{Depot, Meter, Order, Reading, Resident};

use crate::harness::{gpu, open};
use crate::{MEDLEY, Run, backend, view};

#[test]
fn five_million_particles_pass_one_binding_and_one_dimension_of_a_dispatch() {
    const COUNT: usize = 5_000_000;
    let mut run = Run::late(&format!(
        "emitter p {{
            spawn burst({COUNT}) {{
                position = vec3(id % 1000, id >> 10, 0)
                velocity = vec3(0, 0, 60 * (id % 7))
                lifetime = if id % 100 == 0 {{ 0.02 }} else {{ 9 }}
            }}
            update {{ velocity.xy = velocity.yx }}
            draw sprite() {{}}
        }}"
    ));
    let limits = gpu().device().limits();
    assert!(COUNT / 64 > limits.max_compute_workgroups_per_dimension as usize);
    run.steps(2);

    let ids = Vec::from_iter((0..COUNT as i32).filter(|id| id % 100 != 0));
    assert!(run.get().attribute::<i32>("p", "id").unwrap() == ids);
    let positions = run.get().attribute::<[f32; 3]>("p", "position").unwrap();
    let is_right = |(id, [x, _, z]): (&i32, &[f32; 3])| {
        *x == (id % 1000) as f32 && (z - (2 * (id % 7)) as f32).abs() < 1e-4
    };
    assert!(ids.iter().zip(&positions).all(is_right));
    assert!(run.world.simulation_bytes() as u64 > 2 * limits.max_storage_buffer_binding_size);

    let Some(BatchData::Device(data)) = run.world.draw(view()).next().map(|batch| batch.data)
    else {
        panic!("the particles are not on the device");
    };
    let resident = Resident::of(data).unwrap();
    let parts = Depot::default()
        .fill(&[Order {
            resident,
            vertices: 4,
        }])
        .unwrap();
    let bounds = Vec::from_iter(parts[0].iter().map(|part| part.bound as usize));
    assert_eq!((bounds.len(), bounds.iter().sum()), (2, ids.len()));
}

/// Lists, sorts, grids and parts all cross the edges of bindings here.
#[test]
fn small_bindings_change_nothing() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 20,
        ..Default::default()
    };
    let crowd = "emitter crowd {
        spawn burst(40000) {}
        draw sprite() { position.x = id; size = id % 9 }
    }";
    let trace = |gpu| {
        let backend = backend(gpu, |own| (own.latency, own.read_back) = (0, true));
        let mut run = Run::on(backend, &[MEDLEY, crowd].join("\n"));
        let sprites = run.steps(12).sprites();
        assert!(sprites.len() > 40_000 && run.world.simulation_bytes() > 1 << 20);
        (sprites, run.marks("spark"))
    };
    assert!(trace(&open(limits).unwrap()) == trace(gpu()));
}

/// The work of a steady step and its draw, for this many instances.
fn work(source: &str, instances: usize) -> Reading {
    let meter = Meter::default();
    let mut run = Run::on(
        backend(gpu(), |own| own.meter = Some(meter.clone())),
        source,
    );
    let (effect, mut depot) = (run.get().effect().clone(), Depot::default());
    for _ in 1..instances {
        run.world.spawn(&effect, [0.0; 3]).unwrap();
    }
    run.steps(15);
    let readings = (0..5).map(|_| {
        meter.read();
        run.world.shift([1.0, 0.0, 0.0]).unwrap();
        let orders = run
            .steps(1)
            .world
            .draw(view())
            .map(|batch| match batch.data {
                BatchData::Device(data) => Order {
                    resident: Resident::of(data).unwrap(),
                    vertices: 4,
                },
                _ => panic!("the particles are not on the device"),
            });
        depot.fill(&Vec::from_iter(orders)).unwrap();
        meter.read()
    });
    // A step in which some list grows has one dispatch more for that.
    readings.min_by_key(|reading| reading.dispatches).unwrap()
}

#[test]
fn all_instances_share_their_dispatches() {
    let [one, many] = [1, 30].map(|instances| work(MEDLEY, instances).dispatches);
    assert!(one > 20 && many <= one, "{one} dispatches became {many}");
}

#[test]
fn a_step_reads_back_nothing_but_counts() {
    let source = |flow| {
        format!(
            "emitter p {{ spawn rate({flow}) {{ lifetime = 0.2 }}\n draw sprite(sort: depth) {{}} }}"
        )
    };
    let [few, many] = [60, 100_000].map(|flow| work(&source(flow), 1).bytes_read_back);
    assert!(
        few == many && (1..=64).contains(&few),
        "{few} and {many} bytes"
    );
}

#[test]
fn instances_share_the_worlds_limit_in_order_without_memory_for_all_that_they_ask() {
    let trace = |backend| {
        let mut run = Run::on(
            backend,
            "emitter p { spawn burst(2000000000) { position = in_sphere(1) } }",
        );
        let mut limits = Limits::default();
        (limits.world_particles, limits.instance_particles) = (25_000, 10_000);
        run.world.set_limits(limits);
        let effect = run.get().effect().clone();
        for _ in 0..200 {
            run.world.spawn(&effect, [0.0; 3]).unwrap();
        }
        let handles = Vec::from_iter(run.world.handles());
        (handles.iter()).for_each(|&handle| run.world.get_mut(handle).unwrap().set_kept(true));
        run.steps(1).true_counts("p");
        assert!(run.world.simulation_bytes() < 4 << 20);
        let instances = handles.iter().map(|&handle| run.world.get(handle).unwrap());
        Vec::from_iter(instances.map(|instance| (instance.counts(), instance.overruns())))
    };
    assert_eq!(trace(gpu().backend()), trace(Backend::CPU));
}

#[test]
fn memory_stays_flat_while_instances_come_and_go() {
    let mut run =
        Run::late("emitter p { spawn burst(500) { velocity = in_sphere(1); lifetime = 0.05 } }");
    let effect = run.get().effect().clone();
    let mut churn = |steps| {
        for _ in 0..steps {
            run.world.spawn(&effect, [0.0; 3]).unwrap();
            run.steps(1);
        }
        (run.world.simulation_bytes(), run.world.handles().len())
    };
    assert_eq!(churn(30), churn(100));
}
