//! Looking through every column, category and member for what a variant has moved.

use super::cases::{Case, Cases};
use super::context::CompiledMeasure;
use crate::base::block::{Column, Type};
use crate::base::error::{Error, Result};
use crate::base::names::as_label;
use crate::base::rational::Rational;
use crate::base::source::Text;
use crate::expr::{Expr, Statistic};
use crate::findings::{Change, Comparison, Status};
use crate::sampler::{ExactDistribution, Pair, Paired, Query, Tallies};
use crate::stats::{Estimate, Evidence, clopper_pearson, difference, share_difference};

/// Enough cells to tell a spread and the tails of real numbers.
const RESOLUTION: usize = 2_048;
const OF_NUMBERS: [Statistic; 4] = [Statistic::Mean, Statistic::Sd, Statistic::Min, Statistic::Max];
const MOST_COMPARISONS: usize = 100;
/// Each statistic has an interval on either side, and one for the difference.
const INTERVALS_EACH: usize = 3;

/// One variant against its base.
pub struct ComparisonPlan {
    pub case: Case,
    columns: Vec<ComparedColumn>,
    /// Columns that only the base has, and only the variant.
    lone: [Vec<String>; 2],
    pub intervals: usize,
}

struct ComparedColumn {
    column: Column,
    queries: [usize; 2],
    pair: usize,
}

/// One column's counts.
struct ColumnCounts<'a> {
    column: &'a Column,
    sides: [Evidence; 2],
    pair: &'a Pair,
    paired: &'a Paired,
    drawn: u64,
    alpha: f64,
}

/// A statistic that has been shown to move.
struct Shift {
    column: Column,
    name: Option<String>,
    measure: String,
    statistic: Statistic,
    status: Status,
    sides: [Estimate; 2],
    difference: Estimate,
    size: f64,
}

impl Shift {
    fn reported(self, samples_are: &str) -> Change {
        let [base, variant] = self.sides.map(Into::into);
        Change {
            samples_are: if self.column.is_of_group { "groups" } else { samples_are }.to_owned(),
            column: self.column.name,
            label: self.column.label,
            name: self.name,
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

impl ComparisonPlan {
    pub fn of_all(cases: &mut Cases) -> Result<Vec<Self>> {
        let mut grid = cases.grid();
        grid.retain(|&case| {
            case.variant > 0 && cases.get(case).and(cases.get(case.base())).is_ok()
        });
        if grid.len() > MOST_COMPARISONS {
            return Err(Error::new(
                "`compare` looks through every column of at most 100 variants or points",
            )
            .help("name what to compare with --measure, or use `run`"));
        }
        Ok(grid.into_iter().map(|case| Self::new(case, cases)).collect())
    }

    fn new(case: Case, cases: &mut Cases) -> Self {
        let [base, own] = [case.base(), case].map(|case| cases[case].program.columns.clone());
        let mut survey = Self { case, columns: Vec::new(), lone: Default::default(), intervals: 0 };
        let is_alike = |a: &Column, b: &Column| {
            a.name == b.name
                && (a.ty.name() == b.ty.name() || (a.ty.is_number() && b.ty.is_number()))
        };
        for (id, column) in own.iter() {
            let Some((base_id, _)) = base.iter().find(|(_, other)| is_alike(column, other)) else {
                survey.lone[1].push(column.name.clone());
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
                4
            } else {
                cases[case].pairs[pair].members.len().max(1)
            };
            survey.intervals += INTERVALS_EACH * statistics;
            survey.columns.push(ComparedColumn { column: column.clone(), queries, pair });
        }
        let gone =
            base.iter().filter(|(_, column)| !own.iter().any(|(_, other)| is_alike(column, other)));
        survey.lone[0] = gone.map(|(_, column)| column.name.clone()).collect();
        survey
    }

    /// `alpha` is for each interval.
    pub fn compare(&self, cases: &Cases, tallies: [&Tallies; 2], alpha: f64) -> Comparison {
        let (runs, mut changes) =
            ([self.case.base(), self.case].map(|case| &cases[case]), Vec::new());
        let (mut is_same, mut rests_on_cap) = (true, false);
        let (mut columns_stopped, mut columns_unproved) = (Vec::new(), Vec::new());
        for ComparedColumn { column, queries, pair } in &self.columns {
            let is_stopped = |side: usize| match tallies[side].laws.get(queries[side]) {
                Some(law) => is_left_open(column, law),
                None => tallies[side].each[queries[side]].has_stopped(),
            };
            if is_stopped(0) || is_stopped(1) {
                columns_stopped.push(column.name.clone());
            }
            if runs[1].program.is_exact {
                let laws = [0, 1].map(|side| &tallies[side].laws[queries[side]]);
                changes.extend(exact_changes(column, &runs[1].pairs[*pair], laws));
                continue;
            }
            let evidence = |side: usize| runs[side].evidence(queries[side], tallies[side]);
            let (paired, drawn) = (&tallies[1].pairs[*pair], tallies[1].samples);
            let has_moves = paired.moves.iter().any(|moves| moves.up + moves.down > 0.0);
            if has_moves || tallies.iter().any(|side| side.samples - side.failed != paired.both) {
                let pair = &runs[1].pairs[*pair];
                let counted = ColumnCounts {
                    column,
                    sides: [0, 1].map(evidence),
                    pair,
                    paired,
                    drawn,
                    alpha,
                };
                let own = counted.changes();
                let rests = |change: &Shift, side: usize| {
                    let gauge =
                        CompiledMeasure { statistic: change.statistic, query: queries[side] };
                    !is_stopped(side) && runs[side].rests_on_cap(gauge)
                };
                rests_on_cap |= own.iter().any(|change| rests(change, 0) || rests(change, 1));
                changes.extend(own);
                columns_unproved.extend(counted.has_unproved_change().then(|| column.name.clone()));
                is_same = false;
            }
        }
        changes.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
        let samples_are = cases.context.definition.samples_are;
        let [columns_gone, columns_new] = self.lone.clone();
        Comparison {
            variant: cases.variant_name(self.case.variant).to_owned(),
            at: cases.cohorts[self.case.cohort].point.map(|point| cases.sweep.values_at(point)),
            samples: tallies[1].samples,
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

impl ColumnCounts<'_> {
    fn changes(&self) -> Vec<Shift> {
        match &self.column.ty {
            Type::Whole | Type::Real => {
                OF_NUMBERS.into_iter().filter_map(|statistic| self.number(statistic)).collect()
            }
            Type::Flag => self.share(0, [Some(1); 2], &self.counts()).into_iter().collect(),
            Type::Category(_) | Type::Set(_) => {
                let counts = self.counts();
                let member = |(index, &numbers): (usize, &[Option<usize>; 2])| {
                    self.share(index, numbers, &counts)
                };
                self.pair.members.iter().enumerate().filter_map(member).collect()
            }
        }
    }

    /// For each side, the count of each name.
    fn counts(&self) -> [Vec<u64>; 2] {
        [0, 1].map(|side| {
            let mut counts = vec![0; self.pair.sides[side].cells()];
            self.sides[side]
                .group
                .rows()
                .iter()
                .for_each(|row| counts[row.cell as usize] = row.count);
            counts
        })
    }

    fn share(
        &self,
        member: usize,
        numbers: [Option<usize>; 2],
        counts: &[Vec<u64>; 2],
    ) -> Option<Shift> {
        let hits = [0, 1].map(|side| numbers[side].map_or(0, |number| counts[side][number]));
        if hits == [0, 0] {
            return None;
        }
        let sides = [0, 1].map(|side| match numbers[side] {
            Some(number) => self.sides[side].share(hits[side], number as f64, self.alpha),
            None => Estimate::exact(0.0, self.sides[side].group.samples),
        });
        let moves = self.paired.moves[member];
        let change =
            share_difference(sides.each_ref(), moves, self.paired.both, self.drawn, self.alpha);
        of_share(self.column, self.pair, numbers, sides, change)
    }

    /// Whether the mean seems to have moved, but loose bounds keep the guarantee from showing it.
    fn has_unproved_change(&self) -> bool {
        self.column.ty.is_number() && {
            let (_, change) = self.measured(Statistic::Mean);
            let seems_moved = change.approximate.is_some_and(|own| !own.contains(0.0));
            change.has_loose_bounds() && seems_moved && change.interval.contains(0.0)
        }
    }

    /// Both sides, and their difference.
    fn measured(&self, statistic: Statistic) -> ([Estimate; 2], Estimate) {
        let sides = self.sides.each_ref().map(|side| side.estimate(statistic, self.alpha));
        let change = difference(
            statistic,
            sides.each_ref(),
            (self.pair, self.paired),
            self.drawn,
            self.alpha,
        );
        (sides, change)
    }

    fn number(&self, statistic: Statistic) -> Option<Shift> {
        let (sides, change) = self.measured(statistic);
        let spreads = self.sides.each_ref().map(|side| side.group.moments.sd().unwrap_or(0.0));
        of_number(self.column, statistic, sides, change, spreads, |outward| {
            self.end_moved(outward, &sides)
        })
    }

    /// An end has moved if one side goes past the other's more often than chance allows, or at all
    /// where the other cannot. The size is that of the share which lies past it.
    fn end_moved(&self, outward: f64, ends: &[Estimate; 2]) -> Option<f64> {
        let [was, is] = [ends[0].value?, ends[1].value?];
        // Without spread, the mean has said it all.
        if was == is || self.sides.iter().all(|side| side.group.moments.seen.width() == 0.0) {
            return None;
        }
        let wider = usize::from((is - was) * outward > 0.0);
        let (wide, narrow) = (&self.sides[wider], &self.sides[1 - wider]);
        let all_wide = ends[wider].samples;
        let wide = &wide.group;
        let (end, edge) = if wider == 1 { (is, was) } else { (was, is) };
        let is_past = |row: &&crate::tables::Row| {
            let values = wide.seen_in(row);
            [values.low, values.high].iter().all(|value| (value - edge) * outward > 0.0)
        };
        let past: u64 = wide.rows().iter().filter(is_past).map(|row| row.count).sum();
        // The edge was found in the samples, so the limit has to hold for every cell.
        let least =
            clopper_pearson(past, all_wide, self.alpha / self.pair.sides[wider].cells() as f64).low;
        let has_moved =
            !narrow.possible.contains(end) || least > ends[1 - wider].extremes?.chance_beyond;
        has_moved.then(|| arc(past.max(1) as f64 / wide.samples as f64).copysign(is - was))
    }
}

/// Even a remainder that is too small to mention can leave a mean or a spread unknown.
fn is_left_open(column: &Column, law: &ExactDistribution) -> bool {
    let is_open = |statistic| column.ty.is_number() && law.estimate(statistic).exact.is_none();
    let is_hidden = || is_open(Statistic::Mean) || is_open(Statistic::Sd);
    law.stop.is_some_and(|stop| stop.is_noticeable() || is_hidden())
}

fn exact_changes(column: &Column, pair: &Pair, laws: [&ExactDistribution; 2]) -> Vec<Shift> {
    let outcomes = laws.map(|law| &law.groups[0]);
    let spreads = laws.map(|law| law.estimate(Statistic::Sd).value.unwrap_or(0.0));
    let number = |statistic| {
        let sides = laws.map(|law| law.estimate(statistic));
        let end_moved = |outward: f64| {
            let [was, is] = [sides[0].value?, sides[1].value?];
            let (wider, edge) = if (is - was) * outward > 0.0 { (1, was) } else { (0, is) };
            let past =
                outcomes[wider].values.iter().filter(|(own, _)| (own.value - edge) * outward > 0.0);
            let past: f64 = past.map(|&(_, chance)| f64::from(chance)).sum();
            let has_spread = outcomes.iter().any(|outcomes| outcomes.values.len() > 1);
            let are_known = sides.iter().all(|side| side.exact.is_some());
            (was != is && has_spread && are_known).then(|| arc(past.min(1.0)).copysign(is - was))
        };
        let change = sides[1].exactly_less(&sides[0]);
        of_number(column, statistic, sides, change, spreads, end_moved)
    };
    let share = |numbers: &[Option<usize>; 2]| {
        let sides = [0, 1].map(|side| match numbers[side] {
            Some(number) => outcomes[side].chance_of(number as f64),
            None => Estimate::of_rational(Rational::ZERO),
        });
        of_share(column, pair, *numbers, sides, sides[1].exactly_less(&sides[0]))
    };
    match column.ty {
        Type::Whole | Type::Real => OF_NUMBERS.into_iter().filter_map(number).collect(),
        Type::Flag => share(&[Some(1); 2]).into_iter().collect(),
        Type::Category(_) | Type::Set(_) => pair.members.iter().filter_map(share).collect(),
    }
}

/// `numbers` are those of the name on each side. `None` if it has not been shown to move.
fn of_share(
    column: &Column,
    pair: &Pair,
    numbers: [Option<usize>; 2],
    sides: [Estimate; 2],
    change: Estimate,
) -> Option<Shift> {
    let name = (0..2).find_map(|side| match &pair.sides[side].of.ty {
        Type::Category(names) | Type::Set(names) => Some(names.shown()[numbers[side]?].as_str()),
        _ => None,
    });
    let measure = match (name, &column.ty) {
        (Some(name), Type::Set(_)) => format!("P(has({}, {}))", column.name, quoted(name)),
        (Some(name), _) => format!("P({} == {})", column.name, quoted(name)),
        (None, _) => format!("P({})", column.name),
    };
    let (was, is) =
        sides[0].value.zip(sides[1].value).filter(|_| !change.interval.contains(0.0))?;
    // What was stopped may have had it, and so it is not known to be new or gone.
    let is_absent = sides.map(|side| side.value == Some(0.0) && side.caveat.is_none());
    let status = match is_absent {
        [true, _] => Status::New,
        [_, true] => Status::Gone,
        _ => Status::Changed,
    };
    Some(Shift {
        column: column.clone(),
        name: name.map(as_label),
        measure,
        statistic: Statistic::Chance,
        status,
        sides,
        difference: change,
        size: arc(is) - arc(was),
    })
}

/// `end_moved` gives the size of the change at the low end for -1, and at the high end for 1.
fn of_number(
    column: &Column,
    statistic: Statistic,
    sides: [Estimate; 2],
    change: Estimate,
    [was, is]: [f64; 2],
    end_moved: impl Fn(f64) -> Option<f64>,
) -> Option<Shift> {
    // Where nothing varies, the yardstick is the value itself.
    let yardstick = match was.hypot(is) / std::f64::consts::SQRT_2 {
        0.0 => sides[0].value?.abs().max(sides[1].value?.abs()),
        pooled => pooled,
    };
    let size = (!change.interval.contains(0.0)).then_some(change.value? / yardstick);
    let is_exact = sides[0].exact.is_some();
    let (word, name, size) = match statistic {
        Statistic::Mean => ("mean", "Mean", size),
        Statistic::Sd => ("sd", "Spread (sd)", size),
        Statistic::Min => ("min", if is_exact { "Least" } else { "Least seen" }, end_moved(-1.0)),
        _ => ("max", if is_exact { "Greatest" } else { "Greatest seen" }, end_moved(1.0)),
    };
    let measure = format!("{word}({})", column.name);
    Some(Shift {
        column: column.clone(),
        name: Some(name.to_owned()),
        measure,
        statistic,
        status: Status::Changed,
        sides,
        difference: change,
        size: size?,
    })
}

/// On this scale (Cohen's h), a change in a share compares with one in standard deviations.
fn arc(share: f64) -> f64 {
    2.0 * libm::asin(share.sqrt())
}

fn quoted(name: &str) -> String {
    if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") }
}
