//! Defaults that come from files.
#![cfg(feature = "meshes")]

use std::io;

use motes::{Assets, Effect, ErrorKind, Texture, World, load_mesh, load_points};

use crate::support::{camera, whole};

struct Files;

impl Assets for Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(match name {
            "fx/leg.obj" => b"v 0 0 0\nv 4 0 0\nv 0 3 0\nf 1 2 3".into(),
            "fx/stops.json" => "\u{feff}[[1, 2, 3],\r\n [4, 5, 6.5]]".into(),
            // A TGA of 2 × 1 texels.
            "fx/two.tga" => [&[0, 0, 2][..], &[0; 9], &[2, 0, 1, 0, 24, 0], &[255; 6]].concat(),
            "fx/torn.obj" => b"v 0 0 0\nf 1 2 3".into(),
            "fx/flat.json" => b"[[1, 2, 3],\n[4, 5]]".into(),
            "fx/vast.json" => b"[[1, 2, 3], [4, 5, 1e39]]".into(),
            _ if name.starts_with("fx/empty.") => Vec::new(),
            _ => return Err(io::Error::new(io::ErrorKind::NotFound, "no such file")),
        })
    }
}

fn compile(source: &str) -> motes::Result<Effect> {
    Effect::builder()
        .name("fx/a.motes")
        .assets(&Files)
        .parse(source)
}

fn births(effect: &Effect) -> usize {
    let mut world = World::new();
    world.spawn(effect, [0.0; 3]).unwrap();
    world.update(0.1).unwrap();
    world.counts().alive
}

#[test]
fn defaults_are_read_beside_the_effect() {
    let source = r#"param m: mesh = "leg.obj"; param a: vec3[] = "stops.json"
        emitter p { spawn burst(m.area + a[1].z * 100) }"#;
    let effect = compile(source).unwrap();
    assert!(effect.asset_names().eq(["fx/leg.obj", "fx/stops.json"]));
    assert_eq!(births(&effect), 656);
    assert_eq!(
        load_mesh("fx/leg.obj", &Files).unwrap().extent(),
        [4.0, 3.0, 0.0]
    );
    assert_eq!(
        load_points("fx/stops.json", &Files).unwrap()[1],
        [4.0, 5.0, 6.5]
    );
}

#[test]
fn a_texture_is_decoded_only_if_the_effect_reads_it() {
    let drawn =
        r#"param t: texture = "host.ktx"; emitter p { spawn burst(1); draw sprite(texture: t) }"#;
    let mut world = World::new();
    world.spawn(&compile(drawn).unwrap(), [0.0; 3]).unwrap();
    world.update(0.1).unwrap();
    let batch = world.draw(whole(&camera())).next().unwrap();
    assert_eq!(batch.style.texture, Texture::Asset("fx/host.ktx".into()));

    match compile(r#"param t: texture = "two.tga"; emitter p { spawn burst(t.count + t.size.y) }"#)
    {
        Ok(effect) => assert!(cfg!(feature = "images") && births(&effect) == 3),
        Err(error) => {
            assert!(!cfg!(feature = "images") && error.to_string().contains("`images` feature"))
        }
    }
}

#[test]
fn a_bad_file_gets_one_error_with_its_name_and_the_cause() {
    for (ty, name, cause) in [
        ("mesh", "torn.obj", "line 2: a face names `v` number 2"),
        ("mesh", "empty.obj", "no triangles"),
        ("mesh", "gone.glb", "no such file"),
        ("mesh", "two.tga", "must be an .obj"),
        ("vec3[]", "flat.json", "line 2"),
        ("vec3[]", "vast.json", "number"),
        ("vec3[]", "empty.json", "must be UTF-8 JSON"),
    ] {
        let source =
            format!("param d: {ty} = \"{name}\"; emitter p {{ spawn burst(d.count + d.count) }}");
        let error = compile(&source).unwrap_err();
        let [only] = error.diagnostics() else {
            panic!("{error}")
        };
        assert!(
            only.message().contains(&format!("`fx/{name}`: ")) && only.message().contains(cause),
            "{error}"
        );
    }
    let error = load_mesh("fx/torn.obj", &Files).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Load);
    assert!(
        error
            .to_string()
            .starts_with("cannot load fx/torn.obj: line 2")
    );
}
