//! Makes an instance's tables again, where what they were made from has changed.
#![allow(unsafe_code)]

use std::sync::{Arc, Mutex, PoisonError};

use motes_ir::{Entrant, Input, Kernel, KernelId, Node, Program};

use super::RECORD_WORK;
use super::cells::Cells;
use super::census::Census;
use super::errand::{Field, Form, Needs};
use super::tables::{Dossier, Others, Stamp};
use crate::crew::{Crew, Shares};
use crate::page::Aligned;
use crate::records::WriteRecords;
use crate::scatter::Scatter;
use crate::scene::Scene;
use crate::sitting::{Sitting, Tour, count_up};
use crate::sort::Sorter;

const ENTRANT_WORDS: usize = size_of::<Entrant>() / 4;

/// How many records are filled at a time, field by field: few enough to stay in the cache meanwhile.
const HANDFUL: usize = 64;

/// Something that a table is made from.
#[derive(Clone, Copy)]
enum Source {
    /// Every birth and death changes one of these two.
    Born(usize),
    Stored(usize),
    Column {
        emitter: usize,
        column: usize,
    },
    Row(usize),
    /// The host's data, whose changes a pool does not hear of.
    Unknown,
}

/// What `kernel` reads when it runs on an emitter's particles.
fn sources(kernel: &Kernel, emitter: usize) -> Vec<Source> {
    let graph = &kernel.graph;
    let read = graph.values().filter_map(|value| match graph.node(value) {
        Node::Input(_, Input::Column(column)) => Some(Source::Column { emitter, column }),
        Node::Input(_, Input::Ancestor { emitter, column }) => {
            Some(Source::Column { emitter, column })
        }
        Node::Input(_, Input::Uniform(word)) => Some(Source::Row(word)),
        Node::Fetch(..) => Some(Source::Unknown),
        _ => None,
    });
    read.chain([Source::Born(emitter), Source::Stored(emitter)])
        .collect()
}

pub struct Surveyor {
    /// For each survey, and for each grid.
    of_surveys: Vec<Vec<Source>>,
    of_grids: Vec<Vec<Source>>,
    /// For each grid, the columns of its roll: none, if no kernel reads it.
    roll_columns: Vec<usize>,
    sittings: Vec<Sitting>,
    entrants: Aligned,
    sorter: Sorter,
}

impl Surveyor {
    pub fn new(program: &Program) -> Self {
        let mut roll_columns = vec![0; program.grids.len()];
        let kernels = program.kernels.iter().filter(|_| !program.grids.is_empty());
        for input in kernels.flat_map(|kernel| kernel.graph.inputs()) {
            if let Input::Roll(grid) = input {
                roll_columns[grid] = 3;
            }
        }
        let grids = program.grids.iter().map(|grid| {
            [
                sources(&program[grid.kernel], grid.emitter),
                vec![Source::Row(grid.cap)],
            ]
            .concat()
        });
        let surveys = program.surveys.iter();
        Self {
            of_surveys: surveys
                .map(|survey| sources(&program[survey.kernel], survey.emitter))
                .collect(),
            of_grids: grids.collect(),
            roll_columns,
            sittings: Vec::new(),
            entrants: Aligned::default(),
            sorter: Sorter::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entrants) + self.sorter.bytes()
    }

    pub fn refresh(
        &mut self,
        others: &mut Others,
        slot: usize,
        needs: &Needs,
        scene: Scene,
        crew: &mut Crew,
    ) {
        let program = scene.program();
        others.count(&scene.instances[slot], program, &self.roll_columns);
        let has_changed = |stamp: &mut Stamp, sources: &[Source]| {
            let (tally, version) = (
                |emitter: usize| scene.instances[slot].emitters[emitter].tally,
                stamp.version,
            );
            stamp.renew(sources.iter().map(|&source| match source {
                Source::Born(emitter) => tally(emitter).born,
                Source::Stored(emitter) => tally(emitter).stored as u64,
                Source::Column { emitter, column } => others.writes[emitter][column],
                Source::Row(word) => scene.row(slot)[word].into(),
                Source::Unknown => version,
            }))
        };

        for &index in &needs.surveys {
            let (survey, table) = (program.surveys[index], &mut others.surveys[index]);
            if has_changed(&mut table.stamp, &self.of_surveys[index]) {
                let words = &mut others.words[table.start..][..others.counts[survey.emitter]];
                let tour = Tour {
                    scene,
                    emitter: survey.emitter,
                    copies: 1,
                };
                tabulate(
                    tour,
                    slot,
                    survey.kernel,
                    words,
                    &mut self.sittings,
                    crew,
                    &|_| {},
                );
            }
        }
        for &index in &needs.grids {
            let (grid, (table, cells)) = (&program.grids[index], &mut others.grids[index]);
            if has_changed(&mut table.stamp, &self.of_grids[index]) {
                let count = others.counts[grid.emitter];
                self.entrants.grow_to(count * ENTRANT_WORDS);
                let entrants = &mut self.entrants[..count * ENTRANT_WORDS];
                let tour = Tour {
                    scene,
                    emitter: grid.emitter,
                    copies: 1,
                };
                let (census, simd) = (Mutex::new(Census::NOBODY), scene.codes.simd());
                let count_in = |words: &[u32]| {
                    let part = Census::of(bytemuck::cast_slice(words), simd);
                    (census.lock().unwrap_or_else(PoisonError::into_inner)).merge(part);
                };
                tabulate(
                    tour,
                    slot,
                    grid.kernel,
                    entrants,
                    &mut self.sittings,
                    crew,
                    &count_in,
                );
                let census = census.into_inner().unwrap_or_else(PoisonError::into_inner);

                let entrants = bytemuck::cast_slice(entrants);
                let (cap, jobs) = (scene.row(slot)[grid.cap] as usize, scene.context.jobs);
                cells.build(entrants, census, cap, &mut self.sorter, simd, jobs);
                let roll = &mut others.words[table.start..][..self.roll_columns[index] * count];
                cells.write_roll(entrants, roll);
            }
        }
        needs
            .forms
            .iter()
            .for_each(|form| file(others, form, scene));
    }
}

/// Fills `to` with the outputs of a kernel for each of an instance's living particles. It shows
/// each page's to `inspect`, while they are in the cache.
fn tabulate(
    tour: Tour,
    slot: usize,
    kernel: KernelId,
    mut to: &mut [u32],
    sittings: &mut Vec<Sitting>,
    crew: &mut Crew,
    inspect: &(dyn Fn(&[u32]) + Sync),
) {
    let Scene { codes, context, .. } = tour.scene;
    let (code, width) = (
        &codes.for_copies(kernel, tour.emitter, 1).code,
        codes.program()[kernel].stores.len(),
    );
    let lanes = tour.seat(&[slot], sittings);
    let words = |sitting: &Sitting| tour.page(sitting).living(tour.alive_column()) * width;
    let shares = Shares::new(sittings.len(), lanes * code.cost(), context.jobs);
    let parts = sittings.chunks(shares.blocks).map(|part| {
        let room = to.split_off_mut(..part.iter().map(words).sum());
        (part, room.expect("the living have been counted"))
    });
    crew.run(shares, context.jobs, parts, |(part, mut to), worker, _| {
        let mut processor = worker.machine.load(code, context.data);
        for sitting in part {
            tour.present(
                sitting,
                tour.page(sitting),
                &mut processor,
                &mut worker.lineage,
            );
            let results = &processor.read(tour.page(sitting));
            let to = to.split_off_mut(..words(sitting)).unwrap_or_default();
            match results.removed() {
                None if width == 1 => to.copy_from_slice(&results.output(0)[..to.len()]),
                None => code.simd().run(WriteRecords {
                    results,
                    first: 0,
                    width,
                    to: &mut *to,
                }),
                Some(dead) => {
                    let living = dead.complement(results.count()).lanes();
                    let words = living
                        .flat_map(|lane| (0..width).map(move |word| results.output(word)[lane]));
                    (to.iter_mut().zip(words)).for_each(|(to, word)| *to = word);
                }
            }
            inspect(to);
        }
    });
}

/// Brings the dossier of this form up to date with its grid and its surveys.
fn file(others: &mut Others, form: &Arc<Form>, scene: Scene) {
    let index = others.dossier(form).unwrap_or_else(|| {
        others.dossiers.push(Dossier {
            form: form.clone(),
            words: Aligned::default(),
            stamp: Stamp::default(),
        });
        others.dossiers.len() - 1
    });
    let (dossier, (grid, cells)) = (&mut others.dossiers[index], &others.grids[form.grid]);
    let versions = form.fields.iter().map(|field| match *field {
        Field::Index => 0,
        Field::Survey(survey) => others.surveys[survey].stamp.version,
    });
    if form.fields.is_empty() || !dossier.stamp.renew(versions.chain([grid.stamp.version])) {
        return;
    }

    let (width, jobs, Cells { places, .. }) = (form.width(), scene.context.jobs, cells);
    dossier.words.grow_to(cells.kept() * width);
    let records = Scatter::new(&mut dossier.words, width);
    let shares = Shares::new(places.len(), places.len() * RECORD_WORK, jobs);
    let parts = places
        .chunks(shares.blocks)
        .zip((0..).step_by(shares.blocks));
    shares.run(jobs, parts, |(places, first)| {
        let mut indices = [0; HANDFUL];
        for (handful, at) in places.chunks(HANDFUL).zip((0..).step_by(HANDFUL)) {
            count_up(&mut indices, (first + at) as u32);
            let columns = form.fields.iter().map(|&field| match field {
                Field::Index => &indices[..],
                Field::Survey(survey) => &others.words[others.surveys[survey].start + first + at..],
            });
            let ahead = &places[at + handful.len()..];
            let ahead = &ahead[..ahead.len().min(HANDFUL)];
            // SAFETY: no two particles have one place.
            unsafe { records.write_columns(handful, ahead, columns, scene.codes.simd()) };
        }
    });
}
