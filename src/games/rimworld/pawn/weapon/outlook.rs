//! How often a kind's pawns come unarmed, worked out exactly.

use itertools::Itertools;

use super::pairs;
use super::rack::Rack;
use crate::games::rimworld::pawn::genes::Genomes;
use crate::games::rimworld::pawn::request::{MONEY, PawnRequest};
use crate::games::rimworld::prices::Prices;

/// It is of the pawns that can fight and shoot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlook {
    pub money: [f64; 2],
    /// The chance of no weapon, over the plain chances of the xenotypes.
    pub unarmed: f64,
    /// The cheapest pair that the tags match, with its price.
    pub cheapest: Option<(String, f64)>,
    /// The cheapest that passes the kind's filters and has a weight.
    pub cheapest_useful: Option<(String, f64)>,
    /// The xenotypes that are unarmed more often for the classes that they forbid, each with its chance.
    pub forbidding: Vec<(String, f64)>,
    /// Whether some weapon with its tags has no price, so that these figures may be too high.
    pub is_incomplete: bool,
    /// The table and name of each def that it comes from, those of the cheapest pair first.
    pub sources: Vec<(&'static str, String)>,
}

impl Outlook {
    pub fn new(pawn_request: &PawnRequest, genomes: &Genomes) -> Self {
        let PawnRequest { defs, kind, rules, .. } = *pawn_request;
        let prices = &mut Prices::new(defs, &rules.price);
        let (pairs, unpriced) = pairs::matching((defs, kind), &rules.weapon, prices);
        let money = kind.weapon_money.drawn_between(MONEY);
        let plain = Rack::new(&pairs, &[], true);
        let usual = plain.chance_unarmed(money);

        let (mut unarmed, mut forbidding) = (usual, Vec::new());
        for family in &genomes.families {
            let Some(xenotype) = defs.xenotypes.get(&family.name) else { continue };
            let own =
                Rack::new(&pairs, &xenotype.forbidden_weapon_classes, true).chance_unarmed(money);
            if own > usual {
                unarmed += family.chance * (own - usual);
                forbidding.push((family.name.clone(), own));
            }
        }

        let of_cheapest = &mut Prices::new(defs, &rules.price);
        if let Some(pair) = pairs.first() {
            of_cheapest.made_of(pair.name, pair.stuff.map(|(name, _)| name)).ok();
        }
        let sources = of_cheapest.sources.iter().chain(&prices.sources).unique();
        let described = |pair: usize| (pairs[pair].in_words(), pairs[pair].price);
        Self {
            money,
            unarmed,
            cheapest: (!pairs.is_empty()).then(|| described(0)),
            cheapest_useful: plain.cheapest_useful().map(described),
            forbidding,
            is_incomplete: !unpriced.is_empty(),
            sources: sources.map(|&(table, name)| (table, name.to_owned())).collect(),
        }
    }
}
