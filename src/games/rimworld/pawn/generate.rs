//! The order of the steps, and the loop that throws a pawn away and starts again.

use std::borrow::Cow;

use super::age::AgeSource;
use super::character::{Character, PawnScratch};
use super::crowd::Crowd;
use super::health::{Health, HealthScratch, Outcome, Record, Turn};
use super::model::Pawns;
use super::passions::PassionScratch;
use super::skills::Levels;
use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::expr::Evaluator;
use crate::games::rimworld::work::SkillSet;
use crate::random::{BlockId, Decision};

/// A block, and the number of an attempt at its pawns, from 0.
type Attempt = (BlockId, u32);

pub struct PawnGenerator<'a> {
    pub pawns: &'a Pawns,
    evaluator: Evaluator,
    pub crowd: Crowd,
    records: Vec<Record>,
    scratch: PawnScratch,
    passion_scratch: PassionScratch,
    health_scratch: HealthScratch,
    /// The years in cryptosleep, if they are rolled with each attempt.
    slept: Vec<f64>,
    levels: Levels,
    /// The levels of the latest attempt, which are rolled only when the tests read skills.
    trial_levels: Levels,
}

/// What every pawn of a block needs rolled. Any other pawn gets it only if its health is in doubt.
#[derive(Clone, Copy)]
struct Needed {
    exact_age: bool,
    character: bool,
    health: bool,
}

impl<'a> PawnGenerator<'a> {
    pub fn new(pawns: &'a Pawns) -> Self {
        let skills = pawns.character.as_ref().map_or(0, |character| character.skills.len());
        Self {
            pawns,
            evaluator: Evaluator::default(),
            crowd: Crowd::default(),
            records: vec![Record::default(); BLOCK],
            scratch: PawnScratch::default(),
            passion_scratch: PassionScratch::default(),
            health_scratch: HealthScratch::default(),
            slept: vec![0.0; BLOCK],
            levels: Levels::new(skills),
            trial_levels: Levels::new(skills),
        }
    }

    /// Rolls everything that a test may read, for these rows.
    pub fn roll(&mut self, id: BlockId, rows: &[usize], block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        if let AgeSource::Fixed(age) = &pawns.ages.source {
            age.fill(&mut self.evaluator, id, 0, &mut self.crowd.basics.fixed_ages)?;
        }
        let Some(character) = &pawns.character else {
            self.crowd.basics.roll_ages(&pawns.ages, (id, 0), rows, true);
            self.crowd.basics.roll_genders(&pawns.ages, (id, 0), rows);
            return Ok(());
        };
        character.skills.make_ready(&mut self.levels, block);
        character.skills.make_ready(&mut self.trial_levels, block);
        self.roll_until_accepted(id, character, rows, block)
    }

    /// Rolls the rest for the pawns that were kept, and fills the block.
    pub fn write(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        block.note(|row| self.crowd.basics.introduction(row));
        if let Some(character @ Character { skills, traits, tests, .. }) = &pawns.character {
            let wanted = character.wanted_skills(block);
            if wanted != 0 {
                if !tests.read_skills() {
                    skills.roll(id, 0, wanted, &self.crowd, traits, &mut self.levels);
                }
                skills.show(wanted, &self.crowd, (traits, &self.aptitudes()), &mut self.levels);
            }
            character.write(id, &self.crowd, &self.levels, &mut self.passion_scratch, block);
        }
        if let Some((health, columns)) = pawns.health.as_ref().filter(|own| own.1.are_wanted(block))
        {
            columns.write(&self.records, block);
            if let Some(story) = &mut block.story {
                story.lines.extend(health.tell(&self.records[story.row]));
            }
        }
        if let Some(weapons) = pawns.weapons.as_ref().filter(|own| own.are_wanted(block)) {
            weapons.write(id, &self.crowd, block);
        }
        self.crowd.basics.write(&pawns.ages, block);
        pawns.needs.write(id, block);
        block.copy_whole(pawns.attempts, &self.crowd.basics.attempts);
        if pawns.chronology_comes_first() {
            pawns.chronology.write(&self.scratch.picks.chronological_ages, &self.slept, block);
        } else if pawns.chronology.is_wanted(block) {
            if !pawns.chronology.needs_exact_ages(block) {
                self.crowd.basics.drop_fractions();
            }
            let ages = &self.crowd.basics.exact_ages;
            pawns.chronology.roll((id, 0), ages, &mut self.evaluator, &mut self.scratch)?;
            let [_, ages, slept] = &self.scratch.numbers;
            pawns.chronology.write(ages, slept, block);
        }
        Ok(())
    }

    fn health(&self) -> Option<&'a Health> {
        self.pawns.health.as_ref().map(|(health, _)| health)
    }

    fn aptitudes(&self) -> Vec<(usize, usize, i32)> {
        self.health().map_or_else(Vec::new, |own| own.impairments.aptitudes(&self.records))
    }

    fn needed(&self, character: &Character, block: &Block) -> Needed {
        let Pawns { ages, chronology, health, weapons, .. } = self.pawns;
        let wants_health = health.as_ref().is_some_and(|(_, columns)| columns.are_wanted(block));
        let reads_exact_age =
            character.backstories.as_ref().is_some_and(|own| own.read_exact_age());
        let character = wants_health
            || character.is_wanted(block)
            || character.tests.read_character()
            || weapons.as_ref().is_some_and(|own| own.are_wanted(block));
        let can_impair = self.health().is_some_and(|own| own.impairments.are_any());
        let health = wants_health || (character && can_impair);
        let exact_age = health
            || reads_exact_age
            || block.wants(ages.columns[2])
            || chronology.needs_exact_ages(block)
            || self.pawns.chronology_comes_first();
        Needed { exact_age, character, health }
    }

    /// Rolls these rows' chronological ages as part of an attempt, for backstories that read them.
    fn roll_chronology(&mut self, at: Attempt, rows: &[usize]) -> Result<()> {
        let ages = &self.crowd.basics.exact_ages;
        self.pawns.chronology.roll(at, ages, &mut self.evaluator, &mut self.scratch)?;
        let PawnScratch { numbers: [_, ages, slept], picks, .. } = &mut self.scratch;
        for &row in rows {
            (picks.chronological_ages[row], self.slept[row]) = (ages[row], slept[row]);
        }
        Ok(())
    }

    fn roll_character(&mut self, at: Attempt, character: &Character, rows: &[usize]) {
        self.crowd.basics.roll_genders(&self.pawns.ages, at, rows);
        character.roll(at, rows, &mut self.crowd, &mut self.scratch);
    }

    /// The rows that health does not pass, in order, each with the outcome.
    fn roll_health(
        &mut self,
        at: Attempt,
        character: &Character,
        needed: Needed,
        rows: &[usize],
    ) -> Vec<(usize, Outcome)> {
        let Some(health) = self.health() else { return Vec::new() };
        let turn = Turn::of_rows(at);
        let mut at_risk =
            health.screen.at_risk(at, &self.crowd.basics.ages, rows, &mut self.scratch.rolls);
        if !needed.exact_age {
            self.crowd.basics.find_exact_ages(&self.pawns.ages, &at_risk);
        }
        if !needed.health {
            let (ages, scratch) = (&self.crowd.basics.exact_ages, &mut self.health_scratch);
            at_risk.retain(|&row| health.may_fail(turn(row), ages[row], scratch));
        }
        if !needed.character && !at_risk.is_empty() {
            self.roll_character(at, character, &at_risk);
        }
        let mut unfit = Vec::new();
        let mut next_at_risk = at_risk.iter().peekable();
        for &row in if needed.health { rows } else { &at_risk } {
            let turn = (turn(row), next_at_risk.next_if_eq(&&row).is_some());
            match health.roll(
                turn,
                &self.crowd.person(row),
                &mut self.records[row],
                &mut self.health_scratch,
            ) {
                Outcome::Passes => {}
                outcome => unfit.push((row, outcome)),
            }
            self.impair(character, row);
        }
        unfit
    }

    /// Disables more work, as a hediff can once the passions have been given out.
    fn impair(&mut self, character: &Character, row: usize) {
        if let Some(health) = self.health().filter(|own| own.impairments.are_any()) {
            let all =
                self.crowd.incapable[row] | health.impairments.disabled_by(&self.records[row]);
            self.crowd.set_incapable(row, all, &character.traits.skill_needs);
        }
    }

    /// A pawn that fails a test is thrown away whole, gender and age too.
    fn roll_until_accepted(
        &mut self,
        id: BlockId,
        character: &Character,
        rows: &[usize],
        block: &mut Block,
    ) -> Result<()> {
        const SCENARIO: Decision = Decision::named("scenario traits");
        let Character { tests, skills, traits, genomes, .. } = character;
        let pawns = self.pawns;
        let needed = self.needed(character, block);
        // For each row: failures since its last accepted pawn, and accepted pawns that failed the team test.
        let mut failures = [0_u16; BLOCK];
        let mut rejects = [0_u16; BLOCK];
        let mut pending = Cow::Borrowed(rows);
        let mut attempt = 0;
        while !pending.is_empty() {
            let at = (id, attempt);
            self.crowd.basics.roll_ages(&pawns.ages, at, &pending, needed.exact_age);
            if pawns.chronology_comes_first() {
                self.roll_chronology(at, &pending)?;
            }
            if needed.character {
                self.roll_character(at, character, &pending);
            } else if block.wants(pawns.ages.columns[0]) {
                self.crowd.basics.roll_genders(&pawns.ages, at, &pending);
            }
            let unfit = self.roll_health(at, character, needed, &pending);
            if tests.read_skills() {
                let all = SkillSet::MAX;
                skills.roll(id, attempt, all, &self.crowd, traits, &mut self.trial_levels);
                skills.show(all, &self.crowd, (traits, &self.aptitudes()), &mut self.trial_levels);
                self.levels.adopt(&self.trial_levels, &pending);
            }

            if tests.are_none() && traits.late.is_empty() {
                pending = unfit.iter().map(|(row, _)| *row).collect();
            }
            let mut unfit = unfit.into_iter().peekable();
            let scenario = id.key(SCENARIO, attempt);
            pending.to_mut().retain(|&row| {
                let nth = u32::from(failures[row]) + 1;
                let is_fit = match unfit.next_if(|(own, _)| *own == row) {
                    Some((_, Outcome::Refused)) => nth > pawns.scenario_attempts,
                    outcome => outcome.is_none(),
                };
                let is_kept = is_fit
                    && tests.allow_age(self.crowd.basics.ages[row], nth)
                    && (!needed.character || tests.accept(&self.crowd, &self.trial_levels, row));
                if !is_kept {
                    failures[row] += 1;
                    block.failed.extend((nth == pawns.most_attempts).then_some(row));
                    return nth < pawns.most_attempts;
                }
                if needed.character && !traits.late.is_empty() {
                    traits.apply_scenario(scenario.stream(row), &genomes.all, row, &mut self.crowd);
                    self.impair(character, row);
                }
                failures[row] = 0;
                rejects[row] += 1;
                !tests.suits_team(self.crowd.incapable[row])
                    && u32::from(rejects[row]) < pawns.team_tries
            });
            attempt += 1;
        }
        Ok(())
    }
}
