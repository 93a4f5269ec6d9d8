//! A distribution's shares and summaries in words.

use std::ops::Deref;

use itertools::Itertools;
use serde_json::Value;

use crate::base::bounds::Bounds;
use crate::base::names::{is_identifier, lower_first};
use crate::base::number::{count, decimals_for, fixed, parse_with_percent, plain, rounded};
use crate::findings::digits::{EXACT_DIGITS, Unit, earned, exact_percent, small_share};
use crate::findings::grid::Dimension;
use crate::findings::settings::plain_value;
use crate::findings::{Counting, Distribution, Entry, Series, ValueType};
use crate::sampler::NEGLIGIBLE_SHARE;

/// A distribution, with the decimals to which its shares are written.
#[derive(Clone, Copy)]
pub struct Shares<'a> {
    pub distribution: &'a Distribution,
    common_decimals: i32,
}

impl Deref for Shares<'_> {
    type Target = Distribution;

    fn deref(&self) -> &Distribution {
        self.distribution
    }
}

impl<'a> Shares<'a> {
    pub fn new(distribution: &'a Distribution) -> Self {
        // A small group must not cost the large ones their digits.
        let largest = distribution.groups.iter().map(|group| group.samples).max().unwrap_or(0);
        let large = distribution.groups.iter().filter(|group| group.samples >= largest / 10);
        let rows = large.flat_map(|group| &group.rows);
        let decimals = rows.map(|row| earned(row.share, row.interval, Unit::Share));
        Self { distribution, common_decimals: decimals.min().unwrap_or(2) }
    }

    /// The word for a value that has no row.
    pub fn absent(&self) -> &'static str {
        match self.counting {
            Counting::Sampled => "not seen",
            Counting::Exact => "impossible",
            Counting::ExactUntilStopped => "not reached",
        }
    }

    /// The decimals of a share. All have those of the least certain, so that they line up, except
    /// that a small share keeps as many of its first two digits as it has earned.
    pub fn decimals(&self, share: f64, interval: Bounds) -> i32 {
        earned(share, interval, Unit::Share)
            .min(self.common_decimals.max(decimals_for(share.min(1.0 - share), 2)))
    }

    pub fn percent(&self, row: &Entry) -> String {
        let share = match row.exact {
            Some(_) => exact_percent(row.share),
            None => Unit::Share.write(row.share, self.decimals(row.share, row.interval)),
        };
        if row.is_least { format!("≥\u{a0}{share}") } else { share }
    }

    /// The chart in a sentence, for those who cannot see it.
    pub fn alt(&self) -> String {
        let gist = match self.groups.as_slice() {
            [only] if self.ty.is_number() => only.describe().or_else(|| {
                let (first, last) = only.rows.first().zip(only.rows.last())?;
                Some(format!("it shows {} up to {}", self.value_name(first), self.value_name(last)))
            }),
            [only] => {
                only.rows.iter().rev().max_by(|a, b| a.share.total_cmp(&b.share)).map(|row| {
                    format!(
                        "the most common is {}, at {}",
                        self.value_label(row),
                        self.percent(row)
                    )
                })
            }
            [] => None,
            _ => return self.alt_of_groups(),
        };
        format!(
            "A chart of {} among {}: {}.",
            lower_first(&self.label),
            self.population(),
            gist.as_deref().unwrap_or("it is empty")
        )
    }

    fn alt_of_groups(&self) -> String {
        let span = |along: &Dimension| {
            let (first, last) = (along.label_at(0), along.label_at(along.len() - 1));
            let link = if along.len() == 2 { "and" } else { "to" };
            format!("{} ({first} {link} {last})", lower_first(&along.label))
        };
        let by = self.dimensions.iter().filter(|along| along.len() > 1).map(span).join(" and ");
        let filter = self.filter.as_ref().map(|filter| format!(", where {filter}"));
        format!("A chart of {} by {by}{}.", lower_first(&self.label), filter.unwrap_or_default())
    }

    /// Which samples had the least value and the greatest.
    pub fn extremes(&self) -> Option<String> {
        // A sample that was stopped could have ended beyond either.
        if self.groups.iter().any(|group| group.stopped_share > 0.0) {
            return None;
        }
        let ends = || self.groups.iter().filter_map(|group| Some((group, group.summary?)));
        let least = ends()
            .filter_map(|(group, own)| Some((own.min, own.min_sample?, group)))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let greatest = ends()
            .filter_map(|(group, own)| Some((own.max, own.max_sample?, group)))
            .rev()
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [least_is, greatest_is] = [least, greatest].map(|(value, sample, group)| {
            let group = group
                .name
                .as_ref()
                .map(|_| format!(" ({})", self.group_name(group)))
                .unwrap_or_default();
            format!("{}, is sample {sample}{group}", rounded(value))
        });
        (least.0 < greatest.0)
            .then(|| format!("The least, {least_is}; the greatest, {greatest_is}."))
    }

    /// Whom the shares are shares of.
    pub fn population(&self) -> String {
        let samples_are = &self.samples_are;
        let filter =
            self.filter.as_ref().map(|filter| format!(" where {filter}")).unwrap_or_default();
        let within = if self.by.is_some() { ", within each group" } else { "" };
        format!("{samples_are}{filter}{within}")
    }

    /// What an axis of the shares is called. A condition that is too long for it is in [`Self::condition`].
    pub fn axis_name(&self) -> String {
        let which = match self.filter.as_deref().map(condition_in_words) {
            None if ["samples", "groups"].contains(&self.samples_are.as_str()) => {
                return "Chance".to_owned();
            }
            None => String::new(),
            Some(Some(words)) => format!(" {words}"),
            Some(None) => " that meet the condition below".to_owned(),
        };
        format!("Share of {}{which}", self.samples_are)
    }

    pub fn condition(&self) -> Option<String> {
        let filter = self.filter.as_deref().filter(|own| condition_in_words(own).is_none())?;
        Some(format!("Condition: {filter}."))
    }

    /// What stands behind the shares, unless that is simply all the samples.
    pub fn basis(&self, samples: u64) -> Option<String> {
        let stopped = self.groups.iter().map(|group| group.stopped_share).fold(0.0, f64::max);
        let stopped = (stopped > NEGLIGIBLE_SHARE).then(|| {
            format!(
                "{} were stopped at a limit, and are not shown. They could have ended any \
                 way, and so may add to any share.",
                self.at_most(stopped)
            )
        });
        self.sizes(samples)
            .into_iter()
            .chain(stopped)
            .reduce(|sizes, stopped| sizes + " " + &stopped)
    }

    /// The greatest of the groups' shares of something, to start a sentence.
    fn at_most(&self, share: f64) -> String {
        match self.groups.len() {
            _ if share < 1e-6 => "Under 0.0001%".to_owned(),
            1 => small_share(share),
            _ => format!("Up to {}", small_share(share)),
        }
    }

    fn sizes(&self, samples: u64) -> Option<String> {
        let samples_are = &self.samples_are;
        if self.is_exact() {
            let outside = self.groups.iter().map(|group| group.outside_share).fold(0.0, f64::max);
            return (outside > 0.0).then(|| {
                format!("{} of the values lie outside the range shown.", self.at_most(outside))
            });
        }
        let sizes = || self.groups.iter().map(|group| group.samples);
        let least = sizes().min()?;
        let most = sizes().max()?;
        let outside: u64 =
            self.groups.iter().map(|group| group.outside_range).fold(0, u64::saturating_add);
        let size = match self.groups.len() {
            _ if least == samples => None,
            _ if least == most => {
                Some(format!("The shares are of {} {samples_are}.", count(least)))
            }
            2 | 3 => {
                let each: Vec<String> = self
                    .groups
                    .iter()
                    .map(|group| format!("{} ({})", count(group.samples), self.group_label(group)))
                    .collect();
                Some(format!("The shares are of {} {samples_are}.", each.join(" and ")))
            }
            _ => Some(format!(
                "The groups have from {} to {} {samples_are}.",
                count(least),
                count(most)
            )),
        };
        let all = sizes().fold(0, u64::saturating_add);
        let outside = (outside > 0).then(|| {
            format!("{} of {} values lie outside the range shown.", count(outside), count(all))
        });
        Some(size.into_iter().chain(outside).join(" ")).filter(|text| !text.is_empty())
    }

    /// A group's name, with what it is a value of if that would not be plain.
    pub fn group_name(&self, group: &Series) -> String {
        let name = group.name.clone().unwrap_or_default();
        match &self.by {
            Some(by) if matches!(self.by_type, Some(ValueType::Whole | ValueType::Flag)) => {
                format!("{by}: {name}")
            }
            _ => name,
        }
    }

    /// The same as a reader calls it.
    fn group_label(&self, group: &Series) -> String {
        match self.dimensions.as_slice() {
            [only] => only.heading_at(group.place),
            _ => self.group_name(group),
        }
    }

    /// What a reader calls a row's value.
    pub fn value_label(&self, row: &Entry) -> String {
        self.label_of(&self.value_name(row)).to_owned()
    }

    pub fn value_name(&self, row: &Entry) -> String {
        let number = |value: &Value| value.as_f64().map_or_else(|| plain_value(value), plain);
        match &row.to {
            Some(to) if self.ty == ValueType::Real => {
                format!("{} to under {}", number(&row.value), number(to))
            }
            Some(to) => format!("{} to {}", number(&row.value), number(to)),
            None => number(&row.value),
        }
    }
}

/// A condition in English, if it is one column or one plain comparison.
fn condition_in_words(condition: &str) -> Option<String> {
    let words = |name: &str| is_identifier(name).then(|| name.replace(['_', '.'], " "));
    if let Some(flag) = words(condition.trim()) {
        return Some(format!("that count as \"{flag}\""));
    }
    let relations = [
        (">=", "at least "),
        ("<=", "at most "),
        ("==", ""),
        ("!=", "other than "),
        (">", "over "),
        ("<", "under "),
    ];
    let ((column, value), relation) =
        relations.into_iter().find_map(|(sign, word)| Some((condition.split_once(sign)?, word)))?;
    let value = value.trim();
    let name = value.strip_prefix('\'').and_then(|rest| words(rest.strip_suffix('\'')?));
    let value = match name {
        Some(name) => format!("\"{name}\""),
        None => parse_with_percent(value).map(|_| value.to_owned())?,
    };
    Some(format!("with {} {relation}{value}", words(column.trim())?))
}

impl Series {
    /// The mean, to the digit of three standard errors.
    pub(in crate::render) fn mean(&self) -> Option<String> {
        let summary = self.summary?;
        let mean = summary.mean?;
        let margin = 3.0 * summary.sd.unwrap_or(0.0) / (self.samples as f64).sqrt();
        Some(if margin > 0.0 && self.samples > 0 {
            fixed(mean, decimals_for(margin, 1).max(0))
        } else {
            Unit::Number.significant(mean, EXACT_DIGITS)
        })
    }

    pub(in crate::render) fn describe(&self) -> Option<String> {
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
        let min = show(summary.min);
        let max = show(summary.max);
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
