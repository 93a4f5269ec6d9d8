//! The standard normal distribution.

use super::unit;
use crate::base::block::BLOCK;
use crate::base::simd::{Marks, update, update_with};

/// Numerator and denominator, highest power first.
type Ratio = [[f64; 8]; 2];

// Algorithm AS 241 (Wichura, 1988), good to about 16 digits.
#[rustfmt::skip]
const CENTRE: Ratio = [
    [2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665],
    [5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0],
];
#[rustfmt::skip]
const TAIL: Ratio = [
    [0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835],
    [1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0],
];
#[rustfmt::skip]
const FAR_TAIL: Ratio = [
    [2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103],
    [2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0],
];

#[inline(always)]
fn evaluate(ratio: &Ratio, x: f64) -> f64 {
    let horner = |terms: &[f64; 8]| terms[1..].iter().fold(terms[0], |sum, term| sum * x + term);
    horner(&ratio[0]) / horner(&ratio[1])
}

const CENTRAL: f64 = 0.425;

#[inline(always)]
fn central(from_middle: f64) -> f64 {
    from_middle * evaluate(&CENTRE, 0.180625 - from_middle * from_middle)
}

/// Draws [`standard_normal`] for a block. All rows take the central formula, which vectorises, and
/// then those in the tails are drawn again, side by side.
pub fn standard_normals(words: &[u64], out: &mut [f64]) {
    update_with(out, words, |_, word| central(unit(word) - 0.5));
    let (mut rows, mut tails, mut count) = ([0_u16; BLOCK], [0.0; BLOCK], 0);
    Marks::of(words, |word| (unit(word) - 0.5).abs() > CENTRAL).for_each(|row| {
        rows[count] = row as u16;
        count += 1;
    });
    let (rows, tails) = (rows[..count].iter().map(|&row| usize::from(row)), &mut tails[..count]);
    tails
        .iter_mut()
        .zip(rows.clone())
        .for_each(|(tail, row)| *tail = log_of_tail(unit(words[row])));
    update(tails, distance);
    rows.zip(tails)
        .for_each(|(row, distance)| out[row] = distance.copysign(unit(words[row]) - 0.5));
}

#[inline(always)]
fn log_of_tail(p: f64) -> f64 {
    libm::log(p.min(1.0 - p))
}

/// How far from the middle a tail starts, given the logarithm of its chance.
#[inline(always)]
fn distance(log_of_tail: f64) -> f64 {
    let r = (-log_of_tail).sqrt();
    if r <= 5.0 { evaluate(&TAIL, r - 1.6) } else { evaluate(&FAR_TAIL, r - 5.0) }
}

/// A standard normal draw by inverse CDF: one word each, and a greater word gives a greater value.
#[inline]
pub fn standard_normal(word: u64) -> f64 {
    let p = unit(word);
    let from_middle = p - 0.5;
    if from_middle.abs() <= CENTRAL {
        return central(from_middle);
    }
    distance(log_of_tail(p)).copysign(from_middle)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;
    use crate::random::{BlockId, Decision};

    #[test]
    fn the_extreme_words_lie_within_nine_deviations() {
        assert!([0, u64::MAX].iter().all(|&word| standard_normal(word).abs() < 9.0));
    }

    #[test]
    fn a_block_gets_the_same_draws_as_each_row_alone() {
        let mut words = BlockId::default().key(Decision::named("test"), 0).words();
        words[..2].copy_from_slice(&[0, u64::MAX]);
        let mut together = [0.0; BLOCK];
        standard_normals(&words, &mut together);
        assert_eq!(together, words.map(standard_normal));
    }

    #[test]
    fn agrees_with_statrs_from_tail_to_tail() {
        for word in (0..64).flat_map(|bit| [1 << bit, !(1 << bit), u64::MAX / 64 * bit]) {
            let expected = Normal::standard().inverse_cdf(unit(word));
            assert!((standard_normal(word) - expected).abs() < 1e-9, "{word}");
        }
    }
}
