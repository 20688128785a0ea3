//! The sample effects that use grids do what they say.

use glam::Vec3;

use crate::run::Run;
use crate::{DT, overruns};

const BOIDS: &str = include_str!("../../../motes-syntax/tests/syntax/samples/boids.motes");
const COLOR_COPY: &str =
    include_str!("../../../motes-syntax/tests/syntax/samples/color_copy.motes");

fn vectors(run: &Run, path: &str) -> Vec<Vec3> {
    run.vectors(path).into_iter().map(Vec3::from).collect()
}

#[test]
fn each_small_particle_takes_the_colour_of_the_closest_big_one_in_its_cell() {
    let mut run = Run::new(COLOR_COPY);
    let (mut coloured, mut blank) = (0, 0);
    for _ in 0..3 {
        run.step(11, 0.1);
        let (big, colors) = (
            vectors(&run, "big.position"),
            run.read::<[f32; 4]>("big.color"),
        );
        let cell = |p: Vec3| p.cmpge(Vec3::ZERO);
        let elders = |k: usize| {
            big[..k]
                .iter()
                .filter(|&&p| cell(p) == cell(big[k]))
                .count()
        };
        let added: Vec<_> = (0..5).map(|k| elders(k) < 4).collect();
        assert_eq!(run.read::<bool>("big.added"), added);

        let small = vectors(&run, "small.position");
        assert_eq!(small.len(), 1500);
        for (p, color) in small.into_iter().zip(run.read::<[f32; 4]>("small.color")) {
            let mates = (0..5).filter(|&k| added[k] && cell(big[k]) == cell(p));
            let closest = mates.min_by_key(|&k| big[k].distance(p).to_bits());
            assert_eq!(color, closest.map_or([0.0; 4], |k| colors[k]));
            *closest.map_or(&mut blank, |_| &mut coloured) += 1;
        }
    }
    assert!(coloured > 1000 && blank > 1000, "{coloured} and {blank}");
}

/// The velocity of a bird after a step of `boids.motes`, in a room this wide.
fn steered(bird: usize, places: &[Vec3], velocities: &[Vec3], room: f32) -> Vec3 {
    let (place, mut velocity) = (places[bird], velocities[bird]);
    let in_sight = (0..places.len()).filter(|&k| k != bird && places[k].distance(place) <= 2.0);
    let seen = in_sight.clone().count() as f32;
    if seen > 0.0 {
        let heading: Vec3 = in_sight.clone().map(|k| velocities[k]).sum();
        let middle: Vec3 = in_sight.clone().map(|k| places[k]).sum();
        let aways = in_sight.map(|k| place - places[k]);
        let push: Vec3 = aways.map(|away| away / (away.dot(away) + 0.01)).sum();
        velocity +=
            ((heading / seen - velocity) * 1.5 + (middle / seen - place) * 0.8 + push * 3.0) * DT;
    }
    let wall = Vec3::splat(room / 2.0);
    (velocity - (place - place.clamp(-wall, wall)) * 4.0 * DT).clamp_length(3.0, 7.0)
}

#[test]
fn birds_steer_by_all_those_in_sight() {
    let mut run = Run::new(BOIDS);
    run.set("birds", 600).set("room", 9).step(1, DT);
    for _ in 0..3 {
        let [places, velocities] =
            ["bird.position", "bird.velocity"].map(|path| vectors(&run, path));
        let after = vectors(run.step(1, DT), "bird.velocity");
        assert_eq!(after.len(), 600);
        for (bird, got) in after.into_iter().enumerate() {
            let expected = steered(bird, &places, &velocities, 9.0);
            assert!(got.distance(expected) < 1e-4, "{got} is not {expected}");
        }
    }
    assert_eq!(overruns(&run), 0);
}
