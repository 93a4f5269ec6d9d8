//! Documents as wikitext, BBCode and Markdown. All text goes through `escape`, so it stays text.

use super::document::{Chart, Part, Style};
use super::table::{Cell, Table};
use super::words::printable;
use super::{Findings, long_table};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Markup {
    /// For MediaWiki, as on the RimWorld Wiki and Fandom
    Wiki,
    /// For forums and Steam
    Bbcode,
    /// For code hosts and Reddit
    Markdown,
    /// One table of every figure, at full precision
    Csv,
}

/// Those that have more than a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Wiki,
    Bbcode,
    Markdown,
}

impl Markup {
    pub fn write(self, all: &[Findings]) -> String {
        let language = match self {
            Self::Wiki => Language::Wiki,
            Self::Bbcode => Language::Bbcode,
            Self::Markdown => Language::Markdown,
            Self::Csv => return String::from_utf8_lossy(&long_table::everything(all)).into_owned(),
        };
        let document = |findings: &Findings| {
            let path_of = |name: &str| {
                Some(format!("{name}.png")).filter(|path| findings.files.contains(path))
            };
            findings.document(&Style { level: 2, path_of: &path_of, repeats_charts: true })
        };
        language.write(&all.iter().flat_map(document).collect::<Vec<_>>())
    }
}

impl Language {
    pub fn write(self, parts: &[Part]) -> String {
        let each = parts.iter().map(|part| self.part(part)).filter(|text| !text.is_empty());
        each.collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn part(self, part: &Part) -> String {
        let escape = |text: &str| self.escape(text);
        match (self, part) {
            (_, Part::Text(text)) => escape(text),
            (_, Part::Claims(cards)) => self.table(&Table::of_claims(cards)),
            (_, Part::Table(table)) => self.table(table),
            (_, Part::Notes(notes)) if notes.is_empty() => String::new(),

            (Self::Wiki, Part::Heading(level, text)) => {
                format!("{0} {1} {0}", "=".repeat(*level), escape(text))
            }
            (Self::Wiki, Part::Notes(notes)) => {
                lines(notes, |note| format!("* <small>{}</small>", escape(note)))
            }
            (Self::Wiki, Part::Chart(Chart { path, caption, alt })) => {
                format!("[[File:{path}|thumb|alt={}|Chart: {}]]", escape(alt), escape(caption))
            }
            (Self::Wiki, Part::Command(purpose, command)) => {
                format!("<small>{purpose}: <code>{}</code></small>", escape(command))
            }

            (Self::Bbcode, Part::Heading(_, text)) => format!("[b]{}[/b]", escape(text)),
            (Self::Bbcode, Part::Notes(notes)) => {
                format!("[list]\n{}\n[/list]", lines(notes, |note| format!("[*]{}", escape(note))))
            }
            (Self::Bbcode, Part::Chart(Chart { path, alt, .. })) => {
                format!("[i]Attach {path} here. {}[/i]", escape(alt))
            }
            (Self::Bbcode, Part::Command(purpose, command)) => {
                format!("{purpose}: [code]{}[/code]", escape(command))
            }

            (Self::Markdown, Part::Heading(level, text)) => {
                format!("{} {}", "#".repeat(*level), escape(text))
            }
            (Self::Markdown, Part::Notes(notes)) => {
                lines(notes, |note| format!("- {}", escape(note)))
            }
            (Self::Markdown, Part::Chart(Chart { path, alt, .. })) => {
                format!("![{}]({})", escape(alt), path.replace(' ', "%20"))
            }
            (Self::Markdown, Part::Command(purpose, command)) => {
                format!("{purpose}:\n\n    {}", printable(command))
            }
            (Self::Markdown, Part::Link(text, page)) => format!("[{}]({page}.md)", escape(text)),
            (_, Part::Link(text, _)) => escape(text),
        }
    }

    fn table(self, Table { caption, headers, rows }: &Table) -> String {
        let cell = |cell: &Cell| {
            let text = cell
                .lines
                .iter()
                .map(|line| self.escape(line))
                .collect::<Vec<_>>()
                .join(if self == Self::Bbcode { "\n" } else { "<br>" });
            match cell.link.as_ref().filter(|_| self == Self::Markdown) {
                Some(page) => format!("[{text}]({page}.md)"),
                None => text,
            }
        };
        let caption = Some(self.escape(caption)).filter(|caption| !caption.is_empty());
        let headers = headers.iter().map(|header| self.escape(header));
        let text: Vec<String> = match self {
            Self::Wiki => {
                let row = |cells: &Vec<Cell>| {
                    let each = cells.iter().enumerate().map(|(index, own)| {
                        let sort = own
                            .number()
                            .map(|number| format!("data-sort-value=\"{number}\" "))
                            .unwrap_or_default();
                        match index {
                            0 => format!("! scope=\"row\" {sort}| {}", cell(own)),
                            _ if sort.is_empty() => format!("| {}", cell(own)),
                            _ => format!("| {sort}| {}", cell(own)),
                        }
                    });
                    ["|-".to_owned()].into_iter().chain(each).collect::<Vec<_>>()
                };
                let head = ["{| class=\"wikitable sortable\"".to_owned()]
                    .into_iter()
                    .chain(caption.map(|caption| format!("|+ {caption}")));
                let head = head
                    .chain(["|-".to_owned()])
                    .chain(headers.map(|header| format!("! scope=\"col\" | {header}")));
                head.chain(rows.iter().flat_map(row)).chain(["|}".to_owned()]).collect()
            }
            Self::Bbcode => {
                let head = format!(
                    "[table]\n[tr]{}[/tr]",
                    headers.map(|header| format!("[th]{header}[/th]")).collect::<String>()
                );
                let row = |cells: &Vec<Cell>| {
                    format!(
                        "[tr]{}[/tr]",
                        cells
                            .iter()
                            .map(|own| format!("[td]{}[/td]", cell(own)))
                            .collect::<String>()
                    )
                };
                caption
                    .map(|caption| format!("[b]{caption}[/b]"))
                    .into_iter()
                    .chain([head])
                    .chain(rows.iter().map(row))
                    .chain(["[/table]".to_owned()])
                    .collect()
            }
            Self::Markdown => {
                let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
                let head = [
                    row(headers.clone().collect()),
                    format!("|{}", "---|".repeat(headers.count())),
                ];
                let body = rows.iter().map(|cells| row(cells.iter().map(cell).collect()));
                caption
                    .map(|caption| format!("**{caption}**\n"))
                    .into_iter()
                    .chain(head)
                    .chain(body)
                    .collect()
            }
        };
        text.join("\n")
    }

    fn escape(self, text: &str) -> String {
        let text = printable(text).replace('\u{a0}', " ");
        let letters: Vec<char> = text.trim_matches(' ').chars().collect();
        let mut escaped = String::new();
        for (index, &c) in letters.iter().enumerate() {
            let (before, after) = (
                index.checked_sub(1).map(|before| letters[before]),
                letters.get(index + 1).copied(),
            );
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

fn lines(items: &[String], line: impl Fn(&str) -> String) -> String {
    items.iter().map(|item| line(item)).collect::<Vec<_>>().join("\n")
}
