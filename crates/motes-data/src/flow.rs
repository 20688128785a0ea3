//! Loops and branches that count their turns.

use std::array;

use motes_ir::{Expr, Extent, LoopId};

/// The place in a block where a query is written, and the loop turns that it may still take.
pub struct Flow<'b> {
    scope: Option<LoopId>,
    reached: Expr<'b>,
    /// -1 once a turn has been refused.
    left: Expr<'b>,
}

impl<'b> Flow<'b> {
    /// A place inside the loop `scope`, which is run where `reached` holds.
    pub fn new(scope: Option<LoopId>, reached: Expr<'b>, turns_left: Expr<'b>) -> Self {
        Self {
            scope,
            reached,
            left: turns_left,
        }
    }

    /// The turns that the queries have left over.
    pub fn turns_left(&self) -> Expr<'b> {
        self.left.max(0)
    }

    /// Whether a query was cut short.
    pub fn overrun(&self) -> Expr<'b> {
        self.left.lt(0)
    }

    /// What `then` gives where `condition` holds, and `otherwise` elsewhere.
    pub(crate) fn branch<const N: usize>(
        &mut self,
        condition: Expr<'b>,
        otherwise: [Expr<'b>; N],
        then: impl FnOnce(&mut Self) -> [Expr<'b>; N],
    ) -> [Expr<'b>; N] {
        let mut inner = Self::new(self.scope, self.reached & condition, self.left);
        let values = then(&mut inner);
        self.left = condition.select(inner.left, self.left);
        array::from_fn(|k| condition.select(values[k], otherwise[k]))
    }

    /// A loop of at least one turn. A `turn` gives whether to take another, and the next state.
    pub(crate) fn repeat<const N: usize>(
        &mut self,
        state: [Expr<'b>; N],
        turn: impl FnOnce(&mut Self, [Expr<'b>; N]) -> (Expr<'b>, [Expr<'b>; N]),
    ) -> [Expr<'b>; N] {
        let open = self.begin(self.reached, state);
        let mut inner = open.inner();
        let (again, next) = turn(&mut inner, open.state);
        self.end(open, inner, again, next, None)
    }

    /// A loop that runs while an int is below `end`. A `turn` gives that int's next value, and the
    /// next state.
    pub(crate) fn walk<const N: usize>(
        &mut self,
        start: Expr<'b>,
        end: Expr<'b>,
        state: [Expr<'b>; N],
        turn: impl FnOnce(&mut Self, Expr<'b>, [Expr<'b>; N]) -> (Expr<'b>, [Expr<'b>; N]),
    ) -> [Expr<'b>; N] {
        let open = self.begin(self.reached & start.lt(end), state);
        let (mut inner, at) = (open.inner(), start.builder().carry(open.id, start));
        let (then, next) = turn(&mut inner, at, open.state);
        self.end(open, inner, then.lt(end), next, Some((at, then)))
    }

    fn begin<const N: usize>(&mut self, enter: Expr<'b>, state: [Expr<'b>; N]) -> Open<'b, N> {
        let builder = enter.builder();
        let id = builder.begin_loop(self.scope, self.take_turn(enter));
        builder.set_extent(id, Extent::Sweep);
        Open {
            id,
            left: builder.carry(id, self.left),
            state: state.map(|first| builder.carry(id, first)),
        }
    }

    fn end<const N: usize>(
        &mut self,
        open: Open<'b, N>,
        mut inner: Self,
        again: Expr<'b>,
        next: [Expr<'b>; N],
        counter: Option<(Expr<'b>, Expr<'b>)>,
    ) -> [Expr<'b>; N] {
        let again = inner.take_turn(again);
        let mut turns: Vec<_> = open.state.into_iter().zip(next).collect();
        turns.push((open.left, inner.left));
        turns.extend(counter);
        let exits = again.builder().end_loop(open.id, again, &turns);
        self.left = exits[N];
        array::from_fn(|k| exits[k])
    }

    fn take_turn(&mut self, wanted: Expr<'b>) -> Expr<'b> {
        let taken = wanted & self.left.gt(0);
        self.left = wanted.select((self.left - 1).max(-1), self.left);
        taken
    }
}

/// A loop that is being written, and its variables as a turn begins.
struct Open<'b, const N: usize> {
    id: LoopId,
    left: Expr<'b>,
    state: [Expr<'b>; N],
}

impl<'b, const N: usize> Open<'b, N> {
    fn inner(&self) -> Flow<'b> {
        Flow::new(Some(self.id), self.left.builder().of(true), self.left)
    }
}
