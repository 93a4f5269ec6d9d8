//! Expressions as a flat list of operations, each of which makes one column from others.

use std::sync::Arc;

use crate::base::block::ColumnId;
use crate::expr::operator::{Binary, Unary};
use crate::expr::repeat::Loop;
use crate::expr::tree::{Expr, Label};

/// Where a value is kept while a routine runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Register {
    pub index: usize,
    /// Whether it has 32-bit floats, of which a vector holds twice as many. They hold a condition, a
    /// category or a small whole number as exactly as 64 bits do.
    pub is_narrow: bool,
}

pub(super) struct Operation {
    pub action: Action,
    pub inputs: Vec<Register>,
    pub outputs: Vec<Register>,
}

pub(super) enum Action {
    Fill(f64),
    /// Reads a column of one member of the group.
    Load(ColumnId, usize),
    /// Copies to a register of either width.
    Copy,
    Unary(Unary),
    Binary(Binary),
    /// An operator with a constant on its right.
    By(Binary, f64),
    /// Takes the second input where the first is 0, and the third where it is 1.
    Choose,
    /// Takes the third input where the first has this value, and otherwise the second.
    Blend(f64),
    /// Takes the constant at an index.
    LookUp(Vec<f64>),
    /// Any other node, for one member of the group. Its inputs are the node's parts, in 64 bits.
    Other(Expr, usize),
    /// Fails unless its input is a number in every row that is still going.
    Require(Label),
    /// Writes one of the routine's results.
    Store(usize),
    /// Runs a loop. Its inputs are the guard, then those of the body; its outputs are the variables.
    Repeat(Box<Body>),
    /// Notes the loop's lines in a sample's story.
    Tell,
    /// Gives each variable its next value. The inputs are those values, and the outputs the variables.
    Advance,
    /// Ends the loop in the rows where its input holds.
    Test,
}

/// A loop, with the variables that are needed of it.
pub(super) struct Body {
    pub rules: Arc<Loop>,
    pub routine: Routine,
    /// The registers of the variables, and then of what is captured.
    pub held: Vec<Register>,
    /// What to call each variable whose start may be no number.
    pub unchecked: Vec<(usize, Label)>,
    /// The first operation that belongs to `until`, and not to the step.
    pub test_from: usize,
}

#[derive(Default)]
pub(super) struct Routine {
    pub operations: Vec<Operation>,
    /// How many wide and how many narrow registers it uses.
    pub registers: [usize; 2],
    pub has_loop: bool,
}

impl Routine {
    /// Renumbers the registers, which so far are each written once, so that one whose value has been
    /// read for the last time is used again. That keeps the work in the processor's cache.
    pub(super) fn allocated(
        mut operations: Vec<Operation>,
        held: &mut [Register],
        count: usize,
    ) -> Self {
        let mut last_use = vec![0; count];
        for (turn, operation) in operations.iter().enumerate() {
            let used = operation.inputs.iter().chain(&operation.outputs);
            used.for_each(|register| last_use[register.index] = turn);
        }
        held.iter().for_each(|register| last_use[register.index] = usize::MAX);

        let mut registers = [0; 2];
        let mut free: [Vec<usize>; 2] = Default::default();
        let mut given = vec![None; count];
        let mut renumber = |register: &mut Register, free: &mut [Vec<usize>; 2]| {
            let width = usize::from(register.is_narrow);
            register.index = *given[register.index].get_or_insert_with(|| {
                free[width].pop().unwrap_or_else(|| {
                    registers[width] += 1;
                    registers[width] - 1
                })
            });
        };
        held.iter_mut().for_each(|register| renumber(register, &mut free));
        for (turn, operation) in operations.iter_mut().enumerate() {
            let mut done = Vec::new();
            for register in operation.outputs.iter_mut().chain(&mut operation.inputs) {
                let last = &mut last_use[register.index];
                renumber(register, &mut free);
                if *last == turn {
                    *last = usize::MAX;
                    done.push(*register);
                }
            }
            done.iter().for_each(|own| free[usize::from(own.is_narrow)].push(own.index));
        }
        let has_loop = operations.iter().any(|own| matches!(own.action, Action::Repeat(_)));
        Self { operations, registers, has_loop }
    }
}
