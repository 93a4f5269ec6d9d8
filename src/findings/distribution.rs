//! How often each value of a column came up, in one group or several.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Exact;
use super::grid::Dimension;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::scenario::Style;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distribution {
    pub title: String,
    pub of: String,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(rename = "type")]
    pub ty: ValueType,
    /// The order in which to show the names, if they have one. Rows always have the most common first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<String>,
    /// What a reader calls the names in its rows.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub labels: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin_width: Option<f64>,
    /// The name of its files, without an extension.
    pub file: String,
    /// The groups that have any samples.
    pub groups: Vec<Series>,
    /// What the values are, for an axis.
    pub label: String,
    /// The type of the column that splits it into groups, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_type: Option<ValueType>,
    /// Whether its groups are variants and points of the sweep.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_by_case: bool,
    /// How its groups are laid out.
    pub dimensions: Vec<Dimension>,
    /// `None` for a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Style>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Bounds>,
    /// Whether one of the scenario's tables has the same figures.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_table: bool,
    /// Whether it is of whole groups, and not of their first members.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_group: bool,
    pub samples_are: String,
    pub counting: Counting,
}

/// The type of a column, without the names of its values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ValueType {
    /// True or false.
    #[serde(rename = "condition")]
    Flag,
    /// A whole number.
    #[serde(rename = "whole number")]
    Whole,
    /// Any number.
    #[serde(rename = "number")]
    Real,
    /// One of a list of names.
    Category,
    /// Any of a list of names.
    Set,
    /// A list. Only a model's description has one, since no result is of a whole list.
    List,
}

impl ValueType {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }
}

impl From<&Type> for ValueType {
    fn from(ty: &Type) -> Self {
        match ty {
            Type::Flag => Self::Flag,
            Type::Whole => Self::Whole,
            Type::Real => Self::Real,
            Type::Category(_) => Self::Category,
            Type::Set(_) => Self::Set,
        }
    }
}

/// How the shares were found, which decides what it means that a value has no row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    Sampled,
    /// Every outcome was followed, so any other value is impossible.
    Exact,
    /// A loop was followed only so far, and other values may lie beyond.
    ExactUntilStopped,
}

impl Distribution {
    pub fn is_grouped(&self) -> bool {
        self.groups.iter().any(|group| group.name.is_some())
    }

    /// Whether its groups are also shown side by side. A chart of a column's groups does that itself.
    pub fn has_pivot(&self) -> bool {
        self.is_grouped() && (self.chart.is_none() || self.is_swept())
    }

    pub fn group_at(&self, place: usize) -> Option<&Series> {
        Some(&self.groups[self.groups.binary_search_by_key(&place, |group| group.place).ok()?])
    }

    pub fn is_by_number(&self) -> bool {
        self.by_type == Some(ValueType::Whole)
    }

    pub fn is_exact(&self) -> bool {
        self.counting != Counting::Sampled
    }

    pub fn is_swept(&self) -> bool {
        self.groups.iter().any(|group| group.at.is_some())
    }
}

/// The distribution within one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<IndexMap<String, Value>>,
    pub samples: u64,
    #[serde(flatten)]
    pub summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentiles: Option<Percentiles>,
    pub outside_range: u64,
    pub outside_share: f64,
    /// The share that was stopped at a limit before its value was known, and is in no row.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub stopped_share: f64,
    /// The values that were seen: numbers in order, anything else with the most common first.
    pub rows: Vec<Entry>,
    /// Its position in the dimensions.
    pub place: usize,
    /// The names that another group has a row for, and that this one's model does not have at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<String>,
    /// The names in the order or in another group's rows that its model rules out in this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub impossible: Vec<String>,
}

fn is_zero(share: &f64) -> bool {
    *share == 0.0
}

/// The percentiles of the samples themselves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Percentiles {
    pub p5: f64,
    pub p25: f64,
    pub p50: f64,
    pub p75: f64,
    pub p95: f64,
}

/// The samples in a few numbers, with no intervals. What stopped samples could overturn is `None`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub min: f64,
    pub median: Option<f64>,
    pub max: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_ending: bool,
    /// The first samples with those values. Where a column splits them, only the most extreme group has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_sample: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_sample: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// A name, a number, or the start of a bin.
    pub value: Value,
    /// The end of a bin: included for whole numbers, and not for real ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Value>,
    /// `None` if it was enumerated.
    pub count: Option<u64>,
    pub share: f64,
    /// Whether what was stopped could add enough to the share to show.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_least: bool,
    #[serde(flatten)]
    pub exact: Option<Exact>,
    #[serde(flatten)]
    pub interval: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cumulative: Option<f64>,
}

impl Distribution {
    pub fn label_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.labels.get(name).map_or(name, String::as_str)
    }

    /// A group's rows in the order in which they are shown.
    pub fn rows_in_order<'a>(&self, rows: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_cached_key(|row| self.rank(row.value.as_str()?));
        rows
    }

    /// A name's place in the category's own order, if that has one.
    pub fn rank(&self, name: &str) -> Option<usize> {
        self.order.iter().position(|own| own == name)
    }
}
