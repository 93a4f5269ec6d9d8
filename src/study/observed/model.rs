//! Asking the sampler for distributions, in one form whether they are sampled or worked out.

use std::ops::Range;

use super::stretches::{landmarks, landmarks_of_samples};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::{Expr, Scope, Statistic};
use crate::sampler::{
    ExactDistribution, Job, MOST_CELLS_EACH, Program, Query, Sampler, Tallies, Tally,
};
use crate::stats::fit::Basis;
use crate::tables::Table;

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

/// One for each expression, which is `None` if the filter was never met. An exact program ignores `samples`.
pub fn distributions(
    program: &Program,
    of: Vec<Expr>,
    filter: Option<&Text>,
    samples: Range<u64>,
    sampler: &Sampler,
) -> Result<Vec<Option<Distribution>>> {
    let queries = queries(program, of, filter)?;
    let mut tallies = [Tallies::default()];
    sampler.progress.aim("The model", samples.start, samples.end);
    sampler.tally(&[Job { program, queries: &queries, pairs: &[] }], samples, &mut tallies)?;
    let [Tallies { each, laws, .. }] = tallies;

    if program.is_exact {
        return Ok(laws.iter().map(exact).collect());
    }
    Ok(queries.iter().zip(&each).map(|(query, tally)| sampled(query, tally)).collect())
}

/// The landmarks of each expression, from the samples themselves, since a long tail makes a tally's cells too wide.
pub fn sampled_landmarks(
    program: &Program,
    of: Vec<Expr>,
    filter: Option<&Text>,
    samples: Range<u64>,
) -> Result<Vec<Vec<f64>>> {
    let each = Sampler::numbers_of(program, &queries(program, of, filter)?, samples)?;
    Ok(each.into_iter().map(landmarks_of_samples).collect())
}

fn queries(program: &Program, of: Vec<Expr>, filter: Option<&Text>) -> Result<Vec<Query>> {
    let place = Text::standalone("the file", "its column");
    let condition = |text: &Text| Ok(text.with(Scope::reading(&program.columns).condition(text)?));
    let filter = filter.map(condition).transpose()?;
    let query = |of| Query::new(place.with(of), filter.clone(), MOST_CELLS_EACH / 16);
    Ok(of.into_iter().map(query).collect())
}

fn sampled(query: &Query, tally: &Tally) -> Option<Distribution> {
    let group = Table::new(tally, query.of.ty != Type::Real).ungrouped();
    let capped = tally.stopped.first().map_or(0, |stopped| stopped.count);
    let values = group.rows().iter().map(|row| (row.cell as f64, row.count as f64)).collect();
    let usual = || Bounds::around(USUAL.map(|level| group.quantile(level)));
    (group.samples > 0).then(|| Distribution {
        values,
        basis: Basis::Samples { samples: group.samples + capped, capped },
        usual: query.of.ty.is_number().then(usual),
        landmarks: Vec::new(),
    })
}

fn exact(law: &ExactDistribution) -> Option<Distribution> {
    let outcomes = law.groups.first().filter(|outcomes| !outcomes.values.is_empty())?;
    let stopped = law.stop.map_or(0.0, |stop| stop.share);
    let values: Vec<_> =
        outcomes.values.iter().map(|&(own, chance)| (own.value, chance.into())).collect();
    let usual = USUAL.map(|level| outcomes.estimate(Statistic::Quantile(level)).value);
    Some(Distribution {
        landmarks: landmarks(&values),
        values,
        basis: Basis::Exact { stopped },
        usual: Some(Bounds::around(usual.into_iter().flatten())),
    })
}
