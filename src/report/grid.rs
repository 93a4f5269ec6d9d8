//! Laying results out along a sweep's keys, the variants or a chart's groups.

use serde::Serialize;
use serde_json::Value;

use super::words;

#[derive(Clone, Debug, Serialize)]
pub struct SweptKey {
    /// As the scenario writes it.
    pub key: String,
    pub values: Vec<Value>,
    /// As the request or the game's files have it.
    #[serde(skip)]
    pub name: String,
    /// `name`, with `request.` in front of a request key.
    #[serde(skip)]
    pub path: String,
}

#[derive(Clone, Debug)]
pub struct Dimension {
    pub label: String,
    pub names: Vec<String>,
    /// Where each lies on a scale, if all are numbers.
    pub numbers: Option<Vec<f64>>,
}

impl Dimension {
    pub fn of_values(label: &str, values: &[Value]) -> Self {
        Self {
            label: label.to_owned(),
            names: values.iter().map(words::value).collect(),
            numbers: values.iter().map(Value::as_f64).collect(),
        }
    }

    pub fn of_variants(names: Vec<String>) -> Self {
        Self::of_groups("Variant", names, false)
    }

    pub fn of_groups(label: &str, names: Vec<String>, are_numbers: bool) -> Self {
        let number = |name: &String| name.replace(',', "").parse().ok().filter(|_| are_numbers);
        Self { label: label.to_owned(), numbers: names.iter().map(number).collect(), names }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// A name, with what it is a value of if that would not be plain.
    pub fn full_name(&self, index: usize) -> String {
        let name = &self.names[index];
        match self.numbers.is_some()
            || ["true", "false", "none", "any", "all"].contains(&name.as_str())
        {
            true => format!("{}: {name}", self.label),
            false => name.clone(),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_leader_keeps_every_place_its_names() {
        let of = |names: &str| Dimension::of_variants(names.chars().map(String::from).collect());
        let dimensions = [of("ab"), of("-"), of("xyz")];
        let (led, before) = led_by(&dimensions, 2);
        assert_eq!(before, [0, 3, 1, 4, 2, 5]);
        assert_eq!(combination(&led, 3), ["y", "b"]);
        assert_eq!(combination(&dimensions, before[3]), ["b", "-", "y"]);
    }
}
