//! What each mutable scalar holds at the point that is being checked, through branches and loops.

use std::collections::BTreeMap;

use motes_ir::{Expr, LoopId};

pub type Variable = usize;

#[derive(Clone, Copy)]
struct State<'a> {
    value: Expr<'a>,
    /// How many of the open loops carry it.
    loops: usize,
    /// Whether it ends with the block of text that declares it.
    is_local: bool,
}

struct OpenLoop<'a> {
    id: LoopId,
    journal: usize,
    /// Each variable that it carries, with its value before the loop and as a turn begins.
    carried: Vec<(Variable, Expr<'a>, Expr<'a>)>,
}

/// Where a branch began.
#[derive(Clone, Copy)]
pub struct Mark {
    journal: usize,
    variables: usize,
}

/// What a branch left in the variables that it wrote.
pub type Changes<'a> = BTreeMap<Variable, Expr<'a>>;

#[derive(Default)]
pub struct Variables<'a> {
    states: Vec<State<'a>>,
    /// What each write replaced, so that a branch can be undone.
    journal: Vec<(Variable, Expr<'a>)>,
    loops: Vec<OpenLoop<'a>>,
}

impl<'a> Variables<'a> {
    /// Adds consecutive variables that end with the present block of text, and gives the first.
    pub fn add_local(&mut self, values: &[Expr<'a>]) -> Variable {
        self.add(values, self.loops.len(), true)
    }

    /// Adds consecutive variables that have held `values` since the run began.
    pub fn add_lasting(&mut self, values: &[Expr<'a>]) -> Variable {
        self.add(values, 0, false)
    }

    fn add(&mut self, values: &[Expr<'a>], loops: usize, is_local: bool) -> Variable {
        self.states.extend(values.iter().map(|&value| State {
            value,
            loops,
            is_local,
        }));
        self.states.len() - values.len()
    }

    pub fn get(&mut self, variable: Variable) -> Expr<'a> {
        // A loop carries a variable from the first time that its body names it.
        let state = &mut self.states[variable];
        for open in self.loops.iter_mut().skip(state.loops) {
            let current = state.value.builder().carry(open.id, state.value);
            open.carried.push((variable, state.value, current));
            state.value = current;
            state.loops += 1;
        }
        state.value
    }

    pub fn set(&mut self, variable: Variable, value: Expr<'a>) {
        let old = self.get(variable);
        self.journal.push((variable, old));
        self.states[variable].value = value;
    }

    pub fn begin_branch(&self) -> Mark {
        Mark {
            journal: self.journal.len(),
            variables: self.states.len(),
        }
    }

    /// Undoes the writes since `mark`, and gives those that can outlast the branch.
    pub fn end_branch(&mut self, mark: Mark) -> Changes<'a> {
        let mut changes = Changes::new();
        for (variable, old) in self.journal.drain(mark.journal..).rev() {
            let state = &mut self.states[variable];
            if variable < mark.variables || !state.is_local {
                changes.entry(variable).or_insert(state.value);
            }
            state.value = old;
        }
        changes
    }

    /// Applies `yes` where `condition` holds, and `no` elsewhere.
    pub fn join(&mut self, condition: Expr<'a>, yes: &Changes<'a>, no: &Changes<'a>) {
        for &variable in yes
            .keys()
            .chain(no.keys().filter(|variable| !yes.contains_key(variable)))
        {
            let old = self.get(variable);
            let side = |changes: &Changes<'a>| changes.get(&variable).copied().unwrap_or(old);
            self.set(variable, condition.select(side(yes), side(no)));
        }
    }

    pub fn innermost_loop(&self) -> Option<LoopId> {
        self.loops.last().map(|open| open.id)
    }

    pub fn begin_loop(&mut self, enter: Expr<'a>) -> LoopId {
        let id = enter.builder().begin_loop(self.innermost_loop(), enter);
        self.loops.push(OpenLoop {
            id,
            journal: self.journal.len(),
            carried: Vec::new(),
        });
        id
    }

    /// Closes the innermost loop. `own` pairs what the caller carried with its next value; their
    /// values after the loop are given back.
    pub fn end_loop<const N: usize>(
        &mut self,
        again: Expr<'a>,
        own: [(Expr<'a>, Expr<'a>); N],
    ) -> [Expr<'a>; N] {
        let open = self.loops.pop().expect("a loop is open");
        self.journal.truncate(open.journal);
        let turns = open
            .carried
            .iter()
            .map(|&(variable, _, current)| (current, self.states[variable].value));
        let turns: Vec<_> = own.into_iter().chain(turns).collect();
        let exits = again.builder().end_loop(open.id, again, &turns);
        for ((variable, before, _), &after) in open.carried.into_iter().zip(&exits[N..]) {
            self.states[variable].value = before;
            self.states[variable].loops = self.loops.len();
            self.set(variable, after);
        }
        std::array::from_fn(|k| exits[k])
    }
}
