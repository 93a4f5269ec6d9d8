//! The filters that a pawn's backstories must pass, and whose they are.

use crate::games::rimworld::defs::{Faction, Filter, Stage};
use crate::games::rimworld::pawn::fault::Fault;
use crate::games::rimworld::pawn::request::PawnRequest;

/// The def that a filter stands in.
#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Kind(&'a str),
    Faction(&'a str),
    Race(&'a str),
    /// The game's code, as for children.
    Game,
}

pub type Filters<'a> = Vec<(Filter, Holder<'a>)>;

/// The filters that apply at a stage, none of which weighs nothing. There is one list or, for a
/// pawn with no faction, one for each faction whose filters it may borrow.
pub fn lists<'a>(
    pawn_request: &PawnRequest<'a>,
    stage: Stage,
    faults: &mut Vec<Fault>,
) -> Vec<Filters<'a>> {
    let PawnRequest { kind_name, kind, .. } = *pawn_request;
    let with_faction = |faction: Option<(&'a str, &Faction)>| {
        let own =
            held(&kind.backstory_filters, &kind.backstory_categories, Holder::Kind(kind_name));
        let factions = faction.into_iter().flat_map(|(name, def)| {
            held(&def.backstory_filters, &def.backstory_categories, Holder::Faction(name))
        });
        own.into_iter().chain(factions).collect()
    };
    let races = match (stage, pawn_request.alien) {
        (Stage::Newborn | Stage::Baby, Some(race)) => &race.newborn_backstory_filter[..],
        (Stage::Child, Some(race)) => &race.child_backstory_filter,
        _ => &[],
    };
    let lists = match (stage, pawn_request.faction) {
        _ if !races.is_empty() => vec![held(races, &[], Holder::Race(&kind.race))],
        (Stage::Newborn | Stage::Baby, _) => vec![only("Newborn")],
        (Stage::Child, Some(("PlayerTribe", _))) => vec![only("ChildTribal")],
        (Stage::Child, _) => vec![only("Child")],
        _ if !kind.backstory_filters_override.is_empty() => {
            vec![held(&kind.backstory_filters_override, &[], Holder::Kind(kind_name))]
        }
        (_, Some(faction)) => vec![with_faction(Some(faction))],
        (_, None) => lenders(pawn_request).into_iter().map(with_faction).collect(),
    };
    lists.into_iter().map(|filters| weighty(pawn_request, filters, faults)).collect()
}

fn only(category: &str) -> Filters<'static> {
    vec![(Filter::of_categories(&[category]), Holder::Game)]
}

/// A def's filters, and then its categories as one more.
fn held<'a>(filters: &[Filter], categories: &[String], holder: Holder<'a>) -> Filters<'a> {
    let last = (!categories.is_empty()).then(|| Filter::of_categories(categories));
    filters.iter().cloned().chain(last).map(|filter| (filter, holder)).collect()
}

/// The factions that a pawn with none may borrow filters from.
fn lenders<'a>(pawn_request: &PawnRequest<'a>) -> Vec<Option<(&'a str, &'a Faction)>> {
    let factions = &pawn_request.defs.factions;
    let is_replaced = |name: &String| {
        factions.values().any(|other| other.replaces_faction.as_ref() == Some(name))
    };
    let is_in_world = |(name, faction): &(&String, &Faction)| {
        faction.humanlike_faction
            && !faction.hidden
            && !faction.is_player
            && faction.required_count_at_game_start > 0
            && !is_replaced(name)
    };
    let in_world: Vec<_> =
        factions.iter().filter(is_in_world).map(|(name, def)| Some((name.as_str(), def))).collect();
    if in_world.is_empty() {
        vec![factions.get("Ancients").map(|def| ("Ancients", def))]
    } else {
        in_world
    }
}

/// The filters that can be picked, or else the category Civil.
fn weighty<'a>(
    pawn_request: &PawnRequest,
    mut filters: Filters<'a>,
    faults: &mut Vec<Fault>,
) -> Filters<'a> {
    const OUTCOME: &str = "The game logs an error, and uses the category Civil.";
    let first = filters.first().map(|(_, holder)| *holder);
    filters.retain(|(filter, _)| filter.commonality > 0.0);
    if !filters.is_empty() {
        return filters;
    }
    let kind = pawn_request.kind_name;
    faults.push(match first {
        Some(Holder::Kind(def) | Holder::Faction(def) | Holder::Race(def)) => Fault::new(
            def,
            format!("Every backstory filter of {def} has a commonality of zero. {OUTCOME}"),
            "Give one of them a <commonality> above zero.",
        ),
        _ => {
            let faction = pawn_request.faction.map_or("a faction it borrows from", |own| own.0);
            Fault::new(
                kind,
                format!("Neither {kind} nor {faction} has a backstory filter. {OUTCOME}"),
                "Add <backstoryFilters> to the kind or the faction.",
            )
        }
    });
    only("Civil")
}
