//! An audit's problems.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::base::names::first_few;
use crate::findings::{Audit, ListedProblem};
use crate::model::problem::{Problem, ProblemKind, Severity};
use crate::render::document::{Exhibit, Fold, Line, Part, Tabular};
use crate::render::long_table::LongRow;
use crate::render::sheet::{Sheet, numbers, texts, word};
use crate::render::table::{Cell, Table};
use crate::tables::csv;

/// A terminal shows so many problems of each list, and so many that have the same message.
const MOST_SHOWN: usize = 8;
const MOST_ALIKE: usize = 2;
/// Where it cannot show all, it shows so many of one kind.
const MOST_OF_KIND: usize = 4;
const MOST_KINDS: usize = 100;

pub fn parts(audit: &Audit) -> Vec<Part<'_>> {
    let chosen = |is_chosen: &dyn Fn(&ListedProblem) -> bool| -> Vec<&Problem> {
        audit.problems.iter().filter(|own| is_chosen(own)).map(|own| &own.problem).collect()
    };
    let lists = [
        ("Errors", chosen(&|own| own.is_own && own.problem.severity == Severity::Error)),
        ("Warnings", chosen(&|own| own.is_own && own.problem.severity != Severity::Error)),
        ("Problems of the other mods", chosen(&|own| !own.is_own)),
    ];
    let lists = lists.into_iter().filter(|(_, problems)| !problems.is_empty());
    let exhibit = |(index, (title, problems))| {
        Part::exhibit(Problems { title, problems, all: (index == 0).then_some(&audit.problems) })
    };
    lists.enumerate().map(exhibit).collect()
}

struct Problems<'a> {
    title: &'static str,
    problems: Vec<&'a Problem>,
    /// The first list has the CSV file of them all.
    all: Option<&'a Vec<ListedProblem>>,
}

impl Exhibit for Problems<'_> {
    fn title(&self) -> String {
        self.title.to_owned()
    }

    fn table(&self) -> Option<Tabular> {
        let row = |problem: &&Problem| {
            let class = [word(problem.severity), word(problem.kind)];
            [
                Cell::of_lines(
                    [first_few(&problem.defs, 3)].into_iter().chain(problem.whereabouts()),
                ),
                Cell::of_lines([
                    problem.message.clone(),
                    class.into_iter().flatten().join(", ").replace('_', " "),
                ]),
                problem.fix.clone().into(),
            ]
        };
        let headers = ["Where", "What is wrong", "Fix"];
        Some(Tabular::Rows(Table::new(self.title, &headers, self.problems.iter().map(row))))
    }

    /// One slip that is made many times must leave room for the others.
    fn brief(&self) -> Vec<Line> {
        let mut alike: IndexMap<&str, Vec<&Problem>> = IndexMap::new();
        for problem in &self.problems {
            alike.entry(&problem.message).or_default().push(problem);
        }
        let mut lines = vec![Line::Heading(self.title())];
        let mut left = self.problems.len();
        let room = if alike.len() > MOST_SHOWN { MOST_OF_KIND } else { MOST_SHOWN };
        let mut of_kind = HashMap::new();
        let has_room = |problems: &&Vec<&Problem>| {
            *of_kind.entry(problems[0].kind).and_modify(|shown| *shown += 1).or_insert(1) <= room
        };
        for problems in alike.values().filter(has_room).take(MOST_SHOWN) {
            let shown = if problems.len() > MOST_ALIKE { 1 } else { MOST_ALIKE };
            for problem in problems.iter().take(shown) {
                let defs = first_few(&problem.defs, 2);
                let head =
                    problem.whereabouts().into_iter().chain([defs]).filter(|own| !own.is_empty());
                lines.push(Line::Item(
                    head.collect_vec().join(": "),
                    format!("{} {}", problem.message, problem.fix),
                ));
            }
            if problems.len() > shown {
                lines.push(Line::Note(format!(
                    "The same in {} more places.",
                    problems.len() - shown
                )));
            }
            left -= problems.len();
        }
        lines.push(Line::More(left));
        // One change of a price can disarm many kinds, and which they are is the whole answer.
        let unarmed = self.problems.iter().filter(|own| own.kind == ProblemKind::Unarmed);
        let unarmed = unarmed.filter_map(|own| own.def.as_deref()).collect_vec();
        if unarmed.len() > MOST_ALIKE {
            lines.push(Line::Note(format!(
                "The kinds that come unarmed: {}.",
                first_few(&unarmed, MOST_KINDS)
            )));
        }
        lines
    }

    fn fold(&self) -> Option<Fold> {
        Some(Fold {
            summary: format!("{} ({})", self.title, self.problems.len()),
            is_open: self.all.is_some() || self.problems.len() <= 20,
        })
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        self.all.iter().map(|all| Sheet::new("problems", || problems_csv(all))).collect()
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let row = |problem: &&Problem| LongRow {
            name: Some(self.title()),
            case: problem.whereabouts(),
            value: problem.def.clone(),
            verdict: word(problem.severity),
            kind: word(problem.kind),
            remarks: Some(format!("{} {}", problem.message, problem.fix)),
            ..LongRow::default()
        };
        self.problems.iter().map(row).collect()
    }
}

fn problems_csv(all: &[ListedProblem]) -> Vec<u8> {
    let all: Vec<&Problem> = all.iter().map(|own| &own.problem).collect();
    csv(vec![
        ("severity", texts(&all, |own| word(own.severity))),
        ("kind", texts(&all, |own| word(own.kind))),
        ("cost", texts(&all, |own| word(own.cost))),
        ("mod", texts(&all, |own| own.owner.clone())),
        ("file", texts(&all, |own| own.file.clone())),
        ("line", numbers(&all, |own| Some(own.line? as f64))),
        ("defs", texts(&all, |own| Some(own.defs.join(" ")))),
        ("message", texts(&all, |own| Some(own.message.clone()))),
        ("fix", texts(&all, |own| Some(own.fix.clone()))),
    ])
}
