//! Checking a scenario against its model, and working out what to count.

use indexmap::IndexMap;

use super::view::Shown;
use crate::block::{Columns, Type};
use crate::error::{Error, Result};
use crate::expr::{Measure, Scope, Statistic, is_identifier};
use crate::games::{Built, Definition, Library, Prepared, Provenance};
use crate::names::as_label;
use crate::sampler::{Derived, MOST_CELLS, Program, Query};
use crate::scenario::{Question, Scenario, Setup, Stated, View};
use crate::source::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Results and distributions.
    Report,
    /// The results that a report would have, without the work for its distributions.
    Check,
    /// Results of a scenario that has no distributions, and so shares its confidence with none.
    Ask,
}

/// A scenario in which every name and type has been checked.
pub struct Plan<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) definition: &'static Definition,
    pub(super) purpose: Purpose,
    /// The scenario's own, then one for each different way in which claims adjust it.
    pub(super) runs: Vec<Run>,
    pub(super) asked: Vec<Asked<'a>>,
    pub(super) shown: Vec<Shown>,
}

pub struct Run {
    pub program: Program,
    pub provenance: Provenance,
    pub warnings: Vec<String>,
    pub(super) mishap: String,
    pub(super) queries: Vec<Query>,
    default_charts: Vec<View>,
}

pub(super) struct Asked<'a> {
    pub question: &'a Question,
    pub run: usize,
    pub query: usize,
    pub statistic: Statistic,
    pub stated: Option<Stated>,
    /// What the measured values are, for an axis.
    pub label: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn new(scenario: &'a Scenario, purpose: Purpose, library: &Library) -> Result<Self> {
        let definition = Definition::find(&scenario.model)?;
        let prepare = |setup: &Setup| Run::new(scenario, definition.prepare(setup, library)?);
        let mut runs = IndexMap::from([(scenario.setup.fingerprint(), prepare(&scenario.setup)?)]);

        let mut asked = Vec::new();
        for question in &scenario.questions {
            let claim = question.claim.as_ref();
            let setup = claim.map_or_else(
                || scenario.setup.clone(),
                |claim| scenario.setup.under(&claim.adjustments),
            );
            let run = match runs.get_index_of(&setup.fingerprint()) {
                Some(run) => run,
                None => {
                    runs.insert_full(
                        setup.fingerprint(),
                        prepare(&setup).map_err(|error| error.at(&question.measure.place))?,
                    )
                    .0
                }
            };
            let columns = &runs[run].program.columns;
            let Measure { statistic, of, given } = Measure::compile(&question.measure, columns)?;
            let label = of.as_column().map(|column| columns[column].label.clone());
            let needs_shape = matches!(statistic, Statistic::Sd | Statistic::Quantile(_));
            asked.push(Asked {
                question,
                run,
                query: runs[run].count(Query { of, filter: given, by: None, needs_shape }),
                statistic,
                stated: claim
                    .map(|claim| Stated::parse(&claim.is, claim.within.as_ref(), statistic))
                    .transpose()?,
                label,
            });
        }

        let base = &mut runs[0];
        let for_results = base.queries.len();
        let mut shown = if purpose == Purpose::Ask { Vec::new() } else { base.show(scenario)? };
        let cells: usize = runs
            .values()
            .flat_map(|run| &run.queries)
            .map(|query| query.groups() * query.cells())
            .sum();
        if cells > MOST_CELLS {
            return Err(Error::new("this scenario's distributions need more than the limit of 4,000,000 cells")
                .help("ask for fewer quantiles and charts of real numbers, or split `by` a column with fewer values"));
        }
        if purpose == Purpose::Check {
            runs[0].queries.truncate(for_results);
            shown.clear();
        }
        Ok(Self { scenario, definition, purpose, runs: runs.into_values().collect(), asked, shown })
    }

    pub fn base(&self) -> &Run {
        &self.runs[0]
    }
}

impl Run {
    fn new(
        scenario: &Scenario,
        Prepared { built, provenance, warnings }: Prepared,
    ) -> Result<Self> {
        let Built { model, mut columns, charts, mishap } = built;
        let derived =
            scenario.columns.iter().map(|(name, text)| derive(name, text, scenario, &mut columns));
        let derived = derived.collect::<Result<_>>()?;
        let program = Program { model, columns, derived, seed: scenario.seed };
        Ok(Self {
            program,
            provenance,
            warnings,
            mishap,
            queries: Vec::new(),
            default_charts: charts,
        })
    }

    /// The position of a query, which is added unless the same is already being counted.
    pub(super) fn count(&mut self, query: Query) -> usize {
        let known = self.queries.iter().position(|other| other.is_same(&query));
        known.unwrap_or_else(|| {
            self.queries.push(query);
            self.queries.len() - 1
        })
    }

    fn show(&mut self, scenario: &Scenario) -> Result<Vec<Shown>> {
        let charts = if scenario.charts.is_empty() {
            self.default_charts.clone()
        } else {
            scenario.charts.clone()
        };
        let views = charts
            .into_iter()
            .map(|view| (view, true))
            .chain(scenario.tables.iter().map(|view| (view.clone(), false)));
        views.map(|(view, is_chart)| Shown::new(view, is_chart, self)).collect()
    }
}

fn derive(name: &Text, text: &Text, scenario: &Scenario, columns: &mut Columns) -> Result<Derived> {
    if !is_identifier(name) {
        let error = name.error(format!("`{}` cannot be a column's name", name.value));
        return Err(
            error.help("a name has letters, digits and underscores, and starts with a letter")
        );
    } else if name.value == "sample" || columns.iter().any(|(_, column)| column.name == name.value)
    {
        return Err(name.error(format!("there is already a column called `{}`", name.value)));
    }
    let expr = Scope::column(name, columns).compile(text).map_err(|error| {
        let is_later = |(other, _): &(Text, Text)| {
            error.message() == format!("unknown column `{}`", other.value)
        };
        if scenario.columns.iter().any(is_later) {
            error.help("a column can use only those above it")
        } else {
            error
        }
    })?;
    if matches!(expr.ty, Type::Set(_)) {
        return Err(text
            .error("a derived column cannot be a set")
            .help("`has(traits, 'tough')` asks about one member"));
    }
    Ok(Derived {
        column: columns.add(name, &as_label(name), expr.ty.clone(), expr.bounds),
        expr: text.with(expr),
    })
}
