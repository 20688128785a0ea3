//! The order in which instances are drawn.

use motes_ir::{Drawing, Figure};

use crate::{Blend, OneThread};

/// The drawings of one instance that lie in one layer, and are all solid or all not.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub layer: i32,
    pub order: i32,
    pub solid: bool,
    pub depth: f32,
    pub serial: u64,
    pub group: u32,
    pub slot: u32,
    /// Whether that is the instance's own layer.
    pub own_layer: bool,
}

impl Entry {
    pub fn includes(&self, drawing: &Drawing) -> bool {
        (drawing.layer).map_or(self.own_layer, |layer| layer == self.layer)
            && is_solid(drawing) == self.solid
    }

    /// Whether the two have the same drawings, and may share batches.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.group, self.class(), self.own_layer) == (other.group, other.class(), other.own_layer)
    }

    /// What comes before depth in the order.
    fn class(&self) -> (i32, i32, bool) {
        (self.layer, self.order, !self.solid)
    }

    /// A number that rises as the depth falls, in the order of `f32::total_cmp`.
    fn nearness(&self) -> u32 {
        let bits = self.depth.to_bits();
        match self.depth.is_sign_negative() {
            true => bits,
            false => bits ^ (u32::MAX >> 1),
        }
    }
}

/// Whether a drawing writes depth, and so must come before whatever is blended over it.
pub(super) fn is_solid(drawing: &Drawing) -> bool {
    drawing.figure == Figure::Mesh && drawing.style.blend == Blend::Opaque
}

/// Sorts entries. It keeps its memory, so that a steady draw allocates nothing.
#[derive(Default)]
pub(super) struct Sorter {
    by_key: motes_cpu::Sorter,
    order: Vec<u32>,
    sorted: Vec<Entry>,
}

impl Sorter {
    /// Sorts by layer, order and solidity, then from far to near, and then by serial.
    ///
    /// Mostly just the depth decides. So each part is sorted by itself, and the depth by its digits.
    pub fn sort(&mut self, entries: &mut Vec<Entry>) {
        entries.sort_unstable_by_key(Entry::class);
        self.sorted.clear();
        self.by_key.reserve(entries.capacity());
        for class in entries.chunk_by(|a, b| a.class() == b.class()) {
            self.order.clear();
            self.order.extend(0..class.len() as u32);
            (self.by_key).sort(&mut self.order, &OneThread, |index| class[index].nearness());

            let start = self.sorted.len();
            (self.sorted).extend(self.order.iter().map(|&index| class[index as usize]));
            let ties =
                self.sorted[start..].chunk_by_mut(|a, b| a.depth.to_bits() == b.depth.to_bits());
            ties.for_each(|tie| tie.sort_unstable_by_key(|entry| entry.serial));
        }
        std::mem::swap(entries, &mut self.sorted);
    }
}

#[cfg(test)]
mod tests {
    use super::{Entry, Sorter};

    #[test]
    fn it_sorts_as_one_comparison_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        let depths = [f32::NEG_INFINITY, -2.5, -1e-40, 0.0, 1.0, 7.0, f32::NAN];
        let mut entries = Vec::from_iter((0..2000).map(|slot| Entry {
            layer: rng.i32(-1..2),
            order: rng.i32(-1..2),
            solid: rng.bool(),
            depth: rng.choice(depths).unwrap(),
            serial: rng.u64(..),
            group: 0,
            slot,
            own_layer: true,
        }));
        let mut expected = entries.clone();
        expected.sort_by(|a, b| {
            let by_class = (a.layer, a.order, !a.solid).cmp(&(b.layer, b.order, !b.solid));
            (by_class.then(b.depth.total_cmp(&a.depth))).then(a.serial.cmp(&b.serial))
        });
        Sorter::default().sort(&mut entries);
        assert!((entries.iter().zip(expected)).all(|(got, expected)| got.slot == expected.slot));
    }
}
