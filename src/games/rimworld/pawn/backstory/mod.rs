//! Backstories, picked from tables into which all the filters, draws and weights are folded.

mod odds;

use std::hint::select_unpredictable;

use super::age::{Ages, stage_at};
use super::person::Person;
use super::request::PawnRequest;
use crate::base::block::{BLOCK, Buffer};
use crate::base::error::Result;
use crate::games::rimworld::defs::Stage;
use crate::model::Inputs;
use crate::random::{BlockId, Decision, Discrete, Tables};
use odds::{Builder, FilterTables, filter_lists};

/// Backstories are numbered from 1, as in [`Person::stories`]. A source is a stage of life with a
/// faction whose filters a pawn may use.
pub struct Backstories {
    by_age: Vec<Year>,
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
    /// Those that are never drawn here, but that the game may give.
    pub doubtful: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Year {
    /// Its sources are all equally likely.
    first_source: u32,
    sources: u32,
    is_grown: bool,
}

/// Working memory for a block: each row's table and pick, for the pair, the childhood and the adulthood.
#[derive(Default)]
pub struct Picks {
    words: Buffer<u64>,
    tables: [Buffer<i32>; 3],
    picks: [Buffer<i32>; 3],
}

impl Backstories {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        inputs: &mut Inputs,
    ) -> Result<Option<Self>> {
        if inputs.request.optional("backstories", |wanted| wanted.flag())? == Some(false) {
            return Ok(None);
        }
        let builder = Builder::new(pawn_request);
        let mut stages = Vec::new();
        let mut sources = Vec::new();
        let mut by_age = Vec::new();
        let mut doubtful = Vec::new();
        for age in ages.years() {
            let (stage, _) = stage_at(pawn_request, age.max(ages.bounds.low as usize) as f64);
            if stages.iter().all(|(known, _)| *known != stage) {
                let lists = filter_lists(pawn_request, stage);
                let barren = lists.iter().flatten().find_map(|filter| builder.barren(filter));
                inputs.warnings.add_each(barren);
                stages.push((stage, (sources.len() as u32, lists.len() as u32)));
                for filters in &lists {
                    doubtful.extend(builder.doubtful(filters));
                    sources.push(builder.source(filters, stage)?);
                }
            }
            let (_, (first_source, sources)) =
                *stages.iter().find(|(known, _)| *known == stage).expect("it was added");
            by_age.push(Year {
                first_source,
                sources,
                is_grown: age as i32 >= pawn_request.rules.backstory.adulthood_from_age,
            });
        }
        if pawn_request.rules.backstory.fixed_pair_chance > 0.0
            && stages.iter().any(|(stage, _)| *stage == Stage::Adult)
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
        let all = |part: fn(&FilterTables) -> &[Discrete]| {
            Tables::new(sources.iter().flat_map(part).cloned().collect())
        };
        Ok(Some(Self {
            by_age,
            doubtful,
            pairs: all(|source| &source.pair),
            halves: [[0; 2]]
                .into_iter()
                .chain(builder.pairs.iter().map(|pair| pair.halves.map(|half| half + 1)))
                .collect(),
            childhoods: all(|source| &source.childhood),
            adulthoods: all(|source| &source.adulthood),
            restrictions: builder.restrictions.len() as i32,
            restriction_of: [0]
                .into_iter()
                .chain(builder.restriction_of.iter().map(|&which| which as i32))
                .collect(),
        }))
    }

    /// Whether a pawn of this age has an adulthood, if a pawn can be that old.
    pub fn is_grown(&self, age: usize) -> Option<bool> {
        self.by_age.get(age).map(|year| year.is_grown)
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
    }

    /// Every pawn picks a fixed character and both shuffled backstories, and keeps what applies.
    pub fn roll(
        &self,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        people: &mut [Person],
        Picks { words, tables, picks }: &mut Picks,
    ) {
        const BACKSTORIES: Decision = Decision::named("backstories");
        let key = |roll: usize| id.key(BACKSTORIES.nth(roll), attempt);
        let [pair_table, childhood_table, adulthood_table] =
            tables.each_mut().map(|rows| &mut rows[..BLOCK]);
        let [pair, childhood, adulthood] = picks.each_mut().map(|rows| &mut rows[..BLOCK]);
        let people = &mut people[..BLOCK];
        let rows = rows.iter().map(|row| row % BLOCK);

        let factions = &key(0).parts::<u32>(&mut words[..BLOCK / 2])[..BLOCK];
        for row in rows.clone() {
            let Year { first_source, sources, is_grown } = self.by_age[people[row].age];
            let source = (first_source
                + ((u64::from(factions[row]) * u64::from(sources)) >> 32) as u32)
                as i32;
            pair_table[row] = 3 * source + people[row].gender as i32;
            childhood_table[row] = 2 * source + i32::from(is_grown);
        }
        self.pairs.pick_all(pair_table, &key(1).rolls(), pair);
        self.childhoods.pick_all(childhood_table, &key(2).rolls(), childhood);
        for row in rows.clone() {
            adulthood_table[row] = (childhood_table[row] >> 1) * self.restrictions
                + self.restriction_of[childhood[row] as usize];
        }
        self.adulthoods.pick_all(adulthood_table, &key(3).rolls(), adulthood);
        for row in rows {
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
    }
}
