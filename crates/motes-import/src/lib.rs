//! Other engines' particle files as Motes effects (internal).
