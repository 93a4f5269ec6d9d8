//! Reading the games' XML into trees, patching them, and reading figures from them.

mod de;
mod document;
mod tree;
pub mod xpath;

pub use de::{DEF_NAMES, Shape, from_element, from_element_with};
use document::Handle;
pub use document::{Document, Id, MOST_NODES, too_many_nodes};
#[cfg(any(test, fuzzing))]
pub use tree::parse;
pub use tree::{Element, read_file};
