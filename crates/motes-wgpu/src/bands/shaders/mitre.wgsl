// Finds the mitres of each chain of tied corners. A thread walks the chain, and a mitre that is
// cramped takes in the corners and the mitres before it.

// How far a tip may lie on the wrong side of the spine, as a share of the reach. At a reversal it
// lies on the spine, and rounding must not lose it.
const STRAY = 0.01;
// These bound a thread's work. A chain is cut once it has this many corners, or up to twice that.
const CHAIN = 128u;
const MOST_TRIES = 3000u;
const MOST_CHECKS = 12u;

// The part of the line that lies on the strip, and within `LONGEST` of the anchor with both edges
// beside it. If there is none, it ends before it starts.
fn limits(line: Midway) -> vec2f {
    let radius = LONGEST * line.reach;
    let depth = depth_on(line, 0.0);
    let slope = dot(line.way, line.acrosses[0]);
    let bounds = (vec2(-STRAY, 1.0) * line.reach - depth) / at_least(slope, 1e-7);
    var least = min(bounds.x, bounds.y);
    var most = max(bounds.x, bounds.y);
    var acrosses = array(vec3(0.0), line.acrosses[0], line.acrosses[1]);
    for (var index = 0u; index < 3u; index++) {
        let origin = line.origin + acrosses[index] * (line.reach - depth);
        let way = line.way - acrosses[index] * slope;
        let square = max(dot(way, way), 1e-12);
        let nearest = -dot(origin, way) / square;
        let aside = origin + way * nearest;
        let spare = radius * radius - dot(aside, aside);
        if spare < 0.0 {
            return vec2(1.0, 0.0);
        }
        least = max(least, nearest - sqrt(spare / square));
        most = min(most, nearest + sqrt(spare / square));
    }
    return vec2(least, most);
}

// How far along the line each leg has been followed for its one of `lengths`.
fn followed(line: Midway, lengths: vec2f) -> vec2f {
    let at_origin = vec2(
        dot(line.origin - line.starts[0], line.alongs[0]),
        dot(line.origin - line.starts[1], line.alongs[1]),
    );
    let rates = vec2(dot(line.way, line.alongs[0]), dot(line.way, line.alongs[1]));
    return (lengths - at_origin) / max(rates, vec2(1e-6));
}

// Whether a place is inside the legs of a turn, so that no rib to it folds over.
fn is_inside(line: Midway, place: vec3f, first: u32, last: u32, side: u32) -> bool {
    let stride = (last - first + MOST_CHECKS - 1u) / MOST_CHECKS;
    for (var leg = first + 1u; leg <= last; leg += stride) {
        let way = place - offset(line.anchor, node_of(leg)) * line.anchor.range;
        if dot(way, legs[leg].top) * sign_of(side) < -STRAY * line.reach {
            return false;
        }
    }
    return true;
}

struct Attempt {
    mitre: Mitre,
    fits: bool,
    // Whether more room on the leg before would lengthen it.
    is_cramped: bool,
}

// The longest mitre over the corners of `draft` that has enough `room` on the leg before.
fn attempt(draft: Mitre, last: u32, side: u32, pivot: f32, room: f32) -> Attempt {
    var result = Attempt(draft, false, false);
    if draft.turn < LEAST_TURN || draft.turn >= GREATEST_TURN {
        return result;
    }
    let line = midway_of(draft, last, side, pivot);
    let bounds = limits(line);
    if line.reach <= 0.0 || bounds.x > bounds.y {
        return result;
    }
    let span = legs[last + 1u].span;
    let reached = followed(line, vec2(-SLACK * line.reach));
    let used_up = followed(line, vec2(room, span) * line.anchor.range);
    let tip = min(bounds.y, min(used_up.x, used_up.y));
    let place = place_on(line, tip);
    result.is_cramped = used_up.x <= min(bounds.y, used_up.y);
    result.fits = tip >= max(bounds.x, max(reached.x, reached.y))
        && is_inside(line, place, draft.first, last, side);

    let share = max(depth_on(line, tip) / line.reach, 0.0);
    let taken = max(dot(place - line.starts[1], line.alongs[1]) / line.anchor.range, 0.0);
    let root = min(max(bounds.x, 0.0), tip);
    result.mitre.tip = tip;
    result.mitre.fade = select(NO_FADE, mix(root, tip, share), share < 0.9999);
    result.mitre.spare = select(-1.0, max(span - taken, 0.0), tip < used_up.y);
    return result;
}

fn sharpness(leg: u32, side: u32) -> f32 {
    return legs[leg].turn * sign_of(side) * points[legs[leg].point].width;
}

fn draft_at(leg: u32, side: u32) -> Mitre {
    return Mitre(leg, leg, legs[leg].turn * sign_of(side), 0.0, 0.0, NO_FADE);
}

fn starts_chain(leg: u32, side: u32) -> bool {
    var tied = 0u;
    let needed = select(1u, CHAIN, leg % CHAIN == 0u);
    while tied < needed && legs[leg - tied].is_tied[side] != 0u {
        tied++;
    }
    return tied == 0u || tied == CHAIN;
}

// Stores the best mitre that ends at each corner of a chain, and returns its last corner. It is one
// loop, since lanes that wait for each other's inner loops would use up some drivers' limit.
fn walk_chain(start: u32, side: u32, pivot: f32) -> u32 {
    var last = start;
    var draft = draft_at(last, side);
    legs[last].mitres[side].first = NONE;
    for (var tries = 0u; ; tries++) {
        let before = legs[draft.first - u32(draft.first > start)].mitres[side];
        let follows_mitre = draft.first > start && before.first != NONE;
        let room = select(legs[draft.first].span, before.spare, follows_mitre);
        let result = attempt(draft, last, side, pivot, max(room, 0.0));
        if result.fits {
            legs[last].mitres[side] = result.mitre;
        }

        let wants_more = result.is_cramped || (draft.first == last && room < 0.0);
        let may_grow = draft.first > start && last - draft.first < MOST_NODES && tries < MOST_TRIES;
        if wants_more && may_grow && follows_mitre {
            draft.first = before.first;
            draft.turn += before.turn;
            if sharpness(before.anchor, side) > sharpness(draft.anchor, side) {
                draft.anchor = before.anchor;
            }
        } else if wants_more && may_grow {
            draft.first--;
            draft.turn += legs[draft.first].turn * sign_of(side);
        } else {
            let next = last + 1u;
            if legs[next].is_tied[side] == 0u || (next % CHAIN == 0u && next - start >= CHAIN) {
                break;
            }
            last = next;
            draft = draft_at(last, side);
            legs[last].mitres[side].first = NONE;
        }
    }
    return last;
}

// `id.y` is the side.
@compute @workgroup_size(64)
fn find_mitres(@builtin(global_invocation_id) id: vec3u) {
    let start = id.x;
    let side = id.y;
    if !is_corner(start) || !starts_chain(start, side) {
        return;
    }
    let pivot = sweep.pieces[points[legs[start].point].piece].pivot;
    // Backwards, since a mitre overrules those that it took in.
    var owner = NONE;
    for (var leg = walk_chain(start, side, pivot); leg >= start; leg--) {
        if owner == NONE || leg < legs[owner].mitres[side].first {
            owner = select(leg, NONE, legs[leg].mitres[side].first == NONE);
        }
        legs[leg].owners[side] = owner;
    }
}
