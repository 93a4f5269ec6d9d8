//! A table of states: for each, a chance and the values that are still needed.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::effort::Effort;
use crate::base::error::Result;
use crate::base::rational::{MOST_WHOLE, Rational, Tracked};
use crate::base::simd::vectorized;

/// Where a value is kept.
pub type Slot = usize;

/// Holds one in the states that were still in a loop when it was left. It exists only once some were.
pub const STOPPED: Slot = 0;

/// One value in every state.
#[derive(Clone, Default)]
pub struct Column {
    pub values: Vec<f64>,
    /// Each value's [`Tracked::error`], or nothing if all are exact.
    errors: Vec<f64>,
}

impl Column {
    pub fn exact(values: Vec<f64>) -> Self {
        Self { values, errors: Vec::new() }
    }

    pub fn get(&self, row: usize) -> Tracked {
        Tracked { value: self.values[row], error: self.errors.get(row).copied().unwrap_or(0.0) }
    }

    pub fn is_exact(&self) -> bool {
        self.errors.is_empty()
    }

    /// Whether every value is a whole number that a float holds with all its digits.
    pub fn is_whole(&self) -> bool {
        let is_whole = |value: &f64| (value.abs() < MOST_WHOLE) & (value.floor() == *value);
        vectorized!(self.values.iter().fold(true, |all, value| all & is_whole(value)))
    }

    pub fn set_error(&mut self, row: usize, error: f64) {
        if error != 0.0 {
            self.errors.resize(self.values.len(), 0.0);
            self.errors[row] = error;
        }
    }

    /// Each value's [`Tracked::error_class`], unless all are zero.
    fn error_classes(&self) -> Option<Vec<f64>> {
        let each = || (0..self.errors.len()).map(|row| self.get(row).error_class());
        each().any(|class| class != 0.0).then(|| each().collect())
    }

    fn at(&self, rows: &[u32]) -> Self {
        let errors = if self.errors.is_empty() { Vec::new() } else { pick(&self.errors, rows) };
        Self { values: pick(&self.values, rows), errors }
    }

    fn append(&mut self, other: Self) {
        let length = self.values.len();
        self.values.extend(other.values);
        if !self.errors.is_empty() || !other.errors.is_empty() {
            self.errors.resize(length, 0.0);
            self.errors.extend(other.errors);
            self.errors.resize(self.values.len(), 0.0);
        }
    }
}

fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

pub struct States {
    /// The columns, in the order of their slots.
    columns: Vec<(Slot, Column)>,
    pub chances: Vec<Rational>,
    may_repeat: bool,
}

impl States {
    pub fn certain() -> Self {
        Self { columns: Vec::new(), chances: vec![Rational::ONE], may_repeat: false }
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    /// About what a state takes at the height of a merge, when there are two tables and an index.
    pub fn bytes_each(&self) -> usize {
        2 * (size_of::<Rational>() + size_of::<f64>() * (self.columns.len() + 2))
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.columns.iter().map(|(slot, _)| *slot).collect()
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.position(slot).is_ok()
    }

    pub fn is_stopped(&self, row: usize) -> bool {
        matches!(self.columns.first(), Some((STOPPED, flags)) if flags.values[row] == 1.0)
    }

    fn position(&self, slot: Slot) -> Result<usize, usize> {
        self.columns.binary_search_by_key(&slot, |(slot, _)| *slot)
    }

    pub fn put(&mut self, slot: Slot, mut column: Column) {
        // Equal values must have equal bits, to be merged.
        for value in &mut column.values {
            *value = if value.is_nan() { f64::NAN } else { *value + 0.0 };
        }
        match self.position(slot) {
            Ok(position) => {
                self.columns[position].1 = column;
                self.may_repeat = true;
            }
            Err(position) => self.columns.insert(position, (slot, column)),
        }
    }

    pub fn mark_all(&mut self, are_stopped: bool) {
        self.put(STOPPED, Column::exact(vec![are_stopped.into(); self.len()]));
    }

    pub fn retain(&mut self, is_needed: impl Fn(Slot) -> bool) {
        let before = self.columns.len();
        self.columns.retain(|(slot, _)| *slot == STOPPED || is_needed(*slot));
        self.may_repeat |= self.columns.len() < before;
    }

    /// The states at `rows`, which may repeat.
    pub fn at(&self, rows: &[u32]) -> Self {
        self.with_chances(rows, pick(&self.chances, rows))
    }

    /// The values at `rows`, each with a new chance.
    pub fn with_chances(&self, rows: &[u32], chances: Vec<Rational>) -> Self {
        let columns = self.columns.iter().map(|(slot, column)| (*slot, column.at(rows))).collect();
        Self { columns, chances, may_repeat: self.may_repeat }
    }

    /// Adds states that have the same slots, of which [`STOPPED`] may be new.
    pub fn append(&mut self, other: Self) {
        if other.has(STOPPED) && !self.has(STOPPED) {
            self.mark_all(false);
        }
        for ((_, ours), (_, theirs)) in self.columns.iter_mut().zip(other.columns) {
            ours.append(theirs);
        }
        self.chances.extend(other.chances);
        self.may_repeat = true;
    }

    pub fn note_repeats(&mut self) {
        self.may_repeat = true;
    }

    /// Makes one state of those that have equal floats. They keep the order of their first rows.
    pub fn merge(&mut self, effort: &Effort) -> Result<()> {
        if !std::mem::take(&mut self.may_repeat) || self.len() < 2 {
            return Ok(());
        }
        let error_classes: Vec<Vec<f64>> =
            self.columns.iter().filter_map(|(_, column)| column.error_classes()).collect();
        let (mut values, mut errors): (Vec<&[f64]>, Vec<&mut Vec<f64>>) = (self.columns.iter_mut())
            .map(|(_, Column { values, errors })| (values.as_slice(), errors))
            .unzip();
        values.extend(error_classes.iter().map(Vec::as_slice));
        errors.retain(|errors| !errors.is_empty());
        let bits = |row: u32| values.iter().map(move |values| values[row as usize].to_bits());
        let hash = |row: &u32| {
            let fold = |product: u128| product as u64 ^ (product >> 64) as u64;
            bits(*row).fold(1, |hash, bits| {
                fold(u128::from(hash ^ bits.rotate_left(32)) * 0x9e37_79b9_7f4a_7c15)
            })
        };
        let mut known = HashTable::with_capacity(self.chances.len().min(1 << 10));
        let mut kept = Vec::new();
        for row in 0..self.chances.len() as u32 {
            effort.checkpoint_at(row as usize)?;
            match known.entry(hash(&row), |&other| bits(other).eq(bits(row)), hash) {
                Entry::Occupied(first) => {
                    let (first, row) = (*first.get() as usize, row as usize);
                    self.chances[first] = self.chances[first] + self.chances[row];
                    for errors in &mut errors {
                        errors[first] = errors[first].max(errors[row]);
                    }
                }
                Entry::Vacant(place) => kept.push(*place.insert(row).get()),
            }
        }
        if kept.len() < self.len() {
            *self = self.at(&kept);
        }
        Ok(())
    }
}

impl std::ops::Index<Slot> for States {
    type Output = Column;

    fn index(&self, slot: Slot) -> &Column {
        &self.columns[self.position(slot).expect("a value is kept until its last reader")].1
    }
}
