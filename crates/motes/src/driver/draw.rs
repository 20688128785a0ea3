//! A draw: the order of the instances, and how their sprites fall into batches.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{Range, RangeBounds};
use std::slice;

use glam::Vec4Swizzles;
use motes_ir::{Drawing, KernelId};
use slab::Slab;

use super::cameras::{Cameras, require_finite_camera};
use super::culling::{Frustum, known_aspect};
use super::order::{Entry, Sorter};
use super::placement::Readiness;
use super::{Environment, Group, Scope, data};
use crate::{Batch, BatchData, Blend, Factor, Style, View};

/// A batch, before it borrows its sprites.
#[derive(Clone)]
struct Piece {
    group: usize,
    drawing: usize,
    /// A range of the drawing's queue.
    instances: Range<usize>,
    layer: i32,
    order: i32,
    depth: f32,
}

impl Piece {
    fn batch<'a>(&self, groups: &'a Slab<Group>) -> Batch<'a> {
        let group = &groups[self.group];
        let drawn = group.pool.drawn(self.drawing, self.instances.clone());
        let mut batch = Batch::new(self.style(groups), drawn.data);
        batch.values = drawn.values;
        (batch.layer, batch.order, batch.depth) = (self.layer, self.order, self.depth);
        batch
    }

    fn style<'a>(&self, groups: &'a Slab<Group>) -> &'a Style {
        let group = &groups[self.group];
        match group.program.data_params.is_empty() {
            true => &group.styles[self.drawing],
            false => group.style(
                group.queues[self.drawing][self.instances.start],
                self.drawing,
            ),
        }
    }

    fn is_empty(&self, groups: &Slab<Group>) -> bool {
        let pool = &groups[self.group].pool;
        (pool.drawn(self.drawing, self.instances.clone()).data).is_empty()
    }

    /// Takes in `next` if the two can be one batch.
    fn absorb(&mut self, next: &Self, groups: &Slab<Group>) -> bool {
        let kind = |piece: &Self| (piece.group, piece.drawing, piece.layer, piece.order);
        let alike = kind(self) == kind(next) && is_same(self.style(groups), next.style(groups));
        if alike {
            self.instances.end = next.instances.end;
        }
        alike
    }
}

/// Draws groups. It keeps its memory, so that a steady draw allocates nothing.
#[derive(Default)]
pub(super) struct Painter {
    cameras: Cameras,
    /// Of one group: the instances that a view may show; and of those that it does, the ones whose
    /// rows must be worked out afresh, and the others.
    slots: Vec<usize>,
    stirred: Vec<usize>,
    resting: Vec<usize>,
    /// Each group that has something to draw, and whether all of that has the plain look.
    shown: Vec<(usize, bool)>,
    entries: Vec<Entry>,
    sorter: Sorter,
    pieces: Vec<Piece>,
}

impl Painter {
    pub fn draw<'a>(
        &'a mut self,
        groups: &'a mut Slab<Group>,
        scope: Scope,
        view: &View,
        environment: &Environment,
    ) -> Batches<'a> {
        self.shown.clear();
        self.entries.clear();
        self.pieces.clear();
        if require_finite_camera(&view.camera).is_ok() {
            for (index, group) in groups.iter_mut() {
                scope.awake(index, group, &mut self.slots);
                if let Scope::All = scope {
                    group.dormitory.seen_by(view, environment, &mut self.slots);
                }
                if !self.slots.is_empty() {
                    self.prepare(index, group, view, environment);
                }
            }
            self.arrange(groups);
            self.fill(groups, view, environment);
            self.pieces.retain(|piece| !piece.is_empty(groups));
            self.pieces
                .dedup_by(|next, piece| piece.absorb(next, groups));
        }
        Batches {
            pieces: self.pieces.iter(),
            groups,
        }
    }

    /// Makes the entries of those of its slots that `view` shows, and gets their rows ready.
    fn prepare(&mut self, index: usize, group: &mut Group, view: &View, environment: &Environment) {
        self.cameras
            .set(slice::from_ref(&view.camera), &group.conversion);
        let camera = self.cameras.nearest([0.0; 3]);
        let (frustum, mut plain) = (Frustum::new(view), true);
        let has_bounds = group.program.settings.bounds.is_some();
        let interpolates = group.program.settings.interpolates;
        self.stirred.clear();
        self.resting.clear();
        for &slot in &self.slots {
            let mut placement = group.placement(slot, environment);
            if interpolates && has_bounds {
                placement.ball.w += group.way_left(slot, view.fraction);
            }
            if !placement.visible || (has_bounds && !frustum.may_see_ball(placement.ball)) {
                continue;
            }
            // Adding 0 turns -0, which would sort apart, into 0.
            let depth = view.camera.depth(placement.ball.xyz().into()) + 0.0;

            let first = self.entries.len();
            for &(layer, solid) in &group.anatomy.strata {
                let layer = layer.unwrap_or(placement.layer);
                let entered = (self.entries[first..].iter())
                    .any(|entry| (entry.layer, entry.solid) == (layer, solid));
                if !entered && view.layers.contains(&layer) {
                    self.entries.push(Entry {
                        layer,
                        order: placement.order,
                        solid,
                        depth,
                        serial: placement.serial,
                        group: index as u32,
                        slot: slot as u32,
                        own_layer: layer == placement.layer,
                    });
                }
            }
            if self.entries.len() == first {
                continue;
            }
            plain &= placement.plain;
            if group.anatomy.reads_camera {
                group.rows.header_mut(slot).camera = camera;
            }
            if placement.readiness != Readiness::Prepared {
                group.placements[slot].readiness = Readiness::Prepared;
            }
            let is_elsewhere = interpolates && group.rewind(slot, view.fraction);
            match placement.readiness {
                Readiness::Prepared if !is_elsewhere => self.resting.push(slot),
                _ => self.stirred.push(slot),
            }
        }
        if !self.stirred.is_empty() || !self.resting.is_empty() {
            let context = environment.context(&group.workload, &[], &self.cameras.data);
            group.run_rows(group.program.prepare_draw, &self.stirred, &context);
            group.run_rows(group.program.refresh_draw, &self.resting, &context);
            group.queues.iter_mut().for_each(Vec::clear);
            self.shown.push((index, plain));
        }
    }

    /// Puts the entries in order, and makes from them the drawings' queues and the pieces.
    fn arrange(&mut self, groups: &mut Slab<Group>) {
        self.sorter.sort(&mut self.entries);
        for run in self.entries.chunk_by(Entry::is_like) {
            let Group {
                program,
                queues,
                members,
                styles,
                ..
            } = &mut groups[run[0].group as usize];
            let drawings = (program.drawings.iter().enumerate())
                .filter(|(_, drawing)| run[0].includes(drawing));
            // Light adds up in any order, and depth orders what is solid, so the whole run can go
            // drawing by drawing.
            let additive = (drawings.clone()).all(|(_, drawing)| only_adds(&drawing.style));
            let together = additive || run[0].solid || drawings.clone().count() == 1;
            for entries in run.chunks(if together { run.len() } else { 1 }) {
                for (drawing, _) in drawings.clone() {
                    let style = |entry: &Entry| {
                        data::style(styles, &members[entry.slot as usize].given, drawing)
                    };
                    let is_shared = program.data_params.is_empty();
                    for entries in entries.chunk_by(|a, b| is_shared || is_same(style(a), style(b)))
                    {
                        let queue = &mut queues[drawing];
                        let start = queue.len();
                        queue.extend(entries.iter().map(|entry| entry.slot as usize));
                        self.pieces.push(Piece {
                            group: entries[0].group as usize,
                            drawing,
                            instances: start..queue.len(),
                            layer: entries[0].layer,
                            order: entries[0].order,
                            depth: entries[0].depth,
                        });
                    }
                }
            }
        }
    }

    /// Has the pools make the sprites of every queue.
    fn fill(&mut self, groups: &mut Slab<Group>, view: &View, environment: &Environment) {
        let frustum = Frustum::new(view);
        for &(index, plain) in &self.shown {
            let group = &mut groups[index];
            self.cameras
                .set(slice::from_ref(&view.camera), &group.conversion);
            for (drawing, queue) in group.queues.iter().enumerate() {
                if !queue.is_empty() {
                    let definition = &group.program.drawings[drawing];
                    let shared = &group.styles[drawing];
                    let aspect = known_aspect(definition, shared);
                    let is_shared = group.program.data_params.is_empty();
                    let sight = |slot: usize, data: BatchData| {
                        if is_shared {
                            return frustum.may_see_drawn(data, shared, aspect);
                        }
                        let style = data::style(&group.styles, &group.members[slot].given, drawing);
                        frustum.may_see_drawn(data, style, known_aspect(definition, style))
                    };
                    let context = environment.context(&group.workload, queue, &self.cameras.data);
                    let (kernel, sight) =
                        (kernel(definition, plain), view.culls.then_some(&sight as _));
                    environment.metered(
                        || group.program.emitters[definition.emitter].owner,
                        || (group.pool).draw(drawing, kernel, sight, &group.rows, &context),
                    );
                }
            }
        }
    }
}

fn only_adds(style: &Style) -> bool {
    match style.factors {
        Some([source, destination]) => source.by_alpha().is_some() && destination == Factor::One,
        None => style.blend == Blend::Add,
    }
}

fn is_same(one: &Style, other: &Style) -> bool {
    std::ptr::eq(one, other) || one == other
}

/// The kernel of `drawing` for instances whose looks are all plain, or for any.
pub(super) fn kernel(drawing: &Drawing, plain: bool) -> KernelId {
    if plain {
        drawing.plain_kernel
    } else {
        drawing.kernel
    }
}

/// The [`Batch`]es of a draw, in the order to draw them. None is empty.
///
/// The order is by layer, then by order, then opaque meshes before the rest, then by the depth of
/// each instance's origin from far to near, then by when it was spawned. An instance's `draw` blocks come in file order.
#[derive(Clone)]
pub struct Batches<'a> {
    pieces: slice::Iter<'a, Piece>,
    groups: &'a Slab<Group>,
}

impl<'a> Iterator for Batches<'a> {
    type Item = Batch<'a>;

    fn next(&mut self) -> Option<Batch<'a>> {
        Some(self.pieces.next()?.batch(self.groups))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.pieces.size_hint()
    }
}

impl ExactSizeIterator for Batches<'_> {}

impl FusedIterator for Batches<'_> {}

impl fmt::Debug for Batches<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
