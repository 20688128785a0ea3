// Smooth noise, for the built-in materials.

// From 0 to 1. Integers hash alike on every GPU.
fn lattice_value(cell: vec2f) -> f32 {
    let whole = bitcast<vec2u>(vec2i(cell));
    var bits = whole.x * 0x9e3779b1u + whole.y * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return f32(bits >> 16u) / 65535.0;
}

// From 0 to 1, with features about 1 apart.
fn noise(place: vec2f) -> f32 {
    let cell = floor(place);
    let share = smoothstep(vec2f(), vec2f(1.0), place - cell);
    let above = mix(lattice_value(cell), lattice_value(cell + vec2f(1.0, 0.0)), share.x);
    let below = mix(lattice_value(cell + vec2f(0.0, 1.0)), lattice_value(cell + 1.0), share.x);
    return mix(above, below, share.y);
}
