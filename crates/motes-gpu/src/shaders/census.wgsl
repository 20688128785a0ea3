// What the passes that build a grid are told of a job.

struct Given {
    sums: Sums,
    masks: u32,
}

struct Census {
    grid: Grid,
    entrants: List,
    // Their cells in order, each with its place among the entrants.
    sorted: List,
    // Where the roll is, if a kernel reads it, and the address of the length of its columns.
    roll: u32,
    living: u32,
    cap: u32,
    table_cells: u32,
}

fn next_census() -> Census {
    return Census(next_grid(), next_list(), next_list(), next(), next(), next(), next());
}
