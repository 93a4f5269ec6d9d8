//! What a published chart or table rests on, in a few lines: only what does not go without saying.

use indexmap::IndexSet;
use itertools::Itertools;

use super::caption::mod_name;
use crate::base::labels::{capitalised, of_key};
use crate::base::names::{first_few, lower_first};
use crate::findings::grid::Dimension;
use crate::findings::{Answer, Estimate, Findings, MadeTable, SweptKey};
use crate::model::{Assumed, Chosen, Provenance};
use crate::scenario::RuleSet;

/// Past this many, a run's settings are only counted.
const MOST_SETTINGS: usize = 10;
/// The room for the caveats of one kind, in letters.
const MOST_CAVEAT: usize = 340;

impl Findings {
    /// The lines under the scenario's published tables.
    pub(in crate::render) fn overview(&self) -> Vec<String> {
        let is_swept = !self.sweep().is_empty();
        let own = &self.basis.provenance;
        let mut lines = self.brief(own, self.samples(is_swept), is_swept, true);
        lines.extend(self.apart_from_claims());
        lines.extend(self.defaults_of_tables());
        lines.extend(self.apart_from_sweep());
        lines
    }

    /// A checked table by difficulty must not seem to be about the scenario's difficulty alone.
    pub(super) fn apart_from_claims(&self) -> Option<String> {
        let has_other_settings = |answer: &Answer| {
            answer.adjusted.as_ref().is_some_and(|own| {
                let runs = [own, self.provenance_of_variant(answer)];
                let [own, usual] = runs.map(|run| self.phrases(run, &runs, false));
                own != usual
            })
        };
        let note = "Where a claim or its table names other settings, those apply.";
        self.answers().iter().any(has_other_settings).then(|| note.to_owned())
    }

    /// A table says that something is impossible, so its readers must know under what request.
    fn defaults_of_tables(&self) -> Option<String> {
        let is_zero = |own: &Estimate| own.interval.only_value() == Some(0.0);
        self.measured()
            .filter(|own| own.tables.iter().flat_map(MadeTable::estimates).any(is_zero))?;
        let mut shared = self.basis.provenance.as_shown(true).clone();
        self.variants().iter().for_each(|own| shared.share_with(own.provenance.as_shown(true)));
        let defaults = shared.request.iter().filter(|(key, _)| !shared.chosen.contains_key(*key));
        let phrases = defaults.map(|(key, value)| setting(&of_key(key), &Chosen::in_words(value)));
        Some(format!("By default, {}.", listed(phrases.collect_vec().iter())?))
    }

    /// How the runs were made, what they all have, and what each variant has of its own.
    pub(in crate::render) fn brief(
        &self,
        provenance: &Provenance,
        samples: u64,
        is_swept: bool,
        has_variants: bool,
    ) -> Vec<String> {
        let mut runs = vec![("", provenance.as_shown(is_swept))];
        if let Some(measured) = self.measured().filter(|_| has_variants) {
            runs[0].0 = &measured.base_name;
            let variants = measured.variants.iter();
            runs.extend(variants.map(|own| (own.name.as_str(), own.provenance.as_shown(is_swept))));
        }
        let all: Vec<&Provenance> = runs.iter().map(|(_, run)| *run).collect();
        let each: Vec<_> = all.iter().map(|run| self.phrases(run, &all, is_swept)).collect();
        let is_shared = |phrase: &&String| each.iter().all(|own| own.contains(*phrase));

        let mut lines = vec![self.how(provenance, samples, is_swept, false)];
        lines.extend(listed(each[0].iter().filter(is_shared)).map(|own| format!("With {own}.")));
        let of_run = |((name, _), own): (&(&str, _), &Vec<String>)| {
            Some(format!(
                "\"{}\" has {}.",
                capitalised(name),
                listed(own.iter().filter(|own| !is_shared(own)))?
            ))
        };
        lines.push(runs.iter().zip(&each).filter_map(of_run).join(" "));
        // Along a sweep, what varies is on the axes, or follows from what is.
        let varying = all[0].varying.keys.iter().filter(|_| !is_swept).join(", ");
        lines.extend((!varying.is_empty()).then(|| format!("Not the same throughout: {varying}.")));
        lines.retain(|line| !line.is_empty());
        lines
    }

    /// A run's value for everything that it, or another of `runs`, does not leave as it usually is.
    fn phrases(&self, run: &Provenance, runs: &[&Provenance], is_swept: bool) -> Vec<String> {
        let is_fixed = |path: &str| !is_swept || self.sweep().iter().all(|key| key.path != path);
        let chosen = runs.iter().flat_map(|run| &run.chosen).unique_by(|(key, _)| *key);
        let of_key = |(key, other): (&String, &Chosen)| {
            let value = run.request.get(key).filter(|_| is_fixed(&format!("request.{key}")))?;
            // Where the runs agree, they must do so in the same words.
            let alike = runs.iter().filter(|run| run.request.get(key) == Some(value));
            let words = alike.filter_map(|run| run.chosen.get(key)).next();
            let words = words.map_or_else(|| Chosen::in_words(value), |own| own.value.clone());
            Some(setting(&other.label, &words))
        };
        let mut phrases: Vec<String> = chosen.filter_map(of_key).collect();
        let figures = run.set.iter().filter(|(path, _)| is_fixed(path));
        phrases
            .extend(figures.map(|(path, own)| format!("{path} set to {}", Chosen::in_words(own))));
        if run.rules != RuleSet::GAME && is_fixed("rules") {
            phrases.push(format!("the \"{}\" rules", run.rules.word()));
        }
        if runs.iter().any(|other| other.group != run.group) && is_fixed("group") {
            phrases.extend(run.group.map(|members| format!("groups of {members}")));
        }
        if runs.iter().any(|other| other.exact != run.exact) {
            phrases.push(if run.exact { "exact values" } else { "sampled values" }.to_owned());
        }
        phrases.extend(run.data.mods.iter().map(|own| format!("the mod {}", mod_name(own))));
        phrases
    }

    /// How a claim's run differs from the scenario's own, in a reader's words.
    pub(in crate::render) fn adjustments_in_words(&self, answer: &Answer) -> Option<String> {
        let variant = (!answer.is_of_base()).then(|| format!("the variant \"{}\"", answer.variant));
        let changes: Vec<String> = match (&answer.adjusted, &answer.at) {
            (Some(own), _) => {
                let runs = [own, self.provenance_of_variant(answer)];
                let [own, usual] = runs.map(|run| self.phrases(run, &runs, false));
                own.into_iter().filter(|phrase| !usual.contains(phrase)).collect()
            }
            (None, Some(at)) => {
                let dimensions = self.measured()?.dimensions();
                let keys = self.sweep().iter().zip(&dimensions).zip(at.values());
                let of_key = |((key, along), value): ((&SweptKey, &Dimension), _)| {
                    let index = key.values.iter().position(|own| own == value)?;
                    Some(setting(&along.label, along.label_at(index)))
                };
                keys.filter_map(of_key).collect()
            }
            (None, None) => Vec::new(),
        };
        listed(variant.iter().chain(&changes))
    }

    /// What must stand under a chart of these runs, since it may be published without the report.
    pub(in crate::render) fn caveats(
        &self,
        provenance: &Provenance,
        is_swept: bool,
        has_variants: bool,
    ) -> Vec<String> {
        let variants = self.variants().iter().filter(|_| has_variants).map(|own| &own.provenance);
        let runs: Vec<&Provenance> = [provenance].into_iter().chain(variants).collect();
        let notes = |kind: Assumed| -> IndexSet<&String> {
            runs.iter().flat_map(|run| run.as_shown(is_swept).assumptions.of_kind(kind)).collect()
        };
        let mut caveats = Vec::new();
        for (kind, in_short) in [
            (Assumed::LeftOut, "The model leaves out more; its report says what."),
            (Assumed::Unverified, "Some rules are unverified; the report lists them."),
        ] {
            let mut letters = 0;
            let (said, unsaid): (Vec<_>, Vec<_>) = notes(kind).into_iter().partition(|note| {
                letters += note.chars().count();
                letters <= MOST_CAVEAT
            });
            caveats.extend(said.into_iter().cloned());
            caveats.extend((!unsaid.is_empty()).then(|| in_short.to_owned()));
        }
        caveats.extend(notes(Assumed::Drawn).into_iter().cloned());
        caveats.extend(self.basis.filing.doubt.iter().map(|doubt| format!("Doubt: {doubt}")));
        caveats
    }
}

impl Dimension {
    /// One of its values as a heading.
    pub(in crate::render) fn heading_at(&self, index: usize) -> String {
        capitalised(&self.full_label(index))
    }
}

fn setting(label: &str, value: &str) -> String {
    format!("{}\u{a0}=\u{a0}{value}", lower_first(label))
}

fn listed<'a>(phrases: impl Iterator<Item = &'a String>) -> Option<String> {
    let phrases: Vec<&String> = phrases.collect();
    (!phrases.is_empty()).then(|| first_few(&phrases, MOST_SETTINGS))
}
