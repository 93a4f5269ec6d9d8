//! Checking a scenario against its model, and working out what to count.

use itertools::Itertools;

use super::cases::{Case, Cases, RaisedCaps};
use super::comparison::ComparisonPlan;
use super::context::Context;
use super::distribution::most_rows;
use super::optional;
use super::plot::PlannedPlot;
use super::prepared::PreparedCase;
use super::question::{BYTES_A_RESULT, PlannedQuestion};
use super::table::{Layout, PlannedTable, PlannedTableClaim};
use super::view::{PlannedDistribution, dimension_named};
use crate::base::block::Type;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::number::count;
use crate::expr::Scope;
use crate::findings::grid::MOST_ACROSS;
use crate::sampler::{Budget, ExactDistribution, MOST_CELLS, Query, Stop};
use crate::scenario::{Question, View, WantedTable};
use crate::stats::ClaimedRange;

/// About what a distribution's row takes on its way through a report and its JSON.
const BYTES_A_ROW: u64 = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Results and distributions.
    Report,
    /// The results that a report would have, without the work for its distributions.
    Check,
    /// Results of a scenario that has no distributions, and so shares its confidence with none.
    Ask,
    /// A report that also looks for changes in every column.
    Compare,
}

/// A scenario in which every name and type has been checked.
pub struct Plan<'a> {
    pub(super) cases: Cases<'a>,
    pub(super) purpose: Purpose,
    /// The scenario's questions, then the measures that only its charts name, then its tables' cells.
    pub(super) questions: Vec<Question>,
    /// Each question in each of its cases, in the order of the results.
    pub(super) results: Vec<PlannedQuestion>,
    pub(super) distributions: Vec<PlannedDistribution>,
    pub(super) plots: Vec<PlannedPlot>,
    pub(super) comparisons: Vec<ComparisonPlan>,
    pub(super) tables: Vec<PlannedTable>,
    pub(super) table_claims: Vec<PlannedTableClaim>,
}

impl<'a> Plan<'a> {
    /// A table or a formula needs more digits than samples give cheaply. So a scenario that has one,
    /// and does not say how to measure, is enumerated if all of it can be within a small budget.
    pub fn new(context: Context<'a>, purpose: Purpose) -> Result<Self> {
        let scenario = context.scenario;
        let has_formula = |question: &Question| {
            question.claim.as_ref().is_some_and(|claim| !ClaimedRange::is_readable(&claim.is))
        };
        let needs_digits = scenario.wanted_tables.len() + scenario.table_claims.len() > 0
            || scenario.questions.iter().any(has_formula);
        let is_free = scenario.samples.is_none() && scenario.setup.exact.is_none();
        let build =
            |is_exact| Self::of_cases(Cases::new(context, RaisedCaps::new(), is_exact)?, purpose);
        if needs_digits
            && is_free
            && purpose != Purpose::Compare
            && let Some(plan) = optional(build(true))?
        {
            return Ok(plan);
        }
        build(false)
    }

    pub(super) fn of_cases(cases: Cases<'a>, purpose: Purpose) -> Result<Self> {
        let scenario = cases.context.scenario;
        let mut plan = Self {
            cases,
            purpose,
            questions: scenario.questions.clone(),
            results: Vec::new(),
            distributions: Vec::new(),
            plots: Vec::new(),
            comparisons: Vec::new(),
            tables: Vec::new(),
            table_claims: Vec::new(),
        };
        let layout = |wanted: &WantedTable| Ok((wanted.clone(), Layout::new(wanted, &plan.cases)?));
        let layouts = scenario.wanted_tables.iter().map(layout).collect::<Result<Vec<_>>>()?;
        let views = if purpose == Purpose::Ask { Vec::new() } else { plan.views(&layouts) };
        let (measures, distributions): (Vec<_>, Vec<_>) =
            views.into_iter().partition(|(view, _)| view.is_measure);
        for (view, is_chart) in measures {
            plan.plots.push(PlannedPlot::new(view, is_chart, &plan.cases, &mut plan.questions)?);
        }
        (0..plan.questions.len()).try_for_each(|question| plan.ask(question))?;
        for table in &scenario.table_claims {
            let planned = PlannedTableClaim::new(table, &mut plan)?;
            plan.table_claims.push(planned);
        }
        let has_results = !plan.results.is_empty();
        for (wanted, layout) in layouts.into_iter().chain(plan.layouts_of_views()?) {
            let planned = PlannedTable::new(wanted, layout, &mut plan)?;
            plan.tables.push(planned);
        }
        plan.results.sort_by_key(|planned| planned.case.variant);

        plan.all_prepared().for_each(|prepared| prepared.for_results = prepared.queries.len());
        for (view, is_chart) in distributions {
            let mut planned = PlannedDistribution::new(view, is_chart, &mut plan.cases)?;
            planned.is_in_table = plan.is_in_table(&planned.view, !planned.dimensions.is_empty());
            plan.distributions.push(planned);
        }
        plan.require_room()?;
        if plan.cases.is_exact {
            plan.require_cheap_enumeration()?;
        }
        if purpose == Purpose::Check {
            // A table's cells decide how many samples the results get, so they stay if there are any.
            if !has_results {
                plan.results.clear();
                plan.all_prepared().for_each(|prepared| prepared.for_results = 0);
            }
            plan.all_prepared()
                .for_each(|prepared| prepared.queries.truncate(prepared.for_results));
            plan.distributions.clear();
            plan.plots.clear();
            plan.tables.clear();
        } else if purpose == Purpose::Compare {
            plan.comparisons = ComparisonPlan::of_all(&mut plan.cases)?;
            plan.all_prepared().for_each(|prepared| prepared.for_results = prepared.queries.len());
        }
        plan.require_memory()?;
        Ok(plan)
    }

    /// The scenario as it is written.
    pub fn own(&self) -> Result<&PreparedCase> {
        self.cases.get(Case::OWN)
    }

    fn all_prepared(&mut self) -> impl Iterator<Item = &mut PreparedCase> {
        let all = self.cases.cohorts.iter_mut().flat_map(|cohort| cohort.prepared.values_mut());
        all.flatten().map(|prepared| &mut **prepared)
    }

    /// Each view, with whether it is a chart. With no chart named, each table gets the one that shows it.
    fn views(&self, layouts: &[(WantedTable, Layout)]) -> Vec<(View, bool)> {
        let scenario = self.cases.context.scenario;
        let usual = &self.cases[self.cases.reference(0)].default_charts;
        let swept = self.cases.sweep.first_key();
        let measures = self.questions.iter().filter(|question| question.claim.is_none());
        let of_measures = measures
            .filter(|_| swept.is_some())
            .map(|question| View { is_measure: true, ..View::of(question.measure.clone()) });
        let of_tables = layouts.iter().flat_map(|(_, layout)| &layout.views).cloned().collect_vec();
        let is_new = |view: &View| of_tables.iter().all(|own| *own.of != *view.of);
        let mut charts = match swept {
            _ if !scenario.charts.is_empty() => scenario.charts.clone(),
            _ if !layouts.is_empty() => {
                of_tables.iter().cloned().chain(of_measures.filter(is_new)).collect()
            }
            None if self.purpose == Purpose::Compare || !scenario.table_claims.is_empty() => {
                Vec::new()
            }
            None => usual.clone(),
            Some(_) => of_measures.collect(),
        };
        if let Some(swept) = swept.filter(|_| charts.is_empty() && !scenario.has_views()) {
            charts.extend(usual.first().map(|view| View { by: Some(swept), ..view.clone() }));
        }
        let tables = scenario.tables.iter().map(|view| (view.clone(), false));
        charts.into_iter().map(|view| (view, true)).chain(tables).collect()
    }

    /// A table `of` a category `by` the cases is also planned with rows and columns, where that can make
    /// its figures exact. Its distribution stays as it was sampled.
    fn layouts_of_views(&self) -> Result<Vec<(WantedTable, Layout)>> {
        let scenario = self.cases.context.scenario;
        let own = &self.cases[self.cases.reference(0)];
        let mut layouts = Vec::new();
        for view in scenario
            .tables
            .iter()
            .filter(|_| scenario.setup.exact.is_none() && !self.cases.is_exact)
        {
            let (Some(by), Ok(of)) =
                (&view.by, Scope::reading(&own.program.columns).compile(&view.of))
            else {
                continue;
            };
            let is_category = matches!(&of.ty, Type::Category(names) if names.len() <= MOST_ACROSS);
            let has_exact_values = own.program.model.is_some()
                && ExactDistribution::exists(&own.program, &Query::new(view.of.with(of), None, 2));
            if is_category && has_exact_values && dimension_named(by, &self.cases)?.is_some() {
                let wanted = WantedTable::of_view(view, by);
                layouts.extend(
                    optional(Layout::new(&wanted, &self.cases))?.map(|layout| (wanted, layout)),
                );
            }
        }
        Ok(layouts)
    }

    pub(super) fn is_in_table(&self, view: &View, is_by_case: bool) -> bool {
        self.tables.iter().any(|table| table.layout.covers(view, is_by_case))
    }

    /// Fails unless all that is counted can be followed to its end within the budget for a claim.
    fn require_cheap_enumeration(&self) -> Result<()> {
        let context = &self.cases.context;
        let all = self.cases.cohorts.iter().flat_map(|cohort| cohort.prepared.values()).flatten();
        for prepared in all.filter(|prepared| prepared.program.is_exact) {
            let rebuilt = prepared.rebuilt(context)?;
            let program = rebuilt.as_ref().unwrap_or(&prepared.program);
            for query in &prepared.queries {
                let exact = ExactDistribution::of(
                    program,
                    query,
                    Budget::FOR_CLAIM,
                    context.sampler.progress,
                )?;
                if exact.stop.is_some_and(Stop::is_noticeable) {
                    return Err(Error::limit("a loop was not followed to its end"));
                }
            }
        }
        Ok(())
    }

    fn require_memory(&self) -> Result<()> {
        let rows_of = |planned: &PlannedDistribution| {
            let queries =
                planned.parts.iter().map(|part| &self.cases[part.case].queries[part.query]);
            queries.map(|query| (query.groups() * most_rows(planned, query)) as u64).sum::<u64>()
        };
        let rows: u64 = self.distributions.iter().map(rows_of).sum();
        memory::require(rows * BYTES_A_ROW + self.results.len() as u64 * BYTES_A_RESULT, || {
            format!("up to {} rows of charts and tables", count(rows))
        })
        .map_err(|error| {
            error.help("ask for fewer of them, give them fewer `bins`, or sweep fewer values")
        })
    }

    /// A cohort's tallies are dropped once they are read, unless a distribution shows them.
    fn require_room(&self) -> Result<()> {
        let cells = |query: &Query| query.groups() as u64 * query.cells() as u64;
        let parts = self.distributions.iter().flat_map(|planned| &planned.parts);
        let kept: u64 = parts.map(|part| cells(&self.cases[part.case].queries[part.query])).sum();
        let at_once = self.cases.cohorts.iter().map(|cohort| {
            let all = cohort.prepared.values().flatten();
            all.flat_map(|prepared| &prepared.queries).map(cells).sum::<u64>()
        });
        if at_once.chain([kept]).any(|cells| cells > MOST_CELLS as u64) {
            let limit = count(MOST_CELLS as u64);
            return Err(Error::new(format!(
                "this scenario's distributions need more than the limit of {limit} cells"
            ))
            .help(
                "ask for fewer quantiles and charts of real numbers, or split `by` a column \
                 with fewer values",
            ));
        }
        Ok(())
    }
}
