//! What goes wrong while the game generates pawns, as far as the defs make it certain.

use std::cell::LazyCell;
use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::meetings::{Met, Role, entries};
use super::side::Side;
use super::touched::{TABLES, Touched};
use crate::games::rimworld::pawn::diagnosis::{Fault, Prospects};
use crate::games::rimworld::pawn::rules::Rules;
use crate::games::rimworld::pawn::traits::why_hollow;
use crate::model::problem::{Cost, Problem, ProblemKind, Spot, merged_by};
use crate::scenario::RuleSet;
use crate::xml::Element;

pub fn problems(without: &Side, after: &Side, mods: &[String]) -> Vec<Problem> {
    let known: HashSet<&Fault> = without.meetings.iter().flat_map(|(_, own)| &own.faults).collect();
    let touched = Touched::new(without, after);
    let mut problems: IndexMap<&Fault, Problem> = IndexMap::new();
    for (met, prospects) in after.meetings.iter().filter(|(met, _)| met.role != Role::AnyMember) {
        for fault in &prospects.faults {
            let copy = after.spot_of_copy(without, &TABLES, &fault.def);
            let known_spot = copy.or_else(|| without.spot_of(&TABLES, &fault.def));
            let is_known = known.contains(fault);
            if known_spot.is_none() && is_known {
                continue;
            }
            let problem = problems.shift_remove(fault).unwrap_or_else(|| {
                let cost =
                    if fault.kind == ProblemKind::FailedTries { Cost::Pawn } else { Cost::Nothing };
                let problem = Problem::error(fault.kind, cost, &fault.message);
                let problem = problem.fix(fix_of(fault, after)).about(&fault.def);
                let suspects = [vec![fault.def.as_str()], touched.defs_of(met, prospects)].concat();
                blamed(problem, if is_known { known_spot } else { touched.cause(&suspects) }, mods)
            });
            problems.insert(fault, problem.about(&met.kind));
        }
    }
    // One of the game's own pools can be empty for many kinds, which is one thing to mend.
    let alike = |own: &Problem| (own.message.clone(), own.whereabouts());
    merged_by(problems.into_values(), alike)
        .into_iter()
        .chain(hollow_traits(without, after, &touched))
        .chain(false_traders(without, after))
        .collect()
}

/// A forced degree that is missing shows where it is forced. If that is in another mod, and was sound
/// without this one, the blame goes to what changed.
pub fn shift_blame(problems: &mut [Problem], without: &Side, after: &Side, mods: &[String]) {
    let is_new = |problem: &Problem| {
        let is_like =
            |known: &Problem| (&known.def, &known.message) == (&problem.def, &problem.message);
        problem.kind == ProblemKind::Generation
            && problem.owner.as_ref().is_some_and(|own| !mods.contains(own))
            && !without.reading().problems.iter().any(is_like)
    };
    let touched = LazyCell::new(|| Touched::new(without, after));
    for problem in problems.iter_mut().filter(|problem| is_new(problem)) {
        if let Some(spot) = touched.cause(&problem.defs.iter().map(String::as_str).collect_vec()) {
            *problem = problem.clone().at(spot);
        }
    }
}

fn fix_of(fault: &Fault, after: &Side) -> String {
    let mut lost = after.reading().written.lost();
    if fault.kind == ProblemKind::EmptyPool && lost.any(|(table, ..)| table == "BackstoryDef") {
        format!("First mend the backstories that the game drops, which may fill it. {}", fault.fix)
    } else {
        fault.fix.clone()
    }
}

/// A trait that the game picks, and then finds no degree of.
fn hollow_traits(without: &Side, after: &Side, touched: &Touched) -> impl Iterator<Item = Problem> {
    after.defs().traits.iter().filter_map(|(name, def)| {
        let slip = why_hollow(name, def, false)?;
        let message = format!("{slip}. Whenever it is picked the game fails, and makes no pawn.");
        let problem = Problem::error(ProblemKind::Generation, Cost::Pawn, message).about(name);
        let problem = problem.fix("Give it a degree whose commonality is above 0.");
        let earlier = without.defs().traits.get(name);
        let spot = match earlier.and_then(|own| why_hollow(name, own, false)) {
            Some(_) => after
                .spot_of_copy(without, &["TraitDef"], name)
                .or_else(|| without.spot_of(&["TraitDef"], name)),
            None => touched.cause(&[name]),
        };
        Some(problem.at(spot?))
    })
}

/// The kinds that a faction lists as its caravans' traders, and that are none.
fn false_traders(without: &Side, after: &Side) -> Vec<Problem> {
    fn listed(side: &Side) -> Vec<(&str, &Element)> {
        let written = &side.reading().written;
        let cannot_trade = |entry: &&Element| {
            let kind = written.get("PawnKindDef", &entry.name);
            kind.is_some_and(|kind| kind.element.field_text("trader") != Some("true"))
        };
        let mut found = Vec::new();
        for (faction, def) in written.table("FactionDef") {
            let makers = entries(&def.element, "pawnGroupMakers");
            let traders = makers.flat_map(|maker| entries(maker, "traders"));
            found.extend(traders.filter(cannot_trade).map(|entry| (faction, entry)));
        }
        found
    }

    let known: HashSet<_> =
        listed(without).into_iter().map(|(faction, entry)| (faction, &entry.name)).collect();
    let mut problems = Vec::new();
    for (faction, entry) in listed(after) {
        let kind = &entry.name;
        let change = after.new_spot_of(without, &["PawnKindDef"], kind);
        let change = change.filter(|_| !known.contains(&(faction, kind)));
        let Some(spot) = change.or_else(|| after.reading().spots.of(&entry.place)) else {
            continue;
        };
        let message = "It is among a faction's <traders>, but is no trader, which the game requires. \
                       What it then does with the caravan is unverified.";
        let fix = "Give the kind <trader>true</trader>, or list it among the <guards>.";
        let problem = Problem::warning(ProblemKind::Generation, message).fix(fix);
        problems.push(problem.about(kind).about(faction).at(spot));
    }
    merged_by(problems, |own| own.def.clone())
}

/// The problem to report if pawns of this meeting turn out to fail all their attempts.
pub fn if_failing(
    after: &Side,
    (met, prospects): (&Met, &Prospects),
    touched: &Touched,
    mods: &[String],
) -> Option<Problem> {
    let first = prospects.obstacles.first()?;
    let attempts = Rules::preset(RuleSet::GAME).generation.attempts;
    let setting = match (&met.faction, met.role) {
        (Some(faction), Role::InGroup) => format!(" in the groups of {faction}"),
        _ => String::new(),
    };
    let mut message = format!(
        "of the {} pawns{setting} fail all {attempts} tries, so the game logs an error and makes no \
         pawn: {}.",
        met.kind,
        prospects.obstacles.iter().map(|own| &own.clause).join("; ")
    );
    let mut fix = "Ask less of the kind, or give it backstories, xenotypes and health that can \
                   do what it asks.";
    let is_of_xenotype = after.defs().xenotypes.contains_key(&first.def);
    if met.role == Role::InGroup && is_of_xenotype {
        message +=
            " Unverified in play: that a group keeps the xenotype that it drew through every try.";
        fix = "Keep the xenotype out of the sets of factions and kinds that come in groups.";
    }
    let problem = Problem::error(ProblemKind::FailedTries, Cost::Pawn, message).fix(fix);
    let holders = [met.kind.as_str()].into_iter().chain(met.faction.as_deref()).collect_vec();
    let at_fault = prospects.obstacles.iter().map(|own| own.def.as_str());
    let named = at_fault.chain(holders.clone()).collect_vec();
    // A xenotype that these pawns never had is the fault of the set that now lists it.
    let is_newly_listed = is_of_xenotype && !touched.had_xenotype(met, &first.def);
    let suspects = [holders, named.clone(), touched.defs_of(met, prospects)];
    let spot = suspects[usize::from(!is_newly_listed)..]
        .iter()
        .find_map(|defs| touched.cause_at(defs, Some(&first.def)));
    Some(blamed(named.into_iter().fold(problem, Problem::about), spot, mods))
}

/// What was sound without the mod is its fault, even if no line of it can be named.
pub fn blamed(problem: Problem, spot: Option<Spot>, mods: &[String]) -> Problem {
    match spot {
        Some(spot) => problem.at(spot),
        None => Problem { owner: mods.last().cloned(), ..problem },
    }
}
