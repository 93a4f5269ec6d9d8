//! Claims whose truth is known, and the scenario that asks them.

use std::fmt::Write;

use num_traits::{One, Zero};

use super::measures::{Kind, Measure, float};
use super::script::Script;
use super::term::number;
use super::write::Dice;

/// Low enough for intervals to miss, so that their rate can be seen.
pub const LOW_CONFIDENCE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Exact,
    /// At a confidence so high that no interval may miss.
    Sampled,
    /// With no number of samples stated, so that what they leave open is enumerated.
    Unasked,
    LowConfidence,
}

pub struct Claim {
    pub measure: usize,
    is: String,
    pub is_true: bool,
    /// Whether the truth is far from the edges of its band.
    pub is_easy: bool,
}

pub fn claims(measures: &[Measure], mode: Mode, dice: &mut Dice) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (index, measure) in measures.iter().enumerate() {
        let Some(truth) = &measure.truths[0] else { continue };
        let mut claim = |is: String, is_true, is_easy| {
            claims.push(Claim { measure: index, is, is_true, is_easy })
        };
        if measure.is_chance() {
            claim("never".into(), truth.is_zero(), false);
            claim("always".into(), truth.is_one(), false);
            claim("> 50%".into(), *truth > number("0.5"), false);
            if mode == Mode::Exact {
                claim("exactly 50%".into(), *truth == number("0.5"), false);
            }
        }
        for (width, is_easy) in [(1.0, true), (dice.pick(&[0.1, 1e-3, 1e-6]), false)] {
            let width = (width * measure.spread).max(1e-7 * measure.size);
            let middle = float(truth) + width * dice.pick(&[0.0, 0.0, -2.0, 2.0]);
            let ends = [middle - width, middle + width];
            let is_possible = match measure.kind {
                Kind::Chance => ends[0] >= 0.0 && ends[1] <= 1.0,
                Kind::Points => ends[0] >= -1.0 && ends[1] <= 1.0,
                Kind::Number => true,
            };
            if width > 1e-100 && is_possible {
                let [low, high] =
                    ends.map(|end| format!("{:.13e}", if end.abs() < 1e-100 { 0.0 } else { end }));
                let is_true = number(&low) <= *truth && *truth <= number(&high);
                let [low, high] = [low, high].map(|end| measure.written(end));
                claim(format!("{low} to {high}"), is_true, is_easy);
            }
        }
    }
    claims
}

pub fn scenario(
    script: &Script,
    measures: &[Measure],
    claims: &[Claim],
    mode: Mode,
    seed: u64,
) -> String {
    let head = match mode {
        Mode::Exact => "exact = true".to_owned(),
        Mode::Sampled => "samples = 8000\nconfidence = 0.999999".to_owned(),
        Mode::Unasked => "confidence = 0.999999".to_owned(),
        Mode::LowConfidence => format!("samples = 2000\nconfidence = {LOW_CONFIDENCE}"),
    };
    let mut text = format!("model = 'custom'\nseed = {seed}\n{head}\nchart = [{{ of = 'hit' }}]\n");
    if mode != Mode::LowConfidence {
        text += "variant = [{ name = 'more', request.bonus = 3 }]\n";
    }
    writeln!(text, "{script}[measures]").unwrap();
    for (index, measure) in measures.iter().enumerate() {
        writeln!(text, "m{index} = '{}'", measure.text).unwrap();
    }
    for Claim { measure, is, .. } in claims {
        writeln!(text, "[[claim]]\nmeasure = '{}'\nis = '{is}'", measures[*measure].text).unwrap();
    }
    text
}
