//! Dropping the things, hediffs and recipes that no pawn can have, and that no price comes from.
//!
//! A game has thousands, and every `[set]` copies all the figures that are kept.

use std::collections::HashSet;

use crate::games::rimworld::defs::{Defs, StatList, Thing, named};
use crate::games::rimworld::prices::{STATS, ingredients, recipe_for_price};

/// A game folder that lacks one of the stats gets it from `built_in`.
pub fn keep(defs: &mut Defs, built_in: &Defs) {
    keep_things(defs);
    keep_bodies(defs);
    keep_hediffs(defs);
    let stat = |name: &str| {
        let stat = defs.stats.get(name).or(built_in.stats.get(name))?;
        Some((name.to_owned(), stat.clone()))
    };
    defs.stats = named::STATS.into_iter().filter_map(stat).collect();
    let Defs { maneuvers, damages, .. } = defs;
    damages.retain(|name, _| maneuvers.values().any(|own| own.verb.melee_damage_def == *name));
}

fn keep_things(defs: &mut Defs) {
    let required = defs.kinds.values().flat_map(|kind| kind.tech_hediffs_required.iter());
    let implants = defs.things.iter().filter(|(_, thing)| thing.is_tech_hediff);
    let implants: HashSet<&String> = required.chain(implants.map(|(name, _)| name)).collect();
    let overrides: HashSet<&String> =
        defs.kinds.values().flat_map(|kind| &kind.weapon_stuff_override).collect();
    let weapons: Vec<&Thing> = defs.things.values().filter(|own| own.is_weapon()).collect();
    let is_priced = |(name, thing): &(&String, &Thing)| {
        thing.is_weapon()
            || implants.contains(name)
            || overrides.contains(name)
            || weapons.iter().any(|weapon| weapon.can_be_made_of(thing))
    };
    let mut pending: Vec<&str> =
        defs.things.iter().filter(is_priced).map(|(name, _)| name.as_str()).collect();
    let mut priced = HashSet::new();
    while let Some(name) = pending.pop() {
        if priced.insert(name.to_owned()) {
            pending.extend(ingredients(defs, name).into_iter().map(|(name, _)| name));
        }
    }

    let for_prices = priced.iter().filter_map(|name| Some(recipe_for_price(defs, name)?.0));
    let surgeries = defs.recipes.iter().filter(|(_, recipe)| {
        let mut things = recipe.ingredients.iter().flat_map(|own| own.filter.thing_defs.iter());
        things.any(|thing| implants.contains(thing))
            && recipe.applied_on_fixed_body_parts.len()
                + recipe.applied_on_fixed_body_part_groups.len()
                > 0
    });
    let recipes: HashSet<String> =
        for_prices.chain(surgeries.map(|(name, _)| name)).cloned().collect();
    defs.recipes.retain(|name, _| recipes.contains(name));

    let multipliers = defs.armor_categories.values().map(|own| own.mult_stat.as_str());
    let stats: Vec<&str> = STATS.into_iter().chain(multipliers).collect();
    defs.things.retain(|name, thing| {
        let is_priced = priced.contains(name);
        trim(thing, if is_priced { &stats } else { &[] });
        is_priced || thing.race.is_some() || thing.chemical().is_some()
    });
}

/// Clears what is never read of a thing, so that a change there does not pass for one that matters.
fn trim(thing: &mut Thing, stats: &[&str]) {
    let keep_stats = |list: &mut StatList| {
        let mut seen = HashSet::new();
        list.0.retain(|(name, _)| stats.contains(&name.as_str()) && seen.insert(name.clone()));
    };
    keep_stats(&mut thing.stat_bases);
    if let Some(stuff) = &mut thing.stuff_props {
        keep_stats(&mut stuff.stat_factors);
        keep_stats(&mut stuff.stat_offsets);
    }
    thing.comps.retain(|own| {
        own.is_quality() || own.is_biocodable() || own.is_drug() || own.installs_implant()
    });
    if !thing.is_weapon() {
        thing.verbs.clear();
    }
    if !thing.is_weapon() || thing.stuff_categories.is_empty() {
        thing.tools.clear();
    }
    thing.ingestible.take_if(|own| {
        !own.outcome_doers.iter().any(|outcome| outcome.do_to_generated_pawn_if_addicted)
    });
}

fn keep_bodies(defs: &mut Defs) {
    let Defs { things, bodies, body_parts, giver_sets, .. } = defs;
    let races = || things.values().flat_map(|own| &own.race).filter(|race| race.is_humanlike());
    bodies.retain(|name, _| races().any(|race| race.body == *name));
    giver_sets.retain(|name, _| races().any(|race| race.hediff_giver_sets.contains(name)));
    let parts = bodies.values().flat_map(|body| &body.core_part).flat_map(|core| core.all());
    let parts: HashSet<&String> = parts.map(|part| &part.def).collect();
    body_parts.retain(|name, _| parts.contains(name));
}

fn keep_hediffs(defs: &mut Defs) {
    let mut named: HashSet<&str> = named::hediffs().collect();
    named.extend(defs.conditions().chain(defs.implants()));
    for chemical in defs.chemicals.values() {
        named.extend([&chemical.addiction_hediff, &chemical.tolerance_hediff].map(String::as_str));
    }
    let outcomes = defs.things.values().flat_map(|own| &own.ingestible);
    named.extend(outcomes.flat_map(|own| &own.outcome_doers).map(|own| own.hediff_def.as_str()));
    named.extend(defs.forced_hediffs().map(|part| part.hediff.as_str()));
    let named: HashSet<String> = named.into_iter().map(str::to_owned).collect();
    defs.hediffs.retain(|name, _| named.contains(name));
}
