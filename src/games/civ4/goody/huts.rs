//! Drawing huts from their tables.

use super::DEFINITION;
use super::replay::Replay;
use super::visit::Axis;
use crate::base::block::{BLOCK, Block, Buffer, ColumnId};
use crate::base::error::Result;
use crate::base::simd::{update, update_with, update_with_two};
use crate::base::source::Text;
use crate::expr::{Binary, Evaluator, Expr, Recipe};
use crate::games::civ4::generator;
use crate::model::{Generator, Model};
use crate::random::{BlockId, Decision, Rolls, Tables};

pub struct Huts {
    /// The request's numbers that are drawn. Together they pick a hut's situation.
    pub axes: Vec<Axis>,
    pub outcome: ColumnId,
    pub outcome_tables: Tables,
    pub outcomes: usize,
    /// The gold must come first and the attempts last, because `fill` finds them by position.
    pub effects: Vec<Effect>,
    pub replay: Replay,
    pub uses_games_generator: bool,
}

/// A column that is rolled once the outcome is known.
pub struct Effect {
    pub column: ColumnId,
    pub decision: Decision,
    /// There is a table for each outcome, or one for each situation and outcome.
    pub tables: Tables,
}

impl Model for Huts {
    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(HutGenerator {
            huts: self,
            evaluator: Evaluator::default(),
            numbers: Buffer::default(),
            situations: Buffer::default(),
            outcomes: Buffer::default(),
            cases: Buffer::default(),
            rolls: Rolls::default(),
        })
    }

    fn bytes(&self) -> usize {
        self.outcome_tables.bytes()
            + self.effects.iter().map(|own| own.tables.bytes()).sum::<usize>()
    }

    fn recipe(&self) -> Option<Recipe> {
        let mut recipe = Recipe::default();
        let combined = |first: Expr, choices: usize, second: Expr| {
            first
                .combined(Binary::Multiply, Expr::number(choices as f64))
                .combined(Binary::Add, second)
        };
        let situation =
            self.axes.iter().fold(Expr::number(0.0), |situation, Axis { input, steps, .. }| {
                let number = input.checked_in(&mut recipe);
                let is_past = |&step: &i32| {
                    number.clone().combined(Binary::AtLeast, Expr::number(step.into()))
                };
                let step = steps[1..]
                    .iter()
                    .map(is_past)
                    .fold(Expr::number(0.0), |sum, past| sum.combined(Binary::Add, past));
                combined(situation, steps.len(), step)
            });
        let text = Text::standalone("the model", DEFINITION.name);
        let situation = recipe.hidden("the request", text.with(situation));
        let outcome = Expr::from_tables(situation.clone(), &self.outcome_tables);
        let outcome = recipe.add(self.outcome, "`outcome`", text.with(outcome));
        for Effect { column, tables, .. } in &self.effects {
            let case = if tables.len() == self.outcomes {
                outcome.clone()
            } else {
                combined(situation.clone(), self.outcomes, outcome.clone())
            };
            recipe.add(*column, "an effect", text.with(Expr::from_tables(case, tables)));
        }
        (!self.uses_games_generator).then_some(recipe)
    }
}

struct HutGenerator<'a> {
    huts: &'a Huts,
    evaluator: Evaluator,
    numbers: Buffer<f64>,
    situations: Buffer<i32>,
    outcomes: Buffer<i32>,
    /// Each hut's situation and outcome in one number, which picks an effect's table.
    cases: Buffer<i32>,
    rolls: Rolls,
}

impl Generator for HutGenerator<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        const OUTCOME: Decision = Decision::named("outcome");
        let huts = self.huts;

        if !huts.axes.is_empty() {
            self.situations.fill(0);
        }
        for Axis { input, steps, .. } in &huts.axes {
            input.fill(&mut self.evaluator, id, 0, &mut self.numbers)?;
            let choices = steps.len() as i32;
            update(&mut self.situations, move |situation| situation * choices);
            for &step in &steps[1..] {
                update_with(&mut self.situations, &self.numbers, move |situation, x| {
                    situation + i32::from(x >= step.into())
                });
            }
        }

        block.swap_whole(huts.outcome, &mut self.outcomes);
        let rolls = self.rolls.redraw(id.key(OUTCOME, 0));
        let open = |row: usize| {
            huts.replay.open(self.situations[row] as usize, state(rolls.word(row)), drop)
        };
        let replayed: Vec<[i32; 3]> =
            (0..if huts.uses_games_generator { BLOCK } else { 0 }).map(open).collect();
        if huts.uses_games_generator {
            update_with(&mut self.outcomes, &replayed, |_, [outcome, ..]| outcome)
        } else {
            huts.outcome_tables.pick_all(&self.situations, rolls, &mut self.outcomes)
        }
        for Effect { column, decision, tables } in &huts.effects {
            let Some(out) = block.whole(*column) else { continue };
            let is_by_outcome = tables.len() == huts.outcomes;
            let outcomes = huts.outcomes as i32;
            if !is_by_outcome {
                update_with_two(
                    &mut self.cases,
                    &self.situations,
                    &self.outcomes,
                    move |_, situation, outcome| situation * outcomes + outcome,
                );
            }
            tables.pick_all(
                if is_by_outcome { &self.outcomes } else { &self.cases },
                self.rolls.redraw(id.key(*decision, 0)),
                out,
            );
        }
        let gold = huts.effects[0].column;
        let attempts = huts.effects[huts.effects.len() - 1].column;
        block.put_whole(attempts, replayed.iter().map(|hut| hut[1]));
        block.put_whole(gold, replayed.iter().map(|hut| hut[2]));

        if let Some(row) = block.story.as_ref().map(|story| story.row) {
            let situation = self.situations[row] as usize;
            let outcome = self.outcomes[row] as usize;
            let mut refused = Vec::new();
            if huts.uses_games_generator {
                let state = state(id.key(OUTCOME, 0).rolls().word(row));
                huts.replay.open(situation, state, |goody| refused.push(goody));
            } else {
                let count = block.whole(attempts).map_or(0, |attempts| attempts[row])
                    - i32::from(outcome + 1 < huts.outcomes);
                refused = huts.replay.refusals(
                    situation,
                    count,
                    &mut id.key(Decision::named("refusals"), 0).stream(row),
                );
            }
            if let Some(story) = &mut block.story {
                story.lines = huts.replay.tell(situation, &refused, outcome);
            }
        }
        block.swap_whole(huts.outcome, &mut self.outcomes);
        Ok(())
    }
}

fn state(word: u64) -> generator::Generator {
    generator::Generator((word >> 32) as u32)
}
