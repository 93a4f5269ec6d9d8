//! The pairs that one sort of pawn can pick from, and the pick itself.

use itertools::Itertools;
use smallvec::SmallVec;

use super::pairs::{Pair, is_ranged};
use crate::random::{RunningSums, Stream};

/// Why a pawn has no weapon. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unarmed {
    NoTags = 1,
    CannotFight,
    NoMatch,
    TooPoor,
    Filtered,
    NoWeight,
}

/// The values of the column `unarmed`, with their labels.
pub const REASONS: [(&str, &str); 7] = [
    ("no", "armed"),
    ("no_tags", "no weapon tags"),
    ("cannot_fight", "cannot fight"),
    ("no_match", "no weapon has its tags"),
    ("too_poor", "too poor"),
    ("filtered", "all filtered out"),
    ("no_weight", "nothing with a weight"),
];

pub struct Rack {
    /// The price of the cheapest pair that the kind's tags match, whether or not it is allowed.
    cheapest: Option<f64>,
    /// One for all the weapons that are always allowed, and one for each that needs a roll.
    shelves: Vec<Shelf>,
}

/// Pairs that are allowed or barred together, the cheapest first.
struct Shelf {
    allow_chance: f64,
    pairs: Vec<usize>,
    prices: Vec<f64>,
    sums: RunningSums,
}

impl Shelf {
    fn affordable(&self, money: f64) -> usize {
        self.prices.partition_point(|&price| price <= money)
    }

    /// The least money that buys a pair with a weight.
    fn least_useful(&self) -> Option<f64> {
        Some(self.prices[self.sums.pick(0.0)?])
    }
}

impl Rack {
    /// `forbidden` are the classes of weapon that the pawn's xenotype never takes.
    pub fn new(pairs: &[Pair], forbidden: &[String], can_shoot: bool) -> Self {
        let is_allowed = |(_, pair): &(usize, &Pair)| {
            let props = pair.stuff.and_then(|(_, own)| own.stuff_props.as_ref());
            pair.suits_kind
                && props.is_none_or(|own| own.allowed_in_stuff_generation)
                && (can_shoot || !is_ranged(pair.weapon))
                && pair.weapon.generate_allow_chance > 0.0
        };
        let weight = |pair: &Pair| {
            let is_forbidden = pair.weapon.weapon_classes.iter().any(|own| forbidden.contains(own));
            if is_forbidden { 0.0 } else { pair.commonality * pair.price }
        };
        let rolled_for = |(_, pair): &(usize, &Pair<'_>)| {
            (pair.weapon.generate_allow_chance < 1.0).then(|| pair.name.to_owned())
        };
        let allowed = pairs.iter().enumerate().filter(is_allowed).sorted_by_key(rolled_for);
        let shelf = |own: Vec<(usize, &Pair)>| Shelf {
            allow_chance: own[0].1.weapon.generate_allow_chance.min(1.0),
            pairs: own.iter().map(|(index, _)| *index).collect(),
            prices: own.iter().map(|(_, pair)| pair.price).collect(),
            sums: own.iter().map(|(_, pair)| weight(pair)).collect(),
        };
        Self {
            cheapest: pairs.first().map(|pair| pair.price),
            shelves: allowed
                .chunk_by(rolled_for)
                .into_iter()
                .map(|(_, own)| shelf(own.collect()))
                .collect(),
        }
    }

    /// The position of a pair, for a pawn that can fight.
    pub fn pick(&self, money: f64, stream: &mut Stream) -> Result<usize, Unarmed> {
        if money < self.cheapest.ok_or(Unarmed::NoMatch)? {
            return Err(Unarmed::TooPoor);
        }
        let units = [stream.unit(), stream.unit()];
        let mut left = |shelf: &Shelf| {
            if stream.chance(shelf.allow_chance) { shelf.affordable(money) } else { 0 }
        };
        let left: SmallVec<[usize; 8]> = self.shelves.iter().map(&mut left).collect();
        if left.iter().all(|&count| count == 0) {
            return Err(Unarmed::Filtered);
        }
        let totals =
            self.shelves.iter().zip(&left).map(|(shelf, &count)| shelf.sums.of_first(count));
        let shelf = totals.collect::<RunningSums>().pick(units[1]).ok_or(Unarmed::NoWeight)?;
        let Shelf { pairs, sums, .. } = &self.shelves[shelf];
        Ok(pairs[sums.pick_among_first(left[shelf], units[0]).ok_or(Unarmed::NoWeight)?])
    }

    /// The positions of the pairs that some pawn gets.
    pub fn possible(&self, most_money: f64) -> impl Iterator<Item = usize> {
        self.shelves.iter().flat_map(move |shelf| {
            let has_weight = |&own: &usize| shelf.sums.of_first(own + 1) > shelf.sums.of_first(own);
            (0..shelf.affordable(most_money)).filter(has_weight).map(|own| shelf.pairs[own])
        })
    }

    /// The cheapest pair that a pawn with enough money could get.
    pub fn cheapest_useful(&self) -> Option<usize> {
        self.possible(f64::INFINITY).min()
    }

    /// The exact chance that a pawn which can fight gets no weapon.
    pub fn chance_unarmed(&self, money: [f64; 2]) -> f64 {
        let useful =
            self.shelves.iter().filter_map(|own| Some((own.least_useful()?, own.allow_chance)));
        let (mut chance, mut all_barred, mut below) = (0.0, 1.0, 0.0);
        for (price, allow_chance) in useful.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            chance += all_barred * (share_below(money, price) - below);
            below = share_below(money, price);
            all_barred *= 1.0 - allow_chance;
        }
        chance + all_barred * (1.0 - below)
    }
}

/// The chance of less money than a price.
fn share_below([low, high]: [f64; 2], price: f64) -> f64 {
    if low == high {
        f64::from(low < price)
    } else {
        ((price - low) / (high - low)).clamp(0.0, 1.0)
    }
}
