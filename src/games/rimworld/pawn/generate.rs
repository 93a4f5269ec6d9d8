//! The order of the steps, and the loop that throws a pawn away and starts again.

use super::age::{Ages, Source};
use super::character::Character;
use super::chronology::Chronology;
use super::needs::Needs;
use super::person::Person;
use super::skills::Levels;
use super::subject::Subject;
use crate::block::{BLOCK, Block, ColumnId, Columns};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::Evaluator;
use crate::games::rimworld::work::{Known, SkillSet};
use crate::games::{Generator, Inputs, Model};
use crate::random::{BlockId, Decision};

pub struct Pawns {
    ages: Ages,
    chronology: Chronology,
    /// `None` for a race that is not humanlike.
    character: Option<Character>,
    needs: Needs,
    attempts: ColumnId,
    most_attempts: u32,
    team_tries: u32,
}

impl Pawns {
    pub fn new(subject: &Subject, inputs: &mut Inputs, columns: &mut Columns) -> Result<Self> {
        inputs.assumptions.push(
            "Every pawn is new. Health, relations, titles, ideoligion and gear are not modelled."
                .to_owned(),
        );
        if let Some(mutant) = &subject.kind.mutant {
            inputs
                .warnings
                .push(format!("This kind is then turned into a {mutant}, which is not modelled."));
        }
        let ages = Ages::new(subject, inputs, columns)?;
        let chronology = Chronology::new(subject, &ages, &mut inputs.request, columns)?;
        let character = subject
            .is_humanlike()
            .then(|| Character::new(subject, &ages, inputs, columns))
            .transpose()?;
        let needs = Needs::new(subject, columns);
        let rules = &subject.rules.generation;
        let attempts = columns.whole(
            "attempts",
            "Pawns rolled, with those thrown away",
            Bounds::new(1, rules.attempts * rules.team_tries),
        );
        Ok(Self {
            ages,
            chronology,
            character,
            needs,
            attempts,
            most_attempts: rules.attempts,
            team_tries: rules.team_tries,
        })
    }

    pub fn mishap(&self) -> String {
        let demands = self.character.iter().flat_map(|character| character.tests.demands());
        let aim = demands.map(|demand| format!(" to {demand}")).collect::<Vec<_>>().join(" and");
        let attempts = self.most_attempts;
        format!("failed all {attempts} attempts{aim}, so that the game would produce no pawn")
    }
}

impl Model for Pawns {
    fn generator(&self) -> Box<dyn Generator + '_> {
        let skills = self.character.as_ref().map_or(0, |character| character.skills.len());
        Box::new(PawnGenerator {
            pawns: self,
            evaluator: Evaluator::default(),
            people: vec![Person::default(); BLOCK],
            known: Known::default(),
            fixed_ages: vec![0.0; BLOCK],
            levels: Levels::new(skills),
            trial_levels: Levels::new(skills),
        })
    }
}

struct PawnGenerator<'a> {
    pawns: &'a Pawns,
    evaluator: Evaluator,
    people: Vec<Person>,
    known: Known,
    fixed_ages: Vec<f64>,
    levels: Levels,
    /// The latest attempt's, when the tests read skills.
    trial_levels: Levels,
}

impl Generator for PawnGenerator<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        if let Source::Fixed(age) = &pawns.ages.source {
            age.fill(&mut self.evaluator, id, 0, &mut self.fixed_ages)?;
        }
        let every_row: Vec<usize> = (0..BLOCK).collect();
        match &pawns.character {
            None => self.roll_bodies(id, 0, &every_row),
            Some(character) => {
                self.roll_until_accepted(id, character, every_row, block);
                // Skills that no test reads are rolled once, for the pawns that were kept.
                let wanted = character.wanted_skills(block);
                if wanted != 0 {
                    if !character.tests.read_skills() {
                        character.skills.roll(
                            id,
                            0,
                            wanted,
                            &self.people,
                            &character.traits,
                            &mut self.levels,
                        );
                    }
                    character.skills.show(
                        wanted,
                        &self.people,
                        &character.traits,
                        &mut self.levels,
                    );
                }
                character.write(id, &self.people, &self.levels, block);
            }
        }
        pawns.ages.write(&self.people, block);
        pawns.needs.write(id, block);
        block.put_whole(pawns.attempts, self.people.iter().map(|person| person.attempts as i32));
        pawns.chronology.write(id, &self.people, &mut self.evaluator, block)
    }
}

impl PawnGenerator<'_> {
    fn roll_bodies(&mut self, id: BlockId, attempt: u32, rows: &[usize]) {
        const GENDER: Decision = Decision::named("gender");
        const AGE: Decision = Decision::named("age");
        let (ages, gender, age) =
            (&self.pawns.ages, id.key(GENDER, attempt).words(), id.key(AGE, attempt).words());
        for &row in rows {
            let person = &mut self.people[row];
            person.gender = ages.gender.pick(gender[row]);
            person.exact_age = match &ages.source {
                Source::Newborn => 0.0,
                Source::Fixed(_) => self.fixed_ages[row],
                Source::Drawn(density) => density.draw(age[row]),
            };
            person.age = person.exact_age as u32 as usize;
            person.attempts = attempt + 1;
        }
    }

    /// A pawn that fails a test is thrown away whole, gender and age too.
    fn roll_until_accepted(
        &mut self,
        id: BlockId,
        character: &Character,
        mut pending: Vec<usize>,
        block: &mut Block,
    ) {
        const SCENARIO: Decision = Decision::named("scenario traits");
        let Character { tests, skills, traits, genomes, .. } = character;
        let needs_character = character.is_wanted(block) || tests.read_character();
        // For each row: failures since its last accepted pawn, and accepted pawns that failed the team test.
        let (mut failures, mut rejects) = ([0; BLOCK], [0; BLOCK]);
        let mut attempt = 0;
        while !pending.is_empty() {
            self.roll_bodies(id, attempt, &pending);
            if needs_character {
                character.roll(id, attempt, &pending, &mut self.people, &mut self.known);
            }
            if tests.read_skills() {
                skills.roll(
                    id,
                    attempt,
                    SkillSet::MAX,
                    &self.people,
                    traits,
                    &mut self.trial_levels,
                );
                skills.show(SkillSet::MAX, &self.people, traits, &mut self.trial_levels);
                self.levels.adopt(&self.trial_levels, &pending);
            }

            let scenario = id.key(SCENARIO, attempt);
            pending.retain(|&row| {
                let person = &mut self.people[row];
                if !tests.accept(person, failures[row] + 1, &self.trial_levels, row) {
                    failures[row] += 1;
                    block.failed.extend((failures[row] == self.pawns.most_attempts).then_some(row));
                    return failures[row] < self.pawns.most_attempts;
                }
                if needs_character && !traits.late.is_empty() {
                    traits.apply_scenario(
                        scenario.stream(row),
                        &genomes.all[person.genome],
                        person,
                        &mut self.known,
                    );
                }
                (failures[row], rejects[row]) = (0, rejects[row] + 1);
                !tests.suits_team(person) && rejects[row] < self.pawns.team_tries
            });
            attempt += 1;
        }
    }
}
