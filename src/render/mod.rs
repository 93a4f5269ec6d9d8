//! Findings become one document, and that becomes text, a page, markup, CSV and charts, all in memory.
//!
//! `studies` says what each kind of findings shows and in which order. `terminal`, `html`, `markup`
//! and `long_table` each draw any document, and know no study.

mod actions;
mod chart;
mod document;
mod folder;
mod html;
mod lead;
pub mod ledger;
pub mod long_table;
pub mod markup;
mod pivot;
mod sheet;
mod studies;
mod table;
pub mod terminal;
mod wording;

use serde::Serialize;

pub use folder::{ReportFile, file, folder, has_safe_names};
pub use html::{Stage, article};
pub use studies::{of_reference, of_verdicts, warnings};
pub use wording::printable;

use crate::findings::{Audit, FORMAT, Findings};

/// One scenario's findings, with what only the host can know about them.
#[derive(Clone, Copy, Serialize)]
pub struct Publication<'a> {
    #[serde(flatten)]
    pub findings: &'a Findings,
    #[serde(skip)]
    pub rerun: &'a Rerun,
    /// The files that were written for it. The next run may replace these and no others.
    #[serde(rename = "files", skip_serializing_if = "<[_]>::is_empty")]
    pub written: &'a [String],
}

/// The commands that a report gives its readers. One that is empty is not shown.
#[derive(Clone, Debug, Default)]
pub struct Rerun {
    pub command: String,
    /// The command that explains one of its samples, up to the choice of that sample.
    pub explain: String,
    /// The address at which the site works it out again.
    pub link: Option<String>,
}

/// The top of every JSON text: the format, beside the fields of `content`.
#[derive(Serialize)]
pub struct Json<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Serialize)]
pub struct Scenarios<'a> {
    scenarios: Vec<Publication<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit: Option<&'a Audit>,
}

impl<'a> Scenarios<'a> {
    pub fn new(scenarios: Vec<Publication<'a>>) -> Self {
        Self { audit: scenarios.iter().find_map(|own| own.findings.audit()), scenarios }
    }
}

impl<T> Json<T> {
    pub fn new(content: T) -> Self {
        Self { format: FORMAT, content }
    }
}

/// It is all ASCII, since Windows PowerShell reads neither output nor files as UTF-8.
pub fn json_text(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("every map has names for keys");
    let mut text = String::with_capacity(json.len() + 1);
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text + "\n"
}
