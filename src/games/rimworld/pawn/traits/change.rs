//! What genes and a scenario do to the traits that a pawn has rolled.

use std::convert::identity;

use super::Traits;
use crate::base::block::BLOCK;
use crate::games::rimworld::pawn::crowd::{Crowd, adopt};
use crate::games::rimworld::pawn::genes::Genome;
use crate::games::rimworld::pawn::person::{Held, Origin, Person};
use crate::games::rimworld::work::Incapable;
use crate::random::{Key, Stream, unit};

impl Traits {
    /// Lets these pawns' genes change their traits, and then works out what they cannot do.
    pub fn apply_genes(
        &self,
        refusals: Key,
        genomes: &[Genome],
        rows: &[usize],
        crowd: &mut Crowd,
    ) {
        let has_traits =
            |own: &Genome| !own.forced_traits.is_empty() || !own.suppressed_traits.is_empty();
        if genomes.iter().any(has_traits) {
            for &row in rows {
                let genome = &genomes[crowd.genomes[row] as usize];
                if has_traits(genome) {
                    let stream = &mut refusals.stream(row);
                    crowd.change_traits(row, |person| self.add_genes(stream, genome, person));
                }
            }
        }
        self.settle(genomes, rows, crowd);
        adopt(rows, &mut crowd.disabled_at_first, &crowd.disabled, identity);
    }

    #[inline(never)]
    fn settle(&self, genomes: &[Genome], rows: &[usize], crowd: &mut Crowd) {
        let (ages, own_genomes) = (&crowd.basics.ages[..BLOCK], &crowd.genomes[..BLOCK]);
        let (lasting, incapable) = (&crowd.lasting[..BLOCK], &mut crowd.incapable[..BLOCK]);
        let disabled = &mut crowd.disabled[..BLOCK];
        for row in rows.iter().map(|row| row % BLOCK) {
            let genome = &genomes[own_genomes[row] as usize];
            let all = self.incapable(lasting[row], genome, ages[row] as usize);
            incapable[row] = all;
            disabled[row] = self.skill_needs.disabled(all);
        }
    }

    /// Adds the traits that genes force, and suppresses those that are in their way.
    fn add_genes(&self, stream: &mut Stream, genome: &Genome, person: &mut Person) {
        for &id in &genome.forced_traits {
            if person.traits.iter().all(|held| held.id() != id) && self.may_gain(id, person, stream)
            {
                let is_rival = |held: &Held| self.table.are_rivals(id, held.id());
                let gives_way = person
                    .traits
                    .iter()
                    .any(|held| is_rival(held) && !self.entry(*held).can_be_suppressed);
                person
                    .traits
                    .iter_mut()
                    .for_each(|held| held.suppress_if(!gives_way && is_rival(held)));
                let mut own = Held::new(id, Origin::Gene);
                own.suppress_if(gives_way);
                person.traits.push(own);
                person.has_skill_traits |= self.table.entries[id].bears_on_skills;
            }
        }
        for held in &mut person.traits {
            held.suppress_if(genome.suppressed_traits.contains(&held.id()));
        }
        person.lasting = self.lasting(person);
    }

    /// Lets the scenario change one pawn's traits, and then works out again what it cannot do.
    pub fn apply_scenario(
        &self,
        stream: Stream,
        genomes: &[Genome],
        row: usize,
        crowd: &mut Crowd,
    ) {
        let incapable = crowd.change_traits(row, |person| {
            self.add_late(stream, person);
            self.incapable(self.lasting(person), &genomes[person.genome], person.age)
        });
        crowd.set_incapable(row, incapable, &self.skill_needs);
    }

    /// Adds the scenario's traits. Each pushes out another degree of itself, or else a rival, or
    /// else any trait.
    fn add_late(&self, mut stream: Stream, person: &mut Person) {
        for &id in &self.late {
            let [happens, victim] = [stream.word(), stream.word()].map(unit);
            let present = || (0..person.traits.len()).filter(|&at| !person.traits[at].is_removed());
            if happens >= self.late_chance
                || present().any(|at| person.traits[at].id() == id)
                || !self.may_gain(id, person, &mut stream)
            {
                continue;
            }
            let by_story =
                |id| person.stories.iter().any(|&story| self.stories[story].forced.contains(&id));
            let removable: Vec<usize> = present()
                .filter(|&at| {
                    person.traits[at].origin() != Origin::Scenario
                        && !by_story(person.traits[at].id())
                })
                .collect();
            let removed = present()
                .find(|&at| self.entry(person.traits[at]).def == self.table.entries[id].def)
                .or_else(|| {
                    removable
                        .iter()
                        .copied()
                        .find(|&at| self.table.are_rivals(id, person.traits[at].id()))
                })
                .or_else(|| removable.get((victim * removable.len() as f64) as usize).copied());
            if let Some(at) = removed {
                person.traits[at].remove();
            }
            person.traits.push(Held::new(id, Origin::Scenario));
            person.has_skill_traits |= self.table.entries[id].bears_on_skills;
        }
    }

    fn lasting(&self, person: &Person) -> Incapable {
        let stories = person.stories.iter().map(|&story| self.stories[story].incapable);
        let traits = person
            .traits
            .iter()
            .filter(|held| held.is_active())
            .map(|&held| self.entry(held).disables);
        stories.chain(traits).fold(self.kinds_incapable, |all, each| all | each)
    }

    #[inline(always)]
    fn incapable(&self, lasting: Incapable, genome: &Genome, age: usize) -> Incapable {
        lasting | genome.incapable | self.by_age[age].too_young
    }
}
