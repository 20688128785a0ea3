//! The back end that defines the others: one particle at a time, with no thought for speed.

mod others;

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use crate::{
    Buffer, Context, Drawn, Evaluator, FALSE, Figures, Input, Kernel, KernelId, Pass, Place, Pool,
    Program, Rows, Saved, SavedParticles, Sight, Tally,
};
use others::Others;

type Words = Vec<u32>;

/// A [`Pool`] that runs the [`Evaluator`].
pub struct ReferencePool {
    program: Arc<Program>,
    instances: Vec<Instance>,
    drawn: Vec<Figures>,
}

#[derive(Clone, Default)]
struct Instance {
    emitters: Vec<Particles>,
    /// The waiting records of each generator and export.
    queues: Vec<Vec<Words>>,
    overruns: u64,
}

#[derive(Clone, Default)]
struct Particles {
    stored: Vec<Words>,
    born: u64,
    dropped: u64,
}

/// The inputs of one run of a kernel, apart from the row.
#[derive(Default)]
struct Lane<'a> {
    columns: &'a [u32],
    /// Each with the index of its emitter.
    ancestors: Vec<(usize, &'a [u32])>,
    record: &'a [u32],
    id: u32,
    nth: u32,
    index: usize,
    copy: u32,
}

/// What a kernel did to a list of lanes.
#[derive(Default)]
struct Outcome {
    /// For each lane that was not removed, its columns with the kernel's stores applied.
    kept: Vec<Words>,
    /// The records from each of the kernel's emits.
    emitted: Vec<Vec<Words>>,
    overruns: u64,
}

/// Runs `kernel` on `lanes`, which are among `count` particles.
fn run(
    kernel: &Kernel,
    lanes: &[Lane],
    count: usize,
    others: &Others,
    row: &[u32],
    context: &Context,
) -> Outcome {
    let mut data = context.data;
    data[Buffer::Others as usize] = &others.words;
    let mut evaluator = Evaluator::default();
    let mut outcome = Outcome::default();
    outcome.emitted.resize(kernel.emits.len(), Vec::new());
    for lane in lanes {
        let input = |input| match input {
            Input::Uniform(word) => row[word],
            Input::Column(column) => lane.columns[column],
            Input::Ancestor { emitter, column } => {
                let mut ancestors = lane.ancestors.iter();
                let found = ancestors.find(|ancestor| ancestor.0 == emitter);
                found.expect("a kernel reads only its own ancestors").1[column]
            }
            Input::Copy => lane.copy,
            Input::Field(word) => lane.record[word],
            Input::Id => lane.id,
            Input::Nth => lane.nth,
            Input::Index => lane.index as u32,
            Input::TurnLimit => context.budget.turn_limit(count),
            Input::Repetition => context.repetition,
            Input::Count(_) | Input::Survey(_) | Input::Roll(_) => others.word(input),
            Input::Symbol(_) => unreachable!("the compiler replaces every symbol"),
        };
        let ask = |grid, request| others.answer(grid, request);
        evaluator.run_among(&kernel.graph, &data, input, &ask);
        for (emit, records) in kernel.emits.iter().zip(&mut outcome.emitted) {
            if evaluator.holds(emit.when) {
                records.push(
                    emit.record
                        .iter()
                        .map(|&value| evaluator.word(value))
                        .collect(),
                );
            }
        }
        outcome.overruns += u64::from(evaluator.holds(kernel.overrun));
        if !evaluator.holds(kernel.removes) {
            let mut words = lane.columns.to_vec();
            for store in &kernel.stores {
                words.resize(words.len().max(store.word + 1), 0);
                words[store.word] = evaluator.word(store.value);
            }
            outcome.kept.push(words);
        }
    }
    outcome
}

/// The outputs of `kernel` for the lanes that it does not remove, end to end, and its overruns.
fn outputs(
    kernel: &Kernel,
    lanes: &[Lane],
    others: &Others,
    row: &[u32],
    context: &Context,
) -> (Vec<u32>, u64) {
    let outcome = run(kernel, lanes, lanes.len(), others, row, context);
    let outputs = (outcome.kept.iter()).flat_map(|words| &words[..kernel.stores.len()]);
    (outputs.copied().collect(), outcome.overruns)
}

fn shift(words: &mut [Words], places: &[Place], offset: [f32; 3]) {
    for words in words {
        for place in places {
            place.shift(&mut words[place.word], offset);
        }
    }
}

/// False for a parent that is kept only for its flyweights.
fn is_alive(program: &Program, emitter: usize, columns: &[u32]) -> bool {
    (program.emitters[emitter].parent).is_none_or(|parent| columns[parent.alive] != FALSE)
}

impl Instance {
    fn living(&self, program: &Program, emitter: usize) -> usize {
        let stored = self.emitters[emitter].stored.iter();
        stored
            .filter(|columns| is_alive(program, emitter, columns))
            .count()
    }

    /// Its particles, as `kernel` would find them now.
    fn others(&self, program: &Program, kernel: &Kernel, row: &[u32], context: &Context) -> Others {
        let mut others = Others::default();
        if !kernel.graph.reads_others() {
            return others;
        }
        let emitters = 0..self.emitters.len();
        others.counts = emitters
            .map(|emitter| self.living(program, emitter))
            .collect();
        let table = |emitter, kernel: KernelId| {
            let lanes = self.lanes(program, emitter, 1);
            outputs(&program[kernel], &lanes, &Others::default(), row, context).0
        };
        for survey in &program.surveys {
            others.add_survey(&table(survey.emitter, survey.kernel));
        }
        for grid in &program.grids {
            let entrants = table(grid.emitter, grid.kernel);
            others.add_grid(bytemuck::cast_slice(&entrants), row[grid.cap] as usize);
        }
        others
    }

    /// The [`outputs`] of `kernel` for `copies` of each particle of an emitter.
    fn read(
        &self,
        program: &Program,
        (emitter, copies): (usize, usize),
        kernel: KernelId,
        row: &[u32],
        context: &Context,
    ) -> (Vec<u32>, u64) {
        let (kernel, lanes) = (&program[kernel], self.lanes(program, emitter, copies));
        let others = self.others(program, kernel, row, context);
        outputs(kernel, &lanes, &others, row, context)
    }

    fn stored(&self) -> usize {
        let emitters = self.emitters.iter();
        emitters.map(|particles| particles.stored.len()).sum()
    }

    /// The emitter and the columns of each ancestor of a flyweight whose parent has the id `link`.
    fn ancestors(&self, program: &Program, emitter: usize, link: u32) -> Vec<(usize, &[u32])> {
        let Some(own) = program.emitters[emitter].link else {
            return Vec::new();
        };
        let definition = &program.emitters[own.emitter];
        let id = definition.parent.expect("a parent has its columns").id;
        let mut parents = self.emitters[own.emitter].stored.iter();
        let parent = (parents.find(|parent| parent[id] == link))
            .expect("a parent is kept while it has flyweights");
        let next = definition.link.map_or(0, |link| parent[link.column]);
        let mut ancestors = self.ancestors(program, own.emitter, next);
        ancestors.push((own.emitter, parent));
        ancestors
    }

    /// Each of `copies` of each particle of an emitter.
    fn lanes(&self, program: &Program, emitter: usize, copies: usize) -> Vec<Lane<'_>> {
        let link = program.emitters[emitter].link;
        let mut living = 0;
        let lanes = self.emitters[emitter].stored.iter().flat_map(|columns| {
            let index = living;
            living += usize::from(is_alive(program, emitter, columns));
            let link = link.map_or(0, |link| columns[link.column]);
            (0..copies as u32).map(move |copy| Lane {
                columns,
                ancestors: self.ancestors(program, emitter, link),
                index,
                copy,
                ..Lane::default()
            })
        });
        lanes.collect()
    }

    fn accept(&mut self, emitter: usize, kernel: &Kernel, outcome: Outcome) {
        self.emitters[emitter].stored.extend(outcome.kept);
        for (emit, records) in kernel.emits.iter().zip(outcome.emitted) {
            self.queues[emit.queue].extend(records);
        }
        self.overruns += outcome.overruns;
    }
}

impl ReferencePool {
    /// A pool with no instances.
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            instances: Vec::new(),
            drawn: vec![Figures::default(); program.drawings.len()],
            program,
        }
    }

    fn update(
        &mut self,
        emitter: usize,
        kernel: KernelId,
        slot: usize,
        row: &[u32],
        context: &Context,
    ) {
        let (kernel, instance) = (&self.program[kernel], &mut self.instances[slot]);
        let lanes = instance.lanes(&self.program, emitter, 1);
        let others = instance.others(&self.program, kernel, row, context);
        let outcome = run(kernel, &lanes, lanes.len(), &others, row, context);
        instance.emitters[emitter].stored.clear();
        instance.accept(emitter, kernel, outcome);
    }

    fn spawn(
        &mut self,
        generator: usize,
        slot: usize,
        row: &[u32],
        in_pool: &mut usize,
        context: &Context,
    ) {
        let instance = &mut self.instances[slot];
        let records = mem::take(&mut instance.queues[generator]);
        if records.is_empty() {
            return;
        }
        let generator = &self.program.generators[generator];
        let capacity = row[self.program.emitters[generator.emitter].capacity];
        let (in_instance, living) = (
            instance.stored(),
            instance.living(&self.program, generator.emitter),
        );
        let particles = &mut instance.emitters[generator.emitter];
        let (in_emitter, first_id) = (particles.stored.len(), particles.born as u32);

        let asked: u64 = records.iter().map(|record| u64::from(record[0])).sum();
        let (born, overrun) =
            context
                .budget
                .admit(asked, capacity, [in_emitter, in_instance, *in_pool]);
        let born = born as u64;
        instance.overruns += u64::from(overrun);
        *in_pool += born as usize;
        particles.born += born;
        particles.dropped = particles.dropped.saturating_add(asked - born);

        let births = records
            .iter()
            .flat_map(|record| (0..record[0]).map(move |nth| (record, nth)));
        let lanes: Vec<_> = births
            .take(born as usize)
            .enumerate()
            .map(|(k, (record, nth))| Lane {
                ancestors: instance.ancestors(
                    &self.program,
                    generator.emitter,
                    generator.link.map_or(0, |word| record[word]),
                ),
                record,
                nth,
                id: first_id.wrapping_add(k as u32),
                index: living + k,
                ..Lane::default()
            })
            .collect();
        let kernel = &self.program[generator.birth];
        let others = instance.others(&self.program, kernel, row, context);
        let outcome = run(
            kernel,
            &lanes,
            in_emitter + born as usize,
            &others,
            row,
            context,
        );
        instance.accept(generator.emitter, kernel, outcome);
    }

    fn release(&mut self, emitter: usize, slot: usize) {
        let (program, instance) = (&self.program, &mut self.instances[slot]);
        let columns = (program.emitters[emitter].parent).expect("only parents are released");
        let mut parents = mem::take(&mut instance.emitters[emitter].stored);
        parents.retain_mut(|parent| {
            let id = parent[columns.id];
            let naming =
                |list: &[Words], word: usize| list.iter().filter(|words| words[word] == id).count();
            let links: usize = (program.flyweights_of(emitter))
                .map(|(index, column)| naming(&instance.emitters[index].stored, column))
                .sum();
            let is_awaited = (program.generators_on(emitter))
                .any(|(index, word)| naming(&instance.queues[index], word) > 0);
            parent[columns.links] = links as u32;
            parent[columns.alive] != FALSE || links > 0 || is_awaited
        });
        instance.emitters[emitter].stored = parents;
    }
}

impl Pool for ReferencePool {
    fn reset(&mut self, slot: usize) {
        self.instances
            .resize_with(self.instances.len().max(slot + 1), Instance::default);
        self.instances[slot] = Instance {
            emitters: vec![Particles::default(); self.program.emitters.len()],
            queues: vec![Vec::new(); self.program.queues()],
            overruns: 0,
        };
    }

    fn clear(&mut self, slot: usize) {
        let instance = &mut self.instances[slot];
        instance
            .emitters
            .iter_mut()
            .for_each(|particles| particles.stored.clear());
        instance.queues.iter_mut().for_each(Vec::clear);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.reset(to);
        self.instances[to] = self.instances[from].clone();
    }

    fn save(&self, slot: usize) -> Option<Saved> {
        let instance = &self.instances[slot];
        let emitters = instance.emitters.iter().enumerate();
        let emitters = emitters.map(|(index, particles)| SavedParticles {
            columns: (0..self.program.emitters[index].columns)
                .map(|column| particles.stored.iter().map(|words| words[column]).collect())
                .collect(),
            tally: self.tally(slot, index),
        });
        Some(Saved {
            emitters: emitters.collect(),
            queues: instance.queues.iter().map(|queue| queue.concat()).collect(),
            overruns: instance.overruns,
        })
    }

    fn restore(&mut self, slot: usize, saved: &Saved) {
        self.reset(slot);
        let emitters = saved.emitters.iter().map(|saved| Particles {
            stored: (0..saved.tally.stored)
                .map(|index| saved.columns.iter().map(|column| column[index]).collect())
                .collect(),
            born: saved.tally.born,
            dropped: saved.tally.dropped,
        });
        let queues = saved.queues.iter().enumerate().map(|(queue, words)| {
            let records = words.chunks(self.program.record_words(queue));
            records.map(Vec::from).collect()
        });
        self.instances[slot] = Instance {
            emitters: emitters.collect(),
            queues: queues.collect(),
            overruns: saved.overruns,
        };
    }

    fn shift(&mut self, slot: usize, offset: [f32; 3]) {
        let instance = &mut self.instances[slot];
        for (particles, emitter) in instance.emitters.iter_mut().zip(&self.program.emitters) {
            shift(&mut particles.stored, &emitter.places, offset);
        }
        for (queue, generator) in instance.queues.iter_mut().zip(&self.program.generators) {
            shift(queue, &generator.places, offset);
        }
    }

    fn run_rows(&mut self, kernel: KernelId, rows: &mut Rows, context: &Context) {
        for &slot in context.slots {
            let row = rows.row(slot);
            let lane = Lane {
                columns: row,
                ..Lane::default()
            };
            let kernel = &self.program[kernel];
            let others = self.instances[slot].others(&self.program, kernel, row, context);
            let outcome = run(kernel, &[lane], 1, &others, row, context);
            rows.set(slot, &outcome.kept[0]);
            self.instances[slot].overruns += outcome.overruns;
        }
    }

    fn fire(&mut self, generator: usize, slot: usize, records: &[u32], refused: u64) {
        let (instance, definition) = (
            &mut self.instances[slot],
            &self.program.generators[generator],
        );
        instance.queues[generator].extend(records.chunks(definition.record_words).map(Vec::from));
        let dropped = &mut instance.emitters[definition.emitter].dropped;
        *dropped = dropped.saturating_add(refused);
    }

    fn run_pass(&mut self, pass: Pass, rows: &Rows, context: &Context) {
        // A newborn takes up room for the whole pass, even if it dies at once.
        let mut in_pool = self.stored();
        for &slot in context.slots {
            let row = rows.row(slot);
            match pass {
                Pass::Update(emitter) => {
                    let kernel = self.program.emitters[emitter].update;
                    self.update(emitter, kernel, slot, row, context);
                }
                Pass::Stage {
                    emitter,
                    kernel,
                    repetition,
                } => {
                    let context = Context {
                        repetition,
                        ..*context
                    };
                    self.update(emitter, kernel, slot, row, &context);
                }
                Pass::Spawn(generator) => self.spawn(generator, slot, row, &mut in_pool, context),
                Pass::Release(emitter) => self.release(emitter, slot),
            }
        }
    }

    fn take_exported(&mut self, export: usize, slot: usize, read: &mut dyn FnMut(&[u32])) {
        let queue = &mut self.instances[slot].queues[self.program.generators.len() + export];
        read(&mem::take(queue).concat());
    }

    fn draw(
        &mut self,
        drawing: usize,
        kernel: KernelId,
        sight: Sight,
        rows: &Rows,
        context: &Context,
    ) {
        let definition = &self.program.drawings[drawing];
        let mut figures = Figures::default();
        for (place, &slot) in context.slots.iter().enumerate() {
            let lanes = (definition.emitter, definition.copies);
            let (outputs, overruns) =
                self.instances[slot].read(&self.program, lanes, kernel, rows.row(slot), context);
            self.instances[slot].overruns += overruns;
            figures.push(definition, &outputs, rows.header(slot).look.scale);
            let data = figures.drawn(definition, place..place + 1).data;
            if sight.is_some_and(|is_seen| !is_seen(slot, data)) {
                figures.hide_last();
            }
        }
        self.drawn[drawing] = figures;
    }

    fn drawn(&self, drawing: usize, instances: Range<usize>) -> Drawn<'_> {
        self.drawn[drawing].drawn(&self.program.drawings[drawing], instances)
    }

    fn read(
        &self,
        emitter: usize,
        kernel: KernelId,
        copies: usize,
        row: &[u32],
        context: &Context,
    ) -> Vec<u32> {
        let instance = &self.instances[context.slots[0]];
        (instance.read(&self.program, (emitter, copies), kernel, row, context)).0
    }

    fn tally(&self, slot: usize, emitter: usize) -> Tally {
        let instance = &self.instances[slot];
        let particles = &instance.emitters[emitter];
        Tally {
            stored: particles.stored.len(),
            retired: particles.stored.len() - instance.living(&self.program, emitter),
            born: particles.born,
            dropped: particles.dropped,
        }
    }

    fn overruns(&self, slot: usize) -> u64 {
        self.instances[slot].overruns
    }

    fn is_idle(&self, slot: usize) -> bool {
        let instance = &self.instances[slot];
        instance.stored() == 0 && instance.queues.iter().all(Vec::is_empty)
    }

    fn stored(&self) -> usize {
        self.instances.iter().map(Instance::stored).sum()
    }

    fn bytes(&self) -> usize {
        let lists = self.instances.iter().flat_map(|instance| {
            let particles = instance.emitters.iter().map(|particles| &particles.stored);
            particles.chain(&instance.queues)
        });
        lists.flatten().map(|words| size_of_val(&words[..])).sum()
    }
}
