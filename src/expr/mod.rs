//! The expression language: filters, derived columns, measures and random request values.
//!
//! Text is split into tokens, parsed, and checked into a typed [`Expr`] whose bounds are known.
//! An [`Evaluator`] then computes it a block at a time.

mod ambiguous;
mod arithmetic;
mod check;
mod combine;
mod declare;
mod eval;
mod functions;
mod group;
mod input;
mod lex;
mod measure;
mod operator;
mod parse;
mod reach;
mod recipe;
mod rounding;
mod tables;
mod tree;

pub use ambiguous::{Grouped, require_no_dashed_range};
pub use arithmetic::{Arithmetic, Scale};
pub use check::Scope;
pub use declare::declare;
pub use eval::{Evaluator, Rows, not_a_number};
pub use input::Input;
pub use lex::{names_in, values_in};
pub use measure::{Measure, Part, Quantity, Statistic};
pub use operator::{Binary, Unary};
pub use recipe::{Formula, MOST_STEPS, Recipe, Repeat, USUAL_CAP};
pub use tree::{Draw, Expr, Node};

#[cfg(test)]
pub mod plain;
#[cfg(test)]
mod tests;
