// What every stage is told of the view and of the batch. `view.rs` and `style.rs` write these.

struct ViewUniform {
    // From an offset from the eye, which keeps its precision far from the world's origin.
    to_clip: mat4x4f,
    // The depth in front of the camera at a place in clip space is the ratio of these two rows.
    depth_over: vec4f,
    depth_under: vec4f,
    eye: vec3f,
    is_perspective: u32,
    right: vec3f,
    near: f32,
    up: vec3f,
    far: f32,
    forward: vec3f,
    // 1 if a face that is anticlockwise in the world is so on the screen, and else -1.
    winding: f32,
    light_direction: vec3f,
    is_srgb: u32,
    light: vec3f,
    // What the scene's depth buffer holds where there is nothing.
    empty_depth: f32,
    ambient: vec3f,
    clamps_depth: u32,
    size: vec2f,
    // The width and height of a pixel in the world, where the clip space's w is 1.
    pixel_size: vec2f,
    // How many pixels a sample may lie from its pixel's centre.
    sample_reach: f32,
    scene_samples: i32,
    has_scene_color: u32,
    has_depth_buffer: u32,
}

struct StyleUniform {
    pivot: vec2f,
    aspect: f32,
    soft: f32,
    // The texels across a frame, and across the cell that holds it in the sheet.
    texels: vec2i,
    cell: vec2i,
    columns: i32,
    frame_count: i32,
    is_white: u32,
    repeats: u32,
    is_nearest: u32,
    blend: u32,
    is_srgb: u32,
    facing: u32,
    is_y_down: u32,
    is_lit: u32,
    is_point: u32,
    has_shape: u32,
    has_material: u32,
    reads_depth: u32,
    // For a mesh that is drawn twice, the vertices in each copy.
    side_vertices: u32,
    zero: u32,
    // The factors on the source and the destination, each as a constant and a multiple of alpha.
    factors: vec4f,
}

const BLEND_ADD = 1u;
const BLEND_PREMULTIPLIED = 2u;
const BLEND_MULTIPLY = 3u;
const BLEND_OPAQUE = 4u;
const BLEND_FACTORS = 5u;
// The pipeline has the factors.
const BLEND_BY_COLORS = 6u;

const FACING_VELOCITY = 1u;
const FACING_UP = 2u;
const FACING_FREE = 3u;

@group(0) @binding(0) var<uniform> the_views: array<ViewUniform, 2>;
@group(0) @binding(1) var<uniform> the_styles: array<StyleUniform, 2>;
@group(0) @binding(2) var clamping_sampler: sampler;
@group(0) @binding(3) var material_sampler: sampler;
@group(0) @binding(4) var scene_colors: texture_2d<f32>;
@group(1) @binding(0) var the_sheet: texture_2d_array<f32>;

// By the bits, since a driver may take a comparison with NaN to be true.
fn motes_is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

fn unit_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let size = length(vector);
    return select(otherwise, vector / size, size > 0.0 && motes_is_finite(size));
}

// The way in which the camera looks at an offset from the eye, of any length.
fn line_of_sight(offset: vec3f) -> vec3f {
    return select(the_view.forward, offset, the_view.is_perspective != 0u);
}

// A camera with no limit on depth sees what lies past the range of the depth buffer.
fn within_depth_range(clip: vec4f) -> vec4f {
    let z = select(clip.z, saturate(clip.z), the_view.clamps_depth != 0u);
    return vec4f(clip.xy, z, clip.w);
}

var<private> the_view: ViewUniform;
var<private> the_style: StyleUniform;

// Each stage calls this first. Both uniforms are given twice, so that they can be read by an index
// that only the device knows. Lavapipe 22 otherwise compiles the stage for each draw, and leaks it.
fn read_uniforms() {
    let first = the_styles[0].zero;
    the_view = the_views[first];
    the_style = the_styles[first];
}
