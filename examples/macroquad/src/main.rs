//! A 2D game's effects in macroquad: a fire follows the mouse, and a click sets off a blast.
//!
//! Run it with `cargo run --release` in this folder.

use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use motes::{Axes, Blend, Preset, Triangles, Units, World};

const PIXELS_TO_A_METRE: f32 = 100.0;
/// macroquad draws only so many vertices at once.
const CORNERS_AT_ONCE: usize = 3 * 1000;

#[macroquad::main("Motes")]
async fn main() -> motes::Result<()> {
    let [flame, blast] = ["flame", "explosion"].map(|name| Preset::named(name)?.compile());
    let (flame, blast) = (flame?, blast?);
    let mut world = World::builder()
        .units(Units::new(Axes::YDown, PIXELS_TO_A_METRE)?)
        .build();
    let torch = world.spawn(&flame, [0.0; 3])?;
    let mut painter = Painter::new();

    while !is_key_pressed(KeyCode::Escape) {
        let (x, y) = mouse_position();
        world.get_mut(torch)?.move_to([x, y, 0.0])?;
        if is_mouse_button_pressed(MouseButton::Left) {
            world.spawn(&blast, [x, y, 0.0])?;
        }
        world.update(get_frame_time())?;

        clear_background(Color::from_hex(0x0c0c14));
        painter.draw(&mut world)?;
        next_frame().await;
    }
    Ok(())
}

struct Painter {
    additive: Material,
    textures: HashMap<u64, Texture2D>,
    triangles: Triangles,
}

impl Painter {
    fn new() -> Self {
        Self {
            additive: additive_material(),
            textures: HashMap::new(),
            triangles: Triangles::default(),
        }
    }

    fn draw(&mut self, world: &mut World) -> motes::Result<()> {
        let camera = motes::Camera::screen(screen_width(), screen_height());
        for batch in world.draw(&camera) {
            let Some(image) = motes::texture_image(&batch.style.texture) else {
                continue;
            };
            let upload =
                || Texture2D::from_rgba8(image.width() as u16, image.height() as u16, image.rgba());
            let texture = self.textures.entry(image.id()).or_insert_with(upload);
            if batch.style.blend == Blend::Add {
                gl_use_material(&self.additive);
            }
            self.triangles.fill(&batch, &camera, screen_height())?;
            for indices in self.triangles.indices.chunks(CORNERS_AT_ONCE) {
                let vertices = indices.iter().map(|&index| {
                    let it = self.triangles.vertices[index as usize];
                    Vertex::new(
                        it.position[0],
                        it.position[1],
                        0.0,
                        it.uv[0],
                        it.uv[1],
                        it.srgb.into(),
                    )
                });
                draw_mesh(&Mesh {
                    vertices: vertices.collect(),
                    indices: (0..indices.len() as u16).collect(),
                    texture: Some(texture.clone()),
                });
            }
            gl_use_default_material();
        }
        Ok(())
    }
}

/// macroquad's plain shader, with another blend.
fn additive_material() -> Material {
    let vertex = "#version 100
        attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
        uniform mat4 Model; uniform mat4 Projection;
        varying mediump vec2 uv; varying lowp vec4 color;
        void main() { gl_Position = Projection * Model * vec4(position, 1); uv = texcoord; color = color0 / 255.0; }";
    let fragment = "#version 100
        uniform sampler2D Texture;
        varying mediump vec2 uv; varying lowp vec4 color;
        void main() { gl_FragColor = color * texture2D(Texture, uv); }";
    let source = BlendFactor::Value(BlendValue::SourceAlpha);
    let pipeline_params = PipelineParams {
        color_blend: Some(BlendState::new(Equation::Add, source, BlendFactor::One)),
        ..Default::default()
    };
    let params = MaterialParams {
        pipeline_params,
        ..Default::default()
    };
    load_material(ShaderSource::Glsl { vertex, fragment }, params).expect("the shader is sound")
}
