//! `render --overlay`.

use exr::prelude::read_first_rgba_layer_from_file;
use image::RgbaImage;

use crate::sandbox::{Sandbox, extent};

/// At 200 x 100, four cells of 40 pixels run from x = 20 to 180 and from y = 10 to 50. They hold
/// 0, 1, 4 and 5 particles, which are not drawn.
const ROW: &str = "
    view { target: vec3(0, -2, 0), ortho: 10, seconds: 0.1 }
    param cells = vec3(4, 1, 1)
    grid g of dot { size: vec3(16, 4, 4), cells: cells, max_per_cell: 4 }
    emitter dot {
        spawn burst(1) { position.x = -2 }
        spawn burst(4) { position.x = 2 }
        spawn burst(5) { position.x = 6 }
    }
    emitter mark {
        spawn burst(1) { position = vec3(5, -4, 0) }
        draw sprite(texture: square) { size = 1; color = #404040 }
    }";
const OPTIONS: &str = "--fps 10 --size 200x100";

fn sandbox(effect: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("e.motes", effect);
    sandbox
}

fn picture(effect: &str, options: &str) -> RgbaImage {
    sandbox(effect).picture(&format!("e.motes {OPTIONS} {options}"))
}

fn hue([red, green, blue, _]: [u8; 4]) -> &'static str {
    let brightest = red.max(green).max(blue);
    match [red, green, blue].map(|value| value > brightest / 4 * 3) {
        _ if brightest < 16 => "none",
        [true, false, false] => "red",
        [true, true, false] => "yellow",
        [true, false, true] => "magenta",
        [false, _, true] => "blue",
        [false, true, false] => "green",
        _ => "grey",
    }
}

/// The hue in each cell of [`ROW`], along this row of pixels.
fn hues(picture: &RgbaImage, y: u32) -> [&'static str; 4] {
    [40, 80, 120, 160].map(|x| hue(picture[(x, y)].0))
}

/// The edges of the pixels of one hue, above the legend.
fn place_of(picture: &RgbaImage, wanted: &str) -> Option<[u32; 4]> {
    let above = image::imageops::crop_imm(picture, 0, 0, 200, 90).to_image();
    extent(&above, |pixel| hue(pixel) == wanted)
}

#[test]
fn cells_have_the_colour_of_their_load() {
    let picture = picture(ROW, "--overlay grids");
    assert_eq!(hues(&picture, 20), ["none", "blue", "yellow", "red"]);
    // An edge is a pixel wide, and lies half outside.
    assert_eq!(place_of(&picture, "red"), Some([139, 9, 181, 51]));
    assert_eq!(hue(picture[(20, 30)].0), "grey");
    assert_eq!(place_of(&picture, "magenta"), None);
}

#[test]
fn with_no_cap_the_busiest_cell_is_the_top_of_the_scale() {
    let open = ROW.replace(
        "size: vec3(16, 4, 4), cells: cells, max_per_cell: 4",
        "cell_size: 4",
    );
    let picture = picture(&open, "--overlay grids");
    assert_eq!(hues(&picture, 20), ["none", "blue", "green", "yellow"]);
    assert_eq!(extent(&picture, |pixel| hue(pixel) == "red"), None);
}

#[test]
fn empty_cells_are_ruled() {
    let picture = picture(ROW, "--overlay grids --set cells=8,1,1");
    let around = [38, 40, 42].map(|x| hue(picture[(x, 30)].0));
    assert_eq!(around, ["none", "grey", "none"]);
}

#[test]
fn cells_follow_the_instance_in_a_y_down_effect() {
    let effect = format!("effect {{ y_down: true }}\n{ROW}");
    let picture = picture(&effect, "--overlay grids --at -1,-2");
    assert_eq!(place_of(&picture, "red"), Some([129, 29, 171, 71]));
}

#[test]
fn a_crowded_cell_shows_through_those_in_front_even_from_inside_the_grid() {
    for eye in [-30, -5] {
        let view = format!("eye: vec3({eye}, 0, 0), target: vec3(6, 0, 0)");
        let effect = ROW.replace("target: vec3(0, -2, 0), ortho: 10", &view);
        let picture = picture(&effect, "--overlay grids");
        // The cell's near face is at x = 4, and reaches 2 each way.
        let reach = 2.0 / (4 - eye) as f32 * 50.0 / 25f32.to_radians().tan();
        let expected = [100.0 - reach, 50.0 - reach, 100.0 + reach, 50.0 + reach];
        let found = place_of(&picture, "red").unwrap();
        for (found, expected) in found.into_iter().zip(expected) {
            assert!((found as f32 - expected).abs() <= 1.5, "{found} {expected}");
        }
    }
}

#[test]
fn one_crowded_cell_shows_among_millions() {
    let picture = picture(ROW, "--overlay grids --set cells=4096,4096,1");
    assert_eq!(place_of(&picture, "red"), Some([160, 29, 161, 30]));
}

#[test]
fn bounds_are_those_that_sim_reports() {
    let sandbox = sandbox(ROW);
    let bounds = &sandbox.json("sim e.motes --steps 1")["bounds"];
    let at = |corner: usize, axis: usize| bounds[corner][axis].as_f64().unwrap() * 10.0;
    let [left, right] = [0, 1].map(|corner| 100.0 + at(corner, 0));
    let [bottom, top] = [0, 1].map(|corner| 30.0 - at(corner, 1));
    let expected = [left - 0.5, top - 0.5, right + 1.5, bottom + 1.5].map(|edge| edge as u32);

    let alone = picture(ROW, "--overlay bounds");
    assert_eq!(place_of(&alone, "magenta"), Some(expected));
    assert_eq!(hues(&alone, 20), ["none"; 4]);
    assert_eq!(alone[(150, 70)].0, [0x40, 0x40, 0x40, 255]);

    let both = picture(ROW, "--overlay grids,bounds");
    assert_eq!(place_of(&both, "magenta"), Some(expected));
    assert_eq!(hues(&both, 20), ["none", "blue", "yellow", "red"]);
    assert_eq!(both, picture(ROW, "--overlay BOUNDS --overlay grids"));
}

#[test]
fn the_legend_gives_the_cap_and_the_first_count_over_it() {
    let picture = picture(ROW, "--overlay grids");
    let row = |y| (0..57).map(move |x| (x, y));
    let sign = |place| match picture[place].0 {
        [255, 255, 255, _] => '#',
        [0x18, 0x18, 0x18, _] => ' ',
        pixel => hue(pixel).chars().next().unwrap(),
    };
    let rows = Vec::from_iter((93..98).map(|y| String::from_iter(row(y).map(sign))));
    let expected = [
        "   #   bbbbbbggggggggggggyyyyyy  # #    rrrrrr  ###      ",
        "  ##   bbbbbbggggggggggggyyyyyy  # #    rrrrrr  #    #   ",
        "   #   bbbbbbggggggggggggyyyyyy  ###    rrrrrr  ### ###  ",
        "   #   bbbbbbggggggggggggyyyyyy    #    rrrrrr    #  #   ",
        "  ###  bbbbbbggggggggggggyyyyyy    #    rrrrrr  ###      ",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn each_format_has_the_overlay() {
    let sandbox = sandbox(ROW);
    let render = |name: &str, options: &str| {
        sandbox.ok(&format!("render e.motes -o {name} {OPTIONS} {options}"));
        sandbox.read(name)
    };
    for name in ["a.gif", "a.apng"] {
        assert_ne!(render(name, ""), render(name, "--overlay grids"), "{name}");
    }

    render("a.exr", "--overlay grids --transparent");
    let exr = read_first_rgba_layer_from_file(
        sandbox.path("a.exr"),
        |_, _| vec![[0.0; 4]; 200 * 100],
        |pixels, at, rgba: (f32, f32, f32, f32)| pixels[at.y() * 200 + at.x()] = rgba.into(),
    );
    let floats = exr.unwrap().layer_data.channel_data.pixels;
    let bytes = picture(ROW, "--overlay grids --transparent");
    assert_eq!(
        (floats[20 * 200 + 40], bytes[(40, 20)].0),
        ([0.0; 4], [0; 4])
    );
    let ([red, .., alpha], [red_byte, .., alpha_byte]) =
        (floats[20 * 200 + 160], bytes[(160, 20)].0);
    let encoded = 1.055 * (red / alpha).powf(1.0 / 2.4) - 0.055;
    assert_eq!(alpha_byte, 153);
    assert!((alpha - 0.6).abs() < 1e-3, "{alpha}");
    assert!(
        (encoded * 255.0 - f32::from(red_byte)).abs() < 1.0,
        "{red} {red_byte}"
    );
}

#[test]
fn extreme_grids_and_frames_are_drawn() {
    let sandbox = sandbox(
        "view { eye: vec3(1, 2, 3), target: vec3(0), seconds: 0.1 }
         param side = 1.0
         grid open of dot { cell_size: side, max_per_cell: side * 0.001 }
         grid boxed of dot { size: vec3(side), cells: vec3(3) }
         emitter dot {
             spawn burst(40) { position = on_sphere(pow(10, nth - 2)) }
             draw sprite { size = 0.1 }
         }",
    );
    for (side, size) in [
        ("0", 40),
        ("1e-30", 40),
        ("1e6", 40),
        ("3e38", 40),
        ("1", 1),
    ] {
        let options = format!("--fps 10 --size {size}x{size} --set side={side}");
        let picture = sandbox.picture(&format!("e.motes {options} --overlay grids,bounds"));
        assert_eq!(picture.dimensions(), (size, size));
    }
}

#[test]
fn an_unknown_overlay_is_refused_and_an_empty_one_is_explained() {
    let sandbox = Sandbox::new();
    let render = format!("render dots.motes -o a.png --seconds 0.1 {OPTIONS}");
    sandbox.fails(
        &format!("{render} --overlay grids,cells"),
        2,
        &["cells", "grids, bounds"],
    );
    let outcome = sandbox.ok(&format!("{render} --overlay grids"));
    assert!(outcome.stderr.contains("the effect has no `grid`"));
}
