// The scene's depth, with several samples in a pixel.

@group(0) @binding(5) var scene_depths: texture_multisampled_2d<f32>;

fn scene_depth_sample(pixel: vec2i, index: i32) -> f32 {
    let last = vec2i(textureDimensions(scene_depths)) - 1;
    return textureLoad(scene_depths, min(pixel, last), index).x;
}
