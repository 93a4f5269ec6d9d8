//! `sensitivity`: the figures that move a measure most.

use crate::base::number::{count, percent, typed};
use crate::findings::digits::{Unit, write_change};
use crate::findings::settings::plain_value;
use crate::findings::{Effect, Findings, ParameterEffect, Sensitivity};
use crate::render::chart::{Bar, Caption, Ranked, Scene};
use crate::render::document::{Chart, Exhibit, Line, Part, Section, Tabular};
use crate::render::long_table::LongRow;
use crate::render::sheet::{DIFFERENCE, Sheet, estimates, numbers, texts};
use crate::render::table::{Cell, Table};
use crate::stats::Method;
use crate::tables::csv;

pub fn sections<'a>(findings: &'a Findings, sensitivity: &'a Sensitivity) -> Vec<Section<'a>> {
    let heading = Part::Heading { text: sensitivity.title(), lead: Some(sensitivity.summary()) };
    vec![Section::new(vec![heading, Part::exhibit(Ranking { findings, sensitivity })])]
}

struct Ranking<'a> {
    findings: &'a Findings,
    sensitivity: &'a Sensitivity,
}

impl Exhibit for Ranking<'_> {
    fn title(&self) -> String {
        self.sensitivity.title()
    }

    fn chart(&self) -> Option<Chart<'_>> {
        (!self.sensitivity.figures.is_empty()).then(|| Chart {
            name: &self.sensitivity.file,
            caption: self.title(),
            alt: self.sensitivity.summary(),
            lay_out: Box::new(|| scene(self.findings, self.sensitivity)),
        })
    }

    fn table(&self) -> Option<Tabular> {
        let unit = self.sensitivity.answer.unit();
        let row = |figure: &ParameterEffect| {
            let steps = figure.readings(unit).into_iter().zip(figure.effects());
            let steps =
                steps.map(|(text, effect)| Cell::of_number(text, effect.map(Effect::scaled)));
            [figure.setting().into()].into_iter().chain(steps).collect::<Vec<_>>()
        };
        let rows = self.sensitivity.figures.iter().map(row);
        Some(Tabular::Rows(Table::new(&self.title(), &["Figure", "Lower", "Higher"], rows)))
    }

    fn notes(&self) -> Vec<String> {
        self.sensitivity.scale_note().into_iter().collect()
    }

    fn brief(&self) -> Vec<Line> {
        let unit = self.sensitivity.answer.unit();
        let terms = |figure: &ParameterEffect| {
            [figure.setting(), String::new()].into_iter().zip(figure.readings(unit))
        };
        let terms = self.sensitivity.figures.iter().flat_map(terms).collect();
        let mut lines = vec![Line::Blank, Line::Terms(terms)];
        lines.extend(self.sensitivity.scale_note().map(Line::Note));
        lines
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        vec![Sheet::new(&self.sensitivity.file, || sensitivity_csv(self.sensitivity))]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let figure = |(figure, effect): (&ParameterEffect, &Effect)| LongRow {
            name: Some(figure.path.clone()),
            value: Some(plain_value(&effect.value)),
            difference: Some(effect.difference.into()),
            ..LongRow::default()
        };
        self.sensitivity.steps().map(figure).collect()
    }
}

impl Sensitivity {
    fn title(&self) -> String {
        format!("What moves {}", self.answer.title())
    }

    /// Each step that the model took, with its figure.
    fn steps(&self) -> impl Iterator<Item = (&ParameterEffect, &Effect)> {
        self.figures.iter().flat_map(|figure| {
            figure.effects().into_iter().flatten().map(move |effect| (figure, effect))
        })
    }

    fn summary(&self) -> String {
        let result = &self.answer;
        let examined = count(self.examined as u64);
        let step = percent(self.step);
        let found = match self.figures.len() {
            0 if result.estimate.is_mostly_stopped() => {
                "There is no telling which of them move it, until fewer samples are stopped"
                    .to_owned()
            }
            0 if result.estimate.method == Method::Exact => "None of them moved it".to_owned(),
            0 => "None of them was seen to move it".to_owned(),
            _ => "Those that moved it most come first".to_owned(),
        };
        format!(
            "It is now {}. Each of {examined} figures was tried {step} lower and {step} higher. {found}.",
            result.reading_in_a_line()
        )
    }

    fn scale_note(&self) -> Option<String> {
        let is_scaled = self.steps().any(|(_, effect)| effect.scale != 1.0);
        is_scaled.then(|| {
            format!(
                "A whole number moves by a whole step. Its rank and its bars are scaled to a \
                 step of {}; the figures are as measured.",
                percent(self.step)
            )
        })
    }
}

impl ParameterEffect {
    fn setting(&self) -> String {
        format!("{} = {}", self.path, typed(&self.value))
    }

    /// What each of its two steps did.
    fn readings(&self, unit: Unit) -> [String; 2] {
        self.effects().map(|effect| match effect {
            Some(effect) => {
                let (brief, interval) = effect.reading(unit);
                format!("{brief} ({interval})")
            }
            None => "the model refuses a step this way".to_owned(),
        })
    }
}

impl Effect {
    fn reading(&self, unit: Unit) -> (String, String) {
        let (change, interval) = write_change(&self.difference, unit.of_change(), None);
        (format!("at {}: {change}", typed(&self.value)), interval)
    }
}

fn scene(findings: &Findings, sensitivity: &Sensitivity) -> Scene {
    let result = &sensitivity.answer;
    let step = percent(sensitivity.step);
    let bar = |(colour, effect): (usize, Option<&Effect>)| {
        let effect = effect?;
        let whisker = Some(effect.difference.shown_interval().map(|end| end * effect.scale));
        let scale = if effect.scale == 1.0 {
            String::new()
        } else {
            format!(" (bar ×{})", Unit::Number.significant(effect.scale, 2))
        };
        Some(Bar {
            length: effect.scaled(),
            whisker,
            text: effect.reading(result.unit()).0 + &scale,
            colour,
        })
    };
    let line = |figure: &ParameterEffect| {
        (figure.setting(), figure.effects().into_iter().enumerate().map(bar).collect())
    };
    let points =
        if result.unit().of_change() == Unit::Points { ", in percentage points" } else { "" };
    let chart = Ranked {
        legend: vec![format!("The figure {step} lower"), format!("The figure {step} higher")],
        lines: sensitivity.figures.iter().map(line).collect(),
        unit: result.unit().of_change(),
        reach: 0.0,
        axis_name: format!("Change in the measure{points}"),
    };
    let mut notes = vec![format!("Measure: {}.", result.measure), sensitivity.summary()];
    notes.extend(sensitivity.scale_note());
    let mut scene = Scene::new(&sensitivity.title(), &findings.basis.title);
    chart.draw(&mut scene, &mut notes);
    scene.caption(findings, Caption::of(findings, false), notes);
    scene
}

fn sensitivity_csv(sensitivity: &Sensitivity) -> Vec<u8> {
    let rows: Vec<_> = sensitivity.steps().collect();
    let mut columns = vec![
        ("figure", texts(&rows, |(figure, _)| Some(figure.path.clone()))),
        ("from", numbers(&rows, |(figure, _)| figure.value.as_f64())),
        ("to", numbers(&rows, |(_, effect)| effect.value.as_f64())),
    ];
    columns.extend(estimates(DIFFERENCE, &rows, |(_, effect)| Some(effect.difference)));
    columns.push(("scaled", numbers(&rows, |(_, effect)| Some(effect.scaled()))));
    csv(columns)
}
