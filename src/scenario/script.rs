//! What a custom model has besides its columns: its parameters and its loop.

use std::sync::Arc;

use super::data::DataTable;
use super::description::Description;
use super::fields::Fields;
use super::functions;
use super::{ModelFile, Scenario, Setting, Sides};
use crate::base::block::WrittenLoop;
use crate::base::error::Result;
use crate::base::names::{is_word_part, loose};
use crate::base::source::Text;
use crate::expr::names_in;

/// The `model` of a file that holds a script. Such a file may have keys that no other may.
pub const CUSTOM_MODEL: &str = "custom";

#[derive(Clone, Debug)]
pub struct Script {
    /// The `[request]` that declares the parameters.
    pub parameters: Vec<Setting>,
    /// What a parameter that holds a name may be set to: every name that the file has.
    pub names: Vec<String>,
    pub repeat: Option<WrittenLoop>,
    /// Whether any expression reads the parameter `rules`.
    pub reads_rules: bool,
    pub data: Vec<Arc<DataTable>>,
    pub description: Description,
    /// The scenario that is this one's model, after any that is that one's. Empty for `custom`.
    pub models: Vec<ModelFile>,
    /// Every expression but those of the request.
    pub(super) texts: Vec<Text>,
}

impl Script {
    pub(super) fn read(fields: &Fields, scenario: &Scenario) -> Result<Self> {
        Ok(Self::of(scenario, fields.get("repeat", functions::repeat)?))
    }

    /// What a scenario itself writes.
    pub(super) fn of(scenario: &Scenario, repeat: Option<WrittenLoop>) -> Self {
        let in_loop = repeat.iter().flat_map(functions::texts_of_loop);
        let in_functions = scenario.setup.functions.iter().flat_map(|own| functions::texts_of(own));
        let claims = scenario.claims().map(|claim| &claim.adjustments);
        let setups = [&scenario.setup]
            .into_iter()
            .chain(scenario.variants.iter().map(|variant| &variant.changes))
            .chain(claims);
        let swept = scenario.sweep.iter().flat_map(|swept| swept.values.iter().flatten());
        let given =
            setups.flat_map(|setup| &setup.request).map(|setting| &setting.value).chain(swept);
        let given: Vec<Text> =
            given.filter_map(|value| Some(value.with(value.as_str()?.to_owned()))).collect();
        let columns = scenario.columns.iter().map(|(_, text)| text);
        let measures = scenario.questions.iter().map(|question| &question.measure);
        let rules: Vec<&Text> = columns.chain(in_loop).chain(in_functions).collect();
        // The order numbers the names, and so a released scenario's samples depend on it.
        let in_order = rules.iter().copied().chain(&given).chain(measures.clone());
        let views = scenario.charts.iter().chain(&scenario.tables);
        let in_views = views.flat_map(|view| [&view.of].into_iter().chain(&view.filter));
        let checked = scenario.table_claims.iter().map(|table| &table.sides);
        let sides = scenario.wanted_tables.iter().map(|table| &table.sides).chain(checked);
        let in_views = in_views.chain(sides.flat_map(Sides::texts));

        let keys = scenario
            .setup
            .request
            .iter()
            .filter_map(|setting| Some(setting.key.split_once('.')?.1.to_owned()));
        let names = given.iter().map(|text| text.value.clone()).filter(|text| is_name(text));
        let names = names.chain(in_order.flat_map(names_in)).chain(keys).collect();
        let texts: Vec<Text> = rules.into_iter().chain(measures).chain(in_views).cloned().collect();
        Self {
            parameters: scenario.setup.request.clone(),
            names,
            reads_rules: texts.iter().chain(&given).any(|text| has_word(text, "rules")),
            repeat,
            data: scenario.data.clone(),
            description: scenario.description.clone(),
            models: Vec::new(),
            texts,
        }
    }

    /// Whether an expression outside the request has this word.
    pub fn reads(&self, word: &str) -> bool {
        self.texts.iter().any(|text| has_word(text, word))
    }
}

/// Whether an expression has `word` on its own, and outside quotes.
pub fn has_word(mut expression: &str, word: &str) -> bool {
    let word = loose(word);
    loop {
        let (code, rest) =
            expression.split_at(expression.find(['\'', '"']).unwrap_or(expression.len()));
        if code.split(|c| !is_word_part(c)).any(|own| loose(own) == word) {
            return true;
        }
        let Some((_, after_quotes)) = rest.get(..1).and_then(|quote| rest[1..].split_once(quote))
        else {
            return false;
        };
        expression = after_quotes;
    }
}

/// Whether a parameter's text reads as a name, such as `very rare`, and not as an expression.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '_'))
        && !text.split(' ').any(|word| ["and", "or", "not", "true", "false"].contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_only_on_its_own_and_outside_quotes() {
        for text in ["rules == 'game'", "if(Rules=='game',1,2)", r#"x == "it's" or rules"#] {
            assert!(has_word(text, "rules"), "{text}");
        }
        for text in ["house_rules + 1", "rules.count", "book == 'rules'", "x == 'the rules", ""] {
            assert!(!has_word(text, "rules"), "{text}");
        }
    }
}
