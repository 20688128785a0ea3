//! SIMD lanes chosen at run time, for Motes (internal).
