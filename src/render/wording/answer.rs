//! An answer's unit, and its change from the base in words.

use crate::base::bounds::Bounds;
use crate::expr::{Quantity, Scale, Statistic};
use crate::findings::digits::{Unit, earned, outward, write_change};
use crate::findings::{Answer, Estimate, Judgement};
use crate::stats::{ClaimedRange, compare};

impl Answer {
    pub(in crate::render) fn unit(&self) -> Unit {
        // A share that is claimed in percent is corrected in percent.
        let is_percent = self
            .claim
            .as_ref()
            .is_some_and(|claim| claim.is.contains('%') && !claim.is_of_difference);
        match self.estimate.value {
            Some(value)
                if is_percent
                    && self.quantity.scale() == Scale::Number
                    && 0.0 < value
                    && value < 1.0
                    && self.estimate.extremes.is_none() =>
            {
                Unit::Share
            }
            _ => Unit::of(self.quantity),
        }
    }

    pub(in crate::render) fn axis_name(&self) -> String {
        let statistic = match self.quantity {
            Quantity::Single(statistic) => statistic,
            Quantity::Combined(Scale::Points) => {
                return format!("{}, in percentage points", self.title());
            }
            Quantity::Combined(_) => return self.title().to_owned(),
        };
        let statistic = match statistic {
            Statistic::Chance => return "Chance".to_owned(),
            Statistic::Mean => "mean".to_owned(),
            Statistic::Sd => "standard deviation".to_owned(),
            Statistic::Quantile(0.5) => "median".to_owned(),
            Statistic::Quantile(level) => format!("{} quantile", Unit::Share.exact(level)),
            Statistic::Min => "least".to_owned(),
            Statistic::Max => "greatest".to_owned(),
            Statistic::Range => "least to greatest".to_owned(),
        };
        self.label
            .as_ref()
            .map_or_else(|| self.title().to_owned(), |label| format!("{label} ({statistic})"))
    }

    /// The difference from the base, if that is what its claim is about.
    pub(in crate::render) fn claimed_change(&self) -> Option<&Estimate> {
        self.difference
            .as_ref()
            .filter(|_| self.claim.as_ref().is_some_and(|claim| claim.is_of_difference))
    }

    /// The difference from the base, and what is known about its uncertainty.
    pub(in crate::render) fn change(&self) -> Option<(String, String)> {
        let change = self.difference.as_ref()?;
        let unit = self.unit().of_change();
        let least = change.value.map(|value| earned(value, change.interval, unit));
        let decimals = self
            .claimed_change()
            .and(least)
            .map(|least| self.true_to_verdict(change.interval, least));
        Some(write_change(change, unit, decimals))
    }

    pub(in crate::render) fn change_in_a_line(&self) -> Option<String> {
        self.change().map(|(change, uncertainty)| format!("{change} ({uncertainty})"))
    }

    /// What its claim is about, and what is known about its uncertainty.
    pub(in crate::render) fn measured(&self) -> (String, String) {
        match self.claimed_change().and(self.change()).zip(self.base) {
            Some(((change, uncertainty), estimate)) => {
                let [was, is] = [estimate, self.estimate]
                    .map(|estimate| Self { estimate, claim: None, ..self.clone() }.reading().0);
                (change, format!("{uncertainty}; from {was} to {is}"))
            }
            None => self.reading(),
        }
    }

    pub(in crate::render) fn reading_in_a_line(&self) -> String {
        let (estimate, uncertainty) = self.measured();
        format!("{estimate} ({uncertainty})")
    }

    /// The digits earned, and more only where the rounded interval would contradict the verdict.
    pub(in crate::render) fn true_to_verdict(&self, interval: Bounds, least: i32) -> i32 {
        let Some(Judgement { range: ClaimedRange::Band(band), verdict, .. }) = self.claim else {
            return least;
        };
        (least..least + 6)
            .find(|&decimals| compare(band, outward(interval, decimals)) == verdict)
            .unwrap_or(least)
    }
}

impl Judgement {
    pub(in crate::render) fn claimed(&self) -> String {
        let change = if self.is_of_difference { "a change of " } else { "" };
        if self.is.trim() == self.band {
            format!("{change}{}", self.band)
        } else {
            format!("{change}{}, read as {}", self.is, self.band)
        }
    }
}
