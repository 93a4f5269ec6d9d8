//! Which figures `sensitivity` found to move a measure most.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answer, Estimate};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sensitivity {
    /// The measure with no figure changed.
    #[serde(rename = "result")]
    pub answer: Answer,
    /// The share of itself by which each figure was changed.
    pub step: f64,
    pub examined: usize,
    /// The strongest comes first.
    pub figures: Vec<ParameterEffect>,
    pub file: String,
}

/// What a step down and a step up in one figure do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParameterEffect {
    pub path: String,
    pub value: Value,
    /// `None` if the model refuses the value.
    pub less: Option<Effect>,
    pub more: Option<Effect>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub value: Value,
    pub difference: Estimate,
    /// What turns `difference` into that of exactly one step, which a whole number cannot take.
    pub scale: f64,
}

impl ParameterEffect {
    pub fn effects(&self) -> [Option<&Effect>; 2] {
        [self.less.as_ref(), self.more.as_ref()]
    }

    pub fn size(&self) -> f64 {
        self.effects().into_iter().flatten().map(|effect| effect.scaled().abs()).fold(0.0, f64::max)
    }
}

impl Effect {
    pub fn scaled(&self) -> f64 {
        self.difference.value.unwrap_or(0.0) * self.scale
    }
}
