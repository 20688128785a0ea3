//! A grid, and what is read of others, follow each kind of change.

use motes::{Effect, Handle, Transform, World};

use crate::DT;
use crate::run::{Run, camera};

/// The spy notes the dots within 1 of it as digits, in a stage and again as it is drawn. They start at
/// x = 0 to 3, and their digit is their `tag`.
fn watch(items: &str, dot: &str) -> String {
    format!(
        "{items}
         fn digits() -> float {{
             var sum = 0
             for other in g.within(position, 1) {{ sum = sum * 10 + other.tag }}
             sum
         }}
         emitter dot {{ attr tag = id + 1; spawn burst(4) {{ position.x = nth + first }}; {dot} }}
         param first = 0
         emitter spy {{ spawn burst(1); stage look {{ heat = digits() }}; draw sprite {{ size = digits() }} }}"
    )
}

const UNBOUNDED: &str = "grid g of dot { cell_size: 1 }";
const BOXED: &str = "grid g of dot { size: vec3(8), cells: vec3(8) }";

/// What the spy finds in a further step.
#[track_caller]
fn next(run: &mut Run) -> f32 {
    let found = run.step(1, DT).floats("spy.heat");
    assert_eq!(run.draw_sizes(), found);
    found[0]
}

#[track_caller]
fn assert_steps<const N: usize>(dot: &str, expected: [f32; N]) {
    for grid in [UNBOUNDED, BOXED] {
        let mut run = Run::new(&watch(grid, dot));
        assert_eq!(expected.map(|_| next(&mut run)), expected, "{grid}");
    }
}

#[test]
fn births() {
    assert_steps(
        "spawn burst(1, at: 0.1, every: 0.0625) { position.x = 1 }",
        [12.0, 125.0, 1256.0],
    );
}

#[test]
fn deaths() {
    assert_steps(
        "update { if id == 0 && time > 0.1 { kill } }",
        [12.0, 2.0, 2.0],
    );
    assert_steps(
        "stage doom { lifetime = 0.1 + id * 0.0625 }",
        [12.0, 2.0, 0.0],
    );
}

#[test]
fn a_birth_and_a_death_that_leave_the_count() {
    let dot = "spawn burst(1, at: 0.1); update { if id == 0 && time > 0.1 { kill } }";
    assert_steps(dot, [12.0, 52.0]);
}

#[test]
fn the_death_of_a_parent_that_stays_stored() {
    let items = format!("{UNBOUNDED}\nemitter leaf of dot {{ spawn burst(1) on dot.birth }}");
    let mut run = Run::new(&watch(
        &items,
        "stage cull { if id == 0 && time > 0.1 { kill } }",
    ));
    assert_eq!([0; 2].map(|_| next(&mut run)), [12.0, 2.0]);
}

#[test]
fn moves() {
    assert_steps("update { velocity.x = -16 }", [123.0, 234.0, 34.0]);
    assert_steps("stage slide { position.x -= 1 }", [123.0, 234.0, 34.0]);
}

#[test]
fn an_attribute_that_changes_while_nothing_moves() {
    assert_steps("update { tag += 1 }", [23.0, 34.0, 45.0]);
    assert_steps("stage count { tag += 1 }", [23.0, 34.0, 45.0]);
}

#[test]
fn changes_between_the_stages_of_one_step() {
    let mut run = Run::new(
        "grid g of dot { cell_size: 1, where: heat < 2 }
         emitter dot {
             attr mark: int = 0
             spawn burst(4) { position.x = nth }
             repeat 4 {
                 stage look { mark *= 10; for other in g.within(vec3(0), 2) { mark += 1 } }
                 stage change {
                     if id == 0 { heat += 1 }
                     if id == 1 { position.x += 2 }
                     if id == 2 && mark > 99 { kill }
                 }
             }
         }",
    );
    assert_eq!(run.step(1, DT).ints("dot.mark"), [3210; 3]);
}

#[test]
fn a_parent_that_moves_its_flyweights() {
    let mut run = Run::new(
        "grid g of puff { cell_size: 1 }
         emitter core { spawn burst(1); stage slide { position.x -= 1; size += 1 } }
         emitter puff of core { spawn burst(9) on core.birth { position.x = nth } }
         emitter spy { spawn burst(1); stage look { let it = g.nearest(position, 0); heat = it.id * 10 + it.size } }",
    );
    assert_eq!(
        [0; 3].map(|_| run.step(1, DT).floats("spy.heat")[0]),
        [12.0, 23.0, 34.0]
    );
}

#[test]
fn parameters_in_settings() {
    for (settings, value, expected) in [
        ("cell_size: 9, max_per_cell: knob", 1.0, 1.0),
        ("cell_size: knob, max_per_cell: 1", 1.0, 12.0),
        ("size: vec3(knob), cells: vec3(2)", 1.0, 1.0),
        (
            "size: vec3(16), cells: vec3(knob), max_per_cell: 1",
            16.0,
            12.0,
        ),
        (
            "size: vec3(8), cells: vec3(2), center: vec3(knob, 0, 0)",
            4.5,
            2.0,
        ),
        ("cell_size: 1, where: tag < knob", 2.0, 1.0),
    ] {
        let mut run = Run::new(&watch(
            &format!("param knob = 3; grid g of dot {{ {settings} }}"),
            "",
        ));
        let before = next(&mut run);
        assert_ne!(before, expected, "{settings}");
        assert_eq!(next(run.set("knob", value)), expected, "{settings}");
        assert_eq!(next(run.set("knob", 3.0)), before, "{settings}");
    }
}

#[test]
fn whatever_where_reads() {
    for condition in [
        "age < 0.1",
        "time < 0.1",
        "started",
        "heat < 2",
        "steps < 2",
        "dot.count == 0",
    ] {
        let items = format!(
            "var steps = 0; update {{ steps += 1 }}
             grid g of dot {{ cell_size: 1, where: id == 1 || {condition} }}"
        );
        let mut run = Run::new(&watch(&items, "update { heat += 1 }"));
        assert_eq!([0; 2].map(|_| next(&mut run)), [12.0, 2.0], "{condition}");
    }
    let items = "param list: vec3[]; grid g of dot { cell_size: 1, where: list[id].x > 0 }";
    let mut run = Run::new(&watch(items, ""));
    for (list, expected) in [([1.0, 0.0], 1.0), ([0.0, 1.0], 2.0)] {
        let list = list.map(|x| [x; 3]);
        run.change(|instance| instance.set_data("list", list.to_vec()).unwrap());
        assert_eq!(next(&mut run), expected);
    }
}

#[test]
fn a_box_that_moves_turns_and_scales_over_particles_at_rest() {
    let mut run = Run::new(&watch(BOXED, ""));
    assert_eq!(next(&mut run), 12.0);
    for (transform, expected) in [
        (Transform::at([4.5, 0.0, 0.0]), 2.0),
        (Transform::IDENTITY.with_scale([0.125; 3]), 1.0),
        (
            Transform::at([1.0, 0.0, 0.0]).with_rotation([0.0, 1.0, 0.0, 0.0]),
            21.0,
        ),
    ] {
        run.change(|instance| instance.set_transform(transform).unwrap());
        assert_eq!(next(&mut run), expected);
    }
}

#[test]
fn shifting_the_world() {
    for grid in [UNBOUNDED, BOXED] {
        let mut run = Run::new(&watch(grid, ""));
        assert_eq!(next(&mut run), 12.0);
        run.worlds(|world| world.shift([1000.0, -64.0, 0.0]).unwrap());
        assert_eq!(run.draw_sizes(), [12.0], "{grid}");
        assert_eq!(next(&mut run), 12.0, "{grid}");
    }
}

fn carried(grid: &str) -> Run {
    let mut run = Run::new(&watch(grid, ""));
    assert_eq!(next(&mut run), 12.0);
    run.change(|instance| instance.carry_to([-500.0; 3]).unwrap());
    run
}

#[test]
fn carrying_the_instance() {
    assert_eq!(carried(UNBOUNDED).draw_sizes(), [12.0]);
    assert_eq!(
        [UNBOUNDED, BOXED].map(|grid| next(&mut carried(grid))),
        [12.0; 2]
    );
}

#[test]
fn a_drawing_finds_a_box_where_it_was_carried() {
    assert_eq!(carried(BOXED).draw_sizes(), [12.0]);
}

#[test]
fn clearing_and_starting_again() {
    let mut run = Run::new(&watch(UNBOUNDED, ""));
    assert_eq!(next(&mut run), 12.0);
    run.change(|instance| instance.clear()).set("first", -3.0);
    assert!(run.draw_sizes().is_empty());
    assert_eq!(next(run.change(|instance| instance.start())), 78.0);
}

fn worlds() -> [World; 2] {
    [World::new(), World::builder().reference_backend().build()]
}

fn kept(source: &str) -> Effect {
    Effect::builder().keep(["heat"]).parse(source).unwrap()
}

fn spawn(world: &mut World, effect: &Effect, first: f32) -> Handle {
    let handle = world.spawn(effect, [0.0; 3]).unwrap();
    world.get_mut(handle).unwrap().set("first", first).unwrap();
    handle
}

/// What each spy finds in a further step.
fn found<const N: usize>(world: &mut World, handles: [Handle; N]) -> [f32; N] {
    world.update(DT).unwrap();
    world.draw(&camera()).for_each(drop);
    handles.map(|handle| world.get(handle).unwrap().attribute("spy", "heat").unwrap()[0])
}

#[test]
fn a_new_instance_or_a_copy_in_the_place_of_an_old_one() {
    let effect = kept(&watch(UNBOUNDED, ""));
    for world in &mut worlds() {
        let [a, b] = [0.0, -1.0].map(|first| spawn(world, &effect, first));
        assert_eq!(found(world, [a, b]), [12.0, 123.0]);
        assert!(world.kill(a));
        let c = spawn(world, &effect, -2.0);
        assert_eq!(found(world, [b, c]), [123.0, 234.0]);
        assert!(world.kill(c));
        let copy = world.duplicate(b).unwrap();
        assert_eq!(found(world, [b, copy]), [123.0; 2]);
    }
}

#[test]
fn an_edited_effect_in_the_place_of_its_old_text() {
    for world in &mut worlds() {
        for (grid, expected) in [
            (UNBOUNDED, 12.0),
            ("grid g of dot { cell_size: 9, max_per_cell: 1 }", 1.0),
            (BOXED, 12.0),
        ] {
            world.kill_all();
            let handle = spawn(world, &kept(&watch(grid, "")), 0.0);
            assert_eq!(found(world, [handle]), [expected], "{grid}");
        }
    }
}

#[test]
fn a_crowd_that_thins_out_and_grows_again() {
    let dot = "spawn burst(6000, every: 0.125) { position.x = 3; lifetime = 0.1 }";
    assert_steps(dot, [12.0; 5]);
}

#[test]
fn an_instance_that_is_updated_alone() {
    let effect = kept(&watch(UNBOUNDED, "update { position.x -= 1 }"));
    for world in &mut worlds() {
        let [a, b] = [0.0; 2].map(|first| spawn(world, &effect, first));
        assert_eq!(found(world, [a, b]), [123.0; 2]);
        world.get_mut(b).unwrap().update(DT).unwrap();
        assert_eq!(found(world, [a, b]), [234.0, 34.0]);
    }
}
