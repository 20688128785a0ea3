//! Each kernel of a program, lowered for the use that it is put to.

use std::sync::{Arc, OnceLock};

use motes_ir::{KernelId, Program};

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

    /// The code of a kernel whose lanes are instances.
    pub fn for_instances(&self, id: KernelId) -> &Code {
        self.get(id, 0, Role::Reads, Sharing::Mixed)
    }

    fn get(&self, id: KernelId, columns: usize, role: Role, sharing: Sharing) -> &Code {
        self.codes[id.0][sharing as usize]
            .get_or_init(|| Code::new(&self.program[id], columns, role, sharing, self.target))
    }
}
