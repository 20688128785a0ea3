// Sprites and points. Each is a strip of four vertices a little larger than its rectangle, whose
// edges the fragments work out. So they are smooth at any sample count.

// A sprite is drawn at least this many pixels thick, and dimmed to keep its light.
const LEAST_SPRITE_PIXELS = 2.0;
// The pixels past an edge within which all but a trace of its blur lies.
const SPILL_PIXELS = 1.25;
// Settles ties where a hard edge runs through pixel centres.
const EDGE_NUDGE = vec2f(1.0 / 256.0, 1.0 / 384.0);

struct SpriteRecord {
    @location(0) position_size: vec4f,
    @location(1) rotation: f32,
    @location(2) color: vec4f,
    @location(3) frame: f32,
    @location(4) up: vec3f,
    @location(5) right: vec3f,
    @location(6) stretch: vec2f,
    @location(7) uv_offset_scale: vec4f,
}

// The height of a streak of which the part `seen` lies across the line of sight.
fn foreshortened(size: vec2f, seen: f32) -> f32 {
    return size.y - sign(size.y) * max(abs(size.y) - abs(size.x), 0.0) * (1.0 - min(seen, 1.0));
}

// The ways across and down a sprite's picture, by the rules of `Sprites::quad`.
fn sprite_sides(sprite: SpriteRecord, offset: vec3f) -> mat2x3f {
    let sight = line_of_sight(offset);
    var size = sprite.position_size.w * sprite.stretch * vec2f(1.0, the_style.aspect);
    var right = the_view.right;
    var up = the_view.up;
    if the_style.facing == FACING_VELOCITY {
        let heading = unit_or(sprite.up, vec3f());
        let seen = heading - sight * (dot(heading, the_view.forward) / dot(sight, the_view.forward));
        if any(heading != vec3f()) {
            size.y = foreshortened(size, length(seen));
            up = unit_or(seen, up);
            right = the_view.right * dot(up, the_view.up) - the_view.up * dot(up, the_view.right);
        }
    } else if the_style.facing == FACING_UP {
        let handedness = dot(cross(the_view.forward, up), right);
        up = unit_or(sprite.up, up);
        right = unit_or(cross(sight, up) * handedness, right);
    } else if the_style.facing == FACING_FREE {
        right = unit_or(sprite.right, right);
        up = unit_or(sprite.up, up);
    }
    if the_style.is_point != 0u {
        let pixel = the_view.pixel_size * (the_view.to_clip * vec4f(offset, 1.0)).w;
        right *= pixel.x;
        up *= pixel.y;
    }
    // A GPU's sine is exact only near 0.
    let angle = sprite.rotation - round(sprite.rotation / 6.2831853) * 6.2831853;
    let sine = select(sin(angle), -sin(angle), the_style.is_y_down != 0u);
    return mat2x3f((right * cos(angle) + up * sine) * size.x, (right * sine - up * cos(angle)) * size.y);
}

fn cross_2d(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// Makes a parallelogram thick enough. It grows at right angles to its long side, since one that is
// seen edge-on would otherwise grow longer too.
fn widened(long: vec2f, short: vec2f) -> mat2x2f {
    let heading = normalize(long);
    let thickness = cross_2d(heading, short);
    let growth = sign(thickness) * max(LEAST_SPRITE_PIXELS - abs(thickness), 0.0);
    let longer = heading * max(length(long), LEAST_SPRITE_PIXELS);
    return mat2x2f(longer, short + vec2f(-heading.y, heading.x) * growth);
}

// The pixels between a parallelogram's left and right edges, and its top and bottom.
fn thickness_of(sides: mat2x2f) -> vec2f {
    return abs(cross_2d(sides[0], sides[1])) / vec2f(length(sides[1]), length(sides[0]));
}

@vertex
fn sprite_vertex(@builtin(vertex_index) index: u32, record: SpriteRecord, sent: Sent) -> Varyings {
    read_uniforms();
    var sprite = record;
    if the_style.has_shape == 0u {
        sprite.up = vec3f();
        sprite.right = vec3f();
        sprite.stretch = vec2f(1.0);
        sprite.uv_offset_scale = vec4f(0.0, 0.0, 1.0, 1.0);
    }
    let pivot = sprite.position_size.xyz - the_view.eye;
    let sides = sprite_sides(sprite, pivot);
    let middle = pivot + sides * (0.5 - the_style.pivot);
    let center = the_view.to_clip * vec4f(middle, 1.0);
    var across = the_view.to_clip * vec4f(sides[0], 0.0);
    var down = the_view.to_clip * vec4f(sides[1], 0.0);
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;

    // One that reaches behind the eye has no size on the screen.
    var true_thickness = 1e6;
    var dimming = 1.0;
    var margin = vec2f(1.0 / 256.0);
    var is_drawn = motes_is_finite(length(center) + length(across) + length(down));
    if abs(across.w) + abs(down.w) < 2.0 * center.w {
        let place = center.xy / center.w;
        let to_pixels = the_view.size / (2.0 * center.w);
        var seen = mat2x2f((across.xy - place * across.w) * to_pixels, (down.xy - place * down.w) * to_pixels);
        let area = abs(cross_2d(seen[0], seen[1]));
        let thickness = thickness_of(seen);
        true_thickness = min(thickness.x, thickness.y);
        is_drawn = is_drawn && area > 0.0;
        if true_thickness < select(LEAST_SPRITE_PIXELS, WHOLE_PIXEL, the_style.is_nearest != 0u) {
            if thickness.x >= thickness.y {
                seen = widened(seen[0], seen[1]);
            } else {
                let swapped = widened(seen[1], seen[0]);
                seen = mat2x2f(swapped[1], swapped[0]);
            }
            dimming = area / abs(cross_2d(seen[0], seen[1]));
            across = vec4f(seen[0] / to_pixels + place * across.w, across.zw);
            down = vec4f(seen[1] / to_pixels + place * down.w, down.zw);
        }
        // A pixel spans more of the sprite at a far corner.
        let farther = max(1.0 + dot(corner, vec2f(across.w, down.w)) / (2.0 * center.w), 1.0);
        margin = (SPILL_PIXELS + the_view.sample_reach) * farther * farther / thickness_of(seen);
    }

    var out = with_values(sent);
    let reach = corner * (0.5 + margin);
    out.color = weighted_color(sprite.color);
    let is_clear = out.color.a == 0.0 && !is_premultiplied() && the_style.has_material == 0u;
    let position = within_depth_range(center + across * reach.x + down * reach.y);
    out.position = select(vec4f(2.0, 2.0, 2.0, 1.0), position, is_drawn && !is_clear);
    out.offset = vec4f(middle + sides * reach, true_thickness);
    out.center_place = vec4f(reach + 0.5, 1.0, dimming);
    out.frame = wrap_frame(sprite.frame);
    out.uv_offset_scale = sprite.uv_offset_scale;
    return out;
}

@fragment
fn sprite_fragment(in: Varyings) -> @location(0) vec4f {
    read_uniforms();
    var place = in.center_place.xy;
    let per_column = dpdx(place);
    let per_row = dpdy(place);
    let scale = in.uv_offset_scale.zw;
    let offset = in.uv_offset_scale.xy;

    // Any other width than a pixel's own across the edge would make diagonal edges shimmer.
    let fade = max(abs(per_column) + abs(per_row), vec2f(1e-9));
    var coverage = max(min(place / fade, vec2f(0.5)) + min((1.0 - place) / fade, vec2f(0.5)), vec2f());
    the_lookup = SheetLookup(vec2f(1.0), vec2(false), false, vec2f(in.frame), vec2f(1.0, 0.0));
    if the_style.is_nearest != 0u && in.offset.w > WHOLE_PIXEL {
        the_lookup.is_nearest = true;
        place += per_column * EDGE_NUDGE.x + per_row * EDGE_NUDGE.y;
        coverage = step(abs(place - 0.5), vec2f(0.5));
    } else {
        the_lookup.shrink = texels_per_pixel(per_column * scale, per_row * scale);
        let is_cut_out = the_style.blend == BLEND_OPAQUE && in.offset.w >= LEAST_CUTOUT_PIXELS;
        // Only a whole frame has nothing beyond its edges, and a material may not draw the frame.
        let may_spill = !is_cut_out && the_style.has_material == 0u && the_style.blend < BLEND_FACTORS;
        let is_whole = abs(scale - 1.0) + abs(offset) < vec2f(1e-6);
        the_lookup.spills = vec2(
            may_spill && is_whole.x && the_lookup.shrink.x > 1.12,
            may_spill && is_whole.y && the_lookup.shrink.y > 1.12,
        );
        coverage = select(coverage, vec2f(1.0), the_lookup.spills);
    }
    // Kept short of 1, which would wrap round to the opposite edge.
    let inside = clamp(place, vec2f(), vec2f(0.99999)) * scale + offset;
    return paint_fragment(in, Surface(
        select(inside, place, the_lookup.spills),
        per_column * scale,
        per_row * scale,
        face_normal(in.offset.xyz),
        vec3f(1.0),
        coverage.x * coverage.y * in.center_place.w,
    ));
}
