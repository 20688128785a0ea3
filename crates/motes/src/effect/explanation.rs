//! What an effect costs, in words for its author.

use std::fmt::{self, Display, Formatter};

use motes_ir::schedule::{Step, schedule};
use motes_ir::{Drawing, Figure, Generator, KernelId, Pass, Program, Purpose, Sort, Timing};

const WORD_BYTES: usize = size_of::<u32>();

pub(super) struct Explanation<'a>(pub &'a Program);

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let program = self.0;
        (0..program.emitters.len()).try_for_each(|index| self.emitter(f, index))?;

        let grids = program.grids.iter().map(|grid| {
            let (name, emitter) = (&grid.name, self.name(grid.emitter));
            format!(
                "sort {emitter} into the grid `{name}`, whenever it is searched after they move"
            )
        });
        let passes = program.plan.iter().filter_map(|&pass| self.pass(pass));
        list(f, "a step", passes.chain(grids))?;
        writeln!(f)?;
        list(
            f,
            "a draw",
            program.drawings.iter().map(|it| self.drawing(it)),
        )
    }
}

impl Explanation<'_> {
    fn emitter(&self, f: &mut Formatter, index: usize) -> fmt::Result {
        let emitter = &self.0.emitters[index];
        let (name, inventory) = (self.name(index), &emitter.inventory);
        writeln!(
            f,
            "{name}: {} bytes a particle",
            WORD_BYTES * emitter.columns
        )?;

        let mut rows: Vec<(&str, usize, bool)> = Vec::new();
        for (column, purpose) in inventory.columns.iter().enumerate() {
            let (label, changes) = (label(purpose), self.rewrites(index, column));
            match rows.iter_mut().find(|row| row.0 == label) {
                Some(row) => *row = (label, row.1 + WORD_BYTES, row.2 || changes),
                None => rows.push((label, WORD_BYTES, changes)),
            }
        }
        let width = rows
            .iter()
            .map(|row| row.0.chars().count())
            .max()
            .unwrap_or(0);
        for (label, bytes, changes) in rows {
            let when = if changes { "in each step" } else { "at birth" };
            writeln!(f, "  {label:width$} {bytes:>3} bytes, written {when}")?;
        }
        for (heading, names) in [
            ("worked out when drawn", &inventory.drawn),
            ("not needed again, so not stored", &inventory.unstored),
        ] {
            if !names.is_empty() {
                writeln!(f, "  {heading}: {}", names.join(", "))?;
            }
        }
        if emitter.unordered_ids.is_some() {
            writeln!(
                f,
                "  kept in no order, so a death moves just one other particle"
            )?;
        }
        writeln!(f)
    }

    /// Whether any pass of a step writes to a column of living particles.
    fn rewrites(&self, index: usize, column: usize) -> bool {
        let emitter = &self.0.emitters[index];
        let stores = |id: KernelId| self.0[id].stores.iter().any(|store| store.word == column);
        self.0.plan.iter().any(|&pass| match pass {
            Pass::Update(own) => own == index && stores(emitter.update),
            Pass::Stage {
                emitter, kernel, ..
            } => emitter == index && stores(kernel),
            Pass::Release(own) => {
                own == index && emitter.parent.is_some_and(|it| it.links == column)
            }
            Pass::Spawn(_) => false,
        })
    }

    /// `None` for a pass with nothing to do, or one that an earlier line has told of.
    fn pass(&self, pass: Pass) -> Option<String> {
        let program = self.0;
        Some(match pass {
            Pass::Update(emitter) => {
                let kernel = program.emitters[emitter].update;
                if program[kernel].is_empty() {
                    return None;
                }
                format!(
                    "update {}: {}",
                    self.name(emitter),
                    self.work(kernel, "a particle")
                )
            }
            Pass::Spawn(index) => {
                let generator = &program.generators[index];
                let (name, work) = (
                    self.name(generator.emitter),
                    self.work(generator.birth, "a birth"),
                );
                format!("spawn {name} {}: {work}", occasion(generator))
            }
            Pass::Stage {
                emitter,
                kernel,
                repetition: 0,
            } => {
                let is_same = |pass: &&Pass| matches!(pass, Pass::Stage { kernel: own, .. } if *own == kernel);
                let times = match program.plan.iter().filter(is_same).count() {
                    1 => String::new(),
                    times => format!(", {times} times"),
                };
                let (name, work) = (self.name(emitter), self.work(kernel, "a particle"));
                format!("run a stage of {name}{times}: {work}")
            }
            Pass::Stage { .. } => return None,
            Pass::Release(emitter) => format!("count the flyweights of {}", self.name(emitter)),
        })
    }

    fn drawing(&self, drawing: &Drawing) -> String {
        let (figure, one) = match drawing.figure {
            Figure::Sprite => ("sprites", "a sprite"),
            Figure::Point => ("points", "a point"),
            Figure::Strip(_) => ("strips", "a point"),
            Figure::Mesh => ("meshes", "a mesh"),
        };
        let mut text = format!("draw {} as {figure}", self.name(drawing.emitter));
        if drawing.copies > 1 {
            text += &format!(", {} for each particle", drawing.copies);
        }
        if drawing.sort == Sort::ByKeys {
            text += ", and sort them";
        }
        let bytes = WORD_BYTES * (drawing.layout.words() - drawing.layout.keys);
        let unit = format!("and {bytes} bytes {one}");
        format!("{text}: {}", self.work(drawing.plain_kernel, &unit))
    }

    /// How much a kernel does for each `unit`.
    fn work(&self, id: KernelId, unit: &str) -> String {
        let (kernel, mut guards) = (&self.0[id], 0);
        let (mut always, mut at_most, mut loops, mut searches) = (0, 0, 0, 0);
        for step in schedule(kernel) {
            match step {
                Step::Compute(_) | Step::Emit(_) => {
                    at_most += 1;
                    always += usize::from(guards == 0);
                }
                Step::Guard(..) => guards += 1,
                Step::EndGuard => guards -= 1,
                Step::Loop(id) if kernel.graph.loop_of(id).query.is_some() => searches += 1,
                Step::Loop(_) => loops += 1,
                Step::EndLoop(_) => {}
            }
        }
        let mut text = match always == at_most {
            true => format!("{} {unit}", counted(at_most, "operation", "operations")),
            false => format!("{always} to {at_most} operations {unit}"),
        };
        if loops > 0 {
            text += &format!(", with {}", counted(loops, "loop", "loops"));
        }
        if searches > 0 {
            text += &format!(
                ", with {} for neighbours",
                counted(searches, "search", "searches")
            );
        }
        text
    }

    fn name(&self, emitter: usize) -> String {
        let emitter = &self.0.emitters[emitter];
        match emitter.inventory.trail_of {
            Some(owner) => format!("the trail of {}", self.name(owner)),
            None => format!("`{}`", emitter.name),
        }
    }
}

fn label(purpose: &Purpose) -> &str {
    match purpose {
        Purpose::Attribute(name) => name,
        Purpose::Private => "(private to modules)",
        Purpose::Flyweights => "(for flyweights)",
        Purpose::Followers => "(for what it spawns)",
        Purpose::Pace => "(for drawing between steps)",
    }
}

fn occasion(generator: &Generator) -> &'static str {
    match generator.timing {
        Some(Timing::Rate(_)) => "at a rate",
        Some(Timing::Distance(_)) => "by distance",
        Some(Timing::EachStep(_)) => "in each step",
        Some(Timing::Burst(_)) => "in bursts",
        None if generator.follows => "from living particles",
        None => "on events",
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn list(f: &mut Formatter, heading: &str, lines: impl Iterator<Item = String>) -> fmt::Result {
    let mut lines = lines.peekable();
    let remark = if lines.peek().is_none() {
        " nothing"
    } else {
        ""
    };
    writeln!(f, "{heading}:{remark}")?;
    lines.try_for_each(|line| writeln!(f, "  {line}"))
}
