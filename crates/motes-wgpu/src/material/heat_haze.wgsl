// Hot air, which shifts what is seen through it. The particle's colour is not used, so a clear one
// hides it from a renderer that lacks this material.

struct Values {
    // The greatest shift, as a share of the particle's size.
    haze: f32,
    // In seconds. It moves the ripples.
    age: f32,
}

fn material(particle: Particle, values: Values) -> vec4f {
    let place = particle.uv * vec2f(4.0, 7.0) + vec2f(0.0, values.age * 2.0);
    let ripple = vec2f(noise(place), noise(place + 40.0)) * 2.0 - 1.0;
    let reach = values.haze * particle.frame_pixels.x * particle.texel.a;
    let behind = scene_color(particle.pixel + ripple * reach);
    // Where it shifts nothing, it leaves what was drawn since the scene was copied.
    return vec4f(behind.rgb, behind.a * saturate(abs(reach)));
}
