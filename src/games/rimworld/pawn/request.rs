//! Who is being generated: the part of a request that every step needs.

use indexmap::IndexMap;
use itertools::Itertools;

use super::restrictions::Restrictions;
use super::rules::Rules;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::source::Text;
use crate::games::rimworld::alien::General;
use crate::games::rimworld::defs::{Defs, Faction, GameScenario, Kind, Race, Stage};
use crate::games::rimworld::forms::is_class;
use crate::games::rimworld::labels;
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::work::Work;
use crate::model::request::Request;

/// What a kind may have to spend. A blank end of its range is one of these.
pub const MONEY: Bounds = Bounds { low: -1e9, high: 1e9 };

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Starting,
    /// The only starting pawn, who must be able to do all that a colony needs.
    SoloStart,
    World,
}

pub struct PawnRequest<'a> {
    pub defs: &'a Defs,
    /// The defs as they would be without mods.
    pub unmodded: &'a Defs,
    pub rules: &'a Rules,
    pub work: Work<'a>,
    pub kind_name: &'a str,
    pub kind: &'a Kind,
    pub race: &'a Race,
    /// The race's settings, if it is one of Humanoid Alien Races.
    pub alien: Option<&'a General>,
    pub restrictions: Restrictions<'a>,
    pub faction: Option<(&'a str, &'a Faction)>,
    pub scenario: Option<(&'a str, &'a GameScenario)>,
    pub context: Context,
    /// The stages that the pawn may be in. It is empty when the age is fixed and no stage was asked
    /// for.
    pub stages: Vec<Stage>,
    pub has_biotech: bool,
    pub has_anomaly: bool,
}

impl<'a> PawnRequest<'a> {
    pub fn read(
        request: &mut Request,
        defs: &'a Defs,
        unmodded: &'a Defs,
        rules: &'a Rules,
        expansions: &[&str],
    ) -> Result<Self> {
        let scenario = request
            .optional("scenario", |own| own.name("scenario", &labels::names(&defs.scenarios)))?
            .and_then(|index| defs.scenarios.get_index(index));
        let players = scenario.map(|(_, own)| &own.scenario.player_faction.faction_def);
        if let Some(players) = players.filter(|own| defs.factions.contains_key(*own))
            && request.given("kind").is_none()
        {
            request.default_to("faction", players.as_str());
        }

        let faction_names = labels::names(&defs.factions);
        let read_faction = |request: &mut Request| {
            let index =
                request.optional("faction", |faction| faction.name("faction", &faction_names))?;
            Ok::<_, Error>(index.and_then(|index| defs.factions.get_index(index)))
        };
        let basic_member =
            read_faction(request)?.and_then(|(_, faction)| faction.basic_member_kind.as_deref());
        request.default_to("kind", basic_member.unwrap_or("Colonist"));
        let kind = request.get("kind").name("pawn kind", &labels::names(&defs.kinds))?;
        let (kind_name, kind) = defs.kinds.get_index(kind).expect("it was found by name");

        if kind.race.is_empty() {
            return Err(request.error("kind", format!("the kind {kind_name} has no <race>")));
        }

        let own_faction = kind.default_faction_def.as_ref().or(kind.default_faction_type.as_ref());
        request.default_to(
            "faction",
            own_faction
                .filter(|name| defs.factions.contains_key(*name))
                .map_or("none", String::as_str),
        );
        let faction = read_faction(request)?;

        let is_players = faction.is_some_and(|(_, faction)| faction.is_player);
        let mut parts = scenario.iter().flat_map(|(_, own)| &own.scenario.parts);
        let start =
            if parts.any(|own| own.pawn_count == Some(1)) { "solo_start" } else { "starting" };
        request.default_to("context", if is_players { start } else { "world" });
        let contexts = [
            ("starting", Context::Starting),
            ("solo_start", Context::SoloStart),
            ("world", Context::World),
        ];
        let thing = named(&defs.things, "race", &kind.race, kind_name)?;
        let race = thing.race.as_ref().ok_or_else(|| {
            request.error("kind", format!("{}, the <race> of {kind_name}, is no race", kind.race))
        })?;
        Ok(Self {
            defs,
            unmodded,
            rules,
            work: Work::new(defs)?,
            kind_name,
            kind,
            race,
            alien: thing.alien_race.as_ref().map(|race| &race.general_settings),
            restrictions: Restrictions::new(defs, thing),
            faction: faction.map(|(name, faction)| (name.as_str(), faction)),
            scenario: scenario.map(|(name, def)| (name.as_str(), def)),
            context: request.get("context").choice(&contexts)?,
            stages: read_stages(request, kind)?,
            has_biotech: expansions.contains(&"Biotech"),
            has_anomaly: expansions.contains(&"Anomaly"),
        })
    }

    /// Whether the kind's least skills are higher than any pawn's can be.
    pub fn asks_too_much_skill(&self) -> bool {
        self.kind.min_best_skill_level > MOST_LEVEL
            || self.kind.min_total_skill_levels > MOST_LEVEL * self.defs.skills.len() as i32
    }

    /// The birthdays that bring traits or passions: the race's own, or else `usual`.
    pub fn birthdays(&self, usual: &[u16]) -> Vec<u16> {
        /// The game looks at no earlier birthday.
        const FIRST: u16 = 3;
        let Some(own) = self.alien.and_then(|race| race.growth_ages.as_ref()) else {
            return usual.to_vec();
        };
        let own = own.iter().filter_map(|&age| u16::try_from(age).ok());
        own.filter(|&age| age >= FIRST).unique().collect()
    }

    pub fn is_humanlike(&self) -> bool {
        self.race.is_humanlike()
    }

    pub fn is_mechanoid(&self) -> bool {
        self.race.flesh_type.eq_ignore_ascii_case("Mechanoid")
    }

    pub fn is_newborn(&self) -> bool {
        self.stages.contains(&Stage::Newborn)
    }

    /// Whether it gets the scars and the conditions that come with the years.
    pub fn shows_age(&self) -> bool {
        self.kind.allow_old_age_injuries && !self.is_newborn()
    }

    pub fn is_players(&self) -> bool {
        self.faction.is_some_and(|(_, faction)| faction.is_player)
    }

    /// A warning if the scenario has parts that bear on a pawn, and that are not applied.
    pub fn unapplied_parts(&self) -> Option<String> {
        const KEYS: [(&str, &str); 4] = [
            ("ScenPart_ConfigPage_ConfigureStartingPawns_KindDefs", "kind"),
            ("ScenPart_ConfigPage_ConfigureStartingPawns_Xenotypes", "xenotype"),
            ("ScenPart_PawnFilter_Age", "scenario_ages"),
            ("ScenPart_ForcedTrait", "scenario_traits"),
        ];
        let (name, own) = self.scenario?;
        let has = |class| own.scenario.parts.iter().any(|part| is_class(&part.class, class));
        let keys = KEYS.iter().filter(|(class, _)| has(class)).map(|(_, key)| format!("`{key}`"));
        let keys = keys.unique().join(" and ");
        (!keys.is_empty()).then(|| {
            format!(
                "The scenario {name} chooses more about its pawns than their faction and health, which \
                 is not applied. The request can say it with {keys}."
            )
        })
    }

    pub fn is_starting(&self) -> bool {
        self.context != Context::World
    }
}

fn read_stages(request: &mut Request, kind: &Kind) -> Result<Vec<Stage>> {
    const STAGES: [(&str, Stage); 4] = [
        ("adult", Stage::Adult),
        ("child", Stage::Child),
        ("baby", Stage::Baby),
        ("newborn", Stage::Newborn),
    ];
    let has_fixed_age = request.unless("any", "age", |_| Ok(()))?.is_some();
    if !has_fixed_age {
        let usual =
            STAGES.iter().find(|(_, stage)| Some(*stage) == kind.pawn_group_development_stage);
        request.default_to("stage", usual.unwrap_or(&STAGES[0]).0);
    }
    let chosen = request.optional("stage", |stage| {
        stage.names("stage", &STAGES.iter().map(|(word, _)| *word).collect())
    })?;
    Ok(chosen.into_iter().flatten().map(|index| STAGES[index].1).collect())
}

/// A def that another def names, and that generation cannot do without.
pub fn named<'a, T>(
    defs: &'a IndexMap<String, T>,
    what: &str,
    name: &str,
    owner: &str,
) -> Result<&'a T> {
    let index = defs.keys().collect::<Names>().find(what, &Text::standalone(owner, name));
    Ok(&defs[index.map_err(|error| {
        error.help(format!("{owner} names it, but no def that was loaded defines it"))
    })?])
}
