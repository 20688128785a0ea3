//! A ball for each instance, laid out so that four are tested at once.

use fixedbitset::FixedBitSet;
use glam::Vec4;

use super::culling::Frustum;

/// Each four are their x, y, z and radius.
#[derive(Default)]
pub(super) struct Balls(Vec<[Vec4; 4]>);

impl Balls {
    pub fn get(&self, slot: usize) -> Vec4 {
        Vec4::from_array(self.0[slot / 4].map(|lanes| lanes[slot % 4]))
    }

    pub fn set(&mut self, slot: usize, ball: Vec4) {
        if slot / 4 >= self.0.len() {
            self.0.resize(slot / 4 + 1, [Vec4::ZERO; 4]);
        }
        for (lanes, component) in self.0[slot / 4].iter_mut().zip(ball.to_array()) {
            lanes[slot % 4] = component;
        }
    }

    /// Adds to `seen` the slots `among` these that `frustum` may see, rising.
    pub fn seen_in(&self, frustum: &Frustum, among: &FixedBitSet, seen: &mut Vec<usize>) {
        const BLOCK: usize = usize::BITS as usize;
        let may_see = frustum.for_four_balls();
        let blocks = self.0.chunks(BLOCK / 4).zip(among.as_slice());
        for (block, (fours, &asked)) in blocks.enumerate().filter(|(_, (_, asked))| **asked != 0) {
            let mut found = 0;
            for (index, four) in fours.iter().enumerate() {
                if asked >> (4 * index) & 0b1111 != 0 {
                    found |= (may_see(four) as usize) << (4 * index);
                }
            }
            found &= asked;
            while found != 0 {
                seen.push(block * BLOCK + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Camera, View};

    #[test]
    fn four_at_once_are_seen_as_each_alone_is() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut balls, mut among) = (Balls::default(), FixedBitSet::with_capacity(1001));
        for slot in (0..1001).filter(|slot| !(200..400).contains(slot)) {
            let [x, y, z] = std::array::from_fn(|_| 40.0 * rng.f32() - 20.0);
            balls.set(slot, Vec4::new(x, y, z, rng.f32()));
            among.set(slot, rng.bool());
        }
        let mut camera = Camera::perspective([1.0, 2.0, 3.0], [0.0; 3], 1.5, 1.5);
        (camera.near, camera.far) = (6.0, 18.0);
        for view in [View::new(&camera), View::new(&camera).without_culling()] {
            let (frustum, mut seen) = (Frustum::new(&view), Vec::new());
            balls.seen_in(&frustum, &among, &mut seen);
            let is_seen = |&slot: &usize| frustum.may_see_ball(balls.get(slot));
            assert_eq!(seen, Vec::from_iter(among.ones().filter(is_seen)));
            assert!(seen.len() > 20);
        }
    }
}
