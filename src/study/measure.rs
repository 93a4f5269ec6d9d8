//! A measure in one case: what is counted for it, and what the counts come to.

use super::context::Context;
use super::optional;
use super::prepared::PreparedCase;
use crate::base::block::Type;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::{Arithmetic, Measure, Part, Quantity, Statistic};
use crate::sampler::{Budget, Counts, ExactDistribution, MOST_CELLS_EACH, Query};
use crate::scenario::CUSTOM_MODEL;
use crate::stats::{Caveat, Combination, Estimate, combined, combined_difference};

/// A measure, as one case counts it. Its parts are in the same order in every case.
#[derive(Clone)]
pub(super) struct CompiledMeasure {
    pub parts: Vec<CompiledPart>,
    pub quantity: Quantity,
    arithmetic: Option<Arithmetic>,
}

#[derive(Clone, Copy)]
pub(super) struct CompiledPart {
    pub statistic: Statistic,
    pub query: usize,
}

/// What a measure came to in one case.
pub(super) struct Estimates<'a> {
    measure: &'a CompiledMeasure,
    pub parts: Vec<(Statistic, Estimate)>,
    pub whole: Estimate,
}

impl CompiledMeasure {
    /// Its one statistic, unless it does arithmetic.
    pub fn single(&self) -> Option<CompiledPart> {
        self.arithmetic.is_none().then(|| self.parts[0])
    }

    /// The chance of error of each part, where that of the whole is `alpha`.
    fn share_of(&self, alpha: f64) -> f64 {
        alpha / self.parts.len() as f64
    }

    fn with(&self, estimates: Vec<Estimate>) -> Estimates<'_> {
        let parts: Vec<_> = self.parts.iter().map(|part| part.statistic).zip(estimates).collect();
        let whole = self.arithmetic.as_ref().map_or(parts[0].1, |own| combined(own, &parts));
        Estimates { measure: self, parts, whole }
    }
}

impl Estimates<'_> {
    fn combination(&self) -> Option<Combination<'_>> {
        let arithmetic = self.measure.arithmetic.as_ref()?;
        Some(Combination { arithmetic, parts: &self.parts, whole: &self.whole })
    }
}

impl Context<'_> {
    /// Whether there is neither a model nor a file to make the draws, so that measures make their own.
    pub(super) fn has_no_model(&self) -> bool {
        self.definition.name == CUSTOM_MODEL && self.scenario.setup.script.is_none()
    }
}

impl PreparedCase {
    pub(super) fn compile_measure(
        &mut self,
        context: &Context,
        text: &Text,
    ) -> Result<CompiledMeasure> {
        self.compile_measure_among(context, text, None)
    }

    /// Compiles a measure of only the samples that meet a condition, on top of any of its own.
    pub(super) fn compile_measure_among(
        &mut self,
        context: &Context,
        text: &Text,
        condition: Option<&Text>,
    ) -> Result<CompiledMeasure> {
        let may_draw = context.has_no_model();
        let compile = if may_draw { Measure::compile_with_draws } else { Measure::compile };
        let mut measure = compile(text, &self.program.columns)
            .map_err(|error| if may_draw { without_model(error) } else { self.explain(error) })?;
        if let Some(condition) = condition {
            measure
                .restrict(condition, &self.program.columns)
                .map_err(|error| self.explain(error))?;
        }
        let quantity = measure.quantity();
        let parts = measure.parts.into_iter().map(|part| self.compile_part(part, text)).collect();
        Ok(CompiledMeasure { parts, quantity, arithmetic: measure.arithmetic })
    }

    fn compile_part(&mut self, part: Part, measure: &Text) -> CompiledPart {
        let mut warn = |advice: &str| {
            let text = format!("In {}, {advice}", measure.value);
            self.warnings.push(Warning::new(WarningKind::Request, text));
        };
        if part.has_bar_for_or() {
            warn("the bar means \"given that\". For either one, write `or` in its place.");
        }
        if part.draws_in_condition {
            warn(
                "a draw after the bar is a roll of its own, and not the one before the bar. To \
                 use one roll in both, name it, as in -r \"roll=int(1, 6)\".",
            );
        }
        let Part { statistic, of, given, .. } = part;
        let needs_shape = matches!(statistic, Statistic::Sd | Statistic::Quantile(_));
        let query = self.count(Query {
            // Samples are counted once for a mean and the extremes, which an enumeration keeps apart.
            is_only_for_mean: self.program.is_exact && statistic == Statistic::Mean,
            ..Query::new(of, given, if needs_shape { MOST_CELLS_EACH } else { 2 })
        });
        CompiledPart { statistic, query }
    }

    /// Pairs each part of `own` with the base's query for it, and gives the positions of the pairs.
    pub(super) fn pair_parts(&mut self, base: &[Query], own: &CompiledMeasure) -> Vec<usize> {
        base.iter().zip(&own.parts).map(|(base, own)| self.pair(base, own.query)).collect()
    }

    pub(super) fn queries_of(&self, measure: &CompiledMeasure) -> Vec<Query> {
        measure.parts.iter().map(|part| self.queries[part.query].clone()).collect()
    }

    /// The intervals all hold but with a probability of at most `alpha`.
    pub(super) fn estimate<'m>(
        &self,
        measure: &'m CompiledMeasure,
        counts: &Counts,
        alpha: f64,
    ) -> Estimates<'m> {
        let alpha = measure.share_of(alpha);
        let of =
            |part: &CompiledPart| self.evidence(part.query, counts).estimate(part.statistic, alpha);
        measure.with(measure.parts.iter().map(of).collect())
    }

    /// This variant's difference from its base. `sides` has the base first, and `pairs` are the
    /// positions of the parts' pairs.
    pub(super) fn difference(
        &self,
        sides: [&Estimates; 2],
        pairs: &[usize],
        counts: &Counts,
        alpha: f64,
    ) -> Estimate {
        let alpha = sides[1].measure.share_of(alpha);
        let of = |(part, &pair): (usize, &usize)| {
            let estimates = sides.map(|side| &side.parts[part].1);
            counts.difference(sides[1].parts[part].0, estimates, &self.pairs, pair, alpha)
        };
        let changes: Vec<Estimate> = pairs.iter().enumerate().map(of).collect();
        match sides.map(Estimates::combination) {
            [Some(base), Some(variant)] => combined_difference([base, variant], &changes),
            _ => changes[0],
        }
    }

    pub(super) fn is_always_whole(&self, measure: &CompiledMeasure) -> bool {
        let is_whole = |position: usize| {
            let CompiledPart { statistic, query } = measure.parts[position];
            matches!(statistic, Statistic::Quantile(_) | Statistic::Min | Statistic::Max)
                && self.queries[query].of.ty == Type::Whole
        };
        measure.arithmetic.as_ref().map_or_else(|| is_whole(0), |own| own.is_whole(is_whole))
    }

    /// Whether a sampled part's guarantee takes the values to keep to what the cap allows.
    pub(super) fn rests_on_cap(&self, part: CompiledPart) -> bool {
        let query = &self.queries[part.query];
        let prospects = &self.program.prospects;
        matches!(part.statistic, Statistic::Mean | Statistic::Sd)
            && prospects.may_move(query)
            && !prospects.possible(&query.of).is_within(query.likely)
    }

    /// The exact value of a measure that is being sampled, if the model has one for each part within
    /// the budget.
    pub(super) fn enumerate(
        &self,
        context: &Context,
        measure: &CompiledMeasure,
        budget: Budget,
    ) -> Result<Option<Estimate>> {
        let Some(rebuilt) = optional(self.rebuilt(context))? else {
            return Ok(None);
        };
        let program = rebuilt.as_ref().unwrap_or(&self.program);
        let of = |part: &CompiledPart| {
            let is_only_for_mean = part.statistic == Statistic::Mean;
            let query = Query { is_only_for_mean, ..self.queries[part.query].clone() };
            let exact = ExactDistribution::of(program, &query, budget, context.sampler.progress)?;
            Ok(exact.estimate(part.statistic))
        };
        let parts = optional(measure.parts.iter().map(of).collect())?;
        Ok(parts.map(|parts| measure.with(parts).whole))
    }
}

/// What to tell someone who needs a value that an estimate lacks.
pub(super) fn why_no_value(estimate: &Estimate) -> &'static str {
    match estimate.caveat {
        Some(Caveat::ZeroDivisor) => "this measure's divisor cannot be told from zero",
        Some(Caveat::OutsideDomain) => {
            "a root, power or logarithm in this measure may have no value"
        }
        _ => "no sample meets this measure's condition",
    }
}

/// Says where a name can come from, when there is no model to have it.
fn without_model(error: Error) -> Error {
    let Some(name) = error.unknown_column().map(str::to_owned) else { return error };
    error
        .help("for a model's column, name the model first, as in: ask civ4.goody \"mean(gold)\"")
        .help(format!(
            "for a number or a roll of your own, add -r {name}=6 or -r \"{name}=int(1, 6)\""
        ))
}
