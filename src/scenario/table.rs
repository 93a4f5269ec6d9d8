//! Tables with a row for each level and a column for each outcome: those to make, and those to check.

use std::path::PathBuf;
use std::sync::Arc;

use super::fields::{Field, Fields};
use super::read::folder_name;
use super::{Claim, View};
use crate::base::error::Result;
use crate::base::source::{Encoding, Located, Source, Text};
use crate::files::table::Grid;
use crate::files::{Files, read_bytes};

const MOST_MEGABYTES: u64 = 4;
const MOST_DECIMALS: u64 = 10;

/// What a table's rows, columns and cells stand for.
#[derive(Clone, Debug, Default)]
pub struct Sides {
    pub rows: Vec<Text>,
    pub columns: Vec<Text>,
    /// What a cell holds, unless its heading names a measure. With none, it holds a share.
    pub measure: Option<Text>,
    pub filter: Option<Text>,
}

/// A `[[table]]` that has `rows`.
#[derive(Clone, Debug)]
pub struct WantedTable {
    pub sides: Sides,
    pub decimals: Option<i32>,
    pub title: Option<String>,
    pub file: Option<Text>,
}

/// Which shares add up to one, where both rows and columns are values of the model's columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whole {
    Row,
    Column,
    Table,
}

/// A claim that a published table is right.
#[derive(Clone, Debug)]
pub struct TableClaim {
    /// What the claims of all its cells share.
    pub claim: Claim,
    pub sides: Sides,
    /// All of the file or the text that has the table.
    pub text: Text,
    pub grid: Grid,
    /// `None` if it stands in the scenario.
    pub file: Option<(PathBuf, Encoding)>,
    /// Whether chances with no sign are percentages, and what shares are of, if the claim says.
    pub is_in_percent: Option<bool>,
    pub whole: Option<Whole>,
    /// Headings as the table writes them, each with the name that it stands for.
    pub names: Vec<(Text, Text)>,
    /// The headings of rows and columns that are not to be checked.
    pub skipped: Vec<Text>,
}

impl Sides {
    fn read(fields: &Fields) -> Result<Self> {
        Ok(Self {
            rows: fields.get("rows", texts)?.unwrap_or_default(),
            columns: fields.get("columns", texts)?.unwrap_or_default(),
            measure: fields.get("measure", Field::text)?,
            filter: fields.get("where", Field::text)?,
        })
    }

    /// The names of its rows' and columns' keys.
    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.rows.iter().chain(&self.columns)
    }

    /// All that may be an expression.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.keys().chain(&self.measure).chain(&self.filter)
    }
}

impl WantedTable {
    /// The table of a distribution, with a row for each of its groups.
    pub fn of_view(view: &View, by: &Text) -> Self {
        let (rows, columns) = (vec![by.clone()], vec![view.of.clone()]);
        let sides = Sides { rows, columns, measure: None, filter: view.filter.clone() };
        Self { sides, decimals: None, title: view.title.clone(), file: None }
    }

    pub(super) fn read(fields: &Fields) -> Result<Self> {
        let why = "a table has either `rows` and `columns`, or `of` and `by`";
        fields.refuse(&["of", "by", "bins", "range"], why)?;
        fields.required("rows", |field| {
            let first = texts(field)?.into_iter().next();
            first.ok_or_else(|| field.must_be("a name, or a list of names"))
        })?;
        Ok(Self {
            sides: Sides::read(fields)?,
            decimals: fields.get("decimals", decimals)?,
            title: fields.string("title")?,
            file: fields.get("file", Field::text)?,
        })
    }
}

impl TableClaim {
    /// `claim_of` reads the keys that it shares with any claim, given what it says if the file does not.
    pub(super) fn read(
        fields: &Fields,
        files: &dyn Files,
        locate: &dyn Fn(&str) -> PathBuf,
        claim_of: impl FnOnce(Text) -> Result<Claim>,
    ) -> Result<Self> {
        let why = "a claim with a `table` takes its values from the cells";
        fields.refuse(&["is", "difference", "at_every_point"], why)?;
        let given = fields.required("table", Field::text)?;
        let (text, file) = if given.contains('\n') {
            (given.clone(), None)
        } else {
            let path = locate(&fields.get("table", folder_name)?.unwrap_or_default());
            let bytes = read_bytes(files, &path, MOST_MEGABYTES).map_err(|error| {
                error.at(&given.place).help("to give the table itself, put its lines between '''")
            })?;
            let (source, encoding) = Source::decode_keeping(path.display().to_string(), bytes);
            (whole_text(&source), Some((path, encoding)))
        };
        let grid = Grid::read(&text)?;
        let sides = Sides::read(fields)?;
        if sides.keys().next().is_none() {
            return Err(given
                .error("this table needs `rows`, to say what its first column holds")
                .help("name a request key, a figure or a column, as in rows = \"skill\""));
        }
        let says = match (&grid.caption, &file) {
            (Some(caption), _) if !caption.is_empty() => format!("The table \"{caption}\""),
            (_, Some(_)) => format!("The table in {}", given.value),
            (_, None) => "The table".to_owned(),
        };
        let renamed = |leaf: Field| Ok((leaf.key.clone(), leaf.number_text().or(leaf.text())?));
        Ok(Self {
            claim: claim_of(given.with(says))?,
            sides,
            text,
            grid,
            file,
            is_in_percent: fields.get("unit", is_percent)?,
            whole: fields.get("shares_of", whole)?,
            names: fields
                .get("names", |field| field.leaves()?.into_iter().map(renamed).collect())?
                .unwrap_or_default(),
            skipped: fields.get("skip", texts)?.unwrap_or_default(),
        })
    }
}

fn whole_text(source: &Arc<Source>) -> Text {
    Located { value: source.text.clone(), place: source.place(0..source.text.len()) }
}

fn texts(field: &Field) -> Result<Vec<Text>> {
    field.items().iter().map(Field::text).collect()
}

fn decimals(field: &Field) -> Result<i32> {
    let decimals = field.plain()?.as_u64().filter(|decimals| *decimals <= MOST_DECIMALS);
    let decimals = decimals.map(|decimals| decimals as i32);
    decimals.ok_or_else(|| field.must_be(&format!("a whole number from 0 to {MOST_DECIMALS}")))
}

fn whole(field: &Field) -> Result<Whole> {
    match field.text()?.trim() {
        "row" => Ok(Whole::Row),
        "column" => Ok(Whole::Column),
        "table" => Ok(Whole::Table),
        _ => Err(field.must_be("\"row\", \"column\" or \"table\"")),
    }
}

fn is_percent(field: &Field) -> Result<bool> {
    match field.text()?.trim() {
        "%" | "percent" => Ok(true),
        "fraction" => Ok(false),
        _ => Err(field
            .must_be("\"%\" or \"fraction\"")
            .help("for any other unit, scale the measure")),
    }
}
