//! A table of states: for each, a chance and the values that are still needed.

use hashbrown::HashTable;

use super::circuit::Value;
use super::effort::Effort;
use crate::base::error::Result;
use crate::base::rational::{MOST_WHOLE, Rational, Tracked};
use crate::base::simd::vectorized;

/// Where a value is kept.
pub type Slot = usize;

/// Holds an [`Effort::stop_mark`] in the states that were not followed to their end, and zero in the
/// others. It exists only once some were not.
pub const STOPPED: Slot = 0;
/// Holds the number of the case that a state comes from, while cases are worked out by themselves.
pub const CASE: Slot = 1;
pub const FIRST_FREE: Slot = 2;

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

    pub fn push(&mut self, Tracked { value, error }: Tracked) {
        self.values.push(value);
        if error != 0.0 || !self.errors.is_empty() {
            self.errors.resize(self.values.len() - 1, 0.0);
            self.errors.push(error);
        }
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

    pub fn at(&self, rows: &[u32]) -> Self {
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

#[derive(Clone)]
pub struct States {
    /// The columns, in the order of their slots.
    columns: Vec<(Slot, Column)>,
    pub chances: Vec<Rational>,
    may_repeat: bool,
}

impl States {
    pub fn certain() -> Self {
        Self::of_chances(vec![Rational::ONE])
    }

    pub fn of_chances(chances: Vec<Rational>) -> Self {
        Self { columns: Vec::new(), chances, may_repeat: false }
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
        self.stop_mark(row) > 0.0
    }

    pub fn stop_mark(&self, row: usize) -> f64 {
        match self.columns.first() {
            Some((STOPPED, marks)) => marks.values[row],
            _ => 0.0,
        }
    }

    pub fn read(&self, value: Value) -> Part<'_> {
        match value {
            Value::Constant(constant) => Part::Constant(constant),
            Value::In(slot) => Part::Column(&self[slot]),
        }
    }

    pub fn column(&self, value: Value) -> Column {
        match self.read(value) {
            Part::Column(column) => column.clone(),
            Part::Constant(Tracked { value, error }) => {
                let errors = if error == 0.0 { Vec::new() } else { vec![error; self.len()] };
                Column { values: vec![value; self.len()], errors }
            }
        }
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

    pub fn mark_all(&mut self, mark: f64) {
        self.put(STOPPED, Column::exact(vec![mark; self.len()]));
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

    /// Takes out the states whose flags are set.
    pub fn take(&mut self, is_taken: &[bool]) -> Self {
        let (taken, left): (Vec<u32>, Vec<u32>) =
            (0..self.len() as u32).partition(|&row| is_taken[row as usize]);
        let others = self.at(&taken);
        if !taken.is_empty() {
            *self = self.at(&left);
        }
        others
    }

    /// The values at `rows`, each with a new chance.
    pub fn with_chances(&self, rows: &[u32], chances: Vec<Rational>) -> Self {
        let columns = self.columns.iter().map(|(slot, column)| (*slot, column.at(rows))).collect();
        Self { columns, chances, may_repeat: self.may_repeat }
    }

    /// Adds states that have the same slots, but for [`STOPPED`].
    pub fn append(&mut self, mut other: Self) {
        match (self.has(STOPPED), other.has(STOPPED)) {
            (false, true) => self.mark_all(0.0),
            (true, false) => other.mark_all(0.0),
            _ => {}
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
        let (mut merged, class_of) = self.distinct(&self.slots(), effort)?;
        if merged.len() < self.len() {
            let mut first_new = 0;
            for (&class, &chance) in class_of.iter().zip(&self.chances) {
                let sum = &mut merged.chances[class as usize];
                *sum = if class == first_new { chance } else { *sum + chance };
                first_new += u32::from(class == first_new);
            }
            *self = merged;
        }
        Ok(())
    }

    /// One certain state for each different set of floats in these slots, in the order of their
    /// first rows. Also gives, for each row, which of them it has.
    pub fn distinct(&self, slots: &[Slot], effort: &Effort) -> Result<(Self, Vec<u32>)> {
        let columns = || self.columns.iter().filter(|(slot, _)| slots.contains(slot));
        let error_classes: Vec<Vec<f64>> =
            columns().filter_map(|(_, column)| column.error_classes()).collect();
        let values: Vec<&Vec<f64>> =
            columns().map(|(_, column)| &column.values).chain(&error_classes).collect();
        let mut hashes = vec![1_u64; self.len()];
        for values in &values {
            for (hash, value) in hashes.iter_mut().zip(*values) {
                let product =
                    u128::from(*hash ^ value.to_bits().rotate_left(32)) * 0x9e37_79b9_7f4a_7c15;
                *hash = product as u64 ^ (product >> 64) as u64;
            }
        }
        let bits = |row: u32| values.iter().map(move |values| values[row as usize].to_bits());
        let mut known = HashTable::with_capacity(self.len().min(1 << 10));
        let (mut firsts, mut class_of) = (Vec::new(), Vec::with_capacity(self.len()));
        for (row, &hash) in (0_u32..).zip(&hashes) {
            effort.checkpoint_at(row as usize)?;
            let is_same = |&(first, _): &(u32, u32)| bits(first).eq(bits(row));
            let class = known
                .entry(hash, is_same, |&(first, _)| hashes[first as usize])
                .or_insert_with(|| {
                    firsts.push(row);
                    (row, firsts.len() as u32 - 1)
                });
            class_of.push(class.get().1);
        }
        let with_errors = |(slot, column): &(Slot, Column)| {
            let mut own = column.at(&firsts);
            for (&class, &error) in class_of.iter().zip(&column.errors) {
                own.errors[class as usize] = own.errors[class as usize].max(error);
            }
            (*slot, own)
        };
        let (columns, chances) =
            (columns().map(with_errors).collect(), vec![Rational::ONE; firsts.len()]);
        Ok((Self { columns, chances, may_repeat: false }, class_of))
    }
}

/// A [`Value`] in every state.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Constant(Tracked),
    Column(&'a Column),
}

impl Part<'_> {
    pub fn is_exact(self) -> bool {
        match self {
            Self::Constant(constant) => constant.is_exact(),
            Self::Column(column) => column.is_exact(),
        }
    }

    pub fn is_whole(self) -> bool {
        match self {
            Self::Constant(constant) => constant.is_whole(),
            Self::Column(column) => column.is_whole(),
        }
    }

    pub fn get(self, row: usize) -> Tracked {
        match self {
            Self::Constant(constant) => constant,
            Self::Column(column) => column.get(row),
        }
    }
}

impl std::ops::Index<Slot> for States {
    type Output = Column;

    fn index(&self, slot: Slot) -> &Column {
        &self.columns[self.position(slot).expect("a value is kept until its last reader")].1
    }
}
