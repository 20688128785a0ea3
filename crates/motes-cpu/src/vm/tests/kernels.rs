//! Makes random kernels, with branches and loops, out of every pattern.

use fastrand::Rng;
use motes_ir::{Buffer, Builder, Emit, Expr, FALSE, Input, Kernel, LoopId, Store, TRUE, Type};

use crate::vm::formula::Shape;
use crate::vm::patterns::PATTERNS;

const TYPES: [Type; 3] = [Type::Float, Type::Int, Type::Bool];
pub const COLUMNS: usize = 9;

/// Column or uniform `index` has this type.
pub fn type_of(index: usize) -> Type {
    TYPES[index % TYPES.len()]
}

pub fn word(rng: &mut Rng, ty: Type) -> u32 {
    const EDGES: [f32; 12] = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        2.5,
        1e-40,
        65520.0,
        3e9,
        f32::MIN,
        f32::INFINITY,
        f32::NAN,
    ];
    match (ty, rng.u8(..4)) {
        (Type::Bool, _) => [FALSE, TRUE][rng.usize(..2)],
        (_, 0) => rng.u32(..),
        (Type::Int, 1) => [0, 1, u32::MAX, 1 << 31, 32][rng.usize(..5)],
        (Type::Int, _) => rng.i32(-9..9).cast_unsigned(),
        (Type::Float, 1) => EDGES[rng.usize(..EDGES.len())].to_bits(),
        (Type::Float, _) => (rng.f32() * 8.0 - 4.0).to_bits(),
    }
}

struct Maker<'b> {
    builder: &'b Builder,
    rng: Rng,
    /// The values in scope.
    values: Vec<Expr<'b>>,
    scope: Option<LoopId>,
}

impl<'b> Maker<'b> {
    /// Recent values are the likeliest, so that little is dead.
    fn pick(&mut self, ty: Type) -> Expr<'b> {
        let skip = self.rng.usize(..4).pow(2);
        let fitting = || self.values.iter().rev().filter(|value| value.ty() == ty);
        *fitting().cycle().nth(skip).unwrap()
    }

    fn scalar(&mut self, ty: Type) -> Expr<'b> {
        let uniform = (0..COLUMNS)
            .filter(|&index| type_of(index) == ty)
            .nth(self.rng.usize(..6));
        match uniform {
            Some(index) => self.builder.input(ty, Input::Uniform(index)),
            None => self.builder.constant(ty, word(&mut self.rng, ty)),
        }
    }

    /// A tree in the shape of a pattern, of type `wanted` if it can have it.
    fn tree(&mut self, shape: Shape, wanted: Type) -> Option<Expr<'b>> {
        let (op, shapes) = match shape {
            Shape::Lanes if self.rng.u8(..8) > 0 => return Some(self.pick(wanted)),
            Shape::Lanes | Shape::Scalar => return Some(self.scalar(wanted)),
            Shape::Op(op, shapes) => (op, shapes),
            Shape::Halves => {
                // Some of these stray out of range, or to -0, and must not be taken for halves.
                let [scale, offset] = [[-1.0, 1e-6, 1.0, 7e4], [0.0, 0.5, -0.5, 65504.0]]
                    .map(|words: [f32; 4]| words[self.rng.usize(..4)]);
                return Some(
                    self.pick(wanted)
                        .clamp([0.0, -0.0][self.rng.usize(..2)], 1.0)
                        * scale
                        + offset,
                );
            }
            Shape::Fetch(_) => return None,
        };
        let mut signatures: Vec<_> = (0..27)
            .map(|code| [code, code / 3, code / 9].map(type_of))
            .collect();
        self.rng.shuffle(&mut signatures);
        let types =
            (signatures.iter()).find(|types| op.result(&types[..op.arity()]) == Some(wanted))?;
        let operands = shapes
            .iter()
            .zip(types)
            .map(|(&shape, &ty)| self.tree(shape, ty));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.builder.op(op, &operands))
    }

    fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            let ty = type_of(self.rng.usize(..3));
            match self.rng.u8(..24) {
                0 | 1 if depth > 0 => self.branch(depth - 1),
                2 if depth > 0 => self.repeat(depth - 1),
                3 => {
                    let index = self.pick(Type::Int);
                    let buffer = Buffer::ALL[self.rng.usize(..Buffer::ALL.len())];
                    self.values
                        .push(self.builder.fetch(Type::Int, buffer, index));
                }
                _ => {
                    let shape = PATTERNS[self.rng.usize(..PATTERNS.len())].shape;
                    let tree = TYPES
                        .iter()
                        .chain([&ty])
                        .rev()
                        .find_map(|&ty| self.tree(shape, ty));
                    self.values.extend(tree);
                }
            }
        }
    }

    /// An `if` with work on one side or both.
    fn branch(&mut self, depth: usize) {
        let condition = self.pick(Type::Bool);
        let types = [0; 3].map(|_| type_of(self.rng.usize(..3)));
        let [yes, no] = [0; 2].map(|_| {
            let (outer, count) = (self.values.len(), self.rng.usize(..3) * 6);
            self.statements(count, depth);
            let results = types.map(|ty| self.pick(ty));
            self.values.truncate(outer);
            results
        });
        (self.values).extend(
            yes.into_iter()
                .zip(no)
                .map(|(yes, no)| condition.select(yes, no)),
        );
    }

    fn repeat(&mut self, depth: usize) {
        let (outer, parent) = (self.values.len(), self.scope);
        let (enters, turns) = (self.pick(Type::Bool), self.pick(Type::Int) & 3);
        let firsts = [0; 4]
            .map(|_| type_of(self.rng.usize(..3)))
            .map(|ty| self.pick(ty));
        let id = self.builder.begin_loop(parent, enters);
        self.scope = Some(id);
        let turn = self.builder.carry(id, self.builder.of(0));
        let currents = firsts.map(|first| self.builder.carry(id, first));
        self.values.extend(currents);
        let count = self.rng.usize(..8);
        self.statements(count, depth);

        let mut nexts = currents
            .map(|current| (current, self.pick(current.ty())))
            .to_vec();
        nexts.push((turn, turn + 1));
        let again = turn.lt(turns) & (self.pick(Type::Bool) | turn.lt(1));
        let exits = self.builder.end_loop(id, again, &nexts);
        self.values.truncate(outer);
        self.values.extend(exits);
        self.scope = parent;
    }
}

pub fn random_kernel(seed: u64) -> Kernel {
    let builder = Builder::default();
    let columns = (0..COLUMNS).map(|index| builder.input(type_of(index), Input::Column(index)));
    let mut maker = Maker {
        builder: &builder,
        rng: Rng::with_seed(seed),
        values: columns.collect(),
        scope: None,
    };
    let mut kernel = Kernel::default();
    for word in 0..COLUMNS {
        let count = maker.rng.usize(..8);
        maker.statements(count, 3);
        let value = match maker.rng.u8(..8) {
            0 => continue,
            1 => maker.scalar(type_of(word)),
            2 => maker.values[(word + TYPES.len()) % COLUMNS],
            // The usual shape of an update: a rare change to the old value.
            3 | 4 => (maker.pick(Type::Bool)).select(maker.pick(type_of(word)), maker.values[word]),
            _ => maker.pick(type_of(word)),
        };
        kernel.stores.push(Store {
            word,
            value: value.value(),
        });
    }
    let old = maker.values[maker.rng.usize(..COLUMNS)];
    kernel.emits.push(Emit {
        queue: 0,
        when: maker.pick(Type::Bool).value(),
        record: [old, maker.pick(Type::Float), maker.scalar(Type::Int)]
            .map(Expr::value)
            .into(),
    });
    kernel.removes = Some(maker.pick(Type::Bool).value());
    kernel.overrun = Some(maker.pick(Type::Bool).value());
    kernel.graph = builder.finish();
    kernel.pruned()
}
