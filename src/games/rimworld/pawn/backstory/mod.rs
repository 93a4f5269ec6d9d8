//! Backstories, picked from tables into which all the filters, draws and weights are folded.

mod conditions;
mod filters;
mod gaps;
mod odds;
pub mod offers;
mod pairs;
pub mod pools;
mod redraws;

use bytemuck::cast_slice;

use super::basics::Basics;
use super::crowd::{Crowd, adopt};
use crate::base::block::{BLOCK, Buffer};
use crate::base::error::Result;
use crate::base::simd::{Marks, look_up, padded, update_with, update_with_two};
use crate::games::rimworld::defs::Stage;
use crate::model::Inputs;
use crate::random::{BlockId, Decision, Discrete, Rolls, Tables};
use odds::FilterTables;
use pools::Pools;
use redraws::{Draw, Redraws};

/// Backstories are numbered from 1, as in [`Crowd::stories`]. A source is a stage of life with a
/// faction whose filters a pawn may use.
pub struct Backstories {
    /// The [`Sources`] of each whole age, and how many ages there are.
    sources_by_age: Vec<i32>,
    ages: usize,
    /// The age from which a pawn has an adulthood.
    grown_from: f64,
    /// The draw among `halves`, with a table for each source and gender.
    pairs: Tables,
    /// Each fixed character's backstories, after zeros for none.
    halves: Vec<[i32; 2]>,
    /// The draw of a childhood: two tables for each source, without an adulthood and with one.
    childhoods: Tables,
    /// The draw of an adulthood, with a table for each source and each childhood's restriction.
    adulthoods: Tables,
    restrictions: i32,
    restriction_of: Vec<i32>,
    redraws: Option<Redraws>,
    /// Whether [`Picks::chronological_ages`] must be filled before a roll.
    pub read_chronological_age: bool,
    /// Those that are never drawn here, but that the game may give.
    pub doubtful: Vec<usize>,
}

/// Some consecutive sources, which are all equally likely: the first in the high half, and their
/// number in the low.
#[derive(Clone, Copy)]
struct Sources(i32);

impl Sources {
    fn new(first: usize, count: usize) -> Self {
        Self((first << 16 | count) as i32)
    }

    #[inline(always)]
    fn pick(self, roll: u32) -> i32 {
        (self.0 >> 16) + ((u64::from(roll) * u64::from(self.0 as u16)) >> 32) as i32
    }
}

/// Working memory for a block: each row's table and pick, for the pair, the childhood and the adulthood.
#[derive(Default)]
pub struct Picks {
    words: Buffer<u64>,
    rolls: Box<Rolls>,
    spare: Buffer<i32>,
    tables: [Buffer<i32>; 3],
    picks: [Buffer<i32>; 3],
    pool: Vec<usize>,
    pub chronological_ages: Buffer<f64>,
}

impl Backstories {
    pub fn new(pools: &Pools, inputs: &mut Inputs) -> Result<Option<Self>> {
        if inputs.request.optional("backstories", |wanted| wanted.flag())? == Some(false) {
            return Ok(None);
        }
        let pawn_request = pools.pawn_request;
        inputs.warnings.add_faults(&pools.faults);
        let sources: Vec<FilterTables> =
            pools.sources.iter().map(|source| pools.tables(source)).collect::<Result<_>>()?;
        let year = |&stage: &Stage| {
            let stages = pools.sources.iter().map(|source| source.stage);
            let first = stages.clone().take_while(|&other| other != stage).count();
            Sources::new(first, stages.filter(|&other| other == stage).count()).0
        };
        if pawn_request.rules.backstory.fixed_pair_chance > 0.0
            && pools.stages.contains(&Stage::Adult)
        {
            inputs.assumptions.unverified(
                "Unverified: which fixed characters are rare. Their genders come from an \
                 older list, and 27 that it lacks fit either. None has been used yet.",
            );
        }
        if pawn_request.faction.is_none() {
            inputs.assumptions.push(
                "With no faction, backstories are borrowed from a world with one of each \
                 visible faction that a new game needs."
                    .to_owned(),
            );
        }
        let doubtful = pools.pairs.iter().filter(|pair| {
            let mut all = pools.sources.iter().flat_map(|source| &source.pools);
            all.any(|pool| pair.is_doubtful(pawn_request, &pool.filter))
        });
        let all = |part: fn(&FilterTables) -> &[Discrete]| {
            Tables::new(sources.iter().flat_map(part).cloned().collect())
        };
        let redraws = Redraws::new(pools);
        Ok(Some(Self {
            sources_by_age: padded(pools.stages.iter().map(year)),
            ages: pools.stages.len(),
            grown_from: pools.grown_from,
            read_chronological_age: redraws.as_ref().is_some_and(Redraws::read_chronological_age),
            redraws,
            doubtful: doubtful.flat_map(|pair| pair.halves.map(|half| half + 1)).collect(),
            pairs: all(|source| &source.pair),
            halves: [[0; 2]]
                .into_iter()
                .chain(pools.pairs.iter().map(|pair| pair.halves.map(|half| half as i32 + 1)))
                .collect(),
            childhoods: all(|source| &source.childhood),
            adulthoods: all(|source| &source.adulthood),
            restrictions: pools.restrictions.len() as i32,
            restriction_of: padded(
                [0].into_iter().chain(pools.restriction_of.iter().map(|&which| which as i32)),
            ),
        }))
    }

    /// Whether pawns come to have an adulthood between two birthdays.
    pub fn read_exact_age(&self) -> bool {
        self.grown_from.is_finite() && self.grown_from.fract() != 0.0
    }

    /// Whether a pawn of this whole age has an adulthood. `None` if that changes within the year, or
    /// if it is older than any and none has one.
    pub fn is_grown(&self, age: usize) -> Option<bool> {
        let (start, end_of_ages) = (age as f64, self.ages as f64);
        if start >= self.grown_from {
            (self.grown_from < end_of_ages).then_some(true)
        } else {
            (start + 1.0 <= self.grown_from.min(end_of_ages)).then_some(false)
        }
    }

    /// Whether any pawn can have this childhood (slot 0) or adulthood (slot 1).
    pub fn can_give(&self, slot: usize, story: usize) -> bool {
        let shuffled = [&self.childhoods, &self.adulthoods][slot].each().flat_map(Discrete::values);
        let fixed = self
            .pairs
            .each()
            .flat_map(Discrete::values)
            .map(|pair| self.halves[pair as usize][slot] as usize);
        shuffled.map(|given| given as usize).chain(fixed).any(|given| given == story)
            || self.redraws.as_ref().is_some_and(|own| story > 0 && own.may_add(slot, story - 1))
    }

    /// Every pawn picks a fixed character and both shuffled backstories, and keeps what applies.
    pub fn roll(
        &self,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        crowd: &mut Crowd,
        Picks { words, rolls, spare, tables, picks, pool, chronological_ages }: &mut Picks,
    ) {
        const BACKSTORIES: Decision = Decision::named("backstories");
        let key = |roll: usize| id.key(BACKSTORIES.nth(roll), attempt);
        let [pair_table, childhood_table, adulthood_table] = tables;
        let [pair, childhood, adulthood] = picks;
        let Basics { genders, ages, exact_ages, .. } = &crowd.basics;
        let (grown_from, restrictions) = (self.grown_from, self.restrictions);

        // Tables are chosen for all rows, which in vectors costs less than it would for a fifth of them.
        let factions = key(0).parts::<u32>(&mut words[..BLOCK / 2]);
        look_up(&self.sources_by_age, cast_slice::<i32, u32>(ages), spare);
        update_with(spare, factions, |sources, roll| Sources(sources).pick(roll));
        update_with_two(pair_table, spare, genders, |_, source, gender| 3 * source + gender);
        update_with_two(childhood_table, spare, exact_ages, move |_, source, age| {
            2 * source + i32::from(age >= grown_from)
        });
        self.pairs.pick_rows(rows, pair_table, rolls.redraw(key(1)), pair);
        self.childhoods.pick_rows(rows, childhood_table, rolls.redraw(key(2)), childhood);
        look_up(&self.restriction_of, cast_slice::<i32, u32>(childhood), adulthood_table);
        update_with(adulthood_table, spare, move |own, source| source * restrictions + own);
        self.adulthoods.pick_rows(rows, adulthood_table, rolls.redraw(key(3)), adulthood);

        Marks::of(pair, |pair| pair != 0).for_each(|row| {
            [childhood[row], adulthood[row]] = self.halves[pair[row] as usize];
        });
        update_with(adulthood, childhood_table, |story, table| story * (table & 1));
        adopt(rows, &mut crowd.has_fixed_pair, pair, |pair| pair != 0);
        adopt(rows, &mut crowd.stories[0], childhood, |story| story as u32);
        adopt(rows, &mut crowd.stories[1], adulthood, |story| story as u32);

        let Some(redraws) = &self.redraws else { return };
        let key = key(4);
        for row in rows.iter().copied().filter(|&row| pair[row] == 0) {
            let draw = Draw {
                source: childhood_table[row] as usize >> 1,
                is_grown: childhood_table[row] & 1 == 1,
                chronological_age: chronological_ages[row],
                stream: key.stream(row),
                pool,
            };
            let mut person = crowd.person(row);
            redraws.apply(&mut person, draw);
            (0..2).for_each(|slot| crowd.stories[slot][row] = person.stories[slot] as u32);
        }
    }
}
