// Makes points of records, as `Joining::join` does, widens the thin ones, and measures each run.

const LEAST_PIXELS = 2.0;
// A run that is seen to be shorter than this many widths may fade into a disc.
const DISC_WIDTHS = 1.5;
// Beyond this a length has no square.
const GREATEST = 1e18;

@group(0) @binding(3) var<storage> counts: array<u32>;

alias Sum = Measure;

fn nothing() -> Measure {
    return Measure(NONE, 0.0, NONE, 0.0, 0.0, NONE, -1.0);
}

fn combine(earlier: Measure, later: Measure) -> Measure {
    var sum = later;
    if later.strip_first == NONE {
        sum.strip_first = earlier.strip_first;
        sum.strip_length += earlier.strip_length;
    }
    if later.run_first == NONE {
        sum.run_first = earlier.run_first;
        sum.run_length += earlier.run_length;
        sum.run_span += earlier.run_span;
        if earlier.boldness >= later.boldness {
            sum.boldest = earlier.boldest;
            sum.boldness = earlier.boldness;
        }
    }
    return sum;
}

// By its bits, since a comparison need not refuse a NaN.
fn is_tame(value: vec3f) -> bool {
    return all((bitcast<vec3u>(value) & vec3(0x7fffffffu)) <= vec3(bitcast<u32>(f32(GREATEST))));
}

fn record_at(piece: Piece, index: u32) -> u32 {
    return piece.records_at + index * record_words(piece);
}

// The record at which pieces meet near `index`, and 1 if a strip is cut there, so both need it.
fn border(piece: Piece, index: u32) -> vec2u {
    let count = min(counts[piece.count_at], piece.bound);
    if index >= count {
        return vec2(count, 0u);
    }
    let place = min(membership(piece, record_at(piece, index)).place, index);
    return select(vec2(index - place, 0u), vec2(index, 1u), place > piece.slack);
}

struct Knot {
    node: Node,
    u: f32,
    has_position: bool,
    is_drawn: bool,
}

fn knot_at(piece: Piece, record: u32, is_last: bool) -> Knot {
    var position = vector_at(record);
    var u = 0.0;
    var is_too_old = false;
    if (piece.flags & TRAIL) != 0u {
        u = float_at(record + U_AT);
        is_too_old = u >= 1.0;
        // The last knot that is too old moves to where the trail ends.
        if is_too_old && !is_last {
            let next = record + record_words(piece);
            let next_u = float_at(next + U_AT);
            if next_u < 1.0 {
                position += (vector_at(next) - position) * ((u - 1.0) / (u - next_u));
                u = 1.0;
                is_too_old = false;
            }
        }
        u = select(u, 0.0, (piece.flags & TILED) != 0u);
    }

    let width = true_width(piece, record);
    var pixel = header().pixel_height;
    if header().is_perspective != 0u {
        pixel *= max(dot(position - header().eye, header().forward), header().near);
    }
    let stays_sharp = (piece.flags & PIXEL_ART) != 0u && width > 0.999 * pixel;
    let widened = select(max(width, LEAST_PIXELS * pixel), width, stays_sharp);
    let has_position = is_tame(position) && !is_too_old;
    let is_drawn = has_position && is_tame(vec3(width, u, 0.0));
    return Knot(see(position, widened), u, has_position, is_drawn);
}

// Fills in the point at a slot, and gives what it adds to the measures.
fn gather_point(slot: u32) -> Measure {
    let piece_index = piece_at(slot);
    let piece = sweep.pieces[piece_index];
    let start = border(piece, piece.start).x;
    let end = dot(border(piece, piece.end), vec2(1u));
    let index = start + slot - piece.first_slot;
    var own = Measure(slot, 0.0, slot, 0.0, 0.0, slot, 0.0);
    if index >= end {
        points[slot].state = EMPTY;
        return own;
    }

    let record = record_at(piece, index);
    let member = membership(piece, record);
    let following = min(member.count - 1u - member.place, end - 1u - index);
    let knot = knot_at(piece, record, following == 0u);
    points[slot].position = knot.node.position;
    points[slot].width = knot.node.width;
    points[slot].u = knot.u;
    points[slot].state = select(LOST, KEPT, knot.is_drawn);
    points[slot].record = record;
    points[slot].piece = piece_index;
    points[slot].strip_last = slot + following;

    own.boldness = knot.node.width * unpack2x16float(records[record + COLOR_AT + 1u]).y;
    if member.place > 0u && index > start {
        own.strip_first = NONE;
        let before = knot_at(piece, record - record_words(piece), false);
        if before.has_position && knot.has_position {
            own.strip_length = distance(before.node.position, knot.node.position);
        }
        if before.is_drawn && knot.is_drawn {
            own.run_first = NONE;
            own.run_length = own.strip_length;
            own.run_span = length(offset(before.node, knot.node));
        }
    }
    return own;
}

@compute @workgroup_size(BLOCK)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    points[id.x].measure = sum_in_block(id.x, gather_point(id.x));
}

fn measure_through(slot: u32) -> Measure {
    return combine(carries[slot / BLOCK], points[slot].measure);
}

fn share_of(part: f32, whole: f32) -> f32 {
    return select(0.0, part / whole, whole > 0.0);
}

fn u_at(slot: u32, measure: Measure) -> f32 {
    let piece = sweep.pieces[points[slot].piece];
    let is_trail = (piece.flags & TRAIL) != 0u;
    let member = membership(piece, points[slot].record);
    let last = points[slot].strip_last;
    let along = measure.strip_length;
    let whole = measure_through(last).strip_length;
    if (piece.flags & TILED) != 0u {
        return share_of(select(along, whole - along, is_trail), piece.tile * abs(member.scale));
    }
    if is_trail {
        return points[slot].u;
    }
    let steps = last - measure.strip_first;
    if steps + 1u == member.count {
        return share_of(along, whole);
    }
    // The rest of a cut ribbon cannot be measured, so each bit gets its points' share.
    let first_place = member.place - (slot - measure.strip_first);
    return (f32(first_place) + share_of(along, whole) * f32(steps)) / f32(member.count - 1u);
}

// How far a run has faded into a disc. End-on, a band would spin as the camera moved by a hair.
fn disc_share(run: Measure) -> f32 {
    let boldest = node_at(run.boldest);
    let seen = run.run_span * boldest.range;
    let shortness = max(1.0 - seen / max(DISC_WIDTHS * boldest.width, TINY), 0.0);
    return select(0.0, shortness * end_on(seen / run.run_length), run.run_length > 0.0);
}

// Gives each point its `u` and its neighbours, and each run its disc.
@compute @workgroup_size(64)
fn link(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if points[slot].state != KEPT {
        return;
    }
    let measure = measure_through(slot);
    let is_last = slot == points[slot].strip_last || points[slot + 1u].state != KEPT;
    points[slot].u = u_at(slot, measure);
    points[slot].run_first = measure.run_first;
    points[slot].before = select(slot - 1u, NONE, slot == measure.run_first);
    points[slot].after = select(slot + 1u, NONE, is_last);
    points[slot].error = 0.0;
    if is_last {
        let is_flat = has_flag(points[slot].piece, FLAT);
        points[measure.run_first].run_last = slot;
        points[measure.run_first].boldest = measure.boldest;
        points[measure.run_first].disc_share = select(disc_share(measure), 0.0, is_flat);
    }
}
