//! The built-in materials.

use image::RgbaImage;

use crate::materials::{CENTER, one};
use crate::stage::SIZE;

#[test]
fn lit_smoke_is_brighter_towards_the_light_however_it_is_turned() {
    for rotation in [0, 2] {
        let mut stage = one(&format!(
            "draw sprite(texture: disc, material: lit_smoke) {{ rotation = {rotation} }}"
        ));
        for side in [-1, 1] {
            stage.settings.light_direction = [side as f32, 0.0, 0.2];
            let drawn = stage.wgpu();
            let [near, far] = [side, -side]
                .map(|side| drawn[(CENTER.0.wrapping_add_signed(15 * side), CENTER.1)][0]);
            assert!(near > far + 60, "{near} {far}");
        }
    }
}

fn count(picture: &RgbaImage, chosen: impl Fn([u8; 4]) -> bool) -> usize {
    picture.pixels().filter(|pixel| chosen(pixel.0)).count()
}

#[test]
fn a_dissolving_sprite_goes_from_whole_to_gone_with_a_glowing_rim() {
    let [whole, early, late, gone] = [0.0, 0.5, 0.75, 1.0].map(|burn| {
        let mut stage = one(&format!(
            "draw sprite(texture: square, material: dissolve, send: [burn, glow, pattern]) {{
                color = #00ff00; burn = {burn}; glow = vec4(1, 0, 0, 1); pattern = 0.3 }}"
        ));
        stage.settings.background = [0.0, 0.0, 1.0, 1.0];
        let drawn = stage.wgpu();
        (
            count(&drawn, |[_, _, blue, _]| blue < 128),
            count(&drawn, |[red, ..]| red > 128),
        )
    });
    assert_eq!([whole, gone], [(48 * 48, 0), (0, 0)]);
    assert!(
        whole.0 > early.0 && early.0 > late.0 && early.1 > 20,
        "{early:?} {late:?}"
    );
}

#[test]
fn heat_haze_shifts_what_is_behind_it_and_nothing_else() {
    let draw = |haze: f32| {
        one(&format!(
            "draw sprite(texture: \"quilt.png\") {{ size = 5 }}
            draw sprite(texture: square, material: heat_haze, send: [haze, age]) {{ color.a = 0; haze = {haze} }}
            draw sprite(texture: square) {{ size = 0.5 }}"
        ))
        .wgpu()
    };
    let (still, shifted) = (draw(0.0), draw(0.2));
    let moved = still
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| shifted[(x, y)] != *pixel);
    let reaches = Vec::from_iter(moved.map(|(x, y, _)| {
        (2 * x + 1)
            .abs_diff(SIZE[0])
            .max((2 * y + 1).abs_diff(SIZE[1]))
    }));
    assert!(reaches.len() > 300);
    assert!(reaches.iter().all(|reach| (12..48).contains(reach)));
}
