//! The kernels that show an emitter's particles to others: surveys and grids. A drawing between steps
//! sees the others at its own moment.

use motes_ir::{Grid, Survey};

use super::draft::{Draft, Drafts, Target};
use super::scene::{Scene, with_parent};

impl Scene<'_> {
    pub fn surveys(&self, drafts: &mut Drafts) -> Vec<Survey> {
        let surveys = self.checked.surveys.iter().map(|survey| {
            let emitter = survey.emitter;
            let stored = self.stored_particle(emitter);
            let then = self.rewound(emitter, &stored);
            let word = with_parent(&then, &self.then_in(emitter).parent)[survey.slot];
            drafts.surveyed.push(word.constant());
            let kernel = drafts.add(self.of_the_living(emitter, &stored, &[word]));
            Survey { emitter, kernel }
        });
        surveys.collect()
    }

    pub fn grids(&self, drafts: &mut Drafts) -> Vec<Grid> {
        let grids = self.checked.grids.iter().map(|grid| {
            let stored = self.stored_particle(grid.emitter);
            let then = self.rewound(grid.emitter, &stored);
            let entrant = self.run(&grid.entrant, &then, &self.then_in(grid.emitter));
            let layout = self.run_for_instance(&grid.layout);
            Grid {
                name: grid.name.clone(),
                emitter: grid.emitter,
                kernel: drafts.add(self.of_the_living(grid.emitter, &stored, &entrant.results)),
                cap: grid.cap,
                layout: drafts.add(Draft::new(None, Target::Words, None, &layout.results)),
                places: grid.places.clone(),
            }
        });
        grids.collect()
    }
}
