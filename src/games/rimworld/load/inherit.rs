//! `Name` and `ParentName`: a def laid over its ancestors.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::log::Log;
use super::pack::Active;
use super::{BY_PATCH, Node};
use crate::base::error::{Error, Result};
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

/// Lists whose entries are named for defs, and still add up like `li` entries.
const ALWAYS_APPENDED: [&str; 6] = [
    "forcedTraits",
    "disallowedTraitsWithDegree",
    "agreeableTraits",
    "disagreeableTraits",
    "nullifyingTraitDegrees",
    "descriptionHyperlinks",
];
const MOST_ANCESTORS: usize = 256;

pub struct Parents<'a> {
    /// The nodes that offer themselves as parents, by name.
    offers: HashMap<&'a str, Vec<&'a Node<'a>>>,
    /// The names of those that would, but for their `MayRequire`.
    left_out: HashSet<&'a str>,
}

/// Why a line of ancestors ends early.
pub enum Break<'a> {
    /// This element names a parent that it cannot have.
    Missing {
        child: &'a Element,
        name: &'a str,
        loads_later: bool,
    },
    Cycle(Vec<&'a Element>),
}

impl<'a> Parents<'a> {
    pub fn new(nodes: &'a [Node], active: Active, log: &mut Log) -> Self {
        let mut offers: HashMap<&str, Vec<&Node>> = HashMap::new();
        for node in nodes.iter().filter(|node| active.allows_parent(&node.element)) {
            if let Some(name) = node.element.attribute("Name") {
                let same_name = offers.entry(name).or_default();
                if same_name.iter().all(|other| other.pack != node.pack) {
                    same_name.push(node);
                } else {
                    let message =
                        format!("Name=\"{name}\" is used twice, and only the first is a parent.");
                    let problem =
                        Problem::error(ProblemKind::Duplicate, Cost::Inheritance, message);
                    log.add(problem.fix("Rename one of them.").about(name), &node.element.place);
                }
            }
        }
        let left_out = nodes.iter().filter(|node| !active.allows_parent(&node.element));
        Self {
            offers,
            left_out: left_out.filter_map(|node| node.element.attribute("Name")).collect(),
        }
    }

    pub fn is_left_out(&self, name: &str) -> bool {
        self.left_out.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.offers.keys().copied().sorted()
    }

    /// A node, then its parent, and so on. A node whose ancestors go in a cycle stands alone.
    pub fn line(&self, node: &'a Node) -> Result<(Vec<&'a Element>, Option<Break<'a>>)> {
        let mut line = vec![&*node.element];
        let mut last = node;
        while let Some(name) = last.element.attribute("ParentName") {
            let Some(parent) = self.offered_to(last, name) else {
                let loads_later = self.offers.contains_key(name);
                return Ok((
                    line,
                    Some(Break::Missing { child: &last.element, name, loads_later }),
                ));
            };
            if line.iter().any(|known| std::ptr::eq(*known, &*parent.element)) {
                return Ok((vec![&node.element], Some(Break::Cycle(line))));
            } else if line.len() > MOST_ANCESTORS {
                return Err(Error::limit(format!(
                    "this has more ancestors than the limit of {MOST_ANCESTORS}"
                ))
                .at(&node.element.place));
            }
            line.push(&parent.element);
            last = parent;
        }
        Ok((line, None))
    }

    /// A pack's def takes the latest parent that loads no later than itself, or else one that a
    /// patch made. A def that a patch made takes one of its own kind, or else the earliest.
    fn offered_to(&self, child: &Node, name: &str) -> Option<&'a Node<'a>> {
        let offers = self.offers.get(name)?.iter().copied();
        let by_patch = offers.clone().find(|offer| offer.pack == BY_PATCH);
        match child.pack {
            BY_PATCH => by_patch.or_else(|| offers.min_by_key(|offer| offer.pack)),
            pack => offers
                .filter(|offer| offer.pack <= pack)
                .max_by_key(|offer| offer.pack)
                .or(by_patch),
        }
    }
}

/// The first of a line, with everything that it inherits from the rest.
pub fn merge<'a>(line: &[&'a Element]) -> Cow<'a, Element> {
    let mut merged = Cow::Borrowed(line[line.len() - 1]);
    for child in line.iter().rev().skip(1) {
        overlay(merged.to_mut(), child);
    }
    merged
}

fn overlay(inherited: &mut Element, child: &Element) {
    let is_text = !child.text.is_empty() && child.children.is_empty();
    if child.is_marked("Inherit", "false") || is_text {
        return inherited.clone_from(child);
    }
    // An empty element clears inherited text, but not an inherited list.
    inherited.text.clone_from(&child.text);
    inherited.attributes.clone_from(&child.attributes);
    inherited.place = child.place.clone();
    let appends = ALWAYS_APPENDED.contains(&child.name.as_str());
    for part in &child.children {
        let same = inherited
            .children
            .iter_mut()
            .find(|other| other.name == part.name && part.name != "li" && !appends);
        match same {
            Some(same) => overlay(same, part),
            None => inherited.children.push(part.clone()),
        }
    }
}
