//! `tune`: the value that was found, and what it gives.

use crate::base::number::{count, typed};
use crate::base::verdict::Verdict;
use crate::findings::settings::plain_value;
use crate::findings::{Answer, Trial, Tuned};
use crate::render::document::{Exhibit, Line, Part, Section, Tabular};
use crate::render::long_table::LongRow;
use crate::render::table::Table;
use crate::stats::Method;

pub fn sections(tuned: &Tuned) -> Vec<Section<'_>> {
    let mut parts = vec![Part::exhibit(Trials(tuned)), Part::Text(tuned.assurance())];
    if tuned.is_reached {
        let lead = Some(tuned.edit.advice.clone());
        parts.push(Part::Heading { text: "Where to change it".to_owned(), lead });
    }
    vec![Section::new(parts)]
}

/// Each value that was measured, with what it gave.
struct Trials<'a>(&'a Tuned);

impl Trials<'_> {
    fn rows(&self) -> Vec<(String, String)> {
        let Tuned { answer, target, band, before, neighbours, value, .. } = self.0;
        let row = |lead: &str, trial: &Trial| {
            let reading = Answer { estimate: trial.estimate, ..answer.clone() }.reading_in_a_line();
            (format!("{lead} {}", typed(&trial.value)), reading)
        };
        let target =
            if target.trim() == band { band.clone() } else { format!("{target}, read as {band}") };
        let mut rows =
            vec![("Measure".to_owned(), answer.measure.clone()), ("Target".to_owned(), target)];
        rows.extend(before.iter().map(|trial| row("Now, at", trial)));
        if neighbours.is_empty() {
            rows.push(row("At", &Trial { value: value.clone(), estimate: answer.estimate }));
        }
        rows.extend(neighbours.iter().map(|trial| row("At", trial)));
        rows
    }
}

impl Exhibit for Trials<'_> {
    fn title(&self) -> String {
        self.0.headline()
    }

    fn table(&self) -> Option<Tabular> {
        let rows = self.rows().into_iter().map(<[String; 2]>::from);
        Some(Tabular::Rows(Table::new(&self.title(), &["What", "Value"], rows)))
    }

    fn brief(&self) -> Vec<Line> {
        vec![Line::Heading(self.title()), Line::Terms(self.rows())]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        vec![LongRow {
            name: Some(self.title()),
            measure: Some(self.0.path.clone()),
            value: Some(plain_value(&self.0.value)),
            ..LongRow::default()
        }]
    }
}

impl Tuned {
    fn headline(&self) -> String {
        let path = &self.path;
        let value = typed(&self.value);
        let [low, high] = self.range.each_ref().map(typed);
        match self.verdict {
            Verdict::Supported => format!("Set {path} to {value}."),
            Verdict::Inconclusive => {
                format!("It cannot tell whether {path} at {value} gives the target.")
            }
            Verdict::Refuted if self.is_in_reach && self.neighbours.is_empty() => {
                format!("The search found {value} for {path}, but that misses the target.")
            }
            Verdict::Refuted => format!(
                "No value of {path} from {low} to {high} reaches the target. The nearest is {value}."
            ),
        }
    }

    fn assurance(&self) -> String {
        let value = typed(&self.value);
        let outcome = match self.verdict {
            Verdict::Supported => format!("{value} gives the target"),
            Verdict::Refuted if !self.neighbours.is_empty() => {
                format!("the target lies between these two values, and {value} is the nearer")
            }
            Verdict::Refuted if self.is_in_reach => {
                format!("{value} misses the target. With more samples the search would come nearer")
            }
            Verdict::Refuted => format!("{value} misses the target"),
            Verdict::Inconclusive => {
                let advice = match self.samples_needed {
                    Some(needed) => format!("About {} samples would tell", count(needed)),
                    None if self.answer.estimate.is_mostly_stopped() => {
                        "A higher `cap` may tell".to_owned()
                    }
                    None => "A wider margin, given with --within, may tell".to_owned(),
                };
                format!("the interval at {value} does not lie within the target's band. {advice}")
            }
        };
        let how = if self.answer.estimate.method == Method::Exact {
            "Worked out exactly"
        } else {
            "Measured on rolls that the search did not see"
        };
        format!("{how}, {outcome}.")
    }
}
