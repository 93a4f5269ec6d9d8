//! Sampling each of a survey's probes on both sides.

use serde::{Deserialize, Serialize};

use crate::base::block::BLOCK;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::base::threads::Threads;
use crate::findings::Change;
use crate::findings::digits::Unit;
use crate::model::Assumptions;
use crate::model::audit::{Auditor, Probe, Sides};
use crate::model::problem::Problem;
use crate::sampler::{Counts, Job, Sampler};
use crate::scenario::{RuleSet, Scenario, Setting, Setup};
use crate::stats::clopper_pearson;
use crate::study::comparison::{Compared, Focus};
use crate::study::context::Context;
use crate::study::prepared::PreparedCase;

/// The samples that all the probes share, and the fewest and the most for one.
const SHARED_SAMPLES: u64 = 2_500_000;
const USUAL_SAMPLES: std::ops::RangeInclusive<u64> = 20_000..=500_000;
/// A probe whose samples take many attempts gets fewer, but no fewer than this unless all fail.
const LEAST_SAMPLES: u64 = 8_000;
/// The first of the samples that say how costly a probe is. No result reads that far, so the number of
/// samples does not depend on any that are counted.
const PILOT: u64 = 1 << 40;

#[derive(Default, Serialize, Deserialize)]
pub struct Measurement {
    pub changes: Vec<Change>,
    /// The samples on each side. An enumeration has none.
    pub samples: u64,
    /// The share of samples that the mod makes fail, and that as a problem.
    pub failure: Option<(f64, Problem)>,
    pub assumptions: Assumptions,
    /// The rule set of each side that was run, with the mod's last.
    pub rules: Vec<RuleSet>,
    /// Why it could not be measured, in a sentence.
    pub refusal: Option<String>,
}

impl Measurement {
    /// Whether the request was refused, or all its samples failed.
    pub fn is_in_vain(&self) -> bool {
        self.refusal.is_some() || self.failure.as_ref().is_some_and(|(share, _)| *share == 1.0)
    }
}

/// A measurement for each probe. All their intervals hold together.
pub fn all(
    context: Context,
    auditor: &Auditor,
    sides: &Sides,
    probes: &[Probe],
) -> Result<Vec<Measurement>> {
    each(context, auditor, sides, &probes.iter().collect::<Vec<_>>(), true)
}

/// Only the failures, of those probes that may have any.
pub fn failures(
    context: Context,
    auditor: &Auditor,
    sides: &Sides,
    probes: &[Probe],
) -> Result<Vec<Measurement>> {
    let risky: Vec<&Probe> = probes.iter().filter(|probe| probe.if_failing.is_some()).collect();
    each(context, auditor, sides, &risky, false)
}

fn each(
    context: Context,
    auditor: &Auditor,
    sides: &Sides,
    probes: &[&Probe],
    wants_changes: bool,
) -> Result<Vec<Measurement>> {
    let (least, most) = (*USUAL_SAMPLES.start(), *USUAL_SAMPLES.end());
    let usual = match wants_changes {
        true => (SHARED_SAMPLES / probes.len().max(1) as u64).clamp(least, most),
        false => least,
    };
    let scenario =
        Scenario { setup: Setup::default(), columns: Vec::new(), ..context.scenario.bare() };
    let samples = scenario.samples.filter(|_| wants_changes);
    // The probes are many and small, so they are what the threads share.
    let alone = Sampler::new(Threads::default(), context.sampler.progress);
    let sampler = if probes.len() > 1 { &alone } else { context.sampler };
    let measurer = Measurer {
        context: Context { scenario: &scenario, definition: auditor.models[0], sampler, ..context },
        auditor,
        sides,
        usual,
        samples,
        alpha: (1.0 - scenario.confidence) / probes.len() as f64,
        wants_changes,
    };
    let sampled = probes.iter().filter(|probe| !probe.is_exact);
    let total =
        sampled.map(|probe| if probe.is_new { 1 } else { 2 } * samples.unwrap_or(usual)).sum();
    context.sampler.progress.aim("Sampling what the mod touches", 0, total);
    // Building a probe's models takes longer than sampling them, so workers hand over whole measurements.
    let all: Vec<usize> = (0..probes.len()).collect();
    let shared: Vec<usize> = all.iter().copied().filter(|&own| !probes[own].is_exact).collect();
    let recorded = context.sampler.share(&shared, |own| {
        Ok(serde_json::to_vec(&measurer.or_refusal(probes[own])?).unwrap_or_default())
    })?;
    let measurement = |own: &usize| {
        let known = recorded.get(own).and_then(|json| serde_json::from_slice(json).ok());
        known.map_or_else(|| measurer.or_refusal(probes[*own]), Ok)
    };
    context.loader.threads.map(&all, measurement).into_iter().collect()
}

struct Measurer<'a> {
    context: Context<'a>,
    auditor: &'a Auditor,
    sides: &'a Sides,
    usual: u64,
    /// The number of samples that was asked for.
    samples: Option<u64>,
    /// The chance of error for all the intervals of one probe.
    alpha: f64,
    wants_changes: bool,
}

impl Measurer<'_> {
    /// A mod can make a request impossible, which must not cost the rest of the audit.
    fn or_refusal(&self, probe: &Probe) -> Result<Measurement> {
        self.measure(probe).or_else(|error| {
            if error.is_cancelled() || error.is_limit() {
                return Err(error);
            }
            let refusal = format!("The request {}: {}.", probe.request.join(", "), error.message());
            Ok(Measurement { refusal: Some(refusal), ..Measurement::default() })
        })
    }

    fn measure(&self, probe: &Probe) -> Result<Measurement> {
        let mut after = self.compile(&self.sides.after, probe, true)?;
        let before = (!probe.is_new).then(|| self.compile(&self.sides.before, probe, false));
        let mut before = before.transpose()?;
        let samples = match self.samples {
            _ if probe.is_exact => 0,
            Some(samples) => samples,
            None if probe.model.name != self.context.definition.name => self.usual,
            None => self.affordable(before.iter_mut().chain([&mut after]))?,
        };

        let columns = [probe.causes.as_slice(), &probe.effects].concat();
        let focus = Focus::Only(if self.wants_changes { &columns } else { &[] });
        let compared = Compared::new(before.as_mut(), &mut after, focus);
        let jobs: Vec<Job> = before.iter().chain([&after]).map(PreparedCase::job).collect();
        let mut counts = vec![Counts::default(); jobs.len()];
        self.context.sampler.count(&jobs, 0..samples, &mut counts)?;
        let (own, base) = counts.split_last().expect("the mod's side is counted");
        let alpha = self.alpha / compared.intervals.max(1) as f64;
        let comparison = compared.compare(before.as_ref().zip(base.first()), (&after, own), alpha);

        let failed = [base.first().map(|own| own.totals().failed), Some(own.totals().failed)];
        Ok(Measurement {
            changes: comparison.changes,
            samples,
            failure: probe
                .if_failing
                .as_ref()
                .and_then(|problem| failure(problem, failed, samples)),
            assumptions: after.provenance.assumptions.clone(),
            rules: before
                .iter()
                .chain([&after])
                .map(|side| side.provenance.rules.clone())
                .collect(),
            refusal: None,
        })
    }

    /// A probe's rule set is that of the mod, and not of what it is compared with.
    fn compile(&self, side: &Setup, probe: &Probe, is_after: bool) -> Result<PreparedCase> {
        let mut setup = Setup { exact: Some(probe.is_exact), ..side.clone() };
        let earlier = probe.earlier_request.as_ref().filter(|_| !is_after);
        for text in earlier.unwrap_or(&probe.request) {
            let setting = Setting::parse(&Text::argument(text))?;
            match setting.value.as_str().filter(|_| *setting.key == "rules") {
                Some(rules) if is_after || self.sides.before.mods != self.sides.without.mods => {
                    setup.rules = Some(Text::argument(rules));
                }
                Some(_) => {}
                None => setup.request.push(setting),
            }
        }
        Context { definition: probe.model, ..self.context }.compile(&setup)
    }

    /// The usual number of samples, or fewer where each takes many attempts.
    fn affordable<'c>(&self, cases: impl Iterator<Item = &'c mut PreparedCase>) -> Result<u64> {
        /// A sample that failed has no value, and took about this many.
        const OF_FAILURE: f64 = 100.0;
        /// Counting a sample costs about as much as this many attempts.
        const OF_COUNTING: f64 = 2.0;
        let Some(column) = self.auditor.effort else { return Ok(self.usual) };
        let mut most = 1.0_f64;
        for case in cases {
            let measure =
                case.compile_measure(&self.context, &Text::argument(&format!("mean({column})")))?;
            let counts = self.context.sampler.sample(case.job(), PILOT..PILOT + BLOCK as u64)?;
            let mean = case.estimate(&measure, &counts, self.alpha).whole.value;
            let failed = counts.totals().failed as f64 / BLOCK as f64;
            if failed == 1.0 {
                return Ok(BLOCK as u64);
            }
            most = most.max(mean.unwrap_or(0.0) * (1.0 - failed) + OF_FAILURE * failed);
        }
        let share = (1.0 + OF_COUNTING) / (most + OF_COUNTING);
        Ok(((self.usual as f64 * share) as u64).max(LEAST_SAMPLES))
    }
}

/// The problem, if samples fail with the mod, and more often than chance explains without it.
fn failure(problem: &Problem, failed: [Option<u64>; 2], samples: u64) -> Option<(f64, Problem)> {
    let after = failed[1].filter(|&failed| failed > 0)?;
    // If both sides failed alike, each failure would be the mod's side's with a chance of a half.
    if failed[0].is_some_and(|before| clopper_pearson(after, after + before, 1e-3).low <= 0.5) {
        return None;
    }
    let share = after as f64 / samples as f64;
    let how_many = match share {
        1.0 => "All".to_owned(),
        0.995.. => "Nearly all".to_owned(),
        _ => format!("About {}", Unit::Share.significant(share, if share < 0.1 { 1 } else { 2 })),
    };
    Some((share, Problem { message: format!("{how_many} {}", problem.message), ..problem.clone() }))
}
