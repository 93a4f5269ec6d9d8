//! For each backstory, trait, xenotype and gene of one side: whether it can come up, and if not why.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::meetings::has_biotech;
use super::side::Side;
use super::why;
use crate::games::rimworld::alien::{Chance, General};
use crate::games::rimworld::defs::{Backstory, Defs};
use crate::games::rimworld::pawn::restrictions::Restrictions;

/// The game itself draws from these, for babies and children and for colonists who grow up.
const OWN_CATEGORIES: [&str; 7] =
    ["Newborn", "Child", "ChildTribal", "Civil", "AdultColonist", "AdultTribal", "VatGrown"];

/// A type of def, a name, and for a trait the position and number of a degree.
pub type Key<'a> = (&'static str, &'a str, Option<(usize, i32)>);

/// Everything, with why it never comes up if it does not.
pub type Reach<'a> = IndexMap<Key<'a>, Option<String>>;

pub fn of(side: &Side) -> Reach<'_> {
    let mut reach = Reach::new();
    add_stories(side, &mut reach);
    add_xenotypes(side, &mut reach);
    add_genes(side, &mut reach);
    add_traits(side, &mut reach);
    reach
}

fn comes_up(reach: &Reach, table: &'static str, name: &str) -> bool {
    reach.get(&(table, name, None)).is_some_and(Option::is_none)
}

/// Whether a scenario, a quest or the game itself can give a backstory, whatever the kinds' filters say.
pub fn is_given_outside_kinds(side: &Side, name: &str, story: &Backstory) -> bool {
    let given = &side.nodes().given;
    let is_drawn = |own: &String| OWN_CATEGORIES.contains(&&**own) || given.contains(own);
    given.contains(name) || (story.shuffleable && story.spawn_categories.iter().any(is_drawn))
}

fn add_stories<'a>(side: &'a Side, reach: &mut Reach<'a>) {
    let defs = side.defs();
    // For each backstory that is offered: nothing if it is ever kept, or else a kind and its reason.
    let mut offers: IndexMap<usize, Option<(&str, &str)>> = IndexMap::new();
    for (met, prospects) in &side.meetings {
        for (&story, why_not) in &prospects.stories {
            let void = why_not.as_deref().map(|why| (met.kind.as_str(), why));
            let known = offers.entry(story).or_insert(void);
            *known = void.and(*known);
        }
    }
    let named = why::categories_in_filters(defs);
    for (index, (name, story)) in defs.backstories.iter().enumerate() {
        let why = match offers.get(&index) {
            _ if is_given_outside_kinds(side, name, story) => None,
            Some(None) => None,
            Some(Some((kind, why))) => {
                Some(format!("Only kinds such as {kind} are offered it, and there {why}."))
            }
            None => Some(why::not_offered(story, &named)),
        };
        reach.insert(("BackstoryDef", name, None), why);
    }
}

fn add_xenotypes<'a>(side: &'a Side, reach: &mut Reach<'a>) {
    let defs = side.defs();
    let drawn = side.meetings.iter().flat_map(|(_, prospects)| &prospects.xenotypes);
    let mut met: HashSet<&str> = drawn.chain(&side.nodes().given).map(String::as_str).collect();
    let factionless =
        defs.xenotypes.iter().filter(|(_, own)| own.factionless_generation_weight > 0.0);
    met.extend(factionless.map(|(name, _)| name.as_str()));
    let tops = defs.xenotypes.iter().filter(|(name, _)| met.contains(name.as_str()));
    let under =
        tops.flat_map(|(_, own)| own.double_xenotype_chances.iter()).filter(|(_, own)| own.0 > 0.0);
    met.extend(under.map(|(name, _)| name).collect_vec());
    for name in defs.xenotypes.keys() {
        let why = match met.contains(name.as_str()) {
            _ if !has_biotech(side.reading()) => Some("Xenotypes need Biotech."),
            true => None,
            false => Some(
                "No faction or kind gives it a chance, and its <factionlessGenerationWeight> is 0. A \
                 player can still pick it at the start.",
            ),
        };
        reach.insert(("XenotypeDef", name, None), why.map(str::to_owned));
    }
}

fn add_genes<'a>(side: &'a Side, reach: &mut Reach<'a>) {
    let mut carriers: IndexMap<&str, bool> = IndexMap::new();
    for (name, xenotype) in &side.defs().xenotypes {
        for gene in xenotype.genes.iter() {
            *carriers.entry(gene).or_default() |= comes_up(reach, "XenotypeDef", name);
        }
    }
    let allows = |race: &Restrictions, name: &str| {
        side.defs().genes.get(name).is_none_or(|gene| race.allow_germline(name, gene))
    };
    let of_races = race_entries(side.defs(), |race| &race.race_genes, allows);
    carriers.extend(of_races.into_iter().map(|entry| (entry.def_name.as_str(), true)));
    for (name, def) in side.reading().written.table("GeneDef") {
        let is_colour = ["skinColorBase", "hairColorOverride"]
            .iter()
            .any(|own| def.element.field(own).is_some());
        let lack = match carriers.get(name) {
            _ if is_colour || side.nodes().given.contains(name) => None,
            Some(true) => None,
            Some(false) => Some("Only xenotypes that never come up have it."),
            None => Some("No xenotype has it."),
        };
        let rest = match def.element.field_text("canGenerateInGeneSet") {
            Some("false") => "It is kept out of gene packs too, which leaves custom xenotypes.",
            _ => "It can still turn up in gene packs and custom xenotypes.",
        };
        reach.insert(("GeneDef", name, None), lack.map(|lack| format!("{lack} {rest}")));
    }
}

fn add_traits<'a>(side: &'a Side, reach: &mut Reach<'a>) {
    let defs = side.defs();
    let forced = forced_traits(defs, side, reach);
    let degrees = defs.traits.iter().flat_map(|(name, def)| {
        def.degree_datas
            .iter()
            .enumerate()
            .map(move |(place, own)| (name.as_str(), place, own.degree))
    });
    for (id, (name, place, degree)) in degrees.enumerate() {
        let each =
            || side.meetings.iter().filter_map(|(met, own)| Some((met, own.traits.get(id)?)));
        // That babies roll no traits goes without saying.
        let reasons = each().filter(|(met, _)| !met.is_young()).filter_map(|(_, why)| why.as_ref());
        let reasons = each().all(|(_, why)| why.is_some()).then_some(reasons);
        let is_first = defs.traits[name].degree_datas.iter().position(|own| own.degree == degree)
            == Some(place);
        let is_forced =
            is_first && (forced.contains(&(name, degree)) || side.nodes().given.contains(name));
        let why = reasons.filter(|_| !is_forced).and_then(|reasons| {
            let clauses = reasons.unique().take(2).join(", or ");
            (!clauses.is_empty())
                .then(|| format!("It is never rolled, since {clauses}. Nothing forces it."))
        });
        reach.insert(("TraitDef", name, Some((place, degree))), why);
    }
    for (name, _) in defs.traits.iter().filter(|(_, def)| def.degree_datas.is_empty()) {
        reach.insert(("TraitDef", name, None), Some("It has no degrees.".to_owned()));
    }
}

/// The entries in one list of each alien race that some kind has, if the race's pawns can get them.
fn race_entries(
    defs: &Defs,
    list: fn(&General) -> &[Chance],
    allows: impl Fn(&Restrictions, &str) -> bool,
) -> Vec<&Chance> {
    let mut found = Vec::new();
    for name in defs.kinds.values().map(|kind| &kind.race).unique() {
        let Some(race) = defs.things.get(name) else { continue };
        let Some(alien) = &race.alien_race else { continue };
        let restrictions = Restrictions::new(defs, race);
        let entries = list(&alien.general_settings).iter();
        let entries = entries.flat_map(|entry| {
            entry.possible(race.race.as_ref().is_some_and(|own| own.has_genders))
        });
        found.extend(entries.filter(|entry| allows(&restrictions, &entry.def_name)));
    }
    found
}

/// The traits and degrees that any kind or its race forces, or a backstory or gene that comes up.
fn forced_traits<'a>(defs: &'a Defs, side: &Side, reach: &Reach) -> HashSet<(&'a str, i32)> {
    let kinds = side.meetings.iter().map(|(met, _)| &defs.kinds[&met.kind].forced_traits);
    let stories = defs.backstories.iter().filter(|(name, _)| comes_up(reach, "BackstoryDef", name));
    let genes = defs.genes.iter().filter(|(name, _)| comes_up(reach, "GeneDef", name));
    let of_races = race_entries(
        defs,
        |race| &race.forced_race_trait_entries,
        |race, name| race.allow_trait(name),
    );
    // Any race may have a backstory, and one with no genders skips their rolls.
    let of_stories = stories.clone().flat_map(|(_, story)| &story.forced_traits_chance);
    let entries = of_stories.flat_map(|entry| entry.possible(false)).chain(of_races);
    let lists = kinds
        .chain(stories.map(|(_, story)| &story.forced_traits))
        .chain(genes.map(|(_, gene)| &gene.forced_traits));
    lists
        .flat_map(|list| list.iter())
        .chain(entries.map(|entry| (entry.def_name.as_str(), Some(entry.degree))))
        .map(|(name, degree)| why::as_given(defs, name, degree))
        .collect()
}
