//! Bars that go either way from zero: what a variant moved, what moves a measure, a measure by case.

use super::axis::{Axis, name_below};
use super::pretty;
use super::scene::{Anchor, Area, Caption, INK, MARGIN, PALETTE, QUIET, Scene, TextStyle, WIDTH};
use crate::bounds::Bounds;
use crate::number::{count, percent};
use crate::report::digits::Unit;
use crate::report::grid::{Dimension, combination, places};
use crate::report::{
    Change, Comparison, Effect, Finding, Findings, Fit, FitRow, Lever, Sensitivity,
};

const MOST_BARS: usize = 120;
/// Of each kind of change, so that a mod's many new traits leave room for what moved.
const MOST_CHANGES: usize = 14;

pub struct Ranked {
    legend: Vec<String>,
    /// A name down the side, and its bars. `None` leaves a gap.
    lines: Vec<(String, Vec<Option<Bar>>)>,
    unit: Unit,
    axis_name: String,
    /// The axis goes at least this far.
    reach: f64,
}

struct Bar {
    length: f64,
    whisker: Option<Bounds>,
    text: String,
    colour: usize,
}

pub fn of_measure(dimensions: &[Dimension], results: &[&Finding]) -> Ranked {
    let count = places(&dimensions[1..]);
    let bar = |(colour, finding): (usize, &&Finding)| {
        let whisker =
            finding.estimate.extremes.is_none().then_some(finding.estimate.shown_interval());
        let estimate = &finding.estimate;
        // A bar for what was mostly stopped goes only as far as is sure.
        let length = estimate.point().or(estimate.value.map(|_| estimate.interval.clamp(0.0)))?;
        Some(Bar { length, whisker, text: finding.reading().0, colour })
    };
    let line = |(index, results): (usize, &[&Finding])| {
        let bars = results.iter().take(PALETTE.len()).enumerate().map(bar);
        (pretty(&dimensions[0].full_name(index)), bars.collect())
    };
    let name = |index| combination(&dimensions[1..], index).join(", ");
    Ranked {
        legend: (0..count).filter(|_| count > 1).map(name).collect(),
        lines: results.chunks(count).enumerate().map(line).collect(),
        unit: results[0].unit(),
        reach: 0.0,
        axis_name: results[0].axis_name(),
    }
}

pub fn of_comparison(findings: &Findings, comparison: &Comparison) -> Scene {
    let sections = comparison.sections();
    let room = MOST_CHANGES * if sections.len() == 1 { 2 } else { 1 };
    let mut shown: Vec<&Change> =
        sections.into_iter().flat_map(|(_, changes)| changes.into_iter().take(room)).collect();
    shown.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
    let line = |change: &&Change| {
        let colour = usize::from(change.size < 0.0);
        let bar =
            Bar { length: change.size, whisker: None, text: change.sides().join(" to "), colour };
        (change.subject(), vec![Some(bar)])
    };
    let chart = Ranked {
        legend: vec!["Up".to_owned(), "Down".to_owned()],
        lines: shown.iter().map(line).collect(),
        unit: Unit::Change,
        reach: 0.0,
        axis_name: "Size of the change, in standard deviations".to_owned(),
    };
    let mut notes = vec![
        "A change in a share is drawn as Cohen's h, which compares with standard deviations."
            .to_owned(),
    ];
    if shown.len() < comparison.changes.len() {
        notes.push(format!(
            "Of {} changes, the largest of those that moved, are new and are gone are shown.",
            comparison.changes.len()
        ));
    }
    let mut scene = Scene::new(&comparison.title(&findings.base_name), &findings.title);
    chart.draw(&mut scene, &mut notes);
    let caption = Caption {
        samples: comparison.samples,
        has_variants: true,
        ..Caption::of(findings, comparison.at.is_some())
    };
    scene.caption(findings, caption, notes);
    scene
}

pub fn of_sensitivity(findings: &Findings, sensitivity: &Sensitivity) -> Scene {
    let (result, step) = (&findings.results[0], percent(sensitivity.step));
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
    let line = |lever: &Lever| {
        (lever.setting(), lever.effects().into_iter().enumerate().map(bar).collect())
    };
    let points = if result.unit() == Unit::Share { ", in percentage points" } else { "" };
    let chart = Ranked {
        legend: vec![format!("The figure {step} lower"), format!("The figure {step} higher")],
        lines: sensitivity.figures.iter().map(line).collect(),
        unit: result.unit().of_change(),
        reach: 0.0,
        axis_name: format!("Change in the measure{points}"),
    };
    let mut notes = vec![format!("Measure: {}.", result.measure), sensitivity.summary(result)];
    notes.extend(sensitivity.scale_note());
    let mut scene = Scene::new(&sensitivity.title(result), &findings.title);
    chart.draw(&mut scene, &mut notes);
    scene.caption(findings, Caption::of(findings, false), notes);
    scene
}

pub fn of_fit(findings: &Findings, file: &str, fit: &Fit) -> Scene {
    const MOST_VALUES: usize = 30;
    let line = |row: &FitRow| {
        let seen = format!("{} seen{}", count(row.count), if row.is_off { ": OFF" } else { "" });
        let bars = [
            Bar { length: row.share, whisker: Some(row.interval), text: seen, colour: 0 },
            Bar {
                length: row.expected,
                whisker: row.expected_range(),
                text: row.expectation(),
                colour: 1,
            },
        ];
        (pretty(&row.value), bars.map(Some).into())
    };
    let whiskers =
        fit.rows.iter().flat_map(|row| row.expected_range().into_iter().chain([row.interval]));
    let chart = Ranked {
        legend: vec!["Observed".to_owned(), "Expected".to_owned()],
        lines: fit.rows.iter().take(MOST_VALUES).map(line).collect(),
        unit: Unit::Share,
        reach: whiskers.map(|whisker| whisker.high).fold(0.0, f64::max),
        axis_name: format!("Share of {} observations", count(fit.observations)),
    };
    let mut notes = vec![format!(
        "Observed in {file}. A value is off when its interval misses what is expected."
    )];
    notes.extend((fit.rows.len() > MOST_VALUES).then(|| {
        format!("Of {} values, those that are off and the most common are shown.", fit.rows.len())
    }));
    let mut scene = Scene::new(&format!("{}: observed and expected", fit.label), &findings.title);
    if let Some(misfit) = fit.hidden_misfit() {
        scene.paragraph(TextStyle::HEADING, &format!("Does not fit: {misfit}"), 4);
        scene.bottom += 10.0;
    }
    if fit.rows.is_empty() {
        scene.in_place_of_plot("No member was observed, and none is expected.");
    } else {
        chart.draw(&mut scene, &mut notes);
    }
    scene.caption(findings, Caption::of(findings, false), notes);
    scene
}

impl Ranked {
    pub fn draw(mut self, scene: &mut Scene, notes: &mut Vec<String>) {
        let each = self.lines.first().map_or(0, |(_, bars)| bars.len());
        if each == 0 {
            return scene.in_place_of_plot("There is nothing to show.");
        }
        if self.lines.len() * each > MOST_BARS {
            notes.push(format!(
                "The first {} of {} are shown.",
                MOST_BARS / each,
                self.lines.len()
            ));
            self.lines.truncate(MOST_BARS / each);
        }
        if self.legend.len() > PALETTE.len() {
            notes.push(format!(
                "The first {} of {} series are shown.",
                PALETTE.len(),
                self.legend.len()
            ));
        }
        if !self.legend.is_empty() {
            scene.legend(&self.legend);
        }
        let bars = || self.lines.iter().flat_map(|(_, bars)| bars).flatten();
        notes.extend(
            bars()
                .any(|bar| bar.whisker.is_some_and(|whisker| whisker.width() > 0.0))
                .then(|| "The black line on a bar is its interval.".to_owned()),
        );
        let style = TextStyle { size: 13.0, ..TextStyle::LABEL };
        let names =
            self.lines.iter().map(|(name, _)| style.width(name)).fold(0.0, f64::max).min(380.0);
        let figures =
            bars().map(|bar| TextStyle::FIGURE.width(&bar.text)).fold(0.0, f64::max).min(200.0);
        let (thickness, gap) = (if each == 1 { 15.0 } else { 14.0 }, 8.0);
        let (top, pitch) = (scene.bottom, thickness * each as f64 + gap);
        let plot = Area {
            left: MARGIN + names + 24.0,
            top,
            right: WIDTH - MARGIN - figures - 14.0,
            bottom: top + pitch * self.lines.len() as f64 + 2.0,
        };
        let steps = ((plot.right - plot.left) / 85.0).clamp(2.0, 8.0);
        let axis = Axis::holding(
            bars().map(|bar| bar.length).chain([0.0, self.reach]),
            self.unit,
            false,
            steps,
        );
        axis.draw_level(scene, plot, true);

        let x = |value: f64| axis.x(value, plot);
        for (index, (name, bars)) in self.lines.iter().enumerate() {
            let top = top + pitch * index as f64;
            scene.text(
                (plot.left - 24.0, top + pitch / 2.0 + 1.0),
                Anchor::End,
                style,
                &style.fitted(name, names + 1.0),
            );
            for (place, bar) in
                bars.iter().enumerate().filter_map(|(place, bar)| Some((place, bar.as_ref()?)))
            {
                let top = top + gap / 2.0 + thickness * place as f64;
                let (left, right, middle) =
                    (x(bar.length.min(0.0)), x(bar.length.max(0.0)), top + thickness / 2.0);
                scene.rectangle(
                    Area { left, top, right, bottom: top + thickness - 1.0 },
                    PALETTE[bar.colour],
                    1.0,
                );
                if let Some(Bounds { low, high }) = bar.whisker {
                    scene.line((x(low), middle - 0.5), (x(high), middle - 0.5), 1.5, INK);
                }
                let text = TextStyle::FIGURE.fitted(&bar.text, figures + 1.0);
                scene.text(
                    (plot.right + 14.0, middle + 0.5),
                    Anchor::Start,
                    TextStyle::FIGURE,
                    &text,
                );
            }
        }
        scene.line((x(0.0), plot.top), (x(0.0), plot.bottom), 1.0, QUIET);
        scene.bottom = plot.bottom + 26.0;
        let room = ((360.0 - (plot.right - plot.left)) / 2.0).max(0.0);
        name_below(scene, (plot.left - room, plot.right + room), &self.axis_name);
    }
}
