//! The patch that gives a tuned figure its value in the game.

use std::path::{Path, PathBuf};

use super::audit::auditor_of;
use super::context::Context;
use super::parameter::{Parameter, ParameterKind};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::files::{Files, Memory, folder};
use crate::model::Figure;
use crate::scenario::Setup;

/// Where the patch lies in memory while it is checked. Windows forbids the name, so no real mod has it.
const MOD_FOLDER: &str = "<patch>";

pub struct Patch {
    pub text: String,
    figures: Vec<Figure>,
}

pub struct Patcher<'a> {
    context: Context<'a>,
    parameter: &'a Parameter,
}

impl<'a> Patcher<'a> {
    /// Tries both ends of the range first, so that a refusal does not come after a long search.
    pub fn new(context: Context<'a>, parameter: &'a Parameter, range: Bounds) -> Result<Self> {
        if parameter.kind != ParameterKind::Figure {
            return Err(parameter
                .name
                .error("a patch sets a figure of the game, but this is a request key"));
        }
        let patcher = Self { context, parameter };
        for end in [range.low, range.high] {
            patcher.write(end, &mut Vec::new())?;
        }
        Ok(patcher)
    }

    /// The target was reached with the scenario's other changed figures, so they go in too.
    pub fn write(&self, value: f64, warnings: &mut Vec<Warning>) -> Result<Patch> {
        let inventory = self.context.inventory(&self.parameter.at(value)?)?;
        let mut figures = vec![inventory.catalogue.find(&self.parameter.name)?];
        for setting in &self.context.scenario.setup.set {
            let figure = inventory.catalogue.find(&setting.key)?;
            match inventory.patch(std::slice::from_ref(&figure)) {
                Ok(_) if figures.iter().any(|known| known.path == figure.path) => {}
                Ok(_) => figures.push(figure),
                Err(_) => {
                    let text = format!(
                        "The patch cannot hold the scenario's change to `{}`. \
                         Without that, it may miss the target.",
                        figure.path
                    );
                    warnings.push(Warning::new(WarningKind::Patch, text));
                }
            }
        }
        let patch = Patch { text: inventory.patch(&figures)?, figures };
        if self.context.scenario.setup.game.is_some() {
            let folder = Path::new(MOD_FOLDER);
            let files = inventory
                .as_mod(&patch.text)
                .into_iter()
                .map(|(name, text)| (folder.join(name), text));
            if let Some(Figure { path, .. }) = self.first_unset(folder, files, &patch.figures)? {
                return Err(Error::new(format!("no patch can be written for `{path}`")).help(
                    "its list is inherited, or has entries that depend on other mods, \
                     so it has to be edited by hand",
                ));
            }
        }
        Ok(patch)
    }

    /// Why a patch would not do its work in the file where it is to be written, if that is in a mod.
    pub fn refusal_at(&self, patch: &Patch, file: &Path) -> Result<Option<String>> {
        let has_game = self.context.scenario.setup.game.is_some();
        let Some((root, real)) =
            place_in_mod(&*self.context.loader.files, file).filter(|_| has_game)
        else {
            return Ok(None);
        };
        let unset = self.first_unset(&root, [(real, patch.text.clone())], &patch.figures)?;
        Ok(unset.map(|Figure { path, .. }| {
            format!(
                "at {}, the patch would not set `{path}`: another that runs after it changes the same \
                 value, or the game does not load that folder",
                file.display()
            )
        }))
    }

    /// Loads the game with a mod that has some more files, and gives a figure that then lacks its value.
    /// A mod that is loaded already keeps its place in the order.
    fn first_unset<'f>(
        &self,
        root: &Path,
        more: impl IntoIterator<Item = (PathBuf, String)>,
        figures: &'f [Figure],
    ) -> Result<Option<&'f Figure>> {
        let files = Memory::new();
        for (path, text) in more {
            files.insert(path, text);
        }
        let loader = self.context.loader.with_overlay(files);
        let unset = Setup { set: Vec::new(), ..self.context.scenario.setup.clone() };
        let modded = unset.under(&Setup { mods: vec![root.to_path_buf()], ..Setup::default() });
        let patched = self.context.definition.inventory(&modded, &loader)?.catalogue;
        Ok(figures.iter().find(|Figure { path, value, .. }| {
            let found = patched.find(&self.parameter.name.with(path.clone()));
            // A table's field may hold the same number as a whole one or not.
            let is_same =
                |own: &Figure| own.value.as_f64().is_some_and(|own| Some(own) == value.as_f64());
            !found.is_ok_and(|found| found.value == *value || is_same(&found))
        }))
    }
}

/// For a file among a mod's patches, which need not exist yet: the real paths of the mod and the file.
fn place_in_mod(files: &dyn Files, file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = Path::new(".").join(file);
    let known = file.ancestors().find(|folder| files.is_folder(folder))?;
    let real = files.real_path(known).ok()?.join(file.strip_prefix(known).ok()?);
    let is_patches = |folder: &&Path| folder::file_name(folder).eq_ignore_ascii_case("Patches");
    let mut above = real.ancestors().skip_while(|folder| !is_patches(folder));
    let root = above.find(|folder| auditor_of(files, folder).is_ok())?;
    Some((root.to_path_buf(), real.clone()))
}
