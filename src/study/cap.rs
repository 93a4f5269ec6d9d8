//! Raising the cap of a loop that gives none, where the usual one stops samples.

use std::ops::Range;

use itertools::Itertools;

use super::context::Context;
use super::prepared::PreparedCase;
use crate::base::block::{BLOCK, Column, ColumnId};
use crate::base::error::Result;
use crate::base::names::first_few;
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::{Expr, MOST_STEPS};
use crate::sampler::{Job, Program, Query};
use crate::scenario::Setup;

/// So many blocks cost little more than trying a cap does, even if each runs to the limit.
const FEW_BLOCKS: u64 = 8;

impl Context<'_> {
    /// The same case with the least tenfold cap that stops no sample in a few blocks from `block` on.
    ///
    /// `looping` are the derived columns whose loops count, besides the model's own.
    ///
    /// If the limit itself stops some, the loop may never end, and each block would run to the
    /// limit. That is only worth it for few samples.
    pub(super) fn with_higher_cap(
        &self,
        case: &PreparedCase,
        block: u64,
        looping: &[String],
    ) -> Result<Option<PreparedCase>> {
        if !case.may_raise_cap {
            return Ok(None);
        }
        // With no number stated, a slow case draws few samples.
        let samples = self.scenario.samples.filter(|_| !case.program.is_exact);
        let blocks = samples.map_or(1, |samples| samples.div_ceil(BLOCK as u64));
        let capped_in = |case: &PreparedCase, block| {
            self.sampler
                .unfinished_in(&case.program, block, looping)
                .map(|unfinished| unfinished.capped)
        };

        let mut cap = case.usual_cap();
        while cap < MOST_STEPS {
            cap *= 10;
            let mut raised =
                self.compile(&Setup { raised_cap: Some(cap), ..case.changes.clone() })?;
            raised.is_slow = block == 0 || case.is_slow;
            let mut counts =
                (block..block + blocks.min(FEW_BLOCKS)).map(|block| capped_in(&raised, block));
            match counts.find(|count| !matches!(count, Ok(0))).transpose()? {
                None => return Ok(Some(raised)),
                Some(left) if cap == MOST_STEPS && block == 0 && blocks <= FEW_BLOCKS => {
                    return Ok((left < capped_in(case, block)?).then_some(raised));
                }
                Some(_) => {}
            }
        }
        Ok(None)
    }

    /// The case with a higher cap, if the usual one stops any of its first samples in a way that
    /// matters. Fails if the loop of a function that is asked about stops them all at any cap.
    pub(super) fn with_cap_for_first(&self, case: &PreparedCase) -> Result<Option<PreparedCase>> {
        let looping = case.looping_columns();
        let mut capped = usize::from(case.is_capped_at_once);
        if !looping.is_empty() && !case.program.is_exact {
            let rebuilt = case.rebuilt(self)?;
            capped = self
                .sampler
                .unfinished_in(rebuilt.as_ref().unwrap_or(&case.program), 0, &looping)?
                .capped;
        }
        if capped == 0 || !case.does_cap_matter() {
            return Ok(None);
        }
        match self.with_higher_cap(case, 0, &looping)? {
            None if capped == BLOCK => Err(self.cannot_be_met(case, true)),
            raised => Ok(raised),
        }
    }

    /// The case with a higher cap, if one is needed for any of its first `samples` samples.
    pub fn with_cap_for(&self, case: &PreparedCase, samples: u64) -> Result<Option<PreparedCase>> {
        let mut raised: Option<PreparedCase> = None;
        while raised.as_ref().unwrap_or(case).may_raise_cap {
            let case = raised.as_ref().unwrap_or(case);
            let looping = case.program.stoppable_columns(None);
            let query = |(id, column): (ColumnId, &Column)| {
                let of = Text::standalone("column", &column.name)
                    .with(Expr::column(id, &case.program.columns));
                Query::new(of, None, 2)
            };
            let columns =
                case.program.columns.iter().filter(|(_, own)| looping.contains(&own.name));
            let queries: Vec<Query> = columns.map(query).collect();
            let counts = self.sampler.sample(Job::alone(&case.program, &queries), 0..samples)?;
            let higher =
                counts.first_capped().map(|block| self.with_higher_cap(case, block, &looping));
            match higher.transpose()?.flatten() {
                Some(higher) => raised = Some(higher),
                None => break,
            }
        }
        Ok(raised)
    }
}

impl PreparedCase {
    /// The positions of the queries for whose sake a cap is raised. `check` counts only those of the
    /// results, and must give the verdicts that `run` does.
    pub(super) fn deciding_queries(&self) -> Range<usize> {
        0..if self.for_results > 0 { self.for_results } else { self.queries.len() }
    }

    /// Whether a sample that is stopped would leave any of the deciding queries in doubt.
    pub(super) fn does_cap_matter(&self) -> bool {
        let is_known = |query| self.program.prospects.fates(query).are_known();
        !self.queries[self.deciding_queries()].iter().all(is_known)
    }

    /// The derived columns that its queries rest on, and whose loops can stop a sample.
    pub(super) fn looping_columns(&self) -> Vec<String> {
        self.program.stoppable_columns(Some(&self.queries))
    }

    pub(super) fn raised_cap(&self) -> RaisedCap {
        RaisedCap { steps: self.usual_cap(), is_slow: self.is_slow }
    }
}

#[derive(Clone, Copy)]
pub struct RaisedCap {
    pub steps: u32,
    pub is_slow: bool,
}

/// What befell a sample that did not finish: what its model says, or the cap of a function's loop.
pub(super) fn stopping(of_model: Text, program: &Program) -> Text {
    let loops = program.loops();
    let stoppable = loops.iter().filter(|own| own.has_reachable_cap());
    let (of_functions, of_repeat): (Vec<_>, Vec<_>) =
        stoppable.partition(|own| own.function.is_some());
    let Some(first) = of_functions.first() else { return of_model };
    let names = of_functions.iter().filter_map(|own| own.function.as_ref()).unique();
    let names = first_few(&Vec::from_iter(names.map(|name| format!("`{name}`"))), 4);
    let cap = match of_functions.iter().map(|own| own.cap).all_equal_value() {
        Ok(cap) => format!("the `cap` of {} steps", count(cap.into())),
        Err(_) => "a `cap`".to_owned(),
    };
    let own = format!("were stopped at {cap}, in the loop of {names}");
    let has_other_cause = program.model().may_fail() || !of_repeat.is_empty();
    let value = if has_other_cause && !of_model.is_empty() {
        format!("{}, or {own}", of_model.value)
    } else {
        own
    };
    Text { value, place: first.place.clone() }
}
