//! Reading a def as the game does.
//!
//! What comes out is the def as the game holds it: every field under its own name and in one form,
//! with all that the game skips left out. Each part keeps the place where it was written.

use super::classes::{Classes, Type, is_alien, is_the_games};
use super::gaps::WHOLE_TABLES;
use super::log::{Log, quoted};
use super::pack::Active;
use super::references::Reference;
use super::schema::{Field, Kind, Record, SCHEMA};
use crate::base::names::nearest;
use crate::base::source::Place;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

/// A fault that costs the whole def.
pub struct Fault {
    pub kind: ProblemKind,
    /// A sentence without its full stop.
    pub cause: String,
    pub fix: String,
    pub place: Place,
}

pub type Read<T> = Result<T, Fault>;

impl Fault {
    pub fn of_value(element: &Element, cause: String, fix: impl Into<String>) -> Self {
        Self { kind: ProblemKind::BadValue, cause, fix: fix.into(), place: element.place.clone() }
    }
}

/// How the installed game differs from the one whose fields are known.
#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    /// Up to 1.4, a keyed entry is an `li` with a key and a value.
    BeforeKeyedLists,
    Known,
    Other,
}

pub struct Reader<'a> {
    pub active: Active<'a>,
    pub classes: Classes,
    pub era: Era,
    pub log: &'a mut Log,
    /// The name of the def that is being read.
    pub def: &'a str,
    pub references: Vec<Reference>,
    /// Fields that the game's own files have, though they are not listed: each with its record.
    pub learnt: &'a mut Vec<(&'static str, String)>,
}

impl Reader<'_> {
    pub fn def(&mut self, def: &Element, of: Type) -> Read<Element> {
        let mut read = self.record(def, of.record, of.is_of_mod)?;
        self.mark_alien(&mut read, of)?;
        Ok(read)
    }

    pub(super) fn report(&mut self, problem: Problem, element: &Element) {
        self.log.add(problem.about(self.def), &element.place);
    }

    pub(super) fn record(
        &mut self,
        element: &Element,
        record: &Record,
        is_of_mod: bool,
    ) -> Read<Element> {
        let mut read = element.bare(&element.name, "");
        if !element.text.is_empty() {
            let Element { name, text, .. } = element;
            let message = format!(
                "<{name}> holds {} outside any field, which the game skips.",
                quoted(text.trim())
            );
            let problem = Problem::error(ProblemKind::BadValue, Cost::Field, message);
            self.report(problem.fix("Put the text into a field, or remove it."), element);
        }
        for child in &element.children {
            self.note_unapplied(child, record);
            let Some((spelling, field)) = record.find(&child.name) else {
                self.unknown_field(child, record, is_of_mod)?;
                continue;
            };
            self.check_name(child, spelling, field);
            let value = match self.field(child, field) {
                // A later build of the game may take more than is listed, so its own files pass.
                Err(fault) if !self.log.spots.is_in_mod(&fault.place) => Some(child.clone()),
                value => value?,
            };
            if let Some(earlier) = read.children.iter().position(|own| own.name == field.name) {
                let message =
                    format!("<{}> is given twice, and the game keeps only the later.", field.name);
                let problem = Problem::warning(ProblemKind::Duplicate, message).fix(GIVEN_TWICE);
                let earlier = read.children.remove(earlier);
                let in_mod = if self.log.spots.is_in_mod(&child.place) { child } else { &earlier };
                self.report(problem, in_mod);
            }
            read.children
                .extend(value.map(|value| Element { name: field.name.to_owned(), ..value }));
        }
        Ok(read)
    }

    fn check_name(&mut self, child: &Element, spelling: &str, field: Field) {
        let name = field.name;
        if child.name != spelling && spelling == name {
            let message =
                format!("<{}> is read as <{name}>, but the game logs an error.", child.name);
            let problem = Problem::error(ProblemKind::UnknownField, Cost::Nothing, message);
            self.report(problem.fix(format!("Write <{name}>.")), child);
        }
        let is_one_name = matches!(field.kind, Kind::Reference(_)) && !field.is_list;
        let holds_own_guards = !child.children.is_empty()
            && !child.children.iter().any(|own| self.active.allows_entry(own));
        if !is_one_name && !holds_own_guards && !self.active.allows_entry(child) {
            let message =
                format!("The game ignores MayRequire on a field, so <{name}> counts all the same.");
            let problem = Problem::warning(ProblemKind::BadValue, message);
            self.report(
                problem.fix("Put it on a list's entries, or add the field with a patch."),
                child,
            );
        }
    }

    fn unknown_field(&mut self, child: &Element, record: &Record, is_of_mod: bool) -> Read<()> {
        let name = &child.name;
        if record.is_open || is_of_mod {
            self.note_unlisted(child, record);
            return self.require_classes(child);
        }
        let is_learnt = self.learnt.iter().any(|(owner, own)| *owner == record.name && own == name);
        if !is_learnt && !self.log.spots.is_in_mod(&child.place) {
            self.learnt.push((record.name, name.clone()));
        } else if !is_learnt
            && self.era == Era::Known
            && !child.is_marked("IgnoreIfNoMatchingField", "true")
        {
            // The names of that mod's inner records are this program's own.
            let message = match is_alien(record.name) {
                true => {
                    format!("Humanoid Alien Races has no field <{name}> here, so it is skipped.")
                }
                false => format!("{} has no field <{name}>, so the game skips it.", record.name),
            };
            let problem = Problem::error(ProblemKind::UnknownField, Cost::Field, message);
            self.report(problem.fix(fix_for_field(name, record)), child);
        }
        Ok(())
    }

    /// `None` is a field with no value.
    fn field(&mut self, element: &Element, field: Field) -> Read<Option<Element>> {
        let is_empty = element.text.is_empty() && element.children.is_empty();
        if element.is_marked("IsNull", "true") || (is_empty && field.is_optional) {
            Ok(None)
        } else if field.is_list {
            self.list(element, field.kind).map(Some)
        } else {
            self.value(element, field.kind, Cost::Field).map(Some)
        }
    }

    /// `if_unknown` is what a name costs that matches no def.
    pub(super) fn value(
        &mut self,
        element: &Element,
        kind: Kind,
        if_unknown: Cost,
    ) -> Read<Element> {
        let with_text = |text: &str| element.bare(&element.name, text);
        match kind {
            Kind::Any | Kind::Internal => self.require_classes(element).map(|()| element.clone()),
            Kind::Reference(table) => {
                let name = element.inner_text();
                self.refer(table, &name, element, if_unknown);
                Ok(with_text(&name))
            }
            Kind::Named(name) => match SCHEMA.records.get(name) {
                Some(record) => self.inner_record(element, record),
                None => self.choice(element, name),
            },
            Kind::WholeRange | Kind::RealRange if !element.children.is_empty() => {
                let of_end = if kind == Kind::WholeRange { Kind::Whole } else { Kind::Real };
                let mut end = |name| {
                    element.field(name).map_or(Ok("0".into()), |own| self.scalar(own, of_end))
                };
                Ok(with_text(&format!("{}~{}", end("min")?, end("max")?)))
            }
            _ => Ok(with_text(&self.scalar(element, kind)?)),
        }
    }

    /// A record within a def, which keeps its `Class`.
    fn inner_record(&mut self, element: &Element, record: &Record) -> Read<Element> {
        self.require_class(element)?;
        let class = element.attribute("Class");
        let mut read = if record.is_by_class && class.is_some_and(|own| !is_the_games(own)) {
            self.require_classes(element)?;
            element.bare(&element.name, "")
        } else {
            self.record(element, record, class.is_some())?
        };
        read.attributes.extend(class.map(|class| ("Class".to_owned(), class.to_owned())));
        Ok(read)
    }

    /// The game makes many defs of other types as it loads, so only the names of these can be checked.
    pub(super) fn refer(&mut self, table: &'static str, name: &str, element: &Element, cost: Cost) {
        let is_checked = WHOLE_TABLES.contains(&table) || element.name == "race";
        if is_checked && !name.is_empty() && self.active.allows_entry(element) {
            let (name, def, place) = (name.to_owned(), self.def.to_owned(), element.place.clone());
            self.references.push(Reference { table, name, def, place, cost });
        }
    }

    pub(super) fn check_class_field(&mut self, element: &Element, class: &str) {
        if !self.classes.is_loaded(class) {
            let message = format!(
                "No mod that is loaded has the class {class}, so <{}> is empty.",
                element.name
            );
            let problem = Problem::error(ProblemKind::UnknownType, Cost::Field, message);
            self.report(problem.fix(self.classes.fix_for(class)), element);
        }
    }

    fn require_class(&self, element: &Element) -> Read<()> {
        match element.attribute("Class").filter(|class| !self.classes.is_loaded(class)) {
            None => Ok(()),
            Some(class) => Err(Fault {
                kind: ProblemKind::UnknownType,
                cause: format!("No mod that is loaded has the class {class}"),
                fix: self.classes.fix_for(class),
                place: element.place.clone(),
            }),
        }
    }

    /// Of what is not listed, only the classes can be checked.
    fn require_classes(&self, element: &Element) -> Read<()> {
        self.require_class(element)?;
        let mut read = element.children.iter().filter(|own| self.active.allows_entry(own));
        read.try_for_each(|child| self.require_classes(child))
    }
}

pub const GIVEN_TWICE: &str =
    "Keep one of them. In a patch, replace the field or add into it, in place of adding it again.";

/// A field that a record lacks may belong one level down, or be a slip for one that it has.
fn fix_for_field(name: &str, record: &Record) -> String {
    if name == "degree" && record.fields.contains_key("entry") {
        return "Give the degree as an attribute, as in <defName Degree=\"2\">.".to_owned();
    }
    let holds_it = |field: &&Field| match field.kind {
        Kind::Named(inner) => {
            SCHEMA.records.get(inner).is_some_and(|own| own.fields.contains_key(name))
        }
        _ => false,
    };
    let inner: Vec<&Field> = record.fields.values().filter(holds_it).collect();
    match (&inner[..], nearest(name, record.public_fields()), record.fields.as_slice()) {
        ([only], ..) if only.is_list => format!("Move it into an entry of <{}>.", only.name),
        ([only], ..) => format!("Move it into <{}>.", only.name),
        (_, Some(meant), _) => format!("Remove it, or write the nearest field, <{meant}>."),
        (.., fields) if fields.len() == 1 => format!("Move it into <{}>.", fields[0].name),
        _ => "Remove it.".to_owned(),
    }
}
