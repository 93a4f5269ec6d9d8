//! The values of a mod's record.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Faults;
use crate::base::error::Error;
use crate::model::builtin::field_paths;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::{self, Element};

/// The tags that are read of a kind of record.
pub fn fields_of<T: Default + Serialize>() -> Vec<String> {
    field_paths(serde_json::to_value(T::default()).expect("figures have names for keys"))
}

impl Faults {
    /// Leaves a record with only those of `fields` whose values can be read.
    pub fn keep_sound<T: DeserializeOwned>(
        &mut self,
        name: &str,
        record: &mut Element,
        fields: &[String],
    ) {
        let mut alone = record.without_children();
        for field in std::mem::take(&mut record.children) {
            if !fields.iter().any(|read| read.eq_ignore_ascii_case(&field.name)) {
                continue;
            }
            alone.children = vec![field.clone()];
            if let Err(error) = xml::from_element::<T>(&alone) {
                self.report(&field.place, unreadable(name, &field, &error, "It counts as 0 here"));
                continue;
            }
            self.check_whole(name, &field);
            let tag = &field.name;
            if record.field(tag).is_some() {
                let message = format!(
                    "It has <{tag}> twice. The later counts here. Which the game takes is unverified."
                );
                let problem = Problem::warning(ProblemKind::Duplicate, message);
                self.report(&field.place, problem.about(name).fix("Keep one of them."));
            }
            record.children.push(field);
        }
    }

    /// The value of a mod's define, if it can be read.
    pub fn sound_define(&mut self, name: &str, value: &Element) -> Option<i32> {
        let read = xml::from_element(value);
        match &read {
            Ok(_) => self.check_whole(name, value),
            Err(error) => {
                self.report(&value.place, unreadable(name, value, error, "It is passed over here"));
            }
        }
        read.ok()
    }

    fn check_whole(&mut self, name: &str, field: &Element) {
        let Element { name: tag, text, .. } = field;
        if is_whole(field) && text.parse::<f64>().is_ok() && text.parse::<i32>().is_err() {
            let message = format!(
                "Its <{tag}> is `{text}`, which is not written as a whole number. It is cut to \
                 one here. What the game makes of it is unverified."
            );
            let problem = Problem::warning(ProblemKind::BadValue, message);
            self.report(&field.place, problem.about(name).fix("Write a whole number."));
        }
    }
}

/// A tag's first letter gives its type.
fn is_whole(field: &Element) -> bool {
    field.name.starts_with(['i', 'I'])
}

/// `fate` says what becomes of the value.
fn unreadable(name: &str, field: &Element, error: &Error, fate: &str) -> Problem {
    let Element { name: tag, text, .. } = field;
    if is_whole(field) && text.parse::<i32>().is_ok() {
        let message = format!(
            "Its <{tag}> is beyond what oddsmith can follow: {}. {fate}, so results that rest \
             on it may not be the game's.",
            error.message()
        );
        let problem = Problem::warning(ProblemKind::BadValue, message);
        return problem.about(name).fix("Check that it is what you meant.");
    }
    let wanted = match tag.chars().next() {
        _ if is_whole(field) => "a whole number of 32 bits",
        Some('b' | 'B') => "0 or 1",
        _ => "a list of at most 65,535 names",
    };
    let message = format!(
        "Its <{tag}> is `{text}`, which cannot be read. {fate}. Whether the game does the same \
         or refuses the file is unverified."
    );
    let problem = Problem::error(ProblemKind::BadValue, Cost::Field, message);
    problem.about(name).fix(format!("Write {wanted}."))
}
