//! The entries with a chance in which Humanoid Alien Races lists traits and genes.

use smallvec::SmallVec;

use crate::games::rimworld::alien::Chance;
use crate::games::rimworld::defs::Gender;
use crate::random::Stream;

/// An entry whose name has been looked up. Here a gender is a `Gender`, as a number.
pub struct Lot<T> {
    /// This is `None` if the entry only holds options, or if its name matches nothing.
    pub prize: Option<T>,
    /// For each gender, the chance that it passes.
    pub chances: [f64; 3],
    pub options: Vec<Self>,
    /// How many of the options are tried, which is at most all.
    pub count: usize,
}

/// The gender for which no entry has a roll.
pub const ANY_GENDER: usize = Gender::None as usize;

impl<T: Copy> Lot<T> {
    pub fn all(entries: &[Chance], find: &impl Fn(&Chance) -> Option<T>) -> Vec<Self> {
        // A whole number from 0 to 99 is rolled against each percentage.
        let share = |percent: f64| percent.ceil().clamp(0.0, 100.0) / 100.0;
        let lot = |entry: &Chance| Self {
            prize: find(entry),
            chances: [entry.commonality_male, entry.commonality_female, -1.0]
                .map(|own| share(entry.chance) * if own < 0.0 { 1.0 } else { share(own) }),
            options: Self::all(&entry.options, find),
            count: (entry.count.max(0) as usize).min(entry.options.len()),
        };
        entries.iter().map(lot).collect()
    }

    pub fn draw(&self, gender: usize, stream: &mut Stream, won: &mut impl Extend<T>) {
        if !stream.chance(self.chances[gender]) {
            return;
        }
        won.extend(self.prize);
        let mut left: SmallVec<[&Self; 8]> = self.options.iter().collect();
        for _ in 0..self.count {
            left.swap_remove(stream.below(left.len())).draw(gender, stream, won);
        }
    }

    /// Whether it can give a prize that passes a test.
    pub fn may_give(&self, test: &impl Fn(T) -> bool) -> bool {
        self.chances[ANY_GENDER] > 0.0
            && (self.prize.is_some_and(test)
                || (self.count > 0 && self.options.iter().any(|option| option.may_give(test))))
    }

    /// Whether it is certain to give a pawn of this gender a prize that passes a test.
    pub fn must_give(&self, gender: usize, test: &impl Fn(T) -> bool) -> bool {
        let misses =
            || self.options.iter().filter(|option| !option.must_give(gender, test)).count();
        self.chances[gender] == 1.0 && (self.prize.is_some_and(test) || misses() < self.count)
    }

    /// An upper bound on the number of prizes that one draw gives.
    pub fn most(&self) -> usize {
        let mut each: Vec<usize> = self.options.iter().map(Self::most).collect();
        each.sort_unstable();
        usize::from(self.prize.is_some()) + each.iter().rev().take(self.count).sum::<usize>()
    }
}
