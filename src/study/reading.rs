//! What a question came to in one case: from the samples, or by enumeration where that settles it.

use super::cases::Case;
use super::plan::{Plan, PlannedQuestion};
use crate::base::verdict::Verdict;
use crate::sampler::{Budget, Tallies, Witnesses};
use crate::stats::ClaimedRange;
use crate::stats::{Estimate, could_be_decided, difference, is_out_of_reach, is_unproved, judge};

#[derive(Clone, Copy)]
pub struct Reading {
    pub estimate: Estimate,
    /// The base's estimate, and the difference from it.
    pub against_base: Option<(Estimate, Estimate)>,
    pub drawn: u64,
    pub witnesses: Witnesses,
    /// What its claim says. "Exactly" says more of a value that is known in full.
    pub stated: Option<ClaimedRange>,
}

impl Plan<'_> {
    pub(super) fn read<'t>(
        &self,
        asked: &PlannedQuestion,
        tallies_of: impl Fn(Case) -> &'t Tallies,
        alpha: f64,
    ) -> Option<Reading> {
        let gauge = *asked.gauge.as_ref().ok()?;
        let (run, tallies) = (&self.cases[asked.case], tallies_of(asked.case));
        let estimate = run.read(gauge, tallies, alpha);
        let against_base = asked.base.map(|(gauge, pair)| {
            if self.is_as_base(asked.case) {
                return (estimate, no_difference(&estimate));
            }
            let base = asked.case.base();
            let base = self.cases[base].read(gauge, tallies_of(base), alpha);
            if run.program.is_exact {
                return (base, estimate.exactly_less(&base));
            }
            let pair = (&run.pairs[pair], &tallies.pairs[pair]);
            (base, difference(asked.statistic, [&base, &estimate], pair, tallies.samples, alpha))
        });
        let witnesses =
            tallies.each.get(gauge.query).map(|tally| tally.witnesses).unwrap_or_default();
        let reading =
            Reading { estimate, against_base, witnesses, drawn: tallies.samples, stated: None };
        // Between whole numbers, samples can show equality as an enumeration does.
        let only = self.subject(asked, &reading).interval.only_value();
        let is_whole = only.is_some_and(|value| value.fract() == 0.0) || run.is_always_whole(gauge);
        let stated = asked.stated.map(|own| if is_whole { own.for_enumeration() } else { own });
        Some(Reading { stated, ..reading })
    }

    fn is_as_base(&self, case: Case) -> bool {
        self.cases[case].fingerprint == self.cases[case.base()].fingerprint
    }

    /// The reading by enumeration, if the samples leave something open and that is cheap and does better.
    pub(super) fn settle(&self, asked: &PlannedQuestion, sampled: &Reading) -> Option<Reading> {
        let subject = self.subject(asked, sampled);
        let budget = match asked.stated {
            Some(stated) if is_unproved(stated, asked.statistic, &subject) => Budget::FOR_CLAIM,
            None if subject.has_loose_bounds() => Budget::FOR_MEASURE,
            _ => return None,
        };
        let enumerate =
            |case: Case, gauge| self.cases[case].enumerate(&self.cases.context, gauge, budget);
        let estimate = enumerate(asked.case, *asked.gauge.as_ref().ok()?)?;
        let against_base = match asked.base {
            None => None,
            Some(_) if self.is_as_base(asked.case) => Some((estimate, no_difference(&estimate))),
            Some((gauge, _)) => {
                let base = enumerate(asked.case.base(), gauge)?;
                Some((base, estimate.exactly_less(&base)))
            }
        };
        let exact = Reading { estimate, against_base, ..*sampled };
        let Some(stated) = asked.stated else {
            return estimate.exact.map(|_| exact);
        };
        // Where equality cannot be proved, "exactly" keeps the band that it has in a sample.
        let strict = Reading { stated: Some(stated.for_enumeration()), ..exact };
        let is_decided = |own: &Reading| self.verdict(asked, own) != Some(Verdict::Inconclusive);
        [strict, exact].into_iter().find(is_decided).or_else(|| {
            // A value on the very edge of its band, or an impossible condition, defeats samples too.
            (!is_decided(sampled) && self.subject(asked, &exact).stopped().is_none())
                .then_some(exact)
        })
    }

    /// The estimate that a claim is about.
    pub(super) fn subject(&self, asked: &PlannedQuestion, reading: &Reading) -> Estimate {
        let claim = self.questions[asked.question].claim.as_ref();
        match reading.against_base {
            Some((_, difference)) if claim.is_some_and(|claim| claim.is_of_difference) => {
                difference
            }
            _ => reading.estimate,
        }
    }

    pub(super) fn verdict(&self, asked: &PlannedQuestion, reading: &Reading) -> Option<Verdict> {
        Some(judge(reading.stated?, asked.statistic, &self.subject(asked, reading)))
    }

    /// Whether samples up to the `budget` may decide a claim that is still open.
    pub(super) fn wants_more_samples(
        &self,
        asked: &PlannedQuestion,
        reading: &Reading,
        budget: u64,
    ) -> bool {
        let is_open =
            |_: &ClaimedRange| self.verdict(asked, reading) == Some(Verdict::Inconclusive);
        let Some(stated) = reading.stated.filter(is_open) else {
            return false;
        };
        let subject = self.subject(asked, reading);
        let times = 10.0 * budget as f64 / reading.drawn as f64;
        could_be_decided(stated, asked.statistic, &subject)
            && !is_out_of_reach(stated, asked.statistic, &subject, times)
    }
}

/// Between two setups that are the same. A measure that has no value has no difference either.
fn no_difference(estimate: &Estimate) -> Estimate {
    if estimate.value.is_some() || estimate.exact.is_some() {
        let rests_on_ending = estimate.rests_on_ending;
        Estimate { rests_on_ending, ..Estimate::exact(0.0, estimate.samples) }
    } else {
        Estimate { method: estimate.method, ..Estimate::NONE }
    }
}
