// Bloom and tone mapping, by the rules of the software renderer.

// The light beyond 1 at which a colour is half-way to white.
const BLEACH = 12.0;
// How far a bright colour goes the way of clipped channels, so that orange runs to yellow.
const HUE_SHIFT = 0.7;

struct Look {
    // Premultiplied.
    background: vec4f,
    bloom: f32,
    source_is_srgb: u32,
    target_is_srgb: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var halo: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(place * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), place);
}

fn source_at(pixel: vec2i) -> vec4f {
    return limit_color(textureLoad(source, pixel, 0), BRIGHTEST_LIGHT);
}

// The light beyond what a pixel's cover could reflect.
fn glow_of(color: vec4f) -> vec3f {
    let light = max(color.rgb - (1.0 - color.a) * look.background.rgb, vec3f());
    let peak = max(max(light.r, light.g), light.b);
    return light * (max(peak - color.a, 0.0) / max(peak, 1e-20));
}

// Halves the source with weights of 1, 3, 3, 1. Beyond it there is no light.
fn halved(pixel: vec2i, takes_glow: bool) -> vec4f {
    let last = vec2i(textureDimensions(source)) - 1;
    let weights = vec4f(1.0, 3.0, 3.0, 1.0) / 8.0;
    var sum = vec3f();
    for (var tap = 0; tap < 16; tap++) {
        let wanted = 2 * pixel + vec2i(tap % 4, tap / 4) - 1;
        let within = clamp(wanted, vec2i(), last);
        let color = source_at(within);
        let weight = weights[tap % 4] * weights[tap / 4] * f32(all(wanted == within));
        sum += select(color.rgb, glow_of(color), takes_glow) * weight;
    }
    return vec4f(sum, 0.0);
}

@fragment
fn shrink_glow(in: Corner) -> @location(0) vec4f {
    return halved(vec2i(in.position.xy), true);
}

@fragment
fn shrink(in: Corner) -> @location(0) vec4f {
    return halved(vec2i(in.position.xy), false);
}

// The halo, enlarged bilinearly to twice its size.
fn halo_at(pixel: vec2i) -> vec3f {
    let near = pixel / 2;
    let far = clamp(near + (pixel % 2) * 2 - 1, vec2i(), vec2i(textureDimensions(halo)) - 1);
    let beside = textureLoad(halo, vec2i(far.x, near.y), 0) + textureLoad(halo, vec2i(near.x, far.y), 0);
    return (9.0 * textureLoad(halo, near, 0) + 3.0 * beside + textureLoad(halo, far, 0)).rgb / 16.0;
}

@fragment
fn grow(in: Corner) -> @location(0) vec4f {
    return vec4f(halo_at(vec2i(in.position.xy)), 0.0);
}

// The source with its halo, and with the background's alpha.
fn bloomed(place: vec2f) -> vec4f {
    let size = vec2i(textureDimensions(source));
    let pixel = clamp(vec2i(place * vec2f(size)), vec2i(), size - 1);
    var color = source_at(pixel);
    if look.bloom > 0.0 {
        color += vec4f(halo_at(pixel) * look.bloom, 0.0);
    }
    let ceiling = select(BRIGHTEST_LIGHT, 1.0, look.source_is_srgb != 0u);
    return vec4f(min(color.rgb, vec3f(ceiling)), 1.0 - (1.0 - color.a) * (1.0 - look.background.a));
}

// Brings a colour within 1, and leaves one that is there already.
fn tone_mapped(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 1.0));
    let hue = mix(color / peak, min(color, vec3f(1.0)), HUE_SHIFT);
    return mix(hue, vec3f(1.0), (peak - 1.0) / (peak - 1.0 + BLEACH));
}

// As `Frame::to_rgba8`.
@fragment
fn for_display(in: Corner) -> @location(0) vec4f {
    let color = bloomed(in.place);
    var alpha = clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-20, 1.0);
    var straight = color.rgb / alpha;
    if look.source_is_srgb == 0u {
        // Viewers blend sRGB values, so alpha that stands for light is encoded as light is.
        let uncovered = max(1.0 - color.a, 1e-20);
        alpha = color.a + uncovered * linear_to_srgb(vec3f(saturate((alpha - color.a) / uncovered))).x;
        straight = tone_mapped(straight);
    }
    if look.source_is_srgb != look.target_is_srgb {
        straight = select(srgb_to_linear(straight), linear_to_srgb(straight), look.target_is_srgb != 0u);
    }
    return select(vec4f(), vec4f(straight, alpha), alpha >= 0.5 / 255.0);
}

// As `Frame::to_linear_rgba`.
@fragment
fn for_compositing(in: Corner) -> @location(0) vec4f {
    let color = bloomed(in.place);
    if look.source_is_srgb == 0u {
        return color;
    }
    // The colour is decoded apart from its cover, which is not a light.
    let shown = max(max(max(color.r, color.g), max(color.b, color.a)), 1e-20);
    let weight = color.a + srgb_to_linear(vec3f(shown - color.a)).x;
    return vec4f(srgb_to_linear(color.rgb / shown) * weight, color.a);
}
