//! Sampling a plan until its claims are decided.

use std::collections::{BTreeMap, HashMap};

use super::cases::Case;
use super::distribution::Counts;
use super::lab::Gauge;
use super::plan::{Asked, Plan, Purpose};
use crate::error::Result;
use crate::expr::Statistic;
use crate::report::{Comparison, Findings};
use crate::sampler::{Sampler, Tallies, Witnesses};
use crate::scenario::Verdict;
use crate::stats::{Estimate, difference, judge};

pub const FIRST_LOOK: u64 = 1_000_000;

/// What a question came to in one case.
#[derive(Clone, Copy)]
pub struct Reading {
    pub estimate: Estimate,
    /// The base's estimate, and the difference from it.
    pub against_base: Option<(Estimate, Estimate)>,
    pub drawn: u64,
    pub witnesses: Witnesses,
    /// Whether samples that were stopped at a limit could have made it anything.
    pub is_cut_short: bool,
}

/// All that is kept of the samples.
#[derive(Default)]
pub struct Sampled {
    /// For each case that was sampled, its totals without its tallies.
    pub totals: BTreeMap<Case, Tallies>,
    /// By position among the results.
    pub readings: HashMap<usize, Reading>,
    /// Those that distributions show, by case and query.
    pub tallies: HashMap<(Case, usize), Counts>,
    pub comparisons: Vec<Comparison>,
    pub most_looks: usize,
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
    pub fn run(&self, sampler: &Sampler) -> Result<Findings> {
        let (alphas, mut sampled) = (self.alphas(), Sampled::default());
        let mut asked = vec![Vec::new(); self.cases.cohorts.len()];
        for (position, question) in self.asked.iter().enumerate() {
            asked[question.case.cohort].push(position);
        }
        for (cohort, asked) in asked.iter().enumerate() {
            self.sample(cohort, asked, &alphas, sampler, &mut sampled)?;
        }
        Ok(self.findings(sampled, &alphas))
    }

    fn alphas(&self) -> Alphas {
        let alpha = 1.0 - self.cases.lab.scenario.confidence;
        let (results, surveys, tables) = match self.purpose {
            Purpose::Ask => (1.0, 0.0, 0.0),
            Purpose::Report | Purpose::Check => (0.9, 0.0, 0.1),
            Purpose::Compare => (0.45, 0.45, 0.1),
        };
        // A claim's difference rests on an interval for the base that no other result has paid for.
        let intervals =
            |asked: &Asked| 1 + asked.base.map_or(0, |_| 1 + usize::from(asked.stated.is_some()));
        Alphas {
            result: alpha * results / self.asked.iter().map(intervals).sum::<usize>() as f64,
            survey: alpha * surveys
                / self.surveys.iter().map(|survey| survey.intervals).sum::<usize>() as f64,
            tables: alpha * tables,
        }
    }

    /// The sample counts at which the results may be looked at. They are fixed beforehand, and each
    /// has its share of the chance of error, so stopping at any of them is sound.
    fn looks(&self, has_claims: bool) -> Vec<u64> {
        let budget = self.cases.lab.budget();
        match self.cases.lab.scenario.samples {
            Some(samples) => vec![samples],
            None if !has_claims => vec![FIRST_LOOK],
            None => std::iter::successors(Some(FIRST_LOOK), |&last| {
                (last < budget).then(|| budget.min(2 * last))
            })
            .collect(),
        }
    }

    /// `asked` are the positions of the cohort's results.
    fn sample(
        &self,
        cohort: usize,
        asked: &[usize],
        alphas: &Alphas,
        sampler: &Sampler,
        sampled: &mut Sampled,
    ) -> Result<()> {
        let is_needed = |&case: &Case| {
            self.cases.get(case).is_ok_and(|run| {
                !run.queries.is_empty() || (cohort == 0 && self.cases.sweep.is_empty())
            })
        };
        let variants = self.cases.cohorts[cohort].runs.keys();
        let cases: Vec<Case> =
            variants.map(|&variant| Case { cohort, variant }).filter(is_needed).collect();
        if cases.is_empty() {
            return Ok(());
        }
        let jobs: Vec<_> = cases.iter().map(|&case| self.cases[case].job()).collect();
        let mut tallies = vec![Tallies::default(); cases.len()];
        let place = |case: Case| cases.binary_search(&case).expect("the case is being sampled");

        let looks = self.looks(asked.iter().any(|&position| self.asked[position].stated.is_some()));
        let (share, runs) = (1.0 / looks.len() as f64, cases.len() as u64);
        sampled.most_looks = sampled.most_looks.max(looks.len());
        for look in looks {
            let done = tallies[0].samples;
            sampler.progress.aim(&self.progress_title(cohort), done * runs, look * runs);
            sampler.tally(&jobs, done..look, &mut tallies)?;
            let mut is_decided = true;
            for &position in asked {
                let asked = &self.asked[position];
                if let Some(reading) =
                    self.read(asked, |case| &tallies[place(case)], alphas.result * share)
                {
                    is_decided &= reading.is_cut_short
                        || self.verdict(asked, &reading) != Some(Verdict::Inconclusive);
                    sampled.readings.insert(position, reading);
                }
            }
            if is_decided {
                break;
            }
        }

        for survey in self.surveys.iter().filter(|survey| survey.case.cohort == cohort) {
            let sides = [survey.case.base(), survey.case].map(|case| &tallies[place(case)]);
            sampled.comparisons.push(survey.compare(&self.cases, sides, alphas.survey * share));
        }
        let parts = self.shown.iter().flat_map(|shown| &shown.parts);
        for part in parts.filter(|part| part.case.cohort == cohort) {
            let own = &tallies[place(part.case)];
            let counts = match own.laws.get(part.query) {
                Some(law) => Counts::Exact(law.clone()),
                None => Counts::Sampled(own.each[part.query].clone()),
            };
            sampled.tallies.insert((part.case, part.query), counts);
        }
        let totals =
            |tallies| Tallies { each: Vec::new(), pairs: Vec::new(), laws: Vec::new(), ..tallies };
        sampled.totals.extend(cases.iter().copied().zip(tallies.into_iter().map(totals)));
        Ok(())
    }

    fn progress_title(&self, cohort: usize) -> String {
        match self.cases.cohorts[cohort].point {
            Some(point) => format!("Point {} of {}", point + 1, self.cases.sweep.points()),
            None => self.cases.lab.scenario.title.clone(),
        }
    }

    fn read<'t>(
        &self,
        asked: &Asked,
        tallies_of: impl Fn(Case) -> &'t Tallies,
        alpha: f64,
    ) -> Option<Reading> {
        let gauge = *asked.gauge.as_ref().ok()?;
        let (run, tallies) = (&self.cases[asked.case], tallies_of(asked.case));
        let estimate = run.read(gauge, tallies, alpha);
        let is_cut_short = |gauge: Gauge, tallies: &Tallies| match tallies.laws.get(gauge.query) {
            Some(law) => law.is_cut_short(gauge.statistic),
            None => tallies.capped > 0 && is_open_ended(gauge.statistic),
        };
        let mut is_open = is_cut_short(gauge, tallies);
        let against_base = asked.base.map(|(gauge, pair)| {
            let (base_run, base_tallies) =
                (&self.cases[asked.case.base()], tallies_of(asked.case.base()));
            if base_run.fingerprint == run.fingerprint {
                return (estimate, Estimate::exact(0.0, estimate.samples));
            }
            is_open |= is_cut_short(gauge, base_tallies);
            let base = base_run.read(gauge, base_tallies, alpha);
            if run.program.is_exact {
                return (base, estimate.exactly_less(&base));
            }
            let pair = (&run.pairs[pair], &tallies.pairs[pair]);
            (base, difference(asked.statistic, [&base, &estimate], pair, tallies.samples, alpha))
        });
        let witnesses =
            tallies.each.get(gauge.query).map(|tally| tally.witnesses).unwrap_or_default();
        Some(Reading {
            estimate,
            against_base,
            witnesses,
            drawn: tallies.samples,
            is_cut_short: is_open,
        })
    }

    /// The estimate that a claim is about.
    pub(super) fn subject(&self, asked: &Asked, reading: &Reading) -> Estimate {
        let claim = self.questions[asked.question].claim.as_ref();
        match reading.against_base {
            Some((_, difference)) if claim.is_some_and(|claim| claim.is_of_difference) => {
                difference
            }
            _ => reading.estimate,
        }
    }

    pub(super) fn verdict(&self, asked: &Asked, reading: &Reading) -> Option<Verdict> {
        asked.stated.map(|stated| match reading.is_cut_short {
            true => Verdict::Inconclusive,
            false => judge(stated, asked.statistic, &self.subject(asked, reading)),
        })
    }
}

/// One sample that was stopped at a limit could have moved a mean, a spread or a maximum by any amount.
fn is_open_ended(statistic: Statistic) -> bool {
    matches!(statistic, Statistic::Mean | Statistic::Sd | Statistic::Max | Statistic::Range)
}
