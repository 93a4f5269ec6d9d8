//! How much lessons can add up to, given that each lifts the student and that levels run out.
//!
//! A skill's height is the cost of the levels below its own, plus its progress. XP and master
//! lessons raise the height, and only decay lowers it. A change of level by XP or decay leaves it
//! as it is.
//!
//! Suppose that a lesson adds `reward` to some total, and lifts the student by at least `rise`.
//! Give every XP of height that such a lesson can pass a price of at least `reward / rise`. Then the
//! total is at most the price of all that is climbed. That is every height once, and once more
//! whatever decay has taken back.

use std::ops::{Range, RangeInclusive};

use crate::games::rimworld::TICKS_A_DAY;
use crate::games::rimworld::learning::{
    FIRST_DECAYING_LEVEL, Learning, MOST_LEVEL, TICKS_BETWEEN_DECAYS,
};

const LEVELS: usize = MOST_LEVEL as usize + 1;

/// A lesson that is taken at `level`.
pub struct Step {
    pub level: i32,
    pub reward: f64,
    pub rise: f64,
}

pub struct Ladder {
    /// The height at which each level begins, and at which the last ends.
    starts: [f64; LEVELS + 1],
    /// The most XP that a day's decay takes, at each level.
    decay: [f64; LEVELS],
    /// How far the height can fall below a level's start before the level is lost.
    sag: f64,
}

/// The price of one XP over a stretch of heights.
struct Toll {
    heights: Range<f64>,
    price: f64,
}

impl Ladder {
    /// Returns `None` for figures with which a level does not pin the height down. For it to do so,
    /// the progress that a master lesson keeps must fit in the new level, and dropping a level must
    /// make up for a step of decay.
    pub fn new(learning: &Learning, most_forgetting: f64) -> Option<Self> {
        let costs = learning.costs();
        let mut decay = [0.0; LEVELS];
        for (own, xp) in decay[FIRST_DECAYING_LEVEL as usize..].iter_mut().zip(learning.rules.decay)
        {
            *own = xp.0 * most_forgetting;
        }
        let steps_a_day = (TICKS_A_DAY / TICKS_BETWEEN_DECAYS) as f64;
        let greatest_step = decay.into_iter().fold(0.0, f64::max) / steps_a_day;
        (costs.is_sorted() && greatest_step < costs[0]).then(|| Self {
            starts: std::array::from_fn(|level| costs[..level].iter().sum()),
            decay,
            // The 1 covers rounding.
            sag: learning.rules.debt + greatest_step + 1.0,
        })
    }

    pub fn rise(&self, from: i32, to: i32) -> f64 {
        self.starts[to as usize] - self.starts[from as usize]
    }

    /// The highest level that one award can lead to.
    pub fn highest_after(&self, level: i32, xp: f64) -> i32 {
        let height = self.heights(level).end + xp + 1.0;
        self.starts[1..LEVELS].partition_point(|&start| start <= height) as i32
    }

    /// The greatest total in so many days, for a student who starts no lower than `at_first` and
    /// stays within `levels`.
    pub fn most(
        &self,
        steps: impl Iterator<Item = Step>,
        at_first: i32,
        levels: RangeInclusive<i32>,
        days: f64,
    ) -> f64 {
        let tolls = self.tolls(steps);
        if tolls.iter().any(|toll| toll.price.is_infinite()) {
            return f64::INFINITY;
        }
        let dearest = |heights: Range<f64>| {
            let meets =
                |toll: &&Toll| toll.heights.start < heights.end && heights.start < toll.heights.end;
            tolls.iter().filter(meets).map(|toll| toll.price).fold(0.0, f64::max)
        };
        let ends = tolls.iter().flat_map(|toll| [toll.heights.start, toll.heights.end]);
        let mut ends: Vec<f64> = ends.map(|end| end.max(self.starts[at_first as usize])).collect();
        ends.sort_by(f64::total_cmp);
        let once: f64 =
            ends.windows(2).map(|pair| (pair[1] - pair[0]) * dearest(pair[0]..pair[1])).sum();
        let taken_back =
            levels.map(|level| self.decay[level as usize] * dearest(self.heights(level)));
        once + days * taken_back.fold(0.0, f64::max)
    }

    /// One toll for each level, which covers all the steps that are taken at it.
    fn tolls(&self, steps: impl Iterator<Item = Step>) -> Vec<Toll> {
        // Progress is capped at the highest level, so a longer rise might be cut short.
        let longest = self.rise(MOST_LEVEL, MOST_LEVEL + 1) - 1.0;
        let mut tolls: Vec<Toll> = (0..=MOST_LEVEL)
            .map(|level| Toll { heights: self.heights(level), price: 0.0 })
            .collect();
        for Step { level, reward, rise } in steps.filter(|step| step.reward > 0.0) {
            let rise = rise.min(longest).max(0.0);
            let toll = &mut tolls[level as usize];
            toll.heights.end = toll.heights.end.max(self.heights(level).end + rise);
            toll.price = toll.price.max(reward / rise);
        }
        tolls
    }

    fn heights(&self, level: i32) -> Range<f64> {
        self.starts[level as usize] - self.sag..self.starts[level as usize + 1]
    }
}
