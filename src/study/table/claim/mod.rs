//! Checking a published table: each cell becomes a claim with the band of its own digits.

mod columns;
mod correct;
mod figure;
mod guess;
mod heading;
mod lines;
mod numeral;
mod rows;
mod scale;
mod shape;
mod title;
mod written;

use std::sync::Arc;

use itertools::Itertools;

pub use written::WrittenFigure;

use super::{CellQuestion, require_room};
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::expr::Scale;
use crate::files::table::{GridCell, Syntax};
use crate::findings::CellName;
use crate::scenario::{Claim, Question, TableClaim};
use crate::study::cases::Case;
use crate::study::measure::CompiledMeasure;
use crate::study::optional;
use crate::study::plan::Plan;
use crate::study::question::Aim;
use figure::{Content, Figure};
use guess::Guess;
use heading::has_percent_unit;
use lines::{Line, Lines};
use numeral::Marks;
use shape::Shape;

pub struct PlannedTableClaim {
    table: Arc<TableClaim>,
    /// The cells that have a figure or a dash.
    cells: Vec<PlannedCell>,
    blanks: usize,
    /// The rows and columns that are not checked, each in words.
    left_out: Vec<String>,
    titles: Vec<String>,
    guesses: Vec<Guess>,
}

struct PlannedCell {
    name: CellName,
    position: (usize, usize),
    written: GridCell,
    question: usize,
    is_chance: bool,
    /// `None` for a dash.
    figure: Option<Arc<WrittenFigure>>,
}

/// A cell on its way to being planned.
struct Cell<'a> {
    row: &'a Line,
    column: &'a Line,
    written: &'a GridCell,
    /// What it shows, with its place.
    text: Text,
    content: Content,
}

/// What a cell asks, as its case counts it.
struct Asked {
    question: CellQuestion,
    case: Case,
    measure: CompiledMeasure,
}

impl PlannedTableClaim {
    pub fn new(table: &Arc<TableClaim>, plan: &mut Plan) -> Result<Self> {
        let TableClaim { claim, sides, grid, .. } = &**table;
        let shape = Shape::of(grid, sides.rows.len().max(1));
        let separator = if let Syntax::Separated(own) = grid.syntax { Some(own) } else { None };
        let texts = shape.body.iter().flat_map(|row| row.iter()).map(|cell| cell.text.as_str());
        let marks = Marks::of(texts, separator);
        // Without the keys that the headings give, the claim's own request may not be complete.
        let own = optional(plan.cases_of(claim))?.map_or(plan.cases.reference(0), |cases| cases[0]);
        let columns = Arc::clone(&plan.cases[own].program.columns);
        let lines = Lines::of(table, &shape, marks, &columns, &plan.cases)?;
        let Lines { rows, columns, .. } = &lines;
        require_room(rows.len(), columns.len(), &table.text.place)?;

        let read = |(row, column)| Cell::read(row, column, &shape, marks, table);
        let mut cells: Vec<Cell> =
            rows.iter().cartesian_product(columns).map(read).try_collect()?;
        let all = cells.len();
        cells.retain(|cell| !matches!(cell.content, Content::Blank));
        let blanks = all - cells.len();
        if !cells.iter().any(|cell| matches!(cell.content, Content::Figure(_))) {
            return Err(table.text.error("this table has no figure to check"));
        }

        let (whole, of_whole) = scale::whole_of(&cells, table);
        let context = plan.cases.context;
        let request = &plan.cases[own].provenance.request;
        let mut guesses = title::guesses(&cells, &lines, table, request, &context)?;
        guesses.extend(guess::of_sections(&cells, &lines, &shape, table));
        guesses.extend(of_whole.into_iter().chain(guess::of_signs(&cells)));
        guesses.extend(guess::of_asides(&cells, &lines));

        let mut asked = Vec::new();
        for cell in &cells {
            let question = CellQuestion::new(
                context.scenario,
                sides,
                [&cell.row.subject, &cell.column.subject],
                whole,
            );
            let question = question.ok_or_else(|| {
                let error = cell.error("nothing says what this cell holds");
                error.help("give the claim a `measure`, or name a model's column under `columns`")
            })?;
            // A dash may stand for a case that there cannot be.
            let outcome = cell.ask(question, claim, plan);
            asked.push(match cell.content {
                Content::Dash => optional(outcome)?,
                _ => Some(outcome?),
            });
        }
        let mut around = grid.caption.iter().chain(shape.footer.map(|cell| &cell.text));
        let is_in_percent = lines.is_in_percent || around.any(|text| has_percent_unit(text));
        let figures = scale::figures_of(&cells, &asked, is_in_percent, marks, table)?;
        guesses.extend(scale::guess_of_fractions(&cells, &figures, table));

        let mut planned = Vec::new();
        for ((cell, asked), figure) in cells.iter().zip(asked).zip(figures) {
            let Some(Asked { question, case, measure }) = asked else { continue };
            let figure = figure.map(Arc::new);
            let (claim, claimed, aim) = match &figure {
                Some(figure) => (
                    Some(Claim { is: cell.text.with(figure.is.clone()), ..claim.clone() }),
                    Some(figure.claimed),
                    Aim::Cell(Arc::clone(figure)),
                ),
                None => (None, None, Aim::Dash),
            };
            let question = Question { name: None, measure: question.in_words(), claim };
            planned.push(PlannedCell {
                name: CellName { row: cell.row.name(), column: cell.column.name() },
                position: cell.position(),
                written: cell.written.clone(),
                is_chance: measure.quantity.scale() == Scale::Chance,
                question: plan.add_cell(question, case, measure, claimed, aim)?,
                figure,
            });
        }
        let blanks = blanks + cells.len() - planned.len();
        let Lines { left_out, titles, .. } = lines;
        Ok(Self { table: Arc::clone(table), cells: planned, blanks, left_out, titles, guesses })
    }
}

impl<'a> Cell<'a> {
    fn read(
        row: &'a Line,
        column: &'a Line,
        shape: &Shape<'a>,
        marks: Marks,
        table: &TableClaim,
    ) -> Result<Self> {
        let written = &shape.body[row.index][column.index];
        let text = table.text.part(written.span.clone()).with(written.text.clone());
        let cell = Self { row, column, written, text, content: Content::Blank };
        let content = match Content::read(&written.text, marks) {
            Ok(Content::Blank) if written.text.is_empty() && !written.aliases.is_empty() => {
                Err("it has a picture or a template, and no number")
            }
            Ok(Content::Figure(own)) if written.is_from_unknown_template && !own.has_sign => {
                Err("its template may show another number than it is given")
            }
            content => content,
        };
        match content {
            Ok(content) => Ok(Self { content, ..cell }),
            Err(why) => Err(cell
                .error(&format!("cannot read `{}`: {why}", written.text))
                .help("a cell has a figure such as 12.5%, <0.01%, 3.2, 20 to 60 or 1 in 20, or is blank")
                .help("`skip` takes the headings of rows and columns that are not to be checked")),
        }
    }

    fn position(&self) -> (usize, usize) {
        (self.row.index, self.column.index)
    }

    fn figure(&self) -> Option<&Figure> {
        match &self.content {
            Content::Figure(figure) => Some(figure),
            Content::Blank | Content::Dash => None,
        }
    }

    fn error(&self, message: &str) -> Error {
        let (row, column) = (self.row.name(), self.column.name());
        self.text.error(format!("in the row `{row}` and the column `{column}`, {message}"))
    }

    fn ask(&self, question: CellQuestion, claim: &Claim, plan: &mut Plan) -> Result<Asked> {
        let Self { row, column, .. } = self;
        let own = Claim {
            adjustments: claim.adjustments.under(&row.changes).under(&column.changes),
            variant: [&column.variant, &row.variant, &claim.variant]
                .into_iter()
                .find_map(Clone::clone),
            ..claim.clone()
        };
        let case = plan.cases_of(&own).map_err(|error| error.at(&self.text.place))?[0];
        let measure = question.compile(case, &mut plan.cases).map_err(|error| {
            error.help(format!(
                "this is for the row `{}` and the column `{}`",
                row.name(),
                column.name()
            ))
        })?;
        Ok(Asked { question, case, measure })
    }
}
