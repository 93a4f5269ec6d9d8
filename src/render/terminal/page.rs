//! Text that is wrapped and lined up for a terminal.

use anstyle::Style;
use textwrap::core::display_width;

use super::TextOptions;
use crate::base::number::count;
use crate::render::printable;

const LEAST_WIDTH: usize = 39;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const PLAIN: Style = Style::new();

/// Text that is being wrapped to the terminal.
pub struct Page {
    pub(super) text: String,
    pub(super) options: TextOptions,
}

impl Page {
    pub fn new(options: TextOptions) -> Self {
        let options = TextOptions { width: options.width.max(LEAST_WIDTH), ..options };
        Self { text: String::new(), options }
    }

    /// The style, or none if the text is to have no colours.
    pub(super) fn styled(&self, style: Style) -> Style {
        if self.options.has_colours { style } else { PLAIN }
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
        let indent = display_width(lead).min(self.options.width / 2);
        let style = self.styled(style);
        let text = printable(text);
        let options = textwrap::Options::new(self.options.width - indent)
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
            .filter(|&width| width < self.options.width / 2 - 4)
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
        if !self.text.is_empty() {
            self.blank();
        }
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
