// Writes runs of words from the task's cargo.

struct Given { unused: u32 }

fn work() {
    let address = next();
    let first = next();
    let count = next();
    if lane < count { save(address + lane, task.notes[record_of(task.jobs) + first + lane]); }
}
