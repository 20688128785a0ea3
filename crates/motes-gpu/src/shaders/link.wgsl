// Counts each flyweight into its parent's links. A record that asks for some sets `AWAITED` there.

struct Given { unused: u32 }

fn work() {
    let children = next_list();
    let ids = next_list();
    let links = next();
    let is_record = next() != 0u;
    if lane >= load(children.count) { return; }
    let parent = links + find_id(ids.base, load(ids.count), load(children.base + lane));
    if is_record { set_bits(parent, AWAITED); } else { add_to(parent, 1u); }
}
