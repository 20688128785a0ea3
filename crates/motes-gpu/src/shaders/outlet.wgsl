// Where the lanes that a kernel has flagged in a channel go. A job's record has one for each channel.

const REPLACE = 0u;
const APPEND = 1u;

struct Outlet {
    list: List,
    // Whether they replace the list's items, follow them, or else only add to a wide count.
    manner: u32,
    // The columns of the stage that hold them.
    first: u32,
    columns: u32,
}

struct Given {
    sums: Sums,
    masks: u32,
    channels: u32,
    stage: u32,
    // For each job and channel, where in its list they start.
    starts: u32,
}

fn next_outlet() -> Outlet {
    return Outlet(next_list(), next(), next(), next());
}

// The first mask of a job in a channel.
fn first_mask(channel: u32, index: u32) -> u32 {
    return (channel * task.tiles + first_tile(index)) * MASKS;
}
