// What every shader starts with. It declares a struct `Given`, and gets `load` and `save` for the heap.
//
// A dispatch serves many *jobs*, mostly one for each instance. Each has a record, and some *tiles* of
// lanes.

const TILE = 64u;
const NONE = 0xffffffffu;

// No `@align` or `@size`: they are lost on the way to OpenGL.
struct Task {
    given: Given,
    // It starts the rest at a multiple of 4 words.
    spacer: vec4<u32>,
    jobs: u32,
    tiles: u32,
    // The words of a record.
    stride: u32,
    // The first tile of each job, and the number of tiles; then the records; then any cargo.
    notes: array<u32>,
}

// Not a uniform: lavapipe 22 compiles a shader that branches on one again for each dispatch.
@group(0) @binding(0) var<storage, read> task: Task;

var<private> job: u32;
var<private> lane: u32;
// Where the job's record starts in the notes, and its next word.
var<private> record: u32;
var<private> cursor: u32;
// The lane's place among those of all jobs.
var<private> overall: u32;

// Where the record of a job starts in the notes.
fn record_of(index: u32) -> u32 {
    return task.jobs + 1u + index * task.stride;
}

fn open_job(index: u32) {
    job = index;
    record = record_of(index);
    cursor = record;
}

fn first_tile(index: u32) -> u32 {
    return task.notes[index];
}

// Opens the job that has `tile`, at one of its lanes.
fn open_lane(tile: u32, thread: u32) {
    var low = 0u;
    var high = task.jobs;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if first_tile(middle) <= tile { low = middle; } else { high = middle; }
    }
    open_job(low);
    lane = (tile - first_tile(low)) * TILE + thread;
    overall = tile * TILE + thread;
}

// The next word of the job's record.
fn next() -> u32 {
    cursor += 1u;
    return task.notes[cursor - 1u];
}

// Items in the heap, column after column. `count` is the address of how many there are.
struct List { base: u32, room: u32, count: u32 }

fn next_list() -> List {
    return List(next(), next(), next());
}

fn at(list: List, column: u32, index: u32) -> u32 {
    return list.base + column * list.room + index;
}

// A 64-bit count, low word first.
alias Wide = vec2<u32>;

fn load_wide(address: u32) -> Wide {
    return Wide(load(address), load(address + 1u));
}

fn save_wide(address: u32, value: Wide) {
    save(address, value.x);
    save(address + 1u, value.y);
}

fn wide_sum(a: Wide, b: Wide) -> Wide {
    return a + b + Wide(0u, u32(a.x + b.x < a.x));
}

fn wide_difference(a: Wide, b: Wide) -> Wide {
    return a - b - Wide(0u, u32(a.x < b.x));
}

fn saturated(value: Wide) -> u32 {
    return select(value.x, NONE, value.y != 0u);
}

// Adds to a count that stops at its greatest value.
fn count_up(address: u32, by: Wide) {
    let before = load_wide(address);
    let after = wide_sum(before, by);
    save_wide(address, select(after, Wide(NONE), after.y < before.y));
}

// What a scan leaves: where the sums within each block are, and where those of the blocks are.
alias Sums = vec2<u32>;
const SCAN_BLOCK = 1024u;

// The sum of the scanned values before `index`.
fn sum_before(sums: Sums, index: u32) -> Wide {
    return wide_sum(load_wide(sums.x + 2u * index), load_wide(sums.y + 2u * (index / SCAN_BLOCK)));
}

// The same, wrapping.
fn count_before(sums: Sums, index: u32) -> u32 {
    return load(sums.x + 2u * index) + load(sums.y + 2u * (index / SCAN_BLOCK));
}

// A sieve has a bit for each lane, so this many words for each tile.
const MASKS = TILE / 32u;

// Whether the bit of `index` is set in the masks from the word `first` on.
fn is_flagged(masks: u32, first: u32, index: u32) -> bool {
    return ((load(masks + first + index / 32u) >> (index % 32u)) & 1u) != 0u;
}

// How many bits before it are.
fn flagged_before(masks: u32, sums: Sums, first: u32, index: u32) -> u32 {
    let word = first + index / 32u;
    let below = load(masks + word) & ((1u << (index % 32u)) - 1u);
    return count_before(sums, word) - count_before(sums, first) + countOneBits(below);
}

// The place of `id` among a column of `count` ids, which rise and may wrap.
fn find_id(ids: u32, count: u32, id: u32) -> u32 {
    let first = load(ids);
    var low = 0u;
    var high = min(count, saturated(wide_sum(Wide(id - first, 0u), Wide(1u, 0u))));
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if load(ids + middle) - first <= id - first { low = middle; } else { high = middle; }
    }
    return low;
}
