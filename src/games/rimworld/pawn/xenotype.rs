//! Which xenotype a pawn gets. Both of the game's rolls are folded into one table of chances.

use indexmap::IndexMap;

use super::fault::Fault;
use super::request::PawnRequest;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::games::rimworld::defs::{Defs, Faction, Kind};
use crate::games::rimworld::labels;
use crate::model::request::Request;

pub const BASELINER: &str = "Baseliner";
/// What a pawn with a player's own xenotype is shown as.
pub const CUSTOM: &str = "Custom";

pub type Chances<'a> = IndexMap<&'a str, f64>;

/// The chance of each xenotype. `is_custom` says that the request forces custom genes.
pub fn chances<'a>(
    pawn_request: &PawnRequest<'a>,
    request: &mut Request,
    is_custom: bool,
    only_combatants: bool,
    faults: &mut Vec<Fault>,
) -> Result<Chances<'a>> {
    let PawnRequest { defs, rules, restrictions, .. } = pawn_request;
    let names = labels::names(&defs.xenotypes);
    let name =
        |index: usize| defs.xenotypes.get_index(index).map_or(BASELINER, |(name, _)| name.as_str());

    // Choosing something else on the start screen takes the place of its forced Baseliner.
    let chooses_otherwise = is_custom
        || ["allowed_xenotypes", "baseliner_chance"].iter().any(|key| request.given(key).is_some());
    request.default_to(
        "xenotype",
        if pawn_request.is_starting() && !chooses_otherwise { BASELINER } else { "any" },
    );
    let forced = request.unless("any", "xenotype", |xenotype| xenotype.name("xenotype", &names))?;

    let rolls_baseliner = is_custom == rules.xenotype.baseliner_chance_needs_custom;
    let mut chances = match forced {
        Some(index) => Chances::from([(name(index), 1.0)]),
        None if is_custom && !rolls_baseliner => Chances::from([(BASELINER, 1.0)]),
        None => {
            let baseliner = request
                .optional("baseliner_chance", |chance| chance.fixed(Type::Real, Bounds::UNIT))?;
            let baseliner = baseliner.filter(|_| rolls_baseliner).unwrap_or(0.0);
            let allowed = request
                .optional("allowed_xenotypes", |list| list.names("xenotype", &names))?
                .unwrap_or_default();
            let weights = if allowed.is_empty() {
                table(pawn_request, only_combatants, faults)
            } else {
                allowed.into_iter().map(|index| (name(index), 1.0)).collect()
            };
            let mut chances = Chances::from([(BASELINER, baseliner)]);
            share_out(1.0 - baseliner, &weights, &mut chances);
            chances
        }
    };

    // A xenotype that is asked for, and that the race refuses, is not applied.
    let refused =
        chances.extract_if(.., |name, _| *name != BASELINER && !restrictions.allow_xenotype(name));
    let refused: f64 = refused.map(|(_, chance)| chance).sum();
    if refused > 0.0 {
        *chances.entry(BASELINER).or_default() += refused;
    }

    let keeps_first_roll =
        is_custom || (forced.is_some() && rules.xenotype.forced_skips_second_roll);
    if pawn_request.faction.is_none() && !keeps_first_roll {
        let customs = request
            .optional("custom_xenotypes", |count| count.fixed(Type::Whole, Bounds::new(0, 1000)))?;
        let mut weights: Chances = defs
            .xenotypes
            .iter()
            .filter(|(name, _)| restrictions.allow_xenotype(name))
            .map(|(name, def)| (name.as_str(), def.factionless_generation_weight))
            .collect();
        weights.insert(CUSTOM, customs.unwrap_or(0.0) * rules.xenotype.custom_weight);
        let baseliners = chances.insert(BASELINER, 0.0).unwrap_or(0.0);
        share_out(baseliners, &weights, &mut chances);
    }

    chances.retain(|_, chance| *chance > 0.0);
    if defs.xenotypes.contains_key(BASELINER) {
        Ok(chances)
    } else {
        Err(Error::new("no XenotypeDef is named Baseliner"))
    }
}

/// A warning for a xenotype that the request forces, and that the race refuses.
pub fn refusal(pawn_request: &PawnRequest, request: &Request, chances: &Chances) -> Option<String> {
    let asked = Text::argument(request.given("xenotype")?.as_str()?);
    let names = labels::names(&pawn_request.defs.xenotypes);
    let name = &names.shown()[names.find("xenotype", &asked).ok()?];
    let is_refused =
        !chances.contains_key(name.as_str()) && !pawn_request.restrictions.allow_xenotype(name);
    is_refused.then(|| {
        format!("The race {} refuses {name}, so it is not applied.", pawn_request.kind.race)
    })
}

/// The weights of the xenotypes that the request allows.
fn table<'a>(
    pawn_request: &PawnRequest<'a>,
    only_combatants: bool,
    faults: &mut Vec<Fault>,
) -> Chances<'a> {
    let PawnRequest { defs, kind_name, kind, faction, .. } = *pawn_request;
    let mut weights = shares(defs, (kind_name, kind), faction, faults);
    weights.retain(|name, _| {
        !only_combatants
            || defs.xenotypes.get(*name).is_none_or(|def| def.can_generate_as_combatant)
    });
    weights.retain(|name, _| pawn_request.restrictions.allow_xenotype(name));
    weights
}

/// The faction's and the kind's chances add up, and Baseliner takes what is left of 1.
pub fn shares<'a>(
    defs: &'a Defs,
    (kind_name, kind): (&'a str, &'a Kind),
    faction: Option<(&'a str, &'a Faction)>,
    faults: &mut Vec<Fault>,
) -> Chances<'a> {
    let factions =
        faction.filter(|_| kind.use_faction_xenotypes).map(|(name, def)| (name, &def.xenotype_set));
    let mut weights = Chances::new();
    let mut lowered_by = IndexMap::new();
    for (holder, set) in factions.into_iter().chain([(kind_name, &kind.xenotype_set)]) {
        for (name, chance) in set.xenotype_chances.iter().filter(|(name, _)| *name != BASELINER) {
            if defs.xenotypes.contains_key(name) {
                *weights.entry(name).or_default() += chance.0;
                lowered_by.extend((chance.0 < 0.0).then_some((name, holder)));
            } else {
                faults.push(Fault::new(
                    holder,
                    format!(
                        "The <xenotypeChances> of {holder} name {name}, which is no xenotype. The \
                         game fails on that, so that no pawn would come of it. Here it is left out."
                    ),
                    "Correct the name, or give the entry a MayRequire for the mod that defines it.",
                ));
            }
        }
    }
    weights.insert(BASELINER, (1.0 - weights.values().sum::<f64>()).max(0.0));
    for (name, holder) in lowered_by {
        // Entries that are meant to cancel can leave a little rounding.
        if weights[name] < -1e-9 {
            faults.push(Fault::new(
                holder,
                format!(
                    "The <xenotypeChances> of {holder} bring the chance of {name} below 0. The game \
                     logs an error for the negative weight, and counts it as 0."
                ),
                "Take away no more than the other entries for that xenotype give.",
            ));
        }
        if weights[name] < 1e-9 {
            weights[name] = 0.0;
        }
    }
    weights
}

/// Adds `share` to `chances` in proportion to `weights`, or all of it to Baseliner if there are none.
fn share_out<'a>(share: f64, weights: &Chances<'a>, chances: &mut Chances<'a>) {
    let total: f64 = weights.values().sum();
    if total <= 0.0 {
        *chances.entry(BASELINER).or_default() += share;
        return;
    }
    for (name, weight) in weights {
        *chances.entry(name).or_default() += share * weight / total;
    }
}
