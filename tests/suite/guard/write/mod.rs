//! Writing scripts at random.

mod functions;
mod lists;
mod plain;
mod rich;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub use plain::plain;
pub use rich::rich;

use super::script::Scale;

const USUAL_CHANCES: [&str; 5] = ["0.5", "0.3", "1 / 3", "0.05", "0.9"];
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">", ">="];

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i64
    }

    pub fn one_in(&mut self, times: i64) -> bool {
        self.between(1, times) == 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() as i64 - 1) as usize].clone()
    }
}

/// A scale and an offset. Each pair leaves the measured number's whole digits within those of a float.
fn scaling(dice: &mut Dice) -> (Scale, &'static str) {
    match dice.between(0, 11) {
        0 => (Scale::Rational("1"), "1e12"),
        1 => (Scale::Rational("1"), "4e15"),
        2 => (Scale::Rational("1e-30"), "0"),
        3 => (Scale::Rational("1e30"), "0"),
        4 => (Scale::Rational("1 / 3"), "0.1"),
        5 => (Scale::Rational("-2.5"), "1e9"),
        6 | 7 => (Scale::Logarithm(dice.pick(&[2, 10, 248, 1000])), "0"),
        _ => (Scale::Rational("1"), "0"),
    }
}
