//! A data table's rows, from defs of any type, after patches and inheritance.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::inherit::{self, Parents};
use super::log::Log;
use super::pack::{Active, CORE_ID};
use super::sources::{as_mod, is_plain};
use super::target::Target;
use super::{BY_PATCH, Install, Node, read_as_played};
use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::base::source::Text;
use crate::model::cache::Loaded;
use crate::model::edit::{Edit, Sources};
use crate::model::game_rows::{Query, Selected};
use crate::model::{Catalogue, Figure};
use crate::xml::rows::{Address, Addresses, Records};
use crate::xml::{self, Element, MOST_NODES};

pub fn load(
    install: &Install,
    expansions: &[&str],
    mods: &[std::path::PathBuf],
    queries: &[Query],
) -> Result<Loaded<Selected>> {
    let tags: HashSet<&str> = queries.iter().flat_map(Query::words).collect();
    let (mut reading, defs) =
        read_as_played(install, expansions, mods, |nodes, active| defs_of(&tags, nodes, active))?;
    let mut root = Element::empty("Defs");
    let mut of_core = HashSet::new();
    for ((tag, name), (def, is_of_core)) in defs? {
        let written = &reading.written;
        if written.dropped(&tag, &name).is_none() || written.get(&tag, &name).is_some() {
            root.children.push(def);
            of_core.extend(is_of_core.then_some((tag, name)));
        }
    }
    let mut records = Records::new(&root, "defName")?;
    records.labelling = Some(Text::standalone("the label", "label"));
    let figures = queries.iter().map(|query| records.rows(query).map(Some)).try_collect()?;

    // The files that bear on pawns are beside the point, but any patch may have had a hand in a cell.
    let holding = records.addresses.places().map(|place| reading.spots.name_of(&place.source));
    let patches = reading.data.files.iter().filter(|file| file.to_lowercase().contains("patches/"));
    let files = holding.chain(patches.map(String::as_str)).sorted().dedup();
    reading.data.files = files.map(str::to_owned).collect();
    let sources = Arc::new(Cells { addresses: records.addresses, of_core });
    Ok(Loaded { figures, data: reading.data, warnings: reading.warnings, sources })
}

/// Each def under its tag and name, with whether every player has it.
type Defs = IndexMap<(String, String), (Element, bool)>;

/// The defs that have one of these tags, in the order that the game holds them.
fn defs_of(tags: &HashSet<&str>, nodes: &[Node], active: Active) -> Result<Defs> {
    // The reading of the whole game has reported the faults.
    let parents = Parents::new(nodes, active, &mut Log::default());
    let is_wanted = |Node { element, .. }: &&Node| {
        tags.contains(element.name.as_str())
            && !element.is_marked("Abstract", "true")
            && active.allows_def(element)
    };
    let core = active.position(CORE_ID);
    let (mut defs, mut seen, mut size) = (Defs::new(), HashSet::new(), 0);
    for node in
        nodes.iter().filter(is_wanted).sorted_by_key(|own| (Some(own.pack) != core, own.pack))
    {
        let (line, _) = parents.line(node)?;
        size += line.iter().map(|element| element.size()).sum::<usize>();
        if size > MOST_NODES {
            return Err(xml::too_many_nodes("inheritance"));
        }
        let mut def = inherit::merge(&line).into_owned();
        let Some(name) = def.field_text("defName") else { continue };
        let key = (def.name.clone(), name.to_owned());
        // A pack keeps its first def of a name, and a later pack replaces an earlier one's.
        if seen.insert((node.pack, key.clone())) || node.pack == BY_PATCH {
            def.children.iter_mut().for_each(|field| drop_unmet_entries(field, active));
            let was_of_core = defs.shift_remove(&key).is_some_and(|(_, is_of_core)| is_of_core);
            defs.insert(key, (def, was_of_core || Some(node.pack) == core));
        }
    }
    Ok(defs)
}

/// The game heeds `MayRequire` on a list's entries, which are `li` or are named for a def.
fn drop_unmet_entries(holder: &mut Element, active: Active) {
    let is_entry = |own: &Element| own.name == "li" || own.name.starts_with(char::is_uppercase);
    holder.children.retain(|child| !is_entry(child) || active.allows_entry(child));
    holder.children.iter_mut().for_each(|child| drop_unmet_entries(child, active));
}

struct Cells {
    addresses: Addresses,
    /// The tag and name of each def that every player has.
    of_core: HashSet<(String, String)>,
}

impl Cells {
    fn operation(&self, figure: &Figure) -> Result<String> {
        let refusal =
            |why: &str| Error::new(format!("no patch can be written for `{}`: {why}", figure.path));
        let Some(Address { tag, record, steps: Some(steps), .. }) = self.addresses.of(figure)
        else {
            return Err(refusal("it is not one value in the XML"));
        };
        if figure.value.is_string() || !steps.iter().chain([tag, record]).all(|own| is_plain(own)) {
            return Err(refusal("it is a name, or stands under one that a patch cannot spell"));
        }
        let target = Target {
            def: format!("Defs/{tag}[defName=\"{record}\"]"),
            steps: steps.clone(),
            text: typed(&figure.value),
            is_optional: !self.of_core.contains(&(tag.clone(), record.clone())),
            requires: Vec::new(),
        };
        Ok(target.operation())
    }
}

impl Sources for Cells {
    fn edit(&self, figure: &Figure) -> Option<Edit> {
        let Address { tag, record, steps, place } = self.addresses.of(figure)?;
        let steps = steps.as_ref()?;
        let field = steps.iter().rev().map(|step| format!("<{step}>")).join(" of ");
        Some(Edit {
            file: Some(place.source.name.clone()),
            line: Some(place.line()),
            field: steps.join("."),
            advice: format!(
                "In the {tag} {record}, set {field} to {}. It was read at {}. \
                 A def that is not your own takes a patch, which --patch writes.",
                typed(&figure.value),
                place.file_and_line()
            ),
        })
    }

    fn patch(&self, figures: &[Figure], _: &Catalogue) -> Result<String> {
        let operations: String = figures.iter().map(|own| self.operation(own)).try_collect()?;
        Ok(format!("<Patch>\n{operations}</Patch>\n"))
    }

    fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        as_mod(patch)
    }
}
