//! Lines along a sweep, each with its interval or its percentiles as a band.

use super::axis::{Axis, name_below};
use super::pretty;
use super::scene::{Area, MARGIN, PALETTE, Scene, Shape, TextStyle, WIDTH};
use crate::bounds::Bounds;
use crate::report::digits::Unit;
use crate::report::grid::{Dimension, combination, places};
use crate::report::{Distribution, Finding, Percentiles, Plot};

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
}

#[derive(Clone)]
struct Point {
    value: f64,
    /// The widest first.
    bands: Vec<Bounds>,
}

pub fn of_measure(plot: &Plot, dimensions: &[Dimension], results: &[&Finding]) -> Lines {
    let point = |place: usize| {
        let estimate = results[place].estimate;
        let bands = estimate.extremes.is_none().then_some(estimate.interval);
        Some(Point { value: estimate.value?, bands: bands.into_iter().collect() })
    };
    let label = plot.x_label.clone().unwrap_or_else(|| dimensions[0].label.clone());
    Lines {
        along: Dimension { label, ..dimensions[0].clone() },
        series: series(dimensions, None, point),
        unit: results[0].unit(),
        is_log: plot.chart.is_some_and(|style| style.log),
        range: plot.range,
        y_label: results[0].axis_name(),
        about_bands: "The shading is each point's interval, which may be too thin to see.",
    }
}

pub fn of_percentiles(shown: &Distribution) -> Lines {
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
    }
}

/// A line for each of the commonest values.
pub fn of_shares(shown: &Distribution, population: &str) -> Lines {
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
        series: totals.sorted_by(|_, a, _, b| b.total_cmp(a)).flat_map(lines).collect(),
        unit: Unit::Share,
        is_log: shown.chart.is_some_and(|style| style.log),
        range: None,
        y_label: format!("Share of {population}"),
        about_bands: "The shading is each point's interval, which may be too thin to see.",
    }
}

/// One for each combination of the dimensions after the first.
fn series(
    dimensions: &[Dimension],
    name: Option<&str>,
    point: impl Fn(usize) -> Option<Point>,
) -> Vec<(String, Vec<Option<Point>>)> {
    let count = places(&dimensions[1..]);
    let one = |index: usize| {
        let names = name.map(pretty).into_iter().chain(combination(&dimensions[1..], index));
        let points = (0..dimensions[0].len()).map(|along| point(along * count + index));
        (names.collect::<Vec<_>>().join(", "), points.collect())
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
        notes.push(self.about_bands.to_owned());
        if self.series.iter().any(|(name, _)| !name.is_empty()) {
            scene.legend(&self.series.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
        }
        let scale = if self.is_log { " (log scale)" } else { "" };
        scene.paragraph(TextStyle::LABEL, &format!("{}{scale}", self.y_label), 3);

        let points = self.series.iter().flat_map(|(_, points)| points).flatten();
        let heights = points.flat_map(|point| {
            point.bands.iter().flat_map(|band| [band.low, band.high]).chain([point.value])
        });
        let y = match self.range {
            Some(range) => {
                Axis::holding([range.low, range.high].into_iter(), self.unit, self.is_log, 8.0)
            }
            None => Axis::holding(heights, self.unit, self.is_log, 8.0),
        };
        let top = scene.bottom + 18.0;
        let plot = Area {
            left: MARGIN + y.label_width(),
            top,
            right: WIDTH - MARGIN - 8.0,
            bottom: top + 340.0,
        };
        let (x, positions) = self.x_axis(plot.right - plot.left);
        y.draw_upright(scene, plot, true);
        x.draw_level(scene, plot, false);

        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
        let mut lines = Vec::new();
        for ((_, points), colour) in self.series.iter().zip(PALETTE) {
            for run in order.split(|&index| points[index].is_none()) {
                let run: Vec<(f64, &Point)> = run
                    .iter()
                    .filter_map(|&index| {
                        Some((x.x(positions[index], plot), points[index].as_ref()?))
                    })
                    .collect();
                for level in 0..run.iter().map(|(_, point)| point.bands.len()).max().unwrap_or(0) {
                    let edge = |&(at, point): &(f64, &Point), end: fn(&Bounds) -> f64| {
                        (at, y.y(point.bands.get(level).map_or(point.value, end), plot))
                    };
                    let upper = run.iter().map(|point| edge(point, |band| band.high));
                    let lower = run.iter().rev().map(|point| edge(point, |band| band.low));
                    scene.shapes.push(Shape::Polygon {
                        points: upper.chain(lower).collect(),
                        colour,
                        opacity: 0.18,
                    });
                }
                let points: Vec<_> =
                    run.iter().map(|&(at, point)| (at, y.y(point.value, plot))).collect();
                let radius =
                    if positions.len() <= MOST_DOTS || points.len() == 1 { 3.5 } else { 1.0 };
                lines.extend(points.iter().map(|&at| Shape::Dot { at, radius, colour }));
                lines.push(Shape::Path { points, thickness: 2.0, colour });
            }
        }
        scene.shapes.extend(lines);
        scene.bottom = plot.bottom + 26.0;
        name_below(scene, (plot.left, plot.right), &pretty(&self.along.label));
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
