//! The observations that are set apart: they cannot be judged, or are not a fair sample.

use indexmap::IndexMap;

use crate::base::error::Error;
use crate::findings::SetApart;
use crate::games::SAVE_FORMATS;
use crate::model::observed::{Biased, Cause, SaveFormat};
use crate::study::context::Context;

pub const UNKNOWN_NAME: &str = "unknown_name";
pub const MOST_LISTED: usize = 1_000;

/// A cause that keeps an observation out of every test.
pub fn unjudged(kind: &'static str, reason: String) -> Cause {
    Cause { kind, reason: reason.into(), biases: Biased::All }
}

/// An unknown name may still be a typing mistake, so the nearest one is given with it.
pub fn about_name(error: &Error) -> String {
    match error.advice().first() {
        Some(hint) => format!("{} ({hint})", error.message()),
        None => error.message().to_owned(),
    }
}

/// The kind of save that holds this model's samples.
pub fn save_format(context: Context) -> Option<&'static SaveFormat> {
    SAVE_FORMATS.into_iter().find(|format| format.model.name == context.definition.name)
}

pub fn def_names(context: Context) -> &'static [&'static str] {
    save_format(context).map_or(&[], |format| format.def_names)
}

#[derive(Default)]
pub struct Apart {
    /// An observation counts once here, however many causes it has.
    pub count: u64,
    groups: IndexMap<Cause, SetApart>,
}

impl Apart {
    pub fn add(&mut self, label: impl Fn() -> String, times: u64, causes: Vec<Cause>) {
        if times == 0 || causes.is_empty() {
            return;
        }
        self.count += times;
        for cause in causes {
            if self.groups.len() == MOST_LISTED && !self.groups.contains_key(&cause) {
                continue;
            }
            let group = self.groups.entry(cause).or_insert_with_key(|cause| SetApart {
                kind: cause.kind.to_owned(),
                reason: cause.reason.to_string(),
                only_from: match cause.biases {
                    Biased::All => None,
                    Biased::Only(columns) => {
                        Some(columns.iter().map(ToString::to_string).collect())
                    }
                },
                count: 0,
                which: Vec::new(),
            });
            group.count += times;
            if group.which.len() < MOST_LISTED {
                group.which.push(label());
            }
        }
    }

    /// The commonest cause comes first.
    pub fn into_groups(self) -> Vec<SetApart> {
        let mut groups: Vec<SetApart> = self.groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        groups
    }
}
