//! Checking a chart or table, and working out what it must count.

use super::plan::Run;
use crate::block::{Columns, Type};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::{Expr, Scope};
use crate::names::{Names, loose};
use crate::report::is_safe_file_stem;
use crate::sampler::{MOST_GROUPS, Query};
use crate::scenario::View;
use crate::source::{Located, Text};

const FAMILY_WITH_BY: &str = "a family of columns cannot also be split with `by`";

pub struct Shown {
    pub view: View,
    pub is_chart: bool,
    /// What the values are, for an axis.
    pub label: String,
    pub by_label: Option<String>,
    /// One, or one for each member of a family, or one for each variant.
    pub parts: Vec<Part>,
    /// What the values were held within before they were counted.
    pub window: Option<Bounds>,
}

pub struct Part {
    pub name: Option<String>,
    pub run: usize,
    pub query: usize,
}

impl Shown {
    /// `runs` are the scenario's own and its variants', with their names.
    pub fn of_variants<'a>(
        view: View,
        is_chart: bool,
        runs: impl Iterator<Item = (&'a String, &'a mut Run)>,
    ) -> Result<Self> {
        if view.of.trim().ends_with(".*") {
            return Err(view.of.error(FAMILY_WITH_BY));
        }
        let mut each = Vec::new();
        for (index, (name, run)) in runs.enumerate() {
            let mut shown = Self::new(View { by: None, ..view.clone() }, is_chart, run)?;
            (shown.parts[0].name, shown.parts[0].run) = (Some(name.clone()), index);
            each.push(shown);
        }
        let parts = each.iter_mut().flat_map(|shown| shown.parts.drain(..)).collect();
        Ok(Self { view, parts, by_label: Some("Variant".to_owned()), ..each.swap_remove(0) })
    }

    pub fn new(view: View, is_chart: bool, run: &mut Run) -> Result<Self> {
        let columns = &run.program.columns;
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
            Some(_) if by.is_some() => {
                return Err(view.of.error(FAMILY_WITH_BY));
            }
            Some(prefix) => {
                let (label, members) = family(&view.of.with(prefix.to_owned()), columns)?;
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
        let by_label = by.as_ref().zip(view.by.as_ref()).map(|(by, text)| label_of(by, text));

        let ty = &members[0].1.ty;
        if members.iter().any(|(_, member)| member.ty != *ty) {
            return Err(view.of.error("the columns of this family are not all of one type"));
        }
        check_options(&view, ty)?;
        by.iter().try_for_each(check_groups)?;

        // A long tail would coarsen the cells, so what lies far outside the range is moved to its edge.
        let window = view.range.as_deref().map(|range| {
            let margin = 2.0 * range.width() + f64::from(*ty == Type::Whole);
            Bounds::new(range.low - margin, range.high + margin)
        });
        let window =
            window.map(|window| if *ty == Type::Whole { window.map(f64::round) } else { window });
        let part = |(name, of): (_, Located<Expr>)| {
            let of = window.map_or(of.clone(), |window| of.with(of.value.clone().clamped(window)));
            Part {
                name,
                run: 0,
                query: run.count(Query {
                    of,
                    filter: filter.clone(),
                    by: by.clone(),
                    needs_shape: true,
                }),
            }
        };
        Ok(Self {
            parts: members.into_iter().map(part).collect(),
            view,
            is_chart,
            label,
            by_label,
            window,
        })
    }
}

/// A family's label, and each member's own name with its column's.
fn family(prefix: &Text, columns: &Columns) -> Result<(String, Vec<(String, String)>)> {
    let split = || {
        columns.iter().filter_map(|(_, column)| Some((column.name.rsplit_once('.')?, &column.name)))
    };
    let mut prefixes: Vec<&str> = split().map(|((prefix, _), _)| prefix).collect();
    prefixes.sort_unstable();
    prefixes.dedup();
    let found =
        prefixes[prefixes.iter().copied().collect::<Names>().find("family of columns", prefix)?];
    let members = split().filter(|((prefix, _), _)| loose(prefix) == loose(found));
    let members =
        members.map(|((_, member), column)| (member.to_owned(), column.clone())).collect();
    Ok((columns.family_label(found).unwrap_or(found).to_owned(), members))
}

fn check_options(view: &View, ty: &Type) -> Result<()> {
    let for_numbers = [
        ("bins", view.bins.is_some()),
        ("range", view.range.is_some()),
        ("cumulative", view.style.cumulative),
    ];
    if let Some((key, _)) = for_numbers.iter().find(|(_, is_given)| *is_given && !ty.is_number()) {
        return Err(view
            .of
            .error(format!("`{key}` goes with numbers, but this is a {}", ty.name())));
    }
    match &view.file {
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
        return Err(error.help("make groups with an expression, such as `floor(x / 10) * 10` or `has(traits, 'tough')`"));
    }
    let values = Query::domain(by).width() + 1.0;
    if values.is_nan() || values > MOST_GROUPS as f64 {
        return Err(by
            .error("`by` could take more values than the limit of 4,096")
            .help("narrow it with `clamp(x, low, high)`"));
    }
    Ok(())
}
