//! Giving a block's passions to each pawn's best skills. All the work is on bytes, 32 to a vector.

use super::planes::SkillPlanes;
use super::skills::BySkill;
use crate::base::block::{Aligned, BLOCK, Buffer};
use crate::base::simd::{update_with, update_with_two, vectorized};
use crate::games::rimworld::work::SkillSet;

/// So many rows stay in registers while all the other skills are held against one.
const PART: usize = 128;

#[derive(Default)]
pub struct Ranking {
    /// What the skills are ranked by. One that is not eligible has 0, so that it outranks no other.
    keys: BySkill<i8>,
    /// How many skills get a major passion, and how many get any.
    places: [Buffer<i8>; 2],
    /// The skills that had any passion beforehand, and those that had a major one.
    earlier: [SkillPlanes; 2],
    eligible: SkillPlanes,
}

impl Ranking {
    /// Takes each row's major and minor tokens, and its `earlier` passions.
    pub fn prepare(
        &mut self,
        levels: &BySkill<i8>,
        eligible: &[SkillSet],
        [majors, minors]: [&[i32]; 2],
        earlier: [&[SkillSet]; 2],
    ) {
        self.eligible.fill(eligible, levels.len());
        self.earlier.iter_mut().zip(earlier).for_each(|(own, sets)| own.fill(sets, levels.len()));
        update_with(&mut self.places[0], majors, |_, majors| majors as i8);
        update_with_two(&mut self.places[1], majors, minors, |_, a, b| (a + b) as i8);
        self.keys.resize(levels.len(), Buffer::default());
        for (skill, (keys, levels)) in self.keys.iter_mut().zip(levels).enumerate() {
            let (eligible, bit) = self.eligible.of(skill);
            update_with_two(keys, levels, eligible, move |_, level, own| {
                (level + 1) & -i8::from(own & bit != 0)
            });
        }
    }

    /// Finds every pawn's passion for one skill: 0, 1 for minor or 2 for major.
    pub fn serve(&self, skill: usize, out: &mut [i32]) {
        let Aligned(granted) = &mut Aligned([0; BLOCK]);
        let Aligned(earlier) = &mut Aligned([0; BLOCK]);
        vectorized!(self.grant(skill, granted));
        let ((any, bit), (major, _)) = (self.earlier[0].of(skill), self.earlier[1].of(skill));
        update_with_two(earlier, any, major, move |_, any, major| {
            i8::from(any & bit != 0) + i8::from(major & bit != 0)
        });
        update_with_two(out, granted, earlier, |_, granted, earlier| {
            (if granted > 0 { granted } else { earlier }).into()
        });
    }

    /// The passion that each pawn's tokens give a skill. Its rank is the number of skills that beat it,
    /// so nothing needs sorting.
    #[inline(always)]
    fn grant(&self, skill: usize, passions: &mut [i8; BLOCK]) {
        #[inline(always)]
        fn part_of<T>(rows: &[T], part: usize) -> &[T; PART] {
            &rows.as_chunks().0[part]
        }
        for (part, passions) in passions.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let own = part_of(&self.keys[skill], part);
            let mut ranks = [0; PART];
            // A tie goes to the earlier skill.
            for keys in self.keys[..skill].iter().map(|keys| part_of(keys, part)) {
                for row in 0..PART {
                    ranks[row] += i8::from(keys[row] > own[row] - 1);
                }
            }
            for keys in self.keys[skill + 1..].iter().map(|keys| part_of(keys, part)) {
                for row in 0..PART {
                    ranks[row] += i8::from(keys[row] > own[row]);
                }
            }
            let (majors, all) = (part_of(&self.places[0], part), part_of(&self.places[1], part));
            let mut found = [0; PART];
            for row in 0..PART {
                let granted = i8::from(ranks[row] < all[row]) + i8::from(ranks[row] < majors[row]);
                found[row] = granted & -i8::from(own[row] > 0);
            }
            *passions = found;
        }
    }
}
