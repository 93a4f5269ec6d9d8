//! The expression language: filters, derived columns, measures and random request values.
//!
//! Text is split into tokens, parsed, and checked into an [`Expr`], which is a typed graph of single
//! values whose bounds are known. An [`Evaluator`] then computes it a block at a time.

mod ambiguous;
mod arithmetic;
mod bounds;
mod build;
mod check;
mod combine;
mod eval;
mod graph;
mod input;
mod lex;
mod measure;
mod operator;
mod parse;
mod reach;
mod recipe;
mod repeat;
mod rounding;
mod stops;
mod support;
mod syntax;
mod tree;
mod twins;

pub use ambiguous::{Grouped, require_no_dashed_range};
pub use arithmetic::{Arithmetic, Scale};
pub use bounds::{EXPONENTIAL_REACH, NORMAL_REACH, geometric_reach, poisson_reach};
pub use check::{DeclaredLoop, STEPS, Scope, declare, declare_loop, require_sound_functions};
pub use eval::{Bundle, Days, Evaluator, Filler, Rows, not_a_number};
pub use graph::Graph;
pub use input::Input;
pub use lex::names_in;
pub use measure::{Measure, Part, Quantity, Statistic};
pub use operator::{Binary, Unary};
pub use recipe::{Formula, Recipe};
pub use repeat::{Loop, MOST_STEPS, USUAL_CAP};
pub use stops::Stops;
pub use tree::{Draw, Expr, Id, Node, Pool};
pub use twins::Twins;

#[cfg(test)]
pub mod plain;
#[cfg(test)]
mod tests;
