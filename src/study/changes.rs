//! The statistics of one column that a variant has been shown to move.

use crate::base::block::{Column, Type};
use crate::base::names::as_label;
use crate::expr::Statistic;
use crate::findings::{Change, Status};
use crate::sampler::{Counts, Pair};
use crate::stats::{Estimate, Evidence};

/// The statistics that a column of numbers is compared by.
pub const OF_NUMBERS: [Statistic; 4] =
    [Statistic::Mean, Statistic::Sd, Statistic::Min, Statistic::Max];

/// One column in the base and in a variant.
pub struct ColumnEvidence<'a> {
    pub column: &'a Column,
    pub sides: [Evidence; 2],
    /// The variant's counts and pairs, and the position of this column's pair in both.
    pub counts: &'a Counts,
    pub pairs: &'a [Pair],
    pub pair: usize,
    /// The chance of error for each interval.
    pub alpha: f64,
}

/// A statistic that has been shown to move.
pub struct Shift {
    column: Column,
    name: Option<String>,
    def: Option<String>,
    measure: String,
    pub statistic: Statistic,
    status: Status,
    sides: [Estimate; 2],
    difference: Estimate,
    /// How far it moved, in standard deviations or on a scale that compares with them.
    pub size: f64,
}

/// A column's mean, or its commonest values, in a variant that has no base to be compared with.
pub fn unmatched(column: &Column, evidence: &Evidence, alpha: f64) -> Vec<Shift> {
    const LEAST_SHARE: f64 = 0.01;
    let values = match &column.ty {
        Type::Category(names) | Type::Set(names) => 0..names.len(),
        Type::Flag => 1..2,
        Type::Whole | Type::Real => {
            let mean = evidence.estimate(Statistic::Mean, alpha);
            return Vec::from_iter(mean.value.map(|_| Shift {
                name: Some("Mean".to_owned()),
                measure: format!("mean({})", column.name),
                statistic: Statistic::Mean,
                sides: [Estimate::NONE, mean],
                ..Shift::of_share(column, &column.ty, 0)
            }));
        }
    };
    let shift = |value: usize| {
        let share = evidence.share_of(Some(value), alpha);
        let size = arc(share.value.filter(|share| *share >= LEAST_SHARE)?);
        Some(Shift {
            sides: [Estimate::NONE, share],
            size,
            ..Shift::of_share(column, &column.ty, value)
        })
    };
    let mut shifts: Vec<Shift> =
        values.filter(|&own| !evidence.was_never_drawn(own)).filter_map(shift).collect();
    shifts.sort_by(|a, b| b.size.total_cmp(&a.size));
    shifts
}

impl Shift {
    /// A shift with no figures yet, in the share of the value that has `number` among those of `ty`.
    fn of_share(column: &Column, ty: &Type, number: usize) -> Self {
        let (name, identity) = match ty {
            Type::Category(names) | Type::Set(names) => {
                (Some(names.shown()[number].as_str()), Some(names.identity(number)))
            }
            _ => (None, None),
        };
        Self {
            column: column.clone(),
            name: name.map(as_label),
            // A trait goes by its def and its degree.
            def: identity.and_then(|own| own.split(':').next()).map(str::to_owned),
            measure: match (name, ty) {
                (Some(name), Type::Set(_)) => format!("P(has({}, {}))", column.name, quoted(name)),
                (Some(name), _) => format!("P({} == {})", column.name, quoted(name)),
                (None, _) => format!("P({})", column.name),
            },
            statistic: Statistic::Chance,
            status: Status::New,
            sides: [Estimate::NONE; 2],
            difference: Estimate::NONE,
            size: 0.0,
        }
    }

    pub fn reported(self, samples_are: &str) -> Change {
        let [base, variant] = self.sides.map(Into::into);
        Change {
            samples_are: if self.column.is_of_group { "groups" } else { samples_are }.to_owned(),
            column: self.column.name,
            label: self.column.label,
            name: self.name,
            def: self.def,
            measure: self.measure,
            statistic: self.statistic,
            status: self.status,
            base,
            variant,
            difference: self.difference.into(),
            size: self.size,
        }
    }
}

impl ColumnEvidence<'_> {
    pub fn shifts(&self, of_numbers: &[Statistic]) -> Vec<Shift> {
        match &self.column.ty {
            Type::Whole | Type::Real => {
                let [was, is] = self.sides.each_ref().map(|side| side.sd().unwrap_or(0.0));
                let pooled_sd = libm::hypot(was, is) / std::f64::consts::SQRT_2;
                of_numbers.iter().filter_map(|&own| self.of_number(own, pooled_sd)).collect()
            }
            Type::Flag => self.of_share(0, [Some(1); 2]).into_iter().collect(),
            Type::Category(_) | Type::Set(_) => {
                let members = self.pairs[self.pair].members.iter().enumerate();
                members.filter_map(|(member, &numbers)| self.of_share(member, numbers)).collect()
            }
        }
    }

    /// Whether the mean seems to have moved, but loose bounds keep the guarantee from showing it.
    pub fn has_unproved_change(&self) -> bool {
        if !self.column.ty.is_number() {
            return false;
        }
        let (_, change) = self.measured(Statistic::Mean);
        let seems_moved = change.approximate.is_some_and(|own| !own.contains(0.0));
        change.has_loose_bounds() && seems_moved && change.interval.contains(0.0)
    }

    /// A statistic on both sides, and its difference.
    fn measured(&self, statistic: Statistic) -> ([Estimate; 2], Estimate) {
        let sides = self.sides.each_ref().map(|side| side.estimate(statistic, self.alpha));
        (
            sides,
            self.counts.difference(statistic, sides.each_ref(), self.pairs, self.pair, self.alpha),
        )
    }

    /// The shift in the share of one of the pair's members, which has `numbers` on the two sides.
    fn of_share(&self, member: usize, numbers: [Option<usize>; 2]) -> Option<Shift> {
        let is_unseen =
            |side: usize| numbers[side].is_none_or(|own| self.sides[side].was_never_drawn(own));
        if (0..2).all(is_unseen) || self.counts.is_share_plainly_even(self.pair, member, self.alpha)
        {
            return None;
        }
        let sides = [0, 1].map(|side| self.sides[side].share_of(numbers[side], self.alpha));
        let difference =
            self.counts.share_difference(sides.each_ref(), self.pair, member, self.alpha);
        let (was, is) =
            sides[0].value.zip(sides[1].value).filter(|_| !difference.interval.contains(0.0))?;

        let of_side =
            |side: usize| Some((&self.pairs[self.pair].sides[side].of.ty, numbers[side]?));
        let (ty, number) = (0..2).find_map(of_side)?;
        // A sample that was stopped may have had the value, which is then not known to be new or gone.
        let is_absent = sides.map(|side| side.value == Some(0.0) && side.caveat.is_none());
        let status = match is_absent {
            [true, _] => Status::New,
            [_, true] => Status::Gone,
            _ => Status::Changed,
        };
        let size = arc(is) - arc(was);
        Some(Shift { status, sides, difference, size, ..Shift::of_share(self.column, ty, number) })
    }

    fn of_number(&self, statistic: Statistic, pooled_sd: f64) -> Option<Shift> {
        let (sides, difference) = self.measured(statistic);
        // Where nothing varies, the yardstick is the value itself.
        let yardstick = if pooled_sd == 0.0 {
            sides[0].value?.abs().max(sides[1].value?.abs())
        } else {
            pooled_sd
        };
        let size = (!difference.interval.contains(0.0)).then_some(difference.value? / yardstick);
        let [least, greatest] = if sides[0].exact.is_some() {
            ["Least", "Greatest"]
        } else {
            ["Least seen", "Greatest seen"]
        };
        let (function, name, size) = match statistic {
            Statistic::Mean => ("mean", "Mean", size),
            Statistic::Sd => ("sd", "Spread (sd)", size),
            Statistic::Min => ("min", least, self.end_moved(-1.0, &sides)),
            _ => ("max", greatest, self.end_moved(1.0, &sides)),
        };
        Some(Shift {
            column: self.column.clone(),
            name: Some(name.to_owned()),
            def: None,
            measure: format!("{function}({})", self.column.name),
            statistic,
            status: Status::Changed,
            sides,
            difference,
            size: size?,
        })
    }

    /// The size of the move of the low end for an `outward` of -1, or of the high end for 1. It is
    /// the size of the share of one side that lies past the other side's end.
    fn end_moved(&self, outward: f64, ends: &[Estimate; 2]) -> Option<f64> {
        let [was, is] = [ends[0].value?, ends[1].value?];
        // Without spread, the mean has said it all.
        if was == is || !self.sides.iter().any(Evidence::varies) {
            return None;
        }
        let wider = usize::from((is - was) * outward > 0.0);
        let alpha = self.alpha / self.pairs[self.pair].sides[wider].cells() as f64;
        let past = self.sides[wider].share_past(&ends[wider], &ends[1 - wider], outward, alpha)?;
        Some(arc(past).copysign(is - was))
    }
}

/// On this scale (Cohen's h), a change in a share compares with one in standard deviations.
fn arc(share: f64) -> f64 {
    2.0 * libm::asin(share.sqrt())
}

fn quoted(name: &str) -> String {
    if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") }
}
