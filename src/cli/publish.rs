//! Taking findings to the terminal and to a report's folder.

use std::path::{Path, PathBuf};

use super::args::ReportArgs;
use super::output;
use super::progress::Bar;
use super::rerun::Typed;
use crate::error::{Error, Result};
use crate::games::Library;
use crate::report::{Findings, Folder, Markup, Report, terminal};
use crate::sampler::Sampler;
use crate::scenario::Scenario;
use crate::study::{Lab, Plan, Purpose};

/// What goes to standard output.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    Json,
    Markup(Markup),
}

/// What a command shares between its scenarios.
pub struct Studio<'a> {
    pub library: Library,
    pub sampler: Sampler<'a>,
    bar: &'a Bar,
    form: Form,
    pub typed: Typed,
}

impl<'a> Studio<'a> {
    pub fn new(bar: &'a Bar, threads: Option<usize>, form: Form) -> Result<Self> {
        let typed = Typed::new(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
        Ok(Self {
            library: Library::default(),
            sampler: Sampler::new(threads, bar)?,
            bar,
            form,
            typed,
        })
    }

    /// Checks every scenario before it samples any. `finish` gives the text for each one's findings.
    pub fn run(
        &self,
        scenarios: &[Scenario],
        purpose: impl Fn(&Scenario) -> Purpose,
        finish: impl FnMut(usize, &mut Findings) -> Result<String>,
    ) -> Result<Report> {
        let plan = |scenario| {
            let plan =
                Lab::new(scenario, &self.library).and_then(|lab| Plan::new(lab, purpose(scenario)));
            plan.map_err(|error| within(scenario, error))
        };
        let plans: Vec<Plan> = scenarios.iter().map(plan).collect::<Result<_>>()?;
        self.present(scenarios, |index| plans[index].run(&self.sampler), finish)
    }

    pub fn present(
        &self,
        scenarios: &[Scenario],
        study: impl Fn(usize) -> Result<Findings>,
        mut finish: impl FnMut(usize, &mut Findings) -> Result<String>,
    ) -> Result<Report> {
        let mut all = Vec::new();
        for (index, scenario) in scenarios.iter().enumerate() {
            let findings = study(index);
            self.bar.clear();
            let mut findings = findings.map_err(|error| within(scenario, error))?;
            findings.rerun = self.typed.rerun(scenario);
            let text = finish(index, &mut findings)?;
            if self.form == Form::Text {
                output::print(&text)?;
            }
            findings.warnings.iter().for_each(|warning| output::warn(warning));
            all.push(findings);
        }
        let report = Report::new(all);
        match self.form {
            Form::Text => {}
            Form::Json => output::print(&report.to_json())?,
            Form::Markup(markup) => output::print(&markup.write(&report.scenarios))?,
        }
        Ok(report)
    }

    /// Writes the report, and gives its summary.
    pub fn publish(
        &self,
        findings: &mut Findings,
        folder: &Path,
        args: &ReportArgs,
        most_changes: usize,
    ) -> Result<String> {
        self.sampler.install(|| Folder::new(findings)).write(folder)?;
        let page = folder.join("index.html");
        if args.open && open::that_detached(&page).is_err() {
            output::warn(&format!(
                "No browser could be started. Open {} yourself.",
                page.display()
            ));
        }
        Ok(format!("{}\nReport: {}\n", terminal::summary(findings, most_changes), page.display()))
    }
}

/// Says which scenario an error is about, if it points at no line.
fn within(scenario: &Scenario, error: Error) -> Error {
    match &scenario.path {
        Some(path) => error.in_file(path),
        None => error,
    }
}

/// Where reports go unasked: here, unless that is inside a game or a mod.
pub fn reports_folder(scenarios: &[Scenario]) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let holds_us =
        |folder: &PathBuf| folder.canonicalize().is_ok_and(|real| here.starts_with(real));
    let games = scenarios.iter().filter_map(|scenario| scenario.setup.game.as_ref());
    if !games.chain(scenarios.iter().flat_map(Scenario::mods)).any(holds_us) {
        return PathBuf::from("reports");
    }
    output::warn(
        "This is a game's or a mod's folder, so the report goes to the temporary folder. --out chooses another place.",
    );
    std::env::temp_dir().join("oddsmith-reports")
}

/// The folder for each scenario's report. `ending` keeps it apart from that of another command.
pub fn folders(scenarios: &[Scenario], args: &ReportArgs, ending: &str) -> Result<Vec<PathBuf>> {
    if args.out.is_some() && scenarios.len() > 1 {
        return Err(Error::new(
            "--out names one scenario's folder, but there are several scenarios",
        ));
    }
    let (mut folders, mut parent) = (Vec::<PathBuf>::new(), None);
    for scenario in scenarios {
        let stem = scenario.path.as_deref().map_or(Some(scenario.model.as_ref()), Path::file_stem);
        let mut name = stem
            .filter(|stem| *stem != "." && *stem != "..")
            .unwrap_or("report".as_ref())
            .to_owned();
        name.push(ending);
        let folder = args
            .out
            .clone()
            .unwrap_or_else(|| parent.get_or_insert_with(|| reports_folder(scenarios)).join(name));
        if folders.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(&folder)) {
            return Err(Error::new(format!(
                "two scenarios would both write to {}",
                folder.display()
            ))
            .help("rename one of their files"));
        } else if folder.is_file() {
            return Err(Error::new(format!(
                "{} is a file, but a report needs a folder",
                folder.display()
            )));
        }
        folders.push(folder);
    }
    Ok(folders)
}
