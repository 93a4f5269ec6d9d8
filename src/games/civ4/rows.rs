//! A data table's rows, from any of Civ4's files of records.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::figures::short_name;
use super::install::{NONE_OF_THE_FILES, STEAM_APP, has_read_a_mod, note_doubts};
use super::layers::{self, EXPANSION, Layer};
use super::reader::list_in;
use super::sources::{DEFINES, only_rimworld_has_patches};
use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::base::threads::Threads;
use crate::base::warning::{Warning, WarningKind};
use crate::files::{Files, folder};
use crate::model::cache::Loaded;
use crate::model::edit::{Edit, Sources};
use crate::model::game_rows::{Query, RowReader, Selected};
use crate::model::{Catalogue, Data, Figure, Inputs, Load};
use crate::xml::rows::{Address, Addresses, Records};
use crate::xml::{self, Element};

pub const ROW_READER: RowReader =
    RowReader { game: "civ4", short_name: row_name, label: super::labels::label, read };

/// Only a first word in capitals is a prefix: `Horse_archer` in a CSV file is no `archer`.
fn row_name(name: &str) -> String {
    match name.split_once('_') {
        Some((first, _)) if first.contains(char::is_lowercase) => name.to_lowercase(),
        _ => short_name(name),
    }
}

fn read(inputs: &mut Inputs, queries: Vec<Query>) -> Result<Arc<Loaded<Selected>>> {
    let Inputs { setup, loader, .. } = *inputs;
    let game = loader.game_folder(&STEAM_APP, setup.game.as_deref())?;
    let loaded = loader.get(LoadRows { game, mods: setup.mods.clone(), queries })?;
    inputs.adopt(&loaded);
    note_doubts(inputs);
    Ok(loaded)
}

#[derive(PartialEq, Eq, Hash)]
struct LoadRows {
    game: Option<PathBuf>,
    mods: Vec<PathBuf>,
    queries: Vec<Query>,
}

impl Load for LoadRows {
    type Output = Loaded<Selected>;

    fn load(&self, files: &dyn Files, _: &Threads) -> Result<Self::Output> {
        let mut data = Data { game: format!("Civilization IV: {EXPANSION}"), ..Data::default() };
        let mut warnings = Vec::new();
        let layers =
            layers::all(files, self.game.as_deref(), &self.mods, &mut data, &mut warnings)?;

        let mut root = Element::empty("Civ4");
        let mut absent = Vec::new();
        let is_tag = |word: &&str| word.ends_with("Info") || *word == DEFINES;
        for tag in self.queries.iter().flat_map(Query::words).filter(is_tag).unique() {
            let (main, others) = files_of(files, &layers, tag)?;
            if main.is_none() && self.game.is_none() {
                if let Some((layer, path)) = others.first() {
                    let error = Error::new(format!(
                        "{} adds to one of the game's files, so the game's own folder is needed",
                        layer.name_of(path)
                    ));
                    return Err(error.help("add --game DIR, or `game` in the scenario"));
                }
                absent.push(tag);
            }
            // A later record of the same type replaces the earlier, and keeps its position.
            let mut records = IndexMap::new();
            for (layer, path) in main.into_iter().chain(others) {
                let list = list_in(xml::read_file(files, &path)?, tag)?;
                data.files.push(layer.name_of(&path));
                // In Caveman2Cosmos, a record with a `ReplacementID` counts only under a game option.
                for record in list.children {
                    let name = record.field_text("Type").or(record.field_text("DefineName"));
                    if let Some(name) = name.filter(|_| record.field("ReplacementID").is_none()) {
                        records.insert(name.to_owned(), record);
                    }
                }
            }
            root.children.extend(records.into_values());
        }

        let mut records = Records::new(&root, "Type | DefineName")?;
        let rows = |query: &Query| {
            let is_read = query.words().all(|word| !absent.contains(&word));
            is_read.then(|| records.rows(query)).transpose()
        };
        let figures = self.queries.iter().map(rows).collect::<Result<_>>()?;
        if !self.mods.is_empty() && !has_read_a_mod(&data) {
            warnings.push(Warning::new(WarningKind::GameFiles, NONE_OF_THE_FILES));
        }
        Ok(Loaded { figures, data, warnings, sources: Arc::new(Cells(records.addresses)) })
    }
}

type File<'a> = (&'a Layer, PathBuf);

/// The file that has the records of a tag, from the first layer with one, and those that add to it.
fn files_of<'a>(
    files: &dyn Files,
    layers: &'a [Layer],
    tag: &str,
) -> Result<(Option<File<'a>>, Vec<File<'a>>)> {
    let first = |names: &[String]| -> Result<Option<File<'a>>> {
        let is_it = |path: &PathBuf| {
            names.iter().any(|name| folder::file_name(path).eq_ignore_ascii_case(name))
        };
        for (layer, xml) in layers.iter().filter_map(|own| Some((own, own.xml.as_ref()?))) {
            // A mod may keep an old copy in a folder below, which the game does not read.
            let found = folder::files_below(files, xml, "xml")?.into_iter().filter(is_it);
            if let Some(path) = found.min_by_key(|path| Path::iter(path).count()) {
                return Ok(Some((layer, path)));
            }
        }
        Ok(None)
    };
    let (names, mut others) = match tag {
        DEFINES => (
            vec!["GlobalDefines.xml".to_owned()],
            Vec::from_iter(first(&["GlobalDefinesAlt.xml".to_owned()])?),
        ),
        _ => (vec![format!("CIV4{tag}s.xml"), format!("CIV4{tag}.xml")], Vec::new()),
    };
    for (layer, name) in layers.iter().rev().cartesian_product(&names) {
        others.extend(layer.additions_to(name).into_iter().map(|path| (layer, path)));
    }
    Ok((first(&names)?, others))
}

struct Cells(Addresses);

impl Sources for Cells {
    fn edit(&self, figure: &Figure) -> Option<Edit> {
        let Address { record, steps, place, .. } = self.0.of(figure)?;
        let steps = steps.as_ref()?;
        let field = steps.iter().rev().map(|step| format!("<{step}>")).join(" of ");
        let file = folder::file_name(Path::new(&place.source.name));
        Some(Edit {
            advice: format!(
                "In your mod's copy of {file}, set the {field} of {record} to {}. It was read at {}.",
                typed(&figure.value),
                place.file_and_line()
            ),
            file: Some(place.source.name.clone()),
            line: Some(place.line()),
            field: steps.join("."),
        })
    }

    fn patch(&self, _: &[Figure], _: &Catalogue) -> Result<String> {
        Err(only_rimworld_has_patches())
    }
}
