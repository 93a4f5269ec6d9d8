//! Distribution tables and exports. Nothing outside this module knows of polars.
//!
//! polars groups, bins, accumulates and pivots tallies. It never sees a sample, so it need not be optimised.
//! It does not build for every target, so without the feature `polars` a plain twin does the same
//! work. Tests hold the two equal. Each does whole-number work only, and floats are computed by
//! shared code, so that every build gives the same bits.

mod csv;
mod distribution;
mod export;
mod pivot;
#[cfg(any(test, not(feature = "polars")))]
mod plain;
mod sum;
#[cfg(test)]
mod tests;
#[cfg(feature = "polars")]
mod with_polars;

#[cfg(not(feature = "polars"))]
use plain as backend;
#[cfg(feature = "polars")]
use with_polars as backend;

pub use self::csv::{Field, csv};
pub use distribution::{Group, Row, Table};
#[cfg(feature = "cli")]
pub use export::RowMatcher;
pub use export::{RowFormat, RowWriter};
pub use pivot::pivot;
