//! The humanlike pawns of a save, as observations of the pawn model.

mod pawn;
mod scan;

use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde_json::json;

use super::load::{BUILT_IN_VERSION, CORE_ID};
use super::world::available_expansions;
use super::{CHILDHOOD, PAWN, TICKS_A_DAY};
use crate::base::error::{Error, Result};
use crate::base::names::loose;
use crate::base::number::count;
use crate::files::{FileEntry, Files};
use crate::model::observed::{Drift, Save, SaveFormat, SaveRow, SaveTable};
use crate::model::{Data, GameLoader};
use crate::scenario::Setup;
use pawn::Pawn;
use scan::{Element, MOST_BYTES, scan};

pub const SAVE_FORMAT: SaveFormat = SaveFormat { model: &PAWN, recognises, read };

pub const SKILL_DRIFT: Drift = Drift {
    models: &[&PAWN, &CHILDHOOD],
    prefix: "skill",
    caution: "Skills drift in play: pawns learn and forget after they are generated, \
              so only new ones can be expected to fit.",
};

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
    version: String,
    /// The package ids of the mods, the game's own included.
    mods: Vec<String>,
    days_played: f64,
    pawns: Vec<Pawn>,
}

impl Colony {
    fn new(root: &Element, pawns: &[Element]) -> Result<Self> {
        let played = root.number("game/tickManager/ticksGame")?;
        let now = played + root.number("game/tickManager/gameStartAbsTick")?;
        let by_id: IndexMap<_, _> = pawns
            .iter()
            .enumerate()
            .map(|(index, pawn)| (pawn.text("id").ok_or(index), pawn))
            .collect();
        if by_id.is_empty() {
            return Err(Error::new("it has no humanlike pawns"));
        }
        Ok(Self {
            version: root.text("meta/gameVersion").unwrap_or("unknown").to_owned(),
            mods: root.items("meta/modIds").iter().map(|id| id.text.to_lowercase()).collect(),
            days_played: played / TICKS_A_DAY as f64,
            pawns: by_id.values().map(|own| pawn::read(own, root, now)).collect::<Result<_>>()?,
        })
    }
}

impl Save for Colony {
    fn table(&self) -> SaveTable {
        let rows: Vec<_> = self.pawns.iter().map(pawn::row).collect();
        let headers: IndexSet<&str> = rows.iter().flat_map(IndexMap::keys).copied().collect();
        let rows = self.pawns.iter().zip(&rows).map(|(own, row)| SaveRow {
            label: pawn::label(own),
            cells: headers
                .iter()
                .map(|header| row.get(header).map_or("", String::as_str))
                .collect(),
        });
        SaveTable {
            rows: rows.collect(),
            headers: headers.into_iter().map(str::to_owned).collect(),
        }
    }

    fn request(&self, setup: &Setup, loader: &GameLoader) -> Result<Vec<String>> {
        let mut request = vec!["stored_skills=true".to_owned()];
        let names_expansions =
            setup.request.iter().any(|setting| loose(&setting.key) == "expansions");
        if !names_expansions && !self.mods.is_empty() {
            let available = available_expansions(setup, loader)?;
            let expansions: Vec<&str> = self
                .mods
                .iter()
                .filter_map(|id| id.strip_prefix(CORE_ID)?.strip_prefix('.'))
                .filter(|name| available.iter().any(|own| own.eq_ignore_ascii_case(name)))
                .collect();
            request.push(format!("expansions={}", json!(expansions)));
        }
        Ok(request)
    }

    fn cautions(&self, data: &Data) -> Vec<String> {
        let mut cautions = Vec::new();
        let version = &self.version;
        if !version.starts_with(BUILT_IN_VERSION) {
            cautions.push(format!(
                "The save is from version {version}, and the model is of {BUILT_IN_VERSION}."
            ));
        }
        let is_loaded = |id: &str| {
            id.starts_with(CORE_ID)
                || data
                    .mods
                    .iter()
                    .any(|own| own.id.eq_ignore_ascii_case(id.trim_end_matches("_steam")))
        };
        let missing = self.mods.iter().filter(|id| !is_loaded(id)).join(", ");
        if !missing.is_empty() {
            cautions.push(format!("The save has mods that were not loaded with --mod: {missing}."));
        }
        if self.days_played >= 1.0 {
            let days = count(self.days_played as u64);
            cautions.push(format!(
                "The save is {days} days into its game. Pawns have aged, and a recruit has \
                 changed its kind and faction."
            ));
        }
        if self.pawns.iter().any(pawn::is_starting) {
            cautions.push(
                "A player chooses the starting pawns, and relatives are generated to fit each \
                 other, so a save is not quite a fair sample."
                    .to_owned(),
            );
        }
        cautions
    }

    fn into_samples(self: Box<Self>) -> Vec<Pawn> {
        self.pawns
    }
}
