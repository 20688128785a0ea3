// Writes what an instance has drawn into a renderer's buffer, in the order to draw it.

struct Given {
    // Of how many each instance has drawn.
    sums: Sums,
    columns: u32,
    record_words: u32,
    // The column of `sorted` that says where each was, or none if they are not sorted.
    origin_column: u32,
    is_reversed: u32,
}

@group(1) @binding(0) var<storage, read_write> records: array<u32>;

// How many of the sorted have a first key below `key`, or that key too.
fn keyed_before(sorted: List, key: u32, includes_it: bool) -> u32 {
    var low = 0u;
    var high = load(sorted.count);
    while low < high {
        let middle = (low + high) / 2u;
        let other = load(sorted.base + middle);
        if select(other < key, includes_it, other == key) { low = middle + 1u; } else { high = middle; }
    }
    return low;
}

fn work() {
    let given = task.given;
    let drawn = next_list();
    let sorted = next_list();
    let scale = next();
    let instance = next();
    let first_instance = next();
    // The part: the records of the batch that come before it, how many it holds, and its first word.
    let skipped = next();
    let room = next();
    let first_word = next();

    let count = load(drawn.count);
    let place = count_before(given.sums, instance) - count_before(given.sums, first_instance) + lane - skipped;
    if lane >= count || place >= room { return; }
    var origin = select(lane, count - 1u - lane, given.is_reversed != 0u);
    if given.origin_column != NONE { origin = load(at(sorted, given.origin_column, lane)); }
    let word = first_word + place * given.record_words;
    for (var column = 0u; column < given.columns; column++) {
        records[word + column] = load(at(drawn, column, origin));
    }
    if given.record_words > given.columns {
        let strip = load(sorted.base + lane);
        let start = keyed_before(sorted, strip, false);
        records[word + given.columns] = lane - start;
        records[word + given.columns + 1u] = keyed_before(sorted, strip, true) - start;
        records[word + given.columns + 2u] = scale;
    }
}
