// Adds to the floats of a list's first column.

struct Given { unused: u32 }

fn work() {
    let list = next_list();
    let offset = bitcast<f32>(next());
    if lane < load(list.count) {
        save(list.base + lane, bitcast<u32>(bitcast<f32>(load(list.base + lane)) + offset));
    }
}
