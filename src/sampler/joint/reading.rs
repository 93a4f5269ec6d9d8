//! Reading each query's own tally from a joint one.

use itertools::{Itertools, izip};

use super::Joint;
use crate::base::block::{BLOCK, Buffer, Type, Values};
use crate::expr::{Evaluator, Expr, Rows};
use crate::sampler::counts::Tally;
use crate::sampler::histogram::Histogram;
use crate::sampler::moments::Moments;
use crate::sampler::query::Query;
use crate::sampler::witness::{Witness, Witnesses};

/// The cells that any sample fell in, as if each were a row.
struct Occupied {
    /// The columns of the digits, for a block of cells at a time.
    blocks: Vec<Vec<Values>>,
    counts: Vec<u64>,
    firsts: Vec<u64>,
}

/// Samples that are all alike to one query: the first of them, and how many they are.
type Kind = (Witness, u64);

impl Joint<'_> {
    /// Each query's position in its job, with its tally.
    pub fn tallies(&self) -> impl Iterator<Item = (usize, Tally)> {
        let occupied = self.occupied();
        let mut evaluator = Evaluator::default();
        self.layout.queries.iter().map(move |(position, query)| {
            (*position, tally_of(query, occupied.kinds(query, &mut evaluator)))
        })
    }

    fn occupied(&self) -> Occupied {
        let places = self.counts[..self.counts.len() - 1].iter().positions(|&count| count > 0);
        let places: Vec<usize> = places.collect();
        let block = |places: &[usize]| {
            let mut rests: Vec<u32> =
                places.iter().map(|place| (place / self.turns) as u32).collect();
            let digits = self.layout.digits.iter().map(|digit| {
                let mut column = Buffer::default();
                for (value, rest) in column.iter_mut().zip(&mut rests) {
                    *value = digit.first + (*rest % digit.values as u32) as i32;
                    *rest /= digit.values as u32;
                }
                Values::Whole(column)
            });
            digits.collect()
        };
        Occupied {
            blocks: places.chunks(BLOCK).map(block).collect(),
            counts: places.iter().map(|&place| self.counts[place]).collect(),
            firsts: places.iter().map(|&place| self.firsts[place]).collect(),
        }
    }
}

impl Occupied {
    fn values(&self, expr: &Expr, evaluator: &mut Evaluator) -> Vec<f64> {
        let mut values = vec![0.0; self.counts.len()];
        for (columns, out) in self.blocks.iter().zip(values.chunks_mut(BLOCK)) {
            evaluator.evaluate(expr, &Rows { columns, ..Rows::default() }, out);
        }
        values
    }

    /// The cells that meet a query's condition. Each has been checked to give numbers.
    fn kinds(&self, query: &Query, evaluator: &mut Evaluator) -> Vec<Kind> {
        let mut values = |expr: Option<&Expr>, absent: f64| {
            expr.map_or_else(|| vec![absent; self.counts.len()], |own| self.values(own, evaluator))
        };
        let first_group = query.by.as_ref().map_or(0.0, |by| Query::domain(by).low);
        let cells = izip!(
            values(query.filter.as_deref(), 1.0),
            values(Some(&query.of), 0.0),
            values(query.by.as_deref(), 0.0),
            &self.firsts,
            &self.counts,
        );
        let kind = |(holds, value, by, &sample, &count): (f64, f64, f64, _, _)| {
            let group = (by - first_group) as usize;
            (holds == 1.0).then_some((Witness { value, sample, group }, count))
        };
        cells.filter_map(kind).collect()
    }
}

fn tally_of(query: &Query, kinds: Vec<Kind>) -> Tally {
    let mut sizes = vec![0; query.groups()];
    let mut witnesses = Witnesses::default();
    for &(witness, count) in &kinds {
        sizes[witness.group] += count;
        if !matches!(query.of.ty, Type::Category(_)) {
            witnesses.record(witness);
        }
    }
    let (histogram, moments) = match query.is_laid_out() {
        true => (laid_out(query, &kinds), Vec::new()),
        false => binned(query, kinds),
    };
    Tally { histogram, sizes, moments, witnesses, stopped: Vec::new() }
}

fn laid_out(query: &Query, kinds: &[Kind]) -> Histogram {
    let (first, cells) = (Query::domain(&query.of).low as i64, query.cells());
    let mut counts = vec![0; query.groups() * cells];
    for (Witness { value, group, .. }, count) in kinds {
        counts[group * cells + (*value as i64 - first) as usize] += count;
    }
    Histogram::of_counts(query.groups(), first, counts)
}

/// Equal values are taken together, in order. So the rounding of a mean does not depend on which other
/// digits the tally has, which is to say on what else was asked.
fn binned(query: &Query, mut kinds: Vec<Kind>) -> (Histogram, Vec<Moments>) {
    let mut histogram = Histogram::new(query.groups(), query.cells(), query.of.ty == Type::Whole);
    let mut moments = vec![Moments::NONE; query.groups()];
    kinds
        .sort_unstable_by(|(a, _), (b, _)| a.value.total_cmp(&b.value).then(a.group.cmp(&b.group)));
    let equal = kinds.chunk_by(|(a, _), (b, _)| (a.value, a.group) == (b.value, b.group));
    let copies: Vec<(usize, f64, u64)> = equal
        .map(|same| (same[0].0.group, same[0].0.value, same.iter().map(|(_, count)| count).sum()))
        .collect();
    for &(group, value, count) in &copies {
        moments[group].merge(&Moments::of_copies(value, count));
    }
    histogram.add_copies(&copies);
    (histogram, moments)
}
