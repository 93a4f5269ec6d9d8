//! A table as coloured cells, with their figures where there is room.

use super::axis::{Axis, TICKS_BELOW, labels, name_below, name_of, with_scale};
use super::bars::commonest;
use super::categories::{Categories, Share};
use super::colours::{QUIET, SHADES, WHITE, shade};
use super::figures::Figures;
use super::panels::{self, names_of};
use super::scene::{Anchor, Area, MARGIN, Scene, TextStyle, WIDTH};
use crate::findings::Answer;
use crate::findings::digits::Unit;
use crate::findings::grid::{Dimension, places};

const MOST_NAMES: usize = 60;
/// The least height of a row that has figures, or that has its name beside it.
const LEAST_FOR_TEXT: f64 = 19.0;

pub struct Heatmap<'a> {
    along: &'a Dimension,
    side: String,
    rows: Vec<String>,
    /// Whether the rows are numbers, which rise from the foot as on an axis.
    is_scale: bool,
    /// Each panel's heading, and its cells row by row.
    panels: Vec<(String, Vec<Vec<Cell>>)>,
    unit: Unit,
    what: String,
}

struct Cell {
    /// `None` where the case lacks what is asked about.
    value: Option<f64>,
    /// Its figure, and ever shorter forms of it.
    texts: [String; 3],
    /// What stands for the text of a share of nothing, which is too long for most cells.
    mark: Option<&'static str>,
}

const IMPOSSIBLE: &str = "–";
const UNSEEN: &str = "○";

fn texts(figures: Figures, write: impl Fn(Figures) -> String) -> [String; 3] {
    let full = write(figures);
    let [bare, short] = [&full, &write(figures.short())].map(|text| text.replace('%', ""));
    [full, bare, short]
}

/// The first dimension goes across and the second down. Any others make panels.
pub fn of_measure<'a>(dimensions: &'a [Dimension], results: &[&Answer]) -> Heatmap<'a> {
    let (down, rest) = dimensions[1..].split_at(dimensions.len().min(2) - 1);
    let figures = Figures::of_answers(results);
    let cell = |answer: &Answer| {
        let is_nothing = answer.unit() == Unit::Share && answer.estimate.point() == Some(0.0);
        let mark = if answer.estimate.exact.is_some() { IMPOSSIBLE } else { UNSEEN };
        Cell {
            value: answer.estimate.point(),
            texts: texts(figures, |own| own.answer(answer)),
            mark: is_nothing.then_some(mark),
        }
    };
    let panel = |(panel, name): (usize, String)| {
        let place =
            |column: usize, row: usize| (column * places(down) + row) * places(rest) + panel;
        let row = |row| {
            (0..dimensions[0].len()).map(|column| cell(results[place(column, row)])).collect()
        };
        (name, (0..places(down)).map(row).collect())
    };
    Heatmap {
        along: &dimensions[0],
        side: down.first().map(name_of).unwrap_or_default(),
        rows: down.first().map_or_else(|| vec![String::new()], labels),
        is_scale: down.first().is_some_and(|down| down.numbers.is_some()),
        panels: names_of(rest).into_iter().enumerate().map(panel).collect(),
        unit: results[0].unit(),
        what: super::axis_name(results[0]),
    }
}

pub fn of_shares<'a>(categories: &'a Categories, notes: &mut Vec<String>) -> Heatmap<'a> {
    let shown = categories.shown;
    let is_scale = shown.ty.is_number();
    let rows = commonest(&categories.all, if is_scale { usize::MAX } else { MOST_NAMES }, notes);
    let cell = |share: Share| {
        let mark = match share {
            Share::Impossible => Some(IMPOSSIBLE),
            Share::Unseen => Some(UNSEEN),
            Share::Of(_) | Share::Lacking => None,
        };
        Cell {
            value: share.value(),
            texts: texts(categories.figures, |own| categories.text(share, own)),
            mark,
        }
    };
    let panel = |(panel, name): (usize, String)| {
        let places =
            || (0..shown.dimensions[0].len()).map(|column| column * categories.panels() + panel);
        let cells =
            rows.iter().map(|row| places().map(|at| cell(categories.share(row, at))).collect());
        (name, cells.collect())
    };
    let mut names = names_of(&shown.dimensions[1..]);
    panels::limit(&mut names, notes);
    Heatmap {
        along: &shown.dimensions[0],
        side: shown.label.clone(),
        rows: rows.iter().map(|row| row.label.clone()).collect(),
        is_scale,
        panels: names.into_iter().enumerate().map(panel).collect(),
        unit: Unit::Share,
        what: shown.axis_name(),
    }
}

impl Heatmap<'_> {
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.panels.iter().flat_map(|(_, rows)| rows).flatten()
    }

    pub fn draw(mut self, scene: &mut Scene, is_log: bool, notes: &mut Vec<String>) {
        panels::limit(&mut self.panels, notes);
        let scale =
            Axis::holding(self.cells().filter_map(|cell| cell.value), self.unit, is_log, 5.0);
        scene.paragraph(TextStyle::LEGEND, &with_scale(&self.what, is_log), 3);
        legend(scene, &scale);

        let height = if self.panels.len() == 1 { 460.0 } else { 300.0 };
        let least = if self.is_scale { 0.0 } else { 24.0 };
        let pitch = (height / self.rows.len() as f64).clamp(least, 44.0);
        let names = TextStyle::TICK.shrunk(&self.rows, 200.0, 12.0);
        let left = MARGIN + names.widest(&self.rows).min(260.0) + 10.0;
        let right = WIDTH - MARGIN;
        let width = (right - left) / self.along.len() as f64;
        let figures = self.fitting(width - 6.0).filter(|_| pitch >= LEAST_FOR_TEXT);
        if figures.is_some_and(|(form, _)| form > 0) {
            notes.push("The figures are percents.".to_owned());
        }
        let gap = if width.min(pitch) > 12.0 { 0.5 } else { 0.0 };
        for (heading, rows) in &self.panels {
            scene.paragraph(TextStyle::HEADING, heading, 1);
            scene.paragraph(TextStyle::LABEL, &self.side, 1);
            let top = scene.bottom + 6.0;
            let plot = Area { left, top, right, bottom: top + pitch * rows.len() as f64 };
            for (index, (name, cells)) in self.rows.iter().zip(rows).enumerate() {
                let top = top
                    + pitch * (if self.is_scale { rows.len() - 1 - index } else { index }) as f64;
                let middle = top + pitch / 2.0 + 1.0;
                if index.is_multiple_of((LEAST_FOR_TEXT / pitch).ceil() as usize) {
                    let name = names.fitted(name, left - MARGIN - 9.0);
                    scene.text((left - 8.0, middle), Anchor::End, names, &name);
                }
                for (column, cell) in cells.iter().enumerate() {
                    let Some(value) = cell.value else { continue };
                    let left = left + width * column as f64;
                    let (right, bottom) = (left + width - gap, top + pitch - gap);
                    let colour = if cell.mark == Some(IMPOSSIBLE) {
                        WHITE
                    } else {
                        shade(scale.fraction(value))
                    };
                    scene.rectangle(
                        Area { left: left + gap, top: top + gap, right, bottom },
                        colour,
                        1.0,
                    );
                    if let Some((form, style)) = figures {
                        let ink = if cell.mark.is_some() { QUIET } else { colour.ink() };
                        let text = cell.mark.unwrap_or(&cell.texts[form]);
                        scene.text(
                            (left + width / 2.0, middle),
                            Anchor::Middle,
                            style.coloured(ink),
                            text,
                        );
                    }
                }
            }
            Axis::of_names(&labels(self.along), plot.width()).draw_level(scene, plot, false);
            scene.bottom = plot.bottom + TICKS_BELOW;
        }
        name_below(scene, (left, right), &name_of(self.along));
        for mark in [IMPOSSIBLE, UNSEEN].into_iter().filter(|_| figures.is_some()) {
            let cell = self.cells().find(|cell| cell.mark == Some(mark));
            notes.extend(cell.map(|cell| format!("\"{mark}\" is {}.", cell.texts[0])));
        }
        if figures.is_none() && self.cells().any(|cell| cell.mark == Some(IMPOSSIBLE)) {
            notes.push("A white cell is impossible.".to_owned());
        }
        if self.cells().any(|cell| cell.value.is_none()) {
            notes.push("A blank cell has no value.".to_owned());
        }
    }

    /// The first form in which every figure fits its cell, and the style for it.
    fn fitting(&self, room: f64) -> Option<(usize, TextStyle)> {
        (0..3).find_map(|form| {
            let cells = self.cells().filter(|cell| cell.mark.is_none() && cell.value.is_some());
            let texts: Vec<&String> = cells.map(|cell| &cell.texts[form]).collect();
            let style = TextStyle::FIGURE.shrunk(&texts, room, if form < 2 { 12.5 } else { 9.5 });
            (style.widest(&texts) <= room).then_some((form, style))
        })
    }
}

fn legend(scene: &mut Scene, scale: &Axis) {
    let (left, top) = (MARGIN + scale.label_width() / 2.0, scene.bottom + 4.0);
    let bar = Area { left, top, right: left + 480.0, bottom: top + 20.0 };
    let x = |step: f64| left + bar.width() * (step / f64::from(SHADES)).clamp(0.0, 1.0);
    for step in (0..=SHADES).map(f64::from) {
        let area = Area { left: x(step - 0.5), right: x(step + 0.5), ..bar };
        scene.rectangle(area, shade(step / f64::from(SHADES)), 1.0);
    }
    scale.draw_level(scene, bar, false);
    scene.bottom = bar.bottom + TICKS_BELOW + 6.0;
}
