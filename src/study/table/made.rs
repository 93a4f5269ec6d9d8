//! Planning a `[[table]]`, and putting it together once its cells are measured.

use itertools::Itertools;

use super::CellQuestion;
use super::layout::{Layout, Line};
use crate::base::error::Result;
use crate::expr::{Quantity, Statistic};
use crate::findings::even::Known;
use crate::findings::{Answer, MadeColumn, MadeRow, MadeTable};
use crate::scenario::{Question, WantedTable, Whole};
use crate::stats::Method;
use crate::study::plan::Plan;
use crate::study::question::Aim;

pub struct PlannedTable {
    wanted: WantedTable,
    /// The name of its file, or empty if none was chosen.
    file: String,
    pub layout: Layout,
    /// Each cell's question, row by row. A case that lacks what is asked about has none.
    cells: Vec<Vec<Option<usize>>>,
}

impl PlannedTable {
    pub fn new(wanted: WantedTable, layout: Layout, plan: &mut Plan) -> Result<Self> {
        let grid = plan.cases.grid();
        let Layout { rows, columns, .. } = &layout;
        let (scenario, sides) = (plan.cases.context.scenario, &wanted.sides);
        let mut cells = vec![vec![None; columns.len()]; rows.len()];
        let mut lacks = vec![None; columns.len()];
        for (row, cells) in rows.iter().zip(&mut cells) {
            for ((column, cell), lack) in columns.iter().zip(cells).zip(&mut lacks) {
                let asked = CellQuestion::new(
                    scenario,
                    sides,
                    [row, column].map(|own| &own.subject),
                    Whole::Row,
                );
                let asked = asked.ok_or_else(|| {
                    let error = sides.rows[0].error("this table has nothing to put in its cells");
                    error.help("name a category or a measure in `columns`")
                })?;
                let case = grid[row.place + column.place];
                if plan.cases.get(case).is_err() {
                    continue;
                }
                match asked.compile(case, &mut plan.cases) {
                    Ok(measure) if measure.quantity.is(Statistic::Range) => {
                        let error =
                            asked.measure.error("a cell holds one number, and a range has two");
                        return Err(error.help("give `min` and `max` a column each"));
                    }
                    Ok(measure) => {
                        let question =
                            Question { name: None, measure: asked.in_words(), claim: None };
                        let aim = Aim::Digits(wanted.decimals);
                        *cell = Some(plan.add_cell(question, case, measure, None, aim)?);
                    }
                    Err(error) if error.is_unknown_name() => *lack = lack.take().or(Some(error)),
                    Err(error) => return Err(error),
                }
            }
        }
        // A slip in a measure must not pass for a column of blanks.
        let is_empty = |column: usize| cells.iter().all(|row| row[column].is_none());
        let is_all_empty = (0..columns.len()).all(is_empty);
        for (index, (column, lack)) in columns.iter().zip(lacks).enumerate() {
            if let Some(error) = lack
                && (is_all_empty || (column.subject.measure.is_some() && is_empty(index)))
            {
                return Err(error);
            }
        }
        // The name is first of all for the picture, which is what gets uploaded.
        let is_charts = scenario.charts.is_empty() && layout.views.len() == 1;
        let stem = wanted.file.as_ref().and_then(|file| file.split('.').next());
        let file =
            stem.map(|stem| if is_charts { format!("{stem}-table") } else { stem.to_owned() });
        Ok(Self { file: file.unwrap_or_default(), wanted, layout, cells })
    }

    /// `answer_to` gives the answer to a question of the plan.
    pub fn finish<'a>(&self, answer_to: impl Fn(usize) -> &'a Answer) -> MadeTable {
        let Layout { rows, columns, title, row_keys, .. } = &self.layout;
        let measure_of = |column: usize| {
            let measure = columns[column].subject.measure.as_ref();
            measure.or(self.wanted.sides.measure.as_ref()).map(|measure| &measure.value)
        };
        let cell = |row: usize, column: usize| {
            let answer = answer_to(self.cells[row][column]?);
            Some(Cell { answer, is_share: measure_of(column).is_none() })
        };
        let in_row = |row| (0..columns.len()).filter_map(|column| cell(row, column)).collect_vec();
        let in_column = |column| (0..rows.len()).filter_map(|row| cell(row, column)).collect_vec();
        let (shown_rows, unseen_rows) = shown(rows, in_row);
        let (shown_columns, unseen_columns) = shown(columns, in_column);

        let column = |&index: &usize| {
            let quantities = in_column(index).into_iter().map(|cell| cell.answer.quantity);
            MadeColumn {
                label: columns[index].headings.iter().map(|heading| &heading.label).join(", "),
                measure: measure_of(index).cloned(),
                quantity: quantities.reduce(Quantity::joined).expect("an empty column is left out"),
            }
        };
        let row = |&index: &usize| {
            let estimate = |&column: &usize| Some(cell(index, column)?.answer.estimate);
            let cells = shown_columns.iter().map(estimate).collect();
            MadeRow { headings: rows[index].headings.clone(), cells }
        };
        MadeTable {
            title: title.clone(),
            file: self.file.clone(),
            filter: self.wanted.sides.filter.as_deref().cloned(),
            row_keys: row_keys.clone(),
            columns: shown_columns.iter().map(column).collect(),
            rows: shown_rows.iter().map(row).collect(),
            decimals: self.wanted.decimals,
            unseen: unseen_rows + unseen_columns,
        }
    }
}

struct Cell<'a> {
    answer: &'a Answer,
    /// Whether it holds the share of its headings' values, and no named measure.
    is_share: bool,
}

/// The rows or columns that have something to show, and how many of the others may be possible.
fn shown<'a>(lines: &[Line], cells_of: impl Fn(usize) -> Vec<Cell<'a>>) -> (Vec<usize>, usize) {
    let mut shown = Vec::new();
    let mut unseen = 0;
    for (index, line) in lines.iter().enumerate() {
        let came_up = |cell: &Cell| {
            let known = Known::of(&cell.answer.estimate);
            known.is_some_and(|known| line.is_kept || !cell.is_share || known.value > 0.0)
        };
        let is_ruled_out = |Cell { answer, .. }: &Cell| {
            answer.estimate.method == Method::Exact || answer.estimate.interval.high == 0.0
        };
        let cells = cells_of(index);
        if cells.iter().any(came_up) {
            shown.push(index);
        } else if !cells.iter().all(is_ruled_out) {
            unseen += 1;
        }
    }
    (shown, unseen)
}
