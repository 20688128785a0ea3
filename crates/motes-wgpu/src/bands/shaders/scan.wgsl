// Running sums over all slots, in a fixed order. A module adds `Sum`, `nothing` and `combine`.
//
// One pass sums within each block, `carry` sums the blocks, and later passes combine the two.

// After `carry`, the sum of the blocks before each one. There is one more than there are blocks.
@group(0) @binding(6) var<storage, read_write> carries: array<Sum>;

var<workgroup> partial_sums: array<Sum, BLOCK>;

fn sum_lanes(lane: u32, own: Sum) -> Sum {
    var sum = own;
    partial_sums[lane] = sum;
    for (var back = 1u; back < BLOCK; back *= 2u) {
        workgroupBarrier();
        if lane >= back {
            sum = combine(partial_sums[lane - back], sum);
        }
        workgroupBarrier();
        partial_sums[lane] = sum;
    }
    return sum;
}

// The sum from the start of the block up to and including `slot`. Every lane must call it.
fn sum_in_block(slot: u32, own: Sum) -> Sum {
    let sum = sum_lanes(slot % BLOCK, own);
    if slot % BLOCK == BLOCK - 1u {
        carries[slot / BLOCK] = sum;
    }
    return sum;
}

@compute @workgroup_size(BLOCK)
fn carry(@builtin(local_invocation_index) lane: u32) {
    let each = header().blocks / BLOCK + 1u;
    let start = lane * each;
    var sum = nothing();
    for (var block = start; block < min(start + each, header().blocks); block++) {
        sum = combine(sum, carries[block]);
    }
    _ = sum_lanes(lane, sum);
    workgroupBarrier();
    sum = nothing();
    if lane > 0u {
        sum = partial_sums[lane - 1u];
    }
    for (var block = start; block < min(start + each, header().blocks + 1u); block++) {
        let own = carries[block];
        carries[block] = sum;
        sum = combine(sum, own);
    }
}
