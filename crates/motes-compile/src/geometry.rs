//! Vectors, quaternions and transforms, over the program's operations.

use std::array;

use motes_ir::{Builder, Expr, Type, math};

pub type Vec3<'b> = [Expr<'b>; 3];
pub type Quat<'b> = [Expr<'b>; 4];

/// The sum of `terms`, from the left. There is at least one.
pub fn sum<'b>(terms: impl IntoIterator<Item = Expr<'b>>) -> Expr<'b> {
    terms
        .into_iter()
        .reduce(|sum, term| sum + term)
        .expect("a vector has components")
}

pub fn dot<'b>(a: &[Expr<'b>], b: &[Expr<'b>]) -> Expr<'b> {
    sum(a.iter().zip(b).map(|(&a, &b)| a * b))
}

pub fn length<'b>(v: &[Expr<'b>]) -> Expr<'b> {
    match v {
        [x] => x.abs(),
        _ => dot(v, v).sqrt(),
    }
}

pub fn cross<'b>(a: Vec3<'b>, b: Vec3<'b>) -> Vec3<'b> {
    array::from_fn(|k| {
        let (i, j) = ((k + 1) % 3, (k + 2) % 3);
        a[i] * b[j] - a[j] * b[i]
    })
}

/// An unsigned word that rises as the int or float `x` does.
pub fn sort_key(x: Expr) -> Expr {
    if x.ty() == Type::Int {
        return x ^ i32::MIN;
    }
    let bits = x.equals(0.0).select(0, x.bits());
    bits ^ ((bits >> 31) | i32::MIN)
}

/// The effect's `UP`.
pub fn up(builder: &Builder, y_down: bool) -> Vec3<'_> {
    [0.0, if y_down { -1.0 } else { 1.0 }, 0.0].map(|x: f32| builder.of(x))
}

/// The sum of `axes`, each weighted by a component of `v`.
pub fn combine<'b>(axes: [Vec3<'b>; 3], v: Vec3<'b>) -> Vec3<'b> {
    array::from_fn(|k| dot(&v, &axes.map(|axis| axis[k])))
}

/// Where a unit quaternion turns x, y and z to.
pub fn axes_of([x, y, z, w]: Quat) -> [Vec3; 3] {
    let (x2, y2, z2) = (x + x, y + y, z + z);
    [
        [1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2],
        [x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2],
        [x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)],
    ]
}

/// The turn `b`, and then the turn `a`.
fn compose<'b>(a: Quat<'b>, b: Quat<'b>) -> Quat<'b> {
    let (u, v) = ([a[0], a[1], a[2]], [b[0], b[1], b[2]]);
    let across = cross(u, v);
    let [x, y, z] = array::from_fn(|k| a[3] * v[k] + b[3] * u[k] + across[k]);
    [x, y, z, a[3] * b[3] - dot(&u, &v)]
}

/// A method of [`Pose`] that takes a vector to or from the world's space.
pub type SpaceChange<'b> = fn(&Pose<'b>, Vec3<'b>) -> Vec3<'b>;

/// An instance's transform, laid out as [`motes_ir::Pose`] is.
#[derive(Clone, Copy)]
pub struct Pose<'b> {
    pub position: Vec3<'b>,
    pub rotation: Quat<'b>,
    pub scale: Vec3<'b>,
}

impl<'b> Pose<'b> {
    pub fn from_words(word: impl Fn(usize) -> Expr<'b>) -> Self {
        Self {
            position: array::from_fn(&word),
            rotation: array::from_fn(|k| word(3 + k)),
            scale: array::from_fn(|k| word(7 + k)),
        }
    }

    pub fn word(&self, word: usize) -> Expr<'b> {
        match word {
            0..3 => self.position[word],
            3..7 => self.rotation[word - 3],
            _ => self.scale[word - 7],
        }
    }

    /// The pose a fraction of the way to `other`. At 0 its position is exactly this one's.
    pub fn towards(&self, other: &Self, fraction: Expr<'b>) -> Self {
        let mixed = Self::from_words(|k| self.word(k) + (other.word(k) - self.word(k)) * fraction);
        let norm = length(&mixed.rotation);
        Self {
            rotation: mixed.rotation.map(|part| part / norm),
            ..mixed
        }
    }

    pub fn direction_to_world(&self, v: Vec3<'b>) -> Vec3<'b> {
        let axes = axes_of(self.rotation);
        combine(
            array::from_fn(|k| axes[k].map(|part| part * self.scale[k])),
            v,
        )
    }

    pub fn point_to_world(&self, p: Vec3<'b>) -> Vec3<'b> {
        let turned = self.direction_to_world(p);
        array::from_fn(|k| turned[k] + self.position[k])
    }

    pub fn direction_to_local(&self, v: Vec3<'b>) -> Vec3<'b> {
        let axes = axes_of(self.rotation);
        array::from_fn(|k| dot(&v, &axes[k].map(|part| part / self.scale[k])))
    }

    pub fn point_to_local(&self, p: Vec3<'b>) -> Vec3<'b> {
        self.direction_to_local(array::from_fn(|k| p[k] - self.position[k]))
    }

    /// The factor on sizes: the middle one of the scale's magnitudes, so that a flat game's z, or a
    /// stretch along one axis, leaves sizes alone.
    pub fn size(&self) -> Expr<'b> {
        let [x, y, z] = self.scale.map(Expr::abs);
        x.min(y).max(x.max(y).min(z))
    }

    /// A sprite's `rotation` in world space. It gives the mirror image of any picture whose left
    /// and right are alike.
    pub fn rotation_to_world(&self, rotation: Expr<'b>) -> Expr<'b> {
        let [_, _, z, w] = self.rotation;
        let twist = math::atan2((z + z) * w, w * w - z * z);
        let [mirrors_x, mirrors_y, _] = self.scale.map(|factor| factor.lt(0.0));
        let sense = (mirrors_x ^ mirrors_y).select(-1.0, 1.0);
        rotation * sense + (twist + mirrors_y.select(std::f32::consts::PI, 0.0))
    }

    pub fn orientation_to_world(&self, [x, y, z, w]: Quat<'b>) -> Quat<'b> {
        // A mirror reverses the turns about the two axes that lie in it.
        let [a, b, c] = self.scale.map(|factor| factor.lt(0.0).select(-1.0, 1.0));
        compose(self.rotation, [x * (b * c), y * (a * c), z * (a * b), w])
    }
}
