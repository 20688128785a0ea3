// Moves each flagged lane from the stage to its outlet, in order.

fn work() {
    let given = task.given;
    let stage = List(given.stage, task.tiles * TILE, 0u);
    for (var channel = 0u; channel < given.channels; channel++) {
        let outlet = next_outlet();
        let first = first_mask(channel, job);
        if outlet.columns == 0u || !is_flagged(given.masks, first, lane) { continue; }
        let start = load(given.starts + job * given.channels + channel);
        let place = start + flagged_before(given.masks, given.sums, first, lane);
        var column = 0u;
        // A save may alias a later load, so only loads written together are in flight together.
        for (; column + 4u <= outlet.columns; column += 4u) {
            let word = at(stage, outlet.first + column, overall);
            let words = vec4(
                load(word), load(word + stage.room), load(word + 2u * stage.room), load(word + 3u * stage.room),
            );
            save(at(outlet.list, column, place), words.x);
            save(at(outlet.list, column + 1u, place), words.y);
            save(at(outlet.list, column + 2u, place), words.z);
            save(at(outlet.list, column + 3u, place), words.w);
        }
        for (; column < outlet.columns; column++) {
            save(at(outlet.list, column, place), load(at(stage, outlet.first + column, overall)));
        }
    }
}
