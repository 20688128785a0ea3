// From a particle's colour to what is blended.

// What is opaque but thinner than this many pixels is blended, as a cut-out would flicker.
const LEAST_CUTOUT_PIXELS = 4.0;
// A thickness in pixels that counts as one, allowing for rounding.
const WHOLE_PIXEL = 0.999;
// Lets a colour be divided by its weight again where alpha is 0.
const LEAST_WEIGHT = 1e-6;

// What a material knows of one pixel of a particle.
struct Particle {
    color: vec4f,
    texel: vec4f,
    uv: vec2f,
    position: vec3f,
    right: vec3f,
    up: vec3f,
    normal: vec3f,
    pixel: vec2f,
    frame_pixels: vec2f,
}

struct Light {
    direction: vec3f,
    color: vec3f,
    ambient: vec3f,
}

fn scene_light() -> Light {
    return Light(the_view.light_direction, the_view.light, the_view.ambient);
}

fn scene_color(pixel: vec2f) -> vec4f {
    let place = pixel / vec2f(textureDimensions(scene_colors));
    let color = textureSampleLevel(scene_colors, clamping_sampler, place, 0.0);
    return vec4f(color.rgb, f32(the_view.has_scene_color));
}

// A colour of the target's blend space, under some linear light.
fn lit_by(color: vec3f, light: vec3f) -> vec3f {
    if the_view.is_srgb != 0u {
        return linear_to_srgb(srgb_to_linear(color) * light);
    }
    return color * light;
}

// A colour of the batch's blend space, in the target's.
fn to_target_space(color: vec3f) -> vec3f {
    if the_style.is_srgb == the_view.is_srgb {
        return color;
    }
    return select(srgb_to_linear(color), linear_to_srgb(color), the_view.is_srgb != 0u);
}

// Whether a colour counts as it is, and is not scaled by its particle's alpha.
fn is_premultiplied() -> bool {
    return the_style.blend == BLEND_PREMULTIPLIED || the_style.blend >= BLEND_FACTORS;
}

fn plain(particle: Particle) -> vec4f {
    let color = particle.color * particle.texel;
    let weight = select(1.0, particle.texel.a, is_premultiplied());
    return vec4f(color.rgb * weight, color.a);
}

fn light_ceiling() -> f32 {
    return select(BRIGHTEST_LIGHT, 1.0, the_view.is_srgb != 0u);
}

// Colours are interpolated by their alpha, so that a clear end does not tint a strip.
fn color_weight(alpha: f32) -> f32 {
    let is_straight = !is_premultiplied() && the_style.blend != BLEND_OPAQUE;
    return select(1.0, alpha + LEAST_WEIGHT, is_straight);
}

// A particle's colour, as a vertex hands it on.
fn weighted_color(given: vec4f) -> vec4f {
    let color = limit_color(given, BRIGHTEST_LIGHT);
    return vec4f(min(to_target_space(color.rgb), vec3f(light_ceiling())) * color_weight(color.a), color.a);
}

// How much shows of what lies at an offset from the eye.
fn share_in_sight(offset: vec3f, pixel: vec2f) -> f32 {
    let depth = dot(offset, the_view.forward);
    let in_range = f32(depth >= the_view.near && depth <= the_view.far);
    if the_style.reads_depth == 0u {
        return in_range;
    }
    let clip = the_view.to_clip * vec4f(offset, 1.0);
    var shown = 0.0;
    var count = 0.0;
    for (var index = 0; index < the_view.scene_samples; index++) {
        let scene = vec4f(clip.xy / clip.w, scene_depth_sample(vec2i(pixel), index), 1.0);
        let clearance = dot(scene, the_view.depth_over) / dot(scene, the_view.depth_under) - depth;
        let faded = select(f32(clearance >= 0.0), saturate(clearance / the_style.soft), the_style.soft > 0.0);
        let share = select(faded, 1.0, scene.z == the_view.empty_depth);
        shown += share;
        // The depth test takes out the hidden samples. To count them here too would outline the scene.
        count += f32(share > 0.0 || the_view.has_depth_buffer == 0u);
    }
    return in_range * shown / max(count, 1.0);
}

// What the blend states of `pipelines.rs` take.
fn blend_source(shaded: vec4f, coverage: f32, is_thin: bool) -> vec4f {
    let color = limit_color(shaded, light_ceiling());
    if the_style.blend == BLEND_FACTORS {
        let factors = the_style.factors.xz + the_style.factors.yw * color.a;
        return vec4f(color.rgb * factors.x, 1.0 - factors.y) * coverage;
    }
    if the_style.blend == BLEND_BY_COLORS {
        // No output stands for a part of such a blend.
        if coverage < 0.5 {
            discard;
        }
        return color;
    }
    var cover = color.a * coverage;
    if the_style.blend == BLEND_OPAQUE && !is_thin {
        cover = step(0.5, color.a) * coverage;
    }
    if the_style.blend == BLEND_MULTIPLY {
        // On a transparent background, the darkening shows as a shadow.
        let factors = color.rgb * cover + (1.0 - cover);
        return vec4f(factors, 1.0 - min(dot(factors, vec3f(1.0 / 3.0)), 1.0));
    }
    let weight = select(cover, coverage, the_style.blend == BLEND_PREMULTIPLIED);
    return vec4f(color.rgb * weight, select(cover, 0.0, the_style.blend == BLEND_ADD));
}

// The unit normal of the fragment's triangle, on the side that is seen.
fn face_normal(offset: vec3f) -> vec3f {
    let normal = unit_or(cross(normalize(dpdx(offset)), normalize(dpdy(offset))), the_view.forward);
    return faceForward(normal, normal, line_of_sight(offset));
}

// What a fragment's kind of particle says of it.
struct Surface {
    uv: vec2f,
    // How `uv` changes from one pixel to the next.
    per_column: vec2f,
    per_row: vec2f,
    normal: vec3f,
    light: vec3f,
    coverage: f32,
}

fn paint_fragment(in: Varyings, surface: Surface) -> vec4f {
    let is_thin = in.offset.w < LEAST_CUTOUT_PIXELS;
    let alpha = saturate(in.color.a);
    var particle: Particle;
    particle.color = vec4f(in.color.rgb / color_weight(alpha), alpha);
    if the_style.is_lit != 0u {
        particle.color = vec4f(lit_by(particle.color.rgb, surface.light), alpha);
    }
    if the_style.blend == BLEND_OPAQUE && is_thin {
        particle.color.a = step(0.5, alpha);
    }
    particle.texel = texel_at(surface.uv);
    particle.uv = surface.uv;
    particle.position = the_view.eye + in.offset.xyz;
    particle.normal = surface.normal;
    particle.pixel = in.position.xy;

    let per_column = surface.per_column;
    let per_row = surface.per_row;
    let turn = sign(per_column.x * per_row.y - per_column.y * per_row.x);
    let rightward = dpdx(in.offset.xyz) * turn;
    let downward = dpdy(in.offset.xyz) * turn;
    particle.right = unit_or(rightward * per_row.y - downward * per_column.y, the_view.right);
    particle.up = unit_or(rightward * per_row.x - downward * per_column.x, the_view.up);
    particle.frame_pixels = inverseSqrt(max(per_column * per_column + per_row * per_row, vec2f(1e-12)));

    let shaded = shade_particle(particle, in);
    return blend_source(shaded, surface.coverage * share_in_sight(in.offset.xyz, in.position.xy), is_thin);
}
