//! The names in a distribution: their labels, their order, and why a group has no row for one.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::labels::of_flag;
use crate::base::names::Names;
use crate::base::number::plain;
use crate::expr::Expr;
use crate::findings::Series;
use crate::findings::settings::plain_value;
use crate::sampler::Query;

/// What one group is a distribution of.
pub struct Source<'a> {
    pub of: &'a Expr,
    /// Any value outside these is impossible.
    pub possible: Bounds,
    /// Whether every outcome was followed to its end.
    pub is_complete: bool,
}

impl Source<'_> {
    fn can_be(&self, index: usize) -> bool {
        matches!(self.of.ty, Type::Set(_))
            || (self.possible.contains(index as f64) && self.of.can_be(index))
    }

    fn has_one_value(&self) -> bool {
        (0..=Query::domain(self.of).high as usize).filter(|&index| self.can_be(index)).count() == 1
            && !matches!(self.of.ty, Type::Set(_))
    }
}

/// The order of the names, if they have one, and the label of each that is in it or has a row.
pub fn order_and_labels<'a>(
    types: impl Iterator<Item = &'a Type>,
    series: &[Series],
) -> (Vec<String>, IndexMap<String, String>) {
    let mut all: Option<Names> = None;
    for ty in types.dedup() {
        match (ty, &mut all) {
            (Type::Flag, _) => {
                let labels = [false, true].map(|holds| (holds.to_string(), of_flag(holds)));
                return (Vec::new(), labels.into());
            }
            (Type::Category(names) | Type::Set(names), Some(all)) => all.merge(names),
            (Type::Category(names) | Type::Set(names), None) => all = Some(Names::clone(names)),
            (Type::Whole | Type::Real, _) => {}
        }
    }
    let all = all.unwrap_or_default();
    let seen =
        series.iter().flat_map(|own| &own.rows).filter_map(|row| row.value.as_str()).counts();
    let labels = all.shown().iter().cloned().zip(all.labels());
    let labels = labels.filter(|(name, _)| all.is_ordered || seen.contains_key(name.as_str()));
    (if all.is_ordered { all.shown().to_vec() } else { Vec::new() }, labels.collect())
}

pub fn group_name(by: &Expr, index: usize) -> String {
    match &by.ty {
        Type::Flag => (index == 1).to_string(),
        Type::Category(names) => names.shown()[index].clone(),
        _ => plain(Query::domain(by).low + index as f64),
    }
}

pub fn group_labels(by: &Expr, groups: &[usize]) -> Vec<String> {
    let labels = match &by.ty {
        Type::Flag => [false, true].map(of_flag).into(),
        Type::Category(names) => names.labels(),
        _ => return groups.iter().map(|&index| group_name(by, index)).collect(),
    };
    groups.iter().map(|&index| labels[index].clone()).collect()
}

/// The labels of a family's members, of which the model may know some.
pub fn member_labels(members: &[String], known: &Names) -> Vec<String> {
    let mut names = Names::default();
    for member in members {
        match known.position(member) {
            Some(index) => names.push_from(known, index),
            None => names.push(member),
        };
    }
    names.labels()
}

/// Of the names that a group has no row for, notes those that its variant lacks altogether, and those
/// that its model rules out. Any other was merely not seen.
pub fn note_absent_names(series: &mut [Series], sources: &[Source]) {
    let rows = series.iter().flat_map(|series| &series.rows);
    let seen: Vec<Value> = rows.map(|row| &row.value).unique().cloned().collect();
    for (series, source) in series.iter_mut().zip(sources) {
        let own = series.rows.iter().map(|row| &row.value).counts();
        for value in seen.iter().filter(|value| !own.contains_key(value)) {
            let name = plain_value(value);
            let index = match &source.of.ty {
                Type::Category(names) | Type::Set(names) => names.position(&name),
                _ => Some(usize::from(*value == true)),
            };
            match index {
                None => series.lacks.push(name),
                Some(index) if source.is_complete || !source.can_be(index) => {
                    series.impossible.push(name);
                }
                Some(_) => {}
            }
        }
        // A name with a place in the order is looked for even where no group has it.
        if let Type::Category(names) = &source.of.ty
            && names.is_ordered
        {
            let is_ruled_out = |(index, name): &(usize, &String)| {
                !seen.iter().any(|value| value == *name)
                    && (source.is_complete || !source.can_be(*index))
            };
            let ruled_out = names.shown().iter().enumerate().filter(is_ruled_out);
            series.impossible.extend(ruled_out.map(|(_, name)| name.clone()));
        }
        if let [only] = &mut series.rows[..]
            && only.share == 1.0
            && source.has_one_value()
        {
            only.interval = Bounds::exactly(1.0);
        }
    }
}
