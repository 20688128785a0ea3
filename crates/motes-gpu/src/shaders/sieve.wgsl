// Calls `work` for each lane of each job. That may `raise` the lane's flag in each of `CHANNELS`.
// The flags go to `given.masks`, channel after channel.

var<workgroup> flags: array<atomic<u32>, CHANNELS * MASKS>;

fn raise(channel: u32) {
    atomicOr(&flags[channel * MASKS + lane % TILE / 32u], 1u << (lane % 32u));
}

@compute @workgroup_size(TILE)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = group.y * groups.x + group.x;
    if tile < task.tiles {
        open_lane(tile, thread);
        work();
        workgroupBarrier();
        for (var word = thread; word < CHANNELS * MASKS; word += TILE) {
            let place = (word / MASKS * task.tiles + tile) * MASKS + word % MASKS;
            save(task.given.masks + place, atomicLoad(&flags[word]));
        }
    }
}
