//! The one error type: what is wrong, where, and what to do about it.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::Place;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or a file that could not be read or written.
///
/// It displays as a message for the user, with the file, line and offending text where it has them.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    place: Option<Place>,
    file: Option<String>,
    help: Vec<String>,
    warnings: Vec<String>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Limit,
    UnknownName,
    Other,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            place: None,
            file: None,
            help: Vec::new(),
            warnings: Vec::new(),
            kind: Kind::Other,
        }))
    }

    /// For going past one of our own limits, which is never passed over as a mod's fault.
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.kind = Kind::Limit;
        error
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.0.kind == Kind::Limit
    }

    /// For a name that does not exist here, although it may in a variant.
    pub(crate) fn unknown_name(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.kind = Kind::UnknownName;
        error
    }

    pub(crate) fn is_unknown_name(&self) -> bool {
        self.0.kind == Kind::UnknownName
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn file(verb: &str, path: &Path, cause: &std::io::Error) -> Self {
        let cause = match cause.kind() {
            ErrorKind::NotFound => "it does not exist".to_owned(),
            _ => cause.to_string(),
        };
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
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
    pub(crate) fn after(mut self, warnings: &[String]) -> Self {
        self.0.warnings = warnings.to_vec();
        self
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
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
