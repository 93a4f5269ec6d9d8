//! Finding the figures that move one measure most.
//!
//! A game has thousands of figures, and few matter to any one measure. So they are changed in
//! groups, and only a group that disturbs the samples is split and looked into. The figures that
//! come out on top are then measured on fresh rolls, since picking the largest favours lucky ones.

use super::knob::{Knob, Part};
use super::lab::{Gauge, Lab, Run};
use super::plan::{Plan, Purpose};
use crate::error::{Error, Result};
use crate::expr::Statistic;
use crate::games::{Choices, matches};
use crate::number::{count, json, without_noise};
use crate::report::{Effect, Findings, Lever, Sensitivity};
use crate::sampler::{Job, Sampler, Tallies};
use crate::scenario::{Question, Scenario, Setup, Variant};
use crate::source::Text;
use crate::stats::Estimate;

const STEP: f64 = 0.1;
const MOST_PROBES: usize = 3_000;
const SCREENING_SAMPLES: [u64; 3] = [1 << 17, 1 << 19, 1 << 21];

struct Dial {
    knob: Knob,
    value: f64,
    is_whole: bool,
}

impl Dial {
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
    lab: Lab,
    question: Question,
    only: &[String],
    most: usize,
    sampler: &Sampler,
) -> Result<Findings> {
    let scenario = Scenario { questions: vec![question.clone()], ..lab.scenario.bare() };
    let on_other_rolls = Scenario { seed: !scenario.seed, ..scenario.clone() };
    let mut screen =
        Screen::new(Lab { scenario: &on_other_rolls, ..lab }, &question.measure, sampler)?;
    let mut dials = dials(&lab, &screen.base)?;
    dials.retain(|dial| matches(&dial.knob.path(), only));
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
    let variant = |(dial, share): (&Dial, f64)| {
        let name = dial.knob.name.with(format!("{} = {}", dial.knob.path(), dial.moved(share)));
        Ok(Variant { name, changes: dial.knob.at(dial.moved(share))? })
    };
    let scenario = Scenario { variants: moves.map(variant).collect::<Result<_>>()?, ..scenario };
    let mut findings = Plan::new(Lab { scenario: &scenario, ..lab }, Purpose::Ask)?.run(sampler)?;

    let mut results = findings.results.split_off(1).into_iter();
    let mut lever = |(dial, shares): &(&Dial, Vec<f64>)| {
        let mut lever =
            Lever { path: dial.knob.path(), value: json(dial.value), less: None, more: None };
        for (&share, result) in shares.iter().zip(&mut results) {
            let value = dial.moved(share);
            let effect =
                result.difference.map(|change| Effect::new(json(value), change, dial.scale(value)));
            *if share < 0.0 { &mut lever.less } else { &mut lever.more } = effect;
        }
        lever
    };
    let mut figures: Vec<Lever> = found.iter().map(&mut lever).collect();
    figures.sort_by(|a, b| b.size().total_cmp(&a.size()));
    findings.warnings.extend((screen.probes >= MOST_PROBES).then(|| {
        format!(
            "The search stopped after {} trials, so a figure may be missing. --only narrows it.",
            count(MOST_PROBES as u64)
        )
    }));
    let sensitivity =
        Sensitivity { step: STEP, examined: dials.len(), figures, file: "sensitivity".to_owned() };
    Ok(Findings { variants: Vec::new(), sensitivity: Some(sensitivity), ..findings }
        .without_cases())
}

/// Every figure and fixed number of the request that is not zero.
fn dials(lab: &Lab, base: &Run) -> Result<Vec<Dial>> {
    let knob = |part, name: &str| Knob { part, name: Text::standalone("figure", name) };
    let mut dials = Vec::new();
    for (key, given) in base.provenance.request.iter() {
        if let Some(value) = given.as_f64() {
            let knob = knob(Part::Request, key);
            let choices = knob.choices(lab, &Setup::default(), knob.name.with(given.clone()))?;
            dials.push(Dial { knob, value, is_whole: matches!(choices, Choices::Whole(_)) });
        }
    }
    for figure in lab.inventory(&Setup::default())?.catalogue.amounts() {
        let value = figure.value.as_f64().unwrap_or(0.0);
        dials.push(Dial {
            knob: knob(Part::Figure, &figure.path),
            value,
            is_whole: figure.is_whole(),
        });
    }
    dials.retain(|dial| dial.value != 0.0);
    Ok(dials)
}

struct Screen<'a> {
    lab: Lab<'a>,
    measure: &'a Text,
    sampler: &'a Sampler<'a>,
    base: Run,
    gauge: Gauge,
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
    fn new(lab: Lab<'a>, measure: &'a Text, sampler: &'a Sampler<'a>) -> Result<Self> {
        let mut base = lab.run(&Setup::default())?;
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
            lab,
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
    fn search<'d>(&mut self, dials: &'d [Dial], most: usize) -> Result<Vec<(&'d Dial, Vec<f64>)>> {
        let can_stop_early = matches!(self.gauge.statistic, Statistic::Chance | Statistic::Mean);
        let (mut groups, mut found) =
            (vec![(f64::INFINITY, dials)], Vec::<(f64, &Dial, Vec<f64>)>::new());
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
    fn trial(&mut self, dials: &[Dial], share: f64) -> Result<Option<Trial>> {
        self.probes += 1;
        let mut changes = Setup::default();
        for (index, dial) in dials.iter().enumerate() {
            // Weights that all grew alike would cancel, so the steps within a group differ.
            let stretch = 1.0 + (index as f64 * 0.618).fract();
            let change = dial.knob.at(dial.moved(share * stretch))?;
            changes.request.extend(change.request);
            changes.set.extend(change.set);
        }
        let prepared =
            self.lab.run(&changes).and_then(|mut run| Ok((run.gauge(self.measure)?, run)));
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
