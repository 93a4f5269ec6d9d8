//! The moods and opinions that lessons leave.

use super::rules::{Memories, Memory};
use crate::games::rimworld::TICKS_A_DAY;

/// A kind of memory. Each kind has its own stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    TaughtMinor,
    TaughtBurning,
    LearntMinor,
    LearntBurning,
    LearntFromMaster,
}

impl Kind {
    pub fn of_teacher(passion: usize) -> Self {
        if passion == 2 { Self::TaughtBurning } else { Self::TaughtMinor }
    }

    pub fn of_student(passion: usize, is_from_master: bool) -> Option<Self> {
        if is_from_master {
            Some(Self::LearntFromMaster)
        } else {
            [None, Some(Self::LearntMinor), Some(Self::LearntBurning)][passion]
        }
    }
}

#[derive(Default)]
pub struct Recollection {
    /// For each kind, when each mood was gained, the newest last.
    moods: [Vec<i64>; 5],
    /// For each kind, when each opinion was gained and whom it is about, the newest last.
    opinions: [Vec<(i64, usize)>; 5],
    /// The mood, summed over every tick until each kind's newest memory.
    past: f64,
}

impl Memories {
    fn kinds(&self) -> [&Memory; 5] {
        [&self.minor, &self.burning, &self.minor, &self.burning, &self.master]
    }

    /// What the newest mood of a kind is worth, then the one before, and so on.
    fn worths(&self, memory: &Memory) -> impl Iterator<Item = f64> {
        let first = memory.mood;
        let factor = memory.mood_factor;
        let compounds = self.stacks_compound;
        std::iter::successors(Some(first), move |last| {
            Some(factor * if compounds { *last } else { first })
        })
    }

    /// The mood from a full stack of one kind.
    pub fn greatest_mood(&self, kind: Kind) -> f64 {
        self.worths(self.kinds()[kind as usize]).take(self.stacks as usize).sum()
    }

    /// The opinion of one pawn from a full stack of one kind, none of it faded.
    pub fn greatest_opinion(&self, kind: Kind) -> f64 {
        let memory = self.kinds()[kind as usize];
        let stack = 0..self.stacks.min(memory.opinion_stacks);
        rounded(stack.fold(0.0, |older, _| older * memory.opinion_factor + memory.opinion))
    }
}

impl Recollection {
    pub fn clear(&mut self) {
        self.moods.iter_mut().for_each(Vec::clear);
        self.opinions.iter_mut().for_each(Vec::clear);
        self.past = 0.0;
    }

    pub fn add(&mut self, rules: &Memories, kind: Kind, about: usize, now: i64) {
        let kind = kind as usize;
        let stacks = rules.stacks as usize;
        self.past += self.since_newest(rules, kind, now);
        let (moods, opinions) = (&mut self.moods[kind], &mut self.opinions[kind]);
        moods.push(now);
        moods.drain(..moods.len().saturating_sub(stacks));
        opinions.push((now, about));
        if opinions.iter().filter(|(_, other)| *other == about).count() > stacks {
            opinions.remove(opinions.iter().position(|(_, other)| *other == about).unwrap_or(0));
        }
        opinions
            .drain(..opinions.len().saturating_sub(rules.kinds()[kind].opinion_stacks as usize));
    }

    /// One kind's mood, summed over the ticks since its newest memory.
    fn since_newest(&self, rules: &Memories, kind: usize, now: i64) -> f64 {
        let times = &self.moods[kind];
        let life = (rules.mood_days * TICKS_A_DAY as f64) as i64;
        let lasted = |time: &i64| (now.min(time + life) - times[times.len() - 1]).max(0) as f64;
        times
            .iter()
            .rev()
            .zip(rules.worths(rules.kinds()[kind]))
            .map(|(time, worth)| worth * lasted(time))
            .sum()
    }

    pub fn mean_mood(&self, rules: &Memories, now: i64) -> f64 {
        (self.past + (0..5).map(|kind| self.since_newest(rules, kind, now)).sum::<f64>())
            / now.max(1) as f64
    }

    pub fn mood(&self, rules: &Memories, now: i64) -> f64 {
        let is_fresh = |(time, _): &(&i64, f64)| {
            ((now - **time) as f64) < rules.mood_days * TICKS_A_DAY as f64
        };
        let each = self
            .moods
            .iter()
            .zip(rules.kinds())
            .flat_map(|(times, memory)| times.iter().rev().zip(rules.worths(memory)));
        each.filter(is_fresh).fold(0.0, |sum, (_, worth)| sum + worth)
    }

    pub fn opinion(&self, rules: &Memories, about: usize, now: i64) -> f64 {
        let strength = |time: i64| {
            let left = 1.0 - (now - time) as f64 / (rules.opinion_days * TICKS_A_DAY as f64);
            if left > 0.0 { (left / (1.0 - rules.opinion_fades_from)).min(1.0) } else { 0.0 }
        };
        let of_kind = |(held, memory): (&Vec<(i64, usize)>, &Memory)| {
            let oldest_first = held.iter().filter(|(_, other)| *other == about);
            let sum = oldest_first.fold(0.0, |older, (time, _)| {
                older * memory.opinion_factor + memory.opinion * strength(*time)
            });
            rounded(sum)
        };
        self.opinions.iter().zip(rules.kinds()).map(of_kind).sum()
    }
}

/// Rounds one kind's opinion as the game does.
fn rounded(sum: f64) -> f64 {
    if sum > 0.0 { sum.round().max(1.0) } else { 0.0 }
}
