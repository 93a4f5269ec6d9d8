//! Running a task for a person at a terminal: the progress bar, and what goes to standard output.

use super::output;
use super::progress::Bar;
use super::rerun::CommandLine;
use crate::base::error::Result;
use crate::web::link::Site;
use crate::{Disk, Engine, Hooks, Markup, Report, Scenario, Task, TextOptions};

/// What goes to standard output.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    Json,
    Markup(Markup),
}

pub struct Console {
    pub form: Form,
    pub text: TextOptions,
    pub typed: CommandLine,
    /// Where links lead. Without it there are none.
    pub site: Option<Site>,
}

impl Console {
    /// Prints each scenario's text and warnings as soon as it is done, or else the whole report at the end.
    ///
    /// `write` writes any files for the scenario of an index, and gives a line about them.
    pub fn run(
        &self,
        engine: &Engine,
        task: &Task,
        scenarios: &[Scenario],
        mut write: impl FnMut(usize, &mut Report) -> Result<String>,
    ) -> Result<Report> {
        let bar = Bar::new();
        let mut done = 0;
        let show = |part: &mut Report| {
            bar.clear();
            if let Some(scenario) = scenarios.get(done) {
                part.note_commands(&self.typed.rerun(scenario), &self.typed.explain(scenario));
                self.note_link(part, task, scenario);
            }
            let about_files = write(done, part)?;
            let gap = if done > 0 && !about_files.is_empty() { "\n" } else { "" };
            self.say(|| format!("{gap}{}{about_files}", part.to_text(self.text)))?;
            output::warnings(part);
            done += 1;
            Ok(())
        };
        let report = engine.run_with(task, Hooks::new().progress(&bar).each_scenario(show));
        bar.clear();
        let report = report?;
        match self.form {
            Form::Text => {}
            Form::Json => output::print(&report.to_json())?,
            Form::Markup(markup) => output::print_in(Some(markup), &report.to_markup(markup))?,
        }
        Ok(report)
    }

    /// A scenario that cannot have a link still has its report.
    fn note_link(&self, part: &mut Report, task: &Task, scenario: &Scenario) {
        let Some(site) = &self.site else { return };
        match site.link(&scenario.name(), &Disk, task, scenario, part) {
            Ok(link) => link.iter().for_each(|link| part.note_link(link)),
            Err(error) => {
                output::warn(&format!("{} has no link: {}.", scenario.name(), error.message()));
            }
        }
    }

    /// [`run`](Self::run), for a task that writes no files.
    pub fn show(&self, engine: &Engine, task: &Task) -> Result<Report> {
        self.run(engine, task, &engine.scenarios(task)?, |_, _| Ok(String::new()))
    }

    /// Prints text for a person, unless a program is reading.
    pub fn say(&self, text: impl FnOnce() -> String) -> Result<()> {
        if self.form == Form::Text { output::print(&text()) } else { Ok(()) }
    }

    /// Prints a report that came all at once: its JSON, or else `text`.
    pub fn print(&self, report: &Report, text: impl FnOnce() -> String) -> Result<()> {
        output::print(&if self.form == Form::Json { report.to_json() } else { text() })?;
        output::warnings(report);
        Ok(())
    }
}
