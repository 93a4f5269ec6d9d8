//! Findings that went through their JSON draw the same bytes again.

use oddsmith::task::{Input, Run, Task};
use oddsmith::{Engine, Markup, Report};
use serde_json::json;

use crate::support::{STUDIES, engine, task, text};

#[track_caller]
fn assert_redraws(report: &Report) {
    let again = Report::from_json(&report.to_json()).unwrap();
    assert_eq!(again.to_json(), report.to_json());
    assert_eq!(text(&again), text(report));
    assert_eq!(again.is_success(), report.is_success());
    assert_eq!(again.warnings(), report.warnings());
    for markup in [Markup::Wiki, Markup::Bbcode, Markup::Markdown, Markup::Csv] {
        assert_eq!(again.to_markup(markup), report.to_markup(markup));
    }
    // The rows of `sample` are no part of its findings.
    let mut files = report.files();
    files.retain(|file| file.name != "samples.csv");
    assert!(again.files() == files, "the files differ: {}", text(report));
}

#[test]
fn every_kind_of_study_is_drawn_again() {
    let engine = engine();
    for study in STUDIES {
        assert_redraws(&engine.run(&task(study)).unwrap());
    }
}

/// JSON has no infinity and no number below 1e-324, and gives an approximate interval where one is shown.
#[test]
fn what_json_has_no_number_for_is_drawn_again() {
    let awkward = [
        // A chance that no float can hold, and one of nothing.
        "exact = true
         [repeat]
         start = { heads = 0, over = false }
         step = { over = 'not chance(1 / 1000000)', heads = 'heads + count(not over)' }
         until = 'over or heads == 60'
         [measures]
         tiny = 'P(heads == 60)'
         none = 'P(heads == 61)'
         unmet = 'mean(heads | heads == 61)'",
        // A mean with no bound, one with loose bounds, an unseen event and claims with open ends.
        "samples = 2000
         tries = 3
         [columns]
         wild = '1 / uniform(0, 1)'
         rare = 'if(chance(1 / 1000000), 1000000, int(1, 6))'
         [measures]
         wild = 'mean(wild)'
         spread = 'sd(wild)'
         rare = 'mean(rare)'
         unseen = 'P(rare > 6)'
         most = 'max(wild)'
         [[claim]]
         says = 'Open above'
         measure = 'mean(wild)'
         is = '> 2'
         [[claim]]
         says = 'Both ends'
         measure = 'range(rare)'
         is = '1 to 6'",
        // Samples that a cap stopped, in groups.
        "samples = 2000
         [repeat]
         start = { steps_taken = 0, done = false }
         step = { done = 'chance(20%)', steps_taken = 'steps_taken + 1' }
         until = 'done'
         cap = 5
         [columns]
         side = 'int(1, 2)'
         [measures]
         mean = 'mean(steps_taken)'
         quick = 'P(steps_taken < 3)'
         [[chart]]
         of = 'steps_taken'
         by = 'side'",
    ];
    for scenario in awkward {
        let run = Run::new([Input::text(format!("model = 'custom'\n{scenario}"))]);
        assert_redraws(&Engine::new().run(&Task::Run(run)).unwrap());
    }
}

#[test]
fn a_name_that_one_variant_lacks_stays_blank() {
    let scenario = "
        model = 'rimworld.pawn'
        samples = 500
        request = { kind = 'Pirate' }
        [[variant]]
        name = 'No Biotech'
        request.expansions = []
        [[table]]
        of = 'xenotype'
        by = 'variant'
        [[chart]]
        of = 'gender'";
    let report = Engine::new().run(&Task::Run(Run::new([Input::text(scenario)]))).unwrap();
    assert!(text(&report).contains("A blank is something that the case"));
    assert_redraws(&report);
}

#[test]
fn json_that_cannot_be_drawn_is_refused() {
    let released = include_str!("../released/0.1.0/report/report.json");
    let report = engine().run(&task(STUDIES[2])).unwrap().to_json();
    let later = report.replace("\"format\": 1", "\"format\": 2");
    for json in [released, &later, "", "{}", &report[..report.len() / 2]] {
        assert!(Report::from_json(json).is_err());
    }
}

#[test]
fn json_that_was_edited_out_of_shape_is_refused() {
    let report = serde_json::to_value(engine().run(&task(STUDIES[1])).unwrap()).unwrap();
    for (pointer, edit, cause) in [
        ("/0/distributions/0/file", json!("../other"), "plain name"),
        ("/0/plots/0/file", json!("C:other"), "plain name"),
        ("/1/results/2/claim/file", json!("a/b"), "plain name"),
        ("/0/plots/0/leader", json!(7), "do not match"),
        ("/0/plots/0/question", json!(7), "do not match"),
        ("/0/results/0/place", json!(7), "do not match"),
        ("/0/sweep/0/values", json!([]), "do not match"),
        ("/0/distributions/0/groups/0/place", json!(7), "do not match"),
        ("/0/distributions/0/dimensions", json!([]), "do not match"),
    ] {
        let mut edited = report.clone();
        *edited["scenarios"].pointer_mut(pointer).unwrap() = edit;
        let error = Report::from_json(&edited.to_string()).unwrap_err();
        assert!(error.message().contains(cause), "{pointer}: {error}");
    }
}
