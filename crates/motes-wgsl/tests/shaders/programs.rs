//! Random kernels of branches, loops and queries, whose arithmetic any device does exactly.

use std::array;

use fastrand::Rng;
use motes_ir::{Buffer, Builder, Emit, Expr, Input, Kernel, LoopId, Store, Type};

const INPUTS: [Input; 12] = [
    Input::Uniform(1),
    Input::Field(2),
    Input::Count(3),
    Input::Survey(4),
    Input::Roll(5),
    Input::Ancestor {
        emitter: 1,
        column: 2,
    },
    Input::Copy,
    Input::Id,
    Input::Nth,
    Input::Index,
    Input::Repetition,
    Input::TurnLimit,
];

struct Maker<'b> {
    builder: &'b Builder,
    rng: Rng,
    /// The ints in scope.
    ints: Vec<Expr<'b>>,
    scope: Option<LoopId>,
}

impl<'b> Maker<'b> {
    /// Recent ones are the likeliest, so that little is dead.
    fn int(&mut self) -> Expr<'b> {
        self.ints[self.ints.len() - 1 - self.rng.usize(..3).pow(2) - self.rng.usize(..3)]
    }

    fn flag(&mut self) -> Expr<'b> {
        let [a, b] = [0; 2].map(|_| (self.int().hash() & 3).lt(2));
        [a, !a, a & b, a | b, a ^ b][self.rng.usize(..5)]
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(..7) {
            let (a, b, builder) = (self.int(), self.int(), self.builder);
            let made = match self.rng.u8(..12) {
                0 | 1 if depth > 0 => self.branch(depth - 1),
                2 | 3 if depth > 0 => self.repeat(depth - 1),
                4 => a + builder.fetch(Type::Int, Buffer::ALL[self.rng.usize(..4)], (b & 7) - 2),
                5 => a * 31 + builder.input(Type::Int, INPUTS[self.rng.usize(..INPUTS.len())]),
                6 => {
                    a ^ ((a & 255).to_float() * 0.25 - (b & 63).to_float())
                        .floor()
                        .to_int()
                }
                7 => a.shr_logical(self.rng.i32(..)) - b,
                _ => a.hash() + b,
            };
            self.ints.push(made);
        }
    }

    fn branch(&mut self, depth: usize) -> Expr<'b> {
        let condition = self.flag();
        let [yes, no] = [0; 2].map(|_| {
            let outer = self.ints.len();
            self.statements(depth);
            let result = self.int();
            self.ints.truncate(outer);
            result
        });
        condition.select(yes, no)
    }

    fn repeat(&mut self, depth: usize) -> Expr<'b> {
        let (builder, outer, parent) = (self.builder, self.ints.len(), self.scope);
        let (enters, turns, firsts) = (self.flag(), self.int() & 3, [self.int(), self.int()]);
        let request = self.rng.bool().then(|| array::from_fn(|_| self.int()));
        let id = builder.begin_loop(parent, enters);
        if let Some(request) = request {
            builder.query(id, self.rng.usize(..3), request);
        }
        let turn = builder.carry(id, builder.of(0));
        let [a, b] = firsts.map(|first| builder.carry(id, first));
        self.ints.extend([a, b]);
        self.ints.extend(request.map(|_| builder.found(id)));
        self.scope = Some(id);
        self.statements(depth);

        // One variable takes another's value, so they must change at once.
        let nexts = [(a, self.int() + b), (b, a), (turn, turn + 1)];
        let exits = builder.end_loop(id, turn.lt(turns), &nexts);
        self.ints.truncate(outer);
        self.scope = parent;
        exits[0] - exits[1].hash() + request.map_or(builder.of(0), |_| builder.spent(id))
    }
}

pub fn random_kernel(seed: u64) -> Kernel {
    let builder = Builder::default();
    let columns = (0..8).map(|column| builder.input(Type::Int, Input::Column(column)));
    let mut maker = Maker {
        builder: &builder,
        rng: Rng::with_seed(seed),
        ints: columns.collect(),
        scope: None,
    };
    let mut kernel = Kernel::default();
    for word in 0..4 {
        maker.statements(3);
        let value = if word == 0 { maker.flag() } else { maker.int() }.value();
        kernel.stores.push(Store { word, value });
    }
    for queue in 0..2 {
        let when = maker.flag().value();
        maker.statements(1);
        let record = [maker.int(), maker.flag(), maker.int()]
            .map(Expr::value)
            .into();
        kernel.emits.push(Emit {
            queue,
            when,
            record,
        });
    }
    (kernel.removes, kernel.overrun) = (Some(maker.flag().value()), Some(maker.flag().value()));
    kernel.graph = builder.finish();
    kernel.pruned()
}
