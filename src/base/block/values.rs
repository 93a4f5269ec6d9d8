//! A block of samples, held column by column.

use std::ops::{Deref, DerefMut};

use super::{ColumnId, Type};

/// The number of samples in a block. Dense draws are keyed by block, so changing this changes every sample.
pub const BLOCK: usize = 1024;

/// A value for each row of a block, or for its first few.
///
/// It starts on a cache line. In a `Vec`, every wide vector load would straddle two.
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    rows: Box<Aligned<[T; BLOCK]>>,
    len: usize,
}

/// A value that starts on a cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

impl<T: Copy + Default> Default for Buffer<T> {
    fn default() -> Self {
        Self { rows: Box::new(Aligned([T::default(); BLOCK])), len: BLOCK }
    }
}

impl<T> Buffer<T> {
    pub fn with_len(self, len: usize) -> Self {
        Self { len, ..self }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.rows.0[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.rows.0[..self.len]
    }
}

/// One column's values for a block.
#[derive(Clone, Debug, Default)]
pub enum Values {
    /// Nothing reads this column, so a model may skip the work behind it.
    #[default]
    Unwanted,
    /// Whole numbers, flags and categories.
    Whole(Buffer<i32>),
    Real(Buffer<f64>),
    /// `words` words of bits for each row in turn.
    Set {
        words: usize,
        bits: Vec<u64>,
    },
}

impl Values {
    pub fn copy_row(&mut self, row: usize, source: &Self, from: usize) {
        match (self, source) {
            (Self::Whole(ours), Self::Whole(theirs)) => ours[row] = theirs[from],
            (Self::Real(ours), Self::Real(theirs)) => ours[row] = theirs[from],
            (Self::Set { words, bits }, Self::Set { bits: theirs, .. }) => {
                bits[row * *words..][..*words].copy_from_slice(&theirs[from * *words..][..*words]);
            }
            _ => unreachable!("both hold the same column"),
        }
    }

    /// Gives every row from `start` on the value of the first.
    pub fn repeat_first_row(&mut self, start: usize) {
        fn repeat<T: Copy>(values: &mut [T], width: usize, start: usize) {
            (start..BLOCK).for_each(|row| values.copy_within(..width, row * width));
        }
        match self {
            Self::Unwanted => {}
            Self::Whole(values) => repeat(values, 1, start),
            Self::Real(values) => repeat(values, 1, start),
            Self::Set { words, bits } => repeat(bits, *words, start),
        }
    }

    pub fn json(&self, ty: &Type, row: usize) -> serde_json::Value {
        match self {
            Self::Unwanted => serde_json::Value::Null,
            Self::Whole(values) => ty.json(values[row].into()),
            Self::Real(values) => ty.json(values[row]),
            Self::Set { words, bits } => {
                let mut members = Vec::new();
                for_each_member(&bits[row * words..][..*words], |member| {
                    members.push(ty.json(member as f64))
                });
                members.into()
            }
        }
    }

    pub fn zeroed(ty: &Type) -> Self {
        match ty {
            Type::Flag | Type::Whole | Type::Category(_) => Self::Whole(Buffer::default()),
            Type::Real => Self::Real(Buffer::default()),
            Type::Set(names) => {
                let words = words_for(names.len());
                Self::Set { words, bits: vec![0; words * BLOCK] }
            }
        }
    }
}

/// How many words a set of this many possible members takes.
pub fn words_for(members: usize) -> usize {
    members.div_ceil(64).max(1)
}

#[inline(always)]
pub fn insert_member(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub fn has_member(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline]
pub fn for_each_member(set: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in set.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// [`BLOCK`] samples, column by column.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub columns: Vec<Values>,
    /// Rows for which the game would produce nothing. Their values mean nothing.
    pub failed: Vec<usize>,
    /// Rows that were stopped at a limit. Their values are those at the limit.
    pub capped: Vec<usize>,
    /// So many rows at its end do not count. A slow model may fill them with any sample's values.
    pub spare_rows: usize,
    /// If one row is being explained, what the model has said of it.
    pub story: Option<Story>,
}

#[derive(Clone, Debug)]
pub struct Story {
    pub row: usize,
    pub lines: Vec<String>,
}

impl Block {
    pub fn wants(&self, column: ColumnId) -> bool {
        !matches!(self.columns[column.0], Values::Unwanted)
    }

    /// Mends values that were computed from its columns. A row that failed gets zero, whatever it
    /// holds. One that was stopped has yet to get its values, so `stand_in` replaces what is no number.
    pub fn excuse(&self, values: &mut [f64], stand_in: f64) {
        self.failed.iter().for_each(|&row| values[row] = 0.0);
        for &row in &self.capped {
            if !values[row].is_finite() {
                values[row] = stand_in;
            }
        }
    }

    /// Adds to the story of the row that is being explained, if one is.
    pub fn note(&mut self, line: impl FnOnce(usize) -> String) {
        if let Some(Story { row, lines }) = &mut self.story {
            lines.push(line(*row));
        }
    }

    /// The column to fill, if anything reads it.
    pub fn whole(&mut self, column: ColumnId) -> Option<&mut [i32]> {
        match &mut self.columns[column.0] {
            Values::Whole(values) => Some(values),
            _ => None,
        }
    }

    pub fn real(&mut self, column: ColumnId) -> Option<&mut [f64]> {
        match &mut self.columns[column.0] {
            Values::Real(values) => Some(values),
            _ => None,
        }
    }

    /// The number of words in each row's set, and all their bits, cleared.
    pub fn empty_bits(&mut self, column: ColumnId) -> Option<(usize, &mut [u64])> {
        let Values::Set { words, bits } = &mut self.columns[column.0] else { return None };
        bits.fill(0);
        Some((*words, bits))
    }

    /// The same, row by row.
    pub fn empty_sets(&mut self, column: ColumnId) -> Option<impl Iterator<Item = &mut [u64]>> {
        self.empty_bits(column).map(|(words, bits)| bits.chunks_exact_mut(words))
    }

    /// Fills a column from `values`, which are not computed if nothing reads it.
    pub fn put_whole(&mut self, column: ColumnId, values: impl Iterator<Item = i32>) {
        if let Some(out) = self.whole(column) {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
        }
    }

    pub fn copy_whole(&mut self, column: ColumnId, values: &[i32]) {
        if let Some(out) = self.whole(column) {
            out.copy_from_slice(values);
        }
    }

    /// Trades a column for `values`, if anything reads it. A model that needs the column in either case
    /// trades before it fills `values` and again afterwards, and so copies nothing.
    pub fn swap_whole(&mut self, column: ColumnId, values: &mut Buffer<i32>) {
        if let Values::Whole(own) = &mut self.columns[column.0] {
            std::mem::swap(own, values);
        }
    }

    pub fn put_real(&mut self, column: ColumnId, values: impl Iterator<Item = f64>) {
        if let Some(out) = self.real(column) {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
        }
    }
}
