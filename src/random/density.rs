//! Drawing from a piecewise-linear density by inverse CDF.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use num_traits::Float;

use crate::base::block::BLOCK;
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::simd::{look_up, narrow, update, update_with};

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
    /// The pieces, scaled so that they have an area of one between them.
    pieces: Vec<Piece>,
    /// For each piece, the terms that [`quantile`] needs.
    terms: Vec<[f64; 5]>,
    whole_parts: OnceLock<Vec<i16>>,
}

impl Density {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, &'static str> {
        let mut pieces: Vec<Piece> = pieces.into_iter().collect();
        if pieces.iter().any(|piece| piece.y0 < 0.0 || piece.y1 < 0.0) {
            return Err("a height is negative");
        }
        pieces.retain(|piece| piece.area() > 0.0);
        let total: f64 = pieces.iter().map(|piece| piece.area()).sum();
        if !(total > 0.0 && total.is_finite()) {
            return Err("there is no area under it");
        }
        let pieces: Vec<Piece> =
            pieces.into_iter().map(|piece| piece.scaled(1.0 / total)).collect();
        let mut so_far = 0.0;
        let terms = |piece @ &Piece { x0, y0, x1, y1 }: &Piece| {
            let to_the_left = so_far;
            so_far += piece.area();
            [to_the_left, x0, y0, 2.0 * (y1 - y0) / (x1 - x0), x1.next_down()]
        };
        Ok(Self { terms: pieces.iter().map(terms).collect(), pieces, whole_parts: OnceLock::new() })
    }

    /// Replaces each share from 0 to 1 by the value that has that share of the area to its left.
    /// As an `f64` it is below the right end of its piece, so that a cut at 18 never gives 18.
    pub fn quantiles<F: Float + 'static>(&self, shares: &mut [F]) {
        match self.pieces.len() {
            ..=5 => self.quantiles_among::<F, 5>(shares),
            6..=8 => self.quantiles_among::<F, 8>(shares),
            9..=12 => self.quantiles_among::<F, 12>(shares),
            _ => shares.iter_mut().for_each(|share| {
                let index = self.terms[1..].partition_point(|next| narrow::<F>(next[0]) <= *share);
                *share = quantile(self.terms[index].map(narrow), *share);
            }),
        }
    }

    /// The same as [`quantiles`](Self::quantiles) for at most `N` pieces, which are searched in
    /// vector registers.
    fn quantiles_among<F: Float + 'static, const N: usize>(&self, shares: &mut [F]) {
        let all: [[F; 5]; N] =
            std::array::from_fn(|index| self.terms[index.min(self.terms.len() - 1)].map(narrow));
        update(
            shares,
            #[inline(always)]
            move |share| {
                let mut own = all[0];
                for next in &all[1..] {
                    (0..5).for_each(|term| {
                        own[term] = select_unpredictable(next[0] <= share, next[term], own[term])
                    });
                }
                quantile(own, share)
            },
        );
    }

    /// The whole part of the value that each row's word gives, from a table of the words' top bits. It is
    /// -1 where that takes more bits, or is negative or too great for the table.
    pub fn whole_parts(&self, words: &[u64], out: &mut [i32]) {
        const BITS: u32 = 14;
        let table = self.whole_parts.get_or_init(|| {
            let mut edges: Vec<f64> =
                (0..=1 << BITS).map(|top| f64::from(top) / f64::from(1 << BITS)).collect();
            self.quantiles(&mut edges);
            // The margin allows for rounding, by which the values need not quite be in order.
            let of_cell = |ends: &[f64]| match [ends[0] - 1e-6, ends[1] + 1e-6]
                .map(|end| end as i32)
            {
                [low, high] if low == high && ends[0] > 1e-6 => i16::try_from(low).unwrap_or(-1),
                _ => -1,
            };
            edges.windows(2).map(of_cell).collect()
        });
        let mut tops = [0; BLOCK];
        update_with(&mut tops, words, |_, word| (word >> (u64::BITS - BITS)) as u32);
        look_up(table, &tops, out);
    }

    pub fn share_between(&self, low: f64, high: f64) -> f64 {
        let parts = self.pieces.iter().flat_map(|own| own.split(&[low, high]));
        parts.filter(|part| low <= part.x0 && part.x1 <= high).map(Piece::area).sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.pieces.iter().flat_map(|own| [own.x0, own.x1.next_down()]))
    }
}

#[inline(always)]
fn quantile<F: Float>([to_the_left, x0, y0, twice_slope, last]: [F; 5], share: F) -> F {
    let at_least = |least: F, value: F| if value > least { value } else { least };
    let area = at_least(F::min_positive_value().sqrt(), share - to_the_left);
    // The root of `y0 t + slope t² / 2 = area`, in the form that survives a slope of zero.
    let drawn =
        x0 + (area + area) / (y0 + at_least(F::zero(), y0 * y0 + twice_slope * area).sqrt());
    if drawn < last { drawn } else { last }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_beside_a_rectangle_has_the_quantiles_that_geometry_gives() {
        let curve = Curve::fixed(&[(0.0, 0.0), (2.0, 1.0), (3.0, 1.0)]);
        // Cutting it into more pieces takes each way of searching them.
        for parts in [1, 7, 10, 30] {
            let cuts: Vec<f64> =
                (0..parts).map(|cut| 3.0 * f64::from(cut) / f64::from(parts)).collect();
            let density =
                Density::new(Piece::under(&curve).flat_map(|piece| piece.split(&cuts))).unwrap();
            assert!((density.share_between(1.0, 2.5) - 0.625).abs() < 1e-12);
            let mut wide = [0.0, 0.125, 0.5, 0.75, 1.0];
            let mut short = wide.map(|share| share as f32);
            density.quantiles(&mut wide);
            density.quantiles(&mut short);
            for (index, expected) in [0.0, 1.0, 2.0, 2.5, 3.0].into_iter().enumerate() {
                assert!(
                    (wide[index] - expected).abs() < 1e-12
                        && density.bounds().contains(wide[index]),
                    "{wide:?}"
                );
                assert!((f64::from(short[index]) - expected).abs() < 1e-6, "{short:?}");
            }
        }
    }
}
