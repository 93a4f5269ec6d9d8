//! Bodies, hediffs, and the defs that give a new pawn its hediffs.

use serde::{Deserialize, Serialize};

use super::{Defs, records};
use crate::base::curve::Curve;
use crate::games::rimworld::forms::{DefNames, Keyed, Levels, Range, WorkTags, is_class};
use crate::model::figure::{amount, positive, span, weight};

records! {
    BodyPlan {
        core_part: Option<BodyNode>,
    }

    BodyNode {
        def: String,
        custom_label: String,
        #[serde(deserialize_with = "weight")]
        coverage: f64 = 1.0,
        depth: Depth = Depth::Undefined,
        groups: DefNames,
        parts: Vec<BodyNode>,
    }

    BodyPart {
        label: String,
        #[serde(deserialize_with = "positive")]
        hit_points: i32 = 10,
        tags: DefNames,
        alive: bool = true,
        permanent_injury_chance_factor: f64 = 1.0,
        pawn_generator_can_amputate: bool,
        frostbite_vulnerability: f64,
    }

    Hediff {
        label: String,
        hediff_class: String,
        #[serde(deserialize_with = "amount")]
        initial_severity: f64 = 0.5,
        #[serde(deserialize_with = "amount")]
        min_severity: f64,
        max_severity: Option<f64>,
        /// A value that is not above 0 means that there is none.
        lethal_severity: f64 = -1.0,
        #[serde(deserialize_with = "weight")]
        chance_to_cause_no_pain: f64,
        stages: Vec<HediffStage>,
        added_part_props: AddedPart,
        injury_props: Option<Injury>,
        default_install_part: Option<String>,
        tags: Vec<String>,
        aptitudes: Keyed<Levels>,
    }

    HediffStage {
        min_severity: f64,
        #[serde(deserialize_with = "amount")]
        pain_offset: f64,
        #[serde(deserialize_with = "weight")]
        pain_factor: f64 = 1.0,
        #[serde(deserialize_with = "amount")]
        part_efficiency_offset: f64,
        life_threatening: bool,
        cap_mods: Vec<CapacityModifier>,
        disabled_work_tags: WorkTags,
    }

    CapacityModifier {
        capacity: String,
        #[serde(deserialize_with = "amount")]
        offset: f64,
        #[serde(deserialize_with = "weight")]
        post_factor: f64 = 1.0,
        set_max: Option<f64>,
    }

    AddedPart {
        #[serde(deserialize_with = "weight")]
        part_efficiency: f64 = 1.0,
    }

    Injury {
        #[serde(deserialize_with = "weight")]
        average_pain_per_severity_permanent: f64 = 1.0,
    }

    GiverSet {
        hediff_givers: Vec<Giver>,
    }

    Giver {
        #[serde(rename = "Class")]
        class: String,
        hediff: String,
        parts_to_affect: DefNames,
        can_affect_any_live_part: bool,
        #[serde(deserialize_with = "span")]
        count_to_affect: i32 = 1,
        allow_on_beggars: bool = true,
        age_fraction_chance_curve: Option<Curve>,
        #[serde(deserialize_with = "amount")]
        average_severity_per_day_before_generation: f64,
        /// That of one which follows from an addiction.
        #[serde(deserialize_with = "weight")]
        chance: f64,
    }

    Chemical {
        label: String,
        addiction_hediff: String,
        tolerance_hediff: String,
        can_be_addicted: bool = true,
        generate_addiction_genes: bool = true,
        #[serde(deserialize_with = "weight")]
        on_generated_addicted_tolerance_chance: f64,
        on_generated_addicted_events: Vec<Giver>,
    }

    Stat {
        #[serde(deserialize_with = "amount")]
        default_base_value: f64 = 1.0,
        min_value: Option<f64>,
        max_value: Option<f64>,
        parts: Vec<StatPart>,
    }

    StatPart {
        female_fertility_age_factor: Option<Curve>,
    }

    GameScenario {
        label: String,
        scenario: ScenarioParts,
    }

    ScenarioParts {
        player_faction: PlayerFaction,
        parts: Vec<ScenarioPart>,
    }

    PlayerFaction {
        faction_def: String,
    }

    ScenarioPart {
        #[serde(rename = "Class")]
        class: String,
        hediff: String,
        #[serde(deserialize_with = "weight")]
        chance: f64 = 1.0,
        severity_range: Range = Range::ZERO,
        context: Recipients = Recipients::All,
        hide_off_map: bool,
        pawn_count: Option<i32>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Depth {
    Undefined,
    Inside,
    Outside,
}

/// Whom a part of a scenario acts on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Recipients {
    All,
    PlayerStarter,
    NonPlayer,
}

/// The hediffs and stats that the game's code names.
pub mod named {
    /// The last needs a part that can freeze.
    pub const SCARS: [&str; 5] = ["Gunshot", "Scratch", "Bite", "Stab", "Frostbite"];
    pub const PEG_LEG: &str = "PegLeg";
    pub const PREGNANT: &str = "PregnantHuman";
    pub const STERILIZED: &str = "Sterilized";
    /// For a man, and for a woman.
    pub const CONTRACEPTIVES: [&str; 2] = ["Vasectomy", "ImplantedIUD"];
    pub const REPLICATING: &str = "XenogermReplicating";
    pub const CARCINOMA: &str = "Carcinoma";

    pub const PAIN_SHOCK_THRESHOLD: &str = "PainShockThreshold";
    pub const FERTILITY: &str = "Fertility";
    pub const CANCER_RATE: &str = "CancerRate";
    pub const STATS: [&str; 3] = [PAIN_SHOCK_THRESHOLD, FERTILITY, CANCER_RATE];

    pub fn hediffs<'a>() -> impl Iterator<Item = &'a str> {
        SCARS.into_iter().chain(CONTRACEPTIVES).chain([PEG_LEG, PREGNANT, STERILIZED, REPLICATING])
    }
}

impl Defs {
    /// The hediffs that come of age, of drugs, or with a kind or a xenotype. A name may come twice.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        let givers = self.giver_sets.values().flat_map(|set| &set.hediff_givers);
        let events = self.chemicals.values().flat_map(|own| &own.on_generated_addicted_events);
        let given = givers.filter(|giver| giver.is_by_birthday()).chain(events);
        let of_kinds = self.kinds.values().flat_map(|kind| &kind.starting_hediffs);
        (given.map(|giver| giver.hediff.as_str()))
            .chain(of_kinds.map(|own| own.def.as_str()))
            .chain([named::REPLICATING])
    }

    /// The hediffs that are fitted, and the artificial parts that a kind starts with.
    pub fn implants(&self) -> impl Iterator<Item = &str> {
        let comps = self.things.values().flat_map(|thing| &thing.comps);
        let is_artificial =
            |name: &&str| self.hediffs.get(*name).is_some_and(Hediff::is_artificial_part);
        (self.recipes.values().map(|recipe| recipe.adds_hediff.as_str()))
            .chain(
                comps.filter(|comp| comp.installs_implant()).map(|comp| comp.hediff_def.as_str()),
            )
            .chain(self.conditions().filter(is_artificial))
            .chain([named::PEG_LEG])
    }

    /// The parts of all scenarios that give a hediff.
    pub fn forced_hediffs(&self) -> impl Iterator<Item = &ScenarioPart> {
        let parts = self.scenarios.values().flat_map(|own| &own.scenario.parts);
        parts.filter(|part| part.forces_hediff())
    }
}

impl BodyNode {
    /// This part and all those below it, each before its own.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts.iter().flat_map(Self::all)).collect()
    }
}

impl Hediff {
    pub fn is_artificial_part(&self) -> bool {
        is_class(&self.hediff_class, "Hediff_AddedPart")
    }
}

impl Giver {
    pub fn is_by_birthday(&self) -> bool {
        is_class(&self.class, "HediffGiver_Birthday")
    }
}

impl Stat {
    pub fn clamp(&self, value: f64) -> f64 {
        value.min(self.max_value.unwrap_or(value)).max(self.min_value.unwrap_or(f64::MIN))
    }
}

impl ScenarioPart {
    pub fn forces_hediff(&self) -> bool {
        is_class(&self.class, "ScenPart_ForcedHediff")
    }
}
