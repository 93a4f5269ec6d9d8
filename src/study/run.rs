//! Sampling a plan until its claims are decided.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::cases::{Case, Cases, RaisedCaps};
use super::context::Context;
use super::optional;
use super::outcome::Outcome;
use super::plan::{Plan, Purpose};
use super::prepared::PreparedCase;
use super::question::{Aim, PlannedQuestion};
use super::reading::Reading;
use super::view::Part;
use crate::base::error::Result;
use crate::expr::USUAL_CAP;
use crate::findings::Comparison;
use crate::sampler::{Counts, Job, Recording, Sampler, Totals};
use crate::stats::Evidence;

pub const FIRST_LOOK: u64 = 1_000_000;
/// Each cell of a table is counted by itself, so a look is left out if its samples times the cells of one
/// cohort would be more than this.
const MOST_CELL_SAMPLES: u64 = 4_000_000_000;
/// More variants than this take turns beside their base, so that their blocks stay in the cache.
const MOST_IN_STEP: usize = 8;
/// With fewer samples, planning a cohort twice can cost more than other workers save.
const LEAST_SHARED_SAMPLES: u64 = 100_000;

/// All that is kept of the samples.
#[derive(Default)]
pub struct Sampled {
    /// The totals of each case that was sampled.
    pub totals: BTreeMap<Case, Totals>,
    /// The reading of each result, by its position.
    pub readings: HashMap<usize, Reading>,
    /// What the distributions show, by case and query.
    pub evidence: HashMap<(Case, usize), Evidence>,
    pub comparisons: BTreeMap<Case, Comparison>,
    pub most_looks: usize,
}

/// How the chance of error is shared out.
pub struct Alphas {
    /// The share of each interval of a result, at all its looks together.
    result: f64,
    /// The share of each cell of a table that has rows and columns, likewise.
    cell: f64,
    /// The share of each interval of a comparison, likewise.
    comparison: f64,
    /// The share of all the cells of the distributions together.
    pub tables: f64,
}

impl Plan<'_> {
    /// Cohorts in which the usual cap turns out to matter are planned and sampled again with a higher one.
    pub fn run(&self) -> Result<Outcome> {
        let alphas = self.alphas();
        let mut results = vec![Vec::new(); self.cases.cohorts.len()];
        for (position, question) in self.results.iter().enumerate() {
            results[question.case.cohort].push(position);
        }
        let mut sampled = Sampled::default();
        let mut caps = self.caps_for_first_samples()?;
        // A higher cap widens the bounds, which can take a `by` past its limit. Then the plan stands.
        let replan = |caps: &RaisedCaps| {
            let cases = Cases::new(self.cases.context, caps.clone(), self.cases.is_exact);
            optional(cases.and_then(|cases| Self::of_cases(cases, self.purpose)))
        };
        let mut replanned = if caps.is_empty() { None } else { replan(&caps)? };
        let mut tapes = replanned.as_ref().unwrap_or(self).share_cohorts(&results, &alphas)?;
        let mut pending: Vec<usize> = (0..results.len()).collect();
        loop {
            let plan = replanned.as_ref().unwrap_or(self);
            for cohort in std::mem::take(&mut pending) {
                let sampler = self.cases.context.sampler.playing(tapes.remove(&cohort));
                let raised =
                    plan.sample(&sampler, cohort, &results[cohort], &alphas, &mut sampled)?;
                if !raised.is_empty() {
                    pending.push(cohort);
                    caps.extend(raised);
                }
            }
            let next = if pending.is_empty() { None } else { replan(&caps)? };
            match next {
                Some(next) => replanned = Some(next),
                None => return plan.outcome(sampled, &alphas),
            }
        }
    }

    /// Only tallies pass between workers, so enumerations are not shared.
    fn share_cohorts(&self, results: &[Vec<usize>], alphas: &Alphas) -> Result<Recording> {
        let Context { scenario, sampler, .. } = self.cases.context;
        let has_enough = scenario.samples.is_none_or(|samples| samples >= LEAST_SHARED_SAMPLES);
        let is_sampled = |cohort: &usize| {
            let first = self.cases_to_sample(*cohort).into_iter().next();
            has_enough && first.is_some_and(|case| !self.cases[case].program.is_exact)
        };
        let cohorts: Vec<usize> = (0..results.len()).filter(is_sampled).collect();
        sampler.share(&cohorts, |cohort| {
            let mut unused = Sampled::default();
            sampler.recording(|own| {
                self.sample(own, cohort, &results[cohort], alphas, &mut unused).map(drop)
            })
        })
    }

    fn caps_for_first_samples(&self) -> Result<RaisedCaps> {
        let mut caps = RaisedCaps::new();
        for (cohort, own) in self.cases.cohorts.iter().enumerate() {
            for (&variant, prepared) in &own.prepared {
                if let Ok(prepared) = prepared
                    && let Some(higher) = self.cases.context.with_cap_for_first(prepared)?
                {
                    caps.insert(Case { cohort, variant }, higher.raised_cap());
                }
            }
        }
        Ok(caps)
    }

    fn alphas(&self) -> Alphas {
        let alpha = 1.0 - self.cases.context.scenario.confidence;
        let (results, comparisons, tables) = match self.purpose {
            Purpose::Ask => (1.0, 0.0, 0.0),
            Purpose::Report | Purpose::Check => (0.9, 0.0, 0.1),
            Purpose::Compare => (0.45, 0.45, 0.1),
        };
        // A claim's difference rests on an interval for the base that no other result has paid for.
        let intervals = |planned: &PlannedQuestion| {
            1 + planned.base.as_ref().map_or(0, |_| 1 + usize::from(planned.claimed.is_some()))
        };
        let is_cell = |planned: &&PlannedQuestion| matches!(planned.aim, Aim::Digits(_));
        let (cells, others): (Vec<_>, Vec<_>) = self.results.iter().partition(is_cell);
        // A table and its chart show the same shares, so they get equal parts of what is left.
        let unused = if others.is_empty() { results } else { 0.0 };
        let tables = if cells.is_empty() { tables } else { (tables + unused) / 2.0 };
        Alphas {
            result: alpha * results / others.into_iter().map(intervals).sum::<usize>() as f64,
            cell: alpha * tables / cells.len() as f64,
            comparison: alpha * comparisons
                / self.comparisons.iter().map(|plan| plan.compared.intervals).sum::<usize>() as f64,
            tables: alpha * tables,
        }
    }

    /// The sample counts at which the results may be looked at. They are fixed beforehand, and each
    /// has its share of the chance of error, so stopping at any of them is sound.
    pub(super) fn looks(&self, members: &[&PreparedCase], may_go_on: bool) -> Vec<u64> {
        let slow = members
            .iter()
            .filter(|prepared| prepared.is_slow)
            .map(|prepared| prepared.usual_cap() / USUAL_CAP);
        let (first, budget) = match slow.max() {
            Some(slowness) => (FIRST_LOOK / u64::from(slowness), FIRST_LOOK),
            None => (FIRST_LOOK, self.cases.context.budget()),
        };
        match self.cases.context.scenario.samples {
            Some(samples) => vec![samples],
            None if !may_go_on => vec![first],
            None => growing_looks(first, 2, budget.max(first)).collect(),
        }
    }

    /// The samples choose among three caps, and a mean's interval depends on the cap. So the caps
    /// share the chance of error, as the looks do.
    fn share_of_cap(&self, members: &[&PreparedCase]) -> f64 {
        if members.iter().any(|prepared| prepared.usual_cap() > USUAL_CAP) {
            0.1
        } else if members.iter().any(|prepared| prepared.may_raise_cap) {
            0.8
        } else {
            1.0
        }
    }

    /// Samples a cohort, whose results are at the positions `results`. It gives the cases that need a
    /// higher cap.
    fn sample(
        &self,
        sampler: &Sampler,
        cohort: usize,
        results: &[usize],
        alphas: &Alphas,
        sampled: &mut Sampled,
    ) -> Result<RaisedCaps> {
        let context = &self.cases.context;
        let cases = self.cases_to_sample(cohort);
        let mut raised = RaisedCaps::new();
        if cases.is_empty() {
            return Ok(raised);
        }
        let members: Vec<&PreparedCase> = cases.iter().map(|&case| &self.cases[case]).collect();
        let mut counts = vec![Counts::default(); cases.len()];
        let place = |case: Case| cases.binary_search(&case).expect("the case is being sampled");

        let planned = || results.iter().map(|&position| &self.results[position]);
        let cells = planned().filter(|planned| planned.aim.needs_digits()).count() as u64;
        let mut looks =
            self.looks(&members, cells > 0 || planned().any(|own| own.claimed.is_some()));
        let first = looks[0];
        looks.retain(|&look| look == first || look.saturating_mul(cells) <= MOST_CELL_SAMPLES);
        let budget = looks[looks.len() - 1];
        let share = self.share_of_cap(&members) / looks.len() as f64;
        let title = self.progress_title(cohort);
        let mut settled = HashSet::new();
        // A table has many cells, and if one is past the budget of an enumeration, so are the others.
        let mut may_enumerate_cells = true;
        let mut tried_caps = HashSet::new();
        sampled.most_looks = sampled.most_looks.max(looks.len());
        for look in looks {
            let done = counts[0].samples();
            let programs = members.len() as u64;
            sampler.aim(&members[0].program, &title, done * programs..look * programs);
            self.count(sampler, &members, done..look, &mut counts)?;
            let is_first = done == 0 && !counts[0].is_complete();
            let mut wants_more = false;
            for &position in results {
                if settled.contains(&position) {
                    continue;
                }
                context.sampler.progress.checkpoint()?;
                let planned = &self.results[position];
                let counts_of = |case| &counts[place(case)];
                let alpha =
                    if matches!(planned.aim, Aim::Digits(_)) { alphas.cell } else { alphas.result };
                let Some(mut reading) = self.read(planned, counts_of, alpha * share) else {
                    continue;
                };
                let may_settle = match planned.aim.needs_digits() {
                    true => may_enumerate_cells && self.cases.allows_enumeration(planned.case),
                    false => context.scenario.samples.is_none(),
                };
                if is_first && may_settle {
                    match self.settle(planned, &reading)? {
                        Some(exact) => {
                            settled.insert(position);
                            reading = exact;
                        }
                        None => may_enumerate_cells &= !planned.aim.needs_digits(),
                    }
                }
                wants_more |= self.wants_more_samples(planned, &reading, budget);
                sampled.readings.insert(position, reading);
            }
            for ((&case, prepared), counts) in cases.iter().zip(&members).zip(&counts) {
                // The first block has been tried already.
                if let Some(block @ 1..) = counts.first_capped()
                    && counts.has_stopped_samples(prepared.deciding_queries())
                    && tried_caps.insert(case)
                    && let Some(higher) =
                        context.with_higher_cap(prepared, block, &prepared.looping_columns())?
                {
                    raised.insert(case, higher.raised_cap());
                }
            }
            if !wants_more || !raised.is_empty() {
                break;
            }
        }

        for plan in self.comparisons.iter().filter(|plan| plan.case.cohort == cohort) {
            context.sampler.progress.checkpoint()?;
            let counts_of = |case| &counts[place(case)];
            let comparison = plan.compare(&self.cases, counts_of, alphas.comparison * share);
            sampled.comparisons.insert(plan.case, comparison);
        }
        let parts = self.distributions.iter().flat_map(|planned| &planned.parts);
        for &Part { case, query, .. } in parts.filter(|part| part.case.cohort == cohort) {
            sampled
                .evidence
                .insert((case, query), self.cases[case].evidence(query, &counts[place(case)]));
        }
        sampled.totals.extend(cases.iter().copied().zip(counts.iter().map(Counts::totals)));
        Ok(raised)
    }

    /// The cases of a cohort that have something to count. The scenario's own are sampled even if
    /// they have not, unless there is a sweep, since a report says how many of their samples failed.
    fn cases_to_sample(&self, cohort: usize) -> Vec<Case> {
        let is_own = cohort == 0 && self.cases.sweep.is_empty();
        let is_needed = |&case: &Case| {
            self.cases.get(case).is_ok_and(|prepared| is_own || !prepared.queries.is_empty())
        };
        let variants = self.cases.cohorts[cohort].prepared.keys();
        variants.map(|&variant| Case { cohort, variant }).filter(is_needed).collect()
    }

    /// Adds `samples` to each case's counts. The first case is the base, and the others go beside it
    /// a few at a time, so that only their models need be in memory.
    fn count(
        &self,
        sampler: &Sampler,
        members: &[&PreparedCase],
        samples: Range<u64>,
        counts: &mut [Counts],
    ) -> Result<()> {
        let context = &self.cases.context;
        let base = members[0].rebuilt(context)?;
        for first in (1..members.len().max(2)).step_by(MOST_IN_STEP) {
            let variants = first..members.len().min(first + MOST_IN_STEP);
            let rebuilt =
                members[variants.clone()].iter().map(|prepared| prepared.rebuilt(context));
            let rebuilt = rebuilt.collect::<Result<Vec<_>>>()?;
            let programs = [&base].into_iter().chain(&rebuilt);
            let mut jobs: Vec<Job> = ([&members[0]].into_iter().chain(&members[variants.clone()]))
                .zip(programs)
                .map(|(prepared, own)| Job {
                    program: own.as_ref().unwrap_or(&prepared.program),
                    ..prepared.job()
                })
                .collect();
            // The base is counted once. After that, the counts before the variants' stand in for its own.
            let stand_in = (first > 1).then(|| std::mem::take(&mut counts[first - 1]));
            if stand_in.is_some() {
                jobs[0].queries = &[];
            }
            sampler.count(&jobs, samples.clone(), &mut counts[first - 1..variants.end])?;
            if let Some(own) = stand_in {
                counts[first - 1] = own;
            }
        }
        Ok(())
    }

    fn progress_title(&self, cohort: usize) -> String {
        match self.cases.cohorts[cohort].point {
            Some(point) => format!("Point {} of {}", point + 1, self.cases.sweep.points()),
            None => self.cases.context.scenario.title.clone(),
        }
    }
}

/// Numbers of samples that start at `first` and grow by `factor`, until they come to `most`.
pub(super) fn growing_looks(first: u64, factor: u64, most: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(first.min(most)), move |&last| {
        (last < most).then(|| most.min(factor * last))
    })
}
