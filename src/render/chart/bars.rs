//! Distributions of names: bars, several to a name or in small panels.

use super::axis::{Axis, TICKS_BELOW, name_below, with_scale};
use super::categories::{Categories, Category, Share};
use super::colours::{PALETTE, QUIET};
use super::panels::name_at;
use super::scene::{Anchor, Area, MARGIN, Scene, TextStyle, WIDTH};
use super::{groups_in_panels, overlays};
use crate::findings::{Entry, ValueType};
use crate::scenario::Style;

const MOST_NAMES: usize = 90;
const MOST_NAMES_IN_PANELS: usize = 24;
/// A longer list of lone bars goes on in a second column.
const MOST_IN_COLUMN: usize = 30;

/// A name down the side, and its bar in each series.
type Line<'a> = (&'a str, Vec<Share<'a>>);

struct Bars<'a> {
    categories: &'a Categories<'a>,
    lines: Vec<Line<'a>>,
    is_log: bool,
    /// The room for the figure at the end of a bar.
    figures: f64,
}

pub fn draw(scene: &mut Scene, categories: &Categories, style: Style, notes: &mut Vec<String>) {
    let shown = categories.shown;
    let is_overlaid = overlays(shown.groups.len(), style);
    let groups =
        if is_overlaid { shown.groups.iter().collect() } else { groups_in_panels(shown, notes) };
    let series: Vec<String> =
        groups.iter().map(|own| name_at(&shown.dimensions, own.place)).collect();
    let most =
        if is_overlaid { MOST_NAMES / series.len().div_ceil(2) } else { MOST_NAMES_IN_PANELS };
    let mut lines = Vec::new();
    for category in commonest(&categories.all, most, notes) {
        let bars = groups.iter().map(|group| categories.share(category, group.place));
        lines.push((category.label.as_str(), bars.collect()));
    }
    if shown.ty == ValueType::Set {
        notes.push(format!(
            "Each of the {} can have several, so the shares need not add up to 100%.",
            shown.samples_are
        ));
    }
    let mut bars = Bars { categories, lines, is_log: style.log, figures: 0.0 };
    let seen = bars.rows().map(|row| categories.figures.share(row));
    bars.figures = TextStyle::FIGURE.widest(seen) + 6.0;
    match series.len() {
        1 if bars.lines.len() > MOST_IN_COLUMN => bars.in_two_columns(scene),
        _ if is_overlaid => bars.in_one_plot(scene, if shown.is_grouped() { &series } else { &[] }),
        _ => bars.in_panels(scene, &series),
    }
    name_below(scene, (MARGIN, WIDTH - MARGIN), &with_scale(&shown.axis_name(), style.log));
}

/// As many of the most common as there is room for, in their own order. The notes count the rest.
pub fn commonest<'a>(
    all: &'a [Category<'a>],
    most: usize,
    notes: &mut Vec<String>,
) -> Vec<&'a Category<'a>> {
    let mut kept: Vec<usize> = (0..all.len()).collect();
    if all.len() > most {
        notes.push(format!("The {most} most common of {} are shown.", all.len()));
        kept.sort_by(|&a, &b| all[b].total().total_cmp(&all[a].total()));
        kept.truncate(most);
        kept.sort_unstable();
    }
    kept.into_iter().map(|index| &all[index]).collect()
}

impl Bars<'_> {
    fn rows(&self) -> impl Iterator<Item = &Entry> {
        let bars = self.lines.iter().flat_map(|(_, bars)| bars);
        bars.filter_map(|bar| if let Share::Of(row) = bar { Some(*row) } else { None })
    }

    fn axis(&self, most_steps: f64) -> Axis {
        Axis::of_shares(self.rows().map(|row| row.share), self.is_log, most_steps)
    }

    /// The style of the names at this size or less, and the room that they take.
    fn names(&self, size: f64, most_room: f64) -> (TextStyle, f64) {
        let names = || self.lines.iter().map(|(name, _)| name);
        let style = TextStyle::LABEL.sized(size).shrunk(names(), most_room, 12.0);
        (style, style.widest(names()).min(most_room) + 10.0)
    }

    fn in_one_plot(&self, scene: &mut Scene, legend: &[String]) {
        if !legend.is_empty() {
            scene.legend(legend, &PALETTE);
        }
        let count = legend.len().max(1);
        let pitch = match (count, self.lines.len()) {
            (1, ..=14) => 36.0,
            (1, _) => 25.0,
            (bars, _) => 18.0 * bars as f64 + 12.0,
        };
        let names = self.names(19.0, 280.0);
        let plot =
            self.plot(scene.bottom, MARGIN + names.1, WIDTH - MARGIN, pitch, self.lines.len());
        draw_names(scene, &self.lines, names, plot, pitch);
        self.draw(scene, &self.lines, 0..count, &self.axis(6.0), plot, pitch);
        scene.bottom = plot.bottom + TICKS_BELOW;
    }

    fn in_two_columns(&self, scene: &mut Scene) {
        let (top, pitch, names) = (scene.bottom, 21.0, self.names(15.0, 180.0));
        let length = self.lines.len().div_ceil(2);
        for (lines, left) in self.lines.chunks(length).zip([MARGIN, WIDTH / 2.0]) {
            let plot = self.plot(top, left + names.1, left + WIDTH / 2.0 - MARGIN, pitch, length);
            draw_names(scene, lines, names, plot, pitch);
            self.draw(scene, lines, 0..1, &self.axis(3.0), plot, pitch);
            scene.bottom = plot.bottom + TICKS_BELOW;
        }
    }

    fn in_panels(&self, scene: &mut Scene, series: &[String]) {
        let (axis, pitch, names) = (self.axis(2.0), 23.0, self.names(17.0, 200.0));
        let across = if series.len() == 2 || series.len() == 4 { 2 } else { 3 };
        let width = (WIDTH - 2.0 * MARGIN - names.1) / across as f64;
        let heading = TextStyle::HEADING.shrunk(series, width - 8.0, 13.0);
        for (row, headings) in series.chunks(across).enumerate() {
            let top = scene.bottom + 30.0;
            for (column, name) in headings.iter().enumerate() {
                let left = MARGIN + names.1 + column as f64 * width;
                let plot = self.plot(top, left, left + width - 8.0, pitch, self.lines.len());
                if column == 0 {
                    draw_names(scene, &self.lines, names, plot, pitch);
                }
                scene.text(
                    (left, top - 15.0),
                    Anchor::Start,
                    heading,
                    &heading.fitted(name, width - 8.0),
                );
                let group = row * across + column;
                self.draw(scene, &self.lines, group..group + 1, &axis, plot, pitch);
                scene.bottom = plot.bottom + TICKS_BELOW;
            }
        }
    }

    /// A plot whose figures end by `right`.
    fn plot(&self, top: f64, left: f64, right: f64, pitch: f64, lines: usize) -> Area {
        Area { left, top, right: right - self.figures, bottom: top + pitch * lines as f64 + 4.0 }
    }

    fn draw(
        &self,
        scene: &mut Scene,
        lines: &[Line],
        series: std::ops::Range<usize>,
        axis: &Axis,
        plot: Area,
        pitch: f64,
    ) {
        axis.draw_level(scene, plot, true);
        let gap = if series.len() > 1 { 12.0 } else { pitch * 0.26 };
        let thickness = (pitch - gap) / series.len() as f64;
        for (line, (_, bars)) in lines.iter().enumerate() {
            for (place, &bar) in bars[series.clone()].iter().enumerate() {
                let top = plot.top + pitch * line as f64 + gap / 2.0 + thickness * place as f64;
                let (right, style) = match bar {
                    Share::Of(row) => {
                        let right = axis.x(row.share, plot);
                        let bottom = top + thickness - f64::from(series.len() > 1);
                        scene.rectangle(Area { top, right, bottom, ..plot }, PALETTE[place], 1.0);
                        (right, TextStyle::FIGURE)
                    }
                    _ => (plot.left, TextStyle::FIGURE.coloured(QUIET)),
                };
                let at = (right + 5.0, top + thickness / 2.0 + 1.0);
                scene.text(
                    at,
                    Anchor::Start,
                    style,
                    &self.categories.text(bar, self.categories.figures),
                );
            }
        }
    }
}

fn draw_names(
    scene: &mut Scene,
    lines: &[Line],
    (style, room): (TextStyle, f64),
    plot: Area,
    pitch: f64,
) {
    for (index, (name, _)) in lines.iter().enumerate() {
        let at = (plot.left - 10.0, plot.top + pitch * (index as f64 + 0.5) + 1.0);
        scene.text(at, Anchor::End, style, &style.fitted(name, room - 9.0));
    }
}
