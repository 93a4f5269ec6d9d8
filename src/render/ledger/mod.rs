//! Many scenarios as one set of pages: an index, and a page for each document that claims come from.

mod index;

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::json;

use super::document::{Document, made_with};
use super::html::{self, Article, Charts};
use super::markup::{Language, Setting, joined};
use super::table::Cell;
use super::wording::Card;
use super::{Json, Publication, ReportFile, json_text};
use crate::findings::names::{FileNames, slug};
use crate::scenario::Remarks;

const MANIFEST: &str = "ledger.json";
const TITLE: &str = "The claims ledger";
const TO_REBUILD: &str = "To rebuild these pages";
/// The index is called what a code host and a web server each look for.
const MARKDOWN_INDEX: &str = "README";
const HTML_INDEX: &str = "index";

/// A scenario's findings, with the name of its file.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub stem: &'a str,
    pub publication: Publication<'a>,
}

struct Page<'a> {
    title: &'a str,
    name: String,
    is_of_document: bool,
    entries: Vec<Entry<'a>>,
}

/// The files of a ledger. The last lists them all. `command` is the one that builds it, or empty.
pub fn folder(entries: &[Entry], command: &str) -> Vec<ReportFile> {
    let pages = pages(entries);
    let mut charts = Vec::new();
    let mut chart_names = FileNames::default();
    let mut texts = Vec::from(index_files(&index::index(&pages), command));
    for page in &pages {
        texts.extend(page.files(&mut charts, &mut chart_names));
    }
    let mut files: Vec<ReportFile> = charts.into_iter().chain(texts).collect();

    let verdict = |card: Card| {
        let Card { says, verdict, kind, estimate, .. } = card;
        json!({ "says": says, "verdict": verdict, "kind": kind, "measured": estimate })
    };
    let listed = |page: &Page| {
        let claims: Vec<_> = page.cards_in_json().into_iter().map(verdict).collect();
        json!({ "title": page.title, "page": page.name, "claims": claims })
    };
    let pages: Vec<_> = pages.iter().map(listed).collect();
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).chain([MANIFEST]).collect();
    let manifest = json_text(&Json::new(json!({ "pages": pages, "files": names })));
    files.push(ReportFile::new(MANIFEST, manifest));
    files
}

/// A page for each document, the one with the most claims first, and then one for each other scenario.
fn pages<'a>(entries: &[Entry<'a>]) -> Vec<Page<'a>> {
    let claims_in = |entry: &Entry| entry.publication.findings.statements().len();
    let mut documents: IndexMap<&str, Vec<Entry>> = IndexMap::new();
    let mut others = Vec::new();
    for &entry in entries {
        match &entry.publication.findings.basis.filing.document {
            Some(document) => documents.entry(document).or_default().push(entry),
            None => others.push(entry),
        }
    }
    documents.sort_by_cached_key(|title, own| {
        (Reverse(own.iter().map(claims_in).sum::<usize>()), *title)
    });

    let mut names = FileNames::reserving(&[MARKDOWN_INDEX, HTML_INDEX]);
    let mut pages = Vec::new();
    for (title, mut entries) in documents {
        entries.sort_by_key(|entry| Reverse(claims_in(entry)));
        pages.push(Page {
            title,
            name: names.take(&slug(title), "page"),
            is_of_document: true,
            entries,
        });
    }
    for entry in others {
        let title = &entry.publication.findings.basis.title;
        let name = names.take(&slug(entry.stem), "page");
        pages.push(Page { title, name, is_of_document: false, entries: vec![entry] });
    }
    pages
}

fn index_files(index: &Document, command: &str) -> [ReportFile; 2] {
    let command = (!command.is_empty()).then_some((TO_REBUILD, command));
    let setting = Setting { level: 1, path_of: &|_| None, is_for_pasting: false };
    let mut markdown = Language::Markdown.document(index, setting);
    markdown.push(made_with());
    markdown.extend(command.map(|(purpose, command)| Language::Markdown.command(purpose, command)));
    let articles = vec![Article::new(index, 1, Charts::Inside(&[]))];
    let page = html::Page { title: TITLE, parent: None, articles, data: &[], command };
    [
        ReportFile::new(format!("{MARKDOWN_INDEX}.md"), joined(markdown)),
        ReportFile::new(format!("{HTML_INDEX}.html"), page.write()),
    ]
}

fn link(text: &str, page: &str) -> Cell {
    Cell { link: Some(page.to_owned()), ..text.into() }
}

impl Page<'_> {
    /// A card for each of its claims.
    fn cards(&self) -> impl Iterator<Item = (Card, &Remarks)> {
        self.entries.iter().flat_map(|&Entry { publication, .. }| {
            publication.findings.statements().into_iter().map(move |statement| {
                (Card::of_statement(publication, &statement), &statement.results[0].1.remarks)
            })
        })
    }

    /// The cards that the JSON lists, which has one for each point of a claim with `at_every_point`.
    fn cards_in_json(&self) -> Vec<Card> {
        let mut cards = Vec::new();
        for &Entry { publication, .. } in &self.entries {
            for statement in publication.findings.statements() {
                if statement.table.is_some() || statement.results.len() == 1 {
                    cards.push(Card::of_statement(publication, &statement));
                } else {
                    let results =
                        statement.results.into_iter().sorted_by_key(|(answer, _)| answer.place);
                    cards.extend(
                        results.map(|(answer, claim)| Card::new(publication, answer, claim)),
                    );
                }
            }
        }
        cards
    }

    fn link(&self) -> Cell {
        link(self.title, &self.name)
    }

    /// The page in Markdown and in HTML. Its charts are added to `charts`.
    fn files(&self, charts: &mut Vec<ReportFile>, names: &mut FileNames) -> [ReportFile; 2] {
        let level = 1 + usize::from(self.is_of_document);
        let documents: Vec<Document> =
            self.entries.iter().map(|entry| entry.publication.document()).collect();
        let paths: Vec<IndexMap<String, String>> = self
            .entries
            .iter()
            .zip(&documents)
            .map(|(entry, document)| draw(entry, document, charts, names))
            .collect();

        let mut markdown = vec![Language::Markdown.cell(&link(TITLE, MARKDOWN_INDEX))];
        if self.is_of_document {
            markdown.push(Language::Markdown.heading(1, self.title));
        }
        let mut articles = Vec::new();
        for (document, paths) in documents.iter().zip(&paths) {
            let path_of = |name: &str| paths.get(name).cloned();
            let setting = Setting { level, path_of: &path_of, is_for_pasting: false };
            markdown.extend(Language::Markdown.document(document, setting));
            articles.push(Article::new(document, level, Charts::Linked(paths)));
        }
        let parent = Some(link(TITLE, HTML_INDEX));
        let page = html::Page { title: self.title, parent, articles, data: &[], command: None };
        [
            ReportFile::new(format!("{}.md", self.name), joined(markdown)),
            ReportFile::new(format!("{}.html", self.name), page.write()),
        ]
    }
}

/// Adds a scenario's charts to `charts`, and gives each one's path. Of the claims, only the highlights
/// are drawn.
fn draw(
    entry: &Entry,
    document: &Document,
    charts: &mut Vec<ReportFile>,
    names: &mut FileNames,
) -> IndexMap<String, String> {
    let claims = entry.publication.findings.claims().map(|(_, claim)| claim);
    let left_out: Vec<&str> =
        claims.filter(|claim| !claim.remarks.highlight).map(|claim| &*claim.file).collect();
    let mut paths = IndexMap::new();
    for (name, scene) in document.scenes(|name| !left_out.contains(&name)) {
        let path =
            format!("charts/{}.svg", names.take(&slug(&format!("{} {name}", entry.stem)), "page"));
        charts.push(ReportFile::new(&path, scene.svg()));
        paths.insert(name, path);
    }
    paths
}
