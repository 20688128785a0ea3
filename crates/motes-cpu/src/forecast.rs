//! Foresees a draw, so that an update can write its sprites while the particles are in the cache.
//!
//! A host updates and draws in separate calls, and most do the same in every frame. So a draw is
//! taken to repeat the last one, and is checked when it comes: a wrong guess costs only time.

use std::mem;

use motes_ir::{Input, Kernel, KernelId, Node, Pass, Program, Rows};

/// A draw of one instance, and how many steps came since the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Call {
    kernel: KernelId,
    slot: usize,
    steps: usize,
}

/// What is known of the next draw of one emitter.
#[derive(Default)]
pub struct Forecast {
    /// The first of its drawings that can be made ahead.
    drawing: Option<usize>,
    last: Option<Call>,
    /// The steps since then.
    steps: usize,
    /// The words of the row that the kernel reads, each as the last step left it.
    words: Vec<(usize, u32)>,
    /// Whether the last draw was as foreseen. Until one is, nothing is drawn ahead.
    is_trusted: bool,
    /// How many of the first sprites on the sheet have been drawn ahead.
    ready: usize,
}

impl Forecast {
    pub fn new(program: &Program, emitter: usize) -> Self {
        let changes_later = program.plan.iter().any(|pass| match *pass {
            Pass::Stage { emitter: own, .. } | Pass::Release(own) => own == emitter,
            Pass::Update(_) | Pass::Spawn(_) => false,
        });
        let drawing = program.drawings.iter().position(|drawing| {
            let kernels = [drawing.kernel, drawing.plain_kernel];
            (drawing.emitter, drawing.copies) == (emitter, 1)
                && kernels.iter().all(|&id| is_self_contained(&program[id]))
        });
        Self {
            drawing: drawing.filter(|_| !changes_later),
            ..Self::default()
        }
    }

    /// Notes an update of these instances, and gives the drawing and the kernel that are due after it.
    pub fn note_step(&mut self, slots: &[usize], rows: &Rows) -> Option<(usize, KernelId)> {
        self.steps = self.steps.saturating_add(1);
        self.ready = 0;
        self.last = self.last.filter(|last| slots == [last.slot]);
        let last = self.last.filter(|last| last.steps == self.steps)?;
        let row = rows.row(last.slot);
        (self.words.iter_mut()).for_each(|(index, word)| *word = row[*index]);
        Some((self.drawing?, last.kernel)).filter(|_| self.is_trusted)
    }

    /// Says that this many sprites are on the sheet; or with 0, that their particles have changed.
    pub fn set_ready(&mut self, sprites: usize) {
        self.ready = sprites;
    }

    /// Notes a draw, and gives how many of its first sprites are on the sheet already.
    pub fn note_draw(
        &mut self,
        program: &Program,
        (drawing, kernel): (usize, KernelId),
        slots: &[usize],
        rows: &Rows,
    ) -> usize {
        // A second view of a frame says nothing of the next frame's first.
        if self.drawing != Some(drawing) || self.steps == 0 {
            return 0;
        }
        let (steps, ready) = (mem::take(&mut self.steps), mem::take(&mut self.ready));
        let &[slot] = slots else {
            self.last = None;
            return 0;
        };
        let call = Call {
            kernel,
            slot,
            steps,
        };
        if self.last.replace(call) == Some(call) {
            let row = rows.row(slot);
            self.is_trusted = self.words.iter().all(|&(index, word)| row[index] == word);
        } else {
            self.is_trusted = false;
            self.words.clear();
            self.words.extend(
                program[kernel]
                    .graph
                    .inputs()
                    .filter_map(|input| match input {
                        Input::Uniform(index) => Some((index, 0)),
                        _ => None,
                    }),
            );
        }
        if self.is_trusted { ready } else { 0 }
    }
}

/// Whether a kernel makes a sprite of every particle, from that particle and its row alone.
fn is_self_contained(kernel: &Kernel) -> bool {
    let graph = &kernel.graph;
    let is_own = |value| match graph.node(value) {
        Node::Input(_, input) => matches!(input, Input::Column(_) | Input::Uniform(_)),
        node => matches!(node, Node::Const(..) | Node::Op(..)),
    };
    kernel.removes.is_none() && graph.values().all(is_own)
}
