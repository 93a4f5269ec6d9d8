//! Documents as pages that need no network.
//!
//! The templates escape every value, but for the pieces that another template here has made.

use askama::Template;
use indexmap::IndexMap;
use itertools::Itertools;

use super::actions::{Actions, Stories, wiki_line};
use super::chart::Picture;
use super::document::{
    Chart, Claim, Corrected, Document, Exhibit, Fold, Part, RERUN, Section, Tabular, made_with,
};
use super::lead::Leads;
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
    /// Whether the controls for all the page's claims stand before this one's.
    has_tools: bool,
}

#[derive(Clone, Copy)]
pub enum Charts<'a> {
    /// They are drawn inside the page, and have files of their own beside it, as the tables do.
    Inside(&'a [(String, Picture)]),
    /// Each name has the path of a picture, which stands in place of its table.
    Linked(&'a IndexMap<String, String>),
    /// They are drawn on the spot for the workbench, which makes a file only when it is asked to.
    Live(Stage),
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
pub enum Stage {
    /// It will be replaced, so nothing offers to publish it.
    Rough,
    Final,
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
    /// The workbench's buttons.
    actions: String,
    story: Vec<String>,
    notes: Vec<String>,
    table: Option<String>,
    details: Option<String>,
    link: String,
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
    is_live: bool,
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

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<figure role="img" aria-label="{{ alt }}">{{ svg|safe }}</figure>"#
)]
struct Drawing<'a> {
    svg: String,
    alt: &'a str,
}

#[derive(Template)]
#[template(ext = "html", source = r#"<p class="quiet"><a href="{{ address }}">{{ text }}</a></p>"#)]
struct Link<'a> {
    address: &'a str,
    text: &'a str,
}

fn render(template: &impl Template) -> String {
    template.render().expect("a string takes any text")
}

/// A report's `index.html`.
pub fn report(document: &Document, pictures: &[(String, Picture)], data: &[String]) -> String {
    let articles = vec![Article::new(document, 1, Charts::Inside(pictures))];
    Page { title: &document.title, parent: None, articles, data, command: None }.write()
}

/// A document as the workbench shows it. The verdicts come last, so that the charts stay where they
/// were in the rough answer, which has none.
pub fn article(mut document: Document, stage: Stage) -> String {
    let has_claims =
        |section: &Section| section.parts.iter().any(|part| matches!(part, Part::Claims(_)));
    document.sections.sort_by_key(has_claims);
    render(&Article::new(&document, 2, Charts::Live(stage)))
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
        Self { document, level, charts, has_tools: false }
    }

    fn has_files(&self) -> bool {
        matches!(self.charts, Charts::Inside(_))
    }

    fn is_live(&self) -> bool {
        matches!(self.charts, Charts::Live(_))
    }

    fn label_of(&self, section: &Section) -> Option<&'static str> {
        section.plain_label.filter(|_| self.is_live()).or(section.label)
    }

    /// The warnings in view, and those in a fold. In the workbench, many would push the answer off the
    /// screen.
    fn parted<'w>(&self, warnings: &'w [String]) -> (&'w [String], &'w [String]) {
        warnings.split_at(if self.is_live() && warnings.len() > 2 { 1 } else { warnings.len() })
    }

    fn is_whole(&self) -> bool {
        !matches!(self.charts, Charts::Linked(_))
    }

    /// The buttons, if the page is the workbench's and its answer is final.
    fn offer<T: Template>(&self, buttons: impl FnOnce() -> T) -> String {
        match self.charts {
            Charts::Live(Stage::Final) => render(&buttons()),
            _ => String::new(),
        }
    }

    /// The link that reruns it. The workbench is where that leads, and so shows none.
    fn link(&self) -> String {
        let address = self.document.link().filter(|_| !self.is_live());
        address.map(|address| render(&Link { address, text: RERUN })).unwrap_or_default()
    }

    fn stories(&self, groups: &[Leads]) -> String {
        self.offer(|| Stories { groups })
    }

    /// `None` if the chart was not drawn.
    fn figure(&self, chart: &Chart) -> Option<String> {
        match self.charts {
            Charts::Linked(paths) => {
                Some(render(&Image { path: paths.get(chart.name)?, alt: &chart.alt }))
            }
            Charts::Live(_) => {
                Some(render(&Drawing { svg: (chart.lay_out)().svg(), alt: &chart.alt }))
            }
            Charts::Inside(pictures) => {
                let (_, picture) = pictures.iter().find(|(name, _)| name == chart.name)?;
                let wikitext = wiki_line(chart, self.document.link());
                let button = CopyButton { what: "its [[File:]] line", wikitext };
                Some(format!("<figure>{}</figure>{}", picture.svg, render(&button)))
            }
        }
    }

    /// A button that copies a table with what it rests on. A listing's tables rest on nothing.
    fn copy(&self, lead: &'static str, table: &Table, notes: &[String]) -> String {
        let Some(grounds) = &self.document.grounds else { return String::new() };
        let blocks = |language: Language| {
            let link = language.rerun_link(self.document.link());
            [vec![language.table(table), language.note(notes), link], language.grounds(grounds)]
                .concat()
        };
        if self.is_live() {
            self.offer(|| Actions::copying(lead, blocks))
        } else {
            render(&CopyButton { what: "as wikitext", wikitext: joined(blocks(Language::Wiki)) })
        }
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
        Some(shown + &self.copy("Copy the table as", &table.into_table(caption), notes))
    }

    fn exhibit(&self, exhibit: &dyn Exhibit, label: Option<&str>) -> String {
        let title = exhibit.title();
        let fold = exhibit.fold();
        let chart = exhibit.chart();
        let figure = chart.as_ref().and_then(|chart| self.figure(chart));
        let has_tables = self.is_whole() || figure.is_none();
        let story = exhibit.story().to_vec();
        let notes = if has_tables && story.is_empty() { exhibit.notes() } else { Vec::new() };
        let table = has_tables.then(|| self.table(exhibit.table()?, &title, &notes)).flatten();
        let details = self
            .is_whole()
            .then(|| self.table(Tabular::Rows(exhibit.details()?), &title, &[]))
            .flatten();

        let pictures = chart.iter().map(|chart| format!("{}.png and .svg", chart.name));
        let sheets = exhibit.sheets().into_iter().map(|sheet| sheet.file_name()).collect_vec();
        let files = pictures.chain(sheets.clone()).filter(|_| self.has_files()).join(", ");
        let mut actions =
            self.offer(|| Actions::saving(chart.as_ref(), &sheets, self.document.link()));
        if self.is_live() {
            actions += &self.stories(&exhibit.leads());
        }

        let has_content = table.is_some() || details.is_some() || !notes.is_empty();
        let is_named =
            title.is_empty() || figure.is_some() || fold.is_some() || label == Some(&title);
        render(&ExhibitBlock {
            link: if figure.is_some() || table.is_some() { self.link() } else { String::new() },
            title: Some(title).filter(|_| has_content && !is_named),
            fold,
            scope: exhibit.scope(),
            figure,
            files,
            actions,
            story,
            notes,
            table,
            details,
        })
    }

    fn claims(&self, claims: &[Claim]) -> String {
        let table = Table::of_claims(claims.iter().map(|claim| &claim.card));
        render(&Claims { claims, article: self })
            + &self.copy("Copy the verdicts as", &table, self.doubt().cloned().as_slice())
            + &self.link()
    }

    fn corrected(&self, corrected: &Corrected) -> String {
        let button = |what, text: &str| match self.is_live() {
            true => self.offer(|| Actions::copying_text(&format!("Copy {what}"), text)),
            false => render(&CopyButton { what, wikitext: text.to_owned() }),
        };
        render(&CorrectedBlock {
            corrected,
            changes: render(&Rows { table: &corrected.changes }),
            copy_summary: button("the summary", corrected.summary),
            copy_table: button("the corrected table", &corrected.table.corrected),
            has_files: self.has_files(),
            is_live: self.is_live(),
        }) + &self.link()
    }

    fn doubt(&self) -> Option<&String> {
        self.document.grounds.as_ref()?.doubt.as_ref()
    }
}

impl Claims<'_> {
    fn figure(&self, claim: &Claim) -> Option<String> {
        self.article.figure(claim.chart.as_ref()?)
    }

    fn actions(&self, chart: &Chart) -> String {
        self.article.offer(|| Actions::saving(Some(chart), &[], self.article.document.link()))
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
