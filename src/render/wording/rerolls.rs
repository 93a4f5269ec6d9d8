//! A chance in words for someone who rerolls until it comes up.

use crate::base::bounds::Bounds;
use crate::base::number::{count, decimals_for};
use crate::findings::Answer;
use crate::findings::digits::{EXACT_DIGITS, Unit, earned, write_interval};
use crate::stats::OddsEntry;

pub struct Reroll {
    pub name: String,
    /// `None` if the samples set it only a limit.
    pub value: Option<f64>,
    pub estimate: String,
    /// Empty if there is nothing to add to the estimate.
    pub interval: String,
}

impl Answer {
    /// Whether the scenario is about rerolling, which it shows by giving `tries`.
    pub(in crate::render) fn has_limit(&self) -> bool {
        self.odds.is_some_and(|odds| odds.within.is_some())
    }

    /// The mean number of tries comes first. A chance that is sure, or open to doubt, has none.
    pub(in crate::render) fn rerolls(&self) -> Vec<Reroll> {
        let is_worth_trying = self.estimate.value.is_some_and(|chance| {
            let is_known = self.estimate.exact.is_some() || self.estimate.interval.width() == 0.0;
            let is_impossible = chance == 0.0 && is_known;
            chance < 1.0 && !is_impossible && self.estimate.caveat.is_none()
        });
        let Some(odds) = self.odds.filter(|_| is_worth_trying) else {
            return Vec::new();
        };
        let mut rerolls = vec![
            Reroll::new("Mean tries", odds.one_in, Unit::Number, 6),
            Reroll::new("Tries for 50%", odds.tries_for_50, Unit::Number, 0),
            Reroll::new("Tries for 95%", odds.tries_for_95, Unit::Number, 0),
        ];
        if let Some(within) = odds.within {
            let name = format!("Within {} tries", count(within.tries));
            rerolls.push(Reroll::new(&name, within.chance, Unit::Share, 12));
        }
        rerolls
    }
}

impl Reroll {
    fn new(name: &str, entry: OddsEntry, unit: Unit, most_decimals: i32) -> Self {
        let OddsEntry { estimate, low, high } = entry;
        let ends = Bounds::new(low, high);
        let decimals =
            if estimate.is_finite() { earned(estimate, ends, unit) } else { decimals_for(low, 2) };
        let decimals = decimals.min(most_decimals);
        let value = Some(estimate).filter(|estimate| estimate.is_finite() && *estimate != 0.0);
        let (estimate, interval) = match value {
            None => ("unknown".to_owned(), write_interval(ends, decimals, unit)),
            Some(_) if unit == Unit::Share && low > 0.9999 => {
                ("over 99.99%".to_owned(), String::new())
            }
            Some(value) if low == high => (unit.significant(value, EXACT_DIGITS), String::new()),
            Some(value) => (unit.write(value, decimals), write_interval(ends, decimals, unit)),
        };
        Self { name: name.to_owned(), value, estimate, interval }
    }
}
