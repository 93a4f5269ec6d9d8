//! `Name` and `ParentName`: a def laid over its ancestors.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;

use super::pack::Active;
use super::problems::{Kind, Problems};
use super::{BY_PATCH, Node};
use crate::base::error::{Error, Result};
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

/// The nodes that offer themselves as parents, by name.
pub struct Parents<'a>(HashMap<&'a str, Vec<&'a Node<'a>>>);

impl<'a> Parents<'a> {
    pub fn new(nodes: &'a [Node], active: &Active, problems: &mut Problems) -> Self {
        let mut offers: HashMap<&str, Vec<&Node>> = HashMap::new();
        for node in nodes.iter().filter(|node| active.has_all(&node.element, "MayRequire")) {
            if let Some(name) = node.element.attribute("Name") {
                let same_name = offers.entry(name).or_default();
                if same_name.iter().all(|other| other.pack != node.pack) {
                    same_name.push(node);
                } else {
                    let message = format!(
                        "this mod already has a def with Name=\"{name}\"; the first is the parent."
                    );
                    problems.note(Kind::Def, Some(&node.element.place), &message);
                }
            }
        }
        Self(offers)
    }

    /// A node, then its parent, and so on.
    pub fn line(&self, node: &'a Node, problems: &mut Problems) -> Result<Vec<&'a Element>> {
        let mut line = vec![&*node.element];
        let mut last = node;
        while let Some(name) = last.element.attribute("ParentName") {
            let Some(parent) = self.offered_to(last, name) else {
                let error = last
                    .element
                    .place
                    .error(format!("no def has Name=\"{name}\", which this one inherits from"));
                problems.survive(Kind::Def, error, "it stands alone")?;
                break;
            };
            if line.iter().any(|known| std::ptr::eq(*known, &*parent.element)) {
                let names =
                    line.iter().filter_map(|element| element.attribute("ParentName")).join(" -> ");
                let error =
                    node.element.place.error(format!("inheritance goes in a cycle: {names}"));
                problems.survive(Kind::Def, error, "this def stands alone")?;
                line.truncate(1);
                break;
            } else if line.len() > MOST_ANCESTORS {
                return Err(Error::limit(format!(
                    "this has more ancestors than the limit of {MOST_ANCESTORS}"
                ))
                .at(&node.element.place));
            }
            line.push(&parent.element);
            last = parent;
        }
        Ok(line)
    }

    /// A pack's def takes the latest parent that loads no later than itself, or else one that a
    /// patch made. A def that a patch made takes one of its own kind, or else the earliest.
    fn offered_to(&self, child: &Node, name: &str) -> Option<&'a Node<'a>> {
        let offers = self.0.get(name)?.iter().copied();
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
    if child.is_marked("Inherit", "false") || !child.text.is_empty() {
        return inherited.clone_from(child);
    }
    // An empty element clears inherited text, but not an inherited list.
    inherited.text.clear();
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
