//! Each row's set of skills, cut into bytes, so that a vector tests four times as many rows for one skill.

use crate::base::block::Buffer;
use crate::base::simd::update_with;
use crate::games::rimworld::work::SkillSet;

#[derive(Default)]
pub struct SkillPlanes([Buffer<u8>; size_of::<SkillSet>()]);

impl SkillPlanes {
    /// Takes sets of up to so many skills.
    pub fn fill(&mut self, sets: &[SkillSet], skills: usize) {
        for (byte, plane) in self.0.iter_mut().enumerate().take(skills.div_ceil(8)) {
            update_with(plane, sets, move |_, set| (set >> (8 * byte)) as u8);
        }
    }

    /// Each row's byte that has a skill, and the skill's bit in it.
    #[inline(always)]
    pub fn of(&self, skill: usize) -> (&[u8], u8) {
        (&self.0[skill / 8], 1 << (skill % 8))
    }
}
