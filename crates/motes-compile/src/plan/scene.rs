//! Runs checked blocks in the circumstances that a kernel gives them.

use std::cell::{Cell, OnceCell};

use motes_ir::{Builder, Expr, Input, Node, Store, Type, Value, header_word};

use super::birth::Birth;
use super::draft::{Draft, Phase, Target, flag};
use crate::attributes::slot;
use crate::checked::{Block, Checked, Event, Generator, Symbol};
use crate::geometry::Pose;
use crate::limits::MAX_OPERATIONS;

/// The value of each slot of a particle: its attributes, then what the planner keeps with it.
pub type Particle<'b> = Vec<Expr<'b>>;

/// What the symbols of a block stand for, apart from its own particle.
#[derive(Clone)]
pub struct Circumstances<'b> {
    pub dt: Expr<'b>,
    pub time: Expr<'b>,
    pub pose: Pose<'b>,
    pub nth: Expr<'b>,
    pub total: Expr<'b>,
    pub source: Particle<'b>,
    pub parent: Particle<'b>,
    pub along: Expr<'b>,
}

/// What a block did.
#[derive(Clone)]
pub struct Ran<'b> {
    pub particle: Particle<'b>,
    pub results: Vec<Expr<'b>>,
    pub signals: Vec<(&'b str, Expr<'b>)>,
    pub killed: Expr<'b>,
    pub overrun: Expr<'b>,
}

/// A generator that takes its records from an emitter's particles.
pub struct Listener<'b> {
    /// Its index in the program.
    pub index: usize,
    pub generator: &'b Generator,
    /// Whether its own emitter is local.
    pub local: bool,
    pub event: &'b Event,
}

/// What has been worked out of an emitter. One emitter's kernels may ask it of another.
#[derive(Default)]
pub struct Known<'b> {
    pub can_grow_old: OnceCell<bool>,
    /// For each generator.
    pub births: OnceCell<Vec<Birth<'b>>>,
    /// For each slot, the bits that all its particles have there, if they do.
    pub constants: OnceCell<Vec<Option<u32>>>,
    /// A particle of it, as its flyweights see it.
    pub as_parent: OnceCell<Particle<'b>>,
    /// Whether its particles can move along each axis.
    pub moves: OnceCell<[bool; 3]>,
}

pub struct Scene<'b> {
    pub builder: &'b Builder,
    pub checked: &'b Checked,
    /// How many generators all the emitters have.
    pub generators: usize,
    /// For each emitter.
    pub listeners: Vec<Vec<Listener<'b>>>,
    /// For each emitter.
    pub known: Vec<Known<'b>>,
    /// How many nodes have been copied. Kernels share equal ones here, but each gets its own later.
    imported: Cell<usize>,
}

impl<'b> Scene<'b> {
    pub fn new(builder: &'b Builder, checked: &'b Checked) -> Self {
        let mut listeners: Vec<_> = checked.emitters.iter().map(|_| Vec::new()).collect();
        let generators = checked.emitters.iter().flat_map(|emitter| {
            emitter
                .generators
                .iter()
                .map(|generator| (generator, emitter.local))
        });
        for (index, (generator, local)) in generators.enumerate() {
            if let Some(source) = generator.source() {
                listeners[source.emitter].push(Listener {
                    index,
                    generator,
                    local,
                    event: &source.event,
                });
            }
        }
        Self {
            builder,
            checked,
            generators: (checked.emitters.iter())
                .map(|emitter| emitter.generators.len())
                .sum(),
            listeners,
            known: checked.emitters.iter().map(|_| Known::default()).collect(),
            imported: Cell::new(0),
        }
    }

    /// Counts copied nodes, or the words of a record, towards the limit on operations.
    pub fn charge(&self, copies: usize) {
        self.imported.set(self.imported.get() + copies);
    }

    pub fn is_too_large(&self) -> bool {
        self.builder.size().max(self.imported.get()) > MAX_OPERATIONS
    }

    pub fn uniform(&self, ty: Type, word: usize) -> Expr<'b> {
        self.builder.input(ty, Input::Uniform(word))
    }

    /// The instance's clock at the end of the step, in ticks.
    pub fn clock(&self) -> Expr<'b> {
        self.uniform(Type::Int, header_word!(clock))
    }

    pub fn pose_at(&self, word: usize) -> Pose<'b> {
        Pose::from_words(|k| self.uniform(Type::Float, word + k))
    }

    /// The instance's pose this many ticks before the end of the step, or else at its start.
    pub fn pose_before(&self, ticks: Expr<'b>) -> Pose<'b> {
        let step = self.uniform(Type::Int, header_word!(dt_ticks));
        let ahead = (ticks.to_float() / step.to_float()).min(1.0);
        self.now()
            .pose
            .towards(&self.pose_at(header_word!(previous_pose)), ahead)
    }

    /// The end of the step.
    pub fn now(&self) -> Circumstances<'b> {
        Circumstances {
            dt: self.uniform(Type::Float, header_word!(dt)),
            time: self.uniform(Type::Float, header_word!(time)),
            pose: self.pose_at(header_word!(pose)),
            nth: self.builder.of(0),
            total: self.builder.of(0),
            source: Vec::new(),
            parent: Vec::new(),
            along: self.builder.of(0.0),
        }
    }

    /// Copies checked values. Past the limit on size it gives zeros, for a program that is refused.
    pub fn import(
        &self,
        values: &[Value],
        own: &[Expr<'b>],
        at: &Circumstances<'b>,
    ) -> Vec<Expr<'b>> {
        let graph = &self.checked.graph;
        if self.is_too_large() {
            return values
                .iter()
                .map(|&value| self.builder.constant(graph.ty(value), 0))
                .collect();
        }
        self.builder.import(graph, values, |value| {
            self.charge(1);
            let Node::Input(_, Input::Symbol(code)) = graph.node(value) else {
                return None;
            };
            Some(match Symbol::from_code(code) {
                Symbol::Dt => at.dt,
                Symbol::Time => at.time,
                Symbol::Index => self.builder.input(Type::Int, Input::Index),
                Symbol::Nth => at.nth,
                Symbol::Total => at.total,
                Symbol::Pose(word) => at.pose.word(word),
                Symbol::Own(slot) => own[slot],
                Symbol::Source(slot) => at.source[slot],
                Symbol::Parent(slot) => at.parent[slot],
                Symbol::Along => at.along,
            })
        })
    }

    /// The new value of each slot that `block` writes, and all else that it gives.
    fn outcome(
        &self,
        block: &'b Block,
        own: &[Expr<'b>],
        at: &Circumstances<'b>,
    ) -> (Vec<Store>, Ran<'b>) {
        let writes = block.writes.iter().map(|write| write.1);
        let signals = block.signals.iter().map(|signal| signal.1);
        let roots = [block.killed, block.overrun]
            .into_iter()
            .chain(writes)
            .chain(signals);
        let copies = self.import(
            &roots
                .chain(block.results.iter().copied())
                .collect::<Vec<_>>(),
            own,
            at,
        );

        let (written, rest) = copies[2..].split_at(block.writes.len());
        let (raised, results) = rest.split_at(block.signals.len());
        let mut particle = own.to_vec();
        let mut stores = Vec::new();
        for (&(slot, _), &value) in block.writes.iter().zip(written) {
            stores.push(Store {
                word: slot,
                value: value.value(),
            });
            particle
                .get_mut(slot)
                .into_iter()
                .for_each(|old| *old = value);
        }
        let signals = block
            .signals
            .iter()
            .map(|signal| &*signal.0)
            .zip(raised.iter().copied())
            .collect();
        (
            stores,
            Ran {
                particle,
                results: results.to_vec(),
                signals,
                killed: copies[0],
                overrun: copies[1],
            },
        )
    }

    pub fn run(&self, block: &'b Block, own: &[Expr<'b>], at: &Circumstances<'b>) -> Ran<'b> {
        self.outcome(block, own, at).1
    }

    /// Runs a block that has no particle.
    pub fn run_for_instance(&self, block: &'b Block) -> Ran<'b> {
        self.run_for_firing(block, self.builder.of(0))
    }

    fn run_for_firing(&self, block: &'b Block, ordinal: Expr<'b>) -> Ran<'b> {
        self.run(
            block,
            &[],
            &Circumstances {
                source: vec![ordinal; slot::ID + 1],
                ..self.now()
            },
        )
    }

    /// The kernel of [`Timing::Burst`](motes_ir::Timing::Burst).
    pub fn burst_kernel(&self, generator: &'b Generator) -> Draft {
        let ran = self.run_for_firing(
            &generator.arguments,
            self.builder.input(Type::Int, Input::Field(0)),
        );
        Draft {
            overrun: flag(ran.overrun),
            ..Draft::new(None, Target::Words, Some(Phase::Step), &ran.results)
        }
    }

    /// The kernel of the instance's `update`.
    pub fn advance(&self) -> Draft {
        let (stores, ran) = self.outcome(&self.checked.advance, &[], &self.now());
        Draft {
            stores,
            overrun: flag(ran.overrun),
            ..Draft::new(None, Target::Words, None, &[])
        }
    }
}

/// Three consecutive slots.
pub fn vector<'b>(particle: &[Expr<'b>], first: usize) -> [Expr<'b>; 3] {
    std::array::from_fn(|k| particle[first + k])
}

pub fn set<'b, const N: usize>(particle: &mut [Expr<'b>], first: usize, values: [Expr<'b>; N]) {
    particle[first..][..N].copy_from_slice(&values);
}

/// Makes the present position and velocity the previous ones.
pub fn remember_motion(particle: &mut [Expr]) {
    for (now, previous) in [
        (slot::POSITION, slot::PREVIOUS_POSITION),
        (slot::VELOCITY, slot::PREVIOUS_VELOCITY),
    ] {
        particle.copy_within(now..now + 3, previous);
    }
}

/// A particle with the place and motion of its `parent`, which may have no slots, added to its own.
pub fn with_parent<'b>(particle: &[Expr<'b>], parent: &[Expr<'b>]) -> Particle<'b> {
    let mut seen = particle.to_vec();
    let vectors = [
        slot::POSITION,
        slot::VELOCITY,
        slot::PREVIOUS_POSITION,
        slot::PREVIOUS_VELOCITY,
    ];
    for slot in vectors.into_iter().flat_map(|first| first..first + 3) {
        if let Some(&carried) = parent.get(slot) {
            seen[slot] = seen[slot] + carried;
        }
    }
    seen
}

/// `yes` where `condition` holds, else `no`.
pub fn choose<'b>(condition: Expr<'b>, yes: &[Expr<'b>], no: &[Expr<'b>]) -> Particle<'b> {
    yes.iter()
        .zip(no)
        .map(|(&yes, &no)| condition.select(yes, no))
        .collect()
}

/// Takes a particle from an instance's space to the world's.
pub fn place_in_world<'b>(particle: &[Expr<'b>], pose: &Pose<'b>) -> Particle<'b> {
    let mut placed = particle.to_vec();
    for point in [slot::POSITION, slot::PREVIOUS_POSITION] {
        set(
            &mut placed,
            point,
            pose.point_to_world(vector(particle, point)),
        );
    }
    for direction in [slot::VELOCITY, slot::PREVIOUS_VELOCITY, slot::ACCELERATION] {
        set(
            &mut placed,
            direction,
            pose.direction_to_world(vector(particle, direction)),
        );
    }
    let orientation = std::array::from_fn(|k| particle[slot::ORIENTATION + k]);
    set(
        &mut placed,
        slot::ORIENTATION,
        pose.orientation_to_world(orientation),
    );
    placed[slot::ROTATION] = pose.rotation_to_world(particle[slot::ROTATION]);
    placed[slot::SIZE] = particle[slot::SIZE] * pose.size();
    placed
}
