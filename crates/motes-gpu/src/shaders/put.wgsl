// Writes runs of words that the host has sent.

struct Given {
    // Where they are in the notes.
    words: u32,
}

fn work() {
    let address = next();
    let first = next();
    let count = next();
    if lane < count { save(address + lane, notes[task.given.words + first + lane]); }
}
