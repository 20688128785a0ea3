//! The recipes of one program.

use std::sync::Arc;

use motes_ir::{Parent, Program};
use rustc_hash::FxHashMap;

use super::{Recipe, Role};
use crate::derived;

/// What a recipe is for. A lone number is the index of the emitter, generator or grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// An update or a stage.
    Update { emitter: usize, kernel: usize },
    Birth(usize),
    Output { emitter: usize, kernel: usize, copies: usize },
    /// These surveys, which are all of one emitter.
    Surveys(Vec<usize>),
    Entrants(usize),
    Living(usize),
    Unlink(usize),
    Release(usize),
}

#[derive(Default)]
pub struct Book(FxHashMap<Purpose, Arc<Recipe>>);

impl Book {
    pub fn get(&mut self, program: &Program, purpose: Purpose) -> Arc<Recipe> {
        let known = self.0.entry(purpose);
        (known.or_insert_with_key(|purpose| write(program, purpose).into())).clone()
    }
}

fn write(program: &Program, purpose: &Purpose) -> Recipe {
    let recipe = |kernel: &_, emitter, role| Recipe::new(program, kernel, emitter, role);
    let of_parents = |emitter: usize, derive: fn(Parent) -> _, role| {
        let parent = program.emitters[emitter].parent;
        recipe(&derive(parent.expect("only parents outlive their lives")), emitter, role)
    };
    match *purpose {
        Purpose::Update { emitter, kernel } => recipe(&program.kernels[kernel], emitter, Role::Update),
        Purpose::Birth(index) => {
            let generator = &program.generators[index];
            recipe(&program[generator.birth], generator.emitter, Role::Birth(index))
        }
        Purpose::Output { emitter, kernel, copies } => recipe(&program.kernels[kernel], emitter, Role::Output(copies)),
        Purpose::Surveys(ref surveys) => {
            let kernels = surveys.iter().map(|&survey| &program[program.surveys[survey].kernel]);
            let emitter = program.surveys[surveys[0]].emitter;
            recipe(&derived::surveys(kernels), emitter, Role::Output(1))
        }
        Purpose::Entrants(index) => {
            let grid = &program.grids[index];
            recipe(&derived::entrants(&program[grid.kernel]), grid.emitter, Role::Output(1))
        }
        Purpose::Living(emitter) => of_parents(emitter, derived::living, Role::Output(1)),
        Purpose::Unlink(emitter) => of_parents(emitter, derived::unlink, Role::Update),
        Purpose::Release(emitter) => of_parents(emitter, derived::release, Role::Update),
    }
}
