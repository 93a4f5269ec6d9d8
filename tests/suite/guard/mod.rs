//! A standing guard against confident wrong answers: random scenarios, held against their truth.
//!
//! `ODDSMITH_GUARD=N` tries N scenarios of each kind, and `ODDSMITH_GUARD=A..B` those with the seeds from A up to B.

mod claims;
mod measures;
mod score;
mod script;
mod term;
mod truth;
mod write;

use rayon::prelude::*;

use claims::LOW_CONFIDENCE;
use measures::Measure;
use score::Score;
use script::Script;
use truth::Truth;
use write::Dice;

const USUAL_SCENARIOS: u64 = 200;
/// The most outcomes that the truth of a script with lists may take. A larger script is passed over.
const ROOM: usize = 40_000;

/// The truth in the base, and in the variant.
fn truths(script: &Script, room: usize) -> Option<[Truth; 2]> {
    Some([Truth::of(script, 1, room)?, Truth::of(script, 3, room)?])
}

#[test]
fn random_scenarios_get_no_wrong_answer() {
    guard(true, |dice| {
        let script = write::plain(dice);
        let measures = measures::single(&script, &truths(&script, usize::MAX).unwrap());
        (script, measures)
    });
}

#[test]
fn lists_functions_and_combined_measures_get_no_wrong_answer() {
    // The parts of combined measures thin each share of the error, so misses are too few to count on.
    guard(false, |dice| {
        loop {
            // Plain scripts bring their tiny chances and huge numbers to the measures that combine.
            let is_plain = dice.one_in(12);
            let script = if is_plain { write::plain(dice) } else { write::rich(dice) };
            let Some(sides) = truths(&script, ROOM) else { continue };
            if sides.iter().all(Truth::is_worth_asking) {
                let mut measures = measures::single(&script, &sides);
                measures.extend(measures::combined(&script, &sides, dice));
                return (script, measures);
            }
        }
    });
}

/// Runs the script of each seed, and checks the rates over all of them. If it `expects_misses`, some
/// interval must miss at a low confidence.
fn guard(expects_misses: bool, write: fn(&mut Dice) -> (Script, Vec<Measure>)) {
    let setting = std::env::var("ODDSMITH_GUARD").unwrap_or(USUAL_SCENARIOS.to_string());
    let (first, end) = setting.split_once("..").unwrap_or(("0", &setting));
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let score = |seed| {
        let mut dice = Dice::new(seed);
        let (script, measures) = write(&mut dice);
        Score::of(seed, &script, &measures, &mut dice)
    };
    let scores: Vec<Score> = seeds.into_par_iter().map(score).collect();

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
        assert!(
            missed > 0.0 || !expects_misses,
            "intervals that never miss at a low confidence are needlessly wide"
        );
    }
}
