//! The game's thirteen patch operations. Nothing is ever rolled back.

use itertools::Itertools;

use super::pack::Active;
use super::problems::{Kind, Problems};
use crate::base::error::Result;
use crate::xml::xpath::{self, Item};
use crate::xml::{Document, Element, Id};

pub struct Patcher<'a, 'p> {
    pub document: Document<'a>,
    active: &'a Active<'a>,
    problems: &'p mut Problems,
    /// An empty `<modExtensions>`, to copy.
    extensions: &'a Element,
}

/// Success, or the operation that failed and why.
type Outcome<'a> = std::result::Result<(), (&'a Element, String)>;

#[derive(Clone, Copy)]
enum Edit {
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

#[derive(Clone, Copy)]
enum Class {
    Edit(Edit),
    Sequence,
    Conditional,
    FindMod,
}

const CLASSES: [(&str, Class); 13] = [
    ("Add", Class::Edit(Edit::Add)),
    ("Insert", Class::Edit(Edit::Insert)),
    ("Replace", Class::Edit(Edit::Replace)),
    ("Remove", Class::Edit(Edit::Remove)),
    ("SetName", Class::Edit(Edit::SetName)),
    ("AttributeAdd", Class::Edit(Edit::AttributeAdd)),
    ("AttributeSet", Class::Edit(Edit::AttributeSet)),
    ("AttributeRemove", Class::Edit(Edit::AttributeRemove)),
    ("AddModExtension", Class::Edit(Edit::AddModExtension)),
    ("Test", Class::Edit(Edit::Test)),
    ("Sequence", Class::Sequence),
    ("Conditional", Class::Conditional),
    ("FindMod", Class::FindMod),
];

fn class_of(written: &str) -> Option<Class> {
    let written = written.trim().to_ascii_lowercase();
    let name = written.strip_prefix("verse.").unwrap_or(&written).strip_prefix("patchoperation")?;
    CLASSES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, class)| *class)
}

impl<'a, 'p> Patcher<'a, 'p> {
    pub fn new(
        document: Document<'a>,
        extensions: &'a Element,
        active: &'a Active,
        problems: &'p mut Problems,
    ) -> Self {
        Self { document, active, problems, extensions }
    }

    /// Runs a top-level operation, on which `MayRequire` has no effect.
    pub fn apply(&mut self, operation: &'a Element) -> Result<()> {
        if let Err((failed, cause)) = self.run(operation)? {
            self.problems.note(Kind::Patch, Some(&failed.place), &cause);
        }
        Ok(())
    }

    fn run(&mut self, operation: &'a Element) -> Result<Outcome<'a>> {
        let written = operation.attribute("Class").unwrap_or("an operation with no Class");
        let fails = |cause: &str| Err((operation, format!("{written} failed: {cause}.")));
        let Some(class) = class_of(written) else {
            // Even where `success` hides it, what it would have done is missing from the results.
            let what = if written.contains('.') {
                "belongs to a mod's code"
            } else {
                "is not a patch operation of the game"
            };
            let message = format!("{written} {what}, and was not applied.");
            self.problems.note(Kind::Patch, Some(&operation.place), &message);
            return Ok(with_success(operation, Err((operation, message))));
        };
        let outcome = match class {
            Class::Sequence => {
                let mut outcome = Ok(());
                for step in
                    entries(operation, "operations").iter().filter(|step| self.active.allows(step))
                {
                    outcome = self.run(step)?;
                    if outcome.is_err() {
                        break;
                    }
                }
                outcome
            }
            Class::FindMod => {
                let is_active =
                    |name: &Element| self.active.0.iter().any(|pack| pack.name == name.text);
                self.branch(operation, entries(operation, "mods").iter().any(is_active))?
            }
            Class::Conditional | Class::Edit(_) => {
                let path = operation.field_text("xpath").unwrap_or_default();
                let items = match xpath::select(&self.document, path) {
                    Ok(items) => items,
                    Err(error) if error.is_limit() => return Err(error.at(&operation.place)),
                    // The game throws here, which `success` does not catch.
                    Err(error) => {
                        let cause = error.message();
                        return Ok(fails(&format!("its xpath is not valid, as {cause}")));
                    }
                };
                if let Class::Edit(edit) = class {
                    let edited = self.edit_each(edit, operation, items);
                    if edited.map_err(|error| error.at(&operation.place))? {
                        Ok(())
                    } else {
                        fails(&format!("it found nothing to work on at {}", on_one_line(path)))
                    }
                } else if operation.field("match").or(operation.field("nomatch")).is_none() {
                    fails("it has neither match nor nomatch")
                } else {
                    self.branch(operation, !items.is_empty())?
                }
            }
        };
        Ok(with_success(operation, outcome))
    }

    fn branch(&mut self, operation: &'a Element, is_match: bool) -> Result<Outcome<'a>> {
        operation
            .field(if is_match { "match" } else { "nomatch" })
            .map_or(Ok(Ok(())), |branch| self.run(branch))
    }

    /// Changes every item, and says whether any change counts as success.
    fn edit_each(&mut self, edit: Edit, operation: &'a Element, items: Vec<Item>) -> Result<bool> {
        let nodes_each = operation.field("value").map_or(0, |value| value.size() - 1);
        self.document.require_room(nodes_each.saturating_mul(items.len()))?;
        let mut succeeds = false;
        for item in items {
            succeeds |= self.edit(edit, operation, item)?;
        }
        Ok(succeeds)
    }

    /// Changes one item, and says whether that counts as success.
    fn edit(&mut self, edit: Edit, operation: &'a Element, item: Item) -> Result<bool> {
        let text = |field: &str| operation.field_text(field).unwrap_or_default();
        let document = &mut self.document;
        let is_ordered = |order: &str| text("order").eq_ignore_ascii_case(order);
        let id = match (edit, item) {
            (Edit::Test, _) => return Ok(true),
            (_, Item::Element(id)) => id,
            (Edit::Replace | Edit::Remove, Item::Text(id)) => {
                document.edit(id, |element| element.text.clear());
                let first = document.first_child(id);
                return Ok(matches!(edit, Edit::Remove) || self.put(operation, id, first)?);
            }
            _ => return Ok(false),
        };
        let attribute =
            document.content(id).attributes.iter().position(|(name, _)| name == text("attribute"));
        match (edit, document.parent(id)) {
            (Edit::Add, _) => {
                let before = document.first_child(id).filter(|_| is_ordered("Prepend"));
                return self.put(operation, id, before);
            }
            (Edit::AddModExtension, _) => {
                let holder = document
                    .children(id)
                    .find(|&child| document.content(child).name == "modExtensions");
                let holder =
                    holder.map_or_else(|| document.insert(self.extensions, id, None), Ok)?;
                return self.put(operation, holder, None);
            }
            (Edit::Insert, Some(parent)) => {
                // Either way, the game leaves several nodes in reverse order.
                let before = if is_ordered("Append") { document.next(id) } else { Some(id) };
                for element in entries(operation, "value").iter().rev() {
                    document.insert(element, parent, before)?;
                }
            }
            (Edit::Replace, Some(parent)) => {
                self.put(operation, parent, Some(id))?;
                self.document.remove(id);
            }
            (Edit::Remove, Some(_)) => document.remove(id),
            (Edit::SetName, Some(_)) => document.edit(id, |element| {
                element.name = text("name").to_owned();
                element.attributes.clear();
            }),
            (Edit::AttributeAdd, _) if attribute.is_some() => return Ok(false),
            (Edit::AttributeRemove, _) if attribute.is_none() => return Ok(false),
            (Edit::AttributeAdd | Edit::AttributeSet | Edit::AttributeRemove, _) => {
                document.edit(id, |element| {
                    element.attributes.retain(|(name, _)| name != text("attribute"));
                    if !matches!(edit, Edit::AttributeRemove) {
                        element
                            .attributes
                            .push((text("attribute").to_owned(), text("value").to_owned()));
                    }
                })
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Puts a copy of an operation's value, be it elements or text, under `parent`.
    fn put(&mut self, operation: &'a Element, parent: Id, before: Option<Id>) -> Result<bool> {
        if let Some(value) = operation.field("value").filter(|value| !value.text.is_empty()) {
            self.document.edit(parent, |element| {
                element.text.push_str(&value.text);
                element.place = value.place.clone();
            });
        }
        for element in entries(operation, "value") {
            self.document.insert(element, parent, before)?;
        }
        Ok(true)
    }
}

/// The start of an XPath, as a message shows it.
fn on_one_line(xpath: &str) -> String {
    const MOST_SHOWN: usize = 160;
    xpath.split_whitespace().join(" ").chars().take(MOST_SHOWN).collect()
}

fn entries<'a>(operation: &'a Element, field: &str) -> &'a [Element] {
    operation.field(field).map_or(&[], |list| &list.children)
}

/// `success` rewrites the result once the work is done.
fn with_success<'a>(operation: &'a Element, outcome: Outcome<'a>) -> Outcome<'a> {
    let written = operation.field_text("success").unwrap_or_default();
    match (written.to_ascii_lowercase().as_str(), outcome) {
        ("always", _) | ("invert", Err(_)) => Ok(()),
        ("never" | "invert", _) => Err((
            operation,
            format!("this operation counts as failed, since its success is {written}."),
        )),
        (_, outcome) => outcome,
    }
}
