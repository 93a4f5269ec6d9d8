//! `Name` and `ParentName`: a def laid over its ancestors.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Node;
use super::pack::Active;
use crate::error::Result;
use crate::games::xml::Element;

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
pub struct Parents<'a>(HashMap<&'a str, Vec<&'a Node>>);

impl<'a> Parents<'a> {
    pub fn new(nodes: &'a [Node], active: &Active) -> Self {
        let mut offers: HashMap<&str, Vec<&Node>> = HashMap::new();
        for node in nodes.iter().filter(|node| active.has_all(&node.element, "MayRequire")) {
            if let Some(name) = node.element.attribute("Name") {
                let same_name = offers.entry(name).or_default();
                if same_name.iter().all(|other| other.pack != node.pack) {
                    same_name.push(node);
                }
            }
        }
        Self(offers)
    }

    /// The node with everything that it inherits.
    pub fn resolve(&self, node: &'a Node) -> Result<Cow<'a, Element>> {
        let mut line = vec![node];
        while let Some(parent) = self.parent_of(line[line.len() - 1])? {
            if line.iter().any(|known| std::ptr::eq(*known, parent)) {
                let names: Vec<&str> =
                    line.iter().filter_map(|node| node.element.attribute("ParentName")).collect();
                return Err(node
                    .element
                    .place
                    .error(format!("inheritance goes in a cycle: {}", names.join(" -> "))));
            } else if line.len() > MOST_ANCESTORS {
                return Err(node
                    .element
                    .place
                    .error(format!("this has more ancestors than the limit of {MOST_ANCESTORS}")));
            }
            line.push(parent);
        }
        let mut line = line.into_iter().rev().map(|node| &node.element);
        let mut resolved = Cow::Borrowed(line.next().unwrap_or(&node.element));
        line.for_each(|child| overlay(resolved.to_mut(), child));
        Ok(resolved)
    }

    /// The parent from the latest pack that loads no later than the child's.
    fn parent_of(&self, child: &Node) -> Result<Option<&'a Node>> {
        let Some(name) = child.element.attribute("ParentName") else {
            return Ok(None);
        };
        let offers =
            self.0.get(name).into_iter().flatten().filter(|offer| offer.pack <= child.pack);
        let missing = || {
            child
                .element
                .place
                .error(format!("no def has Name=\"{name}\", which this one inherits from"))
        };
        offers.max_by_key(|offer| offer.pack).map(|parent| Some(*parent)).ok_or_else(missing)
    }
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
