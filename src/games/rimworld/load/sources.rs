//! Where a def's figure is written, and the patch that changes it.

use itertools::Itertools;
use quick_xml::escape::partial_escape;
use serde_json::{Value, json};

use super::target::Target;
use super::written::{Def, Written};
use super::{CORE_ID, EXPANSIONS, built_in};
use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::base::source::Place;
use crate::games::rimworld::defs::Defs;
use crate::model::catalogue::Figures;
use crate::model::edit::{Edit, Sources, in_code};
use crate::model::{Catalogue, Figure};
use crate::xml::Element;

/// The defs that were read. It is empty for built-in figures.
#[derive(Default)]
pub struct DefPlaces(pub Written);

impl DefPlaces {
    fn def(&self, section: &str, name: &str) -> Option<&Def> {
        self.0.get(section, name)
    }

    fn operation(&self, figure: &Figure, catalogue: &Catalogue) -> Result<String> {
        let (section, name, fields) = figure.in_files().ok_or_else(|| in_code(figure))?;
        let refusal =
            |why: &str| Error::new(format!("no patch can be written for `{}`: {why}", figure.path));
        let (steps, text) = as_xml(fields, figure, catalogue)
            .ok_or_else(|| refusal("it is not one number in the XML"))?;
        if !steps.iter().chain([&name.to_owned()]).all(|step| is_plain(step)) {
            return Err(refusal("a name in it has signs that a defName cannot have"));
        }
        let has_positions = steps.iter().any(|step| step.starts_with("li["));
        if self.0.is_empty() && has_positions && section != "TraitDef" {
            return Err(refusal("its list may be inherited, which only the game's files show")
                .help("add --game DIR"));
        }
        let tag = self.def(section, name).map_or(section, |def| &def.tag);
        let def = format!("Defs/{tag}[defName=\"{name}\"]");
        let keys = match &steps[..] {
            [.., list, key] => {
                Defs::LAYOUT.keyed_lists.iter().find(|(own, _)| own == list).zip(Some(key))
            }
            _ => None,
        };
        let requires =
            keys.map(|((_, table), key)| self.packs_behind(table, key)).unwrap_or_default();
        let is_optional = !self.packs_behind(section, name).is_empty();
        Ok(Target { def, steps, text, is_optional, requires }.operation())
    }

    /// The ids of the expansions, or the id of the mod, without which there is no such def.
    fn packs_behind(&self, table: &str, name: &str) -> Vec<String> {
        let has_it = |expansions: &[&str]| !json!(built_in(expansions))[table][name].is_null();
        if has_it(&[]) {
            return Vec::new();
        } else if !has_it(&EXPANSIONS) {
            let pack = self.def(table, name).and_then(|def| def.pack.clone());
            // An id without a dot is one that was made up here.
            return Vec::from_iter(
                pack.filter(|id| id != CORE_ID && id.contains('.') && is_plain(id)),
            );
        }
        let is_needed = |needed: &&str| {
            !has_it(&EXPANSIONS.into_iter().filter(|own| own != needed).collect_vec())
        };
        EXPANSIONS
            .into_iter()
            .filter(is_needed)
            .map(|name| format!("Ludeon.RimWorld.{name}"))
            .collect()
    }
}

impl Sources for DefPlaces {
    fn edit(&self, figure: &Figure) -> Option<Edit> {
        let (section, name, fields) = figure.in_files()?;
        let describe = |field: &String| match field.parse::<u32>() {
            Ok(position) => format!("entry {position}"),
            Err(_) => format!("<{field}>"),
        };
        let field = fields.iter().rev().map(describe).join(" of ");
        let def = self.def(section, name);
        let own = def.and_then(|def| holder_of(&def.element, fields));
        let place = own.or(def.map(|def| &def.element)).map(|own| &own.place);
        let whereabouts = match (place, own) {
            (None, _) => "With --game, this names its file too.".to_owned(),
            (Some(place), Some(_)) => format!("It gets its value from {}.", place.file_and_line()),
            (Some(place), None) => {
                format!("The def is at {}, and has no such field yet.", place.file_and_line())
            }
        };
        Some(Edit {
            file: place.map(|place| place.source.name.clone()),
            line: place.map(Place::line),
            field: fields.join("."),
            advice: format!(
                "In the {section} {name}, set {field} to {}. {whereabouts} \
                 A def that is not your own takes a patch, which --patch writes.",
                typed(&figure.value)
            ),
        })
    }

    fn patch(&self, figures: &[Figure], catalogue: &Catalogue) -> Result<String> {
        let operations = figures.iter().map(|figure| self.operation(figure, catalogue));
        Ok(format!("<Patch>\n{}</Patch>\n", operations.collect::<Result<String>>()?))
    }

    fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        as_mod(patch)
    }
}

/// The files of a mod that holds nothing but this patch.
pub fn as_mod(patch: &str) -> Vec<(&'static str, String)> {
    let about = "<ModMetaData><packageId>oddsmith.patch</packageId></ModMetaData>";
    vec![("About/About.xml", about.to_owned()), ("Patches/Patch.xml", patch.to_owned())]
}

/// The element that holds a figure, be that in the def's own file, in a parent or in a patch.
fn holder_of<'a>(record: &'a Element, fields: &[String]) -> Option<&'a Element> {
    let Some((field, rest)) = fields.split_first() else { return Some(record) };
    let entries = &record.field("points").unwrap_or(record).children;
    match field.parse::<usize>() {
        // A range or a point has both its numbers in one text.
        Ok(_) if entries.is_empty() && !record.text.is_empty() => Some(record),
        Ok(position) => holder_of(entries.get(position.checked_sub(1)?)?, rest),
        Err(_) => holder_of(record.field(field)?, rest),
    }
}

pub fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "_-.[]".contains(c))
}

/// The XPath steps from a def to a figure, and the text that stands there.
fn as_xml(
    fields: &[String],
    figure: &Figure,
    catalogue: &Catalogue,
) -> Option<(Vec<String>, String)> {
    let step = |field: &String| match field.parse::<u32>() {
        Ok(position) => format!("li[{position}]"),
        Err(_) => field.clone(),
    };
    let mut steps: Vec<String> = fields.iter().map(step).collect();
    let mut holders = catalogue.holders_of(figure);
    let text = match (holders.next()?, holders.next()?) {
        // A curve's point and a range are each one text that holds two numbers.
        (Value::Array(pair), holder) => {
            let [first @ Value::Number(_), second @ Value::Number(_)] = pair.as_slice() else {
                return None;
            };
            steps.pop();
            if holder.is_array() {
                steps.insert(steps.len() - 1, "points".to_owned());
                format!("({}, {})", typed(first), typed(second))
            } else {
                format!("{}~{}", typed(first), typed(second))
            }
        }
        _ => match &figure.value {
            Value::Number(_) | Value::Bool(_) => typed(&figure.value),
            Value::String(text) => partial_escape(text).into_owned(),
            _ => return None,
        },
    };
    (!steps.is_empty()).then_some((steps, text))
}
