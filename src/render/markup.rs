//! A document as wikitext, BBCode or Markdown. All text goes through `escape`, so it stays text.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::document::{Chart, Document, Exhibit, Form, Grounds, Part, made_with};
use super::table::{Cell, Table};
use super::{Publication, long_table, printable};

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
    /// Whether an exhibit that has a chart also gets its table.
    pub repeats_charts: bool,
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
            Setting { level: 2, path_of: &path_of, repeats_charts: true },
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
                Part::List(items) => blocks.push(self.notes(items)),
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
                    for chart in claims.iter().filter_map(|claim| claim.chart.as_ref()) {
                        blocks.extend(
                            (setting.path_of)(chart.name).map(|path| self.chart(chart, &path)),
                        );
                    }
                }
                Part::Corrected(own) => blocks.push(own.table.corrected.clone()),
                Part::Exhibit(exhibit) => blocks.extend(self.exhibit(&**exhibit, setting)),
            }
        }
        blocks.extend(document.grounds.iter().flat_map(|grounds| self.grounds(grounds)));
        blocks
    }

    fn exhibit(self, exhibit: &dyn Exhibit, setting: Setting) -> Vec<String> {
        let chart = exhibit
            .chart()
            .and_then(|chart| Some(self.chart(&chart, &(setting.path_of)(chart.name)?)));
        let wants_table = setting.repeats_charts || chart.is_none();
        let mut blocks = Vec::from_iter(chart);
        if wants_table
            && let Some(table) = exhibit.table().map(|table| table.into_table(&exhibit.title()))
            && !table.rows.is_empty()
        {
            let notes: Vec<String> = exhibit.scope().into_iter().chain(exhibit.notes()).collect();
            blocks.extend([self.table(&table), self.notes(&notes)]);
        }
        blocks
    }

    /// What a published table must carry with it.
    pub fn grounds(self, grounds: &Grounds) -> Vec<String> {
        let mut notes = grounds.overview.clone();
        notes.extend(grounds.confidence.iter().chain(&grounds.assumptions).cloned());
        notes.extend(grounds.warnings.iter().map(|warning| format!("Warning: {warning}")));
        notes.push(made_with());
        let command = grounds.command.iter().map(|command| self.command("To rerun", command));
        [self.notes(&notes)].into_iter().chain(command).collect()
    }

    pub fn heading(self, level: usize, text: &str) -> String {
        let text = self.escape(text);
        match self {
            _ if text.is_empty() => text,
            Self::Wiki => format!("{0} {text} {0}", "=".repeat(level)),
            Self::Bbcode => format!("[b]{text}[/b]"),
            Self::Markdown => format!("{} {text}", "#".repeat(level)),
        }
    }

    /// A list in small print.
    fn notes(self, notes: &[String]) -> String {
        let items = notes.iter().map(|note| self.escape(note));
        match self {
            _ if notes.is_empty() => String::new(),
            Self::Wiki => items.map(|item| format!("* <small>{item}</small>")).join("\n"),
            Self::Bbcode => {
                format!("[list]\n{}\n[/list]", items.map(|item| format!("[*]{item}")).join("\n"))
            }
            Self::Markdown => items.map(|item| format!("- {item}")).join("\n"),
        }
    }

    pub fn chart(self, chart: &Chart, path: &str) -> String {
        let alt = self.escape(&chart.alt);
        match self {
            Self::Wiki => {
                format!("[[File:{path}|thumb|alt={alt}|Chart: {}]]", self.escape(&chart.caption))
            }
            Self::Bbcode => format!("[i]Attach {path} here. {alt}[/i]"),
            Self::Markdown => format!("![{alt}]({})", path.replace(' ', "%20")),
        }
    }

    pub fn command(self, purpose: &str, command: &str) -> String {
        match self {
            Self::Wiki => {
                format!("<small>{purpose}: <code>{}</code></small>", self.escape(command))
            }
            Self::Bbcode => format!("{purpose}: [code]{}[/code]", self.escape(command)),
            Self::Markdown => format!("{purpose}:\n\n    {}", printable(command)),
        }
    }

    pub fn table(self, table: &Table) -> String {
        let caption = Some(self.escape(&table.caption)).filter(|caption| !caption.is_empty());
        let headers: Vec<String> = table.headers.iter().map(|header| self.escape(header)).collect();
        let mut lines = Vec::new();
        match self {
            Self::Wiki => {
                lines.push("{| class=\"wikitable sortable\"".to_owned());
                lines.extend(caption.map(|caption| format!("|+ {caption}")));
                lines.push("|-".to_owned());
                lines.extend(headers.iter().map(|header| format!("! scope=\"col\" | {header}")));
                for row in &table.rows {
                    lines.push("|-".to_owned());
                    lines.extend(
                        row.iter().enumerate().map(|(column, cell)| wiki_cell(column, cell)),
                    );
                }
                lines.push("|}".to_owned());
            }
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
        let text = cell.lines.iter().map(|line| self.escape(line)).join(line_break);
        match &cell.link {
            Some(page) if self == Self::Markdown => format!("[{text}]({page}.md)"),
            _ => text,
        }
    }

    pub fn escape(self, text: &str) -> String {
        let text = printable(text).replace('\u{a0}', " ");
        let letters: Vec<char> = text.trim_matches(' ').chars().collect();
        let mut escaped = String::new();
        for (index, &c) in letters.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| letters[before]);
            let after = letters.get(index + 1).copied();
            let is_in_word = [before, after].iter().all(|c| c.is_some_and(char::is_alphanumeric));
            // A line that starts so would be a list, a rule or an indent. A number may have its sign.
            let opens_list = match c {
                '-' | '+' => index == 0 && !after.is_some_and(|c| c.is_ascii_digit()),
                '.' | ')' => {
                    self == Self::Markdown
                        && after == Some(' ')
                        && letters[..index].iter().all(char::is_ascii_digit)
                }
                _ => index == 0 && "*#:;".contains(c),
            };
            match self {
                Self::Wiki
                    if opens_list
                        || "&<>|![]{}~=".contains(c)
                        || ("'_".contains(c) && !is_in_word)
                        || (c == ':' && after == Some('/')) =>
                {
                    escaped += &format!("&#{};", u32::from(c));
                }
                // BBCode has no escape that every forum knows, but none takes this for a tag.
                Self::Bbcode
                    if c == '['
                        && after.is_some_and(|c| c.is_alphabetic() || "/* ".contains(c)) =>
                {
                    escaped += "[\u{200b}"
                }
                Self::Markdown if "&<>".contains(c) => {
                    escaped += &quick_xml::escape::escape(c.to_string())
                }
                Self::Markdown
                    if opens_list || "\\`*[]|#~$".contains(c) || (c == '_' && !is_in_word) =>
                {
                    escaped.extend(['\\', c])
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }
}

fn wiki_cell(column: usize, cell: &Cell) -> String {
    let text = Language::Wiki.cell(cell);
    let sort = cell.sort_key.map(|key| format!("data-sort-value=\"{key}\" "));
    match (column, sort) {
        (0, sort) => format!("! scope=\"row\" {}| {text}", sort.unwrap_or_default()),
        (_, Some(sort)) => format!("| {sort}| {text}"),
        (_, None) => format!("| {text}"),
    }
}
