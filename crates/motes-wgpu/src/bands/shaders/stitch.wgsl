// Makes each leg's joint, and the segment that leads to it.

// The arguments of each piece's indexed draw.
@group(0) @binding(9) var<storage, read_write> draws: array<array<u32, 5>>;

// The middle of a leg's cross-section: as near to the pivot as it can be.
fn spine_of(leg: u32) -> Spot {
    let point = legs[leg].point;
    var top = legs[leg].top;
    if legs[leg].ends == 0u && (pen.piece.flags & FLAT) == 0u {
        top = (top + legs[leg + 1u].top) / 2.0;
    }
    let v = saturate(pen.piece.pivot);
    let aside = points[point].width * (pen.piece.pivot - v);
    return Spot(points[point].position + top * aside, v, 1.0, point);
}

// An arc that turns from `start` in the direction of `towards`. It stops exactly at `end`.
struct Arc {
    start: vec3f,
    towards: vec3f,
    end: vec3f,
    angle: f32,
    steps: u32,
}

// Sweeps one side's edge about a spine, which is the vertex `hub`.
fn add_fan(spine: Spot, hub: u32, side: u32, arc: Arc) {
    let reach = points[spine.point].width * reach_share(spine.v, side);
    for (var index = 0u; index <= arc.steps; index++) {
        let angle = arc.angle * f32(index) / f32(max(arc.steps, 1u));
        var way = arc.start;
        if index > 0u {
            let turned = arc.start * cos(angle) + arc.towards * sin(angle);
            way = select(turned, arc.end, index == arc.steps);
            add_triangle(hub, pen.vertex - 1u, pen.vertex);
        }
        add_vertex(Spot(spine.position + way * reach, f32(side), 1.0, spine.point));
    }
}

// The edge of a flank that is in no mitre.
fn arc_of(leg: u32, side: u32, steps: u32) -> Arc {
    let node = node_of(leg);
    let before = legs[leg].top * sign_of(side);
    let ahead = onward(node, legs[leg].top);
    if legs[leg].ends != 0u || (pen.piece.flags & FLAT) != 0u {
        let outward = ahead * select(legs[leg].bulge, -legs[leg].bulge, legs[leg].ends == FIRST);
        return Arc(before, outward, outward, PI / 2.0, steps);
    }
    let after = legs[leg + 1u].top * sign_of(side);
    if steps == 0u {
        let corner = (before + after) / (1.0 + dot(before, after));
        return Arc(corner, ahead, corner, 0.0, 0u);
    }
    return Arc(before, ahead, after, abs(legs[leg].turn), steps);
}

// Ends a flank at its mitre's tip, and fades in the overlap of legs that the mitre stops short of.
fn add_mitre(leg: u32, side: u32, flank: Flank) {
    let owner = legs[leg].owners[side];
    let mitre = legs[owner].mitres[side];
    let line = midway_of(mitre, owner, side, pen.piece.pivot);
    let spine = spine_of(mitre.anchor);
    let tip = pen.vertex;
    let fade = tip + 1u + flank.bends.x + flank.bends.y;
    for (var row = 0u; row <= u32(flank.triangles > 0u); row++) {
        let along = select(mitre.tip, mitre.fade, row == 1u);
        let opacity = 1.0 - f32(row);
        let position = spine.position + place_on(line, along);
        let depth = depth_on(line, along);
        let v = mix(spine.v, f32(side), depth / line.reach);
        add_vertex(Spot(position, v, opacity, spine.point));
        for (var which = 0u; which < 2u; which++) {
            if flank.bends[which] == 0u {
                continue;
            }
            if row == 1u {
                add_quad(fade, pen.vertex, tip + flank.edges[which], tip);
            }
            let across = select(line.acrosses[0], line.acrosses[1], which == 1u);
            let edge = position + across * (line.reach - depth);
            add_vertex(Spot(edge, f32(side), opacity, spine.point));
        }
    }
}

// The vertices at which one side of a segment ends: on the spine, at a bend and on the edge.
// `which` is 0 for the segment before the leg, and 1 for the one after.
fn rib_of(leg: u32, spine: u32, side: u32, which: u32) -> vec3u {
    let flank = flank_at(leg, side, pen.detail);
    let first = spine + 1u + side * flank_at(leg, 0u, pen.detail).vertices;
    return vec3(spine, select(spine, first, flank.bends[which] == 1u), first + flank.edges[which]);
}

// `spines` are the first vertices of the leg before and of this one.
fn add_segment(leg: u32, spines: vec2u) {
    // Each side is cut the same way, so that a tapering picture stays symmetrical.
    let narrows = points[legs[leg - 1u].point].width >= points[legs[leg].point].width;
    for (var side = 0u; side < 2u; side++) {
        let start = rib_of(leg - 1u, spines.x, side, 1u);
        let end = rib_of(leg, spines.y, side, 0u);
        let wide = select(end, start, narrows);
        let narrow = select(start, end, narrows);
        if wide.y != wide.x {
            add_triangle(wide.x, wide.y, narrow.y);
        }
        if narrow.y != narrow.x {
            add_triangle(wide.x, narrow.y, narrow.x);
        }
        add_quad(wide.y, wide.z, narrow.z, narrow.y);
    }
}

// A disc whose rim has the texels of the strip's edges.
fn add_disc(point: u32) {
    let node = node_at(point);
    let top = unit_or(header().up - node.sight * dot(header().up, node.sight), header().up);
    let ahead = onward(node, top);
    let spine = Spot(node.position, 0.5, 1.0, point);
    let hub = pen.vertex;
    let steps = 2u * quarter_steps(pen.detail);
    add_vertex(spine);
    for (var side = 0u; side < 2u; side++) {
        add_fan(spine, hub, side, Arc(-ahead, top * sign_of(side), ahead, PI, steps));
    }
}

// How many vertices and triangles the piece has before a leg, or before its end.
fn taken_before(leg: u32, detail: u32) -> vec2u {
    var sum = carries[leg / BLOCK];
    if leg % BLOCK > 0u {
        sum = combine(sum, legs[leg - 1u].tally);
    }
    let others = carries[pen.piece.first_slot / BLOCK];
    let own = Tally(sum.vertices - others.vertices, sum.triangles - others.triangles);
    return vec2(own.vertices[detail], own.triangles[detail]);
}

@compute @workgroup_size(64)
fn stitch(@builtin(global_invocation_id) id: vec3u) {
    let leg = id.x;
    let piece = piece_at(leg);
    pen.piece = sweep.pieces[piece];
    let room = vec2(pen.piece.vertex_room, pen.piece.triangle_room);
    while pen.detail < BARE && any(taken_before(pen.piece.end_slot, pen.detail) > room) {
        pen.detail++;
    }
    if leg == pen.piece.first_slot {
        let triangles = taken_before(pen.piece.end_slot, pen.detail).y;
        draws[piece] = array(3u * triangles, 1u, pen.piece.indices_at, 0u, 0u);
    }
    if legs[leg].point == NONE {
        return;
    }

    let taken = taken_before(leg, pen.detail);
    let run = run_of(leg);
    pen.vertex = taken.x;
    pen.triangle = taken.y;
    if has_band(leg) {
        pen.opacity = 1.0 - points[run].disc_share;
        let spine = spine_of(leg);
        add_vertex(spine);
        for (var side = 0u; side < 2u; side++) {
            let flank = flank_at(leg, side, pen.detail);
            if legs[leg].owners[side] == NONE {
                add_fan(spine, taken.x, side, arc_of(leg, side, flank.triangles));
            } else {
                add_mitre(leg, side, flank);
            }
        }
        if (legs[leg].ends & FIRST) == 0u {
            add_segment(leg, vec2(taken_before(leg - 1u, pen.detail).x, taken.x));
        }
    }
    if has_disc(leg) {
        pen.opacity = points[run].disc_share;
        add_disc(points[run].boldest);
    }
}
