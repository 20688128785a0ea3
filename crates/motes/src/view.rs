use std::ops::{Bound, RangeBounds};

use crate::Camera;

/// What to draw: a camera, and the layers that it shows. A camera converts into a view of all
/// layers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) camera: Camera,
    pub(crate) layers: (Bound<i32>, Bound<i32>),
    pub(crate) culls: bool,
}

impl View {
    /// Every layer, as `camera` sees it.
    pub fn new(camera: &Camera) -> Self {
        Self {
            camera: *camera,
            layers: (Bound::Unbounded, Bound::Unbounded),
            culls: true,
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
}

impl From<&Camera> for View {
    fn from(camera: &Camera) -> Self {
        Self::new(camera)
    }
}
