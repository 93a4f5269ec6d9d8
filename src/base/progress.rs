//! Following a long task, and stopping it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Error, Result};

/// Is told how a task is getting on, and may cancel it. Any of the task's threads may call it.
pub trait Progress: Sync {
    /// A stage called `title` is heading for `total` samples, of which `done` are in hand.
    ///
    /// A task can have many stages, and does not know how many beforehand. An enumeration
    /// cannot tell how much is left, so its `total` is zero.
    fn aim(&self, _title: &str, _done: u64, _total: u64) {}

    /// So many more samples are in hand.
    fn advance(&self, _samples: u64) {}

    /// Whether to stop. It is asked many times a second, and the task then fails with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Follows nothing, and never cancels.
impl Progress for () {}

impl dyn Progress + '_ {
    /// Fails if the task has been cancelled.
    pub(crate) fn checkpoint(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}

/// A host's progress that stays cancelled once it has said so.
pub struct Latched<'a> {
    host: &'a dyn Progress,
    was_cancelled: AtomicBool,
}

impl<'a> Latched<'a> {
    pub fn new(host: &'a dyn Progress) -> Self {
        Self { host, was_cancelled: AtomicBool::new(false) }
    }

    pub fn require_never_cancelled(&self) -> Result<()> {
        if self.was_cancelled.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }
}

impl Progress for Latched<'_> {
    fn aim(&self, title: &str, done: u64, total: u64) {
        self.host.aim(title, done, total);
    }

    fn advance(&self, samples: u64) {
        self.host.advance(samples);
    }

    fn is_cancelled(&self) -> bool {
        if self.host.is_cancelled() {
            self.was_cancelled.store(true, Ordering::Relaxed);
        }
        self.was_cancelled.load(Ordering::Relaxed)
    }
}
