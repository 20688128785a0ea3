// The hooks of a query, which follow the rules of `Request`.

const REFUSED = -1;

struct Search {
    spent: i32,
    found: i32,
    grid: Grid,
    // The bounds of the grid's particles: the least cell, and its sides if the grid is dense, or zeros.
    least: Cell,
    sides: Cell,
    // The cells that it looks in.
    low: Cell,
    high: Cell,
    // The first cell of the next row, and how many rows are left.
    row: Cell,
    rows: u32,
    // The candidates that are left in this one.
    candidates: vec2<u32>,
    point: vec3<f32>,
    // The bits of a squared distance, which order as it does. It may be infinite, which a device need not allow for.
    reach: u32,
}

// Where the particles of the next row start and end.
fn take_row(search: ptr<function, Search>) -> vec2<u32> {
    let row = (*search).row;
    let grid = (*search).grid;
    let sides = (*search).sides;
    let last = Cell((*search).high.x, row.yz);
    (*search).rows -= 1u;
    (*search).row = select(row + Cell(0u, 1u, 0u), Cell((*search).low.xy, row.z + 1u), row.y == (*search).high.y);
    if sides.x == 0u { return vec2(kept_before(grid, row, false), kept_before(grid, last, true)); }
    let offset = row - (*search).least;
    let entry = grid.table + (offset.z * sides.y + offset.y) * sides.x + offset.x;
    return vec2(load(entry), load(entry + last.x - row.x + 1u));
}

fn start_search(grid_index: u32, request: array<u32, 11>) -> Search {
    cursor = record + GRIDS_WORD + GRID_WORDS * grid_index;
    var search: Search;
    let grid = next_grid();
    let greatest = greatest_cell(grid);
    search.grid = grid;
    search.least = least_cell(grid);
    search.sides = (greatest - search.least + 1u) * load(grid.summary + IS_DENSE);
    search.low = max(Cell(request[1], request[2], request[3]) ^ Cell(0x80000000u), search.least);
    search.high = min(Cell(request[4], request[5], request[6]) ^ Cell(0x80000000u), greatest);
    search.row = search.low;
    search.point = bitcast<vec3<f32>>(vec3(request[7], request[8], request[9]));
    search.reach = request[10];

    let allowance = bitcast<i32>(request[0]);
    if all(search.low <= search.high) {
        let spans = Cell(0u, search.high.yz - search.low.yz);
        let kept = load(grid.kept.count);
        if has_at_most(spans, kept) {
            search.rows = (spans.y + 1u) * (spans.z + 1u);
            search.spent = i32(search.rows);
            var trial = search;
            while trial.rows > 0u && search.spent <= allowance {
                let row = take_row(&trial);
                search.spent += i32(row.y - row.x);
            }
        } else {
            search.candidates.y = kept;
            search.spent = i32(kept);
        }
    }
    if search.spent > allowance {
        search.spent = REFUSED;
        search.rows = 0u;
        search.candidates = vec2(0u);
    }
    return search;
}

fn find_next(search: ptr<function, Search>) -> bool {
    let kept = (*search).grid.kept;
    while (*search).candidates.x < (*search).candidates.y || (*search).rows > 0u {
        let place = (*search).candidates.x;
        if place == (*search).candidates.y {
            (*search).candidates = take_row(search);
            continue;
        }
        (*search).candidates.x += 1u;
        let way = bitcast<vec3<f32>>(load_three(at(kept, POSITION_COLUMN, place), kept.room)) - (*search).point;
        if bitcast<u32>(way.x * way.x + way.y * way.y + way.z * way.z) <= (*search).reach {
            (*search).found = i32(load(at(kept, INDEX_COLUMN, place)));
            return true;
        }
    }
    return false;
}
