// Fills a grid's table, if that has room for all the cells of its bounds.

fn work() {
    let census = next_census();
    let grid = census.grid;
    let least = least_cell(grid);
    let spans = greatest_cell(grid) - least;
    if load(grid.kept.count) == 0u || !has_at_most(spans, census.table_cells) { return; }
    if lane == 0u { save(grid.summary + IS_DENSE, 1u); }
    let sides = spans + 1u;
    let cells = sides.x * sides.y * sides.z;
    if lane < cells {
        let cell = least + Cell(lane % sides.x, lane / sides.x % sides.y, lane / sides.x / sides.y);
        save(grid.table + lane, kept_before(grid, cell, false));
    } else if lane == cells {
        save(grid.table + lane, load(grid.kept.count));
    }
}
