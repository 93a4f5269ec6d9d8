//! Telling a log, with a row for each observation, from a tally whose counts are not under `count`.
//!
//! Taking a tally for a log gives a wrong answer, and refusing a log costs one renamed header. So
//! numbers that the model does not know are passed over only if something shows that they are no counts.

use std::collections::HashMap;
use std::hash::Hash;

use super::file::{Head, Marks, Observations, Reading};
use crate::base::error::{Error, Result};

/// A header with one of these words says how often.
#[rustfmt::skip]
const COUNT_WORDS: [&str; 25] = [
    "n", "count", "counts", "cnt", "times", "tally", "tallies", "freq", "frequency", "frequencies",
    "occurrences", "occurences", "observations", "observed", "seen", "samples", "total", "qty",
    "quantity", "percent", "percentage", "pct", "share", "proportion", "many",
];
/// A header's main phrase ends before one of these.
#[rustfmt::skip]
const LINK_WORDS: [&str; 16] = [
    "this", "that", "last", "each", "every", "a", "the", "in", "on", "at", "by", "for", "of", "to",
    "over", "during",
];
/// A header whose main phrase ends in one of these is a label: it says which, and not how often.
#[rustfmt::skip]
const LABEL_WORDS: [&str; 20] = [
    "id", "index", "row", "turn", "round", "tick", "day", "year", "date", "timestamp", "game",
    "session", "seed", "attempt", "trial", "player", "version", "save", "note", "notes",
];
/// A file with more different rows than this was not tallied by hand.
const MOST_ROWS_BY_HAND: usize = 1_000;

/// `known` are the positions of the model's columns and request keys, and `others` those of the rest.
pub fn require_log(
    file: &Observations,
    head: &Head,
    known: &[usize],
    others: &[usize],
) -> Result<()> {
    if others.is_empty() {
        return Ok(());
    }
    let rows = Rows::new(head, known, others, file.marks);
    let may_count = |&index: &usize| {
        Numbers::new(head.column(index), file.marks)
            .is_some_and(|numbers| may_be_counts(&file.headers[index], &numbers, &rows, index))
    };
    let Some(index) = others.iter().copied().find(may_count) else { return Ok(()) };
    let which = match file.headers[index].as_str() {
        "" => format!("in column {}, which has no header", index + 1),
        header => format!("under `{header}`, which is not one of the model's columns"),
    };
    Err(Error::new(format!("{} may be a tally: it has numbers {which}", file.name))
        .help("if a column says how many times each row was seen, call it `count`")
        .help("if each row is one observation, remove this column, or end its header with `id`"))
}

fn may_be_counts(header: &str, numbers: &Numbers, rows: &Rows, index: usize) -> bool {
    let header = header.to_lowercase().replace('/', " per ");
    let words: Vec<&str> =
        header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if is_label(&words) {
        return false;
    }
    if header.contains('%') || words.iter().any(|word| COUNT_WORDS.contains(word)) {
        // A few counts can be 1, 2, 3 by chance.
        return !(numbers.is_numbering() && numbers.values.len() >= 10);
    }
    if numbers.is_numbering() || !numbers.could_say_how_often() {
        return false;
    }
    // A tally can be sorted by its counts, so their order shows a log only where rows come again.
    if numbers.values.is_sorted() && numbers.different > 1 && rows.different < rows.all {
        return false;
    }
    if rows.different > MOST_ROWS_BY_HAND || rows.has_measurements {
        // Rows that seldom come again have small counts, most of them equal.
        return rows.is_tallied(index) && numbers.mostly_repeat();
    }
    rows.is_tallied(index)
}

/// Whether a header's words say which, as `day of year` does and `hits this game` does not.
fn is_label(words: &[&str]) -> bool {
    let phrase = words.split(|word| LINK_WORDS.contains(word)).find(|own| !own.is_empty());
    let names_a_label = phrase.and_then(<[_]>::last).is_some_and(|last| LABEL_WORDS.contains(last));
    let is_amount = words.iter().any(|word| ["per", "count", "times"].contains(word));
    words.last() == Some(&"id") || (names_a_label && !is_amount)
}

/// The numbers of a column that has little else.
struct Numbers {
    values: Vec<f64>,
    different: usize,
    has_percent: bool,
}

impl Numbers {
    fn new<'a>(cells: impl Iterator<Item = &'a str>, marks: Marks) -> Option<Self> {
        let filled: Vec<&str> =
            cells.filter(|cell| !cell.trim_matches(['-', '–', '—']).is_empty()).collect();
        let values: Vec<f64> = filled.iter().filter_map(|cell| amount(cell, marks)).collect();
        (!values.is_empty() && 2 * values.len() >= filled.len()).then(|| Self {
            different: different(&identities(values.iter().map(|value| value.to_bits()))),
            has_percent: filled.iter().any(|cell| cell.ends_with('%')),
            values,
        })
    }

    /// Whether the numbers go up by one from row to row, further than counts would by chance.
    fn is_numbering(&self) -> bool {
        let is_long_enough = self.values.len() >= 10 || self.values[0] <= 1.0;
        is_long_enough && self.values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    /// Whether the numbers are counts with some above 1, or shares of a whole.
    fn could_say_how_often(&self) -> bool {
        if self.values.iter().any(|&value| value < 0.0) {
            return false;
        }
        let sum: f64 = self.values.iter().sum();
        if self.values.iter().all(|value| value.fract() == 0.0) {
            return self.values.iter().any(|&value| value > 1.0);
        }
        // A row for the total doubles the sum.
        let is_whole = |whole: &f64| (sum / whole - 1.0).abs() < 0.1;
        self.has_percent || [1.0, 2.0, 100.0, 200.0].iter().any(is_whole)
    }

    fn mostly_repeat(&self) -> bool {
        2 * self.different <= self.values.len()
    }
}

/// A number, also as people write a count: `12x`, `12 times` or `||||`.
fn amount(cell: &str, marks: Marks) -> Option<f64> {
    if cell.chars().all(|c| matches!(c, '|' | '/' | 'I' | ' ')) {
        return Some(cell.chars().filter(|&c| c != ' ').count() as f64);
    }
    let read = |text: &str| {
        // `1.000` is some number, whichever it is.
        let reading = marks.read(text, true).or_else(|_| marks.read(text, false));
        reading.ok().map(|Reading { value, .. }| value)
    };
    let bare = cell.trim_matches(['x', 'X', '×', '~', ' ']);
    read(bare).or_else(|| read(bare.split([' ', '(', '/']).next()?))
}

/// How a file's rows repeat, in the columns that the model knows.
struct Rows {
    all: usize,
    different: usize,
    /// Whether the rows make one list of different rows, or several such lists in turn.
    are_lists: bool,
    /// The other columns that split the rows into groups with no row twice, as a session's name does.
    splitters: Vec<usize>,
    /// Whether the rows have numbers so finely written that no two would be equal.
    has_measurements: bool,
}

impl Rows {
    fn new(head: &Head, known: &[usize], others: &[usize], marks: Marks) -> Self {
        let all = head.len();
        let with = |rows: &[usize], index: usize| identities(rows.iter().zip(head.column(index)));
        let rows = known.iter().fold(vec![0; all], |rows, &index| with(&rows, index));
        let kinds = different(&rows);
        let splits = |&index: &usize| {
            let groups = different(&identities(head.column(index)));
            2 * groups <= all && different(&with(&rows, index)) == all
        };
        let is_measured = |&index: &usize| {
            let is_fine = |cell: &&str| marks.read(cell, false).is_ok_and(|own| own.decimals >= 3);
            all >= 30 && 2 * head.column(index).filter(is_fine).count() > all
        };
        // A tally may have a row twice by mistake, or leave one out of a later list.
        let is_one_list = 4 * kinds >= 3 * all;
        let are_full_lists = kinds > 1 && 10 * all >= 8 * kinds * lists(&rows, kinds);
        Self {
            all,
            different: kinds,
            are_lists: is_one_list || (are_full_lists && (kinds > 2 || is_alternating(&rows))),
            splitters: others.iter().copied().filter(splits).collect(),
            has_measurements: known.iter().any(is_measured),
        }
    }

    /// Whether the rows are laid out as in a tally with its counts in this column.
    fn is_tallied(&self, counts: usize) -> bool {
        self.are_lists || self.splitters.iter().any(|&splitter| splitter != counts)
    }
}

/// Numbers the items from zero, giving equal ones the same number.
fn identities<T: Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut known = HashMap::new();
    let identity = |item| {
        let next = known.len();
        *known.entry(item).or_insert(next)
    };
    items.map(identity).collect()
}

fn different(identities: &[usize]) -> usize {
    identities.iter().max().map_or(0, |last| last + 1)
}

/// The fewest stretches that the rows can be cut into, with no row twice in any.
fn lists(rows: &[usize], kinds: usize) -> usize {
    let mut latest_list = vec![0; kinds];
    let mut lists = 1;
    for &row in rows {
        if latest_list[row] == lists {
            lists += 1;
        }
        latest_list[row] = lists;
    }
    lists
}

/// A log of two values falls into nearly full lists by chance, so it takes more to be a tally.
fn is_alternating(rows: &[usize]) -> bool {
    rows.windows(2).all(|pair| pair[0] != pair[1])
}
