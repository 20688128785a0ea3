// Flags the entrants that their cells keep, finds the bounds of all, and blanks the roll.

const CHANNELS = 1u;

// Few cells widen the bounds, so most need only look.
fn widen(address: u32, word: u32) {
    if word > load(address) { lift_to(address, word); }
}

fn work() {
    let census = next_census();
    let living = load(census.living);
    if census.roll != NONE && lane < living {
        save(census.roll + lane, 0x7fffffffu);
        save(census.roll + living + lane, 0u);
        save(census.roll + 2u * living + lane, 0u);
    }
    if lane >= load(census.sorted.count) { return; }
    let cell = cell_at(census.sorted, lane);
    for (var axis = 0u; axis < 3u; axis++) {
        widen(census.grid.summary + LEAST + axis, ~cell[axis]);
        widen(census.grid.summary + GREATEST + axis, cell[axis]);
    }
    if lane < census.cap || any(cell_at(census.sorted, lane - census.cap) != cell) { raise(0u); }
}
