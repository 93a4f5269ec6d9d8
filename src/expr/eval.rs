//! Computing an expression for a block of rows, one operator at a time.

use std::fmt::Display;
use std::ops::Range;

use super::operator::Operand;
use super::tree::{Draw, Expr, Node};
use crate::base::block::{Block, Buffer, ColumnId, Values};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::rational::{MOST_WHOLE, Tracked};
use crate::base::simd::{nearest_i32, update, update_with, update_with_two, vectorized};
use crate::base::source::Place;
use crate::random::{
    BlockId, Key, MOST_NARROW, binomial_chances, standard_normals, unit, whole_between,
    whole_in_wide_range,
};

/// The limit on a `binomial`'s trials. One whose arguments vary builds a table for every row, so it
/// must stay small.
pub(super) const MOST_TRIALS: f64 = 1e6;

/// An `int` whose ends lie within these bounds needs only one random word.
const NARROW: Bounds = Bounds { low: -MOST_NARROW / 2.0, high: MOST_NARROW / 2.0 };

/// The rows that an expression is computed for.
#[derive(Clone, Copy, Default)]
pub struct Rows<'a> {
    pub block: BlockId,
    pub columns: &'a [Values],
    /// The simulated day, from 1, or 0 outside a day-by-day run.
    pub day: u32,
    /// In a group, the members after the first. The first member's columns are `columns`.
    pub others: &'a [Block],
    /// When the rows are those of a later member, the first member's columns, which include those
    /// of the whole group.
    pub shared: &'a [Values],
}

/// The error for a value that came out as NaN or infinite.
pub fn not_a_number(what: &dyn Display, place: &Place, when: &str) -> Error {
    place
        .error(format!("{what} is not a number {when}"))
        .help(
            "look for a division by zero, a result too large to hold, a `mod` or `int` \
             of a number over 9e15, a `lookup` with no such entry, or a draw with \
             impossible arguments, such as `chance(2)` or weights that are negative or \
             all zero",
        )
        .help("`if(x != 0, 1 / x, 0)` ignores the branch that it does not take")
}

impl Rows<'_> {
    fn column(&self, column: ColumnId) -> &Values {
        match &self.columns[column.0] {
            Values::Unwanted => &self.shared[column.0],
            own => own,
        }
    }

    pub(super) fn describe(&self, row: usize) -> String {
        let day = if self.day > 0 { format!(", on day {}", self.day) } else { String::new() };
        format!("in sample {}{day}", self.block.sample(row))
    }

    /// Fails on the first of `rows` whose value is not a finite number.
    pub fn require_numbers(
        &self,
        what: &dyn Display,
        place: &Place,
        values: &[f64],
        rows: &Range<usize>,
    ) -> Result<()> {
        let values = &values[rows.clone()];
        if vectorized!(values.iter().fold(true, |all, value| all & value.is_finite())) {
            return Ok(());
        }
        let good = values.iter().take_while(|value| value.is_finite()).count();
        Err(not_a_number(what, place, &self.describe(rows.start + good)))
    }
}

/// Working memory for evaluating expressions, kept from block to block.
#[derive(Default)]
pub struct Evaluator {
    spare: Vec<Buffer<f64>>,
    words: Buffer<u64>,
}

impl Evaluator {
    /// Computes the first `out.len()` rows. A row that cannot be computed becomes NaN.
    pub fn evaluate(&mut self, expr: &Expr, rows: &Rows, out: &mut [f64]) {
        match &expr.node {
            &Node::Constant(Tracked { value, .. }) => update(out, move |_| value),
            Node::Day => out.fill(rows.day.into()),
            Node::Column(column) => match rows.column(*column) {
                Values::Whole(values) => update_with(out, values, |_, value| value.into()),
                Values::Real(values) => update_with(out, values, |_, value| value),
                _ => unreachable!("the columns that are read are filled, and a set is no value"),
            },
            Node::Has(column, members) => {
                let Values::Set { words, bits } = &rows.columns[column.0] else {
                    unreachable!("`has` was checked to read a set");
                };
                for (out, set) in out.iter_mut().zip(bits.chunks_exact(*words)) {
                    let common = set.iter().zip(members).fold(0, |any, (a, b)| any | a & b);
                    *out = f64::from(common != 0);
                }
            }
            Node::Unary(operator, x) => {
                self.evaluate(x, rows, out);
                operator.apply(out);
            }
            Node::Chain(first, rest) => {
                self.evaluate(first, rows, out);
                for (operator, right) in rest {
                    self.with_operand(right, rows, out.len(), |right| operator.apply(out, right));
                }
            }
            Node::Select(index, options) => self.select(index, options, rows, out),
            Node::OneOf(x, listed) => {
                let x = self.scratch(x, rows, out.len());
                update_with(out, &x, |_, x| if x.is_nan() { x } else { 0.0 });
                for &value in listed {
                    update_with(out, &x, move |so_far, x| if x == value { 1.0 } else { so_far });
                }
                self.spare.push(x);
            }
            Node::Position(x, listed) => {
                let x = self.scratch(x, rows, out.len());
                let absent = listed.len() as f64;
                update_with(out, &x, move |_, x| if x.is_nan() { x } else { absent });
                for (at, &value) in (0..).map(f64::from).zip(listed) {
                    update_with(out, &x, move |so_far, x| if x == value { at } else { so_far });
                }
                self.spare.push(x);
            }
            Node::Across(operator, x, _) => {
                self.evaluate(x, rows, out);
                for (member, other) in (1..).zip(rows.others) {
                    let block = rows.block.member(member);
                    let theirs =
                        Rows { block, columns: &other.columns, shared: rows.columns, ..*rows };
                    self.with_operand(x, &theirs, out.len(), |x| operator.apply(out, x));
                }
            }
            Node::Interpolate(x, curve) => {
                let x = self.scratch(x, rows, out.len());
                curve.apply(&x, out);
                self.spare.push(x);
            }
            Node::Draw(site, draw, arguments) => {
                let length = out.len();
                let arguments: Vec<_> =
                    arguments.iter().map(|x| self.scratch(x, rows, length)).collect();
                let key = rows.block.key(site.decision, if site.daily { rows.day } else { 0 });
                roll(draw, &arguments, key, &mut self.words, out);
                if *draw == Draw::Int && !expr.bounds.is_within(NARROW) {
                    let day = if site.daily { rows.day } else { 0 };
                    let more = rows.block.key(site.decision.of("low bits"), day);
                    roll_wide_ranges(&arguments, &self.words, more, out);
                }
                self.spare.extend(arguments);
            }
        }
    }

    fn select(&mut self, index: &Expr, options: &[Expr], rows: &Rows, out: &mut [f64]) {
        /// With more options than this, one look-up for each row is faster than one vector pass for
        /// each option.
        const FEW: usize = 8;
        let index = self.scratch(index, rows, out.len());
        if options.len() > FEW && options.iter().all(|option| option.as_constant().is_some()) {
            for (out, &index) in out.iter_mut().zip(index.iter()) {
                let option = options.get(nearest_i32(index) as usize).filter(|_| !index.is_nan());
                *out = option.and_then(Expr::as_constant).unwrap_or(f64::NAN);
            }
        } else {
            update(out, |_| f64::NAN);
            for (at, option) in (0..).map(f64::from).zip(options) {
                self.with_operand(option, rows, out.len(), |option| match option {
                    Operand::Constant(value) => {
                        update_with(
                            out,
                            &index,
                            move |so_far, index| if index == at { value } else { so_far },
                        );
                    }
                    Operand::Rows(values) => {
                        update_with_two(out, &index, values, move |so_far, index, value| {
                            if index == at { value } else { so_far }
                        })
                    }
                });
            }
        }
        self.spare.push(index);
    }

    fn with_operand(
        &mut self,
        expr: &Expr,
        rows: &Rows,
        length: usize,
        apply: impl FnOnce(Operand),
    ) {
        if let Some(value) = expr.as_constant() {
            return apply(Operand::Constant(value));
        }
        let values = self.scratch(expr, rows, length);
        apply(Operand::Rows(&values));
        self.spare.push(values);
    }

    /// Computes into a spare buffer, which the caller hands back.
    fn scratch(&mut self, expr: &Expr, rows: &Rows, length: usize) -> Buffer<f64> {
        let mut values = self.take_buffer(length);
        self.evaluate(expr, rows, &mut values);
        values
    }

    /// A spare buffer, with whatever it last held.
    pub fn take_buffer(&mut self, length: usize) -> Buffer<f64> {
        self.spare.pop().unwrap_or_default().with_len(length)
    }

    pub fn take_back(&mut self, columns: Vec<Values>) {
        for column in columns {
            if let Values::Real(buffer) = column {
                self.spare.push(buffer);
            }
        }
    }
}

/// Turns each row's word into a draw, or into NaN where its arguments are impossible.
fn roll(draw: &Draw, arguments: &[Buffer<f64>], key: Key, words: &mut [u64], out: &mut [f64]) {
    #[inline(always)]
    fn each(
        arguments: &[Buffer<f64>],
        words: &[u64],
        out: &mut [f64],
        f: impl Fn(f64, f64, u64) -> f64 + Copy + 'static,
    ) {
        out.copy_from_slice(&arguments[0]);
        update_with_two(out, &arguments[arguments.len() - 1], words, f);
    }
    #[inline(always)]
    fn only_if(possible: bool, value: f64) -> f64 {
        if possible { value } else { f64::NAN }
    }

    match draw {
        Draw::Table(_) => {}
        // With constant arguments these draws become tables, so they take their words as a table
        // does, to give the same picks.
        Draw::Weighted | Draw::Binomial | Draw::Tables(_) => {
            let rolls = key.rolls();
            (0..out.len()).for_each(|row| words[row] = rolls.word(row));
        }
        _ => key.fill(words),
    }
    let words = &*words;
    match draw {
        Draw::Chance => each(arguments, words, out, |p, _, word| {
            only_if((0.0..=1.0).contains(&p), f64::from(unit(word) < p))
        }),
        Draw::Int => {
            each(arguments, words, out, |a, b, word| only_if(a <= b, whole_between(a, b, word)))
        }
        Draw::Uniform => {
            each(arguments, words, out, |a, b, word| {
                only_if(a <= b, (a + unit(word) * (b - a)).min(b))
            });
        }
        Draw::Normal => {
            standard_normals(words, out);
            update_with_two(out, &arguments[0], &arguments[1], |z, mean, sd| {
                only_if(sd >= 0.0, mean + sd * z)
            });
        }
        Draw::Binomial => each(arguments, words, out, |trials, p, word| {
            if !(0.0..=MOST_TRIALS).contains(&trials) || !(0.0..=1.0).contains(&p) {
                return f64::NAN;
            }
            let chances = binomial_chances(trials as u32, p);
            f64::from(chances[0].0)
                + weighted_index(chances.iter().map(|(_, chance)| *chance), word)
        }),
        Draw::Weighted => {
            for (row, (out, &word)) in out.iter_mut().zip(words).enumerate() {
                *out = weighted_index(arguments.iter().map(|weights| weights[row]), word);
            }
        }
        Draw::Table(table) => table.pick_all(&key.rolls(), out),
        Draw::Tables(tables) => {
            for ((out, &which), &word) in out.iter_mut().zip(arguments[0].iter()).zip(words) {
                *out = tables[which as usize].pick(word).into();
            }
        }
        Draw::Density(density) => {
            update_with(out, words, |_, word| unit(word));
            density.quantiles(out);
        }
    }
}

/// Draws an `int` again in the rows where its range is too wide for one word to be fair.
fn roll_wide_ranges(ends: &[Buffer<f64>], words: &[u64], more: Key, out: &mut [f64]) {
    let mut low_words = Buffer::default();
    let is_wide = |row: usize| ends[1][row] - ends[0][row] > MOST_NARROW;
    if (0..out.len()).any(is_wide) {
        more.fill(&mut low_words);
    }
    for (row, out) in out.iter_mut().enumerate() {
        let (low, high) = (ends[0][row], ends[1][row]);
        if low.abs().max(high.abs()) > MOST_WHOLE {
            *out = f64::NAN;
        } else if is_wide(row) {
            *out = whole_in_wide_range(low, high, [words[row], low_words[row]]);
        }
    }
}

/// One pick from weights that are used only once, and so are not worth a table.
fn weighted_index(weights: impl Iterator<Item = f64> + Clone, word: u64) -> f64 {
    let total: f64 =
        weights.clone().map(|weight| if weight < 0.0 { f64::NAN } else { weight }).sum();
    let target = unit(word) * total;
    let mut so_far = 0.0;
    let reached = |weight: f64| {
        so_far += weight;
        target < so_far
    };
    weights.into_iter().position(reached).map_or(f64::NAN, |index| index as f64)
}
