//! `stage` and `repeat`: further passes over an emitter's particles.

use motes_ir::{Input, Type};
use motes_syntax::Span;
use motes_syntax::ast::{self, MemberKind};
use rustc_hash::FxHashMap;

use super::Checker;
use super::emitter::Home;
use super::run::{Run, Stage};
use crate::checked::Block;
use crate::limits::MAX_STAGE_RUNS;
use crate::report::{duplicate, past_limit};

const RUNS: &str = "runs of stages in an emitter's step";

/// The stages of an emitter that have been checked.
#[derive(Default)]
pub struct Stages<'a> {
    pub blocks: Vec<Block>,
    /// Indices of those, in the order in which a step runs them.
    pub runs: Vec<usize>,
    names: FxHashMap<&'a str, Span>,
}

/// `members`, with those that each `repeat` holds.
pub fn with_repeated(members: &[ast::Member]) -> Box<dyn Iterator<Item = &ast::Member> + '_> {
    Box::new(members.iter().flat_map(|member| match &member.kind {
        MemberKind::Repeat(repeat) => with_repeated(&repeat.members),
        _ => Box::new([member].into_iter()),
    }))
}

impl<'a> Checker<'a> {
    /// Adds the stages among `members`.
    pub(super) fn stages(
        &mut self,
        members: &'a [ast::Member],
        home: Home,
        stages: &mut Stages<'a>,
    ) {
        for member in members {
            match &member.kind {
                MemberKind::Stage(stage) => self.stage(stage, home, stages),
                MemberKind::Repeat(repeat) => self.repeat_stages(repeat, home, stages),
                _ => {}
            }
        }
    }

    fn stage(&mut self, stage: &'a ast::Stage, home: Home, stages: &mut Stages<'a>) {
        let name = &stage.name;
        if let Some(first) = stages.names.insert(&name.text, name.span) {
            self.fail(duplicate(&name.text, name.span, first));
        }
        if stages.runs.len() == MAX_STAGE_RUNS {
            self.give_up(past_limit(MAX_STAGE_RUNS, RUNS, name.span));
        }
        let run = Run {
            draws_afresh: true,
            turns: self.builder.input(Type::Int, Input::Repetition).hash(),
            ..self.run_in(home, Stage::Pass, &format!("stage {}", name.text), 0)
        };
        stages.runs.push(stages.blocks.len());
        stages.blocks.push(self.block_of(run, |this| {
            this.statements(&stage.body);
            Vec::new()
        }));
    }

    fn repeat_stages(&mut self, repeat: &'a ast::Repeat, home: Home, stages: &mut Stages<'a>) {
        let times = self.constant_count(&repeat.count, MAX_STAGE_RUNS, RUNS);
        let start = stages.runs.len();
        self.stages(&repeat.members, home, stages);
        let (group, times) = (start..stages.runs.len(), times.unwrap_or(1));
        if start + group.len() * times > MAX_STAGE_RUNS {
            self.give_up(past_limit(MAX_STAGE_RUNS, RUNS, repeat.count.span));
            return;
        }
        (1..times).for_each(|_| stages.runs.extend_from_within(group.clone()));
    }
}
