// Holes that open and spread, with a glowing rim and a charred band beyond it.

// How wide the rim and the band are, as shares of `burn`.
const RIM = 0.05;
const CHAR = 0.16;

struct Values {
    // From 0, which is whole, to 1, which is gone.
    burn: f32,
    // The colour of the rim, with its brightness in alpha.
    glow: vec4f,
    // Chooses the pattern.
    pattern: f32,
}

fn material(particle: Particle, values: Values) -> vec4f {
    let place = particle.uv + values.pattern * vec2f(17.0, 31.0);
    let fuel = 0.6 * noise(place * 3.0) + 0.28 * noise(place * 7.0) + 0.12 * noise(place * 17.0);
    let left = fuel - mix(-CHAR, 1.0, values.burn);
    let color = plain(particle);
    let rim = 1.0 - smoothstep(0.0, RIM, left);
    let shown = color.rgb * smoothstep(0.0, CHAR, left) + to_target_space(values.glow.rgb) * values.glow.a * rim;
    return vec4f(shown, color.a * saturate(left / max(fwidth(fuel), 1e-6)));
}
