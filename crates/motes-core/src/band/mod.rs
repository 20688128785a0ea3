//! The geometry of a strip: the rules that every renderer follows.
//!
//! It is worked out in `f64`, so that no finite strip overflows.

mod course;
mod joint;
mod node;
mod stitcher;

use std::ops::Range;

use crate::{Camera, Facing, Strips, Style};
use course::Course;
use joint::Rib;
use node::{Eye, Node, end_on, widen};
use stitcher::Stitcher;

/// A strip that is seen to be shorter than this many widths may fade into a disc.
const DISC_WIDTHS: f64 = 1.5;

/// A corner of a triangle of a strip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StripVertex {
    /// Where it is, in the host's world space.
    pub position: [f32; 3],
    /// Its place in the frame, from 0 at the top left to 1, before [`Style::wrap`].
    pub uv: [f32; 2],
    /// The index of the point whose colour, frame and material values it has.
    pub point: usize,
    /// A factor on that point's alpha (on its colour too, if that is premultiplied). It is 1
    /// except where the strip starts to overlap itself, or is seen nearly end-on.
    pub opacity: f32,
    /// The strip's width at that point. To keep the picture straight where it tapers, interpolate
    /// `uv[1] * width` and `width`, and divide.
    pub width: f32,
}

impl Strips<'_> {
    /// Calls `emit` with each triangle of the strips as `camera` sees them, in the order in which
    /// to draw them. They are wound either way. It does not allocate.
    ///
    /// The top of the picture is up the screen where a strip runs to the right. With
    /// [`Facing::Up`] and [`Facing::Free`] it is towards [`up`](crate::SpriteShape::up). Otherwise
    /// the strip turns to the camera:
    ///
    /// - A turn is round on the outside, and mitred on the inside, so that turns of up to 150°
    ///   cover nothing twice. Points that crowd a turn are left out.
    /// - An end is square, and rounds off as it turns towards the camera.
    /// - A strip that is seen end-on fades into a disc at its boldest point.
    ///
    /// A point that is not finite breaks its strip in two. Points that `lengths` does not account
    /// for are left out.
    pub fn triangles(
        &self,
        style: &Style,
        camera: &Camera,
        mut emit: impl FnMut([StripVertex; 3]),
    ) {
        let eye = Eye::new(camera);
        let mut stitcher = Stitcher::new(self, style.pivot[1], &mut emit);
        let mut start = 0_usize;
        for &length in self.lengths {
            let end = (start.saturating_add(length as usize)).min(self.points.len());
            while start < end {
                let stop = (start..end).find(|&index| !is_finite(self, index));
                let run = start..stop.unwrap_or(end);
                match style.facing {
                    Facing::Up | Facing::Free => lay_flat(self, run, &eye, &mut stitcher),
                    _ => face_camera(self, run, &eye, &mut stitcher),
                }
                start = stop.map_or(end, |stop| stop + 1);
            }
        }
    }
}

fn is_finite(strips: &Strips, index: usize) -> bool {
    let (point, [stretch, _]) = (&strips.points[index], strips.shape(index).stretch);
    widen(point.position).is_finite() && (point.width * stretch).is_finite() && point.u.is_finite()
}

/// Draws some points of a strip whose shapes say which way lies across it.
fn lay_flat(strips: &Strips, run: Range<usize>, eye: &Eye, stitcher: &mut Stitcher) {
    let mut last = None;
    for index in run {
        let top = widen(strips.shape(index).up).normalize_or(eye.up);
        let rib = Rib::straight(&Node::new(strips, index, eye), top, stitcher.pivot);
        if let Some(last) = last.replace(rib) {
            stitcher.segment(&last, &rib);
        }
    }
}

/// Draws some points of a strip that turns to the camera.
fn face_camera(strips: &Strips, run: Range<usize>, eye: &Eye, stitcher: &mut Stitcher) {
    let nodes = run.map(|index| Node::new(strips, index, eye));
    let Some((boldest, share)) = disc(strips, nodes.clone(), eye) else {
        return;
    };
    if share < 1.0 {
        stitcher.opacity = 1.0 - share;
        Course::follow(nodes, eye, stitcher);
    }
    if share > 0.0 {
        stitcher.opacity = share;
        let top = eye.up.reject_from(boldest.sight).normalize_or(eye.up);
        stitcher.disc(&boldest, top, eye.onward(&boldest, top));
    }
    stitcher.opacity = 1.0;
}

/// The point of a strip that shows most, and how far the strip has faded into a disc there.
///
/// End-on, a band has no direction: it would spin about as the camera moved by a hair.
fn disc(strips: &Strips, mut nodes: impl Iterator<Item = Node>, eye: &Eye) -> Option<(Node, f32)> {
    let boldness = |node: &Node| node.width * f64::from(strips.points[node.index].rgba()[3]);
    let mut last = nodes.next()?;
    let (mut boldest, mut length, mut seen) = (last, 0.0, 0.0);
    for node in nodes {
        length += node.position.distance(last.position);
        seen += eye.offset(&last, &node).length();
        if boldness(&node) > boldness(&boldest) {
            boldest = node;
        }
        last = node;
    }
    let seen = seen * boldest.distance;
    let shortness = (1.0 - seen / (DISC_WIDTHS * boldest.width)).max(0.0);
    (length > 0.0).then(|| (boldest, (shortness * end_on(seen / length)) as f32))
}
