//! The expression language: filters, derived columns, measures and random request values.
//!
//! Text is split into tokens, parsed, and checked into a typed [`Expr`] whose bounds are known.
//! An [`Evaluator`] then computes it a block at a time.

mod check;
mod eval;
mod functions;
mod input;
mod lex;
mod measure;
mod operator;
mod parse;
mod tree;

pub use check::Scope;
pub use eval::{Evaluator, Rows};
pub use input::Input;
pub use lex::is_identifier;
pub use measure::{Measure, Statistic};
pub use tree::Expr;

#[cfg(test)]
mod tests;
