//! Forcing and rolling traits.

use std::convert::identity;

use super::Traits;
use super::bans::Ban;
use crate::base::block::{BLOCK, Buffer, has_member, insert_member};
use crate::base::simd::Marks;
use crate::games::rimworld::pawn::person::{Held, Origin, Person};
use crate::random::{BlockId, Decision, Stream, unit};

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct TraitScratch {
    /// For each row, the set of traits that it can no longer roll.
    barred: Vec<u64>,
    genders: Buffer<i32>,
    /// How many traits each row aims for, and later the one that it has just drawn.
    picks: Buffer<i32>,
    break_thresholds: Buffer<f64>,
    turns: Buffer<Turn>,
}

/// How far one pawn has come with its rolls.
#[derive(Clone, Copy, Default)]
struct Turn {
    row: usize,
    rolls_left: usize,
    /// The tries that the present roll has used.
    tries: usize,
}

impl Traits {
    /// Rolls the traits of pawns that already have their backstories. All make their first draw,
    /// then those that need a second make it, and so on.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        rows: &[usize],
        people: &mut [Person],
        scratch: &mut TraitScratch,
    ) {
        // The set sizes of real games are passed as constants, so that the loops over a set's words
        // are unrolled.
        match self.table.words {
            1 => self.roll_with(1, id, attempt, rows, people, scratch),
            2 => self.roll_with(2, id, attempt, rows, people, scratch),
            3 => self.roll_with(3, id, attempt, rows, people, scratch),
            size => self.roll_with(size, id, attempt, rows, people, scratch),
        }
        if self.lots.are_any {
            const AGAIN: Decision = Decision::named("alien traits");
            let key = id.key(AGAIN, attempt);
            let barred = &mut scratch.barred[..self.table.words];
            for &row in rows {
                if self.lots.concern(people[row].stories) {
                    self.roll_with_lots(key.stream(row), &mut people[row], barred);
                }
            }
        }
    }

    #[inline(always)]
    fn roll_with(
        &self,
        size: usize,
        id: BlockId,
        attempt: u32,
        rows: &[usize],
        people: &mut [Person],
        TraitScratch { barred, genders, picks, break_thresholds, turns }: &mut TraitScratch,
    ) {
        const TARGET: Decision = Decision::named("trait count");
        const TRAITS: Decision = Decision::named("traits");
        const SEXUALITY: Decision = Decision::named("sexuality");
        barred.resize(BLOCK * size, 0);
        let barred = &mut barred[..BLOCK * size];
        let people = &mut people[..BLOCK];
        let genders = &mut genders[..BLOCK];
        let picks = &mut picks[..BLOCK];
        let thresholds = &mut break_thresholds[..BLOCK];
        let turns = &mut turns[..BLOCK];
        let (listed, rows) = (rows, rows.iter().map(|row| row % BLOCK));

        let mut has_forced = [false; BLOCK];
        for row in rows.clone() {
            has_forced[row] = self.begin(&mut people[row], &mut barred[row * size..][..size]);
        }
        if self.is_newborn {
            return;
        }
        thresholds.fill(self.base_threshold);
        Marks::of(&has_forced, identity).for_each(
            #[inline(always)]
            |row| {
                self.force(&mut people[row], &mut barred[row * size..][..size]);
                thresholds[row] = self.break_threshold(&people[row]);
            },
        );

        self.target.pick_rows(listed, &[], &id.key(TARGET, attempt).rolls(), picks);
        let mut pending = 0;
        for row in rows.clone() {
            let person = &people[row];
            let open = (picks[row] as usize).saturating_sub(person.traits.len());
            let rolls_left = open.min(self.by_age[person.age].most_rolls);
            genders[row] = person.gender as i32;
            turns[pending % BLOCK] = Turn { row, rolls_left, tries: 0 };
            pending += usize::from((rolls_left > 0) & self.has_candidates[person.gender]);
        }
        let mut round = 0;
        while pending > 0 {
            let rolls = id.key(TRAITS.nth(round), attempt).rolls();
            if pending > BLOCK / 3 {
                self.candidates.pick_all(genders, &rolls, picks);
            } else {
                for &Turn { row, .. } in &turns[..pending] {
                    picks[row] = self.candidates.pick(genders[row] as usize, &rolls, row);
                }
            }
            for place in 0..std::mem::take(&mut pending) {
                let Turn { row, rolls_left, tries } = turns[place % BLOCK];
                let row = row % BLOCK;
                let drawn = picks[row] as usize;
                let is_kept = self.keeps(
                    drawn,
                    &mut people[row],
                    &mut barred[row * size..][..size],
                    &mut thresholds[row],
                );
                let (rolls_left, tries) = if is_kept || tries + 1 == self.tries as usize {
                    (rolls_left - 1, 0)
                } else {
                    (rolls_left, tries + 1)
                };
                turns[pending % BLOCK] = Turn { row, rolls_left, tries };
                pending += usize::from(rolls_left > 0);
            }
            round += 1;
        }

        let rolls = id.key(SEXUALITY, attempt).rolls();
        let last_top = (self.most_sexuality_chance * 65_536.0) as u16;
        for row in rows.filter(|&row| rolls.tops()[row] <= last_top) {
            if self.by_age[people[row].age].rolls_sexuality {
                self.roll_sexuality(
                    rolls.word(row),
                    &mut people[row],
                    &mut barred[row * size..][..size],
                );
            }
        }
    }

    /// Clears a pawn's traits, and bars those that its kind, age and backstories rule out. Returns
    /// whether any trait is forced on it.
    #[inline(always)]
    pub(super) fn begin(&self, person: &mut Person, barred: &mut [u64]) -> bool {
        let [childhood, adulthood] =
            [&self.stories[person.stories[0]], &self.stories[person.stories[1]]];
        person.traits.clear();
        person.has_skill_traits = false;
        person.lasting = self.kinds_incapable | childhood.incapable | adulthood.incapable;
        let size = barred.len();
        let [a, b, c] = [
            &self.by_age[person.age].barred[..size],
            &self.story_bars[person.stories[0] * size..][..size],
            &self.story_bars[person.stories[1] * size..][..size],
        ];
        (0..size).for_each(|word| barred[word] = a[word] | b[word] | c[word]);
        self.forced.len() + childhood.forced.len() + adulthood.forced.len() > 0
    }

    /// Gives a pawn a trait that it has drawn, if it may have it.
    #[inline(always)]
    fn keeps(
        &self,
        drawn: usize,
        person: &mut Person,
        barred: &mut [u64],
        threshold: &mut f64,
    ) -> bool {
        let is_plain = self.table.entries[drawn].is_plain & (*threshold == self.base_threshold);
        if has_member(barred, drawn) || !(is_plain || self.suits(drawn, person, *threshold)) {
            return false;
        }
        self.add(drawn, Origin::Rolled, person, barred);
        if !self.threshold_is_cached {
            *threshold = self.break_threshold(person);
        }
        true
    }

    pub(super) fn force(&self, person: &mut Person, barred: &mut [u64]) {
        for id in self.forced_on(person.stories) {
            if !self.holds_def(person, id) {
                self.add(id, Origin::Forced, person, barred);
            }
        }
    }

    pub(super) fn forced_on(&self, stories: [usize; 2]) -> impl Iterator<Item = usize> {
        let [childhood, adulthood] = stories.map(|story| &self.stories[story]);
        self.forced.iter().chain(&childhood.forced).chain(&adulthood.forced).copied()
    }

    /// Whether a pawn holds any degree of a trait.
    pub(super) fn holds_def(&self, person: &Person, id: usize) -> bool {
        person.traits.iter().any(|held| self.entry(*held).def == self.table.entries[id].def)
    }

    /// Draws the trait options of a growth moment, each from a different def. They may conflict
    /// with each other.
    pub fn offer(
        &self,
        stream: &mut Stream,
        person: &Person,
        barred: &mut [u64],
        count: usize,
        options: &mut Vec<usize>,
    ) {
        let threshold = self.break_threshold(person);
        let entries = &self.table.entries;
        for _ in (0..count).filter(|_| self.has_candidates[person.gender]) {
            let candidates = &self.candidates[person.gender];
            let mut drawn = (0..self.tries).map(|_| candidates.pick(stream.word()) as usize);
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

    #[inline(never)]
    pub(super) fn suits(&self, id: usize, person: &Person, threshold: f64) -> bool {
        let entry = &self.table.entries[id];
        !entry.breaks_too_easily(threshold, self.most_threshold)
            && !entry.needs.meets(person.lasting)
            && (entry.forced_passions == 0
                || entry.forced_passions & self.skill_needs.disabled(person.lasting) == 0)
    }

    pub(super) fn break_threshold(&self, person: &Person) -> f64 {
        let held = person.traits.iter().map(|&held| self.entry(held));
        let (offset, factor) = held.fold((0.0, 1.0), |(offset, factor), entry| {
            (offset + entry.break_offset, factor * entry.break_factor)
        });
        ((self.base_threshold + offset) * factor).min(self.most_threshold).max(self.least_threshold)
    }

    #[inline]
    pub fn roll_sexuality(&self, word: u64, person: &mut Person, barred: &mut [u64]) {
        let drawn = self.draw_sexuality(word, person);
        if let Some(id) = drawn.filter(|&id| self.bans[id] != Some(Ban::Race)) {
            self.add(id, Origin::Rolled, person, barred);
        }
    }

    /// Makes the extra roll for a sexuality. Getting none weighs as much as all the other traits
    /// that the pawn does not hold.
    #[inline]
    pub(super) fn draw_sexuality(&self, word: u64, person: &Person) -> Option<usize> {
        let weight = |id: usize| self.table.entries[id].commonality[person.gender];
        let any: f64 = self.sexualities.iter().map(|&id| weight(id)).sum();
        let mut none = self.other_commonality[person.gender];
        let mut has_one = false;
        for held in &person.traits {
            none -= weight(held.id());
            has_one |= self.entry(*held).is_sexuality;
        }
        let mut left = unit(word) * (any + none.max(0.0));
        if left >= any || has_one {
            return None;
        }
        self.sexualities.iter().copied().find(|&id| {
            left -= weight(id);
            left < 0.0
        })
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
