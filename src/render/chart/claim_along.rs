//! A claim about a whole sweep: what it says at each point, against what was measured there.

use std::collections::HashMap;

use itertools::Itertools;

use super::axis::Axis;
use super::claim::{axis_name, band_of, colour_of};
use super::colours::{Colour, PALETTE, WHITE};
use super::lines::PADDING;
use super::panels::{self, Panels, names_of};
use super::scene::{Anchor, Area, MARGIN, Scene, Shape, TextStyle};
use crate::base::bounds::Bounds;
use crate::base::verdict::Verdict;
use crate::findings::digits::Unit;
use crate::findings::grid::{coordinates, places};
use crate::findings::{Answer, Judgement, Measured, PointVerdict};

const CLAIMED: Colour = PALETTE[4];

pub fn draw(
    scene: &mut Scene,
    measured: &Measured,
    answer: &Answer,
    claim: &Judgement,
    notes: &mut Vec<String>,
) {
    let dimensions = measured.dimensions();
    // A claim is of one variant, so the last dimension tells no points apart.
    let swept = &dimensions[..dimensions.len() - 1];
    let others = places(&swept[1..]);
    let mut by_panel: HashMap<usize, Vec<(usize, &PointVerdict)>> = HashMap::new();
    for point in &claim.points {
        let sizes = [swept[0].len(), others, measured.variants.len() + 1];
        let place = coordinates(sizes.into_iter(), point.place);
        by_panel.entry(place[1]).or_default().push((place[0], point));
    }
    let names = names_of(&swept[1..]);
    let mut shown = by_panel.into_iter().sorted_by_key(|(panel, _)| *panel).collect_vec();
    panels::limit(&mut shown, notes);

    let change = if claim.is_of_difference { "a change of " } else { "" };
    scene.paragraph(TextStyle::LABEL, &format!("Claimed: {change}{}", claim.is), 3);
    scene.bottom += 10.0;
    legend(scene, claim);
    let name = Some(axis_name(answer, claim)).filter(|name| !name.is_empty());
    scene.paragraph(
        TextStyle::LABEL,
        name.as_deref().unwrap_or("The measure that is given below"),
        2,
    );

    let names = shown.iter().map(|(panel, _)| names[*panel].as_str()).collect();
    let panels = Panels { along: &swept[0], names, padding: 2.0 * PADDING };
    let heights = claim.points.iter().flat_map(|point| {
        let ends = [band_of(point.range)].into_iter().chain(interval(point));
        ends.flat_map(|own| [own.low, own.high]).chain(point.estimate.point())
    });
    let unit = if claim.is_of_difference { answer.unit().of_change() } else { answer.unit() };
    let is_share = unit == Unit::Share;
    let heights = heights.filter(|own| own.is_finite());
    let heights = heights.map(|own| if is_share { Bounds::UNIT.clamp(own) } else { own });
    let y = Axis::holding(heights, unit, false, panels.steps().min(8.0));
    panels.draw(scene, &y, |scene, panel, plot, xs| {
        let points = shown[panel].1.iter().map(|&(along, point)| (xs[along], point));
        let points = points.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let y = |value: f64| y.y(value, plot);
        if swept[0].numbers.is_some() && points.len() > 1 {
            claimed(scene, &points, &y);
        } else {
            // Nothing lies between two names.
            let half = (plot.width() / xs.len() as f64 * 0.4).min(40.0);
            for &(x, point) in &points {
                claimed(scene, &[(x - half, point), (x + half, point)], &y);
            }
        }
        let radius = (plot.width() / xs.len() as f64 / 2.5).clamp(2.0, 7.0);
        for (x, point) in points {
            mark(scene, point, (x, radius), &y);
        }
    });
    if claim.points.iter().filter_map(interval).any(|own| own.width() > 1e-9) {
        notes.push(
            "The line through a mark is its interval, which may be too short to see.".to_owned(),
        );
    }
}

fn interval(point: &PointVerdict) -> Option<Bounds> {
    let estimate = &point.estimate;
    estimate.value.filter(|_| estimate.extremes.is_none()).map(|_| estimate.shown_interval())
}

/// The claimed colour, and each verdict that some points have, with its mark and their count.
fn legend(scene: &mut Scene, claim: &Judgement) {
    let mut x = MARGIN;
    let middle = scene.bottom + 12.0;
    let style = TextStyle::LABEL;
    let mut entry = |scene: &mut Scene, text: &str| {
        let at = (x + 11.0, middle);
        scene.text((x + 28.0, middle + 2.0), Anchor::Start, style, text);
        x += 46.0 + style.width(text);
        at
    };
    let (left, _) = entry(scene, "Claimed");
    let swatch =
        Area { left: left - 11.0, top: middle - 5.0, right: left + 11.0, bottom: middle + 5.0 };
    scene.rectangle(swatch, CLAIMED, 1.0);
    for verdict in Verdict::ALL {
        let count = claim.points.iter().filter(|point| point.verdict == verdict).count();
        if count > 0 {
            let points = if count == 1 { "point" } else { "points" };
            let word = if verdict == Verdict::Inconclusive { "open" } else { verdict.word() };
            let at = entry(scene, &format!("{count} {points} {word}"));
            symbol(scene, verdict, at, 7.0);
        }
    }
    scene.bottom += 38.0;
}

/// The claimed band, with a line along its value or else along its limit.
fn claimed(scene: &mut Scene, points: &[(f64, &PointVerdict)], y: &dyn Fn(f64) -> f64) {
    let edge = |end: fn(Bounds) -> f64| {
        points.iter().map(move |(x, own)| (*x, y(end(band_of(own.range)))))
    };
    let outline = edge(|band| band.high).chain(edge(|band| band.low).rev()).collect();
    scene.shapes.push(Shape::Polygon { points: outline, colour: CLAIMED, opacity: 0.3 });
    let on_line = |&(x, point): &(f64, &PointVerdict)| {
        let band = band_of(point.range);
        (x, y(point.value.unwrap_or(if band.low.is_finite() { band.low } else { band.high })))
    };
    let points = points.iter().map(on_line).collect();
    scene.shapes.push(Shape::Path { points, thickness: 4.0, colour: CLAIMED });
}

fn mark(scene: &mut Scene, point: &PointVerdict, (x, radius): (f64, f64), y: &dyn Fn(f64) -> f64) {
    if let Some(Bounds { low, high }) = interval(point) {
        scene.line((x, y(low)), (x, y(high)), 2.0, colour_of(point.verdict));
    }
    if let Some(value) = point.estimate.point() {
        symbol(scene, point.verdict, (x, y(value)), radius);
    }
}

/// A verdict is a shape as well as a colour: a dot, a cross or a ring.
fn symbol(scene: &mut Scene, verdict: Verdict, (x, y): (f64, f64), radius: f64) {
    let colour = colour_of(verdict);
    let dot = |radius, colour| Shape::Dot { at: (x, y), radius, colour };
    let stroke = |rise: f64| Shape::Path {
        points: vec![(x - radius, y - rise), (x + radius, y + rise)],
        thickness: radius * 0.6,
        colour,
    };
    scene.shapes.extend(match verdict {
        Verdict::Supported => vec![dot(radius, colour)],
        Verdict::Refuted => vec![stroke(radius), stroke(-radius)],
        Verdict::Inconclusive => vec![dot(radius, colour), dot(radius * 0.6, WHITE)],
    });
}
