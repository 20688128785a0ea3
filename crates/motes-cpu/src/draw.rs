//! The pass that fills a drawing's sprites.

use motes_ir::{Context, KernelId, Rows};
use motes_simd::streaming_pays;

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::pool::CpuPool;
use crate::records::{Stream, WriteShapes};
use crate::sheet::Strip;
use crate::update::Standing;
use crate::vm::{Code, Results, Role, Sharing};

/// From this many sprites on, they would only push the particles out of the cache.
const STREAM_FROM: usize = 1 << 17;

/// A page to draw.
pub struct Sitting {
    standing: Standing,
    /// Its index in the instance.
    page: usize,
    len: usize,
    /// How many of its particles turn out to be drawn.
    shown: usize,
}

impl CpuPool {
    pub(crate) fn fill(&mut self, drawing: usize, id: KernelId, rows: &Rows, context: &Context) {
        let (kernel, emitter) = (&self.program[id], self.program.drawings[drawing].emitter);
        let code = self
            .codes
            .for_particles(id, emitter, Role::Reads, Sharing::OneInstance);
        let sheet = &mut self.sheets[drawing];
        self.sittings.clear();
        let mut lanes = 0;
        for &slot in context.slots {
            let particles = &self.instances[slot].emitters[emitter];
            let among = particles.tally.alive;
            let sittings = particles
                .pages()
                .enumerate()
                .map(|(index, (first, page))| Sitting {
                    standing: Standing { slot, first, among },
                    page: index,
                    len: page.len(),
                    shown: 0,
                });
            self.sittings.extend(sittings);
            lanes += among;
        }

        let streams =
            lanes >= STREAM_FROM && streaming_pays() && !code.can_remove() && !sheet.is_sorted();
        let page = |sitting: &Sitting| {
            self.instances[sitting.standing.slot].emitters[emitter].page(sitting.page)
        };
        let shares = Shares::new(
            self.sittings.len(),
            lanes.saturating_mul(code.cost()),
            context.jobs,
        );
        let mut blank = sheet.blank(lanes);
        let parts = self.sittings.chunks_mut(shares.blocks).map(|part| {
            let strip = blank.split_off(part.iter().map(|sitting| sitting.len).sum());
            (part, strip)
        });
        let outboxes = self.crew.run(
            shares,
            context.jobs,
            parts,
            |(mut part, mut strip), machine, outbox| {
                let mut processor = machine.load(code, context.data);
                let stream = streams.then(Stream::default);
                while let Some(sitting) = part.split_off_first_mut() {
                    processor.expect(part.first().filter(|_| lanes >= PREFETCH_FROM).map(page));
                    let standing = sitting.standing;
                    standing.present(&mut processor, rows.row(standing.slot), context);
                    let results = processor.draw(page(sitting), strip.sprites, stream.as_ref());
                    outbox.collect(kernel, &results, |_| standing.slot);
                    sitting.shown = finish(&results, code, strip.split_off(sitting.len));
                }
            },
        );
        deliver(outboxes, kernel, &mut self.instances);

        let (mut sittings, mut from) = (self.sittings.iter().peekable(), 0);
        for &slot in context.slots {
            while let Some(sitting) = sittings.next_if(|sitting| sitting.standing.slot == slot) {
                sheet.keep(from..from + sitting.shown);
                from += sitting.len;
            }
            sheet.end_instance();
        }
        sheet.sort();
    }
}

/// Adds shapes and keys to a page's sprites, drops the hidden ones, and returns how many are left.
#[inline]
fn finish(results: &Results, code: &Code, mut strip: Strip) -> usize {
    let count = results.count();
    if !strip.shapes.is_empty() {
        let to = &mut *strip.shapes;
        code.simd().run(WriteShapes { results, to });
    }
    if !strip.keys.is_empty() {
        strip.keys.copy_from_slice(&results.last_output()[..count]);
    }
    let Some(hidden) = results.removed() else {
        return count;
    };
    let mut shown = 0;
    for lane in hidden.complement(count).lanes() {
        strip.copy(lane..lane + 1, shown);
        shown += 1;
    }
    shown
}
