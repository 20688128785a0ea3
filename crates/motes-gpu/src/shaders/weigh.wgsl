// Adds up the births that each bundle of a queue's records asks for.

struct Given { weights: u32 }

fn work() {
    let queue = next_list();
    let end = min((lane + 1u) * BUNDLE, load(queue.count));
    var births = Wide();
    for (var index = lane * BUNDLE; index < end; index++) {
        births = wide_sum(births, Wide(load(at(queue, 0u, index)), 0u));
    }
    save_wide(task.given.weights + 2u * overall, births);
}
