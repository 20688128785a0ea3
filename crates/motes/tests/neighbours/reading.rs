//! What a block sees of others, and when.

use crate::run::Run;
use crate::{DT, marks, overruns, row, row_text, xs};

/// Each way to read the mark of the dot before.
const FORMER_MARKS: [&str; 5] = [
    "mark = dot[index - 1].mark + 1",
    "mark = dot.by_id(id - 1).mark + 1",
    "mark = near.nearest(position - vec3(1, 0, 0), 0.1).mark + 1",
    "mark = 1; for other in dot { if other.id == id - 1 { mark += other.mark } }",
    "mark = 1; for other in boxes.in_cell(position - vec3(1, 0, 0)) { mark += other.mark }",
];

#[test]
fn a_block_sees_others_as_they_stood_when_it_began() {
    for body in FORMER_MARKS {
        assert_eq!(marks(body), [1; 5], "{body}");
        let mut run = row(&format!("stage count {{ {body} }}"));
        assert_eq!(run.step(3, DT).ints("dot.mark"), [1, 2, 3, 3, 3], "{body}");
        let mut run = row(&format!("update {{ {body} }}"));
        assert_eq!(run.step(3, DT).ints("dot.mark"), [1, 2, 3, 3, 3], "{body}");
    }
    assert_eq!(marks("mark = 7; mark += dot[index].mark"), [7; 5]);
}

#[test]
fn that_holds_from_one_page_to_the_next() {
    let mut run = Run::new(
        "emitter dot {
            spawn burst(2000) { heat = nth }
            stage turn { heat = dot[(index + 1999) % 2000].heat }
        }",
    );
    let turned: Vec<_> = (0..2000).map(|k| ((k + 1997) % 2000) as f32).collect();
    assert_eq!(run.step(3, DT).floats("dot.heat"), turned);
}

#[test]
fn a_grid_has_the_positions_from_before_the_block() {
    let body = "position.x += 2; for other in near.within(position, 0) { mark = other.id }";
    assert_eq!(marks(body), [2, 3, 4, 0, 0]);
}

#[test]
fn deaths_show_when_the_block_ends() {
    let mut run = row(
        "stage first { if id % 2 == 1 { kill }; mark = dot.count * 10 + index }
        stage second { mark = mark * 100 + dot.count * 10 + index }",
    );
    assert_eq!(run.step(1, DT).ints("dot.mark"), [5030, 5231, 5432]);
}

#[test]
fn one_whose_life_runs_out_is_seen_by_its_own_update_and_not_by_later_ones() {
    let mut run = Run::new(
        "emitter early { spawn burst(1); update { heat = dot.count } }
         emitter dot { spawn burst(3) { lifetime = 0.1 + nth }; update { heat = dot.count } }
         emitter late { spawn burst(1); update { heat = dot.count } }",
    );
    run.step(2, DT);
    let seen = ["early", "dot", "late"].map(|name| run.floats(&format!("{name}.heat"))[0]);
    assert_eq!(seen, [3.0, 3.0, 2.0]);
}

#[test]
fn a_newborn_sees_its_elders_and_a_stage_sees_all() {
    let mut run = Run::new(
        "grid near of dot { cell_size: 1 }
         fn crowd() -> int { var n: int = 0; for other in near.within(position, 1) { n += 1 }; n }
         emitter dot {
             attr in_spawn: int = 0; attr in_update: int = -1; attr in_stage: int = -1
             spawn burst(2, at: 0.01, every: 0.0625) { in_spawn = crowd() * 10 + dot.count }
             update { if in_update < 0 { in_update = crowd() } }
             stage look { if in_stage < 0 { in_stage = crowd() } }
         }",
    );
    run.step(3, DT);
    assert_eq!(run.ints("dot.in_spawn"), [0, 0, 22, 22, 44, 44]);
    assert_eq!(run.ints("dot.in_update"), [0, 0, 2, 2, 4, 4]);
    assert_eq!(run.ints("dot.in_stage"), [2, 2, 4, 4, 6, 6]);
}

#[test]
fn a_generator_sees_the_births_of_those_before_it() {
    let mut run = row(
        "spawn burst(2) { position.x = 3.25; mark = near.nearest(position, 1).id }
        spawn burst(1) on dot.death { mark = near.nearest(position, 1).id }
        spawn burst(1) { position.x = 3.25; mark = dot.count; kill }",
    );
    assert_eq!(run.step(1, DT).ints("dot.mark"), [0, 0, 0, 0, 0, 3, 3, 5]);
}

#[test]
fn blocks_with_no_particle_count_as_the_step_began() {
    let mut run = Run::new(
        "var seen = 0
         update { seen = dot.count }
         emitter dot { spawn each_step(2) }
         emitter echo { capacity: dot.count + 1; spawn each_step(dot.count); stage note { heat = seen } }",
    );
    let alive = [0; 4].map(|_| run.step(1, DT).alive("echo"));
    assert_eq!(alive, [0, 2, 5, 7]);
    assert_eq!(run.floats("echo.heat"), [6.0; 7]);
}

#[test]
fn an_index_changes_as_others_die_and_an_id_does_not() {
    let mut run = row("stage cull { if id == 1 { kill } }
        stage look { mark = dot[2].id * 100 + dot.by_id(2).id * 10 + dot.by_id(2).index }");
    assert_eq!(run.step(1, DT).ints("dot.mark"), [321; 4]);
}

#[test]
fn a_particle_that_is_not_there_reads_as_zeros() {
    for missing in [
        "dot[-1]",
        "dot[5]",
        "dot[2147483647]",
        "dot[id - 2147483647]",
        "dot.by_id(-1)",
        "dot.by_id(5)",
        "dot.by_id(2147483647 + id)",
        "near.nearest(position, 0.5)",
    ] {
        let body = format!(
            "let other = {missing}
             let is_blank = other.color == vec4(0) && other.position == vec3(0) && other.id == 0
             if is_blank && other.life == 0 && other.mass == 0 && !other.valid {{ mark = other.index }}"
        );
        assert_eq!(marks(&body), [-1; 5], "{missing}");
    }
}

#[test]
fn others_have_every_attribute_as_it_is_stored() {
    let mut run = Run::new(
        "emitter dot {
            attr spin = vec2(3, 4); attr lit = true
            spawn burst(1) { lifetime = 0.5; velocity.x = 16; color.g = 0.25 }
            draw sprite { size = 9 }
         }
         emitter spy {
            attr times = vec3(0); attr places = vec3(0); attr looks = vec4(0)
            spawn burst(1)
            stage look {
                let it = dot[0]
                times = vec3(it.age, it.life, it.lifetime)
                places = vec3(it.position.x, it.previous_position.x, it.velocity.x)
                looks = vec4(it.size, it.color.g, it.spin.y, float(it.lit))
            }
         }",
    );
    run.step(2, DT);
    assert_eq!(run.vectors("spy.times"), [[0.125, 0.25, 0.5]]);
    assert_eq!(run.vectors("spy.places"), [[2.0, 1.0, 16.0]]);
    assert_eq!(run.read::<[f32; 4]>("spy.looks"), [[1.0, 0.25, 4.0, 1.0]]);
}

#[test]
fn ages_are_as_of_the_end_of_the_step_even_before_their_update() {
    let mut run = Run::new(
        "emitter spy { spawn burst(1); update { heat = dot[0].age } }
         emitter dot { spawn burst(1) }",
    );
    assert_eq!(run.step(4, DT).floats("spy.heat"), [0.25]);
}

#[test]
fn an_attribute_that_only_others_read_is_stored() {
    let effect = motes::Effect::parse(
        "emitter dot { spawn burst(3) { heat = nth + 4 }; update { mass += 1 } }
         emitter spy { spawn burst(3); draw sprite { size = dot[index].heat * dot[index].mass } }",
    );
    let mut run = Run::of(&effect.unwrap(), [0.0; 3]);
    assert_eq!(run.step(2, DT).draw_sizes(), [12.0, 15.0, 18.0]);
}

#[test]
fn each_copy_of_a_drawing_asks_for_itself() {
    let mut run = row(
        "draw sprite(copies: 3, where: near.nearest(position, 1).id != 1) {
        size = 0
        position.x += 0.5
        for other in near.within(position, copy) { size += other.id + 1 }
        size += 100
    }",
    );
    // The nearest to the dots 0 and 2 is 1.
    let sums = [0.0, 5.0, 10.0, 0.0, 9.0, 12.0, 0.0, 5.0, 9.0];
    assert_eq!(run.step(1, DT).draw_sizes(), sums.map(|sum| sum + 100.0));
    assert_eq!(xs(&run, "dot.position"), [0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn the_hosts_reads_of_a_drawing_see_others_too() {
    let mut run = row("draw sprite { size = dot.count * 10 + near.nearest(position, 1).id }");
    run.step(1, DT);
    let sizes: Vec<f32> = run.get(|instance| instance.drawn_attribute("dot", "size").unwrap());
    assert_eq!(sizes, [51.0, 50.0, 51.0, 52.0, 53.0]);
    assert_eq!(run.draw_sizes(), sizes);
}

#[test]
fn functions_take_grids_and_emitters() {
    let mut run = Run::new(&format!(
        "{}fn census(g: grid, of: emitter) -> int {{ of.count * 10 + around(g) }}
         fn around(g: grid) -> int {{ var n: int = 0; for it in g.within(position, 1) {{ n += 1 }}; n }}",
        row_text("stage look { mark = census(near, dot) * 100 + census(of: dot, g: boxes) }")
    ));
    assert_eq!(
        run.step(1, DT).ints("dot.mark"),
        [5252, 5353, 5353, 5353, 5252]
    );
    assert_eq!(overruns(&run), 0);
}

#[test]
fn an_emitters_name_gives_way_to_any_other() {
    assert_eq!(marks("let dot = vec3(7, 8, 9); mark = int(dot[1])"), [8; 5]);
    assert_eq!(marks("mark = int(dot(dot[2].position, vec3(3)))"), [6; 5]);
}
