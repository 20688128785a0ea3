//! The shaders that all effects share.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::machine::{Access, Shader, Spread};

/// The text of a file in `shaders/`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/src/shaders/",
            $name,
            ".wgsl"
        ))
    };
}
pub(crate) use wgsl;

/// How many records share a weight. A birth searches the weights, and then walks its bundle.
pub const BUNDLE: u32 = 16;

/// The bit of a parent's links that says, while they are counted, that a record asks for more.
pub const AWAITED: u32 = 1 << 31;

/// Each is described by the file of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    Admit,
    Announce,
    Copy,
    Deliver,
    Empty,
    File,
    Gather,
    Keep,
    Link,
    Pack,
    Put,
    Scan,
    Settle,
    Shift,
    Sort { keys: usize },
    Tabulate,
    Weigh,
}

/// How many kernels' shaders are kept, beside those that pools hold.
const RECENT_KERNELS: usize = 256;

#[derive(Default)]
pub struct Tools {
    shared: Mutex<FxHashMap<Tool, Arc<Shader>>>,
    /// The last to be asked for comes last.
    kernels: Mutex<VecDeque<Arc<Shader>>>,
}

impl Tools {
    pub fn get(&self, tool: Tool) -> Arc<Shader> {
        let mut known = self.shared.lock();
        (known.entry(tool).or_insert_with(|| tool.shader().into())).clone()
    }

    /// A kernel's shader, or a recent one that is the same. So a new world compiles nothing again,
    /// and a reload only what has changed.
    pub fn recall(&self, shader: Shader) -> Arc<Shader> {
        let mut recent = self.kernels.lock();
        let place = recent.iter().position(|known| known.is_like(&shader));
        let shader =
            (place.and_then(|place| recent.remove(place))).unwrap_or_else(|| shader.into());
        if recent.len() == RECENT_KERNELS {
            recent.pop_front();
        }
        recent.push_back(shader.clone());
        shader
    }
}

impl Tool {
    fn shader(self) -> Shader {
        use Access::{AtomicHeap, Heap, Outside};
        let new = |spread, access, parts: &[&str]| {
            Shader::new(format!("motes {self:?}"), spread, access, parts)
        };
        let lanes = |access, parts: &[&str]| {
            new(
                Spread::Tiles,
                access,
                &[parts, &[wgsl!("each_lane")]].concat(),
            )
        };
        let jobs = |access, parts: &[&str]| {
            new(
                Spread::Jobs,
                access,
                &[parts, &[wgsl!("each_job")]].concat(),
            )
        };
        let census = [wgsl!("cells"), wgsl!("census")].concat();
        match self {
            Self::Admit => new(Spread::Once, Heap, &[wgsl!("admit")]),
            Self::Announce => jobs(Outside, &[wgsl!("announce")]),
            Self::Copy => lanes(Heap, &[wgsl!("copy")]),
            Self::Deliver => lanes(Outside, &[wgsl!("deliver")]),
            Self::Empty => jobs(Heap, &[wgsl!("empty")]),
            Self::File => lanes(Heap, &[&census, wgsl!("file")]),
            Self::Gather => lanes(Heap, &[wgsl!("outlet"), wgsl!("gather")]),
            Self::Keep => new(
                Spread::Tiles,
                AtomicHeap,
                &[&census, wgsl!("keep"), wgsl!("sieve")],
            ),
            Self::Link => lanes(AtomicHeap, &[&constant("AWAITED", AWAITED), wgsl!("link")]),
            Self::Pack => lanes(Heap, &[wgsl!("pack")]),
            Self::Put => lanes(Heap, &[wgsl!("put")]),
            Self::Scan => new(Spread::Tiles, Heap, &[wgsl!("scan")]),
            Self::Settle => jobs(Heap, &[wgsl!("outlet"), wgsl!("settle")]),
            Self::Shift => lanes(Heap, &[wgsl!("shift")]),
            Self::Sort { keys } => lanes(Heap, &[&constant("KEYS", keys as u32), wgsl!("sort")]),
            Self::Tabulate => lanes(Heap, &[&census, wgsl!("tabulate")]),
            Self::Weigh => lanes(Heap, &[&constant("BUNDLE", BUNDLE), wgsl!("weigh")]),
        }
    }
}

/// The WGSL that declares a `u32`.
pub fn constant(name: &str, value: u32) -> String {
    format!("const {name} = {value}u;\n")
}
