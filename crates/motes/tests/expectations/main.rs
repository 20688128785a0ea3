//! What users of particle engines expect, on every back end. Each test began as a fault that was
//! reported against another engine, or as a neighbour of one.
//!
//! The uniformity of shapes, and colliders, are in the `modules` tests.

#[path = "../support/mod.rs"]
mod support;

mod between;
mod bursts;
mod clock;
mod drawing;
mod finishing;
mod moving;
mod prewarm;
mod rates;
mod seeds;
mod sources;
mod strips;
