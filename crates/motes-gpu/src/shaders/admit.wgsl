// Decides how many of the births that each job asks for take place, as `Budget::admit` does, and
// takes its records off the queue. It is one workgroup, since the jobs share the pool's room in order.

struct Given {
    // Of the bundles' weights.
    sums: Sums,
    // The counts of every slot. Each row starts with the particles that each emitter stores.
    ledger: u32,
    slots: u32,
    row_words: u32,
    emitters: u32,
    pool_particles: u32,
    instance_particles: u32,
    // The words of a row that concern this generator.
    stored: u32,
    born: u32,
    dropped: u32,
    wanted: u32,
    overruns: u32,
    // Whether the host never sees the emitter's drops, so that a want of memory is an overrun too.
    is_hidden: u32,
    // For each job, how many are born and the id of the first. With none, it only notes `wanted`.
    admitted: u32,
}

struct Claim {
    row: u32,
    queue_count: u32,
    asked: Wide,
    // Those of them that the emitter's capacity allows, then the instance's limit, then its memory.
    wanted: u32,
    allowed: u32,
    held: u32,
}

var<workgroup> stored: array<u32, TILE>;
var<workgroup> claimed: array<u32, TILE>;

fn left_of(limit: u32, used: u32) -> u32 {
    return limit - min(limit, used);
}

fn capped_sum(a: u32, b: u32) -> u32 {
    return a + min(b, NONE - a);
}

fn stored_in(row: u32) -> u32 {
    var sum = 0u;
    for (var emitter = 0u; emitter < task.given.emitters; emitter++) { sum += load(row + emitter); }
    return sum;
}

fn claim_of(index: u32) -> Claim {
    open_job(index);
    let given = task.given;
    let row = next();
    let queue_count = next();
    let capacity = next();
    let room = next();
    let lanes = next();
    let asked = wide_difference(
        sum_before(given.sums, first_tile(index + 1u) * TILE),
        sum_before(given.sums, first_tile(index) * TILE),
    );
    let in_emitter = load(row + given.stored);
    let wanted = min(saturated(asked), left_of(capacity, in_emitter));
    let allowed = min(wanted, left_of(given.instance_particles, stored_in(row)));
    let held = min(allowed, min(lanes, left_of(room, in_emitter)));
    return Claim(row, queue_count, asked, wanted, allowed, held);
}

@compute @workgroup_size(TILE)
fn main(@builtin(local_invocation_index) thread: u32) {
    let given = task.given;
    var sum = 0u;
    for (var slot = thread; slot < given.slots; slot += TILE) {
        sum += stored_in(given.ledger + slot * given.row_words);
    }
    stored[thread] = sum;
    let share = (task.jobs + TILE - 1u) / TILE;
    let end = min((thread + 1u) * share, task.jobs);
    sum = 0u;
    for (var index = thread * share; index < end; index++) { sum = capped_sum(sum, claim_of(index).held); }
    claimed[thread] = sum;
    workgroupBarrier();

    if thread * share >= end { return; }
    var room = given.pool_particles;
    for (var other = 0u; other < TILE; other++) {
        room = left_of(left_of(room, stored[other]), select(0u, claimed[other], other < thread));
    }
    for (var index = thread * share; index < end; index++) {
        let claim = claim_of(index);
        let allowed = min(claim.allowed, room);
        let born = min(claim.held, room);
        room -= born;
        save(claim.row + given.wanted, allowed);
        if given.admitted == NONE { continue; }
        save(given.admitted + 2u * index, born);
        save(given.admitted + 2u * index + 1u, load(claim.row + given.born));
        save(claim.queue_count, 0u);
        count_up(claim.row + given.born, Wide(born, 0u));
        count_up(claim.row + given.dropped, wide_difference(claim.asked, Wide(born, 0u)));
        count_up(claim.row + given.overruns, Wide(u32(select(allowed, born, given.is_hidden != 0u) < claim.wanted), 0u));
    }
}
