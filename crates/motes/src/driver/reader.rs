//! Reads an instance's particles, and changes nothing.

use std::array;
use std::borrow::Cow;
use std::hash::Hasher;
use std::slice;

use bytemuck::{Pod, cast_slice};
use motes_ir::{
    Buffer, Context, Drawing, Drawn, Entrant, Evaluator, Figures, Grid, GridLayout, Header,
    KernelId, Look, Op, Viewpoint,
};
use twox_hash::XxHash64;

use super::cameras::NO_CAMERAS;
use super::data::aspect;
use super::evaluate::evaluate;
use super::{Environment, Group};
use crate::{BatchData, Bounds, Counts, Sprite};

pub(crate) struct Reader<'a> {
    group: &'a Group,
    slot: usize,
    environment: &'a Environment,
    colliders: Cow<'a, [u32]>,
}

impl<'a> Reader<'a> {
    pub fn new(group: &'a Group, slot: usize, environment: &'a Environment) -> Self {
        group.pool.catch_up();
        let colliders = match group.program.sweeps_in_draw {
            true => environment.colliders.fresh_words(),
            false => environment.colliders.words().into(),
        };
        Self {
            group,
            slot,
            environment,
            colliders,
        }
    }

    /// The outputs of one of an attribute's kernels, for each particle by id.
    pub fn probe(&self, emitter: usize, kernel: KernelId) -> Vec<u32> {
        let row = self.row(Look::PLAIN);
        self.group
            .pool
            .read(emitter, kernel, 1, &row, &self.context())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let boxes = self
            .drawn()
            .enumerate()
            .filter_map(|(index, (drawing, figures))| {
                let style = self.group.style(self.slot, index);
                let aspect = aspect(drawing, style).unwrap_or(style.aspect([1; 2]));
                figures.drawn(drawing, 0..1).data.bounds(style, aspect)
            });
        boxes.reduce(Bounds::union)
    }

    /// Where a grid is in the effect's world.
    pub fn grid_layout(&self, grid: &Grid) -> GridLayout {
        let (kernel, row) = (&self.group.program[grid.layout], self.row(Look::PLAIN));
        let mut evaluator = Evaluator::default();
        evaluate(&mut evaluator, kernel, &row, &[], &self.context());
        let words: [u32; size_of::<GridLayout>() / 4] =
            array::from_fn(|output| evaluator.word(kernel.stores[output].value));
        bytemuck::cast(words)
    }

    /// The cell of each particle that enters a grid.
    pub fn grid_entries(&self, grid: &Grid) -> Vec<[i32; 3]> {
        let words = self.probe(grid.emitter, grid.kernel);
        let entrants = cast_slice::<_, Entrant>(&words).iter();
        let entered = entrants.filter(|entrant| entrant.linear >= 0);
        entered.map(|entrant| entrant.cell).collect()
    }

    /// A word of the instance's row.
    pub fn word(&self, word: usize) -> u32 {
        self.group.rows.row(self.slot)[word]
    }

    pub fn alive(&self, emitter: usize) -> usize {
        Counts::of(self.group.pool.tally(self.slot, emitter)).alive
    }

    /// The way from the effect's world to where the host draws it.
    pub fn look(&self) -> Look {
        let appearance = self.group.members[self.slot].appearance;
        appearance.look(&self.group.conversion, self.environment.offset)
    }

    /// XXH64 of each emitter's counts, then of what each drawing draws, in little-endian.
    pub fn hash(&self) -> u64 {
        let mut hasher = XxHash64::with_seed(0);
        for emitter in 0..self.group.program.emitters.len() {
            let counts = Counts::of(self.group.pool.tally(self.slot, emitter));
            for count in [counts.alive as u64, counts.born, counts.dropped] {
                hasher.write(&count.to_le_bytes());
            }
        }
        for (drawing, figures) in self.drawn() {
            let Drawn { data, values } = figures.drawn(drawing, 0..1);
            hasher.write(&(data.len() as u64).to_le_bytes());
            match data {
                BatchData::Sprites(sprites) | BatchData::Points(sprites) => {
                    hash_sprites(&mut hasher, sprites.instances, |index| sprites.shape(index));
                }
                BatchData::Strips(strips) => {
                    hash_sprites(&mut hasher, cast_slice(strips.points), |index| {
                        strips.shape(index)
                    });
                    (strips.lengths.iter()).for_each(|length| hasher.write(&length.to_le_bytes()));
                }
                BatchData::Meshes(meshes) => {
                    hash_sprites(&mut hasher, meshes.instances, |index| &meshes.shapes[index]);
                }
                _ => unreachable!("a drawing makes no other kind"),
            }
            hash_floats(&mut hasher, values);
        }
        hasher.finish()
    }

    /// What each drawing would draw with no camera.
    fn drawn(&self) -> impl Iterator<Item = (&Drawing, Figures)> {
        let Group { program, pool, .. } = self.group;
        let look = self.look();
        let row = self.row(look);
        program.drawings.iter().map(move |drawing| {
            let kernel = super::draw::kernel(drawing, look == Look::PLAIN);
            let outputs = pool.read(
                drawing.emitter,
                kernel,
                drawing.copies,
                &row,
                &self.context(),
            );
            let mut figures = Figures::default();
            figures.push(drawing, &outputs, look.scale);
            (drawing, figures)
        })
    }

    /// A copy of the instance's row, made ready to draw with `look` and no camera.
    fn row(&self, look: Look) -> Vec<u32> {
        let mut row = self.group.rows.row(self.slot).to_vec();
        let header = Header::of_mut(&mut row);
        self.group.members[self.slot].present(header, look);
        header.camera = Viewpoint::default();

        let kernel = &self.group.program[self.group.program.prepare_draw];
        let mut evaluator = Evaluator::default();
        evaluate(&mut evaluator, kernel, &row, &[], &self.context());
        for store in &kernel.stores {
            row[store.word] = evaluator.word(store.value);
        }
        row
    }

    fn context(&self) -> Context<'_> {
        let mut context = (self.environment).context(
            &self.group.workload,
            slice::from_ref(&self.slot),
            NO_CAMERAS,
        );
        context.data[Buffer::Colliders as usize] = &self.colliders;
        if let Cow::Owned(_) = self.colliders {
            context.revisions[Buffer::Colliders as usize] = None;
        }
        context
    }
}

fn hash_sprites<'a, Shape: Pod>(
    hasher: &mut XxHash64,
    sprites: &[Sprite],
    shape: impl Fn(usize) -> &'a Shape,
) {
    for (index, sprite) in sprites.iter().enumerate() {
        hash_floats(hasher, &sprite.position);
        hash_floats(hasher, &[sprite.size, sprite.rotation, sprite.frame]);
        hash_floats(hasher, cast_slice(slice::from_ref(shape(index))));
        hasher.write(sprite.color.map(u16::to_le_bytes).as_flattened());
    }
}

fn hash_floats(hasher: &mut XxHash64, floats: &[f32]) {
    for float in floats {
        // CPUs disagree on the sign and payload of a NaN.
        let bits = if float.is_nan() {
            Op::NAN_BITS
        } else {
            float.to_bits()
        };
        hasher.write(&bits.to_le_bytes());
    }
}
