//! An emitter's attributes. Each component of each has a slot, and the built-in ones come first.

use std::ops::Range;

use motes_ir::legend::Name;
use motes_ir::time::FOREVER;
use motes_ir::{Builder, Expr, Type, Value, ValueType};
use motes_syntax::FileId;

use crate::files::Files;

/// The first slot of each built-in attribute.
pub mod slot {
    pub const POSITION: usize = 0;
    pub const VELOCITY: usize = POSITION + 3;
    pub const ACCELERATION: usize = VELOCITY + 3;
    pub const LIFETIME: usize = ACCELERATION + 3;
    pub const SIZE: usize = LIFETIME + 1;
    pub const STRETCH: usize = SIZE + 1;
    pub const ROTATION: usize = STRETCH + 3;
    pub const ORIENTATION: usize = ROTATION + 1;
    pub const COLOR: usize = ORIENTATION + 4;
    pub const BRIGHTNESS: usize = COLOR + 4;
    pub const HEAT: usize = BRIGHTNESS + 1;
    pub const MASS: usize = HEAT + 1;
    pub const FRAME: usize = MASS + 1;
    pub const UV_OFFSET: usize = FRAME + 1;
    pub const UV_SCALE: usize = UV_OFFSET + 2;
    /// From here on, blocks can only read them.
    pub const AGE: usize = UV_SCALE + 2;
    /// Always worked out from `age` and `lifetime`.
    pub const LIFE: usize = AGE + 1;
    pub const PREVIOUS_POSITION: usize = LIFE + 1;
    pub const PREVIOUS_VELOCITY: usize = PREVIOUS_POSITION + 3;
    pub const ID: usize = PREVIOUS_VELOCITY + 3;
    /// The id of a flyweight's parent.
    pub const PARENT: usize = ID + 1;
    /// Only the parents of flyweights can name these two.
    pub const LINKS: usize = PARENT + 1;
    pub const ALIVE: usize = LINKS + 1;
    /// From here on, they are declared.
    pub const DECLARED: usize = ALIVE + 1;

    /// Whether a flyweight that does not set a slot has its parent's.
    pub fn is_appearance(slot: usize) -> bool {
        (SIZE..=HEAT).contains(&slot) || slot == FRAME
    }
}

/// Name, first slot, type, and value at birth.
const BUILTIN: &[(&str, usize, ValueType, &[f32])] = {
    use ValueType::*;
    &[
        ("position", slot::POSITION, Vec3, &[0.0; 3]),
        ("velocity", slot::VELOCITY, Vec3, &[0.0; 3]),
        ("acceleration", slot::ACCELERATION, Vec3, &[0.0; 3]),
        ("lifetime", slot::LIFETIME, Float, &[FOREVER]),
        ("size", slot::SIZE, Float, &[1.0]),
        ("stretch", slot::STRETCH, Vec3, &[1.0; 3]),
        ("rotation", slot::ROTATION, Float, &[0.0]),
        (
            "orientation",
            slot::ORIENTATION,
            Vec4,
            &[0.0, 0.0, 0.0, 1.0],
        ),
        ("color", slot::COLOR, Vec4, &[1.0; 4]),
        ("brightness", slot::BRIGHTNESS, Float, &[1.0]),
        ("heat", slot::HEAT, Float, &[0.0]),
        ("mass", slot::MASS, Float, &[1.0]),
        ("frame", slot::FRAME, Float, &[0.0]),
        ("uv_offset", slot::UV_OFFSET, Vec2, &[0.0; 2]),
        ("uv_scale", slot::UV_SCALE, Vec2, &[1.0; 2]),
        ("age", slot::AGE, Float, &[0.0]),
        ("life", slot::LIFE, Float, &[0.0]),
        (
            "previous_position",
            slot::PREVIOUS_POSITION,
            Vec3,
            &[0.0; 3],
        ),
        (
            "previous_velocity",
            slot::PREVIOUS_VELOCITY,
            Vec3,
            &[0.0; 3],
        ),
        ("id", slot::ID, Int, &[0.0]),
    ]
};

/// The standard attribute that colliders set to a place in the world.
const HIT_POSITION: &str = "hit_position";

/// The standard attribute in which `jump_to` adds up its moves.
const JUMPS: &str = "_jumps";

#[derive(Clone)]
pub struct Attribute {
    /// Empty for a private one.
    pub name: String,
    /// For a private one, the calls that led to its declaration, and its name there.
    pub private_path: Option<Name>,
    pub ty: ValueType,
    pub slot: usize,
    /// Whether the user's files declare it.
    pub in_file: bool,
    /// Whether it is built in, or a standard module declares it.
    pub in_library: bool,
}

impl Attribute {
    pub fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.ty.components()
    }

    pub fn is_read_only(&self) -> bool {
        (slot::AGE..slot::DECLARED).contains(&self.slot)
    }
}

/// One component of an attribute.
#[derive(Clone, Copy)]
pub struct Slot {
    pub ty: Type,
    /// Its value before a `spawn` block runs.
    pub first: Value,
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub list: Vec<Attribute>,
    pub slots: Vec<Slot>,
}

impl Attributes {
    pub fn builtin(builder: &Builder, is_parent: bool) -> Self {
        let mut attributes = Self::default();
        for &(name, slot, ty, first) in BUILTIN {
            let first: Vec<_> = first
                .iter()
                .map(|x| builder.constant(ty.into(), x.to_bits()))
                .collect();
            let attribute = attributes.add(name, ty, &first);
            debug_assert_eq!(attribute.slot, slot);
            attribute.in_library = true;
        }
        attributes.add("", ValueType::Int, &[builder.of(0)]);
        for (name, ty, first) in [
            ("links", ValueType::Int, builder.of(0)),
            ("alive", ValueType::Bool, builder.of(true)),
        ] {
            attributes.add(name, ty, &[first]).in_library = is_parent;
        }
        attributes
    }

    /// How many have been declared.
    pub fn declared(&self) -> usize {
        self.list.len()
            - self
                .list
                .partition_point(|attribute| attribute.slot < slot::DECLARED)
    }

    pub fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
        BUILTIN.iter().map(|builtin| builtin.0)
    }

    pub fn add(&mut self, name: &str, ty: ValueType, first: &[Expr]) -> &mut Attribute {
        let slot = self.slots.len();
        self.slots.extend(first.iter().map(|first| Slot {
            ty: ty.into(),
            first: first.value(),
        }));
        let index = self.list.len();
        self.list.push(Attribute {
            name: name.into(),
            private_path: None,
            ty,
            slot,
            in_file: false,
            in_library: false,
        });
        &mut self.list[index]
    }

    pub fn in_file(&self, name: &str) -> Option<&Attribute> {
        self.list
            .iter()
            .find(|attribute| attribute.in_file && attribute.name == name)
    }

    pub fn in_library(&self, name: &str) -> Option<&Attribute> {
        self.list
            .iter()
            .find(|attribute| attribute.in_library && attribute.name == name)
    }

    /// The attribute that a declaration of `name` in `file` means.
    pub fn declared_by(&self, file: FileId, name: &str) -> Option<&Attribute> {
        if Files::is_standard(file) {
            self.in_library(name)
        } else {
            self.in_file(name)
        }
    }

    /// What `name` means to the user's files and to the host.
    pub fn named(&self, name: &str) -> Option<&Attribute> {
        self.in_file(name).or_else(|| self.in_library(name))
    }

    /// Every attribute that [`named`](Self::named) can give.
    pub fn visible(&self) -> impl Iterator<Item = &Attribute> + Clone {
        self.list
            .iter()
            .filter(|a| a.in_file || a.in_library && self.in_file(&a.name).is_none())
    }

    /// The first slot of how far a block has made the particle jump, if any can.
    pub fn jumps(&self) -> Option<usize> {
        self.in_library(JUMPS).map(|attribute| attribute.slot)
    }

    /// The slot and axis of each component that is a place in the world. If positions are `local`,
    /// only what modules keep in world space is one.
    pub fn places(&self, local: bool) -> impl Iterator<Item = (usize, usize)> + use<> {
        let own = [slot::POSITION, slot::PREVIOUS_POSITION]
            .into_iter()
            .filter(move |_| !local);
        let vectors = own.chain(
            self.in_library(HIT_POSITION)
                .map(|attribute| attribute.slot),
        );
        vectors.flat_map(|first| (0..3).map(move |axis| (first + axis, axis)))
    }
}
