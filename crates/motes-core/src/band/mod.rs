//! The geometry of a strip: the rules that every renderer follows.
//!
//! It is worked out in `f64`, so that no finite strip overflows.

mod course;
mod mitre;
mod node;
mod rib;
mod stitcher;

use std::ops::Range;

use crate::{Camera, Facing, Strips, Style};
use course::Course;
use mitre::Mitre;
use node::{Eye, Node, end_on, widen};
use rib::Rib;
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
    /// to draw them. They are wound either way.
    ///
    /// The top of the picture is up the screen where a strip runs to the right. With
    /// [`Facing::Up`] and [`Facing::Free`] it is towards [`up`](crate::SpriteShape::up). Otherwise
    /// the strip turns to the camera:
    ///
    /// - A turn is round on the outside and mitred on the inside, however many points it has, so
    ///   that one of up to 150° covers nothing twice. Where a strip doubles back more sharply, or
    ///   a leg is too short for its mitre, the overlap fades in.
    /// - Kinks and steps that are small beside the width are left out.
    /// - An end is square, and rounds off as it turns towards the camera.
    /// - A strip that is seen end-on fades into a disc at its boldest point.
    ///
    /// A point that is not finite breaks its strip in two. Points that `lengths` does not account
    /// for are left out.
    ///
    /// ```
    /// # use motes_core::{Camera, Strips, Style};
    /// type Vertex = ([f32; 3], [f32; 2], [f32; 4]);
    ///
    /// fn vertices(strips: &Strips, style: &Style, camera: &Camera) -> Vec<Vertex> {
    ///     let mut vertices = Vec::new();
    ///     strips.triangles(style, camera, |triangle| {
    ///         for vertex in triangle {
    ///             let mut color = strips.points[vertex.point].rgba();
    ///             color[3] *= vertex.opacity;
    ///             vertices.push((vertex.position, vertex.uv, color));
    ///         }
    ///     });
    ///     vertices
    /// }
    /// ```
    pub fn triangles(
        &self,
        style: &Style,
        camera: &Camera,
        mut emit: impl FnMut([StripVertex; 3]),
    ) {
        let eye = Eye::new(camera);
        let mut stitcher = Stitcher {
            strips: self,
            emit: &mut emit,
            pivot: style.pivot[1].into(),
            opacity: 1.0,
        };
        let (mut course, mut mitres) = (
            Course {
                eye: &eye,
                legs: Vec::new(),
            },
            Default::default(),
        );
        let mut start = 0_usize;
        for &length in self.lengths {
            let end = (start.saturating_add(length as usize)).min(self.points.len());
            while start < end {
                let stop = (start..end).find(|&index| !is_finite(self, index));
                let run = start..stop.unwrap_or(end);
                match style.facing {
                    Facing::Up | Facing::Free => lay_flat(run, &eye, &mut stitcher),
                    _ => face_camera(run, &mut course, &mut mitres, &mut stitcher),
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
fn lay_flat(run: Range<usize>, eye: &Eye, stitcher: &mut Stitcher) {
    let (strips, mut last) = (stitcher.strips, None);
    for index in run {
        let top = widen(strips.shape(index).up).normalize_or(eye.up);
        let rib = Rib::straight(&Node::new(strips, index, eye), top, stitcher.pivot);
        if let Some(last) = last.replace(rib) {
            stitcher.segment(&last, &rib);
        }
    }
}

/// Draws some points of a strip that turns to the camera. `course` and `mitres` are room to work in.
fn face_camera(
    run: Range<usize>,
    course: &mut Course,
    mitres: &mut [Vec<Mitre>; 2],
    stitcher: &mut Stitcher,
) {
    let (strips, eye) = (stitcher.strips, course.eye);
    let nodes = run.map(|index| Node::new(strips, index, eye));
    let Some((boldest, share)) = disc(strips, nodes.clone(), eye) else {
        return;
    };
    course.follow(nodes);
    if share < 1.0 && course.legs.len() > 1 {
        for (side, mitres) in mitres.iter_mut().enumerate() {
            mitre::find(course, side, stitcher.pivot, mitres);
        }
        stitcher.opacity = 1.0 - share;
        stitcher.course(course, mitres);
    }
    if share > 0.0 {
        stitcher.opacity = share;
        let top = eye.up.reject_from(boldest.sight).normalize_or(eye.up);
        stitcher.disc(&boldest, top, eye.onward(&boldest, top));
    }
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
