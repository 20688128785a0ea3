//! What a query costs, in loop turns and in memory.

use motes::{Effect, Limits, World};

use crate::run::Run;
use crate::{DT, overruns};

/// A spy at the middle of a cube of 5 × 5 × 5 dots, one in each cell. It gives how many turns its loops
/// took, and the overruns.
fn spend(settings: &str, body: &str, limit: impl Fn(&mut Limits)) -> (f32, u64) {
    let mut run = Run::new(&format!(
        "grid g of dot {{ cell_size: 1, {settings} }}
         emitter dot {{ spawn burst(125) {{ position = vec3(nth % 5, int(nth / 5) % 5, int(nth / 25)) + 0.5 }} }}
         emitter spy {{ spawn burst(2) {{ position = vec3(2.5) }}; stage look {{ if id == 0 {{ {body} }} }} }}"
    ));
    let mut limits = Limits::default();
    limit(&mut limits);
    run.worlds(|world| world.set_limits(limits)).step(1, DT);
    (run.floats("spy.heat")[0], overruns(&run))
}

fn with_turns(turns: u32, settings: &str, body: &str) -> (f32, u64) {
    spend(settings, body, |limits| limits.particle_turns = turns)
}

/// It looks in 9 rows of 3 cells, and finds 7.
const AROUND: &str = "for other in g.within(position, 1) { heat += 1 }";

#[test]
fn a_query_costs_its_rows_and_their_particles_or_finds_nothing() {
    for (settings, body, cost, found) in [
        ("", AROUND, 9 + 27, 7.0),
        ("where: id % 5 == 2", AROUND, 9 + 9, 5.0),
        (
            "",
            "for other in g.in_cell(position) { heat += 1 }",
            1 + 1,
            1.0,
        ),
        (
            "",
            "for other in g.within(position, 1e9) { heat += 1 }",
            25 + 125,
            125.0,
        ),
        (
            "",
            "for other in g.within(position, 1) { heat += 1; break }",
            9 + 27,
            1.0,
        ),
        ("", "heat = g.nearest(position, 1).id", 9 + 27, 62.0),
    ] {
        assert_eq!(with_turns(cost, settings, body), (found, 0), "{body}");
        assert_eq!(with_turns(cost - 1, settings, body), (0.0, 1), "{body}");
    }
}

#[test]
fn queries_and_loops_share_one_limit() {
    let body = format!("for i in 0..4 {{ heat += 100 }}; {AROUND}; {AROUND}");
    assert_eq!(with_turns(76, "", &body), (414.0, 0));
    assert_eq!(with_turns(75, "", &body), (407.0, 1));
    let body = format!("{AROUND}; for other in dot {{ heat += 100 }}");
    assert_eq!(with_turns(39, "", &body), (307.0, 1));
}

#[test]
fn the_loops_inside_a_query_spend_first_and_it_is_paid_for_as_it_ends() {
    let body = "for other in g.within(position, 1) { for i in 0..10 { heat += 1 } }";
    assert_eq!(with_turns(70, "", body), (70.0, 0));
    assert_eq!(with_turns(69, "", body), (69.0, 1));
    let body = format!("for outer in g.within(position, 1) {{ {AROUND} }}");
    assert_eq!(with_turns(7 * 36, "", &body), (49.0, 0));
    assert_eq!(with_turns(7 * 36 - 1, "", &body), (42.0, 1));
    let body = format!("{body}; {AROUND}");
    assert_eq!(with_turns(9 * 36, "", &body), (56.0, 0));
    assert_eq!(with_turns(9 * 36 - 1, "", &body), (49.0, 1));
}

#[test]
fn a_refused_query_uses_up_what_was_left() {
    let body = format!("for other in g.within(position, 9) {{ heat += 100 }}; {AROUND}");
    assert_eq!(with_turns(36, "", AROUND), (7.0, 0));
    assert_eq!(with_turns(36, "", &body), (0.0, 1));
}

#[test]
fn a_query_that_looks_nowhere_is_free() {
    for query in [
        "within(position, -1)",
        "within(position + 99, 1)",
        "in_cell(-position)",
    ] {
        let body = format!("for other in g.{query} {{ heat += 1 }}");
        assert_eq!(with_turns(0, "", &body), (0.0, 0), "{query}");
    }
}

#[test]
fn an_emitters_particles_share_the_turns_of_a_block() {
    assert_eq!(
        spend("", AROUND, |limits| limits.block_turns = 72),
        (7.0, 0)
    );
    assert_eq!(
        spend("", AROUND, |limits| limits.block_turns = 71),
        (0.0, 1)
    );
}

/// A million dots at one point, after a step on the default back end: the overruns, and the least and
/// the most that any found.
fn heap(settings: &str) -> (u64, [f32; 2]) {
    let source = format!(
        "grid g of dot {{ cell_size: 1, {settings} }}
         emitter dot {{
             spawn burst(1000000)
             stage look {{ for other in g.within(position, 1) {{ heat += 1 }} }}
         }}"
    );
    let effect = Effect::builder().keep(["heat"]).parse(&source).unwrap();
    let mut world = World::new();
    let handle = world.spawn(&effect, [0.0; 3]).unwrap();
    world.update(DT).unwrap();
    let found: Vec<f32> = world.get(handle).unwrap().attribute("dot", "heat").unwrap();
    let ends = [f32::min, f32::max].map(|pick| found.iter().copied().reduce(pick).unwrap());
    (world.overruns(), ends)
}

#[test]
fn a_million_particles_at_one_point_end_in_an_overrun() {
    assert_eq!(heap(""), (1_000_000, [0.0; 2]));
}

#[test]
fn a_cap_bounds_the_cost() {
    assert_eq!(heap("max_per_cell: 2"), (0, [2.0; 2]));
}

fn bytes(grid: &str, count: i32, room: f32) -> usize {
    let source = format!(
        "grid g of dot {{ {grid} }}
         emitter dot {{
             spawn burst({count}) {{ position = in_box(vec3({room:?})) }}
             update {{ velocity = g.nearest(position, 1).velocity }}
         }}"
    );
    let effect = Effect::builder().keep(["position"]).parse(&source).unwrap();
    let mut world = World::new();
    world.spawn(&effect, [0.0; 3]).unwrap();
    (0..2).for_each(|_| world.update(DT).unwrap());
    world.simulation_bytes()
}

#[test]
fn memory_follows_the_particles_and_not_the_space_between_them() {
    let dense = bytes("cell_size: 1", 10_000, 20.0);
    for room in [40.0, 1e3, 1e6, 1e12] {
        let sparse = bytes("cell_size: 1", 10_000, room);
        assert!(
            sparse < dense * 3 / 2,
            "{sparse} bytes in {room}, and {dense} in 20"
        );
    }
    let boxed = bytes("size: vec3(256), cells: vec3(256)", 10_000, 256.0);
    assert!(
        boxed < dense * 3 / 2,
        "{boxed} bytes in a box, and {dense} with none"
    );
    let [few, many] = [10_000, 40_000].map(|count| bytes("cell_size: 1", count, 1e6));
    assert!((2 * few..5 * few).contains(&many), "{few} and {many} bytes");
}
