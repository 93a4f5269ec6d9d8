//! A sweep's points: every combination of its keys' values.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::knob::{Knob, Part};
use super::lab::Lab;
use crate::error::{Error, Result};
use crate::games::{Catalogue, Choices};
use crate::names::loose;
use crate::number::json;
use crate::report::{Dimension, SweptKey, coordinates};
use crate::scenario::{MOST_CASES, Setup, Swept, Variant, too_many_cases};
use crate::source::Located;

pub struct Axis {
    /// As the scenario writes it.
    key: String,
    pub knob: Knob,
    pub values: Vec<Located<Value>>,
    /// Whether the values came from the game, so that nobody is to blame for one that fails.
    pub is_all: bool,
}

/// With no axes it has one point, which changes nothing.
pub struct Sweep {
    pub axes: Vec<Axis>,
}

impl Sweep {
    pub fn new(lab: &Lab) -> Result<Self> {
        let mut axes: Vec<Axis> = Vec::new();
        let mut cases = lab.scenario.variants.len() + 1;
        if let Some(extra) = lab.scenario.variants.get(MOST_CASES - 1) {
            return Err(too_many_cases(&extra.name.place));
        }
        for swept in &lab.scenario.sweep {
            let axis = Axis::new(swept, lab)?;
            cases *= axis.values.len();
            if axes.iter().any(|other| other.knob.path() == axis.knob.path()) {
                return Err(swept.key.error(format!("the sweep has `{}` twice", axis.knob.path())));
            } else if cases > MOST_CASES {
                return Err(too_many_cases(&swept.place));
            }
            axes.push(axis);
        }
        Ok(Self { axes })
    }

    pub fn is_empty(&self) -> bool {
        self.axes.is_empty()
    }

    pub fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// Each axis, with the position of its value at a point.
    pub fn at(&self, point: usize) -> impl Iterator<Item = (&Axis, usize)> {
        self.axes.iter().zip(coordinates(self.axes.iter().map(|axis| axis.values.len()), point))
    }

    pub fn setup(&self, point: usize) -> Result<Setup> {
        self.at(point).try_fold(Setup::default(), |setup, (axis, index)| {
            Ok(setup.under(&axis.knob.turned_to(axis.values[index].clone())?))
        })
    }

    pub fn values_at(&self, point: usize) -> IndexMap<String, Value> {
        self.at(point)
            .map(|(axis, index)| (axis.key.clone(), axis.values[index].value.clone()))
            .collect()
    }

    /// Whether a point failed for what one variant may lack and another have.
    pub fn excuses(&self, point: usize, error: &Error) -> bool {
        let is_blamed = |(axis, index): (&Axis, usize)| {
            [&axis.knob.name.place, &axis.values[index].place]
                .contains(&error.place().unwrap_or(&axis.knob.name.place))
        };
        (self.axes.iter().any(|axis| axis.is_all) && !error.is_limit())
            || (error.is_unknown_name() && self.at(point).any(is_blamed))
    }

    /// The axis that a `by` names.
    pub fn position(&self, by: &str) -> Option<usize> {
        self.axes.iter().position(|axis| {
            [&axis.key, &axis.knob.path(), &axis.knob.name]
                .iter()
                .any(|name| loose(name) == loose(by))
        })
    }

    pub fn keys(&self) -> Vec<SweptKey> {
        let key = |axis: &Axis| SweptKey {
            key: axis.key.clone(),
            values: axis.values.iter().map(|value| value.value.clone()).collect(),
            name: axis.knob.name.value.clone(),
            path: axis.knob.path(),
        };
        self.axes.iter().map(key).collect()
    }

    pub fn dimensions(&self) -> impl Iterator<Item = Dimension> {
        self.keys().into_iter().map(|key| Dimension::of_values(&key.name, &key.values))
    }
}

impl Axis {
    fn new(swept: &Swept, lab: &Lab) -> Result<Self> {
        let scenario = lab.scenario;
        let knob = Knob::parse(&swept.key, lab)?;
        let base = Setup::default();
        let setups =
            || [&base].into_iter().chain(scenario.variants.iter().map(|variant| &variant.changes));
        let (knob, catalogue) = first_found(setups().map(|changes| {
            let catalogue = lab.inventory(changes)?.catalogue;
            Ok((knob.clone().spelt_by(&catalogue)?, catalogue))
        }))?;
        scenario
            .variants
            .iter()
            .try_for_each(|variant| require_unset(&knob, variant, &catalogue))?;

        let pinned = knob.value_in(&scenario.pinned, &catalogue).map(|value| vec![value]);
        let (values, is_all) = match pinned.or(swept.values.clone()) {
            Some(values) => (values, false),
            None => {
                let all = Located { value: Value::from("all"), place: swept.place.clone() };
                let mut values = IndexSet::new();
                for changes in setups() {
                    match knob.choices(lab, changes, all.clone()) {
                        Err(error) if error.is_unknown_name() && knob.part == Part::Figure => {}
                        choices => values.extend(every(choices?, swept)?),
                    }
                }
                (values.into_iter().map(|value| all.with(value)).collect(), true)
            }
        };
        Ok(Self { key: swept.key.value.clone(), knob, values, is_all })
    }
}

/// The first success, passing over the setups that lack a name. Or else the first error.
fn first_found<T>(attempts: impl Iterator<Item = Result<T>>) -> Result<T> {
    let mut first = None;
    for attempt in attempts {
        match attempt {
            Err(error) if error.is_unknown_name() => first = first.or(Some(error)),
            other => return other,
        }
    }
    Err(first.expect("there is always a base"))
}

fn require_unset(knob: &Knob, variant: &Variant, catalogue: &Catalogue) -> Result<()> {
    match knob.value_in(&variant.changes, catalogue) {
        Some(value) => Err(value
            .error(format!(
                "the variant \"{}\" sets `{}`, which the sweep varies",
                *variant.name,
                knob.path()
            ))
            .help("leave it to one of the two")),
        None => Ok(()),
    }
}

fn every(choices: Choices, swept: &Swept) -> Result<Vec<Value>> {
    match choices {
        Choices::Listed(values) if !values.is_empty() => Ok(values),
        Choices::Whole(range) if range.width() < MOST_CASES as f64 => {
            Ok((0..=range.width() as u32).map(|step| json(range.low + f64::from(step))).collect())
        }
        Choices::Whole(range) if range.width().is_finite() => Err(swept
            .place
            .error(format!("all the values of `{}` are more than the limit of 10,000", *swept.key))
            .help("list some, as in [0, 1, 2], or give a range such as \"0..100 step 10\"")),
        _ => Err(swept
            .place
            .error(format!("`{}` has no list of values for \"all\" to stand for", *swept.key))
            .help("list them, as in [0, 10, 20], or give a range such as \"0..100 step 10\"")),
    }
}
