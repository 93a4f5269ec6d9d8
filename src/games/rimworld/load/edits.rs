//! What each of the game's operations does to the nodes that it finds.

use super::operation::{Edit, choice};
use super::patch::Patcher;
use crate::base::error::Result;
use crate::xml::xpath::Item;
use crate::xml::{Document, Element, Id};

impl<'a> Patcher<'a> {
    /// Changes every item, and says whether any change counts as success.
    pub(super) fn edit_each(
        &mut self,
        edit: Edit,
        operation: &'a Element,
        items: Vec<Item>,
    ) -> Result<bool> {
        let nodes_each = operation.field("value").map_or(0, |value| value.size() - 1);
        self.document.require_room(nodes_each.saturating_mul(items.len()))?;
        let mut succeeds = false;
        for item in items {
            if let Item::Element(id) | Item::Text(id) = item
                && edit != Edit::Test
            {
                let is_def = |&id: &Id| self.document.parent(id) == Some(Document::ROOT);
                let def = self.document.lineage(id).find(is_def);
                self.last_patch.extend(def.map(|def| (def, &operation.place)));
            }
            succeeds |= self.edit(edit, operation, item)?;
        }
        Ok(succeeds)
    }

    /// Changes one item, and says whether that counts as success.
    fn edit(&mut self, edit: Edit, operation: &'a Element, item: Item) -> Result<bool> {
        let text = |field: &str| operation.field_text(field).unwrap_or_default();
        let document = &mut self.document;
        let is_ordered = |order: &str| choice(operation, "order") == Some(order);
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
                for element in value_of(operation).iter().rev() {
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
                element.place = operation.place.clone();
            }),
            (Edit::AttributeAdd, _) if attribute.is_some() => return Ok(false),
            (Edit::AttributeRemove, _) if attribute.is_none() => return Ok(false),
            (Edit::AttributeAdd | Edit::AttributeSet | Edit::AttributeRemove, _) => {
                document.edit(id, |element| {
                    element.place = operation.place.clone();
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
        for element in value_of(operation) {
            self.document.insert(element, parent, before)?;
        }
        Ok(true)
    }
}

fn value_of(operation: &Element) -> &[Element] {
    operation.field("value").map_or(&[], |value| &value.children)
}
