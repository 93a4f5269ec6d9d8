//! Reading the games' XML into trees, patching them, and reading figures from them.

mod de;
mod document;
mod parse;
pub mod rows;
mod tree;
pub mod xpath;

pub use de::from_element;
use document::Handle;
pub use document::{Document, Id, MOST_NODES, too_many_nodes};
#[cfg(any(test, fuzzing))]
pub use parse::parse;
pub use parse::{read_as_utf8, read_exactly, read_file};
pub use tree::Element;
