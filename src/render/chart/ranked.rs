//! Bars that go either way from zero: what a variant moved, what moves a measure, a measure by case.

use super::axis::{Axis, TICKS_BELOW, name_below};
use super::colours::{INK, PALETTE, QUIET};
use super::figures::Figures;
use super::panels::{name_at, names_of};
use super::scene::{Anchor, Area, MARGIN, Scene, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::findings::Answer;
use crate::findings::digits::Unit;
use crate::findings::grid::{Dimension, places};

const MOST_BARS: usize = 120;

pub struct Ranked {
    pub legend: Vec<String>,
    /// A name down the side, and its bars. `None` leaves a gap.
    pub lines: Vec<(String, Vec<Option<Bar>>)>,
    pub unit: Unit,
    pub axis_name: String,
    /// The axis goes at least this far.
    pub reach: f64,
}

pub struct Bar {
    pub length: f64,
    pub whisker: Option<Bounds>,
    pub text: String,
    pub colour: usize,
}

pub fn of_measure(dimensions: &[Dimension], results: &[&Answer]) -> Ranked {
    // Where the colours would run out, each bar has a line of its own.
    let is_flat = places(&dimensions[1..]) > PALETTE.len();
    let (down, within) = dimensions.split_at(if is_flat { dimensions.len() } else { 1 });
    let count = places(within);
    let figures = Figures::of_answers(results);
    let bar = |(colour, answer): (usize, &&Answer)| {
        let estimate = &answer.estimate;
        let is_sampled = estimate.extremes.is_none() && estimate.exact.is_none();
        let whisker = is_sampled.then_some(estimate.shown_interval());
        // A bar for what was mostly stopped goes only as far as is sure.
        let length = estimate.point().or(estimate.value.map(|_| estimate.interval.clamp(0.0)))?;
        Some(Bar { length, whisker, text: figures.answer(answer), colour })
    };
    let line = |(index, results): (usize, &[&Answer])| {
        let bars = results.iter().enumerate().map(bar);
        (name_at(down, index), bars.collect())
    };
    Ranked {
        legend: if count > 1 { names_of(within) } else { Vec::new() },
        lines: results.chunks(count).enumerate().map(line).collect(),
        unit: results[0].unit(),
        reach: 0.0,
        axis_name: super::axis_name(results[0]),
    }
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
        if !self.legend.is_empty() {
            scene.legend(&self.legend, &PALETTE);
        }
        let bars = || self.lines.iter().flat_map(|(_, bars)| bars).flatten();
        if bars().any(|bar| bar.whisker.is_some_and(|whisker| whisker.width() > 0.0)) {
            notes.push("The black line on a bar is its interval.".to_owned());
        }
        let names = || self.lines.iter().map(|(name, _)| name);
        let style = TextStyle::LABEL.shrunk(names(), 340.0, 13.0);
        let names = style.widest(names()).min(380.0);
        let figures =
            bars().map(|bar| TextStyle::FIGURE.width(&bar.text)).fold(0.0, f64::max).min(240.0);
        let thickness = if self.lines.len() * each <= 8 { 34.0 } else { 19.0 };
        let gap = 10.0;
        let top = scene.bottom;
        let pitch = thickness * each as f64 + gap;
        let plot = Area {
            left: MARGIN + names + 24.0,
            top,
            right: WIDTH - MARGIN - figures - 14.0,
            bottom: top + pitch * self.lines.len() as f64 + 2.0,
        };
        let steps = ((plot.right - plot.left) / 100.0).clamp(2.0, 8.0);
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
                let left = x(bar.length.min(0.0));
                let right = x(bar.length.max(0.0));
                let middle = top + thickness / 2.0;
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
        scene.bottom = plot.bottom + TICKS_BELOW;
        let room = ((480.0 - (plot.right - plot.left)) / 2.0).max(0.0);
        name_below(scene, (plot.left - room, (plot.right + room).min(WIDTH)), &self.axis_name);
    }
}
