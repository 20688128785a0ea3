use std::ops::{Bound, RangeBounds};

use crate::Camera;

/// What to draw: a camera, and the layers that it shows. A camera converts into a view of all
/// layers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) camera: Camera,
    pub(crate) layers: (Bound<i32>, Bound<i32>),
    pub(crate) culls: bool,
    /// From 0 to 1.
    pub(crate) fraction: f32,
}

impl View {
    /// Every layer, as `camera` sees it.
    pub fn new(camera: &Camera) -> Self {
        Self {
            camera: *camera,
            layers: (Bound::Unbounded, Bound::Unbounded),
            culls: true,
            fraction: 1.0,
        }
    }

    /// Only the layers in this range, such as `..0` or `2..=2`.
    #[must_use]
    pub fn layers(mut self, layers: impl RangeBounds<i32>) -> Self {
        self.layers = (layers.start_bound().cloned(), layers.end_bound().cloned());
        self
    }

    /// Also the instances that lie wholly outside what the camera sees, as for a pass of shadows.
    #[must_use]
    pub fn without_culling(mut self) -> Self {
        self.culls = false;
        self
    }

    /// The moment that lies this far through each instance's last update: 0 is its start, and 1, the
    /// default, its end. Only effects that [interpolate](crate::EffectBuilder::interpolate) heed it.
    /// It is clamped to 0..1, and NaN counts as 1.
    #[must_use]
    pub fn fraction(mut self, fraction: f32) -> Self {
        self.fraction = if fraction < 1.0 {
            fraction.max(0.0)
        } else {
            1.0
        };
        self
    }
}

impl From<&Camera> for View {
    fn from(camera: &Camera) -> Self {
        Self::new(camera)
    }
}
