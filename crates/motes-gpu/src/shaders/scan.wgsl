// Gives each value of a block the sum of those before it, and writes each block's total.

const BITS = 0u;
const WORDS = 1u;

struct Given {
    values: u32,
    count: u32,
    // Whether a value is the bits set in a word, a word, or else wide.
    form: u32,
    // How many values a thread takes.
    share: u32,
    sums: u32,
    totals: u32,
}

var<workgroup> shares: array<Wide, TILE>;

fn value(index: u32) -> Wide {
    if index >= task.given.count { return Wide(); }
    switch task.given.form {
        case BITS: { return Wide(countOneBits(load(task.given.values + index)), 0u); }
        case WORDS: { return Wide(load(task.given.values + index), 0u); }
        default: { return load_wide(task.given.values + 2u * index); }
    }
}

@compute @workgroup_size(TILE)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let block = group.y * groups.x + group.x;
    let first = (block * TILE + thread) * task.given.share;
    // One more than there are values, so that the sum of all is there too.
    let end = min(first + task.given.share, task.given.count + 1u);
    var sum = Wide();
    for (var index = first; index < end; index++) { sum = wide_sum(sum, value(index)); }
    shares[thread] = sum;
    workgroupBarrier();

    if first >= end { return; }
    sum = Wide();
    for (var other = 0u; other < thread; other++) { sum = wide_sum(sum, shares[other]); }
    for (var index = first; index < end; index++) {
        let own = value(index);
        save_wide(task.given.sums + 2u * index, sum);
        sum = wide_sum(sum, own);
    }
    let is_last = thread == TILE - 1u || end > task.given.count;
    if is_last && task.given.totals != NONE { save_wide(task.given.totals + 2u * block, sum); }
}
