//! Distributions of numbers: bars or cumulative steps, overlaid or in small panels.

use super::axis::{Axis, TICKS_BELOW, name_below, with_scale};
use super::colours::{Colour, PALETTE, QUIET};
use super::figures::Figures;
use super::panels::name_at;
use super::scene::{Anchor, Area, MARGIN, Scene, TextStyle, WIDTH};
use super::{groups_in_panels, overlays};
use crate::base::bounds::Bounds;
use crate::base::number::plain;
use crate::findings::ValueType;
use crate::findings::digits::Unit;
use crate::findings::{Entry, Series};
use crate::render::wording::Shares;
use crate::scenario::Style;

/// Up to this many whole values, several series get bars side by side.
const MOST_SIDE_BY_SIDE: f64 = 22.0;

struct Histogram<'a> {
    shown: &'a Shares<'a>,
    style: Style,
    /// Whether each whole number has a bar of its own, which is then centred on it.
    is_exact: bool,
    bin: f64,
    ends: Bounds,
}

pub fn draw(scene: &mut Scene, shown: &Shares, style: Style, notes: &mut Vec<String>) {
    let mut chart = Histogram {
        shown,
        style,
        is_exact: shown.bin_width.is_none(),
        bin: shown.bin_width.unwrap_or(1.0),
        ends: Bounds::ANY,
    };
    let edges = shown
        .groups
        .iter()
        .flat_map(|group| &group.rows)
        .flat_map(|row| [chart.extent(row).low, chart.extent(row).high]);
    let filled =
        Bounds::around(edges.chain(shown.range.iter().flat_map(|range| [range.low, range.high])));
    // One or two values would otherwise be bars as wide as the page.
    let room = if filled.width() < 2.5 * chart.bin { 2.0 * chart.bin } else { 0.0 };
    let left_room = if filled.low >= -0.5 {
        room.min(filled.low + if chart.is_exact { 0.5 } else { 0.0 })
    } else {
        room
    };
    chart.ends = Bounds::new(filled.low - left_room, filled.high + room);

    let is_overlaid = overlays(shown.groups.len(), style);
    if is_overlaid && shown.is_grouped() {
        scene.legend(
            &shown
                .groups
                .iter()
                .map(|group| name_at(&shown.dimensions, group.place))
                .collect::<Vec<_>>(),
            &PALETTE,
        );
    }
    let what = match (style.cumulative, shown.bin_width) {
        (true, _) => ", up to each value".to_owned(),
        (false, Some(width)) => format!(", in bins of {}", plain(width)),
        (false, None) => String::new(),
    };
    scene.paragraph(TextStyle::LABEL, &with_scale(&(shown.axis_name() + &what), style.log), 3);
    scene.bottom += 12.0;

    let span = if is_overlaid {
        chart.one_plot(scene)
    } else {
        chart.small_panels(scene, &groups_in_panels(shown, notes), notes)
    };
    name_below(scene, span, &shown.label);
    if let [only] = shown.groups.as_slice() {
        notes.extend(mean(only).map(|mean| format!("The mean is {mean}.")));
    }
}

impl Histogram<'_> {
    fn extent(&self, row: &Entry) -> Bounds {
        let start = row.value.as_f64().unwrap_or(0.0) - if self.is_exact { 0.5 } else { 0.0 };
        Bounds::new(start, start + self.bin)
    }

    fn height(&self, row: &Entry) -> f64 {
        row.cumulative.filter(|_| self.style.cumulative).unwrap_or(row.share)
    }

    fn x_axis(&self, length: f64) -> Axis {
        Axis::linear(
            self.ends,
            Unit::Number,
            length,
            if self.shown.ty == ValueType::Whole { 1.0 } else { 0.0 },
        )
    }

    fn y_axis<'a>(&self, groups: impl Iterator<Item = &'a Series>, most_steps: f64) -> Axis {
        let heights = groups.flat_map(|group| &group.rows).map(|row| self.height(row));
        Axis::of_shares(
            heights.chain(self.style.cumulative.then_some(1.0)),
            self.style.log,
            most_steps,
        )
    }

    fn one_plot(&self, scene: &mut Scene) -> (f64, f64) {
        let groups = &self.shown.groups;
        let y = self.y_axis(groups.iter(), if self.style.cumulative { 10.0 } else { 7.0 });
        let top = scene.bottom + 14.0;
        let plot = Area {
            left: MARGIN + y.label_width(),
            top,
            right: WIDTH - MARGIN - 8.0,
            bottom: top + 340.0,
        };
        let x = self.x_axis(plot.right - plot.left);
        y.draw_upright(scene, plot, true);
        for (index, group) in groups.iter().enumerate() {
            self.series(scene, group, (index, groups.len()), (&x, &y), plot);
        }
        x.draw_level(scene, plot, false);

        // Figures go over the bars if every one has room.
        if let ([only], false) = (groups.as_slice(), self.style.cumulative) {
            let gaps =
                only.rows.windows(2).map(|own| self.extent(&own[1]).low - self.extent(&own[0]).low);
            let slot = gaps.fold(self.ends.width(), f64::min) / self.ends.width() * plot.width();
            let figures = Figures::of_shares(self.shown);
            let texts: Vec<String> = only.rows.iter().map(|row| figures.share(row)).collect();
            let style = TextStyle::FIGURE.shrunk(&texts, slot - 3.0, 12.0);
            let has_room = style.widest(&texts) < slot - 2.0;
            for (row, text) in only.rows.iter().zip(&texts).filter(|_| has_room) {
                let middle = self.extent(row).low + self.bin / 2.0;
                let at = (x.x(middle, plot), y.y(row.share, plot) - 10.0);
                scene.text(at, Anchor::Middle, style, text);
            }
        }
        scene.bottom = plot.bottom + TICKS_BELOW;
        (plot.left, plot.right)
    }

    /// Panels share both scales, so that they can be compared, unless one would flatten another.
    fn small_panels(
        &self,
        scene: &mut Scene,
        groups: &[&Series],
        notes: &mut Vec<String>,
    ) -> (f64, f64) {
        let peaks =
            Bounds::around(groups.iter().filter_map(|group| {
                group.rows.iter().map(|row| self.height(row)).reduce(f64::max)
            }));
        let is_shared = self.style.log || peaks.high < 8.0 * peaks.low;
        if !is_shared {
            notes.push("Each panel has its own scale of shares.".to_owned());
        }
        let scale = |group: &&Series| {
            if is_shared {
                self.y_axis(groups.iter().copied(), 4.0)
            } else {
                self.y_axis([*group].into_iter(), 4.0)
            }
        };
        let labels = groups.iter().map(|group| scale(group).label_width()).fold(0.0, f64::max);
        let gap = if is_shared { 24.0 } else { labels + 12.0 };
        let across = match groups.len() {
            2 | 4 => 2,
            ..=12 => 3,
            _ => 4,
        };
        let left = MARGIN + labels;
        let right = WIDTH - MARGIN - 4.0;
        let width = (right - left + gap) / across as f64 - gap;
        let x = self.x_axis(width * 0.9);
        let names = groups.iter().map(|group| name_at(&self.shown.dimensions, group.place));
        let heading = TextStyle::HEADING.shrunk(names, width, 13.0);
        for row in groups.chunks(across) {
            let top = scene.bottom + 28.0;
            for (index, group) in row.iter().enumerate() {
                let left = left + index as f64 * (width + gap);
                let plot =
                    Area { left, top, right: left + width, bottom: top + (width * 0.5).min(190.0) };
                let name = name_at(&self.shown.dimensions, group.place);
                let y = scale(group);
                let has_room = |mean: &String| {
                    heading.width(&name) + TextStyle::FIGURE.width(mean) + 6.0 <= width
                };
                let mean = mean(group)
                    .map(|mean| format!("mean {mean}"))
                    .filter(has_room)
                    .unwrap_or_default();
                let name = heading.fitted(&name, width);
                scene.text((plot.left, top - 17.0), Anchor::Start, heading, &name);
                scene.text(
                    (plot.right, top - 16.0),
                    Anchor::End,
                    TextStyle::FIGURE.coloured(QUIET),
                    &mean,
                );
                y.draw_upright(scene, plot, index == 0 || !is_shared);
                self.series(scene, group, (0, 1), (&x, &y), plot);
                x.draw_level(scene, plot, false);
                scene.bottom = plot.bottom + TICKS_BELOW + 14.0;
            }
        }
        scene.bottom -= 14.0;
        (left, right)
    }

    /// Draws one of `count` series in a plot.
    fn series(
        &self,
        scene: &mut Scene,
        group: &Series,
        (index, count): (usize, usize),
        (x, y): (&Axis, &Axis),
        plot: Area,
    ) {
        let colour = PALETTE[index];
        let bar = |row: &Entry| {
            let Bounds { low, high } = self.extent(row);
            Area {
                left: x.x(low, plot),
                top: y.y(self.height(row), plot),
                right: x.x(high, plot),
                bottom: plot.bottom,
            }
        };
        let is_side_by_side = self.is_exact && self.ends.width() <= MOST_SIDE_BY_SIDE;
        let mut corners = Vec::new();
        if self.style.cumulative {
            // The share steps up at a whole number, and at the end of a bin.
            let before = group.rows.first().map_or(0.0, |row| self.height(row) - row.share);
            corners.push((plot.left, y.y(before, plot)));
            for bar in group.rows.iter().map(bar) {
                let at = if self.is_exact { bar.left.midpoint(bar.right) } else { bar.right };
                corners.extend([(at, corners[corners.len() - 1].1), (at, bar.top)]);
            }
            corners.push((plot.right, corners[corners.len() - 1].1));
        } else if count == 1 || is_side_by_side {
            for bar in group.rows.iter().map(bar) {
                let slot = bar.right - bar.left;
                let gap =
                    if self.is_exact && slot > 8.0 { slot * 0.08 } else { (slot * 0.1).min(0.5) };
                let each = (slot - 2.0 * gap) / count as f64;
                let left = bar.left + gap + each * index as f64;
                // A lone spike would otherwise pass for an axis.
                let wider = if group.rows.len() == 1 { (5.0 - each).max(0.0) / 2.0 } else { 0.0 };
                scene.rectangle(
                    Area { left: left - wider, right: left + each + wider, ..bar },
                    colour,
                    1.0,
                );
            }
        } else {
            // A tint with an outline keeps a series visible behind another.
            for bar in group.rows.iter().map(bar) {
                scene.rectangle(bar, colour, 0.22);
                if corners.last().is_none_or(|&(x, _)| bar.left - x > 0.01) {
                    outline(scene, &std::mem::take(&mut corners), Some(plot.bottom), colour);
                }
                corners.extend([(bar.left, bar.top), (bar.right, bar.top)]);
            }
        }
        outline(scene, &corners, (!self.style.cumulative).then_some(plot.bottom), colour);
    }
}

/// A group's mean, to the digits that three standard errors leave it.
fn mean(group: &Series) -> Option<String> {
    let summary = group.summary?;
    let margin = match group.samples {
        0 => 0.0,
        samples => 3.0 * summary.sd? / (samples as f64).sqrt(),
    };
    let interval = Bounds::about(summary.mean?, margin);
    Some(Figures::new(Unit::Number, [interval]).write(interval))
}

/// Joins corners by level and upright lines, and their two ends to `floor` if there is one.
fn outline(scene: &mut Scene, corners: &[(f64, f64)], floor: Option<f64>, colour: Colour) {
    let foot = |corner: Option<&(f64, f64)>| Some((corner?.0, floor?));
    let path: Vec<(f64, f64)> = foot(corners.first())
        .into_iter()
        .chain(corners.iter().copied())
        .chain(foot(corners.last()))
        .collect();
    path.windows(2).for_each(|ends| scene.line(ends[0], ends[1], 2.5, colour));
}
