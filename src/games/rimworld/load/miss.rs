//! Why a patch's XPath found nothing.

use itertools::Itertools;

use super::schema::SCHEMA;
use crate::base::names::nearest;
use crate::xml::Document;
use crate::xml::xpath::{self, Item};

pub struct Miss {
    pub fix: String,
    /// The type of def that it aims at, if it finds no such def at all.
    pub absent_type: Option<String>,
}

impl Miss {
    /// Follows the path for as long as it finds something.
    pub fn of(document: &Document, xpath: &str) -> Self {
        let steps = steps(xpath.trim());
        let found =
            |depth: usize| xpath::select(document, &steps[..depth].join("/")).unwrap_or_default();
        let of_def = usize::from(steps[0].is_empty()) + 1;
        let name_at = |depth: usize| {
            let step = steps[depth..].iter().find(|step| !step.is_empty()).unwrap_or(&"");
            step.split('[').next().unwrap_or_default().trim()
        };
        let plain = |fix: &str| Self { fix: fix.to_owned(), absent_type: None };
        if steps.len() <= of_def || found(of_def).is_empty() {
            return plain("Start the path with Defs/ and the type of the def.");
        } else if found(of_def + 1).is_empty() {
            let fix = "No def matches. Check its type and name; if another mod has it, wrap this in \
                       a PatchOperationFindMod.";
            let of_type = name_at(of_def);
            // A type that is misspelt or miscased is not found, whatever defs the game has.
            let may_be_any = of_type.contains(['.', '*']) || of_type.is_empty();
            if may_be_any || SCHEMA.def_type(of_type) == Some(of_type) {
                return Self { absent_type: Some(of_type.to_owned()), ..plain(fix) };
            }
            return match nearest(of_type, SCHEMA.def_types()) {
                Some(own) => {
                    plain(&format!("The game has no <{of_type}>. The nearest is <{own}>."))
                }
                None => plain(fix),
            };
        }
        let reached = (of_def + 1..steps.len()).rev().map(|depth| (depth, found(depth)));
        let Some((depth, items)) = reached.into_iter().find(|(_, items)| !items.is_empty()) else {
            return plain("Check the attribute that it names.");
        };
        let Item::Element(id) = items[0] else { return plain("Check the end of the path.") };
        let names = document.children(id).map(|child| document.content(child).name.as_str());
        let (holder, wanted) = (&document.content(id).name, name_at(depth));
        plain(&match nearest(wanted, names) {
            Some(own) if own == wanted => {
                format!("No <{wanted}> in <{holder}> meets the condition.")
            }
            Some(own) => format!("<{holder}> has no <{wanted}>, but it has <{own}>."),
            None => format!(
                "<{holder}> has no <{wanted}> of its own, and patches do not see what is inherited. \
                 Add it, or patch the parent."
            ),
        })
    }
}

/// A path cut at the slashes that stand outside its brackets and quotes.
fn steps(xpath: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut quote = None;
    let is_cut = move |c: char| {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '(') => depth += 1,
            (None, ']' | ')') => depth -= 1,
            _ => {}
        }
        c == '/' && depth == 0 && quote.is_none()
    };
    xpath.split(is_cut).collect()
}

/// The defs that a path names, by `defName` or by `Name`.
pub fn defs_in(xpath: &str) -> impl Iterator<Item = &str> {
    let parts = xpath.split(['"', '\'']).tuples();
    parts
        .filter(|(before, _)| before.trim_end_matches([' ', '=']).ends_with("Name"))
        .map(|(_, name)| name)
}

/// The start of an XPath, as a message shows it.
pub fn on_one_line(xpath: &str) -> String {
    const MOST_SHOWN: usize = 160;
    xpath.split_whitespace().join(" ").chars().take(MOST_SHOWN).collect()
}
