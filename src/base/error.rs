//! The one error type: what is wrong, where, and what to do about it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::source::Place;
use super::warning::Warning;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a task gave no report: bad input, a file that could not be read or written, or a cancellation.
///
/// It displays as a message for the user, with the file, line and offending text where it has them.
/// It serialises as its parts, for a host that draws them itself.
///
/// ```
/// let error = oddsmith::Scenario::from_toml("model = 'custom'\nseeed = 2").unwrap_err();
/// assert_eq!(error.kind(), oddsmith::ErrorKind::UnknownName);
/// assert_eq!(error.advice()[0], "did you mean `seed`?");
///
/// let location = error.location().unwrap();
/// assert_eq!((location.line, location.column, location.span), (2, 1, 17..22));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    /// The scenario that was running, if `place` is not in it.
    file: Option<String>,
    help: Vec<String>,
    warnings: Vec<Warning>,
    /// The name that an expression took for a column, if there is none of that name.
    unknown_column: Option<String>,
    /// The file or folder that it was not allowed to read or write.
    denied: Option<PathBuf>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name means nothing here, although it may in a variant.
    UnknownName,
    /// A request gives a key that the rest of it leaves unused.
    UnusedKey,
    /// The task goes past one of oddsmith's own limits, or past the memory that is free.
    Limit,
    /// A file could not be read or written.
    File,
    /// [`Progress::is_cancelled`](crate::Progress::is_cancelled) said to stop.
    Cancelled,
    /// Any other fault in the task, the scenario or the files that they name.
    Invalid,
}

/// The text that an [`Error`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or for text that stands in no file a name such as `command line`.
    pub source: String,
    /// The line where it starts. The first is 1.
    pub line: usize,
    /// The character in that line where it starts. The first is 1.
    pub column: usize,
    /// Its bytes in the source's text, as UTF-8 with no byte-order mark.
    pub span: Range<usize>,
}

impl Error {
    /// Its class. Decide by this, since the wording of a message may change between versions.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place or the advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What the user could do about it.
    pub fn advice(&self) -> &[String] {
        &self.0.help
    }

    /// The offending text, if the fault lies in one place.
    pub fn location(&self) -> Option<Location> {
        let place = self.0.place.as_ref()?;
        Some(Location {
            source: place.source.name.clone(),
            line: place.line(),
            column: place.column(),
            span: place.span.clone(),
        })
    }

    /// The warnings that came before it. One of them is often its cause.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            place: None,
            file: None,
            help: Vec::new(),
            warnings: Vec::new(),
            unknown_column: None,
            denied: None,
        }))
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    /// Going past one of our own limits is never passed over as a mod's fault.
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Limit, message)
    }

    pub(crate) fn unknown_name(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::UnknownName, message)
    }

    pub(crate) fn of_unused_key(mut self) -> Self {
        self.0.kind = ErrorKind::UnusedKey;
        self
    }

    pub(crate) fn cancelled() -> Self {
        Self::of_kind(ErrorKind::Cancelled, "the task was cancelled")
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.0.kind == ErrorKind::Limit
    }

    /// A file that we may not read says nothing against the mod that has it.
    pub(crate) fn is_denied(&self) -> bool {
        self.0.denied.is_some()
    }

    pub(crate) fn is_unknown_name(&self) -> bool {
        self.0.kind == ErrorKind::UnknownName
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.kind == ErrorKind::Cancelled
    }

    /// Notes that the unknown name was looked for among the columns.
    pub(crate) fn about_column(mut self, name: &str) -> Self {
        self.0.unknown_column = self.is_unknown_name().then(|| name.to_owned());
        self
    }

    pub(crate) fn unknown_column(&self) -> Option<&str> {
        self.0.unknown_column.as_deref()
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let is_denied = cause.kind() == io::ErrorKind::PermissionDenied;
        let cause = match cause.kind() {
            io::ErrorKind::NotFound => "it does not exist".to_owned(),
            _ => cause.to_string(),
        };
        let message = format!("cannot {verb} {}: {cause}", path.display());
        let mut error = Self::of_kind(ErrorKind::File, message);
        error.0.denied = is_denied.then(|| path.to_path_buf());
        error
    }

    /// Points at `place`, unless the error already points somewhere more exact.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    pub(crate) fn moved_to(mut self, place: &Place) -> Self {
        self.0.place = Some(place.clone());
        self
    }

    /// Names the file that was being worked on, unless the error already points into it.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        let name = path.display().to_string();
        self.0.file =
            self.0.place.as_ref().is_none_or(|place| place.source.name != name).then_some(name);
        self
    }

    pub(crate) fn help(mut self, advice: impl Into<String>) -> Self {
        self.0.help.push(advice.into());
        self
    }

    /// Carries the warnings that came before it, since one of them is often its cause.
    pub(crate) fn after(mut self, warnings: &[Warning]) -> Self {
        self.0.warnings = warnings.to_vec();
        self
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.0.message));
        if let Some(Place { source, span }) = &self.0.place {
            let snippet = Snippet::source(&source.text).path(&source.name);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())));
        }
        let help = self.0.help.iter().map(|advice| Level::HELP.message(advice));
        let file =
            self.0.file.iter().map(|file| Level::NOTE.message(format!("while running {file}")));
        renderer.render(&[group.elements(help.chain(file))])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut parts = out.serialize_struct("Error", 6)?;
        parts.serialize_field("kind", &self.kind())?;
        parts.serialize_field("message", self.message())?;
        parts.serialize_field("location", &self.location())?;
        parts.serialize_field("advice", self.advice())?;
        parts.serialize_field("warnings", self.warnings())?;
        match &self.0.denied {
            Some(path) => parts.serialize_field("denied", &path.to_string_lossy())?,
            None => parts.skip_field("denied")?,
        }
        parts.end()
    }
}
