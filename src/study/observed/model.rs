//! Asking the sampler for distributions, in one form whether they are sampled or worked out.

use std::ops::Range;

use super::stretches::{landmarks, landmarks_of_samples};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::{Expr, Scope};
use crate::sampler::{Counts, Job, MOST_CELLS_EACH, Program, Query, Sampler};
use crate::stats::Evidence;
use crate::stats::fit::Basis;

const TITLE: &str = "The model";
/// The quantiles between which a column's usual values lie.
const USUAL: [f64; 2] = [0.001, 0.999];

pub struct Distribution {
    /// Each value with its chance or count, in order. For samples, only of names and small whole numbers.
    pub values: Vec<(f64, f64)>,
    pub basis: Basis,
    /// For numbers, the range that holds nearly all of them.
    pub usual: Option<Bounds>,
    /// For numbers, the values near which cells should meet.
    pub landmarks: Vec<f64>,
}

/// Some expressions of one program, under one condition.
pub struct Expressions<'a> {
    program: &'a Program,
    queries: Vec<Query>,
    sampler: &'a Sampler<'a>,
}

impl<'a> Expressions<'a> {
    pub fn new(
        program: &'a Program,
        of: Vec<Expr>,
        filter: Option<&Text>,
        sampler: &'a Sampler<'a>,
    ) -> Result<Self> {
        let place = Text::standalone("the file", "its column");
        let condition =
            |text: &Text| Ok(text.with(Scope::reading(&program.columns).condition(text)?));
        let filter = filter.map(condition).transpose()?;
        let query = |of| Query::new(place.with(of), filter.clone(), MOST_CELLS_EACH / 16);
        Ok(Self { program, queries: of.into_iter().map(query).collect(), sampler })
    }

    /// The distribution of each expression in some samples, or `None` if they never met the condition.
    pub fn sample(&self, samples: Range<u64>) -> Result<Vec<Option<Distribution>>> {
        self.sampler.progress.aim(TITLE, samples.start, samples.end);
        Ok(self.read(&self.sampler.sample(Job::alone(self.program, &self.queries), samples)?))
    }

    /// The exact distribution of each expression, or `None` if the condition cannot be met.
    pub fn enumerate(&self) -> Result<Vec<Option<Distribution>>> {
        self.sampler.progress.aim(TITLE, 0, 0);
        Ok(self.read(&self.sampler.enumerate(Job::alone(self.program, &self.queries))?))
    }

    /// The landmarks of each expression, from the samples themselves, since a long tail makes a
    /// tally's cells too wide.
    pub fn sampled_landmarks(&self, samples: Range<u64>) -> Result<Vec<Vec<f64>>> {
        let each = self.sampler.numbers_of(self.program, &self.queries, samples)?;
        Ok(each.into_iter().map(landmarks_of_samples).collect())
    }

    fn read(&self, counts: &Counts) -> Vec<Option<Distribution>> {
        let distribution = |(position, query): (usize, &Query)| {
            let evidence = Evidence::new(counts, position, query, &self.program.prospects);
            let (values, basis) = evidence.amounts()?;
            let is_number = query.of.ty.is_number();
            let usual =
                || Bounds::around(USUAL.into_iter().filter_map(|level| evidence.quantile(level)));
            let landmarks = if is_number { landmarks(&values) } else { Vec::new() };
            Some(Distribution { values, basis, usual: is_number.then(usual), landmarks })
        };
        self.queries.iter().enumerate().map(distribution).collect()
    }
}
