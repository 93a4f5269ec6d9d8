//! The name that a slip was most likely meant to be.

use itertools::Itertools;

use super::loose;
use crate::base::error::Error;
use crate::base::source::Text;

/// The one of `names` that `written` is most like, if it could be a slip for any.
pub fn nearest<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    most_alike(written, names).filter(|(likeness, _)| *likeness >= 0.6).map(|(_, name)| name)
}

/// The likeness is 1 for names that differ only in case and spacing.
fn most_alike<'a>(
    written: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<(f64, &'a str)> {
    let wanted: String = loose(written).chars().take(100).collect();
    let likeness = |name: &str| {
        let name = loose(name);
        let is_part = wanted.len() > 2 && name.contains(&wanted);
        strsim::normalized_damerau_levenshtein(&wanted, &name) + if is_part { 0.3 } else { 0.0 }
    };
    let scored = names.into_iter().map(|name| (likeness(name), name));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// The error for a name that does not exist, with the nearest one that does.
pub fn unknown<'a>(
    what: &str,
    typed: &Text,
    spellings: impl Iterator<Item = &'a str>,
    choices: &[impl AsRef<str>],
) -> Error {
    const MOST_LISTED: usize = 24;
    let mut error =
        Error::unknown_name(format!("unknown {what} `{}`", typed.value)).at(&typed.place);
    match most_alike(typed, spellings) {
        Some((0.4.., nearest)) => error = error.help(format!("did you mean `{nearest}`?")),
        Some((_, nearest)) if choices.len() > MOST_LISTED => {
            error = error.help(format!("the nearest is `{nearest}`"));
        }
        _ => {}
    }
    if (2..=MOST_LISTED).contains(&choices.len()) {
        error =
            error.help(format!("the choices are {}", listed(choices.iter().map(AsRef::as_ref))));
    }
    error
}

pub(super) fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).join(", ")
}
