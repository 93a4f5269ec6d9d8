//! Drawing from a piecewise-linear density by inverse CDF.

use super::{Discrete, unit};
use crate::bounds::Bounds;
use crate::curve::Curve;

/// A trapezoid under a density: from height `y0` at `x0` to height `y1` at `x1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub x0: f64,
    pub y0: f64,
    pub x1: f64,
    pub y1: f64,
}

impl Piece {
    pub fn under(curve: &Curve) -> impl Iterator<Item = Self> {
        curve.segments().map(|((x0, y0), (x1, y1))| Self { x0, y0, x1, y1 })
    }

    pub fn area(self) -> f64 {
        (self.x1 - self.x0) * (self.y0 + self.y1) / 2.0
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { y0: self.y0 * factor, y1: self.y1 * factor, ..self }
    }

    /// The piece cut at each of `cuts`, which are in order.
    pub fn split(self, cuts: &[f64]) -> Vec<Self> {
        let height = |x: f64| self.y0 + (self.y1 - self.y0) * ((x - self.x0) / (self.x1 - self.x0));
        let mut rest = self;
        let mut pieces = Vec::new();
        for &x in cuts.iter().filter(|&&x| self.x0 < x && x < self.x1) {
            pieces.push(Self { x1: x, y1: height(x), ..rest });
            rest = Self { x0: x, y0: height(x), ..rest };
        }
        pieces.push(rest);
        pieces
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Density {
    which: Discrete<u32>,
    pieces: Vec<Placed>,
}

/// A piece, scaled so that all have an area of one, with what a draw needs worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Placed {
    piece: Piece,
    to_the_left: f64,
    slope: f64,
    last: f64,
}

impl Density {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, &'static str> {
        let mut pieces: Vec<Piece> = pieces.into_iter().collect();
        if pieces.iter().any(|piece| piece.y0 < 0.0 || piece.y1 < 0.0) {
            return Err("a height is negative");
        }
        pieces.retain(|piece| piece.area() > 0.0);
        let which = Discrete::new((0..).zip(pieces.iter().map(|piece| piece.area())))
            .map_err(|_| "there is no area under it")?;
        let total: f64 = pieces.iter().map(|piece| piece.area()).sum();
        let mut so_far = 0.0;
        let place = |piece: Piece| {
            let to_the_left = so_far / total;
            so_far += piece.area();
            let piece @ Piece { x0, y0, x1, y1 } = piece.scaled(1.0 / total);
            Placed { piece, to_the_left, slope: (y1 - y0) / (x1 - x0), last: x1.next_down() }
        };
        Ok(Self { which, pieces: pieces.into_iter().map(place).collect() })
    }

    /// A value below the right end of its piece, so that a cut at 18 never gives 18.
    #[inline(always)]
    pub fn draw(&self, word: u64) -> f64 {
        let Placed { piece: Piece { x0, y0, .. }, to_the_left, slope, last } =
            self.pieces[self.which.pick(word) as usize];
        let at_least = |least: f64, value: f64| if value > least { value } else { least };
        let area = at_least(f64::MIN_POSITIVE, unit(word) - to_the_left);
        // The root of `y0 t + slope t² / 2 = area`, in the form that survives a slope of zero.
        let drawn = x0 + 2.0 * area / (y0 + at_least(0.0, y0 * y0 + 2.0 * slope * area).sqrt());
        if drawn < last { drawn } else { last }
    }

    pub fn share_between(&self, low: f64, high: f64) -> f64 {
        let parts = self.pieces.iter().flat_map(|own| own.piece.split(&[low, high]));
        parts.filter(|part| low <= part.x0 && part.x1 <= high).map(Piece::area).sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.pieces.iter().flat_map(|own| [own.piece.x0, own.last]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_beside_a_rectangle_has_the_quantiles_that_geometry_gives() {
        let curve = Curve::fixed(&[(0.0, 0.0), (2.0, 1.0), (3.0, 1.0)]);
        let density = Density::new(Piece::under(&curve)).unwrap();
        assert!((density.share_between(1.0, 2.5) - 0.625).abs() < 1e-12);
        for (share, expected) in [(0.0, 0.0), (0.125, 1.0), (0.5, 2.0), (0.75, 2.5), (1.0, 3.0)] {
            let drawn = density.draw((share * 2_f64.powi(64)) as u64);
            assert!((drawn - expected).abs() < 1e-7, "{share}: {drawn}");
            assert!(density.bounds().contains(drawn));
        }
    }
}
