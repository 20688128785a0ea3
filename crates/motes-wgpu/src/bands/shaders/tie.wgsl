// Finds the segments that mitres may use up. Any other has room for the mitres at both its ends, so
// the turns on either side of it can be worked out apart.

// Slighter turns need no mitre, and would give one no sure direction.
const LEAST_TURN = 0.005;
// Past this the strip is going round a loop.
const GREATEST_TURN = 1.5 * PI;
// The longest mitre, and how far short of a leg its tip may fall, in distances from spine to edge.
const LONGEST = 4.0;
const SLACK = 0.25;
const MOST_NODES = 160u;
// A needless tie costs only time.
const MARGIN = 1.1;

fn is_corner(leg: u32) -> bool {
    return legs[leg].point != NONE && legs[leg].ends == 0u
        && !has_flag(points[legs[leg].point].piece, FLAT);
}

// How much of a segment's edge lies under the legs before it (`back` is 1) or after it (0).
fn buried(segment: u32, side: u32, back: u32, share: f32) -> f32 {
    let heading = 1.0 - 2.0 * f32(back);
    var corner = segment - back;
    let node = node_of(corner);
    let along = onward(node, legs[segment].top) * -heading;
    let across = legs[segment].top * sign_of(side);
    var turn = 0.0;
    var walked = 0.0;
    var reach = 0.0;
    var sharpest = 0.0;
    var to_sharpest = 0.0;
    var most = 0.0;
    for (var count = 0u; count < MOST_NODES && legs[corner].ends == 0u; count++) {
        let other = node_of(corner);
        let own_turn = legs[corner].turn * sign_of(side);
        turn += own_turn;
        reach = max(reach, other.width * share);
        if walked > 2.0 * LONGEST * reach || turn > GREATEST_TURN {
            break;
        }
        if own_turn * other.width > sharpest {
            sharpest = own_turn * other.width;
            to_sharpest = walked;
        }
        let beyond = corner + 1u - back;
        if turn > LEAST_TURN {
            let top = legs[beyond].top;
            let other_across = top * sign_of(side);
            let edge = across * reach - offset(node, other) * node.range;
            let crossing = (reach - dot(edge, other_across)) / max(dot(along, other_across), 1e-4);
            let taken = min(crossing, MARGIN * LONGEST * reach - to_sharpest);
            if dot(edge + along * taken, onward(node, top)) * heading >= -2.0 * SLACK * reach {
                most = max(most, taken);
            }
        }
        walked += legs[beyond].span * node.range;
        corner = beyond - back;
    }
    return most / max(node.range, TINY);
}

// `id.y` is the side.
@compute @workgroup_size(64)
fn tie(@builtin(global_invocation_id) id: vec3u) {
    let leg = id.x;
    if !is_corner(leg) || legs[leg - 1u].ends != 0u {
        return;
    }
    let share = reach_share(sweep.pieces[points[legs[leg].point].piece].pivot, id.y);
    let taken = buried(leg, id.y, 1u, share) + buried(leg, id.y, 0u, share);
    legs[leg].is_tied[id.y] = u32(MARGIN * taken >= legs[leg].span);
}
