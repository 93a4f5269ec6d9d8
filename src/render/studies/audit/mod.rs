//! `audit`: a mod's problems, what it changes, and what can never be seen.

mod changes;
mod never;
mod problems;

use crate::base::number::count;
use crate::findings::{Audit, Findings};
use crate::model::problem::Severity;
use crate::render::document::{Part, Section};

pub fn sections<'a>(findings: &'a Findings, audit: &'a Audit) -> Vec<Section<'a>> {
    let list = |heading: &str, items: &[String]| match items {
        [] => Section::new(Vec::new()),
        _ => Section::new(vec![Part::heading(heading), Part::List(items.to_vec())]),
    };
    vec![
        Section::new(vec![verdict(audit)]),
        Section::new(problems::parts(audit)),
        Section::new(changes::parts(findings, audit)),
        Section::new(never::parts(&audit.never)),
        list("Not modelled", &audit.unmodelled),
        list("Not checked", &audit.unchecked),
    ]
}

/// A number with its noun: "no errors", "1 error", "1,200 errors".
fn counted(number: usize, [one, many]: [&str; 2]) -> String {
    match number {
        0 => format!("no {many}"),
        1 => format!("1 {one}"),
        _ => format!("{} {many}", count(number as u64)),
    }
}

fn verdict(audit: &Audit) -> Part<'_> {
    let errors = counted(audit.own(Severity::Error), ["error", "errors"]);
    let warnings = counted(audit.own(Severity::Warning), ["warning", "warnings"]);
    let meaning = "An error is whatever the game drops, or logs for every player.";
    Part::Heading {
        text: format!("{} has {errors} and {warnings}", audit.name),
        lead: (!audit.problems.is_empty()).then(|| meaning.to_owned()),
    }
}
