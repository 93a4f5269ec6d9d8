//! Checking the chart or table of a distribution, and working out what it must count.

use indexmap::IndexMap;
use serde_json::Value;

use super::cases::{Case, Cases};
use super::prepared::PreparedCase;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, unknown};
use crate::base::number::count;
use crate::base::source::{Located, Text};
use crate::expr::{Expr, Scope};
use crate::findings::grid::{Dimension, combination, led_by};
use crate::findings::names::is_safe_file_stem;
use crate::sampler::{MOST_CELLS_EACH, MOST_GROUPS, Query};
use crate::scenario::{Layout, View};

const FAMILY_WITH_BY: &str = "a family of columns cannot also be split with `by`";

/// A distribution to show.
pub struct PlannedDistribution {
    pub view: View,
    pub is_chart: bool,
    /// What the values are, for an axis.
    pub label: String,
    pub by_label: Option<String>,
    /// It has one part, or one for each member of a family, or one for each case that has it.
    pub parts: Vec<Part>,
    /// How the cases are laid out, if it is split by them.
    pub dimensions: Vec<Dimension>,
    /// The labels of a family's members.
    pub members: Names,
    /// What the values were held within before they were counted.
    pub window: Option<Bounds>,
    pub is_of_group: bool,
    /// Whether one of the scenario's tables has the same figures.
    pub is_in_table: bool,
}

pub struct Part {
    pub name: Option<String>,
    /// Its position in the dimensions, and its variant and point in them.
    pub place: usize,
    pub variant: Option<String>,
    pub at: Option<IndexMap<String, Value>>,
    pub case: Case,
    pub query: usize,
    /// Any value outside these is impossible.
    pub possible: Bounds,
}

/// A view as one case understands it.
struct CompiledView {
    is_of_group: bool,
    label: String,
    by_label: Option<String>,
    /// The query, or each query of a family with its member's name.
    members: Vec<(Option<String>, Query)>,
}

impl PlannedDistribution {
    pub fn new(view: View, is_chart: bool, cases: &mut Cases) -> Result<Self> {
        let leader = view.by.as_ref().map(|by| dimension_named(by, cases)).transpose()?.flatten();
        let mut dimensions = Vec::new();
        let mut chosen = vec![Case::OWN];
        let mut own_view = view.clone();
        if let Some(leader) = leader {
            if view.of.trim().ends_with(".*") {
                return Err(view.of.error(FAMILY_WITH_BY));
            }
            let grid = cases.grid();
            let (led, order) = led_by(&cases.dimensions(), leader);
            dimensions = led;
            chosen = order.into_iter().map(|place| grid[place]).collect();
            own_view.by = None;
        }
        let compiled = cases.in_each(&chosen, |prepared| {
            compile(&own_view, prepared).map_err(|error| prepared.explain(error))
        })?;
        let compiled: Vec<(usize, CompiledView)> = compiled
            .into_iter()
            .enumerate()
            .filter_map(|(place, each)| Some((place, each.ok()?)))
            .collect();

        let types =
            || compiled.iter().flat_map(|(_, each)| &each.members).map(|(_, query)| &query.of.ty);
        let ty = types()
            .find(|ty| **ty == Type::Real)
            .or(types().next())
            .expect("one case has it")
            .clone();
        if types().any(|other| other.name() != ty.name() && !(other.is_number() && ty.is_number()))
        {
            return Err(view.of.error("this is not of one type in every case"));
        }
        check_options(&view, &ty)?;

        // A long tail would coarsen the cells, so what lies far outside the range is moved to its edge.
        let window = view.range.as_deref().map(|range| {
            let margin = 2.0 * range.width() + f64::from(ty == Type::Whole);
            let window = Bounds::new(range.low - margin, range.high + margin);
            if ty == Type::Whole { window.map(f64::round) } else { window }
        });
        let resolution = (16 * MOST_CELLS_EACH / compiled.len()).clamp(300, MOST_CELLS_EACH);
        let (_, first) = &compiled[0];
        let label = first.label.clone();
        let by_label = first.by_label.clone();
        let is_of_group = first.is_of_group;
        let mut parts = Vec::new();
        for (place, each) in compiled {
            let case = chosen[place];
            for (name, mut query) in each.members {
                if ty == Type::Real {
                    query.of.value.ty = Type::Real;
                }
                if let Some(window) = window {
                    query.of.value = query.of.value.clamped(window);
                }
                let point = cases.cohorts[case.cohort].point;
                parts.push(Part {
                    name: leader.map(|_| combination(&dimensions, place).join(", ")).or(name),
                    place,
                    variant: leader.map(|_| cases.variant_id(case.variant).to_owned()),
                    at: point.map(|point| cases.sweep.values_at(point)),
                    case,
                    possible: cases[case].program.prospects.sure(&query.of),
                    query: cases[case].count(Query { resolution, ..query }),
                });
            }
        }
        let by_label = dimensions.first().map(|first| first.label.clone()).or(by_label);
        let members = cases[parts[0].case].program.columns.members.clone();
        Ok(Self {
            view,
            is_chart,
            label,
            by_label,
            parts,
            dimensions,
            members,
            window,
            is_of_group,
            is_in_table: false,
        })
    }
}

/// Which of the grid's dimensions a `by` names, if it is not an expression.
pub(super) fn dimension_named(by: &Text, cases: &Cases) -> Result<Option<usize>> {
    let columns = &cases[cases.reference(0)].program.columns;
    match cases.sweep.position(by) {
        _ if by.trim() == "variant" => Ok(Some(cases.sweep.axes.len())),
        // `xenotype` is a column as well as a request key.
        Some(_)
            if columns.find(by).is_ok()
                && !cases.sweep.keys().iter().any(|key| key.key == **by) =>
        {
            Ok(None)
        }
        None if by.trim().starts_with("request.") => Err(not_swept(by, cases)),
        axis => Ok(axis),
    }
}

pub(super) fn not_swept(by: &Text, cases: &Cases) -> Error {
    let keys: Vec<String> = cases.sweep.keys().into_iter().map(|swept| swept.key).collect();
    let error = unknown("sweep key", by, keys.iter().map(String::as_str), &keys);
    error.help(format!("to compare its values, add it under [sweep]: \"{}\" = [...]", by.trim()))
}

fn compile(view: &View, prepared: &PreparedCase) -> Result<CompiledView> {
    let columns = &prepared.program.columns;
    let compile = |text: &Text| Ok(text.with(Scope::reading(columns).compile(text)?));
    let label_of = |expr: &Expr, text: &Text| {
        expr.as_column().map_or(text.value.clone(), |column| columns[column].label.clone())
    };

    let filter = view
        .filter
        .as_ref()
        .map(|text| Ok(text.with(Scope::reading(columns).condition(text)?)))
        .transpose()?;
    let by: Option<Located<Expr>> = view.by.as_ref().map(compile).transpose()?;
    let (label, members) = match view.of.trim().strip_suffix(".*") {
        Some(_) if by.is_some() => return Err(view.of.error(FAMILY_WITH_BY)),
        Some(prefix) => {
            let (label, members) = columns.family(&view.of.with(prefix.to_owned()))?;
            let member = |(member, column): (String, String)| {
                Ok((Some(member), compile(&view.of.with(column))?))
            };
            (label, members.into_iter().map(member).collect::<Result<Vec<_>>>()?)
        }
        None => {
            let of: Located<Expr> = compile(&view.of)?;
            (label_of(&of, &view.of), vec![(None, of)])
        }
    };
    if members.iter().any(|(_, member)| member.ty != members[0].1.ty) {
        return Err(view.of.error("the columns of this family are not all of one type"));
    }
    if let Some(by) = &by {
        check_groups(by)?;
    }
    // Members are alike, so what is about one member is shown for the first.
    let parts = || members.iter().map(|(_, of)| of).chain(&filter).chain(&by);
    let is_of_group = parts().any(|part| part.is_of_group(columns));
    parts().filter(|_| is_of_group).try_for_each(|part| part.require_of_group(columns))?;
    let query = |(name, of)| (name, Query { by: by.clone(), ..Query::new(of, filter.clone(), 0) });
    Ok(CompiledView {
        is_of_group,
        label,
        by_label: by.as_ref().zip(view.by.as_ref()).map(|(by, text)| label_of(by, text)),
        members: members.into_iter().map(query).collect(),
    })
}

fn check_options(view: &View, ty: &Type) -> Result<()> {
    let for_numbers = [
        ("bins", view.bins.is_some()),
        ("range", view.range.is_some()),
        ("cumulative", view.style.cumulative),
        ("layout = \"band\"", view.style.layout == Some(Layout::Band)),
    ];
    if let Some((key, _)) = for_numbers.iter().find(|(_, is_given)| *is_given && !ty.is_number()) {
        return Err(view
            .of
            .error(format!("`{key}` goes with numbers, but this is a {}", ty.name())));
    }
    if view.style.layout == Some(Layout::Area) {
        check_stack(view, ty)?;
    }
    let needs_groups = view.style.layout.is_some_and(Layout::is_along_groups);
    if needs_groups && view.by.is_none() && !view.of.trim().ends_with(".*") {
        return Err(view.of.error("this `layout` needs a `by` to draw against"));
    }
    check_file(view.file.as_ref())
}

/// Only shares that add up to the whole can be stacked, and only on an even scale.
fn check_stack(view: &View, ty: &Type) -> Result<()> {
    let (fault, instead) = match ty {
        Type::Set(_) => ("a set's shares do not add up to 100%", "write \"line\" or \"heatmap\""),
        _ if view.style.cumulative => {
            ("cumulative shares do not add up to 100%", "leave out `cumulative`")
        }
        _ if view.style.log => {
            ("shares on a log scale do not add up", "leave out `log`, or write \"line\"")
        }
        _ => return Ok(()),
    };
    Err(view.of.error(format!("`layout = \"area\"` stacks shares, but {fault}")).help(instead))
}

pub(super) fn check_file(file: Option<&Text>) -> Result<()> {
    match file {
        Some(file)
            if !is_safe_file_stem(
                file.trim_end_matches(".png").trim_end_matches(".svg").trim_end_matches(".csv"),
            ) =>
        {
            Err(file
                .error(
                    "`file` must be a plain name, of up to 80 letters, digits, spaces, `-` and `_`",
                )
                .help("`--out` chooses the folder"))
        }
        _ => Ok(()),
    }
}

fn check_groups(by: &Located<Expr>) -> Result<()> {
    if matches!(by.ty, Type::Real | Type::Set(_)) {
        let error = by.error(format!(
            "`by` takes a category, a condition or a whole number, but this is a {}",
            by.ty.name()
        ));
        return Err(error.help(
            "make groups with an expression, such as `floor(x / 10) * 10` or \
         `has(traits, 'tough')`",
        ));
    }
    let values = Query::domain(by).width() + 1.0;
    if values.is_nan() || values > MOST_GROUPS as f64 {
        let limit = count(MOST_GROUPS as u64);
        return Err(by
            .error(format!("`by` could take more values than the limit of {limit}"))
            .help("narrow it with `clamp(x, low, high)`"));
    }
    Ok(())
}
