//! Tables in wikitext, cut into cells by the rules of MediaWiki's parser.
//!
//! No crate does this with the place of each letter, and with `{{!}}` as the pipe that it becomes.

mod content;
mod page;
mod pipes;
mod tags;
mod template;

use std::ops::Range;

pub use content::PICTURE_OPTIONS;
use page::Page;

use super::html::{Tag, attribute, require_shown};
use super::layout::{Spanning, Written, require_room};
use super::{Syntax, fault, trimmed};
use crate::base::error::{Error, Result};
use crate::base::source::Text;

/// Browsers go no further.
const MOST_COLUMNS_SPANNED: usize = 1_000;

/// A table before its cells are read.
#[derive(Default)]
struct Outline {
    caption: Option<Range<usize>>,
    rows: Vec<Vec<CellOutline>>,
}

struct CellOutline {
    attributes: Range<usize>,
    content: Range<usize>,
    is_header: bool,
}

pub fn has_table(text: &str) -> bool {
    let opens_table = |line: &str| {
        // A comment or a tag such as `<onlyinclude>` may come first.
        let mut starts = [line].into_iter().chain(line.split('>').skip(1));
        starts.any(|start| {
            let start = start.trim_start_matches([' ', '\t', ':']);
            start.starts_with("{|") || start.starts_with("{{{!}}")
        })
    };
    let mut tags = text.match_indices('<').filter_map(|(at, _)| Tag::at(text, at));
    text.lines().any(opens_table) || tags.any(|tag| tag.name == "table")
}

pub fn read(text: &Text) -> Result<Written> {
    let page = Page::scan(text)?;
    let outline = match pipes::outline(&page)? {
        Some(outline) => outline,
        None => tags::outline(&page)?.ok_or_else(|| {
            let help = "`{|` must start a line, outside any comment, template or <nowiki>";
            fault(text, trimmed(text, 0..text.len()), "no table was found here", help)
        })?,
    };
    require_room(text, outline.rows.iter().map(Vec::len).sum(), 0)?;
    let caption = outline.caption.map(|caption| content::read(&page, caption)).transpose()?;
    // MediaWiki writes no row for a `|-` without cells, so a `rowspan` does not count it.
    let rows = outline.rows.iter().filter(|row| !row.is_empty());
    let rows = rows.map(|row| row.iter().map(|cell| cell.read(&page)).collect());
    Ok(Written {
        syntax: Syntax::Wiki,
        caption: caption.map(|(caption, _)| caption.text),
        rows: rows.collect::<Result<_>>()?,
    })
}

impl CellOutline {
    fn read(&self, page: &Page) -> Result<Spanning> {
        let text = page.text;
        require_shown(text, self.attributes.clone())?;
        let (mut cell, has_template) = content::read(page, self.content.clone())?;
        cell.is_header = self.is_header;
        let sort_value = attribute(text, self.attributes.clone(), "data-sort-value");
        cell.sort_value = sort_value.or(cell.sort_value.take());
        let rows = self.span(text, "rowspan")?;
        Ok(Spanning {
            cell,
            rows: if rows == 0 { usize::MAX } else { rows },
            columns: self.span(text, "colspan")?.clamp(1, MOST_COLUMNS_SPANNED),
            may_hide_cells: !self.is_header
                && (has_template || text[self.attributes.clone()].contains("{{")),
        })
    }

    /// A browser reads the digits at the start, so that `2;` is 2.
    fn span(&self, text: &Text, name: &str) -> Result<usize> {
        let Some(value) = attribute(text, self.attributes.clone(), name) else { return Ok(1) };
        let written = text[value.clone()].trim();
        let digits = written.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        digits.parse().ok().filter(|_| !written.contains("{{")).ok_or_else(|| {
            let help = format!("write it as in `{name}=\"2\"`");
            fault(text, value, &format!("this `{name}` is not a number"), &help)
        })
    }
}

fn outside_cells(text: &Text, span: Range<usize>) -> Error {
    if text[span.clone()].starts_with("{{") {
        let help = "write out its cells, which the wiki's Special:ExpandTemplates does for you";
        return fault(text, span, "this template may stand for rows, which cannot be read", help);
    }
    fault(text, span, "this is in the table, but in no cell", "move it into a cell, or remove it")
}
