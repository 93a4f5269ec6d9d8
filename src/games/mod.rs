//! The models, and the game data that they read: files become figures, and figures a model.
//!
//! A model checks its request once, declares its columns and fills blocks of them. It knows
//! nothing of threads, tables or charts.

mod assumptions;
mod builtin;
mod catalogue;
mod civ4;
mod custom;
mod edit;
mod figure;
mod library;
mod overrides;
mod request;
mod rimworld;
mod rowwise;
mod steam;
pub mod xml;

use std::path::Path;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

pub use assumptions::{Assumed, Assumptions};
pub use catalogue::{Catalogue, Figure, matches};
pub use edit::Edit;
pub use library::Library;
pub use request::{Choices, Key};

use crate::block::{Block, ColumnId, Columns};
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::expr::Recipe;
use crate::names::{Names, choose};
use crate::random::BlockId;
use crate::scenario::{RuleSet, Setting, Setup, View};
use crate::source::Text;
use edit::Sources;
use library::Loaded;
use overrides::Overrides;
use request::Request;

pub const MODELS: [&Definition; 9] = [
    &civ4::GOODY,
    &rimworld::PAWN,
    &rimworld::MEDITATION,
    &rimworld::EDUCATION,
    &rimworld::PREGNANCY,
    &rimworld::CHILDHOOD,
    &civ4::RESEARCH,
    &civ4::ANIMAL,
    &custom::DEFINITION,
];

/// Everything that is known of a model before it has a request.
pub struct Definition {
    pub name: &'static str,
    pub about: &'static str,
    /// What its samples are called, such as "huts".
    pub samples_are: &'static str,
    /// The most samples that are drawn unasked.
    pub budget: u64,
    pub rule_sets: &'static [RuleSet],
    pub request: &'static [Key],
    /// Measures and a claim for a starter scenario, as TOML.
    pub example: &'static str,
    /// The figures in the game's files: each kind of record, with its fields.
    pub records: fn() -> Vec<(String, Vec<String>)>,
    build: fn(&mut Inputs) -> Result<Built>,
}

impl Definition {
    pub fn find(name: &Text) -> Result<&'static Self> {
        choose("model", name, &MODELS.map(|model| (model.name, model)))
    }

    /// Whether the scenario writes the model, and declares its request.
    pub fn is_custom(&self) -> bool {
        self.request.is_empty()
    }

    pub fn request_keys(&self, setup: &Setup) -> Names {
        self.request.iter().map(|key| key.name.to_owned()).chain(self.own_keys(setup)).collect()
    }

    /// With no file, the command line declares them.
    fn own_keys(&self, setup: &Setup) -> Vec<String> {
        let declared = setup.script.as_ref().map_or(&setup.request, |script| &script.parameters);
        let keys: IndexSet<String> =
            declared.iter().map(|setting| setting.key.value.clone()).collect();
        keys.into_iter().filter(|_| self.is_custom()).collect()
    }

    pub fn prepare(&self, setup: &Setup, library: &Library) -> Result<Prepared> {
        let mut inputs = self.inputs(setup, library)?;
        let built = (self.build)(&mut inputs).map_err(|error| error.after(&inputs.warnings))?;
        let Inputs { request, overrides, data, mut assumptions, warnings, .. } = inputs;
        if let Some(drawn) = request.assumptions() {
            assumptions.lead_with(Assumed::Drawn, drawn);
        }
        let request = request.resolved()?;
        let fingerprint = format!(
            "{:?}",
            (setup.rules(), &setup.game, &setup.mods, &request, overrides.changed, setup.group)
        );
        let provenance = Provenance {
            rules: setup.rules(),
            group: setup.group,
            exact: setup.is_exact(),
            request,
            set: overrides.applied,
            data,
            assumptions,
            varying: Varying::default(),
            at_points: None,
        };
        Ok(Prepared { built, provenance, warnings, fingerprint })
    }

    /// The figures under a setup, even if its request is not complete.
    pub fn inventory(&self, setup: &Setup, library: &Library) -> Result<Inventory> {
        let mut inputs = self.inputs(setup, library)?;
        inputs.overrides.keeps_catalogue = true;
        let failure = (self.build)(&mut inputs).err();
        match inputs.overrides.catalogue {
            Some(catalogue) => Ok(Inventory { catalogue, sources: inputs.sources }),
            None => Err(failure.expect("every model applies `[set]`").after(&inputs.warnings)),
        }
    }

    /// What a request key can be. `probe` sets that key, so that the model has to read it.
    pub fn choices(&self, setup: &Setup, probe: Setting, library: &Library) -> Result<Choices> {
        let (key, place) = (probe.key.clone(), probe.value.place.clone());
        let setup = setup.under(&Setup { request: vec![probe], ..Setup::default() });
        let mut inputs = self.inputs(&setup, library)?;
        match ((self.build)(&mut inputs), inputs.request.choices(&key)?) {
            (Err(error), Choices::Unknown) if error.place() != Some(&place) => Err(error),
            (_, choices) => Ok(choices),
        }
    }

    fn inputs<'a>(&self, setup: &'a Setup, library: &'a Library) -> Result<Inputs<'a>> {
        if !self.rule_sets.contains(&setup.rules()) {
            let known: Vec<&str> = self.rule_sets.iter().map(|set| set.word()).collect();
            return Err(Error::new(format!(
                "{} has no rule set `{}`",
                self.name,
                setup.rules().word()
            ))
            .help(format!("it has: {}", known.join(", "))));
        }
        Ok(Inputs {
            request: Request::new(self.request, &self.own_keys(setup), &setup.request)?,
            overrides: Overrides::new(&setup.set),
            setup,
            library,
            data: Data::default(),
            sources: Rc::new(()),
            assumptions: Assumptions::default(),
            warnings: Vec::new(),
        })
    }
}

/// A model's figures, and the files that they stand in.
pub struct Inventory {
    pub catalogue: Catalogue,
    sources: Rc<dyn Sources>,
}

impl Inventory {
    pub fn edit(&self, figure: &Figure) -> Edit {
        self.sources.edit(figure).unwrap_or_else(|| Edit::in_code(figure))
    }

    pub fn patch(&self, figures: &[Figure]) -> Result<String> {
        self.sources.patch(figures, &self.catalogue)
    }

    pub fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        self.sources.as_mod(patch)
    }
}

/// What a model is built from, and where it notes what it used.
struct Inputs<'a> {
    request: Request,
    overrides: Overrides<'a>,
    setup: &'a Setup,
    library: &'a Library,
    data: Data,
    sources: Rc<dyn Sources>,
    assumptions: Assumptions,
    warnings: Vec<String>,
}

impl Inputs<'_> {
    /// Lists the keys, among those that were read, that say how people play.
    fn assume(&mut self, keys: &[&str]) {
        let read = self.request.as_read(keys);
        self.assumptions.as_played(&read);
    }

    /// For a model whose figures all live in code.
    fn read_no_files(&mut self, game: &str) {
        self.data.game = game.to_owned();
        self.warnings.extend((self.setup.game.is_some() || !self.setup.mods.is_empty()).then(
            || {
                "No game or mod folder was read: this model's figures live in code, not in files."
                    .to_owned()
            },
        ));
    }

    /// Notes that the model rests on these figures.
    fn adopt<T>(&mut self, loaded: &Loaded<T>) {
        (self.data, self.warnings) = (loaded.data.clone(), loaded.warnings.clone());
        self.sources = Rc::clone(&loaded.sources);
    }
}

/// A model that is ready to sample.
pub struct Built {
    pub model: Box<dyn Model>,
    pub columns: Columns,
    /// Its most telling charts.
    pub charts: Vec<View>,
    /// What befell a sample that failed or was capped, to follow a count: "were stopped at ...".
    /// If it stands in a scenario, that is where its cause is.
    pub mishap: Text,
}

impl Built {
    /// For a model whose samples never fail and are never capped.
    fn new(model: Box<dyn Model>, columns: Columns, charts: Vec<View>) -> Self {
        Self { model, columns, charts, mishap: Text::standalone("the model", "") }
    }

    fn with_mishap(self, mishap: &str) -> Self {
        Self { mishap: Text::standalone("the model", mishap), ..self }
    }
}

pub struct Prepared {
    pub built: Built,
    pub provenance: Provenance,
    pub warnings: Vec<String>,
    /// Where two are equal, the models give the same samples.
    pub fingerprint: String,
}

pub trait Model: Send + Sync {
    /// Working memory for one thread.
    fn generator(&self) -> Box<dyn Generator + '_>;

    /// How many blocks a thread takes at a time. A slow model takes few, so that a short run is shared evenly.
    fn blocks_in_chunk(&self) -> u64 {
        64
    }

    /// Why it cannot produce a sample with these values, beyond what the columns' bounds say. A set
    /// is given as its members, and `None` was not observed.
    fn objections(&self, _row: &[Option<Vec<f64>>]) -> Vec<String> {
        Vec::new()
    }

    /// About how much memory it holds. A model of pawns is the largest, unless one says otherwise.
    fn bytes(&self) -> usize {
        4 << 20
    }

    /// False if it is sure to produce every sample.
    fn may_fail(&self) -> bool {
        true
    }

    /// For a sample that was stopped at a limit: each column that would have gone on changing, with
    /// the bounds that it would have kept to. Empty if no sample can be stopped.
    fn if_continued(&self) -> Vec<(ColumnId, Bounds)> {
        Vec::new()
    }

    /// The same model as expressions, if it can be enumerated.
    fn recipe(&self) -> Option<Recipe> {
        None
    }
}

pub trait Generator {
    /// Fills the columns that the block wants, and lists its failed and capped rows.
    ///
    /// A row's values depend on `id` and the row alone, never on which columns are wanted.
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()>;

    /// Fills a block for each member of a group.
    fn fill_group(&mut self, id: BlockId, members: &mut [&mut Block]) -> Result<()> {
        members
            .iter_mut()
            .enumerate()
            .try_for_each(|(member, block)| self.fill(id.member(member), block))
    }
}

/// All that a result rests on.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    pub rules: RuleSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
    /// The whole request, defaults included.
    pub request: IndexMap<String, Value>,
    pub set: IndexMap<String, Value>,
    pub data: Data,
    pub assumptions: Assumptions,
    #[serde(skip)]
    pub varying: Varying,
    /// What the points of a sweep share. A default can follow a swept key, so it is not all of the above.
    #[serde(skip)]
    at_points: Option<Box<Self>>,
}

/// In a provenance that stands for several runs, what is not the same in all of them.
#[derive(Clone, Debug, Default)]
pub struct Varying {
    /// Of the request and the changed figures.
    pub keys: IndexSet<String>,
    pub game: bool,
}

impl Provenance {
    /// Keeps what is also true of another run, and takes on its assumptions and files.
    pub fn share_with(&mut self, other: &Self) {
        for (own, theirs) in [(&mut self.request, &other.request), (&mut self.set, &other.set)] {
            let differs = |key: &&String| own.get(*key) != theirs.get(*key);
            self.varying.keys.extend(own.keys().chain(theirs.keys()).filter(differs).cloned());
            own.retain(|key, value| theirs.get(key) == Some(value));
        }
        self.varying.game |= self.data.game != other.data.game;
        if self.data.files != other.data.files {
            let files: IndexSet<&String> =
                self.data.files.iter().chain(&other.data.files).collect();
            self.data.files = files.into_iter().cloned().collect();
        }
        self.assumptions.join(&other.assumptions);
    }

    /// Notes the runs that were made of this one at the points of a sweep.
    pub fn with_points<'a>(mut self, points: impl IntoIterator<Item = &'a Self>) -> Self {
        for point in points {
            match &mut self.at_points {
                Some(shared) => shared.share_with(point),
                None => self.at_points = Some(Box::new(point.clone())),
            }
        }
        self
    }

    /// What is true of every point of the sweep, or else of the run as it is written.
    pub fn as_shown(&self, is_swept: bool) -> &Self {
        self.at_points.as_deref().filter(|_| is_swept).unwrap_or(self)
    }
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

impl Mod {
    fn warning(&self) -> Option<String> {
        self.has_code.then(|| {
            format!("{} has code (a DLL): its data was read, its code was not.", self.name)
        })
    }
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
