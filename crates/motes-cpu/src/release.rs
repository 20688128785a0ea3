//! The pass that counts each parent's flyweights, and lets go of the dead that have none.

use std::mem;

use motes_ir::{Context, FALSE, Parent};

use crate::instance::Particles;
use crate::lane_set::LaneSet;
use crate::lineage::for_each_run;
use crate::page::Page;
use crate::pool::CpuPool;

/// Set in a parent's count during the pass, if a waiting record asks for flyweights of it.
const AWAITED: u32 = 1 << 31;

impl CpuPool {
    /// Counting afresh costs little, and unlike a running count it cannot go wrong.
    pub(crate) fn release(&mut self, emitter: usize, context: &Context) {
        let program = &self.program;
        let columns = (program.emitters[emitter].parent).expect("only parents are released");
        for &slot in context.slots {
            let instance = &mut self.instances[slot];
            let mut parents = mem::take(&mut instance.emitters[emitter]);
            (parents.pages_mut().iter_mut())
                .for_each(|page| page.column_mut(columns.links).fill(0));
            let mut near = 0;
            for (index, column) in program.flyweights_of(emitter) {
                let mut pages = instance.emitters[index].pages().iter().peekable();
                while let Some(page) = pages.next() {
                    pages.peek().inspect(|next| next.prefetch(column));
                    for_each_run(page.column(column), self.codes.simd(), |id, run| {
                        *count_of(&mut parents, columns, id, &mut near) += run.len() as u32;
                    });
                }
            }
            for (index, word) in program.generators_on(emitter) {
                for record in
                    instance.queues[index].chunks_exact(program.generators[index].record_words)
                {
                    *count_of(&mut parents, columns, record[word], &mut near) |= AWAITED;
                }
            }

            self.stored -= parents.tally.stored;
            self.lent.extend(parents.drain());
            for mut page in self.lent.drain(..) {
                let (unwanted, retired) = sort_out(&mut page, columns);
                page.remove(unwanted, self.codes.simd());
                parents.tally.retired += retired;
                parents.push(page, &mut self.spares[emitter]);
            }
            self.stored += parents.tally.stored;
            instance.emitters[emitter] = parents;
            self.lookout.note_writes(slot, emitter, [columns.links]);
        }
    }
}

/// The count of the parent with this id. `near` is the page of the last one.
fn count_of<'a>(
    parents: &'a mut Particles,
    columns: Parent,
    id: u32,
    near: &mut usize,
) -> &'a mut u32 {
    let (page, lane) = parents.find(columns.id, id, *near);
    *near = page;
    &mut parents.pages_mut()[page].column_mut(columns.links)[lane]
}

/// The dead that nothing needs, and how many others are dead.
fn sort_out(page: &mut Page, columns: Parent) -> (LaneSet, usize) {
    let (mut unwanted, mut retired) = (LaneSet::default(), 0);
    let states = page
        .column(columns.alive)
        .iter()
        .zip(page.column(columns.links));
    for (lane, state) in states.enumerate() {
        match state {
            (&FALSE, 0) => unwanted.insert(lane),
            (&FALSE, _) => retired += 1,
            _ => {}
        }
    }
    (page.column_mut(columns.links).iter_mut()).for_each(|count| *count &= !AWAITED);
    (unwanted, retired)
}
