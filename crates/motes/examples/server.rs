//! A game's server, which draws nothing: an effect decides where a grenade's fragments strike.
//!
//! A client that spawns it with the same seed, colliders and steps sees the very same fragments, so only the seed
//! need be sent. Run it with `cargo run -p motes --no-default-features --example server`.

use motes::{Collider, ColliderShape, Effect, OneThread, Value, World};

const GRENADE: &str = "
    export fragment.hit { hit_tag }

    emitter fragment {
        spawn burst(400) { velocity = on_sphere(1) * random(20, 40); lifetime = 0.5 }
        update { gravity(); collide_world() }
        draw sprite(blend: add) { size = 0.05 }
    }";

const PLAYERS: [(&str, [f32; 3]); 2] = [("near", [2.0, 1.0, 0.0]), ("far", [0.0, 1.0, 6.0])];
const TICK: f32 = 1.0 / 30.0;

/// How many fragments strike each player.
fn play(grenade: &Effect, seed: u32) -> motes::Result<[u32; 2]> {
    let mut world = World::builder().jobs(OneThread).build();
    for (tag, (_, place)) in (0..).zip(PLAYERS) {
        world.add_collider(Collider::new(ColliderShape::sphere(0.8)?, place).with_tag(tag))?;
    }
    let blast = world.spawn(grenade, [0.0, 1.0, 0.0])?;
    world.get_mut(blast)?.set_seed(seed);

    let mut hits = [0; 2];
    while world.is_alive(blast) {
        world.update(TICK)?;
        for event in world.exported() {
            if let Value::Int(player) = event.get("hit_tag")? {
                hits[player as usize] += 1;
            }
        }
    }
    Ok(hits)
}

fn main() -> motes::Result<()> {
    let grenade = Effect::parse(GRENADE)?;
    for ((name, _), hits) in PLAYERS.into_iter().zip(play(&grenade, 7)?) {
        println!("the {name} player is struck {hits} times");
    }
    Ok(())
}

#[test]
fn the_near_player_is_struck_more_and_a_client_agrees() {
    let grenade = Effect::parse(GRENADE).unwrap();
    let [near, far] = play(&grenade, 7).unwrap();
    assert!(near > 2 * far && near > 8, "{near}, {far}");
    assert_eq!(play(&grenade, 7).unwrap(), [near, far]);
}
