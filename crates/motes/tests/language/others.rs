//! Slips with grids, stages and other particles, and what they are told.

use crate::tables::{ITEMS, MEMBERS, UPDATE, assert_errors, assert_warnings};

/// `frame`, with an unbounded grid `g`, a box `b`, and a function that takes a grid and an emitter.
fn with_grids(frame: &str) -> String {
    let items = "grid g of p { cell_size: 1 }\ngrid b of p { size: vec3(4), cells: vec3(2) }";
    format!("{frame}\n{items}\nfn ask(near: grid, of: emitter) {{}}")
}

#[test]
fn queries() {
    assert_errors(
        &with_grids(UPDATE),
        &[
            ("for o in §g { }", "as in `.within(position, 1)`"),
            ("for o in §g.within(position) { }", "needs `radius`"),
            ("for o in g.within(1, §position) { }", "expected a `float`"),
            ("for o in g.within(§position.xy, 1) { }", "give it a z"),
            (
                "for o in g.§witin(position, 1) { size = o.size }",
                "did you mean `within`?",
            ),
            ("for o in g.§within { }", "call it"),
            ("for o in g.in_cell(position, §1) { }", "too many arguments"),
            (
                "for o in b.in_cell(§b.cell(position)) { }",
                "not a cell's number",
            ),
            (
                "for o in §g.nearest(position, 1) { size = o.size }",
                "needs no loop",
            ),
            ("for o in p.§within(position, 1) { }", "declare a `grid`"),
            (
                "for o in §h.within(position, 1) { size = o.size }",
                "unknown name `h`",
            ),
            ("for o in §p.count { size = p[o].size }", "0..p.count"),
            (
                "let found = §g.within(position, 1); for o in found { }",
                "loop over them",
            ),
            ("size = §g.within(position, 1).count", "loop over them"),
            ("size = §g.nearest(position).size", "needs `radius`"),
            ("for o in p { }; size = §o.size", "unknown name `o`"),
        ],
    );
}

#[test]
fn particles() {
    assert_errors(
        &with_grids(UPDATE),
        &[
            (
                "for o in p { §o.size = 2 }",
                "a particle changes only itself",
            ),
            (
                "for o in p { §o.velocity.x += 2 }",
                "a particle changes only itself",
            ),
            ("§p.by_id(0).size = 1", "a particle changes only itself"),
            (
                "for o in p { size = distance(position, §o) }",
                "as in `.position`",
            ),
            (
                "for o in p { size = o.§postion.x }",
                "did you mean `position`?",
            ),
            ("if §g.nearest(position, 1) { kill }", "`valid`"),
            (
                "var it = §g.nearest(position, 1); size = it.size",
                "name it with `let`",
            ),
            ("size = p[§0.5].size", "expected an `int`"),
            ("size = p.by_id(§heat).size", "expected an `int`"),
            ("size = p.§by_id[3].size", "call it"),
            ("size = p.§byid(3).size", "did you mean `by_id`?"),
            ("size = p.§size", "as in `[0].size`"),
            ("size = p.§len", "expected `count`"),
            ("size = p.§count() + 1", "size = p.count + 1"),
            ("size = §p", "pick a particle"),
            ("§p.count = 1", "read-only"),
        ],
    );
}

#[test]
fn cells_and_arguments() {
    assert_errors(
        &with_grids(UPDATE),
        &[
            (
                "size = g.§cell(position)",
                "needs a box, and `g` has no bounds",
            ),
            ("size = g.§count(0)", "needs a box"),
            ("size = g.§size.x", "needs a box"),
            ("size = b.§count", "call it"),
            ("size = b.§cells().x", "size = b.cells.x"),
            ("size = b.§cels.x", "did you mean `cells`?"),
            ("size = b.count(§position)", "expected an `int`"),
            ("size = §b.slot(0)", "needs `i`"),
            ("size = §g[0].size", "a grid cannot be indexed"),
            ("§g.cell_size = 2", "read-only"),
            ("ask(§p, p)", "expected a grid, found an emitter"),
            ("ask(g, §p[0])", "expected an emitter, found a particle"),
            ("ask(§gg, p)", "did you mean `g`?"),
        ],
    );
}

#[test]
fn grids() {
    let asker = "emitter q { spawn rate(1) { for o in g.within(position, 1) { size = o.size } } }";
    assert_errors(
        &format!("{ITEMS}\n{asker}\nevent shot {{ }}\nvar beat = 1"),
        &[
            (
                "grid §g of p { }",
                "either a `cell_size`, or a `size` and `cells`",
            ),
            ("grid §g of p { size: vec3(3) }", "either"),
            ("grid §g of p { cell_size: 1, center: UP }", "either"),
            ("grid g §{ cell_size: 1 }", "expected `of`"),
            ("grid g of §pp { cell_size: 1 }", "did you mean `p`?"),
            (
                "grid g of §shot { cell_size: 1 }",
                "only an emitter has a grid",
            ),
            ("grid g of p { §cellsize: 1 }", "did you mean `cell_size`?"),
            ("grid g of p { size: 3, §cels: 2 }", "did you mean `cells`?"),
            ("grid g of p { cell_size §1 }", "expected `:`"),
            ("grid g of p { cell_size §= 1 }", "written with `:`"),
            ("grid g of p { cell_size: 1, §cell_size: 2 }", "given twice"),
            ("grid g of p { cell_size: §0 }", "more than 0"),
            ("grid g of p { size: §-3, cells: 2 }", "at least 0"),
            ("grid g of p { size: 3, cells: §2.5 }", "a whole number"),
            (
                "grid g of p { size: 3, cells: §vec3(4, 4, 0) }",
                "from 1 up",
            ),
            (
                "grid g of p { cell_size: 1, max_per_cell: §0 }",
                "leave it out",
            ),
            (
                "grid g of p { cell_size: §size }",
                "a grid's settings cannot read one",
            ),
            (
                "grid g of p { cell_size: §p[0].size }",
                "a grid's settings cannot read other",
            ),
            (
                "grid g of p { cell_size: g.§cell_size }",
                "cannot be read here",
            ),
            (
                "grid g of p { cell_size: f() }\nfn f() -> float { §beat += 1; beat }",
                "cannot assign to `beat`",
            ),
            (
                "grid g of p { cell_size: 1, where: §heat }",
                "expected a `bool`",
            ),
            (
                "grid g of p { cell_size: 1, where: §g.holds(0) }",
                "`where` cannot read other",
            ),
            (
                "grid g of p { cell_size: 1 }\ngrid §g of p { cell_size: 2 }",
                "given twice",
            ),
        ],
    );
    assert_warnings(
        ITEMS,
        &[("grid §size of p { cell_size: 1 }", "hides the attribute")],
    );
}

#[test]
fn places_that_cannot_see_others() {
    assert_errors(
        &with_grids(ITEMS),
        &[
            ("const C = p.§count", "not a constant"),
            ("const C = §g.cell_size", "not a constant"),
            ("param C: §grid", "only an argument"),
            (
                "update { for o in §p { } }",
                "`update` cannot read other particles",
            ),
            (
                "update { for o in g.§within(origin, 1) { } }",
                "cannot be read here",
            ),
            (
                "emitter q { spawn burst(§p[0].id) on p.death }",
                "arguments cannot read other",
            ),
            (
                "emitter q { capacity: §b.count(0); spawn rate(1) }",
                "settings cannot read other",
            ),
            (
                "emitter q { attr a = §g.nearest(origin, 1).size }",
                "attribute cannot read other",
            ),
            ("fn f(near: grid = §1) { }", "has no default"),
        ],
    );
}

#[test]
fn stages() {
    assert_errors(
        &format!("{MEMBERS}\nparam n = 3"),
        &[
            ("stage §{ }", "a name for the stage"),
            ("stage s { }\nrepeat 2 { stage §s { } }", "given twice"),
            ("repeat 9 { stage s { size = §nth } }", "only in `spawn`"),
            ("repeat 2 { stage s { §break } }", "outside any loop"),
            ("stage s { §stop() }", "cannot `stop()` in a `stage`"),
            ("repeat §{ stage s { } }", "how often"),
            ("repeat §0 { stage s { } }", "at least 1"),
            ("repeat §n { stage s { } }", "not a constant"),
            ("repeat 3 { §size += 1 }", "expected a `stage`"),
            ("repeat 3 { §update { } }", "expected a `stage`"),
            ("update { §stage s { } }", "directly inside an `emitter`"),
            ("§grid g of p { cell_size: 1 }", "top level"),
        ],
    );
    assert_errors(ITEMS, &[("§stage s { }", "belongs inside an `emitter`")]);
}

#[test]
fn half_of_a_pair_of_modules_gets_a_warning() {
    let frame =
        "grid near of p { cell_size: 1 }\nemitter §p { spawn burst(9); update { @ }; draw sprite }";
    let cases = [
        ("flow_as_liquid(near, 0.5)", "never calls `measure_liquid`"),
        ("collide_balls(near)", "never calls `measure_balls`"),
        ("conduct_heat(near)", "never calls `measure_conduction`"),
    ];
    crate::tables::assert_warnings(frame, &cases);
}
