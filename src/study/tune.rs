//! Tuning one figure to a target.
//!
//! What the search finds is judged on other rolls, which it cannot have fitted.

use std::path::PathBuf;

use super::context::Context;
use super::outcome::Outcome;
use super::parameter::{Parameter, ParameterKind};
use super::patch::Patcher;
use super::plan::{Plan, Purpose};
use super::search::Search;
use crate::base::error::Result;
use crate::base::number::json;
use crate::base::source::Text;
use crate::base::verdict::Verdict;
use crate::base::warning::{Warning, WarningKind};
use crate::findings::{Answer, Findings, Found, Trial, Tuned};
use crate::model::Edit;
use crate::model::custom::ListEntry;
use crate::scenario::{Claim, Question, Scenario, Setup, Variant};

pub struct Goal {
    /// The parameter and its range, as `PATH=LOW..HIGH`.
    pub vary: Text,
    pub question: Question,
    pub target: Text,
    pub within: Option<Text>,
    pub wants_patch: bool,
    /// Where the patch is to be written.
    pub patch_file: Option<PathBuf>,
}

/// The findings are those of the scenario with the value that was found.
pub fn tune(context: Context, goal: &Goal) -> Result<Findings> {
    let scenario = Scenario { questions: vec![goal.question.clone()], ..context.scenario.bare() };
    let on_other_rolls = Scenario { seed: !scenario.seed, ..scenario.clone() };
    let context = Context { scenario: &scenario, ..context };
    let mut search = Search::new(Context { scenario: &on_other_rolls, ..context }, goal)?;
    let parameter = search.parameter.clone();
    let range = search.range;
    let patcher = goal.wants_patch.then(|| Patcher::new(context, &parameter, range)).transpose()?;
    let present = present_value(&context, &parameter)?;
    let found = search.run(present)?;

    // The scenario as it stood, and the far side of a step, are measured beside the answer.
    let others: Vec<f64> = found.neighbour.into_iter().chain(present).collect();
    let variant = |&value: &f64| {
        Ok(Variant {
            name: parameter.name.with(format!("{} = {value}", parameter.path())),
            changes: parameter.at(value)?,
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
        setup: scenario.setup.under(&parameter.at(found.value)?),
        variants: others.iter().map(variant).collect::<Result<_>>()?,
        ..scenario.clone()
    };
    let plan = Plan::new(Context { scenario: &tuned, ..context }, Purpose::Ask)?;
    let Outcome { basis, measured, mut warnings } = plan.run()?;

    // The claim's answer comes first. The measure's follow: at the value found, and then at the others.
    let (of_target, plain) = measured.answers.split_first().expect("the target has an answer");
    let judgement = of_target.claim.clone().expect("the target is a claim");
    let answer = Answer { claim: None, ..of_target.clone() };
    let trial =
        |value: f64, answer: &Answer| Trial { value: json(value), estimate: answer.estimate };
    let before = present.zip(plain.last()).map(|(value, answer)| trial(value, answer));
    let mut neighbours = Vec::new();
    if let Some(neighbour) = found.neighbour {
        neighbours = vec![trial(found.value, &answer), trial(neighbour, &plain[1])];
        if neighbour < found.value {
            neighbours.reverse();
        }
    }

    let is_reached = judgement.verdict == Verdict::Supported;
    let (mut patch, mut patch_refusal) = (None, None);
    if let Some(patcher) = patcher.filter(|_| is_reached) {
        let written = patcher.write(found.value, &mut warnings)?;
        if let Some(file) = &goal.patch_file {
            patch_refusal = patcher.refusal_at(&written, file)?;
        }
        patch = patch_refusal.is_none().then_some(written.text);
    }
    // The search goes by stopped samples as they stood, so its warning about the range may come
    // only from them.
    if let Some(text) = found.warning.filter(|_| !answer.estimate.is_mostly_stopped()) {
        warnings.push(Warning::new(WarningKind::Search, text));
    }
    if search.is_whole_as_written && !neighbours.is_empty() && !is_reached {
        let text = "Only whole numbers were tried. A range with a decimal point, such as 0.0..3.0, \
                    tries those between them too.";
        warnings.push(Warning::new(WarningKind::Search, text));
    }
    let tuned = Tuned {
        path: parameter.path(),
        value: json(found.value),
        range: [range.low, range.high].map(json),
        answer,
        target: goal.target.value.clone(),
        band: judgement.band,
        is_reached,
        verdict: judgement.verdict,
        is_in_reach: found.is_in_reach,
        samples_needed: judgement.samples_needed,
        before,
        neighbours,
        edit: edit(&context, &parameter, found.value)?,
        patch,
        patch_refusal,
    };
    Ok(Findings { basis, found: Found::Tune { tuned: tuned.into() }, warnings })
}

fn present_value(context: &Context, parameter: &Parameter) -> Result<Option<f64>> {
    let Some(case) = super::optional(context.prepare(&Setup::default()))? else {
        return Ok(None);
    };
    Ok(match parameter.kind {
        ParameterKind::Figure => {
            context.inventory(&Setup::default())?.catalogue.find(&parameter.name)?.value.as_f64()
        }
        ParameterKind::Group => case.provenance.group.map(|members| members as f64),
        _ => {
            let request = &case.provenance.request;
            let value = match parameter.as_entry(context) {
                Some(entry) => request.get(entry.list.name()).and_then(|list| entry.in_list(list)),
                None => request.get(&*parameter.name),
            };
            value.and_then(|value| value.as_f64())
        }
    })
}

fn edit(context: &Context, parameter: &Parameter, value: f64) -> Result<Edit> {
    if parameter.kind != ParameterKind::Figure {
        let section = if parameter.kind == ParameterKind::Group {
            "above the first [section]"
        } else {
            "under [request]"
        };
        let file = context.scenario.path.as_ref().map(|path| path.display().to_string());
        let advice = match parameter.as_entry(context) {
            Some(ListEntry { list, position }) => {
                format!(
                    "In the scenario, set entry {position} of {} to {value} {section}.",
                    list.name()
                )
            }
            None => format!("In the scenario, write {} = {value} {section}.", *parameter.name),
        };
        return Ok(Edit { file, line: None, field: parameter.path(), advice });
    }
    let inventory = context.inventory(&parameter.at(value)?)?;
    Ok(inventory.edit(&inventory.catalogue.find(&parameter.name)?))
}
