//! Saying what a result rests on.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde_json::Value;

use crate::base::number::{count, percent};
use crate::findings::digits::TO_NARROW;
use crate::findings::settings::{plain_value, settings};
use crate::findings::{Answer, Findings, Found, MadeTable, SweptKey, Variant};
use crate::model::{Assumed, Mod, Provenance};
use crate::stats::{Caveat, Method};

/// A longer sweep is described by its ends.
const MOST_VALUES_LISTED: usize = 10;

pub(super) fn mod_name(loaded: &Mod) -> String {
    format!(
        "{}{}{}",
        loaded.name,
        loaded
            .from
            .iter()
            .filter(|folder| **folder != loaded.name)
            .map(|folder| format!(" from `{folder}`"))
            .join(""),
        if loaded.has_code { " (its data was read, its code was not)" } else { "" }
    )
}

fn describe_sweep(SweptKey { name, values, .. }: &SweptKey) -> String {
    let values: Vec<String> = values.iter().map(plain_value).collect();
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
            "that the part of a loop or a draw that was not followed goes on ending, and growing, \
             like the part that was",
        )
    } else {
        None
    }
}

impl Answer {
    pub(in crate::render) fn loop_assumption(&self) -> Option<&'static str> {
        // A difference rests on whatever either of its sides does.
        loop_assumption(self.rests_on_cap, self.difference.unwrap_or(self.estimate).rests_on_ending)
    }
}

impl Findings {
    /// What the scenario as a whole measured, with every key of its request.
    pub(in crate::render) fn overview_in_full(&self) -> Vec<String> {
        let is_swept = !self.sweep().is_empty();
        let mut lines = self.caption(&self.basis.provenance, self.samples(is_swept), is_swept);
        lines.extend(self.apart_from_claims());
        lines.extend(self.apart_from_sweep());
        lines.extend(self.variants_note(is_swept));
        lines
    }

    /// What the swept keys are in the results that are not shown along the sweep.
    pub(super) fn apart_from_sweep(&self) -> Option<String> {
        let has_unswept =
            self.answers().iter().any(|answer| answer.at.is_none() && !answer.is_cell())
                || self
                    .measured()
                    .is_some_and(|own| own.distributions.iter().any(|shown| !shown.is_swept()));
        (!self.sweep().is_empty() && has_unswept).then(|| {
            let own = |key: &SweptKey| {
                let Provenance { rules, request, set, group, .. } = &self.basis.provenance;
                let given = request.get(&key.name).or(set.get(&key.name)).map(plain_value);
                let given = given.or((key.path == "rules").then(|| rules.word().to_owned()));
                let given = given
                    .or(group.filter(|_| key.path == "group").map(|members| members.to_string()));
                format!(
                    "{}\u{a0}=\u{a0}{}",
                    key.name,
                    given.as_deref().unwrap_or("its usual value")
                )
            };
            let mut own: Vec<String> = self.sweep().iter().map(own).collect();
            let shared = &self.basis.provenance.as_shown(true).request;
            let others = self.basis.provenance.request.iter().filter(|(name, given)| {
                !self.is_swept_key(name) && shared.get(*name) != Some(given)
            });
            own.extend(others.map(|setting| settings([setting])));
            format!("What is not shown along the sweep has {}.", own.join(", "))
        })
    }

    fn is_swept_key(&self, name: &str) -> bool {
        self.sweep().iter().any(|key| key.name == name)
    }

    /// The model and its figures, the samples and the seed.
    pub(super) fn how(
        &self,
        provenance: &Provenance,
        samples: u64,
        is_swept: bool,
        names_rules: bool,
    ) -> String {
        let provenance = provenance.as_shown(is_swept);
        let Provenance { rules, data, varying, .. } = provenance;
        let swept = if is_swept { self.sweep() } else { &[] };
        let rules = match names_rules {
            true if swept.iter().any(|key| key.path == "rules") => " Rules: as swept.".to_owned(),
            true => format!(" Rules: {}.", rules.word()),
            false => String::new(),
        };
        let figures = match data.files.len() {
            0 => "built-in figures".to_owned(),
            1 => "figures from 1 file".to_owned(),
            files => format!("figures from {files} files"),
        };
        let is_own = self.basis.model == crate::scenario::CUSTOM_MODEL;
        let model = match data.game.as_str() {
            _ if self.basis.has_no_model => "the draws as they are written".to_owned(),
            "" if is_own => "this scenario's own model".to_owned(),
            "" => format!("the model {}", self.basis.model),
            game if is_own && data.files.is_empty() => {
                format!("this scenario's own model of {game}")
            }
            game if is_own => format!("this scenario's own model of {game} ({figures})"),
            _ if varying.game => format!("the model {} ({figures})", self.basis.model),
            game => format!("a model of {game} ({}, {figures})", self.basis.model),
        };
        let drawn = match provenance.group {
            Some(_) if swept.iter().any(|key| key.path == "group") => {
                format!("groups of {}", self.basis.samples_are)
            }
            Some(members) => format!("groups of {members} {}", self.basis.samples_are),
            None => self.basis.samples_are.to_owned(),
        };
        let has_more = |answer: &Answer| {
            answer.at.is_some() && answer.adjusted.is_none() && answer.drawn > samples
        };
        let tables = self.measured().into_iter().flat_map(|measured| &measured.tables);
        let mut cells = tables.flat_map(MadeTable::estimates);
        let each = if self.audit().is_some() {
            " in all"
        } else if !is_swept {
            ""
        } else if self.answers().iter().any(has_more) || cells.any(|own| own.samples > samples) {
            " or more at each point"
        } else {
            " at each point"
        };
        if self.audit().is_some_and(|audit| audit.requests == 0) {
            format!(
                "Read from the files, and not tried in the game. They were loaded into {model}."
            )
        } else if !provenance.exact {
            let samples = count(samples);
            let seed = self.basis.seed;
            format!(
                "Measured on {model}, not in the game.{rules} {samples} {drawn}{each}, \
             seed\u{a0}{seed}."
            )
        } else if provenance.group.is_some() {
            format!("Worked out exactly for {drawn} on {model}, not in the game.{rules}")
        } else {
            format!("Worked out exactly on {model}, not in the game.{rules}")
        }
    }

    /// How the results were found, and all that was asked for.
    fn caption(&self, provenance: &Provenance, samples: u64, is_swept: bool) -> Vec<String> {
        let mut lines = vec![self.how(provenance, samples, is_swept, true)];
        let Provenance { request, set, data, varying, .. } = provenance.as_shown(is_swept);
        let swept = if is_swept { self.sweep() } else { &[] };
        let fixed = |all: &IndexMap<String, Value>| {
            settings(all.iter().filter(|(name, _)| swept.iter().all(|key| key.name != **name)))
        };
        let mut unswept = varying.keys.iter().filter(|name| !(is_swept && self.is_swept_key(name)));
        let lists = [
            ("Request", fixed(request)),
            ("Mods", data.mods.iter().map(mod_name).join(", ")),
            ("Changed figures", fixed(set)),
            ("Swept", swept.iter().map(describe_sweep).join("; ")),
            ("Not the same throughout", unswept.join(", ")),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        lines.extend(lists.map(|(what, list)| format!("{what}: {list}.")));
        lines
    }

    /// The provenance of an answer's own run, its variant or the scenario.
    pub(in crate::render) fn provenance_of<'a>(&'a self, answer: &'a Answer) -> &'a Provenance {
        answer.adjusted.as_ref().unwrap_or(self.provenance_of_variant(answer))
    }

    pub(super) fn provenance_of_variant(&self, answer: &Answer) -> &Provenance {
        let variant = self.variants().iter().find(|variant| variant.name == answer.variant);
        variant.map_or(&self.basis.provenance, |variant| &variant.provenance)
    }

    pub(in crate::render) fn confidence_note(&self) -> String {
        if matches!(self.found, Found::Observed { .. }) {
            return format!(
                "If the model is right, the chance that anything here is called off is at most {}.",
                percent(1.0 - self.basis.confidence)
            );
        }
        if self.is_all_exact() {
            // A loop or a draw may go on for ever, and then not every outcome can be followed.
            let is_whole = |answer: &Answer| {
                !answer.estimate.rests_on_ending
                    && !matches!(answer.estimate.caveat, Some(Caveat::Stopped { .. }))
            };
            let how = if self.basis.repeat.is_empty() && self.answers().iter().all(is_whole) {
                "Every possible outcome was followed"
            } else {
                "Nothing was sampled"
            };
            return format!("{how}, so these values have no sampling error.") + &self.loop_notes();
        }
        let mut note = self.joint_confidence();
        if self.answers().iter().any(|answer| answer.estimate.method == Method::Exact) {
            note += " Exact values were worked out, and not sampled.";
        }
        if self.answers().iter().any(|answer| answer.estimate.has_loose_bounds()) {
            note = format!("{note} {TO_NARROW}");
        }
        note + &self.loop_notes()
    }

    /// The same for a chart's reader, who has no use for advice on how to sample.
    pub(in crate::render) fn confidence_in_brief(&self) -> String {
        let confidence = if self.is_all_exact() { String::new() } else { self.joint_confidence() };
        confidence + &self.loop_notes()
    }

    fn is_all_exact(&self) -> bool {
        self.basis.provenance.exact
            && self.answers().iter().all(|own| self.provenance_of(own).exact)
    }

    fn joint_confidence(&self) -> String {
        let confidence = percent(self.basis.confidence);
        format!(
            "All intervals, unless marked approximate, hold together with {confidence} confidence."
        )
    }

    /// A sentence for each assumption about a loop, with a space before it.
    fn loop_notes(&self) -> String {
        let of_comparisons =
            self.measured().into_iter().flat_map(|own| &own.comparisons).filter_map(|own| {
                let rests_on_ending = own.changes.iter().any(|own| own.difference.rests_on_ending);
                loop_assumption(own.rests_on_cap, rests_on_ending)
            });
        let of_results = self.answers().iter().filter_map(Answer::loop_assumption);
        let groups = self
            .measured()
            .into_iter()
            .flat_map(|own| &own.distributions)
            .flat_map(|own| &own.groups);
        let of_groups =
            groups.filter_map(|own| loop_assumption(false, own.summary?.rests_on_ending));
        let all: IndexSet<&str> = of_results.chain(of_comparisons).chain(of_groups).collect();
        all.iter().map(|assumed| format!(" Means and spreads assume {assumed}.")).collect()
    }

    /// How a claim's run differs from the scenario's own.
    pub(in crate::render) fn adjustments(&self, answer: &Answer) -> Option<String> {
        let variant = (!answer.is_of_base()).then(|| format!("the variant \"{}\"", answer.variant));
        let changes = answer
            .adjusted
            .as_ref()
            .map(|own| changes(own, self.provenance_of_variant(answer)))
            .or(answer.at.as_ref().map(settings));
        let parts = variant.into_iter().chain(changes).filter(|part| !part.is_empty());
        parts.reduce(|variant, changes| format!("{variant}, {changes}"))
    }

    /// What each variant changes, if there are any.
    fn variants_note(&self, is_swept: bool) -> Option<String> {
        let base = self.basis.provenance.as_shown(is_swept);
        let describe =
            |variant: &Variant| match changes(variant.provenance.as_shown(is_swept), base) {
                none if none.is_empty() => format!("\"{}\" changes nothing", variant.name),
                changes => format!("\"{}\" has {changes}", variant.name),
            };
        let each: Vec<String> = self.variants().iter().map(describe).collect();
        let base_name = &self.measured()?.base_name;
        (!each.is_empty()).then(|| format!("That is \"{base_name}\". {}.", each.join("; ")))
    }

    /// The scenario's assumptions, and those that only a point, a variant or a claim's own run makes.
    pub(in crate::render) fn assumptions(&self) -> Vec<String> {
        let mut runs =
            vec![("some points of the sweep".to_owned(), self.basis.provenance.as_shown(true))];
        for Variant { name, provenance, .. } in self.variants() {
            runs.extend([false, true].map(|at| (format!("\"{name}\""), provenance.as_shown(at))));
        }
        runs.extend(self.claims().filter_map(|(answer, claim)| {
            Some((format!("\"{}\"", claim.says), answer.adjusted.as_ref()?))
        }));
        let own = &self.basis.provenance.assumptions;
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
        // A sweep may vary one of the keys that say how people play, or take their place.
        let at_points = &self.basis.provenance.as_shown(true).assumptions;
        let as_swept = at_points.of_kind(Assumed::AsPlayed).next();
        let own = own.iter().map(|(note, kind)| match kind {
            Assumed::AsPlayed => as_swept.unwrap_or(note),
            _ => note,
        });
        own.cloned().chain(others).collect()
    }
}

fn changes(own: &Provenance, base: &Provenance) -> String {
    let changed = |own: &IndexMap<String, Value>, base: &IndexMap<String, Value>| {
        settings(own.iter().filter(|(key, value)| base.get(*key) != Some(value)))
    };
    let mut parts = vec![changed(&own.request, &base.request), changed(&own.set, &base.set)];
    if own.rules != base.rules {
        parts.push(format!("rules\u{a0}=\u{a0}{}", own.rules.word()));
    }
    // Another version of a mod has its name and its id, and says where it is from.
    let is_added = |own: &&Mod| base.data.mods.iter().all(|other| other != *own);
    let added_mods = own.data.mods.iter().filter(is_added);
    parts.extend(added_mods.map(|added| format!("the mod {}", mod_name(added))));
    if let Some(members) = own.group.filter(|_| own.group != base.group) {
        parts.push(format!("group\u{a0}=\u{a0}{members}"));
    }
    if own.exact != base.exact {
        parts.push(format!("exact\u{a0}=\u{a0}{}", own.exact));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}
