//! The workbench: a page for people who do not program, and the host that it calls.
//!
//! The page in `page` holds no statistics and no report of its own. It sends a [`Call`], and shows
//! what `render` has drawn. Only `server` knows of HTTP or of the disk, and only `site` of WebAssembly.

mod edit;
mod export;
mod folders;
mod gallery;
pub mod link;
mod outline;
mod run;
#[cfg(feature = "cli")]
pub mod server;
#[cfg(feature = "site")]
mod site;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::stack;
use crate::files::{Files, Memory, Overlay, folder, read_text};
use crate::task::Input;
use crate::{Engine, Progress, games, scenario};
use edit::Edit;
use export::{Export, Saved};
use run::Run;

/// All that the page can ask, wherever the engine runs.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    /// Do a task, and give its findings with their drawing.
    Run(Box<Run>),
    /// Make a file or a markup of findings that `Run` gave. The host keeps none of them.
    Export { findings: String, saved: Option<Saved>, link: Option<String>, what: Export },
    /// Change a scenario's text, and say what it then holds.
    Edit { text: String, edits: Vec<Edit> },
    /// Read a scenario's file as text.
    Open { file: Given },
    /// Say which model's samples a file holds, if it is a save.
    Recognise { file: Given },
    /// Unpack the fragment of a link.
    Follow { fragment: String },
    /// List what there is to start from.
    Gallery,
    /// Draw the picture for one of those.
    Sketch { scenario: Input },
    /// Give a number that changes when any of these files or mods does.
    Stamp { paths: Vec<PathBuf> },
}

/// A dropped file that a call may read. Each call lists its own, since two scenarios may each have come
/// with a `dice.csv`. Of two with one name, the later counts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Given {
    /// What the task calls it.
    name: PathBuf,
    /// What the host keeps it under.
    key: PathBuf,
}

/// The page, while it waits for an answer.
pub trait Listener: Progress {
    /// Passes on something other than progress, such as a rough answer.
    fn tell(&self, event: Value);
}

pub struct Workbench {
    engine: Engine,
    dropped: Memory,
    others: Arc<dyn Files>,
}

impl Workbench {
    /// The files that were `dropped` on the page lie under their keys.
    pub fn new(dropped: Memory, others: Arc<dyn Files>) -> Self {
        Self { engine: Engine::new().reading(Arc::clone(&others)), dropped, others }
    }

    pub fn answer(&self, call: Call, page: &dyn Listener) -> Result<Value> {
        stack::with_room(|| match call {
            Call::Run(run) => {
                let files = self.files_with(&run.files);
                run.answer(&self.engine.reading(Arc::clone(&files)), &*files, page)
            }
            Call::Export { findings, saved, link, what } => {
                export::make(&findings, saved.as_ref(), link.as_deref(), &what)
            }
            Call::Edit { text, edits } => {
                let text = edits.iter().try_fold(text, |text, edit| edit.apply(&text))?;
                Ok(json!({ "outline": outline::of(&text), "text": text }))
            }
            Call::Open { file } => {
                let files = self.files_with(std::slice::from_ref(&file));
                let source = read_text(&*files, &file.name, scenario::MOST_MEGABYTES)?;
                Ok(json!({ "text": source.text }))
            }
            Call::Recognise { file } => {
                let files = self.files_with(std::slice::from_ref(&file));
                let format = games::save_format(&*files, &file.name)?;
                Ok(json!({ "model": format.map(|format| format.model.name) }))
            }
            Call::Follow { fragment } => Ok(link::follow(&fragment)?.for_page()),
            Call::Gallery => gallery::of(&self.engine),
            Call::Sketch { scenario } => Ok(json!({ "svg": self.engine.sketch(scenario, page)? })),
            Call::Stamp { paths } => {
                let mut stamp = DefaultHasher::new();
                for path in paths {
                    folder::stamps(&*self.others, &path, "xml").hash(&mut stamp);
                }
                Ok(json!({ "stamp": stamp.finish().to_string() }))
            }
        })
    }

    fn files_with(&self, given: &[Given]) -> Arc<dyn Files> {
        let above = self.dropped.renamed(given.iter().map(|own| (&*own.key, &*own.name)));
        Arc::new(Overlay { above, below: Arc::clone(&self.others) })
    }
}

/// The event that ends every answer.
fn last_event(outcome: Result<Value>) -> Value {
    outcome.map_or_else(|error| json!({ "failed": error }), |own| json!({ "done": own }))
}

/// What the page is told of a panic.
fn own_fault() -> Error {
    Error::new("oddsmith has run into a fault of its own")
        .help("please report it, with the scenario's text and what its window says")
}
