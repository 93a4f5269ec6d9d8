//! Statistics of a distribution that is known in full.

use super::estimate::{Estimate, Extremes, Method};
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::rational::Rational;
use crate::sampler::{Law, Outcomes};

/// Below this share of a result, what a stopped loop left undone is lost in a float's rounding.
const UNNOTICED: f64 = 1e-14;

impl Estimate {
    pub fn of_rational(value: Rational) -> Self {
        let value = value.polished();
        Self { exact: Some(value), ..Self::exact(value.into(), 0) }
    }

    /// Its difference from `base`, where both are exact.
    pub fn exactly_less(&self, base: &Self) -> Self {
        match self.exact.zip(base.exact) {
            Some((own, base)) if own.equals(base) => Self::of_rational(Rational::ZERO),
            Some((own, base)) => Self::of_rational(own - base),
            None => Self { method: Method::Exact, ..Self::NONE },
        }
    }
}

impl Outcomes {
    pub fn chance_of(&self, value: f64) -> Rational {
        match self.values.binary_search_by(|(other, _)| other.total_cmp(&value)) {
            Err(_) => Rational::ZERO,
            Ok(_) if self.values.len() == 1 => Rational::ONE,
            // What can fail to happen must not be rounded to certain.
            Ok(index) if f64::from(self.values[index].1) >= 1.0 => {
                self.values[index].1.just_below_one()
            }
            Ok(index) => self.values[index].1,
        }
    }

    pub fn span(&self) -> Bounds {
        Bounds::around(self.values.iter().map(|(value, _)| *value))
    }

    pub fn mean(&self) -> Rational {
        self.values.iter().map(|&(value, chance)| chance * value.into()).sum()
    }

    pub fn sd(&self) -> f64 {
        let mean = f64::from(self.mean());
        self.values
            .iter()
            .map(|&(value, chance)| f64::from(chance) * (value - mean) * (value - mean))
            .sum::<f64>()
            .sqrt()
    }

    pub fn quantile(&self, level: f64) -> f64 {
        let (mut so_far, wanted) = (Rational::ZERO, Rational::from(level));
        let is_reached = |(_, chance): &&(f64, Rational)| {
            so_far = so_far + *chance;
            f64::from(so_far) >= level || so_far.equals(wanted)
        };
        self.values.iter().find(is_reached).map_or(self.span().high, |(value, _)| *value)
    }
}

impl Law {
    /// Of its first group.
    pub fn estimate(&self, statistic: Statistic) -> Estimate {
        let Some(outcomes) = self.groups.first() else {
            return Estimate { method: Method::Exact, ..Estimate::NONE };
        };
        let span = outcomes.span();
        let mut value = match statistic {
            Statistic::Chance => outcomes.chance_of(1.0),
            Statistic::Mean => outcomes.mean(),
            Statistic::Sd => Rational::inexact(outcomes.sd()),
            Statistic::Quantile(level) => outcomes.quantile(level).into(),
            Statistic::Min => span.low.into(),
            Statistic::Max => span.high.into(),
            Statistic::Range => span.width().into(),
        };
        // The fraction is that of the loop as it was cut off, which only a short one can have outlived.
        if self.stopped > 0.0 && value.fraction().is_none() {
            value = Rational::inexact(value.into());
        }
        let mut estimate = Estimate::of_rational(value);
        match (statistic, estimate.value) {
            (_, Some(value)) if !value.is_finite() => {
                return Estimate { method: Method::Exact, ..Estimate::NONE };
            }
            (Statistic::Min | Statistic::Max | Statistic::Range, _) => {
                estimate.extremes =
                    Some(Extremes { seen: span, possible: span, chance_beyond: 0.0 });
            }
            (Statistic::Chance, Some(0.0)) => estimate.interval.high = self.stopped,
            _ => {}
        }
        estimate
    }

    /// Whether the states in which a loop was stopped could have made it something else.
    pub fn is_cut_short(&self, statistic: Statistic) -> bool {
        let Some(outcomes) = self.groups.first().filter(|_| self.stopped > 0.0) else {
            return false;
        };
        let reach = outcomes.span().width();
        match statistic {
            Statistic::Max | Statistic::Range => true,
            Statistic::Mean => self.stopped * reach > UNNOTICED * f64::from(outcomes.mean()).abs(),
            Statistic::Sd => self.stopped.sqrt() * reach > UNNOTICED.sqrt() * outcomes.sd(),
            Statistic::Chance | Statistic::Quantile(_) | Statistic::Min => false,
        }
    }
}
