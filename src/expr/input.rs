//! A number in a request, which may be drawn anew for each sample or each day.

use super::eval::{Days, Evaluator, Rows, not_a_number};
use super::operator::Binary;
use super::recipe::Recipe;
use super::tree::Expr;
use crate::base::block::{Buffer, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::number::plain;
use crate::base::simd::{update, update_with, vectorized};
use crate::base::source::Located;
use crate::random::BlockId;

#[derive(Clone, Debug)]
pub struct Input {
    key: String,
    expr: Located<Expr>,
    allowed: Bounds,
    needs_checking: bool,
}

impl Input {
    /// Refuses at once an expression that can never be in range. One that only might leave the
    /// range is checked as it is drawn.
    pub fn new(key: &str, expr: Located<Expr>, ty: &Type, allowed: Bounds) -> Result<Self> {
        let needs_checking = expr.may_fail() || !expr.bounds.is_within(allowed);
        let input = Self { key: key.to_owned(), expr, allowed, needs_checking };
        let Expr { ty: found, bounds, .. } = &input.expr.value;
        let fits = matches!(found, Type::Whole | Type::Flag) || found == ty;
        if !fits || bounds.high < allowed.low || bounds.low > allowed.high {
            let error =
                input.expr.error(format!("`{key}` must be a {} {}", ty.name(), input.range()));
            let is_subtraction =
                input.expr.place.text().trim_matches(['"', '\'', ' ', '-']).contains('-');
            return Err(if is_subtraction {
                error.help("`4-8` subtracts; for a value from 4 to 8 write `int(4, 8)`")
            } else {
                error
            });
        }
        if input.expr.as_constant().is_some_and(f64::is_nan) {
            return Err(input.expr.error(format!("`{key}` is not a number")));
        }
        Ok(input)
    }

    fn range(&self) -> String {
        format!("from {} to {}", plain(self.allowed.low), plain(self.allowed.high))
    }

    pub fn expr(&self) -> &Located<Expr> {
        &self.expr
    }

    pub fn bounds(&self) -> Bounds {
        self.expr.bounds.map(|end| self.allowed.clamp(end))
    }

    pub fn bounds_on(&self, day: u32) -> Bounds {
        self.expr.bounds_on(day).map(|end| self.allowed.clamp(end))
    }

    /// Adds the input to a recipe, and returns the expression that reads it. A value that is out of
    /// range becomes NaN.
    pub fn checked_in(&self, recipe: &mut Recipe) -> Expr {
        let value = recipe.hidden(&format!("`{}`", self.key), self.expr.clone());
        let what = format!("`{}`, which must be {},", self.key, self.range());
        recipe.hidden(&what, self.expr.with(self.or_nan(value)))
    }

    /// The input as part of another's expression. It is NaN where it is out of range, so that the
    /// other fails too.
    pub fn as_part(&self) -> Expr {
        self.or_nan(self.expr.value.clone())
    }

    fn or_nan(&self, value: Expr) -> Expr {
        if !self.needs_checking {
            return value;
        }
        let is_allowed = value.clone().clamped(self.allowed).combined(Binary::Equal, value.clone());
        value.only_if(is_allowed)
    }

    /// Gives each row of a block the sum of what [`fill`](Self::fill) gives it on each of the days.
    pub fn add_up(
        &self,
        evaluator: &mut Evaluator,
        block: BlockId,
        days: Days,
        sums: &mut [f64],
    ) -> Result<()> {
        if !self.expr.varies_by_day() {
            self.fill(evaluator, block, days.first, sums)?;
            update(sums, move |value| value * f64::from(days.count));
        } else if !self.needs_checking
            && let Some(whole) = evaluator.sum_of_picks(&self.expr, block, days)
        {
            update_with(sums, &whole, |_, sum| sum.into());
        } else {
            sums.fill(0.0);
            let mut values = Buffer::default().with_len(sums.len());
            for day in days.each() {
                self.fill(evaluator, block, day, &mut values)?;
                update_with(sums, &values, |sum, value| sum + value);
            }
        }
        Ok(())
    }

    /// Draws one value for each row of a block. `day` is 0 outside a day-by-day run.
    pub fn fill(
        &self,
        evaluator: &mut Evaluator,
        block: BlockId,
        day: u32,
        out: &mut [f64],
    ) -> Result<()> {
        let rows = Rows { block, day, ..Rows::default() };
        evaluator.evaluate(&self.expr, &rows, out);
        let Bounds { low, high } = self.allowed;
        let is_allowed = |value: &f64| (low <= *value) & (*value <= high);
        if !self.needs_checking
            || vectorized!(out.iter().fold(true, |all, value| all & is_allowed(value)))
        {
            return Ok(());
        }
        let row = out.iter().take_while(|value| is_allowed(value)).count();
        let what = format!("`{}`", self.key);
        if out[row].is_nan() {
            return Err(not_a_number(&what, &self.expr.place, &rows.describe(row)));
        }
        let message = format!(
            "{what} must be {}, but is {} {}",
            self.range(),
            plain(out[row]),
            rows.describe(row)
        );
        Err(self
            .expr
            .error(message)
            .help(format!("`clamp(x, {low}, {high})` keeps a draw in range")))
    }
}
