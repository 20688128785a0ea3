//! Mangled effects get messages or run alike on each back end. They never panic.

use motes::{Effect, Limits, Severity};

use crate::run::Run;
use crate::samples::SAMPLES;

/// The parts of the language that the samples leave out.
const MEDLEY: &str = "
    const STEPS = 3
    param turns: int = 4 in 0..9
    var beat = vec2(0)
    effect { y_down: true, max_step: 0.05 }
    fn pulse(rate = 2) -> float { private var phase = 0; phase += rate * dt; sin(phase) }
    fn wander(by: vec3, most = STEPS) -> bool {
        attr tired = false
        private attr left: int = 5
        for i in 0..most { if left == 0 { return tired }; left -= 1; if i > turns { break }; position += by }
        camera.sees(position) || left % 2 == 1
    }
    update { beat.y = pulse(); if time > 9 { stop() } }
    emitter a {
        space: local, capacity: 20 + turns, duration: 1, loop: true
        spawn burst(3, every: 0.1) { size = float(nth) / total; lifetime = random(0.1, 0.3) }
        update { if wander(curl_noise(position)) { signal seen } else if age > 0.2 { kill } }
        draw sprite(where: !tired, snap: 0.5, sort: depth) { self.size = smooth_curve(life, 0: beat.y, 1: 2) }
    }
    emitter b {
        spawn distance(2) on a { color = source.color }
        spawn burst(source.id & 3) on a.seen { velocity = to_local(origin).zyx }
        draw sprite(facing: free) { frame = index }
    }
    fn spare(x: float) { heat = x * beat.x }";

/// The same for particles that see each other.
const CROWD: &str = "
    param side = 4 in 1..9
    grid near of a { cell_size: 0.5, where: id % 3 != 0 }
    grid boxes of b { size: vec3(side), cells: vec3(2, 3, 1), center: origin, max_per_cell: 2 }
    fn closest(g: grid, of: emitter) -> int { of[g.nearest(position, 2).index].id + of.count }
    emitter a {
        space: local
        spawn burst(9, every: 0.1) { position = boxes.point(in_box(1)); size = a.by_id(id - 9).size }
        repeat 2 {
            stage push {
                for other in near.within(position, 1) { if other.id == id { continue }; velocity += other.velocity }
            }
            repeat 3 { stage cull { if boxes.count(boxes.cell(position)) > 3 { kill } } }
        }
        draw sprite(where: near.holds(index), copies: 2) { frame = closest(near, a) + copy }
    }
    emitter b of a {
        spawn burst(1) on a.birth { position = boxes.unit(position) }
        update { for one in a { for two in boxes.in_cell(one.position) { if two.valid { break }; signal met } } }
        draw trail(seconds: 0.2) { size = boxes.slot(boxes.linear(near.coords(position)), 1) }
    }";

/// Words, and each other character by itself.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts: Vec<_> = text
        .match_indices(|c| !is_word(c))
        .flat_map(|(at, found)| [at, at + found.len()])
        .collect();
    starts.dedup();
    starts
        .windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

#[test]
fn mangled_effects() {
    assert!(try_out(CROWD));
    let samples = SAMPLES.into_iter().chain([MEDLEY; 5]).chain([CROWD; 3]);
    let samples: Vec<_> = samples.map(tokens).collect();
    let is_word = |token: &&str| token.starts_with(char::is_alphanumeric);
    let extra = [
        "0",
        "-1",
        "1e38",
        "2147483647",
        "true",
        "UP",
        "color",
        "continue",
        "int",
        "source",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut ran, mut refused) = (0, 0);
    for _ in 0..2500 {
        let sample = rng.choice(&samples).unwrap();
        let mut mangled = sample.clone();
        for _ in 0..rng.usize(1..3) {
            // Most edits swap a word for a word, and so get past the parser.
            let any = rng.u8(..5) == 0;
            let mut pick = || {
                std::iter::repeat_with(|| rng.usize(..sample.len()))
                    .find(|&k| any || is_word(&sample[k]))
            };
            let (to, from) = (pick().unwrap(), pick().unwrap());
            mangled[to] = if rng.u8(..3) == 0 {
                rng.choice(extra).unwrap()
            } else {
                sample[from]
            };
        }
        let text = mangled.concat();
        match std::panic::catch_unwind(|| try_out(&text)) {
            Ok(true) => ran += 1,
            Ok(false) => refused += 1,
            Err(_) => panic!("{text}"),
        }
    }
    assert!(
        ran > 100 && refused > 1000,
        "{ran} ran and {refused} were refused"
    );
}

fn try_out(text: &str) -> bool {
    let effect = match Effect::parse(text) {
        Ok(effect) => effect,
        Err(error) => {
            assert!(
                error
                    .diagnostics()
                    .iter()
                    .any(|d| d.severity() == Severity::Error)
            );
            return false;
        }
    };
    let mut limits = Limits::default();
    (limits.instance_particles, limits.particle_turns) = (100, 20);
    (limits.update_steps, limits.step_firings) = (4, 20);
    let mut run = Run::of(&effect, [1.0, 2.0, 3.0]);
    run.worlds(|world| world.set_limits(limits)).step(3, 0.1);
    run.get(|instance| instance.hash());
    true
}
