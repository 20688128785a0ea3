// Boxes under one light.

struct Scene {
    view_projection: mat4x4f,
    // Each in xyz.
    light_direction: vec4f,
    light: vec4f,
    ambient: vec4f,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

// A box has 36 vertices: two triangles for each side of each axis.
@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) center: vec3f,
    @location(1) size: vec3f,
    @location(2) color: vec3f,
) -> Corner {
    let axis = index / 12u;
    let corner = index % 3u + index / 3u % 2u;
    var normal = vec3f();
    normal[axis] = f32(index / 6u % 2u) * 2.0 - 1.0;
    var place = normal / 2.0;
    place[(axis + 1u) % 3u] = f32(corner & 1u) - 0.5;
    place[(axis + 2u) % 3u] = f32(corner >> 1u) - 0.5;

    let facing = max(dot(normal, normalize(scene.light_direction.xyz)), 0.0);
    let light = scene.ambient.rgb + scene.light.rgb * facing;
    return Corner(scene.view_projection * vec4f(center + place * size, 1.0), color * light);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}
