//! Tables, pictures and commands in wikitext, as an editor would type them.

use itertools::{Itertools, izip};

use super::Language::Wiki;
use super::escape::Position;
use crate::base::number::without_noise;
use crate::files::csv::{Marks, Reading};
use crate::files::table::PICTURE_OPTIONS;
use crate::render::document::Chart;
use crate::render::printable;
use crate::render::table::{Cell, Table};

pub fn table(table: &Table) -> Vec<String> {
    let text = |text: &String| Wiki.escape_at(Position::Inline, text);
    let mut lines = vec!["{| class=\"wikitable sortable\"".to_owned()];
    lines.extend((!table.caption.is_empty()).then(|| format!("|+ {}", text(&table.caption))));
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let scales: Vec<Option<f64>> = (0..width).map(|column| scale(table, column)).collect();
    let lowest: Vec<Option<f64>> = (0..width).map(|column| lowest_word(table, column)).collect();
    let header = |(column, header)| match lowest.get(column) {
        Some(Some(_)) => format!("data-sort-type=\"number\" | {}", text(header)),
        _ => text(header),
    };
    lines.push(format!("! {}", table.headers.iter().enumerate().map(header).join(" !! ")));
    // Before figures, a row's name is a header. That needs its own line, or the figures would be headers too.
    let has_names = width > 1 && scales[1..].iter().all(Option::is_some);
    for row in &table.rows {
        let mut cells = izip!(row, &scales, &lowest).map(|(cell, scale, lowest)| {
            let is_last = lowest.is_some() && cell.sort_key == *lowest && is_word(cell);
            match scale.filter(|_| !is_last).and_then(|scale| sort_value(cell, scale)) {
                Some(value) => format!("data-sort-value=\"{value}\" | {}", Wiki.cell(cell)),
                None => Wiki.cell(cell),
            }
        });
        lines.push("|-".to_owned());
        if has_names {
            lines.extend(cells.next().map(|name| format!("! {name}")));
        }
        lines.push(format!("| {}", cells.join(" || ")));
    }
    lines.push("|}".to_owned());
    lines
}

/// A column that is declared to hold numbers sorts any other text below them all. So one attribute
/// saves the keys of its least value, if that is a dash or `<0.01%` in several rows. This gives that key.
fn lowest_word(table: &Table, column: usize) -> Option<f64> {
    let cells = table.rows.iter().filter_map(|row| row.get(column));
    let keyed = cells.filter_map(|cell| Some((cell.sort_key?, cell)));
    let least = keyed.min_set_by(|a, b| a.0.total_cmp(&b.0));
    (least.len() > 1 && least.iter().all(|(_, cell)| is_word(cell))).then(|| least[0].0)
}

/// Whether MediaWiki finds no number at the start of a cell.
fn is_word(cell: &Cell) -> bool {
    cell.lines.first().is_some_and(|line| line.starts_with(['–', '<']))
}

/// MediaWiki sorts `21%` as 21, so the keys beside such cells must be percentages too.
/// This is the factor that leaves the fewest cells in need of a key, or `None` in a column of text.
fn scale(table: &Table, column: usize) -> Option<f64> {
    let cells = || table.rows.iter().filter_map(|row| row.get(column));
    cells().find_map(|cell| cell.sort_key)?;
    let has_percent = cells()
        .filter(|cell| cell.sort_key.is_some_and(|key| key != 0.0))
        .all(|cell| cell.lines.first().is_some_and(|line| line.contains('%')));
    let scales = if has_percent { [100.0, 1.0] } else { [1.0, 100.0] };
    scales
        .into_iter()
        .min_by_key(|&scale| cells().filter_map(|cell| sort_value(cell, scale)).count())
}

/// The key of a cell in a column of numbers, unless MediaWiki reads the right one from its text.
fn sort_value(cell: &Cell, scale: f64) -> Option<String> {
    let shown = as_sorted(cell);
    let Some(key) = cell.sort_key.map(|key| without_noise(key * scale) + 0.0) else {
        // A word near the top makes the whole column sort as text, but an empty key does not.
        let is_word = shown.is_none() && cell.lines.iter().any(|line| !line.is_empty());
        return is_word.then(String::new);
    };
    // The key itself is rounded to six digits.
    let is_right = |shown: Reading| (shown.value - key).abs() <= shown.slack() + key.abs() * 1e-5;
    let is_short = key == 0.0 || (1e-6..1e15).contains(&key.abs());
    (!shown.is_some_and(is_right))
        .then(|| if is_short { key.to_string() } else { format!("{key:e}") })
}

/// The number that MediaWiki's sorter sees, which drops commas and a percent sign.
fn as_sorted(cell: &Cell) -> Option<Reading> {
    let [text] = cell.lines.as_slice() else { return None };
    let number = text.strip_suffix('%').unwrap_or(text).replace(',', "");
    let digits = number.strip_prefix(['-', '+', '−']).unwrap_or(&number);
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then_some(())?;
    Marks::English.read(&number, false).ok()
}

pub fn picture(chart: &Chart, path: &str) -> String {
    // Whatever ends in `px` is taken for a width.
    let label = |text: &str| {
        let label = Wiki.escape_at(Position::Label, text);
        label.strip_suffix("px").map_or_else(|| label.clone(), |start| format!("{start}&#112;x"))
    };
    let caption = label(&chart.caption);
    let prefix = if is_picture_option(&caption) { "Chart: " } else { "" };
    format!("[[File:{path}|thumb|alt={}|{prefix}{caption}]]", label(&chart.alt))
}

fn is_picture_option(caption: &str) -> bool {
    let takes_value =
        ["alt=", "class=", "lang=", "link=", "page=", "page ", "thumb=", "thumbnail="];
    PICTURE_OPTIONS.split(' ').contains(&caption)
        || takes_value.iter().chain(&["upright=", "upright "]).any(|own| caption.starts_with(own))
}

/// Entities would spoil a command for those who copy it from the page's source.
pub fn code(command: &str) -> String {
    let command = printable(command);
    if Wiki.escape_at(Position::Inline, &command) == command && !command.contains("//") {
        format!("<code>{command}</code>")
    } else {
        let command = command.replace('&', "&amp;").replace("</", "&lt;/");
        format!("<code><nowiki>{command}</nowiki></code>")
    }
}
