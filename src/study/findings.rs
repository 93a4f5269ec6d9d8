//! Putting what was sampled into the form that reports read.

use indexmap::IndexSet;

use super::cases::Case;
use super::distribution::distribution;
use super::plan::{Asked, Plan};
use super::reading::Reading;
use super::run::{Alphas, Sampled};
use super::view::{Part, Shown};
use crate::expr::Statistic;
use crate::games::Provenance;
use crate::number::count;
use crate::report::{Finding, Findings, Judgement, Unit, Variant, settings};
use crate::sampler::{Stop, Witnesses};
use crate::scenario::{Band, Stated, Verdict};
use crate::stats::{Estimate, Method, Odds, samples_needed};

/// Of the warnings that are about one point of a sweep.
const MOST_WARNINGS: usize = 8;
const STOPPED_IN_RESULTS: &str =
    "They could have ended any way, and every interval allows for that.";

impl Plan<'_> {
    /// The scenario's particulars, with no results.
    pub fn blank_findings(&self) -> Findings {
        let (lab, own) = (self.cases.lab, &self.cases[self.cases.reference(0)]);
        let samples = if own.program.is_exact { 0 } else { self.looks(&[own], false)[0] };
        let script = lab.scenario.setup.script.iter();
        let columns = lab
            .scenario
            .columns
            .iter()
            .map(|(name, text)| (name.value.clone(), text.value.clone()));
        Findings {
            title: lab.scenario.title.clone(),
            filing: lab.scenario.filing.clone(),
            model: lab.definition.name,
            seed: lab.scenario.seed,
            samples,
            failed: 0,
            capped: 0,
            confidence: lab.scenario.confidence,
            provenance: own.provenance.clone(),
            repeat: script.flat_map(|script| script.lines(own.usual_cap())).collect(),
            columns: columns.collect(),
            variants: Vec::new(),
            sweep: Vec::new(),
            results: Vec::new(),
            distributions: Vec::new(),
            plots: Vec::new(),
            comparisons: Vec::new(),
            sensitivity: None,
            tuned: None,
            explained: None,
            observed: None,
            rerun: Default::default(),
            warnings: own.warnings.clone(),
            claims_warnings: Vec::new(),
            files: Vec::new(),
            samples_are: lab.definition.samples_are,
            base_name: lab.scenario.base_name.clone(),
            dimensions: self.cases.dimensions(),
            samples_at_points: samples,
        }
    }

    pub(super) fn findings(&self, sampled: Sampled, alphas: &Alphas) -> Findings {
        let counted = |shown: &Shown| -> Vec<_> {
            let counted = |&Part { case, query, .. }| {
                (&self.cases[case].queries[query], &sampled.tallies[&(case, query)])
            };
            shown.parts.iter().map(counted).collect()
        };
        let queries = self.shown.iter().flat_map(counted);
        let cells: usize = queries.map(|(query, _)| query.groups() * query.cells()).sum();
        let alpha = alphas.tables / (cells * sampled.most_looks) as f64;

        let (blank, lab) = (self.blank_findings(), self.cases.lab);
        let first = |variant: usize| {
            let totals = sampled
                .totals
                .iter()
                .filter(|(case, _)| !self.cases.cohorts[case.cohort].is_adjusted());
            totals.clone().find(|(case, _)| case.variant == variant).map(|(_, totals)| totals)
        };
        let variant = |variant: usize| Variant {
            name: self.cases.variant_name(variant).to_owned(),
            failed: first(variant).map_or(0, |totals| totals.failed),
            capped: first(variant).map_or(0, |totals| totals.capped),
            provenance: self.provenance(variant),
        };
        let at_points = self.cases.grid().into_iter().filter_map(|case| sampled.totals.get(&case));
        let finding = |(position, asked)| self.finding(asked, sampled.readings.get(&position));
        let (warnings, claims_warnings) = self.warnings(&sampled);
        Findings {
            samples: first(0).map_or(blank.samples, |totals| totals.samples),
            failed: first(0).map_or(0, |totals| totals.failed),
            capped: first(0).map_or(0, |totals| totals.capped),
            variants: (1..self.cases.variants()).map(variant).collect(),
            provenance: self.provenance(0),
            sweep: self.cases.sweep.keys(),
            samples_at_points: at_points
                .map(|totals| totals.samples)
                .min()
                .unwrap_or(blank.samples),
            results: self.asked.iter().enumerate().map(finding).collect(),
            distributions: self
                .shown
                .iter()
                .map(|shown| {
                    distribution(shown, &counted(shown), alpha, lab.definition.samples_are)
                })
                .collect(),
            plots: self.plotted.iter().map(|plotted| plotted.plot(&self.questions)).collect(),
            warnings,
            claims_warnings,
            comparisons: sampled.comparisons.into_values().collect(),
            ..blank
        }
        .with_file_names()
    }

    /// A variant's own, with what its runs along the sweep share.
    fn provenance(&self, variant: usize) -> Provenance {
        let cases = self.cases.grid().into_iter().filter(|case| case.variant == variant);
        let points = cases.filter_map(|case| Some(&self.cases.get(case).ok()?.provenance));
        self.cases[self.cases.reference(variant)].provenance.clone().with_points(points)
    }

    /// All of them, and again those that are about one claim's own run, each with its question.
    fn warnings(&self, sampled: &Sampled) -> (Vec<String>, Vec<(usize, String)>) {
        let (mut warnings, mut at_points) = (IndexSet::new(), Vec::new());
        let mut of_own_runs = Vec::new();
        warnings.extend(self.cases[self.cases.reference(0)].warnings.iter().cloned());
        for (&case, totals) in &sampled.totals {
            let run = &self.cases[case];
            let mut own = run.warnings.clone();
            let mishaps = run
                .mishaps(totals.failed, totals.capped, totals.samples, STOPPED_IN_RESULTS)
                .into_iter()
                .chain(totals.stop.and_then(stop_warning));
            match self.describe(case) {
                Some(which) => {
                    at_points.extend(mishaps.map(|mishap| format!("With {which}: {mishap}")))
                }
                None => own.extend(mishaps),
            }
            let is_adjusted = self.cases.cohorts[case.cohort].is_adjusted();
            let claims: Vec<_> = (self.asked.iter())
                .filter(|asked| is_adjusted && asked.case == case)
                .filter_map(|asked| {
                    Some((asked.question, self.questions[asked.question].claim.as_ref()?))
                })
                .collect();
            match claims.is_empty() {
                true => warnings.extend(own),
                false => of_own_runs.extend(claims.into_iter().map(|claim| (claim, own.clone()))),
            }
        }
        let mut of_claims = Vec::new();
        for ((question, claim), own) in of_own_runs {
            let new = own.iter().filter(|warning| !warnings.contains(*warning));
            of_claims.extend(new.map(|text| (question, format!("For \"{}\": {text}", claim.says))));
        }
        warnings.extend(of_claims.iter().map(|(_, warning)| warning.clone()));
        // A name that one variant lacks is plain to see. Any other cause of a blank is not.
        for case in self.cases.grid() {
            if let Some(error) = self.cases.get(case).err().filter(|error| !error.is_unknown_name())
            {
                let which = self.describe(case).unwrap_or_default();
                at_points.push(format!("With {which} there is no result: {}.", error.message()));
            }
        }
        let more = at_points.len().saturating_sub(MOST_WARNINGS);
        warnings.extend(at_points.into_iter().take(MOST_WARNINGS));
        warnings
            .extend((more > 0).then(|| format!("And {} more such warnings.", count(more as u64))));
        (warnings.into_iter().collect(), of_claims)
    }

    /// `None` for the scenario itself.
    fn describe(&self, case: Case) -> Option<String> {
        let variant =
            (case.variant > 0).then(|| format!("\"{}\"", self.cases.variant_name(case.variant)));
        let point = self.cases.cohorts[case.cohort].point;
        let at = point.map(|point| settings(&self.cases.sweep.values_at(point)));
        variant.into_iter().chain(at).reduce(|variant, at| format!("{variant} and {at}"))
    }

    fn finding(&self, asked: &Asked, reading: Option<&Reading>) -> Finding {
        let (question, cohort) =
            (&self.questions[asked.question], &self.cases.cohorts[asked.case.cohort]);
        let estimate = reading.map_or(Estimate::NONE, |reading| reading.estimate);
        let against_base = reading.and_then(|reading| reading.against_base);
        let label = asked.gauge.as_ref().ok().and_then(|gauge| {
            let run = &self.cases[asked.case];
            Some(run.program.columns[run.queries[gauge.query].of.as_column()?].label.clone())
        });
        Finding {
            variant: match asked.case.variant {
                0 => "base".to_owned(),
                variant => self.cases.variant_name(variant).to_owned(),
            },
            name: question.name.clone(),
            measure: question.measure.value.clone(),
            at: cohort.point.map(|point| self.cases.sweep.values_at(point)),
            estimate,
            drawn: reading.map_or(0, |reading| reading.drawn),
            blank: asked.gauge.as_ref().err().map(|error| error.message().to_owned()),
            difference: against_base.map(|(_, difference)| difference),
            odds: (asked.statistic == Statistic::Chance && reading.is_some())
                .then(|| Odds::new(&estimate, self.cases.lab.scenario.tries)),
            claim: reading.and_then(|reading| self.judgement(asked, reading)),
            adjusted: cohort.is_adjusted().then(|| self.cases[asked.case].provenance.clone()),
            rests_on_cap: estimate.method == Method::EmpiricalBernstein
                && estimate.stopped().is_none()
                && asked
                    .gauge
                    .as_ref()
                    .is_ok_and(|&gauge| self.cases[asked.case].rests_on_cap(gauge)),
            base: against_base.map(|(base, _)| base),
            question: asked.question,
            place: cohort.point.unwrap_or(0) * self.cases.variants() + asked.case.variant,
            statistic: asked.statistic,
            label,
        }
    }

    fn judgement(&self, asked: &Asked, reading: &Reading) -> Option<Judgement> {
        let (claim, stated) = self.questions[asked.question].claim.as_ref().zip(reading.stated)?;
        let verdict = self.verdict(asked, reading)?;
        let subject = self.subject(asked, reading);
        Some(Judgement {
            says: claim.says.clone(),
            is: claim.is.value.clone(),
            is_of_difference: claim.is_of_difference,
            band: match (
                stated,
                stated.describe(asked.statistic == Statistic::Chance, claim.is_of_difference),
            ) {
                (Stated::Band(own), band) if own.ends.width() == 0.0 => format!("exactly {band}"),
                (_, band) if subject.exact.is_none() => band,
                (Stated::Never, _) => "impossible".to_owned(),
                (Stated::Always, _) => "certain".to_owned(),
                (_, band) => band,
            },
            verdict,
            expect: claim.expect,
            samples_needed: samples_needed(stated, asked.statistic, &subject, reading.drawn)
                .filter(|_| verdict == Verdict::Inconclusive),
            counterexample: counterexample(stated, asked.statistic, reading.witnesses)
                .filter(|_| verdict == Verdict::Refuted && !claim.is_of_difference),
            number: self.questions[..=asked.question]
                .iter()
                .filter(|question| question.claim.is_some())
                .count(),
            remarks: claim.remarks.clone(),
            file: String::new(),
            stated,
        })
    }
}

/// For an enumeration that left enough of a loop unfollowed to show in a result.
fn stop_warning(stop @ Stop { steps, chance, .. }: Stop) -> Option<String> {
    stop.is_noticeable().then(|| {
        format!(
            "With a chance of {}, the loop had not met `until` when it was stopped at {} steps, which is its `cap` or as far as it can be followed. That part could have ended any way, and every interval allows for it.",
            Unit::Share.significant(chance, 3),
            count(steps.into())
        )
    })
}

/// A sample that refutes a claim all by itself.
fn counterexample(
    stated: Stated,
    statistic: Statistic,
    Witnesses { least, greatest }: Witnesses,
) -> Option<u64> {
    let below = |band: Band| least.filter(|least| band.is_above(least.value));
    let above = |band: Band| greatest.filter(|greatest| band.is_below(greatest.value));
    let witness = match (stated, statistic) {
        (Stated::Never, _) => greatest.filter(|greatest| greatest.value == 1.0),
        (Stated::Always, _) => least.filter(|least| least.value == 0.0),
        (Stated::Band(band), Statistic::Min) => below(band),
        (Stated::Band(band), Statistic::Max) => above(band),
        (Stated::Ends { least, greatest }, _) => below(least).or(above(greatest)),
        (Stated::Band(_), _) => None,
    };
    witness.map(|witness| witness.sample)
}
