//! What the reading of a published table takes for granted.
//!
//! A wrong guess makes right cells look wrong, and correcting those would damage the table. So a guess
//! that half of its cells contradict is refused.

use itertools::Itertools;

use super::figure::Content;
use super::lines::{Line, Lines};
use super::numeral::Marks;
use super::shape::Shape;
use super::{Cell, PlannedCell};
use crate::base::error::{Error, Result};
use crate::base::verdict::Verdict;
use crate::scenario::TableClaim;

pub struct Guess {
    /// The rows and columns of the cells that rest on it.
    cells: Vec<(usize, usize)>,
    /// Whether one wrong cell is enough to contradict it.
    pub is_frail: bool,
    /// What to say if they contradict it.
    error: Error,
}

impl Guess {
    pub fn new(cells: &[Cell], rests_on_it: impl Fn(&Cell) -> bool, error: Error) -> Self {
        let cells = cells.iter().filter(|cell| rests_on_it(cell)).map(Cell::position).collect();
        Self { cells, is_frail: false, error }
    }

    /// A zero is right under most readings, so it counts only where it is wrong.
    pub fn require_borne_out(&self, judged: &[(&PlannedCell, Verdict)]) -> Result<()> {
        let own =
            judged.iter().filter(|(cell, _)| self.cells.binary_search(&cell.position).is_ok());
        let (wrong, others): (Vec<_>, Vec<_>) =
            own.partition(|(_, verdict)| *verdict == Verdict::Refuted);
        let is_zero = |cell: &PlannedCell| {
            cell.figure.as_ref().is_some_and(|own| own.figure.number() == Some(0.0))
        };
        let others = others.iter().filter(|(cell, _)| !is_zero(cell)).count();
        let least = if self.is_frail { 1 } else { others.max(1) };
        if wrong.len() >= least { Err(self.error.clone()) } else { Ok(()) }
    }
}

/// That the words beside some numbers, as in "5 (Skilled)", only describe them.
pub fn of_asides(cells: &[Cell], lines: &Lines) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (side, is_row) in [(&lines.rows, true), (&lines.columns, false)] {
        let counts = side.iter().flat_map(|line| &line.asides).counts_by(|aside| &aside.value);
        for line in side {
            let Some(aside) = line.asides.iter().find(|own| counts[&own.value] < side.len()) else {
                continue;
            };
            let error = aside
                .error(format!(
                    "`{}` was read as its number alone, and its figures do not fit that",
                    line.name()
                ))
                .help("if the number is all that it means, say so under `names`")
                .help("otherwise `skip` it, and give it a claim of its own");
            let is_in_line = |cell: &Cell| {
                let own: &Line = if is_row { cell.row } else { cell.column };
                own.index == line.index
            };
            guesses.push(Guess::new(cells, is_in_line, error));
        }
    }
    guesses
}

/// That a skipped row with no figures, such as a second header, changes nothing for those below it.
pub fn of_sections(cells: &[Cell], lines: &Lines, shape: &Shape, table: &TableClaim) -> Vec<Guess> {
    let has_figure = |text: &str| {
        matches!(Content::read(text, Marks::of([], None)), Ok(Content::Figure(_) | Content::Dash))
    };
    let is_break = |&index: &usize| {
        lines.rows.binary_search_by_key(&index, |line| line.index).is_err()
            && !shape.body[index].iter().skip(1).any(|cell| has_figure(&cell.text))
    };
    let breaks = (0..shape.body.len()).filter(is_break).chain([usize::MAX]);
    let guess = |(start, end): (usize, usize)| {
        let error = table.text.part(shape.body[start][0].span.clone());
        let error = error
            .error("this row was skipped, and the figures below it do not fit the headers above")
            .help("give each part of the table a claim of its own");
        Guess::new(cells, |cell| (start..end).contains(&cell.row.index), error)
    };
    breaks.tuple_windows().map(guess).collect()
}

/// That a template or a picture beside a figure such as 0.01% does not stand for "less than".
pub fn of_signs(cells: &[Cell]) -> Option<Guess> {
    let may_hide_sign = |cell: &Cell| {
        (cell.written.is_from_unknown_template || !cell.written.aliases.is_empty())
            && cell.figure().is_some_and(|figure| figure.could_be_limit())
    };
    let first = cells.iter().find(|cell| may_hide_sign(cell))?;
    let error = first
        .error("a template or a picture may stand for a sign, without which the figure is wrong")
        .help("write the sign itself, as in <0.01%");
    Some(Guess::new(cells, may_hide_sign, error))
}
