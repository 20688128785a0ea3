//! From a stored particle to what a `draw` block leaves of it, or to the value of an attribute.

use std::array;

use motes_ir::{Expr, Figure, Layout, Sort, Type, header_word};

use super::draft::{Draft, Phase, Target, flag};
use super::figure::Looks;
use super::scene::{Circumstances, Particle, Scene, place_in_world, set, vector, with_parent};
use crate::attributes::{Attribute, slot};
use crate::checked::{Drawing, REMEMBERED, Trail};
use crate::geometry::{Vec3, dot, sort_key};

impl<'b> Scene<'b> {
    /// What a drawing outputs, and its kernels for the plain look and for any.
    pub fn drawing_kernels(
        &self,
        owner: usize,
        drawing: &'b Drawing,
        stored: &[Expr<'b>],
    ) -> (Layout, [Draft; 2]) {
        let (emitter, before, along) = match drawing.trail {
            Some(trail) => {
                let (particle, along) = self.as_it_was(trail);
                (trail.knots, particle, along)
            }
            None => (owner, self.rewound(owner, stored), self.builder.of(0.0)),
        };
        let at = Circumstances {
            along: along.min(1.0),
            ..self.then_in(emitter)
        };
        let ran = self.run(&drawing.body, &before, &at);
        let (shown, snapping) = (ran.results[0], vector(&ran.results, 1));
        let (keys, values) = ran.results[4..].split_at(drawing.keys);

        let mut particle = self.in_world(emitter, &ran.particle, &at);
        for (axis, grid) in snapping.into_iter().enumerate() {
            particle[slot::POSITION + axis] = snap(particle[slot::POSITION + axis], grid);
        }
        if drawing.figure == Figure::Point {
            particle[slot::SIZE] = ran.particle[slot::SIZE];
        }

        let is_there = self.is_alive(emitter, &before) & self.was_there(emitter, &before);
        let is_shaped = self.is_shaped(drawing, &particle);
        let sorts_by_depth = drawing.sort == Sort::ByKeys && keys.is_empty();
        let mut layout = Layout {
            shape: 0,
            values: values.len(),
            keys: keys.len() + usize::from(sorts_by_depth),
        };
        let kernels = [Looks::plain(self), Looks::any(self)].map(|look| {
            let sprite = self.sprite(drawing, &particle, along, &look);
            let shape = if is_shaped {
                self.shape(drawing, &particle, &look)
            } else {
                Vec::new()
            };
            layout.shape = shape.len();
            let mut words = [&sprite, &shape[..], values, keys].concat();
            words.extend(sorts_by_depth.then(|| self.depth_key(vector(&sprite, 0))));
            Draft {
                removes: flag(!(shown & is_there)),
                overrun: flag(ran.overrun),
                ..Draft::new(Some(emitter), Target::Words, Some(Phase::Draw), &words)
            }
        });
        (layout, kernels)
    }

    /// The particle that left a knot of `trail` as it was then, and the knot's share of the seconds.
    fn as_it_was(&self, trail: Trail) -> (Particle<'b>, Expr<'b>) {
        let mut knot = self.rewound(trail.knots, &self.stored_particle(trail.knots));
        let seconds = self.import(&[trail.seconds], &[], &self.now())[0];
        let along = seconds.gt(0.0).select(knot[slot::AGE] / seconds, 1.0);
        let first = self.age_slot(trail.knots) - REMEMBERED.len();
        for (k, slot) in REMEMBERED.into_iter().enumerate() {
            knot[slot] = knot[first + k];
        }
        (knot, along)
    }

    /// False for a parent that is kept only for its flyweights.
    fn is_alive(&self, emitter: usize, stored: &[Expr<'b>]) -> Expr<'b> {
        stored[slot::ALIVE] | !self.checked.is_parent(emitter)
    }

    fn in_world(
        &self,
        emitter: usize,
        particle: &[Expr<'b>],
        at: &Circumstances<'b>,
    ) -> Particle<'b> {
        let particle = with_parent(particle, &at.parent);
        if self.checked.emitters[emitter].local {
            place_in_world(&particle, &at.pose)
        } else {
            particle
        }
    }

    /// An unsigned word that rises from far to near.
    fn depth_key(&self, position: Vec3<'b>) -> Expr<'b> {
        let forward: Vec3 =
            array::from_fn(|k| self.uniform(Type::Float, header_word!(camera.host_forward) + k));
        sort_key(-dot(&position, &forward))
    }

    /// The kernels of [`Probes`](motes_ir::Probes): as stored, and as drawn.
    pub fn probes(&self, emitter: usize, attribute: &Attribute, stored: &[Expr<'b>]) -> [Draft; 2] {
        let first = self.checked.emitters[emitter].drawings.first();
        let at = self.now_in(emitter);
        let mut drawn = first.map_or(stored.to_vec(), |drawing| {
            self.run(&drawing.body, stored, &at).particle
        });
        let position = vector(&self.in_world(emitter, &drawn, &at), slot::POSITION);
        set(&mut drawn, slot::POSITION, position);
        [stored.to_vec(), drawn].map(|mut particle| {
            particle[slot::LIFE] = particle[slot::AGE] / particle[slot::LIFETIME];
            self.of_the_living(emitter, stored, &particle[attribute.slots()])
        })
    }

    /// A kernel that can run at any time, and outputs `words` for each living particle.
    pub fn of_the_living(&self, emitter: usize, stored: &[Expr<'b>], words: &[Expr<'b>]) -> Draft {
        Draft {
            removes: flag(!self.is_alive(emitter, stored)),
            ..Draft::new(Some(emitter), Target::Words, None, words)
        }
    }
}

/// The nearest multiple of `grid`, or `x` itself for a grid of 0.
fn snap<'b>(x: Expr<'b>, grid: Expr<'b>) -> Expr<'b> {
    grid.equals(0.0).select(x, (x / grid + 0.5).floor() * grid)
}
