//! The requests that the observations were made under.

use indexmap::IndexMap;

use super::file::{Observations, Record};
use super::headers::Headers;
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::model::Provenance;
use crate::sampler::Program;
use crate::scenario::{Setting, Setup};
use crate::study::context::Context;
use crate::study::prepared::PreparedCase;

const MOST_STRATA: usize = 300;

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
    known: IndexMap<String, Request>,
    /// The latest record's cells, joined.
    key: String,
}

struct Request {
    records: u64,
    stratum: Result<usize, UnmetRequest>,
}

/// A request in a save that the model cannot meet.
struct UnmetRequest {
    /// The label of the first record that has it.
    first: String,
    cause: Error,
}

impl Requests {
    /// The position of a record's stratum, or `None` if its request could not be checked.
    pub fn stratum_of(&mut self, record: &Record, headers: &Headers) -> Option<usize> {
        if headers.request.is_empty() {
            return Some(0);
        }
        self.find(record, headers)?.stratum.as_ref().ok().copied()
    }

    fn find(&mut self, record: &Record, headers: &Headers) -> Option<&mut Request> {
        self.key.clear();
        for (cell, _) in &headers.request {
            self.key.extend([record.cell(*cell), "\0"]);
        }
        self.known.get_mut(&self.key)
    }
}

pub fn split<'a>(
    context: Context<'a>,
    file: &Observations,
    headers: &Headers,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Stratum<'a>>, Requests)> {
    let shared = match &file.save {
        Some(save) => save.request(&context.scenario.setup, context.loader)?,
        None => Vec::new(),
    };
    let mut requests = Requests::default();
    let mut strata = Vec::new();
    let mut records = file.records()?;
    while let Some(record) = records.next()? {
        if let Some(request) = requests.find(&record, headers) {
            request.records += 1;
            continue;
        } else if requests.known.len() == MOST_STRATA {
            let name = &file.name;
            return Err(Error::limit(format!(
                "{name} has more different requests than the limit of {MOST_STRATA}"
            )));
        }
        let given = headers.request.iter().filter(|(cell, _)| !record.cell(*cell).is_empty());
        let request = given
            .map(|(cell, key)| format!("{key}={}", record.cell(*cell)))
            .chain(shared.iter().cloned())
            .map(|text| Setting::parse(&Text::standalone(&file.name, &text)))
            .collect::<Result<_>>();
        let setup = request.map(|request| Setup { request, ..Setup::default() });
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
            Err(cause) if file.save.is_some() => Err(UnmetRequest { first: record.label(), cause }),
            Err(error) => return Err(record.blame(error)),
        };
        requests.known.insert(requests.key.clone(), Request { records: 1, stratum });
        if headers.request.is_empty() {
            break;
        }
    }
    for Request { records, stratum } in requests.known.values() {
        if let Err(UnmetRequest { first, cause }) = stratum {
            let cause = cause.message();
            let text = format!(
                "{first} and any like it, {records} in all, could not be checked: {cause}."
            );
            warnings.push(Warning::new(WarningKind::Observations, text));
        }
    }
    if strata.is_empty() {
        let error = Error::new(format!("{} has no observations that can be checked", file.name));
        return Err(error.after(warnings));
    }
    Ok((strata, requests))
}

fn sources(case: &PreparedCase, headers: &Headers) -> Vec<Option<Source>> {
    let source = |(_, name): &(usize, String)| {
        let (column, _) = case.program.columns.iter().find(|(_, column)| column.name == *name)?;
        Some(Source::new(column, &case.program))
    };
    headers.columns.iter().map(source).collect()
}
