//! Checking a scenario against its model, and working out what to count.

use super::cases::{Case, Cases, RaisedCaps};
use super::comparison::ComparisonPlan;
use super::context::{CompiledMeasure, Context, PreparedCase};
use super::distribution::most_rows;
use super::view::{PlannedDistribution, PlannedPlot};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::names::Names;
use crate::base::number::count;
use crate::expr::Statistic;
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
    /// The scenario's, then the measures that only its charts and tables name.
    pub(super) questions: Vec<Question>,
    /// In the order of the results.
    pub(super) asked: Vec<PlannedQuestion>,
    pub(super) shown: Vec<PlannedDistribution>,
    pub(super) plotted: Vec<PlannedPlot>,
    pub(super) comparisons: Vec<ComparisonPlan>,
}

/// A question in one case.
pub(super) struct PlannedQuestion {
    pub question: usize,
    pub case: Case,
    pub statistic: Statistic,
    pub stated: Option<ClaimedRange>,
    /// An error is why the result is blank.
    pub gauge: Result<CompiledMeasure>,
    /// The same measure in the base, and the position of their pair.
    pub base: Option<(CompiledMeasure, usize)>,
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
            asked: Vec::new(),
            shown: Vec::new(),
            plotted: Vec::new(),
            comparisons: Vec::new(),
        };
        let views = if purpose == Purpose::Ask { Vec::new() } else { plan.views() };
        let (measures, distributions): (Vec<_>, Vec<_>) =
            views.into_iter().partition(|(view, _)| view.is_measure);
        for (view, is_chart) in measures {
            plan.plotted.push(PlannedPlot::new(view, is_chart, &plan.cases, &mut plan.questions)?);
        }
        (0..plan.questions.len()).try_for_each(|question| plan.ask(question))?;
        plan.asked.sort_by_key(|asked| asked.case.variant);

        plan.runs().for_each(|run| run.for_results = run.queries.len());
        for (view, is_chart) in distributions {
            plan.shown.push(PlannedDistribution::new(view, is_chart, &mut plan.cases)?);
        }
        plan.require_room()?;
        if purpose == Purpose::Check {
            plan.runs().for_each(|run| run.queries.truncate(run.for_results));
            (plan.shown, plan.plotted) = Default::default();
        } else if purpose == Purpose::Compare {
            plan.comparisons = ComparisonPlan::of_all(&mut plan.cases)?;
            plan.runs().for_each(|run| run.for_results = run.queries.len());
        }
        plan.require_memory()?;
        Ok(plan)
    }

    /// The scenario as it is written.
    pub fn own(&self) -> Result<&PreparedCase> {
        self.cases.get(Case::OWN)
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut PreparedCase> {
        let runs = self.cases.cohorts.iter_mut().flat_map(|cohort| cohort.runs.values_mut());
        runs.flatten().map(|run| &mut **run)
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
        let Question { measure, claim, .. } = &self.questions[question].clone();
        let cases = match claim {
            Some(claim) => self.cases_of(claim).map_err(|error| match error.place() {
                Some(_) => {
                    error.help(format!("this is in the run of the claim \"{}\"", claim.says))
                }
                None => error.at(&measure.place),
            })?,
            None => self.cases.grid(),
        };
        if self.asked.len() + cases.len() > MOST_RESULTS {
            return Err(
                measure.error("the measures times the cases are over the limit of 1,000,000")
            );
        }
        let results = self.asked.len() + cases.len();
        memory::require(results * BYTES_A_RESULT, || format!("{} results", count(results as u64)))
            .map_err(|error| {
                error.at(&measure.place).help("ask fewer measures, or sweep fewer values")
            })?;
        let gauges = self.cases.in_each(&cases, |run| run.gauge(measure))?;
        let statistic = gauges.iter().flatten().next().expect("one case has it").statistic;
        let read = |Claim { is, within, is_of_difference, .. }: &Claim| match is_of_difference {
            true => ClaimedRange::parse_difference(is, within.as_ref(), statistic),
            false => ClaimedRange::parse(is, within.as_ref(), statistic),
        };
        let stated = claim.as_ref().map(read).transpose()?;

        for (case, gauge) in cases.into_iter().zip(gauges) {
            let is_exact = self.cases.get(case).is_ok_and(|run| run.program.is_exact);
            let stated =
                stated.map(|stated| if is_exact { stated.for_enumeration() } else { stated });
            let mut asked =
                PlannedQuestion { question, case, statistic, stated, gauge, base: None };
            if let (Ok(own), 1..) = (&asked.gauge, case.variant) {
                match self.cases.get_mut(case.base()).and_then(|base| base.gauge(measure)) {
                    Ok(base) => {
                        let query = self.cases[case.base()].queries[base.query].clone();
                        asked.base = Some((base, self.cases[case].pair(&query, own.query)));
                    }
                    Err(error) if claim.as_ref().is_some_and(|claim| claim.is_of_difference) => {
                        asked.gauge = Err(error.help("a difference needs it in the base too"));
                    }
                    Err(_) => {}
                }
            }
            // A claim that silently went unjudged would guard nothing.
            match (claim, &asked.gauge) {
                (Some(claim), Err(error)) if !claim.at_every_point => return Err(error.clone()),
                (Some(_), Err(_)) => {}
                _ => self.asked.push(asked),
            }
        }
        match self.asked.last() {
            Some(last) if last.question == question => Ok(()),
            _ => Err(measure.error("the base and this variant have it at no point of the sweep")),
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
        let rows_of = |shown: &PlannedDistribution| {
            let queries = shown.parts.iter().map(|part| &self.cases[part.case].queries[part.query]);
            queries.map(|query| query.groups() * most_rows(shown, query)).sum::<usize>()
        };
        let rows: usize = self.shown.iter().map(rows_of).sum();
        memory::require(rows * BYTES_A_ROW + self.asked.len() * BYTES_A_RESULT, || {
            format!("up to {} rows of charts and tables", count(rows as u64))
        })
        .map_err(|error| {
            error.help("ask for fewer of them, give them fewer `bins`, or sweep fewer values")
        })
    }

    /// A cohort's tallies are dropped once they are read, unless a distribution shows them.
    fn require_room(&self) -> Result<()> {
        let cells = |query: &Query| query.groups() * query.cells();
        let parts = self.shown.iter().flat_map(|shown| &shown.parts);
        let kept: usize = parts.map(|part| cells(&self.cases[part.case].queries[part.query])).sum();
        let at_once = self.cases.cohorts.iter().map(|cohort| {
            cohort.runs.values().flatten().flat_map(|run| &run.queries).map(cells).sum::<usize>()
        });
        if at_once.chain([kept]).any(|cells| cells > MOST_CELLS) {
            return Err(Error::new("this scenario's distributions need more than the limit of 4,000,000 cells")
                .help("ask for fewer quantiles and charts of real numbers, or split `by` a column with fewer values"));
        }
        Ok(())
    }
}
