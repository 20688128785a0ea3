//! Each kernel of a program, lowered for the use that it is put to.

use std::sync::{Arc, OnceLock};

use motes_ir::{Builder, Input, Kernel, KernelId, Node, Program};

use motes_simd::Simd;

use crate::vm::{Code, Role, Sharing, Target};

/// Most effects never run half of their kernels, so each is lowered when it is first asked for.
pub struct Codes {
    program: Arc<Program>,
    target: Target,
    /// By kernel, then by [`Sharing`].
    codes: Vec<[OnceLock<Code>; 2]>,
}

impl Codes {
    pub fn new(program: Arc<Program>, target: Target) -> Self {
        Self {
            codes: program.kernels.iter().map(|_| Default::default()).collect(),
            program,
            target,
        }
    }

    /// The code of a kernel that runs on an emitter's particles.
    pub fn for_particles(
        &self,
        id: KernelId,
        emitter: usize,
        role: Role,
        sharing: Sharing,
    ) -> &Code {
        self.get(id, self.program.emitters[emitter].columns, role, sharing)
    }

    /// The code of a kernel that reads `copies` of each of an emitter's particles. For more than one,
    /// it runs on a bare page, and takes each column as a field.
    pub fn for_copies(&self, id: KernelId, emitter: usize, copies: usize) -> &Code {
        let (role, sharing) = (Role::Reads, Sharing::OneInstance);
        if copies == 1 {
            return self.for_particles(id, emitter, role, sharing);
        }
        self.codes[id.0][sharing as usize].get_or_init(|| {
            Code::new(
                &columns_as_fields(&self.program[id]),
                0,
                role,
                sharing,
                self.target,
            )
        })
    }

    pub fn simd(&self) -> Simd {
        self.target.simd
    }

    /// The code of a kernel whose lanes are instances.
    pub fn for_instances(&self, id: KernelId) -> &Code {
        self.get(id, 0, Role::Reads, Sharing::Mixed)
    }

    fn get(&self, id: KernelId, columns: usize, role: Role, sharing: Sharing) -> &Code {
        self.codes[id.0][sharing as usize]
            .get_or_init(|| Code::new(&self.program[id], columns, role, sharing, self.target))
    }
}

fn columns_as_fields(kernel: &Kernel) -> Kernel {
    let builder = Builder::default();
    let roots: Vec<_> = kernel.results().collect();
    let copies = builder.import(&kernel.graph, &roots, |value| {
        match kernel.graph.node(value) {
            Node::Input(ty, Input::Column(column)) => Some(builder.input(ty, Input::Field(column))),
            _ => None,
        }
    });
    let mut changed = kernel.clone();
    (changed.results_mut().zip(copies)).for_each(|(value, copy)| *value = copy.value());
    changed.graph = builder.finish();
    changed.pruned()
}
