// Holes that open and spread, with a glowing rim and a charred band beyond it.

// How wide the rim and the band are, as shares of `burn`.
const RIM = 0.07;
const CHAR = 0.3;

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
    let octaves = 0.68 * noise(place * 2.0) + 0.23 * noise(place * 5.0) + 0.09 * noise(place * 13.0);
    // A sum of noises keeps near a half, so it is spread out to burn at an even pace.
    let fuel = smoothstep(0.1, 0.9, octaves);
    let left = fuel - mix(-CHAR, 1.0, values.burn);
    let color = plain(particle);
    let rim = 1.0 - smoothstep(0.0, RIM, left);
    let unburnt = smoothstep(0.0, CHAR, left);
    let shown = color.rgb * unburnt * unburnt + to_target_space(values.glow.rgb) * values.glow.a * rim * rim;
    return vec4f(shown, color.a * saturate(left / max(fwidth(fuel), 1e-6)));
}
