//! Results go to standard output, and everything else to standard error.

use std::io::{ErrorKind, Write};

use annotate_snippets::Renderer;
use anstyle::AnsiColor;

use crate::error::{Error, Result};
use crate::report::terminal::Page;

pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().lock().write_all(text.as_bytes()) {
        // A reader such as `head` has all that it wants. The work still has to be finished.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn warn(text: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    let mut page = Page::new();
    page.hanging(&format!("{style}warning{style:#}: "), anstyle::Style::new(), text);
    complain(&page.finish());
}

pub fn error(error: &Error) {
    error.warnings().iter().for_each(|warning| warn(warning));
    complain(&(error.render(&Renderer::styled().term_width(Page::width().max(60))) + "\n"));
}

pub fn complain(text: &str) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
