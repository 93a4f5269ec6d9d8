//! Finding the figures that move one measure most.
//!
//! A game has thousands of figures, and few matter to any one measure. So they are changed in
//! groups, and only a group that disturbs the samples is split and looked into. The figures that
//! come out on top are then measured on fresh rolls, since picking the largest favours lucky ones.

use super::context::{CompiledMeasure, Context, PreparedCase};
use super::outcome::Outcome;
use super::parameter::{Parameter, ParameterKind};
use super::plan::{Plan, Purpose};
use crate::base::error::{Error, Result};
use crate::base::number::{count, json, without_noise};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::Statistic;
use crate::findings::{Effect, Findings, Found, ParameterEffect, Sensitivity};
use crate::model::{Choices, matches};
use crate::sampler::{Job, Sampler, Tallies};
use crate::scenario::{Question, Scenario, Setup, Variant};
use crate::stats::Estimate;

const STEP: f64 = 0.1;
const MOST_PROBES: usize = 3_000;
const SCREENING_SAMPLES: [u64; 3] = [1 << 17, 1 << 19, 1 << 21];

struct NumericParameter {
    parameter: Parameter,
    value: f64,
    is_whole: bool,
}

impl NumericParameter {
    /// Its value, changed by a share of itself. A whole number moves by at least one.
    fn moved(&self, share: f64) -> f64 {
        let step = self.value * share;
        match self.is_whole {
            true => self.value + step.abs().round().max(1.0).copysign(step),
            false => without_noise(self.value + step),
        }
    }

    /// What turns the effect of moving to `value` into that of a change of [`STEP`].
    fn scale(&self, value: f64) -> f64 {
        without_noise(STEP * (self.value / (value - self.value)).abs())
    }
}

/// `only` keeps the figures whose paths hold all its words. `most` of them are ranked.
pub fn sensitivity(
    context: Context,
    question: Question,
    only: &[String],
    most: usize,
) -> Result<Findings> {
    let scenario = Scenario { questions: vec![question.clone()], ..context.scenario.bare() };
    let on_other_rolls = Scenario { seed: !scenario.seed, ..scenario.clone() };
    let mut screen = Screen::new(
        Context { scenario: &on_other_rolls, ..context },
        &question.measure,
        context.sampler,
    )?;
    let mut dials = dials(&context, &screen.base)?;
    dials.retain(|dial| matches(&dial.parameter.path(), only));
    if dials.is_empty() {
        return Err(Error::new(match only {
            [] => "there is no figure to change".to_owned(),
            _ => format!(
                "no figure that can be changed has \"{}\" in its path",
                only.join("\" and \"")
            ),
        })
        .help("--only takes words from a path, and a figure that is zero has no tenth"));
    }
    let found = screen.search(&dials, most)?;

    let moves =
        found.iter().flat_map(|(dial, shares)| shares.iter().map(move |&share| (*dial, share)));
    let variant = |(dial, share): (&NumericParameter, f64)| {
        let name =
            dial.parameter.name.with(format!("{} = {}", dial.parameter.path(), dial.moved(share)));
        Ok(Variant { name, changes: dial.parameter.at(dial.moved(share))? })
    };
    let scenario = Scenario { variants: moves.map(variant).collect::<Result<_>>()?, ..scenario };
    let plan = Plan::new(Context { scenario: &scenario, ..context }, Purpose::Ask)?;
    let Outcome { basis, measured, mut warnings } = plan.run(context.sampler)?;

    // The base's answer comes first, and then one for each step, in the order of the variants.
    let mut answers = measured.answers.into_iter();
    let answer = answers.next().expect("the base has an answer");
    let mut figures = Vec::new();
    for (dial, shares) in &found {
        let path = dial.parameter.path();
        let mut figure = ParameterEffect { path, value: json(dial.value), less: None, more: None };
        for (&share, step) in shares.iter().zip(&mut answers) {
            let value = dial.moved(share);
            let effect =
                |difference| Effect { value: json(value), difference, scale: dial.scale(value) };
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
    let sensitivity = Sensitivity { answer, step: STEP, examined: dials.len(), figures, file };
    Ok(Findings { basis, found: Found::Sensitivity { sensitivity: sensitivity.into() }, warnings })
}

/// Every figure and fixed number of the request that is not zero.
fn dials(context: &Context, base: &PreparedCase) -> Result<Vec<NumericParameter>> {
    let parameter = |kind, name: &str| Parameter { kind, name: Text::standalone("figure", name) };
    let mut dials = Vec::new();
    for (key, given) in base.provenance.request.iter() {
        if let Some(value) = given.as_f64() {
            let parameter = parameter(ParameterKind::Request, key);
            let choices = parameter.choices(
                context,
                &Setup::default(),
                parameter.name.with(given.clone()),
            )?;
            dials.push(NumericParameter {
                parameter,
                value,
                is_whole: matches!(choices, Choices::Whole(_)),
            });
        }
    }
    for figure in context.inventory(&Setup::default())?.catalogue.amounts() {
        let value = figure.value.as_f64().unwrap_or(0.0);
        dials.push(NumericParameter {
            parameter: parameter(ParameterKind::Figure, &figure.path),
            value,
            is_whole: figure.is_whole(),
        });
    }
    dials.retain(|dial| dial.value != 0.0);
    Ok(dials)
}

struct Screen<'a> {
    context: Context<'a>,
    measure: &'a Text,
    sampler: &'a Sampler<'a>,
    base: PreparedCase,
    gauge: CompiledMeasure,
    estimate: Estimate,
    value: f64,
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
    fn new(context: Context<'a>, measure: &'a Text, sampler: &'a Sampler<'a>) -> Result<Self> {
        let mut base = context.prepare(&Setup::default())?;
        let gauge = base.gauge(measure)?;
        let (mut tallies, mut value) = ([Tallies::default()], None);
        // What is rare needs more samples to be seen to move.
        for samples in SCREENING_SAMPLES {
            sampler.tally(&[base.job()], tallies[0].samples..samples, &mut tallies)?;
            let estimate = base.read(gauge, &tallies[0], 0.01);
            value = estimate.value;
            let is_rare = gauge.statistic == Statistic::Chance && value < Some(0.01);
            if base.program.is_exact
                || estimate.samples > 10_000
                    && !(is_rare && estimate.interval.width() > 0.15 * value.unwrap_or(0.0))
            {
                break;
            }
        }
        let value =
            value.ok_or_else(|| measure.error("no sample meets this measure's condition"))?;
        let estimate = base.read(gauge, &tallies[0], 0.01);
        Ok(Self {
            context,
            measure,
            sampler,
            base,
            gauge,
            estimate,
            value,
            samples: tallies[0].samples,
            probes: 0,
        })
    }

    /// The figures with the largest effects, each with the shares by which it can be changed.
    fn search<'d>(
        &mut self,
        dials: &'d [NumericParameter],
        most: usize,
    ) -> Result<Vec<(&'d NumericParameter, Vec<f64>)>> {
        let can_stop_early = matches!(self.gauge.statistic, Statistic::Chance | Statistic::Mean);
        let (mut groups, mut found) =
            (vec![(f64::INFINITY, dials)], Vec::<(f64, &NumericParameter, Vec<f64>)>::new());
        while let Some((disturbance, group)) = groups.pop() {
            let bar = found.get(most - 1).filter(|_| can_stop_early).map_or(0.0, |last| last.0);
            if disturbance <= bar || self.probes >= MOST_PROBES {
                break;
            }
            for part in group.chunks(group.len().div_ceil(4)) {
                let trials = [self.trial(part, -STEP)?, self.trial(part, STEP)?];
                let [dial] = part else {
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
                let effects = taken()
                    .map(|(share, trial)| trial.effect.abs() * dial.scale(dial.moved(share)));
                let effect = effects.fold(0.0, f64::max);
                found.extend(
                    (effect > 0.0)
                        .then(|| (effect, dial, taken().map(|(share, _)| share).collect())),
                );
            }
            groups.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        Ok(found.into_iter().take(most).map(|(_, dial, shares)| (dial, shares)).collect())
    }

    /// `None` if the model refuses the change.
    fn trial(&mut self, dials: &[NumericParameter], share: f64) -> Result<Option<Trial>> {
        self.probes += 1;
        let mut changes = Setup::default();
        for (index, dial) in dials.iter().enumerate() {
            // Weights that all grew alike would cancel, so the steps within a group differ.
            let stretch = 1.0 + (index as f64 * 0.618).fract();
            let change = dial.parameter.at(dial.moved(share * stretch))?;
            changes.request.extend(change.request);
            changes.set.extend(change.set);
        }
        let prepared =
            self.context.prepare(&changes).and_then(|mut run| Ok((run.gauge(self.measure)?, run)));
        let Ok((gauge, mut run)) = prepared else {
            return Ok(None);
        };
        run.pair(&self.base.queries[self.gauge.query], gauge.query);
        let mut tallies = [Tallies::default(), Tallies::default()];
        self.sampler.progress.aim(&format!("Trial {}", self.probes), 0, 2 * self.samples);
        let jobs = [Job { queries: &[], ..self.base.job() }, run.job()];
        if self.sampler.tally(&jobs, 0..self.samples, &mut tallies).is_err() {
            return Ok(None);
        }

        let estimate = run.read(gauge, &tallies[1], 0.01);
        let Some(paired) = tallies[1].pairs.first() else {
            // With no samples to disturb, any effect of a group has to be looked into.
            let effect = estimate.exactly_less(&self.estimate).value;
            return Ok(effect.map(|effect| Trial {
                disturbance: if effect == 0.0 { 0.0 } else { f64::INFINITY },
                effect,
            }));
        };
        let strays = paired
            .alone
            .iter()
            .map(|alone| (alone.count as f64 * alone.squares_about(self.value)).sqrt());
        let moved = paired.moves[0].up + paired.moves[0].down + strays.sum::<f64>();
        Ok(estimate.value.map(|value| Trial {
            disturbance: moved / estimate.samples as f64,
            effect: value - self.value,
        }))
    }
}
