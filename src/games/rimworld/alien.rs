//! The fields that the mod Humanoid Alien Races adds to defs, under its names (commit 3ef0a5f).

use serde::{Deserialize, Serialize};

use super::defs::{Filter, records};
use super::forms::{DefNames, Keyed, WholeRange, whole};
use crate::base::curve::Curve;
use crate::model::figure::amount;

/// Its fields that bear on pawns, but that the models do not apply.
pub const UNAPPLIED: [&str; 6] = [
    "adultBackstoryFilter",
    "adultVatBackstoryFilter",
    "blackEndoCategories",
    "forcedHediffs",
    "forcedItems",
    "relationSettings",
];

records! {
    AlienRace {
        general_settings: General,
        race_restriction: Restriction,
    }

    /// A figure that is `None` is the game's own.
    General {
        male_gender_probability: Option<f64>,
        min_age_for_adulthood: Option<f64>,
        growth_ages: Option<Vec<i32>>,
        forced_race_trait_entries: Vec<Chance>,
        additional_traits: WholeRange = WholeRange::ZERO,
        disallowed_traits: Vec<Chance>,
        allow_human_bios: bool,
        child_backstory_filter: Vec<Filter>,
        newborn_backstory_filter: Vec<Filter>,
        age_skill_factor_curve: Option<Curve>,
        passions: Keyed<i32>,
        race_genes: Vec<Chance>,
    }

    /// A plain list reserves its entries for the races that have them in it or in their white list.
    Restriction {
        trait_list: DefNames,
        white_trait_list: DefNames,
        black_trait_list: DefNames,
        only_get_race_restricted_traits: bool,
        xenotype_list: DefNames,
        white_xenotype_list: DefNames,
        black_xenotype_list: DefNames,
        only_use_race_restricted_xenotypes: bool,
        gene_list: DefNames,
        white_gene_list: DefNames,
        black_gene_list: DefNames,
        white_gene_tags: Vec<String>,
        black_gene_tags: Vec<String>,
        only_have_race_restricted_genes: bool,
        gene_list_endo: DefNames,
        white_gene_list_endo: DefNames,
        black_gene_list_endo: DefNames,
        white_gene_tags_endo: Vec<String>,
        black_gene_tags_endo: Vec<String>,
        only_have_race_restricted_genes_endo: bool,
        gene_list_xeno: DefNames,
        white_gene_list_xeno: DefNames,
        black_gene_list_xeno: DefNames,
        white_gene_tags_xeno: Vec<String>,
        black_gene_tags_xeno: Vec<String>,
        only_have_race_restricted_genes_xeno: bool,
    }

    /// A trait or a gene with a chance, in percent.
    Chance {
        def_name: String,
        #[serde(deserialize_with = "whole")]
        degree: i32,
        #[serde(deserialize_with = "amount")]
        chance: f64 = 100.0,
        /// A second roll for one gender. A negative value means that there is none.
        #[serde(deserialize_with = "amount")]
        commonality_male: f64 = -1.0,
        #[serde(deserialize_with = "amount")]
        commonality_female: f64 = -1.0,
        /// If it passes, `count` of these are tried as well.
        options: Vec<Chance>,
        #[serde(deserialize_with = "whole")]
        count: i32 = 1,
    }

    /// A kind's `AlienRace.Info` extension.
    AlienInfo {
        #[serde(deserialize_with = "amount")]
        male_gender_probability: f64 = 0.5,
        allow_human_bios: bool = true,
    }

    PawnBio {
        gender: BioGender = BioGender::Male,
        childhood: String,
        adulthood: String,
        faction_leader: bool,
        valid_races: DefNames,
    }
}

impl Chance {
    /// This entry and those among its options, leaving out any that no roll can reach or pass.
    pub fn possible(&self, has_genders: bool) -> Vec<&Self> {
        let suits_neither = self.commonality_male == 0.0 && self.commonality_female == 0.0;
        if self.chance <= 0.0 || (has_genders && suits_neither) {
            return Vec::new();
        }
        let options = self.options.iter().filter(|_| self.count > 0);
        let options = options.flat_map(|own| own.possible(has_genders));
        [self].into_iter().chain(options).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BioGender {
    Male,
    Female,
    Either,
}
