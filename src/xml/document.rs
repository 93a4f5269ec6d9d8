//! A tree that patches can query and change.
//!
//! Nodes borrow their content from the files until it is changed. Siblings are linked, so that an
//! edit costs the same however many defs stand beside it.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Element;
use super::tree::MOST_DEPTH;
use crate::base::error::{Error, Result};

pub const MOST_NODES: usize = 50_000_000;
/// The gap that is left between siblings' ranks, so that inserting seldom has to renumber them.
const RANK_GAP: u64 = 1 << 32;

/// The error for defs that `cause` has taken past [`MOST_NODES`].
pub fn too_many_nodes(cause: &str) -> Error {
    let millions = MOST_NODES / 1_000_000;
    Error::limit(format!("with {cause}, the defs are over the limit of {millions} million nodes"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

struct Node<'a> {
    /// The name, attributes and text. A node's children are those linked here, not the element's own.
    content: Content<'a>,
    parent: Option<Id>,
    previous: Option<Id>,
    next: Option<Id>,
    first_child: Option<Id>,
    last_child: Option<Id>,
    /// The rank orders a node among its siblings.
    rank: u64,
    /// Whether the node or anything below it differs from its file.
    is_changed: bool,
}

enum Content<'a> {
    Original(&'a Element),
    Edited(Box<Element>),
}

/// What most patches pick a def out by.
#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    DefName,
    Name,
}

pub struct Document<'a> {
    nodes: Vec<Node<'a>>,
    /// For each [`Handle`], the root's children that have, or once had, each value.
    index: [HashMap<String, Vec<Id>>; 2],
}

impl<'a> Document<'a> {
    pub const ROOT: Id = Id(0);

    pub fn new(root: &'a Element) -> Result<Self> {
        let mut document = Self { nodes: Vec::new(), index: Default::default() };
        document.copy(root)?;
        for def in document.children(Self::ROOT).collect::<Vec<_>>() {
            document.add_to_index(def);
        }
        Ok(document)
    }

    fn node(&self, id: Id) -> &Node<'a> {
        &self.nodes[id.0 as usize]
    }

    fn node_mut(&mut self, id: Id) -> &mut Node<'a> {
        &mut self.nodes[id.0 as usize]
    }

    /// A node's name, attributes, text and place. Its `children` are not to be trusted.
    pub fn content(&self, id: Id) -> &Element {
        match &self.node(id).content {
            Content::Original(element) => element,
            Content::Edited(element) => element,
        }
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        self.node(id).parent
    }

    pub fn next(&self, id: Id) -> Option<Id> {
        self.node(id).next
    }

    pub fn previous(&self, id: Id) -> Option<Id> {
        self.node(id).previous
    }

    pub fn first_child(&self, id: Id) -> Option<Id> {
        self.node(id).first_child
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.first_child(id), |&child| self.next(child))
    }

    /// The node, then each one above it.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&below| self.parent(below))
    }

    /// The node and everything below it, in document order.
    pub fn subtree(&self, top: Id) -> impl Iterator<Item = Id> {
        let onward = move |id: Id| {
            self.lineage(id).take_while(|&above| above != top).find_map(|above| self.next(above))
        };
        std::iter::successors(Some(top), move |&id| self.first_child(id).or_else(|| onward(id)))
    }

    /// A node's order among its siblings. It is above 1, which leaves room for their parent's text.
    pub fn rank(&self, id: Id) -> u64 {
        self.node(id).rank
    }

    /// The root's children that may have this value, in no order. The caller must still test them.
    pub fn candidates(&self, handle: Handle, value: &str) -> impl Iterator<Item = Id> {
        self.index[handle as usize]
            .get(value)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&id| self.parent(id) == Some(Self::ROOT))
    }

    /// The text in a node and below it.
    pub fn string_value(&self, id: Id) -> Cow<'_, str> {
        match self.first_child(id) {
            None => self.content(id).text.as_str().into(),
            Some(_) => self
                .subtree(id)
                .map(|below| self.content(below).text.as_str())
                .collect::<String>()
                .into(),
        }
    }

    pub fn edit(&mut self, id: Id, change: impl FnOnce(&mut Element)) {
        let mut edited = self.content(id).without_children();
        change(&mut edited);
        self.node_mut(id).content = Content::Edited(edited.into());
        self.touch(id);
    }

    /// Puts a copy of `element` under `parent`, ahead of `before` or else last.
    pub fn insert(&mut self, element: &'a Element, parent: Id, before: Option<Id>) -> Result<Id> {
        if self.lineage(parent).count() + element.depth() > MOST_DEPTH {
            return Err(Error::limit(format!(
                "patches nest the defs past the limit of {MOST_DEPTH} levels"
            )));
        }
        let id = self.copy(element)?;
        self.link(id, parent, before);
        self.touch(parent);
        if parent == Self::ROOT {
            self.add_to_index(id);
        }
        Ok(id)
    }

    pub fn remove(&mut self, id: Id) {
        let Node { parent: Some(parent), previous, next, .. } = *self.node(id) else {
            return;
        };
        self.join(parent, previous, next);
        self.node_mut(id).parent = None;
        self.touch(parent);
    }

    /// The node as it now stands, with everything below it.
    pub fn element(&self, id: Id) -> Cow<'a, Element> {
        match self.node(id) {
            Node { content: Content::Original(element), is_changed: false, .. } => {
                Cow::Borrowed(element)
            }
            _ => {
                let children =
                    self.children(id).map(|child| self.element(child).into_owned()).collect();
                Cow::Owned(Element { children, ..self.content(id).without_children() })
            }
        }
    }

    /// Asking before a large edit spares the memory that it would fill on its way to the limit.
    pub fn require_room(&self, more: usize) -> Result<()> {
        if self.nodes.len().saturating_add(more) > MOST_NODES {
            return Err(too_many_nodes("their patches"));
        }
        Ok(())
    }

    fn copy(&mut self, element: &'a Element) -> Result<Id> {
        self.require_room(1)?;
        let id = Id(self.nodes.len() as u32);
        self.nodes.push(Node {
            content: Content::Original(element),
            parent: None,
            previous: None,
            next: None,
            first_child: None,
            last_child: None,
            rank: RANK_GAP,
            is_changed: false,
        });
        for child in &element.children {
            let child = self.copy(child)?;
            self.link(child, id, None);
        }
        Ok(id)
    }

    fn link(&mut self, id: Id, parent: Id, next: Option<Id>) {
        let previous = next.map_or(self.node(parent).last_child, |next| self.previous(next));
        self.join(parent, previous, Some(id));
        self.join(parent, Some(id), next);
        let low = previous.map_or(1, |previous| self.rank(previous));
        let high = next.map_or(low + 2 * RANK_GAP, |next| self.rank(next));
        let node = self.node_mut(id);
        node.parent = Some(parent);
        node.rank = low.midpoint(high);
        if node.rank == low {
            for (sibling, rank) in self.children(parent).zip(1..).collect::<Vec<_>>() {
                self.node_mut(sibling).rank = rank * RANK_GAP;
            }
        }
    }

    /// Makes two of a parent's children neighbours. `None` is that end of the list.
    fn join(&mut self, parent: Id, left: Option<Id>, right: Option<Id>) {
        match left {
            Some(left) => self.node_mut(left).next = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous = left,
            None => self.node_mut(parent).last_child = left,
        }
    }

    fn touch(&mut self, id: Id) {
        let mut at = Some(id);
        while let Some(id) = at {
            self.node_mut(id).is_changed = true;
            at = self.parent(id);
            if at == Some(Self::ROOT) {
                self.add_to_index(id);
            }
        }
    }

    fn add_to_index(&mut self, def: Id) {
        let def_names = self.children(def).filter(|&field| self.content(field).name == "defName");
        let mut keys: Vec<_> = def_names
            .map(|field| (Handle::DefName, self.string_value(field).into_owned()))
            .collect();
        if let Some(name) = self.content(def).attribute("Name") {
            keys.push((Handle::Name, name.to_owned()));
        }
        for (handle, value) in keys {
            let defs = self.index[handle as usize].entry(value).or_default();
            if !defs.contains(&def) {
                defs.push(def);
            }
        }
    }
}
