// A puff that the scene's light shades as a lumpy ball. Its texture's alpha is its thickness.

// How far towards the light, in frames, the smoke that shadows a place is looked for.
const SHADOW_REACH = 0.09;

fn material(particle: Particle) -> vec4f {
    let light = scene_light();
    let outwards = (particle.uv - 0.5) * vec2f(2.0, -2.0);
    let bulge = sqrt(max(1.0 - dot(outwards, outwards), 0.05));
    let normal = normalize(particle.right * outwards.x + particle.up * outwards.y + particle.normal * bulge);
    // Light wraps round smoke further than round a solid.
    let facing = smoothstep(-0.35, 1.0, dot(normal, light.direction));

    let towards = vec2f(dot(light.direction, particle.right), -dot(light.direction, particle.up));
    let in_the_way = texel_at(particle.uv + towards * SHADOW_REACH).a - particle.texel.a;
    let unshadowed = min(exp(-2.5 * in_the_way), 1.3);

    // Light from behind shines through where it is thin.
    let behind = saturate(-dot(particle.normal, light.direction));
    let through = behind * behind * exp(-4.0 * particle.texel.a);

    let color = plain(particle);
    return vec4f(lit_by(color.rgb, light.ambient + light.color * (facing * unshadowed + through)), color.a);
}
