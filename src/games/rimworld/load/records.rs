//! From the defs as the game holds them to the records that the models read.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::conform::Era;
use super::log::Log;
use super::tables::is_essential;
use super::written::{Def, Written};
use crate::base::error::Result;
use crate::base::source::Place;
use crate::games::rimworld::defs::Defs;
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::{self, Element};

pub fn read(written: &Written, era: Era, log: &mut Log) -> Result<Defs> {
    let mut reader = Reader { written, era, log };
    Ok(Defs {
        skills: reader.table("SkillDef")?,
        work_types: reader.table("WorkTypeDef")?,
        traits: reader.table("TraitDef")?,
        backstories: reader.table("BackstoryDef")?,
        life_stages: reader.table("LifeStageDef")?,
        things: reader.table("ThingDef")?,
        kinds: reader.table("PawnKindDef")?,
        factions: reader.table("FactionDef")?,
        xenotypes: reader.table("XenotypeDef")?,
        genes: reader.table("GeneDef")?,
        gene_templates: reader.table("GeneTemplateDef")?,
        gene_categories: reader.table("GeneCategoryDef")?,
        pawn_bios: reader.table("PawnBioDef")?,
        bodies: reader.table("BodyDef")?,
        body_parts: reader.table("BodyPartDef")?,
        hediffs: reader.table("HediffDef")?,
        giver_sets: reader.table("HediffGiverSetDef")?,
        chemicals: reader.table("ChemicalDef")?,
        recipes: reader.table("RecipeDef")?,
        stats: reader.table("StatDef")?,
        scenarios: reader.table("ScenarioDef")?,
        maneuvers: reader.table("ManeuverDef")?,
        damages: reader.table("DamageDef")?,
        armor_categories: reader.table("DamageArmorCategoryDef")?,
    })
}

struct Reader<'a> {
    written: &'a Written,
    era: Era,
    log: &'a mut Log,
}

impl Reader<'_> {
    fn table<T: DeserializeOwned>(&mut self, table: &str) -> Result<IndexMap<String, T>> {
        let written = self.written;
        let record = |(name, def): (&str, &Def)| {
            let is_essential = is_essential(table, &[&def.element]);
            Ok((name.to_owned(), self.record(name, &def.element, is_essential)?))
        };
        written.table(table).map(record).collect()
    }

    /// The game takes some values that the models cannot, such as a weight of 1e20. Each is left out.
    fn record<T: DeserializeOwned>(
        &mut self,
        name: &str,
        def: &Element,
        is_essential: bool,
    ) -> Result<T> {
        let mut def = Cow::Borrowed(def);
        loop {
            let error = match xml::from_element(&def) {
                Ok(record) => return Ok(record),
                Err(error) => error,
            };
            // In the game's own files, and in the version that we know, it means a damaged install. Most
            // of the other defs have nothing to do with pawns, so they may hold anything.
            let is_excused = |place: &&Place| {
                !is_essential || self.era != Era::Known || self.log.spots.is_in_mod(place)
            };
            let place = error.place().filter(is_excused);
            let Some(field) = place.and_then(|place| remove(def.to_mut(), place)) else {
                return Err(error);
            };
            let message = format!(
                "The game takes this <{}>, but oddsmith cannot ({}). It was left out, so the odds here \
                 may not be the game's.",
                field.name,
                error.message()
            );
            let problem = Problem::warning(ProblemKind::BadValue, message);
            self.log.add(problem.fix("Check that the value is meant.").about(name), &field.place);
        }
    }
}

/// Removes the element that stands at `place`, if it is below this one.
fn remove(element: &mut Element, place: &Place) -> Option<Element> {
    match element.children.iter().position(|child| child.place == *place) {
        Some(position) => Some(element.children.remove(position)),
        None => element.children.iter_mut().find_map(|child| remove(child, place)),
    }
}
