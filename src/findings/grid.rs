//! Laying results out along a sweep's keys, the variants or a chart's groups.

use serde::{Deserialize, Serialize};

use super::SweptKey;
use super::settings::{number_in, plain_value};

/// More columns than this go down the side of a table, if that makes it narrower.
pub const MOST_ACROSS: usize = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dimension {
    pub label: String,
    /// The swept key that it is, as CSV files and the names of groups have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Its values as a scenario writes them, for CSV files and the JSON.
    pub names: Vec<String>,
    /// The same as a reader calls them, such as "Low gold" or "10%". If it is empty, the names do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// What its numbers are measured in. With [`PERCENT`](Self::PERCENT), 0.1 is shown as 10%.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Where each lies on a scale, if all are numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbers: Option<Vec<f64>>,
}

impl Dimension {
    pub const VARIANT: &str = "Variant";
    pub const PERCENT: &str = "%";

    pub fn of_names(label: &str, names: Vec<String>) -> Self {
        Self { label: label.to_owned(), names, ..Self::default() }
    }

    /// One for each key of a sweep, and then one for the variants, of which the base is the first.
    pub fn of_cases(
        sweep: &[SweptKey],
        variants: impl Iterator<Item = impl ToString>,
    ) -> Vec<Self> {
        let of_key = |key: &SweptKey| Self {
            label: key.label.as_ref().unwrap_or(&key.name).clone(),
            key: Some(key.name.clone()),
            names: key.values.iter().map(plain_value).collect(),
            labels: key.labels.clone(),
            unit: key.unit.clone(),
            numbers: key.values.iter().map(|value| number_in(value, key.unit.as_deref())).collect(),
        };
        let variants =
            Self::of_names(Self::VARIANT, variants.map(|name| name.to_string()).collect());
        sweep.iter().map(of_key).chain([variants]).collect()
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// What a reader calls one of its values.
    pub fn label_at(&self, index: usize) -> &str {
        self.labels.get(index).unwrap_or(&self.names[index])
    }

    /// What a CSV file calls it.
    pub fn id(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.label)
    }

    /// A name, with what it is a value of if that would not be plain. CSV files and the JSON have these.
    pub fn full_name(&self, index: usize) -> String {
        let name = &self.names[index];
        // Percents that were written as text count as names here.
        let has_text = self.unit.is_some() && self.names.iter().any(|own| own.contains('%'));
        let are_numbers = self.numbers.is_some() && !has_text;
        if are_numbers || self.is_vague(index) {
            format!("{}: {name}", self.id())
        } else {
            name.clone()
        }
    }

    /// The same for a reader.
    pub fn full_label(&self, index: usize) -> String {
        let label = self.label_at(index);
        if self.numbers.is_some() || self.is_vague(index) {
            format!("{}: {label}", self.label)
        } else {
            label.to_owned()
        }
    }

    fn is_vague(&self, index: usize) -> bool {
        ["true", "false", "none", "any", "all"].contains(&self.names[index].as_str())
    }
}

/// How many combinations the dimensions have. With none, there is one.
pub fn places(dimensions: &[Dimension]) -> usize {
    dimensions.iter().map(Dimension::len).product()
}

/// A place's position along each dimension. The last changes fastest.
pub fn coordinates(sizes: impl DoubleEndedIterator<Item = usize>, mut place: usize) -> Vec<usize> {
    let mut take = |size: usize| {
        let position = place % size;
        place /= size;
        position
    };
    let mut positions: Vec<usize> = sizes.rev().map(&mut take).collect();
    positions.reverse();
    positions
}

/// The dimensions with `leader` first and without the others that have one value,
/// and for each of their places the one that it was before.
pub fn led_by(dimensions: &[Dimension], leader: usize) -> (Vec<Dimension>, Vec<usize>) {
    let others =
        (0..dimensions.len()).filter(|&index| index != leader && dimensions[index].len() > 1);
    let order: Vec<usize> = [leader].into_iter().chain(others).collect();
    let led: Vec<Dimension> = order.iter().map(|&index| dimensions[index].clone()).collect();
    let before = |place| {
        let positions = coordinates(led.iter().map(Dimension::len), place);
        order.iter().zip(positions).map(|(&index, at)| at * places(&dimensions[index + 1..])).sum()
    };
    let before = (0..places(&led)).map(before).collect();
    (led, before)
}

/// What a place is called along each dimension.
pub fn combination(dimensions: &[Dimension], place: usize) -> Vec<String> {
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(|(dimension, at)| dimension.full_name(at)).collect()
}

/// The same for a reader.
pub fn full_labels(dimensions: &[Dimension], place: usize) -> Vec<String> {
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(|(dimension, at)| dimension.full_label(at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_leader_keeps_every_place_its_names() {
        let of = |names: &str| Dimension::of_names("", names.chars().map(String::from).collect());
        let dimensions = [of("ab"), of("-"), of("xyz")];
        let (led, before) = led_by(&dimensions, 2);
        assert_eq!(before, [0, 3, 1, 4, 2, 5]);
        assert_eq!(combination(&led, 3), ["y", "b"]);
        assert_eq!(combination(&dimensions, before[3]), ["b", "-", "y"]);
    }
}
