//! What each header of a file of observations stands for.

use super::file::{Head, Marks, Observations, Record};
use super::tally;
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose};
use crate::base::warning::{Warning, WarningKind};

/// The limit on one count, and on all of them together.
pub const MOST_OBSERVATIONS: u64 = 1_000_000_000_000;

#[derive(PartialEq)]
enum Meaning {
    Column(String),
    RequestKey(String),
    Count,
    /// What `sample` numbers its rows with.
    Index,
}

/// The model's columns and request keys that a file has, each with its position in a record.
#[derive(Default)]
pub struct Headers {
    pub columns: Vec<(usize, String)>,
    pub request: Vec<(usize, String)>,
    count: Option<usize>,
    /// The cell after the count, if it has no header. A bare `1,000` spills into it.
    after_count: Option<usize>,
    /// The leading cells that the model does not read, where a row may be given a name.
    pub row_names: Vec<usize>,
}

pub fn is_known(header: &str, columns: &Columns, keys: &Names) -> bool {
    meaning(header, columns, keys).is_some()
}

fn meaning(header: &str, columns: &Columns, keys: &Names) -> Option<Meaning> {
    let wanted = loose(header);
    let names = || columns.iter().map(|(_, column)| column.name.as_str());
    let in_full =
        || names().find(|name| *name == header).or(names().find(|name| loose(name) == wanted));
    // "Melee" is `skill.melee`, and "Melee passion" is `passion.melee`. The model's order decides
    // between families, so a column keeps its place in that when the scenario shadows it.
    let shortened = |spelt: fn(&str, &str) -> String| {
        let is_meant = |name: &&str| {
            name.split_once('.')
                .is_some_and(|(family, member)| loose(&spelt(family, member)) == wanted)
        };
        columns.unqualified_names().find(is_meant)
    };
    let column = |name: &str| Meaning::Column(name.to_owned());
    let key = || {
        let prefixed = header.split_once('.').filter(|(prefix, _)| loose(prefix) == "request");
        keys.position(prefixed.map_or(header, |(_, key)| key))
            .map(|key| Meaning::RequestKey(keys.shown()[key].clone()))
    };
    let fixed = || match wanted.as_str() {
        "count" => Some(Meaning::Count),
        "sample" | "member" => Some(Meaning::Index),
        _ => None,
    };
    (in_full().map(column))
        .or_else(fixed)
        .or_else(key)
        .or_else(|| shortened(|_, member| member.to_owned()).map(column))
        .or_else(|| shortened(|family, member| format!("{member}{family}")).map(column))
}

/// A save holds the game's own values, so its headers are spelt in a way that no column of the
/// scenario's can take.
pub fn spelt_for_model(header: &str, columns: &Columns, keys: &Names) -> String {
    match columns.models_own(header) {
        Some(column) => columns[column].name.clone(),
        None if keys.position(header).is_some() => format!("request.{header}"),
        None => header.to_owned(),
    }
}

impl Headers {
    pub fn new(
        file: &Observations,
        head: &Head,
        columns: &Columns,
        keys: &Names,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let mut headers = Self::default();
        let mut unknown = Vec::new();
        let meanings: Vec<_> =
            file.headers.iter().map(|header| meaning(header, columns, keys)).collect();
        let has_members = file.headers.iter().any(|header| header == "member");
        for (index, (header, meaning)) in file.headers.iter().zip(&meanings).enumerate() {
            match meaning {
                Some(_)
                    if meanings[..index].contains(meaning) && *meaning != Some(Meaning::Index) =>
                {
                    return Err(Error::new(format!(
                        "{} has two columns for `{header}`",
                        file.name
                    )));
                }
                // A group's own value stands in each member's row, and would count several times.
                Some(Meaning::Column(name))
                    if has_members
                        && columns
                            .iter()
                            .any(|(_, column)| column.name == *name && column.is_of_group) => {}
                Some(Meaning::Column(name)) => headers.columns.push((index, name.clone())),
                Some(Meaning::RequestKey(key)) => headers.request.push((index, key.clone())),
                Some(Meaning::Count) => headers.count = Some(index),
                None if !header.is_empty() => unknown.push(format!("`{header}`")),
                None | Some(Meaning::Index) => {}
            }
        }
        if headers.columns.is_empty() {
            return Err(Error::new(format!(
                "{} has no header that names one of the model's columns",
                file.name
            ))
            .help("`oddsmith models MODEL` lists them"));
        }
        let is_unnamed = |&index: &usize| file.headers.get(index).is_some_and(String::is_empty);
        headers.after_count = headers.count.map(|index| index + 1).filter(is_unnamed);
        let is_unread = |&index: &usize| matches!(meanings[index], None | Some(Meaning::Index));
        headers.row_names = (0..meanings.len()).take_while(is_unread).collect();
        if headers.count.is_none() && file.save().is_none() {
            let known = headers.columns.iter().chain(&headers.request).map(|(index, _)| *index);
            let others = (0..meanings.len()).filter(|&index| meanings[index].is_none());
            tally::require_log(
                file,
                head,
                &known.collect::<Vec<_>>(),
                &others.collect::<Vec<_>>(),
            )?;
        }
        if !unknown.is_empty() {
            let text = format!(
                "These columns of {} are not the model's, and were left out: {}.",
                file.name,
                unknown.join(", ")
            );
            warnings.push(Warning::new(WarningKind::Observations, text));
        }
        Ok(headers)
    }

    /// How many observations a record stands for.
    pub fn count(&self, record: &Record, marks: Marks) -> Result<u64> {
        let Some(text) = self.count.map(|index| record.cell(index)) else { return Ok(1) };
        let spilt = self.after_count.map_or("", |index| record.cell(index));
        let is_group = spilt.len() == 3 && spilt.bytes().all(|byte| byte.is_ascii_digit());
        if marks == Marks::English && is_group {
            return Err(Error::new(format!("`{text},{spilt}` could be one count or two cells"))
                .help(format!(
                    "for one count write {text}{spilt}; for two cells, give the second a header"
                )));
        }
        let explained = |error: Error| error.help("a `count` says how many times the row was seen");
        let times = marks.read(text, true).map_err(explained)?.value;
        if !(0.0..=MOST_OBSERVATIONS as f64).contains(&times) {
            return Err(Error::new(format!(
                "the count `{text}` is not from 0 to the limit of {MOST_OBSERVATIONS:e}"
            )));
        }
        Ok(times as u64)
    }
}
