//! Finding the figures that move one measure most.
//!
//! A game has thousands of figures, and few matter to any one measure. So they are changed in
//! groups, and only a group that disturbs the samples is split and looked into. The figures that
//! come out on top are then measured on fresh rolls, since picking the largest favours lucky ones.

use super::context::Context;
use super::measure::{CompiledMeasure, why_no_value};
use super::optional;
use super::outcome::Outcome;
use super::parameter::{Parameter, ParameterKind};
use super::plan::{Plan, Purpose};
use super::prepared::PreparedCase;
use crate::base::error::{Error, Result};
use crate::base::number::{count, json, without_noise};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::{Quantity, Statistic};
use crate::findings::{Effect, Findings, Found, ParameterEffect, Sensitivity};
use crate::model::{Choices, matches};
use crate::sampler::{Counts, Job, Moments};
use crate::scenario::{Question, Scenario, Setup, Variant};
use crate::stats::Estimate;

const STEP: f64 = 0.1;
const MOST_PROBES: usize = 3_000;
const SCREENING_SAMPLES: [u64; 3] = [1 << 17, 1 << 19, 1 << 21];
/// The screening only chooses what to measure, so its intervals are never reported.
const SCREENING_ALPHA: f64 = 0.01;

struct NumericParameter {
    parameter: Parameter,
    value: f64,
    is_whole: bool,
}

impl NumericParameter {
    /// Its value, changed by a share of itself. A whole number moves by at least one.
    fn moved(&self, share: f64) -> f64 {
        let step = self.value * share;
        if self.is_whole {
            self.value + step.abs().round().max(1.0).copysign(step)
        } else {
            without_noise(self.value + step)
        }
    }

    /// What turns the effect of moving to `value` into that of a change of [`STEP`].
    fn scale(&self, value: f64) -> f64 {
        without_noise(STEP * (self.value / (value - self.value)).abs())
    }
}

/// Ranks the `most` figures that matter most, among those whose paths hold all the words of `only`.
pub fn sensitivity(
    context: Context,
    question: Question,
    only: &[String],
    most: usize,
) -> Result<Findings> {
    let scenario = Scenario { questions: vec![question.clone()], ..context.scenario.bare() };
    let on_other_rolls = Scenario { seed: !scenario.seed, ..scenario.clone() };
    let mut screen =
        Screen::new(Context { scenario: &on_other_rolls, ..context }, &question.measure)?;
    let mut candidates = numeric_parameters(&context, &screen.base)?;
    candidates.retain(|candidate| matches(&candidate.parameter.path(), only));
    if candidates.is_empty() {
        return Err(Error::new(match only {
            [] => "there is no figure to change".to_owned(),
            _ => format!(
                "no figure that can be changed has \"{}\" in its path",
                only.join("\" and \"")
            ),
        })
        .help("--only takes words from a path, and a figure that is zero has no tenth"));
    }
    let found = screen.search(&candidates, most)?;

    let moves = found
        .iter()
        .flat_map(|(candidate, shares)| shares.iter().map(move |&share| (*candidate, share)));
    let variant = |(candidate, share): (&NumericParameter, f64)| {
        let name = candidate.parameter.name.with(format!(
            "{} = {}",
            candidate.parameter.path(),
            candidate.moved(share)
        ));
        Ok(Variant { name, changes: candidate.parameter.at(candidate.moved(share))? })
    };
    let scenario = Scenario { variants: moves.map(variant).collect::<Result<_>>()?, ..scenario };
    let plan = Plan::new(Context { scenario: &scenario, ..context }, Purpose::Ask)?;
    let Outcome { basis, measured, mut warnings } = plan.run()?;

    // The base's answer comes first, and then one for each step, in the order of the variants.
    let mut answers = measured.answers.into_iter();
    let answer = answers.next().expect("the base has an answer");
    let mut figures = Vec::new();
    for (candidate, shares) in &found {
        let path = candidate.parameter.path();
        let mut figure =
            ParameterEffect { path, value: json(candidate.value), less: None, more: None };
        for (&share, step) in shares.iter().zip(&mut answers) {
            let value = candidate.moved(share);
            let effect = |difference| Effect {
                value: json(value),
                difference,
                scale: candidate.scale(value),
            };
            let side = if share < 0.0 { &mut figure.less } else { &mut figure.more };
            *side = step.difference.map(effect);
        }
        figures.push(figure);
    }
    figures.sort_by(|a, b| b.size().total_cmp(&a.size()));
    if screen.probes >= MOST_PROBES {
        let trials = count(MOST_PROBES as u64);
        let text = format!(
            "The search stopped after {trials} trials, so a figure may be missing. --only narrows it."
        );
        warnings.push(Warning::new(WarningKind::Search, text));
    }
    let file = "sensitivity".to_owned();
    let sensitivity = Sensitivity { answer, step: STEP, examined: candidates.len(), figures, file };
    Ok(Findings { basis, found: Found::Sensitivity { sensitivity: sensitivity.into() }, warnings })
}

/// Every figure and fixed number of the request that is not zero.
fn numeric_parameters(context: &Context, base: &PreparedCase) -> Result<Vec<NumericParameter>> {
    let parameter = |kind, name: &str| Parameter { kind, name: Text::standalone("figure", name) };
    let mut candidates = Vec::new();
    let mut request = Vec::new();
    for (key, given) in base.provenance.request.iter() {
        let items = (1..).zip(given.as_array().into_iter().flatten());
        let entries = items.map(|(position, item)| (format!("{key}.{position}"), item));
        let setup = &context.scenario.setup;
        request
            .extend(entries.filter(|(key, _)| context.definition.list_entry(key, setup).is_some()));
        request.push((key.clone(), given));
    }
    for (key, given) in request {
        if let Some(value) = given.as_f64() {
            let parameter = parameter(ParameterKind::Request, &key);
            let choices = parameter.choices(
                context,
                &Setup::default(),
                parameter.name.with(given.clone()),
            )?;
            candidates.push(NumericParameter {
                parameter,
                value,
                is_whole: matches!(choices, Choices::Whole(_)),
            });
        }
    }
    for figure in context.inventory(&Setup::default())?.catalogue.amounts() {
        let value = figure.value.as_f64().unwrap_or(0.0);
        candidates.push(NumericParameter {
            parameter: parameter(ParameterKind::Figure, &figure.path),
            value,
            is_whole: figure.is_whole(),
        });
    }
    candidates.retain(|candidate| candidate.value != 0.0);
    Ok(candidates)
}

/// The search for figures that matter, by group testing against one base.
struct Screen<'a> {
    context: Context<'a>,
    measure: &'a Text,
    base: PreparedCase,
    compiled: CompiledMeasure,
    estimate: Estimate,
    value: f64,
    /// The value of each of the measure's parts.
    part_values: Vec<f64>,
    samples: u64,
    probes: usize,
}

/// What changing some figures did.
#[derive(Clone, Copy)]
struct Trial {
    /// How far the samples moved on average, in either direction. No mean or chance moves further.
    disturbance: f64,
    effect: f64,
}

impl<'a> Screen<'a> {
    fn new(context: Context<'a>, measure: &'a Text) -> Result<Self> {
        let mut base = context.prepare(&Setup::default())?;
        let compiled = base.compile_measure(&context, measure)?;
        // What is rare needs more samples to be seen to move.
        let is_sure = |&(statistic, part): &(Statistic, Estimate)| {
            let Estimate { value, interval, samples, .. } = part;
            let is_rare = statistic == Statistic::Chance && value < Some(0.01);
            samples > 10_000 && !(is_rare && interval.width() > 0.15 * value.unwrap_or(0.0))
        };
        let is_enough = |counts: &Counts| {
            let estimates = base.estimate(&compiled, counts, SCREENING_ALPHA);
            estimates.parts.iter().all(is_sure) && !estimates.whole.may_be_undefined()
        };
        let counts = context.sampler.count_until(
            &context.scenario.title,
            base.job(),
            SCREENING_SAMPLES,
            is_enough,
        )?;
        let estimates = base.estimate(&compiled, &counts, SCREENING_ALPHA);
        let estimate = estimates.whole;
        let value = estimate.value.ok_or_else(|| measure.error(why_no_value(&estimate)))?;
        let part_values =
            estimates.parts.iter().map(|(_, part)| part.value.unwrap_or(0.0)).collect();
        Ok(Self {
            context,
            measure,
            base,
            compiled,
            estimate,
            value,
            part_values,
            samples: counts.samples(),
            probes: 0,
        })
    }

    /// The figures with the largest effects, each with the shares by which it can be changed.
    fn search<'d>(
        &mut self,
        candidates: &'d [NumericParameter],
        most: usize,
    ) -> Result<Vec<(&'d NumericParameter, Vec<f64>)>> {
        let can_stop_early =
            matches!(self.compiled.quantity, Quantity::Single(Statistic::Chance | Statistic::Mean));
        let mut groups = vec![(f64::INFINITY, candidates)];
        let mut found: Vec<(f64, &NumericParameter, Vec<f64>)> = Vec::new();
        while let Some((disturbance, group)) = groups.pop() {
            let bar = found.get(most - 1).filter(|_| can_stop_early).map_or(0.0, |last| last.0);
            if disturbance <= bar || self.probes >= MOST_PROBES {
                break;
            }
            for part in group.chunks(group.len().div_ceil(4)) {
                let trials = [self.trial(part, -STEP)?, self.trial(part, STEP)?];
                let [candidate] = part else {
                    // A group that the model refuses may still hold figures that it would take alone.
                    let disturbance = |trial: Option<Trial>| {
                        trial.map_or(f64::INFINITY, |trial| trial.disturbance)
                    };
                    groups.push((disturbance(trials[0]).max(disturbance(trials[1])), part));
                    continue;
                };
                let taken = || {
                    [-STEP, STEP]
                        .into_iter()
                        .zip(trials)
                        .filter_map(|(share, trial)| Some((share, trial?)))
                };
                let effects = taken().map(|(share, trial)| {
                    trial.effect.abs() * candidate.scale(candidate.moved(share))
                });
                let effect = effects.fold(0.0, f64::max);
                if effect > 0.0 {
                    found.push((effect, candidate, taken().map(|(share, _)| share).collect()));
                }
            }
            groups.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        Ok(found.into_iter().take(most).map(|(_, candidate, shares)| (candidate, shares)).collect())
    }

    /// Moves some figures by about `share`. It gives `None` if the model refuses the change.
    fn trial(&mut self, candidates: &[NumericParameter], share: f64) -> Result<Option<Trial>> {
        self.probes += 1;
        let mut changes = Setup::default();
        for (index, candidate) in candidates.iter().enumerate() {
            // Weights that all grew alike would cancel, so the steps within a group differ.
            let stretch = 1.0 + (index as f64 * 0.618).fract();
            let change = candidate.parameter.at(candidate.moved(share * stretch))?;
            changes.request.extend(change.request);
            changes.set.extend(change.set);
        }
        let outcome = self.context.prepare(&changes).and_then(|mut prepared| {
            Ok((prepared.compile_measure(&self.context, self.measure)?, prepared))
        });
        let Some((compiled, mut prepared)) = optional(outcome)? else {
            return Ok(None);
        };
        let pairs = prepared.pair_parts(&self.base.queries_of(&self.compiled), &compiled);
        let mut counts = [Counts::default(), Counts::default()];
        let sampler = self.context.sampler;
        sampler.aim(&prepared.program, &format!("Trial {}", self.probes), 0..2 * self.samples);
        let jobs = [Job { queries: &[], ..self.base.job() }, prepared.job()];
        if optional(sampler.count(&jobs, 0..self.samples, &mut counts))?.is_none() {
            return Ok(None);
        }

        let estimate = prepared.estimate(&compiled, &counts[1], SCREENING_ALPHA).whole;
        let paired: Option<Vec<_>> = pairs.iter().map(|&pair| counts[1].paired(pair)).collect();
        let Some(paired) = paired else {
            // With no samples to disturb, any effect of a group has to be looked into.
            let effect = estimate.exactly_less(&self.estimate).value;
            return Ok(effect.map(|effect| Trial {
                disturbance: if effect == 0.0 { 0.0 } else { f64::INFINITY },
                effect,
            }));
        };
        let moved = paired.iter().zip(&self.part_values).map(|(paired, &value)| {
            let stray = |alone: &Moments| (alone.count as f64 * alone.squares_about(value)).sqrt();
            paired.moves[0].up + paired.moves[0].down + paired.alone.iter().map(stray).sum::<f64>()
        });
        let moved = moved.sum::<f64>() / estimate.samples as f64;
        Ok(estimate.value.map(|value| {
            let effect = value - self.value;
            // A parameter in a measure's own arithmetic moves it without disturbing any sample.
            let disturbance =
                if compiled.single().is_some() { moved } else { moved.max(effect.abs()) };
            Trial { disturbance, effect }
        }))
    }
}
