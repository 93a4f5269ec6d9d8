//! What a pawn cannot do, and which skills that disables.

use std::array::from_fn;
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
        SkillNeeds::new(&Vec::from_iter(self.0.skills.iter().map(needs)))
    }

    fn types_where(self, test: impl Fn(&str, &super::defs::WorkType) -> bool) -> u128 {
        let chosen =
            self.0.work_types.iter().enumerate().filter(|(_, (name, work))| test(name, work));
        chosen.fold(0, |set, (index, _)| set | 1 << index)
    }
}

/// Which skills a pawn's disabled work disables: each for which it lacks any of certain tags, and each
/// whose work types are all disabled.
pub struct SkillNeeds {
    /// The skills that tags disable.
    by_tags: ByByte,
    /// The skills that work types use.
    by_work_types: ByByte,
    /// The skills that any work type uses.
    used: SkillSet,
}

impl SkillNeeds {
    /// Takes each skill's tags and work types.
    fn new(each: &[Incapable]) -> Self {
        let by_work_types = ByByte::new(each.iter().map(|own| own.work_types));
        let by_tags = ByByte::new(each.iter().map(|own| own.tags.0.into()));
        Self { by_tags, used: by_work_types.meeting(u128::MAX), by_work_types }
    }

    #[inline(always)]
    pub fn disabled(&self, pawn: Incapable) -> SkillSet {
        let usable = self.by_work_types.meeting(!pawn.work_types);
        self.by_tags.meeting(pawn.tags.0.into()) | (self.used & !usable)
    }
}

/// Finds the skills whose own bits meet some others, with a look-up for each byte of those.
struct ByByte {
    /// The game's own tags and work types fit three bytes, which are read with no loop.
    first: Box<[[SkillSet; 256]; 3]>,
    rest: Vec<[SkillSet; 256]>,
}

impl ByByte {
    fn new(each: impl DoubleEndedIterator<Item = u128> + Clone) -> Self {
        let table = |byte: usize| {
            let meets = |own: u128, value: usize| usize::from(own.to_le_bytes()[byte]) & value != 0;
            from_fn(|value| {
                each.clone().rfold(0, |set, own| set << 1 | SkillSet::from(meets(own, value)))
            })
        };
        let bits = u128::BITS - each.clone().fold(0, BitOr::bitor).leading_zeros();
        Self {
            first: Box::new(from_fn(table)),
            rest: (3..bits.div_ceil(8) as usize).map(table).collect(),
        }
    }

    #[inline(always)]
    fn meeting(&self, bits: u128) -> SkillSet {
        let mut skills =
            (0..3).fold(0, |set, byte| set | self.first[byte][(bits >> (8 * byte)) as u8 as usize]);
        let mut rest = bits >> 24;
        for table in &self.rest {
            skills |= table[rest as u8 as usize];
            rest >>= 8;
        }
        skills
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{BlockId, Decision};

    #[test]
    fn the_tables_disable_the_skills_that_the_rule_does() {
        let mut stream = BlockId::default().key(Decision::named("needs"), 0).stream(0);
        for types in [1, 24, 25, 70, 128] {
            // Each bit is set with a chance of one in two to the `rarity`.
            let mut some = |rarity: usize| {
                let mut word = || u128::from(stream.word()) << 64 | u128::from(stream.word());
                let mut bits = || (0..rarity).fold(u128::MAX, |all, _| all & word());
                Incapable {
                    tags: WorkTags(bits() as u32 >> 12),
                    work_types: bits() >> (128 - types),
                }
            };
            let skills: Vec<Incapable> = (0..32).map(|_| some(5)).collect();
            let needs = SkillNeeds::new(&skills);
            for pawn in (0..200).map(|_| some(1)) {
                for (skill, own) in skills.iter().enumerate() {
                    let has_no_use = own.work_types != 0 && own.work_types & !pawn.work_types == 0;
                    let expected = pawn.tags.meets(own.tags) || has_no_use;
                    assert_eq!(needs.disabled(pawn) >> skill & 1 == 1, expected);
                }
            }
        }
    }
}
