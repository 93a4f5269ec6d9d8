//! A progress bar that appears on a terminal once a run has taken a while.

use std::fmt::Write;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::Progress;
use crate::base::number::count;
use crate::render::printable;

const PATIENCE: Duration = Duration::from_millis(700);

pub struct Bar {
    bar: ProgressBar,
    started: Instant,
    shown: Once,
}

impl Bar {
    pub fn new() -> Self {
        let rate = |state: &ProgressState, out: &mut dyn Write| {
            let _ = write!(out, "{} a second", count(state.per_sec() as u64 / 1000 * 1000));
        };
        let style = ProgressStyle::with_template(
            "{msg:.24!} [{wide_bar}] {percent}% of {human_len}, {rate}, {eta} left",
        );
        let style =
            style.expect("the template is valid").with_key("rate", rate).progress_chars("=> ");
        Self {
            bar: ProgressBar::hidden().with_style(style),
            started: Instant::now(),
            shown: Once::new(),
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Bar {
    fn aim(&self, title: &str, done: u64, total: u64) {
        if done == 0 {
            self.bar.reset();
        }
        self.bar.set_length(total);
        self.bar.set_message(printable(title));
    }

    fn advance(&self, samples: u64) {
        if self.started.elapsed() > PATIENCE {
            // This target draws nothing unless it is a terminal.
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(samples);
    }
}
