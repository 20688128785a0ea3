//! A whole host in one page: it carries a torch across the screen, and draws it as text.
//!
//! Run it with `cargo run -p motes --example terminal`.

use motes::{Axes, BatchData, Batches, Camera, Effect, State, Units, World};

const TORCH: &str = "
    param wind = vec3(0)

    emitter flame {
        spawn rate(900) {
            position = in_sphere(0.15)
            velocity = in_cone(axis: UP, angle: 25deg) * random(1, 3)
            lifetime = random(0.4, 1.1)
        }
        update { drag(1, wind: wind) }
        draw sprite(blend: add) { color.a = 1 - life }
    }";

const COLUMNS: usize = 72;
const ROWS: usize = 16;
/// A character is this many pixels wide, and twice as high.
const CELL: f32 = 8.0;
const DT: f32 = 1.0 / 60.0;

fn main() -> motes::Result<()> {
    // The effect is in metres with y up. This host counts pixels, with y down.
    let mut world = World::builder()
        .units(Units::new(Axes::YDown, 100.0)?)
        .build();
    let camera = Camera::screen(COLUMNS as f32 * CELL, ROWS as f32 * 2.0 * CELL);

    let torch = world.spawn(&Effect::parse(TORCH)?, [80.0, 230.0, 0.0])?;
    world.get_mut(torch)?.set("wind", [-0.5, 1.0, 0.0])?;

    // The world removes the torch once it is stopped and its last particle has died.
    let mut frame = 0;
    while let Ok(mut instance) = world.get_mut(torch) {
        frame += 1;
        if frame == 130 {
            instance.stop();
        } else if instance.state() == State::Playing {
            instance.move_to([80.0 + 3.0 * frame as f32, 230.0, 0.0])?;
        }
        world.update(DT)?;
        if frame % 50 == 0 {
            println!("frame {frame}: {} particles", world.counts().alive);
            println!("{}", picture(world.draw(&camera)));
        }
    }
    Ok(())
}

/// Adds up the light that falls in each character.
fn picture(batches: Batches) -> String {
    const SHADES: &[u8] = b" .:+*#@";
    let mut light = [[0.0f32; COLUMNS]; ROWS];
    for batch in batches {
        let BatchData::Sprites(sprites) = batch.data else {
            continue;
        };
        for sprite in sprites.instances {
            let [x, y, _] = sprite.position;
            let (column, row) = (x / CELL, y / (2.0 * CELL));
            if (0.0..COLUMNS as f32).contains(&column) && (0.0..ROWS as f32).contains(&row) {
                light[row as usize][column as usize] += sprite.rgba()[3];
            }
        }
    }
    let shade = |light: f32| char::from(SHADES[(light.ceil() as usize).min(SHADES.len() - 1)]);
    light
        .map(|row| String::from_iter(row.map(shade)))
        .join("\n")
}
