//! Particles and their waiting records, to and from columns that have names.
//!
//! Another release, or other options, may store other words of the same effect. What is missing gets
//! a stand-in, as after a reload.

use std::collections::{HashMap, HashSet};

use motes_ir::legend::{self, Kept, Name};
use motes_ir::{FALSE, Program, Saved, SavedParticles, TRUE, Tally};

use super::format::{self, Fault, Words, require};
use super::read::count;

pub const MISFIT: &str = "an instance does not fit its effect";

pub fn legend(program: &Program) -> format::Legend {
    let legend = &program.legend;
    let emitters = legend.emitters.iter().zip(&program.emitters);
    let emitters = emitters.map(|(own, emitter)| {
        let (mut columns, mut constants) = (vec![0; emitter.columns.max(1)], Vec::new());
        for slot in own.slots() {
            match slot.kept {
                Kept::Column(column) => columns[column] = slot.name.0,
                Kept::Constant(bits) => constants.push((slot.name.0, bits)),
                Kept::Formula(_) | Kept::Nowhere => {}
            }
        }
        format::EmitterLegend {
            name: own.name.0,
            columns,
            constants,
        }
    });
    let generators = legend.generators.iter();
    format::Legend {
        variables: legend.lasting().map(|(name, _)| name.0).collect(),
        emitters: emitters.collect(),
        generators: generators
            .map(|own| (own.name.0, own.fields.iter().map(|it| it.0).collect()))
            .collect(),
    }
}

pub fn record(particles: &SavedParticles) -> format::Particles {
    let mut columns = Vec::from_iter(particles.columns.iter().cloned().map(Words));
    if columns.is_empty() {
        columns.push(Words(vec![0; particles.tally.stored]));
    }
    format::Particles {
        born: particles.tally.born,
        dropped: particles.tally.dropped,
        columns,
    }
}

/// Where a program finds its words among those of a file's group.
pub struct Glossary<'a> {
    program: &'a Program,
    legend: &'a format::Legend,
    /// For each emitter, that of the file, and the origin of each column.
    emitters: Vec<Option<(usize, Vec<Origin>)>>,
    /// For each generator, that of the file.
    pub generators: Vec<Option<usize>>,
    /// For each word of the row that lasts, its place in the file.
    pub variables: Vec<(usize, Option<usize>)>,
}

#[derive(Clone, Copy)]
enum Origin {
    Column(usize),
    StandIn(legend::StandIn),
}

fn places<'a>(names: impl IntoIterator<Item = &'a u64>) -> HashMap<Name, usize> {
    names.into_iter().map(|&it| Name(it)).zip(0..).collect()
}

impl<'a> Glossary<'a> {
    pub fn new(program: &'a Program, legend: &'a format::Legend) -> Self {
        let own = &program.legend;
        let emitters = places(legend.emitters.iter().map(|it| &it.name));
        let emitters = own.emitters.iter().map(|emitter| {
            let index = *emitters.get(&emitter.name)?;
            Some((index, origins(emitter, &legend.emitters[index])))
        });
        let generators = places(legend.generators.iter().map(|(name, _)| name));
        let variables = places(&legend.variables);
        Self {
            program,
            legend,
            emitters: emitters.collect(),
            generators: (own.generators.iter())
                .map(|it| generators.get(&it.name).copied())
                .collect(),
            variables: (own.lasting())
                .map(|(name, word)| (*word, variables.get(name).copied()))
                .collect(),
        }
    }

    /// What a pool can restore without harm.
    pub fn saved(&self, instance: &format::Instance) -> Result<Saved, Fault> {
        let program = self.program;
        require(
            instance.emitters.len() == self.legend.emitters.len()
                && instance.births.len() == self.legend.generators.len()
                && instance.variables.len() == self.legend.variables.len()
                && instance.exports.len() == program.exports.len(),
            MISFIT,
        )?;
        let emitters = (0..program.emitters.len()).map(|index| self.particles(index, instance));
        let births = (0..program.generators.len()).map(|index| self.births(index, instance));
        let exports = instance.exports.iter().zip(&program.exports);
        let exports = exports.map(|(Words(words), export)| {
            require(words.len().is_multiple_of(export.record_words()), MISFIT)?;
            Ok(words.clone())
        });
        let mut saved = Saved {
            emitters: emitters.collect::<Result<_, _>>()?,
            queues: births.chain(exports).collect::<Result<_, _>>()?,
            overruns: count(instance.overruns[1])?,
        };
        check_families(program, &mut saved)?;
        Ok(saved)
    }

    fn particles(
        &self,
        emitter: usize,
        instance: &format::Instance,
    ) -> Result<SavedParticles, Fault> {
        let Some((index, origins)) = &self.emitters[emitter] else {
            require(self.program.emitters[emitter].hidden, MISFIT)?;
            return Ok(SavedParticles::none(&self.program.emitters[emitter]));
        };
        let particles = &instance.emitters[*index];
        let tally = Tally {
            stored: particles.columns.first().ok_or(MISFIT)?.0.len(),
            retired: 0,
            born: count(particles.born)?,
            dropped: count(particles.dropped)?,
        };
        require(
            particles.columns.len() == self.legend.emitters[*index].columns.len()
                && (particles.columns.iter()).all(|column| column.0.len() == tally.stored)
                && tally.stored as u64 <= tally.born,
            "an emitter's counts disagree",
        )?;
        let column = |origin: &Origin| match *origin {
            Origin::Column(column) => particles.columns[column].0.clone(),
            Origin::StandIn(stand_in) => stand_in.column(tally, instance.clock.since_spawn),
        };
        let columns = origins.iter().map(column).collect();
        Ok(SavedParticles { columns, tally })
    }

    /// A word that the file's records lack is 0.
    fn births(&self, generator: usize, instance: &format::Instance) -> Result<Vec<u32>, Fault> {
        let found = self.generators[generator];
        let Some(index) = found.filter(|&index| !instance.births[index].0.is_empty()) else {
            return Ok(Vec::new());
        };
        let (Words(words), (_, fields)) = (&instance.births[index], &self.legend.generators[index]);
        require(words.len().is_multiple_of(fields.len()), MISFIT)?;
        let places = places(fields);
        let wanted = self.program.legend.generators[generator].fields.iter();
        let wanted = Vec::from_iter(wanted.map(|name| places.get(name)));
        let records = words.chunks_exact(fields.len());
        let converted =
            records.flat_map(|record| wanted.iter().map(|it| it.map_or(0, |&it| record[it])));
        Ok(converted.collect())
    }
}

fn origins(own: &legend::EmitterLegend, file: &format::EmitterLegend) -> Vec<Origin> {
    let constants = file.constants.iter().map(|&(name, bits)| {
        let origin = Origin::StandIn(legend::StandIn::Guess(bits));
        (Name(name), origin)
    });
    let columns = (places(&file.columns).into_iter()).map(|(name, it)| (name, Origin::Column(it)));
    let found: HashMap<_, _> = constants.chain(columns).collect();
    let origin = |slot: &legend::Slot| found.get(&slot.name).copied();
    let columns = own.columns().into_iter();
    columns
        .map(|slot| origin(slot).unwrap_or(Origin::StandIn(slot.stand_in)))
        .collect()
}

/// Pools rely on each flyweight having a parent. This also counts the dead parents.
fn check_families(program: &Program, saved: &mut Saved) -> Result<(), Fault> {
    for (index, emitter) in program.emitters.iter().enumerate() {
        let Some(parent) = emitter.parent else {
            continue;
        };
        let columns = &saved.emitters[index].columns;
        let ids: HashSet<_> = columns[parent.id].iter().collect();
        let flyweights = (program.flyweights_of(index))
            .flat_map(|(emitter, column)| &saved.emitters[emitter].columns[column]);
        let unborn = program.generators_on(index).flat_map(|(generator, word)| {
            let records = saved.queues[generator].chunks_exact(program.record_words(generator));
            records.map(move |record| &record[word])
        });
        let flags = &columns[parent.alive];
        require(
            flyweights.chain(unborn).all(|id| ids.contains(id))
                && flags.iter().all(|flag| [FALSE, TRUE].contains(flag)),
            "a flyweight has lost its parent",
        )?;
        let retired = flags.iter().filter(|&&flag| flag == FALSE).count();
        saved.emitters[index].tally.retired = retired;
    }
    Ok(())
}
