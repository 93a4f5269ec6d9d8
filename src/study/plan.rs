//! Checking a scenario against its model, and working out what to count.

use super::cases::{Case, Cases, RaisedCaps};
use super::comparison::ComparisonPlan;
use super::context::Context;
use super::distribution::most_rows;
use super::measure::CompiledMeasure;
use super::plot::PlannedPlot;
use super::prepared::PreparedCase;
use super::view::PlannedDistribution;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::names::Names;
use crate::base::number::count;
use crate::expr::Quantity;
use crate::sampler::{MOST_CELLS, Query};
use crate::scenario::{Claim, Question, View};
use crate::stats::ClaimedRange;

const MOST_RESULTS: usize = 1_000_000;
/// About what a result and a distribution's row take on their way through a report and its JSON.
const BYTES_A_RESULT: usize = 6_000;
const BYTES_A_ROW: usize = 1_000;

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
    /// The scenario's questions, then the measures that only its charts and tables name.
    pub(super) questions: Vec<Question>,
    /// Each question in each of its cases, in the order of the results.
    pub(super) results: Vec<PlannedQuestion>,
    pub(super) distributions: Vec<PlannedDistribution>,
    pub(super) plots: Vec<PlannedPlot>,
    pub(super) comparisons: Vec<ComparisonPlan>,
}

/// A question in one case.
pub(super) struct PlannedQuestion {
    pub question: usize,
    pub case: Case,
    pub quantity: Quantity,
    pub claimed: Option<ClaimedRange>,
    /// The measure as its case counts it, or else why the result is blank.
    pub measure: Result<CompiledMeasure>,
    /// The same measure in the base, and the positions of their parts' pairs.
    pub base: Option<(CompiledMeasure, Vec<usize>)>,
}

impl<'a> Plan<'a> {
    pub fn new(context: Context<'a>, purpose: Purpose) -> Result<Self> {
        Self::with_caps(context, purpose, RaisedCaps::new())
    }

    pub(super) fn with_caps(
        context: Context<'a>,
        purpose: Purpose,
        caps: RaisedCaps,
    ) -> Result<Self> {
        let mut plan = Self {
            cases: Cases::new(context, caps)?,
            purpose,
            questions: context.scenario.questions.clone(),
            results: Vec::new(),
            distributions: Vec::new(),
            plots: Vec::new(),
            comparisons: Vec::new(),
        };
        let views = if purpose == Purpose::Ask { Vec::new() } else { plan.views() };
        let (measures, distributions): (Vec<_>, Vec<_>) =
            views.into_iter().partition(|(view, _)| view.is_measure);
        for (view, is_chart) in measures {
            plan.plots.push(PlannedPlot::new(view, is_chart, &plan.cases, &mut plan.questions)?);
        }
        (0..plan.questions.len()).try_for_each(|question| plan.ask(question))?;
        plan.results.sort_by_key(|planned| planned.case.variant);

        plan.all_prepared().for_each(|prepared| prepared.for_results = prepared.queries.len());
        for (view, is_chart) in distributions {
            plan.distributions.push(PlannedDistribution::new(view, is_chart, &mut plan.cases)?);
        }
        plan.require_room()?;
        if purpose == Purpose::Check {
            plan.all_prepared()
                .for_each(|prepared| prepared.queries.truncate(prepared.for_results));
            plan.distributions.clear();
            plan.plots.clear();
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

    /// Each view, with whether it is a chart.
    fn views(&self) -> Vec<(View, bool)> {
        let scenario = self.cases.context.scenario;
        let usual = &self.cases[self.cases.reference(0)].default_charts;
        let measures = self.questions.iter().filter(|question| question.claim.is_none());
        let mut charts = match scenario.sweep.first() {
            _ if !scenario.charts.is_empty() => scenario.charts.clone(),
            None if self.purpose == Purpose::Compare => Vec::new(),
            None => usual.clone(),
            Some(_) => measures
                .map(|question| View { is_measure: true, ..View::of(question.measure.clone()) })
                .collect(),
        };
        if let Some(swept) =
            scenario.sweep.first().filter(|_| charts.len() + scenario.tables.len() == 0)
        {
            charts.extend(
                usual.first().map(|view| View { by: Some(swept.key.clone()), ..view.clone() }),
            );
        }
        let tables = scenario.tables.iter().map(|view| (view.clone(), false));
        charts.into_iter().map(|view| (view, true)).chain(tables).collect()
    }

    fn ask(&mut self, question: usize) -> Result<()> {
        let Question { measure: text, claim, .. } = &self.questions[question].clone();
        let cases = match claim {
            Some(claim) => self.cases_of(claim).map_err(|error| match error.place() {
                Some(_) => {
                    error.help(format!("this is in the run of the claim \"{}\"", claim.says))
                }
                None => error.at(&text.place),
            })?,
            None => self.cases.grid(),
        };
        let results = self.results.len() + cases.len();
        if results > MOST_RESULTS {
            let limit = count(MOST_RESULTS as u64);
            return Err(
                text.error(format!("the measures times the cases are over the limit of {limit}"))
            );
        }
        memory::require(results * BYTES_A_RESULT, || format!("{} results", count(results as u64)))
            .map_err(|error| {
                error.at(&text.place).help("ask fewer measures, or sweep fewer values")
            })?;
        let context = self.cases.context;
        let compile = |prepared: &mut PreparedCase| prepared.compile_measure(&context, text);
        let measures = self.cases.in_each(&cases, compile)?;
        let quantities = measures.iter().flatten().map(|measure| measure.quantity);
        let quantity = quantities.reduce(Quantity::joined).expect("one case has it");
        let read = |Claim { is, within, is_of_difference, .. }: &Claim| {
            if *is_of_difference {
                ClaimedRange::parse_difference(is, within.as_ref(), quantity)
            } else {
                ClaimedRange::parse(is, within.as_ref(), quantity)
            }
        };
        let claimed = claim.as_ref().map(read).transpose()?;

        for (case, measure) in cases.into_iter().zip(measures) {
            let is_exact = self.cases.get(case).is_ok_and(|prepared| prepared.program.is_exact);
            let claimed =
                claimed.map(|claimed| if is_exact { claimed.for_enumeration() } else { claimed });
            let mut planned =
                PlannedQuestion { question, case, quantity, claimed, measure, base: None };
            if let (Ok(own), 1..) = (&planned.measure, case.variant) {
                match self.cases.get_mut(case.base()).and_then(compile) {
                    Ok(base) => {
                        let queries = self.cases[case.base()].queries_of(&base);
                        planned.base = Some((base, self.cases[case].pair_parts(&queries, own)));
                    }
                    Err(error) if claim.as_ref().is_some_and(|claim| claim.is_of_difference) => {
                        planned.measure = Err(error.help("a difference needs it in the base too"));
                    }
                    Err(_) => {}
                }
            }
            // A claim that silently went unjudged would guard nothing.
            match (claim, &planned.measure) {
                (Some(claim), Err(error)) if !claim.at_every_point => return Err(error.clone()),
                (Some(_), Err(_)) => {}
                _ => self.results.push(planned),
            }
        }
        match self.results.last() {
            Some(last) if last.question == question => Ok(()),
            _ => Err(text.error("the base and this variant have it at no point of the sweep")),
        }
    }

    fn cases_of(&mut self, claim: &Claim) -> Result<Vec<Case>> {
        let cases = &mut self.cases;
        let mut names: Names =
            (0..cases.variants()).map(|index| cases.variant_name(index)).collect();
        names.alias(0, "base");
        let variant = match &claim.variant {
            Some(name) => names.find("variant", name)?,
            None => usize::from(claim.is_of_difference && cases.variants() == 2),
        };
        if claim.is_of_difference && variant == 0 {
            return Err(claim
                .is
                .error("a `difference` is that of a variant from the base")
                .help("add a [[variant]], and give its name as this claim's `variant`"));
        } else if claim.at_every_point && cases.sweep.is_empty() {
            return Err(claim.is.error("`at_every_point` needs a [sweep]"));
        }
        let mut chosen = vec![Case { variant, ..Case::OWN }];
        if claim.at_every_point {
            chosen = cases.grid();
            chosen.retain(|&case| case.variant == variant && cases.get(case).is_ok());
        }
        chosen.into_iter().map(|case| cases.adjusted(case, &claim.adjustments)).collect()
    }

    fn require_memory(&self) -> Result<()> {
        let rows_of = |planned: &PlannedDistribution| {
            let queries =
                planned.parts.iter().map(|part| &self.cases[part.case].queries[part.query]);
            queries.map(|query| query.groups() * most_rows(planned, query)).sum::<usize>()
        };
        let rows: usize = self.distributions.iter().map(rows_of).sum();
        memory::require(rows * BYTES_A_ROW + self.results.len() * BYTES_A_RESULT, || {
            format!("up to {} rows of charts and tables", count(rows as u64))
        })
        .map_err(|error| {
            error.help("ask for fewer of them, give them fewer `bins`, or sweep fewer values")
        })
    }

    /// A cohort's tallies are dropped once they are read, unless a distribution shows them.
    fn require_room(&self) -> Result<()> {
        let cells = |query: &Query| query.groups() * query.cells();
        let parts = self.distributions.iter().flat_map(|planned| &planned.parts);
        let kept: usize = parts.map(|part| cells(&self.cases[part.case].queries[part.query])).sum();
        let at_once = self.cases.cohorts.iter().map(|cohort| {
            let all = cohort.prepared.values().flatten();
            all.flat_map(|prepared| &prepared.queries).map(cells).sum::<usize>()
        });
        if at_once.chain([kept]).any(|cells| cells > MOST_CELLS) {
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
