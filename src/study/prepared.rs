//! One setup that has been compiled, and the queries to count in it.

use std::collections::HashMap;

use super::context::Context;
use crate::base::block::ColumnId;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::USUAL_CAP;
use crate::model::Provenance;
use crate::sampler::{Counts, Job, Pair, Program, Query};
use crate::scenario::{Fingerprint, Setup, View};
use crate::stats::Evidence;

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
    /// Whether it has a loop to which the scenario gives no cap.
    pub(super) may_raise_cap: bool,
    pub(super) failure: Failure,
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

    pub(super) fn evidence(&self, query: usize, counts: &Counts) -> Evidence {
        Evidence::new(counts, query, &self.queries[query], &self.program.prospects)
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
