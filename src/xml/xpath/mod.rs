//! XPath 1.0, over a [`Document`].
//!
//! The crates that implement it scan the whole document for `[defName="x"]`, which would take
//! minutes for a large mod list. This one asks the document's index. The tests hold it to sxd-xpath.

mod axis;
mod eval;
mod functions;
mod parse;

pub use axis::Item;

use super::Document;
use crate::base::error::{Error, Result};

/// Nested searches of the whole document could otherwise run for years.
const MOST_VISITS: usize = 200_000_000;

/// The items that an expression selects, in document order.
pub fn select(document: &Document, xpath: &str) -> Result<Vec<Item>> {
    select_within(MOST_VISITS, document, xpath)
}

pub fn select_within(most_visits: usize, document: &Document, xpath: &str) -> Result<Vec<Item>> {
    match eval::Evaluator::new(document, most_visits).run(&parse::parse(xpath)?)? {
        eval::Value::Items(items) => Ok(items),
        _ => Err(Error::new("it does not select nodes")),
    }
}

#[cfg(test)]
mod tests;
