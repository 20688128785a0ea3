// The line midway between the legs before and after a turn. A mitre follows it until their edges
// cross, and the ribs of all the nodes that it passes end at its tip.

// Positions are from the anchor, and pairs are for the leg before, then the leg after.
struct Midway {
    anchor: Node,
    // How far the inner edge is from the spine.
    reach: f32,
    // Its nearest point to the anchor, and its way out of the turn.
    origin: vec3f,
    way: vec3f,
    // Where each leg meets the turn, and the ways from there along it and across it to the inside.
    starts: array<vec3f, 2>,
    alongs: array<vec3f, 2>,
    acrosses: array<vec3f, 2>,
}

// `mitre.turn` must not be near 0.
fn midway_of(mitre: Mitre, last: u32, side: u32, pivot: f32) -> Midway {
    let node = node_of(mitre.anchor);
    let before = legs[mitre.first].top;
    let after = legs[last + 1u].top;
    var line: Midway;
    line.anchor = node;
    line.reach = node.width * reach_share(pivot, side);
    line.starts[0] = offset(node, node_of(mitre.first)) * node.range;
    line.starts[1] = offset(node, node_of(last)) * node.range;
    line.alongs = array(-onward(node, before), onward(node, after));
    line.acrosses = array(before * sign_of(side), after * sign_of(side));
    let normal = line.acrosses[0] - line.acrosses[1];
    let shift = dot(line.starts[0], line.acrosses[0]) - dot(line.starts[1], line.acrosses[1]);
    line.origin = normal * (shift / max(dot(normal, normal), TINY));
    // Both sums point the same way, but the first all but cancels in a slight turn.
    let along = line.alongs[0] + line.alongs[1];
    let across = line.acrosses[0] + line.acrosses[1];
    line.way = unit_or(select(along, across, mitre.turn < 0.5), vec3(0.0));
    return line;
}

fn place_on(line: Midway, along: f32) -> vec3f {
    return line.origin + line.way * along;
}

// How far a place on the line is from the spine of either leg.
fn depth_on(line: Midway, along: f32) -> f32 {
    return dot(place_on(line, along) - line.starts[0], line.acrosses[0]);
}
