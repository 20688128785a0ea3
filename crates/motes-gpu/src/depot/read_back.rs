//! What a drawing has drawn, brought to the host by the way that a renderer takes.

use motes_ir::{Drawing, Figures, Sort};

use super::source::STRIP_WORDS;
use super::{Depot, Order, Resident, Source};
use crate::Result;

/// How many records an instance has, and the scale of its look.
type Share = (u32, f32);

impl Source {
    /// It waits for the device. After a failure, each instance has drawn nothing.
    pub(crate) fn read_back(&self) -> Figures {
        let instances = self.starts.len() - 1;
        let blank = || (Vec::new(), vec![(0, 1.0); instances]);
        let (records, counts) = self.download().unwrap_or_else(blank);

        // They are in order already.
        let drawing = Drawing {
            sort: Sort::OldestBehind,
            ..self.drawing().clone()
        };
        let (mut figures, mut records) = (Figures::default(), records.chunks(self.record_words()));
        for (count, scale) in counts {
            let (mut outputs, mut strip) = (Vec::new(), 0);
            for record in records.by_ref().take(count as usize) {
                let (own, of_strip) = record.split_at(self.columns());
                strip += u32::from(of_strip.len() == STRIP_WORDS && of_strip[0] == 0);
                outputs.extend(own);
                outputs.resize(outputs.len() + drawing.layout.keys, strip);
            }
            figures.push(&drawing, &outputs, scale);
        }
        figures
    }

    /// All its records, and each instance's share of them.
    fn download(&self) -> Option<(Vec<u32>, Vec<Share>)> {
        let resident = Resident::new(self, 0..self.starts.len() - 1);
        let parts = Depot::default().fill(&[Order {
            resident,
            vertices: 0,
        }]);
        self.engine.lock().attempt(|engine| -> Result<_> {
            let (parts, machine) = (parts?.concat(), &mut engine.machine);
            let Some(sketch) = &engine.sketches[self.index] else {
                return Ok(None);
            };
            let start = sketch.outputs.block.start();
            let counts = machine.read(start..start + sketch.scales.len() as u32)?;
            let (mut records, mut left) = (Vec::new(), counts.iter().sum::<u32>());
            for part in parts {
                let count = left.min(part.bound);
                let bytes = 4 * u64::from(count) * self.record_words() as u64;
                records.extend(machine.read_buffer(&part.records, part.offset, bytes)?);
                left -= count;
            }
            let counts = counts.into_iter().zip(sketch.scales.iter().copied());
            Ok(Some((records, counts.collect())))
        })?
    }
}
