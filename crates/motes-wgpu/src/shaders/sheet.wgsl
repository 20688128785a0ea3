// Reading the frames that `sheet.rs` lays out.
//
// A frame that is drawn smaller than its texels is blurred by about a pixel along each axis, as in
// the software renderer. Its samples then sum to the same light wherever the pixels fall.

// The variance of that blur, in square pixels.
const BLUR_VARIANCE = 0.2025;
// A level is chosen whose texels are at most this many pixels wide. Wider ones shimmer, and
// narrower ones need more samples.
const WIDEST_TEXEL = 0.66;

// How the fragment reads the sheet.
struct SheetLookup {
    // How many texels a pixel spans, along each axis of the frame.
    shrink: vec2f,
    // Whether the blur runs out past the frame's edges, and so anti-aliases them.
    spills: vec2<bool>,
    is_nearest: bool,
    // The frames at the two ends of a strip's segment, and the fragment's share of each.
    frames: vec2f,
    shares: vec2f,
}

var<private> the_lookup: SheetLookup;

// Three bilinear samples along one axis of a frame's cell.
struct SheetTaps {
    places: vec3f,
    weights: vec3f,
    is_halved: i32,
}

// The weights of six texels, two by two, at `fraction` past the third. They are bilinear, and turn
// into a bell as the `variance` to add to that grows.
fn blur_weights(variance: f32, fraction: f32) -> mat2x3f {
    let falloff = -0.5 / (variance + 1.0 / 6.0);
    let away = vec3f(-2.0, 0.0, 2.0) - fraction;
    let rim = exp(9.0 * falloff);
    let firsts = exp(away * away * falloff) - rim;
    let seconds = exp((away + 1.0) * (away + 1.0) * falloff) - rim;
    let total = dot(firsts + seconds, vec3f(1.0));
    let share = saturate(variance * 8.0);
    return mat2x3f(
        mix(vec3f(0.0, 1.0 - fraction, 0.0), firsts / total, share),
        mix(vec3f(0.0, fraction, 0.0), seconds / total, share),
    );
}

fn sheet_taps(place: f32, texels: i32, shrink: f32, spills: bool) -> SheetTaps {
    let side = f32(texels);
    let repeats = the_style.repeats != 0u;
    let level = u32(clamp(log2(shrink * WIDEST_TEXEL), 0.0, log2(side + 0.5)));
    let count = f32(texels >> level);
    var start = f32(the_style.repeats);
    if level > 0u {
        start += f32(texels - (texels >> (level - 1u))) + 2.0 * f32(the_style.repeats * (level - 1u));
    }
    var at = select(select(saturate(place), fract(place), repeats), place, spills) * count;
    if the_lookup.is_nearest {
        at = min(floor(at), count - 1.0) + 0.5;
    }

    // The software renderer's levels are this far apart, and interpolating them blurs too.
    let spacing = max(min(shrink / 2.0, side / 24.0), 1.0);
    let wanted = BLUR_VARIANCE * (shrink * shrink - 1.0) + spacing * spacing / 6.0;
    let variance = clamp(wanted * (count * count) / (side * side) - 1.0 / 6.0, 0.0, 2.0);
    var pairs = blur_weights(variance, fract(at - 0.5));
    let firsts = floor(at - 0.5) + vec3f(-1.5, 0.5, 2.5);
    if spills {
        pairs[0] *= step(abs(firsts - count / 2.0), vec3f(count / 2.0));
        pairs[1] *= step(abs(firsts + 1.0 - count / 2.0), vec3f(count / 2.0));
    }
    let weights = pairs[0] + pairs[1];
    var places = firsts + pairs[1] / max(weights, vec3f(1e-9));
    if repeats {
        places = fract(places / count) * count;
    } else {
        let mirrored = count - abs(count - abs(places));
        places = clamp(mirrored, vec3f(0.5), vec3f(count - 0.5));
    }
    return SheetTaps(start + places, weights, i32(level > 0u));
}

fn read_frame(frame: i32, across: SheetTaps, down: SheetTaps) -> vec4f {
    let corner = vec2f(vec2i(frame % the_style.columns, frame / the_style.columns) * the_style.cell);
    let per_texel = 1.0 / vec2f(textureDimensions(the_sheet));
    let layer = across.is_halved + 2 * down.is_halved;
    // What is not shrunk has all its weight in the middle sample.
    let reach = vec2i(the_lookup.shrink > vec2f(1.0));
    var sum = vec4f();
    for (var y = 1 - reach.y; y <= 1 + reach.y; y++) {
        for (var x = 1 - reach.x; x <= 1 + reach.x; x++) {
            let place = (corner + vec2f(across.places[x], down.places[y])) * per_texel;
            let weight = across.weights[x] * down.weights[y];
            sum += textureSampleLevel(the_sheet, clamping_sampler, place, layer, 0.0) * weight;
        }
    }
    return select(sum, sum.rrrr, the_style.is_white != 0u);
}

// The particle's texture at a place in its frame, with straight alpha.
fn texel_at(uv: vec2f) -> vec4f {
    let across = sheet_taps(uv.x, the_style.texels.x, the_lookup.shrink.x, the_lookup.spills.x);
    let down = sheet_taps(uv.y, the_style.texels.y, the_lookup.shrink.y, the_lookup.spills.y);
    // Each end has a frame and the next. Mostly the first of those four has all the weight.
    var sum = vec4f();
    var total = 0.0;
    for (var turn = 0; turn < 4 && total < 0.999; turn++) {
        let frame = the_lookup.frames[turn / 2];
        let next = turn % 2;
        let weight = the_lookup.shares[turn / 2] * select(1.0 - fract(frame), fract(frame), next == 1);
        if weight > 0.001 {
            sum += read_frame((i32(frame) + next) % the_style.frame_count, across, down) * weight;
            total += weight;
        }
    }
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a / max(total, 1e-9));
}

// A cell of the flipbook, from 0 up to its length.
fn wrap_frame(frame: f32) -> f32 {
    let count = f32(the_style.frame_count);
    let wrapped = frame - floor(frame / count) * count;
    return select(0.0, wrapped, count > 1.0 && wrapped >= 0.0 && wrapped < count);
}

// How many texels a pixel spans, given how the place in the frame changes across and down.
fn texels_per_pixel(per_column: vec2f, per_row: vec2f) -> vec2f {
    let texels = vec2f(the_style.texels);
    let shrink = sqrt(per_column * per_column + per_row * per_row) * texels;
    // At the most, a frame spans half a pixel. One of a single texel needs no blur.
    return clamp(shrink, vec2f(1.0), 2.0 * texels - 1.0);
}
