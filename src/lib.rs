//! Monte Carlo statistics for game mechanics.
//!
//! oddsmith takes a sentence from a game wiki, samples the mechanic behind it millions of times,
//! and says whether the sentence holds. Most people use the program; this library runs the same
//! scenarios and gives the same JSON.
//!
//! ```
//! let scenario = oddsmith::Scenario::from_toml(
//!     r#"
//!     model = "civ4.goody"
//!
//!     [[claim]]
//!     says = "A hut gives low gold one time in five"
//!     measure = "P(outcome == 'low_gold')"
//!     is = "20%"
//!     expect = "refuted"
//!     "#,
//! )?;
//! let report = scenario.run()?;
//! assert!(report.is_as_expected());
//! assert!(report.to_json().contains(r#""verdict": "refuted""#));
//! # Ok::<(), oddsmith::Error>(())
//! ```

// Data flows down this list.
mod cli;

mod observations;
mod scenario;

mod games;

mod sampler;

mod tables;

mod stats;

mod report;

// `study` takes a scenario through those steps, and the rest serve several of them.
mod block;
mod bounds;
mod curve;
mod error;
mod expr;
mod folder;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod fuzz;
mod memory;
mod names;
mod number;
mod random;
mod rational;
mod simd;
mod source;
mod stack;
mod study;

pub use error::Error;
pub use report::Report;
pub use scenario::Scenario;

/// Runs the program on the process's arguments.
///
/// The exit code is 0 when done, 1 when a check failed or a target was not reached, and 2 for bad input.
pub fn main() -> std::process::ExitCode {
    stack::with_room(cli::main)
}
