// What stands in for a material when there is none.

struct Sent {
    // WGSL has no empty structures.
    @location(10) unused: f32,
}

fn with_values(sent: Sent) -> Varyings {
    return Varyings();
}

fn shade_particle(particle: Particle, in: Varyings) -> vec4f {
    return plain(particle);
}
