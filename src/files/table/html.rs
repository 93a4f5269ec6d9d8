//! The HTML that wikitext and Markdown both allow in a cell: tags, attributes and entities.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use super::cell::{Draft, NOTE_MARKS};
use super::{fault, struck_out};
use crate::base::error::{Error, Result};
use crate::base::source::Text;

/// Tags that set what follows on a new line.
const BLOCKS: &str = "blockquote br center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p ul";
const INLINE: &str = "a abbr b bdi big cite code data del dfn em font i img ins kbd mark noinclude \
                      onlyinclude q s samp small span strike strong sub sup time tt u var wbr";
const OF_TABLES: &str = "caption table tbody td tfoot th thead tr";
const NEVER_CLOSED: &str = "br hr img wbr";
const MOST_OPEN_TAGS: usize = 100;

/// Whether a list of words, with spaces between them, has this one.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

#[derive(Clone)]
pub struct Tag {
    /// In lower case.
    pub name: String,
    pub span: Range<usize>,
    pub attributes: Range<usize>,
    pub is_end: bool,
    /// Whether it closes itself, as `<ref name="a" />` does.
    pub is_empty: bool,
}

impl Tag {
    /// The tag that starts at a place, whatever its name.
    pub fn at(text: &str, start: usize) -> Option<Self> {
        let rest = text[start..].strip_prefix('<')?;
        let (rest, is_end) = rest.strip_prefix('/').map_or((rest, false), |rest| (rest, true));
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric())?);
        if !name.starts_with(char::is_alphabetic)
            || !rest.starts_with(|c: char| c.is_whitespace() || "/>".contains(c))
        {
            return None;
        }
        let length = rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?;
        let after_name = text.len() - rest.len();
        Some(Self {
            name: name.to_ascii_lowercase(),
            span: start..after_name + length + 1,
            attributes: after_name..after_name + length,
            is_end,
            is_empty: rest[..length].ends_with('/'),
        })
    }

    /// A wiki shows any other tag as it is written.
    pub fn is_html(&self) -> bool {
        [BLOCKS, INLINE, OF_TABLES].iter().any(|names| is_among(&self.name, names))
    }

    pub fn is_of_table(&self) -> bool {
        is_among(&self.name, OF_TABLES)
    }
}

/// Where the value of an attribute is written. Of two with one name, MediaWiki keeps the last.
pub fn attribute(text: &str, attributes: Range<usize>, name: &str) -> Option<Range<usize>> {
    let offset = |rest: &str| attributes.end - rest.len();
    let mut rest = &text[attributes.clone()];
    let mut found = None;
    while let Some((before, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let quote = after.chars().next().filter(|c| "\"'".contains(*c));
        let value = &after[quote.map_or(0, char::len_utf8)..];
        let ends_value = |c: char| quote.map_or(c.is_whitespace(), |quote| c == quote);
        let length = value.find(ends_value).unwrap_or(value.len());
        let mut words = before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '-');
        if words.next().is_some_and(|own| own.eq_ignore_ascii_case(name)) {
            found = Some(offset(value)..offset(value) + length);
        }
        rest = &value[length..];
    }
    found
}

/// The `style` attribute, in lower case and without spaces.
fn style(text: &str, attributes: Range<usize>) -> String {
    let style = attribute(text, attributes, "style").map_or("", |value| &text[value]);
    style.to_lowercase().split_whitespace().collect()
}

/// Refuses the attributes of a row or a cell, if a reader does not see it as it is written.
pub fn require_shown(text: &Text, attributes: Range<usize>) -> Result<()> {
    let style = style(text, attributes.clone());
    if style.contains("line-through") {
        return Err(struck_out(text, attributes));
    }
    if style.contains("display:none") {
        let message = "this part of the table is hidden, so readers see other rows or columns";
        return Err(fault(text, attributes, message, "remove it, or its `display:none`"));
    }
    Ok(())
}

pub fn nested_table(text: &Text, span: Range<usize>) -> Error {
    fault(text, span, "this is a table within a table", "give only the table that has the figures")
}

/// What the entity at the start of a text stands for, and its length.
pub fn entity(text: &str) -> Option<(String, usize)> {
    let name = text.strip_prefix('&')?;
    let length = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '#')? + 2;
    let written = text.get(..length).filter(|written| written.ends_with(';'))?;
    // Markdown has HTML's entities, so its parser spares us a second list of them.
    Parser::new(written).find_map(|event| match event {
        Event::Text(shown) if !written.starts_with(&*shown) || written == "&amp;" => {
            Some((shown.into_string(), length))
        }
        _ => None,
    })
}

/// The tags that are open in a cell.
#[derive(Default)]
pub struct OpenTags(Vec<Open>);

struct Open {
    tag: Tag,
    /// How long the cell's text was before it.
    length: usize,
    /// The character before it.
    base: Option<char>,
}

impl OpenTags {
    pub fn meet(&mut self, text: &Text, tag: Tag, draft: &mut Draft) -> Result<()> {
        if tag.is_of_table() {
            return Err(nested_table(text, tag.span));
        }
        if is_among(&tag.name, "s del strike")
            || style(text, tag.attributes.clone()).contains("line-through")
        {
            return Err(struck_out(text, tag.span));
        }
        if is_among(&tag.name, BLOCKS) {
            draft.imply(' ');
        }
        for name in ["title", "alt"] {
            draft.alias(attribute(text, tag.attributes.clone(), name).map_or("", |at| &text[at]));
        }
        if let Some(key) = attribute(text, tag.attributes.clone(), "data-sort-value") {
            draft.sort_value = Some(key);
        }
        if tag.is_end {
            if let Some(position) = self.0.iter().rposition(|open| open.tag.name == tag.name) {
                self.0.drain(position..).rev().for_each(|open| open.close(text, draft));
            }
        } else if tag.name == "img" {
            draft.gap();
        } else if !tag.is_empty && !is_among(&tag.name, NEVER_CLOSED) {
            if self.0.len() == MOST_OPEN_TAGS {
                let message = "too many tags are open in this cell";
                return Err(fault(text, tag.span, message, "close them, or remove them"));
            }
            let (length, base) = (draft.length(), draft.shown(0).next_back());
            match tag.name.as_str() {
                "sup" if base.is_some() => draft.imply('^'),
                "sub" if base.is_some_and(|base| base.is_ascii_digit()) => draft.imply('_'),
                _ => {}
            }
            self.0.push(Open { tag, length, base });
        }
        Ok(())
    }

    pub fn close_all(self, text: &str, draft: &mut Draft) {
        self.0.into_iter().rev().for_each(|open| open.close(text, draft));
    }
}

impl Open {
    fn close(self, text: &str, draft: &mut Draft) {
        if style(text, self.tag.attributes).contains("display:none") {
            draft.truncate(self.length);
        } else if self.tag.name == "sup"
            && let Some(base) = self.base
            && !is_exponent(base, draft.shown(self.length + 1).collect::<String>().trim())
        {
            draft.truncate(self.length);
            draft.gap();
        }
    }
}

/// Whether raised text could change the number before it. `12<sup>1</sup>` could, so it is kept.
fn is_exponent(base: char, raised: &str) -> bool {
    let is_note = raised.starts_with('[')
        || raised.chars().all(|c| NOTE_MARKS.contains(c) || c == '?')
        || raised.to_lowercase().starts_with("note")
        || is_among(raised, "a b c d e f g h st nd rd th");
    let is_signed = raised.starts_with(['-', '−', '–', '+']);
    !is_note && (is_signed || base.is_ascii_digit() || base == ')')
}
