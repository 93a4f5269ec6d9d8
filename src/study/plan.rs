//! Checking a scenario against its model, and working out what to count.

use std::collections::HashMap;

use super::view::Shown;
use crate::block::{Columns, Type};
use crate::error::{Error, Result};
use crate::expr::{Measure, Scope, Statistic, is_identifier};
use crate::games::{Built, Definition, Library, Prepared, Provenance};
use crate::names::as_label;
use crate::sampler::{Derived, MOST_CELLS, Program, Query};
use crate::scenario::{Question, Scenario, Setup, Stated, Variant, View};
use crate::source::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Results and distributions.
    Report,
    /// The results that a report would have, without the work for its distributions.
    Check,
    /// Results of a scenario that has no distributions, and so shares its confidence with none.
    Ask,
}

/// A scenario in which every name and type has been checked.
pub struct Plan<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) definition: &'static Definition,
    pub(super) purpose: Purpose,
    /// The scenario's own, its variants', then one for each different way in which claims adjust it.
    pub(super) runs: Vec<Run>,
    pub(super) asked: Vec<Asked<'a>>,
    pub(super) shown: Vec<Shown>,
}

pub struct Run {
    pub program: Program,
    pub provenance: Provenance,
    pub warnings: Vec<String>,
    pub(super) mishap: String,
    pub(super) queries: Vec<Query>,
    default_charts: Vec<View>,
}

pub(super) struct Asked<'a> {
    pub question: &'a Question,
    pub run: usize,
    pub query: usize,
    pub statistic: Statistic,
    pub stated: Option<Stated>,
    /// What the measured values are, for an axis.
    pub label: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn new(scenario: &'a Scenario, purpose: Purpose, library: &Library) -> Result<Self> {
        let definition = Definition::find(&scenario.model)?;
        let prepare = |setup: &Setup| Run::new(scenario, definition.prepare(setup, library)?);
        let mut plan = Self {
            scenario,
            definition,
            purpose,
            runs: vec![prepare(&scenario.setup)?],
            asked: Vec::new(),
            shown: Vec::new(),
        };
        for Variant { name, changes } in &scenario.variants {
            plan.runs.push(
                prepare(&scenario.setup.under(changes)).map_err(|error| error.at(&name.place))?,
            );
        }

        let mut run_of = HashMap::from([(scenario.setup.fingerprint(), 0)]);
        for question in &scenario.questions {
            let setup = scenario.setup.under(
                question.claim.as_ref().map_or(&Setup::default(), |claim| &claim.adjustments),
            );
            let run = *run_of.entry(setup.fingerprint()).or_insert(plan.runs.len());
            if run == plan.runs.len() {
                plan.runs.push(prepare(&setup).map_err(|error| error.at(&question.measure.place))?);
            }
            plan.ask(question, run)?;
        }
        for run in 1..=scenario.variants.len() {
            let mut measures =
                scenario.questions.iter().filter(|question| question.claim.is_none());
            measures.try_for_each(|question| plan.ask(question, run))?;
        }

        let for_results: Vec<usize> = plan.runs.iter().map(|run| run.queries.len()).collect();
        if purpose != Purpose::Ask {
            plan.show()?;
        }
        let queries = plan.runs.iter().flat_map(|run| &run.queries);
        if queries.map(|query| query.groups() * query.cells()).sum::<usize>() > MOST_CELLS {
            return Err(Error::new("this scenario's distributions need more than the limit of 4,000,000 cells")
                .help("ask for fewer quantiles and charts of real numbers, or split `by` a column with fewer values"));
        }
        if purpose == Purpose::Check {
            plan.runs
                .iter_mut()
                .zip(for_results)
                .for_each(|(run, kept)| run.queries.truncate(kept));
            plan.shown.clear();
        }
        Ok(plan)
    }

    fn ask(&mut self, question: &'a Question, run: usize) -> Result<()> {
        let columns = &self.runs[run].program.columns;
        let Measure { statistic, of, given } = Measure::compile(&question.measure, columns)
            .map_err(|error| self.explain(error, run))?;
        let stated = question
            .claim
            .as_ref()
            .map(|claim| Stated::parse(&claim.is, claim.within.as_ref(), statistic))
            .transpose()?;
        let label = of.as_column().map(|column| columns[column].label.clone());
        let needs_shape = matches!(statistic, Statistic::Sd | Statistic::Quantile(_));
        let query = self.runs[run].count(Query { of, filter: given, by: None, needs_shape });
        self.asked.push(Asked { question, run, query, statistic, stated, label });
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        let Scenario { charts, tables, variants, .. } = self.scenario;
        let charts =
            if charts.is_empty() { self.base().default_charts.clone() } else { charts.clone() };
        for (view, is_chart) in charts
            .into_iter()
            .map(|view| (view, true))
            .chain(tables.iter().map(|view| (view.clone(), false)))
        {
            let is_by_variant = view.by.as_ref().is_some_and(|by| by.trim() == "variant");
            let names = [&self.scenario.base_name]
                .into_iter()
                .chain(variants.iter().map(|variant| &variant.name.value));
            let shown = match is_by_variant {
                true => Shown::of_variants(view, is_chart, names.zip(&mut self.runs)),
                false => Shown::new(view, is_chart, &mut self.runs[0]),
            };
            self.shown.push(shown.map_err(|error| self.explain(error, 0))?);
        }
        Ok(())
    }

    /// Adds what only the whole scenario knows about a name that a run lacks.
    fn explain(&self, error: Error, run: usize) -> Error {
        let error = error.after(&self.runs[run].warnings);
        let is_request_key = self
            .definition
            .request
            .iter()
            .any(|key| error.message() == format!("unknown column `{}`", key.name));
        match self.variant_name(run) {
            _ if is_request_key => error.help("that is a request key, not a column; to compare its values, add a [[variant]] for each"),
            Some(name) => error.help(format!("the variant \"{name}\" does not have it")),
            None => error,
        }
    }

    /// `None` for the scenario's own run, and for a claim's.
    pub(super) fn variant_name(&self, run: usize) -> Option<&str> {
        Some(&self.scenario.variants.get(run.checked_sub(1)?)?.name)
    }

    pub fn base(&self) -> &Run {
        &self.runs[0]
    }
}

impl Run {
    fn new(
        scenario: &Scenario,
        Prepared { built, provenance, warnings }: Prepared,
    ) -> Result<Self> {
        let Built { model, mut columns, charts, mishap } = built;
        let derived =
            scenario.columns.iter().map(|(name, text)| derive(name, text, scenario, &mut columns));
        let derived = derived.collect::<Result<_>>().map_err(|error| error.after(&warnings))?;
        let program = Program { model, columns, derived, seed: scenario.seed };
        Ok(Self {
            program,
            provenance,
            warnings,
            mishap,
            queries: Vec::new(),
            default_charts: charts,
        })
    }

    /// The position of a query, which is added unless the same is already being counted.
    pub(super) fn count(&mut self, query: Query) -> usize {
        let known = self.queries.iter().position(|other| other.is_same(&query));
        known.unwrap_or_else(|| {
            self.queries.push(query);
            self.queries.len() - 1
        })
    }
}

fn derive(name: &Text, text: &Text, scenario: &Scenario, columns: &mut Columns) -> Result<Derived> {
    if !is_identifier(name) {
        let error = name.error(format!("`{}` cannot be a column's name", name.value));
        return Err(
            error.help("a name has letters, digits and underscores, and starts with a letter")
        );
    } else if ["sample", "variant"].contains(&name.as_str())
        || columns.iter().any(|(_, column)| column.name == name.value)
    {
        return Err(name.error(format!("there is already a column called `{}`", name.value)));
    }
    let expr = Scope::column(name, columns).compile(text).map_err(|error| {
        let is_later = |(other, _): &(Text, Text)| {
            error.message() == format!("unknown column `{}`", other.value)
        };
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
    Ok(Derived {
        column: columns.add(name, &as_label(name), expr.ty.clone(), expr.bounds),
        expr: text.with(expr),
    })
}
