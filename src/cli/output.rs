//! Results go to standard output, and everything else to standard error.

use std::io::{ErrorKind, Write};
use std::sync::Once;

use annotate_snippets::Renderer;
use anstyle::AnsiColor;
use itertools::Itertools;

use super::windows::{self, code_page};
use crate::base::error::{Error, Result};
use crate::render::terminal::Page;
use crate::{Markup, Report, TextOptions};

pub fn print(text: &str) -> Result<()> {
    print_in(None, text)
}

pub fn print_in(markup: Option<Markup>, text: &str) -> Result<()> {
    static ADVISED: Once = Once::new();
    if !windows::is_piped_through_code_page() {
        return write(text);
    }
    let text = code_page::in_ascii(text, markup);
    if !text.is_ascii() {
        ADVISED.call_once(|| warn(code_page::ADVICE));
    }
    write(&text)
}

fn write(text: &str) -> Result<()> {
    match anstream::stdout().lock().write_all(text.as_bytes()) {
        // A reader such as `head` has all that it wants. The work still has to be finished.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Text that fits the terminal. Its colours are dropped later, where they would not show.
pub fn text_options() -> TextOptions {
    let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let columns = given.or_else(|| Some(usize::from(terminal_size::terminal_size()?.0.0)));
    let usual = TextOptions::default();
    let width = columns.map_or(usual.width, |columns: usize| columns.clamp(40, 110) - 1);
    TextOptions { width, has_colours: true, ..usual }
}

pub fn warnings(report: &Report) {
    for text in report.warnings().into_iter().map(|warning| &warning.text).unique() {
        warn(text);
    }
}

pub fn warn(text: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    let mut page = Page::new(text_options());
    page.hanging(&format!("{style}warning{style:#}: "), anstyle::Style::new(), text);
    complain(&page.finish());
}

pub fn error(error: &Error) {
    for warning in error.warnings() {
        warn(&warning.text);
    }
    complain(&(error.render(&Renderer::styled().term_width(text_options().width.max(60))) + "\n"));
}

pub fn complain(text: &str) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
