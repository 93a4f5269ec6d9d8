//! Documents as pages that need no network.
//!
//! The templates escape every value, but for the pieces that another template here has made.

use askama::Template;
use indexmap::IndexMap;
use itertools::Itertools;

use super::chart::Picture;
use super::document::{Chart, Claim, Corrected, Document, Exhibit, Fold, Part, Tabular, made_with};
use super::markup::{Language, joined};
use super::pivot::Pivot;
use super::table::{Cell, MOST_ROWS, Table};
use crate::base::verdict::Verdict;
use crate::scenario::ClaimKind;

/// A table with more cells than this is left to its CSV file.
const MOST_CELLS: usize = 20 * MOST_ROWS;

#[derive(Template)]
#[template(path = "page.html")]
pub struct Page<'a> {
    pub title: &'a str,
    /// A link to the page that this one is a part of.
    pub parent: Option<Cell>,
    /// The documents, which have the title above them unless they are of level 1.
    pub articles: Vec<Article<'a>>,
    /// The files beside it that hold its figures at full precision.
    pub data: &'a [String],
    /// What the command is for, and the command that makes all of the page.
    pub command: Option<(&'a str, &'a str)>,
}

/// A document on a page.
#[derive(Template)]
#[template(path = "document.html")]
pub struct Article<'a> {
    document: &'a Document<'a>,
    level: usize,
    charts: Charts<'a>,
    /// The wikitext that goes with every table that is copied.
    grounds: Vec<String>,
    /// Whether the controls for all the page's claims stand before this one's.
    has_tools: bool,
}

#[derive(Clone, Copy)]
pub enum Charts<'a> {
    /// They are drawn inside the page, and have files of their own beside it, as the tables do.
    Inside(&'a [(String, Picture)]),
    /// Each name has the path of a picture, which stands in place of its table.
    Linked(&'a IndexMap<String, String>),
}

#[derive(Template)]
#[template(path = "exhibit.html")]
struct ExhibitBlock {
    /// `None` if its chart, its fold or the heading above it gives that.
    title: Option<String>,
    fold: Option<Fold>,
    scope: Option<String>,
    figure: Option<String>,
    files: String,
    notes: Vec<String>,
    table: Option<String>,
    details: Option<String>,
}

#[derive(Template)]
#[template(path = "claims.html")]
struct Claims<'a> {
    claims: &'a [Claim<'a>],
    article: &'a Article<'a>,
}

#[derive(Template)]
#[template(path = "corrected.html")]
struct CorrectedBlock<'a> {
    corrected: &'a Corrected<'a>,
    changes: String,
    copy_summary: String,
    copy_table: String,
    has_files: bool,
}

#[derive(Template)]
#[template(path = "table.html")]
struct Rows<'a> {
    table: &'a Table,
}

#[derive(Template)]
#[template(path = "pivot.html")]
struct SideBySide<'a> {
    pivot: &'a Pivot,
}

#[derive(Template)]
#[template(path = "copy.html")]
struct CopyButton<'a> {
    what: &'a str,
    wikitext: String,
}

#[derive(Template)]
#[template(ext = "html", source = r#"<figure><img src="{{ path }}" alt="{{ alt }}"></figure>"#)]
struct Image<'a> {
    path: &'a str,
    alt: &'a str,
}

fn render(template: &impl Template) -> String {
    template.render().expect("a string takes any text")
}

/// A report's `index.html`.
pub fn report(document: &Document, pictures: &[(String, Picture)], data: &[String]) -> String {
    let articles = vec![Article::new(document, 1, Charts::Inside(pictures))];
    Page { title: &document.title, parent: None, articles, data, command: None }.write()
}

impl Page<'_> {
    pub fn write(mut self) -> String {
        let has_claims = |article: &&mut Article| {
            article.document.parts().any(|part| matches!(part, Part::Claims(_)))
        };
        if let Some(first) = self.articles.iter_mut().find(has_claims) {
            first.has_tools = true;
        }
        render(&self)
    }

    fn has_own_title(&self) -> bool {
        self.articles.iter().all(|article| article.level > 1)
    }
}

impl<'a> Article<'a> {
    pub fn new(document: &'a Document<'a>, level: usize, charts: Charts<'a>) -> Self {
        let grounds = document.grounds.iter().flat_map(|own| Language::Wiki.grounds(own)).collect();
        Self { document, level, charts, grounds, has_tools: false }
    }

    fn has_files(&self) -> bool {
        matches!(self.charts, Charts::Inside(_))
    }

    /// `None` if the chart was not drawn.
    fn figure(&self, chart: &Chart) -> Option<String> {
        match self.charts {
            Charts::Linked(paths) => {
                Some(render(&Image { path: paths.get(chart.name)?, alt: &chart.alt }))
            }
            Charts::Inside(pictures) => {
                let (_, picture) = pictures.iter().find(|(name, _)| name == chart.name)?;
                let line = Language::Wiki.chart(chart, &format!("{}.png", chart.name));
                let button = CopyButton { what: "its [[File:]] line", wikitext: joined([line]) };
                Some(format!("<figure>{}</figure>{}", picture.svg, render(&button)))
            }
        }
    }

    /// A button that copies a table with what it rests on. A listing's tables rest on nothing.
    fn copy(&self, table: &Table, notes: &[String]) -> String {
        if self.grounds.is_empty() {
            return String::new();
        }
        let own = [Language::Wiki.table(table), Language::Wiki.note(notes)].into_iter();
        render(&CopyButton {
            what: "as wikitext",
            wikitext: joined(own.chain(self.grounds.clone())),
        })
    }

    fn table(&self, table: Tabular, caption: &str, notes: &[String]) -> Option<String> {
        let shown = match &table {
            Tabular::Rows(table) if !table.rows.is_empty() => render(&Rows { table }),
            Tabular::SideBySide(pivot)
                if pivot.cells.iter().map(Vec::len).sum::<usize>() <= MOST_CELLS =>
            {
                render(&SideBySide { pivot })
            }
            _ => return None,
        };
        Some(shown + &self.copy(&table.into_table(caption), notes))
    }

    fn exhibit(&self, exhibit: &dyn Exhibit, label: Option<&str>) -> String {
        let title = exhibit.title();
        let fold = exhibit.fold();
        let chart = exhibit.chart();
        let figure = chart.as_ref().and_then(|chart| self.figure(chart));
        let has_tables = self.has_files() || figure.is_none();
        let notes = if has_tables { exhibit.notes() } else { Vec::new() };
        let table = has_tables.then(|| self.table(exhibit.table()?, &title, &notes)).flatten();
        let details = self
            .has_files()
            .then(|| self.table(Tabular::Rows(exhibit.details()?), &title, &[]))
            .flatten();

        let pictures = chart.iter().map(|chart| format!("{}.png and .svg", chart.name));
        let sheets = exhibit.sheets().into_iter().map(|sheet| sheet.file_name());
        let files = pictures.chain(sheets).filter(|_| self.has_files()).join(", ");

        let has_content = table.is_some() || details.is_some() || !notes.is_empty();
        let is_named =
            title.is_empty() || figure.is_some() || fold.is_some() || label == Some(&title);
        render(&ExhibitBlock {
            title: Some(title).filter(|_| has_content && !is_named),
            fold,
            scope: exhibit.scope(),
            figure,
            files,
            notes,
            table,
            details,
        })
    }

    fn claims(&self, claims: &[Claim]) -> String {
        let table = Table::of_claims(claims.iter().map(|claim| &claim.card));
        render(&Claims { claims, article: self })
            + &self.copy(&table, self.doubt().cloned().as_slice())
    }

    fn corrected(&self, corrected: &Corrected) -> String {
        let button = |what, text: &str| render(&CopyButton { what, wikitext: text.to_owned() });
        render(&CorrectedBlock {
            corrected,
            changes: render(&Rows { table: &corrected.changes }),
            copy_summary: button("the summary", corrected.summary),
            copy_table: button("the corrected table", &corrected.table.corrected),
            has_files: self.has_files(),
        })
    }

    fn doubt(&self) -> Option<&String> {
        self.document.grounds.as_ref()?.doubt.as_ref()
    }
}

impl Claims<'_> {
    fn figure(&self, claim: &Claim) -> Option<String> {
        self.article.figure(claim.chart.as_ref()?)
    }

    fn is_link(&self, text: &str) -> bool {
        ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) && !text.contains(' ')
    }
}

impl Rows<'_> {
    /// Short cells line up to the right, and are not wrapped.
    fn is_of_figures(&self) -> bool {
        self.table.rows.iter().flatten().flat_map(|cell| &cell.lines).all(|line| line.len() <= 32)
    }
}
