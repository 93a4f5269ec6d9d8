//! What a report says and in which order, for any medium to draw.

use super::chart::Scene;
use super::lead::Leads;
use super::long_table::LongRow;
use super::pivot::Pivot;
use super::sheet::Sheet;
use super::table::{Cell, Table};
use super::wording::Card;
use crate::findings::CheckedTable;

pub struct Document<'a> {
    pub title: String,
    pub form: Form,
    /// The most important section comes first.
    pub sections: Vec<Section<'a>>,
    /// `None` for a listing, which measures nothing.
    pub grounds: Option<Grounds>,
}

/// What kind of text a document is.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Everything that was found.
    Report,
    /// A report of which the verdicts are what was asked for.
    Verdicts,
    /// The answer to one question.
    Answer,
    /// Headings and tables to look things up in.
    Listing,
}

pub struct Section<'a> {
    /// A page's heading for exhibits that have no [`Part::Heading`]. In other media their own titles do.
    pub label: Option<&'static str>,
    /// The same for the workbench, whose form does not speak of measures or sweeps.
    pub plain_label: Option<&'static str>,
    pub parts: Vec<Part<'a>>,
}

pub enum Part<'a> {
    /// A heading that is a finding in itself, and the text that goes on from it.
    Heading {
        text: String,
        lead: Option<String>,
    },
    Text(String),
    List(Vec<String>),
    Claims(Vec<Claim<'a>>),
    Corrected(Corrected<'a>),
    Exhibit(Box<dyn Exhibit + 'a>),
}

/// A published table with its wrong cells changed.
pub struct Corrected<'a> {
    pub title: String,
    pub changes: Table,
    pub summary: &'a str,
    pub table: &'a CheckedTable,
}

pub struct Claim<'a> {
    pub card: Card,
    pub chart: Option<Chart<'a>>,
    pub counterexample: Option<Leads>,
}

/// One result in each of its forms. A medium asks only for those that it shows, since some are costly.
pub trait Exhibit {
    fn title(&self) -> String;

    /// What it is of, where the title leaves that open.
    fn scope(&self) -> Option<String> {
        None
    }

    fn chart(&self) -> Option<Chart<'_>> {
        None
    }

    /// The table to publish.
    fn table(&self) -> Option<Tabular> {
        None
    }

    /// More of the same figures, which a page folds away below the table.
    fn details(&self) -> Option<Table> {
        None
    }

    /// How to read the table.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What happened, in order. A page shows that above the table, in place of the notes.
    fn story(&self) -> &[String] {
        &[]
    }

    /// The samples behind it, whose stories the workbench offers.
    fn leads(&self) -> Vec<Leads> {
        Vec::new()
    }

    /// The few lines that a terminal has room for.
    fn brief(&self) -> Vec<Line> {
        Vec::new()
    }

    /// For one of many alike, the line that stands for it on a page.
    fn fold(&self) -> Option<Fold> {
        None
    }

    /// Its CSV files.
    fn sheets(&self) -> Vec<Sheet<'_>> {
        Vec::new()
    }

    /// Its rows in the one long table of `--format csv`.
    fn long_rows(&self) -> Vec<LongRow> {
        Vec::new()
    }
}

pub enum Tabular {
    Rows(Table),
    SideBySide(Pivot),
}

pub struct Chart<'a> {
    /// The name of its files, without an extension.
    pub name: &'a str,
    pub caption: String,
    /// The chart in a sentence, for those who cannot see it.
    pub alt: String,
    pub lay_out: Box<dyn Fn() -> Scene + 'a>,
}

pub struct Fold {
    pub summary: String,
    pub is_open: bool,
}

/// A piece of an exhibit's brief form.
pub enum Line {
    Heading(String),
    Text(String),
    /// Small print about the lines around it.
    Note(String),
    Blank,
    /// What something is about, with the text about it below that.
    Item(String, String),
    /// Rows of a term and its text.
    Terms(Vec<(String, String)>),
    /// Terms with the most important first, of which the reader chooses how many to see.
    Ranked(Vec<(String, String)>),
    /// So many more rows are left to the report.
    More(usize),
    Bars(Vec<Bar>),
    SideBySide(Pivot),
}

pub struct Bar {
    pub name: String,
    pub share: f64,
    pub text: String,
}

/// What the results rest on. Whatever is published must carry it.
#[derive(Default)]
pub struct Grounds {
    /// The model, what differs from its defaults, the samples and the seed.
    pub overview: Vec<String>,
    /// The same with the whole request, for the page and the terminal.
    pub overview_in_full: Vec<String>,
    /// How sure the intervals are. `None` if there are none.
    pub confidence: Option<String>,
    /// The scenario's own doubt about all its claims.
    pub doubt: Option<String>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
    /// What only a page has room for: how verdicts and rules were arrived at.
    pub method: Vec<&'static str>,
    /// The scenario's own loop and columns, each name with its expression.
    pub definitions: Vec<(String, String)>,
    /// Long lists that a page folds away, each with its title.
    pub appendices: Vec<(&'static str, Vec<String>)>,
    /// The command that makes the results again.
    pub command: Option<String>,
    /// The link that does so in a browser. It stands under each chart and table.
    pub link: Option<String>,
}

/// The text of that link.
pub const RERUN: &str = "Rerun this";

impl Document<'_> {
    pub fn link(&self) -> Option<&str> {
        self.grounds.as_ref()?.link.as_deref()
    }

    /// Every part, from the sections of details to that of the conclusions.
    pub fn details_first(&self) -> impl Iterator<Item = &Part<'_>> {
        self.sections.iter().rev().flat_map(|section| &section.parts)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part<'_>> {
        self.sections.iter().flat_map(|section| &section.parts)
    }

    /// Every exhibit, with the details first. That is the order of a report's files.
    pub fn exhibits(&self) -> impl Iterator<Item = &dyn Exhibit> {
        self.details_first().filter_map(|part| match part {
            Part::Exhibit(exhibit) => Some(&**exhibit as &dyn Exhibit),
            _ => None,
        })
    }

    /// The names of its charts and sheets, without their extensions.
    pub fn file_stems(&self) -> Vec<String> {
        let mut stems = Vec::new();
        self.for_each_chart(|chart| stems.push(chart.name.to_owned()));
        let sheets = self.exhibits().flat_map(|exhibit| exhibit.sheets());
        stems.into_iter().chain(sheets.map(|sheet| sheet.name)).collect()
    }

    /// Lays out each chart that is `wanted` by its name.
    pub fn scenes(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, Scene)> {
        let mut scenes = Vec::new();
        self.for_each_chart(|chart| {
            if wanted(chart.name) {
                scenes.push((chart.name.to_owned(), (chart.lay_out)()));
            }
        });
        scenes
    }

    /// The first chart that is not a claim's, as a bare shape.
    pub fn sketch(&self) -> Option<String> {
        self.exhibits().find_map(|exhibit| (exhibit.chart()?.lay_out)().sketch())
    }

    fn for_each_chart(&self, mut visit: impl FnMut(&Chart)) {
        for part in self.details_first() {
            match part {
                Part::Exhibit(exhibit) => {
                    if let Some(chart) = exhibit.chart() {
                        visit(&chart);
                    }
                }
                Part::Claims(claims) => {
                    claims.iter().flat_map(|claim| &claim.chart).for_each(&mut visit)
                }
                Part::Heading { .. } | Part::Text(_) | Part::List(_) | Part::Corrected(_) => {}
            }
        }
    }
}

impl<'a> Section<'a> {
    pub fn new(parts: Vec<Part<'a>>) -> Self {
        Self { label: None, plain_label: None, parts }
    }

    pub fn of_exhibits(
        label: &'static str,
        exhibits: impl IntoIterator<Item: Exhibit + 'a>,
    ) -> Self {
        Self { label: Some(label), ..Self::new(exhibits.into_iter().map(Part::exhibit).collect()) }
    }

    pub fn in_plain_words(self, label: &'static str) -> Self {
        Self { plain_label: Some(label), ..self }
    }
}

impl<'a> Part<'a> {
    pub fn heading(text: impl Into<String>) -> Self {
        Self::Heading { text: text.into(), lead: None }
    }

    pub fn exhibit(exhibit: impl Exhibit + 'a) -> Self {
        Self::Exhibit(Box::new(exhibit))
    }
}

impl Tabular {
    pub fn into_table(self, caption: &str) -> Table {
        match self {
            Self::Rows(table) => table,
            Self::SideBySide(pivot) => Table::of_pivot(caption, &pivot),
        }
    }
}

/// A table by itself. A terminal shows its first two columns.
impl Exhibit for Table {
    fn title(&self) -> String {
        self.caption.clone()
    }

    fn table(&self) -> Option<Tabular> {
        Some(Tabular::Rows(self.clone()))
    }

    fn brief(&self) -> Vec<Line> {
        let text = |row: &[Cell], column| {
            row.get(column).map_or(String::new(), |cell: &Cell| cell.lines.join(" "))
        };
        let rows = self.rows.iter().map(|row| (text(row, 0), text(row, 1)));
        vec![Line::Terms(rows.collect())]
    }
}

pub fn made_with() -> String {
    format!("Made with oddsmith {}.", env!("CARGO_PKG_VERSION"))
}
