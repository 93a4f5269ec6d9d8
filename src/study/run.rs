//! Sampling a plan until its claims are decided.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::cases::{Case, RaisedCaps};
use super::context::PreparedCase;
use super::distribution::Counts;
use super::outcome::Outcome;
use super::plan::{Plan, PlannedQuestion, Purpose};
use super::reading::Reading;
use crate::base::error::Result;
use crate::expr::USUAL_CAP;
use crate::findings::Comparison;
use crate::sampler::{Job, Sampler, Stop, Tallies, Tally};

const FIRST_LOOK: u64 = 1_000_000;
/// More variants than this take turns beside their base, so that their blocks stay in the cache.
const MOST_IN_STEP: usize = 8;

/// All that is kept of the samples.
#[derive(Default)]
pub struct Sampled {
    /// For each case that was sampled.
    pub totals: BTreeMap<Case, Totals>,
    /// By position among the results.
    pub readings: HashMap<usize, Reading>,
    /// Those that distributions show, by case and query.
    pub tallies: HashMap<(Case, usize), Counts>,
    pub comparisons: BTreeMap<Case, Comparison>,
    pub most_looks: usize,
}

pub struct Totals {
    pub samples: u64,
    pub failed: u64,
    pub capped: u64,
    /// In an enumeration, the stop that matters most to any query.
    pub stop: Option<Stop>,
}

/// How the chance of error is shared out.
pub struct Alphas {
    /// For each interval of a result, at all its looks together.
    result: f64,
    /// For each interval of a survey, likewise.
    survey: f64,
    /// For all the cells of the distributions together.
    pub tables: f64,
}

impl Plan<'_> {
    /// Cohorts in which the usual cap turns out to matter are planned and sampled again with a higher one.
    pub fn run(&self, sampler: &Sampler) -> Result<Outcome> {
        let alphas = self.alphas();
        let mut asked = vec![Vec::new(); self.cases.cohorts.len()];
        for (position, question) in self.asked.iter().enumerate() {
            asked[question.case.cohort].push(position);
        }
        let mut sampled = Sampled::default();
        let mut caps = self.caps_for_first_samples()?;
        // A higher cap widens the bounds, which can take a `by` past its limit. Then the plan stands.
        let replan = |caps: &RaisedCaps| {
            Self::with_caps(self.cases.context, self.purpose, caps.clone()).ok()
        };
        let mut replanned = if caps.is_empty() { None } else { replan(&caps) };
        let mut pending: Vec<usize> = (0..asked.len()).collect();
        loop {
            let plan = replanned.as_ref().unwrap_or(self);
            for cohort in std::mem::take(&mut pending) {
                let raised = plan.sample(cohort, &asked[cohort], &alphas, sampler, &mut sampled)?;
                if !raised.is_empty() {
                    pending.push(cohort);
                    caps.extend(raised);
                }
            }
            match if pending.is_empty() { None } else { replan(&caps) } {
                Some(next) => replanned = Some(next),
                None => return Ok(plan.outcome(sampled, &alphas)),
            }
        }
    }

    fn caps_for_first_samples(&self) -> Result<RaisedCaps> {
        let mut caps = RaisedCaps::new();
        for (cohort, own) in self.cases.cohorts.iter().enumerate() {
            for (&variant, run) in &own.runs {
                if let Ok(run) = run
                    && run.is_capped_at_once
                    && run.does_cap_matter()
                    && let Some(higher) = self.cases.context.with_higher_cap(run, 0)?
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
        let intervals = |asked: &PlannedQuestion| {
            1 + asked.base.map_or(0, |_| 1 + usize::from(asked.stated.is_some()))
        };
        Alphas {
            result: alpha * results / self.asked.iter().map(intervals).sum::<usize>() as f64,
            survey: alpha * comparisons
                / self.comparisons.iter().map(|survey| survey.intervals).sum::<usize>() as f64,
            tables: alpha * tables,
        }
    }

    /// The sample counts at which the results may be looked at. They are fixed beforehand, and each
    /// has its share of the chance of error, so stopping at any of them is sound.
    pub(super) fn looks(&self, runs: &[&PreparedCase], has_claims: bool) -> Vec<u64> {
        let slow = runs.iter().filter(|run| run.is_slow).map(|run| run.usual_cap() / USUAL_CAP);
        let (first, budget) = match slow.max() {
            Some(slowness) => (FIRST_LOOK / u64::from(slowness), FIRST_LOOK),
            None => (FIRST_LOOK, self.cases.context.budget()),
        };
        match self.cases.context.scenario.samples {
            Some(samples) => vec![samples],
            None if !has_claims => vec![first],
            None => std::iter::successors(Some(first), |&last| {
                (last < budget).then(|| budget.min(2 * last))
            })
            .collect(),
        }
    }

    /// The samples choose among three caps, and a mean's interval depends on the cap. So the caps
    /// share the chance of error, as the looks do.
    fn share_of_cap(&self, runs: &[&PreparedCase]) -> f64 {
        match runs.iter().any(|run| run.usual_cap() > USUAL_CAP) {
            true => 0.1,
            false if self.cases.context.may_raise_cap() => 0.8,
            false => 1.0,
        }
    }

    /// `asked` are the positions of the cohort's results. It gives the cases that need a higher cap.
    fn sample(
        &self,
        cohort: usize,
        asked: &[usize],
        alphas: &Alphas,
        sampler: &Sampler,
        sampled: &mut Sampled,
    ) -> Result<RaisedCaps> {
        let is_needed = |&case: &Case| {
            self.cases.get(case).is_ok_and(|run| {
                !run.queries.is_empty() || (cohort == 0 && self.cases.sweep.is_empty())
            })
        };
        let variants = self.cases.cohorts[cohort].runs.keys();
        let cases: Vec<Case> =
            variants.map(|&variant| Case { cohort, variant }).filter(is_needed).collect();
        let mut raised = RaisedCaps::new();
        if cases.is_empty() {
            return Ok(raised);
        }
        let runs: Vec<&PreparedCase> = cases.iter().map(|&case| &self.cases[case]).collect();
        let mut tallies = vec![Tallies::default(); cases.len()];
        let place = |case: Case| cases.binary_search(&case).expect("the case is being sampled");

        let has_claims = asked.iter().any(|&position| self.asked[position].stated.is_some());
        let looks = self.looks(&runs, has_claims);
        let budget = looks[looks.len() - 1];
        let share = self.share_of_cap(&runs) / looks.len() as f64;
        let may_settle = self.cases.context.scenario.samples.is_none() && !runs[0].program.is_exact;
        let mut settled = HashSet::new();
        let mut tried_caps = HashSet::new();
        sampled.most_looks = sampled.most_looks.max(looks.len());
        for look in looks {
            let (done, count) = (tallies[0].samples, runs.len() as u64);
            sampler.progress.aim(&self.progress_title(cohort), done * count, look * count);
            self.tally(&runs, done..look, &mut tallies, sampler)?;
            let mut wants_more = false;
            for &position in asked {
                let asked = &self.asked[position];
                let tallies_of = |case| &tallies[place(case)];
                let Some(mut reading) = self.read(asked, tallies_of, alphas.result * share) else {
                    continue;
                };
                if settled.contains(&position) {
                    continue;
                } else if may_settle
                    && done == 0
                    && let Some(exact) = self.settle(asked, &reading)
                {
                    settled.insert(position);
                    reading = exact;
                }
                wants_more |= self.wants_more_samples(asked, &reading, budget);
                sampled.readings.insert(position, reading);
            }
            for ((&case, run), own) in cases.iter().zip(&runs).zip(&tallies) {
                let matters =
                    own.each.iter().take(run.deciding_queries().end).any(Tally::has_stopped);
                // The first block has been tried already.
                if let Some(block @ 1..) = own.first_capped
                    && matters
                    && tried_caps.insert(case)
                    && let Some(higher) = self.cases.context.with_higher_cap(run, block)?
                {
                    raised.insert(case, higher.raised_cap());
                }
            }
            if !wants_more || !raised.is_empty() {
                break;
            }
        }

        for survey in self.comparisons.iter().filter(|survey| survey.case.cohort == cohort) {
            let sides = [survey.case.base(), survey.case].map(|case| &tallies[place(case)]);
            let comparison = survey.compare(&self.cases, sides, alphas.survey * share);
            sampled.comparisons.insert(survey.case, comparison);
        }
        let parts = self.shown.iter().flat_map(|shown| &shown.parts);
        for part in parts.filter(|part| part.case.cohort == cohort) {
            let (run, own) = (&self.cases[part.case], &tallies[place(part.case)]);
            let counts = match own.laws.get(part.query) {
                Some(law) => Counts::Exact(law.clone()),
                None => {
                    let tally = own.each[part.query].clone();
                    let stopped = run.stopped_in(&run.queries[part.query], &tally);
                    Counts::Sampled(tally, stopped)
                }
            };
            sampled.tallies.insert((part.case, part.query), counts);
        }
        for (&case, Tallies { samples, failed, capped, laws, .. }) in cases.iter().zip(tallies) {
            let stops = laws.iter().filter_map(|law| law.stop);
            let stop = stops.max_by(|a, b| a.share.total_cmp(&b.share));
            sampled.totals.insert(case, Totals { samples, failed, capped, stop });
        }
        Ok(raised)
    }

    /// Adds `samples` to each run's tallies. The first run is the base, and the others go beside it
    /// a few at a time, so that only their models need be in memory.
    fn tally(
        &self,
        runs: &[&PreparedCase],
        samples: Range<u64>,
        tallies: &mut [Tallies],
        sampler: &Sampler,
    ) -> Result<()> {
        let context = &self.cases.context;
        let base = runs[0].rebuilt(context)?;
        for first in (1..runs.len().max(2)).step_by(MOST_IN_STEP) {
            let variants = first..runs.len().min(first + MOST_IN_STEP);
            let rebuilt = runs[variants.clone()].iter().map(|run| run.rebuilt(context));
            let rebuilt = rebuilt.collect::<Result<Vec<_>>>()?;
            let programs = [&base].into_iter().chain(&rebuilt);
            let mut jobs: Vec<Job> = ([&runs[0]].into_iter().chain(&runs[variants.clone()]))
                .zip(programs)
                .map(|(run, own)| Job {
                    program: own.as_ref().unwrap_or(&run.program),
                    ..run.job()
                })
                .collect();
            // The base is counted once. After that, the tallies before the variants' stand in for its own.
            let stand_in = (first > 1).then(|| std::mem::take(&mut tallies[first - 1]));
            if stand_in.is_some() {
                jobs[0].queries = &[];
            }
            sampler.tally(&jobs, samples.clone(), &mut tallies[first - 1..variants.end])?;
            if let Some(own) = stand_in {
                tallies[first - 1] = own;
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
