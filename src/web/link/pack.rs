//! Making a task independent of the computer that it was given on.
//!
//! Small files go with it. A game, a mod or a save is only named, and no name says where it lay.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::text::{Text, Use};
use super::{MOST_MEGABYTES_UNPACKED, Need, NeedKind, Parcel, Side, digest, too_large};
use crate::base::error::Result;
use crate::files::folder::{file_name, in_any_case, normalised};
use crate::files::{FileEntry, Files, read_text};
use crate::findings::Findings;
use crate::task::{Check, Input, Options, Run, Task};
use crate::web::folders::mod_in;
use crate::{Report, Scenario, games};

/// What `game` is in a link. The reader's program finds the folder, and the site asks for it.
const ANY_INSTALL: &str = "steam";

/// The fields of a task that name files.
pub struct Parts<'a> {
    pub input: Option<&'a mut Input>,
    options: &'a mut Options,
    audited: Option<&'a mut PathBuf>,
    /// An earlier version of the mod that the task is about.
    against: Option<&'a mut PathBuf>,
    observations: Option<&'a mut PathBuf>,
}

impl<'a> Parts<'a> {
    /// `None` unless the task gives charts or tables, and of one scenario.
    pub fn of(task: &'a mut Task) -> Option<Self> {
        let plain = |input, options| Self {
            input,
            options,
            audited: None,
            against: None,
            observations: None,
        };
        Some(match task {
            Task::Run(Run { scenarios, options })
            | Task::Check(Check { scenarios, options, .. }) => {
                let [only] = scenarios.as_mut_slice() else { return None };
                plain(Some(only), options)
            }
            Task::Ask(task) => plain(Some(&mut task.scenario), &mut task.options),
            Task::Sensitivity(task) => plain(Some(&mut task.scenario), &mut task.options),
            Task::Tune(task) => plain(Some(&mut task.scenario), &mut task.options),
            Task::Compare(task) => Self {
                against: task.against.as_mut(),
                ..plain(Some(&mut task.scenario), &mut task.options)
            },
            Task::Audit(task) => Self {
                audited: Some(&mut task.folder),
                against: task.against.as_mut(),
                ..plain(None, &mut task.options)
            },
            Task::Observed(task) => Self {
                observations: Some(&mut task.file),
                ..plain(Some(&mut task.scenario), &mut task.options)
            },
            _ => return None,
        })
    }
}

pub fn parcel(
    name: &str,
    files: &dyn Files,
    task: &Task,
    scenario: &Scenario,
    report: &Report,
) -> Result<Option<Parcel>> {
    let mut task = of_one_scenario(task, scenario);
    let (Some(parts), Some(findings)) = (Parts::of(&mut task), report.findings().next()) else {
        return Ok(None);
    };
    let mut packer = Packer {
        files,
        findings,
        names: HashMap::new(),
        texts: IndexMap::new(),
        needs: Vec::new(),
    };
    // The mod that a task is about gets the first choice of a name.
    for path in parts.audited.into_iter().chain(&mut parts.options.mods) {
        *path = packer.name(Use::Mod, path)?.into();
    }
    if let Some(path) = parts.against {
        *path = packer.name_for(Some(Side::Earlier), Use::Mod, path)?.into();
    }
    if let Some(path) = &mut parts.options.game {
        *path = packer.name(Use::Game, path)?.into();
    }
    if let Some(path) = parts.observations {
        *path = packer.observations(path)?.into();
    }
    if let Some(input) = parts.input {
        let mut text = match (&*input, scenario.path()) {
            (Input::Text(text), _) => Some(packer.scenario(text, Path::new(""))?),
            (Input::File(_), Some(path)) => Some(packer.scenario_in(path)?),
            _ => None,
        };
        if let Some(text) = &mut text {
            text.take_over(parts.options);
            *input = Input::Text(text.to_string());
        }
    }
    let Packer { texts, needs, .. } = packer;
    Ok(Some(Parcel { name: name.to_owned(), task, files: texts, needs, digest: digest(report) }))
}

/// The task that gives this scenario's findings and no others, and writes nothing.
fn of_one_scenario(task: &Task, scenario: &Scenario) -> Task {
    let own = |all: &[Input]| scenario.path().map_or(all.to_vec(), |path| vec![Input::file(path)]);
    let mut task = match task {
        Task::Ledger(task) if scenario.is_only_claims() => {
            Task::Check(Check { options: task.options.clone(), ..Check::new(own(&task.scenarios)) })
        }
        Task::Ledger(task) => {
            Task::Run(Run { options: task.options.clone(), scenarios: task.scenarios.clone() })
        }
        other => other.clone(),
    };
    match &mut task {
        Task::Run(Run { scenarios, .. }) | Task::Check(Check { scenarios, .. }) => {
            *scenarios = own(scenarios);
        }
        Task::Tune(tune) => tune.patch_file = None,
        _ => {}
    }
    task
}

struct Packer<'a> {
    files: &'a dyn Files,
    findings: &'a Findings,
    /// What the link calls each file and folder, by its real path.
    names: HashMap<PathBuf, String>,
    texts: IndexMap<String, String>,
    needs: Vec<Need>,
}

impl Packer<'_> {
    fn scenario_in(&mut self, path: &Path) -> Result<Text> {
        self.scenario(&self.read(path)?, path.parent().unwrap_or(Path::new("")))
    }

    /// Its relative paths start at `folder`.
    fn scenario(&mut self, text: &str, folder: &Path) -> Result<Text> {
        let mut text = Text::without_comments(text)?;
        text.rename_paths(|side, usage, path| self.name_for(side, usage, &folder.join(path)))?;
        Ok(text)
    }

    /// The same as [`Self::name`], for a path that one side of a comparison reads.
    fn name_for(&mut self, side: Option<Side>, usage: Use, path: &Path) -> Result<String> {
        let known = self.needs.len();
        let name = self.name(usage, path)?;
        self.needs[known..].iter_mut().for_each(|need| need.side.clone_from(&side));
        Ok(name)
    }

    /// What the link calls a path. The file goes into the link, or else among its needs.
    fn name(&mut self, usage: Use, path: &Path) -> Result<String> {
        let data = &self.findings.basis.provenance.data;
        let path = in_any_case(self.files, path);
        let (name, is_new) = match usage {
            Use::Game => (ANY_INSTALL.to_owned(), true),
            _ => self.bare_name(&path),
        };
        match usage {
            _ if !is_new => {}
            Use::Game => self.need(NeedKind::Game, &data.game, Some(&name)),
            Use::Mod if self.files.is_folder(&path) => {
                let title = mod_in(self.files, &path).map_or(name.clone(), |(_, title)| title);
                self.need(NeedKind::Mod, &title, Some(&name));
            }
            // It is the game's list of the mods that are turned on.
            Use::Mod => {
                self.texts.insert(name.clone(), self.read(&path)?);
                data.mods.iter().for_each(|own| self.need(NeedKind::Mod, &own.name, None));
            }
            Use::Model => {
                let text = self.scenario_in(&path)?.to_string();
                self.texts.insert(name.clone(), text);
            }
            Use::Table => _ = self.texts.insert(name.clone(), self.read(&path)?),
        }
        Ok(name)
    }

    fn observations(&mut self, path: &Path) -> Result<String> {
        let path = in_any_case(self.files, path);
        if games::save_format(self.files, &path)?.is_none() {
            return self.name(Use::Table, &path);
        }
        let (name, _) = self.bare_name(&path);
        self.need(NeedKind::Save, &name, Some(&name));
        Ok(name)
    }

    /// A path's last part, numbered if another path has that, and whether it is met for the first time.
    fn bare_name(&mut self, path: &Path) -> (String, bool) {
        let real = self.files.real_path(path).unwrap_or_else(|_| normalised(path));
        if let Some(name) = self.names.get(&real) {
            return (name.clone(), false);
        }
        let last = file_name(if path.file_name().is_some() { path } else { &real });
        // Reports call a mod after its folder, so a number goes above that. A model finds its tables
        // beside it, so a file stays at the top.
        let numbered = |number: usize| match self.files.is_folder(path) {
            true => format!("{last} ({number})/{last}"),
            false => format!("{number}-{last}"),
        };
        let is_free = |name: &String| self.names.values().all(|taken| taken != name);
        let name = std::iter::once(last.clone()).chain((2..).map(numbered)).find(is_free);
        let name = name.expect("some number is free");
        self.names.insert(real, name.clone());
        (name, true)
    }

    fn need(&mut self, kind: NeedKind, name: &str, path: Option<&str>) {
        let need = Need { kind, name: name.to_owned(), path: path.map(str::to_owned), side: None };
        let is_same =
            |own: &Need| (own.kind, &own.name, &own.path) == (kind, &need.name, &need.path);
        if !self.needs.iter().any(is_same) {
            self.needs.push(need);
        }
    }

    fn read(&self, path: &Path) -> Result<String> {
        match self.files.entry(path) {
            Some(FileEntry::File { size, .. }) if size > MOST_MEGABYTES_UNPACKED << 20 => {
                Err(too_large())
            }
            _ => Ok(read_text(self.files, path, MOST_MEGABYTES_UNPACKED)?.text.clone()),
        }
    }
}
