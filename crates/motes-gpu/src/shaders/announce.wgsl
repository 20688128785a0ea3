// Writes the arguments of each part's indirect draw.

struct Given {
    // Of how many each instance has drawn.
    sums: Sums,
}

@group(1) @binding(0) var<storage, read_write> arguments: array<u32>;

fn work() {
    let first_instance = next();
    let end_instance = next();
    let skipped = next();
    let room = next();
    let vertices = next();
    let first_word = next();
    let count = count_before(task.given.sums, end_instance) - count_before(task.given.sums, first_instance);
    arguments[first_word] = vertices;
    arguments[first_word + 1u] = min(count - min(count, skipped), room);
    for (var word = 2u; word < 5u; word++) { arguments[first_word + word] = 0u; }
}
