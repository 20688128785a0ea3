//! The events that the host has sent to an instance, until its next step serves them.

use motes_ir::{Context, Evaluator, HostEvent};

use super::detail::Thinner;
use super::evaluate::evaluate;
use super::firings::count;
use super::{Environment, Group};

#[derive(Clone, Default)]
pub(crate) struct Inbox {
    /// The index of each waiting event.
    events: Vec<usize>,
    /// Their records, end to end.
    records: Vec<u32>,
    /// How many events it has ever had, wrapping.
    pub ordinal: u32,
    /// By generator, as far as any has been thinned.
    pub thinners: Vec<Thinner>,
}

impl Inbox {
    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Adds an event, and gives its fields to be changed from their defaults.
    pub fn push(&mut self, index: usize, event: &HostEvent) -> &mut [u32] {
        let mut head = [0; HostEvent::FIELDS];
        head[HostEvent::ORDINAL] = self.ordinal;
        self.ordinal = self.ordinal.wrapping_add(1);
        self.events.push(index);
        self.records.extend(head);
        let start = self.records.len();
        self.records.extend(&event.defaults);
        &mut self.records[start..]
    }

    /// The index and the record of each waiting event.
    pub fn waiting(&self, events: &[HostEvent]) -> impl Iterator<Item = (usize, &[u32])> {
        let mut records = &self.records[..];
        self.events.iter().map(move |&index| {
            let record;
            (record, records) = records.split_at(events[index].record_words());
            (index, record)
        })
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.records.clear();
    }

    /// Its events and their fields, as far as an edit has left their names and types.
    pub fn translated(&self, old: &[HostEvent], new: &[HostEvent]) -> Self {
        let mut inbox = Self::default();
        for (event, record) in self.waiting(old).map(|(index, it)| (&old[index], it)) {
            let Some(index) = new.iter().position(|new| new.name == event.name) else {
                continue;
            };
            inbox.ordinal = record[HostEvent::ORDINAL];
            let (words, given) = (inbox.push(index, &new[index]), &record[HostEvent::FIELDS..]);
            for field in &new[index].fields {
                let mut fields = event.fields.iter();
                if let Some(old) = fields.find(|old| old.name == field.name && old.ty == field.ty) {
                    let len = field.ty.components();
                    words[field.word..][..len].copy_from_slice(&given[old.word..][..len]);
                }
            }
        }
        inbox.ordinal = self.ordinal;
        inbox
    }

    /// Adds `offset` to the position of each event that has one.
    pub fn shift(&mut self, offset: [f32; 3], events: &[HostEvent]) {
        self.for_each(events, |event, record| {
            if let Some(word) = event.position() {
                for (word, by) in record[HostEvent::FIELDS + word..].iter_mut().zip(offset) {
                    *word = (f32::from_bits(*word) + by).to_bits();
                }
            }
        });
    }

    fn for_each(&mut self, events: &[HostEvent], mut visit: impl FnMut(&HostEvent, &mut [u32])) {
        let mut records = &mut self.records[..];
        for event in self.events.iter().map(|&index| &events[index]) {
            let record;
            (record, records) = records.split_at_mut(event.record_words());
            visit(event, record);
        }
    }
}

impl Group {
    /// Hands the pool the events that wait in the context's instances, as of the start of the step.
    pub(super) fn serve_inboxes(
        &mut self,
        context: &Context,
        environment: &Environment,
        evaluator: &mut Evaluator,
    ) {
        for &slot in context.slots {
            let (member, row) = (&mut self.members[slot], self.rows.row(slot));
            if member.inbox.len() == 0 {
                continue;
            }
            let (header, detail) = (self.rows.header(slot), member.detail(environment));
            // The events share the turns of a block, as particles do.
            let mut context = *context;
            context.budget.block_turns /= member.inbox.len() as u64;
            let mut thinners = std::mem::take(&mut member.inbox.thinners);
            member
                .inbox
                .for_each(&self.program.events, |event, record| {
                    record[HostEvent::MOMENT] = header.clock.wrapping_sub(header.dt_ticks);
                    for &(generator, kernel) in &event.listeners {
                        let kernel = &self.program[kernel];
                        evaluate(evaluator, kernel, row, record, &context);
                        member.overruns += u64::from(evaluator.holds(kernel.overrun));
                        record[0] = count(evaluator.word(kernel.stores[0].value));
                        if detail < 1.0 && self.anatomy.thinnable[generator] {
                            thinners.resize(thinners.len().max(generator + 1), Thinner::default());
                            record[0] = thinners[generator].thin(record[0], detail);
                        }
                        if record[0] > 0 {
                            self.pool.fire(generator, slot, record, 0);
                        }
                    }
                });
            member.inbox.thinners = thinners;
            member.inbox.clear();
        }
    }
}
