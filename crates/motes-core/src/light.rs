//! The light on a lit mesh, where the host gives none.

/// The way to it, along the camera's right, up and back.
pub const DIRECTION: [f32; 3] = [-0.4, 0.7, 0.6];

/// What it gives a face that is turned to it.
pub const DIRECT: f32 = 0.8;

/// What every face gets.
pub const AMBIENT: f32 = 0.2;
