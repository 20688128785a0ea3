//! Each kernel of a program, lowered for the use that it is put to.

use motes_ir::{KernelId, Program};
use motes_simd::Simd;

use crate::BLOCK;
use crate::page::CAPACITIES;
use crate::vm::{Code, Role, Sharing};

pub struct Codes {
    /// By kernel. Those that only the driver evaluates have none.
    codes: Vec<Option<Code>>,
    /// By generator: its birth kernel, for a block that instances share.
    mixed_births: Vec<Code>,
}

impl Codes {
    pub fn new(program: &Program, simd: Simd, jit: bool) -> Self {
        let mut codes: Vec<_> = program.kernels.iter().map(|_| None).collect();
        let lower =
            |id, columns, role, sharing| Code::new(&program[id], columns, role, sharing, simd);
        for id in [program.advance, program.prepare_step, program.prepare_draw] {
            codes[id.0] = Some(lower(id, 0, Role::Reads, Sharing::Mixed));
        }

        let mut for_particles = |id: KernelId, emitter: usize, role| {
            let columns = program.emitters[emitter].columns;
            codes[id.0] = Some(lower(id, columns, role, Sharing::OneInstance));
        };
        for (index, emitter) in program.emitters.iter().enumerate() {
            for_particles(emitter.update, index, Role::Writes);
            for probes in emitter
                .attributes
                .iter()
                .filter_map(|attribute| attribute.probes)
            {
                for_particles(probes.stored, index, Role::Reads);
                for_particles(probes.drawn, index, Role::Reads);
            }
        }
        for drawing in &program.drawings {
            for_particles(drawing.kernel, drawing.emitter, Role::Reads);
            for_particles(drawing.plain_kernel, drawing.emitter, Role::Reads);
        }
        let mixed_births = program.generators.iter().map(|generator| {
            for_particles(generator.birth, generator.emitter, Role::Writes);
            let columns = program.emitters[generator.emitter].columns;
            lower(generator.birth, columns, Role::Writes, Sharing::Mixed)
        });
        let mut codes = Self {
            mixed_births: mixed_births.collect(),
            codes,
        };
        if jit {
            codes.compile(program);
        }
        codes
    }

    /// Makes native code of the kernels that run at each frame.
    fn compile(&mut self, program: &Program) {
        let mut compile = |id: KernelId, capacities: &[usize]| {
            self.codes[id.0]
                .iter_mut()
                .for_each(|code| code.compile(capacities));
        };
        let updates = program.emitters.iter().map(|emitter| emitter.update);
        let drawings =
            (program.drawings.iter()).flat_map(|drawing| [drawing.kernel, drawing.plain_kernel]);
        updates
            .chain(drawings)
            .for_each(|id| compile(id, &CAPACITIES));
        for (generator, mixed) in program.generators.iter().zip(&mut self.mixed_births) {
            compile(generator.birth, &[BLOCK]);
            mixed.compile(&[BLOCK]);
        }
    }

    pub fn of(&self, id: KernelId) -> &Code {
        self.codes[id.0]
            .as_ref()
            .expect("a pool is given only the kernels that are its to run")
    }

    pub fn mixed_births(&self, generator: usize) -> &Code {
        &self.mixed_births[generator]
    }
}
