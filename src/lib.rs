//! Monte Carlo statistics for game mechanics.
//!
//! oddsmith takes a sentence from a game wiki, samples the mechanic behind it millions of times,
//! and says whether the sentence holds. Most people use the program, which is one host of this
//! library's [`Engine`]: every command is a [`Task`], and gives a [`Report`].
//!
//! ```
//! use oddsmith::task::{Ask, Input, Task};
//! use oddsmith::{Engine, TextOptions};
//!
//! let mut ask = Ask::new(Input::model("civ4.goody"), ["P(outcome == 'low_gold')"]);
//! ask.options.exact = true;
//! let report = Engine::new().run(&Task::Ask(ask))?;
//! assert!(report.to_text(TextOptions::default()).contains("21.0526%"));
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! To run one scenario as it is written, [`Scenario::run`] is shorter:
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
//!
//! # Features
//!
//! The default is `cli`, which is the whole program. With no features the findings are the same.
//!
//! | Feature | Adds |
//! |---|---|
//! | `threads` | Work on several threads. Without it, all is done on the calling one |
//! | `polars` | Tables made by polars, and Parquet files. It takes `threads` |
//! | `steam` | Finding a game's folder through Steam |
//! | `cli` | The program and `oddsmith::main`. It takes all of those |
//! | `site` | The static site's engine, as `src/web/build-site` compiles it. It adds nothing for Rust |

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

// Each layer uses only those above it, and `tests/engine/layers.rs` holds them to that.
mod base;

mod files;

mod random;

mod expr;

mod scenario;

mod model;

mod xml;

mod games;

mod sampler;

mod tables;

mod stats;

mod findings;

mod study;

mod render;

mod engine;

#[cfg(feature = "workbench")]
#[cfg_attr(not(any(feature = "cli", feature = "site")), allow(dead_code))]
mod web;

#[cfg(feature = "cli")]
mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod fuzz;

pub use base::error::{Error, ErrorKind, Location};
pub use base::progress::Progress;
pub use base::warning::{Warning, WarningKind, WarningScope};
pub use engine::task::{self, Task};
pub use engine::{Engine, Hooks, Report};
pub use files::{Disk, FileEntry, Files, Memory};
pub use findings::{ColumnInfo, ModelInfo, RequestKey, ValueForm, ValueType, Variation};
pub use render::ReportFile;
pub use render::markup::Markup;
pub use render::terminal::TextOptions;
pub use scenario::Scenario;

/// Runs the manual's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// Runs the program on the process's arguments.
///
/// The exit code is 0 when done, 1 when a check failed or a target was not reached, and 2 for bad input.
#[cfg(feature = "cli")]
pub fn main() -> std::process::ExitCode {
    base::stack::with_room(cli::main)
}
