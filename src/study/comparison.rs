//! Looking through every column, category and member for what a variant has moved.

use super::cases::{Case, Cases};
use super::changes::{ColumnEvidence, OF_NUMBERS, Shift, unmatched};
use super::measure::CompiledPart;
use super::prepared::PreparedCase;
use crate::base::block::Column;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::{Expr, Statistic};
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
    pub compared: Compared,
}

impl ComparisonPlan {
    pub fn of_all(cases: &mut Cases) -> Result<Vec<Self>> {
        let mut grid = cases.grid();
        let has_base = |case: Case| cases.get(case.base()).is_ok() || cases.stand_in.is_some();
        grid.retain(|&case| case.variant > 0 && cases.get(case).is_ok() && has_base(case));
        if grid.len() > MOST_COMPARISONS {
            let most = count(MOST_COMPARISONS as u64);
            return Err(Error::new(format!(
                "`compare` looks through every column of at most {most} variants or points"
            ))
            .help("name what to compare with --measure, or use `run`"));
        }
        let plan = |case| {
            let (base, own) = cases.with_base(case);
            Self { case, compared: Compared::new(base, own, Focus::All) }
        };
        Ok(grid.into_iter().map(plan).collect())
    }

    /// `counts_of` has those of every case that is not blank. `alpha` is for each interval.
    pub fn compare<'c>(
        &self,
        cases: &Cases,
        counts_of: impl Fn(Case) -> &'c Counts,
        alpha: f64,
    ) -> Comparison {
        let side = |case| cases.get(case).map(|prepared| (prepared, counts_of(case)));
        let (base, own) = (side(self.case.base()), side(self.case).expect("the case is not blank"));
        Comparison {
            variant: cases.variant_name(self.case.variant).to_owned(),
            at: cases.cohorts[self.case.cohort].point.map(|point| cases.sweep.values_at(point)),
            base_lacks: base.as_ref().err().map(|error| error.message().to_owned()),
            ..self.compared.compare(base.ok(), own, alpha)
        }
    }
}

/// What to look through.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    All,
    /// These columns and families of columns, and of numbers only the mean.
    Only(&'a [&'a str]),
}

/// Whether a column has a name, or is in the family of that name.
pub fn is_of(column: &str, name: &str) -> bool {
    column.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The columns of two cases that are counted side by side.
pub struct Compared {
    columns: Vec<ComparedColumn>,
    of_numbers: &'static [Statistic],
    /// The columns that only the base has, and those that only the variant has.
    lone: [Vec<String>; 2],
    pub intervals: usize,
}

struct ComparedColumn {
    column: Column,
    query: usize,
    /// The base's query, and the position of their pair.
    base: Option<(usize, usize)>,
}

type Side<'a> = (&'a PreparedCase, &'a Counts);

impl Compared {
    /// Has both cases count what is to be compared. With no base, the variant's figures stand alone.
    pub fn new(mut base: Option<&mut PreparedCase>, own: &mut PreparedCase, focus: Focus) -> Self {
        let (of_numbers, resolution) = match focus {
            Focus::All if base.is_some() => (&OF_NUMBERS[..], RESOLUTION),
            _ => (&OF_NUMBERS[..1], 2),
        };
        let mut plan =
            Self { columns: Vec::new(), of_numbers, lone: Default::default(), intervals: 0 };
        let is_wanted = |column: &Column| match focus {
            Focus::All => true,
            Focus::Only(names) => names.iter().any(|name| is_of(&column.name, name)),
        };
        let is_alike = |a: &Column, b: &Column| {
            a.name == b.name
                && (a.ty.name() == b.ty.name() || (a.ty.is_number() && b.ty.is_number()))
        };
        let count = |case: &mut PreparedCase, like: &Column| {
            let columns = case.program.columns.clone();
            let (id, _) = columns.iter().find(|(_, other)| is_alike(like, other))?;
            let of = Text::standalone("column", &like.name).with(Expr::column(id, &columns));
            Some(case.count(Query::new(of, None, resolution)))
        };
        let columns = own.program.columns.clone();
        // A model may hide a column that is always zero, which is a change if the base lists it.
        let of_base = base.as_ref().map(|base| base.program.columns.clone());
        let is_listed = |column: &Column| {
            let mut listed = of_base.iter().flat_map(|own| own.shown());
            !column.is_in_list
                && (!column.is_hidden || listed.any(|(_, own)| is_alike(own, column)))
        };
        for (_, column) in
            columns.iter().filter(|(_, column)| is_listed(column) && is_wanted(column))
        {
            let in_base = base
                .as_deref_mut()
                .map(|base| count(base, column).map(|at| (at, base.queries[at].clone())));
            if let Some(None) = in_base {
                plan.lone[1].push(column.name.clone());
                continue;
            }
            let query = count(own, column).expect("the column is its own");
            let in_base = in_base.flatten().map(|(at, was)| (at, own.pair(&was, query)));
            let statistics = match in_base {
                _ if column.ty.is_number() => of_numbers.len(),
                Some((_, pair)) => own.pairs[pair].members.len().max(1),
                None => own.queries[query].cells(),
            };
            plan.intervals += INTERVALS_EACH * statistics;
            plan.columns.push(ComparedColumn { column: column.clone(), query, base: in_base });
        }
        let of_base =
            base.iter().flat_map(|base| base.program.columns.shown()).map(|(_, column)| column);
        let gone = of_base
            .filter(|old| is_wanted(old) && !columns.iter().any(|(_, new)| is_alike(old, new)));
        plan.lone[0] = gone.map(|column| column.name.clone()).collect();
        plan
    }

    /// `alpha` is for each interval. The caller names the variant.
    pub fn compare(&self, base: Option<Side>, (own, counts): Side, alpha: f64) -> Comparison {
        let [columns_gone, columns_new] = self.lone.clone();
        let mut comparison = Comparison {
            samples: counts.samples(),
            examined: self.intervals / INTERVALS_EACH,
            is_same: base.is_some(),
            columns_new,
            columns_gone,
            ..Comparison::default()
        };
        let mut shifts = Vec::new();
        for column in &self.columns {
            shifts.extend(match base {
                Some(base) => self.shifts(column, [base, (own, counts)], alpha, &mut comparison),
                None => unmatched(&column.column, &own.evidence(column.query, counts), alpha),
            });
        }
        if base.is_some() {
            shifts.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
        }
        comparison.is_same &= shifts.is_empty() && comparison.columns_stopped.is_empty();
        comparison.changes =
            shifts.into_iter().map(|shift| shift.reported(&own.failure.samples_are)).collect();
        comparison
    }

    /// What one column has been shown to move. Whatever else it shows is noted in `comparison`.
    fn shifts(
        &self,
        compared: &ComparedColumn,
        sides: [Side; 2],
        alpha: f64,
        comparison: &mut Comparison,
    ) -> Vec<Shift> {
        let ComparedColumn { column, query, base: Some((base, pair)) } = compared else {
            return Vec::new();
        };
        let (prepared, counts) = (sides.map(|side| side.0), sides.map(|side| side.1));
        let queries = [*base, *query];
        let sides = [0, 1].map(|side| prepared[side].evidence(queries[side], counts[side]));
        let is_open = sides.each_ref().map(|side| side.is_left_open(column.ty.is_number()));
        if is_open.contains(&true) {
            comparison.columns_stopped.push(column.name.clone());
        }
        let has_moved = has_any_sample_moved(counts, *pair);
        if has_moved == Some(false) {
            return Vec::new();
        }
        let evidence = ColumnEvidence {
            column,
            sides,
            counts: counts[1],
            pairs: &prepared[1].pairs,
            pair: *pair,
            alpha,
        };
        let shifts = evidence.shifts(self.of_numbers);
        if has_moved == Some(true) {
            comparison.is_same = false;
            let rests = |shift: &Shift, side: usize| {
                let part = CompiledPart { statistic: shift.statistic, query: queries[side] };
                !is_open[side] && prepared[side].rests_on_cap(part)
            };
            comparison.rests_on_cap |=
                shifts.iter().any(|shift| rests(shift, 0) || rests(shift, 1));
            if evidence.has_unproved_change() {
                comparison.columns_unproved.push(column.name.clone());
            }
        }
        shifts
    }
}

/// Whether any sample differs between the sides of a pair, or `None` if there are no samples.
fn has_any_sample_moved(counts: [&Counts; 2], pair: usize) -> Option<bool> {
    let paired = counts[1].paired(pair)?;
    let has_moves = paired.moves.iter().any(|moves| moves.up + moves.down > 0.0);
    let produced = counts.map(Counts::totals).map(|totals| totals.samples - totals.failed);
    Some(has_moves || produced != [paired.both; 2])
}
