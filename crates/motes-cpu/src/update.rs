//! The pass that updates an emitter's particles and removes the dead.

use motes_ir::{Context, Input, Rows};

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::page::Page;
use crate::pool::CpuPool;
use crate::vm::{Processor, Role, Sharing};

/// Where a page's particles stand among those of their emitter and instance.
#[derive(Clone, Copy)]
pub struct Standing {
    pub slot: usize,
    /// The index of the first.
    pub first: usize,
    /// How many the instance has.
    pub among: usize,
}

impl Standing {
    /// Gives `processor` the inputs for this page. `row` is its instance's.
    #[inline]
    pub fn present(self, processor: &mut Processor, row: &[u32], context: &Context) {
        processor.set_shared_for(self.slot, |input| {
            shared_word(input, row, self.among, context)
        });
        processor.fill_lanes(|input, lanes| {
            debug_assert_eq!(input, Input::Index);
            count_up(lanes, self.first as u32);
        });
    }
}

/// An input that is the same for all of an instance's `count` particles.
#[inline]
pub fn shared_word(input: Input, row: &[u32], count: usize, context: &Context) -> u32 {
    match input {
        Input::Uniform(word) => row[word],
        Input::TurnLimit => context.budget.turn_limit(count),
        _ => unreachable!("this kernel is not given {input:?}"),
    }
}

#[inline]
pub fn count_up(lanes: &mut [u32], first: u32) {
    for (lane, word) in lanes.iter_mut().enumerate() {
        *word = first.wrapping_add(lane as u32);
    }
}

/// The pages that are out of their instances for a pass.
pub type Lent = Vec<(Standing, Page)>;

impl CpuPool {
    pub(crate) fn update(&mut self, emitter: usize, rows: &Rows, context: &Context) {
        let id = self.program.emitters[emitter].update;
        let kernel = &self.program[id];
        let code = self
            .codes
            .for_particles(id, emitter, Role::Writes, Sharing::OneInstance);
        let mut lanes = 0;
        for &slot in context.slots {
            let particles = &mut self.instances[slot].emitters[emitter];
            let (among, mut first) = (particles.tally.alive, 0);
            for page in particles.drain() {
                let standing = Standing { slot, first, among };
                first += page.len();
                self.lent.push((standing, page));
            }
            lanes += among;
        }

        let shares = Shares::new(
            self.lent.len(),
            lanes.saturating_mul(code.cost()),
            context.jobs,
        );
        let parts = self.lent.chunks_mut(shares.blocks);
        let outboxes = self
            .crew
            .run(shares, context.jobs, parts, |mut part, machine, outbox| {
                let mut processor = machine.load(code, context.data);
                while let Some((standing, page)) = part.split_off_first_mut() {
                    processor.expect(
                        part.first()
                            .filter(|_| lanes >= PREFETCH_FROM)
                            .map(|(_, next)| next),
                    );
                    standing.present(&mut processor, rows.row(standing.slot), context);
                    let results = processor.write(page);
                    outbox.collect(kernel, &results, |_| standing.slot);
                    if let Some(dead) = results.removed() {
                        page.remove(dead, code.simd());
                    }
                }
            });
        deliver(outboxes, kernel, &mut self.instances);

        self.alive -= lanes;
        for (standing, page) in self.lent.drain(..) {
            self.alive += page.len();
            self.instances[standing.slot].emitters[emitter].push(page, &mut self.spares[emitter]);
        }
    }
}
