// As `plain.wgsl`, with a material's values. `material/interface.rs` writes `shade_particle`.

struct Sent {
    @location(10) value_0: vec4f,
    @location(11) value_1: vec4f,
    @location(12) value_2: vec4f,
    @location(13) value_3: vec4f,
    @location(14) value_4: vec4f,
    @location(15) value_5: vec4f,
}

fn with_values(sent: Sent) -> Varyings {
    var out: Varyings;
    out.value_0 = sent.value_0;
    out.value_1 = sent.value_1;
    out.value_2 = sent.value_2;
    out.value_3 = sent.value_3;
    out.value_4 = sent.value_4;
    out.value_5 = sent.value_5;
    return out;
}
