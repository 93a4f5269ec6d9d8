//! Distribution tables and exports. Nothing outside this module knows of polars.
//!
//! polars sees tallies, not samples, except when the samples themselves are exported.

mod distribution;
mod export;
mod matching;
mod pivot;

pub use distribution::{Group, Row, Table};
pub use export::{Field, RowFormat, RowWriter, csv};
pub use matching::RowMatcher;
pub use pivot::pivot;
