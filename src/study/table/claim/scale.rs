//! What a published table's numbers are in: percent or not, and shares of what.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::{Content, Figure};
use super::numeral::Marks;
use super::{Asked, Cell, WrittenFigure};
use crate::base::error::Result;
use crate::expr::Scale;
use crate::scenario::TableClaim;
use crate::study::table::Whole;

/// Rounded shares add up to within this much of the whole.
const SLACK: f64 = 0.03;

impl Cell<'_> {
    fn figure(&self) -> Option<&Figure> {
        match &self.content {
            Content::Figure(figure) => Some(figure),
            Content::Blank | Content::Dash => None,
        }
    }
}

/// The sums of the numbers as they are written, in each group of cells.
fn sums<'a>(cells: impl Iterator<Item = &'a Cell<'a>>, group: impl Fn(&Cell) -> usize) -> Vec<f64> {
    let numbers = cells.filter_map(|cell| Some((group(cell), cell.figure()?.number()?)));
    numbers.into_grouping_map().sum().into_values().collect()
}

fn is_near(sum: f64, whole: f64) -> bool {
    (sum / whole - 1.0).abs() <= SLACK
}

/// The shares are within each row, unless they add up in every column, or only all together.
pub fn whole_of(cells: &[Cell]) -> Whole {
    let is_share =
        |cell: &&Cell| cell.row.subject.measure.is_none() && cell.column.subject.measure.is_none();
    let add_up = |group: fn(&Cell) -> usize| {
        let sums = sums(cells.iter().filter(is_share), group);
        [1.0, 100.0].into_iter().any(|whole| sums.iter().all(|sum| is_near(*sum, whole)))
    };
    let is_one_case = |cell: &Cell| [cell.row, cell.column].iter().all(|line| !line.picks_case());
    if add_up(|cell| cell.row.index) {
        Whole::Row
    } else if add_up(|cell| cell.column.index) {
        Whole::Column
    } else if add_up(|_| 0) && cells.iter().all(is_one_case) {
        Whole::Table
    } else {
        Whole::Row
    }
}

/// What each cell claims. A dash claims nothing. `is_said` if all of the table is said to be in percent.
pub fn figures_of(
    cells: &[Cell],
    asked: &[Option<Asked>],
    is_said: bool,
    marks: Marks,
    table: &TableClaim,
) -> Result<Vec<Option<WrittenFigure>>> {
    let all = || {
        cells
            .iter()
            .zip(asked)
            .filter_map(|(cell, asked)| Some((cell, cell.figure()?, asked.as_ref()?)))
    };
    let is_chance = |asked: &Asked| asked.measure.quantity.scale() != Scale::Number;
    let has_unit = |cell: &Cell| cell.row.is_in_percent || cell.column.is_in_percent;
    let chances =
        all().filter(|(_, _, asked)| is_chance(asked)).map(|(cell, ..)| cell).collect_vec();
    let is_marked = |cell: &&Cell| has_unit(cell) || cell.figure().is_some_and(|own| own.has_sign);
    let are_chances_in_percent =
        are_in_percent(&chances, is_said || chances.iter().any(is_marked))?;
    if !is_said && chances.iter().any(is_marked) {
        require_sign_for_each_measure(&chances, is_marked)?;
    }

    // A zero needs no sign to be among percentages.
    let mut units: HashMap<&str, (&Cell, &Figure)> = HashMap::new();
    for (cell, figure, asked) in all().filter(|(_, own, _)| own.has_sign || !own.unit.is_empty()) {
        let (first, its) = *units.entry(&asked.question.measure).or_insert((cell, figure));
        if its.unit.trim_end_matches('s') != figure.unit.trim_end_matches('s') {
            let message = format!("`{}` has another unit than `{}`", *cell.text, *first.text);
            return Err(cell.error(&message));
        } else if is_chance(asked) && !figure.unit.is_empty() {
            return Err(cell.error(&format!("`{}` is not a chance", *cell.text)));
        }
    }

    let written = |(cell, asked): (&Cell, &Option<Asked>)| {
        let Some((figure, asked)) = cell.figure().zip(asked.as_ref()) else { return Ok(None) };
        let is_among_signs =
            units.get(asked.question.measure.as_str()).is_some_and(|(_, own)| own.has_sign);
        let is_bare_percent = match is_chance(asked) {
            true => are_chances_in_percent,
            false => has_unit(cell) || is_among_signs,
        };
        let is_percent = figure.has_sign || (figure.is_bare() && is_bare_percent);
        let within = table.claim.within.clone();
        WrittenFigure::new(figure, &cell.text, is_percent, within, asked.measure.quantity, marks)
            .map(Some)
    };
    cells.iter().zip(asked).map(written).collect()
}

/// Beside percentages, a measure whose figures have no sign and are all under one could be in either scale.
fn require_sign_for_each_measure(
    chances: &[&Cell],
    is_marked: impl Fn(&&Cell) -> bool,
) -> Result<()> {
    let measure = |cell: &Cell| {
        [cell.column, cell.row].into_iter().find_map(|own| own.subject.measure.as_deref().cloned())
    };
    let number = |cell: &Cell| cell.figure().filter(|own| own.is_bare()).and_then(Figure::number);
    let by_measure = chances.iter().copied().into_group_map_by(|cell| measure(cell));
    let is_unclear = |cell: &&&Cell| {
        let alike = &by_measure[&measure(cell)];
        number(cell).is_some_and(|own| own != 0.0)
            && !alike.iter().any(|own| is_marked(own) || number(own).is_some_and(|own| own > 1.0))
    };
    match chances.iter().find(is_unclear) {
        Some(cell) => Err(cell
            .error(&format!("`{}` could be a fraction or a percentage", *cell.text))
            .help("for percentages add unit = \"%\", and check fractions in a claim of their own")),
        None => Ok(()),
    }
}

/// Whether chances that have no sign are in percent. `is_said` if a heading or another cell has one.
fn are_in_percent(chances: &[&Cell], is_said: bool) -> Result<bool> {
    let bare = || chances.iter().copied().filter(|cell| cell.figure().is_some_and(Figure::is_bare));
    let by_line = [sums(bare(), |cell| cell.row.index), sums(bare(), |cell| cell.column.index)];
    let adds_up_to = |whole: f64| by_line.iter().flatten().any(|sum| is_near(*sum, whole));
    let over_one =
        bare().find(|cell| cell.figure().and_then(Figure::number).is_some_and(|own| own > 1.0));
    match over_one {
        Some(cell) if !is_said && !adds_up_to(100.0) => Err(cell
            .error(&format!("`{}` is too great for a chance, and has no percent sign", *cell.text))
            .help("if the figures are percentages, add unit = \"%\" to the claim")
            .help(
                "if they are counts, name a measure for each, such as \"20 * P(outcome == 'map')\"",
            )),
        Some(_) => Ok(true),
        None => Ok(is_said),
    }
}
