// Writes the items of all the jobs' lists end to end, each with its words together, while they fit.

struct Given {
    // Of `counts`.
    sums: Sums,
    counts: u32,
    columns: u32,
    packed: u32,
    room: u32,
}

fn work() {
    let given = task.given;
    let list = next_list();
    let place = count_before(given.sums, job) + lane;
    if lane >= load(given.counts + job) || place >= given.room { return; }
    for (var column = 0u; column < given.columns; column++) {
        save(given.packed + place * given.columns + column, load(at(list, column, lane)));
    }
}
