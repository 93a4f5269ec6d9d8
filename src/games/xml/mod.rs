//! Reading the games' XML into trees, and trees into figures.

mod de;
mod tree;

pub use de::{DEF_NAMES, from_element};
pub use tree::{Element, read_file};
