//! What a pawn cannot do, and which skills that disables.

use std::ops::{BitOr, BitOrAssign};

use super::defs::{Defs, Race};
use super::forms::WorkTags;
use crate::base::error::{Error, Result};

/// A bit for each skill, in the order of their defs.
pub type SkillSet = u32;

/// The positions of the bits that are set.
pub fn skills_in(set: SkillSet) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Disabled work tags, and a bit for each disabled work type. It is packed because a block of pawns
/// holds thousands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, packed(4))]
pub struct Incapable {
    pub tags: WorkTags,
    pub work_types: u128,
}

impl Incapable {
    pub fn meets(self, other: Self) -> bool {
        self.tags.meets(other.tags) | (self.work_types & other.work_types != 0)
    }
}

impl BitOr for Incapable {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { tags: self.tags | other.tags, work_types: self.work_types | other.work_types }
    }
}

impl BitOrAssign for Incapable {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Turns the names in defs into bits.
#[derive(Clone, Copy)]
pub struct Work<'a>(&'a Defs);

impl<'a> Work<'a> {
    pub fn new(defs: &'a Defs) -> Result<Self> {
        for (what, count, most) in
            [("skills", defs.skills.len(), 32), ("work types", defs.work_types.len(), 128)]
        {
            if count > most {
                return Err(Error::new(format!(
                    "the defs have {count} {what}, over the limit of {most}"
                )));
            }
        }
        Ok(Self(defs))
    }

    pub fn skills(self, names: &[String]) -> SkillSet {
        names
            .iter()
            .filter_map(|name| self.0.skills.get_index_of(name))
            .fold(0, |set, skill| set | 1 << skill)
    }

    pub fn types(self, names: &[String]) -> u128 {
        self.types_where(|name, _| names.iter().any(|named| named == name))
    }

    /// These tags, and with them every work type that carries one.
    pub fn disabled_by(self, tags: WorkTags) -> Incapable {
        Incapable { tags, work_types: self.types_where(|_, work| work.work_tags.meets(tags)) }
    }

    pub fn too_young_for(self, race: &Race, age: usize) -> u128 {
        self.types_where(|name, _| {
            race.life_stage_work_settings.all_for(name).any(|from| (age as i32) < from)
        })
    }

    /// What the starting team must be able to do between them.
    pub fn needed_by_colony(self) -> u128 {
        self.types_where(|_, work| work.require_capable_colonist)
    }

    pub fn skill_needs(self) -> SkillNeeds {
        let needs = |(name, skill): (&String, &super::defs::Skill)| Incapable {
            tags: skill.disabling_work_tags,
            work_types: self.types_where(|_, work| {
                !skill.never_disabled_based_on_work_types && work.relevant_skills.contains(name)
            }),
        };
        SkillNeeds(self.0.skills.iter().map(needs).collect())
    }

    fn types_where(self, test: impl Fn(&str, &super::defs::WorkType) -> bool) -> u128 {
        let chosen =
            self.0.work_types.iter().enumerate().filter(|(_, (name, work))| test(name, work));
        chosen.fold(0, |set, (index, _)| set | 1 << index)
    }
}

/// For each skill, the work tags of which any one disables it, and the work types that disable it
/// if all of them are disabled.
pub struct SkillNeeds(Vec<Incapable>);

impl SkillNeeds {
    pub fn disabled(&self, pawn: Incapable) -> SkillSet {
        self.0.iter().rev().fold(0, |set, needs| {
            let has_no_use = (needs.work_types != 0) & (needs.work_types & !pawn.work_types == 0);
            set << 1 | SkillSet::from(pawn.tags.meets(needs.tags) | has_no_use)
        })
    }
}

/// A cache of the answers of [`SkillNeeds::disabled`]. It pays because pawns have few distinct sets
/// of disabled work.
pub struct Known(Box<[(Incapable, SkillSet); 1024]>);

impl Default for Known {
    fn default() -> Self {
        Self(Box::new([(Incapable::default(), 0); 1024]))
    }
}

impl Known {
    #[inline]
    pub fn disabled(&mut self, needs: &SkillNeeds, pawn: Incapable) -> SkillSet {
        let hash =
            (pawn.tags.0 ^ (pawn.work_types as u32).rotate_left(9)).wrapping_mul(0x9e37_79b9);
        let slot = &mut self.0[hash as usize >> 22];
        if slot.0 != pawn {
            *slot = (pawn, needs.disabled(pawn));
        }
        slot.1
    }
}
