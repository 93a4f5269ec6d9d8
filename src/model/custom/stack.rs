//! A request key that is a list of tables, each of which has the keys of one family.

use indexmap::IndexMap;
use serde_json::Value;

use super::parameters::Given;
use crate::base::block::{Columns, Compound, Constant};
use crate::base::error::Result;
use crate::base::names::{Names, loose};
use crate::base::source::Located;
use crate::scenario::description::Holds;
use crate::scenario::{Setup, has_word};

const MOST_TABLES: usize = 100;

/// A list of complete records. What a table leaves out is as the request has it for the family,
/// and an empty list is one table that leaves out everything. `earlier` are the keys above this one.
pub fn read(list: &Given, family: &str, earlier: &[Given], columns: &Columns) -> Result<Compound> {
    let prefix = format!("{family}.");
    let members: Vec<(&str, &Given)> = earlier
        .iter()
        .filter_map(|given| Some((given.key.name().strip_prefix(&prefix)?, given)))
        .collect();
    if members.is_empty() {
        let message = format!("no key above `{}` starts with `{prefix}`", list.key.name());
        return Err(list.key.declared.key.error(message));
    }
    let refusal = || {
        let example = format!("[{{ {} = ... }}, {{ ... }}]", members[0].0);
        list.must_be(&list.value, &list.key.wanted()).help(format!("write it like {example}"))
    };
    let empty = [Value::Object(Default::default())];
    let tables = list.value.as_array().ok_or_else(refusal)?;
    let tables = if tables.is_empty() { &empty[..] } else { tables };
    if tables.len() > MOST_TABLES {
        return Err(list
            .value
            .error(format!("this list is over the limit of {MOST_TABLES} tables")));
    }
    let names: Names = members.iter().map(|(name, _)| *name).collect();
    let entry = |table: &Value| {
        let mut own = vec![None; members.len()];
        for (key, value) in table.as_object().ok_or_else(refusal)? {
            let key = list.value.with(key.clone());
            let member = &mut own[names.find(&format!("key of `{family}`"), &key)?];
            if member.replace(list.value.with(value.clone())).is_some() {
                return Err(key.error(format!("a table here has `{}` twice", key.value)));
            }
        }
        record(&members, &own, columns)
    };
    let entries = tables.iter().map(entry).collect::<Result<_>>()?;
    Ok(Compound::List { entries, size: None, is_pool: false })
}

/// A warning for each key of the family that was given in vain, since every table has its own.
pub fn overruled(list: &Given, family: &str, all: &[Given], setup: &Setup) -> Vec<String> {
    let prefix = format!("{family}.");
    let (members, others): (Vec<&Given>, Vec<&Given>) =
        all.iter().partition(|given| given.key.name().starts_with(&prefix));
    let is_read = |word: &str| {
        let reads_it = |other: &&Given| match (other.key.holds(), other.value.as_str()) {
            (Some(Holds::Like(own)), _) => own == word && other.key.name() != list.key.name(),
            (Some(Holds::OneOf(_) | Holds::RowOf(_)), Some(text)) if text == family => false,
            (_, text) => text.is_some_and(|text| has_word(text, word)),
        };
        others.iter().any(reads_it) || setup.script.iter().any(|script| script.reads(word))
    };
    let tables = list.value.as_array().map_or(&[][..], Vec::as_slice);
    if tables.is_empty() || is_read(family) || members.iter().any(|own| is_read(own.key.name())) {
        return Vec::new();
    }
    let warning = |given: &&Given| {
        let (key, list) = (given.key.name(), list.key.name());
        let field = &key[prefix.len()..];
        let has_it = |table: &Value| {
            table.as_object().is_some_and(|own| own.keys().any(|own| loose(own) == loose(field)))
        };
        (!given.is_default() && tables.iter().all(has_it)).then(|| {
            format!("`{key}` changes nothing, since every table of `{list}` has its own `{field}`.")
        })
    };
    members.iter().filter_map(warning).collect()
}

/// Reads the family's keys again, so that a default follows the table's own values.
fn record(
    members: &[(&str, &Given)],
    own: &[Option<Located<Value>>],
    columns: &Columns,
) -> Result<Compound> {
    let mut columns = columns.clone();
    let mut fields = IndexMap::new();
    for ((field, given), own_value) in members.iter().zip(own) {
        let (key, value) = (given.key.name(), own_value.as_ref().unwrap_or(&given.value));
        // The family's own roll stands for the table's, unless the table has changed what it reads.
        let reads_changed = |((_, other), value): (&(&str, &Given), &Option<_>)| {
            let text = given.value.as_str().unwrap_or_default();
            value.is_some() && has_word(text, other.key.name())
        };
        let is_as_family = own_value.is_none() && !members.iter().zip(own).any(reads_changed);
        let cell = match given.read(value, &columns)?.as_constant() {
            Ok(Constant::Single(number, ty)) => {
                columns.constants.insert(key.to_owned(), Constant::Single(number, ty.clone()));
                Compound::Constant(number, ty)
            }
            Err(_) if is_as_family => Compound::Column(columns.find(&given.key.declared.key)?),
            _ => return Err(given.must_be(value, "one fixed value in a list of tables")),
        };
        fields.insert((*field).to_owned(), cell);
    }
    Ok(Compound::Record { name: None, fields })
}
