// Copies the first items of one list to another.

struct Given { unused: u32 }

fn work() {
    let source = next_list();
    let sink = next_list();
    let items = next();
    let columns = next();
    if lane >= items { return; }
    for (var column = 0u; column < columns; column++) {
        save(at(sink, column, lane), load(at(source, column, lane)));
    }
}
