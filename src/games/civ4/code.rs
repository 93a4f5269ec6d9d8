//! What a mod's files give away about its DLL, which is not read.

use super::figures::Civ4;
use super::layers::Layer;
use crate::files::Files;

/// A file that only K-Mod and the mods built on it have.
pub const KMOD_FILE: &str = "TechDiffusion_GlobalDefines.xml";

pub struct Code {
    /// The name of a mod that has [`KMOD_FILE`].
    pub like_kmod: Option<String>,
    /// The goodies' tags whose meaning no rule set knows.
    pub unapplied_tags: Vec<String>,
}

/// Whose code a mod's huts seem to run on.
#[derive(Clone, Copy, PartialEq)]
pub enum Lineage {
    Game,
    KMod,
    /// It is built on K-Mod, and gives the game's tags other meanings.
    AdvCiv,
    Caveman2Cosmos,
}

impl Code {
    pub fn of(files: &dyn Files, layers: &[Layer], unapplied_tags: Vec<String>) -> Self {
        let is_kmod =
            |layer: &&Layer| layer.owner.is_some() && layer.find(files, KMOD_FILE).is_some();
        let like_kmod = layers.iter().find(is_kmod).and_then(|layer| layer.owner.clone());
        Self { like_kmod, unapplied_tags }
    }

    pub fn lineage(&self, figures: &Civ4) -> Lineage {
        let has_chance_without_class = figures
            .goodies
            .values()
            .any(|goody| goody.barbarian_percent > 0 && !goody.barbarian_class.is_some());
        match self.like_kmod {
            _ if has_fields_of_caveman2cosmos(figures) => Lineage::Caveman2Cosmos,
            Some(_) if has_chance_without_class => Lineage::AdvCiv,
            Some(_) => Lineage::KMod,
            None => Lineage::Game,
        }
    }
}

pub fn has_fields_of_caveman2cosmos(figures: &Civ4) -> bool {
    figures
        .goodies
        .values()
        .any(|goody| goody.era.is_some() || goody.is_naval || goody.research != 0)
}
