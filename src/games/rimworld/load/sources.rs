//! Where a def's figure is written, and the patch that changes it.

use std::collections::HashMap;

use itertools::Itertools;
use quick_xml::escape::partial_escape;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::base::source::Place;
use crate::model::edit::{Edit, Sources, in_code};
use crate::model::{Catalogue, Figure};
use crate::xml::Element;

/// The defs that were read, by type and name. Empty for built-in figures.
#[derive(Default)]
pub struct DefPlaces(HashMap<(String, String), Def>);

struct Def {
    /// A def's tag is not its type if its class belongs to a mod.
    tag: String,
    place: Place,
    /// The fields that the def has itself, after patches and before inheritance.
    fields: Vec<(String, Place)>,
}

impl DefPlaces {
    pub fn note(&mut self, section: &str, name: &str, def: &Element) {
        let fields = def.children.iter().map(|field| (field.name.clone(), field.place.clone()));
        let def = Def { tag: def.name.clone(), place: def.place.clone(), fields: fields.collect() };
        self.0.insert((section.to_owned(), name.to_owned()), def);
    }

    fn def(&self, section: &str, name: &str) -> Option<&Def> {
        self.0.get(&(section.to_owned(), name.to_owned()))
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
        Ok(Target { def, steps, text }.operation())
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
        let own = def.and_then(|def| {
            def.fields.iter().rfind(|(own, _)| {
                fields.first().is_some_and(|first| own.eq_ignore_ascii_case(first))
            })
        });
        let place = own.map(|(_, place)| place).or(def.map(|def| &def.place));
        let whereabouts = match (place, own) {
            (None, _) => "With --game, this names its file too.".to_owned(),
            (Some(place), Some(_)) => format!("See {}.", place.file_and_line()),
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
        let about = "<ModMetaData><packageId>oddsmith.patch</packageId></ModMetaData>";
        vec![("About/About.xml", about.to_owned()), ("Patches/Patch.xml", patch.to_owned())]
    }
}

fn is_plain(name: &str) -> bool {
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

/// An element that is to hold a text, whether or not it exists yet.
struct Target {
    def: String,
    steps: Vec<String>,
    text: String,
}

impl Target {
    fn xpath(&self, depth: usize) -> String {
        self.steps[..depth].iter().fold(self.def.clone(), |path, step| format!("{path}/{step}"))
    }

    /// The elements from `depth` down, around the text.
    fn elements(&self, depth: usize) -> String {
        self.steps[depth..].iter().rev().fold(self.text.clone(), |inner, step| {
            let tag = step.split('[').next().unwrap_or(step);
            format!("<{tag}>{inner}</{tag}>")
        })
    }

    /// An entry of a list is never made up: a missing one is an error for the game to log.
    fn can_add(&self, depth: usize) -> bool {
        self.steps[depth..].iter().all(|step| !step.starts_with("li["))
    }

    fn operation(&self) -> String {
        let depth = self.steps.len();
        let lines = if self.can_add(depth - 1) {
            let add = self.add("nomatch", depth - 1);
            conditional("Operation", self.xpath(depth), self.replace("match"), add)
        } else {
            self.replace("Operation")
        };
        indented(lines).into_iter().map(|line| line + "\n").collect()
    }

    fn replace(&self, tag: &str) -> Vec<String> {
        let depth = self.steps.len();
        // An entry that is named for a def may carry `MayRequire`, which has to stay.
        let (xpath, value) = if self.steps[depth - 1].starts_with(char::is_uppercase) {
            (self.xpath(depth) + "/text()", self.text.clone())
        } else {
            (self.xpath(depth), self.elements(depth - 1))
        };
        operation(tag, "Replace", xpath, vec![format!("<value>{value}</value>")])
    }

    /// Adds what is missing to the deepest element that exists, from `depth` upward.
    fn add(&self, tag: &str, depth: usize) -> Vec<String> {
        let here = |tag| {
            let value = format!("<value>{}</value>", self.elements(depth));
            operation(tag, "Add", self.xpath(depth), vec![value])
        };
        if depth > 0 && self.can_add(depth - 1) {
            conditional(tag, self.xpath(depth), here("match"), self.add("nomatch", depth - 1))
        } else {
            here(tag)
        }
    }
}

fn conditional(tag: &str, xpath: String, then: Vec<String>, otherwise: Vec<String>) -> Vec<String> {
    operation(tag, "Conditional", xpath, [then, otherwise].concat())
}

fn operation(tag: &str, class: &str, xpath: String, body: Vec<String>) -> Vec<String> {
    let inner = indented([vec![format!("<xpath>{xpath}</xpath>")], body].concat());
    [vec![format!("<{tag} Class=\"PatchOperation{class}\">")], inner, vec![format!("</{tag}>")]]
        .concat()
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}
