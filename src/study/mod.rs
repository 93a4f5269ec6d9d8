//! The work of each task, from a scenario to its findings.
//!
//! A [`Context`] compiles a setup into a case that can be sampled. A [`Plan`] holds all of a scenario's
//! cases, with what to count in each, and samples them until its claims are decided. The other studies
//! build on those two.

mod added;
pub mod audit;
mod cap;
mod cases;
mod categories;
mod changes;
mod comparison;
mod context;
mod describe;
mod distribution;
mod explain;
mod formula;
mod measure;
mod observed;
mod outcome;
mod parameter;
mod patch;
mod plan;
mod plot;
mod prepared;
mod question;
mod reading;
mod run;
mod sample;
mod search;
mod sensitivity;
mod series;
pub mod starters;
mod sweep;
mod swept_labels;
mod table;
#[cfg(test)]
mod tests;
mod tune;
mod view;
mod warnings;

pub use added::added_variant;
pub use context::Context;
pub use describe::{describe, describe_scenario};
pub use explain::{Wanted, explain};
pub use observed::observed;
pub use plan::{Plan, Purpose};
pub use run::FIRST_LOOK;
#[cfg(feature = "cli")]
pub use sample::is_export;
pub use sample::sample;
pub use sensitivity::sensitivity;
pub use tune::{Goal, tune};
pub use warnings::left_out;

use crate::base::error::Result;

/// Turns a failure that a study can do without into `None`. A cancellation stays an error.
fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.is_cancelled() => Err(error),
        outcome => Ok(outcome.ok()),
    }
}
