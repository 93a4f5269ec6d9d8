//! The order of the steps, and the loop that throws a pawn away and starts again.

use super::age::{Ages, Source};
use super::character::{Character, PawnScratch};
use super::chronology::Chronology;
use super::needs::Needs;
use super::passions::PassionScratch;
use super::person::Person;
use super::request::PawnRequest;
use super::skills::Levels;
use crate::base::block::{BLOCK, Block, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::simd::{nearest_i32, update_with};
use crate::expr::Evaluator;
use crate::games::rimworld::work::SkillSet;
use crate::model::{Generator, Inputs, Model};
use crate::random::{BlockId, Decision, unit};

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
    pub fn new(subject: &PawnRequest, inputs: &mut Inputs, columns: &mut Columns) -> Result<Self> {
        inputs.assumptions.push(
            "Every pawn is new. Health, relations, titles, ideoligion and gear are not modelled."
                .to_owned(),
        );
        if let Some(mutant) = &subject.kind.mutant {
            inputs
                .warnings
                .add(format!("This kind is then turned into a {mutant}, which is not modelled."));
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

    pub fn failure_text(&self) -> String {
        let demands = self.character.iter().flat_map(|character| character.tests.demands());
        let aim = demands.map(|demand| format!(" to {demand}")).collect::<Vec<_>>().join(" and");
        let attempts = self.most_attempts;
        format!("failed all {attempts} attempts{aim}, so that the game would produce no pawn")
    }
}

impl Model for Pawns {
    fn why_impossible(&self, row: &[Option<Vec<f64>>]) -> Vec<String> {
        let age = self.ages.columns[1..]
            .iter()
            .find_map(|column| row[column.0].as_ref()?.first().copied());
        self.character.iter().flat_map(|character| character.why_impossible(row, age)).collect()
    }

    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(Team(vec![PawnGenerator::new(self)]))
    }
}

/// Working memory for one pawn, or for each member of a starting team.
struct Team<'a>(Vec<PawnGenerator<'a>>);

struct PawnGenerator<'a> {
    pawns: &'a Pawns,
    evaluator: Evaluator,
    people: Vec<Person>,
    desk: PawnScratch,
    hand: PassionScratch,
    fixed_ages: Vec<f64>,
    levels: Levels,
    /// The latest attempt's, when the tests read skills.
    trial_levels: Levels,
}

impl Generator for Team<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        self.0[0].roll(id, (0..BLOCK).collect(), block)?;
        self.0[0].write(id, block)
    }

    /// A starting team is thrown away whole until it can do the essential work, or the tries run out.
    fn fill_group(&mut self, id: BlockId, blocks: &mut [&mut Block]) -> Result<()> {
        let pawns = self.0[0].pawns;
        let work = pawns.character.as_ref().map_or(0, |character| character.tests.group_work);
        if work == 0 {
            return blocks
                .iter_mut()
                .enumerate()
                .try_for_each(|(member, block)| self.fill(id.member(member), block));
        }
        self.0.resize_with(blocks.len(), || PawnGenerator::new(pawns));
        let mut pending: Vec<usize> = (0..BLOCK).collect();
        for time in 0..pawns.team_tries as usize {
            for (member, (generator, block)) in self.0.iter_mut().zip(&mut *blocks).enumerate() {
                generator.roll(id.member(member).again(time), pending.clone(), block)?;
            }
            let undone = |row: usize| {
                self.0
                    .iter()
                    .fold(work, |undone, member| undone & member.people[row].incapable.work_types)
            };
            pending.retain(|&row| undone(row) != 0);
            if pending.is_empty() {
                break;
            }
        }
        let mut members = self.0.iter_mut().zip(blocks).enumerate();
        members
            .try_for_each(|(member, (generator, block))| generator.write(id.member(member), block))
    }
}

impl<'a> PawnGenerator<'a> {
    fn new(pawns: &'a Pawns) -> Self {
        let skills = pawns.character.as_ref().map_or(0, |character| character.skills.len());
        Self {
            pawns,
            evaluator: Evaluator::default(),
            people: vec![Person::default(); BLOCK],
            desk: PawnScratch::default(),
            hand: PassionScratch::default(),
            fixed_ages: vec![0.0; BLOCK],
            levels: Levels::new(skills),
            trial_levels: Levels::new(skills),
        }
    }

    /// All that a test may read, for these rows.
    fn roll(&mut self, id: BlockId, rows: Vec<usize>, block: &mut Block) -> Result<()> {
        let pawns = self.pawns;
        if let Some(Character { skills, .. }) = &pawns.character {
            [&mut self.levels, &mut self.trial_levels]
                .into_iter()
                .for_each(|levels| skills.make_ready(levels, block));
        }
        if let Source::Fixed(age) = &pawns.ages.source {
            age.fill(&mut self.evaluator, id, 0, &mut self.fixed_ages)?;
        }
        match &pawns.character {
            None => self.roll_bodies(id, 0, &rows, true),
            Some(character) => self.roll_until_accepted(id, character, rows, block),
        }
        Ok(())
    }

    /// Rolls the rest for the pawns that were kept, and fills the block.
    fn write(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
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
            character.write(id, &self.people, (&self.levels, &mut self.hand), block);
        }
        pawns.ages.write(&self.people, block);
        pawns.needs.write(id, block);
        block.put_whole(pawns.attempts, self.people.iter().map(|person| person.attempts as i32));
        pawns.chronology.write(id, &self.people, (&mut self.evaluator, &mut self.desk), block)
    }

    fn roll_bodies(&mut self, id: BlockId, attempt: u32, rows: &[usize], needs_gender: bool) {
        const GENDER: Decision = Decision::named("gender");
        const AGE: Decision = Decision::named("age");
        let (ages, PawnScratch { words, numbers: [numbers, ..], .. }) =
            (&self.pawns.ages, &mut self.desk);
        let (people, rows) = (&mut self.people[..BLOCK], rows.iter().map(|row| row % BLOCK));
        if needs_gender {
            let mut genders = [0; BLOCK];
            ages.gender.pick_all(&[], &id.key(GENDER, attempt).rolls(), &mut genders);
            rows.clone().for_each(|row| people[row].gender = genders[row] as usize);
        }
        match &ages.source {
            Source::Newborn => numbers.fill(0.0),
            Source::Fixed(_) => numbers.copy_from_slice(&self.fixed_ages),
            Source::Drawn(density) => {
                id.key(AGE, attempt).fill(words);
                update_with(numbers, words, |_, word| unit(word));
                density.quantiles(numbers);
            }
        }
        let (exact, mut whole) = (&numbers[..BLOCK], [0; BLOCK]);
        update_with(&mut whole, exact, |_, age| nearest_i32(age.floor()));
        for row in rows {
            let person = &mut people[row];
            (person.exact_age, person.age, person.attempts) =
                (exact[row], whole[row] as usize, attempt + 1);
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
            self.roll_bodies(
                id,
                attempt,
                &pending,
                needs_character || block.wants(self.pawns.ages.columns[0]),
            );
            if needs_character {
                character.roll(id, attempt, &pending, &mut self.people, &mut self.desk);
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
                    block.failed.extend((failures[row] == self.pawns.most_attempts).then_some(row));
                    return failures[row] < self.pawns.most_attempts;
                }
                if needs_character && !traits.late.is_empty() {
                    traits.apply_scenario(
                        scenario.stream(row),
                        &genomes.all[person.genome],
                        person,
                        &mut self.desk.known,
                    );
                }
                (failures[row], rejects[row]) = (0, rejects[row] + 1);
                !tests.suits_team(person) && rejects[row] < self.pawns.team_tries
            });
            attempt += 1;
        }
    }
}
