//! `motes render --renderer wgpu`, beside the software renderer.

use image::RgbaImage;

use crate::sandbox::Sandbox;

const GLOWS: &str = "
    view { ortho: 4, background: #203040, seconds: 0.1 }
    grid near of dot { cell_size: 1 }
    emitter dot {
        spawn burst(3) { position.x = nth - 0.9 }
        draw sprite(texture: \"red.png\") { size = 0.7; color.a = 0.5 }
        draw sprite(blend: add) { position.y = 1; size = 1.5; color = #4080ff; brightness = 3 }
    }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("glows.motes", GLOWS);
    sandbox.write_image("red.png", [4, 4], [255, 0, 0]);
    sandbox
}

/// The mean difference of the premultiplied bytes.
fn difference(one: &RgbaImage, other: &RgbaImage) -> f32 {
    let premultiplied = |picture: &RgbaImage| {
        let pixels = picture.pixels().map(|pixel| pixel.0.map(f32::from));
        let scaled = |[r, g, b, a]: [f32; 4]| [r * a / 255.0, g * a / 255.0, b * a / 255.0, a];
        Vec::from_iter(pixels.flat_map(scaled))
    };
    assert_eq!(one.dimensions(), other.dimensions());
    let pairs = premultiplied(one).into_iter().zip(premultiplied(other));
    pairs.map(|(a, b)| (a - b).abs()).sum::<f32>() / one.len() as f32
}

#[test]
fn each_option_changes_the_picture_as_it_does_in_software() {
    let sandbox = sandbox();
    let mut earlier: Vec<RgbaImage> = Vec::new();
    for arguments in [
        "glows.motes",
        "glows.motes --transparent",
        "glows.motes --background '#c0a060'",
        "glows.motes --overlay grids,bounds",
        "glows.motes --zoom 10",
        "torch.psi --seconds 0.5",
    ] {
        let [software, wgpu] = ["software", "wgpu"]
            .map(|name| sandbox.picture(&format!("{arguments} --size 97x63 --renderer {name}")));
        let apart = difference(&software, &wgpu);
        assert!(apart < 0.25, "{arguments}: {apart}");
        assert!(
            earlier.iter().all(|other| difference(other, &wgpu) > 1.0),
            "{arguments}"
        );
        earlier.push(wgpu);
    }
}

#[test]
fn an_exr_file_has_the_same_light_from_either_renderer() {
    let sandbox = sandbox();
    let [software, wgpu] = ["software", "wgpu"].map(|name| {
        sandbox.ok(&format!(
            "render glows.motes --size 97x63 --transparent --renderer {name} -o out.exr"
        ));
        let image = exr::prelude::read_first_rgba_layer_from_file(
            sandbox.path("out.exr"),
            |_, _| Vec::new(),
            |values: &mut Vec<f32>, place, (r, g, b, a)| {
                values.resize(97 * 63 * 4, 0.0);
                values[(place.y() * 97 + place.x()) * 4..][..4].copy_from_slice(&[r, g, b, a]);
            },
        );
        image.unwrap().layer_data.channel_data.pixels
    });
    assert!(
        wgpu.iter().any(|&light| light > 2.0),
        "it is not tone mapped"
    );
    for (software, wgpu) in software.into_iter().zip(wgpu) {
        assert!(
            (software - wgpu).abs() <= 0.01 + 0.02 * software,
            "{software} {wgpu}"
        );
    }
}

#[test]
fn a_frame_of_a_sequence_does_not_depend_on_those_before_it() {
    let sandbox = sandbox();
    let render = "render preset:explosion --size 64x36 --seconds 0.2 --renderer wgpu";
    sandbox.ok(&format!("{render} -o f%02d.png"));
    sandbox.ok(&format!("{render} -o last.png"));
    assert_eq!(sandbox.read("last.png"), sandbox.read("f11.png"));
    assert_ne!(sandbox.read("f10.png"), sandbox.read("f11.png"));
}

#[test]
fn it_alone_draws_materials() {
    let sandbox = Sandbox::empty();
    let [software, wgpu] = ["", "--renderer wgpu"].map(|choice| {
        sandbox.picture(&format!(
            "preset:chimney --size 96x54 --seconds 0.1 {choice}"
        ))
    });
    assert!(difference(&software, &wgpu) > 1.0);
}

#[test]
fn either_renderer_draws_particles_of_the_gpu_as_it_does_those_of_the_cpu() {
    let sandbox = Sandbox::empty();
    for renderer in ["software", "wgpu"] {
        let render = |options| {
            sandbox.picture(&format!(
                "preset:fountain --size 96x54 --renderer {renderer} {options}"
            ))
        };
        let on_cpu = render("--seconds 0.5");
        assert!(difference(&on_cpu, &render("--seconds 0.5 --backend gpu")) < 0.01);
        assert!(difference(&on_cpu, &render("--seconds 0.5 --backend gpu --seed 1")) > 0.03);
    }
}
