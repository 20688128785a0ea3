use crate::Meter;

/// How a GPU runs effects. Start from the default, and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuSettings {
    /// How many updates late counts and exported events reach the host; by default 4. An update
    /// waits only if the device has fallen further behind than that, or by over 64 steps.
    ///
    /// At 0 every step waits for the device, and no birth is dropped for want of a reserve.
    pub latency: u32,
    /// Whether each draw waits for its particles and gives them as the CPU does, for a renderer that
    /// is not on this device. By default they stay there.
    pub read_back: bool,
    /// The most bytes that one effect may take on the device; by default, all that it can bind. To
    /// need more is an error.
    pub memory_limit: u64,
    /// Where to note the work that is done. For Motes' own crates: no promise covers it.
    #[doc(hidden)]
    pub meter: Option<Meter>,
}

impl Default for GpuSettings {
    fn default() -> Self {
        Self {
            latency: 4,
            read_back: false,
            memory_limit: u64::MAX,
            meter: None,
        }
    }
}
