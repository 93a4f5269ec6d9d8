//! The models, and the game data that they read: files become figures, and figures a model.
//!
//! A model checks its request once, declares its columns and fills blocks of them. It knows
//! nothing of threads, tables or charts.

mod builtin;
mod civ4;
mod figure;
mod library;
mod overrides;
mod request;
mod rimworld;
mod xml;

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

pub use library::Library;
pub use request::Key;

use crate::block::{Block, Columns};
use crate::error::Result;
use crate::names::choose;
use crate::random::BlockId;
use crate::scenario::{RuleSet, Setup, View};
use crate::source::Text;
use overrides::Overrides;
use request::Request;

pub const MODELS: [&Definition; 3] = [&civ4::GOODY, &rimworld::PAWN, &rimworld::MEDITATION];

/// Everything that is known of a model before it has a request.
pub struct Definition {
    pub name: &'static str,
    pub about: &'static str,
    /// What its samples are called, such as "huts".
    pub samples_are: &'static str,
    /// The most samples that are drawn unasked.
    pub budget: u64,
    pub request: &'static [Key],
    /// Measures and a claim for a starter scenario, as TOML.
    pub example: &'static str,
    /// The figures and switches that live in the game's code, with their values under a rule set.
    pub rules: fn(RuleSet) -> IndexMap<String, Value>,
    /// The figures in the game's files: each kind of record, with its fields.
    pub records: fn() -> Vec<(String, Vec<String>)>,
    build: fn(&mut Inputs) -> Result<Built>,
}

impl Definition {
    pub fn find(name: &Text) -> Result<&'static Self> {
        choose("model", name, &MODELS.map(|model| (model.name, model)))
    }

    pub fn prepare(&self, setup: &Setup, library: &Library) -> Result<Prepared> {
        let mut inputs = Inputs {
            request: Request::new(self.request, &setup.request)?,
            overrides: Overrides::new(&setup.set),
            setup,
            library,
            data: Data::default(),
            assumptions: Vec::new(),
            warnings: Vec::new(),
        };
        let built = (self.build)(&mut inputs).map_err(|error| error.after(&inputs.warnings))?;
        let Inputs { request, overrides, data, mut assumptions, warnings, .. } = inputs;
        let drawn = request.assumptions();
        assumptions.splice(0..0, drawn.clone());
        let provenance = Provenance {
            rules: setup.rules(),
            request: request.resolved()?,
            set: overrides.applied,
            data,
            assumptions,
            drawn,
        };
        Ok(Prepared { built, provenance, warnings })
    }
}

/// What a model is built from, and where it notes what it used.
struct Inputs<'a> {
    request: Request,
    overrides: Overrides<'a>,
    setup: &'a Setup,
    library: &'a Library,
    data: Data,
    assumptions: Vec<String>,
    warnings: Vec<String>,
}

/// A model that is ready to sample.
pub struct Built {
    pub model: Box<dyn Model>,
    pub columns: Columns,
    /// Its most telling charts.
    pub charts: Vec<View>,
    /// What befell a sample that failed or was capped, to follow a count: "were stopped at ...".
    pub mishap: String,
}

pub struct Prepared {
    pub built: Built,
    pub provenance: Provenance,
    pub warnings: Vec<String>,
}

pub trait Model: Send + Sync {
    /// Working memory for one thread.
    fn generator(&self) -> Box<dyn Generator + '_>;
}

pub trait Generator {
    /// Fills the columns that the block wants, and lists its failed and capped rows.
    ///
    /// A row's values depend on `id` and the row alone, never on which columns are wanted.
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()>;
}

/// All that a result rests on.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    pub rules: RuleSet,
    /// The whole request, defaults included.
    pub request: IndexMap<String, Value>,
    pub set: IndexMap<String, Value>,
    pub data: Data,
    pub assumptions: Vec<String>,
    /// The assumption that every chart must carry: what the request, and not the game, rolls.
    #[serde(skip)]
    pub drawn: Option<String>,
}

/// Where the figures came from.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Data {
    pub game: String,
    /// Relative to the game's folder or a mod's. Empty for built-in figures.
    pub files: Vec<String>,
    /// In the order that they were loaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<Mod>,
    /// What the game would log on loading them. The warnings give only the first of each kind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mod {
    pub name: String,
    pub id: String,
    pub has_code: bool,
}

/// Reads an unmodded install, and writes its figures in the form in which they are built in.
pub fn import(game: &Text, folder: &Path) -> Result<String> {
    let importers =
        [("civ4", civ4::export as fn(&Path) -> Result<String>), ("rimworld", rimworld::export)];
    choose("game", game, &importers)?(folder)
}

/// One of a model's own charts.
fn chart(of: &str, filter: Option<&str>, by: Option<&str>) -> View {
    let text = |text| Text::standalone("default chart", text);
    View { filter: filter.map(text), by: by.map(text), ..View::of(text(of)) }
}
