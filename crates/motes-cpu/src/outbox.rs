//! What a run of blocks has to tell their instances.

use motes_ir::Kernel;

use crate::instance::Instance;
use crate::vm::Results;

#[derive(Default)]
pub struct Outbox {
    /// For each of the kernel's emits, its records end to end, each after its instance's slot.
    records: Vec<Vec<u32>>,
    /// Slots, each with a number of overruns.
    overruns: Vec<(usize, u64)>,
}

impl Outbox {
    /// Takes in the records and overruns of a run of `kernel`. `owner` gives a lane's slot.
    #[inline]
    pub fn collect(&mut self, kernel: &Kernel, results: &Results, owner: impl Fn(usize) -> usize) {
        if kernel.emits.is_empty() && kernel.overrun.is_none() {
            return;
        }
        (self.records).resize_with(self.records.len().max(kernel.emits.len()), Vec::new);
        for (emit, records) in self.records[..kernel.emits.len()].iter_mut().enumerate() {
            for lane in results.emitting(emit) {
                records.push(owner(lane) as u32);
                records.extend(results.record(emit, lane));
            }
        }
        for slot in results.overruns().map(owner) {
            match self.overruns.last_mut() {
                Some((last, count)) if *last == slot => *count += 1,
                _ => self.overruns.push((slot, 1)),
            }
        }
    }
}

/// Empties `outboxes` into the instances: emit by emit, and within one in the order of the lanes.
pub fn deliver(outboxes: &mut [Outbox], kernel: &Kernel, instances: &mut [Instance]) {
    for (index, emit) in kernel.emits.iter().enumerate() {
        for records in outboxes
            .iter_mut()
            .filter_map(|outbox| outbox.records.get_mut(index))
        {
            for record in records.chunks_exact(1 + emit.record.len()) {
                instances[record[0] as usize].enqueue(emit.queue, &record[1..]);
            }
            records.clear();
        }
    }
    for outbox in outboxes {
        for (slot, count) in outbox.overruns.drain(..) {
            instances[slot].overruns += count;
        }
    }
}
