//! The back end that defines the others: one particle at a time, with no thought for speed.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use motes_core::{BatchData, Sprite, SpriteShape, Sprites};

use crate::{
    Context, Evaluator, Input, Kernel, KernelId, Pass, Place, Pool, Program, Rows, SHAPE_WORDS,
    SPRITE_WORDS, Sort, Tally,
};

type Words = Vec<u32>;

/// A [`Pool`] that runs the [`Evaluator`].
pub struct ReferencePool {
    program: Arc<Program>,
    instances: Vec<Instance>,
    drawn: Vec<Drawn>,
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
    alive: Vec<Words>,
    born: u64,
    dropped: u64,
}

#[derive(Clone, Default)]
struct Drawn {
    sprites: Vec<Sprite>,
    shapes: Vec<SpriteShape>,
    /// Where each instance's sprites start, and then where the last one's end.
    starts: Vec<usize>,
}

/// The inputs of one run of a kernel, apart from the row.
#[derive(Clone, Copy, Default)]
struct Lane<'a> {
    columns: &'a [u32],
    record: &'a [u32],
    id: u32,
    nth: u32,
    index: usize,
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
fn run<'a>(
    kernel: &Kernel,
    lanes: impl Iterator<Item = Lane<'a>>,
    count: usize,
    row: &[u32],
    context: &Context,
) -> Outcome {
    let mut evaluator = Evaluator::default();
    let mut outcome = Outcome::default();
    outcome.emitted.resize(kernel.emits.len(), Vec::new());
    for lane in lanes {
        evaluator.run(&kernel.graph, context.data, |input| match input {
            Input::Uniform(word) => row[word],
            Input::Column(column) => lane.columns[column],
            Input::Field(word) => lane.record[word],
            Input::Id => lane.id,
            Input::Nth => lane.nth,
            Input::Index => lane.index as u32,
            Input::TurnLimit => context.budget.turn_limit(count),
            Input::Symbol(_) => unreachable!("the compiler replaces every symbol"),
        });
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

fn shift(words: &mut [Words], places: &[Place], offset: [f32; 3]) {
    for words in words {
        for place in places {
            words[place.word] = (f32::from_bits(words[place.word]) + offset[place.axis]).to_bits();
        }
    }
}

impl Instance {
    fn alive(&self) -> usize {
        self.emitters
            .iter()
            .map(|particles| particles.alive.len())
            .sum()
    }

    fn run_on(&self, emitter: usize, kernel: &Kernel, row: &[u32], context: &Context) -> Outcome {
        let alive = &self.emitters[emitter].alive;
        let lanes = alive.iter().enumerate().map(|(index, columns)| Lane {
            columns,
            index,
            ..Lane::default()
        });
        run(kernel, lanes, alive.len(), row, context)
    }

    fn accept(&mut self, emitter: usize, kernel: &Kernel, outcome: Outcome) {
        self.emitters[emitter].alive.extend(outcome.kept);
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
            drawn: vec![Drawn::default(); program.drawings.len()],
            program,
        }
    }

    fn update(&mut self, emitter: usize, slot: usize, row: &[u32], context: &Context) {
        let kernel = &self.program[self.program.emitters[emitter].update];
        let instance = &mut self.instances[slot];
        let outcome = instance.run_on(emitter, kernel, row, context);
        instance.emitters[emitter].alive.clear();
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
        let generator = &self.program.generators[generator];
        let capacity = row[self.program.emitters[generator.emitter].capacity];
        let in_instance = instance.alive();
        let particles = &mut instance.emitters[generator.emitter];
        let (in_emitter, first_id) = (particles.alive.len(), particles.born as u32);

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
        let lanes = births
            .take(born as usize)
            .enumerate()
            .map(|(k, (record, nth))| Lane {
                record,
                nth,
                id: first_id.wrapping_add(k as u32),
                index: in_emitter + k,
                ..Lane::default()
            });
        let kernel = &self.program[generator.birth];
        let outcome = run(kernel, lanes, in_emitter + born as usize, row, context);
        instance.accept(generator.emitter, kernel, outcome);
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
            .for_each(|particles| particles.alive.clear());
        instance.queues.iter_mut().for_each(Vec::clear);
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.reset(to);
        self.instances[to] = self.instances[from].clone();
    }

    fn shift(&mut self, slot: usize, offset: [f32; 3]) {
        let instance = &mut self.instances[slot];
        for (particles, emitter) in instance.emitters.iter_mut().zip(&self.program.emitters) {
            shift(&mut particles.alive, &emitter.places, offset);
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
            let outcome = run(&self.program[kernel], [lane].into_iter(), 1, row, context);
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
        let mut in_pool = self.alive();
        for &slot in context.slots {
            let row = rows.row(slot);
            match pass {
                Pass::Update(emitter) => self.update(emitter, slot, row, context),
                Pass::Spawn(generator) => self.spawn(generator, slot, row, &mut in_pool, context),
            }
        }
    }

    fn take_exported(&mut self, export: usize, slot: usize, read: &mut dyn FnMut(&[u32])) {
        let queue = &mut self.instances[slot].queues[self.program.generators.len() + export];
        read(&mem::take(queue).concat());
    }

    fn draw(&mut self, drawing: usize, kernel: KernelId, rows: &Rows, context: &Context) {
        let (definition, kernel) = (&self.program.drawings[drawing], &self.program[kernel]);
        let mut drawn = Drawn::default();
        for &slot in context.slots {
            drawn.starts.push(drawn.sprites.len());
            let instance = &mut self.instances[slot];
            let mut outcome = instance.run_on(definition.emitter, kernel, rows.row(slot), context);
            instance.overruns += outcome.overruns;
            match definition.sort {
                Sort::OldestBehind => {}
                Sort::NewestBehind => outcome.kept.reverse(),
                Sort::Depth => outcome
                    .kept
                    .sort_by_key(|words| words[kernel.stores.len() - 1]),
            }
            for words in &outcome.kept {
                let (sprite, rest) = words.split_at(SPRITE_WORDS);
                drawn
                    .sprites
                    .extend(bytemuck::cast_slice::<_, Sprite>(sprite));
                if definition.shaped {
                    drawn
                        .shapes
                        .extend(bytemuck::cast_slice::<_, SpriteShape>(&rest[..SHAPE_WORDS]));
                }
            }
        }
        drawn.starts.push(drawn.sprites.len());
        self.drawn[drawing] = drawn;
    }

    fn drawn(&self, drawing: usize, instances: Range<usize>) -> BatchData<'_> {
        let drawn = &self.drawn[drawing];
        let range = drawn.starts[instances.start]..drawn.starts[instances.end];
        let shapes = drawn.shapes.get(range.clone()).unwrap_or_default();
        BatchData::Sprites(Sprites::new(&drawn.sprites[range], shapes))
    }

    fn read(&self, emitter: usize, kernel: KernelId, row: &[u32], context: &Context) -> Vec<u32> {
        let kernel = &self.program[kernel];
        let outcome = self.instances[context.slots[0]].run_on(emitter, kernel, row, context);
        outcome
            .kept
            .iter()
            .flat_map(|words| &words[..kernel.stores.len()])
            .copied()
            .collect()
    }

    fn tally(&self, slot: usize, emitter: usize) -> Tally {
        let particles = &self.instances[slot].emitters[emitter];
        Tally {
            alive: particles.alive.len(),
            born: particles.born,
            dropped: particles.dropped,
        }
    }

    fn overruns(&self, slot: usize) -> u64 {
        self.instances[slot].overruns
    }

    fn is_idle(&self, slot: usize) -> bool {
        let instance = &self.instances[slot];
        instance.alive() == 0 && instance.queues.iter().all(Vec::is_empty)
    }

    fn alive(&self) -> usize {
        self.instances.iter().map(Instance::alive).sum()
    }
}
