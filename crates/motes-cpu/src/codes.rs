//! Each kernel of a program, lowered for the use that it is put to.

use std::sync::{Arc, OnceLock};

use motes_ir::{Input, Kernel, KernelId, Node, Program};
use motes_simd::Simd;

use crate::others::Routine;
use crate::vm::{Role, Sharing, Target};

/// Most effects never run half of their kernels, so each is lowered when it is first asked for.
pub struct Codes {
    program: Arc<Program>,
    target: Target,
    /// By kernel, then by [`Sharing`].
    routines: Vec<[OnceLock<Routine>; 2]>,
    /// By kernel.
    reads_others: Vec<bool>,
}

impl Codes {
    pub fn new(program: Arc<Program>, target: Target) -> Self {
        let kernels = program.kernels.iter();
        Self {
            routines: kernels.clone().map(|_| Default::default()).collect(),
            reads_others: kernels.map(|kernel| kernel.graph.reads_others()).collect(),
            program,
            target,
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn simd(&self) -> Simd {
        self.target.simd
    }

    /// Whether a kernel reads other particles, and so can run for only one instance at a time.
    pub fn reads_others(&self, id: KernelId) -> bool {
        self.reads_others[id.0]
    }

    /// A kernel that runs on an emitter's particles.
    pub fn for_particles(
        &self,
        id: KernelId,
        emitter: usize,
        role: Role,
        sharing: Sharing,
    ) -> &Routine {
        self.get(id, self.program.emitters[emitter].columns, role, sharing)
    }

    /// A kernel that reads `copies` of each of an emitter's particles. For more than one, it runs on a
    /// bare page, and takes each column as a field.
    pub fn for_copies(&self, id: KernelId, emitter: usize, copies: usize) -> &Routine {
        let (role, sharing) = (Role::Reads, Sharing::OneInstance);
        if copies == 1 {
            return self.for_particles(id, emitter, role, sharing);
        }
        self.routines[id.0][sharing as usize].get_or_init(|| {
            let kernel = columns_as_fields(&self.program[id]);
            Routine::new(&kernel, 0, role, sharing, self.target)
        })
    }

    /// A kernel whose lanes are instances.
    pub fn for_instances(&self, id: KernelId) -> &Routine {
        self.get(id, 0, Role::Reads, Sharing::Mixed)
    }

    fn get(&self, id: KernelId, columns: usize, role: Role, sharing: Sharing) -> &Routine {
        self.routines[id.0][sharing as usize]
            .get_or_init(|| Routine::new(&self.program[id], columns, role, sharing, self.target))
    }
}

fn columns_as_fields(kernel: &Kernel) -> Kernel {
    let graph = &kernel.graph;
    let changed = kernel
        .clone()
        .imported(graph, |builder, value| match graph.node(value) {
            Node::Input(ty, Input::Column(column)) => Some(builder.input(ty, Input::Field(column))),
            _ => None,
        });
    changed.pruned()
}
