//! Text that is wrapped and lined up for a terminal.

use anstyle::Style;
use textwrap::core::display_width;

use crate::number::count;
use crate::report::words::printable;

pub const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const PLAIN: Style = Style::new();

/// Text that is being wrapped to the terminal.
pub struct Page {
    pub(super) text: String,
    pub(super) width: usize,
}

impl Page {
    pub fn new() -> Self {
        Self { text: String::new(), width: Self::width() }
    }

    pub fn width() -> usize {
        let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let columns = given.or_else(|| Some(usize::from(terminal_size::terminal_size()?.0.0)));
        columns.map_or(100, |columns: usize| columns.clamp(40, 110) - 1)
    }

    pub fn finish(self) -> String {
        self.text.replace('\u{a0}', " ")
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.hanging("", style, text);
    }

    /// Wraps `text` to the right of `lead`.
    pub fn hanging(&mut self, lead: &str, style: Style, text: &str) {
        let indent = display_width(lead).min(self.width / 2);
        let text = printable(text);
        let options = textwrap::Options::new(self.width - indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let lead = if index == 0 { lead.to_owned() } else { " ".repeat(indent) };
            self.text += format!("{lead}{style}{line}{style:#}").trim_end();
            self.blank();
        }
    }

    /// Rows of a term and its text, with the texts lined up.
    pub fn terms(&mut self, rows: &[(String, String)]) {
        let widest = rows
            .iter()
            .map(|(term, _)| display_width(term))
            .filter(|&width| width < self.width / 2 - 4)
            .max()
            .unwrap_or(0);
        for (term, text) in rows {
            if display_width(term) > widest {
                self.hanging("  ", PLAIN, term);
                self.hanging(&" ".repeat(widest + 4), PLAIN, text);
            } else {
                self.hanging(&format!("  {}  ", padded(term, widest)), PLAIN, text);
            }
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.blank();
        self.line(BOLD, text);
    }

    pub(super) fn more(&mut self, left_out: usize) {
        if left_out > 0 {
            self.hanging("  ", DIM, &format!("and {} more in the report", count(left_out as u64)));
        }
    }
}

pub(super) fn padded(text: &str, width: usize) -> String {
    printable(text) + &" ".repeat(width.saturating_sub(display_width(text)))
}
