/// Where an instance is, in the host's axes and units: a scale, then a rotation, then a move.
///
/// A position converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Its origin.
    pub position: [f32; 3],
    /// A quaternion, xyzw, of any length but 0.
    pub rotation: [f32; 4],
    /// A factor for each of its own axes. A negative one mirrors.
    pub scale: [f32; 3],
}

impl Transform {
    /// At the origin, neither turned nor scaled.
    pub const IDENTITY: Self = Self {
        position: [0.0; 3],
        rotation: [0.0, 0.0, 0.0, 1.0],
        scale: [1.0; 3],
    };

    /// At `position`, neither turned nor scaled.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            position: position.into(),
            ..Self::IDENTITY
        }
    }

    /// The same with another rotation.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.rotation = rotation.into();
        self
    }

    /// The same with another scale.
    #[must_use]
    pub fn with_scale(mut self, scale: impl Into<[f32; 3]>) -> Self {
        self.scale = scale.into();
        self
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<P: Into<[f32; 3]>> From<P> for Transform {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}
