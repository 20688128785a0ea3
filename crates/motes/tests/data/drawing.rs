//! Drawings that show data parameters.

use motes::{BuiltinTexture, Camera, Style, Texture};

use crate::support::{camera, whole};
use crate::{Run, square, white};

/// The style and the length of each batch.
fn batches(run: &mut Run) -> Vec<(Style, usize)> {
    let batches = run.world.draw(whole(&camera()));
    batches
        .map(|batch| (batch.style.clone(), batch.data.len()))
        .collect()
}

#[test]
fn instances_share_a_batch_only_while_they_share_a_texture() {
    let source = "param t: texture = star
        emitter p { spawn burst(2); draw sprite(texture: t, blend: add) }";
    let (one, other) = (white(1, 1), white(1, 1));
    for mut run in Run::keeping(source) {
        let handles = [(); 3].map(|()| run.duplicate());
        for (handle, image) in handles.into_iter().zip([&one, &one, &other]) {
            run.world
                .get_mut(handle)
                .unwrap()
                .set_data("t", image)
                .unwrap();
        }
        let textures = |run: &mut Run| {
            Vec::from_iter(
                batches(run)
                    .into_iter()
                    .map(|(style, count)| (style.texture, count)),
            )
        };
        let star = Texture::Builtin(BuiltinTexture::Star);
        let [one, other] = [&one, &other].map(|image| Texture::Image(image.clone()));
        assert_eq!(
            textures(run.steps(1)),
            [(star.clone(), 2), (one, 4), (other, 2)]
        );
        assert_eq!(
            run.world.data_bytes(),
            0,
            "what is only drawn is not copied"
        );
        for handle in handles {
            run.world.get_mut(handle).unwrap().reset_data("t").unwrap();
        }
        assert_eq!(textures(&mut run), [(star, 8)]);
    }
}

#[test]
fn a_mesh_and_a_material_take_parameters_too() {
    let source = "param m: mesh; param t: texture; param smoke: texture = flake
        emitter p {
            spawn burst(1)
            draw mesh(file: m, texture: t, material: glass, textures: [ring, smoke, t])
            draw sprite(texture: t)
        }";
    let builtin = |textures: [BuiltinTexture; 3]| textures.map(Texture::Builtin);
    let (mesh, image) = (square(1.0), white(1, 1));
    for mut run in Run::keeping(source) {
        use BuiltinTexture::{Flake, Ring, Soft, Square};
        let [(solid, _), (flat, _)] = batches(run.steps(1)).try_into().unwrap();
        assert_eq!(solid.mesh.unwrap().triangles().len(), 12);
        assert_eq!(
            [solid.texture, flat.texture],
            [Square, Soft].map(Texture::Builtin)
        );
        assert_eq!(
            solid.material.unwrap().textures,
            builtin([Ring, Flake, Square])
        );

        run.get_mut().set_data("m", &mesh).unwrap();
        run.get_mut().set_data("t", &image).unwrap();
        let [(solid, _), (flat, _)] = batches(&mut run).try_into().unwrap();
        let (given, mut further) = (
            Texture::Image(image.clone()),
            builtin([Ring, Flake, Square]),
        );
        further[2] = given.clone();
        assert_eq!(solid.mesh.as_ref(), Some(&mesh));
        assert_eq!([&solid.texture, &flat.texture], [&given; 2]);
        assert_eq!(solid.material.unwrap().textures, further);
    }
}

#[test]
fn bounds_and_culling_follow_the_data() {
    // It sees y from about 4 to 6, and the particle is at zero.
    let camera = Camera::perspective([0.0, 5.0, 10.0], [0.0, 5.0, 0.0], 0.2, 1.0);
    let cases = [
        (
            "texture",
            "sprite(texture: d)",
            motes::Data::from(white(1, 12)),
        ),
        ("mesh", "mesh(file: d)", square(12.0).into()),
    ];
    for (ty, drawing, data) in cases {
        let source = format!("param d: {ty}; emitter p {{ spawn burst(1); draw {drawing} }}");
        for mut run in Run::keeping(&source) {
            assert!(run.steps(1).get().bounds().unwrap().max[0] < 1.0);
            assert_eq!(run.world.draw(&camera).len(), 0);
            run.get_mut().set_data("d", &data).unwrap();
            assert!(run.get().bounds().unwrap().max[0] >= 6.0);
            assert_eq!(run.world.draw(&camera).len(), 1);
        }
    }
}
