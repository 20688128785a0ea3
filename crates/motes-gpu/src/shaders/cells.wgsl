// A grid's particles in order of cell. A cell's coordinates are offset so that they sort unsigned.

alias Cell = vec3<u32>;

// The columns of an entrant, after its cell's z, y and x. Those that a grid keeps have all but the last.
const INDEX_COLUMN = 3u;
const POSITION_COLUMN = 4u;
const LINEAR_COLUMN = 7u;

// The words of a grid's summary. Its least cell is inverted, so that all six only rise from 0.
const LEAST = 0u;
const GREATEST = 3u;
const IS_DENSE = 6u;

struct Grid {
    kept: List,
    summary: u32,
    // If it is dense, where each cell of its bounds starts in `kept`, and then where the last ends.
    table: u32,
}

fn next_grid() -> Grid {
    return Grid(next_list(), next(), next());
}

fn load_three(address: u32, stride: u32) -> vec3<u32> {
    return vec3(load(address), load(address + stride), load(address + 2u * stride));
}

fn cell_at(list: List, place: u32) -> Cell {
    return load_three(list.base + place, list.room).zyx;
}

fn least_cell(grid: Grid) -> Cell { return ~load_three(grid.summary + LEAST, 1u); }
fn greatest_cell(grid: Grid) -> Cell { return load_three(grid.summary + GREATEST, 1u); }

// How many of the kept are in cells before `cell`, or in it too.
fn kept_before(grid: Grid, cell: Cell, includes_it: bool) -> u32 {
    var low = 0u;
    var high = load(grid.kept.count);
    while low < high {
        let middle = (low + high) / 2u;
        let other = cell_at(grid.kept, middle);
        let in_row = select(other.x < cell.x, includes_it, other.x == cell.x);
        let in_layer = select(other.y < cell.y, in_row, other.y == cell.y);
        if select(other.z < cell.z, in_layer, other.z == cell.z) { low = middle + 1u; } else { high = middle; }
    }
    return low;
}

// Whether a box with these spans, each one less than its side, has at most `most` cells.
fn has_at_most(spans: Cell, most: u32) -> bool {
    return all(spans < Cell(most)) && spans.x < most / (spans.y + 1u) / (spans.z + 1u);
}
