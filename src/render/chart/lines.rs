//! Lines along a sweep, each with its interval or its percentiles as a band.

use itertools::Itertools;

use super::axis::{Axis, name_below};
use super::pretty;
use super::scene::{Area, MARGIN, PALETTE, Scene, Shape, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::findings::digits::Unit;
use crate::findings::grid::{Dimension, combination, places};
use crate::findings::{Answer, Percentiles, Plot};
use crate::render::wording::Shares;

/// With more points than this, dots would hide the line.
const MOST_DOTS: usize = 40;

pub struct Lines {
    along: Dimension,
    /// A name, and a point for each place along. `None` leaves a gap.
    series: Vec<(String, Vec<Option<Point>>)>,
    unit: Unit,
    is_log: bool,
    range: Option<Bounds>,
    y_label: String,
    about_bands: &'static str,
    /// The points that rest too much on what was stopped to be drawn.
    stopped_points: usize,
    /// Whether each series has a plot of its own, since wide bands would hide each other.
    is_stacked: bool,
}

#[derive(Clone)]
struct Point {
    value: f64,
    /// The ranges around it, the widest first.
    bands: Vec<Bounds>,
}

pub fn of_measure(plot: &Plot, dimensions: &[Dimension], results: &[&Answer]) -> Lines {
    let point = |place: usize| {
        let estimate = results[place].estimate;
        let bands = estimate.extremes.is_none().then_some(estimate.shown_interval());
        Some(Point { value: estimate.point()?, bands: bands.into_iter().collect() })
    };
    let label = plot.x_label.clone().unwrap_or_else(|| dimensions[0].label.clone());
    Lines {
        along: Dimension { label, ..dimensions[0].clone() },
        series: series(dimensions, None, point),
        unit: results[0].unit(),
        is_log: plot.chart.is_some_and(|style| style.log),
        range: plot.range,
        y_label: results[0].axis_name(),
        stopped_points: results.iter().filter(|own| own.estimate.is_mostly_stopped()).count(),
        about_bands: "The shading is each point's interval, which may be too thin to see.",
        is_stacked: false,
    }
}

pub fn of_percentiles(shown: &Shares) -> Lines {
    let point = |place| {
        let Percentiles { p5, p25, p50, p75, p95 } = shown.group_at(place)?.percentiles?;
        Some(Point { value: p50, bands: vec![Bounds::new(p5, p95), Bounds::new(p25, p75)] })
    };
    Lines {
        along: shown.dimensions[0].clone(),
        series: series(&shown.dimensions, None, point),
        unit: Unit::Number,
        is_log: shown.chart.is_some_and(|style| style.log),
        range: shown.range,
        y_label: format!("{}: the median, the middle half and the middle 90%", shown.label),
        about_bands: "The bands show how the samples spread, and not how uncertain the line is.",
        stopped_points: 0,
        is_stacked: places(&shown.dimensions[1..]) > 1,
    }
}

/// A line for each of the commonest values.
pub fn of_shares(shown: &Shares, population: &str) -> Lines {
    let rows = || shown.groups.iter().flat_map(|group| &group.rows);
    let mut totals = indexmap::IndexMap::<String, f64>::new();
    rows().for_each(|row| *totals.entry(shown.value_name(row)).or_default() += row.share);
    let lines = |(name, _): (String, f64)| {
        series(&shown.dimensions, Some(&name), |place| {
            let row = shown.group_at(place)?.rows.iter().find(|row| shown.value_name(row) == name);
            let bands = row.iter().map(|row| row.interval).collect();
            Some(Point { value: row.map_or(0.0, |row| row.share), bands })
        })
    };
    Lines {
        along: shown.dimensions[0].clone(),
        series: totals
            .sorted_by(|_, a, _, b| b.total_cmp(a))
            .sorted_by_key(|(name, _)| shown.rank(name))
            .flat_map(lines)
            .collect(),
        unit: Unit::Share,
        is_log: shown.chart.is_some_and(|style| style.log),
        range: None,
        y_label: format!("Share of {population}"),
        stopped_points: 0,
        about_bands: "The shading is each point's interval, which may be too thin to see.",
        is_stacked: false,
    }
}

/// A series for each combination of the dimensions after the first.
fn series(
    dimensions: &[Dimension],
    name: Option<&str>,
    point: impl Fn(usize) -> Option<Point>,
) -> Vec<(String, Vec<Option<Point>>)> {
    let count = places(&dimensions[1..]);
    let one = |index: usize| {
        let mut names = name.map(pretty).into_iter().chain(combination(&dimensions[1..], index));
        let points = (0..dimensions[0].len()).map(|along| point(along * count + index));
        (names.join(", "), points.collect())
    };
    (0..count).map(one).collect()
}

impl Lines {
    pub fn draw(mut self, scene: &mut Scene, notes: &mut Vec<String>) {
        if self.series.len() > PALETTE.len() {
            notes.push(format!(
                "The first {} of {} lines are shown.",
                PALETTE.len(),
                self.series.len()
            ));
            self.series.truncate(PALETTE.len());
        }
        let mut bands = self
            .series
            .iter()
            .flat_map(|(_, points)| points)
            .flatten()
            .flat_map(|point| &point.bands);
        if bands.any(|band| band.width() > 0.0) {
            notes.push(self.about_bands.to_owned());
        }
        if self.stopped_points > 0 {
            notes.push(format!(
                "Points left out, because samples were stopped at a limit and could have ended any way: {}.",
                self.stopped_points
            ));
        }
        if !self.is_stacked && self.series.iter().any(|(name, _)| !name.is_empty()) {
            scene.legend(&self.series.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
        }
        let scale = if self.is_log { " (log scale)" } else { "" };
        scene.paragraph(TextStyle::LABEL, &format!("{}{scale}", self.y_label), 3);

        let points = self.series.iter().flat_map(|(_, points)| points).flatten();
        let heights = points.flat_map(|point| {
            point.bands.iter().flat_map(|band| [band.low, band.high]).chain([point.value])
        });
        let steps = if self.is_stacked { 4.0 } else { 8.0 };
        let y = match self.range {
            Some(range) => {
                Axis::holding([range.low, range.high].into_iter(), self.unit, self.is_log, steps)
            }
            None => Axis::holding(heights, self.unit, self.is_log, steps),
        };
        let left = MARGIN + y.label_width();
        let right = WIDTH - MARGIN - 8.0;
        let (x, positions) = self.x_axis(right - left);
        let all: Vec<usize> = (0..self.series.len()).collect();
        for together in all.chunks(if self.is_stacked { 1 } else { all.len() }) {
            if self.is_stacked {
                scene.bottom += 6.0;
                scene.paragraph(TextStyle::HEADING, &self.series[together[0]].0, 1);
            }
            let top = scene.bottom + 14.0;
            let plot = Area {
                left,
                top,
                right,
                bottom: top + if self.is_stacked { 170.0 } else { 340.0 },
            };
            y.draw_upright(scene, plot, true);
            x.draw_level(scene, plot, false);
            let xs: Vec<f64> = positions.iter().map(|&position| x.x(position, plot)).collect();
            let mut lines = Vec::new();
            for (below, &index) in together.iter().enumerate() {
                // A line that a later one runs along still shows at its sides.
                let thickness =
                    2.0 + 4.0 * (together.len() - 1 - below) as f64 / together.len() as f64;
                lines.extend(draw_series(
                    scene,
                    &self.series[index].1,
                    &xs,
                    &|value| y.y(value, plot),
                    (index, thickness),
                ));
            }
            scene.shapes.extend(lines);
            scene.bottom = plot.bottom + 26.0;
        }
        name_below(scene, (left, right), &pretty(&self.along.label));
    }

    /// The axis, and where each place lies on it.
    fn x_axis(&self, length: f64) -> (Axis, Vec<f64>) {
        match &self.along.numbers {
            Some(numbers) if numbers.len() > 1 => {
                let span = Bounds::around(numbers.iter().copied());
                let ends =
                    Bounds::new(span.low - span.width() * 0.015, span.high + span.width() * 0.015);
                let least_step = f64::from(numbers.iter().all(|number| number.fract() == 0.0));
                (Axis::linear(ends, Unit::Number, length, least_step), numbers.clone())
            }
            _ => {
                let names: Vec<String> = self.along.names.iter().map(|name| pretty(name)).collect();
                (
                    Axis::of_names(&names, length),
                    (0..names.len()).map(|index| index as f64).collect(),
                )
            }
        }
    }
}

/// Draws the bands, and returns the line, which goes over every series' bands.
fn draw_series(
    scene: &mut Scene,
    points: &[Option<Point>],
    xs: &[f64],
    y: &dyn Fn(f64) -> f64,
    (index, thickness): (usize, f64),
) -> Vec<Shape> {
    let colour = PALETTE[index];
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
            thickness / 2.0 + if xs.len() <= MOST_DOTS || points.len() == 1 { 2.5 } else { 0.0 };
        lines.extend(points.iter().map(|&at| Shape::Dot { at, radius, colour }));
        lines.push(Shape::Path { points, thickness, colour });
    }
    lines
}
