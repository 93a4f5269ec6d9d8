//! Turning a setup into something that can be sampled.

use std::sync::Arc;

use super::cap::stopping;
use super::prepared::{Failure, PreparedCase, QueryIndex};
use crate::base::block::BLOCK;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::expr::{Formula, Scope};
use crate::model::custom::Written;
use crate::model::{Built, Choices, Definition, GameLoader, Inventory, Prepared};
use crate::sampler::{ExactDistribution, Program, Prospects, Query, Sampler, Unfinished};
use crate::scenario::{Scenario, Setting, Setup, View};

/// A scenario's model, seed and columns, ready to take any setup.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub definition: &'static Definition,
    pub loader: &'a GameLoader,
    pub sampler: &'a Sampler<'a>,
}

impl<'a> Context<'a> {
    pub fn new(
        scenario: &'a Scenario,
        loader: &'a GameLoader,
        sampler: &'a Sampler<'a>,
    ) -> Result<Self> {
        Ok(Self { scenario, definition: crate::games::definition_of(scenario)?, loader, sampler })
    }

    /// Compiles the scenario's own setup with `changes` laid over it, and tries its first samples.
    /// A cap that stops any of them is raised.
    pub fn prepare(&self, changes: &Setup) -> Result<PreparedCase> {
        let prepared = self.tried(changes)?;
        let raised = if prepared.is_capped_at_once {
            self.with_higher_cap(&prepared, 0, &[])?
        } else {
            None
        };
        Ok(raised.unwrap_or(prepared))
    }

    /// Like [`prepare`](Self::prepare), but raises the cap only if it stops all of the first samples.
    pub(super) fn tried(&self, changes: &Setup) -> Result<PreparedCase> {
        let prepared = self.compile(changes)?;
        // For a slow model, a whole block would take longer than a rough answer's own samples.
        let samples = self.scenario.samples.filter(|_| self.scenario.is_rough);
        let rows = samples.map_or(BLOCK, |samples| samples.min(BLOCK as u64) as usize);
        let Unfinished { failed, capped } =
            self.sampler.unfinished_among(&prepared.program, 0, rows, &[])?;
        if failed + capped < rows {
            // An enumeration follows a loop past the usual cap by itself.
            let is_usual = changes.raised_cap.is_none() && !prepared.program.is_exact;
            return Ok(PreparedCase { is_capped_at_once: capped > 0 && is_usual, ..prepared });
        } else if let Some(raised) = self.with_higher_cap(&prepared, 0, &[])? {
            return Ok(raised);
        }
        let has_loop = prepared.program.loops().iter().any(|own| own.can_be_stopped());
        Err(self.cannot_be_met(&prepared, has_loop && failed == 0))
    }

    /// The error for a case of which the first samples all fail or are stopped. Finding that out on
    /// all the samples could take hours.
    pub(super) fn cannot_be_met(&self, case: &PreparedCase, is_in_loop: bool) -> Error {
        let what = case.failure.of_several(&count(BLOCK as u64));
        let mut error = Error::new(format!("this request cannot be met: the first {what}"));
        if is_in_loop {
            error = error.at(&case.failure.text.place);
        }
        if is_in_loop && self.scenario.setup.models().is_empty() {
            error = error.help("if the loop does end, only later, give it a higher `cap`");
        }
        error.after(&case.warnings)
    }

    /// Like [`prepare`](Self::prepare), but draws no sample to try the case.
    pub(super) fn compile(&self, changes: &Setup) -> Result<PreparedCase> {
        self.sampler.progress.checkpoint()?;
        let Prepared { built, provenance, warnings, fingerprint } =
            self.definition.prepare(&self.scenario.setup.under(changes), self.loader)?;
        let Built { model, mut columns, mut derived, charts, failure_text } = built;
        columns.group = provenance.group;
        columns.share_names(|names| self.loader.shared(names));
        if provenance.exact && model.recipe().is_none() {
            let error =
                Error::new(format!("{} cannot be worked out exactly", self.definition.name));
            return Err(error.help("huts and custom models can; leave out --exact to sample it"));
        }
        let of_model = derived.len();
        let written =
            Written { columns: &self.scenario.columns, description: &self.scenario.description };
        let mut lacking = Vec::new();
        for (name, text) in &self.scenario.columns {
            match written.declare(name, text, &mut columns) {
                Ok(formulas) => derived.extend(formulas),
                Err(error) if error.is_unknown_name() => {
                    lacking.push((name.value.clone(), error.after(&warnings)));
                }
                Err(error) => return Err(error.after(&warnings)),
            }
        }
        written.label(&mut columns, &Vec::from_iter(lacking.iter().map(|(name, _)| &**name)))?;
        // The model's charts show its own columns, even where the scenario's shadow them.
        let qualified = |chart: View| chart.rewritten(|text| columns.qualify(text));
        let mut charts: Vec<View> = charts.into_iter().map(qualified).collect();
        let is_wanted = |own: &Formula| self.writes_model() || columns[own.column].is_of_group;
        charts.extend(written.usual_charts(&derived[of_model..], &columns, is_wanted));

        let may_fail = model.may_fail();
        let program = Program {
            prospects: Prospects::new(&columns, &*model, &derived),
            model: Some(model),
            columns: Arc::new(columns),
            derived,
            seed: self.scenario.seed,
            is_exact: provenance.exact,
        };
        // A chart that nobody asked for must not keep a measure from its exact answer.
        if program.is_exact && !self.scenario.questions.is_empty() {
            charts.retain(|chart| match Scope::reading(&program.columns).compile(&chart.of) {
                Ok(of) => {
                    ExactDistribution::exists(&program, &Query::new(chart.of.with(of), None, 2))
                }
                Err(_) => true,
            });
        }
        let failure = Failure {
            text: stopping(failure_text, &program),
            samples_are: self.samples_are().to_owned(),
            is_of_group: program.columns.group.is_some(),
        };
        Ok(PreparedCase {
            may_raise_cap: program.loops().iter().any(|own| !own.is_cap_given),
            program,
            provenance,
            warnings,
            fingerprint,
            queries: Vec::new(),
            alike: QueryIndex::new(),
            pairs: Vec::new(),
            default_charts: charts,
            lacking,
            changes: changes.clone(),
            is_slow: false,
            is_capped_at_once: false,
            for_results: 0,
            may_fail,
            failure,
        })
    }

    /// Whether the scenario itself has the rules, and takes none from another.
    fn writes_model(&self) -> bool {
        self.definition.is_custom && self.scenario.setup.models().is_empty()
    }

    pub(super) fn samples_are(&self) -> &'a str {
        self.definition.samples_in(&self.scenario.setup)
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
