//! Finding out, from the end of a circuit, how much of each value is read.

use std::collections::HashSet;

use super::circuit::{Action, Operation, Value, slots_of};
use super::states::Slot;
use crate::expr::{Binary, Node, Unary};

/// Marks the operations whose rounding reaches a draw or one of the `tracked` slots, without a
/// decision between.
pub fn mark_tracked(operations: &mut [Operation], tracked: &mut HashSet<Slot>) {
    for operation in operations.iter_mut().rev() {
        operation.is_tracked = operation.outputs.iter().any(|slot| tracked.contains(slot));
        let passes_on = match &mut operation.action {
            Action::Apply(expr) => operation.is_tracked && !expr.node().is_decision(),
            Action::Require(_) => false,
            Action::Draw(_) | Action::Cut(_) | Action::Rank(..) => true,
            // A loop's values come round again, so all that it holds are tracked.
            Action::Repeat(repeat) => {
                tracked.extend(repeat.variables.iter().filter_map(|own| own.next.slot()));
                mark_tracked(&mut repeat.test.operations, tracked);
                mark_tracked(&mut repeat.step.operations, tracked);
                true
            }
            Action::Tabulate(circuit, entry, _) => {
                tracked.extend(entry.slot());
                mark_tracked(&mut circuit.operations, tracked);
                true
            }
        };
        if passes_on {
            tracked.extend(slots_of(&operation.arguments));
        }
    }
}

/// For a query that asks only for a mean: marks the tallies of loops that its value is a straight
/// line of, and that its condition and group, the `others`, do not read. Each can be replaced by its
/// own mean.
pub fn mark_averaged(operations: &mut [Operation], others: &[Option<Value>]) {
    let mut is_read_whole: HashSet<Slot> =
        others.iter().filter_map(|own| own.and_then(Value::slot)).collect();
    for Operation { action, arguments, outputs, .. } in operations.iter_mut().rev() {
        let is_constant = |index: usize| arguments[index].slot().is_none();
        let read_whole = match action {
            Action::Require(_) => &[],
            Action::Apply(expr) if !is_read_whole.contains(&outputs[0]) => match expr.node() {
                Node::Binary(Binary::Add | Binary::Subtract) | Node::Unary(Unary::Negate) => &[],
                Node::Binary(Binary::Multiply) if is_constant(0) => &[],
                Node::Binary(Binary::Multiply | Binary::Divide) => &arguments[1..],
                Node::Select => &arguments[..1],
                _ => &arguments[..],
            },
            Action::Repeat(repeat) => {
                for variable in &mut repeat.variables {
                    variable.is_averaged =
                        variable.is_tally && !is_read_whole.contains(&variable.slot);
                }
                &arguments[..]
            }
            _ => &arguments[..],
        };
        is_read_whole.extend(slots_of(read_whole));
    }
}
