//! The sentences that the terminal, the charts, the page and the markups have in common.
//!
//! They are methods of the findings, and only `render` can see them.

mod answer;
mod brief;
mod caption;
mod card;
mod figures;
mod reading;
mod rerolls;
mod shares;
mod statement;

use itertools::Itertools;

pub use card::{Card, Remark, RemarkKind};
pub use figures::EvenFigures;
pub use shares::Shares;

/// Users' text with nothing in it that a terminal or an XML parser would act on.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

/// The same for a text whose lines and tabs must stay.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| line.split('\t').map(printable).join("\t")).join("\n")
}
