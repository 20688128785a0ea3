//! What `sim` prints, as JSON or as a summary.

use std::io::{self, Write};

use anyhow::Result;
use motes::{Emitter, Exported, Instance, State, Value, World};
use serde::{Serialize, Serializer};

use super::grids::GridReport;
use crate::console::counted;
use crate::json::{Attribute, Float};

/// The attributes to list for each particle.
pub struct Selection {
    /// Each name once, with `id` first; or none, to list no particles.
    pub names: Vec<String>,
    drawn: bool,
}

impl Selection {
    pub fn new(asked: &[String], drawn: bool) -> Self {
        let mut names = Vec::new();
        for name in asked.iter().flat_map(|name| ["id", name.trim()]) {
            if !name.is_empty() && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        Self { names, drawn }
    }
}

#[derive(Serialize)]
pub struct Report {
    steps: u32,
    time: f64,
    finished: bool,
    overruns: u64,
    hash: String,
    bounds: Option<[[Float; 3]; 2]>,
    pub events: Vec<EventReport>,
    /// How many events there were. They are listed only for JSON.
    #[serde(skip)]
    pub exported: usize,
    #[serde(serialize_with = "by_name")]
    emitters: Vec<EmitterReport>,
    #[serde(
        serialize_with = "grids_by_name",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub grids: Vec<GridReport>,
}

#[derive(Serialize)]
pub struct EventReport {
    step: u32,
    name: String,
    #[serde(flatten, serialize_with = "as_entries")]
    attributes: Vec<(String, Attribute)>,
}

impl EventReport {
    pub fn new(step: u32, event: Exported) -> Self {
        let entry = |(name, value)| match name {
            "step" | "name" => (format!("self.{name}"), Attribute(value)),
            _ => (name.to_owned(), Attribute(value)),
        };
        Self {
            step,
            name: event.name().to_owned(),
            attributes: event.attributes().map(entry).collect(),
        }
    }
}

fn as_entries<S: Serializer>(
    entries: &[(String, Attribute)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

#[derive(Serialize)]
struct EmitterReport {
    #[serde(skip)]
    name: String,
    alive: usize,
    born: u64,
    dropped: u64,
    alive_per_step: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    particles: Option<Particles>,
}

/// Named columns, which are written as an object for each row.
struct Particles(Vec<(String, Vec<Value>)>);

struct Particle<'a> {
    columns: &'a Particles,
    row: usize,
}

impl Report {
    /// `histories` has each emitter's count after each step.
    pub fn new(
        instance: &Instance<&World>,
        steps: u32,
        histories: Vec<Vec<u32>>,
        selection: &Selection,
    ) -> Result<Self> {
        let report = |(emitter, alive_per_step): (&Emitter, _)| {
            let counts = instance.emitter_counts(emitter.name())?;
            let particles = (!selection.names.is_empty())
                .then(|| Particles::read(instance, emitter, selection));
            Ok(EmitterReport {
                name: emitter.name().to_owned(),
                alive: counts.alive,
                born: counts.born,
                dropped: counts.dropped,
                alive_per_step,
                particles: particles.transpose()?,
            })
        };
        let emitters = instance.effect().emitters().iter().zip(histories);
        Ok(Self {
            steps,
            time: instance.age(),
            finished: instance.state() == State::Finished,
            overruns: instance.overruns(),
            hash: format!("{:016x}", instance.hash()),
            bounds: (instance.bounds()).map(|it| [it.min.map(Float), it.max.map(Float)]),
            events: Vec::new(),
            exported: 0,
            emitters: emitters.map(report).collect::<Result<_>>()?,
            grids: Vec::new(),
        })
    }

    pub fn summarize(&self, out: &mut dyn Write) -> io::Result<()> {
        let (steps, time) = (counted(self.steps, "step"), self.time);
        let state = if self.finished { "finished" } else { "running" };
        writeln!(out, "{steps}, {time:.3} s, {state}, hash {}", self.hash)?;
        if let Some(bounds) = self.bounds {
            let [min, max] = bounds.map(|corner| corner.map(|Float(value)| value));
            writeln!(out, "bounds {min:.3?} to {max:.3?}")?;
        }
        if self.exported > 0 {
            writeln!(out, "{} exported", counted(self.exported, "event"))?;
        }
        for emitter in &self.emitters {
            let (name, alive) = (&emitter.name, emitter.alive);
            let (born, dropped) = (emitter.born, emitter.dropped);
            writeln!(out, "{name}: {alive} alive, {born} born, {dropped} dropped")?;
            for particle in emitter.particles.iter().flat_map(Particles::rows) {
                writeln!(out, "  {}", serde_json::to_string(&particle)?)?;
            }
        }
        self.grids.iter().try_for_each(|grid| grid.summarize(out))
    }
}

fn by_name<S: Serializer>(emitters: &[EmitterReport], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(emitters.iter().map(|emitter| (&emitter.name, emitter)))
}

fn grids_by_name<S: Serializer>(grids: &[GridReport], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(grids.iter().map(|grid| (&grid.name, grid)))
}

impl Particles {
    fn read(instance: &Instance<&World>, emitter: &Emitter, selection: &Selection) -> Result<Self> {
        let column = |name: &String| {
            let values = match selection.drawn {
                true => instance.drawn_attribute(emitter.name(), name),
                false => instance.attribute(emitter.name(), name),
            };
            Ok((name.clone(), values?))
        };
        let names = (selection.names.iter()).filter(|name| emitter.attribute(name).is_ok());
        names.map(column).collect::<Result<_>>().map(Self)
    }

    fn rows(&self) -> impl Iterator<Item = Particle<'_>> {
        let count = self.0.first().map_or(0, |(_, values)| values.len());
        (0..count).map(|row| Particle { columns: self, row })
    }
}

impl Serialize for Particles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl Serialize for Particle<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns = self.columns.0.iter();
        serializer.collect_map(columns.map(|(name, values)| (name, Attribute(values[self.row]))))
    }
}
