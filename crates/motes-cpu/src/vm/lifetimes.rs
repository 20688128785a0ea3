//! Where each variable of a listing is last needed.

use super::listing::{Item, Listing, Variable};

/// The end of a variable that outlasts the run.
const NEVER: usize = usize::MAX;

/// Positions count items from 1. What is given from the start is made at 0.
pub struct Lifetimes {
    ends: Vec<usize>,
    /// The variables that end at each position.
    ending: Vec<Vec<Variable>>,
}

impl Lifetimes {
    pub fn of(listing: &Listing) -> Self {
        let mut made = vec![None; listing.variables];
        let mut ends = vec![0; listing.variables];
        // Each open loop's start, and the variables from before it that every turn needs.
        let mut loops: Vec<(usize, Vec<Variable>)> = Vec::new();
        (listing.inputs.iter()).for_each(|(_, variable)| made[variable.0] = Some(0));
        for (position, item) in (1..).zip(&listing.items) {
            match item {
                Item::Compute(computation) => {
                    for variable in computation.reads().chain(computation.output) {
                        let made = *made[variable.0].get_or_insert(position);
                        ends[variable.0] = position;
                        if let Some((_, held)) = loops.iter_mut().find(|(start, _)| *start > made) {
                            held.push(variable);
                        }
                    }
                }
                Item::Loop(_) => loops.push((position, Vec::new())),
                Item::EndLoop => {
                    let (_, held) = loops.pop().expect("loops are balanced");
                    held.iter().for_each(|variable| ends[variable.0] = position);
                }
                Item::Guard(..) | Item::EndGuard => {}
            }
        }
        listing
            .results()
            .for_each(|variable| ends[variable.0] = NEVER);

        let mut ending = vec![Vec::new(); listing.items.len() + 1];
        for (index, &end) in ends.iter().enumerate() {
            if end != NEVER && made[index].is_some() {
                ending[end].push(Variable(index));
            }
        }
        Self { ends, ending }
    }

    pub fn ends_at(&self, variable: Variable, position: usize) -> bool {
        self.ends[variable.0] == position
    }

    pub fn ending_at(&self, position: usize) -> &[Variable] {
        &self.ending[position]
    }
}
