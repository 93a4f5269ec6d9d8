//! Putting what was sampled into the form that reports read.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::context::Context;
use super::distribution::distribution;
use super::formula;
use super::plan::Plan;
use super::prepared::PreparedCase;
use super::question::{Aim, PlannedQuestion};
use super::reading::Reading;
use super::run::{Alphas, Sampled};
use super::view::{Part, PlannedDistribution};
use crate::base::block::MODEL_PREFIX;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::base::warning::Warning;
use crate::expr::{Quantity, Scale, Statistic};
use crate::findings::names::name_measured;
use crate::findings::{Answer, Basis, Findings, Found, Judgement, Measured, Variant};
use crate::model::Provenance;
use crate::sampler::Witnesses;
use crate::scenario::{Question, View};
use crate::stats::{Band, ClaimedRange, Estimate, Method, Odds, samples_needed};

/// What sampling a plan came to.
pub struct Outcome {
    pub basis: Basis,
    pub measured: Measured,
    pub warnings: Vec<Warning>,
}

impl Outcome {
    /// `study` is the kind of study that it is the result of.
    pub fn into_findings(self, study: fn(Measured) -> Found) -> Findings {
        Findings { basis: self.basis, found: study(self.measured), warnings: self.warnings }
    }
}

impl Context<'_> {
    /// What `samples` samples of a case rest on, if none of them failed or was stopped.
    pub(super) fn basis(&self, case: &PreparedCase, samples: u64) -> Basis {
        let repeat = self.scenario.setup.stated_loop(case.usual_cap());
        let functions = self.scenario.setup.stated_functions(case.usual_cap());
        Basis { repeat, functions, ..self.basis_of(case.provenance.clone(), samples) }
    }

    /// The same for samples of any cases, with what those have in common.
    pub(super) fn basis_of(&self, provenance: Provenance, samples: u64) -> Basis {
        let scenario = self.scenario;
        let of_models = scenario.setup.models().iter().flat_map(|model| &model.columns);
        let mut columns = IndexMap::new();
        for (name, text) in of_models.chain(&scenario.columns) {
            if let Some((position, _, shadowed)) = columns.shift_remove_full(&name.value) {
                columns.shift_insert(position, format!("{MODEL_PREFIX}{}", name.value), shadowed);
            }
            columns.insert(name.value.clone(), text.value.clone());
        }
        Basis {
            title: scenario.title.clone(),
            filing: scenario.filing.clone(),
            model: self.definition.name_in(&scenario.setup).to_owned(),
            has_no_model: self.has_no_model(),
            seed: scenario.seed,
            samples,
            samples_are: self.samples_are().to_owned(),
            failed: 0,
            capped: 0,
            confidence: scenario.confidence,
            provenance,
            repeat: Default::default(),
            functions: Default::default(),
            data_tables: scenario.setup.data().iter().flat_map(|table| table.as_stated()).collect(),
            columns,
        }
    }
}

impl Plan<'_> {
    /// The samples that are drawn if nothing calls for more.
    pub(super) fn usual_samples(&self) -> u64 {
        let own = &self.cases[self.cases.reference(0)];
        if own.program.is_exact { 0 } else { self.looks(&[own], false)[0] }
    }

    pub(super) fn outcome(&self, sampled: Sampled, alphas: &Alphas) -> Result<Outcome> {
        let counted = |planned: &PlannedDistribution| -> Vec<_> {
            let counted = |&Part { case, query, .. }| {
                (&self.cases[case].queries[query], &sampled.evidence[&(case, query)])
            };
            planned.parts.iter().map(counted).collect()
        };
        let queries = self.distributions.iter().flat_map(counted);
        let cells: usize = queries.map(|(query, _)| query.groups() * query.cells()).sum();
        let alpha = alphas.tables / (cells * sampled.most_looks) as f64;

        let context = self.cases.context;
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
        let answer = |(position, planned)| self.answer(planned, sampled.readings.get(&position));
        let samples = first(0).map_or_else(|| self.usual_samples(), |totals| totals.samples);
        let own = variant(0);
        let mut basis = Basis {
            failed: own.failed,
            capped: own.capped,
            provenance: own.provenance,
            ..context.basis(&self.cases[self.cases.reference(0)], samples)
        };
        let mut warnings = self.warnings(&sampled);
        let mut answers: Vec<Answer> = self.results.iter().enumerate().map(answer).collect();
        // A cell is a question of its own, and so has one position.
        let positions: HashMap<usize, usize> =
            self.results.iter().map(|own| own.question).zip(0..).collect();
        let tables =
            self.tables.iter().map(|table| table.finish(|question| &answers[positions[&question]]));
        let tables = tables.collect();
        let mut checked_tables = Vec::new();
        for table in &self.table_claims {
            let estimate_at = |position| sampled.readings[&position].estimate;
            let (checked, own) =
                table.finish(&mut answers, |question| positions[&question], estimate_at)?;
            checked_tables.push(checked);
            warnings.extend(own);
        }
        let is_in_table = |question: &Question| {
            question.claim.is_none() && self.is_in_table(&View::of(question.measure.clone()), true)
        };
        let answers = self.listed(answers);
        let measures = answers.iter().map(|answer| answer.question).unique();
        let in_tables =
            measures.filter(|&question| is_in_table(&self.questions[question])).collect();
        let samples_are = context.samples_are();
        let distribution = |planned| distribution(planned, &counted(planned), alpha, samples_are);
        let mut measured = Measured {
            is_strict: false,
            base_name: context.scenario.base_name.clone(),
            variants: (1..self.cases.variants()).map(variant).collect(),
            sweep: self.cases.sweep.keys(),
            samples_at_points: at_points
                .map(|totals| totals.samples)
                .min()
                .unwrap_or_else(|| self.usual_samples()),
            answers,
            tables,
            checked_tables,
            in_tables,
            distributions: self.distributions.iter().map(distribution).collect(),
            plots: self.plots.iter().map(|plot| plot.plot(&self.questions)).collect(),
            comparisons: sampled.comparisons.into_values().collect(),
        };
        name_measured(&mut measured);
        rest_on_cells(&mut basis, &measured);
        Ok(Outcome { basis, measured, warnings })
    }

    /// The answers that are results. A formula has one, which lists all its points.
    fn listed(&self, mut answers: Vec<Answer>) -> Vec<Answer> {
        let along_sweep = answers.iter_mut().filter(|own| own.claim.is_some() && own.at.is_some());
        for mut own in along_sweep.into_group_map_by(|answer| answer.question).into_values() {
            formula::gather(&mut own);
        }
        let is_listed = |(answer, planned): &(Answer, &PlannedQuestion)| match planned.aim {
            Aim::Formula(_) => answer.claim.as_ref().is_some_and(|claim| !claim.points.is_empty()),
            _ => planned.aim.is_listed(),
        };
        answers.into_iter().zip(&self.results).filter(is_listed).map(|(answer, _)| answer).collect()
    }

    /// A variant's own provenance, with what its cases along the sweep share.
    fn provenance(&self, variant: usize) -> Provenance {
        let cases = self.cases.grid().into_iter().filter(|case| case.variant == variant);
        let points = cases.filter_map(|case| Some(&self.cases.get(case).ok()?.provenance));
        let mut own = self.cases[self.cases.reference(variant)].provenance.clone();
        if let Some(stand_in) = self.cases.stand_in.as_ref().filter(|_| variant == 0) {
            own.data = stand_in.clone();
        }
        own.with_points(points)
    }

    fn answer(&self, planned: &PlannedQuestion, reading: Option<&Reading>) -> Answer {
        let question = &self.questions[planned.question];
        let cohort = &self.cases.cohorts[planned.case.cohort];
        let estimate = reading.map_or(Estimate::NONE, |reading| reading.estimate);
        let against_base = reading.and_then(|reading| reading.against_base);
        let label = planned.measure.as_ref().ok().and_then(|measure| {
            let prepared = &self.cases[planned.case];
            let column = prepared.queries[measure.single()?.query].of.as_column()?;
            Some(prepared.program.columns[column].label.clone())
        });
        Answer {
            variant: self.cases.variant_id(planned.case.variant).to_owned(),
            name: question.name.clone(),
            measure: question.measure.value.clone(),
            at: cohort.point.map(|point| self.cases.sweep.values_at(point)),
            estimate: estimate.into(),
            drawn: reading.map_or(0, |reading| reading.drawn),
            blank: planned.measure.as_ref().err().map(|error| error.message().to_owned()),
            difference: against_base.map(|(_, difference)| difference.into()),
            odds: (planned.quantity.scale() == Scale::Chance && reading.is_some())
                .then(|| Odds::new(&estimate, self.cases.context.scenario.tries)),
            claim: reading.and_then(|reading| self.judgement(planned, reading)),
            adjusted: cohort.is_adjusted().then(|| self.cases[planned.case].provenance.clone()),
            rests_on_cap: matches!(estimate.method, Method::EmpiricalBernstein | Method::Combined)
                && estimate.stopped().is_none()
                && planned.measure.as_ref().is_ok_and(|measure| {
                    measure.parts.iter().any(|&part| self.cases[planned.case].rests_on_cap(part))
                }),
            base: against_base.map(|(base, _)| base.into()),
            question: planned.question,
            place: cohort.point.unwrap_or(0) * self.cases.variants() + planned.case.variant,
            quantity: planned.quantity,
            label,
        }
    }

    fn judgement(&self, planned: &PlannedQuestion, reading: &Reading) -> Option<Judgement> {
        let (claim, claimed) =
            self.questions[planned.question].claim.as_ref().zip(reading.claimed)?;
        let verdict = self.verdict(planned, reading)?;
        let estimate = self.claimed_estimate(planned, reading);
        let described = claimed.describe(planned.quantity.scale(), claim.is_of_difference);
        let band = match claimed {
            ClaimedRange::Band(band) if band.ends.width() == 0.0 => format!("exactly {described}"),
            ClaimedRange::Never if estimate.exact.is_some() => "impossible".to_owned(),
            ClaimedRange::Always if estimate.exact.is_some() => "certain".to_owned(),
            _ => described,
        };
        Some(Judgement {
            says: claim.says.clone(),
            is: claim.is.value.clone(),
            is_of_difference: claim.is_of_difference,
            band,
            verdict,
            expect: claim.expect,
            samples_needed: samples_needed(claimed, planned.quantity, &estimate, reading.drawn)
                .filter(|_| verdict == Verdict::Inconclusive),
            counterexample: counterexample(claimed, planned.quantity, reading.witnesses)
                .filter(|_| verdict == Verdict::Refuted && !claim.is_of_difference),
            number: claim.number,
            remarks: claim.remarks.clone(),
            file: String::new(),
            range: claimed,
            value: match planned.aim {
                Aim::Formula(value) => Some(value),
                _ => ClaimedRange::aim(&claim.is),
            },
            cell: None,
            corrected: None,
            points: Vec::new(),
        })
    }
}

/// Where only published tables were checked, the scenario's own request shows nowhere. The basis is then
/// what the runs of their cells share.
fn rest_on_cells(basis: &mut Basis, measured: &Measured) {
    let Measured { answers, distributions, tables, sweep, variants, .. } = measured;
    let has_more = distributions.len() + tables.len() + sweep.len() + variants.len() > 0;
    if has_more || !answers.iter().all(Answer::is_cell) {
        return;
    }
    let own = basis.provenance.clone();
    let mut runs = answers.iter().map(|answer| answer.adjusted.as_ref().unwrap_or(&own));
    if let Some(first) = runs.next().filter(|_| answers.iter().map(|own| own.drawn > 0).all_equal())
    {
        basis.provenance = first.clone();
        runs.for_each(|run| basis.provenance.share_with(run));
        basis.samples = answers.iter().map(|answer| answer.drawn).min().unwrap_or(basis.samples);
    }
}

/// A sample that refutes a claim all by itself.
fn counterexample(
    claimed: ClaimedRange,
    quantity: Quantity,
    witnesses: Option<Witnesses>,
) -> Option<u64> {
    let (Quantity::Single(statistic), Witnesses { least, greatest }) = (quantity, witnesses?)
    else {
        return None;
    };
    let below = |band: Band| least.filter(|least| band.is_above(least.value));
    let above = |band: Band| greatest.filter(|greatest| band.is_below(greatest.value));
    let witness = match (claimed, statistic) {
        (ClaimedRange::Never, _) => greatest.filter(|greatest| greatest.value == 1.0),
        (ClaimedRange::Always, _) => least.filter(|least| least.value == 0.0),
        (ClaimedRange::Band(band), Statistic::Min) => below(band),
        (ClaimedRange::Band(band), Statistic::Max) => above(band),
        (ClaimedRange::Ends { least, greatest }, _) => below(least).or(above(greatest)),
        (ClaimedRange::Band(_), _) => None,
    };
    witness.map(|witness| witness.sample)
}
