//! Traits: forced, rolled, then changed by genes and by the scenario.

use super::age::Ages;
use super::genes::Genome;
use super::person::{Held, Origin, Person};
use super::rules::reached;
use super::subject::Subject;
use super::trait_table::{Entry, GAY, SEXUALITIES, TraitTable};
use crate::block::{BLOCK, Buffer, Chosen, Type, has_member, insert_member};
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::games::Inputs;
use crate::games::rimworld::work::{Incapable, Known, SkillNeeds};
use crate::random::{BlockId, Decision, Discrete, Stream, unit};

pub struct Traits {
    pub table: TraitTable,
    pub skill_needs: SkillNeeds,
    is_newborn: bool,
    kinds_incapable: Incapable,
    /// By the kind and the request.
    forced: Vec<usize>,
    /// Numbered as in [`Person::stories`].
    stories: Vec<Story>,
    by_age: Vec<Year>,
    target: Discrete<usize>,
    /// By gender. `None` if no trait has any weight.
    candidates: [Option<Discrete<u32>>; 3],
    /// The set of those that do not suit every pawn.
    demanding: Vec<u64>,
    tries: u32,
    base_threshold: f64,
    least_threshold: f64,
    most_threshold: f64,
    threshold_is_cached: bool,
    sexualities: Vec<usize>,
    /// By gender, the commonality of all the other traits.
    other_commonality: [f64; 3],
    /// No pawn's roll for sexuality has a better chance, so most need not be looked at.
    most_sexuality_chance: f64,
    /// A scenario's traits, and the chance of each.
    pub late: Vec<usize>,
    late_chance: f64,
}

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct Desk {
    pub words: [Buffer<u64>; 4],
    pub known: Known,
    /// For each row, the set of traits that it can no longer roll.
    barred: Vec<u64>,
    turns: Buffer<Turn>,
}

/// How far one pawn has come with its rolls.
#[derive(Clone, Copy, Default)]
struct Turn {
    threshold: f64,
    /// Those that are left, and the tries that the present one has had.
    rolls: u32,
    tries: u32,
    drawn: u32,
    is_kept: bool,
    gender: u8,
}

struct Story {
    incapable: Incapable,
    forced: Vec<usize>,
    /// What it disallows, and what the request rules out for every pawn.
    barred: Vec<u64>,
}

struct Year {
    most_rolls: usize,
    rolls_sexuality: bool,
    too_young: Incapable,
}

impl Traits {
    pub fn new(subject: &Subject, ages: &Ages, inputs: &mut Inputs) -> Result<Self> {
        let Subject { defs, kind, work, .. } = subject;
        let (rules, request) = (&subject.rules.traits, &mut inputs.request);
        let table = TraitTable::new(subject);
        let mut list = |key| {
            request
                .optional(key, |list| list.names("trait", &table.names))
                .map(Option::unwrap_or_default)
        };
        let (requested, prohibited) = if subject.is_newborn() {
            Default::default()
        } else {
            (list("forced_traits")?, list("prohibited_traits")?)
        };
        let late = list("scenario_traits")?;
        let def_of = |id: usize| table.entries[id].def;
        if let Some(&both) = requested
            .iter()
            .find(|&&id| prohibited.iter().any(|&other| def_of(other) == def_of(id)))
        {
            return Err(request.error(
                "prohibited_traits",
                format!(
                    "this request is impossible: it both forces and prohibits `{}`",
                    table.names.shown()[both]
                ),
            ));
        }
        let forced: Vec<usize> = table.ids(&kind.forced_traits).chain(requested.clone()).collect();
        for &id in &requested {
            let first = forced.iter().find(|&&other| def_of(other) == def_of(id));
            if let Some(&first) = first.filter(|&&first| first != id) {
                let [first, second] = [first, id].map(|id| table.names.shown()[id].clone());
                let clash = format!("it forces `{first}` and `{second}`, two degrees of one trait");
                return Err(
                    request.error("forced_traits", format!("this request is impossible: {clash}"))
                );
            }
        }
        if prohibited.iter().any(|&id| table.entries[id].is_sexuality) {
            inputs.warnings.push("The game's extra roll for sexuality ignores `prohibited_traits`. Only `allow_gay = false` changes it.".to_owned());
        }
        let allows_gay = request.optional("allow_gay", |allowed| allowed.flag())?.unwrap_or(true);
        if let Some((_, faction)) = subject.faction.filter(|(_, faction)| !faction.is_player) {
            request.default_to("hostile", faction.permanent_enemy || faction.natural_enemy);
        }
        let is_hostile = request.optional("hostile", |hostile| hostile.flag())?.unwrap_or(false);

        let is_banned_whole = |def: usize, name: &String| {
            prohibited.iter().any(|&id| def_of(id) == def)
                || kind.disallowed_traits.contains(name)
                || kind.disallowed_traits_with_degree.all_for(name).any(|degree| degree.is_none())
        };
        let (mut never_rolled, mut never_forced) = (vec![0; table.words], vec![0; table.words]);
        for (id, entry) in table.entries.iter().enumerate() {
            let (name, def) = defs.traits.get_index(entry.def).expect("the def is in its table");
            if is_banned_whole(entry.def, name) {
                insert_member(&mut never_forced, id);
            }
            if is_banned_whole(entry.def, name)
                || kind
                    .disallowed_traits_with_degree
                    .all_for(name)
                    .any(|degree| degree == Some(entry.degree))
                || (entry.is_sexuality && subject.has_biotech)
                || (name == GAY && !allows_gay)
                || def.disabled_work_tags.meets(kind.required_work_tags)
                || (is_hostile && !def.allow_on_hostile_spawn)
            {
                insert_member(&mut never_rolled, id);
            }
        }

        let mut stories = vec![Story {
            incapable: Incapable::default(),
            forced: Vec::new(),
            barred: never_rolled.clone(),
        }];
        for story in defs.backstories.values() {
            let mut barred = never_rolled.clone();
            table.ids(&story.disallowed_traits).for_each(|id| insert_member(&mut barred, id));
            let forced = table
                .ids(&story.forced_traits)
                .filter(|&id| !has_member(&never_forced, id))
                .collect();
            stories.push(Story {
                incapable: work.disabled_by(story.work_disables),
                forced,
                barred,
            });
        }
        let year = |age: usize| Year {
            most_rolls: reached(&rules.birthdays, age),
            rolls_sexuality: !subject.has_biotech || age as i32 >= rules.sexuality_from_age,
            too_young: Incapable {
                work_types: if subject.has_biotech {
                    work.too_young_for(subject.race, age)
                } else {
                    0
                },
                ..Incapable::default()
            },
        };
        let weights = |gender: usize| {
            table.entries.iter().map(move |entry| (entry, entry.commonality[gender] * entry.share))
        };
        if rules.most < rules.least {
            return Err(Error::new("`traits.most` is below `traits.least`"));
        }
        if rules.break_threshold_is_cached && !subject.is_newborn() {
            inputs.assumptions.push("Unverified in play: rolled traits never block each other through the mental break threshold.".to_owned());
        }
        let late_chance = if late.is_empty() {
            None
        } else {
            request.optional("scenario_trait_chance", |chance| {
                chance.fixed(Type::Real, Bounds::UNIT)
            })?
        };
        let mut demanding = vec![0; table.words];
        for (id, entry) in table.entries.iter().enumerate() {
            if entry.needs != Incapable::default()
                || entry.forced_passions != 0
                || entry.break_offset > 0.0
                || entry.break_factor != 1.0
            {
                insert_member(&mut demanding, id);
            }
        }
        let mut traits = Self {
            skill_needs: work.skill_needs(),
            is_newborn: subject.is_newborn(),
            kinds_incapable: Incapable { tags: kind.disabled_work_tags, work_types: 0 },
            forced,
            stories,
            by_age: ages.years().map(year).collect(),
            target: Discrete::of_chances(
                (rules.least..=rules.most).map(|count| (count as usize, 1.0)),
            ),
            candidates: [0, 1, 2].map(|gender| {
                Discrete::new((0..).zip(weights(gender).map(|(_, weight)| weight))).ok()
            }),
            demanding,
            tries: rules.tries,
            base_threshold: rules.base_break_threshold,
            least_threshold: rules.least_break_threshold,
            most_threshold: rules.most_break_threshold,
            threshold_is_cached: rules.break_threshold_is_cached,
            sexualities: SEXUALITIES
                .iter()
                .filter(|&&name| allows_gay || name != GAY)
                .filter_map(|name| table.degrees_of(name).first().copied())
                .collect(),
            other_commonality: [0, 1, 2].map(|gender| {
                weights(gender)
                    .filter(|(entry, _)| !entry.is_sexuality)
                    .map(|(_, weight)| weight)
                    .sum()
            }),
            late,
            late_chance: late_chance.unwrap_or(1.0),
            most_sexuality_chance: 1.0,
            table,
        };
        let most_chance = |gender: usize| {
            let weight = |id: usize| traits.table.entries[id].commonality[gender];
            let heaviest = (0..traits.table.entries.len()).map(weight).fold(0.0, f64::max);
            let any: f64 = traits.sexualities.iter().map(|&id| weight(id)).sum();
            any / (any
                + (traits.other_commonality[gender] - heaviest * traits.most_held() as f64)
                    .max(0.0))
        };
        traits.most_sexuality_chance = (0..3).map(most_chance).fold(0.0, f64::max) + 1e-9;
        Ok(traits)
    }

    /// The most traits that a pawn can hold before genes and the scenario add theirs.
    pub fn most_held(&self) -> usize {
        let forced = self.forced.len()
            + 2 * self.stories.iter().map(|story| story.forced.len()).max().unwrap_or(0);
        forced.max(self.target.values().max().unwrap_or(0)) + 1
    }

    /// Gives pawns that have their backstories their traits. They all take each step together, and
    /// a step lists the pawns for the next, so that the processor has no outcome to guess.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        rows: &[usize],
        people: &mut [Person],
        desk: &mut Desk,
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
        desk: &mut Desk,
    ) {
        const TARGET: Decision = Decision::named("trait count");
        const TRAITS: Decision = Decision::named("traits");
        const SEXUALITY: Decision = Decision::named("sexuality");
        let Desk { words: [words, ..], barred, turns, .. } = desk;
        barred.resize(BLOCK * size, 0);
        let barred = &mut barred[..BLOCK * size];
        let (words, turns, people) =
            (&mut words[..BLOCK], &mut turns[..BLOCK], &mut people[..BLOCK]);
        let [mut chosen, mut pending, mut still_pending] = [(); 3].map(|()| Chosen::default());

        chosen.gather(
            rows.iter().copied(),
            #[inline(always)]
            |row| {
                turns[row] = Turn {
                    threshold: self.base_threshold,
                    gender: people[row].gender as u8,
                    ..Turn::default()
                };
                self.begin(&mut people[row], &mut barred[row * size..][..size])
            },
        );
        if self.is_newborn {
            return;
        }
        for row in chosen.iter() {
            self.force(&mut people[row], &mut barred[row * size..][..size]);
            turns[row].threshold = self.break_threshold(&people[row]);
        }

        id.key(TARGET, attempt).fill(words);
        pending.gather(
            rows.iter().copied(),
            #[inline(always)]
            |row| {
                let (person, target) = (&people[row], self.target.pick(words[row]));
                turns[row].rolls = target
                    .saturating_sub(person.traits.len())
                    .min(self.by_age[person.age].most_rolls)
                    as u32;
                (turns[row].rolls > 0) & self.candidates[person.gender].is_some()
            },
        );
        let mut round = 0;
        while !pending.is_empty() {
            id.key(TRAITS.nth(round), attempt).fill(words);
            chosen.gather(
                pending.iter(),
                #[inline(always)]
                |row| {
                    let turn = &mut turns[row];
                    let id = self.candidates[usize::from(turn.gender)]
                        .as_ref()
                        .map_or(0, |all| all.pick(words[row]));
                    (turn.drawn, turn.is_kept) =
                        (id, !has_member(&barred[row * size..], id as usize));
                    turn.is_kept
                        & (has_member(&self.demanding, id as usize)
                            | (turn.threshold > self.most_threshold))
                },
            );
            for row in chosen.iter() {
                let (person, turn) = (&people[row], &mut turns[row]);
                turn.is_kept = self.suits(
                    turn.drawn as usize,
                    person,
                    self.by_age[person.age].too_young,
                    turn.threshold,
                );
            }
            chosen.gather(
                pending.iter(),
                #[inline(always)]
                |row| {
                    let turn = &mut turns[row];
                    let is_over = turn.is_kept | (turn.tries + 1 == self.tries);
                    (turn.tries, turn.rolls) =
                        ((turn.tries + 1) * u32::from(!is_over), turn.rolls - u32::from(is_over));
                    turn.is_kept
                },
            );
            for row in chosen.iter() {
                self.add(
                    turns[row].drawn as usize,
                    Origin::Rolled,
                    &mut people[row],
                    &mut barred[row * size..][..size],
                );
                if !self.threshold_is_cached {
                    turns[row].threshold = self.break_threshold(&people[row]);
                }
            }
            still_pending.gather(pending.iter(), |row| turns[row].rolls > 0);
            std::mem::swap(&mut pending, &mut still_pending);
            round += 1;
        }

        id.key(SEXUALITY, attempt).fill(words);
        chosen.gather(
            rows.iter().copied(),
            #[inline(always)]
            |row| {
                (unit(words[row]) < self.most_sexuality_chance)
                    & self.by_age[people[row].age].rolls_sexuality
            },
        );
        chosen.iter().for_each(|row| {
            self.roll_sexuality(words[row], &mut people[row], &mut barred[row * size..][..size])
        });
    }

    /// What its kind and backstories rule out. Returns whether they also force any trait.
    #[inline(always)]
    fn begin(&self, person: &mut Person, barred: &mut [u64]) -> bool {
        let [childhood, adulthood] = person.stories.map(|story| &self.stories[story]);
        person.traits.clear();
        person.has_skill_traits = false;
        person.lasting = self.kinds_incapable | childhood.incapable | adulthood.incapable;
        let [first, second] = [childhood, adulthood].map(|story| &story.barred[..barred.len()]);
        barred
            .iter_mut()
            .zip(first.iter().zip(second))
            .for_each(|(barred, (a, b))| *barred = a | b);
        self.forced.len() + childhood.forced.len() + adulthood.forced.len() > 0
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

    /// Whether a pawn can come by it without a roll, and so beside a rival. Its backstories may not be known.
    pub fn can_be_forced(&self, id: usize, stories: Option<[usize; 2]>) -> bool {
        let own = self
            .stories
            .iter()
            .enumerate()
            .filter(|(story, _)| stories.is_none_or(|own| own.contains(story)));
        let by_stories = own.flat_map(|(_, story)| &story.forced);
        self.forced.iter().chain(&self.late).chain(by_stories).any(|&forced| forced == id)
    }

    /// What no pawn of this request can roll.
    pub fn never_rolled(&self) -> &[u64] {
        &self.stories[0].barred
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
        for _ in 0..count {
            let Some(candidates) = &self.candidates[person.gender] else { return };
            let mut drawn = (0..self.tries).map(|_| candidates.pick(stream.word()) as usize);
            let Some(id) = drawn.find(|&id| {
                !has_member(barred, id) && self.suits(id, person, Incapable::default(), threshold)
            }) else {
                return;
            };
            let first = entries.partition_point(|other| other.def < entries[id].def);
            (first..entries.len())
                .take_while(|&other| entries[other].def == entries[id].def)
                .for_each(|degree| insert_member(barred, degree));
            options.push(id);
        }
    }

    #[inline(always)]
    fn suits(&self, id: usize, person: &Person, too_young: Incapable, threshold: f64) -> bool {
        let entry = &self.table.entries[id];
        // Volatile alone reaches the limit exactly, and is allowed.
        let breaks_too_easily =
            (threshold + entry.break_offset) * entry.break_factor > self.most_threshold + 1e-6;
        !(breaks_too_easily | entry.needs.meets(person.lasting | too_young))
            & (entry.forced_passions == 0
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
        let rivals = &self.table.rivals(id)[..barred.len()];
        barred.iter_mut().zip(rivals).for_each(|(barred, rivals)| *barred |= rivals);
    }

    /// Genes add their traits on top, and silence those that are in the way.
    #[inline]
    pub fn apply_genes(&self, genome: &Genome, person: &mut Person, known: &mut Known) {
        if !genome.forced_traits.is_empty() || !genome.suppressed_traits.is_empty() {
            for &id in &genome.forced_traits {
                if person.traits.iter().all(|held| held.id() != id) {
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

    /// A scenario's trait pushes out another degree of itself, or else a rival, or else any trait.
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
            if happens >= self.late_chance || present().any(|at| person.traits[at].id() == id) {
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

    pub fn entry(&self, held: Held) -> &Entry {
        &self.table.entries[held.id()]
    }
}
