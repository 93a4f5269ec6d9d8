//! What a published table's titles say about its request, as "on Prince" or "when inspired" does.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::Cell;
use super::guess::Guess;
use super::heading::words_in;
use super::lines::Lines;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::source::Text;
use crate::findings::settings::plain_value;
use crate::scenario::TableClaim;
use crate::study::context::Context;
use crate::study::optional;
use crate::study::parameter::Parameter;

/// This many letters make "inspiration" a word for `inspired`.
const STEM: usize = 6;
/// Values that are also everyday words in a title.
const VAGUE: [&str; 3] = ["all", "any", "none"];

/// That the table is for the `request` in use, though a title speaks of a key that the claim leaves alone.
pub fn guesses(
    cells: &[Cell],
    lines: &Lines,
    table: &TableClaim,
    request: &IndexMap<String, Value>,
    context: &Context,
) -> Result<Vec<Guess>> {
    let caption = table.grid.caption.as_ref().map(|own| table.text.part(0..0).with(own.clone()));
    let asides = lines.rows.iter().chain(&lines.columns).flat_map(|line| &line.asides);
    let titles = caption.iter().chain(&lines.unused).chain(asides).unique_by(|own| &own.value);
    let titles = titles.collect_vec();
    let settings = table.claim.adjustments.request.iter().map(|setting| &setting.key);
    let given = settings.chain(table.sides.keys());
    let given = given.map(|key| loose(key.trim().trim_start_matches("request."))).collect_vec();

    let mut guesses = Vec::new();
    for (key, value) in request.iter().filter(|(key, _)| !given.contains(&loose(key))) {
        let others = match (value, titles.first()) {
            (Value::String(name), Some(title)) => {
                other_names(&title.with(key.clone()), name, context)?
            }
            _ => Vec::new(),
        };
        let in_use = plain_value(value);
        let speaks_of_it = |title: &&&Text| match value {
            Value::Bool(_) if !key.contains('_') => words_in(title)
                .split(' ')
                .any(|word| word.chars().take(STEM).eq(key.chars().take(STEM))),
            Value::Bool(_) => has_words(title, key),
            Value::Number(_) => {
                let mut numbers = title.split(|c: char| !c.is_ascii_digit() && c != '.');
                has_words(title, key)
                    && title.contains(char::is_numeric)
                    && !numbers.contains(&&*in_use)
            }
            _ => others.iter().any(|name| has_words(title, name)),
        };
        if let Some(title) = titles.iter().find(speaks_of_it) {
            let error = title
                .error(format!(
                    "this speaks of `{key}`, and the figures do not fit {key} = {in_use}"
                ))
                .help(format!(
                    "give the claim the value that the table is for: request.{key} = ..."
                ));
            let mut guess = Guess::new(cells, |_| true, error);
            // Neighbouring difficulties share most of their figures.
            guess.is_frail = !others.is_empty();
            guesses.push(guess);
        }
    }
    Ok(guesses)
}

/// The labels of a key's values, but for the one in use.
fn other_names(key: &Text, in_use: &str, context: &Context) -> Result<Vec<String>> {
    let names = Parameter::parse(key, context).and_then(|own| own.named_values(context));
    let Some(names) = optional(names)?.flatten() else { return Ok(Vec::new()) };
    let labelled = names.shown().iter().zip(names.labels());
    let others = labelled.filter(|(name, _)| *name != in_use).map(|(_, label)| label);
    Ok(others.filter(|label| !VAGUE.contains(&words_in(label).as_str())).collect())
}

fn has_words(title: &str, words: &str) -> bool {
    format!(" {} ", words_in(title)).contains(&format!(" {} ", words_in(words)))
}
