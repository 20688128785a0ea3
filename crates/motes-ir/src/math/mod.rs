//! Functions written once over the primitive operations, so that every CPU gives the same bits.
