//! The file of a snapshot: [`SIGNATURE`], the version, a [`World`] in postcard's wire format, and the
//! XXH64 of all that. The version has 4 bytes and the hash 8, in little-endian.
//!
//! **These types are version 1, which users have stored.** To change one, add a version, and a
//! conversion from this one. They hold none of the compiler's choices: a word that it places goes by
//! its [`Name`](motes_ir::legend::Name), and all else by its order in the effect's text.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

const SIGNATURE: &[u8] = b"\x89MOTES\r\n";
const VERSION: u32 = 1;

/// Why some bytes cannot be read.
pub enum Fault {
    NoSnapshot,
    Later(u32),
    /// With what is wrong.
    Damaged(Cow<'static, str>),
    /// With the effect's name, and whether one of that name was given.
    Missing(String, bool),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSnapshot => write!(f, "it does not begin as a Motes snapshot does"),
            Self::Later(version) => write!(
                f,
                "it has format {version}, and this release of Motes reads up to {VERSION}"
            ),
            Self::Damaged(how) => write!(f, "it is damaged: {how}"),
            Self::Missing(name, false) => {
                write!(f, "it is of the effect {name}, which was not given")
            }
            Self::Missing(name, true) => write!(
                f,
                "it is of another effect called {name}, or of this one before an edit"
            ),
        }
    }
}

impl From<crate::Error> for Fault {
    fn from(error: crate::Error) -> Self {
        Self::Damaged(error.to_string().into())
    }
}

impl From<&'static str> for Fault {
    fn from(how: &'static str) -> Self {
        Self::Damaged(how.into())
    }
}

pub fn require(holds: bool, otherwise: &'static str) -> Result<(), Fault> {
    holds.then_some(()).ok_or(otherwise.into())
}

pub fn pack(world: &World) -> Vec<u8> {
    let head = [SIGNATURE, &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(world, head).expect("every list has a known length");
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

pub fn unpack(bytes: &[u8]) -> Result<World, Fault> {
    const CUT: &str = "it is cut short";
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(Fault::NoSnapshot)?;
    let (version, rest) = rest.split_first_chunk().ok_or(CUT)?;
    let (body, hash) = rest.split_last_chunk().ok_or(CUT)?;
    require(
        XxHash64::oneshot(0, &bytes[..bytes.len() - hash.len()]).to_le_bytes() == *hash,
        "its checksum is wrong, so it was cut short or changed",
    )?;
    match (
        u32::from_le_bytes(*version),
        postcard::take_from_bytes(body),
    ) {
        (version, _) if version > VERSION => Err(Fault::Later(version)),
        (VERSION, Ok((world, []))) => Ok(world),
        _ => Err("its parts do not follow the format".into()),
    }
}

/// Words in bulk, as their little-endian bytes.
#[derive(Default)]
pub struct Words(pub Vec<u32>);

impl Serialize for Words {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = Vec::from_iter(self.0.iter().map(|word| word.to_le_bytes()));
        serializer.serialize_bytes(bytes.as_flattened())
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, []) = <&[u8]>::deserialize(deserializer)?.as_chunks() else {
            return Err(serde::de::Error::custom("a word is cut short"));
        };
        Ok(Self(
            words.iter().map(|&it| u32::from_le_bytes(it)).collect(),
        ))
    }
}

#[derive(Serialize, Deserialize)]
pub struct World {
    /// The axes, by their place in [`AXES`], and the scale.
    pub units: Option<(u8, f32)>,
    pub cameras: Vec<Camera>,
    pub offset: [f32; 3],
    pub quality: f32,
    pub spawned: u64,
    /// Births, dropped births and overruns, less those of the present instances.
    pub carried: [i128; 3],
    pub handles: Roll,
    /// What instances have been given, each once.
    pub data: Vec<Data>,
    pub groups: Vec<Group>,
    pub collider_handles: Roll,
    /// The colliders' height fields and meshes, each once.
    pub sheets: Vec<Sheet>,
    /// In order of handle.
    pub colliders: Vec<Collider>,
}

pub const AXES: [crate::Axes; 5] = {
    use crate::Axes::*;
    [YUp, YDown, ZUp, YUpLeftHanded, ZUpLeftHanded]
};

#[derive(Serialize, Deserialize)]
pub struct Roll {
    pub versions: Vec<u32>,
    pub vacant: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Camera {
    /// Its position, and the ways forward, up and right.
    pub frame: [[f32; 3]; 4],
    pub projection: Projection,
    pub aspect: f32,
    pub depths: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub enum Projection {
    Fov(f32),
    Height(f32),
}

#[derive(Serialize, Deserialize)]
pub enum Data {
    /// Its size, and a word for each texel.
    Texture([u32; 2], Words),
    Mesh(Mesh),
    Points(Words),
}

#[derive(Serialize, Deserialize)]
pub struct Mesh {
    /// The position, normal and uv of each.
    pub vertices: Words,
    pub triangles: Words,
}

#[derive(Serialize, Deserialize)]
pub enum Sheet {
    /// The count of columns, and the heights.
    Field(u32, Words),
    Mesh(Mesh),
}

#[derive(Serialize, Deserialize)]
pub enum Shape {
    Plane([f32; 3]),
    Capsule([[f32; 3]; 2], f32),
    Box([f32; 3]),
    /// An index of [`World::sheets`], and the spacing.
    Field(u32, [f32; 2]),
    Mesh(u32),
}

/// A position, a quaternion and a scale.
pub type Pose = ([f32; 3], [f32; 4], [f32; 3]);

#[derive(Serialize, Deserialize)]
pub struct Collider {
    pub shape: Shape,
    pub transform: Pose,
    /// The position and rotation at which its present move began.
    pub before: ([f32; 3], [f32; 4]),
    pub mask: u32,
    pub tag: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub effect_name: String,
    pub effect_digest: u64,
    pub legend: Legend,
    /// Boxed, or an empty slot would take hundreds of times its one byte.
    pub slots: Vec<Option<Box<Instance>>>,
    pub vacant: Vec<u32>,
}

/// What the lists in each [`Instance`] of a group hold.
#[derive(Serialize, Deserialize)]
pub struct Legend {
    /// With the settings of grids.
    pub variables: Vec<u64>,
    pub emitters: Vec<EmitterLegend>,
    /// Each with the names of the words of its records.
    pub generators: Vec<(u64, Vec<u64>)>,
}

#[derive(Serialize, Deserialize)]
pub struct EmitterLegend {
    pub name: u64,
    pub columns: Vec<u64>,
    /// The words that all its particles have.
    pub constants: Vec<(u64, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub handle: u64,
    pub serial: u64,
    pub settings: Settings,
    pub motion: Motion,
    pub clock: Clock,
    pub seed: u32,
    /// The words of each parameter, if the host has set it.
    pub params: Vec<Option<Vec<u32>>>,
    /// For each data parameter, an index of [`World::data`].
    pub data: Vec<Option<u32>>,
    pub variables: Vec<u32>,
    pub timers: Vec<Timer>,
    pub inbox: Inbox,
    pub is_asleep: bool,
    pub calm_at: Option<u32>,
    /// Those of the driver, and those of the kernels.
    pub overruns: [u64; 2],
    pub emitters: Vec<Particles>,
    /// The waiting records of each generator.
    pub births: Vec<Words>,
    /// Those of each `export` item.
    pub exports: Vec<Words>,
}

/// What the host has chosen.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub transform: Pose,
    pub is_kept: bool,
    pub is_visible: bool,
    pub layer: i32,
    pub order: i32,
    pub tint: [f32; 4],
    pub draw_offset: [f32; 3],
    pub draw_scale: f32,
    pub sleep_radius: Option<f32>,
    pub detail_range: Option<[f32; 2]>,
    pub min_detail: f32,
    pub priority: i32,
    /// Emitters, each with a number of particles.
    pub reserves: Vec<(u32, u64)>,
}

/// In the effect's space. Each pair of poses has the earlier first.
#[derive(Serialize, Deserialize)]
pub struct Motion {
    pub last_step: [Pose; 2],
    pub velocity: [f32; 3],
    pub moves_left: [f32; 2],
    pub last_update: [Pose; 2],
    pub last_update_ticks: u32,
    pub next_update: [Pose; 2],
    /// Before its last step, and since.
    pub teleported: [bool; 2],
}

/// In ticks.
#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub age: u64,
    pub remainder: f64,
    pub speed: f32,
    pub since_spawn: u32,
    pub steps: u32,
    pub last_step: u32,
    pub last_update: u32,
    pub is_playing: bool,
    pub can_fire: bool,
    pub is_warm: bool,
    pub has_stepped: bool,
    pub last_step_was_first: bool,
    /// Before its last step, and since.
    pub started: [bool; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Timer {
    /// An index of [`Legend::generators`].
    pub generator: u32,
    pub cycled: u64,
    pub stream_owed: f64,
    pub thinning_owed: f64,
    /// 0 if it is over, 1 if it will be, and 2 if it is endless.
    pub outlook: u8,
    pub firings: u32,
    pub firings_in_cycle: u64,
    pub last_firing: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Inbox {
    /// The index of each waiting event, its ordinal, and its fields.
    pub events: Vec<(u32, u32, Vec<u32>)>,
    pub next_ordinal: u32,
    /// By generator.
    pub thinning_owed: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Particles {
    pub born: u64,
    pub dropped: u64,
    /// There is at least one, so that a small file cannot claim a vast number of particles.
    pub columns: Vec<Words>,
}
