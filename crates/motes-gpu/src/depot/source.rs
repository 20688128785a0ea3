//! One drawing of a pool, as a renderer finds it.

use std::ops::Range;
use std::sync::Arc;

use motes_ir::{Drawing, Figure, Program, Sort};
use parking_lot::Mutex;

use super::{Order, Shelf};
use crate::engine::Engine;
use crate::lists::Form;
use crate::machine::{Jobs, NONE};
use crate::tools::Tool;
use crate::{Gpu, GpuError, Result};

/// The words that a point of a strip has at the end of its record.
pub(super) const STRIP_WORDS: usize = 3;

pub struct Source {
    pub(super) gpu: Gpu,
    pub(super) engine: Arc<Mutex<Engine>>,
    pub(super) index: usize,
    program: Arc<Program>,
    /// For each instance of the last draw, and for their end, a bound on the records before it.
    pub(super) starts: Vec<u32>,
}

/// Where a part of an order goes.
pub(super) struct Delivery {
    pub order: usize,
    /// The order's records before it, and how many it holds.
    pub skipped: u32,
    pub room: u32,
    pub shelf: usize,
    pub first_word: u32,
    pub first_argument: u32,
}

impl Source {
    pub(crate) fn new(
        gpu: &Gpu,
        engine: &Arc<Mutex<Engine>>,
        program: &Arc<Program>,
        index: usize,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            engine: engine.clone(),
            index,
            program: program.clone(),
            starts: vec![0],
        }
    }

    pub(crate) fn drawing(&self) -> &Drawing {
        &self.program.drawings[self.index]
    }

    /// Takes in a new draw of this many instances.
    pub(crate) fn look_again(&mut self, instances: usize) {
        let engine = self.engine.lock();
        let sketch = engine.sketches[self.index].as_ref();
        self.starts.truncate(1);
        for instance in 0..instances {
            let bound = sketch.map_or(0, |sketch| sketch.outputs.lists[instance].bound);
            self.starts.push(self.starts[instance] + bound);
        }
    }

    /// How many records these instances have at most.
    pub(crate) fn bound(&self, instances: Range<usize>) -> u32 {
        self.starts[instances.end] - self.starts[instances.start]
    }

    /// The outputs of its kernel that a record has.
    pub(super) fn columns(&self) -> usize {
        let layout = self.drawing().layout;
        layout.words() - layout.keys
    }

    pub(super) fn record_words(&self) -> usize {
        let is_strip = matches!(self.drawing().figure, Figure::Strip(_));
        self.columns() + usize::from(is_strip) * STRIP_WORDS
    }

    /// Records the writing of the records and the arguments of these parts, which are in order of shelf.
    pub(super) fn deliver(
        &self,
        orders: &[Order],
        parts: &[Delivery],
        shelves: &[&Shelf],
        arguments: &Shelf,
    ) -> Result<()> {
        self.attempt(|engine| self.record(engine, orders, parts, shelves, arguments))
    }

    /// Submits all that its pool has recorded.
    pub(super) fn submit(&self) -> Result<()> {
        self.attempt(|engine| engine.machine.submit().map(|()| true))
    }

    fn attempt(&self, work: impl FnOnce(&mut Engine) -> Result<bool>) -> Result<()> {
        let mut engine = self.engine.lock();
        match engine.attempt(work) {
            Some(true) => Ok(()),
            _ => Err(engine.failure.clone().unwrap_or(GpuError::Lost)),
        }
    }

    /// False if a failure has lost the records since they were drawn.
    fn record(
        &self,
        engine: &mut Engine,
        orders: &[Order],
        parts: &[Delivery],
        shelves: &[&Shelf],
        arguments: &Shelf,
    ) -> Result<bool> {
        let (Some(sketch), machine) = (&engine.sketches[self.index], &mut engine.machine) else {
            return Ok(false);
        };
        machine.begin_pass(|| "deliver".into());
        let (lists, drawing) = (&sketch.outputs.lists, self.drawing());
        let sums = machine.scan(
            sketch.outputs.block.start(),
            lists.len() as u32,
            Form::Words,
        )?;
        let [within, blocks] = sums.words();
        let given = [
            within,
            blocks,
            self.columns() as u32,
            self.record_words() as u32,
            (sketch.sorted.as_ref()).map_or(NONE, |_| drawing.layout.keys as u32),
            (drawing.sort == Sort::NewestBehind).into(),
        ];
        let [deliver, announce] =
            [Tool::Deliver, Tool::Announce].map(|tool| self.gpu.tools().get(tool));
        for parts in parts.chunk_by(|a, b| a.shelf == b.shelf) {
            let mut jobs = Jobs::new();
            for part in parts {
                let instances = orders[part.order].resident.instances();
                let first = instances.start;
                // The records of an instance end no later than its bound says.
                for instance in instances.filter(|&own| self.bound(first..own + 1) > part.skipped) {
                    let sorted = sketch.sorted.as_ref().unwrap_or(&sketch.outputs);
                    let own = [lists[instance].words(), sorted.lists[instance].words()];
                    let place = [
                        sketch.scales[instance].to_bits(),
                        instance as u32,
                        first as u32,
                    ];
                    let record = own
                        .into_iter()
                        .chain([place, [part.skipped, part.room, part.first_word]]);
                    jobs.push(lists[instance].bound, record.flatten());
                }
            }
            machine.dispatch(
                &deliver,
                &jobs,
                &given,
                Some(&shelves[parts[0].shelf].group),
            )?;
        }
        let counts = parts.iter().map(|part| {
            let Order { resident, vertices } = orders[part.order];
            let Range { start, end } = resident.instances();
            (
                1,
                [
                    start as u32,
                    end as u32,
                    part.skipped,
                    part.room,
                    vertices,
                    part.first_argument,
                ],
            )
        });
        machine.dispatch(
            &announce,
            &counts.collect(),
            &given[..2],
            Some(&arguments.group),
        )?;
        Ok(true)
    }
}
