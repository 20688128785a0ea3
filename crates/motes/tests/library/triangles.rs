//! What a host with no shader of ours is given.

use std::io;

use motes::{Assets, Camera, Effect, Handle, Image, Texture, Triangles, World, texture_image};

fn triangles(drawing: &str) -> Triangles {
    let source =
        format!("emitter a {{ spawn burst(2) {{ position.x = 2 * nth }}; draw {drawing} }}");
    let mut world = World::new();
    world
        .spawn(&Effect::parse(&source).unwrap(), [0.0; 3])
        .unwrap();
    world.update(0.01).unwrap();
    let (camera, mut triangles) = (
        Camera::orthographic([0.0, 0.0, 5.0], [0.0; 3], 10.0, 1.0),
        Triangles::default(),
    );
    // Twice, since each filling replaces the last.
    for _ in 0..2 {
        triangles
            .fill(&world.draw(&camera).next().unwrap(), &camera, 100.0)
            .unwrap();
    }
    triangles
}

#[test]
fn a_sprite_shows_its_cell_of_the_region() {
    let all = triangles(
        "sprite(region: vec4(64, 0, 64, 64), frames: vec2(2, 2)) { size = 2; frame = 7.5 }",
    );
    assert_eq!(all.indices[6..], [4, 5, 6, 4, 6, 7]);
    let [first, third] = [all.vertices[4], all.vertices[6]];
    assert_eq!((first.position, first.uv), ([1.0, 1.0, 0.0], [0.75, 0.25]));
    assert_eq!((third.position, third.uv), ([3.0, -1.0, 0.0], [1.0, 0.5]));
}

#[test]
fn a_point_is_sized_in_pixels_and_a_ribbon_in_units() {
    assert_eq!(
        triangles("point() { size = 20 }").vertices[0].position,
        [-1.0, 1.0, 0.0]
    );
    let ribbon = triangles("ribbon() { size = 1 }");
    assert_eq!(ribbon.indices.len(), ribbon.vertices.len());
    assert!(
        ribbon
            .vertices
            .iter()
            .any(|it| it.position == [2.0, 0.5, 0.0] && it.uv == [1.0, 0.0])
    );
}

#[test]
fn a_lit_mesh_has_its_light_in_its_colours() {
    let reds = |lit: bool| {
        let cubes = triangles(&format!("mesh(lit: {lit}) {{}}"));
        assert_eq!(cubes.indices.len(), 2 * 36);
        Vec::from_iter(cubes.vertices.iter().map(|it| it.color[0]))
    };
    assert!(reds(false).iter().all(|&red| red == 1.0));
    let front = 0.2 + 0.8 * 0.6 / 1.01f32.sqrt();
    assert!(reds(true).iter().any(|red| (red - front).abs() < 1e-5));
}

#[test]
fn bytes_are_srgb_and_added_light_keeps_its_hue() {
    let bytes = |blend: &str| {
        triangles(&format!(
            "sprite(blend: {blend}) {{ color = vec4(4, 0.864, 0, 0.2) }}"
        ))
        .vertices[0]
            .srgb
    };
    assert_eq!(bytes("alpha"), [255, 239, 0, 51]);
    assert_eq!(bytes("add"), [255, 128, 0, 102]);
}

#[test]
fn too_many_vertices_are_refused() {
    let source = "emitter a { spawn burst(100000); draw mesh(file: sphere) {} }";
    let (mut world, camera) = (World::new(), Camera::screen(9.0, 9.0));
    world
        .spawn(&Effect::parse(source).unwrap(), [0.0; 3])
        .unwrap();
    world.update(0.01).unwrap();
    let filled = Triangles::default().fill(&world.draw(&camera).next().unwrap(), &camera, 9.0);
    assert!(filled.unwrap_err().to_string().contains("limit"));
}

/// A host that decodes its own images.
struct Decoded(Image);

impl Assets for Decoded {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn image(&self, _: &str) -> Option<Image> {
        Some(self.0.clone())
    }
}

#[test]
fn a_file_is_a_name_unless_the_compiler_is_to_decode_it() {
    let assets = Decoded(Image::new(2, 1, vec![9; 8]).unwrap());
    let texture = |decodes: bool| {
        let builder = Effect::builder().assets(&assets).decode_textures(decodes);
        let effect =
            builder.parse(r#"emitter a { spawn burst(1); draw sprite(texture: "a.png") {} }"#);
        let mut world = World::new();
        let handle = world.spawn(&effect.unwrap(), [0.0; 3]).unwrap();
        assert!(
            world.is_alive(Handle::from_bits(handle.to_bits()))
                && !world.is_alive(Handle::from_bits(0))
        );
        world.update(0.01).unwrap();
        let style = world.draw(&Camera::screen(9.0, 9.0)).next().unwrap().style;
        (style.texture.clone(), style.texture_size())
    };
    assert_eq!(texture(false), (Texture::Asset("a.png".into()), None));
    assert_eq!(texture_image(&texture(true).0), Some(&assets.0));
    assert_eq!(texture(true).1, Some([2, 1]));
}
