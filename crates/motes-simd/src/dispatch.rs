use crate::Lanes;

/// Work that can run at any level.
pub trait Task {
    /// What the work gives.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`.
    fn run<V: Lanes>(self) -> Self::Output;
}

/// A function that can run at any level, for a table of function pointers.
pub trait Routine<A> {
    /// Does the work. Mark it `#[inline(always)]`.
    ///
    /// # Safety
    /// As the implementation says.
    unsafe fn run<V: Lanes>(args: &A);
}

/// A level of SIMD that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm,
}

impl Simd {
    /// One lane, on any CPU.
    pub const SCALAR: Self = Self(Level::Scalar);

    /// The fastest level.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// Each level that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Sse, crate::sse::detected()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, crate::avx2::detected()),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            (Level::Neon, true),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (Level::Wasm, true),
        ];
        levels
            .into_iter()
            .filter_map(|(level, present)| present.then_some(Self(level)))
    }

    /// `scalar`, `sse`, `avx2`, `neon` or `wasm`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Sse => "sse",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Level::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::Wasm => "wasm",
        }
    }

    /// The level with this [`name`](Self::name), if this CPU has it.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::available().find(|simd| simd.name() == name)
    }

    /// Runs `task` at this level.
    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Level::Scalar => crate::scalar::task(task),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made `self`, and found the level's features.
            Level::Sse => unsafe { crate::sse::task(task) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made `self`, and found the level's features.
            Level::Avx2 => unsafe { crate::avx2::task(task) },
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Level::Neon => crate::neon::task(task),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::Wasm => crate::wasm::task(task),
        }
    }

    /// `R` compiled for this level, with no further dispatch inside. To call it, keep the
    /// contract of [`Routine::run`].
    pub fn entry<A, R: Routine<A>>(self) -> unsafe fn(&A) {
        match self.0 {
            Level::Scalar => crate::scalar::routine::<A, R>,
            #[cfg(target_arch = "x86_64")]
            Level::Sse => crate::sse::routine::<A, R>,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => crate::avx2::routine::<A, R>,
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Level::Neon => crate::neon::routine::<A, R>,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::Wasm => crate::wasm::routine::<A, R>,
        }
    }
}
