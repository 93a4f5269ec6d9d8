//! What each header of a file of observations stands for.

use crate::block::Columns;
use crate::error::{Error, Result};
use crate::names::{Names, loose};
use crate::observations::{Marks, Observations, Record};

#[derive(PartialEq)]
enum Meaning {
    Column(String),
    RequestKey(String),
    Count,
    /// What `sample` numbers its rows with.
    Index,
}

/// Each with its position in a record.
#[derive(Default)]
pub struct Headers {
    pub columns: Vec<(usize, String)>,
    pub request: Vec<(usize, String)>,
    count: Option<usize>,
}

pub fn is_known(header: &str, columns: &Columns, keys: &Names) -> bool {
    meaning(header, columns, keys).is_some()
}

fn meaning(header: &str, columns: &Columns, keys: &Names) -> Option<Meaning> {
    let wanted = loose(header);
    let column = |spelt: &dyn Fn(&str) -> Option<String>| {
        let found = columns
            .iter()
            .find(|(_, column)| spelt(&column.name).is_some_and(|name| loose(&name) == wanted));
        found.map(|(_, column)| Meaning::Column(column.name.clone()))
    };
    let key = || {
        keys.position(header.trim_start_matches("request."))
            .map(|key| Meaning::RequestKey(keys.shown()[key].clone()))
    };
    let fixed = || match wanted.as_str() {
        "count" => Some(Meaning::Count),
        "sample" | "member" => Some(Meaning::Index),
        _ => None,
    };
    // "Melee" is `skill.melee`, and "Melee passion" is `passion.melee`.
    column(&|name| Some(name.to_owned()))
        .or_else(fixed)
        .or_else(key)
        .or_else(|| column(&|name| Some(name.split_once('.')?.1.to_owned())))
        .or_else(|| {
            column(&|name| name.split_once('.').map(|(family, member)| format!("{member}{family}")))
        })
}

impl Headers {
    pub fn new(
        file: &Observations,
        columns: &Columns,
        keys: &Names,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (mut headers, mut unknown) = (Self::default(), Vec::new());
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
                Some(Meaning::Index) => {}
                None => unknown.extend((!header.is_empty()).then(|| format!("`{header}`"))),
            }
        }
        let is_numbers = |index: usize| {
            !file.records.is_empty()
                && file
                    .records
                    .iter()
                    .all(|record| file.marks.read(record.cell(index), true).is_ok())
        };
        let stray: Vec<usize> = (0..meanings.len())
            .filter(|&index| meanings[index].is_none() && is_numbers(index))
            .collect();
        if headers.columns.is_empty() {
            return Err(Error::new(format!(
                "{} has no header that names one of the model's columns",
                file.name
            ))
            .help("`oddsmith models MODEL` lists them"));
        } else if let (&[index], None, 2) = (stray.as_slice(), headers.count, meanings.len()) {
            // Taking a tally for a list of single observations would give a wrong answer.
            return Err(Error::new(format!("{} has numbers under `{}`, which is not one of the model's columns", file.name, file.headers[index]))
                .help("if they say how often each value was seen, call that column `count`; otherwise remove it"));
        }
        warnings.extend((!unknown.is_empty()).then(|| {
            format!(
                "These columns of {} are not the model's, and were left out: {}.",
                file.name,
                unknown.join(", ")
            )
        }));
        Ok(headers)
    }

    /// How many observations a record stands for.
    pub fn count(&self, record: &Record, marks: Marks) -> Result<u64> {
        let Some(text) = self.count.map(|index| record.cell(index)) else { return Ok(1) };
        match marks
            .read(text, true)
            .map_err(|error| error.help("a `count` says how many times the row was seen"))?
            .value
        {
            times @ 0.0..=1e12 => Ok(times as u64),
            _ => Err(Error::new(format!("the count `{text}` is not from 0 to the limit of 1e12"))),
        }
    }
}
