// The scene's depth, with one sample in a pixel.

// Not a depth texture, since GLSL cannot load from those.
@group(0) @binding(5) var scene_depths: texture_2d<f32>;

fn scene_depth_sample(pixel: vec2i, index: i32) -> f32 {
    return textureLoad(scene_depths, min(pixel, vec2i(textureDimensions(scene_depths)) - 1), 0).x;
}
