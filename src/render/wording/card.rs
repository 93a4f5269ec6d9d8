//! A verdict with all that a reader needs beside it, for any form of output.

use std::fmt;

use crate::base::verdict::Verdict;
use crate::findings::{Answer, Judgement};
use crate::render::Publication;
use crate::scenario::{ClaimKind, Remarks};

pub struct Card {
    pub says: String,
    pub verdict: Verdict,
    pub expect: Verdict,
    pub is_as_expected: bool,
    pub kind: Option<ClaimKind>,
    pub claimed: String,
    pub claimed_value: Option<f64>,
    pub estimate: String,
    pub measured_value: Option<f64>,
    pub uncertainty: String,
    /// The measure, with how its run differs from the scenario's own.
    pub measure: String,
    pub remarks: Vec<Remark>,
}

pub struct Remark {
    pub kind: RemarkKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum RemarkKind {
    Correction,
    Advice,
    Assumes,
    Counterexample,
    Note,
    Doubt,
    Source,
}

impl Remark {
    /// What the writer of a claim gave as its correction, if it is refuted.
    pub(super) fn correction(written: &Remarks, verdict: Verdict, measured: &str) -> Option<Self> {
        let text = written.correction.as_ref().filter(|_| verdict == Verdict::Refuted)?;
        Some(Self { kind: RemarkKind::Correction, text: text.replace("{}", measured) })
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.text)
    }
}

impl Card {
    pub fn new(publication: Publication, answer: &Answer, claim: &Judgement) -> Self {
        let (estimate, uncertainty) = answer.measured();
        let with =
            publication.findings.adjustments(answer).map(|changes| format!(", with {changes}"));
        let explain = &publication.rerun.explain;
        let counterexample = claim.counterexample.map(|sample| {
            if explain.is_empty() || answer.at.is_some() {
                format!("sample {sample}")
            } else {
                format!(
                    "sample {sample}, shown by: {explain} --claim {} --sample {sample}",
                    claim.number
                )
            }
        });
        let written = &claim.remarks;
        let remarks = [
            (RemarkKind::Advice, claim.advice(answer)),
            (RemarkKind::Assumes, answer.loop_assumption().map(str::to_owned)),
            (RemarkKind::Counterexample, counterexample),
            (RemarkKind::Note, written.note.clone()),
            (RemarkKind::Doubt, written.doubt.clone()),
            (RemarkKind::Source, written.source.clone()),
        ];
        let remarks =
            remarks.into_iter().filter_map(|(kind, text)| Some(Remark { kind, text: text? }));
        let correction = match &claim.cell {
            Some(_) => {
                claim.corrected.clone().map(|text| Remark { kind: RemarkKind::Correction, text })
            }
            None => Remark::correction(written, claim.verdict, &answer.in_a_sentence()),
        };
        // A limit such as "at most 100" sorts by its one end.
        let span = claim.range.span();
        let limit = [span.high, span.low].into_iter().find(|end| end.is_finite());
        Self {
            says: claim.says.clone(),
            verdict: claim.verdict,
            expect: claim.expect,
            is_as_expected: claim.is_as_expected(),
            kind: written.kind,
            claimed: claim.claimed(),
            claimed_value: claim.value.or(limit),
            estimate,
            measured_value: answer.claimed_change().unwrap_or(&answer.estimate).value,
            uncertainty,
            measure: answer.measure.clone() + &with.unwrap_or_default(),
            remarks: correction.into_iter().chain(remarks).collect(),
        }
    }

    /// What was measured is the correction of a claim that was refuted.
    pub fn measured_as(&self) -> &'static str {
        if self.verdict == Verdict::Refuted && self.measured_value.is_some() {
            "Corrected"
        } else {
            "Measured"
        }
    }

    pub fn kind_phrase(&self) -> &'static str {
        self.kind.map_or("", ClaimKind::phrase)
    }
}
