// Counts the flagged lanes of a job into its outlets. Those that share a list follow each other.

fn work() {
    let given = task.given;
    for (var channel = 0u; channel < given.channels; channel++) {
        let outlet = next_outlet();
        let flagged = count_before(given.sums, first_mask(channel, job + 1u))
            - count_before(given.sums, first_mask(channel, job));
        if outlet.manner > APPEND {
            count_up(outlet.list.count, Wide(flagged, 0u));
            continue;
        }
        let start = select(0u, load(outlet.list.count), outlet.manner == APPEND);
        save(given.starts + job * given.channels + channel, start);
        save(outlet.list.count, start + flagged);
    }
}
