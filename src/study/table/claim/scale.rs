//! What a published table's numbers are in: percent or not, and shares of what.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::Figure;
use super::guess::Guess;
use super::numeral::Marks;
use super::{Asked, Cell, WrittenFigure};
use crate::base::error::Result;
use crate::expr::Scale;
use crate::scenario::{TableClaim, Whole};
use crate::study::table::Subject;

/// Rounded shares add up to within this much of the whole.
const SLACK: f64 = 0.03;
const SAY_UNIT: &str = "say what a figure with no sign is: unit = \"%\" or unit = \"fraction\"";

/// The sums of the numbers as they are written, in each group of cells.
fn sums<'a>(cells: impl Iterator<Item = &'a Cell<'a>>, group: impl Fn(&Cell) -> usize) -> Vec<f64> {
    let numbers = cells.filter_map(|cell| Some((group(cell), cell.figure()?.number()?)));
    numbers.into_grouping_map().sum().into_values().collect()
}

fn is_near(sum: f64, whole: f64) -> bool {
    (sum / whole - 1.0).abs() <= SLACK
}

/// What the shares are shares of: whatever the claim says, or else the lines of which most add up.
/// Unless all of several do, that is a guess.
pub fn whole_of(cells: &[Cell], table: &TableClaim) -> (Whole, Option<Guess>) {
    let is_open = |cell: &Cell| {
        let is_value = |own: &Subject| own.measure.is_none() && !own.conditions.is_empty();
        is_value(&cell.row.subject) && is_value(&cell.column.subject)
    };
    let shares = || cells.iter().filter(|cell| is_open(cell) && table.sides.measure.is_none());
    let (None, Some(first)) = (table.whole, shares().next()) else {
        return (table.whole.unwrap_or(Whole::Row), None);
    };
    let fit = |whole: Whole| {
        let sums = sums(shares(), |cell| match whole {
            Whole::Row => cell.row.index,
            Whole::Column => cell.column.index,
            Whole::Table => 0,
        });
        let near = |one| sums.iter().filter(|sum| is_near(**sum, one)).count();
        (whole, near(1.0).max(near(100.0)) as f64 / sums.len() as f64, sums.len())
    };
    let is_one_case = cells.iter().all(|cell| !cell.row.picks_case() && !cell.column.picks_case());
    // Of equal fits the last is taken.
    let choices =
        is_one_case.then_some(Whole::Table).into_iter().chain([Whole::Column, Whole::Row]);
    let best = choices.map(fit).filter(|own| own.1 >= 0.5).max_by(|a, b| a.1.total_cmp(&b.1));
    let (whole, fit, lines) = best.unwrap_or((Whole::Row, 0.0, 0));
    let of = match whole {
        Whole::Row => "each row",
        Whole::Column => "each column",
        Whole::Table => "the whole table",
    };
    let error =
        (first.text.error(format!("read as shares of {of}, too many of these figures are wrong")))
            .help("say what they are shares of: shares_of = \"row\", \"column\" or \"table\"");
    (whole, (fit < 1.0 || lines < 2).then(|| Guess::new(cells, is_open, error)))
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
    let has_marks = chances.iter().any(is_marked);
    let are_chances_in_percent = match table.is_in_percent {
        Some(is_in_percent) => is_in_percent,
        None if has_marks && !is_said => require_clear_scale(&chances, is_marked).map(|()| true)?,
        None => are_in_percent(&chances, is_said)?,
    };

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

/// That chances with no sign are fractions and not small percentages.
pub fn guess_of_fractions(
    cells: &[Cell],
    figures: &[Option<WrittenFigure>],
    table: &TableClaim,
) -> Option<Guess> {
    let is_fraction = |own: &WrittenFigure| {
        own.quantity.scale() == Scale::Chance && own.figure.is_bare() && !own.is_percent
    };
    let own = cells.iter().zip(figures).filter(|(_, own)| own.as_ref().is_some_and(is_fraction));
    let own = own.map(|(cell, _)| cell).collect_vec();
    if table.is_in_percent.is_some() {
        return None;
    }
    let error = own.first()?.error("read as fractions of one, too many of these chances are wrong");
    let is_own =
        |cell: &Cell| own.binary_search_by_key(&cell.position(), |own| own.position()).is_ok();
    Some(Guess::new(cells, is_own, error.help(SAY_UNIT)))
}

fn has_line_of_a_hundred(cells: &[&Cell]) -> bool {
    let groups: [fn(&Cell) -> usize; 2] = [|cell| cell.row.index, |cell| cell.column.index];
    let mut all = groups.into_iter().flat_map(|group| sums(cells.iter().copied(), group));
    all.any(|sum| is_near(sum, 100.0))
}

/// Beside percentages, figures could be in either scale if most have no sign and none is over one.
fn require_clear_scale(chances: &[&Cell], is_marked: impl Fn(&&Cell) -> bool) -> Result<()> {
    let measure = |cell: &Cell| {
        [cell.column, cell.row].into_iter().find_map(|own| own.subject.measure.as_deref().cloned())
    };
    let number = |cell: &Cell| cell.figure().filter(|own| own.is_bare()).and_then(Figure::number);
    let by_measure = chances.iter().copied().into_group_map_by(|cell| measure(cell));
    let is_unmarked = |cell: &&Cell| !is_marked(cell) && number(cell).is_some_and(|own| own != 0.0);
    let unclear = by_measure.values().filter(|alike| {
        let [unmarked, marked] = [
            alike.iter().filter(|own| is_unmarked(own)).count(),
            alike.iter().filter(|own| is_marked(own)).count(),
        ];
        unmarked > marked && !alike.iter().any(|own| number(own).is_some_and(|own| own > 1.0))
    });
    match unclear.flatten().filter(|own| is_unmarked(own)).min_by_key(|cell| cell.position()) {
        Some(cell) => Err(cell
            .error(&format!("`{}` could be a fraction or a percentage", *cell.text))
            .help(SAY_UNIT)),
        None => Ok(()),
    }
}

/// Whether chances that have no sign are in percent. `is_said` if the caption or the corner has one.
fn are_in_percent(chances: &[&Cell], is_said: bool) -> Result<bool> {
    let bare = || chances.iter().copied().filter(|cell| cell.figure().is_some_and(Figure::is_bare));
    let over_one =
        bare().find(|cell| cell.figure().and_then(Figure::number).is_some_and(|own| own > 1.0));
    match over_one {
        Some(cell) if !is_said && !has_line_of_a_hundred(&bare().collect_vec()) => Err(cell
            .error(&format!("`{}` is too great for a chance, and has no percent sign", *cell.text))
            .help("if the figures are percentages, add unit = \"%\" to the claim")
            .help(
                "if they are counts, name a measure for each, such as \"20 * P(outcome == 'map')\"",
            )),
        Some(_) => Ok(true),
        None => Ok(is_said),
    }
}
