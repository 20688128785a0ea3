//! The events that effects hand back to the host.

use std::fmt;

use crate::driver::Group;
use crate::{Effect, Error, Handle, Result, Value};

/// An event that a particle raised, and that its effect `export`s.
#[derive(Clone, Copy)]
pub struct Exported<'a> {
    entry: &'a Entry,
    values: &'a [Value],
}

impl<'a> Exported<'a> {
    /// The instance that it came from. That may have finished since.
    pub fn handle(&self) -> Handle {
        self.entry.handle
    }

    /// Its name, as in `spark.hit`.
    pub fn name(&self) -> &'a str {
        &self.export().name
    }

    /// The attribute `name`, as it stood when the event was raised.
    pub fn get(&self, name: &str) -> Result<Value> {
        let found = self.attributes().find(|&(own, _)| own == name);
        found.map(|(_, value)| value).ok_or_else(|| {
            let (owner, known) = (format!("export `{}`", self.name()), self.attributes());
            Error::unknown(&owner, "attribute", name, known.map(|(name, _)| name))
        })
    }

    /// The name and value of each attribute, in the order of the `export` item.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&'a str, Value)> + use<'a> {
        let names = self.export().attributes.iter().map(|(name, _)| &**name);
        names.zip(self.values.iter().copied())
    }

    fn export(&self) -> &'a motes_ir::Export {
        &self.entry.effect.program().exports[self.entry.export]
    }
}

impl fmt::Debug for Exported<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct(self.name());
        for (name, value) in self.attributes() {
            out.field(name, &value);
        }
        out.finish()
    }
}

struct Entry {
    effect: Effect,
    handle: Handle,
    export: usize,
    /// Where its values start.
    first: usize,
}

/// The events of the last update.
#[derive(Default)]
pub(crate) struct Outbox {
    entries: Vec<Entry>,
    values: Vec<Value>,
}

impl Outbox {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.values.clear();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Exported<'_>> {
        self.entries.iter().map(|entry| Exported {
            entry,
            values: &self.values[entry.first..],
        })
    }

    /// Takes the exported records out of an instance. Each one past `limit` is lost, and an overrun.
    /// With no limit, all are dropped in silence.
    pub fn collect(&mut self, group: &mut Group, slot: usize, limit: Option<usize>) {
        let member = &mut group.members[slot];
        for (index, export) in group.program.exports.iter().enumerate() {
            group.pool.take_exported(index, slot, &mut |records| {
                let Some(limit) = limit else { return };
                let records = records.chunks_exact(export.record_words());
                let room = limit.saturating_sub(self.entries.len());
                member.overruns += records.len().saturating_sub(room) as u64;
                group.reached.exported_events |= records.len() > room;
                for record in records.take(room) {
                    self.entries.push(Entry {
                        effect: member.effect.clone(),
                        handle: member.handle,
                        export: index,
                        first: self.values.len(),
                    });
                    let mut words = &record[1..];
                    for (name, ty) in &export.attributes {
                        (self.values)
                            .push(group.conversion.attribute(name, Value::read(*ty, words)));
                        words = &words[ty.components()..];
                    }
                }
            });
        }
    }
}
