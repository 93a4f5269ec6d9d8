//! Forcing and rolling the traits of a block of pawns, a round of draws at a time.

use std::convert::identity;
use std::hint::{cold_path, select_unpredictable};

use super::Traits;
use super::table::{LANE, union};
use crate::base::block::{BLOCK, Buffer};
use crate::base::simd::Marks;
use crate::games::rimworld::pawn::crowd::Crowd;
use crate::games::rimworld::pawn::person::{Held, Origin};
use crate::random::{BlockId, Decision, Rolls};

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct TraitScratch {
    /// For each row, the set of traits that it can no longer roll.
    barred: Vec<u64>,
    /// How many traits each row aims for, and later the one that it has just drawn.
    picks: Buffer<i32>,
    /// Whether a row's break threshold may differ from the usual one, and only if so what it is.
    has_own_threshold: Buffer<bool>,
    thresholds: Buffer<f64>,
    /// The pawns that have rolls left, and those of them whose draw needs a closer look.
    turns: Buffer<Turn>,
    doubtful: Buffer<Turn>,
    rolls: Box<Rolls>,
}

/// How far one pawn has come with its rolls. From the lowest bits up: its row, the rolls that it has
/// left, and the tries that the present roll has used. As one word, it is updated in few instructions.
#[derive(Clone, Copy, Default)]
struct Turn(u64);

impl Turn {
    const ROLL: u64 = 1 << 16;
    const TRY: u64 = 1 << 32;

    #[inline(always)]
    fn first(row: usize, rolls: u16) -> Self {
        Self(row as u64 + u64::from(rolls) * Self::ROLL)
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.0 as usize % BLOCK
    }

    #[inline(always)]
    fn has_rolls_left(self) -> bool {
        self.0 % Self::TRY >= Self::ROLL
    }

    fn tries(self) -> u32 {
        (self.0 / Self::TRY) as u32
    }

    #[inline(always)]
    fn after(self, is_roll_over: bool) -> Self {
        Self(select_unpredictable(
            is_roll_over,
            self.0 % Self::TRY - Self::ROLL,
            self.0 + Self::TRY,
        ))
    }
}

impl Traits {
    /// Rolls the traits of pawns that already have their backstories. All make their first draw,
    /// then those that need a second make it, and so on.
    pub fn roll(
        &self,
        at @ (id, attempt): (BlockId, u32),
        rows: &[usize],
        crowd: &mut Crowd,
        scratch: &mut TraitScratch,
    ) {
        scratch.barred.resize(BLOCK * self.table.words, 0);
        if !self.lots.concern_everyone() {
            self.roll_games_for_all(at, rows, crowd, scratch);
        }
        if self.lots.are_any {
            const AGAIN: Decision = Decision::named("alien traits");
            let key = id.key(AGAIN, attempt);
            let barred = &mut scratch.barred[..self.table.words];
            for &row in rows {
                if self.lots.concern(crowd.stories_of(row)) {
                    let stream = key.stream(row);
                    crowd.change_traits(row, |person| self.roll_with_lots(stream, person, barred));
                }
            }
        }
    }

    fn roll_games_for_all(
        &self,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        crowd: &mut Crowd,
        scratch: &mut TraitScratch,
    ) {
        const TARGET: Decision = Decision::named("trait count");
        const TRAITS: Decision = Decision::named("traits");
        const SEXUALITY: Decision = Decision::named("sexuality");
        // The set sizes of real games are passed as constants, so that the loops over a set's lanes
        // are unrolled.
        macro_rules! with_size {
            ($method:ident($($argument:expr),*)) => {
                match self.table.words / LANE {
                    1 => self.$method::<1>($($argument),*),
                    2 => self.$method::<2>($($argument),*),
                    _ => self.$method::<0>($($argument),*),
                }
            };
        }
        let has_forced = with_size!(start(rows, crowd, &mut scratch.barred));
        if self.is_newborn {
            return;
        }
        self.force_all(&has_forced, crowd, scratch);

        let TraitScratch { picks, turns, rolls, .. } = scratch;
        self.target.pick_rows(rows, &[], rolls.redraw(id.key(TARGET, attempt)), picks);
        let mut pending = self.first_turns(rows, crowd, picks, turns);
        let mut round = 0;
        while pending > 0 {
            let TraitScratch { picks, turns, rolls, .. } = scratch;
            crowd.traits.make_room_for_one_more();
            let (rolls, genders) =
                (rolls.redraw(id.key(TRAITS.nth(round), attempt)), &crowd.basics.genders);
            if pending > BLOCK / 4 {
                self.candidates.pick_all(genders, rolls, picks);
            } else {
                for row in turns[..pending].iter().map(|turn| turn.row()) {
                    picks[row] = self.candidates.pick(genders[row] as usize, rolls, row);
                }
            }
            // In so late a round, a roll may be on its last try.
            let (going, doubtful) = if round + 1 >= self.tries as usize {
                std::mem::swap(&mut scratch.turns, &mut scratch.doubtful);
                (0, pending)
            } else {
                with_size!(keep_plain(pending, crowd, scratch))
            };
            pending = self.keep_doubtful(going, doubtful, crowd, scratch);
            round += 1;
        }
        scratch.rolls.redraw(id.key(SEXUALITY, attempt));
        self.roll_sexualities(rows, crowd, scratch);
    }

    /// The number of lanes in a set of traits, which is `SIZE` unless that is zero.
    #[inline(always)]
    fn lanes<const SIZE: usize>(&self) -> usize {
        if SIZE == 0 { self.table.words / LANE } else { SIZE }
    }

    /// Puts these pawns at their outset, and marks those on which any trait is forced.
    #[inline(never)]
    fn start<const SIZE: usize>(
        &self,
        rows: &[usize],
        crowd: &mut Crowd,
        barred: &mut [u64],
    ) -> Marks {
        let size = self.lanes::<SIZE>();
        let (barred, ages) =
            (&mut barred.as_chunks_mut().0[..BLOCK * size], &crowd.basics.ages[..BLOCK]);
        let [childhoods, adulthoods] = crowd.stories.each_ref().map(|own| &own[..BLOCK]);
        let (lengths, lasting) = (&mut crowd.traits.lengths[..BLOCK], &mut crowd.lasting[..BLOCK]);
        let has_skill_traits = &mut crowd.has_skill_traits[..BLOCK];
        let mut has_forced = [false; BLOCK];
        for row in rows.iter().map(|row| row % BLOCK) {
            let stories = [childhoods[row] as usize, adulthoods[row] as usize];
            (lasting[row], has_forced[row]) =
                self.outset(stories, ages[row] as usize, &mut barred[row * size..][..size]);
            (lengths[row], has_skill_traits[row]) = (0, false);
        }
        Marks::of(&has_forced, identity)
    }

    fn force_all(&self, has_forced: &Marks, crowd: &mut Crowd, scratch: &mut TraitScratch) {
        let size = self.table.words;
        scratch.has_own_threshold.fill(!self.threshold_is_cached);
        if !self.threshold_is_cached {
            scratch.thresholds.fill(self.base_threshold);
        }
        has_forced.for_each(|row| {
            let stories = crowd.stories_of(row);
            let of_both;
            let opening = match stories.map(|story| self.opening_of[story]) {
                [first, second] if first.min(second) == 0 => {
                    &self.openings[(first | second) as usize]
                }
                _ => {
                    of_both = self.opening(stories);
                    &of_both
                }
            };
            crowd.traits.set(row, &opening.traits);
            crowd.has_skill_traits[row] = opening.has_skill_traits;
            crowd.lasting[row] |= opening.disables;
            let barred = &mut scratch.barred[row * size..][..size];
            barred.iter_mut().zip(&opening.bars).for_each(|(barred, bars)| *barred |= bars);
            scratch.thresholds[row] = opening.threshold;
            scratch.has_own_threshold[row] |= opening.threshold != self.base_threshold;
        });
    }

    /// Lists the pawns that are short of their `targets`, and returns how many they are.
    #[inline(never)]
    fn first_turns(
        &self,
        rows: &[usize],
        crowd: &Crowd,
        targets: &[i32],
        turns: &mut [Turn],
    ) -> usize {
        let (genders, ages) = (&crowd.basics.genders[..BLOCK], &crowd.basics.ages[..BLOCK]);
        let (lengths, targets) = (&crowd.traits.lengths[..BLOCK], &targets[..BLOCK]);
        let (turns, most_rolls) = (&mut turns[..BLOCK], &self.most_rolls[..]);
        let mut pending = 0;
        for row in rows.iter().map(|row| row % BLOCK) {
            let most = most_rolls[ages[row] as usize][genders[row] as usize % 4];
            let rolls = (targets[row] - lengths[row] as i32).min(most.into());
            turns[pending % BLOCK] = Turn::first(row, rolls as u16);
            pending += usize::from(rolls > 0);
        }
        pending
    }

    /// Settles the draws of plain traits, which a pawn keeps unless they are barred. Returns
    /// how many of those pawns go on, and how many others it has set aside.
    #[inline(never)]
    fn keep_plain<const SIZE: usize>(
        &self,
        pending: usize,
        crowd: &mut Crowd,
        TraitScratch { barred, picks, has_own_threshold, turns, doubtful, .. }: &mut TraitScratch,
    ) -> (usize, usize) {
        let size = self.lanes::<SIZE>();
        let barred = &mut barred.as_chunks_mut::<LANE>().0[..BLOCK * size];
        let (briefs, bars) = (&self.briefs[..], self.bars.as_chunks::<LANE>().0);
        let (turns, doubtful, picks) =
            (&mut turns[..BLOCK], &mut doubtful[..BLOCK], &picks[..BLOCK]);
        let (places, lengths) = (&mut crowd.traits.places[..], &mut crowd.traits.lengths[..BLOCK]);
        let has_skill_traits = &mut crowd.has_skill_traits[..BLOCK];
        let has_own_threshold = &has_own_threshold[..BLOCK];
        let (mut going, mut set_aside) = (0, 0);
        for at in 0..pending.min(BLOCK) {
            let (turn, row) = (turns[at], turns[at].row());
            let drawn = picks[row] as u32 as usize;
            if !briefs[drawn].is_plain || has_own_threshold[row] {
                cold_path();
                doubtful[set_aside] = turn;
                set_aside += 1;
                continue;
            }
            let barred = &mut barred[row * size..][..size];
            let is_kept = barred.as_flattened()[drawn / 64] >> (drawn % 64) & 1 == 0;
            places[lengths[row] as usize][row] = Held::new(drawn, Origin::Rolled);
            lengths[row] += u32::from(is_kept);

            // After the last trait comes an entry that changes nothing.
            let gained = select_unpredictable(is_kept, drawn, briefs.len() - 1);
            has_skill_traits[row] |= briefs[gained].bears_on_skills;
            (0..size)
                .for_each(|lane| barred[lane] = union([barred[lane], bars[gained * size + lane]]));
            let next = turn.after(is_kept);
            turns[going % BLOCK] = next;
            going += usize::from(next.has_rolls_left());
        }
        (going, set_aside)
    }

    /// Settles the draws that were set aside. Returns how many pawns go on, with the `going` others.
    fn keep_doubtful(
        &self,
        mut going: usize,
        set_aside: usize,
        crowd: &mut Crowd,
        scratch: &mut TraitScratch,
    ) -> usize {
        let TraitScratch { barred, picks, has_own_threshold, thresholds, turns, doubtful, .. } =
            scratch;
        let size = self.table.words;
        for turn in &doubtful[..set_aside] {
            let (row, mut usual) = (turn.row(), self.base_threshold);
            let threshold = if has_own_threshold[row] { &mut thresholds[row] } else { &mut usual };
            let is_kept = crowd.change_traits(row, |person| {
                self.keeps(
                    picks[row] as usize,
                    person,
                    &mut barred[row * size..][..size],
                    threshold,
                )
            });
            turns[going] = turn.after(is_kept || turn.tries() + 1 == self.tries);
            going += usize::from(turns[going].has_rolls_left());
        }
        going
    }

    fn roll_sexualities(&self, rows: &[usize], crowd: &mut Crowd, scratch: &mut TraitScratch) {
        let TraitScratch { barred, rolls, .. } = scratch;
        let size = self.table.words;
        let last_top = (self.most_sexuality_chance * 65_536.0) as u16;
        let mut roll = |row: usize| {
            if self.by_age[crowd.basics.ages[row] as usize].rolls_sexuality {
                let (word, barred) = (rolls.word(row), &mut barred[row * size..][..size]);
                crowd.change_traits(row, |person| self.roll_sexuality(word, person, barred));
            }
        };
        if rows.len() == BLOCK {
            Marks::of(rolls.tops(), move |top| top <= last_top).for_each(roll);
        } else {
            rows.iter().filter(|&&row| rolls.tops()[row] <= last_top).for_each(|&row| roll(row));
        }
    }
}
