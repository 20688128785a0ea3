//! The pass that fills a drawing's sheet.

use motes_ir::{Context, KernelId, Layout, Rows, SHAPE_WORDS, SPRITE_WORDS};
use motes_simd::streaming_pays;

use crate::PREFETCH_FROM;
use crate::crew::Shares;
use crate::outbox::deliver;
use crate::page::Page;
use crate::pool::CpuPool;
use crate::records::{Stream, WriteRecords, write_records};
use crate::scene::Scene;
use crate::sheet::{Room, Sheet};
use crate::sitting::Tour;
use crate::vm::{Code, Results};

/// From this many sprites on, they would only push the particles out of the cache.
const STREAM_FROM: usize = 1 << 17;

impl CpuPool {
    pub(crate) fn fill(&mut self, drawing: usize, id: KernelId, rows: &Rows, context: &Context) {
        let (kernel, definition) = (&self.program[id], &self.program.drawings[drawing]);
        let (emitter, copies) = (definition.emitter, definition.copies);
        let routine = self.codes.for_copies(id, emitter, copies);
        let scene = Scene::new(&self.codes, &self.instances, rows, context);
        let tour = Tour {
            scene,
            emitter,
            copies,
        };
        let lanes = tour.seat(context.slots, &mut self.sittings);
        (self.lookout).prepare_tour(routine, tour, &self.sittings, &mut self.crew);
        let (scene, answers) = self.lookout.findings(routine, scene);
        let tour = Tour { scene, ..tour };

        let (code, sheet) = (&routine.code, &mut self.sheets[drawing]);
        let streams = streams(lanes, code, sheet);
        let prefetches = lanes >= PREFETCH_FROM && copies == 1;
        let forecast = &mut self.forecasts[emitter];
        let ready = forecast.note_draw(&self.program, (drawing, id), context.slots, rows);
        let done = (self.sittings).partition_point(|it| it.at + it.lanes.len() <= ready);
        self.shown.clear();
        (self.shown).extend(self.sittings.iter().map(|sitting| sitting.lanes.len()));
        let (sittings, shown) = (&self.sittings[done..], &mut self.shown[done..]);
        let skipped = sittings.first().map_or(lanes, |sitting| sitting.at);
        let work = (lanes - skipped).saturating_mul(code.cost());
        let shares = Shares::new(sittings.len(), work, context.jobs);
        let mut blank = sheet.blank(lanes);
        blank.split_off(skipped);
        let parts = (sittings.chunks(shares.blocks)).zip(shown.chunks_mut(shares.blocks));
        let parts = parts.map(|(sittings, shown)| {
            let room = blank.split_off(sittings.iter().map(|sitting| sitting.lanes.len()).sum());
            (sittings, shown, room)
        });
        let outboxes = self.crew.run(
            shares,
            context.jobs,
            parts,
            |(sittings, shown, mut room), worker, outbox| {
                let mut processor = worker.machine.load(code, context.data);
                let (stream, mut bare) = (streams.then(Stream::default), Page::bare(0));
                for (index, (sitting, shown)) in sittings.iter().zip(shown).enumerate() {
                    let next = sittings
                        .get(index + sitting.lookahead())
                        .filter(|_| prefetches);
                    if let Some(next) = next {
                        tour.expect(next, tour.page(next), &mut processor);
                    }
                    let mut page = tour.page(sitting);
                    tour.present(sitting, page, &mut processor, &mut worker.lineage);
                    answers.present(
                        sitting.slot,
                        sitting.at,
                        sitting.lanes.len(),
                        &mut processor,
                    );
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

        let mut sittings = self.sittings.iter().zip(&self.shown).peekable();
        for &slot in context.slots {
            while let Some((sitting, shown)) = sittings.next_if(|(sitting, _)| sitting.slot == slot)
            {
                sheet.keep(sitting.at..sitting.at + shown);
            }
            sheet.end_instance();
        }
    }
}

/// Whether this many sprites are best written past the cache.
pub fn streams(lanes: usize, code: &Code, sheet: &Sheet) -> bool {
    lanes >= STREAM_FROM && streaming_pays() && !code.can_remove() && !sheet.is_sorted()
}

/// Adds the further parts to a block's sprites, drops the hidden ones, and returns how many are left.
#[inline]
pub fn complete(results: &Results, code: &Code, layout: Layout, mut room: Room) -> usize {
    let [_, shapes, values, keys] = &mut room.parts;
    if layout.shape == SHAPE_WORDS {
        code.simd().run(WriteRecords {
            results,
            first: SPRITE_WORDS,
            width: SHAPE_WORDS,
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
