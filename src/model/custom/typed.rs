//! Reading the value of a request key whose type or range `[describe]` gives.

use serde_json::Value;

use super::parameters::{Given, Parameter};
use crate::base::block::{Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::number::plain;
use crate::base::source::Located;
use crate::expr::Expr;
use crate::model::request::{Domain, Form};
use crate::scenario::data::{MOST_ROWS, with_percent_read};

pub fn read(given: &Given, value: &Located<Value>, columns: &Columns) -> Result<Parameter> {
    let refusal = || given.must_be(value, &given.key.wanted());
    let expr = || match &value.value {
        Value::Bool(flag) => Ok(Expr::constant(f64::from(*flag), Type::Flag)),
        Value::Number(number) => Ok(Expr::number(number.as_f64().unwrap_or(f64::NAN))),
        Value::String(text) => given.compiled(&value.with(text.clone()), columns),
        _ => Err(refusal()),
    };
    Ok(Parameter::Single(match given.key.form() {
        Form::Number { is_whole, range: Domain::Fixed(range), .. } => {
            // A key of whole percents would take `100%` for 1, and `pick(100%, 200%)` for 1 or 2.
            let is_in_percent =
                given.key.described.is_some_and(|own| own.unit.as_deref() == Some("%"));
            let has_sign =
                |text: &str| text.trim().ends_with('%') || (is_in_percent && text.contains("00%"));
            if is_whole && value.as_str().is_some_and(has_sign) {
                return Err(refusal().help("leave out the percent sign"));
            }
            number(given, value, expr()?, is_whole, range)?
        }
        Form::Numbers { is_whole, range } => {
            let items = value.as_array().map_or(std::slice::from_ref(&value.value), Vec::as_slice);
            let items: Vec<Value> = items.iter().cloned().map(with_percent_read).collect();
            let fits = |number: f64| range.contains(number) && !(is_whole && number.fract() != 0.0);
            let all_fit = items.iter().all(|item| item.as_f64().is_some_and(fits));
            if !(1..=MOST_ROWS).contains(&items.len()) {
                return Err(given.must_be(value, "a list with 1 to 1,000 numbers in it"));
            }
            return if all_fit {
                Ok(Parameter::List(items))
            } else {
                Err(refusal().help(how_to_list(is_whole, range)))
            };
        }
        Form::Name(_) => match &value.value {
            Value::String(text) => name(given, &value.with(text.clone()), columns)?,
            Value::Number(number) => given.named(&value.with(number.to_string()))?,
            _ => return Err(refusal()),
        },
        _ => match expr() {
            Ok(expr) if expr.ty == Type::Flag => expr,
            Err(error) if !error.is_unknown_name() => return Err(error),
            _ => return Err(refusal()),
        },
    }))
}

/// An example of a list, with numbers that the key takes.
fn how_to_list(is_whole: bool, range: Bounds) -> String {
    if !is_whole && Bounds::new(0.42, 1.0).is_within(range) {
        return r#"write it like [0.42, 1], or as percents like ["42%", "100%"]"#.to_owned();
    }
    let ends = if range.width().is_finite() { [range.low, range.high] } else { [1.0, 2.0] };
    format!("write it like [{}, {}]", ends[0], ends[1])
}

/// A draw has to be in range for certain, since the guarantees rest on its bounds.
fn number(
    given: &Given,
    value: &Located<Value>,
    expr: Expr,
    is_whole: bool,
    range: Bounds,
) -> Result<Expr> {
    let fixed = expr.as_tracked();
    let has_type = match fixed {
        Some(fixed) => expr.ty.is_number() && (!is_whole || fixed.value.fract() == 0.0),
        None => expr.ty == Type::Whole || (!is_whole && expr.ty == Type::Real),
    };
    let bounds = fixed.map_or(expr.bounds, |fixed| Bounds::exactly(fixed.value));
    if has_type && bounds.is_within(range) {
        return Ok(if is_whole { expr.typed(Type::Whole) } else { expr });
    }
    let wanted = given.key.wanted();
    Err(match fixed {
        Some(fixed) if value.is_string() && expr.ty.is_number() => {
            given.must_be(value, &format!("{wanted}, but is {}", plain(fixed.value)))
        }
        None if has_type => given
            .must_be(value, &format!("{wanted}, and this draw may not be"))
            .help(format!("`clamp(x, {}, {})` keeps a draw in range", range.low, range.high)),
        _ => given.must_be(value, &wanted),
    })
}

/// One of the key's names, or an expression that gives only those.
fn name(given: &Given, text: &Located<String>, columns: &Columns) -> Result<Expr> {
    let unknown = match given.named(text) {
        Err(error) if error.is_unknown_name() => error,
        found => return found,
    };
    let expr = match given.compiled(text, columns) {
        Err(error) if text.contains(['(', '[']) => return Err(error),
        compiled => compiled.map_err(|_| unknown.clone())?,
    };
    let Type::Category(names) = &expr.ty else { return Err(unknown) };
    for name in names.shown() {
        given.named(&text.with(name.clone()))?;
    }
    Ok(expr.converted(&Type::Category(given.names.clone())))
}
