//! A table that is written with pipes, from `{|` to `|}`.

use std::ops::Range;

use super::page::{PIPE, Page, Piece};
use super::template::{Shows, Template};
use super::{CellOutline, Outline, outside_cells};
use crate::base::error::Result;
use crate::files::table::html::{nested_table, require_shown};
use crate::files::table::{fault, lines, second_table, split, trimmed};

/// Stands in a skeleton for a piece that is not looked into.
const OPAQUE: &str = "\x7f";

/// The page as MediaWiki's table parser gets it: with no comments, and no pipes but the table's and links'.
struct Skeleton {
    text: String,
    /// Where each of its bytes is written.
    sources: Vec<Range<usize>>,
}

impl Skeleton {
    fn of(page: &Page) -> Self {
        let mut skeleton = Self { text: String::new(), sources: Vec::new() };
        let mut at = 0;
        while at < page.text.len() {
            let piece = page.piece(at).filter(|(piece, _)| !matches!(piece, Piece::Link(_)));
            let end = piece.map_or(page.text.ceil_char_boundary(at + 1), |(_, end)| end);
            skeleton.text += match (piece, &page.text[at..end]) {
                (None, written) => written,
                (_, PIPE) => "|",
                (_, "{{!!}}") => "||",
                (_, "{{!-}}") => "|-",
                (Some((Piece::Comment, _)), _) => "",
                (Some((Piece::Tag(tag), _)), _) if tag.name.ends_with("include") => "",
                _ => OPAQUE,
            };
            skeleton.sources.resize(skeleton.text.len(), at..end);
            at = end;
        }
        skeleton
    }

    /// Where a stretch is written. An empty one is just after what comes before it.
    fn source(&self, span: Range<usize>) -> Range<usize> {
        let end = span.end.checked_sub(1).map_or(0, |last| self.sources[last].end);
        if span.is_empty() { end..end } else { self.sources[span.start].start..end }
    }
}

/// What a line that starts with no pipe goes on with.
enum Open {
    Nothing,
    Caption,
    Cell,
}

/// `None` if the page has no such table.
pub fn outline(page: &Page) -> Result<Option<Outline>> {
    let (text, skeleton) = (page.text, Skeleton::of(page));
    let mut outline: Option<Outline> = None;
    let (mut is_inside, mut open) = (false, Open::Nothing);
    let mut stray = None;
    for line in lines(&skeleton.text).map(|line| trimmed(&skeleton.text, line)) {
        let (bare, source) = (&skeleton.text[line.clone()], skeleton.source(line.clone()));
        if bare.trim_start_matches(':').trim_start().starts_with("{|") {
            match outline {
                Some(_) if is_inside => return Err(nested_table(text, source)),
                Some(_) => return Err(second_table(text, source)),
                None => (outline, is_inside) = (Some(Outline::default()), true),
            }
            continue;
        }
        let Some(table) = outline.as_mut().filter(|_| is_inside) else {
            if let Some((Piece::Tag(tag), _)) = page.piece(source.start)
                && tag.name == "table"
                && outline.is_some()
            {
                return Err(second_table(text, source));
            }
            stray = stray.or(bare.starts_with('|').then_some(source));
            continue;
        };
        if bare.starts_with("|}") {
            is_inside = false;
        } else if bare.starts_with("|-") {
            if has_figures(bare) {
                let message = "`|-` starts a row, so the wiki shows nothing of this line";
                let help = "put a space before a minus sign, and cells on a line of their own";
                return Err(fault(text, source, message, help));
            }
            require_shown(text, source)?;
            table.rows.push(Vec::new());
            open = Open::Nothing;
        } else if bare.starts_with("|+") {
            if table.caption.is_some()
                || (has_figures(bare) && table.rows.iter().any(|row| !row.is_empty()))
            {
                let message = "`|+` starts a caption, so this is no cell";
                return Err(fault(text, source, message, "put a space before a plus sign"));
            }
            table.caption = Some(cell(page, &skeleton, line.start + 2..line.end, false)?.content);
            open = Open::Caption;
        } else if bare.starts_with(['|', '!']) {
            let mut row = table.rows.pop().unwrap_or_default();
            let is_header = bare.starts_with('!');
            for part in split(&skeleton.text, line.start + 1..line.end, "||") {
                let separator = if is_header { "!!" } else { "||" };
                for part in split(&skeleton.text, part, separator) {
                    row.push(cell(page, &skeleton, part, is_header)?);
                }
            }
            table.rows.push(row);
            open = Open::Cell;
        } else if !bare.is_empty() {
            let last = table.rows.last_mut().and_then(|row| row.last_mut());
            let content = match open {
                Open::Nothing => None,
                Open::Caption => table.caption.as_mut(),
                Open::Cell => last.map(|cell| &mut cell.content),
            };
            match content {
                Some(content)
                    if content.start == content.end || !may_be_rows(page, bare, &source) =>
                {
                    content.end = source.end;
                }
                _ => return Err(outside_cells(text, source)),
            }
        }
    }
    if let Some(stray) = stray.filter(|_| outline.is_some()) {
        let help = "a table's rows stand between its `{|` and its `|}`";
        return Err(fault(text, stray, "this row is outside the table", help));
    }
    Ok(outline)
}

/// Whether a line that starts with `|-` or `|+` looks meant as cells, of which the first has a sign.
fn has_figures(line: &str) -> bool {
    line.contains("||")
        || line.trim_start_matches(['|', '-', '+', '.']).starts_with(char::is_numeric)
}

/// Whether a line has nothing but templates, of which the first is not known.
fn may_be_rows(page: &Page, bare: &str, source: &Range<usize>) -> bool {
    let Some((Piece::Template(content), _)) = page.piece(source.start) else { return false };
    bare.split(OPAQUE).all(|between| between.trim().is_empty())
        && matches!(Template::parse(page, content.clone()).shows(page.text), Shows::Unknown)
}

/// What comes before a cell's first pipe is its attributes, unless that pipe is a link's.
fn cell(
    page: &Page,
    skeleton: &Skeleton,
    span: Range<usize>,
    is_header: bool,
) -> Result<CellOutline> {
    let before = skeleton.text[span.clone()].split_once('|').map(|(before, _)| before);
    let before = before.filter(|before| !before.contains("[[") && !before.contains("-{"));
    let pipe = span.start + before.map_or(0, str::len);
    let attributes = skeleton.source(trimmed(&skeleton.text, span.start..pipe));
    if before
        .is_some_and(|before| before.contains(char::is_numeric) && !before.contains(['=', ':']))
    {
        let message = "the wiki takes this for attributes, and does not show it";
        return Err(fault(page.text, attributes, message, "put `||` between cells, not `|`"));
    }
    let content = trimmed(&skeleton.text, pipe + usize::from(before.is_some())..span.end);
    Ok(CellOutline { attributes, content: skeleton.source(content), is_header })
}
