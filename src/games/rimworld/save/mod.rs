//! The humanlike pawns of a save, as observations of the pawn model.

mod ageing;
mod causes;
mod history;
mod kit;
mod pawn;
mod scan;

use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, izip};
use serde_json::json;

use super::load::{BUILT_IN_VERSION, CORE_ID};
use super::pawn::rules::Rules;
use super::world::{World, available_expansions};
use super::{CHILDHOOD, DAYS_A_YEAR, PAWN, TICKS_A_DAY};
use crate::base::error::{Error, Result};
use crate::base::names::loose;
use crate::base::number::count;
use crate::base::source::Text;
use crate::files::{FileEntry, Files};
use crate::model::GameLoader;
use crate::model::observed::{Biased, Drift, Save, SaveFormat, SaveRow, SaveTable};
use crate::scenario::{Setting, Setup};
use ageing::Rates;
use history::Game;
use pawn::{Mentions, Pawn};
use scan::{Element, MOST_BYTES, scan};

pub const SAVE_FORMAT: SaveFormat = SaveFormat {
    model: &PAWN,
    def_names: &[
        "kind",
        "faction",
        "xenotype",
        "childhood",
        "adulthood",
        "traits",
        "scenario",
        "weapon",
        "weapon_stuff",
        "conditions",
        "implants",
        "addictions",
    ],
    without_history: "Each row is taken to be a new pawn. One that has aged, has changed its kind or \
                      faction, or was generated as a relative can be told apart only in its save.",
    recognises,
    read,
};

pub const SKILL_DRIFT: Drift = Drift {
    models: &[&PAWN, &CHILDHOOD],
    prefix: "skill",
    caution: "Skills drift in play: pawns learn and forget after they are generated, \
              so only new ones can be expected to fit.",
};

const TICKS_A_YEAR: f64 = DAYS_A_YEAR * TICKS_A_DAY as f64;
/// A library for other mods, which changes nothing by itself.
const HARMONY: &str = "brrainz.harmony";
/// The one mod whose code the model follows.
const ALIEN_RACES: &str = "erdelf.humanoidalienraces";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A save is XML, which may be gzipped.
fn recognises(start: &[u8]) -> bool {
    start.starts_with(&GZIP_MAGIC)
        || start.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'<')
}

fn read(files: &dyn Files, path: &Path) -> Result<Box<dyn Save>> {
    let shown = path.display();
    if matches!(files.entry(path), Some(FileEntry::File { size, .. }) if size > MOST_BYTES) {
        let limit = MOST_BYTES >> 30;
        return Err(Error::new(format!("the save {shown} is over the limit of {limit} GB")));
    }
    let bytes =
        files.open(path).and_then(unzipped).map_err(|cause| Error::file("read", path, &cause))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    match scan(BufReader::new(text)).and_then(|(root, pawns)| Colony::new(&root, &pawns)) {
        Ok(colony) => Ok(Box::new(colony)),
        Err(cause) => Err(Error::new(format!("cannot read the save {shown}: {}", cause.message()))),
    }
}

fn unzipped<'a>(mut file: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzipped = start == GZIP_MAGIC;
    let whole = io::Cursor::new(start).chain(file);
    Ok(if is_gzipped { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) })
}

/// What is kept of a save.
struct Colony {
    version: Option<String>,
    /// The package ids of the mods, the game's own included.
    mods: Vec<String>,
    /// The time played.
    ticks: f64,
    ageing: Rates,
    pawns: Vec<Pawn>,
}

impl Colony {
    fn new(root: &Element, pawns: &[Element]) -> Result<Self> {
        let ticks = root.number("game/tickManager/ticksGame")?.max(0.0);
        let now = ticks + root.number("game/tickManager/gameStartAbsTick")?;
        let by_id: IndexMap<_, _> = pawns
            .iter()
            .enumerate()
            .map(|(index, pawn)| (pawn.text("id").ok_or(index), pawn))
            .collect();
        if by_id.is_empty() {
            return Err(Error::new("it has no humanlike pawns"));
        }
        let mentions = Mentions::new(root, pawns);
        let package = |id: &Element| id.text.to_lowercase().trim_end_matches("_steam").to_owned();
        Ok(Self {
            version: root.text("meta/gameVersion").map(str::to_owned),
            mods: root.items("meta/modIds").iter().map(package).collect(),
            ticks,
            ageing: Rates::fastest(root),
            pawns: by_id
                .values()
                .map(|own| Pawn::read(own, &mentions, now))
                .collect::<Result<_>>()?,
        })
    }

    fn has_begun(&self) -> bool {
        self.ticks > 0.0
    }

    /// Whether play has gone on for long enough to have changed its pawns.
    fn has_lasted(&self) -> bool {
        self.ticks >= TICKS_A_DAY as f64
    }

    /// The request that all the pawns were made under.
    fn request(&self, setup: &Setup, loader: &GameLoader) -> Result<Vec<String>> {
        let mut request = vec!["stored_skills=true".to_owned()];
        let names_expansions =
            setup.request.iter().any(|setting| loose(&setting.key) == "expansions");
        if !names_expansions && !self.mods.is_empty() {
            let mut expansions = available_expansions(setup, loader)?;
            expansions.retain(|name| self.mods.contains(&package_of(name)));
            request.push(format!("expansions={}", json!(expansions)));
        }
        Ok(request)
    }

    fn other_version(&self) -> Option<&str> {
        self.version.as_deref().filter(|own| !own.starts_with(BUILT_IN_VERSION))
    }

    /// The save's expansions and mods that the model is without.
    fn missing(&self, world: &World) -> impl Iterator<Item = &String> {
        let mods = &world.loaded.data.mods;
        let loaded: Vec<String> = (world.expansions.iter().map(|name| package_of(name)))
            .chain(mods.iter().map(|own| own.id.to_lowercase()))
            .collect();
        self.mods.iter().filter(move |id| *id != CORE_ID && !loaded.contains(id))
    }

    fn has_other_rules(&self, world: &World) -> bool {
        let with_code = world.loaded.data.mods.iter().filter(|own| own.has_code);
        let mut unread = with_code.map(|own| own.id.to_lowercase()).filter(|id| id != ALIEN_RACES);
        self.other_version().is_some()
            || self.missing(world).any(|id| id != HARMONY)
            || unread.any(|id| id != HARMONY)
    }

    fn cautions(&self, world: &World) -> Vec<String> {
        let mut cautions = Vec::new();
        if let Some(version) = self.other_version() {
            cautions.push(format!(
                "The save is from version {version}, and the model is of {BUILT_IN_VERSION}."
            ));
        }
        let (expansions, mods): (Vec<_>, Vec<_>) =
            self.missing(world).partition(|id| id.starts_with(CORE_ID));
        if !expansions.is_empty() {
            let expansions = expansions.iter().join(", ");
            cautions.push(format!("The save has expansions that were not loaded: {expansions}."));
        }
        if !mods.is_empty() {
            let mods = mods.iter().join(", ");
            cautions.push(format!("The save has mods that were not loaded with --mod: {mods}."));
        }
        if self.has_lasted() {
            let days = count(self.ticks as u64 / TICKS_A_DAY as u64);
            cautions.push(format!(
                "The save is past day {days} of its game. Pawns have aged, learnt and forgotten, so \
                 ages and skills have no test of fit, and weapons and health are not read. The \
                 pawns that are left may not be a fair sample."
            ));
        }
        cautions
    }
}

fn package_of(expansion: &str) -> String {
    format!("{CORE_ID}.{}", expansion.to_lowercase())
}

impl Save for Colony {
    fn table(self: Box<Self>, setup: &Setup, loader: &GameLoader) -> Result<SaveTable> {
        let request = self.request(setup, loader)?;
        let settings =
            request.iter().map(|text| Setting::parse(&Text::standalone("the save", text)));
        let setup =
            setup.under(&Setup { request: settings.collect::<Result<_>>()?, ..Setup::default() });
        let mut inputs = PAWN.inputs(&setup, loader)?;
        let world = World::load(&mut inputs)?;
        let (defs, _) =
            inputs.overrides.apply(&world.loaded.figures, Rules::preset(setup.rules()))?;
        let game = Game {
            colony: &self,
            defs: &defs,
            unmodded: &world.unmodded.figures,
            has_ideology: world.expansions.contains(&"Ideology"),
            has_other_rules: self.has_other_rules(&world),
        };

        let trace = |pawn: &Pawn| {
            let (request, history) = game.trace(pawn);
            let request = request.into_iter().map(|(key, value)| (format!("request.{key}"), value));
            let kit = pawn
                .kit
                .cells(&defs)
                .into_iter()
                .filter(|(column, _)| !history.unread.contains(column));
            let kit = kit.map(|(column, cell)| (column.to_owned(), cell));
            (request.chain(pawn.columns()).chain(kit).collect(), history)
        };
        let (rows, histories): (Vec<IndexMap<_, _>>, Vec<_>) = self.pawns.iter().map(trace).unzip();
        let headers: IndexSet<&String> = rows.iter().flat_map(IndexMap::keys).collect();
        let rows = izip!(&self.pawns, &rows, histories).map(|(pawn, row, history)| SaveRow {
            label: pawn.label(),
            cells: headers
                .iter()
                .map(|&header| row.get(header).map_or("", String::as_str))
                .collect(),
            history,
        });
        Ok(SaveTable {
            rows: rows.collect(),
            headers: headers.into_iter().cloned().collect(),
            request,
            changed: if self.has_lasted() { Biased::Only(&["age", "skill"]) } else { Biased::NONE },
            cautions: self.cautions(&world),
            samples: self.pawns.iter().map(Pawn::fields).collect(),
        })
    }
}
