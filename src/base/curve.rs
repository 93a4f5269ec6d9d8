//! Piecewise-linear curves.

use serde::{Deserialize, Serialize};

use std::hint::select_unpredictable;

use num_traits::Float;

use crate::base::bounds::Bounds;
use crate::base::simd::{narrow, update_with};

/// Straight lines between points, flat beyond the first and the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(f64, f64)>")]
pub struct Curve(Vec<(f64, f64)>);

impl TryFrom<Vec<(f64, f64)>> for Curve {
    type Error = &'static str;

    fn try_from(points: Vec<(f64, f64)>) -> Result<Self, Self::Error> {
        if points.is_empty() {
            Err("a curve needs at least one point")
        } else if !points.iter().all(|(x, y)| x.abs() < 1e100 && y.abs() < 1e100) {
            Err("a curve's points must be ordinary numbers")
        } else if !points.is_sorted_by(|a, b| a.0 <= b.0) {
            Err("a curve's points must go from left to right")
        } else {
            Ok(Self(points))
        }
    }
}

impl Curve {
    /// Makes a curve from points that are written in this program, and so known to be in order.
    pub fn fixed(points: &[(f64, f64)]) -> Self {
        Self::try_from(points.to_vec()).expect("the points are in order")
    }

    /// Each point with the one after it.
    pub fn segments(&self) -> impl Iterator<Item = ((f64, f64), (f64, f64))> {
        self.0.iter().copied().zip(self.0.iter().copied().skip(1))
    }

    pub fn at(&self, x: f64) -> f64 {
        let passed = self.0.partition_point(|point| point.0 <= x);
        match (passed.checked_sub(1).map(|last| self.0[last]), self.0.get(passed)) {
            _ if x.is_nan() => x,
            (Some((x0, y0)), Some(&(x1, y1))) => {
                Bounds::around([y0, y1]).clamp(y0 + (y1 - y0) / (x1 - x0) * (x - x0))
            }
            (Some((_, last)), None) => last,
            (None, _) => self.0[0].1,
        }
    }

    /// Writes the height at each of `xs` to `out`. Each pass applies three segments, with no
    /// search, so that it vectorises.
    pub fn apply<F: Float + 'static>(&self, xs: &[F], out: &mut [F]) {
        let point = |(x, y): (f64, f64)| [x, y].map(narrow::<F>);
        let (first, last) = (point(self.0[0]), point(self.0[self.0.len() - 1]));
        let line = |(from, to)| {
            let ([x0, y0], [x1, y1]) = (point(from), point(to));
            [x0, y0, (y1 - y0) / (x1 - x0), y0.min(y1), y0.max(y1)]
        };
        let mut lines = self.segments().filter(|(from, to)| from.0 < to.0).map(line).peekable();
        let mut is_first = true;
        while is_first || lines.peek().is_some() {
            // A missing segment is filled with NaN, so that it applies to no `x`.
            let some = [(); 3].map(|()| lines.next().unwrap_or([F::nan(); 5]));
            let along = move |y: F, x: F| {
                let height = |y, [x0, y0, slope, low, high]: [F; 5]| {
                    let height = y0 + slope * (x - x0);
                    let height = if height > low { height } else { low };
                    select_unpredictable(x >= x0, if height < high { height } else { high }, y)
                };
                select_unpredictable(x >= last[0], last[1], some.into_iter().fold(y, height))
            };
            if std::mem::take(&mut is_first) {
                update_with(out, xs, move |_, x| along(if x.is_nan() { x } else { first[1] }, x))
            } else {
                update_with(out, xs, along)
            }
        }
    }

    /// The least and greatest height over a range of `x`.
    pub fn over(&self, x: Bounds) -> Bounds {
        let inside = self.0.iter().filter(|point| x.contains(point.0)).map(|point| point.1);
        Bounds::around(inside.chain([self.at(x.low), self.at(x.high)]))
    }
}
