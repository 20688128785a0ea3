// Strips and meshes. Their edges are as smooth as the target's samples make them.

struct StripCorner {
    @location(0) position_opacity: vec4f,
    @location(1) uv_widths: vec4f,
    @location(2) color: vec4f,
    @location(3) frame: f32,
}

@vertex
fn strip_vertex(corner: StripCorner, sent: Sent) -> Varyings {
    read_uniforms();
    let offset = corner.position_opacity.xyz - the_view.eye;
    let width = corner.uv_widths.z;
    let true_width = corner.uv_widths.w;
    // Two cut-outs that fade into each other would leave the background showing.
    let opacity = min(corner.position_opacity.w * select(1.0, 2.0, the_style.blend == BLEND_OPAQUE), 1.0);

    var out = with_values(sent);
    out.position = within_depth_range(the_view.to_clip * vec4f(offset, 1.0));
    out.offset = vec4f(offset, true_width / (the_view.pixel_size.y * max(out.position.w, 1e-9)));
    out.color = weighted_color(corner.color);
    // Times the width, which keeps a tapering picture straight.
    out.place = vec4f(corner.uv_widths.x, corner.uv_widths.y * width, width, true_width * opacity);
    out.center_place = out.place;
    out.frame = wrap_frame(corner.frame);
    out.frame_means = vec2f(out.frame, out.frame * out.frame);
    return out;
}

struct MeshRecord {
    @location(0) position_size: vec4f,
    @location(1) color: vec4f,
    @location(2) frame: f32,
    @location(3) x: vec3f,
    @location(4) y: vec3f,
    @location(5) z: vec3f,
    @location(6) uv_offset_scale: vec4f,
}

struct MeshCorner {
    @location(7) position: vec3f,
    @location(8) normal: vec3f,
    @location(9) uv: vec2f,
}

@vertex
fn mesh_vertex(@builtin(vertex_index) index: u32, copy: MeshRecord, corner: MeshCorner, sent: Sent) -> Varyings {
    read_uniforms();
    let axes = mat3x3f(copy.x, copy.y, copy.z) * copy.position_size.w;
    let offset = copy.position_size.xyz - the_view.eye + axes * corner.position;
    // Unlike the inverse's transpose, the cofactors serve a mesh that is squashed flat too.
    let to_normal = mat3x3f(cross(copy.y, copy.z), cross(copy.z, copy.x), cross(copy.x, copy.y));
    let mirror = select(1.0, -1.0, dot(to_normal[0], copy.x) * copy.position_size.w < 0.0);
    // The first copy of a mesh that is drawn twice has its back faces.
    let side = select(1.0, -1.0, index < the_style.side_vertices) * f32(the_style.side_vertices > 0u);

    var out = with_values(sent);
    out.position = within_depth_range(the_view.to_clip * vec4f(offset, 1.0));
    out.offset = vec4f(offset, 1e6);
    out.color = weighted_color(copy.color);
    out.place = vec4f(corner.uv * copy.uv_offset_scale.zw + copy.uv_offset_scale.xy, 1.0, 1.0);
    out.center_place = vec4f(out.place.xyz, side * mirror * the_view.winding);
    out.frame = wrap_frame(copy.frame);
    let normal = unit_or(to_normal * corner.normal, vec3f());
    out.normal = vec4f(normal, abs(dot(normal, the_view.light_direction)));
    return out;
}

// A strip's triangle joins two points. This gives the frame of the one that `in.frame` is not of,
// and its share.
fn other_frame(in: Varyings) -> vec2f {
    let drift = in.frame_means.x - in.frame;
    if abs(drift) < 0.001 {
        return vec2f(in.frame, 0.0);
    }
    let spread = in.frame_means.y - in.frame * (in.frame_means.x + drift);
    let share = saturate(drift * drift / max(spread, 1e-9));
    return vec2f(clamp(in.frame + drift / share, 0.0, f32(the_style.frame_count)), share);
}

fn paint_triangle(in: Varyings, other: vec2f) -> vec4f {
    let center_uv = vec2f(in.center_place.x, in.center_place.y / in.center_place.z);
    let per_column = dpdx(center_uv);
    let per_row = dpdy(center_uv);

    let is_nearest = the_style.is_nearest != 0u && in.offset.w > WHOLE_PIXEL;
    let shrink = select(texels_per_pixel(per_column, per_row), vec2f(1.0), is_nearest);
    the_lookup = SheetLookup(shrink, vec2(false), is_nearest, vec2f(in.frame, other.x), vec2f(1.0 - other.y, other.y));

    // Whichever side is seen is lit.
    let face = face_normal(in.offset.xyz);
    var normal = vec4f(face, abs(dot(face, the_view.light_direction)));
    if any(in.normal.xyz != vec3f()) {
        normal = vec4f(in.normal.xyz * sign(dot(in.normal.xyz, face)), in.normal.w);
    }
    // Each corner's light, which is never negative, interpolated.
    let facing = (dot(normal.xyz, the_view.light_direction) + normal.w) / 2.0;
    return paint_fragment(in, Surface(
        vec2f(in.place.x, in.place.y / in.place.z),
        per_column,
        per_row,
        unit_or(normal.xyz, face),
        the_view.ambient + the_view.light * facing,
        saturate(in.place.w / in.place.z),
    ));
}

@fragment
fn strip_fragment(in: Varyings) -> @location(0) vec4f {
    read_uniforms();
    return paint_triangle(in, other_frame(in));
}

@fragment
fn mesh_fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    read_uniforms();
    let color = paint_triangle(in, vec2f());
    let is_other_side = in.center_place.w * select(-1.0, 1.0, is_front) < 0.0;
    // What is cut out of an opaque mesh must not write its depth.
    if is_other_side || (the_style.blend == BLEND_OPAQUE && color.a == 0.0) {
        discard;
    }
    return color;
}
