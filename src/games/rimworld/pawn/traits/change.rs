//! What genes and a scenario do to the traits that a pawn has rolled.

use super::Traits;
use crate::games::rimworld::pawn::genes::Genome;
use crate::games::rimworld::pawn::person::{Held, Origin, Person};
use crate::games::rimworld::work::{Incapable, Known};
use crate::random::{Stream, unit};

impl Traits {
    /// Adds the traits that genes force, and suppresses those that are in their way.
    #[inline]
    pub fn apply_genes(
        &self,
        stream: impl FnOnce() -> Stream,
        genome: &Genome,
        person: &mut Person,
        known: &mut Known,
    ) {
        if !genome.forced_traits.is_empty() || !genome.suppressed_traits.is_empty() {
            let stream = &mut stream();
            for &id in &genome.forced_traits {
                if person.traits.iter().all(|held| held.id() != id)
                    && self.may_gain(id, person, stream)
                {
                    let is_rival = |held: &Held| self.table.are_rivals(id, held.id());
                    let gives_way = person
                        .traits
                        .iter()
                        .any(|held| is_rival(held) && !self.entry(*held).can_be_suppressed);
                    person
                        .traits
                        .iter_mut()
                        .for_each(|held| held.is_suppressed |= !gives_way && is_rival(held));
                    let mut own = Held::new(id, Origin::Gene);
                    own.is_suppressed = gives_way;
                    person.traits.push(own);
                    person.has_skill_traits |= self.table.entries[id].bears_on_skills;
                }
            }
            person.traits.iter_mut().for_each(|held| {
                held.is_suppressed |= genome.suppressed_traits.contains(&held.id())
            });
            person.lasting = self.lasting(person);
        }
        self.settle(person.lasting, genome, person, known);
        person.disabled_at_first = person.disabled;
    }

    /// Adds the scenario's traits. Each pushes out another degree of itself, or else a rival, or
    /// else any trait.
    pub fn apply_scenario(
        &self,
        mut stream: Stream,
        genome: &Genome,
        person: &mut Person,
        known: &mut Known,
    ) {
        for &id in &self.late {
            let [happens, victim] = [stream.word(), stream.word()].map(unit);
            let present = || (0..person.traits.len()).filter(|&at| !person.traits[at].is_removed);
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
                    person.traits[at].origin != Origin::Scenario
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
                person.traits[at].is_removed = true;
            }
            person.traits.push(Held::new(id, Origin::Scenario));
            person.has_skill_traits |= self.table.entries[id].bears_on_skills;
        }
        self.settle(self.lasting(person), genome, person, known);
    }

    /// Disables more work, as a hediff can once the passions have been given out.
    pub fn disable(&self, more: Incapable, person: &mut Person, known: &mut Known) {
        person.incapable |= more;
        person.disabled = known.disabled(&self.skill_needs, person.incapable);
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

    #[inline]
    fn settle(&self, lasting: Incapable, genome: &Genome, person: &mut Person, known: &mut Known) {
        person.incapable = lasting | genome.incapable | self.by_age[person.age].too_young;
        person.disabled = known.disabled(&self.skill_needs, person.incapable);
    }
}
