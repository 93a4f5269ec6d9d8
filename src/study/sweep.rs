//! A sweep's points: every combination of its keys' values.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::context::Context;
use super::parameter::{Parameter, ParameterKind};
use super::swept_labels;
use super::table::implied_sweep;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::names::loose;
use crate::base::number::{count, json};
use crate::base::source::{Located, Text};
use crate::findings::SweptKey;
use crate::findings::grid::coordinates;
use crate::model::{Catalogue, Choices};
use crate::scenario::{MOST_CASES, Setup, Swept, Variant, too_many_cases};

pub struct Axis {
    label: Option<String>,
    labels: Vec<String>,
    unit: Option<String>,
    /// The key as the scenario writes it.
    key: String,
    pub parameter: Parameter,
    pub values: Vec<Located<Value>>,
    /// Whether the values came from the game, so that nobody is to blame for one that fails.
    pub is_all: bool,
}

/// A sweep with no axes has one point, which changes nothing.
pub struct Sweep {
    pub axes: Vec<Axis>,
}

impl Sweep {
    pub fn new(context: &Context) -> Result<Self> {
        let mut axes: Vec<Axis> = Vec::new();
        let mut cases = context.scenario.variants.len() + 1;
        if let Some(extra) = context.scenario.variants.get(MOST_CASES - 1) {
            return Err(too_many_cases(&extra.name.place));
        }
        for swept in context.scenario.sweep.iter().chain(&implied_sweep(context)?) {
            let axis = Axis::new(swept, context)?;
            cases = cases.saturating_mul(axis.values.len());
            if axes.iter().any(|other| other.parameter.path() == axis.parameter.path()) {
                return Err(swept
                    .key
                    .error(format!("the sweep has `{}` twice", axis.parameter.path())));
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

    pub fn first_key(&self) -> Option<Text> {
        self.axes.first().map(|axis| axis.parameter.name.with(axis.key.clone()))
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
            Ok(setup.under(&axis.parameter.turned_to(axis.values[index].clone())?))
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
            [&axis.parameter.name.place, &axis.values[index].place]
                .contains(&error.place().unwrap_or(&axis.parameter.name.place))
        };
        (self.axes.iter().any(|axis| axis.is_all) && !error.is_limit())
            || (error.is_unknown_name() && self.at(point).any(is_blamed))
    }

    /// The axis that a `by` names.
    pub fn position(&self, by: &str) -> Option<usize> {
        self.axes.iter().position(|axis| {
            [&axis.key, &axis.parameter.path(), &axis.parameter.name]
                .iter()
                .any(|name| loose(name) == loose(by))
        })
    }

    pub fn keys(&self) -> Vec<SweptKey> {
        let key = |axis: &Axis| SweptKey {
            key: axis.key.clone(),
            values: axis.values.iter().map(|value| value.value.clone()).collect(),
            name: axis.parameter.name.value.clone(),
            path: axis.parameter.path(),
            label: axis.label.clone(),
            labels: axis.labels.clone(),
            unit: axis.unit.clone(),
        };
        self.axes.iter().map(key).collect()
    }
}

impl Axis {
    fn new(swept: &Swept, context: &Context) -> Result<Self> {
        let scenario = context.scenario;
        let parameter = Parameter::parse(&swept.key, context)?;
        let base = Setup::default();
        let setups =
            || [&base].into_iter().chain(scenario.variants.iter().map(|variant| &variant.changes));
        let (parameter, catalogue) = first_found(setups().map(|changes| {
            let catalogue = context.inventory(changes)?.catalogue;
            Ok((parameter.clone().spelt_by(&catalogue)?, catalogue))
        }))?;
        scenario
            .variants
            .iter()
            .try_for_each(|variant| require_unset(&parameter, variant, &catalogue))?;

        require_no_overlap(&parameter, context)?;

        let pinned = parameter.value_in(&scenario.pinned, &catalogue).map(|value| vec![value]);
        let (values, is_all) = match pinned.or(swept.values.clone()) {
            Some(values) => (values, false),
            None => {
                let all = Located { value: Value::from("all"), place: swept.place.clone() };
                let mut values = IndexSet::new();
                for changes in setups() {
                    match parameter.choices(context, changes, all.clone()) {
                        Err(error)
                            if error.is_unknown_name()
                                && parameter.kind == ParameterKind::Figure => {}
                        choices => values.extend(every(choices?, swept)?),
                    }
                }
                (values.into_iter().map(|value| all.with(value)).collect(), true)
            }
        };
        if let Some(first) = values.first().filter(|_| is_all && scenario.sweep.len() == 1) {
            require_used(&parameter.turned_to(first.clone())?, context, setups())?;
        }
        if parameter.kind == ParameterKind::Rules {
            // A point that fails may be passed over, and a misspelt rule set must not be.
            for value in &values {
                context.definition.require_rules(&parameter.turned_to(value.clone())?)?;
            }
        }
        let unit = swept_labels::unit(&parameter, swept, context);
        Ok(Self {
            labels: swept_labels::labels(&parameter, &values, unit.as_deref(), context),
            unit,
            key: swept.key.value.clone(),
            label: parameter.label(context),
            parameter,
            values,
            is_all,
        })
    }
}

/// The first success, passing over the setups that lack a name. If all lack it, this is the first error.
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

fn require_unset(parameter: &Parameter, variant: &Variant, catalogue: &Catalogue) -> Result<()> {
    match parameter.value_in(&variant.changes, catalogue) {
        Some(value) => Err(value
            .error(format!(
                "the variant \"{}\" sets `{}`, which the sweep varies",
                *variant.name,
                parameter.path()
            ))
            .help("leave it to one of the two")),
        None => Ok(()),
    }
}

/// A setting of a whole list undoes any earlier one of its entries, which must not pass unseen.
fn require_no_overlap(parameter: &Parameter, context: &Context) -> Result<()> {
    let scenario = context.scenario;
    let undone = match parameter.as_entry(context) {
        Some(entry) => {
            let settings = scenario.variants.iter().flat_map(|variant| &variant.changes.request);
            let swept = scenario.sweep.iter().map(|swept| &swept.key);
            let is_list = |key: &&Text| {
                Parameter::parse(key, context).is_ok_and(|own| *own.name == entry.list.name())
            };
            settings.map(|setting| &setting.key).chain(swept).find(is_list)
        }
        None => scenario.pinned.request.iter().map(|setting| &setting.key).find(|key| {
            let entry = context.definition.list_entry(key, &scenario.setup);
            entry.is_some_and(|entry| *parameter.name == entry.list.name())
        }),
    };
    undone.map_or(Ok(()), |key| {
        let message =
            format!("`{}` overlaps `{}`, which the sweep varies", key.value, *parameter.name);
        Err(key.error(message).help("set either the whole list or its entries"))
    })
}

/// A key that every variant leaves unused would fail at each of its values, which can be thousands.
fn require_used<'a>(
    point: &Setup,
    context: &Context,
    variants: impl Iterator<Item = &'a Setup>,
) -> Result<()> {
    let is_swept_key =
        |error: &Error| point.request.iter().any(|own| error.place() == Some(&own.value.place));
    let mut unused = Ok(());
    for changes in variants {
        match context.compile(&point.under(changes)) {
            Err(error) if error.kind() == ErrorKind::UnusedKey && is_swept_key(&error) => {
                unused = Err(error)
            }
            _ => return Ok(()),
        }
    }
    unused
}

fn every(choices: Choices, swept: &Swept) -> Result<Vec<Value>> {
    match choices {
        Choices::Listed(values) if !values.is_empty() => Ok(values),
        Choices::Whole(range) if range.width() < MOST_CASES as f64 => {
            Ok((0..=range.width() as u32).map(|step| json(range.low + f64::from(step))).collect())
        }
        Choices::Whole(range) if range.width().is_finite() => {
            let most = count(MOST_CASES as u64);
            let message =
                format!("all the values of `{}` are more than the limit of {most}", *swept.key);
            let advice = "list some, as in [0, 1, 2], or give a range such as \"0..100 step 10\"";
            Err(swept.place.error(message).help(advice))
        }
        // Only a table's key has no value written beside it.
        _ if swept.place == swept.key.place => Err(swept
            .place
            .error(format!("`{}` has no list of values to make a table from", *swept.key))
            .help(format!(
                "list them above the table, as in sweep.{} = [0, 0.5, 1] or \"0%..100% step 10%\"",
                *swept.key
            ))),
        _ => Err(swept
            .place
            .error(format!("`{}` has no list of values for \"all\" to stand for", *swept.key))
            .help("list them, as in [0, 10, 20], or give a range such as \"0..100 step 10\"")),
    }
}
