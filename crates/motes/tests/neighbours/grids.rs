//! The settings of a grid.

use crate::run::Run;
use crate::{DT, marks, overruns};

/// Dots at x = 0.5, 1.5, 2.5 and 3.5, which note how many the grid `g` has in their cell.
fn crowds(items: &str) -> Run {
    Run::new(&format!(
        "{items}
         emitter dot {{
             attr crowd: int = 0
             spawn burst(4) {{ position = vec3(nth + 0.5, 0.25, 0.25) }}
             stage look {{ crowd = 0; for other in g.in_cell(position) {{ crowd += 1 }} }}
         }}"
    ))
}

#[test]
fn settings_can_be_read_back() {
    let are_right = "near.cell_size == vec3(1) && boxes.cell_size == vec3(1)
        && boxes.size == vec3(8, 1, 1) && boxes.cells == vec3(8, 1, 1) && boxes.center == vec3(4, 0, 0)";
    assert_eq!(marks(&format!("mark = int(({are_right}))")), [1; 5]);
    assert_eq!(marks("mark = near.max_per_cell"), [i32::MAX; 5]);
}

#[test]
fn a_cap_is_a_count() {
    let mut run = crowds("param cap = 0; grid g of dot { cell_size: 9, max_per_cell: cap }");
    for (cap, kept) in [(2.9, 2), (0.0, 0), (1e30, 4), (-3.0, 0), (1.0, 1)] {
        assert_eq!(
            run.set("cap", cap).step(1, DT).ints("dot.crowd"),
            [kept; 4],
            "{cap}"
        );
    }
}

#[test]
fn settings_read_variables_as_the_instances_update_leaves_them() {
    let mut run = crowds(
        "var width = 0
         update { width += 1; if width > 1 { return }; width = 1 }
         grid g of dot { cell_size: width }",
    );
    let crowds = [0; 3].map(|_| run.step(1, DT).ints("dot.crowd"));
    assert_eq!(crowds, [[1; 4], [2; 4], [3, 3, 3, 1]]);
}

#[test]
fn a_box_that_asks_for_too_many_cells_or_too_few_gets_what_there_is() {
    let mut run = Run::new(
        "param wanted = vec3(1)
         grid g of dot { size: vec3(2), cells: wanted }
         emitter dot {
             attr got = vec3(0); attr found: int = 0
             spawn burst(2) { position = vec3(nth * 1.8 - 0.9) }
             stage look { got = g.cells; found = g.slot(g.cell(position), 0) }
         }",
    );
    for (wanted, got, found) in [
        ([1024.0; 3], [1024.0, 1024.0, 16.0], [0, 1]),
        ([1e30; 3], [16_777_216.0, 1.0, 1.0], [0, 1]),
        ([0.0, -5.0, 1.9], [1.0; 3], [0, 0]),
    ] {
        run.set("wanted", wanted).step(1, DT);
        assert_eq!(run.vectors("dot.got")[0], got);
        assert_eq!(run.ints("dot.found"), found);
    }
}

#[test]
fn any_radius_works_with_any_cells() {
    for grid in ["cell_size: width", "size: vec3(9), cells: vec3(1 / width)"] {
        let mut run = Run::new(&format!(
            "param width = 1
             grid g of dot {{ {grid} }}
             emitter dot {{
                 attr crowd: int = 0
                 spawn burst(4) {{ position = vec3(nth - 2) }}
                 stage look {{ crowd = 0; for other in g.within(position, 2) {{ crowd += 1 }} }}
             }}"
        ));
        for width in [0.0, -1.0, 1e-38, 1e-9, 0.01, 1e9, 3e38] {
            let crowds = run.set("width", width).step(1, DT).ints("dot.crowd");
            assert_eq!(crowds, [2, 3, 3, 2], "{grid} of {width}");
        }
        assert_eq!(overruns(&run), 0);
    }
}

#[test]
fn a_box_may_be_flat() {
    let mut run = crowds("grid g of dot { size: vec3(8, 8, 0), cells: vec3(4, 4, 1) }");
    assert_eq!(run.step(1, DT).ints("dot.crowd"), [2; 4]);
}

#[test]
fn where_reads_the_particle() {
    let mut run =
        crowds("grid g of dot { cell_size: 1, where: position.x > 1 && index != 2 && age > 0.1 }");
    assert_eq!(run.step(1, DT).ints("dot.crowd"), [0; 4]);
    assert_eq!(run.step(1, DT).ints("dot.crowd"), [0, 1, 0, 1]);
}

#[test]
fn grids_of_one_emitter_are_independent() {
    let mut run = Run::new(
        "grid odd of dot { cell_size: 1, where: id % 2 == 1 }
         grid even of dot { cell_size: 3, where: id % 2 == 0 }
         emitter dot {
             attr mark: int = 0
             spawn burst(4) { position.x = nth }
             stage look { mark = odd.nearest(position, 9).id * 10 + even.nearest(position, 9).id }
         }",
    );
    assert_eq!(run.step(1, DT).ints("dot.mark"), [12, 30, 10, 12]);
}

#[test]
fn settings_hold_from_the_generators_to_the_drawing() {
    let mut run = Run::new(
        "param cuts = 3
         grid g of dot { size: vec3(1), cells: vec3(cuts), max_per_cell: cuts }
         emitter dot {
             capacity: g.max_per_cell * 2
             spawn each_step(g.cells.x)
             draw sprite { size = g.cells.x * 10 + g.count(g.cell(position)) }
         }",
    );
    assert_eq!(run.step(1, DT).draw_sizes(), [33.0; 3]);
    assert_eq!(run.set("cuts", 2).draw_sizes(), [33.0; 3]);
    assert_eq!(run.step(1, DT).draw_sizes(), [24.0; 4]);
}
