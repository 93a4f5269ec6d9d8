//! Slips in a mod's defs that can be read, but probably not as the game reads them or as was meant.

use itertools::Itertools;

use crate::base::source::Place;
use crate::games::rimworld::forms::WorkTags;
use crate::xml::{Element, Shape};

pub type Doubt = (Place, String);

/// What is doubtful in one record, leaving aside the records within it.
pub fn of_record(record: &Element, shape: Shape) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    if !record.text.is_empty() {
        let Element { name, text, .. } = record;
        let doubt = format!("<{name}> holds `{text}` outside any field; it was ignored.");
        doubts.push((record.place.clone(), doubt));
    }
    for (position, child) in record.children.iter().enumerate() {
        let name = child.name.as_str();
        let mut earlier = record.children[..position].iter().rev();
        let doubt = match shape.fields.iter().find(|field| field.eq_ignore_ascii_case(name)) {
            None => stray(name, shape),
            Some(_) if earlier.any(|other| other.name.eq_ignore_ascii_case(name)) => {
                Some(format!("<{name}> is given twice; the later was read."))
            }
            Some(field) if *field != name => Some(format!("<{name}> was read as <{field}>.")),
            Some(_) => foreign_form(child, shape),
        };
        if let Some(doubt) = doubt {
            doubts.push((child.place.clone(), doubt));
        }
    }
    if shape.name == "Trait"
        && let Some(doubt) = of_degrees(record)
    {
        doubts.push((record.place.clone(), doubt.to_owned()));
    }
    doubts
}

/// Most fields that are not read are the game's all the same, so only a near miss is doubted.
fn stray(name: &str, shape: Shape) -> Option<String> {
    let home = match (shape.name, name) {
        ("Trait", "skillGains" | "aptitudes") => Some("an entry of <degreeDatas>"),
        ("XenotypeSet", _) => Some("<xenotypeChances>"),
        _ => None,
    };
    if let Some(home) = home {
        return Some(format!("<{name}> belongs in {home}; it was ignored."));
    }
    // The distance is slow to work out, and a short name is near to many real ones.
    let could_be = |field: &&&str| {
        let shares_an_end =
            name.starts_with(&field[..1]) || name.ends_with(&field[field.len() - 1..]);
        field.len() > 6 && field.len().abs_diff(name.len()) <= 1 && shares_an_end
    };
    let mut candidates = shape.fields.iter().filter(could_be);
    let meant = candidates.find(|field| strsim::osa_distance(field, name) == 1)?;
    Some(format!("<{name}> was ignored. Is it meant to be <{meant}>?"))
}

/// The reader takes every way of writing a list for every field. The game takes one for each.
fn foreign_form(field: &Element, shape: Shape) -> Option<String> {
    let any =
        |test: fn(&Element) -> bool| !field.text.is_empty() || field.children.iter().any(test);
    let name = field.name.as_str();
    let expected = match (shape.name, name) {
        (_, "skillGains" | "aptitudes") if any(|entry| entry.name == "li") => "<Melee>4</Melee>",
        ("Backstory", "forcedTraits" | "disallowedTraits") if any(|entry| entry.name == "li") => {
            "<Tough>0</Tough>"
        }
        ("Gene", "forcedTraits" | "suppressedTraits")
            if any(|entry| entry.field("def").is_none()) =>
        {
            "<li><def>Tough</def></li>"
        }
        (_, "workDisables") => return miscased_tag(field),
        _ if name.ends_with("Tags") && name != "exclusionTags" => return miscased_tag(field),
        _ if LISTS.contains(&name) && !field.text.is_empty() => "<li>...</li>",
        _ => return None,
    };
    Some(format!("RimWorld 1.6 wants entries like {expected} in <{name}>. {READ_ANYWAY}"))
}

const READ_ANYWAY: &str = "It was read here, but may do nothing in the game.";

#[rustfmt::skip]
const LISTS: [&str; 15] = [
    "conflictingTraits", "disallowedTraits", "exclusionTags", "forcedPassions",
    "conflictingPassions", "requiredWorkTypes", "disabledWorkTypes", "relevantSkills",
    "spawnCategories", "backstoryCategories", "categories", "exclude",
    "fixedChildBackstories", "fixedAdultBackstories", "genes",
];

fn miscased_tag(field: &Element) -> Option<String> {
    let texts = field.children.iter().chain([field]).map(|entry| &entry.text);
    texts.flat_map(|text| text.split(',')).map(str::trim).find_map(|written| {
        let tag = WorkTags::NAMES.iter().find(|tag| tag.eq_ignore_ascii_case(written))?;
        (*tag != written).then(|| format!("the game spells `{written}` as {tag}. {READ_ANYWAY}"))
    })
}

fn of_degrees(def: &Element) -> Option<&'static str> {
    let degrees = def.field("degreeDatas").map_or(&[][..], |list| &list.children);
    let numbers = degrees.iter().map(|data| data.field_text("degree").unwrap_or("0"));
    match numbers.unique().count() {
        0 => Some("this trait has no <degreeDatas>, so no pawn can have it."),
        distinct if distinct < degrees.len() => {
            Some("this trait has the same degree twice; each was read as a trait of its own.")
        }
        _ => None,
    }
}
