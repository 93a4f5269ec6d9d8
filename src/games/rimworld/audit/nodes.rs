//! What an audit needs of all the defs, even of those whose types no model reads.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;

use crate::games::rimworld::load::{Node, alien_table, class_of};
use crate::xml::Element;

/// The types of def that give a pawn whatever they name.
const GIVING_TYPES: [&str; 6] = [
    "ScenarioDef",
    "QuestScriptDef",
    "IncidentDef",
    "CreepJoinerFormKindDef",
    "CreepJoinerBenefitDef",
    "CreepJoinerDownsideDef",
];
/// The fields that do so, each with the start of its def's type.
const GIVING_FIELDS: [(&str, &str); 5] = [
    ("MemeDef", "xenotypeSet"),
    ("AlienRace.", "newbornBackstoryFilter"),
    ("AlienRace.", "childBackstoryFilter"),
    ("AlienRace.", "adultBackstoryFilter"),
    ("AlienRace.", "adultVatBackstoryFilter"),
];

/// The fields of which generation reads only some parts.
const PARTLY_READ: [&str; 6] =
    ["race", "degreeDatas", "statOffsets", "statFactors", "statBases", "stuffProps"];

/// For each field of a def, a hash of all that is in it. The parts of one that is partly read have a
/// hash each, under a path such as `race.wildness`.
pub type Prints = IndexMap<String, u64>;

#[derive(Default)]
pub struct Nodes {
    /// The words in scenarios, quests and the like. A def of such a name can come up through them.
    pub given: HashSet<String>,
    /// Those of them that are in scenarios.
    pub in_scenarios: HashSet<String>,
    /// The words in defs and extensions whose classes are mods' own.
    pub named_for_code: HashSet<String>,
    /// Each node as it is written, by its class and its name.
    pub prints: HashMap<(String, String), Prints>,
}

impl Nodes {
    pub fn new(nodes: &[Node]) -> Self {
        let mut all = Self::default();
        for def in nodes.iter().map(|node| &*node.element) {
            let class = class_of(def);
            if class == "ScenarioDef" {
                add_words(def, &mut all.in_scenarios);
            }
            if GIVING_TYPES.contains(&class) {
                add_words(def, &mut all.given);
            } else {
                all.look_through(def, class);
            }
            if let Some(name) = def.field_text("defName").or(def.attribute("Name")) {
                let mut prints = Prints::new();
                add_prints(def, "", &mut prints);
                // Humanoid Alien Races gives Human its own class, which does not make that a new def.
                let class = alien_table(class).filter(|own| *own == "ThingDef").unwrap_or(class);
                all.prints.insert((class.to_owned(), name.to_owned()), prints);
            }
        }
        all
    }

    fn look_through(&mut self, element: &Element, class: &str) {
        let is_of_code = class.contains('.') && !class.starts_with("AlienRace.");
        for child in element.children.iter().filter(|child| child.name != "defName") {
            if GIVING_FIELDS
                .iter()
                .any(|(start, own)| class.starts_with(start) && child.name == *own)
            {
                add_words(child, &mut self.given);
            } else if is_of_code || child.attribute("Class").is_some_and(|own| own.contains('.')) {
                add_words(child, &mut self.named_for_code);
            } else {
                self.look_through(child, class);
            }
        }
    }
}

/// A def is named by a text, or by the name of a keyed entry.
fn add_words(element: &Element, words: &mut HashSet<String>) {
    let own = [&element.name, &element.text].into_iter().filter(|word| !word.contains(' '));
    words.extend(own.cloned());
    element.children.iter().for_each(|child| add_words(child, words));
}

fn add_prints(record: &Element, path: &str, prints: &mut Prints) {
    for field in &record.children {
        let name = field.name.as_str();
        if name == "li" {
            add_prints(field, path, prints);
        } else if PARTLY_READ.contains(&name) && field.text.is_empty() {
            add_prints(field, &format!("{path}{name}."), prints);
        } else {
            // The entries of a list each have the field.
            let all = prints.entry(format!("{path}{name}")).or_default();
            *all = all.rotate_left(1) ^ fingerprint(field);
        }
    }
}

pub fn fingerprint(element: &Element) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&element.name, &element.attributes, &element.text).hash(&mut hasher);
    element.children.iter().for_each(|child| fingerprint(child).hash(&mut hasher));
    hasher.finish()
}
