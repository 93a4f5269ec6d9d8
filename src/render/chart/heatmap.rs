//! A table as coloured cells, with their figures where there is room.

use itertools::Itertools;

use super::axis::{Axis, name_below};
use super::pretty;
use super::scene::{Anchor, Area, INK, MARGIN, QUIET, Scene, TextStyle, WIDTH};
use super::scene::{Colour, WHITE};
use crate::base::bounds::Bounds;
use crate::base::number::decimals_for;
use crate::findings::grid::{Dimension, combination, places};
use crate::render::pivot::{Cell, Pivot};

const MOST_NAMES: usize = 60;
/// The colours from the least value to the greatest. They darken evenly, so they read in grey and
/// with colour blindness.
const RAMP: [(f64, f64, f64); 3] =
    [(240.0, 246.0, 251.0), (86.0, 163.0, 214.0), (4.0, 48.0, 100.0)];
const SHADES: u32 = 24;
const LEAST_FOR_TEXT: f64 = 17.0;

/// The first dimension across is the axis. The others go down the side.
pub fn draw(scene: &mut Scene, pivot: &Pivot, what: &str, is_log: bool, notes: &mut Vec<String>) {
    let along = &pivot.across[0];
    let others = &pivot.across[1..];
    let mut rows = rows(pivot, others);
    let is_scale = pivot.down.first().is_some_and(|down| down.numbers.is_some());
    if is_scale {
        rows.reverse();
    } else if rows.len() > MOST_NAMES {
        notes.push(format!("The first {MOST_NAMES} of {} rows are shown.", rows.len()));
        rows.truncate(MOST_NAMES);
    }
    let values = rows.iter().flat_map(|(_, cells)| cells).filter_map(|cell| cell.value);
    let span = Bounds::around(values.filter(|value| *value > 0.0 || !is_log));
    let depth = |value: f64| {
        let place = |value: f64| if is_log { libm::log(value) } else { value };
        let fraction =
            (place(span.clamp(value)) - place(span.low)) / (place(span.high) - place(span.low));
        if fraction.is_finite() { fraction } else { 0.5 }
    };

    let scale = if is_log { " (log scale)" } else { "" };
    scene.paragraph(TextStyle::LABEL, &format!("{what}{scale}"), 3);
    legend(
        scene,
        [span.low, span.high].map(|end| {
            pivot.unit.write(end, decimals_for(span.width(), 2).max(decimals_for(end, 1)))
        }),
    );
    let side: Vec<String> =
        pivot.down.iter().chain(others).map(|dimension| pretty(&dimension.label)).collect();
    scene.paragraph(TextStyle::HEADING, &side.join(", "), 1);

    let names =
        rows.iter().map(|(name, _)| TextStyle::TICK.width(name)).fold(0.0, f64::max).min(260.0);
    let top = scene.bottom + 6.0;
    let pitch = (if is_scale { 420.0 / rows.len() as f64 } else { 22.0 }).min(30.0);
    let plot = Area {
        left: MARGIN + names + 10.0,
        top,
        right: WIDTH - MARGIN,
        bottom: top + pitch * rows.len() as f64,
    };
    let width = (plot.right - plot.left) / along.len() as f64;
    let has_room =
        |cell: &&Cell| pitch >= LEAST_FOR_TEXT && TextStyle::FIGURE.width(&cell.text) + 4.0 < width;
    let has_text = rows.iter().flat_map(|(_, cells)| cells).all(has_room);
    let gap = if width.min(pitch) > 12.0 { 0.5 } else { 0.0 };
    for (index, (name, cells)) in rows.iter().enumerate() {
        let top = top + pitch * index as f64;
        let middle = top + pitch / 2.0 + 1.0;
        if (rows.len() - 1 - index).is_multiple_of((LEAST_FOR_TEXT / pitch).ceil() as usize) {
            scene.text(
                (plot.left - 8.0, middle),
                Anchor::End,
                TextStyle::TICK,
                &TextStyle::TICK.fitted(name, names + 1.0),
            );
        }
        for (column, cell) in cells.iter().enumerate() {
            let Some(value) = cell.value else { continue };
            let left = plot.left + width * column as f64;
            let area = Area {
                left: left + gap,
                top: top + gap,
                right: left + width - gap,
                bottom: top + pitch - gap,
            };
            scene.rectangle(area, shade(depth(value)), 1.0);
            if has_text {
                let colour = if depth(value) > 0.6 {
                    WHITE
                } else if value == 0.0 {
                    QUIET
                } else {
                    INK
                };
                scene.text(
                    (left + width / 2.0, middle),
                    Anchor::Middle,
                    TextStyle { colour, ..TextStyle::FIGURE },
                    &cell.text,
                );
            }
        }
    }
    let names: Vec<String> = along.names.iter().map(|name| pretty(name)).collect();
    Axis::of_names(&names, plot.right - plot.left).draw_level(scene, plot, false);
    scene.bottom = plot.bottom + 26.0;
    name_below(scene, (plot.left, plot.right), &pretty(&along.label));
    notes.extend(pivot.notes.iter().cloned());
}

fn rows<'a>(pivot: &'a Pivot, others: &[Dimension]) -> Vec<(String, Vec<&'a Cell>)> {
    let count = places(others);
    let mut rows = Vec::new();
    for (row, cells) in pivot.cells.iter().enumerate() {
        for other in 0..count {
            let own = pivot.row_names(row).into_iter().map(|name| pretty(&name));
            let name = own.chain(combination(others, other)).join(", ");
            rows.push((name, cells.iter().skip(other).step_by(count).collect()));
        }
    }
    rows
}

fn legend(scene: &mut Scene, [least, greatest]: [String; 2]) {
    let top = scene.bottom + 6.0;
    let left = MARGIN + TextStyle::TICK.width(&least) + 8.0;
    for step in 0..=SHADES {
        let left = left + 8.0 * f64::from(step);
        let area = Area { left, top, right: left + 8.0, bottom: top + 14.0 };
        scene.rectangle(area, shade(f64::from(step) / f64::from(SHADES)), 1.0);
    }
    scene.text((MARGIN, top + 8.0), Anchor::Start, TextStyle::TICK, &least);
    scene.text(
        (left + 8.0 * f64::from(SHADES + 2), top + 8.0),
        Anchor::Start,
        TextStyle::TICK,
        &greatest,
    );
    scene.bottom = top + 26.0;
}

fn shade(depth: f64) -> Colour {
    let place = (depth * f64::from(SHADES)).round() / f64::from(SHADES) * 2.0;
    let (from, to, part) =
        if place < 1.0 { (RAMP[0], RAMP[1], place) } else { (RAMP[1], RAMP[2], place - 1.0) };
    let mix = |from: f64, to: f64| (from + (to - from) * part).round() as u8;
    Colour(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}
