//! Running a custom model's parameters and loop on a block.

use crate::base::block::{BLOCK, Block, Values};
use crate::base::error::Result;
use crate::expr::{Evaluator, Expr, Filler, Formula, Recipe};
use crate::model::{Generator, Model};
use crate::random::BlockId;

pub struct Custom {
    /// A formula for each of the model's columns.
    pub recipe: Recipe,
    pub repeat: Option<Expr>,
}

impl Model for Custom {
    fn generator(&self) -> Box<dyn Generator + '_> {
        let own = Block {
            columns: vec![Values::Unwanted; self.recipe.formulas.len()],
            ..Block::default()
        };
        Box::new(Runner { model: self, evaluator: Evaluator::default(), plan: None, own })
    }

    fn formulas(&self) -> &[Formula] {
        &self.recipe.formulas
    }

    fn recipe(&self) -> Option<Recipe> {
        Some(self.recipe.clone())
    }

    fn may_fail(&self) -> bool {
        false
    }
}

struct Runner<'a> {
    model: &'a Custom,
    evaluator: Evaluator,
    /// What the last block wanted, whether it had a story, and how such a block is filled.
    plan: Option<((Vec<bool>, bool), Filler<'a>)>,
    /// The wanted columns, with those that they rest on.
    own: Block,
}

impl Generator for Runner<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let Custom { recipe, repeat } = self.model;
        let wanted = recipe.formulas.iter().map(|formula| block.wants(formula.column));
        let asked = (wanted.collect::<Vec<_>>(), block.story.is_some());
        self.plan.take_if(|(known, _)| *known != asked);
        let ((wanted, _), filler) = self.plan.get_or_insert_with(|| {
            // The loop always runs, since which rows are capped must not depend on what is asked.
            let mut needed = asked.0.clone();
            repeat.iter().for_each(|repeat| repeat.mark_columns(&mut needed));
            let filler = Filler::new(
                Formula::needed(&recipe.formulas, &mut needed),
                repeat.as_ref(),
                asked.1,
            );
            (asked, filler)
        });

        self.own.story = block.story.take();
        filler.fill(&mut self.evaluator, (id, &mut self.own), (&[], &[]), &(0..BLOCK))?;
        block.story = self.own.story.take();
        block.capped.append(&mut self.own.capped);
        for column in (0..wanted.len()).filter(|&column| wanted[column]) {
            std::mem::swap(&mut block.columns[column], &mut self.own.columns[column]);
        }
        Ok(())
    }
}
