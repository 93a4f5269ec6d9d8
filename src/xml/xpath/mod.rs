//! XPath 1.0, over a [`Document`].
//!
//! The crates that implement it scan the whole document for `[defName="x"]`, which would take
//! minutes for a large mod list. This one asks the document's index. The tests hold it to sxd-xpath.

mod axis;
mod eval;
mod functions;
mod parse;

pub use axis::Item;

use super::{Document, Id};
use crate::base::error::{Error, Result};
use crate::base::number::without_noise;

/// Nested searches of the whole document could otherwise run for years.
const MOST_VISITS: usize = 200_000_000;

/// The items that an expression selects, in document order.
pub fn select(document: &Document, xpath: &str) -> Result<Vec<Item>> {
    select_within(MOST_VISITS, document, xpath)
}

pub fn select_within(most_visits: usize, document: &Document, xpath: &str) -> Result<Vec<Item>> {
    items(eval::Evaluator::new(document, most_visits).run(&parse::parse(xpath)?, Item::Document)?)
}

/// Like [`select`], but a relative path starts at an element.
pub fn select_from(document: &Document, start: Id, xpath: &str) -> Result<Vec<Item>> {
    let evaluator = eval::Evaluator::new(document, MOST_VISITS);
    items(evaluator.run(&parse::parse(xpath)?, Item::Element(start))?)
}

fn items(value: eval::Value) -> Result<Vec<Item>> {
    match value {
        eval::Value::Items(items) => Ok(items),
        _ => Err(Error::new("it does not select nodes")),
    }
}

/// One value that an expression gives.
pub struct Scalar {
    pub text: String,
    /// The element whose text it is, unless it was worked out or is an attribute.
    pub element: Option<Id>,
}

/// The value of each item that an expression selects from `start`, or the one that it works out.
/// Arithmetic on something that is absent gives none.
pub fn scalars(document: &Document, start: Id, xpath: &str) -> Result<Vec<Scalar>> {
    // It runs for every cell of a table, so each gets a share of the limit.
    let evaluator = eval::Evaluator::new(document, MOST_VISITS / 1_000);
    let scalar = |item: &Item| Scalar {
        text: item.string_value(document).trim().to_owned(),
        element: match item {
            Item::Element(id) | Item::Text(id) => Some(*id),
            Item::Document | Item::Attribute(..) => None,
        },
    };
    Ok(match evaluator.run(&parse::parse(xpath)?, Item::Element(start))? {
        eval::Value::Items(items) => items.iter().map(scalar).collect(),
        eval::Value::Number(number) if !number.is_finite() => Vec::new(),
        eval::Value::Number(number) => {
            vec![Scalar { text: without_noise(number).to_string(), element: None }]
        }
        other => vec![Scalar { text: evaluator.text(&other).trim().to_owned(), element: None }],
    })
}

#[cfg(test)]
mod tests;
