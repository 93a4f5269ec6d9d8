//! Forcing and rolling traits.

use super::Traits;
use crate::block::{BLOCK, Buffer, has_member, insert_member};
use crate::games::rimworld::pawn::person::{Held, Origin, Person};
use crate::random::{BlockId, Decision, Stream, unit};

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct Slate {
    /// For each row, the set of traits that it can no longer roll.
    barred: Vec<u64>,
    targets: Buffer<i32>,
    /// The mental break threshold of each row that is on edge.
    thresholds: Buffer<f64>,
    turns: Buffer<Turn>,
}

/// How far one pawn has come with its rolls.
#[derive(Clone, Copy, Default)]
struct Turn {
    row: u16,
    gender: u8,
    /// Whether its break threshold has to be looked at, as it does for few.
    is_on_edge: bool,
    /// Those that are left, and the tries that the present one has had.
    rolls: u32,
    tries: u32,
}

impl Traits {
    /// Gives pawns that have their backstories their traits. They all make their first draw, then
    /// those that need it their second, and so on.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        rows: &[usize],
        people: &mut [Person],
        desk: &mut Slate,
    ) {
        // The sizes that real games have get code of their own, in which a set takes no loop.
        match self.table.words {
            1 => self.roll_with(1, (id, attempt), rows, people, desk),
            2 => self.roll_with(2, (id, attempt), rows, people, desk),
            3 => self.roll_with(3, (id, attempt), rows, people, desk),
            size => self.roll_with(size, (id, attempt), rows, people, desk),
        }
    }

    #[inline(always)]
    fn roll_with(
        &self,
        size: usize,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        people: &mut [Person],
        Slate { barred, targets, thresholds, turns }: &mut Slate,
    ) {
        const TARGET: Decision = Decision::named("trait count");
        const TRAITS: Decision = Decision::named("traits");
        const SEXUALITY: Decision = Decision::named("sexuality");
        barred.resize(BLOCK * size, 0);
        let (barred, turns, people) =
            (&mut barred[..BLOCK * size], &mut turns[..BLOCK], &mut people[..BLOCK]);
        self.target.pick_all(&[], &id.key(TARGET, attempt).rolls(), targets);

        let (targets, mut pending) = (&targets[..BLOCK], 0);
        for row in rows.iter().map(|row| row % BLOCK) {
            let (person, barred) = (&mut people[row], &mut barred[row * size..][..size]);
            let is_on_edge = self.begin(person, barred);
            if is_on_edge {
                thresholds[row] = self.break_threshold(person);
            }
            let open = (targets[row] as usize).saturating_sub(person.traits.len());
            let rolls = open.min(self.by_age[person.age].most_rolls) as u32;
            turns[pending % BLOCK] = Turn { row: row as u16, gender: person.gender as u8, is_on_edge, rolls, tries: 0 };
            pending += usize::from((rolls > 0) & self.has_candidates[person.gender]);
        }
        if self.is_newborn {
            return;
        }

        let mut round = 0;
        while pending > 0 {
            let rolls = id.key(TRAITS.nth(round), attempt).rolls();
            for place in 0..std::mem::take(&mut pending) {
                let mut turn = turns[place % BLOCK];
                let row = turn.row as usize % BLOCK;
                let (person, barred) = (&mut people[row], &mut barred[row * size..][..size]);
                let drawn = self.candidates.pick(turn.gender.into(), &rolls, row) as usize;
                self.consider(drawn, &mut turn, person, barred, thresholds);
                turns[pending % BLOCK] = turn;
                pending += usize::from(turn.rolls > 0);
            }
            round += 1;
        }

        let (rolls, last_top) =
            (id.key(SEXUALITY, attempt).rolls(), (self.most_sexuality_chance * 65_536.0) as u16);
        for &row in rows.iter().filter(|&&row| rolls.tops()[row] <= last_top) {
            if self.by_age[people[row].age].rolls_sexuality {
                self.roll_sexuality(
                    rolls.word(row),
                    &mut people[row],
                    &mut barred[row * size..][..size],
                );
            }
        }
    }

    /// What its kind, age and backstories rule out and force. Returns whether they force anything.
    #[inline(always)]
    fn begin(&self, person: &mut Person, barred: &mut [u64]) -> bool {
        let [childhood, adulthood] = [&self.stories[person.stories[0]], &self.stories[person.stories[1]]];
        person.traits.clear();
        person.has_skill_traits = false;
        person.lasting = self.kinds_incapable | childhood.incapable | adulthood.incapable;
        let size = barred.len();
        let [a, b, c] = [&self.by_age[person.age].barred[..size], &childhood.barred[..size], &adulthood.barred[..size]];
        (0..size).for_each(|word| barred[word] = a[word] | b[word] | c[word]);
        let forces = self.forced.len() + childhood.forced.len() + adulthood.forced.len() > 0 && !self.is_newborn;
        if forces {
            self.force(person, barred);
        }
        forces
    }

    /// Keeps a trait that was drawn, or uses up a try.
    #[inline(always)]
    fn consider(&self, drawn: usize, turn: &mut Turn, person: &mut Person, barred: &mut [u64], thresholds: &mut [f64]) {
        let row = usize::from(turn.row);
        let suits = || match turn.is_on_edge {
            true => self.suits(drawn, person, thresholds[row]),
            false => self.table.entries[drawn].is_plain || self.suits(drawn, person, self.base_threshold),
        };
        if !has_member(barred, drawn) && suits() {
            self.add(drawn, Origin::Rolled, person, barred);
            if !self.threshold_is_cached {
                (turn.is_on_edge, thresholds[row]) = (true, self.break_threshold(person));
            }
        } else if turn.tries + 1 < self.tries {
            turn.tries += 1;
            return;
        }
        (turn.rolls, turn.tries) = (turn.rolls - 1, 0);
    }

    fn force(&self, person: &mut Person, barred: &mut [u64]) {
        let [childhood, adulthood] = person.stories.map(|story| &self.stories[story]);
        for &id in self.forced.iter().chain(&childhood.forced).chain(&adulthood.forced) {
            if !person.traits.iter().any(|held| self.entry(*held).def == self.table.entries[id].def)
            {
                self.add(id, Origin::Forced, person, barred);
            }
        }
    }

    /// The options of a growth moment, each of another def. They may conflict with each other.
    pub fn offer(
        &self,
        stream: &mut Stream,
        person: &Person,
        barred: &mut [u64],
        count: usize,
        options: &mut Vec<usize>,
    ) {
        let (threshold, entries) = (self.break_threshold(person), &self.table.entries);
        for _ in (0..count).filter(|_| self.has_candidates[person.gender]) {
            let candidates = &self.candidates[person.gender];
            let mut drawn =
                (0..self.tries).map(|_| candidates.pick(stream.word()) as usize);
            let Some(id) =
                drawn.find(|&id| !has_member(barred, id) && self.suits(id, person, threshold))
            else {
                return;
            };
            let first = entries.partition_point(|other| other.def < entries[id].def);
            (first..entries.len())
                .take_while(|&other| entries[other].def == entries[id].def)
                .for_each(|degree| insert_member(barred, degree));
            options.push(id);
        }
    }

    fn suits(&self, id: usize, person: &Person, threshold: f64) -> bool {
        let entry = &self.table.entries[id];
        !entry.breaks_too_easily(threshold, self.most_threshold)
            && !entry.needs.meets(person.lasting)
            && (entry.forced_passions == 0
                || entry.forced_passions & self.skill_needs.disabled(person.lasting) == 0)
    }

    fn break_threshold(&self, person: &Person) -> f64 {
        let held = person.traits.iter().map(|&held| self.entry(held));
        let (offset, factor) = held.fold((0.0, 1.0), |(offset, factor), entry| {
            (offset + entry.break_offset, factor * entry.break_factor)
        });
        ((self.base_threshold + offset) * factor).min(self.most_threshold).max(self.least_threshold)
    }

    /// "None of the three" weighs as much as all the other traits that the pawn does not hold.
    #[inline]
    pub fn roll_sexuality(&self, word: u64, person: &mut Person, barred: &mut [u64]) {
        let weight = |id: usize| self.table.entries[id].commonality[person.gender];
        let any: f64 = self.sexualities.iter().map(|&id| weight(id)).sum();
        let (mut none, mut has_one) = (self.other_commonality[person.gender], false);
        for held in &person.traits {
            none -= weight(held.id());
            has_one |= self.entry(*held).is_sexuality;
        }
        let mut left = unit(word) * (any + none.max(0.0));
        if left < any && !has_one {
            let reached = |&&id: &&usize| {
                left -= weight(id);
                left < 0.0
            };
            if let Some(&id) = self.sexualities.iter().find(reached) {
                self.add(id, Origin::Rolled, person, barred);
            }
        }
    }

    #[inline(always)]
    pub fn add(&self, id: usize, origin: Origin, person: &mut Person, barred: &mut [u64]) {
        let entry = &self.table.entries[id];
        person.traits.push(Held::new(id, origin));
        person.lasting |= entry.disables;
        person.has_skill_traits |= entry.bears_on_skills;
        let bars = &self.bars[id * barred.len()..][..barred.len()];
        barred.iter_mut().zip(bars).for_each(|(barred, bars)| *barred |= bars);
    }
}
