//! What `sensitivity` and `tune` found, and its wording.

use serde::Serialize;
use serde_json::Value;

use super::digits::{Unit, write_change};
use super::{Finding, Findings};
use crate::games::Edit;
use crate::number::{count, percent, typed};
use crate::scenario::Verdict;
use crate::stats::{Estimate, Method};

#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity {
    /// The share of itself by which each figure was changed.
    pub step: f64,
    pub examined: usize,
    /// The strongest first.
    pub figures: Vec<Lever>,
    pub file: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Lever {
    pub path: String,
    pub value: Value,
    /// `None` if the model refuses the value.
    pub less: Option<Effect>,
    pub more: Option<Effect>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    pub value: Value,
    pub difference: Estimate,
    /// What turns `difference` into that of exactly one step, which a whole number cannot take.
    pub scale: f64,
}

impl Sensitivity {
    pub fn title(&self, result: &Finding) -> String {
        format!("What moves {}", result.name.as_ref().unwrap_or(&result.measure))
    }

    pub fn summary(&self, result: &Finding) -> String {
        let (examined, step) = (count(self.examined as u64), percent(self.step));
        let found = match self.figures.len() {
            0 if result.estimate.is_mostly_stopped() => {
                "There is no telling which of them move it, until fewer samples are stopped"
                    .to_owned()
            }
            0 if result.estimate.method == Method::Exact => "None of them moved it".to_owned(),
            0 => "None of them was seen to move it".to_owned(),
            _ => "Those that moved it most come first".to_owned(),
        };
        format!(
            "It is now {}. Each of {examined} figures was tried {step} lower and {step} higher. {found}.",
            result.reading_in_a_line()
        )
    }

    pub fn scale_note(&self) -> Option<String> {
        let is_scaled = self
            .figures
            .iter()
            .flat_map(Lever::effects)
            .flatten()
            .any(|effect| effect.scale != 1.0);
        is_scaled.then(|| {
            format!(
                "A whole number moves by a whole step. Its rank and its bars are scaled to a step of {}; the figures are as measured.",
                percent(self.step)
            )
        })
    }
}

impl Lever {
    pub fn effects(&self) -> [Option<&Effect>; 2] {
        [self.less.as_ref(), self.more.as_ref()]
    }

    pub fn size(&self) -> f64 {
        self.effects().into_iter().flatten().map(|effect| effect.scaled().abs()).fold(0.0, f64::max)
    }

    pub fn setting(&self) -> String {
        format!("{} = {}", self.path, typed(&self.value))
    }

    /// What each of its two steps did.
    pub fn readings(&self, unit: Unit) -> [String; 2] {
        self.effects().map(|effect| match effect {
            Some(effect) => {
                let (brief, interval) = effect.reading(unit);
                format!("{brief} ({interval})")
            }
            None => "the model refuses a step this way".to_owned(),
        })
    }
}

impl Effect {
    pub fn new(value: Value, difference: Estimate, scale: f64) -> Self {
        Self { value, difference, scale }
    }

    pub fn scaled(&self) -> f64 {
        self.difference.value.unwrap_or(0.0) * self.scale
    }

    pub fn reading(&self, unit: Unit) -> (String, String) {
        let (change, interval) = write_change(&self.difference, unit.of_change(), None);
        (format!("at {}: {change}", typed(&self.value)), interval)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Tuned {
    pub path: String,
    /// If the target is out of reach, the value that comes nearest.
    pub value: Value,
    pub range: [Value; 2],
    pub target: String,
    pub band: String,
    pub is_reached: bool,
    /// On the claim that the measure is at the target, from samples that the search did not see.
    pub verdict: Verdict,
    /// Whether the search came to the target or crossed it.
    #[serde(skip)]
    pub is_in_reach: bool,
    /// About how many would decide an inconclusive verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples_needed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Trial>,
    /// For a whole number or a jump, the values on both sides of the target.
    pub neighbours: Vec<Trial>,
    pub edit: Edit,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub value: Value,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Tuned {
    pub fn headline(&self) -> String {
        let (path, value, [low, high]) =
            (&self.path, typed(&self.value), self.range.each_ref().map(typed));
        match self.verdict {
            Verdict::Supported => format!("Set {path} to {value}."),
            Verdict::Inconclusive => {
                format!("It cannot tell whether {path} at {value} gives the target.")
            }
            Verdict::Refuted if self.is_in_reach && self.neighbours.is_empty() => {
                format!("The search found {value} for {path}, but that misses the target.")
            }
            Verdict::Refuted => format!(
                "No value of {path} from {low} to {high} reaches the target. The nearest is {value}."
            ),
        }
    }

    /// Each value that was measured, with what it gave.
    pub fn rows(&self, findings: &Findings) -> Vec<(String, String)> {
        let result = &findings.results[0];
        let reading = |trial: &Trial| {
            Finding { estimate: trial.estimate, ..result.clone() }.reading_in_a_line()
        };
        let target = match self.target.trim() == self.band {
            true => self.band.clone(),
            false => format!("{}, read as {}", self.target, self.band),
        };
        let mut rows =
            vec![("Measure".to_owned(), result.measure.clone()), ("Target".to_owned(), target)];
        rows.extend(
            self.before
                .iter()
                .map(|trial| (format!("Now, at {}", typed(&trial.value)), reading(trial))),
        );
        let answer = [Trial { value: self.value.clone(), estimate: result.estimate }];
        let trials = if self.neighbours.is_empty() { &answer[..] } else { &self.neighbours };
        rows.extend(
            trials.iter().map(|trial| (format!("At {}", typed(&trial.value)), reading(trial))),
        );
        rows
    }

    pub fn assurance(&self, findings: &Findings) -> String {
        let value = typed(&self.value);
        let outcome = match self.verdict {
            Verdict::Supported => format!("{value} gives the target"),
            Verdict::Refuted if !self.neighbours.is_empty() => {
                format!("the target lies between these two values, and {value} is the nearer")
            }
            Verdict::Refuted if self.is_in_reach => {
                format!("{value} misses the target. With more samples the search would come nearer")
            }
            Verdict::Refuted => format!("{value} misses the target"),
            Verdict::Inconclusive => {
                let advice = match self.samples_needed {
                    Some(needed) => format!("About {} samples would tell", count(needed)),
                    None if findings.results[0].estimate.is_mostly_stopped() => {
                        "A higher `cap` may tell".to_owned()
                    }
                    None => "A wider margin, given with --within, may tell".to_owned(),
                };
                format!("the interval at {value} does not lie within the target's band. {advice}")
            }
        };
        let how = if findings.results[0].estimate.method == Method::Exact {
            "Worked out exactly"
        } else {
            "Measured on rolls that the search did not see"
        };
        format!("{how}, {outcome}.")
    }
}
