//! A published table as a grid of cells that know where they are written, so that one figure can be
//! replaced and every other byte kept.

mod cell;
mod html;
mod layout;
mod markdown;
mod plain;
#[cfg(test)]
mod tests;
mod wiki;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use cell::GridCell;
pub use wiki::PICTURE_OPTIONS;

use crate::base::error::{Error, Result};
use crate::base::source::Text;

/// Twice the longest page that MediaWiki stores.
const MOST_BYTES: usize = 4 << 20;

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    /// Wikitext, in which a table may also be written with HTML's tags.
    Wiki,
    Markdown,
    /// CSV, with its separator.
    Separated(char),
    /// Cells copied from a page, with tabs or several spaces between them.
    Copied,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub syntax: Syntax,
    pub caption: Option<String>,
    /// At least one, and all of one length. The headers are among them.
    pub rows: Vec<Vec<GridCell>>,
}

impl Grid {
    /// Reads the one table of a text, in whichever syntax it has.
    pub fn read(text: &Text) -> Result<Self> {
        if text.len() > MOST_BYTES {
            let message = format!("this table is over the limit of {} MB", MOST_BYTES >> 20);
            return Err(Error::limit(message).at(&text.part(0..0).place));
        }
        if text.contains("\r|") {
            let help = "save it with Windows or Unix line endings";
            return Err(fault(
                text,
                0..text.len(),
                "this table's lines end as on an old Mac",
                help,
            ));
        }
        let written = if wiki::has_table(text) {
            wiki::read(text)?
        } else if let Some(written) = markdown::read(text)? {
            written
        } else {
            plain::read(text)?
        };
        written.into_grid(text)
    }
}

impl Syntax {
    /// A figure such as `<0.01` or `0,86`, as it must be written in the cell whose `span` holds
    /// `cell_source`. It is `None` if more than the figure would have to change.
    pub fn figure(self, figure: &str, cell_source: &str) -> Option<String> {
        let fits = match self {
            Self::Wiki | Self::Markdown => !figure.contains('|'),
            Self::Separated(separator) => {
                !figure.contains('"')
                    && (cell_source.starts_with('"') || !figure.contains(separator))
            }
            Self::Copied => !figure.contains('\t') && !figure.contains("  "),
        };
        let mut figure = figure.to_owned();
        let has_entities = matches!(self, Self::Wiki | Self::Markdown);
        if has_entities && (cell_source.contains("&lt;") || cell_source.contains("&gt;")) {
            figure = figure.replace('<', "&lt;").replace('>', "&gt;");
        }
        // Straight after a line's first pipe, a sign would start a row or a caption.
        let opens_cell = cell_source.starts_with(|c: char| !"-+'{[".contains(c));
        if self == Self::Wiki && opens_cell && figure.starts_with(['-', '+']) {
            figure.insert(0, ' ');
        }
        (fits && !figure.contains(['\n', '\r'])).then_some(figure)
    }
}

/// An error at the first line of a stretch of the text, and what to do about it.
fn fault(text: &Text, span: Range<usize>, message: &str, help: &str) -> Error {
    let length = text[span.clone()].find(['\r', '\n']).unwrap_or(span.len());
    text.part(span.start..span.start + length).error(message).help(help)
}

fn second_table(text: &Text, span: Range<usize>) -> Error {
    fault(text, span, "a second table starts here", "give each table a claim of its own")
}

fn struck_out(text: &Text, span: Range<usize>) -> Error {
    let help = "remove what no longer holds, or the line through it";
    fault(text, span, "this text is struck out, so what the cell claims is unclear", help)
}

/// A stretch of the text without the spaces around it.
fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[start..span.end].trim_end().len()
}

/// The stretches between the separators in a stretch of the text.
fn split<'a>(
    text: &'a str,
    span: Range<usize>,
    separator: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    text[span.clone()].split(separator).scan(span.start, |start, part| {
        let span = *start..*start + part.len();
        *start = span.end + separator.len();
        Some(span)
    })
}

fn lines(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    split(text, 0..text.len(), "\n")
}
