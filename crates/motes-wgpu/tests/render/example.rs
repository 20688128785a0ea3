//! The example of a host with its own scene.

#[path = "../../examples/courtyard/blocks.rs"]
mod blocks;
#[path = "../../examples/courtyard/courtyard.rs"]
mod courtyard;
#[path = "../../examples/courtyard/screen.rs"]
pub mod screen;

use motes::{BatchData, World};

use crate::harness::gpu;
use crate::picture::{greatest_difference, keep};
use crate::stage::gpu_world;
use courtyard::Courtyard;

fn after_two_seconds(world: World) -> Courtyard {
    let mut courtyard = Courtyard::new(gpu(), world, [320, 180]).unwrap();
    (0..60).for_each(|_| courtyard.world.update(1.0 / 30.0).unwrap());
    courtyard
}

#[test]
fn sparks_stay_above_the_ground_of_the_courtyard() {
    let mut courtyard = after_two_seconds(World::new());
    let mut heights = Vec::new();
    for batch in courtyard.world.draw(motes::View::new(&courtyard.camera)) {
        if let BatchData::Strips(sparks) = batch.data {
            let over_ground = (sparks.points.iter()).filter(|point| point.position[0] < 4.0);
            heights.extend(over_ground.map(|point| point.position[1]));
        }
    }
    // In two seconds they would have fallen 16 metres.
    assert!(heights.iter().any(|&height| height < 0.1));
    assert!(heights.iter().all(|&height| height > -0.01));
}

#[test]
fn mist_fades_into_the_courtyard_on_either_back_end() {
    for (name, world) in [
        ("courtyard", World::new()),
        ("courtyard-gpu", gpu_world(false)),
    ] {
        let mut courtyard = after_two_seconds(world);
        let soft = courtyard.draw().unwrap();
        courtyard.target.scene_depth = None;
        let hard = courtyard.draw().unwrap();
        keep(name, &[&soft, &hard]);
        let light =
            |picture: &image::RgbaImage| picture.iter().map(|&byte| u64::from(byte)).sum::<u64>();
        assert!(
            light(&soft) < light(&hard) && greatest_difference(&soft, &hard) > 20,
            "{name}"
        );
    }
}
