//! From a stored particle to a sprite, or to the value of an attribute.

use std::array;

use motes_core::{Blend, Facing, SpriteShape};
use motes_ir::{Expr, Look, Op, Sort, Type, header_word};

use super::draft::{Draft, Phase, Target, flag};
use super::scene::{Particle, Scene, place_in_world, set, vector};
use crate::attributes::{Attribute, slot};
use crate::checked::Drawing;
use crate::geometry::{self, Vec3, axes_of, combine, dot};

/// A [`Look`], as expressions.
struct Looks<'b> {
    axes: [Vec3<'b>; 3],
    offset: Vec3<'b>,
    scale: Expr<'b>,
    turn: Expr<'b>,
    tint: [Expr<'b>; 4],
}

impl<'b> Looks<'b> {
    /// `word` gives each word of the header that holds the look.
    fn new(word: impl Fn(usize) -> Expr<'b>) -> Self {
        Self {
            axes: array::from_fn(|axis| {
                array::from_fn(|k| word(header_word!(look.axes) + 3 * axis + k))
            }),
            offset: array::from_fn(|k| word(header_word!(look.offset) + k)),
            scale: word(header_word!(look.scale)),
            turn: word(header_word!(look.turn)),
            tint: array::from_fn(|k| word(header_word!(look.tint) + k)),
        }
    }
}

impl<'b> Scene<'b> {
    /// Whether a drawing has shapes, and its kernels for the plain look and for any.
    pub fn drawing_kernels(
        &self,
        emitter: usize,
        drawing: &'b Drawing,
        stored: &[Expr<'b>],
    ) -> (bool, [Draft; 2]) {
        let ran = self.run(&drawing.body, stored, &self.now());
        let mut particle = self.in_world(emitter, ran.particle);
        let position = vector(&particle, slot::POSITION);
        set(
            &mut particle,
            slot::POSITION,
            [0, 1, 2].map(|k| snap(position[k], ran.results[1 + k])),
        );

        let plain_shape: &[f32] = bytemuck::cast_slice(array::from_ref(&SpriteShape::PLAIN));
        let plain_look: &[f32] = bytemuck::cast_slice(array::from_ref(&Look::PLAIN));
        let plain = Looks::new(|word| self.builder.of(plain_look[word - header_word!(look)]));
        let any = Looks::new(|word| self.uniform(Type::Float, word));
        let is_plain = self
            .shape(drawing, &particle, &any)
            .iter()
            .zip(plain_shape)
            .all(|(word, &plain)| word.as_f32() == Some(plain));

        let kernel = |look: Looks<'b>| {
            let mut words = self.sprite(drawing, &particle, &look).to_vec();
            if !is_plain {
                words.extend(self.shape(drawing, &particle, &look));
            }
            if drawing.sort == Sort::Depth {
                words.push(self.depth_key(vector(&words, 0)));
            }
            Draft {
                removes: flag(!ran.results[0]),
                overrun: flag(ran.overrun),
                ..Draft::new(Some(emitter), Target::Words, Some(Phase::Draw), &words)
            }
        };
        (!is_plain, [plain, any].map(kernel))
    }

    fn in_world(&self, emitter: usize, particle: Particle<'b>) -> Particle<'b> {
        if self.checked.emitters[emitter].local {
            place_in_world(&particle, &self.now().pose)
        } else {
            particle
        }
    }

    /// The words of a [`Sprite`](motes_core::Sprite).
    fn sprite(&self, drawing: &Drawing, particle: &[Expr<'b>], look: &Looks<'b>) -> [Expr<'b>; 8] {
        let moved = combine(look.axes, vector(particle, slot::POSITION));
        let [x, y, z] = array::from_fn(|k| moved[k] + look.offset[k]);
        let fade = if drawing.style.blend == Blend::Premultiplied {
            look.tint[3]
        } else {
            self.builder.of(1.0)
        };
        let [red, green, blue] = array::from_fn(|k| {
            particle[slot::COLOR + k] * particle[slot::BRIGHTNESS] * (look.tint[k] * fade)
        });
        let alpha = self
            .builder
            .of(1.0)
            .min(particle[slot::COLOR + 3] * look.tint[3]);
        let [low, high] =
            [[red, green], [blue, alpha]].map(|pair| self.builder.op(Op::PackHalves, &pair));
        [
            x,
            y,
            z,
            particle[slot::SIZE] * look.scale,
            particle[slot::ROTATION] * look.turn,
            low,
            high,
            particle[slot::FRAME],
        ]
    }

    /// The words of a [`SpriteShape`].
    fn shape(&self, drawing: &Drawing, particle: &[Expr<'b>], look: &Looks<'b>) -> Vec<Expr<'b>> {
        let (none, up) = (
            [self.builder.of(0.0); 3],
            geometry::up(self.builder, self.checked.settings.y_down),
        );
        let directions = match drawing.style.facing {
            Facing::Velocity => [vector(particle, slot::VELOCITY), none],
            Facing::Up => [up, none],
            Facing::Free => {
                let axes = axes_of(array::from_fn(|k| particle[slot::ORIENTATION + k]));
                [combine(axes, up), axes[0]]
            }
            _ => [none, none],
        };
        let pairs = [slot::STRETCH, slot::UV_OFFSET, slot::UV_SCALE]
            .map(|first| [particle[first], particle[first + 1]]);
        directions
            .into_iter()
            .flat_map(|v| combine(look.axes, v))
            .chain(pairs.into_iter().flatten())
            .collect()
    }

    /// An unsigned word that rises from far to near.
    fn depth_key(&self, position: Vec3<'b>) -> Expr<'b> {
        let forward: Vec3 =
            array::from_fn(|k| self.uniform(Type::Float, header_word!(camera.host_forward) + k));
        // Subtracting from 0 also makes the two zeros one.
        let bits = (0.0 - dot(&position, &forward)).bits();
        bits ^ ((bits >> 31) | i32::MIN)
    }

    /// The kernels of [`Probes`](motes_ir::Probes): as stored, and as drawn.
    pub fn probes(&self, emitter: usize, attribute: &Attribute, stored: &[Expr<'b>]) -> [Draft; 2] {
        let first = self.checked.emitters[emitter].drawings.first();
        let mut drawn = first.map_or(stored.to_vec(), |drawing| {
            self.run(&drawing.body, stored, &self.now()).particle
        });
        let position = vector(&self.in_world(emitter, drawn.clone()), slot::POSITION);
        set(&mut drawn, slot::POSITION, position);
        [stored.to_vec(), drawn].map(|mut particle| {
            particle[slot::LIFE] = particle[slot::AGE] / particle[slot::LIFETIME];
            Draft::new(
                Some(emitter),
                Target::Words,
                None,
                &particle[attribute.slots()],
            )
        })
    }
}

/// The nearest multiple of `grid`, or `x` itself for a grid of 0.
fn snap<'b>(x: Expr<'b>, grid: Expr<'b>) -> Expr<'b> {
    grid.equals(0.0).select(x, (x / grid + 0.5).floor() * grid)
}
