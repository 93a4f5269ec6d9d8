//! What a task gives, in every form that a host may want.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::threads::Threads;
use crate::base::warning::Warning;
use crate::findings::names::{FileNames, slug};
use crate::findings::{Audit, FORMAT, Findings, Found, Reference};
use crate::render::markup::{self, Markup};
use crate::render::terminal::{self, TextOptions};
use crate::render::{self, Json, Publication, ReportFile, Rerun, Scenarios, Stage, ledger};
use crate::study::starters;

/// What a task found: the findings of one or more scenarios, or what `models` and `new` give.
///
/// It serialises as the JSON that the program prints. Findings hold all that is needed to draw them:
///
/// ```
/// use oddsmith::task::{Input, Run, Task};
/// use oddsmith::{Engine, Markup, Report};
///
/// let mut run = Run::new([Input::model("civ4.goody")]);
/// run.options.samples = Some(1_000);
/// let report = Engine::new().run(&Task::Run(run))?;
///
/// let again = Report::from_json(&report.to_json())?;
/// assert_eq!(again.files(), report.files());
/// assert!(again.to_markup(Markup::Wiki).contains("wikitable"));
/// # Ok::<(), oddsmith::Error>(())
/// ```
pub struct Report {
    content: Content,
    scenarios: Vec<Finished>,
    /// Files that the task itself made.
    attached: Vec<ReportFile>,
    /// The threads that paint its charts. Only a part that a hook is handed has the task's.
    threads: Threads,
}

#[derive(Clone)]
enum Content {
    Scenarios,
    /// Scenarios that share one set of pages, with the command that makes those.
    Ledger {
        command: String,
    },
    Reference {
        reference: Reference,
        warnings: Vec<Warning>,
    },
}

/// One scenario's findings, with what the host has noted about them.
#[derive(Deserialize)]
struct Finished {
    #[serde(skip)]
    name: String,
    #[serde(flatten)]
    findings: Findings,
    #[serde(skip)]
    rerun: Rerun,
    #[serde(default, rename = "files")]
    written: Vec<String>,
}

impl Finished {
    fn publication(&self) -> Publication<'_> {
        Publication { findings: &self.findings, rerun: &self.rerun, written: &self.written }
    }

    fn is_as_expected(&self) -> bool {
        self.findings.claims().all(|(_, claim)| claim.is_as_expected())
    }
}

impl Report {
    /// The JSON that `--json` prints and `report.json` holds.
    pub fn to_json(&self) -> String {
        render::json_text(self)
    }

    /// Reads the JSON of a report of scenarios, which then draws the same bytes as the first did.
    ///
    /// The JSON has no commands for its readers, and does not say that it was a ledger's. The JSON of
    /// version 0.1.0 lacks what is needed to draw it, and is refused.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            format: u32,
            scenarios: Vec<Finished>,
            audit: Option<Audit>,
        }

        let mut stored: Stored = serde_json::from_str(json).map_err(|cause| {
            Error::new(format!("this is not the JSON of a report that can be drawn again: {cause}"))
        })?;
        if stored.format != FORMAT {
            return Err(Error::new(format!(
                "this report has format {}, and only {FORMAT} is known",
                stored.format
            )));
        }
        let refusal = |why| Error::new(format!("this report cannot be drawn again, since {why}"));
        for scenario in &mut stored.scenarios {
            if let Found::Audit { audit } = &mut scenario.findings.found {
                **audit = stored.audit.take().ok_or_else(|| refusal("it lacks its `audit`"))?;
            }
            if let Some(fault) = scenario.findings.inconsistency() {
                return Err(refusal(fault));
            } else if !render::has_safe_names(scenario.publication()) {
                return Err(refusal("a `file` in it is not a plain name"));
            }
        }
        Ok(Self { scenarios: stored.scenarios, ..Self::of_scenarios() })
    }

    /// Whether every claim got the verdict that its `expect` names.
    pub fn is_as_expected(&self) -> bool {
        self.scenarios.iter().all(Finished::is_as_expected)
    }

    /// Whether the task came out well. If not, the program exits with 1.
    ///
    /// The type of each task's arguments, in [`task`](crate::task), says when that task fails.
    pub fn is_success(&self) -> bool {
        match self.content {
            Content::Ledger { .. } => self.is_as_expected(),
            _ => self.scenarios.iter().all(|scenario| scenario.findings.is_success()),
        }
    }

    /// What the reader should know. The program prints these to standard error.
    pub fn warnings(&self) -> Vec<&Warning> {
        match &self.content {
            Content::Reference { warnings, .. } => warnings.iter().collect(),
            _ => self.scenarios.iter().flat_map(|scenario| &scenario.findings.warnings).collect(),
        }
    }

    /// The text that the program prints, without its warnings.
    pub fn to_text(&self, options: TextOptions) -> String {
        let write = |document| terminal::write(&document, options);
        match &self.content {
            Content::Scenarios => {
                self.publications().into_iter().map(|own| write(own.document())).join("\n")
            }
            Content::Ledger { .. } => {
                let amiss = self.scenarios.iter().filter(|scenario| !scenario.is_as_expected());
                amiss.map(|scenario| write(render::of_verdicts(scenario.publication()))).collect()
            }
            Content::Reference { reference, .. } => match reference {
                Reference::Starter { scenario: text, .. }
                | Reference::Figures { figures: text } => text.clone(),
                Reference::Schema { schema } => render::json_text(schema),
                _ => render::of_reference(reference).map(write).unwrap_or_default(),
            },
        }
    }

    /// The scenarios' verdicts and tables, ready to paste, with what they rest on.
    ///
    /// It refers to the charts that [`note_written`](Self::note_written) was told of.
    pub fn to_markup(&self, markup: Markup) -> String {
        markup::write(markup, &self.publications())
    }

    /// Draws every file of the report: pages, charts, CSV files and the JSON.
    ///
    /// Several scenarios each get a folder, unless they are a ledger's. A task that makes a file of
    /// its own gives that too: the rows of `sample`, the patch of `tune`, the scenario of `new`.
    /// The charts are painted on the calling thread, but within a hook on the task's threads.
    pub fn files(&self) -> Vec<ReportFile> {
        let mut files = self.attached.clone();
        match &self.content {
            Content::Scenarios => {
                files.extend(self.patch().map(|(_, patch)| ReportFile::new("patch.xml", patch)));
                let mut folders = FileNames::default();
                for scenario in &self.scenarios {
                    let mut own = render::folder(scenario.publication(), &self.threads);
                    if self.scenarios.len() > 1 {
                        let folder = folders.take(&slug(&scenario.findings.basis.title), "report");
                        own.iter_mut()
                            .for_each(|file| file.name = format!("{folder}/{}", file.name));
                    }
                    files.extend(own);
                }
            }
            Content::Ledger { command } => {
                let entries = self
                    .scenarios
                    .iter()
                    .map(|own| ledger::Entry { stem: &own.name, publication: own.publication() });
                files.extend(ledger::folder(&entries.collect_vec(), command));
            }
            Content::Reference { reference: Reference::Starter { scenario, .. }, .. } => {
                files.push(ReportFile::new("scenario.toml", scenario.as_str()));
                files.push(ReportFile::new(
                    starters::SCHEMA_FILE,
                    render::json_text(&starters::schema()),
                ));
            }
            Content::Reference { .. } => {}
        }
        files
    }

    /// Gives its readers commands to type: one that makes it again, and one that explains a sample
    /// once `--sample` is added. Either may be empty. A scenario that has commands already, from
    /// [`Hooks::each_scenario`](crate::Hooks::each_scenario), keeps them.
    pub fn note_commands(&mut self, rerun: &str, explain: &str) {
        if let Content::Ledger { command } = &mut self.content {
            rerun.clone_into(command);
        }
        for scenario in
            self.scenarios.iter_mut().filter(|scenario| scenario.rerun.command.is_empty())
        {
            rerun.clone_into(&mut scenario.rerun.command);
            explain.clone_into(&mut scenario.rerun.explain);
        }
    }

    /// Notes the files that the host has written for it, which the JSON then lists.
    pub fn note_written(&mut self, names: impl IntoIterator<Item: Into<String>>) {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        for scenario in &mut self.scenarios {
            scenario.written.clone_from(&names);
        }
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.scenarios.iter().map(|scenario| &scenario.findings)
    }

    /// The figure that `tune` has made a patch for, and that patch.
    pub(crate) fn patch(&self) -> Option<(&str, &str)> {
        self.findings().find_map(|findings| match &findings.found {
            Found::Tune { tuned } => Some((tuned.path.as_str(), tuned.patch.as_deref()?)),
            _ => None,
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn patch_refusal(&self) -> Option<&str> {
        self.findings().find_map(|findings| match &findings.found {
            Found::Tune { tuned } => tuned.patch_refusal.as_deref(),
            _ => None,
        })
    }

    fn publications(&self) -> Vec<Publication<'_>> {
        self.scenarios.iter().map(Finished::publication).collect()
    }

    fn new(content: Content) -> Self {
        Self { content, scenarios: Vec::new(), attached: Vec::new(), threads: Threads::default() }
    }

    pub(super) fn of_scenarios() -> Self {
        Self::new(Content::Scenarios)
    }

    pub(super) fn of_ledger() -> Self {
        Self::new(Content::Ledger { command: String::new() })
    }

    pub(super) fn of_reference(reference: Reference, warnings: Vec<Warning>) -> Self {
        Self::new(Content::Reference { reference, warnings })
    }

    pub(super) fn attach(&mut self, file: ReportFile) {
        self.attached.push(file);
    }

    /// A report of the same kind with one scenario, to [`append`](Self::append) later.
    pub(super) fn part(&self, name: String, findings: Findings, threads: Threads) -> Self {
        let scenario = Finished { name, findings, rerun: Rerun::default(), written: Vec::new() };
        Self { scenarios: vec![scenario], threads, ..Self::new(self.content.clone()) }
    }

    pub(super) fn append(&mut self, part: Self) {
        self.scenarios.extend(part.scenarios);
    }
}

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
impl Report {
    /// Its scenarios as the workbench shows them.
    pub(crate) fn to_article(&self, stage: Stage) -> String {
        self.publications().into_iter().map(|own| render::article(own.document(), stage)).collect()
    }

    /// Puts a link that makes it again under each of its charts and tables.
    pub(crate) fn note_link(&mut self, link: &str) {
        self.scenarios.iter_mut().for_each(|own| own.rerun.link = Some(link.to_owned()));
    }

    /// One of the [`files`](Self::files) of a lone scenario, without the work for the others.
    pub(crate) fn file(&self, name: &str) -> Option<ReportFile> {
        render::file(*self.publications().first()?, name)
    }

    pub(crate) fn reference(&self) -> Option<&Reference> {
        match &self.content {
            Content::Reference { reference, .. } => Some(reference),
            _ => None,
        }
    }

    pub(crate) fn sketch(&self) -> Option<String> {
        self.publications().first()?.document().sketch()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Reference { reference, .. } => Json::new(reference).serialize(out),
            _ => Json::new(Scenarios::new(self.publications())).serialize(out),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
