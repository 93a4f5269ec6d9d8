//! Many scenarios as one set of pages: an index, and a page for each document that claims come from.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::json;

use super::card::Card;
use super::document::{Part, Style, made_with};
use super::files::Folder;
use super::markup::Language;
use super::names::{is_safe_file_stem, slug};
use super::table::{Cell, Table};
use super::{FORMAT, Findings, Judgement, chart, html};
use crate::scenario::{Kind, Verdict};

const MANIFEST: &str = "ledger.json";
const INDEX: &str = "README";

const HOW_TO_READ: [&str; 4] = [
    "Every verdict is about a model of the game, whose rules were read from its code and data. Nothing was measured in play.",
    "A claim is supported when the measured interval lies inside what it says, and refuted when it lies outside. The measured value is then the corrected figure.",
    "Refuted does not always mean that the author was wrong. A claim may be about another version, depend on how it is read, or be what a reader would assume where the author is silent.",
    "A claim that restates a figure in the model shows only that the write-up and the game's source agree.",
];

pub struct Ledger<'a> {
    /// Each document's, and then one for each scenario that has none.
    pages: Vec<Page<'a>>,
}

struct Page<'a> {
    title: &'a str,
    name: String,
    is_of_document: bool,
    /// Each with the name of its file.
    scenarios: Vec<(&'a str, &'a Findings)>,
}

impl<'a> Ledger<'a> {
    pub fn new(scenarios: impl Iterator<Item = (&'a str, &'a Findings)>) -> Self {
        let (mut grouped, mut taken) = (
            IndexMap::<_, Vec<_>>::new(),
            HashSet::from(["readme".to_owned(), "index".to_owned()]),
        );
        for (index, (stem, findings)) in scenarios.enumerate() {
            grouped
                .entry(findings.filing.document.as_deref().ok_or(index))
                .or_default()
                .push((stem, findings));
        }
        let size = |scenarios: &Vec<(&str, &Findings)>| {
            scenarios.iter().map(|(_, findings)| findings.claims().count()).sum::<usize>()
        };
        grouped.sort_by_cached_key(|key, scenarios| {
            (std::cmp::Reverse(key.map_or(0, |_| size(scenarios))), *key)
        });
        let page =
            |(document, mut scenarios): (Result<&'a str, usize>, Vec<(&'a str, &'a Findings)>)| {
                scenarios.sort_by_key(|(_, findings)| std::cmp::Reverse(findings.claims().count()));
                let name = unique(&slug(document.unwrap_or(scenarios[0].0)), &mut taken);
                Page {
                    title: document.unwrap_or(&scenarios[0].1.title),
                    name,
                    is_of_document: document.is_ok(),
                    scenarios,
                }
            };
        Self { pages: grouped.into_iter().map(page).collect() }
    }

    /// `command` is the one that builds it.
    pub fn folder(&self, command: &str) -> Folder {
        let (mut files, mut taken) = (Vec::new(), HashSet::new());
        let mut documents = vec![(INDEX, self.index(command))];
        documents.extend(
            self.pages.iter().map(|page| (page.name.as_str(), page.parts(&mut files, &mut taken))),
        );
        for (name, parts) in documents {
            files.push((format!("{name}.md"), Language::Markdown.write(&parts).into_bytes()));
            files.push((
                format!("{}.html", if name == INDEX { "index" } else { name }),
                html::document(&parts).into_bytes(),
            ));
        }
        let verdict = |card: Card| {
            json!({
                "says": card.says,
                "verdict": card.verdict,
                "kind": card.kind,
                "measured": card.estimate,
            })
        };
        let page = |page: &Page| {
            let cards = page.scenarios.iter().flat_map(|(_, findings)| findings.cards());
            let claims: Vec<_> = cards.map(verdict).collect();
            json!({ "title": page.title, "page": page.name, "claims": claims })
        };
        let pages: Vec<_> = self.pages.iter().map(page).collect();
        let names: Vec<&str> =
            files.iter().map(|(name, _)| name.as_str()).chain([MANIFEST]).collect();
        let manifest = json!({ "format": FORMAT, "pages": pages, "files": names });
        files.push((MANIFEST.to_owned(), format!("{manifest:#}\n").into_bytes()));
        Folder::of_files(files)
    }

    fn index(&self, command: &str) -> Vec<Part> {
        let documents = || self.pages.iter().filter(|page| page.is_of_document);
        let counts = |page: &Page| {
            let number = |test: &dyn Fn(&Judgement) -> bool| {
                page.claims().filter(|claim| test(claim)).count().to_string().into()
            };
            let refuted = |kinds: &[Option<Kind>]| {
                number(&|claim| {
                    claim.verdict == Verdict::Refuted && kinds.contains(&claim.remarks.kind)
                })
            };
            let supported = |is_input: bool| {
                number(&|claim| {
                    claim.verdict == Verdict::Supported
                        && (claim.remarks.kind == Some(Kind::RestatesInput)) == is_input
                })
            };
            [
                page.link(),
                number(&|_| true),
                supported(false),
                supported(true),
                refuted(&[None, Some(Kind::ContradictsGame), Some(Kind::RestatesInput)]),
                refuted(&[Some(Kind::ContradictsItself)]),
                refuted(&[Some(Kind::OlderVersion), Some(Kind::Reading), Some(Kind::Omission)]),
                page.scenarios
                    .iter()
                    .map(|(_, findings)| findings.filing.unchecked.len())
                    .sum::<usize>()
                    .to_string()
                    .into(),
            ]
        };
        let mut highlights = Vec::new();
        for page in &self.pages {
            for (_, findings) in &page.scenarios {
                for (finding, claim) in
                    findings.claims().filter(|(_, claim)| claim.remarks.highlight)
                {
                    let card = Card::new(findings, finding, claim);
                    let verdict =
                        [card.verdict.word(), card.kind_phrase()].map(str::to_owned).into();
                    highlights.push([
                        Cell {
                            lines: vec![card.says, page.title.to_owned()],
                            link: Some(page.name.clone()),
                        },
                        Cell { lines: verdict, link: None },
                        claim.is.clone().into(),
                        card.estimate.into(),
                    ]);
                }
            }
        }
        let all: Vec<Verdict> =
            documents().flat_map(Page::claims).map(|claim| claim.verdict).collect();
        let totals = Verdict::ALL.map(|verdict| {
            format!("{} {}", all.iter().filter(|own| **own == verdict).count(), verdict.word())
        });
        let headers = [
            "Document",
            "Claims",
            "Supported, derived",
            "Supported, restated",
            "Against the game",
            "Against itself",
            "Version, reading or unsaid",
            "Not checkable",
        ];
        let others = self
            .pages
            .iter()
            .filter(|page| !page.is_of_document)
            .map(|page| [page.link(), page.scenarios[0].1.model.into()]);
        let sections = [
            ("By document", Table::new("", &headers, documents().map(counts))),
            (
                "The most surprising",
                Table::new("", &["Claim", "Verdict", "Claimed", "Measured"], highlights),
            ),
            ("Other scenarios", Table::new("", &["Scenario", "Model"], others)),
        ];
        let mut parts = vec![
            Part::Heading(1, "The claims ledger".to_owned()),
            Part::Text(format!(
                "{} claims from {} documents: {}.",
                all.len(),
                documents().count(),
                totals.join(", ")
            )),
        ];
        parts.push(Part::Notes(HOW_TO_READ.map(str::to_owned).into()));
        for (heading, table) in sections.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
            parts.extend([Part::Heading(2, heading.to_owned()), Part::Table(table)]);
        }
        parts.extend([
            Part::Text(made_with()),
            Part::Command("To rebuild these pages", command.to_owned()),
        ]);
        parts
    }
}

impl Page<'_> {
    fn claims(&self) -> impl Iterator<Item = &Judgement> {
        self.scenarios.iter().flat_map(|(_, findings)| findings.claims()).map(|(_, claim)| claim)
    }

    fn link(&self) -> Cell {
        Cell { lines: vec![self.title.to_owned()], link: Some(self.name.clone()) }
    }

    /// Adds its charts to `files`. Of the claims, only the highlights are drawn.
    fn parts(&self, files: &mut Vec<(String, Vec<u8>)>, taken: &mut HashSet<String>) -> Vec<Part> {
        let mut parts = vec![Part::Link("The claims ledger".to_owned(), INDEX.to_owned())];
        parts.extend(self.is_of_document.then(|| Part::Heading(1, self.title.to_owned())));
        for &(stem, findings) in &self.scenarios {
            let is_left_out = |name: &str| {
                findings.claims().any(|(_, claim)| claim.file == name && !claim.remarks.highlight)
            };
            let mut paths = IndexMap::new();
            for (name, scene) in
                chart::all(&mut findings.clone()).into_iter().filter(|(name, _)| !is_left_out(name))
            {
                let path =
                    format!("charts/{}.svg", unique(&slug(&format!("{stem} {name}")), taken));
                files.push((path.clone(), scene.svg().into_bytes()));
                paths.insert(name, path);
            }
            let path_of = |name: &str| paths.get(name).cloned();
            parts.extend(findings.document(&Style {
                level: 1 + usize::from(self.is_of_document),
                path_of: &path_of,
                repeats_charts: false,
            }));
        }
        parts
    }
}

fn unique(wanted: &str, taken: &mut HashSet<String>) -> String {
    let wanted = if is_safe_file_stem(wanted) { wanted } else { "page" };
    let mut names =
        [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
