// The points of a strip, as the camera sees them.

struct Node {
    position: vec3f,
    width: f32,
    // The unit vector along which the camera looks at it.
    sight: vec3f,
    // What turns an `offset` into a length beside this node.
    range: f32,
}

const TINY = 1e-30;

fn unit_or(way: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(way, way);
    // By its bits, since a comparison need not refuse a NaN.
    let is_usable = bitcast<u32>(square) - 0x00800000u < 0x7f000000u;
    return select(otherwise, way * inverseSqrt(square), is_usable);
}

// Keeps a value away from 0.
fn at_least(value: f32, least: f32) -> f32 {
    return select(value, least, abs(value) < least);
}

fn see(position: vec3f, width: f32) -> Node {
    if header().is_perspective == 0u {
        return Node(position, width, header().forward, 1.0);
    }
    let way = position - header().eye;
    return Node(position, width, unit_or(way, vec3(1.0, 0.0, 0.0)), length(way));
}

fn node_at(slot: u32) -> Node {
    return see(points[slot].position, points[slot].width);
}

fn node_of(leg: u32) -> Node {
    return node_at(legs[leg].point);
}

// Where `b` is seen, from where `a` is seen, at a range of 1.
fn offset(a: Node, b: Node) -> vec3f {
    let way = b.position - a.position;
    if header().is_perspective == 0u {
        return way - header().forward * dot(way, header().forward);
    }
    if 16.0 * dot(way, way) >= b.range * b.range {
        return b.sight - a.sight;
    }
    // The same, without the difference of two nearly equal vectors.
    let farther = dot(way, a.sight * a.range + b.sight * b.range) / (a.range + b.range);
    return (way - a.sight * farther) / b.range;
}

// The way to the top of the picture on a segment. It is square to the sight of both ends.
fn top_between(a: Node, b: Node) -> vec3f {
    let aside = unit_or(cross(a.sight, vec3(1.0, 0.0, 0.0)), vec3(0.0, 1.0, 0.0));
    return unit_or(cross(b.position - a.position, a.sight) * header().handedness, aside);
}

// The way that a strip is seen to run at a node, given the way to its top.
fn onward(node: Node, top: vec3f) -> vec3f {
    return cross(node.sight, top) * header().handedness;
}

// The angle by which a strip turns towards its top at a node, given the tops on either side.
fn turn_at(node: Node, before: vec3f, after: vec3f) -> f32 {
    let sine = dot(onward(node, after), before);
    let cosine = dot(after, before);
    // WGSL promises little of `atan2` on an axis.
    return atan2(at_least(sine, 1e-12), at_least(cosine, 1e-12));
}

// From 0 to 1, how nearly end-on something is of which this share of the length is seen.
fn end_on(seen_share: f32) -> f32 {
    return max(1.0 - 2.0 * seen_share * seen_share, 0.0);
}

// The way to a side, as a factor on the way to the top.
fn sign_of(side: u32) -> f32 {
    return 1.0 - 2.0 * f32(side);
}

// How far an edge is from the spine, as a share of the width.
fn reach_share(pivot: f32, side: u32) -> f32 {
    return abs(f32(side) - saturate(pivot));
}
