//! The host's axes and units, and the way between them and an effect's.

use glam::{Mat3, Vec3};
use motes_data::collide::Frame;
use motes_ir::{Look, Pose};

use crate::driver::normalized;
use crate::error::finite;
use crate::{Error, Result, Style, Transform, Value};

/// Which way the host's axes point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axes {
    /// x right, y up, z towards the viewer: as in an effect, glTF, Bevy and Godot.
    YUp,
    /// x right, y down, z away: as in a `y_down` effect, and on a 2D screen.
    YDown,
    /// x right, y away, z up: as in Blender.
    ZUp,
    /// x right, y up, z away: as in Unity.
    YUpLeftHanded,
    /// x away, y right, z up: as in Unreal.
    ZUpLeftHanded,
}

impl Axes {
    /// The ways right, up and towards the viewer, as columns.
    fn basis(self) -> Mat3 {
        let [right, up, back] = match self {
            Self::YUp => [Vec3::X, Vec3::Y, Vec3::Z],
            Self::YDown => [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z],
            Self::ZUp => [Vec3::X, Vec3::Z, Vec3::NEG_Y],
            Self::YUpLeftHanded => [Vec3::X, Vec3::Y, Vec3::NEG_Z],
            Self::ZUpLeftHanded => [Vec3::Y, Vec3::Z, Vec3::NEG_X],
        };
        Mat3::from_cols(right, up, back)
    }
}

/// The host's axes and unit of length. A world that is told them turns each effect so that its up
/// is the host's.
///
/// It converts positions, transforms, cameras, colliders, bounds, sprites, the built-in attributes that have a
/// length or a direction, and a collider's `hit_position`, `hit_normal` and `hit_speed`. Parameters
/// and other attributes stay as the effect has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    axes: Axes,
    scale: f32,
}

impl Units {
    /// `scale` is how many of the host's units make one of an effect's: 100 for a host in
    /// centimetres and effects in metres. It must be above 0.
    pub fn new(axes: Axes, scale: f32) -> Result<Self> {
        if !scale.is_normal() || scale < 0.0 {
            let message = format!("the units' scale must be finite and above 0, not {scale}");
            return Err(Error::invalid(message));
        }
        Ok(Self { axes, scale })
    }

    /// Which way the host's axes point.
    pub fn axes(self) -> Axes {
        self.axes
    }

    /// How many of the host's units make one of an effect's.
    pub fn scale(self) -> f32 {
        self.scale
    }
}

/// The way from one effect's space to the host's: a signed permutation of the axes, and a scale.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    axes: Mat3,
    scale: f32,
    /// -1 if a positive rotation looks clockwise on one side and anticlockwise on the other.
    turn: f32,
    host_y_down: bool,
}

impl Conversion {
    pub fn new(units: Option<Units>, y_down: bool) -> Self {
        let own = if y_down { Axes::YDown } else { Axes::YUp };
        let (host, scale) = units.map_or((own, 1.0), |units| (units.axes, units.scale));
        let host_y_down = host == Axes::YDown;
        Self {
            axes: host.basis() * own.basis().transpose(),
            scale,
            turn: if y_down == host_y_down { 1.0 } else { -1.0 },
            host_y_down,
        }
    }

    /// The way from the host's space to the effect's, for [`attribute`](Self::attribute).
    pub fn inverse(&self) -> Self {
        Self {
            axes: self.axes.transpose(),
            scale: self.scale.recip(),
            ..*self
        }
    }

    pub fn frame(&self) -> Frame {
        Frame {
            axes: self.axes.to_cols_array_2d(),
            scale: self.scale,
        }
    }

    pub fn length_to_effect(&self, length: f32) -> f32 {
        length / self.scale
    }

    pub fn length_to_host(&self, length: f32) -> f32 {
        length * self.scale
    }

    pub fn direction_to_effect(&self, direction: impl Into<Vec3>) -> Vec3 {
        self.axes.transpose() * direction.into()
    }

    pub fn point_to_effect(&self, point: impl Into<Vec3>) -> Vec3 {
        self.direction_to_effect(point) / self.scale
    }

    /// The host's `position` in the effect's space, if it is finite in both.
    pub fn position(&self, position: [f32; 3]) -> Result<[f32; 3]> {
        let position = self.point_to_effect(finite("a position", position)?);
        finite("a position in the effect's units", position.into())
    }

    /// The host's `transform` in the effect's space, if it is a valid one.
    pub fn pose(&self, transform: &Transform) -> Result<Pose> {
        let rotation = unit_rotation(transform.rotation)?;
        let scale = Vec3::from(finite("a scale", transform.scale)?);
        let back = self.axes.transpose();
        Ok(Pose {
            position: self.position(transform.position)?,
            rotation: rotation_in(back, rotation),
            scale: (back.abs() * scale).into(),
        })
    }

    /// The look of an instance that the host draws `scale` times as large, and then moves.
    pub fn look(&self, scale: f32, offset: Vec3, tint: [f32; 4]) -> Look {
        let scale = self.scale * scale;
        Look {
            axes: (self.axes * scale).to_cols_array_2d(),
            offset: offset.into(),
            scale,
            turn: self.turn,
            tint,
        }
    }

    pub fn style(&self, style: &Style) -> Style {
        let mut style = style.clone();
        style.soft *= self.scale;
        style.y_down = self.host_y_down;
        style
    }

    /// The value of the attribute `name`, as the host should see it.
    pub fn attribute(&self, name: &str, value: Value) -> Value {
        // Multiplying by the identity would lose the sign of a zero, and spread a NaN.
        let turned = self.axes != Mat3::IDENTITY;
        let turn = |vector: Vec3| if turned { self.axes * vector } else { vector };
        match (name, value) {
            (
                "position" | "previous_position" | "velocity" | "previous_velocity"
                | "acceleration" | "hit_position",
                Value::Vec3(vector),
            ) => Value::Vec3((turn(vector.into()) * self.scale).into()),
            ("normal" | "hit_normal", Value::Vec3(normal)) => {
                Value::Vec3(turn(normal.into()).into())
            }
            ("size" | "hit_speed", Value::Float(length)) => Value::Float(length * self.scale),
            ("rotation", Value::Float(angle)) => Value::Float(angle * self.turn),
            ("orientation", Value::Vec4(rotation)) if turned => {
                Value::Vec4(rotation_in(self.axes, rotation))
            }
            _ => value,
        }
    }
}

/// The host's `rotation` with a length of 1, if it is a valid one.
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> Result<[f32; 4]> {
    normalized(finite("a rotation", rotation)?)
        .ok_or_else(|| Error::invalid("a rotation must not be all zeros"))
}

/// The same rotation after a change of axes. A mirror reverses its sense.
fn rotation_in(axes: Mat3, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
    let axis = axes * Vec3::new(x, y, z) * axes.determinant();
    [axis.x, axis.y, axis.z, w]
}
