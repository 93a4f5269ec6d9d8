//! All the steps of generation, built for one request.

use itertools::Itertools;

use super::age::Ages;
use super::character::Character;
use super::chronology::Chronology;
use super::generate::PawnGenerator;
use super::health::{self, Health, HealthColumns};
use super::needs::Needs;
use super::request::PawnRequest;
use super::slips;
use super::team::Team;
use super::weapon::{self, Weapons};
use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::games::rimworld::body::Body;
use crate::games::rimworld::defs::Thing;
use crate::games::rimworld::prices::Prices;
use crate::model::observed::Objection;
use crate::model::{Generator, Inputs, Model};

pub struct Pawns {
    pub ages: Ages,
    pub chronology: Chronology,
    /// This is `None` for a race that is not humanlike.
    pub character: Option<Character>,
    /// These are `None` for such a race too, and where the defs lack its body or any weapon.
    pub health: Option<(Health, HealthColumns)>,
    pub weapons: Option<Weapons>,
    pub needs: Needs,
    pub attempts: ColumnId,
    pub most_attempts: u32,
    /// The attempts on which a scenario may refuse a pawn.
    pub scenario_attempts: u32,
    pub team_tries: u32,
}

impl Pawns {
    pub fn new(
        pawn_request: &PawnRequest,
        inputs: &mut Inputs,
        columns: &mut Columns,
    ) -> Result<Self> {
        inputs.assumptions.push(
            "Every pawn is new. Apparel, ideoligions, relations and titles are not modelled."
                .to_owned(),
        );
        if pawn_request.restrictions.are_in_force() {
            inputs.assumptions.unverified(
                "Unverified in play: the rules of Humanoid Alien Races, which were read from one \
                 version of its source. It may swap one kind for another, which is not applied.",
            );
        }
        if let Some(mutant) = &pawn_request.kind.mutant {
            inputs
                .warnings
                .add(format!("This kind is then turned into a {mutant}, which is not modelled."));
        }
        inputs.warnings.add_each(pawn_request.unapplied_parts());
        let ages = Ages::new(pawn_request, inputs, columns)?;
        let chronology = Chronology::new(pawn_request, &ages, &mut inputs.request, columns)?;
        let mut character = pawn_request
            .is_humanlike()
            .then(|| Character::new(pawn_request, &ages, inputs, columns))
            .transpose()?;
        let needs = Needs::new(pawn_request, columns);
        let rules = &pawn_request.rules.generation;
        let attempts = columns.whole(
            "attempts",
            "Pawns rolled, with those thrown away",
            Bounds::new(1, rules.attempts * rules.team_tries),
        );
        let (mut health, mut weapons) = (None, None);
        if let Some(character) = &mut character {
            inputs.warnings.add_faults(slips::in_kind(pawn_request));
            health = health_of(pawn_request, (&ages, character), inputs, columns)?;
            character
                .obstacles
                .extend(health.iter().flat_map(|(own, _)| own.obstacle(pawn_request, &ages)));
            if pawn_request.defs.things.values().any(Thing::is_weapon) {
                weapons = Some(Weapons::new(pawn_request, &character.genomes, inputs, columns));
            } else {
                columns.withhold(&weapon::NAMES, "the defs that were loaded have no weapon at all");
            }
        } else {
            let names = [&health::NAMES[..], &weapon::NAMES].concat();
            columns.withhold(&names, "only a humanlike pawn's health and weapon are modelled");
        }
        Ok(Self {
            health,
            weapons,
            scenario_attempts: rules.scenario_attempts,
            ages,
            chronology,
            character,
            needs,
            attempts,
            most_attempts: rules.attempts,
            team_tries: rules.team_tries,
        })
    }

    /// Whether a backstory reads the chronological age, which is otherwise rolled last.
    pub fn chronology_comes_first(&self) -> bool {
        let backstories = self.character.as_ref().and_then(|own| own.backstories.as_ref());
        backstories.is_some_and(|own| own.read_chronological_age)
    }

    pub fn failure_text(&self) -> String {
        const MOST_NAMED: usize = 3;
        let demands = self.character.iter().flat_map(|character| character.tests.demands());
        let aim = demands.map(|demand| format!(" to {demand}")).join(" and");
        let attempts = self.most_attempts;
        let obstacles = self.character.iter().flat_map(|character| &character.obstacles);
        let causes = obstacles.take(MOST_NAMED).map(|obstacle| &obstacle.clause).join("; ");
        let causes = if causes.is_empty() { causes } else { format!(" ({causes})") };
        format!(
            "failed all {attempts} attempts{aim}, so that the game would produce no pawn{causes}"
        )
    }
}

fn health_of(
    pawn_request: &PawnRequest,
    (ages, character): (&Ages, &Character),
    inputs: &mut Inputs,
    columns: &mut Columns,
) -> Result<Option<(Health, HealthColumns)>> {
    let PawnRequest { defs, rules, race, .. } = *pawn_request;
    let body = match Body::new(defs, &race.body) {
        Ok(body) => body,
        Err(why) => {
            inputs.assumptions.push(format!(
                "Health, and the attempts that it fails, are not modelled, since {why}."
            ));
            columns.withhold(&health::NAMES, &why);
            return Ok(None);
        }
    };
    inputs.assumptions.push(
        "Pain that equals a pawn's threshold downs it. How the game rounds such a rare tie is unverified."
            .to_owned(),
    );
    let prices = &mut Prices::new(defs, &rules.price);
    let health =
        Health::new(pawn_request, (body, ages, &character.genomes), &mut inputs.request, prices)?;
    let declared = HealthColumns::declare(&health, defs, columns);
    Ok(Some((health, declared)))
}

impl Model for Pawns {
    fn why_impossible(&self, row: &[Option<Vec<f64>>]) -> Vec<Objection> {
        let age = self.ages.columns[1..]
            .iter()
            .find_map(|column| row[column.0].as_ref()?.first().copied());
        let of_character =
            self.character.iter().flat_map(|character| character.why_impossible(row, age));
        of_character.chain(self.weapons.iter().flat_map(|own| own.why_impossible(row))).collect()
    }

    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(Team(vec![PawnGenerator::new(self)]))
    }
}
