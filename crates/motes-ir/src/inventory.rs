//! What an emitter stores, for its author to read. No back end needs it.

/// What becomes of an emitter's attributes.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// If it holds the knots of a trail, the index of the emitter that leaves them.
    pub trail_of: Option<usize>,
    /// For each column.
    pub columns: Vec<Purpose>,
    /// The attributes that are worked out as a particle is drawn, in whole or in part.
    pub drawn: Vec<String>,
    /// Those that the effect declares and assigns, and that no later step or drawing reads.
    pub unstored: Vec<String>,
}

/// What a column is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A component of the attribute of this name.
    Attribute(String),
    /// One of a module's private attributes.
    Private,
    /// Keeping flyweights and their parents together.
    Flyweights,
    /// The clock of a generator or a trail that follows the particle.
    Followers,
    /// Its motion, for drawing between steps.
    Pace,
}
