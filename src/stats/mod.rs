//! From distribution tables to intervals, and from intervals to verdicts.

mod binomial;
mod difference;
mod estimate;
mod exact;
pub mod fit;
mod odds;
mod verdict;

pub use binomial::clopper_pearson;
pub use difference::{difference, share_difference};
pub use estimate::{Estimate, Method, estimate};
pub use odds::{Figure, Odds};
pub use verdict::{NEGLIGIBLE, compare, judge, samples_needed};

#[cfg(test)]
mod tests;
