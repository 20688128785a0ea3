// What all the passes share. `layout.rs` has the host's side of it.
//
// Each piece has a range of slots, in whole blocks. Its points lie in that range of `points`, and
// those that its strips keep lie at the start of the same range of `legs`.

const NONE = 0xffffffffu;
const BLOCK = 256u;
const PI = 3.14159265;

struct Header {
    eye: vec3f,
    is_perspective: u32,
    forward: vec3f,
    near: f32,
    up: vec3f,
    // -1 in a left-handed world.
    handedness: f32,
    // The height of a pixel in the world, at a depth of 1.
    pixel_height: f32,
    piece_count: u32,
    blocks: u32,
    zero: u32,
}

struct Sweep {
    headers: array<Header, 2>,
    pieces: array<Piece, 192>,
}

const TRAIL = 1u;
const TILED = 2u;
const FLAT = 4u;
const PIXEL_ART = 8u;

// Some of the records of one batch. Places in buffers are in words.
struct Piece {
    flags: u32,
    tile: f32,
    pivot: f32,
    shape_words: u32,
    value_words: u32,
    // Where the part's first record would be. It wraps if that lies before the binding.
    records_at: u32,
    count_at: u32,
    bound: u32,
    // Its first record and the one past its last. Each may move back by `slack` to a strip's start.
    start: u32,
    end: u32,
    slack: u32,
    first_slot: u32,
    end_slot: u32,
    vertices_at: u32,
    vertex_room: u32,
    indices_at: u32,
    triangle_room: u32,
    // Written out, since `@size` is lost on the way to OpenGL.
    padding: u32,
    more_padding: vec2u,
}

// Totals from the start of a strip, or of a run: a row of its points that are all drawn.
struct Measure {
    strip_first: u32,
    strip_length: f32,
    run_first: u32,
    run_length: f32,
    run_span: f32,
    boldest: u32,
    boldness: f32,
}

const EMPTY = 0u;
// Not finite, or past the end of its trail.
const LOST = 1u;
const KEPT = 2u;
const LEFT_OUT = 3u;

struct Point {
    position: vec3f,
    // Once widened.
    width: f32,
    u: f32,
    state: u32,
    record: u32,
    piece: u32,
    strip_last: u32,
    run_first: u32,
    // These three are for the whole run, and only its first point has them.
    run_last: u32,
    boldest: u32,
    disc_share: f32,
    // The kept points beside it in its run.
    before: u32,
    after: u32,
    // The most that the way to it is from the points left out, as a share of the width.
    error: f32,
    // These two are summed within its block.
    kept_so_far: u32,
    measure: Measure,
}

// The inside of a turn, stored at the last of its legs.
struct Mitre {
    // `NONE` if there is no mitre.
    first: u32,
    // The sharpest of its nodes, which its tip belongs to.
    anchor: u32,
    turn: f32,
    // The span that it leaves of the next leg. Negative if it needs more than there is.
    spare: f32,
    // Places on the midway line: the tip, and where the legs' overlap starts to fade in.
    tip: f32,
    fade: f32,
}

const NO_FADE = 1e30;

// What some legs take at each level of detail.
struct Tally {
    vertices: vec3u,
    triangles: vec3u,
}

const FIRST = 1u;
const LAST = 2u;

// A kept point, and the segment that leads to it. Pairs are for the top side, then the bottom.
struct Leg {
    // The way to the top of the picture: on the segment, or at the point if the strip is flat.
    top: vec3f,
    // The length of the segment's `offset`.
    span: f32,
    // `NONE` past the last leg of a piece.
    point: u32,
    // Which ends of its run it is.
    ends: u32,
    // The angle by which the strip turns towards its top there.
    turn: f32,
    // At an end, from 0 if it is square to 1 if it is round.
    bulge: f32,
    // Summed within its block.
    tally: Tally,
    // Whether mitres may use up the whole segment.
    is_tied: array<u32, 2>,
    // The leg that holds the mitre that the point is in.
    owners: array<u32, 2>,
    mitres: array<Mitre, 2>,
}

@group(0) @binding(0) var<uniform> sweep: Sweep;
@group(0) @binding(2) var<storage> records: array<u32>;
@group(0) @binding(4) var<storage, read_write> points: array<Point>;
@group(0) @binding(5) var<storage, read_write> legs: array<Leg>;

// It is given twice, for the reason that `read_uniforms` in `bindings.wgsl` has.
fn header() -> Header {
    return sweep.headers[sweep.headers[0].zero];
}

// The index of the piece that has a slot.
fn piece_at(slot: u32) -> u32 {
    var low = 0u;
    var high = header().piece_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if sweep.pieces[middle].first_slot <= slot {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

fn has_flag(piece: u32, flag: u32) -> bool {
    return (sweep.pieces[piece].flags & flag) != 0u;
}
