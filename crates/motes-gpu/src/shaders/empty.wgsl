// Empties each job's list, and notes how many items it had.

struct Given { counts: u32 }

fn work() {
    let list = next_list();
    save(task.given.counts + job, load(list.count));
    save(list.count, 0u);
}
