//! Choosing each column's cells, and finding what the model expects in them under each request.

use indexmap::{IndexMap, IndexSet};

use super::cells::{Bins, Cells, Scale};
use super::column_test::{ColumnTest, Grouping};
use super::headers::Headers;
use super::model::{Distribution, Expressions};
use super::source::Source;
use super::strata::Stratum;
use super::stretches::{Stretches, landmarks_of_samples};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{count, power_of_ten};
use crate::base::source::Text;
use crate::expr::Expr;
use crate::sampler::Sampler;
use crate::stats::fit::{Basis, Expectation, Forecast, Part};
use crate::study::observed::file::{Head, Marks};
use crate::study::optional;

/// The cells are chosen from these first samples, which then do not count.
const PILOT: u64 = 16_384;
/// Fewer cells make the test of each sharper, and the chart easier to read.
const MOST_BINS_SHOWN: f64 = 24.0;
/// The most of the finer bins, which show a pattern such as odd against even.
const MOST_WHOLE_BINS: f64 = 1_024.0;
const MOST_REAL_BINS: f64 = 128.0;
/// Each of a set's members that is sorted by takes time in every sample.
const MOST_MEMBERS: usize = 96;
/// The most values over all the requests and columns, which take some 200 MB.
const MOST_VALUES: usize = 5_000_000;

#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    pub filter: Option<&'a Text>,
    /// The samples to draw for each request.
    pub samples: u64,
    pub sampler: &'a Sampler<'a>,
}

/// A first look at each of the file's columns under one request.
type Pilot = Vec<Option<Distribution>>;

pub fn columns(
    strata: &mut [Stratum],
    headers: &Headers,
    head: &Head,
    marks: Marks,
    sampling: Sampling,
) -> Result<Vec<ColumnTest>> {
    let mut pilots = Vec::new();
    let mut values = 0;
    let mut make_room = |more: usize| {
        values = more.saturating_add(values);
        if values > MOST_VALUES {
            let limit = count(MOST_VALUES as u64);
            return Err(Error::limit(format!(
                "over all the requests, these columns have more values than the limit of {limit}"
            ))
            .help("test fewer columns or requests at a time"));
        }
        Ok(())
    };
    for stratum in &mut *strata {
        let pilot = pilot(stratum, sampling)?;
        make_room(pilot.iter().flatten().map(|own| own.values.len()).sum())?;
        pilots.push(pilot);
    }

    let mut tests = Vec::new();
    for (position, (cell, name)) in headers.columns.iter().enumerate() {
        let looks: Vec<Look> = (strata.iter().zip(&pilots))
            .filter_map(|(stratum, pilot)| {
                Some((stratum.sources[position].as_ref()?, &pilot[position]))
            })
            .collect();
        let cells = cells(&looks, || rounding(head.column(*cell), marks));
        make_room(strata.len().saturating_mul(cells.iter().map(Cells::len).sum()))?;
        let label = looks.first().map(|(source, _)| source.label.clone());
        let is_set = looks.iter().any(|(source, _)| matches!(source.ty, Type::Set(_)));
        tests.push(ColumnTest::new(name, label.unwrap_or_default(), is_set, cells));
    }

    for (stratum, pilot) in strata.iter_mut().zip(pilots) {
        if stratum.provenance.exact {
            expect_exactly(stratum, pilot, &mut tests)?;
        } else {
            expect_by_sampling(stratum, &mut tests, sampling)?;
        }
    }
    Ok(tests)
}

/// Enumerates where the model allows it, since only that can show a value to be impossible.
fn pilot(stratum: &mut Stratum, Sampling { filter, sampler, .. }: Sampling) -> Result<Pilot> {
    let program = &stratum.program()?;
    let column = |source: &Option<Source>| {
        source.as_ref().map_or(Expr::number(0.0), |own| Expr::column(own.column, &program.columns))
    };
    let columns: Vec<Expr> = stratum.sources.iter().map(column).collect();
    let expressions = Expressions::new(program, columns, filter, sampler)?;
    let exact =
        if program.model().recipe().is_some() { optional(expressions.enumerate())? } else { None };
    stratum.provenance.exact = exact.is_some();
    if let Some(pilot) = exact {
        return Ok(pilot);
    }
    let mut pilot = expressions.sample(0..PILOT)?;
    let marks = expressions.sampled_landmarks(0..PILOT / 4)?;
    for (own, marks) in pilot.iter_mut().zip(marks) {
        if let Some(numbers) = own.as_mut().filter(|own| own.usual.is_some()) {
            numbers.values = Vec::new();
            numbers.landmarks = marks;
        }
    }
    Ok(pilot)
}

/// A column under one request, and the first look at it.
type Look<'a> = (&'a Source, &'a Option<Distribution>);

/// The cells that are shown, and then any others in which a misfit is looked for.
fn cells(looks: &[Look], rounding: impl Fn() -> f64) -> Vec<Cells> {
    let sources = || looks.iter().map(|(source, _)| *source);
    let pilots = || looks.iter().filter_map(|(_, pilot)| pilot.as_ref());
    let numbers = sources().filter(|source| source.ty.is_number());
    if let Some(possible) = numbers.map(|source| source.bounds).reduce(Bounds::union) {
        let is_whole = sources().all(|source| source.ty == Type::Whole);
        let listed = listed_values(looks);
        // Among few possible values, a rounded number is taken back to the one that it stood for.
        let is_restored = listed.as_ref().is_some_and(|all| all.len() as f64 <= MOST_REAL_BINS)
            && pilots().all(|own| own.basis.unknown_share() == 0.0);
        let usual = pilots().filter_map(|own| own.usual).reduce(Bounds::union);
        let scale = Scale {
            usual: usual.unwrap_or(Bounds::UNIT),
            possible,
            is_whole,
            rounding: if is_whole || is_restored { 0.0 } else { rounding() },
        };
        let shown = Bins::new(scale, MOST_BINS_SHOWN);
        let (finer, stretches) = match listed.filter(|_| scale.rounding == 0.0) {
            Some(values) => {
                let shares_a_bin = |pair: &[f64]| shown.of(pair[0]) == shown.of(pair[1]);
                (values.windows(2).any(shares_a_bin).then_some(Cells::Values(values)), None)
            }
            None => {
                let fine =
                    Bins::new(scale, if is_whole { MOST_WHOLE_BINS } else { MOST_REAL_BINS });
                let finer = (fine.count > shown.count).then_some(Cells::Bins(fine));
                (finer, Stretches::new(scale, &shown, &shared_landmarks(looks)))
            }
        };
        return [Cells::Bins(shown)]
            .into_iter()
            .chain(finer)
            .chain(stretches.map(Cells::Stretches))
            .collect();
    }
    let shown = Cells::Names(sources().flat_map(|source| Cells::names_of(&source.ty)).collect());
    let members = telling_members(looks);
    if members.is_empty() {
        return vec![shown];
    }
    vec![shown, Cells::LastOf(members.clone()), Cells::CountOf(members)]
}

fn shared_landmarks(looks: &[Look]) -> Vec<f64> {
    let pilots = looks.iter().filter_map(|(_, pilot)| pilot.as_ref());
    landmarks_of_samples(pilots.flat_map(|own| own.landmarks.iter().copied()).collect())
}

/// Every number that a column can be, if each request was worked out and they are not too many.
fn listed_values(looks: &[Look]) -> Option<Vec<f64>> {
    let mut values = Vec::new();
    for (_, pilot) in looks {
        let exact = pilot.as_ref().filter(|own| matches!(own.basis, Basis::Exact { .. }))?;
        values.extend(exact.values.iter().map(|(value, _)| *value));
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values.len() as f64 > MOST_WHOLE_BINS {
            return None;
        }
    }
    Some(values)
}

/// The step of the finest digit that any of these numbers is written to.
fn rounding<'a>(cells: impl Iterator<Item = &'a str>, marks: Marks) -> f64 {
    let readings = cells.filter_map(|cell| marks.read(cell, false).ok());
    readings.map(|reading| reading.decimals).max().map_or(0.0, |most| power_of_ten(-most))
}

/// A set's commoner members, with the commonest last. One that most sets have would hide the rest.
fn telling_members(looks: &[Look]) -> IndexSet<String> {
    let mut shares: IndexMap<&String, f64> = IndexMap::new();
    for (source, pilot) in looks {
        if let Type::Set(names) = &source.ty
            && let Some(Distribution { values, basis: Basis::Samples { samples, .. }, .. }) = pilot
        {
            for &(member, count) in values {
                *shares.entry(&names.shown()[member as usize]).or_default() +=
                    count / *samples as f64 / looks.len() as f64;
            }
        }
    }
    shares.retain(|_, share| *share <= 0.5);
    shares.sort_by(|_, a, _, b| b.total_cmp(a));
    shares.into_keys().take(MOST_MEMBERS).rev().cloned().collect()
}

fn expect_exactly(stratum: &mut Stratum, pilot: Pilot, tests: &mut [ColumnTest]) -> Result<()> {
    for ((source, exact), test) in stratum.sources.iter_mut().zip(pilot).zip(tests) {
        let Some(source) = source else {
            test.groupings.iter_mut().for_each(Grouping::skip_request);
            continue;
        };
        let exact = exact.ok_or_else(never_met)?;
        for grouping in &mut test.groupings {
            let cells = placed(&grouping.cells, source, &exact);
            grouping.add_request(source, part(cells, exact.basis, None));
        }
        if exact.basis.unknown_share() == 0.0 {
            source.support = Some(exact.values.iter().map(|(value, _)| *value).collect());
        }
    }
    Ok(())
}

fn expect_by_sampling(
    stratum: &mut Stratum,
    tests: &mut [ColumnTest],
    Sampling { filter, samples, sampler }: Sampling,
) -> Result<()> {
    let program = &stratum.program()?;
    let mut asked = Vec::new();
    for (source, test) in stratum.sources.iter().zip(&*tests) {
        let Some(Source { column, .. }) = *source else { continue };
        asked.extend(test.groupings.iter().map(|grouping| {
            let sorted = grouping.cells.of_column(column, &program.columns);
            sorted.unwrap_or_else(|| Expr::column(column, &program.columns))
        }));
    }
    let end = PILOT + samples;
    let foreseen = PILOT.max(samples / 10);
    let expressions = Expressions::new(program, asked, filter, sampler)?;
    let counted = expressions.sample(PILOT..end)?;
    let forecasts = expressions.sample(end..end + foreseen)?;

    let mut answers = counted.into_iter().zip(forecasts);
    for (source, test) in stratum.sources.iter_mut().zip(tests) {
        let Some(source) = source else {
            test.groupings.iter_mut().for_each(Grouping::skip_request);
            continue;
        };
        for (grouping, (counted, forecast)) in test.groupings.iter_mut().zip(&mut answers) {
            let counted = counted.ok_or_else(never_met)?;
            let size = grouping.cells.len();
            let counts = |own: &Distribution| {
                if matches!(grouping.cells, Cells::Names(_)) {
                    return placed(&grouping.cells, source, own);
                }
                let mut counts = vec![0.0; size];
                own.values.iter().for_each(|&(cell, count)| counts[cell as usize] += count);
                counts
            };
            let forecast = match forecast {
                Some(own @ Distribution { basis: Basis::Samples { samples: met, .. }, .. }) => {
                    Forecast {
                        shares: counts(&own).iter().map(|count| count / met as f64).collect(),
                        samples: samples as f64 * met as f64 / foreseen as f64,
                    }
                }
                _ => Forecast { shares: vec![0.0; size], samples: 1.0 },
            };
            let part = part(counts(&counted), counted.basis, Some(forecast));
            grouping.add_request(source, part);
        }
    }
    Ok(())
}

/// The chance or count in each cell, from those of the column's own values.
fn placed(cells: &Cells, source: &Source, distribution: &Distribution) -> Vec<f64> {
    let positions = cells.positions(&source.ty);
    let mut amounts = vec![0.0; cells.len()];
    for &(value, amount) in &distribution.values {
        cells.place(&positions, &[value], |cell| amounts[cell] += amount);
    }
    amounts
}

fn part(cells: Vec<f64>, basis: Basis, forecast: Option<Forecast>) -> Part {
    Part {
        seen: vec![0; cells.len()],
        observations: 0,
        model: Expectation { cells, basis },
        forecast,
    }
}

fn never_met() -> Error {
    Error::new("the model never met the condition of --where")
}
