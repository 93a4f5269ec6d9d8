//! The exact distribution of each thing that a goody gives.
//!
//! The game rolls tile by tile and tech by tech. Each such run of rolls is folded into one table
//! here, so that a sample takes one random word for each column.

use super::rules::{self, Count};
use crate::base::error::{Error, Result};
use crate::base::rational::Rational;
use crate::games::civ4::figures::Goody;
use crate::random::Discrete;

/// The distribution of the attempt that finds an allowed goody, given that one does.
pub fn successful_attempt(refused_share: Rational, attempts: i32) -> Discrete {
    Discrete::of_exact(
        (1..=attempts).map(|attempt| (attempt, refused_share.pow(attempt as u32 - 1))),
    )
}

/// The numbers of sides of the two gold rolls. The game's generator keeps the low 16 bits of a bound.
pub fn gold_sides(goody: &Goody, rules: &rules::Gold) -> [i64; 2] {
    let is_rolled = goody.gold != 0 || !rules.rolls_need_base;
    let sides = |bound: i32| {
        if is_rolled { i64::from(bound as u16) + i64::from(rules.roll_includes_bound) } else { 0 }
    };
    [goody.gold_roll_1, goody.gold_roll_2].map(|bound| sides(bound).max(1))
}

pub fn paid(goody: &Goody, rolled: i64, growth_percent: i32) -> i64 {
    (i64::from(goody.gold) + rolled) * i64::from(growth_percent) / 100
}

pub fn gold(goody: &Goody, growth_percent: i32, rules: &rules::Gold) -> Result<Discrete> {
    let [a, b] = gold_sides(goody, rules);
    let amount = |sum: i64| {
        let ways = (sum + 1).min(a).min(b).min(a + b - 1 - sum);
        Some((i32::try_from(paid(goody, sum, growth_percent)).ok()?, ways as f64))
    };
    let amounts: Option<Vec<_>> = (0..a + b - 1).map(amount).collect();
    amounts
        .map(Discrete::of_chances)
        .ok_or_else(|| Error::new("a goody's gold is too large for the game to count"))
}

/// The number of tiles that pass their roll, whether or not they were known before, for a hut away
/// from the map's edges.
pub fn tiles_revealed(goody: &Goody) -> Discrete {
    let tiles = if goody.map_range > 0 { tiles_within(goody.map_range) } else { 0 };
    Discrete::binomial(tiles, roll_below(goody.map_percent, 100))
}

/// The number of tiles within `range`, where distance is the larger offset plus half the smaller,
/// rounded down.
fn tiles_within(range: i32) -> u32 {
    // The ring of tiles whose larger offset is `r` has eight arms, which share their end tiles.
    let ring = |r: i32| match 2 * (range - r) + 1 {
        most_smaller if most_smaller >= r => 8 * r,
        most_smaller => 8 * most_smaller + 4,
    };
    1 + (1..=range).map(ring).sum::<i32>() as u32
}

/// The distribution of the tech that is given. Each candidate rolls a score, the highest wins, and
/// a tie goes to the earliest.
pub fn tech(candidates: &[i32], rules: &rules::Tech) -> Discrete {
    let sides = f64::from(rules.roll_sides);
    let mut wins = vec![0.0; candidates.len()];
    for score in (1..=rules.roll_sides).map(f64::from) {
        // For a candidate to win with this score, all before it must score less, and all after it
        // no more.
        let mut chance = libm::pow(score / sides, candidates.len() as f64 - 1.0);
        for wins in &mut wins {
            *wins += chance;
            chance *= (score - 1.0) / score;
        }
    }
    Discrete::of_chances(candidates.iter().copied().zip(wins))
}

pub fn barbarians(goody: &Goody, free_tiles: i32, rules: &rules::Barbarians) -> Discrete {
    let at_least = i32::from(rules.always_one);
    if goody.least_barbarians <= 0 {
        return Discrete::certain(at_least);
    }
    let least = goody.least_barbarians.min(free_tiles);
    let chance = roll_below(goody.barbarian_percent, rules.roll_sides);
    let (start, tiles, chance, floor) = match rules.count {
        Count::RaisedToMinimum => (0, free_tiles, chance, least),
        Count::AddedToMinimum => (least, free_tiles - least, chance, 0),
        Count::TwoPasses => (0, free_tiles, Rational::ONE - (Rational::ONE - chance).pow(2), least),
    };
    Discrete::binomial(tiles as u32, chance).map(|rolled| (start + rolled).max(floor).max(at_least))
}

/// The chance that a roll from 0 to `sides - 1` comes out below `limit`.
fn roll_below(limit: i32, sides: i32) -> Rational {
    Rational::ratio(limit.clamp(0, sides).into(), sides.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tiles_in_range_are_those_that_a_scan_finds() {
        assert_eq!(tiles_within(4), 61);
        for range in 1..40_i32 {
            let offsets =
                (-range..=range).flat_map(|x| (-range..=range).map(move |y| (x.abs(), y.abs())));
            let scanned = offsets.filter(|&(x, y)| x.max(y) + x.min(y) / 2 <= range).count();
            assert_eq!(tiles_within(range) as usize, scanned);
        }
    }
}
