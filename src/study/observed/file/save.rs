//! The humanlike pawns of a RimWorld save. It is streamed, and only what they need is kept.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use indexmap::IndexMap;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;
use serde_json::{Value, json};

use super::{Body, Marks, Observations};
use crate::base::error::{Error, Result};
use crate::files::folder::file_name;

const MOST_BYTES: u64 = 4 << 30;
const MOST_BYTES_IN_ELEMENT: u64 = 64 << 20;
const MOST_DEPTH: usize = 256;
/// Of pawns, and of the kept children of one element.
const MOST_ITEMS: usize = 100_000;
const TICKS_A_DAY: f64 = 60_000.0;
const TICKS_A_YEAR: f64 = 60.0 * TICKS_A_DAY;

#[rustfmt::skip]
const KEPT: [&str; 35] = [
    "meta", "gameVersion", "modIds", "game", "tickManager", "ticksGame", "gameStartAbsTick", "info",
    "startingAndOptionalPawns", "world", "factionManager", "allFactions", "loadID",
    "def", "id", "kindDef", "faction", "gender", "name", "nick", "ageTracker", "ageBiologicalTicks", "birthAbsTicks",
    "story", "childhood", "adulthood", "traits", "allTraits", "degree", "skills", "level", "passion",
    "genes", "xenotype", "xenotypeName",
];
const LISTS: [&str; 5] =
    ["modIds", "startingAndOptionalPawns", "allFactions", "allTraits", "skills"];
const SUPPRESSORS: [&str; 2] = ["suppressedBy", "suppressedByTrait"];

pub struct Save {
    pub version: String,
    /// Package ids, the game's own included.
    pub mods: Vec<String>,
    pub days_played: f64,
    /// Each as it was read.
    pub pawns: Vec<IndexMap<String, Value>>,
}

#[derive(Default)]
struct Element {
    /// Empty for one that is not kept.
    name: &'static str,
    text: String,
    children: Vec<Element>,
}

impl Element {
    /// Nothing that is kept is long.
    fn add(&mut self, text: &str) {
        let room = if self.name.is_empty() { 0 } else { 200_usize.saturating_sub(self.text.len()) };
        self.text.extend(text.chars().take(room));
    }

    fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter().find(|child| child.name == name)
        })
    }

    /// A save leaves out what has its default value.
    fn text(&self, path: &str) -> Option<&str> {
        Some(self.at(path)?.text.trim()).filter(|text| !["", "null"].contains(text))
    }

    fn number(&self, path: &str) -> Result<f64> {
        let text = self.text(path).unwrap_or("0");
        text.parse::<i64>().map(|number| number as f64).map_err(|_| {
            Error::new(format!("its `{path}` is `{text}`, which is not a whole number"))
        })
    }

    fn items(&self, path: &str) -> &[Self] {
        self.at(path).map_or(&[], |list| &list.children)
    }
}

pub fn read(path: &Path, is_gzipped: bool) -> Result<Observations> {
    let file = File::open(path).map_err(|cause| Error::file("read", path, &cause))?;
    if file.metadata().is_ok_and(|about| about.len() > MOST_BYTES) {
        return Err(Error::new(format!("the save {} is over the limit of 4 GB", path.display())));
    }
    let bytes: Box<dyn Read> =
        if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let save = scan(BufReader::new(text)).and_then(|(root, pawns)| Save::new(&root, &pawns));
    let save = save.map_err(|cause| {
        Error::new(format!("cannot read the save {}: {}", path.display(), cause.message()))
    })?;
    Ok(save.into_table(file_name(path)))
}

/// What is kept of the root, and the pawns at any depth.
fn scan(text: impl BufRead) -> Result<(Element, Vec<Element>)> {
    let mut reader = quick_xml::Reader::from_reader(text.take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut open, mut pawns) = (Vec::new(), Vec::<Element>::new(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MOST_BYTES_IN_ELEMENT);
        let event = reader.read_event_into(&mut buffer);
        if reader.buffer_position() > MOST_BYTES || reader.get_ref().limit() == 0 {
            return Err(Error::new("it is over the limit of 4 GB, or of 64 MB in one element"));
        } else if open.len() > MOST_DEPTH
            || pawns.len().max(open.last().map_or(0, |last| last.children.len())) > MOST_ITEMS
        {
            return Err(Error::new(
                "it is over the limit of 256 levels, or of 100,000 pawns or entries",
            ));
        }
        match event.map_err(|cause| Error::new(format!("it is damaged or cut short ({cause})")))? {
            Event::Start(tag) => {
                let (own, parent) =
                    (tag.name().into_inner(), open.last().map(|parent| parent.name));
                if parent.is_none() && own != "savegame" {
                    return Err(Error::new("it is not a RimWorld save"));
                }
                let item = parent.filter(|parent| LISTS.contains(parent)).map(|_| "li");
                let name =
                    KEPT.into_iter().chain(SUPPRESSORS).chain(item).find(|&kept| kept == own);
                open.push(Element { name: name.unwrap_or_default(), ..Element::default() });
            }
            Event::Text(text) if let Some(own) = open.last_mut() => own.add(text.trim()),
            Event::GeneralRef(name) if let Some(own) = open.last_mut() => {
                own.add(resolve_xml_entity(&name).unwrap_or("?"))
            }
            Event::End(_) if let Some(own) = open.pop() => match open.last_mut() {
                None => return Ok((own, pawns)),
                Some(_)
                    if own.at("story/traits").is_some() && own.at("skills/skills").is_some() =>
                {
                    pawns.push(own)
                }
                Some(parent) => {
                    parent.children.extend(Some(own).filter(|own| !own.name.is_empty()))
                }
            },
            Event::DocType(_) => return Err(Error::new("it has a DTD, which no save has")),
            Event::Eof => return Err(Error::new("it is cut short, or is not a RimWorld save")),
            _ => {}
        }
    }
}

impl Save {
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
            days_played: played / TICKS_A_DAY,
            pawns: by_id.values().map(|pawn| read_pawn(pawn, root, now)).collect::<Result<_>>()?,
        })
    }

    fn into_table(self, name: String) -> Observations {
        let text = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Array(traits) => {
                traits.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(";")
            }
            other => other.to_string(),
        };
        let row = |pawn: &IndexMap<String, Value>| {
            let (age, is_starting) =
                (pawn["exact_age"].as_f64().unwrap_or_default(), pawn["starting"] == true);
            let stage = if age < 3.0 {
                "baby"
            } else if age < 13.0 {
                "child"
            } else {
                ""
            };
            // A player chooses a starting pawn's xenotype.
            let chosen = Some(text(&pawn["xenotype"]))
                .filter(|name| is_starting && !["Baseliner", "Custom"].contains(&name.as_str()));
            let own = [
                ("request.context", if is_starting { "starting" } else { "world" }.to_owned()),
                ("request.stage", stage.to_owned()),
                ("request.xenotype", chosen.unwrap_or_default()),
                ("age", age.floor().to_string()),
            ];
            let is_tested =
                |key: &str| !["name", "starting"].contains(&key) && !key.starts_with("exact_");
            let read = pawn
                .iter()
                .filter(|(key, _)| is_tested(key))
                .map(|(key, value)| (key.clone(), text(value)));
            own.into_iter()
                .map(|(key, text)| (key.to_owned(), text))
                .chain(read)
                .collect::<IndexMap<_, _>>()
        };
        let rows: Vec<_> = self.pawns.iter().map(row).collect();
        let headers: indexmap::IndexSet<&String> = rows.iter().flat_map(IndexMap::keys).collect();
        let record = |(pawn, row): (&IndexMap<String, Value>, &IndexMap<String, String>)| {
            let cells = headers.iter().map(|header| row.get(*header).map_or("", String::as_str));
            (format!("{} ({})", text(&pawn["name"]), text(&pawn["kind"])), cells.collect())
        };
        let records = self.pawns.iter().zip(&rows).map(record).collect();
        Observations {
            name,
            headers: headers.into_iter().cloned().collect(),
            body: Body::Pawns(records),
            marks: Marks::English,
            save: Some(self),
        }
    }
}

fn read_pawn(pawn: &Element, root: &Element, now: f64) -> Result<IndexMap<String, Value>> {
    let is_own = |faction: &&Element| {
        pawn.text("faction").and_then(|id| id.strip_prefix("Faction_"))
            == Some(faction.text("loadID").unwrap_or("0"))
    };
    let faction = root.items("game/world/factionManager/allFactions").iter().find(is_own);
    let is_starting = root
        .items("game/info/startingAndOptionalPawns")
        .iter()
        .any(|id| id.text.strip_prefix("Thing_") == pawn.text("id"));
    let is_active =
        |held: &&Element| SUPPRESSORS.iter().all(|by| held.text(by).is_none_or(|by| by == "False"));
    let traits = pawn.items("story/traits/allTraits").iter().filter(is_active);
    let traits = traits.map(|held| {
        format!("{}:{}", held.text("def").unwrap_or_default(), held.text("degree").unwrap_or("0"))
    });
    let xenotype =
        pawn.text("genes/xenotypeName").map(|_| "Custom").or(pawn.text("genes/xenotype"));
    let fields = [
        ("name", json!(pawn.text("name/nick").or(pawn.text("id")).unwrap_or("A pawn"))),
        ("kind", json!(pawn.text("kindDef").unwrap_or_default())),
        ("faction", json!(faction.and_then(|faction| faction.text("def")).unwrap_or("none"))),
        ("starting", json!(is_starting)),
        ("gender", json!(pawn.text("gender").unwrap_or("Male").to_lowercase())),
        ("exact_age", json!(pawn.number("ageTracker/ageBiologicalTicks")? / TICKS_A_YEAR)),
        (
            "exact_chronological_age",
            json!((now - pawn.number("ageTracker/birthAbsTicks")?) / TICKS_A_YEAR),
        ),
        ("xenotype", json!(xenotype.unwrap_or("Baseliner"))),
        ("childhood", json!(pawn.text("story/childhood").unwrap_or("none"))),
        ("adulthood", json!(pawn.text("story/adulthood").unwrap_or("none"))),
        ("traits", traits.collect()),
    ];
    let mut fields: IndexMap<String, Value> =
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    for skill in pawn.items("skills/skills") {
        let name = skill.text("def").unwrap_or_default().to_lowercase();
        fields.insert(format!("skill.{name}"), json!(skill.number("level")? as i64));
        fields.insert(
            format!("passion.{name}"),
            json!(skill.text("passion").unwrap_or("None").to_lowercase()),
        );
    }
    Ok(fields)
}
