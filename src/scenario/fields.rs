//! Typed access to TOML that remembers where each value stands.

use std::sync::Arc;

use serde_json::Value;
use strum::{VariantArray, VariantNames};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Setting;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, is_identifier, unknown};
use crate::base::source::{Located, Place, Source, Text};
use crate::expr::Grouped;

/// A value with its key.
#[derive(Clone)]
pub struct Field<'a> {
    pub key: Text,
    pub place: Place,
    value: &'a DeValue<'a>,
}

/// A table, in the order of the file.
pub struct Fields<'a> {
    place: Option<Place>,
    pub all: Vec<Field<'a>>,
}

pub fn parse_document(source: &Arc<Source>) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(&source.text).map_err(|cause| {
        let place = source.place(cause.span().unwrap_or_default());
        let start = source.text[..place.span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = source.text[start..].lines().next().unwrap_or_default();
        let advice = comma_advice(line, place.span.start - start).or_else(|| typing_advice(line));
        let error = place.error(format!("this is not valid TOML: {}", cause.message()));
        match advice {
            Some(advice) => error.help(advice),
            None => error,
        }
    })
}

/// Advice for a line that stops being TOML at `fault`, if a number with commas stands there.
fn comma_advice(line: &str, fault: usize) -> Option<String> {
    let is_at_fault = |number: &Grouped| {
        let next_word = line.len() - line[number.span.end..].trim_start().len();
        (number.span.start..=next_word).contains(&fault)
    };
    Grouped::all_in(line).find(is_at_fault).map(|number| number.advice())
}

/// What is most likely wrong with the characters of a line that is not TOML.
fn typing_advice(line: &str) -> Option<String> {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    if line.contains('\\') {
        Some(r"put text with backslashes in single quotes, as in 'C:\Games'".to_owned())
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        Some(
            "this line has curly quotes, as a word processor makes them; type straight ones"
                .to_owned(),
        )
    } else if line.trim_start().starts_with("```") {
        Some("remove the lines of backticks, which only frame the text on a web page".to_owned())
    } else if line.contains('\u{a0}') {
        Some("this line has a no-break space, as web pages do; type its spaces again".to_owned())
    } else if line.trim_end().contains('\r') {
        Some("its lines end as on an old Mac; save it with Windows or Unix line endings".to_owned())
    } else if value.starts_with('"') && value.matches('"').count() > 2 {
        Some(r#"inside double quotes, use single ones: "P(outcome == 'tech')""#.to_owned())
    } else if !value.is_empty()
        && !value.starts_with(['"', '\'', '[', '{'])
        && !value.contains(['"', '#'])
    {
        Some(format!("put it in quotes: \"{value}\""))
    } else {
        None
    }
}

impl<'a> Fields<'a> {
    pub fn new(table: &'a DeTable<'a>, source: &Arc<Source>, place: Option<Place>) -> Self {
        let field =
            |(key, value): (&Spanned<toml::de::DeString>, &'a Spanned<DeValue<'a>>)| Field {
                key: Located { value: key.get_ref().to_string(), place: source.place(key.span()) },
                place: source.place(value.span()),
                value: value.get_ref(),
            };
        Self { place, all: table.iter().map(field).collect() }
    }

    /// Fails on the first key that is not among `known`.
    pub fn only(self, keys: super::keys::Keys) -> Result<Self> {
        let known: &[&str] = &keys.iter().map(|(name, ..)| *name).collect::<Vec<_>>();
        match self.all.iter().find(|field| !known.contains(&field.key.as_str())) {
            Some(field) => Err(unknown("key", &field.key, known.iter().copied(), known)),
            None => Ok(self),
        }
    }

    /// The fields that `is_taken` picks, and the rest.
    pub fn split(self, is_taken: impl Fn(&Field) -> bool) -> (Self, Vec<Field<'a>>) {
        let (all, rest) = self.all.into_iter().partition(|field| is_taken(field));
        (Self { all, ..self }, rest)
    }

    /// Reads a key with `read`, if it is there.
    pub fn get<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.all.iter().find(|field| field.key.value == key).map(read).transpose()
    }

    pub fn has(&self, key: &str) -> bool {
        self.all.iter().any(|field| field.key.value == key)
    }

    /// Fails on any of some keys that are known, but have no place here. `why` says so.
    pub fn refuse(&self, keys: &[&str], why: &str) -> Result<()> {
        match self.all.iter().find(|field| keys.contains(&field.key.as_str())) {
            Some(Field { key, .. }) => {
                Err(key.error(format!("`{}` cannot stand here: {why}", key.value)))
            }
            None => Ok(()),
        }
    }

    pub fn string(&self, key: &str) -> Result<Option<String>> {
        self.get(key, |field| Ok(field.text()?.value))
    }

    /// Which of two keys that rule each other out is there. With neither, the first.
    pub fn either<'k>(&self, usual: &'k str, other: &'k str) -> Result<&'k str> {
        let find = |key: &str| self.all.iter().find(|field| field.key.value == key);
        match (find(usual), find(other)) {
            (Some(_), Some(field)) => {
                Err(field.key.error(format!("give either `{usual}` or `{other}`, not both")))
            }
            (None, Some(_)) => Ok(other),
            (_, None) => Ok(usual),
        }
    }

    pub fn required(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<Text>,
    ) -> Result<Text> {
        let missing = Error::new(format!("the key `{key}` is missing"));
        self.get(key, read)?.ok_or_else(|| match &self.place {
            Some(place) => missing.at(place),
            None => missing,
        })
    }
}

impl<'a> Field<'a> {
    pub fn must_be(&self, wanted: &str) -> Error {
        self.place.error(format!("`{}` must be {wanted}", self.key.value))
    }

    pub fn text(&self) -> Result<Text> {
        match self.value {
            DeValue::String(text) => Ok(self.located(text.to_string())),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) => Err(self
                .must_be("text")
                .help(format!("put it in quotes: \"{}\"", self.place.text()))),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// One of an enum's words. `what` names them in the error for any other.
    pub fn variant<T: Copy + VariantArray + VariantNames>(&self, what: &str) -> Result<T> {
        let words: Names = <T as VariantNames>::VARIANTS.iter().copied().collect();
        Ok(<T as VariantArray>::VARIANTS[words.find(what, &self.text()?)?])
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn plain(&self) -> Result<Located<Value>> {
        Ok(self.located(plain_value(self.value, &self.place.source.text, &self.place)?))
    }

    /// A number or a string, as text for a reader that takes either.
    pub fn number_text(&self) -> Result<Text> {
        match self.plain()?.value {
            Value::String(text) => Ok(self.located(text)),
            Value::Number(number) => Ok(self.located(number.to_string())),
            _ => Err(self.must_be("a number")),
        }
    }

    /// The entries of a list. Anything else is a list of one.
    pub fn items(&self) -> Vec<Self> {
        let item = |item: &'a Spanned<DeValue<'a>>| Self {
            key: self.key.clone(),
            place: self.place.source.place(item.span()),
            value: item.get_ref(),
        };
        self.value
            .as_array()
            .map_or_else(|| vec![self.clone()], |items| items.iter().map(item).collect())
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn table(&self) -> Result<Fields<'a>> {
        match self.value {
            DeValue::Table(table) => {
                Ok(Fields::new(table, &self.place.source, Some(self.place.clone())))
            }
            _ => Err(self.must_be(&format!("a table, headed [{}]", self.key.value))),
        }
    }

    /// Reads each table of a `[[key]]` list with `read`.
    pub fn tables<T>(&self, read: impl Fn(Fields<'a>) -> Result<T>) -> Result<Vec<T>> {
        if !self.value.is_array() {
            return Err(
                self.must_be(&format!("a list of tables, each headed [[{}]]", self.key.value))
            );
        }
        self.items().iter().map(|item| read(item.table()?)).collect()
    }

    /// The values of a table. Nested keys are joined by dots, so that their quotes are optional.
    pub fn leaves(&self) -> Result<Vec<Self>> {
        let mut leaves = Vec::new();
        for field in self.table()?.all {
            if field.value.is_table() {
                leaves.extend(field.leaves()?.into_iter().map(|mut leaf| {
                    leaf.key.value = format!("{}.{}", field.key.value, leaf.key.value);
                    leaf
                }));
            } else {
                leaves.push(field);
            }
        }
        Ok(leaves)
    }

    /// A number or `true` needs no quotes.
    pub fn expression(&self) -> Result<Text> {
        match self.value {
            DeValue::Boolean(flag) => Ok(self.located(flag.to_string())),
            _ => self.number_text().map_err(|_| self.must_be("an expression in quotes")),
        }
    }

    /// Names, each with an expression.
    pub fn assignments(&self) -> Result<Vec<(Text, Text)>> {
        let assignment = |leaf: Self| Ok((leaf.key.clone(), leaf.expression()?));
        self.leaves()?.into_iter().map(assignment).collect()
    }

    pub fn settings(&self) -> Result<Vec<Setting>> {
        let setting = |leaf: Self| Setting::new(leaf.key.clone(), leaf.plain()?);
        self.leaves()?.into_iter().map(setting).collect()
    }

    fn located<T>(&self, value: T) -> Located<T> {
        Located { value, place: self.place.clone() }
    }
}

/// The name of a function, a table or a part of one. A dot would read as a field of a record.
pub fn plain_name(name: Text, whose: &str) -> Result<Text> {
    if is_identifier(&name) && !name.contains('.') {
        return Ok(name);
    }
    Err(name
        .error(format!("`{}` cannot be {whose} name", name.value))
        .help("a name has letters, digits and underscores, and starts with a letter"))
}

/// A TOML value in the form that figures and reports use. `toml` is the text that its spans are in.
pub fn plain_value(value: &DeValue, toml: &str, place: &Place) -> Result<Value> {
    let plain = |inner: &Spanned<DeValue>| plain_value(inner.get_ref(), toml, place);
    Ok(match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .ok()
            .and_then(serde_json::Number::from_i128)
            .ok_or_else(|| place.error("this number is too large"))?
            .into(),
        DeValue::Float(number) => (number.as_str().parse().ok())
            .and_then(serde_json::Number::from_f64)
            .ok_or_else(|| place.error("this must be a finite number"))?
            .into(),
        DeValue::Array(items) => {
            let spans: Vec<_> = items.iter().map(Spanned::span).collect();
            if let Some(number) = Grouped::in_list(toml, &spans) {
                return Err(number.error(place));
            }
            items.iter().map(plain).collect::<Result<_>>()?
        }
        DeValue::Table(table) => {
            let entries =
                table.iter().map(|(key, value)| Ok((key.get_ref().to_string(), plain(value)?)));
            Value::Object(entries.collect::<Result<_>>()?)
        }
        DeValue::Datetime(_) => return Err(place.error("a date cannot stand here")),
    })
}
