//! From a drawing's outputs to batches, as plainly as it can be done.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{Drawing, Drawn, Figure, SPRITE_WORDS, Sort};

/// What one drawing has drawn, instance after instance.
#[derive(Clone, Debug)]
pub struct Figures {
    /// The words of the sprites, of the shapes and of the values, and the lengths of the strips.
    parts: [Vec<u32>; 4],
    /// Where each instance starts in each of those, and then where the last one ends.
    starts: Vec<[usize; 4]>,
}

impl Default for Figures {
    fn default() -> Self {
        Self {
            parts: Default::default(),
            starts: vec![[0; 4]],
        }
    }
}

impl Figures {
    /// Adds an instance, from the outputs for its particles by id. `scale` is that of its look.
    pub fn push(&mut self, drawing: &Drawing, outputs: &[u32], scale: f32) {
        let layout = drawing.layout;
        let first_key = layout.words() - layout.keys;
        let mut outputs: Vec<_> = outputs.chunks_exact(layout.words()).collect();
        match drawing.sort {
            Sort::OldestBehind => {}
            Sort::NewestBehind => outputs.reverse(),
            Sort::ByKeys => outputs.sort_by_key(|output| &output[first_key..]),
        }

        let [sprites, shapes, values, lengths] = &mut self.parts;
        let is_strip = matches!(drawing.figure, Figure::Strip(_));
        for row in outputs.chunk_by(|a, b| !is_strip || a[first_key] == b[first_key]) {
            let first = sprites.len();
            (row.iter()).for_each(|output| sprites.extend(&output[..SPRITE_WORDS]));
            let mut drawn = 0..row.len();
            if let Figure::Strip(joining) = drawing.figure {
                drawn = joining.join(cast_slice_mut(&mut sprites[first..]), scale);
                lengths.extend((!drawn.is_empty()).then_some(drawn.len() as u32));
            }
            sprites.truncate(first + drawn.end * SPRITE_WORDS);
            sprites.drain(first..first + drawn.start * SPRITE_WORDS);
            for output in &row[drawn] {
                let (shape, sent) = output[SPRITE_WORDS..first_key].split_at(layout.shape);
                shapes.extend(shape);
                values.extend(sent);
            }
        }
        self.starts.push(self.parts.each_ref().map(Vec::len));
    }

    /// Leaves the last instance with nothing drawn.
    pub(crate) fn hide_last(&mut self) {
        if let [.., start, end] = &mut self.starts[..] {
            *end = *start;
            (self.parts.iter_mut().zip(start)).for_each(|(part, len)| part.truncate(*len));
        }
    }

    /// What a range of the instances drew.
    pub fn drawn(&self, drawing: &Drawing, instances: Range<usize>) -> Drawn<'_> {
        let [start, end] = [instances.start, instances.end].map(|at| self.starts[at]);
        let [sprites, shapes, values, lengths] =
            std::array::from_fn(|part| &self.parts[part][start[part]..end[part]]);
        Drawn {
            data: drawing.figure.data(sprites, shapes, lengths),
            values: cast_slice(values),
        }
    }
}
