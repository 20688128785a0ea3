use glam::{Mat3, Quat, Vec3};
use motes_data::Flow;
use motes_data::collide::{Body, Frame, Geometry, Placement, Query, Scene, sweep};
use motes_ir::{Buffer, Buffers, Builder, Evaluator, Graph, Input, Type, Value};

pub fn body(geometry: Geometry, position: Vec3, rotation: Quat) -> Body {
    let (position, rotation) = (position.into(), rotation.to_array());
    Body {
        geometry,
        placement: Placement { position, rotation },
        scale: [1.0; 3],
        mask: 1,
        tag: 0,
    }
}

#[derive(Debug)]
pub struct Found {
    pub fraction: f32,
    pub position: Vec3,
    pub normal: Vec3,
    pub motion: Vec3,
    pub tag: i32,
}

/// A scene, and the query compiled once.
pub struct Sweeper {
    pub scene: Scene<()>,
    pub mask: u32,
    pub turn_limit: u32,
    /// Of the last sweep.
    pub turns: u32,
    pub overrun: bool,
    graph: Graph,
    outputs: Vec<Value>,
    evaluator: Evaluator,
}

impl Sweeper {
    pub fn new(bodies: impl IntoIterator<Item = Body>) -> Self {
        let (axes, scale) = (Mat3::IDENTITY.to_cols_array_2d(), 1.0);
        let mut scene = Scene::new([Frame { axes, scale }; 2]);
        for body in bodies {
            scene.insert(body, ()).unwrap();
        }
        let builder = Builder::default();
        let input = |ty, column| builder.input(ty, Input::Column(column));
        let query = Query {
            from: [0, 1, 2].map(|k| input(Type::Float, k)),
            to: [3, 4, 5].map(|k| input(Type::Float, k)),
            radius: input(Type::Float, 6),
            mask: input(Type::Int, 7),
            moves_left: [builder.of(1.0), builder.of(0.0)],
            y_down: false,
        };
        let mut flow = Flow::new(None, builder.of(true), input(Type::Int, 8));
        let hit = sweep(&mut flow, &query);
        let outputs = [
            [hit.hit, hit.fraction, hit.tag],
            hit.position,
            hit.normal,
            hit.motion,
            [flow.turns_left(), flow.overrun(), flow.overrun()],
        ];
        Self {
            scene,
            mask: !0,
            turn_limit: 60_000,
            turns: 0,
            overrun: false,
            outputs: outputs.as_flattened().iter().map(|e| e.value()).collect(),
            graph: builder.finish(),
            evaluator: Evaluator::default(),
        }
    }

    pub fn sweep(&mut self, from: Vec3, to: Vec3, radius: f32) -> Option<Found> {
        self.scene.refresh();
        let floats = [from.x, from.y, from.z, to.x, to.y, to.z, radius].map(f32::to_bits);
        let inputs = [&floats[..], &[self.mask, self.turn_limit]].concat();
        let mut data = Buffers::default();
        data[Buffer::Colliders as usize] = self.scene.words();
        self.evaluator.run(&self.graph, &data, |input| match input {
            Input::Column(column) => inputs[column],
            _ => unreachable!(),
        });
        let word = |k: usize| self.evaluator.word(self.outputs[k]);
        let vector = |k: usize| Vec3::from([k, k + 1, k + 2].map(|k| f32::from_bits(word(k))));
        (self.turns, self.overrun) = (self.turn_limit - word(12), word(13) != 0);
        (word(0) != 0).then(|| Found {
            fraction: f32::from_bits(word(1)),
            tag: word(2).cast_signed(),
            position: vector(3),
            normal: vector(6),
            motion: vector(9),
        })
    }

    /// Holds a sweep to a shape's signed `distance`, sampled along the way. Gives whether it hit.
    pub fn agrees(
        &mut self,
        [from, to]: [Vec3; 2],
        radius: f32,
        distance: impl Fn(Vec3) -> f32,
    ) -> bool {
        const NEAR: f32 = 2e-4;
        let found = self.sweep(from, to, radius);
        let clear = found.as_ref().map_or(1.0, |found| found.fraction);
        let at = |share: f32| from.lerp(to, share);
        for step in 0..=32 {
            let gap = distance(at(clear * step as f32 / 32.0)) - radius;
            assert!(
                gap > -NEAR,
                "{from} to {to}, {radius}: {gap} in, before {found:?}"
            );
        }
        let Some(found) = found else { return false };
        let middle = found.position + found.normal * radius;
        let errors = [
            distance(found.position),
            distance(middle) - radius,
            middle.distance(at(clear)),
            found.normal.length() - 1.0,
        ];
        assert!(
            errors.iter().all(|e| e.abs() < NEAR),
            "{from} to {to}, {radius}: {errors:?}"
        );
        assert!(found.normal.dot(to - from) < 0.0);
        true
    }
}
