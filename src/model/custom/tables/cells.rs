//! Giving all the cells of a field one type.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::{ShortName, shortened};
use crate::base::block::Type;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::source::{Located, Place};
use crate::files::csv::FLAGS;
use crate::model::Warnings;
use crate::scenario::Setup;
use crate::scenario::data::{DataTable, Row, with_percent_read};

/// What a blank is in a field of names.
const NO_NAME: &str = "none";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Number,
    Flag,
    Name,
}

impl Kind {
    fn of(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::Number,
            _ if Self::Flag.read(value).is_some() => Self::Flag,
            _ => Self::Name,
        }
    }

    /// `None` if the value cannot be one of this kind.
    fn read(self, value: &Value) -> Option<Value> {
        let text = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match self {
            _ if value.is_null() || value.is_array() || value.is_object() => None,
            Self::Number => Some(with_percent_read(value.clone())).filter(Value::is_number),
            Self::Flag => {
                let found = FLAGS.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text()));
                found.map(|(_, number)| (*number == 1.0).into())
            }
            Self::Name => Some(text().into()),
        }
    }

    fn wanted(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Name => "a name",
        }
    }
}

pub struct Field {
    pub name: String,
    kind: Kind,
    /// One for each row, before `[set]`.
    pub values: Vec<Value>,
}

impl Field {
    pub fn new(
        name: &str,
        table: &DataTable,
        rows: &[&Row],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let default = table.defaults.iter().find(|(own, _)| own.value == name).map(|(_, own)| own);
        let cells: Vec<&Located<Value>> =
            rows.iter().filter_map(|row| row.cells.get(name)).collect();
        if cells.is_empty() {
            let text = format!("no row of `{}` has a value for `{name}`", table.name.value);
            match (default, table.fields.iter().find(|(own, _)| own.value == name)) {
                (None, Some((_, written))) => {
                    return Err(written
                        .error(text)
                        .help("check its spelling, in which capitals count"));
                }
                _ => warnings.add(format!("All rows take the default, since {text}.")),
            }
        }
        let kind = match default {
            Some(default) if default.is_string() => Kind::Name,
            Some(default) => Kind::of(default),
            None => usual_kind(&cells),
        };
        let value = |row: &&Row| {
            match row.cells.get(name).or(default) {
            Some(cell) => kind.read(cell).ok_or_else(|| {
                let (row, wanted) = (&row.name.value, kind.wanted());
                cell.error(format!("the `{name}` of `{row}` must be {wanted}, but is {}", **cell))
                    .help("a field has one type in all rows, which is that of its default if it has one")
            }),
            None if kind == Kind::Name => Ok(NO_NAME.into()),
            None => {
                let usual = if kind == Kind::Flag { "false" } else { "0" };
                Err(row.name.error(format!("the row `{}` has no `{name}`", row.name.value)).help(
                    format!("fill it in, or give the table defaults = {{ {name} = {usual} }}"),
                ))
            }
        }
        };
        let mut values: Vec<Value> = rows.iter().map(value).try_collect()?;
        // A search moves a whole number in whole steps, which suits only a field that has no others.
        if values.iter().any(Value::is_f64) {
            values = values.iter().map(|value| value.as_f64().into()).collect();
        }
        Ok(Self { name: name.to_owned(), kind, values })
    }

    /// Checks a value that a setting at `place` has given the cell at `path`.
    pub fn set_to(
        &self,
        value: Value,
        path: &str,
        place: &Place,
        setup: &Setup,
        short_name: ShortName,
    ) -> Result<Value> {
        let refusal = || place.error(format!("`{path}` must be {}", self.kind.wanted()));
        let value = self.kind.read(&value).ok_or_else(refusal)?;
        let Value::String(typed) = value else { return Ok(value) };
        // A misspelt name would otherwise become a new one, which nothing tests for.
        let in_script = setup.script.iter().flat_map(|script| &script.names).map(String::as_str);
        let known: Vec<&str> =
            self.values.iter().filter_map(Value::as_str).chain(in_script).collect();
        let known = known.into_iter().unique_by(|name| loose(&short_name(name))).collect();
        let known = shortened(known, short_name);
        let typed = Located { value: typed, place: place.clone() };
        Ok(known.identity(known.find(&format!("`{}` value", self.name), &typed)?).into())
    }

    /// The field's type, and each of its values as a column would hold it.
    pub fn as_numbers(&self, values: &[Value], short_name: ShortName) -> (Type, Vec<f64>) {
        match self.kind {
            Kind::Flag => (Type::Flag, values.iter().map(|own| f64::from(*own == true)).collect()),
            Kind::Number => {
                let numbers: Vec<f64> = values.iter().filter_map(Value::as_f64).collect();
                let is_whole = numbers.iter().all(|number| number.fract() == 0.0);
                (if is_whole { Type::Whole } else { Type::Real }, numbers)
            }
            Kind::Name => {
                // A name that `[set]` has taken from its last row can still be asked about.
                let mut positions = indexmap::IndexMap::new();
                for name in self.values.iter().chain(values).filter_map(Value::as_str) {
                    positions.entry(loose(name)).or_insert(name);
                }
                let position =
                    |name| positions.get_index_of(&loose(name)).unwrap_or_default() as f64;
                let numbers = values.iter().filter_map(Value::as_str).map(position).collect();
                let names = shortened(positions.into_values().collect(), short_name);
                (Type::Category(Arc::new(names)), numbers)
            }
        }
    }
}

/// Text among numbers is a slip, and must not turn them all into names.
fn usual_kind(cells: &[&Located<Value>]) -> Kind {
    let counts = cells.iter().map(|cell| Kind::of(cell)).counts();
    let has = |kind| counts.contains_key(&kind);
    if has(Kind::Flag) && cells.iter().all(|cell| Kind::Flag.read(cell).is_some()) {
        Kind::Flag
    } else if has(Kind::Number) {
        Kind::Number
    } else if counts.get(&Kind::Flag) > counts.get(&Kind::Name) {
        Kind::Flag
    } else {
        Kind::Name
    }
}
