// Writes a piece's vertices, as `StripVertex`, and the indices of its triangles.

const VERTEX_WORDS = 11u;

@group(0) @binding(7) var<storage, read_write> vertices: array<u32>;
@group(0) @binding(8) var<storage, read_write> indices: array<u32>;

struct Pen {
    piece: Piece,
    detail: u32,
    // The numbers of the next ones, within the piece.
    vertex: u32,
    triangle: u32,
    // A factor on that of each spot.
    opacity: f32,
}

var<private> pen: Pen;

// A place on a strip.
struct Spot {
    position: vec3f,
    // How far it is from the top of the picture to the bottom.
    v: f32,
    opacity: f32,
    // The point that it belongs to.
    point: u32,
}

fn add_vertex(spot: Spot) {
    let record = points[spot.point].record;
    var uv = vec2(points[spot.point].u, spot.v);
    if pen.piece.shape_words > 0u {
        uv = uv * pair_at(record + UV_SCALE_AT) + pair_at(record + UV_OFFSET_AT);
    }
    let at = pen.piece.vertices_at + pen.vertex * (VERTEX_WORDS + pen.piece.value_words);
    vertices[at] = bitcast<u32>(spot.position.x);
    vertices[at + 1u] = bitcast<u32>(spot.position.y);
    vertices[at + 2u] = bitcast<u32>(spot.position.z);
    vertices[at + 3u] = bitcast<u32>(spot.opacity * pen.opacity);
    vertices[at + 4u] = bitcast<u32>(uv.x);
    vertices[at + 5u] = bitcast<u32>(uv.y);
    vertices[at + 6u] = bitcast<u32>(points[spot.point].width);
    vertices[at + 7u] = bitcast<u32>(true_width(pen.piece, record));
    vertices[at + 8u] = records[record + COLOR_AT];
    vertices[at + 9u] = records[record + COLOR_AT + 1u];
    vertices[at + 10u] = records[record + FRAME_AT];
    let values = record + POINT_WORDS + pen.piece.shape_words;
    for (var word = 0u; word < pen.piece.value_words; word++) {
        vertices[at + VERTEX_WORDS + word] = records[values + word];
    }
    pen.vertex++;
}

fn add_triangle(a: u32, b: u32, c: u32) {
    let at = pen.piece.indices_at + 3u * pen.triangle;
    indices[at] = a;
    indices[at + 1u] = b;
    indices[at + 2u] = c;
    pen.triangle++;
}

fn add_quad(a: u32, b: u32, c: u32, d: u32) {
    add_triangle(a, b, c);
    add_triangle(a, c, d);
}
