//! Turning a setup into something that can be sampled.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::block::{BLOCK, ColumnId, Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::names::as_label;
use crate::base::number::count;
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::{Formula, Measure, Scope, Statistic, USUAL_CAP};
use crate::model::{Built, Choices, Definition, GameLoader, Inventory, Prepared, Provenance};
use crate::sampler::{
    Budget, ExactDistribution, Job, MOST_CELLS_EACH, Pair, Program, Prospects, Query, Sampler,
    Tallies, Tally,
};
use crate::scenario::{Scenario, Setting, Setup, View};
use crate::stats::{Estimate, Evidence, Stopped};
use crate::tables::Table;

const MOST_USUAL_CHARTS: usize = 8;

/// A scenario's model, seed and columns, ready to take any setup.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub definition: &'static Definition,
    pub loader: &'a GameLoader,
    pub sampler: &'a Sampler<'a>,
}

/// One setup's samples, and what to count in them.
pub struct PreparedCase {
    pub program: Program,
    pub provenance: Provenance,
    pub warnings: Vec<Warning>,
    pub(super) fingerprint: String,
    pub(super) queries: Vec<Query>,
    /// Their positions by column and bounds, so that finding one does not mean reading them all.
    alike: HashMap<(Option<ColumnId>, [u64; 2]), Vec<usize>>,
    /// Comparisons with the base.
    pub(super) pairs: Vec<Pair>,
    pub(super) default_charts: Vec<View>,
    /// The scenario's columns that name something which this run does not have.
    pub(super) lacking: Vec<(String, Error)>,
    /// What it was built from, with any cap that was raised, so that its model can be built again.
    pub(super) changes: Setup,
    /// Whether the cap had to be raised for the very first samples, which makes them all slow.
    pub(super) is_slow: bool,
    /// Whether the usual cap stops some of those samples.
    pub(super) is_capped_at_once: bool,
    /// How many of the queries, from the first, are for results.
    pub(super) for_results: usize,
    may_fail: bool,
    failure_text: Text,
    samples_are: &'static str,
}

/// A measure, as one run counts it.
#[derive(Clone, Copy)]
pub(super) struct CompiledMeasure {
    pub statistic: Statistic,
    pub query: usize,
}

impl<'a> Context<'a> {
    pub fn new(
        scenario: &'a Scenario,
        loader: &'a GameLoader,
        sampler: &'a Sampler<'a>,
    ) -> Result<Self> {
        Ok(Self { scenario, definition: crate::games::find(&scenario.model)?, loader, sampler })
    }

    /// `changes` are laid over the scenario's own setup. A cap that stops any of the first samples is raised.
    pub fn prepare(&self, changes: &Setup) -> Result<PreparedCase> {
        let run = self.tried(changes)?;
        let raised = if run.is_capped_at_once { self.with_higher_cap(&run, 0)? } else { None };
        Ok(raised.unwrap_or(run))
    }

    /// [`prepare`](Self::prepare), with the cap raised only if it stops all of the first samples.
    pub(super) fn tried(&self, changes: &Setup) -> Result<PreparedCase> {
        let run = self.compile(changes)?;
        let (failed, capped) = Sampler::unfinished_in(&run.program, 0)?;
        if failed + capped < BLOCK {
            // An enumeration follows a loop past the usual cap by itself.
            let is_usual = changes.raised_cap.is_none() && !run.program.is_exact;
            return Ok(PreparedCase { is_capped_at_once: capped > 0 && is_usual, ..run });
        } else if let Some(raised) = self.with_higher_cap(&run, 0)? {
            return Ok(raised);
        }
        // Finding that out on all the samples could take hours.
        let PreparedCase { samples_are, failure_text, warnings, .. } = run;
        let mut error = Error::new(format!(
            "this request cannot be met: the first 1,000 {samples_are} {}",
            *failure_text
        ));
        if self.definition.is_custom() {
            error = error
                .at(&failure_text.place)
                .help("if the loop does end, only later, give [repeat] a higher `cap`");
        }
        Err(error.after(&warnings))
    }

    /// [`prepare`](Self::prepare), with no sample drawn to try it.
    pub(super) fn compile(&self, changes: &Setup) -> Result<PreparedCase> {
        self.sampler.progress.checkpoint()?;
        let Prepared { built, provenance, warnings, fingerprint } =
            self.definition.prepare(&self.scenario.setup.under(changes), self.loader)?;
        let Built { model, mut columns, mut charts, failure_text } = built;
        columns.group = provenance.group;
        columns.share_names(|names| self.loader.shared(names));
        if provenance.exact && model.recipe().is_none() {
            let error =
                Error::new(format!("{} cannot be worked out exactly", self.definition.name));
            return Err(error.help("huts and custom models can; leave out --exact to sample it"));
        }
        let (mut derived, mut lacking) = (Vec::new(), Vec::new());
        for (name, text) in &self.scenario.columns {
            match derive(name, text, self.scenario, &mut columns) {
                Ok(column) => derived.push(column),
                Err(error) if error.is_unknown_name() => {
                    lacking.push((name.value.clone(), error.after(&warnings)));
                }
                Err(error) => return Err(error.after(&warnings)),
            }
        }
        // Those that no other column reads are what the scenario is after.
        let mut is_read = vec![false; columns.len()];
        derived.iter().for_each(|own| own.expr.mark_columns(&mut is_read));
        let is_result = |own: &&Formula| own.expr.as_constant().is_none() && !is_read[own.column.0];
        let results = derived
            .iter()
            .filter(is_result)
            .filter(|own| self.definition.is_custom() || columns[own.column].is_of_group);
        charts.extend(
            results
                .take(MOST_USUAL_CHARTS)
                .map(|own| View::of(own.expr.with(columns[own.column].name.clone()))),
        );

        let samples_are = match columns.group {
            Some(_) => "groups had members that",
            None => self.definition.samples_are,
        };
        let may_fail = model.may_fail();
        let program = Program {
            prospects: Prospects::new(&columns, &derived, &model.if_continued()),
            model: Some(model),
            columns: Arc::new(columns),
            derived,
            seed: self.scenario.seed,
            is_exact: provenance.exact,
        };
        Ok(PreparedCase {
            program,
            provenance,
            warnings,
            fingerprint,
            queries: Vec::new(),
            alike: HashMap::new(),
            pairs: Vec::new(),
            default_charts: charts,
            lacking,
            changes: changes.clone(),
            is_slow: false,
            is_capped_at_once: false,
            for_results: 0,
            may_fail,
            failure_text,
            samples_are,
        })
    }

    /// The most samples that are drawn unasked.
    pub(super) fn budget(&self) -> u64 {
        self.definition.budget / self.scenario.setup.group.unwrap_or(1) as u64
    }

    /// The change that a setting makes, whether its key is the rules, a request key or a figure.
    pub fn change(&self, Setting { key, value }: Setting) -> Result<Setup> {
        super::parameter::Parameter::parse(&key, self)?.turned_to(value)
    }

    pub(super) fn inventory(&self, changes: &Setup) -> Result<Inventory> {
        self.definition.inventory(&self.scenario.setup.under(changes), self.loader)
    }

    pub(super) fn choices(&self, changes: &Setup, probe: Setting) -> Result<Choices> {
        self.definition.choices(&self.scenario.setup.under(changes), probe, self.loader)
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

    /// The position of a new comparison between one of the base's queries and one of this run's.
    pub(super) fn pair(&mut self, base: &Query, own: usize) -> usize {
        self.pairs.push(Pair::new(base, &self.queries[own], self.may_fail));
        self.pairs.len() - 1
    }

    pub(super) fn gauge(&mut self, measure: &Text) -> Result<CompiledMeasure> {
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

    pub(super) fn read(&self, gauge: CompiledMeasure, tallies: &Tallies, alpha: f64) -> Estimate {
        if self.program.is_exact {
            return tallies.laws[gauge.query].estimate(gauge.statistic);
        }
        self.evidence(gauge.query, tallies).estimate(gauge.statistic, alpha)
    }

    pub(super) fn is_always_whole(&self, gauge: CompiledMeasure) -> bool {
        matches!(gauge.statistic, Statistic::Quantile(_) | Statistic::Min | Statistic::Max)
            && self.queries[gauge.query].of.ty == Type::Whole
    }

    /// Whether a sampled measure's guarantee takes the values to keep to what the cap allows.
    pub(super) fn rests_on_cap(&self, gauge: CompiledMeasure) -> bool {
        let (query, prospects) = (&self.queries[gauge.query], &self.program.prospects);
        matches!(gauge.statistic, Statistic::Mean | Statistic::Sd)
            && prospects.may_move(query)
            && !prospects.possible(&query.of).is_within(query.likely)
    }

    /// For a query that has no `by`.
    pub(super) fn evidence(&self, query: usize, tallies: &Tallies) -> Evidence {
        let (of, tally) = (&self.queries[query].of, &tallies.each[query]);
        let prospects = &self.program.prospects;
        let stopped = self.stopped_in(&self.queries[query], tally).first().copied().flatten();
        // Once any sample has reached the cap, so could one that meets the condition, though none did.
        let is_cap_passed =
            tallies.capped > 0 && stopped.is_none() && prospects.may_move(&self.queries[query]);
        let possible = prospects.possible(of);
        Evidence {
            group: Table::new(tally, of.ty != Type::Real).ungrouped(),
            bounds: if is_cap_passed { possible } else { self.queries[query].likely },
            possible,
            stopped,
        }
    }

    /// For each group, the samples that were stopped and could have ended in it. Empty if there were none.
    pub(super) fn stopped_in(&self, query: &Query, tally: &Tally) -> Vec<Option<Stopped>> {
        let prospects = &self.program.prospects;
        let stopped = tally.stopped.iter().map(|values| {
            (values.count > 0).then(|| Stopped {
                count: values.count,
                stood: values.mean,
                bounds: prospects.bounds_of(&query.of),
                is_placed: prospects.fates(query).are_placed(),
            })
        });
        stopped.collect()
    }

    /// The exact value of a measure that is being sampled, if the model has one within the budget.
    pub(super) fn enumerate(
        &self,
        context: &Context,
        gauge: CompiledMeasure,
        budget: Budget,
    ) -> Option<Estimate> {
        let rebuilt = self.rebuilt(context).ok()?;
        let program = rebuilt.as_ref().unwrap_or(&self.program);
        let law = ExactDistribution::of(program, &self.queries[gauge.query], budget).ok()?;
        Some(law.estimate(gauge.statistic))
    }

    /// Its program again, if its own has had its model put away.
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
        match self.provenance.request.keys().any(|key| is_about(key)) {
            true => error.help(
                "that is a request key, not a column; to compare its values, put it under [sweep]",
            ),
            false => error,
        }
        .after(&self.warnings)
    }

    pub(super) fn failure_of_one(&self) -> String {
        format!(
            "It is one of the {} that {}.",
            self.samples_are.replace("had members that", "with members"),
            *self.failure_text
        )
    }

    /// `if_capped` says what becomes of the samples that were stopped.
    pub fn unfinished_warnings(
        &self,
        failed: u64,
        capped: u64,
        samples: u64,
        if_capped: &str,
    ) -> Vec<Warning> {
        let fates = [(failed, "They are left out of every result."), (capped, if_capped)];
        let Self { samples_are, failure_text, .. } = self;
        let describe = |(number, fate)| {
            format!(
                "{} of {} {samples_are} {}. {fate}",
                count(number),
                count(samples),
                **failure_text
            )
        };
        fates
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(describe)
            .map(|text| Warning::new(WarningKind::Unfinished, text))
            .collect()
    }
}

fn derive(name: &Text, text: &Text, scenario: &Scenario, columns: &mut Columns) -> Result<Formula> {
    columns.make_way_for(name);
    columns.require_free(name)?;
    let expr = Scope::column(name, columns).compile(text).map_err(|error| {
        let is_later = |(other, _): &(Text, Text)| error.unknown_column() == Some(other.as_str());
        if scenario.columns.iter().any(is_later) {
            error.help("a column can use only those above it")
        } else {
            error
        }
    })?;
    if matches!(expr.ty, Type::Set(_)) {
        return Err(text
            .error("a derived column cannot be a set")
            .help("`has(traits, 'tough')` asks about one member"));
    }
    let (is_of_group, expr) = (expr.is_of_group(columns), text.with(expr));
    if is_of_group {
        expr.require_of_group(columns)?;
    }
    let column = columns.add(name, &as_label(name), expr.ty.clone(), expr.bounds);
    columns[column].is_of_group = is_of_group;
    if !columns.likely.is_empty() {
        columns.likely.push(expr.likely_bounds(columns));
    }
    Ok(Formula { column, what: format!("the column `{}`", name.value), expr })
}
