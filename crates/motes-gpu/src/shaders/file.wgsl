// Lists the entrants that are kept, in the grid's order, and fills the roll.

fn work() {
    let given = task.given;
    let census = next_census();
    let first = first_tile(job) * MASKS;
    if lane == 0u {
        let kept = count_before(given.sums, first_tile(job + 1u) * MASKS) - count_before(given.sums, first);
        save(census.grid.kept.count, kept);
    }
    if lane >= load(census.sorted.count) { return; }
    let entrant = load(at(census.sorted, 3u, lane));
    let is_kept = is_flagged(given.masks, first, lane);
    if census.roll != NONE {
        let living = load(census.living);
        let index = load(at(census.entrants, INDEX_COLUMN, entrant));
        save(census.roll + lane, load(at(census.entrants, LINEAR_COLUMN, entrant)));
        save(census.roll + living + lane, index);
        save(census.roll + 2u * living + index, select(0u, NONE, is_kept));
    }
    if is_kept {
        let place = flagged_before(given.masks, given.sums, first, lane);
        for (var column = 0u; column < LINEAR_COLUMN; column++) {
            save(at(census.grid.kept, column, place), load(at(census.entrants, column, entrant)));
        }
    }
}
