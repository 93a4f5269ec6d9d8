//! Where a modder changes a figure.

use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Figure};
use crate::base::error::{Error, Result};
use crate::base::number::typed;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    /// `None` if no file holds the figure, or if no files were read and the game gives it no fixed one.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub field: String,
    /// What to do, in sentences.
    pub advice: String,
}

/// The files that a game's figures were read from, or would be.
pub trait Sources: Send + Sync {
    /// How to give a figure in the files its value.
    fn edit(&self, figure: &Figure) -> Option<Edit>;

    /// The text of a file that makes the game give these figures their values.
    fn patch(&self, figures: &[Figure], catalogue: &Catalogue) -> Result<String>;

    /// The files of a mod that holds nothing but this patch.
    fn as_mod(&self, _patch: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// A model that reads no game files has these sources.
impl Sources for () {
    fn edit(&self, _: &Figure) -> Option<Edit> {
        None
    }

    fn patch(&self, figures: &[Figure], _: &Catalogue) -> Result<String> {
        Err(in_code(&figures[0]))
    }
}

pub fn in_code(figure: &Figure) -> Error {
    Error::new(format!("no patch can set `{}`: it lives in code, and not in XML", figure.path))
}

impl Edit {
    pub fn in_code(figure: &Figure) -> Self {
        let path = &figure.path;
        let value = typed(&figure.value);
        let advice = format!(
            "`{path}` lives in the code of the game or mod, so no XML file sets it. \
             In a scenario, write \"{path}\" = {value} under [set]."
        );
        Self { file: None, line: None, field: path.clone(), advice }
    }
}
