//! A table that is written with HTML's tags, whose end tags may be left out.

use super::page::{Page, Piece};
use super::{CellOutline, Outline, outside_cells};
use crate::base::error::Result;
use crate::files::table::html::{Tag, nested_table, require_shown};
use crate::files::table::second_table;

/// `None` if the page has no such table.
pub fn outline(page: &Page) -> Result<Option<Outline>> {
    let text = page.text;
    let mut outline: Option<Outline> = None;
    let mut is_inside = false;
    // The tag of the cell or caption that is open.
    let mut open: Option<&Tag> = None;
    for (piece, step) in page.steps(0..text.len()) {
        let tag = match piece {
            Some(Piece::Tag(tag)) if tag.is_of_table() => tag,
            Some(Piece::Comment) => continue,
            _ if !is_inside || open.is_some() || text[step.clone()].trim().is_empty() => continue,
            _ => return Err(outside_cells(text, step.start..text.len())),
        };
        match (tag.name.as_str(), tag.is_end, &mut outline) {
            ("table", false, Some(_)) if is_inside => return Err(nested_table(text, step)),
            ("table", false, Some(_)) => return Err(second_table(text, step)),
            ("table", false, None) => (outline, is_inside) = (Some(Outline::default()), true),
            (name, is_end, Some(table)) if is_inside => {
                close(table, open.take(), step.start);
                match (name, is_end) {
                    ("table", _) => is_inside = false,
                    ("tr", _) => {
                        require_shown(text, tag.attributes.clone())?;
                        table.rows.push(Vec::new());
                    }
                    ("td" | "th" | "caption", false) => open = Some(tag),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    outline.iter_mut().for_each(|table| close(table, open, text.len()));
    Ok(outline)
}

fn close(table: &mut Outline, open: Option<&Tag>, end: usize) {
    let Some(tag) = open else { return };
    let content = tag.span.end..end;
    if tag.name == "caption" {
        table.caption = Some(content);
    } else {
        let mut row = table.rows.pop().unwrap_or_default();
        let (attributes, is_header) = (tag.attributes.clone(), tag.name == "th");
        row.push(CellOutline { attributes, content, is_header });
        table.rows.push(row);
    }
}
