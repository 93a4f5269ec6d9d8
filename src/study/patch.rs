//! The patch that gives a tuned figure its value in the game.

use super::context::Context;
use super::parameter::{Parameter, ParameterKind};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::scenario::{Scenario, Setup};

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
        [range.low, range.high]
            .into_iter()
            .try_for_each(|end| patcher.write(end, &mut Vec::new()).map(drop))?;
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
                Err(_) => warnings.push(Warning::new(WarningKind::Patch, format!(
                    "The patch cannot hold the scenario's change to `{}`. Without that, it may miss the target.",
                    figure.path
                ))),
            }
        }
        let patch = inventory.patch(&figures)?;
        if self.context.scenario.setup.game.is_none() {
            return Ok(patch);
        }

        // With the game's files at hand, the patch is loaded as the game would load it.
        let unwritten = |cause| Error::file("write to", &std::env::temp_dir(), &cause);
        let folder = tempfile::tempdir().map_err(unwritten)?;
        for (name, text) in inventory.as_mod(&patch) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| std::fs::write(path, text))
                .map_err(unwritten)?;
        }
        let unset = Setup { set: Vec::new(), ..self.context.scenario.setup.clone() };
        let scenario = Scenario { setup: unset, ..self.context.scenario.clone() };
        let modded = Setup { mods: vec![folder.path().to_path_buf()], ..Setup::default() };
        let patched = Context { scenario: &scenario, ..self.context }.inventory(&modded)?.catalogue;
        let holds = |figure: &&crate::model::Figure| {
            patched
                .find(&self.parameter.name.with(figure.path.clone()))
                .is_ok_and(|found| found.value == figure.value)
        };
        match figures.iter().find(|figure| !holds(figure)) {
            Some(figure) => Err(Error::new(format!("no patch can be written for `{}`", figure.path))
                .help("its list is inherited, or has entries that depend on other mods, so it has to be edited by hand")),
            None => Ok(patch),
        }
    }
}
