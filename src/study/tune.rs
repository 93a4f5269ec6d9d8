//! Tuning one figure to a target. What the search finds is judged on other rolls, which it cannot have fitted.

use super::knob::{Knob, Part};
use super::lab::Lab;
use super::patch::Patcher;
use super::plan::{Plan, Purpose};
use super::search::Search;
use crate::error::Result;
use crate::games::Edit;
use crate::number::json;
use crate::report::{Findings, Trial, Tuned};
use crate::sampler::Sampler;
use crate::scenario::{Claim, Question, Scenario, Setup, Variant, Verdict};
use crate::source::Text;

pub struct Goal {
    /// `PATH=LOW..HIGH`.
    pub vary: Text,
    pub question: Question,
    pub target: Text,
    pub within: Option<Text>,
    pub wants_patch: bool,
}

/// The findings are those of the scenario with the value that was found.
pub fn tune(lab: Lab, goal: &Goal, sampler: &Sampler) -> Result<Findings> {
    let scenario = Scenario { questions: vec![goal.question.clone()], ..lab.scenario.bare() };
    let on_other_rolls = Scenario { seed: !scenario.seed, ..scenario.clone() };
    let lab = Lab { scenario: &scenario, ..lab };
    let mut search = Search::new(Lab { scenario: &on_other_rolls, ..lab }, goal, sampler)?;
    let (knob, range) = (search.knob.clone(), search.range);
    let patcher = goal.wants_patch.then(|| Patcher::new(lab, &knob, range)).transpose()?;
    let present = present_value(&lab, &knob)?;
    let found = search.run(present)?;

    // The scenario as it stood, and the far side of a step, are measured beside the answer.
    let others: Vec<f64> = found.neighbour.into_iter().chain(present).collect();
    let variant = |&value: &f64| {
        Ok(Variant {
            name: knob.name.with(format!("{} = {value}", knob.path())),
            changes: knob.at(value)?,
        })
    };
    // As a claim, the target is sampled until it is decided.
    let claim =
        Claim { within: goal.within.clone(), ..Claim::new(search.measure, goal.target.clone()) };
    let tuned = Scenario {
        questions: vec![
            Question { claim: Some(claim), ..goal.question.clone() },
            goal.question.clone(),
        ],
        setup: scenario.setup.under(&knob.at(found.value)?),
        variants: others.iter().map(variant).collect::<Result<_>>()?,
        ..scenario.clone()
    };
    let mut findings = Plan::new(Lab { scenario: &tuned, ..lab }, Purpose::Ask)?.run(sampler)?;
    let judgement = findings.results[0].claim.take().expect("the target is a claim");
    findings.results.remove(1);
    let values = [found.value].into_iter().chain(others);
    let mut trials: Vec<Trial> = values
        .zip(&findings.results)
        .map(|(value, result)| Trial { value: json(value), estimate: result.estimate })
        .collect();
    let before = present.and_then(|_| trials.pop());
    trials
        .sort_by(|a, b| a.value.as_f64().partial_cmp(&b.value.as_f64()).expect("they are finite"));
    findings.results.truncate(1);

    let is_reached = judgement.verdict == Verdict::Supported;
    let patch = patcher
        .filter(|_| is_reached)
        .map(|patcher| patcher.write(found.value, &mut findings.warnings));
    // The search goes by stopped samples as they stood, so what it says of the range may be only their doing.
    let is_stopped = findings.results[0].estimate.is_mostly_stopped();
    findings.warnings.extend(found.warning.filter(|_| !is_stopped));
    findings.tuned = Some(Tuned {
        path: knob.path(),
        value: json(found.value),
        range: [range.low, range.high].map(json),
        target: goal.target.value.clone(),
        band: judgement.band,
        is_reached,
        verdict: judgement.verdict,
        is_in_reach: found.is_in_reach,
        samples_needed: judgement.samples_needed,
        before,
        neighbours: if found.neighbour.is_some() { trials } else { Vec::new() },
        edit: edit(&lab, &knob, found.value)?,
        patch: patch.transpose()?,
    });
    Ok(Findings { variants: Vec::new(), ..findings }.without_cases())
}

fn present_value(lab: &Lab, knob: &Knob) -> Result<Option<f64>> {
    let Ok(own) = lab.run(&Setup::default()) else {
        return Ok(None);
    };
    Ok(match knob.part {
        Part::Figure => {
            lab.inventory(&Setup::default())?.catalogue.find(&knob.name)?.value.as_f64()
        }
        Part::Group => own.provenance.group.map(|members| members as f64),
        _ => own.provenance.request.get(&*knob.name).and_then(|value| value.as_f64()),
    })
}

fn edit(lab: &Lab, knob: &Knob, value: f64) -> Result<Edit> {
    if knob.part != Part::Figure {
        let section =
            if knob.part == Part::Group { "above the first [section]" } else { "under [request]" };
        let file = lab.scenario.path.as_ref().map(|path| path.display().to_string());
        let advice = format!("In the scenario, write {} = {value} {section}.", *knob.name);
        return Ok(Edit { file, line: None, field: knob.path(), advice });
    }
    let inventory = lab.inventory(&knob.at(value)?)?;
    Ok(inventory.edit(&inventory.catalogue.find(&knob.name)?))
}
