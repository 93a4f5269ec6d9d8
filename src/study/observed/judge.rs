//! Whether the model can produce a record, and if not, whether the record's history explains that.

use std::collections::HashMap;

use csv::StringRecord;

use super::apart::{UNKNOWN_NAME, about_name, def_names, unjudged};
use super::file::{Observations, Record};
use super::headers::Headers;
use super::source::Source;
use super::strata::{setup_of, sources};
use crate::base::error::Result;
use crate::base::number::plain;
use crate::model::observed::{Answers, Cause, Excuse, Ground, Objection};
use crate::sampler::Program;
use crate::study::context::Context;
use crate::study::optional;

/// The limit on models that are kept for trying excuses.
const MOST_OTHER_MODELS: usize = 16;

/// One request's model, and the source of each of the file's columns in it.
pub struct Case<'a> {
    pub program: &'a Program,
    pub sources: &'a mut [Option<Source>],
}

/// A record's values. Its lists are used again, so that a record allocates nothing.
#[derive(Default)]
pub struct Row {
    /// By the model's columns. `None` is blank or unknown.
    values: Vec<Option<Vec<f64>>>,
    /// The positions of the blanks among the file's columns.
    pub blanks: Vec<usize>,
    /// The model's columns that have values.
    filled: Vec<usize>,
    /// Those of them whose values the model never gives.
    refused: Vec<usize>,
    spare: Vec<Vec<f64>>,
}

impl Row {
    /// A column's values, if they can be counted.
    pub fn of(&self, source: &Source) -> Option<&[f64]> {
        let column = source.column.0;
        self.values[column].as_deref().filter(|_| !self.refused.contains(&column))
    }
}

#[derive(Default)]
pub struct Ruling {
    /// Why it is set apart.
    pub causes: Vec<Cause>,
    /// Why it is impossible.
    pub reasons: Vec<String>,
}

pub struct Judge<'a> {
    context: Context<'a>,
    file: &'a Observations,
    headers: &'a Headers,
    def_names: &'static [&'static str],
    /// The models of other requests, by their cells. `None` is a request that cannot be met.
    others: HashMap<Vec<String>, Option<OtherModel>>,
}

type OtherModel = (Program, Vec<Option<Source>>);

impl<'a> Judge<'a> {
    pub fn new(context: Context<'a>, file: &'a Observations, headers: &'a Headers) -> Self {
        Self { context, file, headers, def_names: def_names(context), others: HashMap::new() }
    }

    /// Reads a record into `row`, and rules on it.
    pub fn rule(&mut self, record: &Record, case: &mut Case, row: &mut Row) -> Result<Ruling> {
        let mut objections = self.objections(record, case, row)?;
        let history = record.history();
        let mut ruling = Ruling::default();
        if objections.iter().any(|own| own.ground == Ground::Unknown) {
            objections.retain(|own| own.ground == Ground::Unknown);
        } else if let Some(history) = history {
            ruling.causes.clone_from(&history.causes);
        }
        for objection in objections {
            let cause = match objection.ground {
                Ground::Unknown => unjudged(UNKNOWN_NAME, objection.text),
                Ground::Unverified => unjudged("unverified", objection.text),
                _ if let Some(cause) = self.excuse(&objection, record, case)? => cause,
                _ => {
                    ruling.reasons.push(objection.text);
                    continue;
                }
            };
            if !ruling.causes.contains(&cause) {
                ruling.causes.push(cause);
            }
        }
        Ok(ruling)
    }

    fn objections(
        &self,
        record: &Record,
        case: &mut Case,
        row: &mut Row,
    ) -> Result<Vec<Objection>> {
        let Row { values: all, blanks, filled, refused, spare } = row;
        spare.extend(filled.drain(..).filter_map(|column| all[column].take()));
        all.resize(case.program.columns.len(), None);
        blanks.clear();
        refused.clear();
        let mut objections = Vec::new();
        let columns = self.headers.columns.iter().zip(&mut *case.sources);
        for (position, ((cell, name), source)) in columns.enumerate() {
            let Some(source) = source else { continue };
            let field = self.file.field(*cell, name);
            if record.history().is_some_and(|history| history.unread.contains(&field)) {
                continue;
            }
            let mut values = spare.pop().unwrap_or_default();
            values.clear();
            match source.read(record.cell(*cell), self.file.marks, &mut values) {
                Ok(false) => blanks.push(position),
                Ok(true) => {
                    if let Some(&value) = values.iter().find(|&&value| !source.is_possible(value)) {
                        objections.push(out_of_range(source, field, name, value));
                        refused.push(source.column.0);
                    }
                    all[source.column.0] = Some(values);
                    filled.push(source.column.0);
                    continue;
                }
                // The game wrote a save, so nothing in it is a typing mistake.
                Err(error)
                    if self.file.save().is_some()
                        || (error.is_unknown_name() && self.def_names.contains(&field)) =>
                {
                    let text =
                        format!("the model does not have its {name}: {}", about_name(&error));
                    objections.push(Objection::new(field, Ground::Unknown, text));
                }
                Err(error) => return Err(record.blame(error)),
            }
            spare.push(values);
        }
        objections.extend(case.program.model().why_impossible(all));
        Ok(objections)
    }

    /// The cause of the first excuse that answers an objection.
    fn excuse(
        &mut self,
        objection: &Objection,
        record: &Record,
        case: &mut Case,
    ) -> Result<Option<Cause>> {
        let excuses = record.history().into_iter().flat_map(|history| &history.excuses);
        let is_relevant =
            |own: &&Excuse| own.column.is_none_or(|column| column == objection.column);
        for Excuse { cause, answers, .. } in excuses.filter(is_relevant) {
            let is_answered = match answers {
                Answers::Any => true,
                Answers::Never => objection.ground == Ground::Never,
                Answers::RiseFrom(first) => {
                    matches!(objection.ground, Ground::Above(most) if *first <= most)
                }
                Answers::As(changes) => {
                    let stands = |own: &Objection| {
                        own.column == objection.column && own.ground != Ground::Unverified
                    };
                    self.retry(record, changes, case)?.is_some_and(|left| !left.iter().any(stands))
                }
            };
            if is_answered {
                return Ok(Some(cause.clone()));
            }
        }
        Ok(None)
    }

    /// The objections to a record with some cells changed, or `None` if its request then cannot be met.
    fn retry(
        &mut self,
        record: &Record,
        changes: &[(&str, String)],
        case: &mut Case,
    ) -> Result<Option<Vec<Objection>>> {
        let cell = |(index, header): (usize, &String)| {
            let field = self.file.field(index, header);
            changes
                .iter()
                .find(|(own, _)| *own == field)
                .map_or(record.cell(index), |(_, cell)| cell)
        };
        let cells: StringRecord = self.file.headers.iter().enumerate().map(cell).collect();
        let changed = record.with(&cells);
        let request = |record: &Record| -> Vec<String> {
            self.headers.request.iter().map(|(cell, _)| record.cell(*cell).to_owned()).collect()
        };
        let key = request(&changed);
        if key == request(record) {
            return self.objections(&changed, case, &mut Row::default()).map(Some);
        }
        let mut model = match self.others.remove(&key) {
            Some(model) => model,
            None => self.build(&changed)?,
        };
        let objections = model.as_mut().map(|(program, sources)| {
            self.objections(&changed, &mut Case { program, sources }, &mut Row::default())
        });
        if self.others.len() == MOST_OTHER_MODELS {
            self.others.clear();
        }
        self.others.insert(key, model);
        objections.transpose()
    }

    fn build(&self, record: &Record) -> Result<Option<OtherModel>> {
        let setup = setup_of(self.file, record, &self.headers.request)?;
        Ok(optional(self.context.compile(&setup))?.map(|case| {
            let sources = sources(&case, self.headers);
            (case.program, sources)
        }))
    }
}

fn out_of_range(source: &Source, field: &str, name: &str, value: f64) -> Objection {
    let most = source.bounds.high;
    let ground = if value > most { Ground::Above(most) } else { Ground::Never };
    let value = source.ty.json(value);
    let value = value.as_f64().map_or_else(|| value.to_string(), plain);
    Objection::new(field, ground, format!("its {name} cannot be {value}"))
}
