//! What `compare` found to have moved.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::Estimate;
use super::digits::{EXACT_DIGITS, Unit, earned, write_caveat};
use crate::base::number::{decimals_for, null_as};
use crate::expr::Statistic;
use crate::stats::Method;

/// One variant against the base.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns_stopped: Vec<String>,
    /// The columns whose mean seems to have moved, but whose bounds are too loose to show it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns_unproved: Vec<String>,
    /// Whether the change in a mean or a spread takes the values to keep to what a cap allows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_cap: bool,
    /// The largest change comes first.
    #[serde(serialize_with = "with_words")]
    pub changes: Vec<Change>,
    pub columns_new: Vec<String>,
    pub columns_gone: Vec<String>,
    /// What the request names that the base lacks. The changes are then just the variant's figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_lacks: Option<String>,
    /// Where nothing moved, what the variant's mods do touch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub touches: Option<Touches>,
    pub file: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Touches {
    pub requests: Vec<Touch>,
    /// How many more such requests there are.
    pub more: usize,
    /// What no model reads, each in a sentence.
    pub unmodelled: Vec<String>,
    /// Why no request could be looked for, as a clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
}

/// A request that reads some defs which a mod has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Touch {
    pub who: String,
    pub defs: Vec<String>,
    pub model: String,
    pub request: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Changed,
    New,
    Gone,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub column: String,
    pub measure: String,
    pub status: Status,
    pub base: Estimate,
    pub variant: Estimate,
    pub difference: Estimate,
    /// Its size in standard deviations, or for a share in Cohen's h, which compares with them.
    #[serde(deserialize_with = "null_as::infinity")]
    pub size: f64,
    /// The label of the column.
    pub label: String,
    /// The member, category or statistic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The name of that member or category in the game's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub def: Option<String>,
    pub statistic: Statistic,
    /// What a share is a share of, such as "huts" or "groups".
    pub samples_are: String,
}

/// Format 1 gives each change in words as well. They follow from the rest, so they are not kept.
fn with_words<S: Serializer>(changes: &[Change], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Json<'a> {
        #[serde(flatten)]
        change: &'a Change,
        words: String,
    }

    out.collect_seq(changes.iter().map(|change| Json { change, words: change.words() }))
}

impl Change {
    /// What happened, in a line.
    pub fn words(&self) -> String {
        let [was, is] = self.sides();
        let of = format!("of {}", self.samples_are);
        let what = match self.status {
            _ if self.base.value.is_none() && self.statistic == Statistic::Chance => {
                format!("{is} {of}")
            }
            _ if self.base.value.is_none() => is,
            Status::New if self.base.method == Method::Exact => format!("new, in {is} {of}"),
            Status::Gone if self.variant.method == Method::Exact => {
                format!("gone, was in {was} {of}")
            }
            Status::New => format!("not seen before, now in {is} {of}"),
            Status::Gone => format!("was in {was} {of}, now not seen"),
            Status::Changed if self.statistic == Statistic::Chance => format!("{was} to {is} {of}"),
            Status::Changed => format!("{was} to {is}"),
        };
        format!("{}: {what}", self.name.as_ref().unwrap_or(&self.label))
    }

    /// The two values, to two digits of their difference if they have earned so many.
    pub fn sides(&self) -> [String; 2] {
        self.sides_to(EXACT_DIGITS)
    }

    /// The same, with so many significant digits of an exact value.
    pub fn sides_to(&self, exact_digits: i32) -> [String; 2] {
        let unit = Unit::of(self.statistic);
        let sides = [&self.base, &self.variant].map(|side| (side.value.unwrap_or(0.0), side));
        let digits = if self.base.method == Method::None { 3 } else { 2 };
        let wanted = decimals_for(sides[1].0 - sides[0].0, digits).max(0);
        sides.map(|(value, side)| match side.interval {
            _ if side.method == Method::None => String::new(),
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
            _ if side.exact.is_some() => unit.significant(value, exact_digits),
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
}
