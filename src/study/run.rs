//! Sampling a plan until its claims are decided.

use indexmap::IndexSet;

use super::distribution::distribution;
use super::plan::{Asked, Plan, Purpose, Run};
use super::view::{Part, Shown};
use crate::block::Type;
use crate::error::{Error, Result};
use crate::expr::Statistic;
use crate::number::count;
use crate::report::{Finding, Findings, Judgement, Variant};
use crate::sampler::{Sampler, Tallies};
use crate::scenario::Verdict;
use crate::stats::{Estimate, Odds, estimate, judge, samples_needed};
use crate::tables::Table;

const FIRST_LOOK: u64 = 1_000_000;
/// The part of the chance of error that goes to the cells of the distributions.
const TABLES_SHARE: f64 = 0.1;

/// What one run came to.
struct Sampled {
    tallies: Tallies,
    looks: usize,
    /// For each of the run's questions, its position among all of them.
    estimates: Vec<(usize, Estimate)>,
}

impl Plan<'_> {
    pub fn run(&self, sampler: &Sampler) -> Result<Findings> {
        let mut sampled: Vec<Sampled> = Vec::new();
        for run in 0..self.runs.len() {
            let base = sampled.first().filter(|_| self.variant_name(run).is_some());
            sampled.push(self.sample(run, base, sampler)?);
        }
        let mut estimates: Vec<(usize, Estimate)> =
            sampled.iter().flat_map(|run| run.estimates.clone()).collect();
        estimates.sort_by_key(|(position, _)| *position);
        let finding = |(asked, (_, estimate)): (&Asked, _)| {
            self.finding(asked, estimate, &sampled[asked.run].tallies)
        };

        let Sampled { tallies, looks, .. } = &sampled[0];
        let counted = |shown: &Shown| -> Vec<_> {
            shown
                .parts
                .iter()
                .map(|&Part { run, query, .. }| {
                    (&self.runs[run].queries[query], &sampled[run].tallies.each[query])
                })
                .collect()
        };
        let cells: usize = self
            .shown
            .iter()
            .flat_map(counted)
            .map(|(query, _)| query.groups() * query.cells())
            .sum();
        let alpha = (1.0 - self.scenario.confidence) * TABLES_SHARE / (cells * looks) as f64;
        let variant = |(run, Sampled { tallies, .. }): (usize, &Sampled)| {
            let (name, provenance) =
                (self.variant_name(run)?.to_owned(), self.runs[run].provenance.clone());
            Some(Variant { name, failed: tallies.failed, capped: tallies.capped, provenance })
        };

        let mut warnings = IndexSet::new();
        for (run, Sampled { tallies, .. }) in self.runs.iter().zip(&sampled) {
            warnings.extend(run.warnings.iter().cloned());
            warnings.extend(self.mishaps(run, tallies.failed, tallies.capped, tallies.samples));
        }
        Ok(Findings {
            samples: tallies.samples,
            failed: tallies.failed,
            capped: tallies.capped,
            variants: sampled.iter().enumerate().filter_map(variant).collect(),
            results: self.asked.iter().zip(estimates).map(finding).collect(),
            distributions: self
                .shown
                .iter()
                .map(|shown| distribution(shown, &counted(shown), alpha))
                .collect(),
            warnings: warnings.into_iter().collect(),
            ..self.blank_findings()
        }
        .with_file_names())
    }

    /// The scenario's particulars, with no results.
    pub fn blank_findings(&self) -> Findings {
        Findings {
            title: self.scenario.title.clone(),
            model: self.definition.name,
            seed: self.scenario.seed,
            samples: self.scenario.samples.unwrap_or(FIRST_LOOK),
            failed: 0,
            capped: 0,
            confidence: self.scenario.confidence,
            provenance: self.base().provenance.clone(),
            variants: Vec::new(),
            base_name: self.scenario.base_name.clone(),
            results: Vec::new(),
            distributions: Vec::new(),
            warnings: self.base().warnings.clone(),
            files: Vec::new(),
            samples_are: self.definition.samples_are,
        }
    }

    /// Refuses a run from which nothing would come.
    pub fn require_hope(&self, run: &Run) -> Result<()> {
        if Sampler::is_hopeless(&run.program)? {
            let samples = self.definition.samples_are;
            return Err(Error::new(format!(
                "this request cannot be met: the first 1,000 {samples} {}",
                run.mishap
            ))
            .after(&run.warnings));
        }
        Ok(())
    }

    pub fn mishaps(
        &self,
        run: &Run,
        failed: u64,
        capped: u64,
        samples: u64,
    ) -> impl Iterator<Item = String> {
        let fates = [
            (failed, "They are left out of every result."),
            (capped, "They count as they stood then."),
        ];
        fates.into_iter().filter(|(number, _)| *number > 0).map(move |(number, fate)| {
            format!(
                "{} of {} {} {}. {fate}",
                count(number),
                count(samples),
                self.definition.samples_are,
                run.mishap
            )
        })
    }

    /// The sample counts at which the results may be looked at. They are fixed beforehand, and each
    /// has its share of the chance of error, so stopping at any of them is sound.
    fn looks(&self, has_claims: bool) -> Vec<u64> {
        let budget = self.definition.budget;
        match self.scenario.samples {
            Some(samples) => vec![samples],
            None if !has_claims => vec![FIRST_LOOK],
            None => std::iter::successors(Some(FIRST_LOOK), |&last| {
                (last < budget).then(|| budget.min(2 * last))
            })
            .collect(),
        }
    }

    /// A variant takes as many samples as its `base` did.
    fn sample(&self, index: usize, base: Option<&Sampled>, sampler: &Sampler) -> Result<Sampled> {
        let run = &self.runs[index];
        self.require_hope(run)?;
        let asked: Vec<(usize, &Asked)> =
            self.asked.iter().enumerate().filter(|(_, asked)| asked.run == index).collect();
        let looks = self.looks(asked.iter().any(|(_, asked)| asked.stated.is_some()));
        let possible_looks = base.map_or(looks.len(), |base| base.looks);
        let looks = base.map_or(looks, |base| vec![base.tallies.samples]);
        let results_share = if self.purpose == Purpose::Ask { 1.0 } else { 1.0 - TABLES_SHARE };
        let alpha = (1.0 - self.scenario.confidence) * results_share
            / (self.asked.len() * possible_looks) as f64;

        let mut sampled =
            Sampled { tallies: Tallies::default(), looks: possible_looks, estimates: Vec::new() };
        for look in looks {
            let tallies = &mut sampled.tallies;
            sampler.progress.aim(&self.scenario.title, tallies.samples, look);
            sampler.tally(&run.program, &run.queries, tallies.samples..look, tallies)?;
            let estimate = |&(position, asked): &(usize, &Asked)| {
                let of = &run.queries[asked.query].of;
                let group = Table::new(&tallies.each[asked.query], of.ty != Type::Real).ungrouped();
                (position, estimate(asked.statistic, &group, of.bounds, alpha))
            };
            sampled.estimates = asked.iter().map(estimate).collect();
            let verdict = |(position, estimate): &(usize, Estimate)| {
                let asked = &self.asked[*position];
                asked
                    .stated
                    .filter(|_| !is_cut_short(asked.statistic, tallies))
                    .map(|stated| judge(stated, asked.statistic, estimate))
            };
            if !sampled
                .estimates
                .iter()
                .filter_map(verdict)
                .any(|verdict| verdict == Verdict::Inconclusive)
            {
                break;
            }
        }
        Ok(sampled)
    }

    fn finding(&self, asked: &Asked, estimate: Estimate, tallies: &Tallies) -> Finding {
        let (drawn, is_cut_short, variant) =
            (tallies.samples, is_cut_short(asked.statistic, tallies), self.variant_name(asked.run));
        let Asked { question, statistic, .. } = *asked;
        let is_chance = statistic == Statistic::Chance;
        let judgement = question.claim.as_ref().zip(asked.stated).map(|(claim, stated)| {
            let verdict = if is_cut_short {
                Verdict::Inconclusive
            } else {
                judge(stated, statistic, &estimate)
            };
            Judgement {
                says: claim.says.clone(),
                is: claim.is.value.clone(),
                band: stated.describe(is_chance),
                verdict,
                expect: claim.expect,
                samples_needed: samples_needed(stated, &estimate, drawn)
                    .filter(|_| verdict == Verdict::Inconclusive && !is_cut_short),
                source: claim.source.clone(),
                note: claim.note.clone(),
                file: String::new(),
                stated,
            }
        });
        Finding {
            variant: variant.unwrap_or("base").to_owned(),
            name: question.name.clone(),
            measure: question.measure.value.clone(),
            estimate,
            drawn,
            odds: is_chance.then(|| Odds::new(&estimate, self.scenario.tries)),
            claim: judgement,
            adjusted: (asked.run > 0 && variant.is_none())
                .then(|| self.runs[asked.run].provenance.clone()),
            statistic,
            is_cut_short,
            label: asked.label.clone(),
        }
    }
}

/// One sample that was stopped at a limit could have moved a mean, a spread or a maximum by any amount.
fn is_cut_short(statistic: Statistic, tallies: &Tallies) -> bool {
    tallies.capped > 0
        && matches!(statistic, Statistic::Mean | Statistic::Sd | Statistic::Max | Statistic::Range)
}
