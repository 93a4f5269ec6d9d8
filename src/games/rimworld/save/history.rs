//! A save does not say how or when a pawn was generated. This works out its likeliest request, and
//! what may have happened to it since.

use super::causes::{
    ADDED_TRAITS, AGED, CHOSEN, CREEPJOINER, CUSTOM_XENOTYPE, GREW_UP, JOINED, LEADER,
    MAYBE_RELATIVE, OTHER_RACE, OTHER_RULES, PARENT, PASSED, REUSED,
};
use super::kit::{ADDICTIONS, HEALTH_COLUMNS, WEAPON_COLUMNS};
use super::pawn::{NONE, Pawn, Trait};
use super::{Colony, TICKS_A_YEAR};
use crate::games::rimworld::defs::{Defs, Kind, Race, Stage};
use crate::games::rimworld::pawn::age::stage_in;
use crate::model::observed::{Answers, Biased, Cause, Excuse, History};

const STORIES: [&str; 2] = ["childhood", "adulthood"];
/// The categories of the backstories that babies and children get.
const OF_CHILDREN: [&str; 3] = ["Newborn", "Child", "ChildTribal"];
/// The categories of the backstories that a colonist gets on growing up.
const OF_GROWING_UP: [&str; 3] = ["AdultColonist", "AdultTribal", "VatGrown"];
const YOUNGEST_FATHER: f64 = 14.0;
const YOUNGEST_MOTHER: f64 = 16.0;

/// A save, with the defs that it is held against.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub colony: &'a Colony,
    pub defs: &'a Defs,
    pub unmodded: &'a Defs,
    pub has_ideology: bool,
    /// Whether it was played under rules that the model does not know.
    pub has_other_rules: bool,
}

/// Request keys with their values. A blank leaves the default.
type Request = Vec<(&'static str, String)>;

impl Game<'_> {
    pub fn trace(self, pawn: &Pawn) -> (Request, History) {
        let kind = self.defs.kinds.get(&pawn.kind);
        let race = kind.and_then(|kind| self.defs.race(&kind.race));
        let is_of_other_race =
            kind.zip(pawn.race.as_ref()).is_some_and(|(kind, own)| kind.race != *own);
        let obscured_by = if pawn.is_creepjoiner {
            Some(CREEPJOINER)
        } else {
            is_of_other_race.then_some(OTHER_RACE)
        };
        match (kind, race, obscured_by) {
            (Some(kind), Some(race), None) => {
                let life = Life { game: self, pawn, kind, race };
                (
                    life.request(),
                    History {
                        obscured_by: None,
                        unread: life.unread(),
                        causes: life.causes(),
                        excuses: life.excuses(),
                    },
                )
            }
            // The model itself says what is wrong with a kind that it lacks.
            (.., obscured_by) => {
                let kind = if pawn.kind.is_empty() { NONE } else { &pawn.kind };
                let unread = [&WEAPON_COLUMNS[..], &HEALTH_COLUMNS].concat();
                (
                    vec![("kind", kind.to_owned())],
                    History { obscured_by, unread, ..History::default() },
                )
            }
        }
    }

    fn is_players(self, faction: &str) -> bool {
        self.defs.factions.get(faction).is_some_and(|def| def.is_player)
    }
}

struct Life<'a> {
    game: Game<'a>,
    pawn: &'a Pawn,
    kind: &'a Kind,
    race: &'a Race,
}

impl Life<'_> {
    fn request(&self) -> Request {
        let pawn = self.pawn;
        let stage = match self.stage(pawn.age).0 {
            Stage::Newborn | Stage::Baby => "baby",
            Stage::Child => "child",
            Stage::Adult => "adult",
        };
        let is_chosen = pawn.was_on_start_screen();
        // A player chooses a starting pawn's xenotype.
        let xenotype = pawn.xenotype.as_deref().filter(|&name| is_chosen && name != "Baseliner");
        let request = [
            ("context", if is_chosen { "starting" } else { "world" }),
            ("stage", stage),
            ("xenotype", xenotype.unwrap_or_default()),
            ("gender", if self.may_have_fixed_gender() { &pawn.gender } else { "" }),
            ("kind", &pawn.kind),
            ("faction", if self.has_strayed() { self.kinds_faction() } else { &pawn.faction }),
        ];
        request.map(|(key, value)| (key, value.to_owned())).into()
    }

    fn causes(&self) -> Vec<Cause> {
        let pawn = self.pawn;
        let has_added_trait = pawn
            .traits
            .iter()
            .any(|held| held.is_from_scenario || (held.is_from_gene && !self.is_of_xenotype(held)));
        let causes = [
            (pawn.was_on_start_screen(), CHOSEN),
            (pawn.is_parent, PARENT),
            (self.has_strayed() && !pawn.was_on_start_screen(), PASSED),
            (self.has_joined(), JOINED),
            (self.has_grown_up(), GREW_UP),
            (self.may_have_fixed_gender(), LEADER),
            (pawn.xenotype.is_none(), CUSTOM_XENOTYPE),
            (has_added_trait, ADDED_TRAITS),
        ];
        causes.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).collect()
    }

    /// Those of the weapon's and health's columns that may not be as they were generated.
    fn unread(&self) -> Vec<&'static str> {
        let Game { colony, defs, has_ideology, .. } = self.game;
        let is_new =
            !colony.has_lasted() && self.causes().iter().all(|cause| cause.biases != Biased::All);
        // An ideoligion weighs weapons, and may forbid drugs.
        let shows_weapon = is_new && !has_ideology && self.pawn.kit.shows_weapon(defs);
        let shows_health = is_new && self.pawn.kit.shows_health(defs);
        let is_unread = |column: &&str| !shows_health || (has_ideology && *column == ADDICTIONS);
        let of_weapon = WEAPON_COLUMNS.into_iter().filter(|_| !shows_weapon);
        of_weapon.chain(HEALTH_COLUMNS.into_iter().filter(is_unread)).collect()
    }

    fn excuses(&self) -> Vec<Excuse> {
        let (pawn, youngest) = (self.pawn, self.youngest());
        let mut excuses = Vec::new();
        let mut add = |cause: &Cause, column, answers| {
            excuses.push(Excuse { cause: cause.clone(), column: Some(column), answers });
        };
        let with = |header, cell: &str| Answers::As(vec![(header, cell.to_owned())]);

        if youngest < pawn.age {
            add(&AGED, "age", Answers::RiseFrom(youngest.floor()));
            add(&AGED, "adulthood", with("age", &youngest.floor().to_string()));
        }
        if self.is_among(&pawn.childhood, OF_CHILDREN)
            && self.stage(youngest).0 != self.stage(pawn.age).0
        {
            add(&GREW_UP, "childhood", Answers::Never);
        }
        if self.has_grown_up() {
            // A childhood that was replaced leaves the traits that it forced.
            add(&GREW_UP, "traits", Answers::Any);
            add(&GREW_UP, "childhood", Answers::Never);
            add(&GREW_UP, "adulthood", Answers::Any);
        }
        if self.may_be_generated_relative() {
            add(&if pawn.is_parent { PARENT } else { MAYBE_RELATIVE }, "age", Answers::Any);
        }
        let is_rolled = |held: &&Trait| !held.is_from_gene && !held.is_from_scenario;
        if !pawn.traits.iter().all(|held| is_rolled(&held)) {
            add(
                &ADDED_TRAITS,
                "traits",
                with("traits", &Trait::cell(pawn.traits.iter().filter(is_rolled))),
            );
        }
        for faction in self.other_factions() {
            STORIES
                .into_iter()
                .for_each(|slot| add(&PASSED, slot, with("request.faction", faction)));
        }
        if let Some(cause) = self.change_of_kind() {
            STORIES.into_iter().for_each(|slot| add(&cause, slot, Answers::Never));
            ["weapon", "scars"].into_iter().for_each(|column| add(&cause, column, Answers::Any));
            if youngest <= self.oldest_of_race() {
                add(&cause, "age", Answers::Any);
            }
            let unforced =
                pawn.traits.iter().filter(is_rolled).filter(|held| !self.is_of_some_kind(held));
            add(&cause, "traits", with("traits", &Trait::cell(unforced)));
        }
        if self.game.has_other_rules {
            excuses.push(Excuse { cause: OTHER_RULES, column: None, answers: Answers::Any });
        }
        excuses
    }

    fn stage(&self, age: f64) -> (Stage, bool) {
        stage_in(self.game.defs, self.race, age)
    }

    /// The least age that it can have been generated at.
    fn youngest(&self) -> f64 {
        let Game { colony, defs, unmodded, .. } = self.game;
        // The game's own genes only slow ageing. What a mod's do to it is not read.
        let is_modded =
            |gene: &String| defs.genes.contains_key(gene) && !unmodded.genes.contains_key(gene);
        if colony.has_begun() && self.pawn.genes.iter().any(is_modded) {
            return 0.0;
        }
        colony.ageing.youngest(self.pawn.age, colony.ticks / TICKS_A_YEAR, self.pawn.years_in_vat)
    }

    fn oldest_of_race(&self) -> f64 {
        let last =
            self.race.age_generation_curve.as_ref().and_then(|curve| curve.segments().last());
        last.map_or(f64::INFINITY, |(_, (age, _))| age)
    }

    fn is_among(&self, story: &str, categories: [&str; 3]) -> bool {
        let own =
            self.game.defs.backstories.get(story).into_iter().flat_map(|def| &def.spawn_categories);
        own.map(String::as_str).any(|category| categories.contains(&category))
    }

    /// Whether it came of age as a colonist. A mod's race may draw from categories of its own then.
    fn has_grown_up(&self) -> bool {
        let Pawn { age, childhood, adulthood, faction, .. } = self.pawn;
        let is_modded = !self.game.unmodded.things.contains_key(&self.kind.race);
        let shows_it =
            [childhood, adulthood].iter().any(|story| self.is_among(story, OF_GROWING_UP))
                || (is_modded && adulthood != NONE && self.game.is_players(faction));
        shows_it && self.stage(*age).1 && !self.stage(self.youngest()).1
    }

    /// A parent outlives its child's record, so a pawn can be one with no sign of it.
    fn may_be_generated_relative(&self) -> bool {
        let pawn = self.pawn;
        let least = if pawn.gender == "female" { YOUNGEST_MOTHER } else { YOUNGEST_FATHER };
        !pawn.was_on_start_screen()
            && (pawn.age >= least || pawn.has_relatives)
            && self.youngest() <= self.race.life_expectancy
    }

    fn may_have_fixed_gender(&self) -> bool {
        self.pawn.is_leader && self.game.has_ideology && self.race.has_genders
    }

    fn kinds_faction(&self) -> &str {
        let own =
            self.kind.default_faction_def.as_ref().or(self.kind.default_faction_type.as_ref());
        own.filter(|name| self.game.defs.factions.contains_key(*name)).map_or(NONE, String::as_str)
    }

    /// Whether it has kept a kind that tells of another faction than its own.
    fn has_strayed(&self) -> bool {
        let (game, first, now) = (self.game, self.kinds_faction(), self.pawn.faction.as_str());
        if first == now || game.is_players(now) {
            return false;
        }
        let Some(faction) = game.defs.factions.get(now) else {
            return now == NONE && (game.colony.has_begun() || game.is_players(first));
        };
        // Pawns of the Ancients, of a quest's faction or of none get a visible one as they leave play.
        let is_of_nobody = first == NONE || game.defs.factions[first].hidden;
        game.is_players(first) || (!faction.hidden && is_of_nobody)
    }

    /// The factions that it may have been generated for, if not for that of its request.
    fn other_factions(&self) -> Vec<&str> {
        let (first, now) = (self.kinds_faction(), self.pawn.faction.as_str());
        if self.has_strayed() {
            // A player's generated parent has a random faction from the start.
            vec![now, NONE]
        } else if first != now && !self.pawn.is_starting {
            [first].into_iter().chain(self.game.colony.has_begun().then_some(NONE)).collect()
        } else {
            Vec::new()
        }
    }

    fn has_joined(&self) -> bool {
        self.game.colony.has_begun()
            && self.game.is_players(&self.pawn.faction)
            && !self.pawn.was_on_start_screen()
    }

    /// How it may have come by a kind that it was not generated with.
    fn change_of_kind(&self) -> Option<Cause> {
        let Game { colony, .. } = self.game;
        let pawn = self.pawn;
        let has_stayed = pawn.is_starting && self.game.is_players(&pawn.faction);
        // A reused pawn bears no sure sign, but few are asked for on the first day.
        let may_be_reused = colony.has_begun() && (pawn.was_passed_to_world || colony.has_lasted());
        if self.has_joined() {
            Some(JOINED)
        } else {
            (may_be_reused && !has_stayed).then_some(REUSED)
        }
    }

    fn is_of_xenotype(&self, held: &Trait) -> bool {
        let defs = self.game.defs;
        let xenotype = self.pawn.xenotype.as_ref().and_then(|name| defs.xenotypes.get(name));
        let genes = xenotype.into_iter().flat_map(|def| def.genes.iter());
        genes
            .filter_map(|name| defs.genes.get(name))
            .any(|gene| gene.forced_traits.all_for(&held.def).next().is_some())
    }

    fn is_of_some_kind(&self, held: &Trait) -> bool {
        self.game
            .defs
            .kinds
            .values()
            .any(|kind| kind.forced_traits.all_for(&held.def).next().is_some())
    }
}
