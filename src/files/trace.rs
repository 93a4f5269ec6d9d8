//! Recording what a piece of work learns from files, so as to tell later whether it would go the same way.
//!
//! The work may depend on a file that is absent as much as on one that it reads. So every question
//! is recorded with its answer, and the work needs to declare nothing.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{FileEntry, Files};

/// All that a piece of work was told. If a file changed under the work, the trace has two answers
/// to one question, and never holds again.
#[derive(Default)]
pub struct Trace {
    answers: HashSet<(PathBuf, Answer)>,
    /// The sizes of the files that were opened, added up.
    pub bytes_read: u64,
}

/// What was said of a path. `None` stands for any error.
#[derive(PartialEq, Eq, Hash)]
enum Answer {
    Entry(Option<FileEntry>),
    List(Option<Vec<PathBuf>>),
    RealPath(Option<PathBuf>),
    /// A file can become readable without changing, as when another program lets go of it.
    CannotOpen,
}

impl Answer {
    fn of_list(paths: &io::Result<Vec<PathBuf>>) -> Self {
        let mut paths = paths.as_ref().ok().cloned();
        if let Some(paths) = &mut paths {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        }
        Self::List(paths)
    }
}

impl Trace {
    /// Runs `work` on files that record what it asks.
    pub fn record<T>(files: &dyn Files, work: impl FnOnce(&dyn Files) -> T) -> (T, Self) {
        let recorder = Recorder { files, trace: Mutex::default() };
        let outcome = work(&recorder);
        (outcome, recorder.trace.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the files still give every answer. No file is read for that.
    pub fn holds(&self, files: &dyn Files) -> bool {
        self.answers.iter().all(|(path, answer)| match answer {
            Answer::Entry(entry) => files.entry(path) == *entry,
            Answer::List(_) => Answer::of_list(&files.list(path)) == *answer,
            Answer::RealPath(real) => files.real_path(path).ok() == *real,
            Answer::CannotOpen => files.open(path).is_err(),
        })
    }
}

struct Recorder<'a> {
    files: &'a dyn Files,
    trace: Mutex<Trace>,
}

impl Recorder<'_> {
    fn update(&self, change: impl FnOnce(&mut Trace)) {
        change(&mut self.trace.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn note(&self, path: &Path, answer: Answer) {
        self.update(|trace| _ = trace.answers.insert((path.to_path_buf(), answer)));
    }
}

impl Files for Recorder<'_> {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        let entry = self.files.entry(path);
        self.note(path, Answer::Entry(entry));
        entry
    }

    /// The version is taken first. Taken afterwards, it could vouch for an edit that was not read.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if let Some(FileEntry::File { size, .. }) = self.entry(path) {
            self.update(|trace| trace.bytes_read = trace.bytes_read.saturating_add(size));
        }
        self.files.open(path).inspect_err(|_| self.note(path, Answer::CannotOpen))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let paths = self.files.list(folder);
        self.note(folder, Answer::of_list(&paths));
        paths
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.files.real_path(path);
        self.note(path, Answer::RealPath(real.as_ref().ok().cloned()));
        real
    }
}
