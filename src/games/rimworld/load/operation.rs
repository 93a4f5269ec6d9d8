//! Reading patch operations, which the game does for all of them before it runs any.

use super::classes::Classes;
use super::log::{Log, quoted};
use super::schema::SCHEMA;
use crate::base::names::nearest;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

/// What follows from a fault that costs the whole mod list.
pub const RESETS_MOD_LIST: &str = "The game would not start with these mods: it switches them all \
     off and loads again, so the results are those of the game alone.";

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    Add,
    Insert,
    Replace,
    Remove,
    SetName,
    AttributeAdd,
    AttributeSet,
    AttributeRemove,
    AddModExtension,
    Test,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Edit(Edit),
    Sequence,
    Conditional,
    FindMod,
    /// A mod's code has it, so there is no telling what it does.
    OfMod,
    Unknown,
}

/// The game's operations, each with its fields apart from `success`.
#[rustfmt::skip]
const CLASSES: [(&str, Class, &[&str]); 13] = [
    ("PatchOperationAdd", Class::Edit(Edit::Add), &["xpath", "value", "order"]),
    ("PatchOperationInsert", Class::Edit(Edit::Insert), &["xpath", "value", "order"]),
    ("PatchOperationReplace", Class::Edit(Edit::Replace), &["xpath", "value"]),
    ("PatchOperationRemove", Class::Edit(Edit::Remove), &["xpath"]),
    ("PatchOperationSetName", Class::Edit(Edit::SetName), &["xpath", "name"]),
    ("PatchOperationAttributeAdd", Class::Edit(Edit::AttributeAdd), &["xpath", "attribute", "value"]),
    ("PatchOperationAttributeSet", Class::Edit(Edit::AttributeSet), &["xpath", "attribute", "value"]),
    ("PatchOperationAttributeRemove", Class::Edit(Edit::AttributeRemove), &["xpath", "attribute"]),
    ("PatchOperationAddModExtension", Class::Edit(Edit::AddModExtension), &["xpath", "value"]),
    ("PatchOperationTest", Class::Edit(Edit::Test), &["xpath"]),
    ("PatchOperationSequence", Class::Sequence, &["operations"]),
    ("PatchOperationConditional", Class::Conditional, &["xpath", "match", "nomatch"]),
    ("PatchOperationFindMod", Class::FindMod, &["mods", "match", "nomatch"]),
];

/// The fields that take one of a few words, with the one that a bad word becomes first.
const CHOICES: [(&str, &[&str]); 2] =
    [("success", &["Normal", "Invert", "Always", "Never"]), ("order", &["Append", "Prepend"])];

pub fn class_of(operation: &Element, classes: Classes) -> (Class, &'static [&'static str]) {
    let written = operation.attribute("Class").unwrap_or_default();
    let name = written.strip_prefix("Verse.").unwrap_or(written);
    match CLASSES.iter().find(|(own, ..)| own.eq_ignore_ascii_case(name)) {
        Some((_, class, fields)) => (*class, fields),
        // A name that is near one of the game's, and has no namespace, is a slip.
        None if classes.has_code && (name.contains('.') || nearest_class(name).is_none()) => {
            (if name.is_empty() { Class::Unknown } else { Class::OfMod }, &[])
        }
        None => (Class::Unknown, &[]),
    }
}

pub fn nearest_class(written: &str) -> Option<&'static str> {
    let lower = written.to_lowercase();
    let is_near = |own: &&str| strsim::osa_distance(&own.to_lowercase(), &lower) <= 2;
    CLASSES.iter().map(|(name, ..)| *name).find(is_near)
}

/// The word in `success` or `order`, if the field is there.
pub fn choice(operation: &Element, field: &str) -> Option<&'static str> {
    let written = operation.field(field)?.text.trim();
    let (_, words) = CHOICES.iter().find(|(own, _)| *own == field)?;
    Some(words.iter().find(|word| **word == written).unwrap_or(&words[0]))
}

/// The `li` entries of one of an operation's lists.
pub fn entries<'a>(operation: &'a Element, field: &str) -> impl Iterator<Item = &'a Element> {
    let all = operation.field(field).into_iter().flat_map(|list| &list.children);
    all.filter(|entry| entry.name == "li")
}

/// The operations of a patch file that the game runs.
pub fn of_file(root: Element, classes: Classes, log: &mut Log) -> Vec<Element> {
    if root.name != "Patch" {
        let message = format!("The root is <{}>, so the game skips this file.", root.name);
        let problem = Problem::error(ProblemKind::BadFile, Cost::File, message);
        log.add(problem.fix("Name the root <Patch>."), &root.place);
        return Vec::new();
    }
    let mut operations = root.children;
    operations.retain(|operation| is_runnable(operation, log));
    for operation in &operations {
        check(operation, classes, log);
        if ["MayRequire", "MayRequireAnyOf"].iter().any(|own| operation.attribute(own).is_some()) {
            let message =
                "The game ignores MayRequire on an <Operation>, so this runs for every player.";
            let problem = Problem::warning(ProblemKind::DoubtfulPatch, message);
            let fix = "Wrap it in a PatchOperationFindMod, or make it a step of a sequence.";
            log.add(problem.fix(fix), &operation.place);
        }
    }
    operations
}

fn is_runnable(operation: &Element, log: &mut Log) -> bool {
    let fatal = |cause: &str| {
        Problem::error(ProblemKind::BadFile, Cost::ModList, format!("{cause} {RESETS_MOD_LIST}"))
    };
    let problem = if operation.name != "Operation" {
        let message = format!("The game skips <{}>, which is no <Operation>.", operation.name);
        Problem::error(ProblemKind::FailedPatch, Cost::Patch, message).fix("Name it <Operation>.")
    } else if !operation.text.is_empty() && operation.children.is_empty() {
        fatal("This operation holds only text.").fix("Give it its fields, such as <xpath>.")
    } else if let Some(class) = operation.attribute("Class").and_then(|own| SCHEMA.def_type(own)) {
        fatal(&format!("{class} is no patch operation."))
            .fix("Write a class such as PatchOperationAdd.")
    } else {
        return true;
    };
    log.add(problem, &operation.place);
    false
}

/// Notes what the game logs as it reads an operation, even in a branch that never runs.
fn check(operation: &Element, classes: Classes, log: &mut Log) {
    let (class, fields) = class_of(operation, classes);
    if matches!(class, Class::OfMod | Class::Unknown) {
        return;
    }
    let known = || fields.iter().copied().chain(["success"]);
    for child in &operation.children {
        let name = child.name.as_str();
        let (kind, cost, message, fix) = match known().find(|own| own.eq_ignore_ascii_case(name)) {
            None => (
                ProblemKind::UnknownField,
                Cost::Field,
                format!("This operation has no field <{name}>, so the game skips that."),
                nearest(name, known())
                    .map_or("Remove it.".to_owned(), |own| format!("Write <{own}>.")),
            ),
            Some(own) if own != name => (
                ProblemKind::UnknownField,
                Cost::Nothing,
                format!("<{name}> is read as <{own}>, but the game logs an error."),
                format!("Write <{own}>."),
            ),
            Some(own) => match CHOICES.iter().find(|(field, _)| *field == own) {
                Some((_, words))
                    if !words.contains(&child.text.trim()) && !child.text.is_empty() =>
                {
                    (
                        ProblemKind::BadValue,
                        Cost::Field,
                        format!(
                            "The game takes {} in <{own}> for {}.",
                            quoted(&child.text),
                            words[0]
                        ),
                        format!("Write one of {}, spelt exactly so.", words.join(", ")),
                    )
                }
                _ => continue,
            },
        };
        log.add(Problem::error(kind, cost, message).fix(fix), &child.place);
    }
    for list in ["operations", "mods"].into_iter().filter_map(|name| operation.field(name)) {
        let strays = list.children.iter().filter(|entry| entry.name != "li");
        for stray in strays.chain(Some(list).filter(|list| !list.text.is_empty())) {
            let message = format!("The game skips what is no <li> in the list <{}>.", list.name);
            let problem = Problem::error(ProblemKind::BadValue, Cost::Entry, message);
            log.add(problem.fix("Make each entry an <li>."), &stray.place);
        }
    }
    let branches = ["match", "nomatch"].into_iter().filter_map(|name| operation.field(name));
    for inner in entries(operation, "operations").chain(branches) {
        check(inner, classes, log);
    }
}
