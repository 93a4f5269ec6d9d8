//! What a reader sees of a cell, and where each letter of that is written.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

/// Signs that send a reader to a note.
pub const NOTE_MARKS: &str = "*†‡§¶";
/// Anything longer is no name.
const MOST_BYTES_IN_ALIAS: usize = 200;

/// One place in a [`Grid`](super::Grid). Its ranges are bytes of the text that the grid was read from.
#[derive(Clone, Debug, Default)]
pub struct GridCell {
    /// What a reader sees, without footnotes and with single plain spaces. An exponent follows a `^`.
    pub text: String,
    /// Other names that it may go by, from its links, pictures, templates and abbreviations.
    pub aliases: Vec<String>,
    /// Its content, which in CSV includes the quotation marks.
    pub span: Range<usize>,
    /// Whether the markup makes it a header, which CSV and copied cells cannot.
    pub is_header: bool,
    /// The row and column where it starts. A cell that spans several places is repeated in each.
    pub origin: (usize, usize),
    /// Whether its text is from a template that may show something else than it is given.
    pub is_from_unknown_template: bool,
    /// The key by which a wiki sorts it.
    pub sort_value: Option<Range<usize>>,
    /// Where each character of `text` is written.
    sources: Arc<[Range<usize>]>,
}

impl GridCell {
    /// Where a stretch of `text` is written. It is `None` if it is empty, or if markup splits it.
    pub fn source_of(&self, part: Range<usize>) -> Option<Range<usize>> {
        let first = self.text.get(..part.start)?.chars().count();
        let sources = &self.sources[first..first + self.text.get(part)?.chars().count()];
        let is_whole = sources.iter().all(|source| !source.is_empty())
            && sources.windows(2).all(|pair| pair[0].end == pair[1].start || pair[0] == pair[1]);
        is_whole.then_some(sources.first()?.start..sources.last()?.end)
    }

    /// A cell that is written nowhere.
    pub fn of_text(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub(super) fn empty(at: usize) -> Self {
        Self { span: at..at, ..Self::default() }
    }

    /// Whether it has neither text nor a picture.
    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty() && self.aliases.is_empty()
    }
}

#[derive(Clone)]
struct Letter {
    shown: char,
    /// Empty for what only stands in for markup, such as the space for a `<br>`.
    source: Range<usize>,
}

/// A cell while it is being read.
#[derive(Default)]
pub struct Draft {
    letters: Vec<Letter>,
    aliases: Vec<String>,
    /// Whether something that takes room, such as a picture, came after the last letter.
    follows_gap: bool,
    pub is_from_unknown_template: bool,
    pub sort_value: Option<Range<usize>>,
}

impl Draft {
    /// Adds text that is shown as it is written.
    pub fn copy(&mut self, text: &str, span: Range<usize>) {
        for (offset, shown) in text[span.clone()].char_indices() {
            let start = span.start + offset;
            self.push(shown, start..start + shown.len_utf8());
        }
    }

    /// Adds what an entity or an escape stands for.
    pub fn decoded(&mut self, shown: &str, source: Range<usize>) {
        shown.chars().for_each(|shown| self.push(shown, source.clone()));
    }

    /// Adds a character that is written nowhere.
    pub fn imply(&mut self, shown: char) {
        self.push(shown, 0..0);
    }

    /// Keeps what stands on either side of a picture or a footnote from becoming one word or number.
    pub fn gap(&mut self) {
        self.follows_gap = true;
    }

    fn push(&mut self, shown: char, source: Range<usize>) {
        if matches!(shown, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}') {
            return;
        }
        let follows_gap = std::mem::take(&mut self.follows_gap);
        match self.letters.last_mut() {
            None if shown.is_whitespace() => {}
            Some(last) if shown.is_whitespace() && last.shown == ' ' => {
                if last.source.end == source.start && !last.source.is_empty() {
                    last.source.end = source.end;
                }
            }
            _ if shown.is_whitespace() => self.letters.push(Letter { shown: ' ', source }),
            Some(last)
                if follows_gap && last.shown.is_alphanumeric() && shown.is_alphanumeric() =>
            {
                self.imply(' ');
                self.letters.push(Letter { shown, source });
            }
            _ => self.letters.push(Letter { shown, source }),
        }
    }

    pub fn alias(&mut self, name: &str) {
        let name = name.trim();
        if !name.is_empty() && name.len() <= MOST_BYTES_IN_ALIAS {
            self.aliases.push(name.to_owned());
        }
    }

    /// A link gives its page and its section as names.
    pub fn alias_of_link(&mut self, target: &str) {
        target.split('#').for_each(|name| self.alias(&name.replace('_', " ")));
    }

    /// How many characters it has.
    pub fn length(&self) -> usize {
        self.letters.len()
    }

    pub fn shown(&self, from: usize) -> impl DoubleEndedIterator<Item = char> {
        self.letters.iter().skip(from).map(|letter| letter.shown)
    }

    pub fn truncate(&mut self, length: usize) {
        self.letters.truncate(length);
    }

    pub fn finish(self, span: Range<usize>) -> GridCell {
        let mut plain = Self::default();
        let mut rest = self.letters.as_slice();
        while let [first, ..] = rest {
            let footnote = footnote_length(rest);
            match footnote {
                Some(_) => plain.gap(),
                None => plain.push(first.shown, first.source.clone()),
            }
            rest = &rest[footnote.unwrap_or(1)..];
        }
        let mut letters = plain.letters;
        while letters.pop_if(|last| last.shown == ' ' || NOTE_MARKS.contains(last.shown)).is_some()
        {
        }
        // A cell that holds only `*` or `[5]` is not blank.
        if letters.is_empty() {
            letters = self.letters;
            letters.pop_if(|last| last.shown == ' ');
        }
        let text: String = letters.iter().map(|letter| letter.shown).collect();
        let aliases = self.aliases.into_iter().filter(|alias| *alias != text);
        GridCell {
            aliases: aliases.unique().collect(),
            text,
            span,
            is_from_unknown_template: self.is_from_unknown_template,
            sort_value: self.sort_value,
            sources: letters.into_iter().map(|letter| letter.source).collect(),
            ..GridCell::default()
        }
    }
}

/// The length of a footnote such as `[1]`, `[a]`, `[^1]` or `[note 2]`, if the letters start with one.
fn footnote_length(letters: &[Letter]) -> Option<usize> {
    const LONGEST: usize = 24;
    letters.first().filter(|first| first.shown == '[')?;
    let end = letters.iter().take(LONGEST).position(|letter| letter.shown == ']')?;
    let label: String = letters[1..end].iter().map(|letter| letter.shown).collect();
    let label = label.to_lowercase();
    let counter = ["note ", "nb ", "n "].iter().find_map(|word| label.strip_prefix(word));
    let is_footnote = match counter.unwrap_or(&label).as_bytes() {
        [b'a'..=b'z'] | [b'^', _, ..] | b"citation needed" => true,
        digits => (1..=3).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
    };
    is_footnote.then_some(end + 1)
}
