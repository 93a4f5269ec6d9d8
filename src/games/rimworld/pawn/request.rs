//! Who is being generated: the part of a request that every step needs.

use indexmap::IndexMap;
use itertools::Itertools;

use super::restrictions::Restrictions;
use super::rules::Rules;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::source::Text;
use crate::games::rimworld::alien::General;
use crate::games::rimworld::defs::{Defs, Faction, Kind, Race, Stage};
use crate::games::rimworld::labels;
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::work::Work;
use crate::model::request::Request;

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
        request.default_to("context", if is_players { "starting" } else { "world" });
        let contexts = [
            ("starting", Context::Starting),
            ("solo_start", Context::SoloStart),
            ("world", Context::World),
        ];
        let thing = named(&defs.things, "race", &kind.race, kind_name)?;
        Ok(Self {
            defs,
            unmodded,
            rules,
            work: Work::new(defs)?,
            kind_name,
            kind,
            race: &thing.race,
            alien: thing.alien_race.as_ref().map(|race| &race.general_settings),
            restrictions: Restrictions::new(defs, thing),
            faction: faction.map(|(name, faction)| (name.as_str(), faction)),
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
        self.race.intelligence.eq_ignore_ascii_case("Humanlike")
    }

    pub fn is_mechanoid(&self) -> bool {
        self.race.flesh_type.eq_ignore_ascii_case("Mechanoid")
    }

    pub fn is_newborn(&self) -> bool {
        self.stages.contains(&Stage::Newborn)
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
