//! What can come of a request for a pawn, worked out from the defs without sampling.

use indexmap::IndexMap;

use super::DEFINITION;
use super::acceptance::Tests;
use super::age::Ages;
use super::backstory::pools::Pools;
use super::chronology::Chronology;
pub use super::fault::Fault;
use super::genes::Genomes;
use super::health::Health;
pub use super::obstacles::Obstacle;
use super::obstacles::Steps;
use super::rules::Rules;
use super::traits::Traits;
pub use super::weapon::outlook::Outlook;
use crate::base::block::Columns;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::games::rimworld::body::Body;
use crate::games::rimworld::defs::{Defs, Slot};
use crate::games::rimworld::prices::Prices;
use crate::games::rimworld::world::World;
use crate::model::GameLoader;
use crate::model::problem::ProblemKind;
use crate::scenario::{RuleSet, Setting, Setup};

/// One way in which players meet a kind. What it leaves unsaid is the model's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meeting<'a> {
    pub kind: &'a str,
    /// `None` is a pawn with no faction.
    pub faction: Option<&'a str>,
    pub must_be_violent: bool,
    pub xenotype_first: bool,
    pub context: Option<&'a str>,
    pub stage: Option<&'a str>,
}

impl Meeting<'_> {
    /// The same as `KEY=VALUE` settings. Any humanlike kind takes both flags.
    pub fn request(&self) -> Vec<String> {
        let names = [("kind", self.kind), ("faction", self.faction.unwrap_or("none"))];
        let flags =
            [("must_be_violent", self.must_be_violent), ("xenotype_first", self.xenotype_first)];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set);
        let words = [("context", self.context), ("stage", self.stage)];
        let words = words.into_iter().filter_map(|(key, word)| Some((key, word?)));
        let names = names.into_iter().chain(words).map(|(key, name)| setting(key, name));
        names.chain(flags.map(|(key, _)| format!("{key}=true"))).collect()
    }
}

/// A name is quoted only if it could be read as something else, as `1` and `true` could.
pub fn setting(key: &str, name: &str) -> String {
    let is_plain =
        crate::base::names::is_identifier(name) && !["true", "false", "inf", "nan"].contains(&name);
    if is_plain { format!("{key}={name}") } else { format!("{key}={}", serde_json::json!(name)) }
}

/// For a race that is not humanlike, only `faults` can hold anything.
#[derive(Clone, Debug, Default)]
pub struct Prospects {
    /// The position of each backstory that is offered, and why no pawn ends up with it if none does.
    pub stories: IndexMap<usize, Option<String>>,
    /// For each degree of each trait, in the order of the defs, why it cannot be rolled if it cannot.
    pub traits: Vec<Option<String>>,
    /// Those that have a chance, leaving aside any that only lies under another as its germline.
    pub xenotypes: Vec<String>,
    pub faults: Vec<Fault>,
    /// What can make every attempt fail, the likeliest first. Only sampling tells whether it does.
    pub obstacles: Vec<Obstacle>,
    pub weapon: Outlook,
    /// The table and name of each def that its health comes from.
    pub health_sources: Vec<(&'static str, String)>,
}

pub fn prospects(world: &World, defs: &Defs, meeting: &Meeting) -> Result<Prospects> {
    let parse = |text: &String| Setting::parse(&Text::argument(text));
    let request = meeting.request().iter().map(parse).collect::<Result<_>>()?;
    let (setup, loader) = (Setup { request, ..Setup::default() }, GameLoader::default());
    let inputs = &mut DEFINITION.inputs(&setup, &loader)?;
    let rules = Rules::preset(RuleSet::GAME);
    let pawn_request = &world.pawn_request(inputs, defs, &rules)?;
    let columns = &mut Columns::default();
    let ages = &Ages::new(pawn_request, inputs, columns)?;
    if !pawn_request.is_humanlike() {
        return Ok(Prospects { faults: ages.faults.clone(), ..Prospects::default() });
    }

    let pools = &Pools::new(pawn_request, ages);
    let traits = &Traits::new(pawn_request, ages, inputs)?;
    let genomes =
        &Genomes::new(pawn_request, ages, &traits.table, meeting.must_be_violent, inputs)?;
    let tests = &Tests::new(pawn_request, ages, inputs)?;
    let steps = Steps { pawn_request, ages, pools: Some(pools), traits, genomes, tests };
    let refusal = |story| steps.refusal_of_story(story).map(|what| format!("it disables {what}"));
    let chronology = Chronology::new(pawn_request, ages, &mut inputs.request, columns)?;
    let stories = pools.offers(chronology.bounds, &refusal).0;
    let too_skilled = pawn_request.asks_too_much_skill().then(|| {
        let (kind, attempts) = (meeting.kind, rules.generation.attempts);
        let message = format!(
            "All of the {kind} pawns fail all {attempts} tries, so the game logs an error and makes no \
             pawn: the kind asks for higher skills than there are."
        );
        let fix = "Lower its <minBestSkillLevel> or <minTotalSkillLevels>.";
        Fault { kind: ProblemKind::FailedTries, ..Fault::new(kind, message, fix) }
    });
    let prices = &mut Prices::new(defs, &rules.price);
    let body = Body::new(defs, &pawn_request.race.body).ok();
    let health = body
        .map(|body| Health::new(pawn_request, (body, ages, genomes), &mut inputs.request, prices));
    let health = health.transpose()?;
    let of_prices = prices.sources.iter().map(|&(table, name)| (table, name.to_owned()));
    let of_health = health.iter().flat_map(|own| own.obstacle(pawn_request, ages));
    Ok(Prospects {
        weapon: Outlook::new(pawn_request, genomes),
        health_sources: health
            .iter()
            .flat_map(|own| own.sources(pawn_request))
            .chain(of_prices)
            .collect(),
        traits: traits.why_never(pawn_request, ages, &by_slot(pools, &stories)),
        stories,
        xenotypes: genomes.families.iter().map(|family| family.name.clone()).collect(),
        faults: [&ages.faults[..], &pools.faults, &genomes.faults, too_skilled.as_slice()].concat(),
        obstacles: steps.obstacles().into_iter().chain(of_health).collect(),
    })
}

/// The childhoods and adulthoods that a pawn can have, numbered from 1. Zero is none, and also
/// stands in for those of a slot that could get anything.
fn by_slot(pools: &Pools, stories: &IndexMap<usize, Option<String>>) -> [Vec<usize>; 2] {
    [Slot::Childhood, Slot::Adulthood].map(|slot| {
        let kept = stories.iter().filter(|(_, why_not)| why_not.is_none()).map(|(story, _)| *story);
        let mut own: Vec<usize> =
            kept.filter(|&story| pools.story(story).slot == slot).map(|story| story + 1).collect();
        let can_lack = slot == Slot::Adulthood && pools.sources.iter().any(|own| own.has_young());
        if own.is_empty() || can_lack || !pools.faults.is_empty() {
            own.insert(0, 0);
        }
        own
    })
}

#[cfg(test)]
mod tests;
