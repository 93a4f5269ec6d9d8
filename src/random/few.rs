//! Picking from one table for a whole block. A table of few values is searched in vector registers.

use super::{Discrete, Key, Rolls};
use crate::base::block::{BLOCK, Buffer};
use crate::base::simd::{INTEGER_SHIFT, Marks, update_with, vectorized};

/// With more values than this, a look-up for each row is faster than a comparison for each value.
pub(super) const FEW_VALUES: usize = 12;

/// Where one value gives way to the next.
#[derive(Clone, Copy)]
struct Edge {
    /// The top 16 bits of the last word that gives the earlier value.
    top: i16,
    /// The later value's code, less the earlier one's.
    step: i16,
}

/// A value that a table can give for a whole block.
pub trait Pick: Copy + 'static {
    fn of_small(small: i16) -> Self;

    /// Itself, if it is a whole number of 16 bits.
    fn as_small(self) -> Option<i16>;
}

impl Pick for i32 {
    #[inline(always)]
    fn of_small(small: i16) -> Self {
        small.into()
    }

    fn as_small(self) -> Option<i16> {
        self.try_into().ok()
    }
}

impl Pick for f64 {
    /// A conversion would take two shuffles for each vector, where this takes one.
    #[inline(always)]
    fn of_small(small: i16) -> Self {
        Self::from_bits(INTEGER_SHIFT.to_bits().wrapping_add_signed(small.into())) - INTEGER_SHIFT
    }

    fn as_small(self) -> Option<i16> {
        Some(self as i16).filter(|&small| Self::from(small).to_bits() == self.to_bits())
    }
}

/// A table of few values, as the search reads it.
struct Coded {
    /// Each value's last top, with its code.
    values: [(i16, i16); FEW_VALUES],
    /// Whether every value is a small whole number, and so its own code. Others go by their positions.
    are_small: bool,
}

impl<T: Pick> Discrete<T> {
    /// The same as [`pick`](Self::pick) for each row's word.
    pub fn pick_all(&self, rolls: &mut Rolls, out: &mut [T]) {
        let Some(coded) = self.coded() else {
            for (row, (out, &top)) in out.iter_mut().zip(rolls.tops()).enumerate() {
                *out = self.pick_from(top, || rolls.word(row));
            }
            return;
        };
        let codes = self.codes(&coded, rolls);
        if coded.are_small {
            update_with(out, codes, |_, code| T::of_small(code));
        } else {
            out.iter_mut().zip(codes).for_each(|(out, &at)| *out = self.outcomes[at as usize].1);
        }
    }

    /// Each row's sum of its picks with up to 65,535 keys, if the values are few, small and whole.
    pub fn sum_of_picks(
        &self,
        keys: impl Iterator<Item = Key>,
        rolls: &mut Rolls,
    ) -> Option<Buffer<i32>> {
        let coded = self.coded().filter(|coded| coded.are_small)?;
        let mut sums = Buffer::default();
        for key in keys {
            let codes = self.codes(&coded, rolls.redraw(key));
            update_with(&mut sums, codes, |sum, code| sum + i32::from(code));
        }
        Some(sums)
    }

    #[inline(always)]
    fn coded(&self) -> Option<Coded> {
        let outcomes = Some(&self.outcomes).filter(|outcomes| outcomes.len() <= FEW_VALUES)?;
        let mut values = [(0, 0); FEW_VALUES];
        let mut are_small = true;
        for (own, &(last, value)) in values.iter_mut().zip(outcomes) {
            let small = value.as_small();
            are_small &= small.is_some();
            *own = (signed((last >> 48) as u16), small.unwrap_or(0));
        }
        (0..).zip(&mut values).filter(|_| !are_small).for_each(|(at, own)| own.1 = at);
        Some(Coded { values, are_small })
    }

    /// The code of each row's pick.
    #[inline(always)]
    fn codes<'r>(&self, coded: &Coded, rolls: &'r mut Rolls) -> &'r [i16; BLOCK] {
        let values = &coded.values[..self.outcomes.len()];
        let (tops, codes) = rolls.tops_and_spare();
        // A top that equals an edge does not settle its pick, so such rows are picked again from
        // the whole word.
        if search(values, tops, bytemuck::cast_mut(codes)) {
            for &(edge, _) in &values[..values.len() - 1] {
                Marks::of(rolls.tops(), move |top| signed(top) == edge).for_each(|row| {
                    let (_, code) = values[self.index(rolls.word(row))];
                    rolls.tops_and_spare().1[row] = code.cast_unsigned();
                });
            }
        }
        bytemuck::cast_ref(rolls.tops_and_spare().1)
    }
}

/// Keeps the order of two tops. Vectors compare only signed numbers in one instruction.
#[inline(always)]
fn signed(top: u16) -> i16 {
    top as i16 ^ i16::MIN
}

/// Takes each value's last top with its code, and gives each row the code that its top has come to.
/// Returns whether any top may be on an edge.
#[inline(never)]
fn search(values: &[(i16, i16)], tops: &[u16; BLOCK], codes: &mut [i16; BLOCK]) -> bool {
    #[inline(always)]
    fn among<const EDGES: usize>(
        values: &[(i16, i16)],
        tops: &[u16; BLOCK],
        codes: &mut [i16; BLOCK],
    ) -> bool {
        let value = |at: usize| values[at.min(values.len() - 1)];
        let first = value(0).1;
        let edges: [Edge; EDGES] = std::array::from_fn(|at| Edge {
            top: value(at).0,
            step: value(at + 1).1.wrapping_sub(value(at).1),
        });
        let mut nearest = u16::MAX;
        for (code, &top) in codes.iter_mut().zip(tops) {
            let (top, mut own) = (signed(top), first);
            for edge in &edges {
                own = own.wrapping_add(edge.step & -i16::from(top > edge.top));
                nearest = nearest.min((top ^ edge.top) as u16);
            }
            *code = own;
        }
        nearest == 0
    }
    match values.len() - 1 {
        ..=3 => vectorized!(among::<3>(values, tops, codes)),
        4..=5 => vectorized!(among::<5>(values, tops, codes)),
        6..=8 => vectorized!(among::<8>(values, tops, codes)),
        _ => vectorized!(among::<{ FEW_VALUES - 1 }>(values, tops, codes)),
    }
}
