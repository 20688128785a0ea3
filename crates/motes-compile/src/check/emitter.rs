//! Emitters: their attributes, settings and blocks.

use motes_ir::time::FOREVER;
use motes_ir::{Expr, ValueType};
use motes_syntax::ast::{self, ItemKind, MemberKind};
use motes_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Checker;
use super::random::{place_in, place_named};
use super::run::{INTEGRATED, Run, Stage};
use super::settings::{Chosen, entry};
use super::stages::{Stages, with_repeated};
use super::trail::remember;
use crate::calls::Contents;
use crate::checked::{Block, Emitter, Export};
use crate::limits::{MAX_BLOCKS, MAX_EMITTERS};
use crate::report::{Result, duplicate, past_limit};

/// The emitter that a block is in.
#[derive(Clone, Copy)]
pub struct Home {
    pub emitter: usize,
    pub is_local: bool,
    /// Sets its random draws apart. It comes from the name, so emitters can be added and reordered.
    place: u32,
}

pub const SPACES: [(&str, bool); 2] = [("world", false), ("local", true)];

impl<'a> Checker<'a> {
    pub(super) fn emitters(&mut self) -> Result<(Vec<Emitter>, Vec<Export>)> {
        let trees = self.items.emitters.clone();
        self.count_emitters(&trees)?;
        let contents: Vec<_> = trees
            .iter()
            .map(|tree| Contents::of_emitter(tree))
            .collect();
        self.foresee(
            contents
                .iter()
                .flat_map(|contents| contents.calls.iter().copied()),
        )?;
        // A block may read the attributes of any emitter, through `source`.
        for (tree, contents) in trees.iter().zip(&contents) {
            self.declare_attributes(contents, place_named(0, &tree.name.text));
        }
        let mut emitters: Vec<_> = trees
            .iter()
            .enumerate()
            .map(|(index, tree)| self.emitter(index, tree))
            .collect();
        let exports = self.exports();
        self.check_signals(&emitters, &exports);
        emitters.append(&mut self.knots);
        Ok((emitters, exports))
    }

    fn count_emitters(&mut self, trees: &[&'a ast::Emitter]) -> Result<()> {
        if let Some(tree) = trees.get(MAX_EMITTERS) {
            return Err(self.give_up(past_limit(
                MAX_EMITTERS,
                "emitters in an effect",
                tree.name.span,
            )));
        }
        let members = trees.iter().flat_map(|tree| with_repeated(&tree.members));
        let mut blocks = members.filter(|member| {
            matches!(
                member.kind,
                MemberKind::Spawn(_) | MemberKind::Stage(_) | MemberKind::Draw(_)
            )
        });
        if let Some(member) = blocks.nth(MAX_BLOCKS) {
            return Err(self.give_up(past_limit(
                MAX_BLOCKS,
                "`spawn`, `stage` and `draw` blocks in an effect",
                member.span.before(),
            )));
        }
        let main = self.files.main();
        let is_module = main
            .tree
            .items
            .iter()
            .any(|item| matches!(item.kind, ItemKind::Function(_) | ItemKind::Const(_)));
        if trees.is_empty() && !is_module && self.report.check().is_ok() {
            self.fail(Diagnostic::warning(
                "the effect has no emitter, so it shows nothing",
                Span::new(main.id, 0..0),
            ));
        }
        Ok(())
    }

    fn emitter(&mut self, index: usize, tree: &'a ast::Emitter) -> Emitter {
        let settings = tree.members.iter().filter_map(|member| match &member.kind {
            MemberKind::Setting(setting) => Some(entry(setting)),
            _ => None,
        });
        let chosen = self.choose(
            &["capacity", "delay", "duration", "loop", "space"],
            settings,
        );
        if let Some(space) = chosen.span("space").filter(|_| tree.parent.is_some()) {
            self.error("a flyweight is in the space of its parent", space);
        }
        let home = Home {
            emitter: index,
            is_local: self.is_local(index),
            place: place_named(0, &tree.name.text),
        };

        let (mut generators, mut drawings, mut update) = (Vec::new(), Vec::new(), None);
        let mut attributes = FxHashMap::default();
        for member in &tree.members {
            let heading = |end: Span| member.span.before().to(end);
            match &member.kind {
                MemberKind::Spawn(spawn) => {
                    generators.push(self.generator(spawn, home, generators.len()))
                }
                MemberKind::Draw(draw) => drawings.push(self.drawing(draw, home, drawings.len())),
                MemberKind::Update(body) => match update {
                    Some((first, _)) => {
                        _ = self.fail(duplicate("update", heading(body.span.before()), first))
                    }
                    None => update = Some((heading(body.span.before()), body)),
                },
                MemberKind::Attr(ast::Binding { name, .. }) => {
                    if let Some(first) = attributes.insert(&name.text, name.span) {
                        self.fail(duplicate(&name.text, name.span, first));
                    }
                }
                _ => {}
            }
        }
        if generators.is_empty() && self.report.check().is_ok() {
            self.fail(Diagnostic::warning(
                format!("`{}` has no `spawn`, so it stays empty", tree.name.text),
                tree.name.span,
            ));
        }
        let settings = self.emitter_settings(&chosen, home);
        let update = self.update(update.map(|(_, body)| body), home);
        let mut stages = Stages::default();
        self.stages(&tree.members, home, &mut stages);
        let emitter = Emitter {
            name: tree.name.text.clone(),
            span: tree.name.span,
            local: home.is_local,
            parent: self.parent_of(index),
            follows: None,
            settings,
            update,
            stages: stages.blocks,
            stage_runs: stages.runs,
            attributes: self.attributes[index].clone(),
            generators: generators.into_iter().flatten().collect(),
            drawings,
        };
        for knots in self
            .knots
            .iter_mut()
            .filter(|knots| knots.follows == Some(index))
        {
            remember(knots, &emitter, self.builder);
        }
        emitter
    }

    /// A run of the block of this `kind` and `ordinal` in an emitter.
    pub(super) fn run_in(&self, home: Home, stage: Stage, kind: &str, ordinal: usize) -> Run<'a> {
        let run = Run::new(
            self.builder,
            stage,
            place_in(place_named(home.place, kind), ordinal as u32),
        );
        Run {
            emitter: Some(home.emitter),
            is_local: home.is_local,
            id: if stage.has_particle() {
                self.own_id()
            } else {
                run.id
            },
            ..run
        }
    }

    pub(super) fn emitter_settings(&mut self, chosen: &Chosen<'a>, home: Home) -> Block {
        self.block_of(self.run_in(home, Stage::Setting, "settings", 0), |this| {
            let builder = this.builder;
            let capacity = chosen.read("capacity", |x| this.operand(x).and_then(|x| this.count(x)));
            let mut setting = |name, ty, default: Expr<'a>| {
                chosen
                    .read(name, |x| this.typed(x, ty))
                    .map_or(default, |x| x.scalar())
            };
            vec![
                capacity.unwrap_or(builder.of(i32::MAX)),
                setting("delay", ValueType::Float, builder.of(0.0)),
                setting("duration", ValueType::Float, builder.of(FOREVER)),
                setting("loop", ValueType::Bool, builder.of(false)),
            ]
        })
    }

    fn update(&mut self, body: Option<&'a ast::Block>, home: Home) -> Block {
        let run = Run {
            draws_afresh: true,
            ..self.run_in(home, Stage::Update, "update", 0)
        };
        self.block_of(run, |this| {
            body.into_iter().for_each(|body| this.statements(body));
            let killed = this.run.exits.killed;
            this.only_if(!killed, Self::integrate);
            let is_parent = this.is_parent(home.emitter);
            Vec::from_iter(is_parent.then(|| this.run.variables.get(INTEGRATED)))
        })
    }
}
