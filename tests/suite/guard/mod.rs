//! A standing guard against confident wrong answers: random scenarios, held against their truth.
//!
//! `ODDSMITH_GUARD=N` tries N scenarios, and `ODDSMITH_GUARD=A..B` those with the seeds from A up to B.

mod script;
mod truth;

use std::fmt::Write;

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rayon::prelude::*;
use serde_json::Value;

use script::{Dice, Scale, Script, number};
use truth::Truth;

const USUAL_SCENARIOS: u64 = 200;
/// What a float may be off by, relatively, and still be the truth.
const FLOAT_NOISE: f64 = 1e-11;
/// Low enough for intervals to miss, so that their rate can be seen.
const LOW_CONFIDENCE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Exact,
    /// At a confidence so high that no interval may miss.
    Sampled,
    /// With no number of samples stated, so that what they leave open is enumerated.
    Unasked,
    LowConfidence,
}

struct Measure {
    text: &'static str,
    /// In the base, and in the variant. `None` where the condition is impossible.
    truths: [Option<BigRational>; 2],
    /// The size of the values that go into it, by which their floats' noise is judged.
    size: f64,
    /// How much the values vary, by which a claim is easy or close.
    spread: f64,
    /// Whether it is a quantile that a tiny chance decides. The arithmetic may then run out, and say so.
    is_tipped: bool,
}

impl Measure {
    fn is_chance(&self) -> bool {
        self.text.starts_with("P(")
    }

    fn is_extreme(&self) -> bool {
        self.text.starts_with("min(") || self.text.starts_with("max(")
    }
}

struct Claim {
    measure: usize,
    is: String,
    is_true: bool,
    /// Whether the truth is far from the edges of its band.
    is_easy: bool,
}

/// What the scenarios came to, for the checks that are about rates.
#[derive(Debug, Default)]
struct Score {
    faults: Vec<String>,
    fractions: u32,
    easy_in_samples: u32,
    decided_in_samples: u32,
    runs_with_a_miss: u32,
}

fn float(value: &BigRational) -> f64 {
    value.to_f64().unwrap()
}

fn measures(script: &Script) -> Vec<Measure> {
    type Statistic = fn(&truth::Distribution) -> Option<BigRational>;
    let all: [(&str, Statistic); 10] = [
        ("P(hit)", |own| own.mean()),
        ("P(hit | given)", |own| own.mean()),
        ("mean(y)", |own| own.mean()),
        ("mean(y | given)", |own| own.mean()),
        ("sd(y)", |own| own.sd()),
        ("sd(y | given)", |own| own.sd()),
        ("median(y)", |own| own.quantile("0.5")),
        ("quantile(y, 0.9 | given)", |own| own.quantile("0.9")),
        ("min(y | given)", |own| own.min()),
        ("max(y)", |own| own.max()),
    ];
    let sides = [1, 3].map(|bonus| Truth::of(script, bonus));
    let measure = |(text, statistic): (&'static str, Statistic)| {
        let is_chance = text.starts_with("P(");
        let both = sides.each_ref().map(|side| side.distribution(is_chance, text.contains('|')));
        let ends = both.iter().flat_map(|own| [own.min(), own.max()]).flatten();
        Measure {
            text,
            truths: both.each_ref().map(statistic),
            is_tipped: [("median(", "0.5"), ("quantile(", "0.9")]
                .iter()
                .any(|(name, level)| text.starts_with(name) && both[0].is_tipped_at(level)),
            size: if is_chance {
                0.0
            } else {
                ends.map(|end| float(&end).abs()).fold(0.0, f64::max)
            },
            spread: if is_chance { 0.25 } else { both[0].sd().map_or(0.0, |sd| float(&sd)) },
        }
    };
    // The truth follows an endless loop only so far, and so does not know its extremes.
    all.into_iter().map(measure).filter(|own| !(own.is_extreme() && script.is_endless())).collect()
}

fn claims(measures: &[Measure], mode: Mode, dice: &mut Dice) -> Vec<Claim> {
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
            let is_possible = !measure.is_chance() || (ends[0] >= 0.0 && ends[1] <= 1.0);
            if width > 1e-100 && is_possible {
                let [low, high] =
                    ends.map(|end| format!("{:.13e}", if end.abs() < 1e-100 { 0.0 } else { end }));
                let is_true = number(&low) <= *truth && *truth <= number(&high);
                claim(format!("{low} to {high}"), is_true, is_easy);
            }
        }
    }
    claims
}

fn scenario(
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
                && !measure.is_chance()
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
        let is_due = is_short && (measure.is_chance() || is_plain) && !measure.is_tipped;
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

    fn of(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let script = Script::new(&mut dice);
        let measures = measures(&script);
        let mut modes = vec![Mode::Exact, Mode::Sampled, Mode::LowConfidence];
        // A claim that a cap leaves nearly open would be sampled for a long time.
        if seed.is_multiple_of(8) && !script.is_cut_short() {
            modes.push(Mode::Unasked);
        }
        let mut score = Self::default();
        for mode in modes {
            let claims = if mode == Mode::LowConfidence {
                Vec::new()
            } else {
                claims(&measures, mode, &mut dice)
            };
            let text = scenario(&script, &measures, &claims, mode, seed);
            let report = match oddsmith::Scenario::from_toml(&text).and_then(|own| own.run()) {
                Ok(report) => serde_json::from_str::<Value>(&report.to_json()).unwrap(),
                // A cap that stops all of the first samples is refused, which is no wrong answer.
                Err(error)
                    if script.is_cut_short() && error.to_string().contains("cannot be met") =>
                {
                    continue;
                }
                Err(error) => panic!("{error}\n{text}"),
            };
            let mut faults = Vec::new();
            for result in report["scenarios"][0]["results"].as_array().unwrap() {
                let measure = measures.iter().find(|own| result["measure"] == own.text).unwrap();
                let mut own = score.check_result(result, measure, &script);
                if mode == Mode::Exact {
                    own.extend(Self::check_exactness(result, measure, &script));
                }
                if let Some(number) = result["claim"]["number"].as_u64() {
                    let claim = &claims[number as usize - 1];
                    own.extend(score.check_verdict(result, claim, measure, &script, mode));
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

#[test]
fn random_scenarios_get_no_wrong_answer() {
    let setting = std::env::var("ODDSMITH_GUARD").unwrap_or(USUAL_SCENARIOS.to_string());
    let (first, end) = setting.split_once("..").unwrap_or(("0", &setting));
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let scores: Vec<Score> = seeds.into_par_iter().map(Score::of).collect();

    let faults: Vec<&str> = scores.iter().flat_map(|own| &own.faults).map(String::as_str).collect();
    assert!(
        faults.is_empty(),
        "{} faults, first:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n")
    );

    let total = |count: fn(&Score) -> u32| f64::from(scores.iter().map(count).sum::<u32>());
    let runs = scores.len() as f64;
    let (easy, decided) = (total(|own| own.easy_in_samples), total(|own| own.decided_in_samples));
    let (missed, allowed) = (total(|own| own.runs_with_a_miss), (1.0 - LOW_CONFIDENCE) * runs);
    let fractions = total(|own| own.fractions);
    println!(
        "{runs} scenarios: {fractions} fractions, {decided} of {easy} easy claims decided by samples, {missed} runs with a miss"
    );
    assert!(
        missed <= allowed + 3.0 * allowed.sqrt(),
        "{missed} of {runs} runs had an interval that missed"
    );
    if runs >= USUAL_SCENARIOS as f64 {
        assert!(decided >= 0.7 * easy, "samples decided only {decided} of {easy} easy claims");
        assert!(missed > 0.0, "intervals that never miss at a low confidence are needlessly wide");
    }
}
