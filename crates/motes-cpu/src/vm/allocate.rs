//! Gives each variable a slot, and turns guards and loops into jumps.
//!
//! A page's columns are slots too. A new value goes straight into its column if the old one is done
//! with, and a select that keeps its usual value in place is skipped along with its rare side. So an
//! attribute that a block of particles leaves alone costs that block nothing.

use motes_ir::Input;
use motes_simd::Simd;

use super::code::{Code, Compute, Condition, FIRST_COLUMN, Instruction, LIVE, Place, Role, Target};
use super::lifetimes::Lifetimes;
use super::listing::{Computation, Flagged, Item, Listing, Operand, Variable, usual_input};
use super::patterns::{COPY, FILL, Pattern, PerLeaf};
use super::routines::{Operands, SOME_FALSE, SOME_TRUE};

pub fn allocate(listing: &Listing, columns: usize, role: Role, target: Target) -> Code {
    let lifetimes = Lifetimes::of(listing);
    let mut allocator = Allocator {
        simd: target.simd,
        homes: homes(listing, &lifetimes),
        lifetimes: &lifetimes,
        slots: vec![None; listing.variables],
        first_own: FIRST_COLUMN + columns as u32,
        taken: vec![false; FIRST_COLUMN as usize + columns],
        free: Vec::new(),
        instructions: Vec::new(),
        open: Vec::new(),
        just_closed: None,
        busy: Vec::new(),
    };
    allocator.settle(listing.live, LIVE);
    let constant_slots = (listing.constants.iter())
        .map(|&(variable, word)| (allocator.settle_anywhere(variable), word))
        .collect();
    let mut lane_inputs = Vec::new();
    for &(input, variable) in &listing.inputs {
        match input {
            Input::Column(column) => allocator.settle(variable, column_slot(column, columns)),
            _ => lane_inputs.push((input, allocator.settle_anywhere(variable))),
        }
    }
    allocator.release(0);
    for (position, item) in (1..).zip(&listing.items) {
        allocator.item(item, position);
    }
    for &(column, source) in &listing.stores {
        allocator.copy(allocator.place(source), column_slot(column, columns));
    }

    let outputs: Vec<_> = (listing.outputs.iter())
        .map(|&output| allocator.slot(output))
        .collect();
    let condition = |&(operand, flag): &Flagged| Condition {
        place: allocator.place(operand),
        flag,
    };
    let record = |record: &[Operand]| record.iter().map(|&word| allocator.place(word)).collect();
    let is_busy = |slot: &u32| allocator.busy.contains(slot) || outputs.contains(slot);
    Code {
        busy_columns: (FIRST_COLUMN..allocator.first_own)
            .filter(is_busy)
            .collect(),
        target,
        role,
        columns,
        own_slots: allocator.taken.len() - allocator.first_own as usize,
        flags: listing.flags.len(),
        scalars: listing.scalars.clone(),
        shared_inputs: listing.shared_inputs.clone(),
        lane_inputs,
        constant_slots,
        outputs,
        emits: (listing.emits.iter())
            .map(|(when, words)| (condition(when), record(words)))
            .collect(),
        removes: listing.removes.as_ref().map(condition),
        overrun: listing.overrun.as_ref().map(condition),
        instructions: allocator.instructions,
        native: Default::default(),
    }
}

fn column_slot(column: usize, columns: usize) -> u32 {
    assert!(column < columns, "a kernel uses only its emitter's columns");
    FIRST_COLUMN + column as u32
}

/// For each variable, the column that its value is on the way to.
fn homes(listing: &Listing, lifetimes: &Lifetimes) -> Vec<Option<u32>> {
    let mut homes = vec![None; listing.variables];
    for &(column, source) in &listing.stores {
        if let Some(variable) = source.variable() {
            homes[variable.0] = Some(FIRST_COLUMN + column as u32);
        }
    }
    for (index, item) in listing.items.iter().enumerate().rev() {
        // A source that lived on would be in the way of the column's new value.
        if let Item::Compute(computation) = item
            && let (Some(output), Some(source)) = (computation.output, computation.usual_source())
            && lifetimes.ends_at(source, index + 1)
        {
            homes[source.0] = homes[source.0].or(homes[output.0]);
        }
    }
    homes
}

struct Allocator<'a> {
    simd: Simd,
    lifetimes: &'a Lifetimes,
    homes: Vec<Option<u32>>,
    slots: Vec<Option<u32>>,
    first_own: u32,
    /// Whether a living variable is in each slot.
    taken: Vec<bool>,
    /// The machine's own slots that are free, the one most likely to be in the cache last.
    free: Vec<u32>,
    instructions: Vec<Instruction>,
    /// The jump of each open guard and loop.
    open: Vec<usize>,
    /// The jump of the guard that ended after the last instruction.
    just_closed: Option<usize>,
    /// The slots that instructions have used outside any guard or loop.
    busy: Vec<u32>,
}

impl Allocator<'_> {
    fn slot(&self, variable: Variable) -> u32 {
        self.slots[variable.0].expect("a variable is made before it is read")
    }

    fn place(&self, operand: Operand) -> Place {
        match operand {
            Operand::Lanes(variable) => Place::Slot(self.slot(variable)),
            Operand::Scalar(index) => Place::Scalar(index),
        }
    }

    fn settle(&mut self, variable: Variable, slot: u32) {
        self.slots[variable.0] = Some(slot);
        self.taken[slot as usize] = true;
        if let Some(at) = self.free.iter().rposition(|&free| free == slot) {
            self.free.remove(at);
        }
    }

    fn settle_anywhere(&mut self, variable: Variable) -> u32 {
        let slot = self.free.last().copied().unwrap_or_else(|| {
            self.taken.push(false);
            self.taken.len() as u32 - 1
        });
        self.settle(variable, slot);
        slot
    }

    /// Frees the slots of the variables that have been made, and end at `position`.
    fn release(&mut self, position: usize) {
        for variable in self.lifetimes.ending_at(position) {
            if let Some(slot) = self.slots[variable.0].take() {
                self.taken[slot as usize] = false;
                if slot >= self.first_own {
                    self.free.push(slot);
                }
            }
        }
    }

    fn item(&mut self, item: &Item, position: usize) {
        match *item {
            Item::Compute(ref computation) => self.compute(computation, position),
            Item::Guard(flag, side) => self.open_guard(flag, side),
            Item::EndGuard => self.just_closed = Some(self.close()),
            Item::Loop(flag) => {
                // The end of each turn jumps back here, so this cannot carry on an earlier guard.
                self.just_closed = None;
                self.open_guard(flag, true);
            }
            Item::EndLoop => {
                let to = self.open[self.open.len() - 1] as u32;
                self.push(Instruction::Jump {
                    flag: 0,
                    unless: 0,
                    to,
                });
                self.close();
            }
        }
        self.release(position);
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
        self.just_closed = None;
    }

    /// Starts a guard, or carries on one that has just ended and is the same.
    fn open_guard(&mut self, flag: u32, side: bool) {
        let unless = if side { SOME_TRUE } else { SOME_FALSE };
        let is_same = |&jump: &usize| matches!(self.instructions[jump], Instruction::Jump { flag: f, unless: u, .. } if (f, u) == (flag, unless));
        let jump = self.just_closed.take().filter(is_same).unwrap_or_else(|| {
            self.instructions.push(Instruction::Jump {
                flag,
                unless,
                to: 0,
            });
            self.instructions.len() - 1
        });
        self.open.push(jump);
    }

    /// Points the innermost open jump at the next instruction.
    fn close(&mut self) -> usize {
        let (jump, end) = (
            self.open.pop().expect("guards are balanced"),
            self.instructions.len(),
        );
        if let Instruction::Jump { to, .. } = &mut self.instructions[jump] {
            *to = end as u32;
        }
        jump
    }

    fn compute(&mut self, computation: &Computation, position: usize) {
        let mut inputs: PerLeaf<_> = (computation.inputs.iter())
            .map(|&input| self.place(input))
            .collect();
        let source = computation.usual_source().map(|source| self.slot(source));
        let output = computation.output.map_or(LIVE, |output| {
            let known = self.slots[output.0];
            // Each lane is read before it is written, so the output may take an input's slot.
            self.release(position);
            known.unwrap_or_else(|| self.choose(output, source))
        });

        match (computation.rare_side, source) {
            (None, Some(source)) => self.copy(Place::Slot(source), output),
            // The usual value goes in place first, unless that would overwrite another input.
            (Some((flag, side)), Some(source))
                if source == output || !inputs.contains(&Place::Slot(output)) =>
            {
                self.copy(Place::Slot(source), output);
                self.open_guard(flag, side);
                inputs[usual_input(side)] = Place::Slot(output);
                self.emit(computation.pattern, &inputs, output, computation.test);
                self.just_closed = Some(self.close());
            }
            _ => self.emit(computation.pattern, &inputs, output, computation.test),
        }
    }

    fn emit(
        &mut self,
        pattern: &'static Pattern,
        inputs: &[Place],
        output: u32,
        test: Option<u32>,
    ) {
        let mut operands = Operands {
            output,
            flag: test.unwrap_or(0),
            ..Operands::default()
        };
        for (index, &input) in operands.inputs.iter_mut().zip(inputs) {
            *index = input.index();
        }
        if self.open.is_empty() {
            let slots = inputs
                .iter()
                .filter(|input| matches!(input, Place::Slot(_)));
            self.busy
                .extend(slots.map(|slot| slot.index()).chain([output]));
        }
        let entry = test.and(pattern.testing_entry).unwrap_or(pattern.entry);
        self.push(Instruction::Compute(Compute {
            entry: entry(self.simd),
            operands,
            pattern,
            tests: test.is_some(),
        }));
    }

    fn copy(&mut self, from: Place, to: u32) {
        match from {
            Place::Slot(slot) if slot == to => {}
            Place::Slot(_) => self.emit(&COPY, &[from], to, None),
            Place::Scalar(_) => self.emit(&FILL, &[from], to, None),
        }
    }

    /// Settles a new variable: at home if it can be, else where its `source` is, else anywhere.
    fn choose(&mut self, output: Variable, source: Option<u32>) -> u32 {
        let inherited = source.filter(|&slot| slot >= self.first_own);
        let mut wishes = self.homes[output.0].into_iter().chain(inherited);
        match wishes.find(|&slot| !self.taken[slot as usize]) {
            Some(slot) => {
                self.settle(output, slot);
                slot
            }
            None => self.settle_anywhere(output),
        }
    }
}
