//! The patch that gives a tuned figure its value in the game.

use std::path::Path;

use super::context::Context;
use super::parameter::{Parameter, ParameterKind};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::files::Memory;
use crate::model::Figure;
use crate::scenario::Setup;

/// Where the patch lies in memory while it is checked. Windows forbids the name, so no real mod has it.
const MOD_FOLDER: &str = "<patch>";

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
    pub fn write(&self, value: f64, warnings: &mut Vec<Warning>) -> Result<String> {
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
        let patch = inventory.patch(&figures)?;
        if self.context.scenario.setup.game.is_some() {
            self.require_effect(inventory.as_mod(&patch), &figures)?;
        }
        Ok(patch)
    }

    /// Loads the patch as the game would, and checks that it gives each figure its value.
    fn require_effect(&self, mod_files: Vec<(&str, String)>, figures: &[Figure]) -> Result<()> {
        let folder = Path::new(MOD_FOLDER);
        let files = Memory::new();
        for (name, text) in mod_files {
            files.insert(folder.join(name), text);
        }
        let loader = self.context.loader.with_overlay(folder, files);
        let unset = Setup { set: Vec::new(), ..self.context.scenario.setup.clone() };
        let modded = unset.under(&Setup { mods: vec![folder.to_path_buf()], ..Setup::default() });
        let patched = self.context.definition.inventory(&modded, &loader)?.catalogue;
        for Figure { path, value, .. } in figures {
            let found = patched.find(&self.parameter.name.with(path.clone()));
            if !found.is_ok_and(|found| found.value == *value) {
                return Err(Error::new(format!("no patch can be written for `{path}`")).help(
                    "its list is inherited, or has entries that depend on other mods, \
                     so it has to be edited by hand",
                ));
            }
        }
        Ok(())
    }
}
