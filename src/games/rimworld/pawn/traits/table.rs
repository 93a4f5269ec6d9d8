//! Every degree of every trait, numbered, with its names turned into bits.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use crate::base::block::{has_member, insert_member, words_for};
use crate::base::names::Names;
use crate::games::rimworld::defs::{Defs, Degree, Trait};
use crate::games::rimworld::forms::{Keyed, Levels, TraitList};
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::games::rimworld::work::{Incapable, SkillSet};

pub const GAY: &str = "Gay";
pub const SEXUALITIES: [&str; 3] = [GAY, "Bisexual", "Asexual"];

/// So many words of a set fill the narrowest vector. Sets of traits are padded to whole lanes.
pub const LANE: usize = 2;

#[inline(always)]
pub fn union<const N: usize>(lanes: [[u64; LANE]; N]) -> [u64; LANE] {
    std::array::from_fn(|word| lanes.iter().fold(0, |all, lane| all | lane[word]))
}

pub struct Entry {
    /// The position of its `TraitDef`.
    pub def: usize,
    pub degree: i32,
    /// The def's commonality, by `Gender`.
    pub commonality: [f64; 3],
    /// This degree's share of the def's commonality.
    pub share: f64,
    pub is_sexuality: bool,
    pub can_be_suppressed: bool,
    pub disables: Incapable,
    pub needs: Incapable,
    pub break_offset: f64,
    pub break_factor: f64,
    pub forced_passions: SkillSet,
    pub barred_passions: SkillSet,
    /// The levels that the trait adds, as pairs of a skill and a number.
    pub gains: Vec<(usize, i32)>,
    pub aptitudes: Vec<(usize, i32)>,
    pub bears_on_skills: bool,
}

impl Entry {
    pub fn breaks_too_easily(&self, threshold: f64, most: f64) -> bool {
        // Volatile alone reaches the limit exactly, and is allowed.
        (threshold + self.break_offset) * self.break_factor > most + 1e-6
    }
}

pub struct TraitTable {
    pub entries: Vec<Entry>,
    pub names: Names,
    /// The number of `u64` words in a set of traits.
    pub words: usize,
    /// For each entry, the set of traits that cannot be held with it. That includes the degrees of
    /// its own def.
    rivals: Vec<u64>,
    by_def: HashMap<String, Vec<usize>>,
    /// The entries of each def, by its position.
    of_defs: Vec<Range<usize>>,
    /// The few entries that need any work.
    needy: Vec<usize>,
}

impl TraitTable {
    pub fn new(pawn_request: &PawnRequest) -> Self {
        let defs = &pawn_request.defs.traits;
        let mut table = Self {
            entries: Vec::new(),
            names: names(pawn_request.defs, pawn_request.unmodded),
            words: 0,
            rivals: Vec::new(),
            by_def: HashMap::new(),
            of_defs: Vec::new(),
            needy: Vec::new(),
        };
        for (def, (name, owner)) in defs.iter().enumerate() {
            let first = table.entries.len();
            let degrees = 0..owner.degree_datas.len();
            table.entries.extend(degrees.map(|place| entry(pawn_request, def, place)));
            table.of_defs.push(first..table.entries.len());
            table.by_def.insert(name.clone(), (first..table.entries.len()).collect());
        }

        table.needy =
            table.entries.iter().positions(|own| own.needs != Incapable::default()).collect();
        table.words = words_for(table.entries.len()).next_multiple_of(LANE);
        table.rivals = vec![0; table.words * table.entries.len()];
        let lists = |a: &Trait, name: &String| a.conflicting_traits.contains(name);
        for (a_name, a) in defs {
            for (b_name, b) in defs {
                if a_name == b_name
                    || lists(a, b_name)
                    || lists(b, a_name)
                    || a.exclusion_tags.iter().any(|tag| b.exclusion_tags.contains(tag))
                {
                    for &id in &table.by_def[a_name] {
                        for &rival in &table.by_def[b_name] {
                            insert_member(&mut table.rivals[id * table.words..], rival);
                        }
                    }
                }
            }
        }
        table
    }

    pub fn rivals(&self, id: usize) -> &[u64] {
        &self.rivals[id * self.words..][..self.words]
    }

    /// A copy of `set`, with the traits added that need work which is `disabled`.
    pub fn with_unsuited(&self, set: &[u64], disabled: Incapable) -> Vec<u64> {
        let mut set = set.to_vec();
        for &id in self.needy.iter().filter(|&&id| self.entries[id].needs.meets(disabled)) {
            insert_member(&mut set, id);
        }
        set
    }

    pub fn are_rivals(&self, a: usize, b: usize) -> bool {
        has_member(self.rivals(a), b)
    }

    pub fn degrees_of(&self, def: &str) -> &[usize] {
        self.by_def.get(def).map_or(&[], Vec::as_slice)
    }

    /// All the entries of an entry's def, which lie side by side.
    pub fn degrees_like(&self, id: usize) -> Range<usize> {
        self.of_defs[self.entries[id].def].clone()
    }

    pub fn id(&self, def: &str, degree: i32) -> Option<usize> {
        self.degrees_of(def).iter().copied().find(|&id| self.entries[id].degree == degree)
    }

    /// The entries that a list names. No degree means 0, and what does not exist is left out.
    pub fn ids(&self, list: &TraitList) -> impl Iterator<Item = usize> {
        list.iter().filter_map(|(def, degree)| self.id(def, degree.unwrap_or(0)))
    }

    /// The entry that a pawn gets when a degree is forced on it. One that the trait lacks is given
    /// all the same, with the data of its first.
    pub fn given(&self, def: &str, degree: i32) -> Option<usize> {
        self.id(def, degree).or(self.degrees_of(def).first().copied())
    }

    /// The entries that a list of forced traits gives.
    pub fn forced(&self, list: &TraitList) -> impl Iterator<Item = usize> {
        list.iter().filter_map(|(def, degree)| self.given(def, degree.unwrap_or(0)))
    }
}

/// Whether an earlier degree of a trait has the same number as this one. The game finds a degree's
/// data by its number, so a roll of this one gives the earlier.
pub fn is_repeat(owner: &Trait, place: usize) -> bool {
    let degrees = &owner.degree_datas;
    degrees[..place].iter().any(|earlier| earlier.degree == degrees[place].degree)
}

/// A degree's share of its trait's commonality.
fn share(owner: &Trait, place: usize) -> f64 {
    let degrees = &owner.degree_datas;
    let total: f64 = degrees.iter().map(|degree| degree.commonality).sum();
    if degrees.len() == 1 {
        1.0
    } else if total <= 0.0 || is_repeat(owner, place) {
        0.0
    } else {
        let same = degrees.iter().filter(|other| other.degree == degrees[place].degree);
        same.map(|degree| degree.commonality).sum::<f64>() / total
    }
}

fn entry(pawn_request: &PawnRequest, def: usize, place: usize) -> Entry {
    let PawnRequest { defs, work, .. } = pawn_request;
    let (name, owner) = defs.traits.get_index(def).expect("the def is in its table");
    let degree = &owner.degree_datas[place];
    let by_skill = |levels: &Keyed<Levels>, most_each: usize| -> Vec<(usize, i32)> {
        let of_skill = |(index, skill): (usize, &String)| {
            levels
                .all_for(skill)
                .take(most_each)
                .map(move |levels| (index, levels.0))
                .collect::<Vec<_>>()
        };
        defs.skills.keys().enumerate().flat_map(of_skill).collect()
    };
    let female =
        if owner.commonality_female >= 0.0 { owner.commonality_female } else { owner.commonality };
    // Only a trait's first gain for a skill counts.
    let gains = by_skill(&degree.skill_gains, 1);
    let aptitudes =
        by_skill(&degree.aptitudes, if pawn_request.has_anomaly { usize::MAX } else { 0 });
    let forced_passions = work.skills(&owner.forced_passions);
    let barred_passions = work.skills(&owner.conflicting_passions);
    Entry {
        def,
        degree: degree.degree,
        commonality: [owner.commonality, female, owner.commonality],
        share: share(owner, place),
        is_sexuality: SEXUALITIES.contains(&name.as_str()),
        can_be_suppressed: owner.can_be_suppressed,
        disables: work.disabled_by(owner.disabled_work_tags)
            | Incapable {
                work_types: work.types(&owner.disabled_work_types),
                ..Incapable::default()
            },
        needs: Incapable {
            tags: owner.required_work_tags,
            work_types: work.types(&owner.required_work_types),
        },
        break_offset: degree.stat_offsets.mental_break_threshold.unwrap_or(0.0),
        break_factor: degree.stat_factors.mental_break_threshold.unwrap_or(1.0),
        bears_on_skills: !gains.is_empty()
            || !aptitudes.is_empty()
            || forced_passions | barred_passions != 0,
        forced_passions,
        barred_passions,
        gains,
        aptitudes,
    }
}

/// The names of the traits. Each goes by its label, by `Def:degree`, by `Def:*`, or by its def alone.
pub fn names(Defs { traits: defs, .. }: &Defs, unmodded: &Defs) -> Names {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for def in defs.values() {
        let firsts = def.degree_datas.iter().enumerate().filter(|(at, _)| !is_repeat(def, *at));
        firsts.for_each(|(_, degree)| *uses.entry(&degree.label).or_default() += 1);
    }
    let mut names = Names::default();
    for (name, def) in defs {
        let add = |(place, Degree { label, degree, .. }): (usize, &Degree)| {
            let exact = format!("{name}:{degree}");
            if is_repeat(def, place) {
                let id = names.push(format!("{exact} (entry {})", place + 1));
                if !label.is_empty() && !uses.contains_key(label.as_str()) {
                    names.alias(id, label);
                }
                return id;
            }
            let id = names.push(match uses[label.as_str()] {
                _ if label.is_empty() => exact.clone(),
                1 => label.clone(),
                _ => format!("{label} ({exact})"),
            });
            for alias in [&exact, label, name] {
                names.alias(id, alias);
            }
            id
        };
        let degrees = def.degree_datas.iter().enumerate().map(add).collect();
        names.wildcard(format!("{name}:*"), degrees);
    }
    // The name of a trait that a mod has removed is not a misspelling. It is accepted, and no pawn
    // has the trait.
    for (name, def) in &unmodded.traits {
        for Degree { label, degree, .. } in &def.degree_datas {
            let exact = format!("{name}:{degree}");
            if names.position(&exact).is_none() {
                let gone = [exact, format!("{name}:*"), label.clone(), name.clone()];
                for spelling in gone {
                    names.retire(spelling);
                }
            }
        }
    }
    names
}
