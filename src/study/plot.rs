//! Checking a chart or table that shows a measure for every case.

use super::cases::Cases;
use super::view::{check_file, not_swept};
use crate::base::error::Result;
use crate::findings::Plot;
use crate::scenario::{Layout, Question, View};

/// A measure to show for every case.
pub struct PlannedPlot {
    view: View,
    is_chart: bool,
    question: usize,
    leader: usize,
}

impl PlannedPlot {
    /// Adds the measure to `questions`, unless it is there.
    pub fn new(
        view: View,
        is_chart: bool,
        cases: &Cases,
        questions: &mut Vec<Question>,
    ) -> Result<Self> {
        if cases.grid().len() == 1 && cases.sweep.is_empty() {
            return Err(view
                .of
                .error("a `measure` is drawn against a sweep or variants, and there are none")
                .help("add a [sweep], or write `of` and a column for its distribution"));
        }
        let leader = match &view.by {
            Some(by) if by.trim() == "variant" => cases.sweep.axes.len(),
            Some(by) => cases.sweep.position(by).ok_or_else(|| not_swept(by, cases))?,
            None => 0,
        };
        let misplaced = [
            ("where", view.filter.is_some()),
            ("bins", view.bins.is_some()),
            ("cumulative", view.style.cumulative),
            (
                "layout",
                matches!(view.style.layout, Some(Layout::Overlay | Layout::Panels | Layout::Area)),
            ),
        ];
        if let Some((key, _)) = misplaced.iter().find(|(_, is_given)| *is_given) {
            return Err(view
                .of
                .error(format!("this `{key}` goes with `of`, and not with `measure`"))
                .help(
                    "a measure takes its condition after a bar, and is laid out as \"line\", \
                 \"bars\" or \"heatmap\"",
                ));
        }
        check_file(view.file.as_ref())?;

        let asked = cases.context.scenario.measure(&view.of);
        let is_it =
            |other: &Question| other.claim.is_none() && other.measure.value == asked.measure.value;
        let question = questions.iter().position(is_it).unwrap_or_else(|| {
            questions.push(asked);
            questions.len() - 1
        });
        Ok(Self { view, is_chart, question, leader })
    }

    pub fn plot(&self, questions: &[Question]) -> Plot {
        let Self { view, is_chart, question, leader } = self;
        Plot {
            title: view.title.clone(),
            measure: questions[*question].measure.value.clone(),
            by: view.by.as_deref().cloned(),
            file: view.file.as_deref().cloned().unwrap_or_default(),
            question: *question,
            leader: *leader,
            x_label: view.x_label.clone(),
            range: view.range.as_deref().copied(),
            chart: is_chart.then_some(view.style),
        }
    }
}
