//! A table of states: for each, a chance and the values that are still needed.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::rational::Rational;

/// Where a value is kept.
pub type Slot = usize;

pub struct States {
    /// In the order of their slots.
    columns: Vec<(Slot, Vec<f64>)>,
    pub chances: Vec<Rational>,
    may_repeat: bool,
    pub stopped: f64,
    /// How many states all the draws so far have made.
    pub work: usize,
}

impl States {
    pub fn certain() -> Self {
        Self {
            columns: Vec::new(),
            chances: vec![Rational::ONE],
            may_repeat: false,
            stopped: 0.0,
            work: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.columns.iter().map(|(slot, _)| *slot).collect()
    }

    pub fn put(&mut self, slot: Slot, mut values: Vec<f64>) {
        // Equal values must have equal bits, to be merged.
        values
            .iter_mut()
            .for_each(|value| *value = if value.is_nan() { f64::NAN } else { *value + 0.0 });
        match self.columns.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(position) => (self.columns[position].1, self.may_repeat) = (values, true),
            Err(position) => self.columns.insert(position, (slot, values)),
        }
    }

    pub fn retain(&mut self, is_needed: impl Fn(Slot) -> bool) {
        let before = self.columns.len();
        self.columns.retain(|(slot, _)| is_needed(*slot));
        self.may_repeat |= self.columns.len() < before;
    }

    /// The states at `rows`, which may repeat.
    pub fn at(&self, rows: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| values[row as usize]).collect()
        }
        let columns =
            self.columns.iter().map(|(slot, values)| (*slot, pick(values, rows))).collect();
        Self { columns, chances: pick(&self.chances, rows), ..*self }
    }

    /// Adds states that have the same slots.
    pub fn append(&mut self, other: Self) {
        self.columns
            .iter_mut()
            .zip(other.columns)
            .for_each(|(ours, theirs)| ours.1.extend(theirs.1));
        self.chances.extend(other.chances);
        self.may_repeat = true;
    }

    pub fn note_repeats(&mut self) {
        self.may_repeat = true;
    }

    /// Makes one state of those that are equal. They keep the order of their first rows.
    pub fn merge(&mut self) {
        if !std::mem::take(&mut self.may_repeat) {
            return;
        }
        let bits =
            |row: u32| self.columns.iter().map(move |(_, values)| values[row as usize].to_bits());
        let hash = |row: &u32| {
            let fold = |product: u128| product as u64 ^ (product >> 64) as u64;
            bits(*row).fold(1, |hash, bits| {
                fold(u128::from(hash ^ bits.rotate_left(32)) * 0x9e37_79b9_7f4a_7c15)
            })
        };
        let (mut known, mut kept) = (HashTable::new(), Vec::new());
        for row in 0..self.chances.len() as u32 {
            match known.entry(hash(&row), |&other| bits(other).eq(bits(row)), hash) {
                Entry::Occupied(first) => {
                    let first = *first.get() as usize;
                    self.chances[first] = self.chances[first] + self.chances[row as usize];
                }
                Entry::Vacant(place) => kept.push(*place.insert(row).get()),
            }
        }
        if kept.len() < self.len() {
            *self = self.at(&kept);
        }
    }
}

impl std::ops::Index<Slot> for States {
    type Output = [f64];

    fn index(&self, slot: Slot) -> &[f64] {
        let position = self.columns.binary_search_by_key(&slot, |(slot, _)| *slot);
        &self.columns[position.expect("a value is kept until its last reader")].1
    }
}
