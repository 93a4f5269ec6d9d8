//! Turning the top-level nodes into tables of defs.

mod lineage;
mod typing;

use std::collections::HashSet;

use itertools::Itertools;

use super::Node;
use super::classes::{Classes, Type, class_of};
use super::conform::{Era, Fault, Reader};
use super::gaps::{Gaps, WHOLE_TABLES};
use super::inherit::{self, Parents};
use super::log::Log;
use super::pack::{Active, CORE_ID};
use super::references::{Reference, Resolver};
use super::schema::SCHEMA;
use super::touched::Touched;
use super::written::{Def, Written};
use crate::base::error::Result;
use crate::base::names::first_free;
use crate::base::source::Place;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::{self, Element, MOST_NODES};

/// All that the defs are read under.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub active: Active<'a>,
    pub classes: Classes,
    pub era: Era,
    pub gaps: &'a Gaps,
    pub touched: &'a Touched,
}

/// The types that only weapons and health need, beside the things that are no race.
#[rustfmt::skip]
pub const SIDE_TABLES: [&str; 11] = [
    "BodyDef", "BodyPartDef", "HediffDef", "HediffGiverSetDef", "ChemicalDef", "RecipeDef", "StatDef",
    "ScenarioDef", "ManeuverDef", "DamageDef", "DamageArmorCategoryDef",
];

/// Whether a def of this type, with these ancestors, is one without which no pawn would be right.
pub fn is_essential(table: &str, line: &[&Element]) -> bool {
    match table {
        "ThingDef" => line.iter().any(|def| def.field("race").is_some()),
        "GeneCategoryDef" | "PawnBioDef" => true,
        _ => WHOLE_TABLES.contains(&table),
    }
}

/// Whether it can bear on generation at all. Buildings, plants and the like are no weapon or ingredient.
fn is_read(table: &str, line: &[&Element]) -> bool {
    let category = || line.iter().find_map(|def| def.field_text("category"));
    is_essential(table, line)
        || SIDE_TABLES.contains(&table)
        || (table == "ThingDef" && category().is_none_or(|own| own.eq_ignore_ascii_case("Item")))
}

/// The same, as far as a node shows it by itself.
pub fn may_be_read(node: &Element) -> bool {
    SCHEMA.def_type(class_of(node)).is_none_or(|table| is_read(table, &[node]))
}

pub fn build(nodes: &[Node], setting: Setting, log: &mut Log) -> Result<Written> {
    let parents = Parents::new(nodes, setting.active, log);
    let is_def = |node: &&Node| {
        !node.element.is_marked("Abstract", "true") && setting.active.allows_def(&node.element)
    };
    // Core's defs come first, then each pack's, and last those that patches made.
    let core = setting.active.position(CORE_ID);
    let nodes: Vec<&Node> = nodes
        .iter()
        .filter(is_def)
        .sorted_by_key(|node| (Some(node.pack) != core, node.pack))
        .collect();

    let mut builder = Builder {
        setting,
        parents: &parents,
        log,
        written: Written::default(),
        references: Vec::new(),
        learnt_fields: Vec::new(),
        learnt_types: HashSet::new(),
        borne_out: HashSet::new(),
        noted_classes: HashSet::new(),
        seen: HashSet::new(),
        size: 0,
    };
    for node in nodes.iter().filter(|node| SCHEMA.def_type(class_of(&node.element)).is_none()) {
        builder.weigh_class(node)?;
    }
    for node in &nodes {
        builder.add(node)?;
    }
    let Builder { mut written, references, .. } = builder;
    let all: HashSet<&str> =
        nodes.iter().filter_map(|node| node.element.field_text("defName")).collect();
    for (name, patch) in setting.touched.defs().filter(|(name, _)| !all.contains(name)) {
        written.note_removed(name, patch);
    }
    Resolver { written: &written, all: &all, touched: setting.touched, gaps: setting.gaps }
        .check(references, log);
    Ok(written)
}

struct Builder<'a, 'l> {
    setting: Setting<'a>,
    parents: &'a Parents<'a>,
    log: &'l mut Log,
    written: Written,
    references: Vec<Reference>,
    /// What the game's own files have is the game's, even if a later build has added it.
    learnt_fields: Vec<(&'static str, String)>,
    learnt_types: HashSet<&'a str>,
    /// The classes of mods of which some def has the fields of the type that its name points to.
    borne_out: HashSet<&'a str>,
    noted_classes: HashSet<&'a str>,
    /// The pack, table and name of each def so far.
    seen: HashSet<(usize, &'a str, Option<String>)>,
    /// The nodes that inheritance has gone through so far.
    size: usize,
}

impl<'a> Builder<'a, '_> {
    fn add(&mut self, node: &'a Node) -> Result<()> {
        let Some(of) = self.type_of(&node.element) else { return Ok(()) };
        let (line, broken) = self.parents.line(node)?;
        let patched_at = self.last_patch(&line, broken.as_ref());
        let (is_read, is_essential) = (is_read(of.table, &line), is_essential(of.table, &line));
        let is_modded = patched_at.is_some() || self.log.spots.is_in_mod(&node.element.place);
        if !is_read && !is_modded {
            return Ok(());
        }
        if let Some(broken) =
            broken.as_ref().filter(|_| !is_modded && self.setting.era == Era::Known)
        {
            // A copy of the game that has only some of its files may lack the parents of other things.
            return if is_essential { Err(lineage::damaged_install(broken)) } else { Ok(()) };
        }
        self.size += line.iter().map(|element| element.size()).sum::<usize>();
        if self.size > MOST_NODES {
            return Err(xml::too_many_nodes("inheritance"));
        }
        let merged = inherit::merge(&line);
        let name = merged.field_text("defName");
        self.check_inheritance(&line, broken, of, name.unwrap_or_default());
        if let Some(name) = name.filter(|_| of.is_of_mod && !is_essential) {
            self.written.note_of_mod_class(name);
        }
        let blamed = self.log.culprit([&merged.place].into_iter().chain(patched_at)).cloned();
        let Some(element) = self.read(&merged, &line[1..], of, blamed.as_ref()) else {
            return Ok(());
        };
        if let Some(name) = self.admit(node, of.table, name, is_essential, blamed.as_ref()) {
            let pack = self.setting.active.0.get(node.pack).map(|pack| pack.id.clone());
            let tag = node.element.name.clone();
            let ancestors = line[1..].iter().filter_map(|own| own.attribute("Name"));
            let ancestors = ancestors.map(str::to_owned).collect();
            self.written.insert(
                of.table,
                name,
                Def { element, tag, pack, ancestors, patched_at: patched_at.cloned() },
            );
        }
        Ok(())
    }

    /// `None` for a def that the game drops. `blamed` is where a mod has a hand in it.
    fn read(
        &mut self,
        def: &Element,
        ancestors: &[&Element],
        of: Type,
        blamed: Option<&Place>,
    ) -> Option<Element> {
        let Setting { active, classes, era, .. } = self.setting;
        let name = def.field_text("defName").unwrap_or_default();
        let mut reader = Reader {
            active,
            classes,
            era,
            log: self.log,
            def: name,
            references: Vec::new(),
            learnt: &mut self.learnt_fields,
        };
        let read = reader.def(def, of).and_then(|read| require_description(read, of, blamed));
        self.references.append(&mut reader.references);
        let Fault { kind, cause, fix, mut place } = match read {
            Ok(read) => return Some(read),
            Err(fault) => fault,
        };
        let mut message = format!("{cause}, so the game drops the def.");
        if let Some(origin) = self.foreign_origin(def, ancestors, &place) {
            message += &format!(" It inherits that from {origin}.");
            place = def.place.clone();
        }
        let problem = Problem::error(kind, Cost::Def, message);
        self.log.add(problem.fix(fix).about(name), &place);
        self.written.note_dropped(of.table, name, place);
        None
    }

    /// The name under which a def enters its table, unless its pack has one of that name already.
    /// Defs that patches made belong to no pack, and the last of them wins.
    fn admit(
        &mut self,
        node: &Node,
        table: &'a str,
        name: Option<&str>,
        is_essential: bool,
        blamed: Option<&Place>,
    ) -> Option<String> {
        // Some other types give a def its name in code.
        if name.is_none() && !is_essential {
            return None;
        }
        let is_first = self.seen.insert((node.pack, table, name.map(str::to_owned)))
            || (node.pack == super::BY_PATCH && name.is_some());
        let is_free = |own: &str| self.written.get(table, own).is_none();
        let made_up = || first_free("UnnamedDef", |number| format!("UnnamedDef{number}"), is_free);
        let kept = is_first.then(|| name.map_or_else(made_up, str::to_owned));
        let (kind, cost, message) = match (name, is_first) {
            (Some(_), true) => return kept,
            (Some(name), false) => (
                ProblemKind::Duplicate,
                Cost::Def,
                format!(
                    "This mod already has a {table} named {name}, and the game keeps the first."
                ),
            ),
            (None, true) => (
                ProblemKind::BadValue,
                Cost::Nothing,
                format!("This {table} has no <defName>, so the game makes one up."),
            ),
            (None, false) => (
                ProblemKind::BadValue,
                Cost::Def,
                format!("This is another {table} with no <defName>, so the game drops it."),
            ),
        };
        let problem = Problem::error(kind, cost, message).fix("Give it a <defName> of its own.");
        if let Some(place) = blamed {
            self.log.add(problem.about(name.or(kept.as_deref()).unwrap_or_default()), place);
        }
        kept
    }
}

/// The game trims a backstory's description once it has read the def, and throws if there is none.
fn require_description(def: Element, of: Type, blamed: Option<&Place>) -> Result<Element, Fault> {
    let has_none = def.field("description").or(def.field("baseDesc")).is_none();
    match blamed.filter(|_| of.table == "BackstoryDef" && has_none) {
        None => Ok(def),
        Some(place) => Err(Fault {
            kind: ProblemKind::BadValue,
            cause: "The backstory has neither <description> nor <baseDesc>".to_owned(),
            fix: "Give it a <description>.".to_owned(),
            place: place.clone(),
        }),
    }
}
