// Runs `kernel` for each lane. `rig.rs` gives the evaluator the same inputs.

const INPUT_WORDS = 8u;
const OUTPUT_WORDS = 16u;
const FIRST_EMITTED = 8u;
const FIRST_FLAG = 14u;

@group(0) @binding(0) var<storage, read> inputs: array<u32>;
@group(0) @binding(1) var<storage, read_write> outputs: array<u32>;

var<private> lane: u32;

fn read_column(column: u32) -> u32 { return inputs[lane * INPUT_WORDS + column]; }
fn read_uniform(word: u32) -> u32 { return 100u + word; }
fn read_field(word: u32) -> u32 { return 200u + word; }
fn read_count(emitter: u32) -> u32 { return 300u + emitter; }
fn read_survey(survey: u32) -> u32 { return 400u + survey; }
fn read_roll(grid: u32) -> u32 { return 500u + grid; }
fn read_ancestor(emitter: u32, column: u32) -> u32 { return 600u + 10u * emitter + column; }
fn read_copy() -> u32 { return 1u; }
fn read_id() -> u32 { return 2u; }
fn read_nth() -> u32 { return 3u; }
fn read_index() -> u32 { return 4u; }
fn read_repetition() -> u32 { return 5u; }
fn read_turn_limit() -> u32 { return 6u; }

fn fetch(buffer: u32, index: u32) -> u32 {
    return select(0u, 10u * buffer + index + 1u, index < 3u);
}

struct Search { spent: i32, found: i32, left: u32 }

fn start_search(grid: u32, request: array<u32, 11>) -> Search {
    return Search(bitcast<i32>(request[0] + grid), bitcast<i32>(request[10]), request[1] & 3u);
}

fn find_next(search: ptr<function, Search>) -> bool {
    if (*search).left == 0u { return false; }
    (*search).left -= 1u;
    (*search).found += 1;
    return true;
}

fn store(word: u32, value: u32) { outputs[lane * OUTPUT_WORDS + word] = value; }
fn raise(index: u32) { outputs[lane * OUTPUT_WORDS + FIRST_FLAG + 1u] |= 2u << index; }
fn emit(word: u32, value: u32) { store(FIRST_EMITTED + word, value); }

fn report(removes: bool, overrun: bool) {
    store(FIRST_FLAG, u32(removes));
    outputs[lane * OUTPUT_WORDS + FIRST_FLAG + 1u] |= u32(overrun);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    lane = id.x;
    if lane < arrayLength(&inputs) / INPUT_WORDS { kernel(); }
}
