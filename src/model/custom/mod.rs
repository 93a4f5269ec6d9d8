//! `custom`: a model that the scenario itself writes, as parameters, a loop and columns.

mod columns;
mod entries;
mod keys;
mod parameters;
mod repeat;
mod run;
mod stack;
mod tables;
mod typed;

pub use columns::Written;
pub use entries::{ListEntry, with_whole_lists};
pub use keys::{OwnKey, own_keys};

use super::game_rows::RowReader;
use super::{Built, Definition, Inputs, chart};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::{Recipe, STEPS, USUAL_CAP, require_sound_functions};
use crate::scenario::{CUSTOM_MODEL, RuleSet};

/// Its tables can read no game. `games` has the one whose tables can.
pub const DEFINITION: Definition = Definition {
    name: CUSTOM_MODEL,
    label: "Your own mechanic",
    about: "Any mechanic, written in the scenario as dice, formulas and a loop",
    is_custom: true,
    samples_are: "samples",
    budget: 1_000_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[],
    controls: &[],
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
    build: |inputs| build(inputs, &[]),
};

pub fn build(inputs: &mut Inputs, games: &[&RowReader]) -> Result<Built> {
    let setup = inputs.setup;
    require_figures(inputs)?;
    let mut columns = Columns::default();
    let rows = tables::read(inputs, games, &mut columns)?;
    note_description(inputs);
    if setup.rules() != RuleSet::GAME
        && setup.script.as_ref().is_some_and(|script| !script.reads_rules)
    {
        inputs.warnings.add("No expression reads `rules`, so the rule set changes nothing.");
    }

    columns.functions.clone_from(&setup.functions);
    columns.functions_of_models =
        setup.models().iter().map(|model| model.functions.clone()).collect();
    columns.raised_cap = setup.raised_cap;
    require_sound_functions(&columns)?;
    let mut recipe = Recipe::default();
    parameters::read(inputs, &rows, &mut columns, &mut recipe)?;
    let mut charts = Vec::new();
    let mut failure_text = Text::standalone("the model", "");
    let mut repeat = None;
    if let Some(written) = setup.script.as_ref().and_then(|script| script.repeat.as_ref()) {
        repeat = Some(repeat::add(written, &mut columns, &mut recipe, &mut inputs.warnings)?);
        charts.push(chart(STEPS, None, None));
        let cap = count(written.cap.or(setup.raised_cap).unwrap_or(USUAL_CAP).into());
        failure_text = written.until.with(format!(
            "had not met `until` when they were stopped at the `cap` of {cap} steps"
        ));
    }
    let model = Box::new(run::Custom { recipe, repeat });
    columns.group = setup.group;
    let derived = columns::of_models(setup, &mut columns, &mut charts)?;
    Ok(Built { model, columns, derived, charts, failure_text })
}

/// Refuses what would change nothing, since the model has no table for it to change.
fn require_figures(inputs: &mut Inputs) -> Result<()> {
    let setup = inputs.setup;
    if let Some(setting) = setup.set.first().filter(|_| setup.data().is_empty()) {
        let model = setup.models().last().map_or("a custom model", |model| &model.name);
        return Err(setting
            .key
            .error(format!("{model} has parameters, and no figures to set"))
            .help("change one under [request], or with -r"));
    } else if setup.data().iter().any(|table| table.in_game.is_some()) {
        return Ok(());
    } else if setup.models().is_empty() && (setup.game.is_some() || !setup.mods.is_empty()) {
        return Err(Error::new("a custom model reads no game or mod")
            .help("a table under [data] does, if it has a `game`"));
    }
    inputs.read_no_files("");
    Ok(())
}

/// Notes what the model is of, what it doubts, and the files that it stands in.
fn note_description(inputs: &mut Inputs) {
    let Some(script) = &inputs.setup.script else { return };
    let description = &script.description;
    if let Some(game) = description.game.as_ref().filter(|_| inputs.data.game.is_empty()) {
        inputs.data.game.clone_from(game);
    }
    let in_files = script.models.iter().filter(|model| model.path.is_some());
    inputs.data.files.extend(in_files.map(|model| model.name.clone()));
    let sentence = |text: &Text| format!("{}.", text.trim().trim_end_matches('.'));
    for text in &description.unverified {
        inputs.assumptions.unverified(&format!("Unverified: {}", sentence(text)));
    }
    for text in &description.left_out {
        inputs.assumptions.left_out(&format!("Left out: {}", sentence(text)));
    }
}

#[cfg(test)]
mod tests;
