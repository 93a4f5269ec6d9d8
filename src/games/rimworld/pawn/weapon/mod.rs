//! The weapon: what a pawn that has been kept buys with its kind's money. It changes no other column.

pub mod outlook;
pub mod pairs;
mod rack;
mod story;

use itertools::Itertools;

use super::crowd::Crowd;
use super::genes::Genomes;
use super::request::{MONEY, PawnRequest};
use crate::base::block::{BLOCK, Block, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::names::Names;
use crate::games::rimworld::defs::{Defs, Kind, Quality, Thing};
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::prices::Prices;
use crate::model::Inputs;
use crate::model::observed::{Ground, Objection};
use crate::random::{BlockId, Decision, Discrete};
use pairs::{Pair, WeaponRules, is_ranged};
use rack::{REASONS, Rack, Unarmed};

#[rustfmt::skip]
pub const NAMES: [&str; 8] = [
    "weapon", "weapon_stuff", "weapon_quality", "weapon_price", "weapon_money", "weapon_is_ranged",
    "weapon_is_biocoded", "unarmed",
];
const QUALITIES: [&str; 7] =
    ["Awful", "Poor", "Normal", "Good", "Excellent", "Masterwork", "Legendary"];

pub struct Weapons {
    /// Why no pawn of the request has a roll, if none has.
    no_roll: Option<Unarmed>,
    money: [f64; 2],
    offers: Vec<Offer>,
    /// The positions of those that some pawn gets.
    possible: Vec<usize>,
    /// For a pawn that cannot shoot and for one that can, under each list of forbidden classes.
    racks: Vec<[Rack; 2]>,
    /// For each genome, the position of its racks.
    racks_of: Vec<usize>,
    quality: Discrete,
    biocode_chance: f64,
    columns: [ColumnId; NAMES.len()],
}

/// A pair, as the columns have it.
struct Offer {
    weapon: i32,
    stuff: i32,
    price: f64,
    is_ranged: bool,
    has_quality: bool,
    can_be_biocoded: bool,
    in_words: String,
}

#[derive(Clone, Copy)]
struct Purchase<'a> {
    money: f64,
    offer: Result<&'a Offer, Unarmed>,
    /// One past its place in [`QUALITIES`], or zero for none.
    quality: i32,
    is_biocoded: bool,
}

/// The things that pass a test, after `none`.
fn names_of(defs: &Defs, test: impl Fn(&Thing) -> bool) -> Names {
    let things = defs.things.iter().filter(|(_, thing)| test(thing));
    Names::labelled(
        [("none", "")]
            .into_iter()
            .chain(things.map(|(name, own)| (name.as_str(), own.label.as_str()))),
    )
}

/// The classes of weapon that a genome's xenotype never takes.
fn forbidden(defs: &Defs, xenotype: usize) -> &[String] {
    defs.xenotypes.get_index(xenotype).map_or(&[], |(_, own)| &own.forbidden_weapon_classes)
}

fn quality(kind: &Kind, rules: &WeaponRules) -> Discrete {
    let forced =
        kind.force_normal_gear_quality.then_some(Quality::Normal).or(kind.force_weapon_quality);
    let (least, most) = (kind.min_apparel_quality as i32, kind.max_apparel_quality as i32);
    let held = |quality: i32| if quality < least { least } else { quality.min(most) };
    let lower = rules.lower_quality_chance;
    let higher = rules.higher_quality_chance.min(1.0 - lower);
    let steps = [(-1, lower), (0, 1.0 - lower - higher), (1, higher)];
    match forced {
        Some(forced) => Discrete::certain(forced as i32),
        None => Discrete::of_chances(
            steps.map(|(step, chance)| (held(kind.item_quality as i32 + step), chance.max(0.0))),
        ),
    }
}

impl Weapons {
    pub fn new<'a>(
        pawn_request: &PawnRequest<'a>,
        genomes: &Genomes,
        inputs: &mut Inputs,
        columns: &mut Columns,
    ) -> Self {
        let PawnRequest { defs, kind, kind_name, rules, .. } = *pawn_request;
        let prices = &mut Prices::new(defs, &rules.price);
        let (pairs, unpriced) = pairs::matching((defs, kind), &rules.weapon, prices);
        let left_out = |why| format!("A weapon with no price is left out of the odds: {why}.");
        inputs.warnings.add_faults(unpriced.into_iter().map(left_out));
        if !kind.weapon_tags.is_empty()
            && !defs.things.values().any(|own| own.has_any_tag(&kind.weapon_tags))
        {
            let tags = kind.weapon_tags.join(", ");
            inputs
                .warnings
                .add_faults([format!("No weapon has any of the tags of {kind_name} ({tags}).")]);
        }

        let lists =
            genomes.all.iter().map(|own| forbidden(defs, own.xenotype)).unique().collect_vec();
        let position = |xenotype| lists.iter().position(|own| *own == forbidden(defs, xenotype));
        let racks: Vec<[Rack; 2]> = lists
            .iter()
            .map(|list| [false, true].map(|shoots| Rack::new(&pairs, list, shoots)))
            .collect();
        let money = kind.weapon_money.drawn_between(MONEY);
        let usual = Rack::new(&pairs, &[], true).chance_unarmed(money);
        if racks.iter().any(|[_, own]| own.chance_unarmed(money) > usual) {
            inputs.assumptions.unverified(
                "Unverified in play: a pawn whose xenotype forbids every weapon that it can afford \
                 comes unarmed.",
            );
        }

        let weapons = names_of(defs, Thing::is_weapon);
        let stuffs = names_of(defs, |thing| thing.stuff_props.is_some());
        let [weapon_labels, stuff_labels] = [&weapons, &stuffs].map(Names::labels);
        let place = |names: &Names, name: &str| {
            names.shown().iter().rposition(|own| own == name).unwrap_or(0) as i32
        };
        let offer = |pair: &Pair| {
            let (weapon, stuff) =
                (place(&weapons, pair.name), pair.stuff.map_or(0, |own| place(&stuffs, own.0)));
            let made_of =
                pair.stuff.map(|_| format!(" of {}", stuff_labels[stuff as usize].to_lowercase()));
            Offer {
                weapon,
                stuff,
                price: pair.price,
                is_ranged: is_ranged(pair.weapon),
                has_quality: pair.weapon.comps.iter().any(|comp| comp.is_quality()),
                can_be_biocoded: pair.weapon.comps.iter().any(|comp| comp.is_biocodable()),
                in_words: weapon_labels[weapon as usize].clone() + &made_of.unwrap_or_default(),
            }
        };
        let offers = pairs.iter().map(offer).collect_vec();

        let no_roll = match (kind.weapon_tags.is_empty(), pawn_request.is_newborn()) {
            (true, _) => Some(Unarmed::NoTags),
            (_, is_newborn) => is_newborn.then_some(Unarmed::CannotFight),
        };
        let possible = racks.iter().flatten().flat_map(|rack| rack.possible(money[1]));
        let positions = possible.filter(|_| no_roll.is_none()).unique().collect_vec();
        let possible = positions.iter().map(|&own| &offers[own]).collect_vec();
        let dearest = possible.iter().map(|own| own.price).fold(0.0, f64::max);
        let mut reasons = Names::ordered(REASONS.map(|(name, _)| name));
        REASONS.iter().enumerate().for_each(|(index, (_, label))| reasons.set_label(index, *label));
        let quality = quality(kind, &rules.weapon);
        let declared = [
            columns.category(NAMES[0], "Weapon", weapons),
            columns.category(NAMES[1], "Material of the weapon", stuffs),
            columns.category(
                NAMES[2],
                "Weapon quality",
                Names::ordered(["none"].into_iter().chain(QUALITIES)),
            ),
            columns.real(NAMES[3], "Price of the weapon", Bounds::new(0, dearest)),
            columns.real(NAMES[4], "Money for a weapon", Bounds::new(money[0], money[1])),
            columns.flag(NAMES[5], "Has a ranged weapon"),
            columns.flag(NAMES[6], "Has a biocoded weapon"),
            columns.category(NAMES[7], "Reason for being unarmed", reasons),
        ];
        let or_none = |values: Vec<i32>| values.into_iter().chain([0]).map(|own| own as usize);
        let qualities = quality.values().filter(|_| possible.iter().any(|own| own.has_quality));
        columns.limit_to(declared[0], or_none(possible.iter().map(|own| own.weapon).collect()));
        columns.limit_to(declared[1], or_none(possible.iter().map(|own| own.stuff).collect()));
        columns.limit_to(declared[2], or_none(qualities.map(|own| own + 1).collect()));
        if let Some(reason) = no_roll {
            columns.limit_to(declared[7], [reason as usize]);
        }

        Self {
            racks_of: genomes.all.iter().filter_map(|own| position(own.xenotype)).collect(),
            biocode_chance: kind.biocode_weapon_chance,
            columns: declared,
            possible: positions,
            no_roll,
            money,
            offers,
            racks,
            quality,
        }
    }

    pub fn are_wanted(&self, block: &Block) -> bool {
        self.columns.iter().any(|&column| block.wants(column))
    }

    /// An observed weapon that no pawn of the request gets, of that stuff if one was observed.
    pub fn why_impossible(&self, row: &[Option<Vec<f64>>]) -> Option<Objection> {
        let seen = |column: usize| Some(*row[self.columns[column].0].as_ref()?.first()? as i32);
        let (weapon, stuff) = (seen(0).filter(|own| *own > 0)?, seen(1).filter(|own| *own > 0));
        let mut possible = self.possible.iter().map(|&own| &self.offers[own]);
        let is_it =
            |own: &Offer| own.weapon == weapon && stuff.is_none_or(|stuff| own.stuff == stuff);
        let text = "its kind's tags and money never give that weapon, or not of that stuff";
        (!possible.any(is_it)).then(|| Objection::new(NAMES[0], Ground::Never, text))
    }

    fn buy(&self, id: BlockId, row: usize, crowd: &Crowd) -> Purchase<'_> {
        const WEAPON: Decision = Decision::named("weapon");
        let stream = &mut id.key(WEAPON, 0).stream(row);
        let money = stream.between(self.money).min(self.money[1]);
        let (quality, is_biocoded) =
            (self.quality.pick(stream.word()), stream.chance(self.biocode_chance));
        let lacks = |tag| crowd.incapable[row].tags.meets(tag);
        let offer = match self.no_roll {
            Some(reason) => Err(reason),
            None if lacks(WorkTags::VIOLENT) => Err(Unarmed::CannotFight),
            None => {
                let rack = &self.racks[self.racks_of[crowd.genomes[row] as usize]]
                    [usize::from(!lacks(WorkTags::SHOOTING))];
                rack.pick(money, stream).map(|pair| &self.offers[pair])
            }
        };
        Purchase {
            money,
            offer,
            quality: if offer.is_ok_and(|own| own.has_quality) { quality + 1 } else { 0 },
            is_biocoded: is_biocoded && offer.is_ok_and(|own| own.can_be_biocoded),
        }
    }

    pub fn write(&self, id: BlockId, crowd: &Crowd, block: &mut Block) {
        let all = (0..BLOCK).map(|row| self.buy(id, row, crowd)).collect_vec();
        let [weapon, stuff, quality, price, money, is_ranged, is_biocoded, unarmed] = self.columns;
        let mut put =
            |column, value: fn(&Purchase) -> i32| block.put_whole(column, all.iter().map(value));
        put(weapon, |own| own.offer.map_or(0, |offer| offer.weapon));
        put(stuff, |own| own.offer.map_or(0, |offer| offer.stuff));
        put(quality, |own| own.quality);
        put(is_ranged, |own| own.offer.is_ok_and(|offer| offer.is_ranged).into());
        put(is_biocoded, |own| own.is_biocoded.into());
        put(unarmed, |own| own.offer.err().map_or(0, |reason| reason as i32));
        block.put_real(price, all.iter().map(|own| own.offer.map_or(0.0, |offer| offer.price)));
        block.put_real(money, all.iter().map(|own| own.money));
        block.note(|row| format!("Weapon: {}.", self.tell(&all[row])));
    }
}
