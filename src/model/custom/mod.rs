//! `custom`: a model that the scenario itself writes, as parameters, a loop and columns.

mod parameters;
mod repeat;
mod run;

pub(super) use parameters::{choices, declarations};

use super::catalogue::NoFigures;
use super::{Built, Definition, Inputs, chart};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::{Recipe, USUAL_CAP};
use crate::scenario::{CUSTOM_MODEL, RuleSet};

pub const DEFINITION: Definition = Definition {
    name: CUSTOM_MODEL,
    about: "Any mechanic, written in the scenario as dice, formulas and a loop",
    is_custom: true,
    samples_are: "samples",
    budget: 1_000_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[],
    example: r#"# Your own parameters. -r, variants, sweeps and `tune` can change them.
[request]
sides = 6

# Optional: something that goes on until a condition holds. `steps` counts how long.
[repeat]
start = { total = 0 }
step = { roll = "int(1, sides)", total = "total + roll" }
until = "total >= 20"

# Worked out in order, after the loop.
[columns]
overshoot = "total - 20"

[measures]
"Rolls to reach 20" = "mean(steps)"

[[claim]]
says = "It takes at least four rolls"
measure = "min(steps)"
is = "4"
"#,
    records: Vec::new,
    build,
};

fn build(inputs: &mut Inputs) -> Result<Built> {
    let setup = inputs.setup;
    if let Some(setting) = setup.set.first() {
        return Err(setting
            .key
            .error("a custom model has parameters, and no figures to set")
            .help("change one under [request], or with -r"));
    } else if setup.game.is_some() || !setup.mods.is_empty() {
        return Err(Error::new("a custom model reads no game or mod"));
    }
    inputs.overrides.apply(&NoFigures {}, NoFigures {})?;
    if setup.rules() != RuleSet::GAME
        && setup.script.as_ref().is_some_and(|script| !script.reads_rules)
    {
        inputs.warnings.add("No expression reads `rules`, so the rule set changes nothing.");
    }

    let mut columns = Columns::default();
    columns.functions.clone_from(&setup.functions);
    let mut recipe = Recipe::default();
    parameters::read(inputs, &DEFINITION.own_keys(setup), &mut columns, &mut recipe)?;
    let mut charts = Vec::new();
    let mut failure_text = Text::standalone("the model", "");
    let mut at_cap = None;
    if let Some(written) = setup.script.as_ref().and_then(|script| script.repeat.as_ref()) {
        let usual_cap = setup.raised_cap.unwrap_or(USUAL_CAP);
        let (repeat, bounds) =
            repeat::compile(written, usual_cap, &mut columns, &mut inputs.warnings)?;
        at_cap = bounds;
        charts.push(chart(repeat::STEPS, None, None));
        let cap = count(repeat.cap.into());
        recipe.repeat = Some(repeat);
        failure_text = written.until.with(format!(
            "had not met `until` when they were stopped at the `cap` of {cap} steps"
        ));
    }
    Ok(Built { model: Box::new(run::Custom { recipe, at_cap }), columns, charts, failure_text })
}

#[cfg(test)]
mod tests;
