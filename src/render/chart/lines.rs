//! Lines along a sweep, each with its interval or its percentiles as a band.

use itertools::Itertools;

use super::FEW;
use super::axis::{Axis, with_scale};
use super::categories::{Categories, Category, Share};
use super::colours::{self, Colour, PALETTE};
use super::naming;
use super::panels::{self, Panels, names_of};
use super::scene::{Scene, Shape, TextStyle};
use crate::base::bounds::Bounds;
use crate::findings::digits::Unit;
use crate::findings::grid::{Dimension, places};
use crate::findings::{Answer, Percentiles, Plot};
use crate::render::wording::Shares;

/// With more points than this, dots would hide the line.
const MOST_DOTS: usize = 40;
/// The part of a sweep's width that keeps its first and last dots inside the plot.
pub const PADDING: f64 = 0.015;
const ABOUT_INTERVALS: &str = "The shading is each point's interval, which may be too thin to see.";

/// A point for each place along. `None` leaves a gap.
type Line = Vec<Option<Point>>;

pub struct Lines {
    along: Dimension,
    legend: Vec<String>,
    is_ordered: bool,
    /// Each panel's heading, and its line for each name in the legend.
    panels: Vec<(String, Vec<Line>)>,
    unit: Unit,
    is_log: bool,
    range: Option<Bounds>,
    y_label: String,
    about_bands: &'static str,
    /// The points that rest too much on what was stopped to be drawn.
    stopped_points: usize,
}

#[derive(Clone)]
pub struct Point {
    pub value: f64,
    /// The ranges around it, the widest first.
    pub bands: Vec<Bounds>,
}

/// The last dimension has the colours, and any between it and the first make panels.
pub fn of_measure(plot: &Plot, dimensions: &[Dimension], results: &[&Answer]) -> Lines {
    let (outer, inner) = dimensions[1..].split_at(dimensions.len().saturating_sub(2));
    let point = |place: usize| {
        let estimate = results[place].estimate;
        let bands = estimate.extremes.is_none().then_some(estimate.shown_interval());
        Some(Point { value: estimate.point()?, bands: bands.into_iter().collect() })
    };
    let panel = |(panel, name): (usize, String)| {
        let first = panel * places(inner);
        (name, (first..first + places(inner)).map(|other| line(dimensions, other, point)).collect())
    };
    let mut along = dimensions[0].clone();
    if let Some(label) = &plot.x_label {
        along.label.clone_from(label);
        along.unit.take_if(|unit| unit != Dimension::PERCENT);
    }
    Lines {
        along,
        legend: names_of(inner),
        is_ordered: inner.iter().any(|own| own.numbers.is_some()),
        panels: names_of(outer).into_iter().enumerate().map(panel).collect(),
        unit: results[0].unit(),
        is_log: plot.chart.is_some_and(|style| style.log),
        range: plot.range,
        y_label: super::axis_name(results[0]),
        stopped_points: results.iter().filter(|own| own.estimate.is_mostly_stopped()).count(),
        about_bands: ABOUT_INTERVALS,
    }
}

/// Each series has a panel of its own, since wide bands would hide each other.
pub fn of_percentiles(shown: &Shares) -> Lines {
    let point = |place| {
        let Percentiles { p5, p25, p50, p75, p95 } = shown.group_at(place)?.percentiles?;
        Some(Point { value: p50, bands: vec![Bounds::new(p5, p95), Bounds::new(p25, p75)] })
    };
    let panel = |(panel, name)| (name, vec![line(&shown.dimensions, panel, point)]);
    Lines {
        along: shown.dimensions[0].clone(),
        legend: vec![String::new()],
        is_ordered: false,
        panels: names_of(&shown.dimensions[1..]).into_iter().enumerate().map(panel).collect(),
        unit: Unit::Number,
        is_log: shown.chart.is_some_and(|style| style.log),
        range: shown.range,
        y_label: format!("{}: the median, the middle half and the middle 90%", shown.label),
        about_bands: "The bands show how the samples spread, and not how uncertain the line is.",
        stopped_points: 0,
    }
}

/// A line for each value, and a panel for each variant or further key.
pub fn of_shares<'a>(categories: &'a Categories<'a>) -> Lines {
    let shown = categories.shown;
    let of = |category: &Category<'a>, panel: usize| {
        // A line along the floor would hide the others there, and say nothing.
        let mut places = (0..shown.dimensions[0].len()).map(|at| at * categories.panels() + panel);
        let is_there =
            places.any(|place| matches!(categories.share(category, place), Share::Of(_)));
        line(&shown.dimensions, panel, |place| match categories.share(category, place) {
            Share::Of(row) => Some(Point { value: row.share, bands: vec![row.interval] }),
            other => Some(Point { value: other.value().filter(|_| is_there)?, bands: Vec::new() }),
        })
    };
    let panel = |(panel, name)| (name, categories.all.iter().map(|own| of(own, panel)).collect());
    Lines {
        along: shown.dimensions[0].clone(),
        legend: categories.labels(),
        is_ordered: categories.is_ordered(),
        panels: names_of(&shown.dimensions[1..]).into_iter().enumerate().map(panel).collect(),
        unit: Unit::Share,
        is_log: shown.chart.is_some_and(|style| style.log),
        range: None,
        y_label: shown.axis_name(),
        stopped_points: 0,
        about_bands: ABOUT_INTERVALS,
    }
}

/// The line along the first dimension at one combination of the others.
fn line(dimensions: &[Dimension], other: usize, point: impl Fn(usize) -> Option<Point>) -> Line {
    let count = places(&dimensions[1..]);
    (0..dimensions[0].len()).map(|along| point(along * count + other)).collect()
}

impl Lines {
    fn points(&self) -> impl Iterator<Item = &Point> {
        self.panels.iter().flat_map(|(_, lines)| lines).flatten().flatten()
    }

    /// Gives each line a panel of its own.
    fn spread_out(&mut self) {
        let legend = std::mem::replace(&mut self.legend, vec![String::new()]);
        for (heading, lines) in std::mem::take(&mut self.panels) {
            let after = if heading.is_empty() { heading } else { format!(", {heading}") };
            let own =
                legend.iter().zip(lines).map(|(name, line)| (format!("{name}{after}"), vec![line]));
            self.panels.extend(own);
        }
    }

    pub fn draw(mut self, scene: &mut Scene, notes: &mut Vec<String>) {
        if self.legend.len() > PALETTE.len() {
            self.spread_out();
        }
        panels::limit(&mut self.panels, notes);
        if self.points().flat_map(|point| &point.bands).any(|band| band.width() > 1e-9) {
            notes.push(self.about_bands.to_owned());
        }
        if self.stopped_points > 0 {
            notes.push(format!(
                "Points left out, because samples were stopped at a limit and could have ended any way: {}.",
                self.stopped_points
            ));
        }
        let count = self.legend.len();
        let colours = colours::for_series(count, self.is_ordered);
        if self.legend.iter().any(|name| !name.is_empty()) {
            scene.legend(&self.legend, &colours);
        }
        scene.paragraph(TextStyle::LABEL, &with_scale(&self.y_label, self.is_log), 3);

        let names = self.panels.iter().map(|(name, _)| name.as_str()).collect();
        let panels = Panels { along: &self.along, names, padding: PADDING };
        let heights: Vec<f64> = match self.range {
            Some(range) => vec![range.low, range.high],
            None => {
                let ends =
                    self.points().flat_map(|own| &own.bands).flat_map(|own| [own.low, own.high]);
                ends.chain(self.points().map(|point| point.value)).collect()
            }
        };
        let y = Axis::holding(heights.into_iter(), self.unit, self.is_log, panels.steps());
        panels.draw(scene, &y, |scene, panel, plot, xs| {
            let mut strokes = Vec::new();
            for (index, line) in self.panels[panel].1.iter().enumerate() {
                // Among a few, a line that a later one runs along still shows at its sides.
                let later = if count <= FEW { count - 1 - index } else { 0 };
                let pen = (colours[index], 3.5 + 4.0 * later as f64 / count as f64);
                strokes.extend(draw_series(scene, line, xs, &|value| y.y(value, plot), pen));
            }
            scene.shapes.extend(strokes);
            if count > FEW {
                let placed = |line: &Line| {
                    let points = xs
                        .iter()
                        .zip(line)
                        .filter_map(|(x, own)| Some((*x, y.y(own.as_ref()?.value, plot))));
                    points.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect()
                };
                let lines = self.legend.iter().zip(self.panels[panel].1.iter().map(placed));
                naming::over_lines(scene, &lines.collect_vec(), plot);
            }
        });
    }
}

/// Draws the bands, and returns the line, which goes over every series' bands.
pub fn draw_series(
    scene: &mut Scene,
    points: &[Option<Point>],
    xs: &[f64],
    y: &dyn Fn(f64) -> f64,
    (colour, thickness): (Colour, f64),
) -> Vec<Shape> {
    let mut lines = Vec::new();
    let mut placed: Vec<(f64, Option<&Point>)> =
        xs.iter().copied().zip(points.iter().map(Option::as_ref)).collect();
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    for run in placed.split(|(_, point)| point.is_none()) {
        let run: Vec<(f64, &Point)> =
            run.iter().filter_map(|&(x, point)| Some((x, point?))).collect();
        // A point with no neighbour still needs a band of some width.
        let banded = match run[..] {
            [(x, point)] => vec![(x - 7.0, point), (x + 7.0, point)],
            _ => run.clone(),
        };
        for level in 0..run.iter().map(|(_, point)| point.bands.len()).max().unwrap_or(0) {
            let edge = |&(x, point): &(f64, &Point), end: fn(&Bounds) -> f64| {
                (x, y(point.bands.get(level).map_or(point.value, end)))
            };
            let upper = banded.iter().map(|point| edge(point, |band| band.high));
            let lower = banded.iter().rev().map(|point| edge(point, |band| band.low));
            scene.shapes.push(Shape::Polygon {
                points: upper.chain(lower).collect(),
                colour,
                opacity: 0.18,
            });
        }
        let points: Vec<_> = run.iter().map(|&(x, point)| (x, y(point.value))).collect();
        let radius =
            thickness / 2.0 + if xs.len() <= MOST_DOTS || points.len() == 1 { 2.0 } else { 0.0 };
        lines.extend(points.iter().map(|&at| Shape::Dot { at, radius, colour }));
        lines.push(Shape::Path { points, thickness, colour });
    }
    lines
}
