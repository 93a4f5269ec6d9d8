//! A document as wikitext, BBCode or Markdown. All text goes through `escape`, so it stays text.

mod address;
mod escape;
mod wiki;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use escape::Position;

use super::document::{Chart, Corrected, Document, Exhibit, Form, Grounds, Part, RERUN, made_with};
use super::table::{Cell, Table};
use super::wording::printable_lines;
use super::{Publication, long_table, printable};
use crate::files::table::Syntax;

/// A form in which results can be pasted somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Markup {
    /// For MediaWiki, as on the RimWorld Wiki and Fandom.
    Wiki,
    /// For forums and Steam.
    Bbcode,
    /// For code hosts and Reddit.
    Markdown,
    /// One table of every figure, at full precision.
    Csv,
}

/// The markups that have more than a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Wiki,
    Bbcode,
    Markdown,
}

/// Where a document stands in the text around it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The level of the document's title. The highest is 1.
    pub level: usize,
    /// The path of the chart of a name, if it was drawn.
    pub path_of: &'a dyn Fn(&str) -> Option<String>,
    /// Whether it is for pasting, and no page of ours. An exhibit that has a chart then also gets its
    /// table, and a corrected table is live markup.
    pub is_for_pasting: bool,
}

pub fn write(markup: Markup, all: &[Publication]) -> String {
    match markup {
        Markup::Wiki => in_language(Language::Wiki, all),
        Markup::Bbcode => in_language(Language::Bbcode, all),
        Markup::Markdown => in_language(Language::Markdown, all),
        Markup::Csv => String::from_utf8_lossy(&long_table::write(all)).into_owned(),
    }
}

/// The charts that were written for a scenario are named in it.
fn in_language(language: Language, all: &[Publication]) -> String {
    let blocks = |publication: &Publication| {
        let path_of = |name: &str| {
            Some(format!("{name}.png")).filter(|path| publication.written.contains(path))
        };
        language.document(
            &publication.document(),
            Setting { level: 2, path_of: &path_of, is_for_pasting: true },
        )
    };
    joined(all.iter().flat_map(blocks))
}

/// Sets blocks apart with blank lines.
pub fn joined(blocks: impl IntoIterator<Item = String>) -> String {
    blocks.into_iter().filter(|block| !block.is_empty()).join("\n\n") + "\n"
}

impl Language {
    pub fn document(self, document: &Document, setting: Setting) -> Vec<String> {
        let mut blocks = vec![self.heading(setting.level, &document.title)];
        let link = self.rerun_link(document.link());
        for part in document.parts() {
            match part {
                Part::Heading { text, lead } if document.form == Form::Listing => {
                    blocks.push(self.heading(setting.level + 1, text));
                    blocks.extend(lead.iter().map(|lead| self.escape(lead)));
                }
                // A report is pasted into somebody's page, and should add only its title to their outline.
                Part::Heading { text, lead } => {
                    let sentence = format!("{}.", text.strip_suffix('.').unwrap_or(text));
                    blocks.push(self.escape(&[&sentence].into_iter().chain(lead).join(" ")));
                }
                Part::Text(text) => blocks.push(self.escape(text)),
                Part::List(items) => blocks.push(self.list(items)),
                Part::Claims(claims) => {
                    let doubt =
                        document.grounds.as_ref().and_then(|grounds| grounds.doubt.as_ref());
                    blocks.extend(
                        doubt.map(|doubt| {
                            self.escape(&format!("A doubt about all of them: {doubt}"))
                        }),
                    );
                    blocks.push(
                        self.table(&Table::of_claims(claims.iter().map(|claim| &claim.card))),
                    );
                    blocks.push(link.clone());
                    for chart in claims.iter().filter_map(|claim| claim.chart.as_ref()) {
                        if let Some(path) = (setting.path_of)(chart.name) {
                            blocks.extend([self.chart(chart, &path), link.clone()]);
                        }
                    }
                }
                Part::Corrected(own) => {
                    blocks.extend(self.corrected(own, setting));
                    blocks.push(link.clone());
                }
                Part::Exhibit(exhibit) => {
                    let own = self.exhibit(&**exhibit, setting);
                    let link = (!own.is_empty()).then(|| link.clone());
                    blocks.extend(own.into_iter().chain(link));
                }
            }
        }
        blocks.extend(document.grounds.iter().flat_map(|grounds| self.grounds(grounds)));
        blocks
    }

    fn exhibit(self, exhibit: &dyn Exhibit, setting: Setting) -> Vec<String> {
        let chart = exhibit
            .chart()
            .and_then(|chart| Some(self.chart(&chart, &(setting.path_of)(chart.name)?)));
        let wants_table = setting.is_for_pasting || chart.is_none();
        let mut blocks = Vec::from_iter(chart);
        if wants_table
            && let Some(table) = exhibit.table().map(|table| table.into_table(&exhibit.title()))
            && !table.rows.is_empty()
        {
            let notes: Vec<String> = exhibit.scope().into_iter().chain(exhibit.notes()).collect();
            blocks.extend([self.table(&table), self.note(&notes)]);
        }
        blocks
    }

    fn corrected(
        self,
        Corrected { title, summary, table, .. }: &Corrected,
        setting: Setting,
    ) -> [String; 3] {
        let text = table.corrected.trim_end_matches(['\r', '\n']);
        let text = match (self, table.syntax) {
            (Self::Wiki, Syntax::Wiki) | (Self::Markdown, Syntax::Markdown)
                if setting.is_for_pasting =>
            {
                text.to_owned()
            }
            _ => self.preformatted(text),
        };
        [self.escape(title), text, self.command("Edit summary", summary)]
    }

    /// Lines that show as they are written.
    fn preformatted(self, text: &str) -> String {
        let text = printable_lines(text);
        match self {
            Self::Wiki => {
                format!("<pre>\n{}\n</pre>", text.replace('&', "&amp;").replace('<', "&lt;"))
            }
            Self::Bbcode => forum_code(&text),
            Self::Markdown => text.lines().map(|line| format!("    {line}")).join("\n"),
        }
    }

    /// What a published table must carry with it. Warnings stand apart, so that they are seen.
    pub fn grounds(self, grounds: &Grounds) -> Vec<String> {
        let mut facts = grounds.overview.clone();
        facts.extend(grounds.confidence.iter().chain(&grounds.assumptions).cloned());
        facts.push(made_with());
        let warnings = grounds.warnings.iter().map(|warning| format!("Warning: {warning}"));
        let command = grounds.command.iter().map(|command| self.command("To rerun", command));
        [self.note(&warnings.collect_vec()), self.note(&facts)].into_iter().chain(command).collect()
    }

    pub fn heading(self, level: usize, text: &str) -> String {
        let text = self.escape_at(Position::Inline, text);
        match self {
            _ if text.is_empty() => text,
            Self::Wiki => format!("{0} {text} {0}", "=".repeat(level)),
            Self::Bbcode => format!("[b]{text}[/b]"),
            Self::Markdown => format!("{} {text}", "#".repeat(level)),
        }
    }

    /// Sentences as one paragraph, in small print where every reader of the markup has that.
    pub fn note(self, sentences: &[String]) -> String {
        let stop = |sentence: &str| if sentence.ends_with(['.', '?', '!']) { "" } else { "." };
        let text = sentences.iter().map(|own| format!("{own}{}", stop(own))).join(" ");
        match self {
            _ if text.is_empty() => text,
            Self::Wiki => format!("<small>{}</small>", self.escape_at(Position::Inline, &text)),
            Self::Bbcode => format!("[i]{}[/i]", self.escape(&text)),
            Self::Markdown => self.escape(&text),
        }
    }

    fn list(self, items: &[String]) -> String {
        let bullet = match self {
            Self::Wiki => "* ",
            Self::Bbcode => "[*]",
            Self::Markdown => "- ",
        };
        let list = items.iter().map(|item| format!("{bullet}{}", self.escape(item))).join("\n");
        if self == Self::Bbcode && !items.is_empty() {
            format!("[list]\n{list}\n[/list]")
        } else {
            list
        }
    }

    pub fn chart(self, chart: &Chart, path: &str) -> String {
        let alt = self.escape_at(Position::Label, &chart.alt);
        match self {
            Self::Wiki => wiki::picture(chart, path),
            Self::Bbcode => format!("[i]Attach {path} here. {alt}[/i]"),
            Self::Markdown => format!("![{alt}]({})", path.replace(' ', "%20")),
        }
    }

    /// It is empty without an address, which must have nothing in it that ends a link.
    pub fn rerun_link(self, address: Option<&str>) -> String {
        address.map_or_else(String::new, |address| match self {
            Self::Wiki => format!("<small>[{address} {RERUN}]</small>"),
            Self::Bbcode => format!("[url={address}]{RERUN}[/url]"),
            Self::Markdown => format!("[{RERUN}]({address})"),
        })
    }

    pub fn command(self, purpose: &str, command: &str) -> String {
        match self {
            Self::Wiki => format!("<small>{purpose}: {}</small>", wiki::code(command)),
            Self::Bbcode => format!("{purpose}: {}", forum_code(&printable(command))),
            Self::Markdown => format!("{purpose}:\n\n    {}", printable(command)),
        }
    }

    pub fn table(self, table: &Table) -> String {
        let text = |text: &String| self.escape_at(Position::Inline, text);
        let caption = Some(text(&table.caption)).filter(|caption| !caption.is_empty());
        let headers: Vec<String> = table.headers.iter().map(text).collect();
        let mut lines = Vec::new();
        match self {
            Self::Wiki => lines = wiki::table(table),
            Self::Bbcode => {
                lines.extend(caption.map(|caption| format!("[b]{caption}[/b]")));
                let headers = headers.iter().map(|header| format!("[th]{header}[/th]")).join("");
                lines.push(format!("[table]\n[tr]{headers}[/tr]"));
                for row in &table.rows {
                    let cells =
                        row.iter().map(|cell| format!("[td]{}[/td]", self.cell(cell))).join("");
                    lines.push(format!("[tr]{cells}[/tr]"));
                }
                lines.push("[/table]".to_owned());
            }
            Self::Markdown => {
                lines.extend(caption.map(|caption| format!("**{caption}**\n")));
                lines.push(format!("| {} |", headers.join(" | ")));
                lines.push(format!("|{}", "---|".repeat(headers.len())));
                for row in &table.rows {
                    lines.push(format!(
                        "| {} |",
                        row.iter().map(|cell| self.cell(cell)).join(" | ")
                    ));
                }
            }
        }
        lines.join("\n")
    }

    pub fn cell(self, cell: &Cell) -> String {
        let line_break = if self == Self::Bbcode { "\n" } else { "<br>" };
        let text = |at| cell.lines.iter().map(|line| self.escape_at(at, line)).join(line_break);
        match &cell.link {
            Some(page) if self == Self::Markdown => {
                format!("[{}]({page}.md)", text(Position::Label))
            }
            _ => text(Position::Inline),
        }
    }
}

/// Within `[code]` a forum looks only for that tag. One in the command is cut in two, by a new block.
fn forum_code(command: &str) -> String {
    let lower = command.to_ascii_lowercase();
    let is_tag = |at: &usize| lower[..*at].trim_end_matches([' ', '/']).ends_with('[');
    let cuts = lower.match_indices("code").map(|(at, _)| at).filter(is_tag).map(|at| at + 1);
    let ends = [0].into_iter().chain(cuts).chain([command.len()]);
    ends.tuple_windows()
        .map(|(start, end)| format!("[code]{}[/code]", &command[start..end]))
        .join("")
}
