//! Distribution tables and exports. Nothing outside this module knows of polars.
//!
//! polars sees tallies, not samples, except when the samples themselves are exported.

mod distribution;
mod export;

pub use distribution::{Group, Row, Table};
pub use export::{Field, Format, RowWriter, csv};
