//! What a question came to in one case: from the samples, or by enumeration where that settles it.

use super::cases::Case;
use super::plan::Plan;
use super::question::{Aim, PlannedQuestion};
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::findings::digits::Unit;
use crate::findings::even::Digits;
use crate::sampler::{Budget, Counts, Witnesses};
use crate::stats::{
    Caveat, ClaimedRange, Estimate, could_be_decided, is_out_of_reach, is_unproved, judge,
};

/// The decimals of a table's percentages for which samples are drawn, where none are asked for.
const SAMPLED_DECIMALS: i32 = 1;
/// A value on the edge between two figures would take samples without end. An interval that is this
/// share of the last digit is narrow enough for either.
const NEAR_EDGE: f64 = 1.0 / 3.0;

#[derive(Clone, Copy)]
pub struct Reading {
    pub estimate: Estimate,
    /// The base's estimate, and the difference from it.
    pub against_base: Option<(Estimate, Estimate)>,
    pub drawn: u64,
    /// `None` for a combined measure, which no one sample can refute.
    pub witnesses: Option<Witnesses>,
    /// What its claim says. "Exactly" says more of a value that is known in full.
    pub claimed: Option<ClaimedRange>,
}

impl Plan<'_> {
    pub(super) fn read<'t>(
        &self,
        planned: &PlannedQuestion,
        counts_of: impl Fn(Case) -> &'t Counts,
        alpha: f64,
    ) -> Option<Reading> {
        let measure = planned.measure.as_ref().ok()?;
        let prepared = &self.cases[planned.case];
        let counts = counts_of(planned.case);
        let own = prepared.estimate(measure, counts, alpha);
        let estimate = own.whole;
        let against_base = planned.base.as_ref().map(|(measure, pairs)| {
            if self.is_as_base(planned.case) {
                return (estimate, no_difference(&estimate));
            }
            let base = planned.case.base();
            let base = self.cases[base].estimate(measure, counts_of(base), alpha);
            (base.whole, prepared.difference([&base, &own], pairs, counts, alpha))
        });
        let witnesses = measure.single().map(|part| counts.witnesses(part.query));
        let reading =
            Reading { estimate, against_base, witnesses, drawn: counts.samples(), claimed: None };
        // Between whole numbers, samples can show equality as an enumeration does.
        let only = self.claimed_estimate(planned, &reading).interval.only_value();
        let is_whole =
            only.is_some_and(|value| value.fract() == 0.0) || prepared.is_always_whole(measure);
        let claimed = planned.claimed.map(|own| if is_whole { own.for_enumeration() } else { own });
        Some(Reading { claimed, ..reading })
    }

    fn is_as_base(&self, case: Case) -> bool {
        self.cases[case].fingerprint == self.cases[case.base()].fingerprint
    }

    /// The reading by enumeration, if the samples leave something open and that is cheap and does better.
    pub(super) fn settle(
        &self,
        planned: &PlannedQuestion,
        sampled: &Reading,
    ) -> Result<Option<Reading>> {
        let estimate = self.claimed_estimate(planned, sampled);
        let budget = match planned.claimed {
            _ if planned.aim.needs_digits() => Budget::FOR_CLAIM,
            Some(claimed) if is_unproved(claimed, planned.quantity, &estimate) => Budget::FOR_CLAIM,
            None if estimate.has_loose_bounds() || estimate.may_be_undefined() => {
                Budget::FOR_MEASURE
            }
            _ => return Ok(None),
        };
        let enumerate =
            |case: Case, measure| self.cases[case].enumerate(&self.cases.context, measure, budget);
        let Ok(measure) = &planned.measure else {
            return Ok(None);
        };
        let Some(estimate) = enumerate(planned.case, measure)? else {
            return Ok(None);
        };
        let against_base = match &planned.base {
            None => None,
            Some(_) if self.is_as_base(planned.case) => Some((estimate, no_difference(&estimate))),
            Some((measure, _)) => {
                let Some(base) = enumerate(planned.case.base(), measure)? else {
                    return Ok(None);
                };
                Some((base, estimate.exactly_less(&base)))
            }
        };
        Ok(self.if_better(planned, Reading { estimate, against_base, ..*sampled }, sampled))
    }

    /// The `exact` reading, if it says more than the `sampled` one.
    fn if_better(
        &self,
        planned: &PlannedQuestion,
        exact: Reading,
        sampled: &Reading,
    ) -> Option<Reading> {
        let Some(claimed) = planned.claimed else {
            return exact.estimate.exact.map(|_| exact);
        };
        if matches!(planned.aim, Aim::Cell(_)) && exact.estimate.exact.is_none() {
            return None;
        }
        // Where equality cannot be proved, "exactly" keeps the band that it has in a sample.
        let strict = Reading { claimed: Some(claimed.for_enumeration()), ..exact };
        let is_decided = |own: &Reading| self.verdict(planned, own) != Some(Verdict::Inconclusive);
        [strict, exact].into_iter().find(is_decided).or_else(|| {
            // A value on the very edge of its band, or an impossible condition, defeats samples too.
            (!is_decided(sampled) && self.claimed_estimate(planned, &exact).stopped().is_none())
                .then_some(exact)
        })
    }

    /// The estimate that a claim is about.
    pub(super) fn claimed_estimate(
        &self,
        planned: &PlannedQuestion,
        reading: &Reading,
    ) -> Estimate {
        let claim = self.questions[planned.question].claim.as_ref();
        match reading.against_base {
            Some((_, difference)) if claim.is_some_and(|claim| claim.is_of_difference) => {
                difference
            }
            _ => reading.estimate,
        }
    }

    pub(super) fn verdict(&self, planned: &PlannedQuestion, reading: &Reading) -> Option<Verdict> {
        Some(judge(reading.claimed?, planned.quantity, &self.claimed_estimate(planned, reading)))
    }

    /// Whether samples up to the `budget` may decide a claim that is still open, or earn a cell its digits.
    pub(super) fn wants_more_samples(
        &self,
        planned: &PlannedQuestion,
        reading: &Reading,
        budget: u64,
    ) -> bool {
        match &planned.aim {
            Aim::Digits(decimals) => lacks_digits(planned, reading, *decimals, budget),
            Aim::Cell(figure) if self.verdict(planned, reading) == Some(Verdict::Refuted) => {
                figure.wants_more_samples(&reading.estimate)
            }
            _ => self.may_be_decided(planned, reading, budget),
        }
    }

    fn may_be_decided(&self, planned: &PlannedQuestion, reading: &Reading, budget: u64) -> bool {
        let is_open =
            |_: &ClaimedRange| self.verdict(planned, reading) == Some(Verdict::Inconclusive);
        let Some(claimed) = reading.claimed.filter(is_open) else {
            return false;
        };
        let estimate = self.claimed_estimate(planned, reading);
        let times = 10.0 * budget as f64 / reading.drawn as f64;
        could_be_decided(claimed, planned.quantity, &estimate)
            && !is_out_of_reach(claimed, planned.quantity, &estimate, times)
    }
}

/// Whether a cell's last digit is in doubt, where the `budget` could earn that digit.
fn lacks_digits(
    planned: &PlannedQuestion,
    reading: &Reading,
    decimals: Option<i32>,
    budget: u64,
) -> bool {
    let Estimate { value, interval, caveat, extremes, .. } = reading.estimate;
    let unit = Unit::of(planned.quantity);
    let wanted = decimals.or((unit != Unit::Number).then_some(SAMPLED_DECIMALS));
    let Some(wanted) = wanted.filter(|_| value.is_some() && extremes.is_none()) else {
        return false;
    };
    // What was stopped stays as uncertain however much is drawn.
    let floor =
        if let Some(Caveat::Stopped { spread, .. }) = caveat { spread.width() } else { 0.0 };
    let narrowest = floor.max(interval.width() * (reading.drawn as f64 / budget as f64).sqrt());
    let all = (0..=wanted).rev().map(|decimals| Digits { unit, decimals });
    all.into_iter().find(|digits| narrowest <= digits.step()).is_some_and(|digits| {
        !digits.are_settled_by(interval) && interval.width() > floor + NEAR_EDGE * digits.step()
    })
}

/// The difference between two setups that are the same. A measure that has no value has none either.
fn no_difference(estimate: &Estimate) -> Estimate {
    if estimate.value.is_some() || estimate.exact.is_some() {
        let rests_on_ending = estimate.rests_on_ending;
        Estimate { rests_on_ending, ..Estimate::exact(0.0, estimate.samples) }
    } else {
        Estimate { method: estimate.method, ..Estimate::NONE }
    }
}
