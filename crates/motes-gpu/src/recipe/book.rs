//! The recipes of one program.

use std::sync::Arc;

use motes_ir::{Drawing, KernelId, Parent, Pass, Program};
use rustc_hash::FxHashMap;

use super::{Recipe, Role};
use crate::{Gpu, derived};

/// What a recipe is for. A lone number is the index of the emitter, generator or grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// An update or a stage.
    Update {
        emitter: usize,
        kernel: usize,
    },
    Birth(usize),
    Output {
        emitter: usize,
        kernel: usize,
        copies: usize,
    },
    /// These surveys, which are all of one emitter.
    Surveys(Vec<usize>),
    Entrants(usize),
    Living(usize),
    Unlink(usize),
    Release(usize),
}

impl Purpose {
    /// That of the kernel that does the main work of a pass.
    pub fn of(program: &Program, pass: Pass) -> Self {
        let update = |emitter, KernelId(kernel)| Self::Update { emitter, kernel };
        match pass {
            Pass::Update(emitter) => update(emitter, program.emitters[emitter].update),
            Pass::Stage {
                emitter, kernel, ..
            } => update(emitter, kernel),
            Pass::Spawn(generator) => Self::Birth(generator),
            Pass::Release(emitter) => Self::Release(emitter),
        }
    }

    pub fn to_draw(drawing: &Drawing, KernelId(kernel): KernelId) -> Self {
        let (emitter, copies) = (drawing.emitter, drawing.copies);
        Self::Output {
            emitter,
            kernel,
            copies,
        }
    }
}

#[derive(Default)]
pub struct Book(FxHashMap<Purpose, Arc<Recipe>>);

impl Book {
    pub fn get(&mut self, gpu: &Gpu, program: &Program, purpose: Purpose) -> Arc<Recipe> {
        let known = self.0.entry(purpose);
        (known.or_insert_with_key(|purpose| write(gpu, program, purpose).into())).clone()
    }
}

fn write(gpu: &Gpu, program: &Program, purpose: &Purpose) -> Recipe {
    let recipe = |kernel: &_, emitter, role| Recipe::new(gpu, program, kernel, emitter, role);
    let of_parents = |emitter: usize, derive: fn(Parent) -> _, role| {
        let parent = program.emitters[emitter].parent;
        recipe(
            &derive(parent.expect("only parents outlive their lives")),
            emitter,
            role,
        )
    };
    match *purpose {
        Purpose::Update { emitter, kernel } => {
            recipe(&program.kernels[kernel], emitter, Role::Update)
        }
        Purpose::Birth(index) => {
            let generator = &program.generators[index];
            recipe(
                &program[generator.birth],
                generator.emitter,
                Role::Birth(index),
            )
        }
        Purpose::Output {
            emitter,
            kernel,
            copies,
        } => recipe(&program.kernels[kernel], emitter, Role::Output(copies)),
        Purpose::Surveys(ref surveys) => {
            let kernels = surveys
                .iter()
                .map(|&survey| &program[program.surveys[survey].kernel]);
            let emitter = program.surveys[surveys[0]].emitter;
            recipe(&derived::surveys(kernels), emitter, Role::Output(1))
        }
        Purpose::Entrants(index) => {
            let grid = &program.grids[index];
            recipe(
                &derived::entrants(&program[grid.kernel]),
                grid.emitter,
                Role::Output(1),
            )
        }
        Purpose::Living(emitter) => of_parents(emitter, derived::living, Role::Output(1)),
        Purpose::Unlink(emitter) => of_parents(emitter, derived::unlink, Role::Update),
        Purpose::Release(emitter) => of_parents(emitter, derived::release, Role::Update),
    }
}
