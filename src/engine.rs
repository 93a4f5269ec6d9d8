//! The one way into oddsmith for any host: a [`Task`] goes in, and a [`Report`] comes out.

mod inputs;
#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
mod live;
mod report;
mod session;
pub mod task;

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

pub use report::Report;

use crate::base::error::Result;
use crate::base::progress::{Latched, Progress};
use crate::base::stack;
use crate::base::threads::Threads;
use crate::files::{Disk, Files};
use crate::findings::{Detail, ModelInfo};
use crate::model::{GameCache, GameLoader};
use crate::sampler::Sampler;
pub(crate) use crate::sampler::Sharing;
use crate::scenario::Scenario;
use session::Session;
use task::Task;

/// Runs tasks. It reads only through its [`Files`], and writes nothing.
///
/// ```
/// use oddsmith::task::{Input, Run, Task};
/// use oddsmith::{Engine, Memory};
///
/// let files = Memory::new();
/// files.insert("huts.toml", "model = 'civ4.goody'\n[[chart]]\nof = 'gold'");
/// let engine = Engine::new().with_files(files).with_threads(2);
///
/// let mut run = Run::new([Input::file("huts.toml")]);
/// run.options.samples = Some(10_000);
/// run.options.seed = Some(7);
/// let report = engine.run(&Task::Run(run))?;
///
/// let names: Vec<String> = report.files().into_iter().map(|file| file.name).collect();
/// assert_eq!(names, ["index.html", "gold.png", "gold.svg", "gold.csv", "report.json"]);
/// # Ok::<(), oddsmith::Error>(())
/// ```
///
/// Keep one engine for many tasks, since it keeps the games that it has loaded. It loads one again
/// when any of its files has changed. Several threads can run tasks on it at once, and none waits
/// for another's to end.
pub struct Engine {
    files: Arc<dyn Files>,
    games: Arc<GameCache>,
    threads: Option<usize>,
    /// The pools that no task is using. A task keeps its pool busy, so each needs one of its own.
    idle: Arc<Mutex<Vec<Threads>>>,
}

/// How a host takes part in a task while it runs. The default takes none.
///
/// ```
/// use std::sync::atomic::{AtomicU64, Ordering};
///
/// use oddsmith::task::{Ask, Input, Task};
/// use oddsmith::{Engine, ErrorKind, Hooks, Progress};
///
/// struct Impatient(AtomicU64);
///
/// impl Progress for Impatient {
///     fn advance(&self, samples: u64) {
///         self.0.fetch_add(samples, Ordering::Relaxed);
///     }
///
///     fn is_cancelled(&self) -> bool {
///         self.0.load(Ordering::Relaxed) > 1_000_000
///     }
/// }
///
/// let mut ask = Ask::new(Input::model("civ4.goody"), ["mean(gold)"]);
/// ask.options.samples = Some(1_000_000_000_000);
/// let progress = Impatient(AtomicU64::new(0));
/// let error = Engine::new().run_with(&Task::Ask(ask), Hooks::new().progress(&progress)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Cancelled);
/// ```
#[derive(Default)]
pub struct Hooks<'a> {
    progress: Option<&'a dyn Progress>,
    each_scenario: Option<EachScenario<'a>>,
    rows: Option<&'a mut (dyn Write + Send)>,
    sharing: Option<&'a Sharing<'a>>,
}

type EachScenario<'a> = Box<dyn FnMut(&mut Report) -> Result<()> + 'a>;

impl<'a> Hooks<'a> {
    /// Starts with no hooks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Follows the task's progress, and may cancel it.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Takes the report of each scenario as soon as that is done. What the hook notes in it stays in
    /// the whole task's report, and an error ends the task.
    pub fn each_scenario(self, hook: impl FnMut(&mut Report) -> Result<()> + 'a) -> Self {
        Self { each_scenario: Some(Box::new(hook)), ..self }
    }

    /// Takes the rows of [`Task::Sample`] as they come, so that they need not fit in memory.
    pub fn rows(self, out: &'a mut (dyn Write + Send)) -> Self {
        Self { rows: Some(out), ..self }
    }

    #[cfg(feature = "workbench")]
    pub(crate) fn sharing(self, sharing: Option<&'a Sharing<'a>>) -> Self {
        Self { sharing, ..self }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine that reads the disk, and gives each task a thread for each core.
    pub fn new() -> Self {
        Self { files: Arc::new(Disk), games: Arc::default(), threads: None, idle: Arc::default() }
    }

    /// Reads these files in place of the disk.
    pub fn with_files(self, files: impl Files + 'static) -> Self {
        Self { files: Arc::new(files), games: Arc::default(), ..self }
    }

    /// Gives each task so many threads, from 1 to 1,024. That changes its speed, and never a result.
    ///
    /// Without the feature `threads`, all work is done on the calling thread.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), idle: Arc::default(), ..self }
    }

    /// Does a task. One that comes out badly, as when a claim is refuted, still gives a report.
    pub fn run(&self, task: &Task) -> Result<Report> {
        self.run_with(task, Hooks::new())
    }

    /// Does a task that the host follows, or may cancel.
    pub fn run_with(&self, task: &Task, hooks: Hooks) -> Result<Report> {
        self.in_session(hooks, |session| session.run(task))
    }

    /// Describes every model, with its request keys and columns.
    ///
    /// ```
    /// let models = oddsmith::Engine::new().models()?;
    /// let huts = models.iter().find(|model| model.name == "civ4.goody").unwrap();
    /// let difficulty = huts.request.iter().find(|key| key.name == "difficulty").unwrap();
    /// assert_eq!(difficulty.default, Some("noble".into()));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn models(&self) -> Result<Vec<ModelInfo>> {
        self.in_session(Hooks::new(), |session| session.all_models(&Detail::Overview))
    }

    /// Reads the scenarios of a task and lays its options over them, but samples nothing.
    pub fn scenarios(&self, task: &Task) -> Result<Vec<Scenario>> {
        stack::with_room(|| inputs::scenarios(&*self.files, task))
    }

    /// Whether a file on the disk holds what a task would write, or the start of that. The task's seed
    /// and its scenario's own are both tried.
    #[cfg(feature = "cli")]
    pub(crate) fn is_export(
        &self,
        task: &task::Sample,
        path: &std::path::Path,
        hooks: Hooks,
    ) -> Result<bool> {
        self.in_session(hooks, |session| session.is_export(task, path))
    }

    fn in_session<T>(&self, hooks: Hooks, work: impl FnOnce(Session) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let threads = spare.map_or_else(|| Threads::new(self.threads), Ok)?;
        let latched = Latched::new(hooks.progress.unwrap_or(&()));
        let loader =
            GameLoader::new(Arc::clone(&self.games), Arc::clone(&self.files), threads.clone());
        let sampler = Sampler::new(threads.clone(), &latched).taking_part(hooks.sharing);
        let outcome = stack::with_room(|| work(Session::new(&loader, &sampler, hooks)));
        idle().push(threads);
        // A study may pass over a step that fails, so a cancelled one can end with a report that lacks
        // something.
        latched.require_never_cancelled()?;
        outcome
    }
}

impl Scenario {
    /// Samples on every core and reports the results. It writes no files.
    pub fn run(&self) -> Result<Report> {
        Engine::new().in_session(Hooks::new(), |session| session.run_one(self))
    }
}
