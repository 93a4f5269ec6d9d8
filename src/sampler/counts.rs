//! What the sampler returns: tallies of samples, or distributions that were enumerated.
//!
//! The statistics of either are read through [`Evidence`](crate::stats::Evidence).

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::exact::{ExactDistribution, Stop};
use super::histogram::Histogram;
use super::moments::Moments;
use super::pair::Paired;
use super::witness::Witnesses;

/// What a job's queries have come to. The default is that of no samples.
#[derive(Clone, Debug)]
pub enum Counts {
    Sampled(Tallies),
    /// The whole distribution of each query.
    Exact(Vec<Arc<ExactDistribution>>),
}

impl Default for Counts {
    fn default() -> Self {
        Self::Sampled(Tallies::default())
    }
}

/// How many samples a job took, and how much was left unfinished.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub samples: u64,
    pub failed: u64,
    pub capped: u64,
    /// In an enumeration, the stop that matters most to any query.
    pub stop: Option<Stop>,
}

impl Counts {
    /// The tallies, unless there were no samples to tally.
    pub(super) fn tallies(&self) -> Option<&Tallies> {
        match self {
            Self::Sampled(tallies) => Some(tallies),
            Self::Exact(_) => None,
        }
    }

    /// Whether more samples have nothing to add.
    pub fn is_complete(&self) -> bool {
        self.tallies().is_none()
    }

    pub fn samples(&self) -> u64 {
        self.tallies().map_or(0, |tallies| tallies.samples)
    }

    pub fn totals(&self) -> Totals {
        match self {
            &Self::Sampled(Tallies { samples, failed, capped, .. }) => {
                Totals { samples, failed, capped, stop: None }
            }
            Self::Exact(distributions) => {
                let stops = distributions.iter().filter_map(|distribution| distribution.stop);
                Totals {
                    stop: stops.max_by(|a, b| a.share.total_cmp(&b.share)),
                    ..Totals::default()
                }
            }
        }
    }

    /// The first block in which a sample was capped.
    pub fn first_capped(&self) -> Option<u64> {
        self.tallies()?.first_capped
    }

    /// Whether any of these queries had to set aside a sample that was stopped.
    pub fn has_stopped_samples(&self, queries: Range<usize>) -> bool {
        self.tallies().is_some_and(|tallies| tallies.each[queries].iter().any(Tally::has_stopped))
    }

    pub fn witnesses(&self, query: usize) -> Witnesses {
        self.tallies().map(|tallies| tallies.each[query].witnesses).unwrap_or_default()
    }

    /// How the samples changed from the base's in one pair. An enumeration has no samples to pair.
    pub fn paired(&self, pair: usize) -> Option<&Paired> {
        Some(&self.tallies()?.pairs[pair])
    }

    /// Adds the tallies of later samples.
    pub(super) fn merge(&mut self, later: &Tallies) {
        if let Self::Sampled(tallies) = self {
            tallies.merge(later);
        }
    }
}

/// What one query has counted. The default stands for samples that were counted elsewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub histogram: Histogram,
    /// For each group, the samples in it. In a set they differ from the sum of the counts.
    pub sizes: Vec<u64>,
    /// The moments of each group. It is empty if every value has a cell of its own from the start.
    pub moments: Vec<Moments>,
    /// The extreme samples. Only numbers and conditions have them.
    pub witnesses: Witnesses,
    /// For each group, the values as they stood of the samples that were stopped, and that could
    /// have ended in it. Nothing else here counts them. It is empty if there were none.
    pub stopped: Vec<Moments>,
}

impl Tally {
    pub fn has_stopped(&self) -> bool {
        self.stopped.iter().any(|group| group.count > 0)
    }

    fn merge(&mut self, other: &Self) {
        if self.sizes.is_empty() {
            return self.clone_from(other);
        }
        self.histogram.merge(&other.histogram);
        self.witnesses.merge(&other.witnesses);
        self.sizes.iter_mut().zip(&other.sizes).for_each(|(a, b)| *a += b);
        self.moments.iter_mut().zip(&other.moments).for_each(|(a, b)| a.merge(b));
        self.stopped.resize(self.stopped.len().max(other.stopped.len()), Moments::NONE);
        self.stopped.iter_mut().zip(&other.stopped).for_each(|(a, b)| a.merge(b));
    }
}

/// What a job has counted in its samples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tallies {
    /// One tally for each query.
    pub each: Vec<Tally>,
    pub pairs: Vec<Paired>,
    pub samples: u64,
    pub failed: u64,
    pub capped: u64,
    /// The first block in which a sample was capped.
    pub first_capped: Option<u64>,
}

impl Tallies {
    fn merge(&mut self, other: &Self) {
        if self.samples == 0 {
            return self.clone_from(other);
        }
        self.samples += other.samples;
        self.failed += other.failed;
        self.capped += other.capped;
        self.first_capped = self.first_capped.or(other.first_capped);
        self.pairs.iter_mut().zip(&other.pairs).for_each(|(ours, theirs)| ours.merge(theirs));
        self.each.iter_mut().zip(&other.each).for_each(|(ours, theirs)| ours.merge(theirs));
    }
}
