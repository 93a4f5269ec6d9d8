//! Asking the sampler for distributions, in one form whether they are sampled or worked out.

use std::ops::Range;

use crate::block::Type;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::{Expr, Scope};
use crate::sampler::{Job, Law, MOST_CELLS_EACH, Program, Query, Sampler, Tallies};
use crate::source::Text;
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
}

/// One for each expression, which is `None` if the filter was never met. An exact program ignores `samples`.
pub fn distributions(
    program: &Program,
    of: Vec<Expr>,
    filter: Option<&Text>,
    samples: Range<u64>,
    sampler: &Sampler,
) -> Result<Vec<Option<Distribution>>> {
    let place = Text::standalone("the file", "its column");
    let condition = |text: &Text| Ok(text.with(Scope::reading(&program.columns).condition(text)?));
    let filter = filter.map(condition).transpose()?;
    let query = |of| Query::new(place.with(of), filter.clone(), MOST_CELLS_EACH / 16);
    let queries: Vec<Query> = of.into_iter().map(query).collect();
    let tally = |queries: &[Query]| -> Result<Tallies> {
        let mut tallies = [Tallies::default()];
        sampler.progress.aim("The model", samples.start, samples.end);
        sampler.tally(&[Job { program, queries, pairs: &[] }], samples.clone(), &mut tallies)?;
        let [tallies] = tallies;
        Ok(tallies)
    };
    let tallies = tally(&queries)?;

    if program.is_exact {
        let mut chance_of_filter = 1.0;
        if let Some(filter) = filter.clone() {
            let met = tally(&[Query::new(filter, None, 2)])?;
            chance_of_filter =
                met.laws[0].groups.first().map_or(0.0, |own| own.chance_of(1.0).into());
        }
        return Ok(tallies.laws.iter().map(|law| exact(law, chance_of_filter)).collect());
    }
    let sampled = |(query, tally): (&Query, _)| {
        let group = Table::new(tally, query.of.ty != Type::Real).ungrouped();
        (group.samples > 0).then(|| Distribution {
            values: group.rows().iter().map(|row| (row.cell as f64, row.count as f64)).collect(),
            basis: Basis::Samples { samples: group.samples, capped: tallies.capped },
            usual: query
                .of
                .ty
                .is_number()
                .then(|| Bounds::around(USUAL.map(|at| group.quantile(at)))),
        })
    };
    Ok(queries.iter().zip(&tallies.each).map(sampled).collect())
}

fn exact(law: &Law, chance_of_filter: f64) -> Option<Distribution> {
    let outcomes = law.groups.first()?;
    let stopped = if law.stopped > 0.0 { (law.stopped / chance_of_filter).min(1.0) } else { 0.0 };
    Some(Distribution {
        values: outcomes.values.iter().map(|&(value, chance)| (value, chance.into())).collect(),
        basis: Basis::Exact { stopped },
        usual: Some(Bounds::around(USUAL.map(|level| outcomes.quantile(level)))),
    })
}
