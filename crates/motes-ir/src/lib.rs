//! The typed program of a Motes effect, and its evaluator (internal).
