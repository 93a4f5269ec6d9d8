//! The kinds that a mod leaves without a weapon more often than they were.

use std::collections::HashSet;

use itertools::Itertools;

use super::generation::blamed;
use super::meetings::{Met, Role};
use super::side::Side;
use super::topics::Topic;
use super::touched::Touched;
use crate::base::number::rounded;
use crate::games::rimworld::defs::Kind;
use crate::games::rimworld::pawn::diagnosis::{Outlook, Prospects};
use crate::model::problem::{Problem, ProblemKind};

/// One problem for each kind, for the faction in which it is the worst off. The likeliest comes first.
pub fn problems(without: &Side, after: &Side, mods: &[String]) -> Vec<Problem> {
    let defs = after.defs();
    let touched = Touched::new(without, after);
    let makers = defs.factions.values().flat_map(|own| &own.pawn_group_makers);
    let options = makers.filter(|own| own.is_for_combat()).flat_map(|own| own.options.iter());
    let raiders: HashSet<&str> = options.map(|(kind, _)| kind).collect();
    let of_loading = after.reading().problems.iter().filter(|own| own.kind == ProblemKind::Unarmed);
    let told: HashSet<&String> = of_loading.flat_map(|own| &own.defs).collect();

    let earlier = |met: &Met| {
        let of_kind =
            || without.meetings.iter().find(|(own, _)| own.kind == met.kind).map(|(_, own)| own);
        touched.earlier(met).or_else(of_kind).map(|own| &own.weapon)
    };
    let is_worse = |(met, prospects): &&(Met, Prospects)| {
        let (kind, now) = (&defs.kinds[&met.kind], &prospects.weapon);
        let is_meant_to_be_armed =
            (kind.is_fighter && kind.mutant.is_none() && raiders.contains(&*met.kind))
                || (now.money[1] > 0.0 && !kind.weapon_tags.is_empty())
                || earlier(met).is_some_and(|own| own.unarmed < 1.0);
        met.role != Role::AnyMember
            && is_meant_to_be_armed
            && !now.is_incomplete
            && !told.contains(&met.kind)
            && now.unarmed > earlier(met).map_or(0.0, |own| own.unarmed) + 1e-9
    };
    let problem = |(met, prospects): &(Met, Prospects)| {
        let (message, fix) = in_words(&defs.kinds[&met.kind], met, &prospects.weapon, earlier(met));
        let problem = Problem::warning(ProblemKind::Unarmed, message).fix(fix).about(&met.kind);
        let suspects =
            [touched.defs_for(Topic::Weapon, met, prospects), touched.defs_of(met, prospects)];
        blamed(problem, touched.cause(&suspects.concat()), mods)
    };
    // A game folder with no weapon at all says nothing about these.
    let has_weapons = without.defs().things.values().any(|thing| thing.is_weapon());
    let worse = after.meetings.iter().filter(|_| has_weapons).filter(is_worse);
    let worst_first = worse.sorted_by(|a, b| b.1.weapon.unarmed.total_cmp(&a.1.weapon.unarmed));
    worst_first.unique_by(|(met, _)| &met.kind).map(problem).collect()
}

fn silver(amount: f64) -> String {
    rounded((amount * 100.0).round() / 100.0)
}

/// A share that is neither nothing nor all is never rounded to either.
pub fn in_percent(share: f64) -> String {
    match share {
        _ if share >= 1.0 - 1e-9 => "100%".to_owned(),
        0.9995.. => "over 99.9%".to_owned(),
        ..0.0005 if share > 0.0 => "under 0.1%".to_owned(),
        _ => format!("{}%", rounded((share * 1e3).round() / 10.0)),
    }
}

/// The message and the fix.
fn in_words(kind: &Kind, met: &Met, now: &Outlook, earlier: Option<&Outlook>) -> (String, String) {
    let money = format!("{}~{}", silver(now.money[0]), silver(now.money[1]));
    let priced = |(name, price): &(String, f64)| {
        let was = earlier.and_then(|own| own.cheapest.as_ref()).filter(|own| own.1 != *price);
        let was = was.map(|own| format!(", where the cheapest was {}", silver(own.1)));
        format!("{name}, costs {}{}", silver(*price), was.unwrap_or_default())
    };
    let raise = |price: f64| {
        format!(
            "Start its <weaponMoney> at {} or more, or give it the tag of a cheaper weapon.",
            price.ceil()
        )
    };
    let (cause, fix) = match (&now.cheapest, &now.cheapest_useful) {
        _ if kind.weapon_tags.is_empty() => (
            "it has no <weaponTags>".to_owned(),
            "Give it tags and <weaponMoney>, unless it is meant to fight with its hands."
                .to_owned(),
        ),
        (None, _) => (
            format!("no weapon has any of its tags ({})", kind.weapon_tags.join(", ")),
            "Give it a tag that a weapon has, or give a weapon one of these.".to_owned(),
        ),
        (Some(cheapest), None) => (
            format!(
                "each weapon with its tags is barred, or has no price or commonality. The cheapest, {}",
                priced(cheapest)
            ),
            "Check its <weaponStuffOverride>, and the weapons' prices, <generateCommonality> and \
             <generateAllowChance>."
                .to_owned(),
        ),
        (Some(cheapest), Some(useful)) if useful.1 > now.money[0] => {
            let which = if useful.1 == cheapest.1 { "with its tags" } else { "that it may take" };
            let cause = format!(
                "its <weaponMoney> is {money}, and the cheapest weapon {which}, {}",
                priced(useful)
            );
            (cause, raise(useful.1))
        }
        (Some(cheapest), _) if now.forbidding.is_empty() => (
            format!(
                "all that its {money} can buy has a <generateAllowChance> below 1. The cheapest, {}",
                priced(cheapest)
            ),
            "Give it the tag of a weapon that is always allowed.".to_owned(),
        ),
        _ => (
            format!(
                "the xenotype {} forbids what its {money} can buy. That is unverified in play",
                now.forbidding.iter().map(|(name, _)| name).join(" or ")
            ),
            "Give it the tag of a weapon of another class.".to_owned(),
        ),
    };
    let was = earlier.filter(|own| own.unarmed > 0.0).map(|own| in_percent(own.unarmed));
    let was = was.map(|was| format!(" ({was} without the mod)")).unwrap_or_default();
    let within = met.faction.as_ref().filter(|_| !now.forbidding.is_empty());
    let within = within.map(|faction| format!(" in {faction}")).unwrap_or_default();
    (
        format!("It comes unarmed {} of the time{within}{was}: {cause}.", in_percent(now.unarmed)),
        fix,
    )
}
