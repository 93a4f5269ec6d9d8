//! Names in sentences and in expressions.

use itertools::Itertools;

use crate::base::number::count;

/// An identifier as words: `low_gold` as "Low gold".
pub fn as_label(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A label as it stands inside a sentence. "XP", "P(x)" and a figure's path keep their capitals.
pub fn lower_first(label: &str) -> String {
    let mut letters = label.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second))
            if !second.is_uppercase() && second != '(' && !label.contains('.') =>
        {
            first.to_lowercase().chain(letters).collect()
        }
        _ => label.to_owned(),
    }
}

/// Some names as a list in a sentence. Past `most`, the rest are only counted.
pub fn first_few(names: &[impl AsRef<str>], most: usize) -> String {
    let joined = |names: &[_]| names.iter().map(AsRef::<str>::as_ref).join(", ");
    match names {
        [] | [_] => joined(names),
        [rest @ .., last] if rest.len() <= most => {
            format!("{} and {}", joined(rest), last.as_ref())
        }
        _ => format!("{} and {} more", joined(&names[..most]), count((names.len() - most) as u64)),
    }
}

pub const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "true", "false"];

pub fn is_word_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

/// Whether an expression could refer to a column of this name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(is_word_start) && name.chars().all(is_word_part) && !KEYWORDS.contains(&name)
}
