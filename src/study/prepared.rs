//! One setup that has been compiled, and the queries to count in it.

use std::collections::HashMap;

use super::context::Context;
use super::optional;
use crate::base::block::{ColumnId, Type};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::{Measure, Statistic, USUAL_CAP};
use crate::model::Provenance;
use crate::sampler::{
    Budget, Counts, ExactDistribution, Job, MOST_CELLS_EACH, Pair, Program, Query,
};
use crate::scenario::{Fingerprint, Setup, View};
use crate::stats::{Estimate, Evidence};

/// The positions of queries by column and bounds, so that finding one does not mean reading them all.
pub(super) type QueryIndex = HashMap<(Option<ColumnId>, [u64; 2]), Vec<usize>>;

/// One setup's samples, and what to count in them.
pub struct PreparedCase {
    pub program: Program,
    pub provenance: Provenance,
    pub warnings: Vec<Warning>,
    pub(super) fingerprint: Fingerprint,
    pub(super) queries: Vec<Query>,
    pub(super) alike: QueryIndex,
    /// Comparisons with the base.
    pub(super) pairs: Vec<Pair>,
    pub(super) default_charts: Vec<View>,
    /// The scenario's columns that name something which this case does not have.
    pub(super) lacking: Vec<(String, Error)>,
    /// What it was built from, with any cap that was raised, so that its model can be built again.
    pub(super) changes: Setup,
    /// Whether the cap had to be raised for the very first samples, which makes them all slow.
    pub(super) is_slow: bool,
    /// Whether the usual cap stops some of those samples.
    pub(super) is_capped_at_once: bool,
    /// How many of the queries, from the first, are for results.
    pub(super) for_results: usize,
    pub(super) may_fail: bool,
    pub(super) failure: Failure,
}

/// A measure, as one case counts it.
#[derive(Clone, Copy)]
pub(super) struct CompiledMeasure {
    pub statistic: Statistic,
    pub query: usize,
}

/// How to say that samples failed or were stopped.
pub(super) struct Failure {
    /// What happened to them, in the model's words.
    pub text: Text,
    pub samples_are: String,
    pub is_of_group: bool,
}

impl Failure {
    pub fn of_several(&self, how_many: &str) -> String {
        let subject = if self.is_of_group { "groups had members that" } else { &self.samples_are };
        format!("{how_many} {subject} {}", *self.text)
    }

    pub fn of_one(&self) -> String {
        let samples = if self.is_of_group { "groups with members" } else { &self.samples_are };
        format!("It is one of the {samples} that {}.", *self.text)
    }
}

impl PreparedCase {
    /// The position of a query, which is added unless the same is already being counted.
    pub(super) fn count(&mut self, mut query: Query) -> usize {
        let likely = query.of.likely_bounds(&self.program.columns);
        query.likely = self.program.prospects.for_mean(&query.of, likely);
        let alike = self
            .alike
            .entry((
                query.of.as_column(),
                [query.of.bounds.low, query.of.bounds.high].map(f64::to_bits),
            ))
            .or_default();
        let known = alike
            .iter()
            .copied()
            .find(|&other| self.queries.get(other).is_some_and(|other| other.is_same(&query)));
        known.unwrap_or_else(|| {
            alike.push(self.queries.len());
            self.queries.push(query);
            self.queries.len() - 1
        })
    }

    /// The position of a new comparison between one of the base's queries and one of this case's.
    pub(super) fn pair(&mut self, base: &Query, own: usize) -> usize {
        self.pairs.push(Pair::new(base, &self.queries[own], self.may_fail));
        self.pairs.len() - 1
    }

    pub(super) fn compile_measure(&mut self, measure: &Text) -> Result<CompiledMeasure> {
        let compiled = Measure::compile(measure, &self.program.columns)
            .map_err(|error| self.explain(error))?;
        if compiled.has_bar_for_or() {
            let text = format!(
                "In {}, the bar means \"given that\". For either one, write `or` in its place.",
                measure.value
            );
            self.warnings.push(Warning::new(WarningKind::Request, text));
        }
        let Measure { statistic, of, given } = compiled;
        let needs_shape = matches!(statistic, Statistic::Sd | Statistic::Quantile(_));
        let query =
            self.count(Query::new(of, given, if needs_shape { MOST_CELLS_EACH } else { 2 }));
        Ok(CompiledMeasure { statistic, query })
    }

    pub(super) fn evidence(&self, query: usize, counts: &Counts) -> Evidence {
        Evidence::new(counts, query, &self.queries[query], &self.program.prospects)
    }

    pub(super) fn estimate(
        &self,
        measure: CompiledMeasure,
        counts: &Counts,
        alpha: f64,
    ) -> Estimate {
        self.evidence(measure.query, counts).estimate(measure.statistic, alpha)
    }

    pub(super) fn is_always_whole(&self, measure: CompiledMeasure) -> bool {
        matches!(measure.statistic, Statistic::Quantile(_) | Statistic::Min | Statistic::Max)
            && self.queries[measure.query].of.ty == Type::Whole
    }

    /// Whether a sampled measure's guarantee takes the values to keep to what the cap allows.
    pub(super) fn rests_on_cap(&self, measure: CompiledMeasure) -> bool {
        let query = &self.queries[measure.query];
        let prospects = &self.program.prospects;
        matches!(measure.statistic, Statistic::Mean | Statistic::Sd)
            && prospects.may_move(query)
            && !prospects.possible(&query.of).is_within(query.likely)
    }

    /// The exact value of a measure that is being sampled, if the model has one within the budget.
    pub(super) fn enumerate(
        &self,
        context: &Context,
        measure: CompiledMeasure,
        budget: Budget,
    ) -> Result<Option<Estimate>> {
        let Some(rebuilt) = optional(self.rebuilt(context))? else {
            return Ok(None);
        };
        let program = rebuilt.as_ref().unwrap_or(&self.program);
        let query = &self.queries[measure.query];
        let exact =
            optional(ExactDistribution::of(program, query, budget, context.sampler.progress))?;
        Ok(exact.map(|exact| exact.estimate(measure.statistic)))
    }

    /// Its program compiled again, if its own model was dropped to save memory.
    pub(super) fn rebuilt(&self, context: &Context) -> Result<Option<Program>> {
        match self.program.model {
            Some(_) => Ok(None),
            None => Ok(Some(context.compile(&self.changes)?.program)),
        }
    }

    /// The cap of a loop that gives none.
    pub(super) fn usual_cap(&self) -> u32 {
        self.changes.raised_cap.unwrap_or(USUAL_CAP)
    }

    pub(super) fn job(&self) -> Job<'_> {
        Job { program: &self.program, queries: &self.queries, pairs: &self.pairs }
    }

    /// Traces a name that an expression lacks back to its cause.
    pub(super) fn explain(&self, error: Error) -> Error {
        let is_about = |name: &str| error.unknown_column() == Some(name);
        if let Some((_, cause)) = self.lacking.iter().find(|(name, _)| is_about(name)) {
            return cause.clone();
        }
        let is_request_key = self.provenance.request.keys().any(|key| is_about(key));
        let error = error.after(&self.warnings);
        if is_request_key {
            error.help(
                "that is a request key, not a column; to compare its values, put it under [sweep]",
            )
        } else {
            error
        }
    }

    /// The warnings about samples that failed or were stopped. `if_capped` says
    /// what becomes of the latter.
    pub fn unfinished_warnings(
        &self,
        failed: u64,
        capped: u64,
        samples: u64,
        if_capped: &str,
    ) -> Vec<Warning> {
        let fates = [(failed, "They are left out of every result."), (capped, if_capped)];
        let describe = |(number, fate)| {
            let what = self.failure.of_several(&format!("{} of {}", count(number), count(samples)));
            format!("{what}. {fate}")
        };
        fates
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(describe)
            .map(|text| Warning::new(WarningKind::Unfinished, text))
            .collect()
    }
}
