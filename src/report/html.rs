//! Pages that need no network: a report's `index.html`, with its charts inside, and a ledger's pages.
//!
//! The templates escape every value, but for the pieces that another template here has made.

use askama::Template;

use super::card::Card;
use super::chart::Picture;
use super::document::{self, Chart, Part};
use super::markup::Language;
use super::pivot::Pivot;
use super::table::{MOST_ROWS, Table};
use super::{Distribution, Findings, Plot};
use crate::scenario::{Kind, Verdict};

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    findings: &'a Findings,
    pictures: &'a [(String, Picture)],
    basis: Vec<Part>,
}

#[derive(Template)]
#[template(path = "document.html")]
struct Document<'a> {
    parts: &'a [Part],
}

#[derive(Template)]
#[template(path = "claims.html")]
struct Claims<'a> {
    cards: &'a [Card],
    page: Option<&'a Page<'a>>,
}

#[derive(Template)]
#[template(path = "table.html")]
struct Rows<'a> {
    table: &'a Table,
    has_caption: bool,
}

#[derive(Template)]
#[template(path = "pivot.html")]
struct SideBySide<'a> {
    pivot: &'a Pivot,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<p><button class="copy" hidden>Copy {{ what }}</button><textarea hidden readonly>{{ wikitext }}</textarea></p>"#
)]
struct Button<'a> {
    what: &'a str,
    wikitext: String,
}

fn render(template: &impl Template) -> String {
    template.render().expect("a string takes any text")
}

/// A button that copies a table with what it rests on.
fn copy(table: Table, basis: &[Part]) -> String {
    render(&Button {
        what: "as wikitext",
        wikitext: Language::Wiki.write(&[&[Part::Table(table)], basis].concat()),
    })
}

impl Page<'_> {
    fn title(&self) -> &str {
        &self.findings.title
    }

    fn table(&self, table: Table) -> String {
        render(&Rows { table: &table, has_caption: false }) + &copy(table, &self.basis)
    }

    fn claims(&self) -> String {
        let cards = self.findings.cards();
        let doubt = self.findings.filing.doubt.iter().map(|doubt| Part::Text(doubt.clone()));
        render(&Claims { cards: &cards, page: Some(self) })
            + &copy(Table::of_claims(&cards), &doubt.chain(self.basis.clone()).collect::<Vec<_>>())
    }

    /// A larger one is left to its CSV file.
    fn pivot(&self, caption: &str, pivot: &Pivot) -> String {
        match pivot.cells.iter().map(Vec::len).sum::<usize>() {
            cells if cells > 20 * MOST_ROWS => String::new(),
            _ => {
                render(&SideBySide { pivot }) + &copy(Table::of_pivot(caption, pivot), &self.basis)
            }
        }
    }

    fn side_by_side(&self, shown: &Distribution) -> String {
        self.pivot(&shown.title, &Pivot::of_distribution(shown).upright())
    }

    fn by_case(&self, plot: &Plot) -> String {
        self.pivot(
            &self.findings.title_of(plot),
            &Pivot::of_measure(self.findings, plot.question, plot.leader),
        )
    }

    fn has_chart(&self, name: &str) -> bool {
        self.pictures.iter().any(|(own, _)| own == name)
    }

    /// Empty if there is no such chart.
    fn figure(&self, name: &str, caption: &str, alt: String) -> String {
        let Some((_, picture)) = self.pictures.iter().find(|(own, _)| own == name) else {
            return String::new();
        };
        let chart =
            Part::Chart(Chart { path: format!("{name}.png"), caption: caption.to_owned(), alt });
        format!(
            "<figure>{}</figure>{}",
            picture.svg,
            render(&Button {
                what: "its [[File:]] line",
                wikitext: Language::Wiki.write(&[chart])
            })
        )
    }
}

impl Claims<'_> {
    fn figure(&self, card: &Card) -> Option<String> {
        Some(self.page?.figure(&card.file, &card.says, card.alt()))
            .filter(|figure| !figure.is_empty())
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

impl Document<'_> {
    fn title(&self) -> &str {
        self.parts
            .iter()
            .find_map(
                |part| if let Part::Heading(_, title) = part { Some(title.as_str()) } else { None },
            )
            .unwrap_or_default()
    }

    /// The controls for the claims come before the first section.
    fn wants_tools(&self, index: usize) -> bool {
        self.parts.iter().position(|part| matches!(part, Part::Heading(2, _))) == Some(index)
            && self.parts.iter().any(|part| matches!(part, Part::Claims(_)))
    }

    /// What a part rests on stands at the end of its section.
    fn copy(&self, table: Table, index: usize) -> String {
        let end = self.parts[index..]
            .iter()
            .position(|part| matches!(part, Part::Command(..)))
            .map_or(index, |end| index + end);
        copy(table, &self.parts[end - 1..=end])
    }

    fn table(&self, table: &Table, index: usize) -> String {
        let has_links = table.rows.iter().flatten().any(|cell| cell.link.is_some());
        render(&Rows { table, has_caption: true })
            + &if has_links { String::new() } else { self.copy(table.clone(), index) }
    }

    fn claims(&self, cards: &[Card], index: usize) -> String {
        render(&Claims { cards, page: None }) + &self.copy(Table::of_claims(cards), index)
    }

    fn page<'a>(&self, page: &'a str) -> &'a str {
        if page == "README" { "index" } else { page }
    }
}

pub fn page(findings: &Findings, pictures: &[(String, Picture)]) -> String {
    render(&Page { findings, pictures, basis: findings.basis() })
}

pub fn document(parts: &[Part]) -> String {
    render(&Document { parts })
}
