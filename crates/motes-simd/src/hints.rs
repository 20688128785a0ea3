//! Hints to the cache, which do nothing on targets that lack them.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _mm_sfence};

/// Starts to bring the memory at `address` into the cache. Any address is allowed.
#[inline(always)]
pub fn prefetch(address: *const u32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// Completes this thread's [`stream_records8`](crate::Lanes::stream_records8) stores.
#[inline(always)]
pub fn stream_fence() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE.
    unsafe {
        _mm_sfence();
    }
}

/// Whether writing past the cache is quicker than writing through it, for more than it holds.
///
/// On Skylake and Cascade Lake servers, the CPUs with AVX-512 and no VBMI, it is slower.
pub fn streaming_pays() -> bool {
    #[cfg(target_arch = "x86_64")]
    return !is_x86_feature_detected!("avx512f") || is_x86_feature_detected!("avx512vbmi");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
