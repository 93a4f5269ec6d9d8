//! The patch that gives a tuned figure its value in the game.

use super::knob::{Knob, Part};
use super::lab::Lab;
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::report::Draft;
use crate::scenario::{Scenario, Setup};

pub struct Patcher<'a> {
    lab: Lab<'a>,
    knob: &'a Knob,
}

impl<'a> Patcher<'a> {
    /// Tries both ends of the range first, so that a refusal does not come after a long search.
    pub fn new(lab: Lab<'a>, knob: &'a Knob, range: Bounds) -> Result<Self> {
        if knob.part != Part::Figure {
            return Err(knob
                .name
                .error("a patch sets a figure of the game, but this is a request key"));
        }
        let patcher = Self { lab, knob };
        [range.low, range.high]
            .into_iter()
            .try_for_each(|end| patcher.write(end, &mut Vec::new()).map(drop))?;
        Ok(patcher)
    }

    /// The target was reached with the scenario's other changed figures, so they go in too.
    pub fn write(&self, value: f64, warnings: &mut Vec<String>) -> Result<String> {
        let inventory = self.lab.inventory(&self.knob.at(value)?)?;
        let mut figures = vec![inventory.catalogue.find(&self.knob.name)?];
        for setting in &self.lab.scenario.setup.set {
            let figure = inventory.catalogue.find(&setting.key)?;
            match inventory.patch(std::slice::from_ref(&figure)) {
                Ok(_) if figures.iter().any(|known| known.path == figure.path) => {}
                Ok(_) => figures.push(figure),
                Err(_) => warnings.push(format!(
                    "The patch cannot hold the scenario's change to `{}`. Without that, it may miss the target.",
                    figure.path
                )),
            }
        }
        let patch = inventory.patch(&figures)?;
        if self.lab.scenario.setup.game.is_none() {
            return Ok(patch);
        }

        // With the game's files at hand, the patch is loaded as the game would load it.
        let unwritten = |cause| Error::file("write to", &std::env::temp_dir(), &cause);
        let folder = Draft::new(&std::env::temp_dir()).map_err(unwritten)?;
        for (name, text) in inventory.as_mod(&patch) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| std::fs::write(path, text))
                .map_err(unwritten)?;
        }
        let unset = Setup { set: Vec::new(), ..self.lab.scenario.setup.clone() };
        let scenario = Scenario { setup: unset, ..self.lab.scenario.clone() };
        let modded = Setup { mods: vec![folder.path().to_path_buf()], ..Setup::default() };
        let patched = Lab { scenario: &scenario, ..self.lab }.inventory(&modded)?.catalogue;
        let holds = |figure: &&crate::games::Figure| {
            patched
                .find(&self.knob.name.with(figure.path.clone()))
                .is_ok_and(|found| found.value == figure.value)
        };
        match figures.iter().find(|figure| !holds(figure)) {
            Some(figure) => Err(Error::new(format!("no patch can be written for `{}`", figure.path))
                .help("its list is inherited, or has entries that depend on other mods, so it has to be edited by hand")),
            None => Ok(patch),
        }
    }
}
