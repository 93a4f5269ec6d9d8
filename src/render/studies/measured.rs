//! `run`, `check`, `ask` and `compare`: claims, comparisons, measures and distributions.

use itertools::Itertools;

use super::made_table::Made;
use super::{claims, comparison, distribution};
use crate::base::warning::{Warning, WarningKind, WarningScope};
use crate::findings::even::Known;
use crate::findings::{Answer, Findings, Found, Measured, Plot};
use crate::render::Publication;
use crate::render::chart::{self, MOST_CHARTS};
use crate::render::document::{Chart, Exhibit, Line, Section, Tabular};
use crate::render::pivot::Pivot;
use crate::render::sheet::{Sheet, pivot_csv};
use crate::render::table::{Cell, Table};
use crate::render::wording::EvenFigures;
use crate::scenario::Unchecked;

const MEASURES: &str = "Measures";
const UNCHECKED: &str = "Not checkable";

pub fn sections<'a>(publication: Publication<'a>, measured: &'a Measured) -> Vec<Section<'a>> {
    let findings = publication.findings;
    let is_swept = !measured.sweep.is_empty();
    let unchecked = findings.basis.filing.unchecked.as_slice();
    let unchecked = (!unchecked.is_empty()).then_some(NotCheckable(unchecked));
    let comparisons =
        measured.comparisons.iter().flat_map(|own| comparison::parts(findings, measured, own));
    // Along a sweep each measure has a table of its own.
    let has_list = !is_swept && measured.answers.iter().any(|answer| answer.claim.is_none());
    let is_asked = matches!(findings.found, Found::Ask(_));
    vec![
        claims::section(publication),
        Section::of_exhibits("Tables", measured.tables.iter().map(|own| Made::new(findings, own))),
        Section::of_exhibits(UNCHECKED, unchecked),
        Section::new(comparisons.collect()),
        Section::of_exhibits(
            if is_swept { "Along the sweep" } else { "By variant" },
            plots(findings, measured),
        )
        .in_plain_words("Side by side"),
        Section::of_exhibits(MEASURES, has_list.then_some(Measures { measured, is_asked }))
            .in_plain_words("Chances and averages"),
        distribution::section(findings, measured),
    ]
}

/// What a reader must be told about the report itself, once its charts are drawn.
pub fn warnings(findings: &Findings) -> Option<Warning> {
    let (Found::Run(measured) | Found::Compare(measured)) = &findings.found else { return None };
    let distributions = measured.distributions.iter().filter(|own| own.chart.is_some()).count();
    let plots = measured.plots.iter().filter(|plot| plot.chart.is_some()).count();
    let text = format!(
        "Only the first {MOST_CHARTS} charts and the first {MOST_CHARTS} claims were drawn."
    );
    let warning =
        Warning { scope: WarningScope::Report, ..Warning::new(WarningKind::LeftOut, text) };
    (distributions.max(plots).max(measured.statements().len()) > MOST_CHARTS).then_some(warning)
}

struct NotCheckable<'a>(&'a [Unchecked]);

impl Exhibit for NotCheckable<'_> {
    fn title(&self) -> String {
        UNCHECKED.to_owned()
    }

    fn table(&self) -> Option<Tabular> {
        let row = |Unchecked { says, why, source }: &Unchecked| {
            let source = source.iter().map(|source| format!("Source: {source}"));
            [Cell::from(says), Cell::of_lines([why.clone()].into_iter().chain(source))]
        };
        Some(Tabular::Rows(Table::new(
            UNCHECKED,
            &["Statement", "Why not"],
            self.0.iter().map(row),
        )))
    }
}

/// The scenario's plots, and along a sweep a table of each measure that has none.
fn plots<'a>(findings: &'a Findings, measured: &'a Measured) -> Vec<ByCase<'a>> {
    let mut plots = Vec::new();
    let mut charts = 0;
    for plot in &measured.plots {
        charts += usize::from(plot.chart.is_some());
        let is_drawn = plot.chart.is_some() && charts <= MOST_CHARTS;
        plots.push(ByCase { findings, measured, plot: plot.clone(), is_drawn, has_sheet: true });
    }
    if !measured.sweep.is_empty() {
        for answer in measured.measures().dedup_by(|a, b| a.question == b.question) {
            let is_plotted = measured.plots.iter().any(|plot| plot.question == answer.question);
            if !is_plotted && !measured.in_tables.contains(&answer.question) {
                let plot = Plot {
                    measure: answer.measure.clone(),
                    question: answer.question,
                    ..Plot::default()
                };
                plots.push(ByCase { findings, measured, plot, is_drawn: false, has_sheet: false });
            }
        }
    }
    plots
}

/// One measure in every case.
struct ByCase<'a> {
    findings: &'a Findings,
    measured: &'a Measured,
    plot: Plot,
    is_drawn: bool,
    has_sheet: bool,
}

impl ByCase<'_> {
    fn pivot(&self) -> Pivot {
        Pivot::of_measure(self.measured, &self.plot)
    }

    /// Whether it is a chart of figures that one of the scenario's tables has.
    fn is_repeat(&self) -> bool {
        self.plot.chart.is_some() && self.measured.in_tables.contains(&self.plot.question)
    }

    fn alt(&self) -> String {
        let answers = self.measured.answers_to(self.plot.question);
        let known = answers.filter(|own| own.estimate.point().is_some());
        let known = known.filter_map(|own| Some((own.unit(), Known::of(&own.estimate)?)));
        let ends = known.minmax_by(|a, b| a.1.value.total_cmp(&b.1.value)).into_option();
        let span = ends.map(|((unit, least), (_, most))| {
            let figures = EvenFigures::new(unit, None, [least, most]);
            let write = |end: Known| match end.interval.only_value() {
                Some(0.0) => "0".to_owned(),
                _ => figures.write(end).0,
            };
            format!(" It goes from {} to {}.", write(least), write(most))
        });
        format!("A chart: {}.{}", self.title(), span.unwrap_or_default())
    }
}

impl Exhibit for ByCase<'_> {
    fn title(&self) -> String {
        self.measured.title_of(&self.plot)
    }

    fn scope(&self) -> Option<String> {
        Some(format!("Measure: {}.", self.plot.measure))
    }

    fn chart(&self) -> Option<Chart<'_>> {
        self.is_drawn.then(|| Chart {
            name: &self.plot.file,
            caption: self.title(),
            alt: self.alt(),
            lay_out: Box::new(|| chart::of_plot(self.findings, self.measured, &self.plot)),
        })
    }

    fn table(&self) -> Option<Tabular> {
        (!self.is_repeat()).then(|| Tabular::SideBySide(self.pivot()))
    }

    fn notes(&self) -> Vec<String> {
        let notes = if self.is_repeat() { Vec::new() } else { self.pivot().notes };
        Vec::from_iter((!notes.is_empty()).then(|| notes.join(" ")))
    }

    fn brief(&self) -> Vec<Line> {
        // Without a sweep, the list of measures has all that a table would.
        if self.measured.sweep.is_empty() || self.is_repeat() {
            return Vec::new();
        }
        vec![Line::Heading(self.title()), Line::SideBySide(self.pivot())]
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        let sheet = Sheet::new(&self.plot.file, || pivot_csv(&self.pivot()));
        self.has_sheet.then_some(sheet).into_iter().collect()
    }
}

/// Every measure in one list.
struct Measures<'a> {
    measured: &'a Measured,
    /// Whether they are all that was asked for. Then they need no heading, and chances come with rerolls.
    is_asked: bool,
}

impl Measures<'_> {
    /// A measure's name, and with variants which of them it is for.
    fn name_of(&self, answer: &Answer) -> Option<String> {
        if self.measured.variants.is_empty() {
            return answer.name.clone();
        }
        let variant = if answer.is_of_base() { &self.measured.base_name } else { &answer.variant };
        Some(format!("{} ({variant})", answer.title()))
    }

    fn rows_of(&self, answer: &Answer) -> Vec<[Cell; 3]> {
        let name = Cell::of_lines(self.name_of(answer).into_iter().chain([answer.measure.clone()]));
        let (estimate, uncertainty) = answer.reading();
        let mut rows =
            vec![[name, Cell::of_number(estimate, answer.estimate.value), uncertainty.into()]];
        let mut add = |name: &str, estimate: String, value: Option<f64>, interval: String| {
            rows.push([
                format!("\u{2003}{name}").into(),
                Cell::of_number(estimate, value),
                interval.into(),
            ]);
        };
        if let Some((change, interval)) = answer.change() {
            add(
                "Change from the base",
                change,
                answer.difference.and_then(|own| own.value),
                interval,
            );
        }
        if self.measured.distributions.is_empty() || answer.has_limit() {
            for reroll in answer.rerolls() {
                add(&reroll.name, reroll.estimate, reroll.value, reroll.interval);
            }
        }
        rows
    }

    fn terms_of(&self, answer: &Answer) -> Vec<(String, String)> {
        let name = self.name_of(answer).unwrap_or_else(|| answer.measure.clone());
        let mut terms = vec![(name, answer.reading_in_a_line())];
        if let Some(change) = answer.change_in_a_line() {
            terms.push(("  change".to_owned(), change));
        }
        if self.is_asked || answer.has_limit() {
            for (index, reroll) in answer.rerolls().into_iter().enumerate() {
                let mut text = reroll.estimate.clone();
                if !reroll.interval.is_empty() {
                    text += &format!(" ({})", reroll.interval);
                }
                if index == 0 && reroll.value.is_some() {
                    text += &format!(", so 1 in {}", reroll.estimate);
                }
                terms.push((format!("  {}", reroll.name.to_lowercase()), text));
            }
        }
        terms
    }
}

impl Exhibit for Measures<'_> {
    fn title(&self) -> String {
        MEASURES.to_owned()
    }

    fn table(&self) -> Option<Tabular> {
        let rows = self.measured.measures().flat_map(|answer| self.rows_of(answer));
        Some(Tabular::Rows(Table::new(MEASURES, &["Name", "Estimate", "Uncertainty"], rows)))
    }

    fn brief(&self) -> Vec<Line> {
        let terms = Line::Terms(
            self.measured.measures().flat_map(|answer| self.terms_of(answer)).collect(),
        );
        if self.is_asked { vec![terms] } else { vec![Line::Heading(self.title()), terms] }
    }
}
