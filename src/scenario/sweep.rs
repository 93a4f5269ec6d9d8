//! `[sweep]`: the values that a key takes in turn.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::Field;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{count, json, parse_with_percent, without_noise};
use crate::base::source::{Located, Place, Text};
use crate::expr::Grouped;

/// The limit on the variants times the points of the sweep.
pub const MOST_CASES: usize = 10_000;
const MOST_KEYS: usize = 3;

#[derive(Clone, Debug)]
pub struct Swept {
    pub key: Text,
    pub place: Place,
    /// `None` is every value that the game or a mod defines.
    pub values: Option<Vec<Located<Value>>>,
    /// Whether its numbers are written with a percent sign.
    pub is_in_percent: bool,
}

impl Swept {
    pub fn all(key: &Text) -> Self {
        Self { key: key.clone(), place: key.place.clone(), values: None, is_in_percent: false }
    }
}

pub fn too_many_cases(place: &Place) -> Error {
    let most = count(MOST_CASES as u64);
    place
        .error(format!("the variants times the sweep's points are over the limit of {most}"))
        .help("sweep fewer values, or take larger steps: \"0..100 step 5\"")
}

pub(super) fn read(sweep: &Field) -> Result<Vec<Swept>> {
    let leaves = sweep.leaves()?;
    if let Some(extra) = leaves.get(MOST_KEYS) {
        return Err(extra
            .key
            .error(format!("a sweep has more keys than the limit of {MOST_KEYS}")));
    }
    let swept = |leaf: Field| {
        let (values, is_in_percent) = (values(&leaf)?, is_in_percent(&leaf.plain()?.value));
        Ok(Swept { values, is_in_percent, key: leaf.key, place: leaf.place })
    };
    leaves.into_iter().map(swept).collect()
}

fn is_in_percent(given: &Value) -> bool {
    let is_percent = |text: &str| text.trim().ends_with('%') && number(text).is_some();
    match given {
        Value::Array(items) => items.iter().filter_map(Value::as_str).any(is_percent),
        range => range.as_str().is_some_and(|text| text.contains('%')),
    }
}

fn values(field: &Field) -> Result<Option<Vec<Located<Value>>>> {
    let given = field.plain()?;
    let values: Vec<_> = match given.as_str() {
        Some(text) if text.trim().eq_ignore_ascii_case("all") => return Ok(None),
        Some(text) if text.contains("..") || text.contains(" to ") => {
            steps(&given.with(text.to_owned()))?
                .into_iter()
                .map(|step| given.with(json(step)))
                .collect()
        }
        _ if given.is_array() => field.items().iter().map(Field::plain).collect::<Result<_>>()?,
        _ => Vec::new(),
    };
    let mut seen = HashSet::new();
    match values.iter().find(|value| !seen.insert(value.as_f64().map_or(value.value.clone(), json)))
    {
        Some(repeat) => Err(repeat.error(format!("the sweep has {} twice", repeat.value))),
        None if values.is_empty() => Err(field
            .must_be("a list such as [0, 10, 20], a range such as \"0..100 step 10\", or \"all\"")),
        None => Ok(Some(values)),
    }
}

/// `0..100`, or `1 to 2 step 0.25`.
fn steps(text: &Text) -> Result<Vec<f64>> {
    require_no_commas(text)?;
    let (range, step) = text.split_once("step").unwrap_or((text, "1"));
    let Bounds { low, high } = parse_range(&text.with(range.to_owned()))?;
    let step = number(step).filter(|step| *step > 0.0);
    let step = step.ok_or_else(|| text.error("the step must be a number above zero"))?;
    match ((high - low) / step + 1e-9).floor() {
        0.0 => Err(text
            .error("the step is wider than the range")
            .help("give a smaller one, as in \"0..1 step 0.1\"")),
        last if last >= MOST_CASES as f64 => Err(too_many_cases(&text.place)),
        last => {
            // Rounding to the scale of the range keeps -0.3 + 3 * 0.1 at zero.
            let scale = 10.0 * low.abs().max(high.abs());
            let tidy =
                |value: f64| if value.abs() < scale * 1e-14 { 0.0 } else { without_noise(value) };
            Ok((0..=last as u32).map(|index| tidy(low + f64::from(index) * step)).collect())
        }
    }
}

/// `LOW..HIGH`, where either may be a percentage.
pub fn parse_range(text: &Text) -> Result<Bounds> {
    require_no_commas(text)?;
    let ends = text.split_once("..").or_else(|| text.split_once(" to "));
    match ends.and_then(|(low, high)| number(low).zip(number(high))) {
        Some((low, high)) if low < high => Ok(Bounds::new(low, high)),
        Some(_) => Err(text.error("a range goes from a low number to a higher one")),
        None => Err(text
            .error(format!("cannot read the range `{}`", text.trim()))
            .help("write it like 0..100 or 0.5..2, with a point for decimals")),
    }
}

fn require_no_commas(range: &Text) -> Result<()> {
    // After two dots, digits would pass for the decimals of the low end.
    let spaced = range.replace("..", " ");
    Grouped::all_in(&spaced).next().map_or(Ok(()), |number| Err(number.error(&range.place)))
}

fn number(text: &str) -> Option<f64> {
    // In `0...5` the third dot could belong to either side.
    let text = Some(text.trim()).filter(|text| !text.starts_with('.'))?;
    parse_with_percent(&text.replace('_', "")).filter(|number: &f64| number.abs() < 1e15)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_both_ends_and_no_noise() {
        let steps = |text| steps(&Text::standalone("test", text)).ok();
        assert_eq!(steps("1..4").unwrap(), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(steps("-0.3 to 0.1 step 0.1").unwrap(), [-0.3, -0.2, -0.1, 0.0, 0.1]);
        assert_eq!(steps("0%..25% step 10%").unwrap(), [0.0, 0.1, 0.2]);
        for bad in ["4..1", "1..", "0...5", "0..0.5", "1..4 step 0", "1,5..4", "0..1e9", "0..inf"] {
            assert_eq!(steps(bad), None, "{bad}");
        }
    }
}
