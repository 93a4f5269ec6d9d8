//! Statistics of a distribution that was enumerated, but for what a loop left over.

use std::cmp::Ordering;

use super::estimate::{Caveat, Estimate, Extremes, Method};
use super::stopped::{chance_within, over_endings, shift_of_variance};
use crate::base::bounds::Bounds;
use crate::base::rational::{Ball, Rational, Tracked};
use crate::expr::Statistic;
use crate::sampler::{ExactDistribution, Outcomes, Remainder};

/// A value with this many sure digits is known to more than are shown.
const SURE_DIGITS: i32 = 8;
/// A remainder that cannot move this many digits is lost in a float's own rounding.
const UNMOVED_DIGITS: f64 = 13.0;
/// A remainder with a smaller share, which no run of samples could meet, is taken to go on ending as
/// it has been. Without that, no loop that can go on for ever would have a mean.
const UNSAMPLED: f64 = 1e-12;

impl Estimate {
    pub(super) const UNKNOWN: Self = Self { method: Method::Exact, ..Self::NONE };

    pub fn of_rational(value: Rational) -> Self {
        let value = value.polished();
        let size = value.size();
        let float = f64::from(value);
        if !float.is_finite() {
            Self::UNKNOWN
        } else if size.digits() < SURE_DIGITS {
            Self::between(size.sign().map_or(0.0, |_| float), size.bounds(), Caveat::Rounding)
        } else if float.is_normal() || value.is_zero() {
            Self { exact: Some(value), ..Self::exact(float, 0) }
        } else {
            let least =
                if size.bounds().low < 0.0 { -f64::MIN_POSITIVE } else { f64::MIN_POSITIVE };
            Self { exact: Some(value), interval: Bounds::around([0.0, least]), ..Self::UNKNOWN }
        }
    }

    pub(super) fn between(value: f64, interval: Bounds, caveat: Caveat) -> Self {
        Self { caveat: Some(caveat), ..Self::new(value, interval, Method::Exact, 0) }
    }

    /// Its difference from `base`, where both were enumerated.
    pub fn exactly_less(&self, base: &Self) -> Self {
        Self { rests_on_ending: self.rests_on_ending || base.rests_on_ending, ..self.less(base) }
    }

    fn less(&self, base: &Self) -> Self {
        if let Some((own, base)) = self.exact.zip(base.exact) {
            return Self::of_rational(own - base);
        }
        let Some((own, other)) = self.value.zip(base.value) else {
            return Self::UNKNOWN;
        };
        let sure = |side: &Self| side.exact.map_or(side.interval, |exact| exact.size().bounds());
        let interval = sure(self).minus(sure(base));
        let caveat = match self.stopped().or(base.stopped()) {
            Some((share, _)) => Caveat::Stopped { share, spread: interval },
            None => Caveat::Rounding,
        };
        Self::between(own - other, interval, caveat)
    }
}

impl ExactDistribution {
    /// The groups in which some value was reached.
    pub fn reached(&self) -> impl Iterator<Item = &Outcomes> {
        self.groups.iter().filter(|outcomes| !outcomes.values.is_empty())
    }

    /// A statistic of its first group.
    pub fn estimate(&self, statistic: Statistic) -> Estimate {
        self.groups.first().map_or(Estimate::UNKNOWN, |outcomes| outcomes.estimate(statistic))
    }
}

impl Remainder {
    fn share(&self) -> f64 {
        self.chance.greatest_chance()
    }

    fn caveat(&self, spread: Bounds) -> Caveat {
        Caveat::Stopped { share: self.share(), spread }
    }

    /// A mean or a spread, from where the values lie as far as the mean of this power of them must allow for.
    fn moment(&self, power: i32, given_reach: impl Fn(Bounds) -> Estimate) -> Estimate {
        let sure = given_reach(self.bounds);
        match self.reach_if_ending(power) {
            Some(reach) if sure.exact.is_none() && self.share() < UNSAMPLED => {
                Estimate { rests_on_ending: reach != self.bounds, ..given_reach(reach) }
            }
            _ => sure,
        }
    }

    /// `value`, plus its chance times something in `shift`. An error has the interval, where that is
    /// wider than rounding.
    fn moving(&self, value: Rational, shift: Bounds) -> Result<Rational, Bounds> {
        let times = |shift: f64| self.chance.size() * Ball::new(shift, 0.0);
        let furthest = times(shift.high.max(-shift.low));
        if shift.width().is_finite()
            && furthest.reach().log10() < value.size().log10() - UNMOVED_DIGITS
        {
            return Ok(Rational::inexact(value.size().widened(furthest)));
        }
        let end = |shift: f64| (value.size() + times(shift)).bounds();
        Err(Bounds::new(end(shift.low).low, end(shift.high).high))
    }
}

fn likeliest<'a>(
    values: impl Iterator<Item = &'a (Tracked, Rational)>,
) -> Option<&'a (Tracked, Rational)> {
    values.max_by(|a, b| f64::from(a.1).total_cmp(&b.1.into()))
}

impl Outcomes {
    pub fn estimate(&self, statistic: Statistic) -> Estimate {
        let estimate = match statistic {
            Statistic::Chance => self.chance_of(1.0),
            Statistic::Mean => self.mean(),
            Statistic::Sd => self.sd(),
            Statistic::Quantile(level) => self.quantile(level),
            Statistic::Min | Statistic::Max | Statistic::Range => self.extreme(statistic),
        };
        let is_met = self.values.iter().any(|(_, chance)| chance.is_nonzero());
        match self.remainder {
            // Only what was stopped could meet the condition, so there may be nothing to measure.
            Some(remainder) if !is_met && !remainder.is_placed => {
                Estimate { caveat: Some(remainder.caveat(Bounds::ANY)), ..Estimate::UNKNOWN }
            }
            _ => estimate,
        }
    }

    /// The least and greatest value that were reached.
    pub fn span(&self) -> Bounds {
        Bounds::around(self.values.iter().map(|(own, _)| own.value))
    }

    pub fn chance_of(&self, value: f64) -> Estimate {
        let total = |is_hit: bool| {
            let values = self.values.iter().filter(|(own, _)| (own.value == value) == is_hit);
            values.map(|(_, chance)| *chance).sum()
        };
        self.share(total(true), total(false), Bounds::exactly(value))
    }

    /// The chance of a value in `event`, from the chances of the values that were reached in it and
    /// outside it.
    pub fn share(&self, mut hits: Rational, mut misses: Rational, event: Bounds) -> Estimate {
        let mut open = None;
        if let Some(remainder) = self.remainder {
            match (chance_within(remainder.bounds, event).only_value(), remainder.is_placed) {
                (Some(0.0), true) => misses = misses + remainder.chance,
                (Some(_), true) => hits = hits + remainder.chance,
                (Some(0.0), false) if hits.is_zero() => {}
                (Some(1.0), false) if misses.is_zero() => {}
                _ => open = Some(remainder),
            }
        }
        if open.is_none() && (hits.is_zero() || misses.is_zero()) {
            return Estimate::of_rational(if hits.is_zero() {
                Rational::ZERO
            } else {
                Rational::ONE
            });
        }

        // What can happen must not be rounded to impossible, nor what can fail to certain.
        let possible = Bounds::new(
            if hits.is_nonzero() { 0_f64.next_up() } else { 0.0 },
            if misses.is_nonzero() { 1_f64.next_down() } else { 1.0 },
        );
        let interval = match open.map_or(Ok(hits), |open| open.moving(hits, Bounds::UNIT)) {
            Ok(hits) if misses.is_nonzero() && hits.size().digits() >= SURE_DIGITS => {
                let estimate = Estimate::of_rational(hits);
                return match estimate.value {
                    Some(1.0..) => {
                        Estimate { exact: estimate.exact, ..Estimate::exact(possible.high, 0) }
                    }
                    _ => estimate,
                };
            }
            Ok(hits) => hits.size().bounds(),
            Err(interval) => interval,
        };
        let interval = interval.within(possible);
        let caveat = open.map_or(Caveat::Rounding, |open| open.caveat(interval));
        let stood = open.filter(|_| event == Bounds::exactly(1.0));
        let stood = stood.map_or(0.0, |open| open.stood.clamp(0.0, 1.0) * f64::from(open.chance));
        Estimate::between(f64::from(hits) + stood, interval, caveat)
    }

    /// The mean of `f` over the values that were reached.
    fn expectation(&self, f: impl Fn(Rational) -> Rational) -> Rational {
        let sum: Rational =
            self.values.iter().map(|&(value, chance)| chance * f(value.into())).sum();
        match self.remainder {
            Some(_) => sum / self.values.iter().map(|(_, chance)| *chance).sum(),
            None => sum,
        }
    }

    fn mean(&self) -> Estimate {
        let mean = self.expectation(|value| value);
        let Some(remainder) = self.remainder else {
            return Estimate::of_rational(mean);
        };
        let stood = f64::from(mean) + remainder.share() * (remainder.stood - f64::from(mean));
        remainder.moment(1, |reach| {
            let shift = reach.minus(mean.size().bounds());
            let shift = if remainder.is_placed { shift } else { shift.union(Bounds::exactly(0.0)) };
            match remainder.moving(mean, shift) {
                Ok(mean) => Estimate::of_rational(mean),
                Err(interval) => Estimate::between(stood, interval, remainder.caveat(interval)),
            }
        })
    }

    fn sd(&self) -> Estimate {
        // Distances are taken from one of the values, so that a large offset cancels exactly.
        let origin =
            likeliest(self.values.iter()).map_or(Rational::ZERO, |&(value, _)| value.into());
        let mean = self.expectation(|value| value - origin);
        let variance = self.expectation(|value| (value - origin - mean).pow(2));
        let root = |variance: Rational| {
            let sd = Estimate::of_rational(variance.sqrt());
            Estimate { interval: sd.interval.map(|end| end.max(0.0)), ..sd }
        };
        let Some(remainder) = self.remainder else {
            return root(variance);
        };
        remainder.moment(2, |reach| {
            let all = if self.values.is_empty() { reach } else { self.span().union(reach) };
            let shift = shift_of_variance(variance.size().bounds().high, all);
            match remainder.moving(variance, shift) {
                Ok(variance) => root(variance),
                Err(variance_within) => {
                    let interval = variance_within.map(|end| end.max(0.0).sqrt());
                    Estimate::between(variance.sqrt().into(), interval, remainder.caveat(interval))
                }
            }
        })
    }

    fn quantile(&self, level: f64) -> Estimate {
        // The first value at which the level may have been reached, and the first at which it surely has.
        let ends = |remainder_at: Option<f64>| {
            let mut values = self.values.clone();
            if let Some((value, remainder)) = remainder_at.zip(self.remainder) {
                let place = values.partition_point(|(own, _)| own.value < value);
                values.insert(place, (Tracked::typed(value), remainder.chance));
            }
            let total: Rational = values.iter().map(|(_, chance)| *chance).sum();
            let wanted = Rational::from(level) * total;
            let mut so_far = Rational::ZERO;
            let mut first = None;
            for (index, (own, chance)) in values.iter().enumerate() {
                so_far = so_far + *chance;
                match so_far.compare(wanted) {
                    Some(Ordering::Less) => {}
                    None if index + 1 < values.len() => first = first.or(Some(own.value)),
                    _ => return Bounds::new(first.unwrap_or(own.value), own.value),
                }
            }
            Bounds::ANY
        };
        let interval = match self.remainder {
            Some(remainder) => over_endings(remainder.bounds, remainder.is_placed, ends),
            None => ends(None),
        };
        let equal = self.values.iter().filter(|(own, _)| Some(own.value) == interval.only_value());
        let only = likeliest(equal);
        match (only, self.remainder) {
            (Some(&(value, _)), _) => Estimate::of_rational(value.into()),
            (None, Some(remainder)) => Estimate::between(
                ends(Some(remainder.stood)).low,
                interval,
                remainder.caveat(interval),
            ),
            (None, None) => Estimate::between(interval.low, interval, Caveat::Rounding),
        }
    }

    fn extreme(&self, statistic: Statistic) -> Estimate {
        // A chance that was lost to rounding leaves it open whether its value can happen.
        let mut sure = self.values.iter().filter(|(_, chance)| chance.is_nonzero());
        let Some(&(least, _)) = sure.next() else {
            let caveat = self.remainder.map_or(Caveat::Rounding, |own| own.caveat(Bounds::ANY));
            return Estimate { caveat: Some(caveat), ..Estimate::UNKNOWN };
        };
        let greatest = sure.next_back().map_or(least, |&(value, _)| value);
        let all = self.remainder.map_or(self.span(), |own| own.bounds.union(self.span()));
        let is_sure = [all.low == least.value, all.high == greatest.value];

        let [least, greatest] = [least, greatest].map(|end| Rational::from(end).polished());
        let seen = Bounds::new(least, greatest);
        let possible = Bounds::new(
            if is_sure[0] { seen.low } else { all.low },
            if is_sure[1] { seen.high } else { all.high },
        );
        let (value, is_sure, interval) = match statistic {
            Statistic::Min => (least, is_sure[0], Bounds::new(possible.low, seen.low)),
            Statistic::Max => (greatest, is_sure[1], Bounds::new(seen.high, possible.high)),
            _ => (
                greatest - least,
                is_sure == [true; 2],
                Bounds::new(seen.width(), possible.width()),
            ),
        };
        let estimate = if is_sure {
            Estimate::of_rational(value)
        } else {
            let caveat = self.remainder.map_or(Caveat::Rounding, |own| own.caveat(interval));
            Estimate::between(value.into(), interval, caveat)
        };
        let unsure = self.values.iter().map(|(_, chance)| *chance).filter(|own| !own.is_nonzero());
        let beyond: Rational = unsure.chain(self.remainder.map(|own| own.chance)).sum();
        let chance_beyond = if is_sure { 0.0 } else { beyond.greatest_chance() };
        Estimate { extremes: Some(Extremes { seen, possible, chance_beyond }), ..estimate }
    }
}
