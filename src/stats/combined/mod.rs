//! The estimate of a measure that combines statistics.
//!
//! The parts' intervals hold together, so arithmetic on them gives one that holds too, however the
//! parts depend on each other.

mod change;
mod enclosure;
mod exact;

pub use change::{Combination, combined_difference};

use super::bernstein::Margin;
use super::estimate::{Caveat, Estimate, Method};
use super::verdict::may_not_exist;
use crate::base::bounds::Bounds;
use crate::base::rational::Rational;
use crate::expr::{Arithmetic, Scale, Statistic, Unary};
use enclosure::Enclosure;

/// `parts` has the statistic and the estimate of each of the arithmetic's parts.
pub fn combined(arithmetic: &Arithmetic, parts: &[(Statistic, Estimate)]) -> Estimate {
    let is_chance = arithmetic.scale(|part| parts[part].0 == Statistic::Chance) == Scale::Chance;
    let all = || parts.iter().map(|(_, estimate)| estimate);
    let estimate = match all().map(|part| part.exact).collect::<Option<Vec<_>>>() {
        Some(values) => of_exact(exact::value(arithmetic, &values), is_chance),
        None => of_intervals(arithmetic, parts, is_chance),
    };
    Estimate {
        samples: all().map(|part| part.samples).min().unwrap_or(0),
        rests_on_ending: all().any(|part| part.rests_on_ending),
        ..estimate
    }
}

fn of_exact(value: Result<Rational, Caveat>, is_chance: bool) -> Estimate {
    let unknown = |cause| Estimate { caveat: Some(cause), ..Estimate::UNKNOWN };
    let value = match value {
        Ok(value) if f64::from(value).is_finite() => value,
        Ok(_) => return unknown(Caveat::Rounding),
        Err(cause) => return unknown(cause),
    };
    let estimate = Estimate::of_rational(value);
    let rest = Rational::ONE - value;
    match estimate.value {
        // What can fail must not be rounded to certain.
        Some(1.0..) if is_chance && rest.is_nonzero() => {
            Estimate { exact: estimate.exact, ..Estimate::exact(1_f64.next_down(), 0) }
        }
        Some(float)
            if is_chance && !rest.is_zero() && (float >= 1.0 || estimate.exact.is_none()) =>
        {
            Estimate::between(float, value.size().bounds().within(Bounds::UNIT), Caveat::Rounding)
        }
        _ => estimate,
    }
}

fn of_intervals(
    arithmetic: &Arithmetic,
    parts: &[(Statistic, Estimate)],
    is_chance: bool,
) -> Estimate {
    let all = || parts.iter().map(|(_, estimate)| estimate);
    let has = |method: Method| all().any(|part| part.method == method);
    let method = [Method::Exact, Method::NormalApproximate].into_iter().find(|&own| has(own));
    let method = method.unwrap_or(Method::Combined);
    if let Some(lacking) = all().find(|part| value_of(part).is_none()) {
        return Estimate { method, caveat: lacking.caveat, ..Estimate::NONE };
    }

    let possible = if is_chance { Bounds::UNIT } else { Bounds::ANY };
    let over = |of: fn(&Estimate) -> Bounds| -> Enclosure {
        let part = |position: usize| {
            let (statistic, own) = &parts[position];
            // The mean of a loop that may never end may have no value, and then neither has the whole.
            let cause = own.caveat.filter(|_| may_not_exist((*statistic).into(), own));
            cause.map_or_else(|| Ok(of(own)), Err)
        };
        let fixed = |position: usize| Ok(fixed_within(arithmetic, position));
        let result = arithmetic.fold(part, fixed, enclosure::unary, enclosure::binary);
        result.map(|bounds| bounds.within(possible))
    };
    let value = arithmetic.fold(
        |part| value_of(&parts[part].1).unwrap_or(f64::NAN),
        |position| arithmetic.fixed[position].value,
        Unary::of,
        enclosure::float_between,
    );
    let guarantee = over(guaranteed);
    let interval = guarantee.unwrap_or(Bounds::ANY);
    let estimate = Estimate::new(value, interval, method, 0);

    if let Some(share) = all().filter_map(|part| Some(part.stopped()?.0)).reduce(f64::max) {
        let spread = over(spread).unwrap_or(Bounds::ANY);
        return Estimate { caveat: Some(Caveat::Stopped { share, spread }), ..estimate };
    } else if method == Method::Exact {
        return Estimate { caveat: Some(Caveat::Rounding), ..estimate };
    } else if let Some(value) = only_value(arithmetic, parts) {
        return Estimate::new(value, Bounds::exactly(value), method, 0);
    }
    let has_approximation = all().any(|part| part.approximate.is_some());
    let approximate = over(approximated).ok().filter(|_| has_approximation);
    // No number of samples is sure to bring an extreme to the model's bound.
    let is_narrowing = all().all(|part| part.extremes.is_none() || part.interval.width() == 0.0);
    let margin = is_narrowing.then(|| Margin::of_interval(interval, approximate));
    let estimate = Estimate { approximate, margin, ..estimate };
    match (loosest(all()).filter(|_| estimate.is_needlessly_wide()), guarantee) {
        (Some(loose), _) if approximate.is_some() || guarantee.is_ok() => {
            Estimate { caveat: Some(loose), ..estimate }
        }
        (_, Err(cause)) => Estimate { method, caveat: Some(cause), ..Estimate::NONE },
        _ => estimate,
    }
}

/// The caveat of the part whose values have the widest bounds, among those that suffer from them.
fn loosest<'a>(parts: impl Iterator<Item = &'a Estimate>) -> Option<Caveat> {
    let loose = parts.filter_map(|part| match part.caveat {
        Some(Caveat::LooseBounds { bounds }) => Some(bounds),
        _ => None,
    });
    let widest = loose.max_by(|a, b| a.width().total_cmp(&b.width()));
    widest.map(|bounds| Caveat::LooseBounds { bounds })
}

/// The result, if each part's interval is one value, as a die's median may be, and they make a fraction.
fn only_value(arithmetic: &Arithmetic, parts: &[(Statistic, Estimate)]) -> Option<f64> {
    let values = parts.iter().map(|(_, part)| part.interval.only_value().map(Rational::from));
    let value = exact::value(arithmetic, &values.collect::<Option<Vec<_>>>()?).ok()?;
    value.fraction().map(|_| value.into())
}

fn value_of(part: &Estimate) -> Option<f64> {
    part.value.or(part.exact.map(f64::from))
}

fn fixed_within(arithmetic: &Arithmetic, position: usize) -> Bounds {
    enclosure::of_rational(arithmetic.fixed[position].into())
}

/// A part's interval. An end that is not whole may be a sample's rounded value, as `6 * 1.1` is of 6.6.
fn guaranteed(part: &Estimate) -> Bounds {
    let Bounds { low, high } = part.interval;
    let noise = |end: f64| if end.is_finite() { 8.0 * f64::EPSILON * end.abs() } else { 0.0 };
    let widened =
        Bounds::new((low - noise(low)).max(low.floor()), (high + noise(high)).min(high.ceil()));
    part.exact.map_or(widened, enclosure::of_rational)
}

fn approximated(part: &Estimate) -> Bounds {
    part.approximate.map_or_else(|| guaranteed(part), |own| own.within(part.interval))
}

/// What would be left of a part's interval with endless samples.
fn spread(part: &Estimate) -> Bounds {
    part.stopped().map_or(Bounds::around(value_of(part)), |(_, spread)| spread)
}
