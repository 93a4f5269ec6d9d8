//! From distribution tables to intervals, and from intervals to verdicts.

mod bernstein;
mod binomial;
mod claimed;
mod combined;
mod difference;
mod estimate;
mod evidence;
mod exact;
pub mod fit;
mod forecast;
mod odds;
mod sampled;
mod stopped;
mod verdict;

pub use binomial::clopper_pearson;
pub use claimed::{Band, ClaimedRange};
pub use combined::{Combination, combined, combined_difference};
pub use estimate::{Caveat, Estimate, Extremes, Method};
pub use evidence::Evidence;
pub use forecast::{is_out_of_reach, samples_needed};
pub use odds::{Odds, OddsEntry};
pub use sampled::SampledEvidence;
pub use verdict::{NEGLIGIBLE, compare, could_be_decided, is_unproved, judge};

#[cfg(test)]
mod tests;
