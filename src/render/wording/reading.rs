//! An estimate in words, with what is known about its uncertainty and why that is no smaller.

use crate::base::bounds::Bounds;
use crate::base::number::{count, decimal, decimals_for, plain};
use crate::base::verdict::Verdict;
use crate::expr::{Quantity, Statistic};
use crate::findings::digits::{
    EXACT_DIGITS, TO_NARROW, Unit, at_most_one_in, earned, exactness, were_stopped, write_caveat,
    write_interval,
};
use crate::findings::{Answer, Estimate, Judgement};
use crate::stats::{Caveat, ClaimedRange, Extremes, Method, compare};

impl Answer {
    /// The estimate, and what is known about its uncertainty.
    pub(in crate::render) fn reading(&self) -> (String, String) {
        let estimate = &self.estimate;
        let Some(value) = estimate.value else {
            return self.without_value();
        };
        let (text, mut uncertainty) = match estimate.extremes {
            Some(extremes) => self.extreme(extremes),
            None => {
                write_caveat(estimate, self.unit()).unwrap_or_else(|| self.plain_reading(value))
            }
        };
        if estimate.samples < self.drawn && estimate.method != Method::Exact {
            let which = if self.is_combined() { " the rarest condition" } else { "" };
            uncertainty += &format!("; {} samples matched{which}", count(estimate.samples));
        }
        (text, uncertainty)
    }

    /// What its claim is about, to stand with no interval: in three digits, or in more if those would
    /// agree with the claim, or in fewer if the interval does not settle them.
    pub(in crate::render) fn in_a_sentence(&self) -> String {
        let Estimate { value, interval, extremes, .. } = self.estimate;
        let is_plain = extremes.is_none() && self.claimed_change().is_none();
        let (Some(value), Some(claim), true) = (value, &self.claim, is_plain) else {
            return self.measured().0;
        };
        let unit = self.unit();
        let is_telling = |digits: &i32| {
            let [low, high] =
                [interval.low, interval.high].map(|end| unit.significant(end, *digits));
            let decimals = decimals_for(value, *digits).max(0);
            let rounded = decimal(decimal(value, decimals).round(), -decimals);
            low == high && (rounded == value || !claim.range.span().contains(rounded))
        };
        let digits = (3..=EXACT_DIGITS).chain([2, 1]).find(is_telling);
        digits.map_or_else(
            || self.measured().0,
            |digits| unit.significant(value, digits) + unit.suffix(),
        )
    }

    fn is_combined(&self) -> bool {
        matches!(self.quantity, Quantity::Combined(_))
    }

    fn without_value(&self) -> (String, String) {
        let Estimate { method, samples, caveat, .. } = self.estimate;
        if let Some(tiny) = self.estimate.tiny() {
            return (tiny, "exact, to the digits shown".to_owned());
        } else if let Some(reason) = &self.blank {
            return ("blank".to_owned(), reason.clone());
        }
        let reason = match (caveat, samples) {
            (Some(Caveat::Stopped { .. }), _) => "it rests on what was stopped at a limit",
            (Some(Caveat::Rounding), _) => "the arithmetic runs out",
            (Some(Caveat::ZeroDivisor), _) if method == Method::Exact => "it divides by zero",
            (Some(Caveat::ZeroDivisor), _) => "its divisor could be zero",
            (Some(Caveat::OutsideDomain), _) if method == Method::Exact => {
                "a root, power or logarithm in it has no value"
            }
            (Some(Caveat::OutsideDomain), _) => {
                "a root, power or logarithm in it could have no value"
            }
            (_, 0) if method == Method::Exact => "the condition is impossible",
            (_, 0) => "no sample met the condition",
            (_, 1) => "one sample is too few",
            _ => "the values are too large or too small to compute with",
        };
        ("unknown".to_owned(), reason.to_owned())
    }

    fn extreme(&self, extremes: Extremes) -> (String, String) {
        // Seven digits, or as many as tell the two ends apart.
        let apart = decimals_for(extremes.seen.width(), 3) - decimals_for(extremes.seen.high, 1);
        let decimals = apart.clamp(6, 10) as usize;
        let show = |end: f64| match end.abs() {
            _ if end.fract() == 0.0 => plain(end),
            ..1e-15 => format!("{end:.3e}"),
            _ => plain(format!("{end:.decimals$e}").parse().unwrap_or(end)),
        };
        let Bounds { low, high } = extremes.seen;
        let (seen, side) = match self.quantity {
            Quantity::Single(Statistic::Min) => (show(low), "lower"),
            Quantity::Single(Statistic::Max) => (show(high), "higher"),
            _ => (format!("{} to {}", show(low), show(high)), "past either end"),
        };
        let uncertainty = match self.estimate.caveat {
            Some(Caveat::Stopped { share, .. }) => {
                let seen = match self.quantity {
                    Quantity::Single(Statistic::Min) => format!("at most {seen}"),
                    _ => format!("at least {seen}"),
                };
                return (seen, format!("{}, and could have ended {side}", were_stopped(share)));
            }
            Some(_) => format!("the arithmetic cannot tell whether anything lies {side}"),
            None if self.estimate.interval.width() == 0.0 => {
                format!("the model allows nothing {side}")
            }
            None => format!(
                "the chance of anything {side} is below {}",
                at_most_one_in(extremes.chance_beyond)
            ),
        };
        (seen, uncertainty)
    }

    fn plain_reading(&self, value: f64) -> (String, String) {
        let (Estimate { interval, method, exact, .. }, unit) = (self.estimate, self.unit());
        let is_share = unit == Unit::Share;
        let in_full = || unit.significant(value, self.digits_of_certain(value)) + unit.suffix();
        match exact {
            Some(_) if is_share && value == 0.0 => {
                ("impossible".to_owned(), "exactly 0".to_owned())
            }
            Some(_) if is_share && value == 1.0 => {
                ("certain".to_owned(), "exactly 100%".to_owned())
            }
            Some(exact) => (in_full(), exactness(value, exact, unit)),
            None if interval.map(f64::abs).high < 1e-300 && interval.width() > 0.0 => {
                (format!("{value:.2e}"), format!("{:e} to {:e}", interval.low, interval.high))
            }
            // Arithmetic can leave an interval that is no more than the rounding of floats.
            None if self.is_combined()
                && 0.0 < interval.width()
                && interval.width() < 1e-12 * value.abs() =>
            {
                let text = if is_share && value == 1.0 {
                    unit.significant(value.next_down(), EXACT_DIGITS)
                } else {
                    in_full()
                };
                (text, "the interval is narrower than these digits".to_owned())
            }
            None if is_share && interval == Bounds::exactly(0.0) => {
                ("impossible".to_owned(), "the model rules it out".to_owned())
            }
            None if is_share && interval == Bounds::exactly(1.0) => {
                ("certain".to_owned(), "the model allows nothing else".to_owned())
            }
            None if is_share && value == 0.0 => (
                "not seen".to_owned(),
                format!("the chance is below {}", at_most_one_in(interval.high)),
            ),
            None if is_share && value == 1.0 => (
                "every time".to_owned(),
                format!(
                    "the chance of an exception is below {}",
                    at_most_one_in(1.0 - interval.low)
                ),
            ),
            None if interval.width() == 0.0 => {
                let why = if method == Method::EmpiricalBernstein {
                    "the same in every sample"
                } else {
                    "the interval is this one value"
                };
                (in_full(), why.to_owned())
            }
            None => {
                let decimals = self.decimals(value);
                let suffix = unit.suffix();
                (
                    unit.write(value, decimals) + suffix,
                    write_interval(interval, decimals, unit) + suffix,
                )
            }
        }
    }

    fn decimals(&self, value: f64) -> i32 {
        let interval = self.estimate.interval;
        let is_whole =
            [value, interval.low, interval.high].iter().all(|number| number.fract() == 0.0);
        // A quantile is one of the values, and rounding 95 to 100 would name one that never occurred.
        let fewest = if matches!(self.quantity, Quantity::Single(Statistic::Quantile(_))) {
            0
        } else {
            i32::MIN
        };
        let most = if is_whole { 0 } else { i32::MAX };
        let least = earned(value, interval, self.unit()).max(fewest).min(most);
        if self.claimed_change().is_some() { least } else { self.true_to_verdict(interval, least) }
    }

    /// As many as an enumerated value gets, and more only where those would contradict the verdict.
    fn digits_of_certain(&self, value: f64) -> i32 {
        const MOST: i32 = f64::DIGITS as i32;
        let Some(Judgement { range: ClaimedRange::Band(band), verdict, .. }) = self.claim else {
            return EXACT_DIGITS;
        };
        let rounded = |digits: i32| format!("{value:.*e}", digits as usize - 1).parse();
        let agrees = |value: f64| compare(band, Bounds::exactly(value)) == verdict;
        (EXACT_DIGITS..MOST)
            .find(|&digits| rounded(digits).is_ok_and(agrees))
            .unwrap_or(EXACT_DIGITS)
    }
}

impl Judgement {
    /// What it would take to settle an inconclusive claim.
    pub(in crate::render) fn advice(&self, answer: &Answer) -> Option<String> {
        if self.verdict != Verdict::Inconclusive {
            return None;
        }
        let estimate = answer.claimed_change().unwrap_or(&answer.estimate);
        let advice = match (self.samples_needed, estimate.caveat) {
            (Some(needed @ ..=1_000_000_000_000), _) => {
                let or = if estimate.has_loose_bounds() {
                    ", or fewer with tighter bounds from `clamp` or a loop's `cap`"
                } else {
                    ""
                };
                let needed = count(needed);
                return Some(format!(
                    "About {needed} samples would decide it if the estimate holds{or}."
                ));
            }
            (None, Some(Caveat::Stopped { .. })) => {
                "No number of samples would decide it. If it is a loop that does end, give it a higher `cap`."
            }
            (_, Some(Caveat::ZeroDivisor | Caveat::OutsideDomain))
                if estimate.method == Method::Exact =>
            {
                "The measure has no value, so nothing can be true of it."
            }
            (_, Some(Caveat::ZeroDivisor | Caveat::OutsideDomain)) => {
                "The measure may have no value. If it has one, more samples or --exact can show that."
            }
            _ if estimate.method == Method::NormalApproximate => {
                "An approximate interval decides nothing. `clamp` would give the values a bound."
            }
            (_, Some(Caveat::LooseBounds { .. })) => TO_NARROW,
            _ if estimate.method == Method::Exact => match (estimate.exact, estimate.caveat) {
                (None, None) => return None,
                _ if self.range.span().width() == 0.0 => {
                    "It agrees as far as the arithmetic goes, which cannot prove the two \
                     equal. Claim its digits, without \"exactly\"."
                }
                _ => {
                    "The value is too near the edge of the band for the arithmetic to tell its side."
                }
            },
            _ if estimate.value.is_none() => "The condition may be impossible.",
            _ if answer.is_combined() => {
                "The value may lie on the edge of the band, or rest on a `min` or a `max` that \
                 samples cannot settle. --exact can tell, where the model has it."
            }
            _ if estimate.extremes.is_some() => {
                "The model's bounds allow it, and samples cannot show that it is impossible. \
                 --exact can, where the model has it."
            }
            _ => {
                "The value lies on or very near the edge of the band, so more samples may never decide it."
            }
        };
        Some(advice.to_owned())
    }
}
