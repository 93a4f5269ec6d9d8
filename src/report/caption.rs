//! Saying what a result rests on.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::digits::TO_NARROW;
use super::words::{settings, value};
use super::{Finding, Findings, Plot, SweptKey, Variant};
use crate::games::{Assumed, Mod, Provenance};
use crate::names::lower_first;
use crate::number::{count, percent};
use crate::scenario::Verdict;
use crate::stats::Method;

/// A longer sweep is described by its ends.
const MOST_VALUES_LISTED: usize = 10;

fn mod_name(loaded: &Mod) -> String {
    format!(
        "{}{}",
        loaded.name,
        if loaded.has_code { " (its data was read, its code was not)" } else { "" }
    )
}

fn describe_sweep(SweptKey { name, values, .. }: &SweptKey) -> String {
    let values: Vec<String> = values.iter().map(value).collect();
    match values.as_slice() {
        [first, .., last] if values.len() > MOST_VALUES_LISTED => {
            format!("{name} over {} values from {first} to {last}", count(values.len() as u64))
        }
        _ => format!("{name} over {}", values.join(", ")),
    }
}

/// What a mean or a spread takes for granted about a loop that could go on for ever.
fn loop_assumption(rests_on_cap: bool, rests_on_ending: bool) -> Option<&'static str> {
    if rests_on_cap {
        Some("that no run lasts past the cap, as no sample did")
    } else if rests_on_ending {
        Some(
            "that the part of the loop that was not followed goes on ending, and growing, like the part that was",
        )
    } else {
        None
    }
}

impl Finding {
    pub fn loop_assumption(&self) -> Option<&'static str> {
        // A difference rests on whatever either of its sides does.
        loop_assumption(self.rests_on_cap, self.difference.unwrap_or(self.estimate).rests_on_ending)
    }
}

impl Findings {
    /// What the scenario as a whole measured.
    pub fn overview(&self) -> Vec<String> {
        let is_swept = !self.sweep.is_empty();
        let samples = if is_swept { self.samples_at_points } else { self.samples };
        let mut lines = self.caption(&self.provenance, samples, is_swept);
        let has_unswept = self.results.iter().any(|finding| finding.at.is_none())
            || self.distributions.iter().any(|shown| !shown.is_swept());
        if is_swept && has_unswept {
            let own = |key: &SweptKey| {
                let Provenance { rules, request, set, group, .. } = &self.provenance;
                let given = request.get(&key.name).or(set.get(&key.name)).map(value);
                let given = given.or((key.path == "rules").then(|| rules.word().to_owned()));
                let given = given
                    .or(group.filter(|_| key.path == "group").map(|members| members.to_string()));
                format!(
                    "{}\u{a0}=\u{a0}{}",
                    key.name,
                    given.as_deref().unwrap_or("its usual value")
                )
            };
            let mut own: Vec<String> = self.sweep.iter().map(own).collect();
            let shared = &self.provenance.as_shown(true).request;
            let others = self.provenance.request.iter().filter(|(name, given)| {
                !self.is_swept_key(name) && shared.get(*name) != Some(given)
            });
            own.extend(others.map(|setting| settings([setting])));
            lines.push(format!("What is not shown along the sweep has {}.", own.join(", ")));
        }
        lines.extend(self.variants_note(is_swept));
        lines
    }

    fn is_swept_key(&self, name: &str) -> bool {
        self.sweep.iter().any(|key| key.name == name)
    }

    /// What was measured: the model, its figures and rules, the samples and the seed.
    pub fn caption(&self, provenance: &Provenance, samples: u64, is_swept: bool) -> Vec<String> {
        let provenance = provenance.as_shown(is_swept);
        let Provenance { rules, request, set, data, varying, .. } = provenance;
        let swept = if is_swept { self.sweep.as_slice() } else { &[] };
        let fixed = |all: &IndexMap<String, Value>| {
            settings(all.iter().filter(|(name, _)| swept.iter().all(|key| key.name != **name)))
        };
        let rules =
            if swept.iter().any(|key| key.path == "rules") { "as swept" } else { rules.word() };
        let figures = match data.files.len() {
            0 => "built-in figures".to_owned(),
            files => format!("figures from {files} files"),
        };
        let model = match data.game.as_str() {
            "" => "this scenario's own model".to_owned(),
            _ if varying.game => format!("the model {} ({figures})", self.model),
            game => format!("a model of {game} ({}, {figures})", self.model),
        };
        let drawn = match provenance.group {
            Some(_) if swept.iter().any(|key| key.path == "group") => {
                format!("groups of {}", self.samples_are)
            }
            Some(members) => format!("groups of {members} {}", self.samples_are),
            None => self.samples_are.to_owned(),
        };
        let has_more = |finding: &Finding| {
            finding.at.is_some() && finding.adjusted.is_none() && finding.drawn > samples
        };
        let each = if !is_swept {
            ""
        } else if self.results.iter().any(has_more) {
            " or more at each point"
        } else {
            " at each point"
        };
        let mut lines = vec![match provenance.exact {
            true if provenance.group.is_some() => format!(
                "Worked out exactly for {drawn} on {model}, not in the game. Rules: {rules}."
            ),
            true => format!("Worked out exactly on {model}, not in the game. Rules: {rules}."),
            false => format!(
                "Measured on {model}, not in the game. Rules: {rules}. {} {drawn}{each}, seed\u{a0}{}.",
                count(samples),
                self.seed
            ),
        }];
        let unswept = varying.keys.iter().filter(|name| !(is_swept && self.is_swept_key(name)));
        let lists = [
            ("Request", fixed(request)),
            ("Mods", data.mods.iter().map(mod_name).collect::<Vec<_>>().join(", ")),
            ("Changed figures", fixed(set)),
            ("Swept", swept.iter().map(describe_sweep).collect::<Vec<_>>().join("; ")),
            ("Not the same throughout", unswept.cloned().collect::<Vec<_>>().join(", ")),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        lines.extend(lists.map(|(what, list)| format!("{what}: {list}.")));
        lines
    }

    /// That of its own run, its variant or the scenario.
    pub fn provenance_of<'a>(&'a self, finding: &'a Finding) -> &'a Provenance {
        finding.adjusted.as_ref().unwrap_or(self.provenance_of_variant(finding))
    }

    fn provenance_of_variant(&self, finding: &Finding) -> &Provenance {
        let variant = self.variants.iter().find(|variant| variant.name == finding.variant);
        variant.map_or(&self.provenance, |variant| &variant.provenance)
    }

    pub fn confidence_note(&self) -> String {
        if self.observed.is_some() {
            return format!(
                "If the model is right, the chance that anything here is called off is at most {}.",
                percent(1.0 - self.confidence)
            );
        }
        if self.provenance.exact
            && self.results.iter().all(|finding| self.provenance_of(finding).exact)
        {
            // A loop may go on for ever, and then not every outcome can be followed.
            let how = if self.repeat.is_empty() {
                "Every possible outcome was followed"
            } else {
                "Nothing was sampled"
            };
            return format!("{how}, so these values have no sampling error.") + &self.loop_notes();
        }
        let mut note = format!(
            "All intervals, unless marked approximate, hold together with {} confidence.",
            percent(self.confidence)
        );
        if self.results.iter().any(|finding| finding.estimate.method == Method::Exact) {
            note += " Exact values were worked out, and not sampled.";
        }
        if self.results.iter().any(|finding| finding.estimate.has_loose_bounds()) {
            note = format!("{note} {TO_NARROW}");
        }
        note + &self.loop_notes()
    }

    /// A sentence for each assumption about a loop, with a space before it.
    fn loop_notes(&self) -> String {
        let of_comparisons = self.comparisons.iter().filter_map(|own| {
            let rests_on_ending = own.changes.iter().any(|own| own.difference.rests_on_ending);
            loop_assumption(own.rests_on_cap, rests_on_ending)
        });
        let of_results = self.results.iter().filter_map(Finding::loop_assumption);
        let groups = self.distributions.iter().flat_map(|own| &own.groups);
        let of_groups =
            groups.filter_map(|own| loop_assumption(false, own.summary?.rests_on_ending));
        let all: IndexSet<&str> = of_results.chain(of_comparisons).chain(of_groups).collect();
        all.iter().map(|assumed| format!(" Means and spreads assume {assumed}.")).collect()
    }

    /// The warnings, without those about the run of any claim but the one with this question.
    pub fn warnings_for(&self, question: Option<usize>) -> impl Iterator<Item = &String> {
        self.warnings.iter().filter(move |warning| {
            let mut owners =
                self.claims_warnings.iter().filter(|(_, own)| own == *warning).peekable();
            owners.peek().is_none() || owners.any(|(owner, _)| Some(*owner) == question)
        })
    }

    /// How a claim's run differs from the scenario's own.
    pub fn adjustments(&self, finding: &Finding) -> Option<String> {
        let variant =
            (finding.variant != "base").then(|| format!("the variant \"{}\"", finding.variant));
        let changes = finding
            .adjusted
            .as_ref()
            .map(|own| changes(own, self.provenance_of_variant(finding)))
            .or(finding.at.as_ref().map(settings));
        let parts = variant.into_iter().chain(changes).filter(|part| !part.is_empty());
        parts.reduce(|variant, changes| format!("{variant}, {changes}"))
    }

    /// For a distribution that leaves the variants out.
    pub fn scope_of(&self, shown: &super::Distribution) -> Option<String> {
        (!self.variants.is_empty() && !shown.is_by_case).then(|| {
            format!(
                "This is \"{}\" alone. `by = \"variant\"` shows the variants beside it.",
                self.base_name
            )
        })
    }

    /// What each variant changes, if there are any.
    pub fn variants_note(&self, is_swept: bool) -> Option<String> {
        let base = self.provenance.as_shown(is_swept);
        let describe =
            |variant: &Variant| match changes(variant.provenance.as_shown(is_swept), base) {
                none if none.is_empty() => format!("\"{}\" changes nothing", variant.name),
                changes => format!("\"{}\" has {changes}", variant.name),
            };
        let each: Vec<String> = self.variants.iter().map(describe).collect();
        (!each.is_empty()).then(|| format!("That is \"{}\". {}.", self.base_name, each.join("; ")))
    }

    /// A measure's name, and with variants which of them it is for.
    pub fn name_of(&self, finding: &Finding) -> Option<String> {
        let variant = if finding.variant == "base" { &self.base_name } else { &finding.variant };
        match self.variants.is_empty() {
            true => finding.name.clone(),
            false => Some(format!("{} ({variant})", finding.title())),
        }
    }

    pub fn title_of(&self, plot: &Plot) -> String {
        let finding = self.results.iter().find(|finding| finding.question == plot.question);
        let (name, by) =
            (finding.map_or(&*plot.measure, Finding::title), &self.dimensions[plot.leader].label);
        let by = if by.contains(['.', '_']) { by.clone() } else { lower_first(by) };
        plot.title.clone().unwrap_or_else(|| format!("{name} by {by}"))
    }

    /// The scenario's plots, and for a sweep a table of each measure that has none.
    pub fn measure_tables(&self) -> Vec<Plot> {
        let mut plots = self.plots.clone();
        for finding in self.measures().filter(|_| !self.sweep.is_empty()) {
            if plots.iter().all(|plot| plot.question != finding.question) {
                plots.push(Plot {
                    measure: finding.measure.clone(),
                    question: finding.question,
                    ..Plot::default()
                });
            }
        }
        plots
    }

    /// What must stand under a chart of these runs, since it may be published without the report.
    pub fn caveats(
        &self,
        provenance: &Provenance,
        is_swept: bool,
        has_variants: bool,
    ) -> Vec<String> {
        let variants = self.variants.iter().filter(|_| has_variants).map(|own| &own.provenance);
        let runs = [provenance].into_iter().chain(variants);
        let assumptions: Vec<_> = runs.map(|run| &run.as_shown(is_swept).assumptions).collect();
        let mut caveats = IndexSet::new();
        if assumptions.iter().any(|own| own.has(Assumed::Unverified)) {
            caveats.insert("Some rules are unverified; the report lists them.".to_owned());
        }
        caveats.extend(assumptions.iter().flat_map(|own| own.of_kind(Assumed::Drawn)).cloned());
        caveats.into_iter().collect()
    }

    /// The scenario's assumptions, and those that only a point, a variant or a claim's own run makes.
    pub fn assumptions(&self) -> Vec<String> {
        let mut runs =
            vec![("some points of the sweep".to_owned(), self.provenance.as_shown(true))];
        for Variant { name, provenance, .. } in &self.variants {
            runs.extend([false, true].map(|at| (format!("\"{name}\""), provenance.as_shown(at))));
        }
        runs.extend(self.claims().filter_map(|(finding, claim)| {
            Some((format!("\"{}\"", claim.says), finding.adjusted.as_ref()?))
        }));
        let own = &self.provenance.assumptions;
        // The keys that a claim changes stand beside its verdict.
        let is_listed =
            |note: &str, kind| own.contains(note) || (kind == Assumed::AsPlayed && own.has(kind));
        let mut others: IndexMap<&String, IndexSet<&str>> = IndexMap::new();
        for (name, run) in &runs {
            for (note, _) in run.assumptions.iter().filter(|(note, kind)| !is_listed(note, *kind)) {
                others.entry(note).or_default().insert(name);
            }
        }
        let others = others.into_iter().map(|(note, names)| match names.len() {
            1..=3 => format!("For {}: {note}", Vec::from_iter(names).join(", ")),
            many => format!("For {many} of the claims or variants: {note}"),
        });
        own.iter().map(|(note, _)| note.clone()).chain(others).collect()
    }

    pub fn verdict_counts(&self) -> String {
        let number =
            |verdict: Verdict| self.claims().filter(|(_, claim)| claim.verdict == verdict).count();
        let present = Verdict::ALL.into_iter().filter(|&verdict| number(verdict) > 0);
        present
            .map(|verdict| format!("{} {}", number(verdict), verdict.word()))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

fn changes(own: &Provenance, base: &Provenance) -> String {
    let changed = |own: &IndexMap<String, Value>, base: &IndexMap<String, Value>| {
        settings(own.iter().filter(|(key, value)| base.get(*key) != Some(value)))
    };
    let mut parts = vec![changed(&own.request, &base.request), changed(&own.set, &base.set)];
    parts.extend(
        (own.rules != base.rules).then(|| format!("rules\u{a0}=\u{a0}{}", own.rules.word())),
    );
    parts.extend(
        own.data
            .mods
            .iter()
            .skip(base.data.mods.len())
            .map(|added| format!("the mod {}", mod_name(added))),
    );
    parts.extend(
        own.group
            .filter(|_| own.group != base.group)
            .map(|members| format!("group\u{a0}=\u{a0}{members}")),
    );
    parts.extend((own.exact != base.exact).then(|| format!("exact\u{a0}=\u{a0}{}", own.exact)));
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}
