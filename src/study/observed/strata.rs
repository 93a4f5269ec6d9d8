//! The requests that the observations were made under, and what the model expects under each.

use indexmap::{IndexMap, IndexSet};

use super::Tested;
use super::cells::{Bins, Cells, Source};
use super::headers::Headers;
use crate::block::Type;
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::expr::{Expr, Scope};
use crate::observations::Observations;
use crate::sampler::{Job, MOST_CELLS_EACH, Query, Sampler, Tallies};
use crate::scenario::{Setting, Setup};
use crate::source::Text;
use crate::stats::fit::{Basis, Expectation};
use crate::study::lab::{Lab, Run};
use crate::tables::Table;

const MOST_STRATA: usize = 300;
/// The bins are chosen from these first samples, which then do not count.
const PILOT: u64 = 16_384;

pub struct Stratum {
    pub run: Run,
    pub records: Vec<usize>,
    /// For each of the file's columns, unless this request lacks it.
    pub sources: Vec<Option<Source>>,
}

pub fn split(
    lab: Lab,
    own: &Run,
    file: &Observations,
    headers: &Headers,
    warnings: &mut Vec<String>,
) -> Result<Vec<Stratum>> {
    let mut groups: IndexMap<Vec<&str>, Vec<usize>> = IndexMap::new();
    for (index, record) in file.records.iter().enumerate() {
        groups
            .entry(headers.request.iter().map(|(cell, _)| record.cell(*cell)).collect())
            .or_default()
            .push(index);
    }
    if groups.len() > MOST_STRATA {
        return Err(Error::new(format!(
            "{} has more different requests than the limit of 300",
            file.name
        )));
    }
    let mut shared = Vec::new();
    if let Some(save) = &file.save {
        shared.push("stored_skills=true".to_owned());
        if !lab
            .scenario
            .setup
            .request
            .iter()
            .any(|setting| crate::names::loose(&setting.key) == "expansions")
            && !save.mods.is_empty()
        {
            let available = own.provenance.data.game.to_lowercase();
            let saved = save.mods.iter().filter_map(|id| id.strip_prefix("ludeon.rimworld."));
            let known: Vec<&str> = saved.filter(|name| available.contains(name)).collect();
            shared.push(format!("expansions={}", serde_json::json!(known)));
        }
    }

    let mut strata = Vec::new();
    for (values, records) in groups {
        let given = headers.request.iter().zip(values).filter(|(_, value)| !value.is_empty());
        let texts =
            given.map(|((_, key), value)| format!("{key}={value}")).chain(shared.iter().cloned());
        let request = texts
            .map(|text| Setting::parse(&Text::standalone(&file.name, &text)))
            .collect::<Result<_>>();
        let first = &file.records[records[0]];
        match request.and_then(|request| lab.run(&Setup { request, ..Setup::default() })) {
            Ok(run) => {
                warnings.extend(
                    run.warnings
                        .iter()
                        .filter(|warning| !warnings.contains(warning))
                        .cloned()
                        .collect::<Vec<_>>(),
                );
                strata.push(Stratum { sources: sources(&run, headers), run, records });
            }
            Err(error) if file.save.is_some() => {
                warnings.push(format!(
                    "{} and any like it, {} in all, could not be checked: {}.",
                    first.label(),
                    records.len(),
                    error.message()
                ));
            }
            Err(error) => return Err(first.blame(error)),
        }
    }
    match strata.is_empty() {
        true => Err(Error::new(format!("{} has no observations that can be checked", file.name))
            .after(warnings)),
        false => Ok(strata),
    }
}

fn sources(run: &Run, headers: &Headers) -> Vec<Option<Source>> {
    let source = |(_, name): &(usize, String)| {
        let (column, own) = run.program.columns.iter().find(|(_, column)| column.name == *name)?;
        Some(Source {
            column,
            ty: own.ty.clone(),
            bounds: own.bounds,
            support: None,
            names: Default::default(),
        })
    };
    headers.columns.iter().map(source).collect()
}

/// Enumerates where the model allows it, since only that can show a value to be impossible.
pub fn expect(
    strata: &mut [Stratum],
    headers: &Headers,
    filter: Option<&Text>,
    samples: u64,
    sampler: &Sampler,
) -> Result<Vec<Tested>> {
    let mut pilots = Vec::new();
    for stratum in &mut *strata {
        stratum.run.program.is_exact = stratum.run.program.model().recipe().is_some();
        let exact = stratum
            .run
            .program
            .is_exact
            .then(|| stratum.tally(filter, |_, column| column, 0..0, sampler).ok())
            .flatten();
        stratum.run.program.is_exact = exact.is_some();
        pilots.push(
            exact
                .map_or_else(|| stratum.tally(filter, |_, column| column, 0..PILOT, sampler), Ok)?,
        );
    }
    let column = |(position, (_, name)): (usize, &(usize, String))| {
        let cells = cells(position, strata, &pilots);
        let label = strata.iter().find_map(|each| {
            Some(each.run.program.columns[each.sources[position].as_ref()?.column].label.clone())
        });
        Tested {
            name: name.clone(),
            label: label.unwrap_or_default(),
            seen: vec![0; cells.len()],
            cells,
            model: Vec::new(),
            blanks: 0,
        }
    };
    let mut tested: Vec<Tested> = headers.columns.iter().enumerate().map(column).collect();

    for (stratum, pilot) in strata.iter_mut().zip(pilots) {
        let binned = |position: usize, column: Expr| match &tested[position].cells {
            Cells::Bins(bins) => bins.of_column(column),
            Cells::Names(_) => column,
        };
        let tallies = if stratum.run.program.is_exact {
            pilot
        } else {
            stratum.tally(filter, binned, PILOT..PILOT + samples, sampler)?
        };
        for (position, (source, Tested { cells, model, .. })) in
            stratum.sources.iter_mut().zip(&mut tested).enumerate()
        {
            let mut own = Expectation {
                cells: vec![0.0; cells.len()],
                basis: Basis::Exact(0.0),
                observations: 0,
            };
            let never = || Error::new("the model never met the condition of --where");
            match (source, tallies.laws.get(position)) {
                (None, _) => {}
                (Some(source), Some(law)) => {
                    let values = &law.groups.first().ok_or_else(never)?.values;
                    values.iter().for_each(|&(value, chance)| {
                        own.cells[cells.of(&source.ty, value.value)] += f64::from(chance)
                    });
                    source.support = law
                        .stop
                        .is_none()
                        .then(|| values.iter().map(|(value, _)| value.value).collect());
                    own.basis = Basis::Exact(law.stop.map_or(0.0, |stop| stop.share));
                }
                (Some(source), None) => {
                    let group = Table::new(&tallies.each[position], true).ungrouped();
                    for row in group.rows() {
                        let cell = if source.ty.is_number() {
                            row.cell as usize
                        } else {
                            cells.of(&source.ty, row.cell as f64)
                        };
                        own.cells[cell] += row.count as f64;
                    }
                    own.basis = Basis::Samples(
                        Some(group.samples).filter(|&samples| samples > 0).ok_or_else(never)?,
                    );
                }
            }
            model.push(own);
        }
    }
    Ok(tested)
}

fn cells(position: usize, strata: &[Stratum], pilots: &[Tallies]) -> Cells {
    let sources = || {
        strata
            .iter()
            .zip(pilots)
            .filter_map(|(stratum, pilot)| Some((stratum.sources[position].as_ref()?, pilot)))
    };
    let usual =
        |(source, pilot): (&Source, &Tallies)| match pilot.laws.get(position) {
            Some(law) => law.groups.first().map(|own| {
                Bounds::around([0.001, 0.999].into_iter().filter_map(|level| {
                    own.estimate(crate::expr::Statistic::Quantile(level)).value
                }))
            }),
            None => Some(Table::new(&pilot.each[position], source.ty == Type::Whole).ungrouped())
                .filter(|own| own.samples > 0)
                .map(|own| Bounds::around([0.001, 0.999].map(|level| own.quantile(level)))),
        };
    if let Some(possible) = sources()
        .filter(|(source, _)| source.ty.is_number())
        .map(|(source, _)| source.bounds)
        .reduce(Bounds::union)
    {
        let usual = sources().filter_map(usual).reduce(Bounds::union).unwrap_or(Bounds::UNIT);
        return Cells::Bins(Bins::new(
            usual,
            possible,
            sources().all(|(source, _)| source.ty == Type::Whole),
        ));
    }
    let names = |(source, _): (&Source, _)| match &source.ty {
        Type::Category(names) | Type::Set(names) => names.shown().to_vec(),
        flag => [0.0, 1.0].map(|value| Cells::name_of(flag, value)).into(),
    };
    Cells::Names(sources().flat_map(names).collect::<IndexSet<_>>())
}

impl Stratum {
    /// With a query for each of the file's columns, in the form that `shape` gives it.
    fn tally(
        &self,
        filter: Option<&Text>,
        shape: impl Fn(usize, Expr) -> Expr,
        samples: std::ops::Range<u64>,
        sampler: &Sampler,
    ) -> Result<Tallies> {
        let (program, place) = (&self.run.program, Text::standalone("the file", "its column"));
        let filter = filter
            .map(|text| {
                Scope::reading(&program.columns)
                    .condition(text)
                    .map(|condition| text.with(condition))
            })
            .transpose()?;
        let query = |(position, source): (usize, &Option<Source>)| {
            let of = source.as_ref().map_or(Expr::number(0.0), |source| {
                shape(position, Expr::column(source.column, &program.columns))
            });
            Query::new(place.with(of), filter.clone(), MOST_CELLS_EACH / 16)
        };
        let (queries, mut tallies) =
            (self.sources.iter().enumerate().map(query).collect::<Vec<_>>(), [Tallies::default()]);
        sampler.progress.aim("The model", samples.start, samples.end);
        sampler.tally(&[Job { program, queries: &queries, pairs: &[] }], samples, &mut tallies)?;
        let [tallies] = tallies;
        Ok(tallies)
    }
}
