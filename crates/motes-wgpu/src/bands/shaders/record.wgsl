// Reads a record: a `StripPoint`, perhaps a `SpriteShape`, material values, and three words on its
// strip. `record` is the word where it starts.

const POINT_WORDS = 8u;
const STRIP_WORDS = 3u;

const WIDTH_AT = 3u;
const U_AT = 4u;
const COLOR_AT = 5u;
const FRAME_AT = 7u;
const UP_AT = 8u;
const STRETCH_AT = 14u;
const UV_OFFSET_AT = 16u;
const UV_SCALE_AT = 18u;

struct Membership {
    place: u32,
    count: u32,
    scale: f32,
}

fn float_at(word: u32) -> f32 {
    return bitcast<f32>(records[word]);
}

fn pair_at(word: u32) -> vec2f {
    return vec2(float_at(word), float_at(word + 1u));
}

fn vector_at(word: u32) -> vec3f {
    return vec3(pair_at(word), float_at(word + 2u));
}

fn record_words(piece: Piece) -> u32 {
    return POINT_WORDS + piece.shape_words + piece.value_words + STRIP_WORDS;
}

fn membership(piece: Piece, record: u32) -> Membership {
    let at = record + record_words(piece) - STRIP_WORDS;
    return Membership(records[at], records[at + 1u], float_at(at + 2u));
}

fn true_width(piece: Piece, record: u32) -> f32 {
    var width = float_at(record + WIDTH_AT);
    if piece.shape_words > 0u {
        width *= float_at(record + STRETCH_AT);
    }
    return abs(width);
}
