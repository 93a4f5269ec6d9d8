//! A document as text for a terminal.

mod page;
mod pivot;

use anstyle::AnsiColor;
use textwrap::core::display_width;

pub use page::Page;

use super::document::{Bar, Corrected, Document, Form, Grounds, Line, Part};
use super::wording::{Card, Remark, RemarkKind, printable, printable_lines};
use crate::base::verdict::Verdict;
use page::{BOLD, DIM, PLAIN, padded};

/// How [`Report::to_text`](crate::Report::to_text) writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextOptions {
    /// The columns to wrap at: 100 by default, and no fewer than 39.
    pub width: usize,
    /// Whether to mark it with a terminal's codes for colours. It is not by default.
    pub has_colours: bool,
    /// How many changes of each kind a comparison lists: 40 by default.
    pub most_changes: usize,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self { width: 100, has_colours: false, most_changes: 40 }
    }
}

pub fn write(document: &Document, options: TextOptions) -> String {
    let mut page = Page::new(options);
    let none = Grounds::default();
    let grounds = document.grounds.as_ref().unwrap_or(&none);
    match document.form {
        Form::Report => {
            page.line(BOLD, &document.title);
            page.small_print(&grounds.overview_in_full);
            // The end of a long text is what stays on the screen, so the conclusions come last.
            page.parts(document.details_first());
            page.certainty(grounds);
        }
        Form::Verdicts => {
            page.line(BOLD, &document.title);
            page.small_print(&grounds.overview_in_full);
            page.parts(
                document
                    .parts()
                    .filter(|part| matches!(part, Part::Claims(_) | Part::Corrected(_))),
            );
            page.small_print(grounds.doubt.iter().chain(&grounds.assumptions));
            page.blank();
        }
        Form::Answer => {
            page.parts(document.parts());
            page.blank();
            page.small_print(&grounds.overview_in_full);
            page.certainty(grounds);
        }
        Form::Listing => {
            if !document.title.is_empty() {
                page.line(BOLD, &document.title);
            }
            for part in document.parts() {
                if matches!(part, Part::Text(_)) {
                    page.blank();
                }
                page.parts([part]);
            }
        }
    }
    page.finish()
}

impl Page {
    fn small_print<'a>(&mut self, lines: impl IntoIterator<Item = &'a String>) {
        for line in lines {
            self.line(DIM, line);
        }
    }

    /// How sure the intervals are, and what they take for granted.
    fn certainty(&mut self, grounds: &Grounds) {
        if let Some(confidence) = &grounds.confidence {
            self.blank();
            self.small_print(
                [confidence].into_iter().chain(&grounds.doubt).chain(&grounds.assumptions),
            );
        }
    }

    fn parts<'a>(&mut self, parts: impl IntoIterator<Item = &'a Part<'a>>) {
        for part in parts {
            match part {
                Part::Heading { text, lead } => {
                    self.heading(text);
                    if let Some(lead) = lead {
                        self.line(PLAIN, lead);
                    }
                }
                Part::Text(text) => self.line(PLAIN, text),
                Part::List(items) => items.iter().for_each(|item| self.hanging("  ", PLAIN, item)),
                Part::Claims(claims) => claims.iter().for_each(|claim| self.claim(&claim.card)),
                Part::Corrected(corrected) => self.corrected(corrected),
                Part::Exhibit(exhibit) => exhibit.brief().iter().for_each(|line| self.brief(line)),
            }
        }
    }

    fn brief(&mut self, line: &Line) {
        match line {
            Line::Heading(text) => self.heading(text),
            Line::Text(text) => self.hanging("  ", PLAIN, text),
            Line::Note(text) => self.hanging("  ", DIM, text),
            Line::Blank => self.blank(),
            Line::Item(head, text) => {
                if !head.is_empty() {
                    self.hanging("  ", PLAIN, head);
                }
                self.hanging(if head.is_empty() { "  " } else { "    " }, PLAIN, text);
            }
            Line::Terms(rows) => self.terms(rows),
            Line::Ranked(rows) => {
                let (listed, rest) = rows.split_at(rows.len().min(self.options.most_changes));
                self.terms(listed);
                self.more(rest.len());
            }
            Line::More(left_out) => self.more(*left_out),
            Line::Bars(bars) => self.bars(bars),
            Line::SideBySide(pivot) => self.pivot(pivot),
        }
    }

    fn bars(&mut self, bars: &[Bar]) {
        let names = bars.iter().map(|bar| display_width(&bar.name)).max().unwrap_or(0);
        let texts = bars.iter().map(|bar| bar.text.len()).max().unwrap_or(0);
        let tallest = bars.iter().map(|bar| bar.share).fold(0.0, f64::max);
        let room = self.options.width.saturating_sub(names + texts + 7).min(40) as f64;
        let blue = self.styled(AnsiColor::Blue.on_default());
        for Bar { name, share, text } in bars {
            let halves = (share / tallest * room * 2.0).round() as usize;
            let bar = "█".repeat(halves / 2) + &"▌".repeat(halves % 2);
            self.text +=
                &format!("  {}  {text:>texts$} {blue}{bar}{blue:#}\n", padded(name, names));
        }
    }

    /// The summary and the table are not wrapped or indented, so that they can be copied.
    fn corrected(&mut self, Corrected { title, summary, table, .. }: &Corrected) {
        self.heading(title);
        self.text += &(printable_lines(&table.corrected) + "\n");
        self.heading("Edit summary");
        self.text += &format!("{}\n\n", printable(summary));
    }

    fn claim(&mut self, card: &Card) {
        let colour = match card.verdict {
            Verdict::Supported => AnsiColor::Green,
            Verdict::Refuted => AnsiColor::Red,
            Verdict::Inconclusive => AnsiColor::Yellow,
        };
        let style = self.styled(colour.on_default().bold());
        self.hanging(
            &format!("  {style}{:<12}{style:#}  ", card.verdict.word()),
            PLAIN,
            &card.says,
        );
        let under = " ".repeat(16);
        self.hanging(&under, DIM, &card.measure);
        self.hanging(&format!("{under}claimed:  "), PLAIN, &card.claimed);
        let measured = format!("{} ({})", card.estimate, card.uncertainty);
        self.hanging(&format!("{under}measured: "), PLAIN, &measured);
        if let Some(kind) = card.kind {
            self.hanging(&format!("{under}it "), PLAIN, kind.phrase());
        }
        for Remark { kind, text } in &card.remarks {
            match kind {
                RemarkKind::Note | RemarkKind::Source => {}
                RemarkKind::Advice => self.hanging(&under, PLAIN, text),
                _ => self.hanging(
                    &under,
                    PLAIN,
                    &format!("{}: {text}", kind.to_string().to_lowercase()),
                ),
            }
        }
        if !card.is_as_expected {
            self.hanging(
                &under,
                BOLD,
                &format!("UNEXPECTED: `expect` is \"{}\"", card.expect.word()),
            );
        }
    }
}
