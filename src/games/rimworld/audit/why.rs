//! Why a backstory, a trait or a xenotype never comes up, in words.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::base::error::Result;
use crate::base::names::{loose, nearest};
use crate::games::rimworld::defs::{Backstory, Defs, Slot};
use crate::games::rimworld::pawn::diagnosis::{Meeting, Prospects, prospects};
use crate::games::rimworld::pawn::rules::Rules;
use crate::games::rimworld::world::World;
use crate::model::Inputs;
use crate::scenario::RuleSet;

/// The request keys that a [`Meeting`] stands for. Any other may let in what it rules out.
const OF_MEETING: [&str; 5] = ["kind", "faction", "mustbeviolent", "xenotypefirst", "expansions"];

/// Every category that a filter of a kind or a faction asks for.
pub fn categories_in_filters(defs: &Defs) -> IndexSet<&str> {
    let kinds = || defs.kinds.values();
    let filters = kinds()
        .flat_map(|kind| kind.backstory_filters.iter().chain(&kind.backstory_filters_override))
        .chain(defs.factions.values().flat_map(|faction| &faction.backstory_filters));
    let lists = filters
        .flat_map(|own| [&own.categories, &own.categories_childhood, &own.categories_adulthood])
        .chain(kinds().map(|kind| &kind.backstory_categories))
        .chain(defs.factions.values().map(|faction| &faction.backstory_categories));
    lists.flatten().map(String::as_str).collect()
}

/// Why no filter or list offers a backstory. `named` are the categories that filters ask for.
pub fn not_offered(story: &Backstory, named: &IndexSet<&str>) -> String {
    let categories = &story.spawn_categories;
    let listed = categories.iter().map(|own| format!("`{own}`")).join(", ");
    if !story.shuffleable {
        "It is not shuffleable, and no kind or usable fixed character has it as a fixed backstory."
            .to_owned()
    } else if categories.is_empty() {
        "It has no <spawnCategories>, so no filter asks for it.".to_owned()
    } else if categories.iter().any(|own| named.contains(own.as_str())) {
        let slot = if story.slot == Slot::Childhood { "a childhood" } else { "an adulthood" };
        format!("No filter that is in use takes {slot} of {listed}.")
    } else {
        let meant = categories.iter().find_map(|own| nearest(own, named.iter().copied()));
        let hint = meant.map(|meant| format!(" The nearest that one does is `{meant}`."));
        format!("No filter of a kind or a faction names {listed}.{}", hint.unwrap_or_default())
    }
}

/// A forced trait as a pawn gets it: at a degree that it lacks, it has the data of its first.
pub fn as_given<'a>(defs: &Defs, name: &'a str, degree: Option<i32>) -> (&'a str, i32) {
    let degrees = defs.traits.get(name).map_or(&[][..], |def| &def.degree_datas);
    let found = degrees.iter().find(|own| own.degree == degree.unwrap_or(0)).or(degrees.first());
    (name, found.map_or(0, |own| own.degree))
}

/// Why no pawn of one request has a name in a column. Only what is certain is said.
pub fn never_in_request(inputs: &mut Inputs, column: &str, name: &str) -> Result<Option<String>> {
    let setup = inputs.setup;
    let is_plain = setup.request.iter().all(|own| OF_MEETING.contains(&loose(&own.key).as_str()));
    if !is_plain || setup.rules() != RuleSet::GAME {
        return Ok(None);
    }
    let world = World::load(inputs)?;
    let (defs, rules) =
        inputs.overrides.apply(&world.loaded.figures, Rules::preset(RuleSet::GAME))?;
    if serde_json::json!(rules) != serde_json::json!(Rules::preset(RuleSet::GAME)) {
        return Ok(None);
    }
    let request = world.pawn_request(inputs, &defs, &rules)?;
    let mut flag =
        |key| inputs.request.optional(key, |own| own.flag()).map(|own| own == Some(true));
    let meeting = Meeting {
        kind: request.kind_name,
        faction: request.faction.map(|(name, _)| name),
        must_be_violent: flag("must_be_violent")?,
        xenotype_first: flag("xenotype_first")?,
        ..Meeting::default()
    };
    let prospects = prospects(&world, &defs, &meeting)?;
    // Where a pool is empty, the game takes any backstory at all.
    if !prospects.faults.is_empty() {
        return Ok(None);
    }
    let kind = meeting.kind;
    Ok(match column {
        "childhood" | "adulthood" => story_never(&defs, &prospects, column, name),
        "xenotype"
            if defs.xenotypes.contains_key(name)
                && !prospects.xenotypes.iter().any(|own| own == name) =>
        {
            Some(match request.is_starting() {
                true => {
                    "The start screen makes every pawn a Baseliner, unless `xenotype` is given."
                        .to_owned()
                }
                false => format!("Neither the kind {kind} nor its faction gives it a chance."),
            })
        }
        "traits" => trait_never(&defs, &prospects, kind, name),
        _ => None,
    })
}

fn story_never(defs: &Defs, prospects: &Prospects, column: &str, name: &str) -> Option<String> {
    let (index, _, story) = defs.backstories.get_full(name)?;
    let is_adulthood = story.slot == Slot::Adulthood;
    if is_adulthood != (column == "adulthood") {
        // A few fixed characters have an adulthood whose def lacks its slot.
        let is_offered = prospects.stories.contains_key(&index);
        return (!is_offered).then(|| format!("Its <slot> is {:?}.", story.slot));
    }
    // If every adulthood that it draws needs work that the childhood disables, the game takes any.
    let offered = prospects.stories.keys().map(|&at| &defs.backstories[at]);
    let adulthoods = offered.filter(|own| own.slot == Slot::Adulthood && own.shuffleable);
    let needy = adulthoods.map(|own| own.required_work_tags != Default::default()).counts();
    if is_adulthood && needy.get(&true) > needy.get(&false) {
        return None;
    }
    let named = categories_in_filters(defs);
    match prospects.stories.get(&index) {
        Some(why_not) => why_not.as_ref().map(|why| format!("It is offered, but {why}.")),
        None if story.shuffleable
            && story.spawn_categories.iter().any(|own| named.contains(own.as_str())) =>
        {
            let categories = story.spawn_categories.join(", ");
            Some(format!(
                "No filter of this kind or faction takes it. Its categories are {categories}."
            ))
        }
        None => Some(not_offered(story, &named)),
    }
}

/// `name` is a trait's def and its degree, as in `Beauty:2`.
fn trait_never(defs: &Defs, prospects: &Prospects, kind: &str, name: &str) -> Option<String> {
    let mut degrees = defs
        .traits
        .iter()
        .flat_map(|(def, own)| own.degree_datas.iter().map(move |own| (def, own.degree)));
    let (id, (def, _)) = degrees
        .by_ref()
        .enumerate()
        .find(|(_, (def, degree))| format!("{def}:{degree}") == name)?;
    let why = prospects.traits.get(id)?.as_ref()?;
    let stories = prospects.stories.keys().map(|&at| &defs.backstories[at].forced_traits);
    let xenotypes = || prospects.xenotypes.iter().filter_map(|own| defs.xenotypes.get(own));
    let under = xenotypes().flat_map(|own| own.double_xenotype_chances.iter());
    let genes = xenotypes()
        .chain(under.filter_map(|(name, _)| defs.xenotypes.get(name)))
        .flat_map(|own| own.genes.iter().filter_map(|gene| defs.genes.get(gene)));
    let mut lists =
        stories.chain(genes.map(|own| &own.forced_traits)).chain([&defs.kinds[kind].forced_traits]);
    let is_forced = lists.any(|list| list.all_for(def).next().is_some());
    // A race of Humanoid Alien Races has more ways to give a trait.
    let is_human =
        serde_json::json!(defs.things.get(&defs.kinds[kind].race))["alienRace"].is_null();
    (is_human && !is_forced).then(|| format!("It is never rolled, since {why}. Nothing forces it."))
}
