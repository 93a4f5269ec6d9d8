//! The requests that the observations were made under.

use indexmap::IndexMap;

use super::headers::Headers;
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::model::Provenance;
use crate::sampler::Program;
use crate::scenario::{Setting, Setup};
use crate::study::context::{Context, PreparedCase};
use crate::study::observed::file::{Observations, Record};

const MOST_STRATA: usize = 300;

/// A model can take megabytes, so a stratum keeps only what it takes to build it again.
pub struct Stratum<'a> {
    context: Context<'a>,
    setup: Setup,
    /// Its `exact` says whether the model could be worked out, once that has been tried.
    pub provenance: Provenance,
    /// For each of the file's columns, unless this request lacks it.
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
    stratum: Result<usize, Unchecked>,
}

/// A request in a save that the model cannot meet.
struct Unchecked {
    first: String,
    cause: Error,
}

impl Requests {
    /// `None` if its request could not be checked.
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
    own: &PreparedCase,
    file: &Observations,
    headers: &Headers,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Stratum<'a>>, Requests)> {
    let shared = shared_settings(context, own, file);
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
                "{name} has more different requests than the limit of 300"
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
            Ok((run, setup)) => {
                for warning in &run.warnings {
                    if !warnings.contains(warning) {
                        warnings.push(warning.clone());
                    }
                }
                let sources = sources(&run, headers);
                strata.push(Stratum { context, setup, provenance: run.provenance, sources });
                Ok(strata.len() - 1)
            }
            Err(cause) if file.save.is_some() => Err(Unchecked { first: record.label(), cause }),
            Err(error) => return Err(record.blame(error)),
        };
        requests.known.insert(requests.key.clone(), Request { records: 1, stratum });
        if headers.request.is_empty() {
            break;
        }
    }
    for Request { records, stratum } in requests.known.values() {
        if let Err(Unchecked { first, cause }) = stratum {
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

/// What a save says about all of its pawns.
fn shared_settings(context: Context, own: &PreparedCase, file: &Observations) -> Vec<String> {
    let mut shared = Vec::new();
    if let Some(save) = &file.save {
        shared.push("stored_skills=true".to_owned());
        if !context
            .scenario
            .setup
            .request
            .iter()
            .any(|setting| crate::base::names::loose(&setting.key) == "expansions")
            && !save.mods.is_empty()
        {
            let available = own.provenance.data.game.to_lowercase();
            let saved = save.mods.iter().filter_map(|id| id.strip_prefix("ludeon.rimworld."));
            let known: Vec<&str> = saved.filter(|name| available.contains(name)).collect();
            shared.push(format!("expansions={}", serde_json::json!(known)));
        }
    }
    shared
}

fn sources(run: &PreparedCase, headers: &Headers) -> Vec<Option<Source>> {
    let source = |(_, name): &(usize, String)| {
        let (column, _) = run.program.columns.iter().find(|(_, column)| column.name == *name)?;
        Some(Source::new(column, &run.program))
    };
    headers.columns.iter().map(source).collect()
}
