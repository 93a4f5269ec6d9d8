//! Claims about a whole sweep, and the formulas of its keys that their `is` may be.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::cases::{Case, Cases};
use super::sweep::{Axis, Sweep};
use crate::base::block::{Constant, Type};
use crate::base::error::Result;
use crate::base::number::parse_with_percent;
use crate::base::rational::Tracked;
use crate::base::source::Text;
use crate::base::verdict::Verdict;
use crate::expr::Scope;
use crate::findings::settings::{plain_value, settings};
use crate::findings::{Answer, PointVerdict};
use crate::scenario::{Claim, has_word};
use crate::stats::ClaimedRange;

/// A formula is not judged where floats may have moved it by more than this share.
const MOST_ERROR: f64 = 1e-3;

/// Only a text that names a swept key is a formula, so that a slip such as "20-60" is never one.
pub fn is_formula(is: &Text, sweep: &Sweep) -> bool {
    !ClaimedRange::is_readable(is)
        && sweep.axes.iter().flat_map(names_of).any(|name| has_word(is, &name))
}

fn names_of(axis: &Axis) -> [String; 2] {
    [axis.parameter.name.value.clone(), axis.parameter.path()]
}

/// A claim that fixed a swept key would be judged at one value, and reported as judged at all.
pub fn require_free_keys(claim: &Claim, cases: &Cases) -> Result<()> {
    let catalogue = cases.context.inventory(&claim.adjustments)?.catalogue;
    for Axis { parameter, .. } in &cases.sweep.axes {
        if let Some(value) = parameter.value_in(&claim.adjustments, &catalogue) {
            let message = format!("this sets `{}`, which the sweep varies", parameter.path());
            return Err(value
                .error(message)
                .help("a formula is judged at every point of the sweep"));
        }
    }
    Ok(())
}

/// A formula's value at a case's point of the sweep.
pub fn value_of(claim: &Claim, case: Case, cases: &Cases) -> Result<Tracked> {
    let formula = &claim.is;
    let point = cases.cohorts[case.cohort].point.expect("a formula is judged along the sweep");
    let mut columns = (*cases[case].program.columns).clone();
    for (axis, index) in cases.sweep.at(point) {
        // A model that a scenario writes has its keys as constants already.
        for name in names_of(axis) {
            if !columns.constants.contains_key(&name) {
                columns.constants.insert(name, constant(axis, index));
            }
        }
    }
    let expr = Scope::reading(&columns).compile(formula)?;
    let at = || settings(&cases.sweep.values_at(point));
    match expr.as_tracked().filter(|_| expr.ty.is_number()) {
        Some(own) if !own.value.is_finite() => {
            Err(formula.error(format!("this formula has no value at {}", at())))
        }
        // Where terms cancel to nothing, all of the float is its error.
        Some(own) if (own.error / own.value.abs() - 1.0).abs() < MOST_ERROR => {
            Ok(Tracked { value: 0.0, error: own.error })
        }
        Some(own) if own.error > MOST_ERROR * own.value.abs() && claim.within.is_none() => {
            Err(formula
                .error(format!("at {}, floats lose this formula's digits", at()))
                .help("leave out that point, or give a margin with `within`"))
        }
        Some(own) => Ok(own),
        None => Err(formula
            .error("a formula must give one number at each point of the sweep")
            .help("it can use the swept keys, and no column")),
    }
}

fn constant(axis: &Axis, index: usize) -> Constant {
    let value = &axis.values[index].value;
    let number = value.as_f64().or_else(|| parse_with_percent(value.as_str()?.trim()));
    match (value, number) {
        (Value::Bool(flag), _) => Constant::Single(Tracked::typed(f64::from(*flag)), Type::Flag),
        (_, Some(number)) => Constant::Single(Tracked::typed(number), Type::of_number(number)),
        _ => {
            let names = axis.values.iter().map(|value| plain_value(value)).collect();
            Constant::Single(Tracked::typed(index as f64), Type::Category(Arc::new(names)))
        }
    }
}

/// Finds the one of a claim's answers along the sweep that decides it, and lists all the points there.
/// That is the furthest from what is claimed, among those with the worst verdict.
pub fn gather(answers: &mut [&mut Answer]) {
    let point = |answer: &&mut Answer| {
        let claim = answer.claim.as_ref()?;
        Some(PointVerdict {
            at: answer.at.clone()?,
            place: answer.place,
            estimate: answer
                .difference
                .filter(|_| claim.is_of_difference)
                .unwrap_or(answer.estimate),
            range: claim.range,
            value: claim.value,
            verdict: claim.verdict,
        })
    };
    let Some(points) = answers.iter().map(point).collect::<Option<Vec<_>>>() else { return };
    let verdict = Verdict::of_all(points.iter().map(|point| point.verdict));
    let miss = |point: &PointVerdict| match point.estimate.value {
        Some(value) if point.verdict == verdict => (value - point.range.span().clamp(value)).abs(),
        None if point.verdict == verdict => 0.0,
        _ => f64::NEG_INFINITY,
    };
    let deciding = points.iter().map(miss).position_max_by(f64::total_cmp);
    if let Some(claim) = deciding.and_then(|position| answers[position].claim.as_mut()) {
        claim.points = points;
    }
}
