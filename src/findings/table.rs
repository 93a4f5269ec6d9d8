//! A table that was made, and a published one that was checked.

use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::base::source::Encoding;
use crate::base::verdict::Verdict;
use crate::expr::Quantity;
use crate::files::table::Syntax;
use crate::scenario::Remarks;

/// A row for each level and a column for each outcome or measure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MadeTable {
    pub title: String,
    /// The name of its file, without an extension.
    pub file: String,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    /// What the rows' headings are values of.
    pub row_keys: Vec<String>,
    pub columns: Vec<MadeColumn>,
    pub rows: Vec<MadeRow>,
    /// The decimals that were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimals: Option<i32>,
    /// How many rows and columns were left out since they never came up, though they may be possible.
    pub unseen: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MadeColumn {
    pub label: String,
    /// The measure in its cells. `None` if they hold shares of its own or its rows' values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measure: Option<String>,
    #[serde(rename = "statistic")]
    pub quantity: Quantity,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MadeRow {
    /// One for each of the table's `row_keys`.
    pub headings: Vec<Heading>,
    /// `None` where the case lacks what is asked about.
    pub cells: Vec<Option<Estimate>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heading {
    /// As a scenario writes it.
    pub name: String,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<f64>,
}

/// The verdict on a published table. Each of its cells is among the results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckedTable {
    /// Its place among the scenario's claims, from 1. Its cells have the same.
    pub number: usize,
    pub says: String,
    /// Refuted if any cell is, and supported if all are.
    pub verdict: Verdict,
    pub expect: Verdict,
    #[serde(flatten)]
    pub remarks: Remarks,
    pub syntax: Syntax,
    /// The text that was given, with the wrong cells changed.
    pub corrected: String,
    /// The changes in a line, which is short enough for a wiki's edit summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The name of the corrected table's file, without an extension.
    pub file: String,
    /// How the table's own file was saved. Text from a scenario is written as UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
}

/// Where a cell stands, by the headings that its table writes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellName {
    pub row: String,
    pub column: String,
}

impl MadeTable {
    pub fn estimates(&self) -> impl Iterator<Item = &Estimate> {
        self.rows.iter().flat_map(|row| &row.cells).flatten()
    }
}

impl CheckedTable {
    pub fn file_name(&self) -> String {
        let extension = match self.syntax {
            Syntax::Wiki => "wiki",
            Syntax::Markdown => "md",
            Syntax::Separated('\t') | Syntax::Copied => "txt",
            Syntax::Separated(_) => "csv",
        };
        format!("{}.{extension}", self.file)
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self.encoding {
            Some(encoding) => encoding.encode(&self.corrected),
            None => self.corrected.clone().into_bytes(),
        }
    }
}
