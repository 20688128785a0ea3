// The hooks of a kernel, and what runs it for a lane. `Recipe` writes the constants and the record.

struct Given {
    // Where each of the host's buffers starts, and how long it is.
    buffers: vec4<u32>,
    lengths: vec4<u32>,
    // Of the weights of records for births, and otherwise of the flags of the living.
    sums: Sums,
    block_turns: Wide,
    particle_turns: u32,
    repetition: u32,
    masks: u32,
    stage: u32,
    living_masks: u32,
}

// The particle's own words, or its record's.
var<private> own: List;
var<private> index: u32;
var<private> nth: u32;
var<private> ancestors: array<List, max(ANCESTORS, 1u)>;
var<private> stage: List;
var<private> results: List;
var<private> result: u32;
var<private> is_alive: bool;

// The emitter's particles, and where the job's values start in `given.sums`.
var<private> particles: List;
var<private> first_summed: u32;

fn note(word: u32) -> u32 {
    return task.notes[record + word];
}

fn read_uniform(word: u32) -> u32 { return note(word); }
fn read_survey(word: u32) -> u32 { return note(word); }
fn read_roll(word: u32) -> u32 { return note(word); }
fn read_count(word: u32) -> u32 { return load(note(word)); }
fn read_column(column: u32) -> u32 { return load(at(own, column, index)); }
fn read_field(word: u32) -> u32 { return load(at(own, word, index)); }
fn read_ancestor(generation: u32, column: u32) -> u32 { return load(at(ancestors[generation], column, 0u)); }
fn read_copy() -> u32 { return lane % COPIES; }
fn read_id() -> u32 { return load(own.count + 1u) + lane; }
fn read_nth() -> u32 { return nth; }
fn read_repetition() -> u32 { return task.given.repetition; }

fn read_index() -> u32 {
    if IS_BIRTH { return load(note(LIVING_WORD)) + lane; }
    if ALIVE_COLUMN == NONE { return index; }
    return flagged_before(task.given.living_masks, task.given.sums, first_summed, index);
}

fn read_turn_limit() -> u32 {
    var count = load(particles.count) * COPIES;
    if IS_BIRTH { count += load(own.count); }
    let turns = task.given.block_turns;
    var share = turns.x / count;
    if turns.y >= count {
        share = NONE;
    } else if turns.y > 0u {
        // Long division. No count reaches 2³¹, so the remainder never overflows.
        var remainder = turns.y;
        for (var bit = 32u; bit > 0u; bit--) {
            remainder = 2u * remainder + ((turns.x >> (bit - 1u)) & 1u);
            share = 2u * share + u32(remainder >= count);
            remainder -= select(0u, count, remainder >= count);
        }
    }
    return min(share, task.given.particle_turns);
}

// A survey is known by its address, and no kernel uses what it fetches from beyond one.
fn fetch(buffer: u32, word: u32) -> u32 {
    if buffer == OTHERS { return load(word); }
    return select(0u, load(task.given.buffers[buffer] + word), word < task.given.lengths[buffer]);
}

fn store(word: u32, value: u32) {
    if word == ALIVE_COLUMN { is_alive = value != 0u; }
    save(at(results, word, result), value);
}

fn emit(word: u32, value: u32) {
    save(at(stage, STAGED_STORES + word, overall), value);
}

fn report(removes: bool, overrun: bool) {
    if KEPT != NONE && !removes { raise(KEPT); }
    if LIVING != NONE && !removes && is_alive { raise(LIVING); }
    if OVERRUN != NONE && overrun { raise(OVERRUN); }
}

fn births_before(bundle: u32) -> u32 {
    let sums = task.given.sums;
    return saturated(wide_difference(sum_before(sums, first_summed + bundle), sum_before(sums, first_summed)));
}

// Finds the record that asks for the lane's birth.
fn find_record() {
    var low = 0u;
    var high = note(BUNDLES_WORD);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if births_before(middle) <= lane { low = middle; } else { high = middle; }
    }
    nth = lane - births_before(low);
    for (index = low * BUNDLE; index + 1u < (low + 1u) * BUNDLE; index++) {
        let asked = read_field(0u);
        if nth < asked { break; }
        nth -= asked;
    }
}

// Finds the next ancestor, from the word that holds its id. Gives the word with that of its own parent.
fn find_ancestor(generation: u32, link: u32) -> u32 {
    var list = next_list();
    let id_column = next();
    list.base += find_id(at(list, id_column, 0u), load(list.count), load(link));
    ancestors[generation] = list;
    return at(list, next(), 0u);
}

fn work() {
    particles = next_list();
    own = next_list();
    results = next_list();
    first_summed = next();
    let lanes = load(own.count) * COPIES;
    if IS_OUTPUT && KEPT == NONE && lane == 0u { save(results.count, lanes); }
    if lane >= lanes { return; }

    index = lane / COPIES;
    if IS_BIRTH { find_record(); }
    result = lane;
    stage = List(task.given.stage, task.tiles * TILE, 0u);
    if KEPT != NONE {
        results = stage;
        result = overall;
    }
    var link = at(own, LINK, index);
    for (var generation = 0u; generation < ANCESTORS; generation++) { link = find_ancestor(generation, link); }
    carry();
    kernel();
}
