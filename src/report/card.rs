//! A verdict with all that a reader needs beside it, for any form of output.

use super::{Finding, Findings, Judgement};
use crate::scenario::{Kind, Verdict};

#[derive(Clone)]
pub struct Card {
    pub says: String,
    pub verdict: Verdict,
    pub kind: Option<Kind>,
    pub claimed: String,
    pub estimate: String,
    pub uncertainty: String,
    /// With how its run differs from the scenario's own.
    pub measure: String,
    /// Each with its label.
    pub remarks: Vec<(&'static str, String)>,
    /// The name of its chart.
    pub file: String,
}

impl Card {
    pub fn new(findings: &Findings, finding: &Finding, claim: &Judgement) -> Self {
        let ((estimate, uncertainty), written) = (finding.measured(), &claim.remarks);
        let with = findings.adjustments(finding).map(|changes| format!(", with {changes}"));
        let counterexample = claim.counterexample.map(|sample| match &findings.rerun.explain {
            command if command.is_empty() || finding.at.is_some() => format!("sample {sample}"),
            command => format!(
                "sample {sample}, shown by: {command} --claim {} --sample {sample}",
                claim.number
            ),
        });
        let remarks = [
            ("Advice", claim.advice(finding)),
            ("Assumes", finding.loop_assumption().map(str::to_owned)),
            ("Counterexample", counterexample),
            ("Note", written.note.clone()),
            ("Doubt", written.doubt.clone()),
            ("Source", written.source.clone()),
        ];
        Self {
            says: claim.says.clone(),
            verdict: claim.verdict,
            kind: written.kind,
            claimed: claim.claimed(),
            estimate,
            uncertainty,
            measure: finding.measure.clone() + &with.unwrap_or_default(),
            remarks: remarks.into_iter().filter_map(|(label, text)| Some((label, text?))).collect(),
            file: claim.file.clone(),
        }
    }

    /// What was measured is the correction of a claim that was refuted.
    pub fn measured_as(&self) -> &'static str {
        if self.verdict == Verdict::Refuted { "Corrected" } else { "Measured" }
    }

    pub fn kind_phrase(&self) -> &'static str {
        self.kind.map_or("", Kind::phrase)
    }
}

impl Findings {
    pub fn cards(&self) -> Vec<Card> {
        self.claims().map(|(finding, claim)| Card::new(self, finding, claim)).collect()
    }
}
