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
use crate::error::{Error, Result};

/// The items that an expression selects, in document order.
pub fn select(document: &Document, xpath: &str) -> Result<Vec<Item>> {
    match eval::Evaluator::new(document).run(&parse::parse(xpath)?)? {
        eval::Value::Items(items) => Ok(items),
        _ => Err(Error::new("it does not select nodes")),
    }
}

#[cfg(test)]
mod tests;
