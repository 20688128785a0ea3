//! What is left of an instance's kernels while it is at rest.
//!
//! An instance *rests* while the host leaves it alone: its seed, parameters, pose and look are those
//! of the step before. Most of what is hoisted depends on nothing else, and need not be worked out again.

use crate::{Input, Kernel, Look, Node, Param, Pose, header_word};

/// Whether a word of a row stays as it is at rest.
pub fn rests(word: usize, params: &[Param]) -> bool {
    let is_among = |(first, count): (usize, usize)| (first..first + count).contains(&word);
    let of_header = [
        (header_word!(seed), 1),
        (header_word!(pose), Pose::WORDS),
        (header_word!(previous_pose), Pose::WORDS),
        (header_word!(velocity), 3),
        (header_word!(look), size_of::<Look>() / 4),
    ];
    let param = params[..params.partition_point(|param| param.word <= word)].last();
    let of_param = param.map(|param| (param.word, param.ty.components()));
    of_header.into_iter().chain(of_param).any(is_among)
}

impl Kernel {
    /// The part of an instance's kernel whose results may change at rest.
    #[must_use]
    pub fn at_rest(&self, params: &[Param]) -> Self {
        let mut stays: Vec<bool> = Vec::with_capacity(self.graph.size());
        for value in self.graph.values() {
            stays.push(match self.graph.node(value) {
                Node::Const(..) => true,
                Node::Input(_, Input::Uniform(word)) => rests(word, params),
                Node::Op(_, operands) => operands.iter().all(|operand| stays[operand.index()]),
                _ => false,
            });
        }
        let mut kernel = self.clone();
        kernel.stores.retain(|store| !stays[store.value.index()]);
        kernel.pruned()
    }
}
