//! The order of the steps, and the loop that throws a pawn away and starts again.

use itertools::Itertools;

use super::age::{AgeSource, Ages};
use super::character::{Character, PawnScratch};
use super::chronology::Chronology;
use super::needs::Needs;
use super::passions::PassionScratch;
use super::person::Person;
use super::request::PawnRequest;
use super::skills::Levels;
use super::team::Team;
use crate::base::block::{BLOCK, Block, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::simd::{nearest_i32, update_with};
use crate::expr::Evaluator;
use crate::games::rimworld::work::SkillSet;
use crate::model::observed::Objection;
use crate::model::{Generator, Inputs, Model};
use crate::random::{BlockId, Decision, unit};

pub struct Pawns {
    ages: Ages,
    chronology: Chronology,
    /// This is `None` for a race that is not humanlike.
    pub character: Option<Character>,
    needs: Needs,
    attempts: ColumnId,
    most_attempts: u32,
    pub team_tries: u32,
}

impl Pawns {
    pub fn new(
        pawn_request: &PawnRequest,
        inputs: &mut Inputs,
        columns: &mut Columns,
    ) -> Result<Self> {
        inputs.assumptions.push(
            "Every pawn is new. Health, relations, titles, ideoligion and gear are not modelled."
                .to_owned(),
        );
        if pawn_request.restrictions.are_in_force() {
            inputs.assumptions.unverified(
                "Unverified in play: the rules of Humanoid Alien Races, which were read from one \
                 version of its source. It may swap one kind for another, which is not applied.",
            );
        }
        if let Some(mutant) = &pawn_request.kind.mutant {
            inputs
                .warnings
                .add(format!("This kind is then turned into a {mutant}, which is not modelled."));
        }
        let ages = Ages::new(pawn_request, inputs, columns)?;
        let chronology = Chronology::new(pawn_request, &ages, &mut inputs.request, columns)?;
        let character = pawn_request
            .is_humanlike()
            .then(|| Character::new(pawn_request, &ages, inputs, columns))
            .transpose()?;
        let needs = Needs::new(pawn_request, columns);
        let rules = &pawn_request.rules.generation;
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

    /// Whether a backstory reads the chronological age, which is otherwise rolled last.
    fn chronology_comes_first(&self) -> bool {
        let backstories = self.character.as_ref().and_then(|own| own.backstories.as_ref());
        backstories.is_some_and(|own| own.read_chronological_age)
    }

    pub fn failure_text(&self) -> String {
        const MOST_NAMED: usize = 3;
        let demands = self.character.iter().flat_map(|character| character.tests.demands());
        let aim = demands.map(|demand| format!(" to {demand}")).join(" and");
        let attempts = self.most_attempts;
        let obstacles = self.character.iter().flat_map(|character| &character.obstacles);
        let causes = obstacles.take(MOST_NAMED).map(|obstacle| &obstacle.clause).join("; ");
        let causes = if causes.is_empty() { causes } else { format!(" ({causes})") };
        format!(
            "failed all {attempts} attempts{aim}, so that the game would produce no pawn{causes}"
        )
    }
}

impl Model for Pawns {
    fn why_impossible(&self, row: &[Option<Vec<f64>>]) -> Vec<Objection> {
        let age = self.ages.columns[1..]
            .iter()
            .find_map(|column| row[column.0].as_ref()?.first().copied());
        self.character.iter().flat_map(|character| character.why_impossible(row, age)).collect()
    }

    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(Team(vec![PawnGenerator::new(self)]))
    }
}

pub struct PawnGenerator<'a> {
    pub pawns: &'a Pawns,
    evaluator: Evaluator,
    pub people: Vec<Person>,
    scratch: PawnScratch,
    passion_scratch: PassionScratch,
    fixed_ages: Vec<f64>,
    /// The years in cryptosleep, if they are rolled with each attempt.
    slept: Vec<f64>,
    levels: Levels,
    /// The levels of the latest attempt, which are rolled only when the tests read skills.
    trial_levels: Levels,
}

impl<'a> PawnGenerator<'a> {
    pub fn new(pawns: &'a Pawns) -> Self {
        let skills = pawns.character.as_ref().map_or(0, |character| character.skills.len());
        Self {
            pawns,
            evaluator: Evaluator::default(),
            people: vec![Person::default(); BLOCK],
            scratch: PawnScratch::default(),
            passion_scratch: PassionScratch::default(),
            fixed_ages: vec![0.0; BLOCK],
            slept: vec![0.0; BLOCK],
            levels: Levels::new(skills),
            trial_levels: Levels::new(skills),
        }
    }

    /// Rolls everything that a test may read, for these rows.
    pub fn roll(&mut self, id: BlockId, rows: Vec<usize>, block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        if let Some(Character { skills, .. }) = &pawns.character {
            skills.make_ready(&mut self.levels, block);
            skills.make_ready(&mut self.trial_levels, block);
        }
        if let AgeSource::Fixed(age) = &pawns.ages.source {
            age.fill(&mut self.evaluator, id, 0, &mut self.fixed_ages)?;
        }
        match &pawns.character {
            None => self.roll_bodies(id, 0, &rows, true),
            Some(character) => self.roll_until_accepted(id, character, rows, block)?,
        }
        Ok(())
    }

    /// Rolls the rest for the pawns that were kept, and fills the block.
    pub fn write(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        block.note(|row| self.people[row].introduction());
        if let Some(character @ Character { skills, traits, tests, .. }) = &pawns.character {
            let wanted = character.wanted_skills(block);
            if wanted != 0 {
                if !tests.read_skills() {
                    skills.roll(id, 0, wanted, &self.people, traits, &mut self.levels);
                }
                skills.show(wanted, &self.people, traits, &mut self.levels);
            }
            character.write(id, &self.people, &self.levels, &mut self.passion_scratch, block);
        }
        pawns.ages.write(&self.people, block);
        pawns.needs.write(id, block);
        block.put_whole(pawns.attempts, self.people.iter().map(|person| person.attempts as i32));
        if pawns.chronology_comes_first() {
            pawns.chronology.write(&self.scratch.picks.chronological_ages, &self.slept, block);
        } else if pawns.chronology.is_wanted(block) {
            pawns.chronology.roll((id, 0), &self.people, &mut self.evaluator, &mut self.scratch)?;
            let [_, ages, slept] = &self.scratch.numbers;
            pawns.chronology.write(ages, slept, block);
        }
        Ok(())
    }

    /// Rolls these rows' chronological ages as part of an attempt, for backstories that read them.
    fn roll_chronology(&mut self, at: (BlockId, u32), rows: &[usize]) -> Result<()> {
        self.pawns.chronology.roll(at, &self.people, &mut self.evaluator, &mut self.scratch)?;
        let PawnScratch { numbers: [_, ages, slept], picks, .. } = &mut self.scratch;
        for &row in rows {
            (picks.chronological_ages[row], self.slept[row]) = (ages[row], slept[row]);
        }
        Ok(())
    }

    fn roll_bodies(&mut self, id: BlockId, attempt: u32, rows: &[usize], needs_gender: bool) {
        const GENDER: Decision = Decision::named("gender");
        const AGE: Decision = Decision::named("age");
        let ages = &self.pawns.ages;
        let PawnScratch { words, numbers: [numbers, ..], .. } = &mut self.scratch;
        let people = &mut self.people[..BLOCK];
        let rows = rows.iter().map(|row| row % BLOCK);
        if needs_gender {
            let mut genders = [0; BLOCK];
            ages.gender.pick_all(&[], &id.key(GENDER, attempt).rolls(), &mut genders);
            rows.clone().for_each(|row| people[row].gender = genders[row] as usize);
        }
        match &ages.source {
            AgeSource::Newborn => numbers.fill(0.0),
            AgeSource::Fixed(_) => numbers.copy_from_slice(&self.fixed_ages),
            AgeSource::Drawn(density) => {
                id.key(AGE, attempt).fill(words);
                update_with(numbers, words, |_, word| unit(word));
                density.quantiles(numbers);
            }
        }
        let exact = &numbers[..BLOCK];
        let mut whole = [0; BLOCK];
        update_with(&mut whole, exact, |_, age| nearest_i32(age.floor()));
        for row in rows {
            let person = &mut people[row];
            person.exact_age = exact[row];
            person.age = whole[row] as usize;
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
    ) -> Result<()> {
        const SCENARIO: Decision = Decision::named("scenario traits");
        let Character { tests, skills, traits, genomes, .. } = character;
        let needs_character = character.is_wanted(block) || tests.read_character();
        // For each row: failures since its last accepted pawn, and accepted pawns that failed the team test.
        let mut failures = [0; BLOCK];
        let mut rejects = [0; BLOCK];
        let mut attempt = 0;
        while !pending.is_empty() {
            self.roll_bodies(
                id,
                attempt,
                &pending,
                needs_character || block.wants(self.pawns.ages.columns[0]),
            );
            if self.pawns.chronology_comes_first() {
                self.roll_chronology((id, attempt), &pending)?;
            }
            if needs_character {
                character.roll(id, attempt, &pending, &mut self.people, &mut self.scratch);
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

            if tests.are_none() && traits.late.is_empty() {
                break;
            }
            let scenario = id.key(SCENARIO, attempt);
            pending.retain(|&row| {
                let person = &mut self.people[row];
                if !tests.accept(person, failures[row] + 1, &self.trial_levels, row) {
                    failures[row] += 1;
                    if failures[row] == self.pawns.most_attempts {
                        block.failed.push(row);
                    }
                    return failures[row] < self.pawns.most_attempts;
                }
                if needs_character && !traits.late.is_empty() {
                    traits.apply_scenario(
                        scenario.stream(row),
                        &genomes.all[person.genome],
                        person,
                        &mut self.scratch.known,
                    );
                }
                failures[row] = 0;
                rejects[row] += 1;
                !tests.suits_team(person) && rejects[row] < self.pawns.team_tries
            });
            attempt += 1;
        }
        Ok(())
    }
}
