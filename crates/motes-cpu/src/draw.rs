//! The pass that fills a drawing's sheet.

use motes_ir::{Context, KernelId, Layout, Rows, SHAPE_WORDS, SPRITE_WORDS};
use motes_simd::streaming_pays;

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::page::Page;
use crate::pool::CpuPool;
use crate::records::{Stream, WriteShapes, write_records};
use crate::sheet::Room;
use crate::sitting::{Sitting, Tour};
use crate::vm::{Code, Results};

/// From this many sprites on, they would only push the particles out of the cache.
const STREAM_FROM: usize = 1 << 17;

impl CpuPool {
    pub(crate) fn fill(&mut self, drawing: usize, id: KernelId, rows: &Rows, context: &Context) {
        let (kernel, definition) = (&self.program[id], &self.program.drawings[drawing]);
        let (emitter, copies) = (definition.emitter, definition.copies);
        let code = self.codes.for_copies(id, emitter, copies);
        let sheet = &mut self.sheets[drawing];
        self.sittings.clear();
        let mut lanes = 0;
        for &slot in context.slots {
            let particles = &self.instances[slot].emitters[emitter];
            Sitting::each(slot, particles, copies, |sitting| {
                self.sittings.push((sitting, 0))
            });
            lanes += particles.tally.stored * copies;
        }

        let streams =
            lanes >= STREAM_FROM && streaming_pays() && !code.can_remove() && !sheet.is_sorted();
        let prefetches = lanes >= PREFETCH_FROM && copies == 1;
        let tour = Tour {
            program: &self.program,
            instances: &self.instances,
            emitter,
            copies,
            context,
        };
        let page_of =
            |sitting: &Sitting| tour.instances[sitting.slot].emitters[emitter].page(sitting.page);
        let shares = Shares::new(
            self.sittings.len(),
            lanes.saturating_mul(code.cost()),
            context.jobs,
        );
        let mut blank = sheet.blank(lanes);
        let parts = self.sittings.chunks_mut(shares.blocks).map(|part| {
            let room = blank.split_off(part.iter().map(|(sitting, _)| sitting.lanes.len()).sum());
            (part, room)
        });
        let outboxes = self.crew.run(
            shares,
            context.jobs,
            parts,
            |(mut part, mut room), worker, outbox| {
                let mut processor = worker.machine.load(code, context.data);
                let (stream, mut bare) = (streams.then(Stream::default), Page::bare(0));
                while let Some((sitting, shown)) = part.split_off_first_mut() {
                    let next = part.first().filter(|_| prefetches);
                    tour.expect(next.map(|(next, _)| page_of(next)), &mut processor);
                    let (mut page, row) = (page_of(sitting), rows.row(sitting.slot));
                    tour.present(sitting, page, row, &mut processor, &mut worker.lineage);
                    if copies > 1 {
                        bare.set_len(sitting.lanes.len());
                        page = &bare;
                    }
                    let results = processor.draw(page, room.sprites(), stream.as_ref());
                    outbox.collect(kernel, &results, |_| sitting.slot);
                    *shown = complete(
                        &results,
                        code,
                        definition.layout,
                        room.split_off(page.len()),
                    );
                }
            },
        );
        deliver(outboxes, kernel, &mut self.instances);

        let (mut sittings, mut from) = (self.sittings.iter().peekable(), 0);
        for &slot in context.slots {
            while let Some((sitting, shown)) = sittings.next_if(|(sitting, _)| sitting.slot == slot)
            {
                sheet.keep(from..from + shown);
                from += sitting.lanes.len();
            }
            sheet.end_instance();
        }
    }
}

/// Adds the further parts to a block's sprites, drops the hidden ones, and returns how many are left.
#[inline]
fn complete(results: &Results, code: &Code, layout: Layout, mut room: Room) -> usize {
    let [_, shapes, values, keys] = &mut room.parts;
    if layout.shape == SHAPE_WORDS {
        code.simd().run(WriteShapes {
            results,
            to: shapes,
        });
    } else {
        write_records(results, SPRITE_WORDS, layout.shape, shapes);
    }
    write_records(results, SPRITE_WORDS + layout.shape, layout.values, values);
    write_records(results, layout.words() - layout.keys, layout.keys, keys);

    let Some(hidden) = results.removed() else {
        return results.count();
    };
    let mut shown = 0;
    for lane in hidden.complement(results.count()).lanes() {
        room.copy(lane..lane + 1, shown);
        shown += 1;
    }
    shown
}
