//! Inspecting an instance's grids.

use glam::{IVec3, Quat, Vec3};
use motes::{Axes, Grid, Transform, Units};

use crate::support::{DT, Run, assert_near};

/// The coordinates, the count and the number left out of each occupied cell.
fn cells(grid: &Grid) -> Vec<([i32; 3], usize, usize)> {
    let cells = grid.occupied_cells().into_iter();
    (cells.map(|cell| (cell.coords, cell.count, cell.left_out))).collect()
}

fn first_cells(run: &Run) -> Vec<([i32; 3], usize, usize)> {
    cells(&run.get().grids().next().unwrap())
}

fn first_point(run: &Run, coords: [f32; 3]) -> [f32; 3] {
    run.get().grids().next().unwrap().cell_point(coords)
}

#[test]
fn each_grid_has_its_settings_and_its_cells_in_order() {
    let source = "
        grid open of p { cell_size: 2 }
        grid boxed of p { size: vec3(8, 4, 2), cells: vec3(4, 2, 1), max_per_cell: 2 }
        emitter p {
            spawn burst(5) { position = vec3(3, -1, 0) }
            spawn burst(1) { position = vec3(-3, 1, 0) }
            spawn burst(3) { position = vec3(0, 0, -9) }
        }";
    for mut run in Run::of(source) {
        assert_eq!(run.get().grids().len(), 0);
        let instance = run.steps(1).get();
        let [open, boxed] = &Vec::from_iter(instance.grids())[..] else {
            panic!("the effect has two grids");
        };
        assert_eq!([open.name(), boxed.name()], ["open", "boxed"]);

        assert_eq!((open.max_per_cell(), open.box_cells()), (None, None));
        let expected = [([0, 0, -5], 3, 0), ([1, -1, 0], 5, 0), ([-2, 0, 0], 1, 0)];
        assert_eq!((cells(open), open.left_out()), (expected.into(), 0));
        assert_eq!(open.cell_point([1.0, -1.0, 0.5]), [2.0, -2.0, 1.0]);

        assert_eq!(boxed.max_per_cell(), Some(2));
        assert_eq!(boxed.box_cells(), Some([4, 2, 1]));
        let expected = [([3, 0, 0], 5, 3), ([0, 1, 0], 1, 0)];
        assert_eq!((cells(boxed), boxed.left_out()), (expected.into(), 3));
        assert_eq!(boxed.cell_point([0.0; 3]), [-4.0, -2.0, -1.0]);
        assert_eq!(boxed.cell_point([4.0, 2.0, 1.0]), [4.0, 2.0, 1.0]);
    }
}

#[test]
fn the_dead_the_unwanted_and_the_non_finite_are_in_no_cell() {
    let source = "
        param huge = 1e30
        grid g of p { cell_size: 1, where: id != 0 }
        emitter p {
            spawn burst(5) {
                lifetime = if nth == 1 { 0.025 } else { 1 }
                position.x = if nth == 2 { huge * huge } else { 0 }
            }
        }
        emitter child { spawn burst(1) on p.death {} }";
    for mut run in Run::of(source) {
        assert_eq!(first_cells(run.steps(1)), [([0; 3], 3, 0)]);
        assert_eq!(first_cells(run.steps(3)), [([0; 3], 2, 0)]);
        run.get_mut().clear();
        assert_eq!(first_cells(&run), []);
    }
}

#[test]
fn those_left_out_are_those_that_the_effect_does_not_hold() {
    let source = "
        param cap: int = 0
        grid g of p { cell_size: 1, max_per_cell: cap }
        emitter p {
            attr mark = false
            spawn burst(200) { position = in_sphere(2); velocity = -position * 5 }
            stage look { mark = g.holds(index) }
        }";
    for mut run in Run::of(source) {
        for cap in [0, 1, 3, 7, 199, 200] {
            run.get_mut().set("cap", cap).unwrap();
            let held: Vec<bool> = run.steps(1).read("p", "mark");
            let instance = run.get();
            let grid = instance.grids().next().unwrap();
            assert_eq!(grid.max_per_cell(), Some(cap as usize));
            assert_eq!(grid.left_out(), held.iter().filter(|&&it| !it).count());
            assert_eq!(grid.left_out() > 0, cap < 199, "{cap}");
        }
    }
}

#[test]
fn cells_are_where_their_particles_are_drawn() {
    let pose = Transform::at([3.0, -2.0, 1.0])
        .with_rotation(Quat::from_rotation_z(0.5) * Quat::from_rotation_x(1.0))
        .with_scale([2.0, 1.0, 0.5]);
    let cases = [
        ("", "world", "size: vec3(4), cells: vec3(4)", None),
        ("", "local", "cell_size: 1", Some(Axes::ZUpLeftHanded)),
        ("y_down: true", "local", "cell_size: 1", Some(Axes::YUp)),
        (
            "y_down: true",
            "world",
            "size: vec3(8), cells: vec3(8)",
            Some(Axes::ZUp),
        ),
        (
            "",
            "local",
            "size: vec3(6), cells: vec3(6), center: vec3(1)",
            Some(Axes::YDown),
        ),
    ];
    for (settings, space, grid, axes) in cases {
        let place = "vec3(nth - 1.5, 0.5, -0.5)";
        let source = format!(
            "effect {{ {settings} }}
             grid g of p {{ {grid} }}
             emitter p {{
                 space: {space}
                 spawn burst(3) {{ position = {place} }}
                 draw sprite {{}}
             }}"
        );
        let runs = Run::with(&source, pose, |builder| match axes {
            Some(axes) => builder.units(Units::new(axes, 10.0).unwrap()),
            None => builder,
        });
        for mut run in runs {
            run.steps(1).get_mut().set_draw_scale(2.0).unwrap();
            run.get_mut().set_draw_offset([1.0, 2.0, 3.0]).unwrap();
            run.world.set_draw_offset([0.0, 5.0, 0.0]).unwrap();
            assert_cells_are_around_sprites(&mut run);
            run.world.shift([-7.0, 8.0, 9.0]).unwrap();
            assert_cells_are_around_sprites(&mut run);
            if space == "local" {
                run.get_mut().teleport([20.0, 0.0, 0.0]).unwrap();
                assert_cells_are_around_sprites(&mut run);
            }
        }
    }
}

/// For three particles, each in the middle of a cell.
#[track_caller]
fn assert_cells_are_around_sprites(run: &mut Run) {
    let (sprites, cells) = (run.sprites(), first_cells(run));
    assert_eq!((sprites.len(), cells.len()), (3, 3));
    for (sprite, (coords, ..)) in sprites.iter().zip(cells) {
        let middle = IVec3::from(coords).as_vec3() + Vec3::splat(0.5);
        assert_near(&first_point(run, middle.into()), &sprite.position, 1e-3);
    }
}

#[test]
fn instances_have_grids_of_their_own() {
    let source = "
        param side = 2.0
        grid g of p { size: vec3(side), cells: vec3(2) }
        emitter p { spawn rate(60) { position = vec3(1.5) } }";
    for mut run in Run::of(source) {
        let large = run.duplicate();
        run.world.get_mut(large).unwrap().set("side", 8.0).unwrap();
        run.update(2.0 * DT);
        assert_eq!(first_cells(&run), []);
        assert_eq!(first_point(&run, [0.0; 3]), [-1.0; 3]);
        run.handle = large;
        assert_eq!(first_cells(&run), [([1; 3], 2, 0)]);
        assert_eq!(first_point(&run, [0.0; 3]), [-4.0; 3]);
    }
}

#[test]
fn only_occupied_cells_are_listed_however_far_apart() {
    let source = "
        grid g of p { cell_size: 1 }
        emitter p { spawn burst(2) { position = vec3(nth * 2 - 1) * 1e9 } }";
    for mut run in Run::of(source) {
        let expected = [-1, 1].map(|side| ([side * 1_000_000_000; 3], 1, 0));
        assert_eq!(first_cells(run.steps(1)), expected);
    }
}

#[test]
fn a_fine_box_keeps_its_size_far_from_the_origin() {
    let source =
        "grid g of p { size: vec3(10), cells: vec3(1000, 1, 1) }; emitter p { spawn burst(1) }";
    for mut run in Run::of(source) {
        run.get_mut().teleport([10_000.0, 0.0, 0.0]).unwrap();
        assert_near(
            &first_point(run.steps(1), [1000.0, 1.0, 1.0]),
            &[10_005.0, 5.0, 5.0],
            1e-3,
        );
    }
}
