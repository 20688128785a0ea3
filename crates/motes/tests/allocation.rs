//! A steady step allocates nothing, and a runaway effect keeps to its budget.

use motes::{Camera, Collider, ColliderShape, Effect, Image, Jobs, Limits, OneThread, World};

/// Uses events of each kind, trails, sorting, hiding and shapes.
const BUSY: &str = "
    param flow = 0
    var phase = 0
    update { phase += dt }
    event splash { position = vec3(0) }
    export drop.hit { hit_position }
    emitter drop {
        spawn rate(flow) { position = in_sphere(1) + UP; lifetime = random(0.5, 1) }
        spawn burst(flow / 10, every: 0.25) { velocity = on_sphere(3); lifetime = 0.5 }
        update { gravity(); bounce_plane() }
        draw sprite(sort: depth, facing: velocity, where: id % 3 != 0) { size = sin(phase) }
    }
    emitter spray {
        spawn burst(2) on drop.hit { lifetime = 0.2 }
        spawn burst(3) on splash { lifetime = 0.2 }
        spawn rate(5) on drop { lifetime = 0.2 }
        draw sprite(sort: newest_behind)
        draw sprite(blend: add)
    }";

/// Uses flyweights, copies, strips, meshes and a material. Its lifetimes are not left to chance, which
/// would keep bringing the load to new peaks.
const DRESSED: &str = "
    param flow = 0
    emitter core {
        spawn rate(flow / 10) { velocity = on_sphere(1); lifetime = 0.5 + 0.1 * (id % 5) }
        draw trail(seconds: 0.3)
        draw ribbon(group: id % 4, order: position.x)
        draw mesh(copies: 3, material: glass, send: [life])
    }
    emitter puff of core {
        spawn burst(5) on core.birth { position = in_sphere(1); lifetime = 1 }
        spawn rate(10) on core { lifetime = 0.5 }
        draw point(sort: depth)
    }";

/// Uses both kinds of grid, near and far-flung, from each kind of block. Each step's load repeats that
/// of half a second before.
const SOCIABLE: &str = "
    param flow = 0
    grid near of dot { cell_size: 1 }
    grid sparse of dot { cell_size: 0.001, where: id % 2 == 0 }
    grid boxes of dot { size: vec3(40), cells: vec3(16), max_per_cell: 4 }
    emitter dot {
        spawn each_step(flow / 60) {
            position = (vec3(random_at(nth), random_at(-nth), fract(time * 2)) - 0.5) * pow(flow, 0.33)
            heat = near.nearest(position, 1).age
            lifetime = 0.5
        }
        update { for other in near.within(position, 1) { heat += other.age } }
        repeat 2 {
            stage look {
                for other in sparse.in_cell(position) { heat += near.nearest(other.position, 1).heat }
                size = boxes.count(boxes.cell(position)) + dot.by_id(id - 1).heat
            }
        }
        draw sprite(copies: 2) { for other in boxes.in_cell(position) { size += other.size } }
    }";

/// Takes its share of work as four threads would, but on the thread that is being counted.
struct FourInTurn;

impl Jobs for FourInTurn {
    fn threads(&self) -> usize {
        4
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        OneThread.run(count, job);
    }
}

/// The allocations of a second of frames, after the load has settled.
fn allocations(source: &str, instances: usize, flow: f32, jobs: impl Jobs + 'static) -> u64 {
    let effect = Effect::parse(source).unwrap();
    let mut world = World::builder().jobs(jobs).build();
    for _ in 0..instances {
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        world.get_mut(handle).unwrap().set("flow", flow).unwrap();
    }
    let handles: Vec<_> = world.handles().collect();
    let camera = Camera::perspective([0.0, 1.0, 5.0], [0.0; 3], 1.0, 1.0);
    let mut frames = |count| {
        allocation_counter::measure(|| {
            for _ in 0..count {
                for &handle in handles.iter().filter(|_| !effect.events().is_empty()) {
                    let fields = [("position", [1.0; 3].into())];
                    world
                        .get_mut(handle)
                        .unwrap()
                        .send("splash", &fields)
                        .unwrap();
                }
                world.update(1.0 / 60.0).unwrap();
                assert!(world.draw(&camera).len() > 0);
            }
        })
    };
    assert!(frames(240).count_total > 0, "nothing is being counted");
    frames(60).count_total
}

#[test]
fn a_fountain_allocates_nothing() {
    let fountain = include_str!("../presets/fountain.motes");
    assert_eq!(allocations(fountain, 1, 9600.0, OneThread), 0);
    assert_eq!(allocations(fountain, 200, 60.0, OneThread), 0);
    assert_eq!(allocations(fountain, 1, 40_000.0, FourInTurn), 0);
}

#[test]
fn linked_and_sorted_emitters_allocate_nothing() {
    assert_eq!(allocations(BUSY, 1, 3000.0, OneThread), 0);
    assert_eq!(allocations(BUSY, 50, 60.0, OneThread), 0);
    assert_eq!(allocations(BUSY, 1, 20_000.0, FourInTurn), 0);
}

#[test]
fn flyweights_and_every_kind_of_drawing_allocate_nothing() {
    assert_eq!(allocations(DRESSED, 1, 3000.0, OneThread), 0);
    assert_eq!(allocations(DRESSED, 50, 600.0, OneThread), 0);
    assert_eq!(allocations(DRESSED, 1, 20_000.0, FourInTurn), 0);
}

#[test]
fn grids_and_stages_allocate_nothing() {
    assert_eq!(allocations(SOCIABLE, 1, 3000.0, OneThread), 0);
    assert_eq!(allocations(SOCIABLE, 20, 120.0, OneThread), 0);
    assert_eq!(allocations(SOCIABLE, 1, 12_000.0, FourInTurn), 0);
}

#[test]
fn data_and_moving_colliders_allocate_nothing() {
    let source = "param shape: mesh = rock; param skin: texture
        emitter p {
            spawn rate(300) { position = on_mesh(shape) + UP; color = image_point(skin).color; lifetime = 1 }
            update { gravity(); collide_world(0.05) }
            draw sprite(texture: skin)
        }";
    let effect = Effect::parse(source).unwrap();
    let mut world = World::builder().jobs(OneThread).build();
    for _ in 0..5 {
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        let skin = Image::new(2, 2, vec![255; 16]).unwrap();
        world
            .get_mut(handle)
            .unwrap()
            .set_data("skin", skin)
            .unwrap();
    }
    let shapes = [
        ColliderShape::sphere(0.5),
        ColliderShape::height_field(3, &[0.0; 9], [1.0; 2]),
    ];
    let colliders = shapes.map(|shape| world.add_collider(Collider::new(shape?, [0.0; 3])));
    let colliders = colliders.map(Result::unwrap);
    let camera = Camera::perspective([0.0, 1.0, 5.0], [0.0; 3], 1.0, 1.0);
    let mut frames = |count| {
        allocation_counter::measure(|| {
            for frame in 0..count {
                for collider in colliders {
                    world
                        .move_collider(collider, [(frame % 2) as f32 * 0.01; 3])
                        .unwrap();
                }
                world.update(1.0 / 60.0).unwrap();
                assert_eq!(world.draw(&camera).len(), 5);
            }
        })
    };
    assert!(frames(240).count_total > 0, "nothing is being counted");
    assert_eq!(frames(60).count_total, 0);
}

/// Each of many stages reads a set of attributes of its own, and so has its own copy of them.
fn many_readers() -> String {
    let member = |k| {
        format!(
            "attr a{k} = random()
             stage s{k} {{ for o in g.in_cell(position) {{ color += o.color * o.orientation * o.a{k} }} }}\n"
        )
    };
    format!(
        "grid g of p {{ cell_size: 1 }}
         emitter p {{
             spawn burst(1e9) {{ position = in_box(1e6); orientation = random(vec4(0), vec4(1)) }}
             {} draw point
         }}",
        (0..24).map(member).collect::<String>()
    )
}

#[test]
fn what_multiplies_without_end_is_counted_and_keeps_to_its_budget() {
    let mut limits = Limits::default();
    limits.effect_bytes = 1 << 23;
    /// For the effect's code, and since memory comes in whole pages.
    const FIXED_BYTES: u64 = 1 << 18;
    for source in [
        &many_readers(),
        "emitter p { spawn burst(1); spawn burst(3) on p.birth; draw sprite }",
        "emitter p { spawn burst(1); spawn burst(9) on p.birth; draw sprite(copies: 1000) }",
        "emitter p { spawn burst(1e9); draw sprite(copies: 99, sort: depth) { position = in_sphere() } }",
        "emitter p { spawn burst(1e9); draw ribbon(copies: 99, group: copy) { position = in_sphere() } }",
        "emitter p { spawn burst(1) { lifetime = 0 }; spawn burst(1e9) on p.death { lifetime = 0 } }",
        "emitter p { spawn burst(1); spawn rate(1e4) on q; draw trail(seconds: 100, points: 4096) }
         emitter q { spawn each_step(5) on p { velocity = on_sphere(1) } }",
        "emitter p { spawn burst(1) { lifetime = 0.01 }; spawn burst(2) on q.birth { lifetime = 0.01 } }
         emitter q of p { spawn burst(9) on p.death; draw mesh }",
        "grid g of p { cell_size: 1 }
         emitter p {
             spawn burst(1e9) { position = in_box(1e6) }
             update { velocity = g.nearest(position, 1).velocity }
         }",
        "grid g of p { size: 9, cells: 30 }; grid h of p { cell_size: 0.01 }
         emitter p {
             spawn burst(1) { position = in_box(9) }; spawn burst(3) on p.birth { position = in_box(9) }
             stage s { for a in g.in_cell(position) { size += h.nearest(a.position, 0.01).size + g.count(a.id) } }
             draw sprite(copies: 9) { color = h.nearest(position, 0.01).color }
         }",
    ] {
        let effect = Effect::parse(source).unwrap();
        let mut world = World::builder().jobs(OneThread).limits(limits).build();
        let handle = world.spawn(&effect, [0.0; 3]).unwrap();
        world.get_mut(handle).unwrap().set_kept(true);
        let camera = Camera::perspective([0.0, 1.0, 5.0], [0.0; 3], 1.0, 1.0);
        let used = allocation_counter::measure(|| {
            for _ in 0..30 {
                world.update(1.0 / 60.0).unwrap();
                world.draw(&camera).for_each(drop);
            }
            world.get(handle).unwrap().hash();
        });
        let bytes = used.bytes_max;
        assert!(bytes <= limits.effect_bytes + FIXED_BYTES, "{bytes} bytes for {source}");
        assert!(world.overruns() > 0 && world.counts().dropped > 0, "{source}");
    }
}

/// A thread lists the finds of up to 160 particles at once, which no budget counts.
#[test]
fn particles_that_all_find_each_other_take_room_in_proportion_to_their_number() {
    const BYTES_EACH: u64 = 2400;
    for count in [2000, 8000] {
        let source = format!(
            "grid g of p {{ cell_size: 1 }}
             emitter p {{
                 spawn burst({count})
                 stage look {{ for other in g.in_cell(position) {{ size = other.id; break }} }}
                 draw sprite
             }}"
        );
        let mut world = World::builder().jobs(OneThread).build();
        let effect = Effect::parse(&source).unwrap();
        world.spawn(&effect, [0.0; 3]).unwrap();
        let bytes = allocation_counter::measure(|| world.update(1.0 / 60.0).unwrap()).bytes_max;
        assert!(bytes <= count * BYTES_EACH, "{bytes} bytes for {count}");
        assert_eq!(world.overruns(), 0);
    }
}
