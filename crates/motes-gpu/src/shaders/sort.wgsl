// One pass of a stable merge sort by the first `KEYS` columns. Each item finds its own place, by
// counting those that go before it in the runs that are merged with its own.

struct Given {
    // The length of the runs that are in order, and how many of them become one.
    run: u32,
    runs: u32,
}

alias Key = array<u32, KEYS>;

// Whether the item at `index` goes before one that has `key`.
fn precedes(list: List, index: u32, key: Key, wins_ties: bool) -> bool {
    var words = key;
    var is_before = wins_ties;
    for (var column = KEYS; column > 0u; column--) {
        let word = load(at(list, column - 1u, index));
        is_before = select(word < words[column - 1u], is_before, word == words[column - 1u]);
    }
    return is_before;
}

fn work() {
    let source = next_list();
    let sink = next_list();
    let count = load(source.count);
    if lane >= count { return; }
    var key: Key;
    for (var column = 0u; column < KEYS; column++) { key[column] = load(at(source, column, lane)); }

    let run = task.given.run;
    let own = lane - lane % run;
    let first = lane - lane % (run * task.given.runs);
    let end = min(first + run * task.given.runs, count);
    var place = first + lane - own;
    for (var start = first; start < end; start += run) {
        var low = start;
        var high = select(min(start + run, end), start, start == own);
        while low < high {
            let middle = (low + high) / 2u;
            if precedes(source, middle, key, start < own) { low = middle + 1u; } else { high = middle; }
        }
        place += low - start;
    }
    for (var column = 0u; column < KEYS; column++) { save(at(sink, column, place), key[column]); }
    // After its keys goes where it was before the sort.
    var origin = lane;
    if run > 1u { origin = load(at(source, KEYS, lane)); }
    save(at(sink, KEYS, place), origin);
}
