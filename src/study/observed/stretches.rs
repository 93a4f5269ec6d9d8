//! Cells of unequal width that follow a model's own values.
//!
//! Equal bins lose a rare prize among the usual values, or crowd all of those into one bin to reach it.

use super::cells::{Bins, Scale};
use crate::base::number::{decimals_for, power_of_ten, without_noise};

/// The bulk is cut into this many equal shares.
const SHARES: u32 = 16;
/// So many of the widest gaps between values get landmarks, as they part one tier of prizes from the next.
const MOST_GAPS: usize = 4;

pub struct Stretches {
    scale: Scale,
    /// The edges between the cells, in order.
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    /// The least value of the cell above it, as a file would have it.
    written: f64,
    /// The least value of that cell before it is rounded.
    threshold: f64,
}

/// The values near which cells should meet, in order. `values` are in order too, each with its weight.
pub fn landmarks(values: &[(f64, f64)]) -> Vec<f64> {
    let total: f64 = values.iter().map(|(_, weight)| weight).sum();
    let mut marks: Vec<f64> = values.last().map(|(value, _)| *value).into_iter().collect();
    let mut so_far = 0.0;
    let mut next_share = 0.0;
    for &(value, weight) in values {
        so_far += weight / total * f64::from(SHARES);
        if so_far >= next_share {
            marks.push(value);
            next_share = so_far.floor() + 1.0;
        }
    }
    let mut gaps: Vec<[f64; 2]> = values.windows(2).map(|pair| [pair[0].0, pair[1].0]).collect();
    gaps.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    marks.extend(gaps.into_iter().take(MOST_GAPS).flatten());
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    marks
}

/// The [`landmarks`] of values in any order that all count alike.
pub fn landmarks_of_samples(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    landmarks(&values.into_iter().map(|value| (value, 1.0)).collect::<Vec<_>>())
}

impl Stretches {
    /// Gives `None` unless stretches could show something that the `shown` bins do not.
    pub fn new(scale: Scale, shown: &Bins, landmarks: &[f64]) -> Option<Self> {
        let around = |(index, &mark): (usize, &f64)| {
            let neighbours = &landmarks[index.saturating_sub(1)..landmarks.len().min(index + 2)];
            let distances = neighbours.iter().map(|other| (other - mark).abs());
            let room = distances.filter(|&own| own > 0.0).fold(shown.width, f64::min);
            let step = power_of_ten(-decimals_for(room, 1)).max(scale.finest_step(mark.abs()));
            let below = (mark / step + 1e-9).floor();
            [below, below + 1.0].map(|steps| (steps * step, step))
        };
        let beyond = shown.tail_edges().map(|edge| (edge, shown.width));
        let edge = |(value, step): (f64, f64)| {
            let written = without_noise(value);
            Edge { written, threshold: scale.before_rounding(written, step) }
        };
        let all = landmarks.iter().enumerate().flat_map(around).chain(beyond).map(edge);
        let is_passable = |edge: &Edge| {
            scale.possible.low < edge.threshold && edge.threshold < scale.possible.high
        };
        let mut edges: Vec<Edge> = all.filter(is_passable).collect();
        edges.sort_by(|a, b| a.threshold.total_cmp(&b.threshold));
        edges.dedup_by_key(|edge| edge.written);
        let shows_every_value = scale.is_whole && scale.possible.width() < shown.count as f64;
        (!edges.is_empty() && !shows_every_value).then_some(Self { scale, edges })
    }

    pub fn len(&self) -> usize {
        self.edges.len() + 1
    }

    /// The least value of each cell but the first.
    pub fn thresholds(&self) -> impl Iterator<Item = f64> {
        self.edges.iter().map(|edge| edge.threshold)
    }

    pub fn of(&self, value: f64) -> usize {
        self.edges.partition_point(|edge| edge.threshold <= value)
    }

    pub fn name(&self, cell: usize) -> String {
        let [from, to] = [self.edges[..cell].last(), self.edges.get(cell)];
        self.scale.name(from.map(|edge| edge.written), to.map(|edge| edge.written))
    }
}
