//! `explain`: one sample, told decision by decision.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::base::block::MODEL_PREFIX;
use crate::base::number::{count, rounded};
use crate::findings::settings::plain_value;
use crate::findings::{Absent, Explained, Findings, Member, Unmet};
use crate::render::document::{Exhibit, Line, Part, Section, Tabular};
use crate::render::table::Table;

/// The lines that a terminal shows at each end of a long story.
const MOST_LINES: usize = 200;

pub fn sections<'a>(
    findings: &Findings,
    explained: Option<&'a Explained>,
    unmet: Option<&Unmet>,
) -> Vec<Section<'a>> {
    let basis = &findings.basis;
    let Some(explained) = explained else {
        let text =
            format!("None of the first {} samples meets the condition.", count(basis.samples));
        let lead = unmet.filter(|own| own.is_impossible).map(|_| "No sample can.".to_owned());
        let reason =
            |Absent { column, name, why }: &Absent| format!("`{column}` never has '{name}'. {why}");
        let reasons = unmet.map(|own| Part::List(own.reasons.iter().map(reason).collect()));
        return vec![Section::new(
            [Part::Heading { text, lead }].into_iter().chain(reasons).collect(),
        )];
    };
    let text = format!("Sample {} of \"{}\"", explained.sample, basis.title);
    let mut parts = vec![Part::Heading { text, lead: explained.failure_text.clone() }];
    for (index, member) in
        [&explained.first].into_iter().chain(&explained.other_members).enumerate()
    {
        if basis.provenance.group.is_some() {
            parts.push(Part::heading(format!("Member {}", index + 1)));
        }
        parts.push(Part::exhibit(Story(member)));
    }
    vec![Section::new(parts)]
}

struct Story<'a>(&'a Member);

impl Exhibit for Story<'_> {
    fn title(&self) -> String {
        String::new()
    }

    fn table(&self) -> Option<Tabular> {
        let in_words = |value: &Value| match value {
            Value::Array(items) if !items.is_empty() => items.iter().map(text_of).join(", "),
            _ => text_of(value),
        };
        let rows = self.0.labelled.iter().map(|(label, value)| [label.clone(), in_words(value)]);
        Some(Tabular::Rows(Table::new("", &["What came of it", "Value"], rows)))
    }

    fn story(&self) -> &[String] {
        &self.0.story
    }

    fn notes(&self) -> Vec<String> {
        self.0.story.clone()
    }

    fn brief(&self) -> Vec<Line> {
        let mut lines: Vec<Line> = self.0.story.iter().cloned().map(Line::Text).collect();
        let middle = MOST_LINES..lines.len().saturating_sub(MOST_LINES);
        if !middle.is_empty() {
            let note = format!("{} more lines are in --json.", count(middle.len() as u64));
            lines.splice(middle, [Line::Note(note)]);
        }
        if !lines.is_empty() {
            lines.push(Line::Blank);
        }
        lines.push(Line::Terms(self.0.card()));
        lines
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Array(members) if members.is_empty() => "none".to_owned(),
        Value::Number(number) if number.is_f64() => rounded(number.as_f64().unwrap_or_default()),
        other => plain_value(other),
    }
}

impl Member {
    /// Each column with its value, and each family of columns in one line.
    fn card(&self) -> Vec<(String, String)> {
        let mut lines: IndexMap<&str, Vec<String>> = IndexMap::new();
        for (name, value) in &self.row {
            let text = text_of(value);
            // A column that the scenario shadows is no member of a family called `model`.
            match name.rsplit_once('.').filter(|_| !name.starts_with(MODEL_PREFIX)) {
                Some((family, member)) => {
                    lines.entry(family).or_default().push(format!("{member}\u{a0}{text}"))
                }
                None => lines.entry(name).or_default().push(text),
            }
        }
        lines.into_iter().map(|(name, values)| (name.to_owned(), values.join(", "))).collect()
    }
}
