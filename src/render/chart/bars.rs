//! Distributions of names: sorted bars, several to a name or in small panels.

use indexmap::IndexMap;
use itertools::Itertools;

use super::axis::{Axis, name_below};
use super::scene::{Anchor, Area, MARGIN, PALETTE, Scene, TextStyle, WIDTH};
use super::{overlays, panels, pretty};
use crate::findings::ValueType;
use crate::findings::{Entry, Series};
use crate::render::wording::Shares;
use crate::scenario::Style;

const MOST_NAMES: usize = 80;
const MOST_NAMES_IN_PANELS: usize = 20;

/// A name down the side, and its bar in each series. `None` was not seen.
type Line<'a> = (String, Vec<Option<&'a Entry>>);

pub fn draw(scene: &mut Scene, shown: &Shares, style: Style, notes: &mut Vec<String>) {
    let all: Vec<&Series> = shown.groups.iter().collect();
    let group_names = |groups: &[&Series]| {
        groups.iter().map(|group| pretty(&shown.group_name(group))).collect::<Vec<_>>()
    };
    let mut lines = lines_of(shown, &all);
    let mut series = group_names(&all);

    // Twelve skills with three passions each read best as twelve lines of three bars.
    let is_turned =
        style.layout.is_none() && series.len() > lines.len() && overlays(lines.len(), style);
    let is_overlaid = is_turned || overlays(series.len(), style);
    if is_turned {
        let line = |(group, name): (usize, String)| {
            (name, lines.iter().map(|(_, bars)| bars[group]).collect())
        };
        (lines, series) = (
            series.into_iter().enumerate().map(line).collect(),
            lines.iter().map(|(name, _)| name.clone()).collect(),
        );
    } else if !is_overlaid {
        let kept = panels(shown, notes);
        (lines, series) = (lines_of(shown, &kept), group_names(&kept));
    }
    let most =
        if is_overlaid { MOST_NAMES / series.len().div_ceil(2) } else { MOST_NAMES_IN_PANELS };
    if lines.len() > most {
        notes.push(format!("The first {most} of {} are shown.", lines.len()));
        lines.truncate(most);
    }
    if shown.ty == ValueType::Set {
        notes.push(format!(
            "Each of the {} can have several, so the shares need not add up to 100%.",
            shown.samples_are
        ));
    }

    let left = MARGIN
        + 10.0
        + lines.iter().map(|(name, _)| TextStyle::LABEL.width(name)).fold(0.0, f64::max).min(260.0);
    let shares = || lines.iter().flat_map(|(_, bars)| bars).flatten().map(|bar| bar.share);
    let figures = lines
        .iter()
        .flat_map(|(_, bars)| bars)
        .flatten()
        .map(|bar| TextStyle::FIGURE.width(&shown.percent(bar)))
        .fold(0.0, f64::max);
    if is_overlaid {
        if shown.is_grouped() {
            scene.legend(&series);
        }
        let pitch = match (series.len(), lines.len()) {
            (1, ..=20) => 28.0,
            (1, _) => 19.0,
            (bars, _) => 15.0 * bars as f64 + 12.0,
        };
        let top = scene.bottom;
        let plot = Area {
            left,
            top,
            right: WIDTH - MARGIN - figures - 6.0,
            bottom: top + pitch * lines.len() as f64 + 4.0,
        };
        draw_names(scene, &lines, plot, pitch);
        draw_bars(
            scene,
            shown,
            &lines,
            0..series.len(),
            &Axis::of_shares(shares(), style.log, 8.0),
            plot,
            pitch,
        );
        scene.bottom = plot.bottom + 26.0;
    } else {
        let axis = Axis::of_shares(shares(), style.log, 2.0);
        let pitch = 19.0;
        let across = if series.len() == 2 || series.len() == 4 { 2 } else { 3 };
        let width = (WIDTH - MARGIN - left) / across as f64;
        for (row, names) in series.chunks(across).enumerate() {
            let top = scene.bottom + 24.0;
            let bottom = top + pitch * lines.len() as f64 + 4.0;
            draw_names(scene, &lines, Area { left, top, right: left, bottom }, pitch);
            for (index, name) in names.iter().enumerate() {
                let left = left + index as f64 * width;
                let group = row * across + index;
                scene.text(
                    (left, top - 12.0),
                    Anchor::Start,
                    TextStyle::HEADING,
                    &TextStyle::HEADING.fitted(name, width - 8.0),
                );
                draw_bars(
                    scene,
                    shown,
                    &lines,
                    group..group + 1,
                    &axis,
                    Area { left, top, right: left + width - figures - 14.0, bottom },
                    pitch,
                );
            }
            scene.bottom = bottom + 30.0;
        }
    }
    let scale = if style.log { " (log scale)" } else { "" };
    name_below(
        scene,
        (left, WIDTH - MARGIN - figures),
        &format!("Share of {}{scale}", shown.population()),
    );
}

/// Every name that any of the groups has, with the most common first.
fn lines_of<'a>(shown: &Shares, groups: &[&'a Series]) -> Vec<Line<'a>> {
    let mut lines: IndexMap<String, Vec<Option<&Entry>>> = IndexMap::new();
    for (index, group) in groups.iter().enumerate() {
        for row in &group.rows {
            lines.entry(shown.value_name(row)).or_insert_with(|| vec![None; groups.len()])[index] =
                Some(row);
        }
    }
    let total = |bars: &[Option<&Entry>]| bars.iter().flatten().map(|bar| bar.share).sum::<f64>();
    lines
        .sorted_by(|_, a, _, b| total(b).total_cmp(&total(a)))
        .sorted_by_key(|(name, _)| shown.rank(name))
        .map(|(name, bars)| (pretty(&name), bars))
        .collect()
}

fn draw_names(scene: &mut Scene, lines: &[Line], plot: Area, pitch: f64) {
    let style = TextStyle { size: if pitch < 24.0 { 13.0 } else { 14.0 }, ..TextStyle::LABEL };
    for (index, (name, _)) in lines.iter().enumerate() {
        let at = (plot.left - 10.0, plot.top + pitch * (index as f64 + 0.5) + 1.0);
        scene.text(at, Anchor::End, style, &style.fitted(name, plot.left - MARGIN - 9.0));
    }
}

fn draw_bars(
    scene: &mut Scene,
    shown: &Shares,
    lines: &[Line],
    series: std::ops::Range<usize>,
    axis: &Axis,
    plot: Area,
    pitch: f64,
) {
    axis.draw_level(scene, plot, true);
    let gap = if series.len() > 1 { 12.0 } else { pitch * 0.28 };
    let thickness = (pitch - gap) / series.len() as f64;
    for (line, (_, bars)) in lines.iter().enumerate() {
        for (place, bar) in bars[series.clone()].iter().enumerate() {
            let top = plot.top + pitch * line as f64 + gap / 2.0 + thickness * place as f64;
            let right = bar.map_or(plot.left, |bar| axis.x(bar.share, plot));
            if bar.is_some() {
                let bottom = top + thickness - if series.len() > 1 { 1.0 } else { 0.0 };
                scene.rectangle(Area { left: plot.left, top, right, bottom }, PALETTE[place], 1.0);
            }
            let (style, figure) = match bar {
                Some(bar) => (TextStyle::FIGURE, shown.percent(bar)),
                None => (
                    TextStyle { colour: TextStyle::TICK.colour, ..TextStyle::FIGURE },
                    shown.absent().to_owned(),
                ),
            };
            scene.text((right + 5.0, top + thickness / 2.0 + 0.5), Anchor::Start, style, &figure);
        }
    }
}
