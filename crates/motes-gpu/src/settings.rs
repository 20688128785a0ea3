use crate::Meter;

/// How a GPU runs effects. Start from the default, and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuSettings {
    /// How many steps late counts and exported events reach the host; by default 4. A step waits
    /// only if the device has fallen further behind than that.
    ///
    /// At 0 every step waits for the device, and no birth is dropped for want of a reserve.
    pub latency: u32,
    /// Whether each draw waits for its particles and gives them as the CPU does, for a renderer that
    /// is not on this device. By default they stay there.
    pub read_back: bool,
    /// The most bytes that one effect may take on the device. By default, all that it can bind.
    pub effect_bytes: u64,
    /// Where to note the work that is done. For Motes' own crates: no promise covers it.
    #[doc(hidden)]
    pub meter: Option<Meter>,
}

impl Default for GpuSettings {
    fn default() -> Self {
        Self {
            latency: 4,
            read_back: false,
            effect_bytes: u64::MAX,
            meter: None,
        }
    }
}
