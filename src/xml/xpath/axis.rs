//! XPath's view of a document: its items, and the axes that lead from one to others.

use std::borrow::Cow;
use std::iter::successors;

use crate::xml::{Document, Id};

/// An element's text counts as one item, ahead of its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Document,
    Element(Id),
    Attribute(Id, usize),
    Text(Id),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Child,
    Attribute,
    Itself,
    Parent,
    Descendant,
    DescendantOrSelf,
    Ancestor,
    AncestorOrSelf,
    FollowingSibling,
    PrecedingSibling,
    Following,
    Preceding,
    Namespace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'a> {
    Named(&'a str),
    AnyName,
    Node,
    Text,
    /// Comments and processing instructions, which are dropped on reading.
    Absent,
}

impl Test<'_> {
    pub fn of_kind(name: &str) -> Option<Self> {
        match name {
            "node" => Some(Self::Node),
            "text" => Some(Self::Text),
            "comment" | "processing-instruction" => Some(Self::Absent),
            _ => None,
        }
    }

    pub fn admits(self, item: Item, axis: Axis, document: &Document) -> bool {
        let is_of_axis = axis == Axis::Attribute || matches!(item, Item::Element(_));
        match self {
            Self::Named(name) => is_of_axis && item.name(document) == name,
            Self::AnyName => is_of_axis,
            Self::Node => true,
            Self::Text => matches!(item, Item::Text(_)),
            Self::Absent => false,
        }
    }
}

impl Item {
    pub fn name<'d>(self, document: &'d Document) -> &'d str {
        match self {
            Self::Element(id) => &document.content(id).name,
            Self::Attribute(id, index) => &document.content(id).attributes[index].0,
            Self::Document | Self::Text(_) => "",
        }
    }

    pub fn string_value<'d>(self, document: &'d Document) -> Cow<'d, str> {
        match self {
            Self::Document => document.string_value(Document::ROOT),
            Self::Element(id) => document.string_value(id),
            Self::Attribute(id, index) => document.content(id).attributes[index].1.as_str().into(),
            Self::Text(id) => document.content(id).text.as_str().into(),
        }
    }

    /// A key that sorts items in document order.
    pub fn position(self, document: &Document) -> Vec<u64> {
        let (id, within) = match self {
            Self::Document => return Vec::new(),
            Self::Element(id) => (id, Vec::new()),
            Self::Attribute(id, index) => (id, vec![0, index as u64]),
            Self::Text(id) => (id, vec![1]),
        };
        let mut ranks: Vec<u64> = document.lineage(id).map(|id| document.rank(id)).collect();
        ranks.reverse();
        ranks.extend(within);
        ranks
    }

    fn parent(self, document: &Document) -> Option<Self> {
        match self {
            Self::Document => None,
            Self::Element(id) => Some(document.parent(id).map_or(Self::Document, Self::Element)),
            Self::Attribute(id, _) | Self::Text(id) => Some(Self::Element(id)),
        }
    }

    fn text_of(id: Id, document: &Document) -> Option<Self> {
        (!document.content(id).text.is_empty()).then_some(Self::Text(id))
    }

    fn first_child(self, document: &Document) -> Option<Self> {
        match self {
            Self::Document => Some(Self::Element(Document::ROOT)),
            Self::Element(id) => {
                Self::text_of(id, document).or_else(|| document.first_child(id).map(Self::Element))
            }
            Self::Attribute(..) | Self::Text(_) => None,
        }
    }

    fn next(self, document: &Document) -> Option<Self> {
        match self {
            Self::Element(id) => document.next(id).map(Self::Element),
            Self::Text(id) => document.first_child(id).map(Self::Element),
            Self::Document | Self::Attribute(..) => None,
        }
    }

    fn previous(self, document: &Document) -> Option<Self> {
        let Self::Element(id) = self else { return None };
        document
            .previous(id)
            .map(Self::Element)
            .or_else(|| Self::text_of(document.parent(id)?, document))
    }
}

impl Axis {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "child" => Self::Child,
            "attribute" => Self::Attribute,
            "self" => Self::Itself,
            "parent" => Self::Parent,
            "descendant" => Self::Descendant,
            "descendant-or-self" => Self::DescendantOrSelf,
            "ancestor" => Self::Ancestor,
            "ancestor-or-self" => Self::AncestorOrSelf,
            "following-sibling" => Self::FollowingSibling,
            "preceding-sibling" => Self::PrecedingSibling,
            "following" => Self::Following,
            "preceding" => Self::Preceding,
            "namespace" => Self::Namespace,
            _ => return None,
        })
    }

    pub fn is_backward(self) -> bool {
        matches!(
            self,
            Self::Ancestor | Self::AncestorOrSelf | Self::PrecedingSibling | Self::Preceding
        )
    }

    /// Adds the items along this axis to `out`, the nearest first.
    pub fn walk(self, from: Item, document: &Document, out: &mut Vec<Item>) {
        let along = |first: Option<Item>, step: fn(Item, &Document) -> Option<Item>| {
            successors(first, move |&item| step(item, document))
        };
        match (self, from) {
            (Self::Child, _) => out.extend(along(from.first_child(document), Item::next)),
            (Self::Attribute, Item::Element(id)) => {
                out.extend(
                    (0..document.content(id).attributes.len())
                        .map(|index| Item::Attribute(id, index)),
                );
            }
            (Self::Attribute | Self::Namespace, _) => {}
            (Self::Itself, _) => out.push(from),
            (Self::Parent, _) => out.extend(from.parent(document)),
            (Self::Ancestor, _) => out.extend(along(from.parent(document), Item::parent)),
            (Self::AncestorOrSelf, _) => out.extend(along(Some(from), Item::parent)),
            (Self::FollowingSibling, _) => out.extend(along(from.next(document), Item::next)),
            (Self::PrecedingSibling, _) => {
                out.extend(along(from.previous(document), Item::previous))
            }
            (Self::DescendantOrSelf, _) => {
                out.push(from);
                Self::Descendant.walk(from, document, out);
            }
            (Self::Descendant, _) => {
                for child in along(from.first_child(document), Item::next) {
                    Self::DescendantOrSelf.walk(child, document, out);
                }
            }
            (Self::Following, _) => {
                if let Item::Attribute(owner, _) = from {
                    Self::Descendant.walk(Item::Element(owner), document, out);
                }
                for later in along(Some(from), Item::parent)
                    .flat_map(|above| along(above.next(document), Item::next))
                {
                    Self::DescendantOrSelf.walk(later, document, out);
                }
            }
            (Self::Preceding, _) => {
                for earlier in along(Some(from), Item::parent)
                    .flat_map(|above| along(above.previous(document), Item::previous))
                {
                    let start = out.len();
                    Self::DescendantOrSelf.walk(earlier, document, out);
                    out[start..].reverse();
                }
            }
        }
    }
}
