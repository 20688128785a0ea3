//! A kernel as a shader, with what a run of it needs.

mod book;
mod foresight;
mod source;

use std::iter;
use std::sync::Arc;

use motes_ir::{Buffer, Input, Kernel, Node, Program};

pub use book::{Book, Purpose};
use foresight::Foresight;

use crate::Gpu;
use crate::machine::Shader;

/// What a kernel runs for, and where its stores go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Each particle, into its own columns.
    Update,
    /// Each birth that the generator at this index admits, after the emitter's particles.
    Birth(usize),
    /// This many copies of each particle, into a new list.
    Output(usize),
}

/// A flag that each lane may raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// It adds its record to a queue.
    Emit(Emission),
    /// It is not removed. Without this channel none is, and stores go straight to their places.
    Kept,
    /// It is kept, and is a parent that has not died.
    Living,
    Overrun,
}

/// An [`Emit`](motes_ir::Emit), and what the host can know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Emission {
    pub queue: usize,
    /// The first column of the stage that holds its records, and how many do.
    pub first: usize,
    pub words: usize,
    /// Whether every lane adds one.
    pub when: Foresight,
    /// How many births each asks for.
    pub births: Foresight,
}

pub struct Recipe {
    pub shader: Arc<Shader>,
    pub needs: Needs,
}

/// What a run of a kernel takes and gives.
pub struct Needs {
    pub emitter: usize,
    pub role: Role,
    /// The words of a result: a particle's columns, or the outputs.
    pub columns: usize,
    pub channels: Vec<Channel>,
    /// The columns of the stage.
    pub staged: usize,
    /// The inputs that a job's record has a word for.
    pub inputs: Vec<Input>,
    /// The emitters of the particle's parent, of the parent of that, and so on, as far as it reads.
    pub ancestors: Vec<usize>,
    /// The grids that it queries.
    pub searched: Vec<usize>,
    pub buffers: Vec<Buffer>,
    /// Whether it takes the flags of the living to know a particle's index.
    pub ranks: bool,
    /// The words that a lane loads and stores of its own.
    pub traffic: usize,
}

impl Recipe {
    pub fn new(gpu: &Gpu, program: &Program, kernel: &Kernel, emitter: usize, role: Role) -> Self {
        let needs = Needs::new(program, kernel, emitter, role);
        Self {
            shader: gpu.tools().recall(source::shader(program, kernel, &needs)),
            needs,
        }
    }
}

impl Needs {
    fn new(program: &Program, kernel: &Kernel, emitter: usize, role: Role) -> Self {
        let (graph, definition) = (&kernel.graph, &program.emitters[emitter]);
        let is_birth = matches!(role, Role::Birth(_));
        let is_staged = is_birth || kernel.removes.is_some();
        let columns = match role {
            Role::Output(_) => kernel.stores.len(),
            _ => definition.columns,
        };

        let mut staged = if is_staged { columns } else { 0 };
        let emits = kernel.emits.iter().map(|emit| {
            staged += emit.record.len();
            Channel::Emit(Emission {
                queue: emit.queue,
                first: staged - emit.record.len(),
                words: emit.record.len(),
                when: Foresight::of(&kernel.graph, emit.when),
                births: Foresight::of(&kernel.graph, emit.record[0]),
            })
        });
        let mut channels = Vec::from_iter(emits);
        let changes_living = definition.parent.is_some_and(|parent| {
            let kills = kernel.stores.iter().any(|store| store.word == parent.alive);
            !matches!(role, Role::Output(_)) && (is_staged || kills)
        });
        channels.extend(is_staged.then_some(Channel::Kept));
        channels.extend(changes_living.then_some(Channel::Living));
        channels.extend(kernel.overrun.map(|_| Channel::Overrun));

        let parent_of = |&emitter: &usize| program.emitters[emitter].link.map(|link| link.emitter);
        let mut ancestors = Vec::from_iter(iter::successors(parent_of(&emitter), parent_of));
        let is_read = |ancestor| {
            let mut inputs = graph.inputs();
            inputs.any(
                |input| matches!(input, Input::Ancestor { emitter, .. } if emitter == ancestor),
            )
        };
        while ancestors.pop_if(|last| !is_read(*last)).is_some() {}

        let is_noted = |input: &Input| {
            input.is_shared() && !matches!(input, Input::TurnLimit | Input::Repetition)
        };
        let is_fetched = |buffer: &Buffer| {
            let mut nodes = graph.values().map(|value| graph.node(value));
            nodes.any(|node| matches!(node, Node::Fetch(_, own, _) if own == *buffer))
        };
        let is_searched = |grid: &usize| {
            let mut queries = graph.loops().filter_map(|(_, own)| own.query);
            queries.any(|query| query.grid == *grid)
        };
        let loads = graph
            .inputs()
            .filter(|input| matches!(input, Input::Column(_)));
        let traffic = match (role, is_staged) {
            (Role::Update, true) => 2 * columns,
            _ => loads.count() + kernel.stores.len(),
        };
        Self {
            emitter,
            role,
            columns,
            channels,
            staged,
            inputs: graph.inputs().filter(is_noted).collect(),
            ancestors,
            searched: (0..program.grids.len()).filter(is_searched).collect(),
            buffers: Buffer::ALL.into_iter().filter(is_fetched).collect(),
            ranks: !is_birth
                && definition.parent.is_some()
                && graph.inputs().any(|input| input == Input::Index),
            traffic,
        }
    }

    pub fn copies(&self) -> u32 {
        match self.role {
            Role::Output(copies) => copies as u32,
            _ => 1,
        }
    }

    pub fn emissions(&self) -> impl Iterator<Item = Emission> + Clone {
        self.channels.iter().filter_map(|channel| match channel {
            Channel::Emit(emission) => Some(*emission),
            _ => None,
        })
    }
}
