//! The values that a loop's columns can reach, on which the guarantee for their means rests.

use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::{Binary, Expr, Node, Repeat};

/// After this many steps, what is still growing is taken to have no bound.
const MOST_FOLLOWED: u32 = 10_000;

/// Follows the loop with intervals in place of values. `now` has the bounds of every column.
pub fn reach(repeat: &Repeat, mut now: Vec<Bounds>) -> Vec<Bounds> {
    for start in &repeat.start {
        now[start.column.0] = start.expr.bounds_given(&now);
    }
    let (mut ever, counter) = (now.clone(), repeat.start[0].column.0);
    for done in 0..repeat.cap {
        if (done > 0 || repeat.may_skip) && !can_go_on(&repeat.until.expr, &mut now) {
            break;
        }
        let before = ever.clone();
        for step in &repeat.step {
            let column = step.column.0;
            now[column] = step.expr.bounds_given(&now);
            ever[column] = ever[column].union(now[column]);
        }
        if done >= MOST_FOLLOWED {
            let widened = |(ever, was): (&Bounds, &Bounds)| {
                Bounds::new(
                    if ever.low < was.low { f64::NEG_INFINITY } else { ever.low },
                    if ever.high > was.high { f64::INFINITY } else { ever.high },
                )
            };
            ever = ever.iter().zip(&before).map(widened).collect();
            if ever == before && done > MOST_FOLLOWED {
                break;
            }
            now.clone_from(&ever);
        }
    }
    ever[counter].high = ever[counter].high.min(repeat.cap.into());
    ever
}

/// Whether `condition` can be false. Narrows the columns to the values for which it is.
fn can_go_on(condition: &Expr, columns: &mut [Bounds]) -> bool {
    use Binary::*;
    if !condition.bounds_given(columns).contains(0.0) {
        return false;
    }
    let Node::Chain(left, rest) = &condition.node else {
        return true;
    };
    match (rest.as_slice(), left.as_column()) {
        ([(Or, _), ..], _) => condition.parts().iter().all(|part| can_go_on(part, columns)),
        ([(operator, right)], Some(column)) => {
            let (limit, own) = (right.bounds_given(columns), &mut columns[column.0]);
            let gap = f64::from(left.ty == Type::Whole && right.ty == Type::Whole);
            match operator {
                AtLeast => own.high = own.high.min(limit.high - gap),
                Greater => own.high = own.high.min(limit.high),
                AtMost => own.low = own.low.max(limit.low + gap),
                Less => own.low = own.low.max(limit.low),
                Equal if limit.only_value() == Some(own.high) => own.high -= gap,
                Equal if limit.only_value() == Some(own.low) => own.low += gap,
                _ => {}
            }
            own.low <= own.high
        }
        _ => true,
    }
}
