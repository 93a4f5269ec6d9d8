//! What `compare` found to have moved, and its wording.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::digits::{EXACT_DIGITS, Unit, earned, write_caveat, write_change};
use super::words::settings;
use crate::block::Column;
use crate::expr::Statistic;
use crate::number::{count, decimals_for};
use crate::stats::{Estimate, Method};

/// One variant against the base.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub variant: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<IndexMap<String, Value>>,
    pub samples: u64,
    /// How many shares, means, spreads and ends were looked at.
    pub examined: usize,
    /// Whether every sample came out the same on both sides.
    pub is_same: bool,
    /// The columns in which a change could hide, since samples were stopped before their values were known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns_stopped: Vec<String>,
    /// The columns whose mean seems to have moved, but whose bounds are too loose to show it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns_unproved: Vec<String>,
    /// Whether the change in a mean or a spread takes the values to keep to what a cap allows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_cap: bool,
    /// The largest first.
    pub changes: Vec<Change>,
    pub columns_new: Vec<String>,
    pub columns_gone: Vec<String>,
    pub file: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Changed,
    New,
    Gone,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub column: String,
    pub measure: String,
    pub status: Status,
    pub words: String,
    pub base: Estimate,
    pub variant: Estimate,
    pub difference: Estimate,
    /// In standard deviations, or for a share in Cohen's h, which compares with them.
    pub size: f64,
    #[serde(skip)]
    pub label: String,
    /// The member, category or statistic.
    #[serde(skip)]
    pub name: Option<String>,
    #[serde(skip)]
    pub statistic: Statistic,
    #[serde(skip)]
    pub is_of_group: bool,
}

impl Comparison {
    pub fn title(&self, base_name: &str) -> String {
        let at = self.at.as_ref().map(|at| format!(", with {}", settings(at))).unwrap_or_default();
        let base = if base_name == "base" { "the base" } else { base_name };
        format!("{} against {base}{at}", self.variant)
    }

    pub fn with_status(&self, status: Status) -> Vec<&Change> {
        self.changes.iter().filter(|change| change.status == status).collect()
    }

    /// Each kind of change that there is, under its heading.
    pub fn sections(&self) -> Vec<(&'static str, Vec<&Change>)> {
        let [gone, new] = if self.samples == 0 {
            ["Gone", "New"]
        } else {
            ["Gone, or no longer seen", "New, or not seen before"]
        };
        let kinds = [("Moved", Status::Changed), (gone, Status::Gone), (new, Status::New)];
        let sections = kinds.map(|(heading, status)| (heading, self.with_status(status)));
        sections.into_iter().filter(|(_, changes)| !changes.is_empty()).collect()
    }

    pub fn summary(&self, samples_are: &str) -> String {
        let (samples, examined) = (count(self.samples), count(self.examined as u64));
        let mut text = match self.changes.len() {
            moved if self.samples == 0 => {
                format!(
                    "Of {examined} shares, means, spreads and ends, {moved} were shown to move."
                )
            }
            0 if self.is_same => {
                format!("Nothing moved: all {samples} {samples_are} came out the same.")
            }
            0 => format!(
                "Some {samples_are} came out differently, but none of {examined} shares, means, spreads and ends moved by more than chance explains. A smaller change may need more samples."
            ),
            moved => format!(
                "Of {examined} shares, means, spreads and ends, {} moved by more than chance explains. The largest come first.",
                count(moved as u64)
            ),
        };
        if !self.columns_stopped.is_empty() {
            text += &format!(
                " There is no telling what else moved in {}, since samples were stopped at a limit.",
                self.columns_stopped.join(", ")
            );
        }
        if !self.columns_unproved.is_empty() {
            text += &format!(
                " The mean of {} seems to have moved, but values that are too rare to have come up could undo that. Name it with --measure for its figures.",
                self.columns_unproved.join(", ")
            );
        }
        for (which, columns) in [("New", &self.columns_new), ("Gone", &self.columns_gone)] {
            if !columns.is_empty() {
                text += &format!(" {which} columns: {}.", columns.join(", "));
            }
        }
        text
    }
}

impl Change {
    pub fn new(
        column: &Column,
        name: Option<String>,
        measure: String,
        statistic: Statistic,
        [base, variant]: [Estimate; 2],
        difference: Estimate,
        size: f64,
    ) -> Self {
        Self {
            column: column.name.clone(),
            measure,
            status: Status::Changed,
            words: String::new(),
            base,
            variant,
            difference,
            size,
            label: column.label.clone(),
            name,
            is_of_group: column.is_of_group,
            statistic,
        }
    }

    pub fn in_words(self, samples_are: &str) -> Self {
        let ([was, is], of) =
            (self.sides(), format!("of {}", if self.is_of_group { "groups" } else { samples_are }));
        let what = match self.status {
            Status::New if self.base.method == Method::Exact => format!("new, in {is} {of}"),
            Status::Gone if self.variant.method == Method::Exact => {
                format!("gone, was in {was} {of}")
            }
            Status::New => format!("not seen before, now in {is} {of}"),
            Status::Gone => format!("was in {was} {of}, now not seen"),
            Status::Changed if self.statistic == Statistic::Chance => format!("{was} to {is} {of}"),
            Status::Changed => format!("{was} to {is}"),
        };
        Self { words: format!("{}: {what}", self.name.as_ref().unwrap_or(&self.label)), ..self }
    }

    /// The two values, to two digits of their difference if they have earned so many.
    pub fn sides(&self) -> [String; 2] {
        let unit = Unit::of(self.statistic);
        let sides = [&self.base, &self.variant].map(|side| (side.value.unwrap_or(0.0), side));
        let wanted = decimals_for(sides[1].0 - sides[0].0, 2).max(0);
        sides.map(|(value, side)| match side.interval {
            _ if side.is_mostly_stopped()
                && let Some((range, _)) = write_caveat(side, unit) =>
            {
                range
            }
            _ if unit == Unit::Share && value == 0.0 => {
                (if side.method == Method::Exact { "none" } else { "not seen" }).to_owned()
            }
            _ if unit == Unit::Number && value.fract() == 0.0 => unit.exact(value),
            // Beside an exact change, ends of two digits would not seem to add up.
            _ if side.exact.is_some() => unit.significant(value, EXACT_DIGITS),
            interval if side.extremes.is_some() || interval.width() == 0.0 => {
                unit.write(value, wanted)
            }
            interval => {
                let least =
                    if unit == Unit::Share { decimals_for(value.min(1.0 - value), 1) } else { 0 };
                unit.write(value, earned(value, interval, unit).min(wanted).max(least))
            }
        })
    }

    /// The interval of the change. An end that was seen has none.
    pub fn uncertainty(&self) -> Option<String> {
        let unit = Unit::of(self.statistic).of_change();
        let (change, interval) = write_change(&self.difference, unit, None);
        self.base.extremes.is_none().then_some(if self.difference.interval.width() == 0.0 {
            change
        } else {
            interval
        })
    }

    /// Its column and name, for a chart's side.
    pub fn subject(&self) -> String {
        self.name.as_ref().map_or(self.label.clone(), |name| format!("{}: {name}", self.label))
    }
}
