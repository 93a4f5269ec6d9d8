//! The templates that do the same on most wikis. What any other shows, only its wiki knows.

use std::ops::Range;

use super::page::Page;
use crate::files::table::trimmed;

pub struct Template {
    pub name: Range<usize>,
    pub numbered: Vec<Range<usize>>,
    /// The values of its other arguments.
    pub named: Vec<Range<usize>>,
}

pub enum Shows {
    Footnote,
    Sign(&'static str),
    StruckOut,
    /// One of its arguments or none, unchanged but for its looks.
    Argument {
        shown: Option<Range<usize>>,
        sort_key: Option<Range<usize>>,
        title: Option<Range<usize>>,
    },
    Unknown,
}

impl Template {
    pub fn parse(page: &Page, content: Range<usize>) -> Self {
        let text = page.text;
        let parts = page.parts(content, &["|"]);
        let mut name = trimmed(text, parts[0].clone());
        let (mut numbered, mut named) = (Vec::new(), Vec::new());
        // A function such as `{{#expr: 1/3}}` has its first argument after a colon.
        if let [function, first, ..] = &page.parts(name.clone(), &[":"])[..] {
            let rest = trimmed(text, first.start..name.end);
            if text[function.clone()].eq_ignore_ascii_case("template") {
                name = rest;
            } else {
                numbered.push(rest);
                name = function.clone();
            }
        }
        for part in &parts[1..] {
            match &page.parts(part.clone(), &["="])[..] {
                [key, value, ..] => {
                    let is_next = text[key.clone()].trim().parse() == Ok(numbered.len() + 1);
                    let list = if is_next { &mut numbered } else { &mut named };
                    list.push(trimmed(text, value.start..part.end));
                }
                _ => numbered.push(trimmed(text, part.clone())),
            }
        }
        Self { name, numbered, named }
    }

    pub fn shows(&self, text: &str) -> Shows {
        let argument = |shown: Option<&Range<usize>>, sort_key: Option<&_>, title: Option<&_>| {
            let [shown, sort_key, title] = [shown, sort_key, title].map(Option::<&_>::cloned);
            Shows::Argument { shown, sort_key, title }
        };
        let name = text[self.name.clone()].to_lowercase().replace('_', " ");
        match (name.as_str(), self.numbered.as_slice()) {
            (
                "ref" | "ref label" | "refn" | "efn" | "efn-ua" | "efn-lr" | "sfn" | "r" | "rp"
                | "note" | "notetag" | "cn" | "fact" | "citation needed" | "check tag" | "anchor",
                _,
            ) => Shows::Footnote,
            ("#tag", [tag, ..]) if &text[tag.clone()] == "ref" => Shows::Footnote,
            ("s" | "strike" | "strikethrough" | "del", [_, ..]) => Shows::StruckOut,
            ("!", []) => Shows::Sign("|"),
            ("=", []) => Shows::Sign("="),
            ("nbsp" | "sp" | "thinsp" | "br" | "break", _) => Shows::Sign(" "),
            ("ndash" | "en dash", []) => Shows::Sign("–"),
            ("mdash" | "em dash", []) => Shows::Sign("—"),
            ("lt" | "<", []) => Shows::Sign("<"),
            ("gt" | ">", []) => Shows::Sign(">"),
            ("le" | "leq", []) => Shows::Sign("≤"),
            ("ge" | "geq", []) => Shows::Sign("≥"),
            ("n/a", []) => Shows::Sign("N/A"),
            (
                "nowrap" | "nobr" | "nobold" | "center" | "left" | "right" | "small" | "big"
                | "bold" | "strong" | "em" | "good" | "bad" | "red" | "green" | "blue" | "nts"
                | "formatnum",
                [shown],
            )
            | ("color" | "colour" | "font color" | "fontcolor" | "align", [_, .., shown]) => {
                argument(Some(shown), None, None)
            }
            ("abbr" | "tooltip", [shown, title]) => argument(Some(shown), None, Some(title)),
            ("sort", [key, shown]) => argument(Some(shown), Some(key), None),
            ("ntsh" | "hs" | "hidden sort key", [key]) => argument(None, Some(key), None),
            _ => Shows::Unknown,
        }
    }
}
