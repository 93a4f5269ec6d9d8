//! The requests that the observations were made under.

use std::collections::HashMap;

use super::apart::{UNKNOWN_NAME, about_name, def_names, unjudged};
use super::file::{Observations, Record};
use super::headers::Headers;
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::base::warning::Warning;
use crate::model::Provenance;
use crate::model::observed::Cause;
use crate::sampler::Program;
use crate::scenario::{Setting, Setup};
use crate::study::context::Context;
use crate::study::prepared::PreparedCase;

const MOST_STRATA: usize = 300;
/// The limit on requests, with those that cannot be met.
const MOST_TRIED: usize = 3_000;

/// A model can take megabytes, so a stratum keeps only what it takes to build it again.
pub struct Stratum<'a> {
    context: Context<'a>,
    setup: Setup,
    /// Its `exact` says whether the model could be worked out, once that has been tried.
    pub provenance: Provenance,
    /// The source of each of the file's columns, or `None` if this request lacks the column.
    pub sources: Vec<Option<Source>>,
}

impl Stratum<'_> {
    pub fn program(&self) -> Result<Program> {
        Ok(self.context.prepare(&self.setup)?.program)
    }
}

/// Which stratum each record belongs to.
#[derive(Default)]
pub struct Requests {
    /// The stratum of each request, or why it has none.
    known: HashMap<String, Result<usize, Cause>>,
    /// The latest record's cells, joined.
    key: String,
}

impl Requests {
    /// The position of a record's stratum, or why it cannot be judged.
    pub fn stratum_of(&mut self, record: &Record, headers: &Headers) -> Result<usize, Cause> {
        match record.history().and_then(|history| history.obscured_by.clone()) {
            Some(cause) => Err(cause),
            None => self.find(record, headers).cloned().unwrap_or_else(|| Err(too_many())),
        }
    }

    fn find(&mut self, record: &Record, headers: &Headers) -> Option<&Result<usize, Cause>> {
        self.key.clear();
        for (cell, _) in &headers.request {
            self.key.extend([record.cell(*cell), "\0"]);
        }
        self.known.get(&self.key)
    }
}

fn too_many() -> Cause {
    unjudged("unmet_request", format!("the save has more requests than the limit of {MOST_STRATA}"))
}

pub fn split<'a>(
    context: Context<'a>,
    file: &Observations,
    headers: &Headers,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Stratum<'a>>, Requests)> {
    let mut requests = Requests::default();
    let mut strata = Vec::new();
    let mut records = file.records()?;
    while let Some(record) = records.next()? {
        let is_obscured = record.history().is_some_and(|history| history.obscured_by.is_some());
        if is_obscured || requests.find(&record, headers).is_some() {
            continue;
        } else if strata.len() == MOST_STRATA || requests.known.len() == MOST_TRIED {
            if file.save().is_some() {
                break;
            }
            let name = &file.name;
            return Err(Error::limit(format!(
                "{name} has more different requests than the limit of {MOST_STRATA}"
            )));
        }
        let setup = setup_of(file, &record, &headers.request);
        let stratum = match setup.and_then(|setup| Ok((context.prepare(&setup)?, setup))) {
            Ok((case, setup)) => {
                for warning in &case.warnings {
                    if !warnings.contains(warning) {
                        warnings.push(warning.clone());
                    }
                }
                let sources = sources(&case, headers);
                strata.push(Stratum { context, setup, provenance: case.provenance, sources });
                Ok(strata.len() - 1)
            }
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error)
                if error.is_unknown_name() && names_a_def(context, file, &record, headers) =>
            {
                Err(unjudged(UNKNOWN_NAME, about_name(&error)))
            }
            Err(error) if file.save().is_some() => Err(unjudged(
                "unmet_request",
                format!("it could not be checked: {}", error.message()),
            )),
            Err(error) => return Err(record.blame(error)),
        };
        requests.known.insert(requests.key.clone(), stratum);
        if headers.request.is_empty() {
            break;
        }
    }
    Ok((strata, requests))
}

/// The request that these cells of a record make.
pub fn setup_of<'a>(
    file: &Observations,
    record: &Record,
    keys: impl IntoIterator<Item = &'a (usize, String)>,
) -> Result<Setup> {
    let given = keys.into_iter().filter(|(cell, _)| !record.cell(*cell).is_empty());
    let request = given
        .map(|(cell, key)| format!("{key}={}", record.cell(*cell)))
        .chain(file.save().into_iter().flat_map(|save| save.request.clone()))
        .map(|text| Setting::parse(&Text::standalone(&file.name, &text)))
        .collect::<Result<_>>()?;
    Ok(Setup { request, ..Setup::default() })
}

/// Whether the unknown name in a record's request is that of a def, since no other is unknown.
fn names_a_def(context: Context, file: &Observations, record: &Record, headers: &Headers) -> bool {
    let others =
        headers.request.iter().filter(|(_, key)| !def_names(context).contains(&key.as_str()));
    let without = setup_of(file, record, others).and_then(|setup| context.compile(&setup));
    !without.is_err_and(|error| error.is_unknown_name())
}

pub fn sources(case: &PreparedCase, headers: &Headers) -> Vec<Option<Source>> {
    let source = |(_, name): &(usize, String)| {
        let (column, _) = case.program.columns.iter().find(|(_, column)| column.name == *name)?;
        Some(Source::new(column, &case.program))
    };
    headers.columns.iter().map(source).collect()
}
