//! A draw: the order of the instances, and how their sprites fall into batches.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{Range, RangeBounds};
use std::slice;

use glam::Vec3;
use motes_ir::{Drawing, Figure, KernelId, Look};
use slab::Slab;

use super::cameras::{Cameras, checked_camera};
use super::culling::Frustum;
use super::{Address, Environment, Group, Scope, data};
use crate::{Batch, BatchData, Blend, Style, View};

/// The drawings of one instance that lie in one layer, and are all solid or all not.
#[derive(Clone, Copy)]
struct Entry {
    layer: i32,
    order: i32,
    solid: bool,
    depth: f32,
    serial: u64,
    address: Address,
    /// Whether that is the instance's own layer.
    own_layer: bool,
}

impl Entry {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        ((self.layer, self.order, !self.solid).cmp(&(other.layer, other.order, !other.solid)))
            .then_with(|| other.depth.total_cmp(&self.depth))
            .then_with(|| self.serial.cmp(&other.serial))
    }

    fn includes(&self, drawing: &Drawing) -> bool {
        (drawing.layer).map_or(self.own_layer, |layer| layer == self.layer)
            && is_solid(drawing) == self.solid
    }

    /// Whether the two have the same drawings, and may share batches.
    fn is_like(&self, other: &Self) -> bool {
        let kind = |entry: &Self| {
            (
                entry.address.group,
                entry.layer,
                entry.order,
                entry.solid,
                entry.own_layer,
            )
        };
        kind(self) == kind(other)
    }
}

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
        group.style(
            group.queues[self.drawing][self.instances.start],
            self.drawing,
        )
    }

    fn is_empty(&self, groups: &Slab<Group>) -> bool {
        self.batch(groups).data.is_empty()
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
    slots: Vec<usize>,
    /// Each group that has something to draw, and whether all of that has the plain look.
    shown: Vec<(usize, bool)>,
    entries: Vec<Entry>,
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
        if checked_camera(&view.camera).is_ok() {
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
        self.slots.retain(|&slot| {
            let member = &group.members[slot];
            let appearance = &member.appearance;
            if !appearance.visible {
                return false;
            }
            let look = appearance.look(&group.conversion, environment.offset);
            let origin = Vec3::from(member.transform.position) * appearance.scale;
            let origin = (origin + Vec3::from(look.offset)).into();
            if let Some(radius) = group.program.settings.bounds {
                let scale =
                    Vec3::from(member.transform.scale).abs().max_element() * look.scale.abs();
                if !frustum.may_see([(origin, radius * scale)]) {
                    return false;
                }
            }
            // Adding 0 turns -0, which would sort apart, into 0.
            let depth = view.camera.depth(origin) + 0.0;

            let first = self.entries.len();
            for drawing in &group.program.drawings {
                let layer = drawing.layer.unwrap_or(appearance.layer);
                let solid = is_solid(drawing);
                let entered = (self.entries[first..].iter())
                    .any(|entry| (entry.layer, entry.solid) == (layer, solid));
                if !entered && view.layers.contains(&layer) {
                    self.entries.push(Entry {
                        layer,
                        order: appearance.order,
                        solid,
                        depth,
                        serial: member.serial,
                        address: Address { group: index, slot },
                        own_layer: layer == appearance.layer,
                    });
                }
            }
            if self.entries.len() > first {
                plain &= look == Look::PLAIN;
                member.present(group.rows.header_mut(slot), camera, look);
            }
            self.entries.len() > first
        });
        if !self.slots.is_empty() {
            let context = environment.context(&self.slots, &self.cameras.data);
            group.run_rows(group.program.prepare_draw, &context);
            group.queues.iter_mut().for_each(Vec::clear);
            self.shown.push((index, plain));
        }
    }

    /// Puts the entries in order, and makes from them the drawings' queues and the pieces.
    fn arrange(&mut self, groups: &mut Slab<Group>) {
        self.entries.sort_unstable_by(Entry::cmp);
        for run in self.entries.chunk_by(Entry::is_like) {
            let Group {
                program,
                queues,
                members,
                styles,
                ..
            } = &mut groups[run[0].address.group];
            let drawings = (program.drawings.iter().enumerate())
                .filter(|(_, drawing)| run[0].includes(drawing));
            // Light adds up in any order, and depth orders what is solid, so the whole run can go
            // drawing by drawing.
            let additive = (drawings.clone()).all(|(_, drawing)| drawing.style.blend == Blend::Add);
            let together = additive || run[0].solid || drawings.clone().count() == 1;
            for entries in run.chunks(if together { run.len() } else { 1 }) {
                for (drawing, _) in drawings.clone() {
                    let style = |entry: &Entry| {
                        data::style(styles, &members[entry.address.slot].given, drawing)
                    };
                    let is_shared = program.data_params.is_empty();
                    for entries in entries.chunk_by(|a, b| is_shared || is_same(style(a), style(b)))
                    {
                        let queue = &mut queues[drawing];
                        let start = queue.len();
                        queue.extend(entries.iter().map(|entry| entry.address.slot));
                        self.pieces.push(Piece {
                            group: entries[0].address.group,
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
                    let sight = |slot: usize, data: BatchData| {
                        let style = data::style(&group.styles, &group.members[slot].given, drawing);
                        frustum.may_see_drawn(data, definition, style)
                    };
                    let context = environment.context(queue, &self.cameras.data);
                    group.pool.draw(
                        drawing,
                        kernel(definition, plain),
                        &sight,
                        &group.rows,
                        &context,
                    );
                }
            }
        }
    }
}

fn is_same(one: &Style, other: &Style) -> bool {
    std::ptr::eq(one, other) || one == other
}

/// Whether a drawing writes depth, and so must come before whatever is blended over it.
fn is_solid(drawing: &Drawing) -> bool {
    drawing.figure == Figure::Mesh && drawing.style.blend == Blend::Opaque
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
