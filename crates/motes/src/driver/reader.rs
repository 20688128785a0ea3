//! Reads an instance's particles, and changes nothing.

use std::hash::Hasher;
use std::slice;

use bytemuck::cast_slice;
use motes_ir::{
    Context, Drawing, Evaluator, Header, KernelId, Look, SHAPE_WORDS, SPRITE_WORDS, Viewpoint,
};
use twox_hash::XxHash64;

use super::cameras::NO_CAMERAS;
use super::evaluate::evaluate;
use super::{Environment, Group};
use crate::{Bounds, Sprite, SpriteShape, Sprites};

pub(crate) struct Reader<'a> {
    pub group: &'a Group,
    pub slot: usize,
    pub environment: &'a Environment,
}

impl Reader<'_> {
    /// The outputs of one of an attribute's kernels, for each particle by id.
    pub fn probe(&self, emitter: usize, kernel: KernelId) -> Vec<u32> {
        let row = self.row(Look::PLAIN);
        self.group.pool.read(emitter, kernel, &row, &self.context())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let boxes = self.drawn().filter_map(|(drawing, sprites, shapes)| {
            Sprites::new(&sprites, &shapes).bounds(&drawing.style, drawing.aspect)
        });
        boxes.reduce(Bounds::union)
    }

    /// XXH64 of each emitter's counts, then of each drawing's sprites by id, in little-endian.
    pub fn hash(&self) -> u64 {
        let mut hasher = XxHash64::with_seed(0);
        for emitter in 0..self.group.program.emitters.len() {
            let tally = self.group.pool.tally(self.slot, emitter);
            for count in [tally.alive as u64, tally.born, tally.dropped] {
                hasher.write(&count.to_le_bytes());
            }
        }
        for (_, instances, shapes) in self.drawn() {
            let sprites = Sprites::new(&instances, &shapes);
            hasher.write(&(instances.len() as u64).to_le_bytes());
            for (index, sprite) in instances.iter().enumerate() {
                let scalars = [sprite.size, sprite.rotation, sprite.frame];
                let shape = cast_slice(slice::from_ref(sprites.shape(index)));
                for &float in sprite.position.iter().chain(&scalars).chain(shape) {
                    // CPUs disagree on the sign and payload of a NaN.
                    let bits = if float.is_nan() { NAN } else { float.to_bits() };
                    hasher.write(&bits.to_le_bytes());
                }
                hasher.write(sprite.color.map(u16::to_le_bytes).as_flattened());
            }
        }
        hasher.finish()
    }

    /// What each drawing would draw with no camera, by id.
    fn drawn(&self) -> impl Iterator<Item = (&Drawing, Vec<Sprite>, Vec<SpriteShape>)> {
        let Group { program, pool, .. } = self.group;
        let appearance = self.group.members[self.slot].appearance;
        let look = appearance.look(&self.group.conversion, self.environment.offset);
        let row = self.row(look);
        program.drawings.iter().map(move |drawing| {
            let kernel = super::draw::kernel(drawing, look == Look::PLAIN);
            let words = pool.read(drawing.emitter, kernel, &row, &self.context());
            let (mut sprites, mut shapes) = (Vec::new(), Vec::new());
            for output in words.chunks_exact(program[kernel].stores.len()) {
                let (sprite, rest) = output.split_at(SPRITE_WORDS);
                sprites.extend_from_slice(cast_slice(sprite));
                if drawing.shaped {
                    shapes.extend_from_slice(cast_slice(&rest[..SHAPE_WORDS]));
                }
            }
            (drawing, sprites, shapes)
        })
    }

    /// A copy of the instance's row, made ready to draw with `look` and no camera.
    fn row(&self, look: Look) -> Vec<u32> {
        let mut row = self.group.rows.row(self.slot).to_vec();
        let header = &mut bytemuck::cast_slice_mut(&mut row[..Header::WORDS])[0];
        self.group.members[self.slot].present(header, Viewpoint::default(), look);

        let kernel = &self.group.program[self.group.program.prepare_draw];
        let mut evaluator = Evaluator::default();
        evaluate(&mut evaluator, kernel, &row, &[], &self.context());
        for store in &kernel.stores {
            row[store.word] = evaluator.word(store.value);
        }
        row
    }

    fn context(&self) -> Context<'_> {
        self.environment
            .context(slice::from_ref(&self.slot), NO_CAMERAS)
    }
}

/// The bits that stand for every NaN.
const NAN: u32 = 0x7fc0_0000;
