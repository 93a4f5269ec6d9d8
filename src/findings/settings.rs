//! The values of a request or a sweep, as a reader sees them.

use itertools::Itertools;
use serde_json::Value;

use super::grid::Dimension;
use crate::base::number::parse_with_percent;

pub fn plain_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.len() == 1 && items[0].is_string() => plain_value(&items[0]),
        Value::Array(items) => format!("[{}]", items.iter().map(plain_value).join(", ")),
        other => other.to_string(),
    }
}

/// The number that a swept value is. In a sweep in percent, "10%" is one too.
pub fn number_in(value: &Value, unit: Option<&str>) -> Option<f64> {
    let written = value.as_str().filter(|_| unit == Some(Dimension::PERCENT));
    value.as_f64().or_else(|| parse_with_percent(written?.trim()).filter(|own| own.is_finite()))
}

/// A list such as "turn = 30, hp = 100", with spaces that keep each setting on one line.
pub fn settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    let each = |(key, value)| format!("{key}\u{a0}=\u{a0}{}", plain_value(value));
    settings.into_iter().map(each).join(", ")
}
