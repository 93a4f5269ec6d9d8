//! What each kind of findings shows, and in which order. A study has one file here, and a line in
//! [`Publication::document`].

mod audit;
mod bars;
mod claims;
mod comparison;
mod distribution;
mod explained;
mod made_table;
mod measured;
mod observed;
mod reference;
mod sensitivity;
mod tuned;

use itertools::Itertools;

pub use measured::warnings;
pub use reference::of_reference;

use super::Publication;
use super::document::{Document, Form, Grounds};
use crate::findings::Found;

impl<'a> Publication<'a> {
    pub fn document(self) -> Document<'a> {
        let findings = self.findings;
        let (form, sections) = match &findings.found {
            Found::Run(own) | Found::Compare(own) => (Form::Report, measured::sections(self, own)),
            Found::Check(own) => (Form::Verdicts, measured::sections(self, own)),
            Found::Ask(own) => (Form::Answer, measured::sections(self, own)),
            Found::Sensitivity { sensitivity } => {
                (Form::Report, sensitivity::sections(findings, sensitivity))
            }
            Found::Tune { tuned } => (Form::Answer, tuned::sections(tuned)),
            Found::Explain { explained, unmet } => {
                (Form::Answer, explained::sections(findings, explained.as_ref(), unmet.as_ref()))
            }
            Found::Observed { observed } => (Form::Report, observed::sections(findings, observed)),
            Found::Audit { audit } => (Form::Answer, audit::sections(findings, audit)),
            Found::Sample => (Form::Answer, Vec::new()),
        };
        let sections = sections.into_iter().filter(|section| !section.parts.is_empty()).collect();
        Document {
            title: findings.basis.title.clone(),
            form,
            sections,
            grounds: Some(self.grounds()),
        }
    }

    fn grounds(self) -> Grounds {
        let findings = self.findings;
        let basis = &findings.basis;
        let data = &basis.provenance.data;
        let has_intervals = !matches!(findings.found, Found::Explain { .. } | Found::Sample)
            && findings.audit().is_none_or(|audit| audit.requests > 0);
        let mut method = Vec::new();
        if findings.claims().next().is_some() {
            method.push(
                "A claim is supported when its interval lies inside the claimed band, and refuted \
             when it lies outside.",
            );
        }
        if !data.game.is_empty() {
            method.push(
                "The rules were read from the games' code and data, and not measured in play.",
            );
        }
        let mut appendices = vec![
            ("Files read", data.files.clone()),
            ("What the game would log on loading these mods", data.problems.clone()),
        ];
        // An audit has them in its own tables.
        appendices.truncate(if findings.audit().is_some() { 1 } else { 2 });
        appendices.retain(|(_, items)| !items.is_empty());
        Grounds {
            overview: findings.overview(),
            overview_in_full: findings.overview_in_full(),
            confidence: has_intervals.then(|| findings.confidence_note()),
            doubt: basis.filing.doubt.clone(),
            assumptions: findings.assumptions(),
            warnings: findings
                .warnings
                .iter()
                .map(|warning| &warning.text)
                .unique()
                .cloned()
                .collect(),
            method,
            definitions: [&basis.data_tables, &basis.functions, &basis.repeat, &basis.columns]
                .into_iter()
                .flat_map(|lines| lines.clone())
                .collect(),
            appendices,
            command: Some(self.rerun.command.clone()).filter(|command| !command.is_empty()),
            link: self.rerun.link.clone(),
        }
    }
}

/// Any findings as `check` would show them.
pub fn of_verdicts(publication: Publication<'_>) -> Document<'_> {
    Document { form: Form::Verdicts, ..publication.document() }
}
