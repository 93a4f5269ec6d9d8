//! Backstories, picked from tables into which all the filters, draws and weights are folded.

mod conditions;
mod filters;
mod gaps;
mod odds;
pub mod offers;
mod pairs;
pub mod pools;
mod redraws;

use std::hint::select_unpredictable;

use super::person::Person;
use crate::base::block::{BLOCK, Buffer};
use crate::base::error::Result;
use crate::games::rimworld::defs::Stage;
use crate::model::Inputs;
use crate::random::{BlockId, Decision, Discrete, Tables};
use odds::FilterTables;
use pools::Pools;
use redraws::{Draw, Redraws};

/// Backstories are numbered from 1, as in [`Person::stories`]. A source is a stage of life with a
/// faction whose filters a pawn may use.
pub struct Backstories {
    by_age: Vec<Year>,
    /// The age from which a pawn has an adulthood.
    grown_from: f64,
    /// The draw among `halves`, with a table for each source and gender.
    pairs: Tables,
    /// Each fixed character's backstories, after zeros for none.
    halves: Vec<[usize; 2]>,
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

#[derive(Clone, Copy)]
struct Year {
    /// Its sources are all equally likely.
    first_source: u32,
    sources: u32,
}

/// Working memory for a block: each row's table and pick, for the pair, the childhood and the adulthood.
#[derive(Default)]
pub struct Picks {
    words: Buffer<u64>,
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
            Year {
                first_source: stages.clone().take_while(|&other| other != stage).count() as u32,
                sources: stages.filter(|&other| other == stage).count() as u32,
            }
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
            by_age: pools.stages.iter().map(year).collect(),
            grown_from: pools.grown_from,
            read_chronological_age: redraws.as_ref().is_some_and(Redraws::read_chronological_age),
            redraws,
            doubtful: doubtful.flat_map(|pair| pair.halves.map(|half| half + 1)).collect(),
            pairs: all(|source| &source.pair),
            halves: [[0; 2]]
                .into_iter()
                .chain(pools.pairs.iter().map(|pair| pair.halves.map(|half| half + 1)))
                .collect(),
            childhoods: all(|source| &source.childhood),
            adulthoods: all(|source| &source.adulthood),
            restrictions: pools.restrictions.len() as i32,
            restriction_of: [0]
                .into_iter()
                .chain(pools.restriction_of.iter().map(|&which| which as i32))
                .collect(),
        }))
    }

    /// Whether a pawn of this whole age has an adulthood. `None` if that changes within the year, or
    /// if it is older than any and none has one.
    pub fn is_grown(&self, age: usize) -> Option<bool> {
        let (start, end_of_ages) = (age as f64, self.by_age.len() as f64);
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
            .map(|pair| self.halves[pair as usize][slot]);
        shuffled.map(|given| given as usize).chain(fixed).any(|given| given == story)
            || self.redraws.as_ref().is_some_and(|own| story > 0 && own.may_add(slot, story - 1))
    }

    /// Every pawn picks a fixed character and both shuffled backstories, and keeps what applies.
    pub fn roll(
        &self,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        people: &mut [Person],
        Picks { words, tables, picks, pool, chronological_ages }: &mut Picks,
    ) {
        const BACKSTORIES: Decision = Decision::named("backstories");
        let key = |roll: usize| id.key(BACKSTORIES.nth(roll), attempt);
        let [pair_table, childhood_table, adulthood_table] =
            tables.each_mut().map(|rows| &mut rows[..BLOCK]);
        let [pair, childhood, adulthood] = picks.each_mut().map(|rows| &mut rows[..BLOCK]);
        let people = &mut people[..BLOCK];
        let (listed, rows) = (rows, rows.iter().map(|row| row % BLOCK));

        let factions = &key(0).parts::<u32>(&mut words[..BLOCK / 2])[..BLOCK];
        for row in rows.clone() {
            let Year { first_source, sources } = self.by_age[people[row].age];
            let is_grown = people[row].exact_age >= self.grown_from;
            let source = (first_source
                + ((u64::from(factions[row]) * u64::from(sources)) >> 32) as u32)
                as i32;
            pair_table[row] = 3 * source + people[row].gender as i32;
            childhood_table[row] = 2 * source + i32::from(is_grown);
        }
        self.pairs.pick_rows(listed, pair_table, &key(1).rolls(), pair);
        self.childhoods.pick_rows(listed, childhood_table, &key(2).rolls(), childhood);
        for row in rows.clone() {
            adulthood_table[row] = (childhood_table[row] >> 1) * self.restrictions
                + self.restriction_of[childhood[row] as usize];
        }
        self.adulthoods.pick_rows(listed, adulthood_table, &key(3).rolls(), adulthood);
        for row in rows.clone() {
            let person = &mut people[row];
            let fixed = self.halves[pair[row] as usize];
            let is_grown = childhood_table[row] & 1;
            person.has_fixed_pair = pair[row] != 0;
            let first =
                select_unpredictable(person.has_fixed_pair, fixed[0], childhood[row] as usize);
            let second =
                select_unpredictable(person.has_fixed_pair, fixed[1], adulthood[row] as usize);
            person.stories = [first, second * is_grown as usize];
        }

        let Some(redraws) = &self.redraws else { return };
        let key = key(4);
        for row in rows.filter(|&row| pair[row] == 0) {
            let draw = Draw {
                source: childhood_table[row] as usize >> 1,
                is_grown: childhood_table[row] & 1 == 1,
                chronological_age: chronological_ages[row],
                stream: key.stream(row),
                pool,
            };
            redraws.apply(&mut people[row], draw);
        }
    }
}
