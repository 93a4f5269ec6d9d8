//! The workbench: a page for people who do not program, and the host that it calls.
//!
//! The page in `page` holds no statistics and no report of its own. It sends a [`Call`], and shows
//! what `render` has drawn. Only `server` knows of HTTP or of the disk.

mod edit;
mod export;
mod gallery;
mod outline;
pub mod server;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::stack;
use crate::files::{Files, Memory, Overlay, folder, read_text};
use crate::render::Stage;
use crate::scenario;
use crate::task::{Input, Task};
use crate::{Engine, Hooks, Progress, ReportFile};
use edit::Edit;
use export::{Export, Saved};

/// The rows of `sample` go to the page in one piece.
const MOST_MEGABYTES_OF_ROWS: usize = 64;

/// All that the page can ask, wherever the engine runs.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    /// Do a task, and give its findings with their drawing.
    Run {
        task: Box<Task>,
        saved: Option<Saved>,
        #[serde(default)]
        files: Vec<Given>,
    },
    /// Make a file or a markup of findings that `Run` gave. The host keeps none of them.
    Export { findings: String, saved: Option<Saved>, what: Export },
    /// Change a scenario's text, and say what it then holds.
    Edit { text: String, edits: Vec<Edit> },
    /// Read a scenario's file as text.
    Open { file: Given },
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

    /// `rough` is given the drawing of each rough answer on the way.
    pub fn answer(
        &self,
        call: Call,
        progress: &dyn Progress,
        rough: &dyn Fn(String),
    ) -> Result<Value> {
        stack::with_room(|| match call {
            Call::Run { task, saved, files } => {
                let engine = self.engine.reading(self.files_with(&files));
                for report in engine.rough_answers(&task, progress) {
                    rough(report.to_article(Stage::Rough));
                }
                run(&engine, &task, saved.as_ref(), progress)
            }
            Call::Export { findings, saved, what } => {
                export::make(&findings, saved.as_ref(), &what)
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
            Call::Gallery => gallery::of(&self.engine),
            Call::Sketch { scenario } => {
                Ok(json!({ "svg": self.engine.sketch(scenario, progress)? }))
            }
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

fn run(
    engine: &Engine,
    task: &Task,
    saved: Option<&Saved>,
    progress: &dyn Progress,
) -> Result<Value> {
    let hooks = Hooks::new().progress(progress);
    if let Task::Sample(sample) = task {
        let room = MOST_MEGABYTES_OF_ROWS << 20;
        let mut rows = Cursor::new(vec![0; room].into_boxed_slice());
        let outcome = engine.run_with(task, hooks.rows(&mut rows));
        let length = rows.position() as usize;
        if length == room {
            let limit = MOST_MEGABYTES_OF_ROWS;
            return Err(Error::limit(format!("the samples are over the limit of {limit} MB"))
                .help("ask for fewer, or use `oddsmith sample` in a terminal"));
        }
        let name = format!("samples.{}", sample.format.extension());
        let file = ReportFile::new(name, &rows.get_ref()[..length]);
        return outcome.map(|_| json!({ "file": export::encoded(&file) }));
    }
    let mut report = engine.run_with(task, hooks)?;
    if let Some(saved) = saved {
        saved.note_in(&mut report);
    }
    Ok(json!({
        "findings": serde_json::to_string(&report).expect("every map has names for keys"),
        "html": report.to_article(Stage::Final),
        "patch": report.patch().map(|(_, patch)| patch),
    }))
}
