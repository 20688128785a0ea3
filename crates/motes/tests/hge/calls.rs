//! One test for each row of the table of HGE's calls in `docs/hge.md`, in its order.

use motes::psi::Options;
use motes::{Effect, Handle, Instance, State, Value, World};

use crate::{DT, EMITTER, compile, gap, quads, screen, sprites, steady};

const HOME: [f32; 3] = [100.0, 200.0, 0.0];
const AWAY: [f32; 3] = [500.0, 200.0, 0.0];

/// One system of [`steady`] particles at [`HOME`].
struct Scene {
    world: World,
    effect: Effect,
    handle: Handle,
}

impl Scene {
    fn stopped() -> Self {
        let (mut world, effect) = (World::new(), compile(&steady(), &Options::default()));
        let handle = world.spawn_stopped(&effect, HOME).unwrap();
        Self {
            world,
            effect,
            handle,
        }
    }

    /// After one step, with ten particles.
    fn running() -> Self {
        let mut scene = Self::stopped();
        scene.system().start();
        assert_eq!(scene.step(1), 10);
        scene
    }

    fn system(&mut self) -> Instance<&mut World> {
        self.world.get_mut(self.handle).unwrap()
    }

    fn spawn(&mut self) -> Handle {
        self.world.spawn(&self.effect, AWAY).unwrap()
    }

    /// Gives the particles alive in the whole world.
    fn step(&mut self, steps: usize) -> usize {
        (0..steps).for_each(|_| self.world.update(DT).unwrap());
        self.world.counts().alive
    }

    fn xs(&mut self) -> Vec<f32> {
        let positions = self
            .system()
            .attribute::<[f32; 3]>(EMITTER, "position")
            .unwrap();
        positions.iter().map(|position| position[0]).collect()
    }

    /// Checks that `change` maps the corners that are drawn, and leaves the simulation alone.
    fn check_drawing(&mut self, change: fn(&mut Self), scale: f32, offset: [f32; 2]) {
        let (xs, before) = (self.xs(), quads(&mut self.world).concat());
        change(self);
        let expected = before
            .iter()
            .enumerate()
            .map(|(k, x)| x * scale + offset[k % 2]);
        assert!(gap(&quads(&mut self.world).concat(), &Vec::from_iter(expected)) < 1e-3);
        assert_eq!(self.xs(), xs);
    }
}

/// Whether there are ten, all within HGE's jitter of `place`.
fn are_at(xs: &[f32], place: [f32; 3]) -> bool {
    gap(xs, &[place[0]; 10]) <= 2.0
}

/// Row: `new hgeParticleSystem`
#[test]
fn a_new_system_waits() {
    let mut scene = Scene::stopped();
    assert_eq!(scene.step(3), 0);
    assert!(scene.world.is_alive(scene.handle));
}

/// Row: `Fire`
#[test]
fn fire_restarts_the_time_and_keeps_particles_and_remainder() {
    let mut scene = Scene::stopped();
    scene.system().set("emission", 93.0).unwrap();
    scene.system().set("emission_time", 1.5 * DT).unwrap();
    for alive in [1, 3, 4] {
        scene.system().start();
        assert_eq!(scene.step(3), alive);
        assert_eq!(scene.system().state(), State::Stopped);
    }
}

/// Row: `FireAt`
#[test]
fn fire_at_spawns_nothing_along_the_way() {
    let mut scene = Scene::running();
    scene.system().start_at(AWAY).unwrap();
    scene.step(1);
    let xs = scene.xs();
    assert!(are_at(&xs[..10], HOME) && are_at(&xs[10..], AWAY));
}

/// Row: `Stop(false)`
#[test]
fn stop_lets_particles_live_on() {
    let mut scene = Scene::running();
    scene.system().stop();
    assert_eq!([scene.step(10), scene.step(1)], [10, 0]);
}

/// Row: `Stop(true)`
#[test]
fn stop_can_kill_the_particles() {
    let mut scene = Scene::running();
    scene.system().stop_and_clear();
    assert_eq!([scene.step(0), scene.step(1)], [0, 0]);
}

/// Row: `MoveTo(x, y, false)`
#[test]
fn move_to_spreads_births_along_the_way_unless_stopped() {
    let mut scene = Scene::running();
    scene.system().move_to(AWAY).unwrap();
    scene.step(1);
    let xs = scene.xs();
    assert!(are_at(&xs[..10], HOME));
    assert!(
        xs[10..]
            .iter()
            .filter(|x| (110.0..490.0).contains(*x))
            .count()
            >= 5
    );

    let mut scene = Scene::stopped();
    scene.system().move_to(AWAY).unwrap();
    scene.system().start();
    scene.step(1);
    assert!(are_at(&scene.xs(), AWAY));
}

/// Row: `MoveTo(x, y, true)`
#[test]
fn move_to_can_take_the_particles_along() {
    let mut scene = Scene::running();
    scene.system().carry_to(AWAY).unwrap();
    scene.step(1);
    let xs = scene.xs();
    assert!(are_at(&xs[..10], AWAY) && are_at(&xs[10..], AWAY));
}

/// Row: `Update`
#[test]
fn update_takes_one_step_of_one_system_however_long() {
    let mut scene = Scene::running();
    let other = scene.spawn();
    scene.system().update(0.5).unwrap();
    assert_eq!(scene.system().counts().alive, 300);
    assert_eq!(scene.world.get(other).unwrap().counts().born, 0);
}

/// Row: `Render`
#[test]
fn render_draws_one_system() {
    let mut scene = Scene::stopped();
    scene.system().start();
    scene.spawn();
    scene.step(1);
    let drawn = sprites(scene.system().draw(&screen()));
    assert!(are_at(
        &Vec::from_iter(drawn.iter().map(|sprite| sprite.position[0])),
        HOME
    ));
    assert!(drawn.iter().all(|sprite| sprite.size == 32.0));
}

/// Row: `Transpose`, `GetTransposition`
#[test]
fn transpose_moves_the_drawing() {
    let mut scene = Scene::running();
    scene.check_drawing(
        |scene| scene.system().set_draw_offset([7.0, -9.0, 0.0]).unwrap(),
        1.0,
        [7.0, -9.0],
    );
    assert_eq!(scene.system().draw_offset(), [7.0, -9.0, 0.0]);
}

/// Row: `SetScale`, `GetScale`
#[test]
fn set_scale_scales_the_drawing_but_not_its_offset() {
    let mut scene = Scene::running();
    let change = |scene: &mut Scene| {
        scene.system().set_draw_offset([7.0, -9.0, 0.0]).unwrap();
        scene.system().set_draw_scale(2.0).unwrap();
    };
    scene.check_drawing(change, 2.0, [7.0, -9.0]);
    assert_eq!(scene.system().draw_scale(), 2.0);
}

/// Row: `TrackBoundingBox`, `GetBoundingBox`
#[test]
fn the_bounding_box_holds_the_sprites() {
    assert_eq!(Scene::stopped().system().bounds(), None);
    let mut scene = Scene::running();
    let bounds = scene.system().bounds().unwrap();
    let corners = quads(&mut scene.world).concat();
    assert!(
        corners
            .chunks(2)
            .all(|xy| bounds.contains([xy[0], xy[1], 0.0]))
    );
    assert!(!bounds.contains([HOME[0] + 30.0, HOME[1], 0.0]));
}

/// Row: `GetParticlesAlive`
#[test]
fn get_particles_alive() {
    let mut scene = Scene::running();
    scene.step(20);
    assert_eq!(scene.system().counts().alive, 110);
}

/// Row: `GetAge`
#[test]
fn get_age_is_an_age_and_a_state() {
    let mut scene = Scene::running();
    scene.step(29);
    assert!((scene.system().age() - 0.5).abs() < 1e-5);
    assert_eq!(scene.system().state(), State::Playing);
    scene.system().stop();
    assert_eq!(scene.system().state(), State::Stopped);
    scene.step(11);
    assert_eq!(scene.system().state(), State::Finished);
}

/// Row: `GetPosition`
#[test]
fn get_position() {
    let mut scene = Scene::running();
    assert_eq!(scene.system().position(), HOME);
    scene.system().move_to(AWAY).unwrap();
    assert_eq!(scene.system().position(), AWAY);
}

/// Row: the `info` member
#[test]
fn info_is_the_parameters() {
    let mut scene = Scene::running();
    assert_eq!(scene.system().get("emission").unwrap(), Value::Float(600.0));
    scene.system().set("emission", 1200.0).unwrap();
    assert_eq!(scene.step(1), 30);
}

/// Row: copying a system
#[test]
fn a_copy_runs_on_alike_and_apart() {
    let mut scene = Scene::running();
    scene.system().set("emission", 100.0).unwrap();
    scene.step(1);
    let copy = scene.world.duplicate(scene.handle).unwrap();
    scene.step(4);
    assert_eq!(scene.world.get(copy).unwrap().hash(), scene.system().hash());
    scene.system().stop_and_clear();
    assert_eq!(scene.step(0), 18);
}

/// Row: `Random_Seed`
#[test]
fn random_seed_decides_the_particles() {
    let [first, again, other] = [5, 5, 6].map(|seed| {
        let mut scene = Scene::stopped();
        scene.system().set_seed(seed);
        scene.system().start();
        scene.step(1);
        scene.xs()
    });
    assert!(first == again && first != other);
}

/// Row: the manager's `SpawnPS`
#[test]
fn spawn_ps_has_no_limit_of_100() {
    let mut scene = Scene::stopped();
    for _ in 0..150 {
        scene.spawn();
    }
    assert_eq!(scene.step(1), 1500);
}

/// Row: the manager's `IsPSAlive`
#[test]
fn is_ps_alive_is_never_fooled_by_a_newer_system() {
    let mut scene = Scene::stopped();
    let old = scene.spawn();
    assert!(scene.world.is_alive(old));
    scene.world.kill(old);
    let new = scene.spawn();
    assert!(scene.world.is_alive(new) && !scene.world.is_alive(old));
}

/// Row: the manager's `KillPS`
#[test]
fn kill_ps_removes_one_system() {
    let mut scene = Scene::running();
    let other = scene.spawn();
    scene.step(1);
    assert!(scene.world.kill(other));
    assert_eq!(scene.step(0), 20);
}

/// Row: the manager's `KillAll`
#[test]
fn kill_all_removes_every_system() {
    let mut scene = Scene::running();
    scene.spawn();
    scene.world.kill_all();
    assert_eq!((scene.step(1), scene.world.handles().len()), (0, 0));
}

/// Row: the manager's `Update`
#[test]
fn the_managers_update_removes_finished_systems() {
    let mut scene = Scene::stopped();
    let [timed, endless] = [scene.spawn(), scene.spawn()];
    scene
        .world
        .get_mut(timed)
        .unwrap()
        .set("emission_time", 1.5 * DT)
        .unwrap();
    scene.step(11);
    assert!(scene.world.is_alive(timed));
    scene.step(1);
    assert!(!scene.world.is_alive(timed) && scene.world.is_alive(endless));
}

/// Row: the manager's `Render`
#[test]
fn the_managers_render_draws_every_system() {
    let mut scene = Scene::running();
    scene.spawn();
    scene.step(1);
    assert_eq!(sprites(scene.world.draw(&screen())).len(), 30);
}

/// Row: the manager's `Transpose`, `GetTransposition`
#[test]
fn the_managers_transpose_moves_present_and_future_systems() {
    let mut scene = Scene::running();
    scene.check_drawing(
        |scene| scene.world.set_draw_offset([40.0, 9.0, 0.0]).unwrap(),
        1.0,
        [40.0, 9.0],
    );
    assert_eq!(scene.world.draw_offset(), [40.0, 9.0, 0.0]);
    scene.world.kill_all();
    scene.spawn();
    scene.step(1);
    let drawn = sprites(scene.world.draw(&screen()));
    assert!(are_at(
        &Vec::from_iter(drawn.iter().map(|sprite| sprite.position[0] - 40.0)),
        AWAY
    ));
}

#[test]
fn each_row_has_its_test() {
    let page = include_str!("../../../../docs/hge.md").lines();
    let table = page.skip_while(|line| *line != "| HGE | Motes |").skip(2);
    let rows = table
        .map_while(|line| line.split('|').nth(1))
        .map(str::trim);
    let tested = include_str!("calls.rs").lines();
    let tested = tested.filter_map(|line| line.strip_prefix("/// Row: "));
    assert_eq!(Vec::from_iter(rows), Vec::from_iter(tested));
}
