//! Tables in GitHub's Markdown.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::cell::Draft;
use super::html::{self, OpenTags};
use super::layout::{Spanning, Written, beyond_headers, require_room};
use super::{GridCell, Syntax, fault, lines, second_table, struck_out, trimmed};
use crate::base::error::Result;
use crate::base::source::Text;

/// `None` if the text has no rule such as `---|---`, which every table has below its header.
pub fn read(text: &Text) -> Result<Option<Written>> {
    let is_rule = |line: &str| {
        line.contains('|')
            && line.matches('-').count() > 1
            && line.chars().all(|c| c.is_whitespace() || "|-:>".contains(c))
    };
    let Some(rule) = lines(text).find(|line| is_rule(&text[line.clone()])) else {
        return Ok(None);
    };
    let unindented = unindented(text);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut events = Parser::new_ext(&unindented, options).into_offset_iter();
    let mut table: Option<Range<usize>> = None;
    let (mut rows, mut row, mut cells) = (Vec::new(), Vec::<Spanning>::new(), 0);
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(Tag::Table(_)) if table.is_some() => return Err(second_table(text, span)),
            Event::Start(Tag::Table(_)) => table = Some(span),
            Event::Start(Tag::TableCell) => {
                cells += 1;
                require_room(text, cells, span.start)?;
                let mut cell = cell(text, span, &mut events)?;
                cell.is_header = rows.is_empty();
                row.push(cell.into());
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                // The parser drops the cells that have no header.
                let end = row.last().map_or(span.start, |last| last.cell.span.end).min(span.end);
                if let Some(extra) =
                    text[end..span.end].find(|c: char| c != '|' && !c.is_whitespace())
                {
                    return Err(beyond_headers(text, end + extra..span.end, Syntax::Markdown));
                }
                rows.push(std::mem::take(&mut row));
            }
            _ => {}
        }
    }
    let Some(table) = table else {
        let help =
            "it needs a `---` for each header on the line above, and no code fence around it";
        return Err(fault(text, rule, "this line does not make a Markdown table", help));
    };
    let is_stray = |line: &Range<usize>| {
        !table.contains(&line.start) && unindented[line.clone()].starts_with('|')
    };
    if let Some(stray) = lines(&unindented).find(is_stray) {
        let help = "a blank line ends a Markdown table, and its header is a single row";
        return Err(fault(text, stray, "this row is outside the table", help));
    }
    Ok(Some(Written { syntax: Syntax::Markdown, caption: None, rows }))
}

/// Moves each indent to the end of the line before, so that all else keeps its place.
/// A table that is indented within a scenario would otherwise be a block of code.
fn unindented(text: &str) -> String {
    let mut moved = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let rest = line.trim_start_matches([' ', '\t']);
        let indent = line.len() - rest.len();
        if indent > 0 {
            let kept = moved.strip_suffix('\n').unwrap_or(&moved);
            let kept = kept.strip_suffix('\r').unwrap_or(kept).len();
            let spaces = moved.len() - kept + indent - 1;
            moved.truncate(kept);
            moved += &" ".repeat(spaces);
            moved.push('\n');
        }
        moved += rest;
    }
    moved
}

/// Takes the events up to the end of a cell.
fn cell<'a>(
    text: &Text,
    whole: Range<usize>,
    events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>,
) -> Result<GridCell> {
    let (mut draft, mut tags) = (Draft::default(), OpenTags::default());
    let mut read_to = whole.start;
    while let Some((event, span)) = events.next() {
        match event {
            Event::End(TagEnd::TableCell) => break,
            Event::Text(shown) if text[span.clone()] == *shown => {
                // An escape's backslash is in no event, and must go when its character is replaced.
                let is_escaped = read_to < span.start && text[..span.start].ends_with('\\');
                let escaped = usize::from(is_escaped && shown.starts_with(|c: char| c.is_ascii()));
                draft.decoded(&shown[..escaped], span.start - escaped..span.start + escaped);
                draft.copy(text, span.start + escaped..span.end);
                read_to = span.end;
            }
            Event::Text(shown) => draft.decoded(&shown, span),
            Event::Code(shown) => match text[span.clone()].find(&*shown) {
                Some(at) => draft.copy(text, span.start + at..span.start + at + shown.len()),
                None => shown.chars().for_each(|c| draft.imply(c)),
            },
            Event::InlineHtml(_) => {
                if let Some(tag) = html::Tag::at(text, span.start) {
                    tags.meet(text, tag, &mut draft)?;
                }
            }
            Event::Start(Tag::Strikethrough) => return Err(struck_out(text, span)),
            Event::Start(Tag::Link { dest_url, title, .. }) => {
                draft.alias_of_link(dest_url.rsplit('/').next().unwrap_or_default());
                draft.alias(&title);
            }
            Event::Start(Tag::Image { title, .. }) => {
                let inside = events.take_while(|(event, _)| *event != Event::End(TagEnd::Image));
                let alt = inside.filter_map(|(event, _)| match event {
                    Event::Text(alt) => Some(alt.into_string()),
                    _ => None,
                });
                draft.alias(&alt.collect::<String>());
                draft.alias(&title);
                draft.gap();
            }
            _ => {}
        }
    }
    tags.close_all(text, &mut draft);
    Ok(draft.finish(trimmed(text, whole)))
}
