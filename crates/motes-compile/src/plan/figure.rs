//! The words that a renderer is given for a particle, in the host's space.

use std::array;

use motes_core::{Blend, Facing, SpriteShape};
use motes_ir::{Expr, Figure, Look, Op, SPRITE_WORDS, Type, header_word};

use super::scene::{Scene, vector};
use crate::attributes::slot;
use crate::checked::Drawing;
use crate::geometry::{self, Vec3, axes_of, combine, cross, length};

/// A [`Look`], as expressions.
pub struct Looks<'b> {
    axes: [Vec3<'b>; 3],
    offset: Vec3<'b>,
    scale: Expr<'b>,
    turn: Expr<'b>,
    tint: [Expr<'b>; 4],
}

impl<'b> Looks<'b> {
    /// The look that changes nothing, which folds away.
    pub fn plain(scene: &Scene<'b>) -> Self {
        let words: &[f32] = bytemuck::cast_slice(array::from_ref(&Look::PLAIN));
        Self::new(|word| scene.builder.of(words[word - header_word!(look)]))
    }

    /// The look in the instance's row.
    pub fn any(scene: &Scene<'b>) -> Self {
        Self::new(|word| scene.uniform(Type::Float, word))
    }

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
    /// The words of a [`Sprite`](motes_core::Sprite), or of a point of a strip that is `along` it.
    pub fn sprite(
        &self,
        drawing: &Drawing,
        particle: &[Expr<'b>],
        along: Expr<'b>,
        look: &Looks<'b>,
    ) -> [Expr<'b>; SPRITE_WORDS] {
        let moved = combine(look.axes, vector(particle, slot::POSITION));
        let [x, y, z] = array::from_fn(|k| moved[k] + look.offset[k]);
        let ignores_alpha = match drawing.style.factors {
            Some([source, _]) => source != motes_core::Factor::SourceAlpha,
            None => drawing.style.blend == Blend::Premultiplied,
        };
        let fade = if ignores_alpha {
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
        let size = match drawing.figure {
            Figure::Point => particle[slot::SIZE],
            _ => particle[slot::SIZE] * look.scale,
        };
        let turn = match drawing.figure {
            Figure::Sprite | Figure::Point => particle[slot::ROTATION] * look.turn,
            Figure::Strip(_) | Figure::Mesh => along,
        };
        [x, y, z, size, turn, low, high, particle[slot::FRAME]]
    }

    /// Whether a drawing needs a shape for each particle.
    pub fn is_shaped(&self, drawing: &Drawing, particle: &[Expr<'b>]) -> bool {
        let plain: &[f32] = bytemuck::cast_slice(array::from_ref(&SpriteShape::PLAIN));
        let shape = self.shape(drawing, particle, &Looks::any(self));
        !shape
            .iter()
            .map(|word| word.as_f32())
            .eq(plain.iter().copied().map(Some))
    }

    /// The words of a [`SpriteShape`], or of a [`MeshShape`](motes_core::MeshShape).
    pub fn shape(
        &self,
        drawing: &Drawing,
        particle: &[Expr<'b>],
        look: &Looks<'b>,
    ) -> Vec<Expr<'b>> {
        let mut words = Vec::new();
        if drawing.figure == Figure::Mesh {
            for (k, axis) in self.mesh_axes(drawing, particle).into_iter().enumerate() {
                // The look's scale is in the size already.
                let unscaled = look.axes.map(|axis| axis.map(|part| part / look.scale));
                words
                    .extend(combine(unscaled, axis).map(|part| part * particle[slot::STRETCH + k]));
            }
        } else {
            let directions = self.sprite_directions(drawing, particle);
            words.extend(directions.into_iter().flat_map(|v| combine(look.axes, v)));
            words.extend(&particle[slot::STRETCH..][..2]);
        }
        words.extend(&particle[slot::UV_OFFSET..slot::UV_SCALE + 2]);
        words
    }

    fn up(&self) -> Vec3<'b> {
        geometry::up(self.builder, self.checked.settings.y_down)
    }

    /// The ways to the top and to the right of the picture, or zero where the camera decides.
    fn sprite_directions(&self, drawing: &Drawing, particle: &[Expr<'b>]) -> [Vec3<'b>; 2] {
        let none = [self.builder.of(0.0); 3];
        match drawing.style.facing {
            Facing::Velocity => [vector(particle, slot::VELOCITY), none],
            Facing::Up => [self.up(), none],
            Facing::Free => {
                let [right, up, _] = self.oriented_axes(particle);
                [up, right]
            }
            _ => [none, none],
        }
    }

    /// Where `orientation` turns the ways right, up and towards the viewer.
    fn oriented_axes(&self, particle: &[Expr<'b>]) -> [Vec3<'b>; 3] {
        let [x, y, z] = axes_of(array::from_fn(|k| particle[slot::ORIENTATION + k]));
        let sign = self.up()[1];
        [x, y.map(|part| part * sign), z.map(|part| part * sign)]
    }

    fn mesh_axes(&self, drawing: &Drawing, particle: &[Expr<'b>]) -> [Vec3<'b>; 3] {
        if drawing.style.facing == Facing::Free {
            return self.oriented_axes(particle);
        }
        let [zero, one] = [0.0, 1.0].map(|x: f32| self.builder.of(x));
        let unit_or = |v: Vec3<'b>, other: Vec3<'b>| {
            let norm = length(&v);
            array::from_fn(|k| norm.gt(0.0).select(v[k] / norm, other[k]))
        };
        let y = unit_or(vector(particle, slot::VELOCITY), self.up());
        let x = unit_or(cross(y, [zero, zero, self.up()[1]]), [one, zero, zero]);
        [x, y, cross(x, y)]
    }
}
