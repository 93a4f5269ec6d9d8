//! Chronological age.

use super::age::Ages;
use super::character::PawnScratch;
use super::request::PawnRequest;
use crate::base::block::{Block, ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::simd::{nearest_i32, update_with, update_with_two};
use crate::expr::{Evaluator, Input};
use crate::model::request::Request;
use crate::random::{BlockId, Decision, Discrete, unit, whole_between};

const YEARS: Bounds = Bounds { low: 0.0, high: 1e6 };

pub struct Chronology {
    source: ChronologySource,
    columns: [ColumnId; 3],
    pub bounds: Bounds,
}

enum ChronologySource {
    Fixed(Input),
    Range(f64, f64),
    Cryptosleep { band: Discrete<f64>, bands: Bands, replaces_age: bool },
}

/// The bands of years in cryptosleep: no sleep at all, then three bands. The last reaches back to
/// the earliest birth.
#[derive(Clone, Copy)]
struct Bands {
    starts: [f64; 4],
    since_earliest_birth: f64,
}

impl Bands {
    #[inline(always)]
    fn ends(&self, band: f64, whole_age: f64) -> (f64, f64) {
        let [none, first, second, third] = self.starts;
        let bands = [
            (first, second - 1.0),
            (second, third - 1.0),
            (third, self.since_earliest_birth - whole_age),
        ];
        let (low, high) = (0..3).fold((none, first - 1.0), |own, index| {
            if band > f64::from(index) { bands[index as usize] } else { own }
        });
        (low, if high > low { high } else { low })
    }
}

impl Chronology {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        request: &mut Request,
        columns: &mut Columns,
    ) -> Result<Self> {
        let source = if pawn_request.is_newborn() {
            ChronologySource::Range(0.0, 0.0)
        } else if let Some(fixed) =
            request.optional("chronological_age", |age| age.input(Type::Real, YEARS))?
        {
            ChronologySource::Fixed(fixed)
        } else if let Some((low, high)) =
            pawn_request.kind.chronological_age_range.map(|range| range.ends(YEARS))
        {
            ChronologySource::Range(low, high.max(low))
        } else {
            let is_certain =
                request.optional("certainly_slept", |slept| slept.flag())? == Some(true);
            let chance = if is_certain {
                1.0
            } else {
                pawn_request.kind.backstory_cryptosleep_commonality.min(1.0)
            };
            let rules = &pawn_request.rules.cryptosleep;
            let year = request
                .get("year")
                .fixed(Type::Whole, Bounds::new(rules.earliest_birth, YEARS.high))?;
            let total: f64 = rules.band_weights.iter().map(|weight| weight.0).sum();
            let bands = (1..)
                .map(f64::from)
                .zip(rules.band_weights.map(|weight| chance * weight.0 / total));
            ChronologySource::Cryptosleep {
                band: Discrete::new([(0.0, 1.0 - chance)].into_iter().chain(bands))
                    .map_err(|_| Error::new("all of `cryptosleep.band_weights` are zero"))?,
                bands: Bands {
                    starts: [0, 0, rules.band_starts[0], rules.band_starts[1]].map(f64::from),
                    since_earliest_birth: year - f64::from(rules.earliest_birth),
                },
                replaces_age: rules.replaces_age,
            }
        };

        let (most_slept, most) = match &source {
            ChronologySource::Fixed(age) => (0.0, age.bounds().high),
            ChronologySource::Range(_, high) => (0.0, *high),
            ChronologySource::Cryptosleep { band, bands, .. } => {
                let longest = |age: f64| {
                    band.values().map(|band| bands.ends(band, age).1).fold(0.0, f64::max)
                };
                // The last band shrinks as the age grows, so the longest sleep is not that of the oldest.
                let whole_ages = ages.bounds.map(f64::floor);
                let most_whole = whole_ages.map(|age| longest(age) + age).high;
                (longest(whole_ages.low), (most_whole + 1.0).next_down())
            }
        };
        let bounds = Bounds::new(ages.bounds.low, most.max(ages.bounds.high));
        let columns = [
            columns.whole(
                "chronological_age",
                "Chronological age in years",
                bounds.map(f64::floor),
            ),
            columns.real("exact_chronological_age", "Exact chronological age in years", bounds),
            columns.whole(
                "cryptosleep_years",
                "Years rolled for cryptosleep",
                Bounds::new(0, most_slept),
            ),
        ];
        Ok(Self { source, columns, bounds })
    }

    pub fn is_wanted(&self, block: &Block) -> bool {
        self.columns.iter().any(|&column| block.wants(column))
    }

    /// Its other columns come out the same from whole biological ages.
    pub fn needs_exact_ages(&self, block: &Block) -> bool {
        block.wants(self.columns[1])
    }

    /// Rolls every row's age and years of sleep into the last two of the scratch's `numbers`.
    pub fn roll(
        &self,
        (id, attempt): (BlockId, u32),
        exact_ages: &[f64],
        evaluator: &mut Evaluator,
        scratch: &mut PawnScratch,
    ) -> Result<()> {
        const BAND: Decision = Decision::named("cryptosleep band");
        const YEARS: Decision = Decision::named("chronological age");
        let PawnScratch { words, rolls, numbers: [biological, ages, slept], .. } = scratch;
        biological.copy_from_slice(exact_ages);
        id.key(YEARS, attempt).fill(words);
        match &self.source {
            ChronologySource::Fixed(age) => age.fill(evaluator, id, 0, ages)?,
            &ChronologySource::Range(low, high) => {
                update_with(ages, words, move |_, word| (low + unit(word) * (high - low)).min(high))
            }
            &ChronologySource::Cryptosleep { ref band, bands, replaces_age } => {
                band.pick_all(rolls.redraw(id.key(BAND, attempt)), slept);
                update_with_two(slept, biological, words, move |band, age, word| {
                    let (low, high) = bands.ends(band, age.floor());
                    whole_between(low, high, word)
                });
                update_with_two(ages, biological, slept, move |_, age, slept| {
                    if replaces_age { slept } else { slept + age }
                });
            }
        }
        // The sum of a sleep and an age can round up to the next year.
        let high = self.bounds.high;
        update_with(ages, biological, move |age, low| Bounds { low, high }.clamp(age));
        Ok(())
    }

    pub fn write(&self, ages: &[f64], slept: &[f64], block: &mut Block) {
        let [whole, exact, years] = self.columns;
        if matches!(self.source, ChronologySource::Cryptosleep { .. }) {
            block.put_whole(years, slept.iter().map(|&years| nearest_i32(years)));
        }
        if let Some(out) = block.whole(whole) {
            update_with(out, ages, |_, age| nearest_i32(age.floor()));
        }
        block.put_real(exact, ages.iter().copied());
    }
}
