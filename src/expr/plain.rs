//! The language one row at a time, written as plainly as possible, to test the block evaluator against.

use super::operator::{Binary, Unary};
use super::tree::{Draw, Expr, Node};
use crate::random::{BlockId, unit};

/// The value of an expression in one row, or `None` if it is not a number.
pub fn value(
    expr: &Expr,
    columns: &[f64],
    (block, row, step): (BlockId, usize, u32),
) -> Option<f64> {
    let of = |part: &Expr| value(part, columns, (block, row, step));
    let found = match &expr.node {
        Node::Constant(constant) => constant.value,
        Node::Column(column) => columns[column.0],
        Node::Unary(Unary::Negate, x) => -of(x)?,
        Node::Unary(Unary::Not, x) => f64::from(of(x)? == 0.0),
        Node::Unary(Unary::Abs, x) => of(x)?.abs(),
        Node::Unary(Unary::Floor, x) => of(x)?.floor(),
        Node::Select(index, options) => of(options.get(usize::try_from(of(index)? as i64).ok()?)?)?,
        Node::OneOf(x, listed) => f64::from(listed.contains(&of(x)?)),
        Node::Position(x, listed) => {
            of(x).map(|x| listed.iter().take_while(|key| **key != x).count())? as f64
        }
        Node::Chain(first, rest) => {
            rest.iter().try_fold(of(first)?, |a, (operator, right)| match operator {
                Binary::Or if a == 1.0 => Some(1.0),
                Binary::And if a == 0.0 => Some(0.0),
                _ => binary(*operator, a, of(right)?),
            })?
        }
        Node::Draw(site, draw, arguments) => {
            let key = block.key(site.decision, if site.daily { step } else { 0 });
            let word = if matches!(draw, Draw::Table(_) | Draw::Weighted) {
                key.rolls().word(row)
            } else {
                key.words()[row]
            };
            match (draw, arguments.iter().map(of).collect::<Option<Vec<f64>>>()?.as_slice()) {
                (Draw::Chance, &[p @ 0.0..=1.0]) => f64::from(unit(word) < p),
                (Draw::Int, &[low, high]) if low <= high => {
                    low + (unit(word) * (high - low + 1.0)).floor()
                }
                (Draw::Table(table), []) => table.pick(word),
                (Draw::Weighted, &[first, second])
                    if first.min(second) >= 0.0 && first + second > 0.0 =>
                {
                    f64::from(unit(word) * (first + second) >= first)
                }
                _ => return None,
            }
        }
        other => unreachable!("the tests make no {other:?}"),
    };
    Some(found).filter(|found| !found.is_nan())
}

fn binary(operator: Binary, a: f64, b: f64) -> Option<f64> {
    Some(match operator {
        Binary::Or | Binary::And => b,
        Binary::Equal => f64::from(a == b),
        Binary::NotEqual => f64::from(a != b),
        Binary::Less => f64::from(a < b),
        Binary::AtMost => f64::from(a <= b),
        Binary::Greater => f64::from(a > b),
        Binary::AtLeast => f64::from(a >= b),
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide | Binary::FloorDivide | Binary::Mod if b == 0.0 => return None,
        Binary::Divide => a / b,
        Binary::FloorDivide => (a / b).floor(),
        Binary::Mod => a - b * (a / b).floor(),
        Binary::Pow => libm::pow(a, b),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
    })
}
