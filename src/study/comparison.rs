//! Looking through every column, category and member for what a variant has moved.

use super::cases::{Case, Cases};
use super::changes::{ColumnEvidence, OF_NUMBERS, Shift};
use super::prepared::CompiledMeasure;
use crate::base::block::Column;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::Expr;
use crate::findings::Comparison;
use crate::sampler::{Counts, Query};

/// So many cells are enough to tell a spread and the tails of real numbers.
const RESOLUTION: usize = 2_048;
const MOST_COMPARISONS: usize = 100;
/// Each statistic has an interval on either side, and one for the difference.
const INTERVALS_EACH: usize = 3;

/// One variant against its base.
pub struct ComparisonPlan {
    pub case: Case,
    columns: Vec<ComparedColumn>,
    /// The columns that only the base has, and those that only the variant has.
    lone: [Vec<String>; 2],
    pub intervals: usize,
}

struct ComparedColumn {
    column: Column,
    queries: [usize; 2],
    pair: usize,
}

impl ComparisonPlan {
    pub fn of_all(cases: &mut Cases) -> Result<Vec<Self>> {
        let mut grid = cases.grid();
        grid.retain(|&case| {
            case.variant > 0 && cases.get(case).and(cases.get(case.base())).is_ok()
        });
        if grid.len() > MOST_COMPARISONS {
            let most = count(MOST_COMPARISONS as u64);
            return Err(Error::new(format!(
                "`compare` looks through every column of at most {most} variants or points"
            ))
            .help("name what to compare with --measure, or use `run`"));
        }
        Ok(grid.into_iter().map(|case| Self::new(case, cases)).collect())
    }

    fn new(case: Case, cases: &mut Cases) -> Self {
        let [base, own] = [case.base(), case].map(|case| cases[case].program.columns.clone());
        let mut plan = Self { case, columns: Vec::new(), lone: Default::default(), intervals: 0 };
        let is_alike = |a: &Column, b: &Column| {
            a.name == b.name
                && (a.ty.name() == b.ty.name() || (a.ty.is_number() && b.ty.is_number()))
        };
        for (id, column) in own.iter() {
            let Some((base_id, _)) = base.iter().find(|(_, other)| is_alike(column, other)) else {
                plan.lone[1].push(column.name.clone());
                continue;
            };
            let text = Text::standalone("column", &column.name);
            let [was, is] = [(base_id, &base), (id, &own)].map(|(id, columns)| {
                Query::new(text.with(Expr::column(id, columns)), None, RESOLUTION)
            });
            let queries = [cases[case.base()].count(was), cases[case].count(is)];
            let was = cases[case.base()].queries[queries[0]].clone();
            let pair = cases[case].pair(&was, queries[1]);
            let statistics = if column.ty.is_number() {
                OF_NUMBERS.len()
            } else {
                cases[case].pairs[pair].members.len().max(1)
            };
            plan.intervals += INTERVALS_EACH * statistics;
            plan.columns.push(ComparedColumn { column: column.clone(), queries, pair });
        }
        let gone =
            base.iter().filter(|(_, column)| !own.iter().any(|(_, other)| is_alike(column, other)));
        plan.lone[0] = gone.map(|(_, column)| column.name.clone()).collect();
        plan
    }

    /// `counts` are the base's and the variant's. `alpha` is for each interval.
    pub fn compare(&self, cases: &Cases, counts: [&Counts; 2], alpha: f64) -> Comparison {
        let prepared = [self.case.base(), self.case].map(|case| &cases[case]);
        let mut changes = Vec::new();
        let mut columns_stopped = Vec::new();
        let mut columns_unproved = Vec::new();
        let mut is_same = true;
        let mut rests_on_cap = false;
        for &ComparedColumn { ref column, queries, pair } in &self.columns {
            let sides = [0, 1].map(|side| prepared[side].evidence(queries[side], counts[side]));
            let is_open = sides.each_ref().map(|side| side.is_left_open(column.ty.is_number()));
            if is_open.contains(&true) {
                columns_stopped.push(column.name.clone());
            }
            let has_moved = has_any_sample_moved(counts, pair);
            if has_moved == Some(false) {
                continue;
            }
            let evidence = ColumnEvidence {
                column,
                sides,
                counts: counts[1],
                pairs: &prepared[1].pairs,
                pair,
                alpha,
            };
            let shifts = evidence.shifts();
            if has_moved == Some(true) {
                is_same = false;
                let rests = |shift: &Shift, side: usize| {
                    let measure =
                        CompiledMeasure { statistic: shift.statistic, query: queries[side] };
                    !is_open[side] && prepared[side].rests_on_cap(measure)
                };
                rests_on_cap |= shifts.iter().any(|shift| rests(shift, 0) || rests(shift, 1));
                if evidence.has_unproved_change() {
                    columns_unproved.push(column.name.clone());
                }
            }
            changes.extend(shifts);
        }
        changes.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
        let samples_are = cases.context.definition.samples_are;
        let [columns_gone, columns_new] = self.lone.clone();
        Comparison {
            variant: cases.variant_name(self.case.variant).to_owned(),
            at: cases.cohorts[self.case.cohort].point.map(|point| cases.sweep.values_at(point)),
            samples: counts[1].samples(),
            examined: self.intervals / INTERVALS_EACH,
            is_same: is_same && changes.is_empty() && columns_stopped.is_empty(),
            columns_stopped,
            columns_unproved,
            rests_on_cap,
            changes: changes.into_iter().map(|shift| shift.reported(samples_are)).collect(),
            columns_new,
            columns_gone,
            file: String::new(),
        }
    }
}

/// Whether any sample differs between the sides of a pair, or `None` if there are no samples.
fn has_any_sample_moved(counts: [&Counts; 2], pair: usize) -> Option<bool> {
    let paired = counts[1].paired(pair)?;
    let has_moves = paired.moves.iter().any(|moves| moves.up + moves.down > 0.0);
    let produced = counts.map(Counts::totals).map(|totals| totals.samples - totals.failed);
    Some(has_moves || produced != [paired.both; 2])
}
