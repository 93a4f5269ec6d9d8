//! The sentences that the terminal, the charts and the page have in common.

use serde_json::Value;

use super::digits::{
    EXACT_DIGITS, Unit, earned, exact_percent, outward, small_share, write_change, write_interval,
};
use super::{Distribution, Entry, Finding, Judgement, Series};
use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::number::{count, decimals_for, fixed, plain};
use crate::sampler::NEGLIGIBLE_SHARE;
use crate::scenario::Stated;
use crate::stats::{Estimate, Figure, compare};

/// Users' text with nothing in it that a terminal or an XML parser would act on.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.len() == 1 && items[0].is_string() => self::value(&items[0]),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(self::value).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

pub fn settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    settings
        .into_iter()
        .map(|(key, given)| format!("{key}\u{a0}=\u{a0}{}", value(given)))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Finding {
    pub fn unit(&self) -> Unit {
        // A share that is claimed in percent is corrected in percent.
        let is_percent = self
            .claim
            .as_ref()
            .is_some_and(|claim| claim.is.contains('%') && !claim.is_of_difference);
        match self.estimate.value {
            Some(value)
                if is_percent && 0.0 < value && value < 1.0 && self.estimate.extremes.is_none() =>
            {
                Unit::Share
            }
            _ => Unit::of(self.statistic),
        }
    }

    pub fn title(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.measure)
    }

    pub fn axis_name(&self) -> String {
        let statistic = match self.statistic {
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
    pub fn claimed_change(&self) -> Option<&Estimate> {
        self.difference
            .as_ref()
            .filter(|_| self.claim.as_ref().is_some_and(|claim| claim.is_of_difference))
    }

    /// The difference from the base, and what is known about its uncertainty.
    pub fn change(&self) -> Option<(String, String)> {
        let (change, unit) = (self.difference.as_ref()?, self.unit().of_change());
        let least = change.value.map(|value| earned(value, change.interval, unit));
        let decimals = self
            .claimed_change()
            .and(least)
            .map(|least| self.true_to_verdict(change.interval, least));
        Some(write_change(change, unit, decimals))
    }

    pub fn change_in_a_line(&self) -> Option<String> {
        self.change().map(|(change, uncertainty)| format!("{change} ({uncertainty})"))
    }

    /// What its claim is about, and what is known about its uncertainty.
    pub fn measured(&self) -> (String, String) {
        match self.claimed_change().and(self.change()).zip(self.base) {
            Some(((change, uncertainty), estimate)) => {
                let [was, is] = [estimate, self.estimate]
                    .map(|estimate| Self { estimate, claim: None, ..self.clone() }.reading().0);
                (change, format!("{uncertainty}; from {was} to {is}"))
            }
            None => self.reading(),
        }
    }

    pub fn reading_in_a_line(&self) -> String {
        let (estimate, uncertainty) = self.measured();
        format!("{estimate} ({uncertainty})")
    }

    /// The digits earned, and more only where the rounded interval would contradict the verdict.
    pub(super) fn true_to_verdict(&self, interval: Bounds, least: i32) -> i32 {
        let Some(Judgement { stated: Stated::Band(band), verdict, .. }) = self.claim else {
            return least;
        };
        (least..least + 6)
            .find(|&decimals| compare(band, outward(interval, decimals)) == verdict)
            .unwrap_or(least)
    }

    /// Whether the scenario is about rerolling, which it shows by giving `tries`.
    pub fn has_limit(&self) -> bool {
        self.odds.is_some_and(|odds| odds.within.is_some())
    }

    /// A chance as rerolls: each figure's name, estimate and interval.
    pub fn rerolls(&self) -> Vec<(String, String, String)> {
        let Some(odds) = self.odds.filter(|_| {
            self.estimate.value.is_some_and(|chance| {
                let is_open = self.estimate.caveat.is_some();
                chance < 1.0 && (chance > 0.0 || self.estimate.exact.is_none()) && !is_open
            })
        }) else {
            return Vec::new();
        };
        let row = |name: String,
                   Figure { estimate, low, high }: Figure,
                   unit: Unit,
                   most_decimals: i32| {
            let interval = Bounds::new(low, high);
            let decimals = if estimate.is_finite() {
                earned(estimate, interval, unit)
            } else {
                decimals_for(low, 2)
            }
            .min(most_decimals);
            match estimate {
                _ if !estimate.is_finite() || estimate == 0.0 => {
                    (name, "unknown".to_owned(), write_interval(interval, decimals, unit))
                }
                _ if unit == Unit::Share && low > 0.9999 => {
                    (name, "over 99.99%".to_owned(), String::new())
                }
                _ if low == high => (name, unit.significant(estimate, EXACT_DIGITS), String::new()),
                _ => {
                    (name, unit.write(estimate, decimals), write_interval(interval, decimals, unit))
                }
            }
        };
        let mut rows = vec![
            row("Mean tries".to_owned(), odds.one_in, Unit::Number, 6),
            row("Tries for 50%".to_owned(), odds.tries_for_50, Unit::Number, 0),
            row("Tries for 95%".to_owned(), odds.tries_for_95, Unit::Number, 0),
        ];
        rows.extend(odds.within.map(|within| {
            row(format!("Within {} tries", count(within.tries)), within.chance, Unit::Share, 12)
        }));
        rows
    }
}

impl Judgement {
    pub fn claimed(&self) -> String {
        let change = if self.is_of_difference { "a change of " } else { "" };
        if self.is.trim() == self.band {
            format!("{change}{}", self.band)
        } else {
            format!("{change}{}, read as {}", self.is, self.band)
        }
    }
}

impl Distribution {
    /// Whom the shares are shares of.
    pub fn population(&self) -> String {
        let samples_are = self.samples_are;
        let filter =
            self.filter.as_ref().map(|filter| format!(" where {filter}")).unwrap_or_default();
        let within = if self.by.is_some() { ", within each group" } else { "" };
        format!("{samples_are}{filter}{within}")
    }

    /// What stands behind the shares, unless that is simply all the samples.
    pub fn basis(&self, samples: u64) -> Option<String> {
        let stopped = self.groups.iter().map(|group| group.stopped_share).fold(0.0, f64::max);
        let stopped = (stopped > NEGLIGIBLE_SHARE).then(|| {
            format!(
                "{}{} were stopped at a limit, and are not shown. They could have ended any way, and so may add to any share.",
                if self.groups.len() > 1 { "Up to " } else { "" },
                small_share(stopped)
            )
        });
        self.sizes(samples)
            .into_iter()
            .chain(stopped)
            .reduce(|sizes, stopped| sizes + " " + &stopped)
    }

    fn sizes(&self, samples: u64) -> Option<String> {
        let samples_are = self.samples_are;
        if self.is_exact() {
            let outside = self.groups.iter().map(|group| group.outside_share).fold(0.0, f64::max);
            let most = if self.groups.len() > 1 { "Up to " } else { "" };
            return (outside > 0.0).then(|| {
                format!("{most}{} of the values lie outside the range shown.", small_share(outside))
            });
        }
        let sizes = || self.groups.iter().map(|group| group.samples);
        let (least, most) = (sizes().min()?, sizes().max()?);
        let outside: u64 = self.groups.iter().map(|group| group.outside_range).sum();
        let size = match self.groups.len() {
            _ if least == samples => None,
            _ if least == most => {
                Some(format!("The shares are of {} {samples_are}.", count(least)))
            }
            2 | 3 => {
                let each: Vec<String> = self
                    .groups
                    .iter()
                    .map(|group| format!("{} ({})", count(group.samples), self.group_name(group)))
                    .collect();
                Some(format!("The shares are of {} {samples_are}.", each.join(" and ")))
            }
            _ => Some(format!(
                "The groups have from {} to {} {samples_are}.",
                count(least),
                count(most)
            )),
        };
        let all: u64 = sizes().sum();
        let outside = (outside > 0).then(|| {
            format!("{} of {} values lie outside the range shown.", count(outside), count(all))
        });
        Some(size.into_iter().chain(outside).collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
    }

    /// A group's name, with what it is a value of if that would not be plain.
    pub fn group_name(&self, group: &Series) -> String {
        let name = group.name.clone().unwrap_or_default();
        match &self.by {
            Some(by) if !self.is_by_case && (self.is_by_number || name.parse::<bool>().is_ok()) => {
                format!("{by}: {name}")
            }
            _ => name,
        }
    }

    pub fn value_name(&self, row: &Entry) -> String {
        let number = |value: &Value| value.as_f64().map_or_else(|| self::value(value), plain);
        match &row.to {
            Some(to) if self.ty == Type::Real => {
                format!("{} to under {}", number(&row.value), number(to))
            }
            Some(to) => format!("{} to {}", number(&row.value), number(to)),
            None => number(&row.value),
        }
    }
}

impl Series {
    /// The mean, to the digit of three standard errors.
    pub fn mean(&self) -> Option<String> {
        let summary = self.summary?;
        let mean = summary.mean?;
        let margin = 3.0 * summary.sd.unwrap_or(0.0) / (self.samples as f64).sqrt();
        Some(if margin > 0.0 && self.samples > 0 {
            fixed(mean, decimals_for(margin, 1).max(0))
        } else {
            Unit::Number.significant(mean, EXACT_DIGITS)
        })
    }

    pub fn describe(&self) -> Option<String> {
        let summary = self.summary?;
        let most = decimals_for(summary.max.abs().max(summary.min.abs()), 12);
        let decimals = decimals_for(summary.max - summary.min, 3).min(most).max(0);
        let show = |value: f64| {
            if value.fract() == 0.0 || summary.min == summary.max {
                plain(value)
            } else {
                fixed(value, decimals)
            }
        };
        let (min, max) = (show(summary.min), show(summary.max));
        let ends = match (self.samples > 0, self.stopped_share > 0.0) {
            (true, false) if min == max => return Some(format!("{min} in every sample")),
            (false, false) if min == max => return Some(format!("always {min}")),
            (true, _) => format!(", seen from {min} to {max}"),
            (false, false) => format!(", from {min} to {max}"),
            // The ends that an enumeration reached say only how far it followed the loop.
            (false, true) => String::new(),
        };
        let mean = self.mean().map(|mean| format!("mean {mean}"));
        let median = summary.median.map(|median| match self.samples {
            0 => format!("median {}", Unit::Number.significant(median, EXACT_DIGITS)),
            _ => format!("median {}", show(median)),
        });
        let middle = mean.into_iter().chain(median).reduce(|mean, median| mean + ", " + &median)?;
        Some(middle + &ends)
    }
}

impl Distribution {
    /// The decimals of a share. All have those of the least certain, so that they line up, except
    /// that a small share keeps as many of its first two digits as it has earned.
    pub fn decimals(&self, share: f64, interval: Bounds) -> i32 {
        earned(share, interval, Unit::Share)
            .min(self.common_decimals.max(decimals_for(share.min(1.0 - share), 2)))
    }

    pub fn percent(&self, row: &Entry) -> String {
        let share = match row.fraction {
            Some(_) => exact_percent(row.share),
            None => Unit::Share.write(row.share, self.decimals(row.share, row.interval)),
        };
        if row.is_least { format!("≥\u{a0}{share}") } else { share }
    }

    pub fn with_common_decimals(mut self) -> Self {
        // A small group must not cost the large ones their digits.
        let largest = self.groups.iter().map(|group| group.samples).max().unwrap_or(0);
        let rows = self
            .groups
            .iter()
            .filter(|group| group.samples >= largest / 10)
            .flat_map(|group| &group.rows);
        self.common_decimals =
            rows.map(|row| earned(row.share, row.interval, Unit::Share)).min().unwrap_or(2);
        self
    }
}
