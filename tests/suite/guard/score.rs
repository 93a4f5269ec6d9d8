//! Running one script in each way, and holding what the program says against the truth.

use num_rational::BigRational;
use num_traits::{Signed, Zero};
use serde_json::Value;

use super::claims::{Claim, Mode, claims, scenario};
use super::measures::{Measure, float};
use super::script::{Scale, Script};
use super::term::number;
use super::write::Dice;

/// What a float may be off by, relatively, and still be the truth.
const FLOAT_NOISE: f64 = 1e-11;

/// What the scenarios came to, for the checks that are about rates.
#[derive(Debug, Default)]
pub struct Score {
    pub faults: Vec<String>,
    pub fractions: u32,
    pub easy_in_samples: u32,
    pub decided_in_samples: u32,
    pub runs_with_a_miss: u32,
}

/// What is wrong with an estimate, if anything. `size` is that of the values that went into it.
fn fault_in(estimate: &Value, truth: Option<&BigRational>, size: f64) -> Option<String> {
    let Some(truth) = truth else {
        let has_value = !estimate["estimate"].is_null() && estimate["caveat"] != "stopped";
        return has_value.then(|| "its condition is impossible".to_owned());
    };
    let noise = FLOAT_NOISE * float(truth).abs() + 1e-15 * size;
    let end = |name: &str, none: f64| estimate[name].as_f64().unwrap_or(none);
    let covered = end("low", f64::NEG_INFINITY) - noise..=end("high", f64::INFINITY) + noise;
    let is_zero =
        end("low", 1.0) == 0.0 && end("high", 1.0) == 0.0 && estimate["method"] == "exact";
    let tiny = estimate["tiny"].as_str().map(number);
    let is_wrong = !covered.contains(&float(truth))
        || (is_zero && truth.abs() > number("1e-25") * BigRational::from_float(size).unwrap())
        || tiny.is_some_and(|tiny| (tiny - truth).abs() > truth.abs() * number("1e-5"));
    is_wrong.then(|| format!("the truth is {:e}", float(truth)))
}

impl Score {
    fn check_result(&mut self, result: &Value, measure: &Measure, script: &Script) -> Vec<String> {
        let side = usize::from(result["variant"] != "base");
        let [base, own] = [0, side].map(|side| measure.truths[side].as_ref());
        let difference = own.zip(base).map(|(own, base)| own - base);
        let mut estimates = vec![(result, own, measure.size)];
        if side == 1 {
            estimates.push((&result["difference"], difference.as_ref(), measure.size.max(1e-3)));
        }

        let mut faults = Vec::new();
        for (estimate, truth, size) in estimates {
            faults.extend(fault_in(estimate, truth, size));
            let Some((fraction, truth)) = estimate["fraction"].as_str().zip(truth) else {
                continue;
            };
            self.fractions += 1;
            // The truth's own errors: the rest of an endless loop, and the digits of a root.
            let allowed = match (script.is_endless(), measure.text.starts_with("sd(")) {
                (true, _) => number("1e-22"),
                (_, true) => number("1e-90"),
                _ => BigRational::zero(),
            };
            let is_irrational = matches!(script.scale, Scale::Logarithm(_))
                && measure.text.contains("(y")
                && fraction != "0";
            if is_irrational || (number(fraction) - truth).abs() > allowed {
                faults.push(format!("the truth is not {fraction}"));
            }
        }
        faults
    }

    /// An ordinary problem must come out exact, and with its fraction where that is short.
    fn check_exactness(result: &Value, measure: &Measure, script: &Script) -> Option<String> {
        let truth = measure.truths[0].as_ref().filter(|_| result["variant"] == "base")?;
        let is_plain = matches!((&script.scale, script.offset), (Scale::Rational("1"), "0"));
        let is_short =
            truth.to_string().len() < 10 && !script.is_endless() && !script.is_cut_short();
        let is_due = is_short && (!measure.text.contains("(y") || is_plain) && !measure.is_tipped;
        (is_due && result["fraction"].is_null()).then(|| format!("it should be exactly {truth}"))
    }

    fn check_verdict(
        &mut self,
        result: &Value,
        claim: &Claim,
        measure: &Measure,
        script: &Script,
        mode: Mode,
    ) -> Option<String> {
        let verdict = result["claim"]["verdict"].as_str().unwrap();
        // What is rarer than one in a million may pass for never, but the band must then say so.
        let exception =
            measure.truths[0].as_ref().map(|truth| float(truth).min(1.0 - float(truth)));
        let is_by_convention = result["claim"]["band"].as_str().unwrap().contains("in a million")
            && exception < Some(1e-6);
        if (verdict == "refuted" && claim.is_true)
            || (verdict == "supported" && !claim.is_true && !is_by_convention)
        {
            return Some(format!("the claim is {}", claim.is_true));
        }
        if !claim.is_easy || script.is_cut_short() || measure.is_tipped {
            return None;
        }
        let is_decided = verdict != "inconclusive";
        if mode == Mode::Sampled && measure.text != "P(hit)" {
            // A jackpot, a rare condition or an unseen extreme can defeat samples, but not most of the time.
            self.easy_in_samples += 1;
            self.decided_in_samples += u32::from(is_decided);
            return None;
        }
        (!is_decided).then(|| "this claim is easy".to_owned())
    }

    pub fn of(seed: u64, script: &Script, measures: &[Measure], dice: &mut Dice) -> Self {
        let mut modes = vec![Mode::Exact, Mode::Sampled, Mode::LowConfidence];
        // A claim that a cap leaves nearly open would be sampled for a long time.
        if seed.is_multiple_of(8) && !script.is_cut_short() {
            modes.push(Mode::Unasked);
        }
        let mut score = Self::default();
        for mode in modes {
            let claims =
                if mode == Mode::LowConfidence { Vec::new() } else { claims(measures, mode, dice) };
            let text = scenario(script, measures, &claims, mode, seed);
            let report = match oddsmith::Scenario::from_toml(&text).and_then(|own| own.run()) {
                Ok(report) => serde_json::from_str::<Value>(&report.to_json()).unwrap(),
                // A cap that stops all of the first samples is refused, which is no wrong answer.
                Err(error)
                    if script.is_cut_short() && error.to_string().contains("cannot be met") =>
                {
                    continue;
                }
                Err(error) => {
                    score.faults.push(format!("Seed {seed}, {mode:?}: {error}\n{script}"));
                    break;
                }
            };
            let mut faults = Vec::new();
            for result in report["scenarios"][0]["results"].as_array().unwrap() {
                let measure = measures.iter().find(|own| result["measure"] == own.text).unwrap();
                let mut own = score.check_result(result, measure, script);
                if mode == Mode::Exact {
                    own.extend(Self::check_exactness(result, measure, script));
                }
                if let Some(number) = result["claim"]["number"].as_u64() {
                    let claim = &claims[number as usize - 1];
                    own.extend(score.check_verdict(result, claim, measure, script, mode));
                }
                faults.extend(own.into_iter().map(|fault| format!("{fault}, but: {result}")));
            }
            match faults.first() {
                Some(_) if mode == Mode::LowConfidence => score.runs_with_a_miss += 1,
                Some(fault) => {
                    score.faults.push(format!("Seed {seed}, {mode:?}: {fault}\n{script}"))
                }
                None => {}
            }
        }
        score
    }
}
