//! How far what is drawn reaches from its particles, whatever the camera.

use glam::Vec3;

use crate::{BatchData, Bounds, Mesh, Strips, Style};

impl BatchData<'_> {
    /// A box that holds every corner for every camera, or `None` if nothing is finite or all is on
    /// a device. Of a point, whose size is in pixels, it holds the position. `aspect` comes from [`Style::aspect`].
    pub fn bounds(&self, style: &Style, aspect: f32) -> Option<Bounds> {
        (0..self.len())
            .filter_map(|index| self.ball(index, style, aspect))
            .map(|(center, radius)| Bounds::around(center, radius))
            .reduce(Bounds::union)
    }

    /// The centre and radius of a ball around the corners that belong to one particle, if it is finite.
    #[doc(hidden)]
    #[inline]
    pub fn ball(&self, index: usize, style: &Style, aspect: f32) -> Option<([f32; 3], f32)> {
        let [x, y] = (style.pivot).map(|pivot| pivot.abs().max((1.0 - pivot).abs()));
        let (center, radius) = match self {
            Self::Sprites(sprites) => {
                let sprite = &sprites.instances[index];
                let [stretch_x, stretch_y] = sprites.shape(index).stretch;
                let (width, height) = (x * stretch_x, y * stretch_y * aspect);
                let diagonal = (width * width + height * height).sqrt();
                (sprite.position, sprite.size * diagonal)
            }
            Self::Points(points) => (points.instances[index].position, 0.0),
            Self::Strips(strips) => {
                let point = &strips.points[index];
                let width = point.width * strips.shape(index).stretch[0];
                (point.position, width * (2.0 * y * Strips::REACH))
            }
            Self::Meshes(meshes) => {
                let instance = &meshes.instances[index];
                let extent = style.mesh.as_ref().map_or([0.0; 3], Mesh::extent);
                let lengths = (meshes.shapes[index].axes).map(|axis| Vec3::from(axis).length());
                let diagonal = (Vec3::from(extent) * Vec3::from(lengths)).length();
                (instance.position, instance.size * diagonal)
            }
            Self::Device(_) => return None,
        };
        // The margin covers the rounding in working out a corner.
        let farthest = Vec3::from(center).abs().element_sum() + radius.abs();
        let radius = radius.abs() + farthest * (4.0 * f32::EPSILON);
        radius.is_finite().then_some((center, radius))
    }
}
