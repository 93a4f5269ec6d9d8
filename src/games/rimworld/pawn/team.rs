//! Filling a block with single pawns, or with starting teams.

use std::sync::LazyLock;

use super::generate::PawnGenerator;
use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::model::Generator;
use crate::random::BlockId;

static ALL_ROWS: LazyLock<Vec<usize>> = LazyLock::new(|| (0..BLOCK).collect());

/// Working memory for one pawn, or for each member of a starting team.
pub struct Team<'a>(pub Vec<PawnGenerator<'a>>);

impl Generator for Team<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        self.0[0].roll(id, &ALL_ROWS, block)?;
        self.0[0].write(id, block)
    }

    /// A starting team is thrown away whole until it can do the essential work, or the tries run out.
    fn fill_group(&mut self, id: BlockId, blocks: &mut [&mut Block]) -> Result<()> {
        let pawns = self.0[0].pawns;
        let work = pawns.character.as_ref().map_or(0, |character| character.tests.group_work);
        if work == 0 {
            for (member, block) in blocks.iter_mut().enumerate() {
                self.fill(id.member(member), block)?;
            }
            return Ok(());
        }
        self.0.resize_with(blocks.len(), || PawnGenerator::new(pawns));
        let mut pending: Vec<usize> = ALL_ROWS.to_vec();
        for time in 0..u64::from(pawns.team_tries) {
            for (member, (generator, block)) in self.0.iter_mut().zip(&mut *blocks).enumerate() {
                generator.roll(id.member(member).again(time), &pending, block)?;
            }
            let undone = |row: usize| {
                self.0
                    .iter()
                    .fold(work, |undone, member| undone & member.crowd.incapable[row].work_types)
            };
            pending.retain(|&row| undone(row) != 0);
            if pending.is_empty() {
                break;
            }
        }
        for (member, (generator, block)) in self.0.iter_mut().zip(blocks).enumerate() {
            generator.write(id.member(member), block)?;
        }
        Ok(())
    }
}
