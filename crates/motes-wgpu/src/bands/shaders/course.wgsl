// Lines up the kept points as legs, and finds how the strip turns at each.

alias Sum = u32;

fn nothing() -> u32 {
    return 0u;
}

fn combine(earlier: u32, later: u32) -> u32 {
    return earlier + later;
}

@compute @workgroup_size(BLOCK)
fn count_kept(@builtin(global_invocation_id) id: vec3u) {
    points[id.x].kept_so_far = sum_in_block(id.x, u32(points[id.x].state == KEPT));
}

// How round the end of a segment is, as the flat end of a tube is seen.
fn bulge_between(a: Node, b: Node) -> f32 {
    let seen = length(offset(a, b)) * min(a.range, b.range);
    let whole = distance(a.position, b.position);
    return select(0.0, end_on(seen / whole), whole > 0.0);
}

fn leg_to(slot: u32, piece: Piece) -> Leg {
    let before = points[slot].before;
    let after = points[slot].after;
    var leg: Leg;
    leg.point = slot;
    leg.ends = select(0u, FIRST, before == NONE) | select(0u, LAST, after == NONE);
    leg.owners = array(NONE, NONE);
    if (piece.flags & FLAT) != 0u {
        leg.top = header().up;
        if piece.shape_words > 0u {
            leg.top = unit_or(vector_at(points[slot].record + UP_AT), header().up);
        }
        return leg;
    }

    let node = node_at(slot);
    let earlier = node_at(select(before, slot, before == NONE));
    let later = node_at(select(after, slot, after == NONE));
    let next_top = top_between(node, later);
    leg.top = select(top_between(earlier, node), next_top, before == NONE);
    leg.span = length(offset(earlier, node));
    if leg.ends == 0u {
        leg.turn = turn_at(node, leg.top, next_top);
    } else {
        leg.bulge = bulge_between(earlier, later);
    }
    return leg;
}

@compute @workgroup_size(64)
fn line_up(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    let piece = sweep.pieces[piece_at(slot)];
    let skipped = carries[piece.first_slot / BLOCK];
    if slot - piece.first_slot >= carries[piece.end_slot / BLOCK] - skipped {
        legs[slot].point = NONE;
    }
    if points[slot].state == KEPT {
        let number = carries[slot / BLOCK] + points[slot].kept_so_far - 1u - skipped;
        legs[piece.first_slot + number] = leg_to(slot, piece);
    }
}
