//! Finding room in a plot for the name of a layer or a line, so that colour is not the only clue.

use super::scene::{Anchor, Area, Scene, TextStyle};
use crate::base::bounds::Bounds;

/// Writes each line's name over the highest of its points at which no line or name is in the way.
/// A line is its points from left to right.
pub fn over_lines(scene: &mut Scene, lines: &[(&String, Vec<(f64, f64)>)], plot: Area) {
    let style = TextStyle::FIGURE.sized(16.0);
    let mut taken: Vec<Area> = Vec::new();
    for (name, line) in lines.iter().filter(|(_, line)| line.len() > 1) {
        let half = style.width(name) / 2.0 + 4.0;
        let spot = |&(x, _): &(f64, f64)| {
            let x = x.max(plot.left + half).min(plot.right - half);
            let bottom = heights(line, x, half).low - 5.0;
            Area { left: x - half, top: bottom - style.size, right: x + half, bottom }
        };
        let is_free = |spot: &Area| {
            let crosses = |(_, other): &(_, Vec<(f64, f64)>)| {
                let Bounds { low, high } = heights(other, spot.left + half, half);
                low < spot.bottom + 4.0 && high > spot.top - 8.0
            };
            let covers = |other: &Area| {
                let is_beside = other.right < spot.left || spot.right < other.left;
                !is_beside && other.top < spot.bottom && spot.top < other.bottom
            };
            // On a steep stretch the name would float far from its own line.
            heights(line, spot.left + half, half).width() < 2.0 * style.size
                && spot.top > plot.top - 10.0
                && !lines.iter().filter(|(_, other)| other.len() > 1).any(crosses)
                && !taken.iter().any(covers)
        };
        let tries = line.iter().step_by(line.len().div_ceil(60));
        if let Some(spot) = tries.map(spot).filter(is_free).min_by(|a, b| a.top.total_cmp(&b.top)) {
            scene.text(
                (spot.left + half, spot.top.midpoint(spot.bottom)),
                Anchor::Middle,
                style,
                name,
            );
            taken.push(spot);
        }
    }
}

/// The middle of the roomiest spot for a label between two edges, if it fits anywhere.
pub fn in_layer(
    label: &str,
    style: TextStyle,
    upper: &[(f64, f64)],
    lower: &[(f64, f64)],
) -> Option<(f64, f64)> {
    const TRIES: u32 = 60;
    let half = style.width(label) / 2.0 + 8.0;
    let (first, last) = (upper[0].0 + half, upper[upper.len() - 1].0 - half);
    let spot = |step: u32| {
        let x = first + (last - first) * f64::from(step) / f64::from(TRIES);
        let (top, bottom) = (heights(upper, x, half).high, heights(lower, x, half).low);
        (bottom - top, (x, top.midpoint(bottom) + 1.0))
    };
    let (room, at) = (0..=TRIES).map(spot).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (first <= last && room >= style.size + 2.0).then_some(at)
}

fn height_at(edge: &[(f64, f64)], x: f64) -> f64 {
    let next = edge.partition_point(|point| point.0 < x).clamp(1, edge.len() - 1);
    let (from, to) = (edge[next - 1], edge[next]);
    from.1 + (to.1 - from.1) * ((x - from.0) / (to.0 - from.0)).clamp(0.0, 1.0)
}

/// The heights that an edge takes within `half` of `middle`.
fn heights(edge: &[(f64, f64)], middle: f64, half: f64) -> Bounds {
    let within = edge.iter().filter(|(x, _)| (x - middle).abs() < half).map(|(_, y)| *y);
    Bounds::around(within.chain([middle - half, middle + half].map(|x| height_at(edge, x))))
}
