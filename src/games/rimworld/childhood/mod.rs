//! `rimworld.childhood`: a child from birth, through its growth moments, to 18.

mod life;
mod limits;
mod moment;
mod outputs;
mod rules;
mod school;

use super::load::EXPANSIONS;
use super::pawn;
use super::pawn::age::Ages;
use super::pawn::traits::Traits;
use super::world::World;
use crate::base::block::Columns;
use crate::base::error::Result;
use crate::games::rimworld::labels;
use crate::games::rimworld::learning::Learning;
use crate::model::request::{
    FLAG, Form, NONE, OFFERED_NAMES, SHARE, any_of, key, one_of, real, whole,
};
use crate::model::rowwise::Numbers;
use crate::model::{Built, Definition, Inputs, chart};
use crate::scenario::{RuleSet, Setup};
use life::{Childhood, Year};
use limits::Limits;
use moment::Policy;
use outputs::Outputs;
use rules::Rules;
use school::School;

const ADULT: f64 = 18.0;
/// The age at which the Learning need begins, and those of the growth moments.
const STAGES: [usize; 4] = [3, 7, 10, 13];

pub const DEFINITION: Definition = Definition {
    name: "rimworld.childhood",
    label: "Childhood",
    about: "A child in RimWorld's Biotech from birth to 18: learning, growth tiers, traits and passions",
    is_custom: false,
    samples_are: "children",
    budget: 32_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key(
            "expansions",
            r#""all""#,
            &[any_of(&EXPANSIONS)],
            "\"all\", or a list that has Biotech",
        ),
        key(
            "gender",
            r#""any""#,
            &[one_of(&["male", "female"]), Form::Word("any")],
            "\"male\" or \"female\"",
        ),
        key(
            "until_age",
            "18",
            &[whole(1, ADULT as i32)],
            "The birthday on which the child is looked at, after any growth moment",
        ),
        key(
            "need",
            r#""simulated""#,
            &[SHARE.per_sample(), Form::Word("simulated")],
            "The mean Learning need, from 0 to 1. By default it comes from the keys for activities",
        ),
        key("need_from_7", "", &[SHARE.per_sample(), NONE], "Another mean need from that age"),
        key("need_from_10", "", &[SHARE.per_sample(), NONE], "Another mean need from that age"),
        key(
            "lesson_hours",
            "0",
            &[real(0.0, 24.0).per_sample()],
            "With a given need: hours of lessons a day, which then only train skills",
        ),
        key(
            "free_hours",
            "8",
            &[real(0.0, 24.0).per_sample()],
            "Hours a day of Anything or Recreation, in one stretch",
        ),
        key(
            "activities",
            r#""all""#,
            &[any_of(&rules::ACTIVITIES)],
            "Those that are possible: lessons, work_watching, skydreaming, floor_drawing, \
             nature_running, radio_talking, reading",
        ),
        key(
            "microelectronics",
            "false",
            &[FLAG],
            "Once it is researched, children also wish to talk on the radio",
        ),
        key("blackboards", "0", &[whole(0, 100).per_sample()], "Near the school desk"),
        key(
            "learning_rate",
            "1",
            &[real(0.0, 10.0).per_sample()],
            "The child's stat: 1.2 where child labor is disapproved of",
        ),
        key(
            "teacher_skills",
            r#""any""#,
            &[OFFERED_NAMES, Form::Word("any")],
            "The teacher's skills, the best first. Those left out follow in a random order",
        ),
        key(
            "vat_from",
            "",
            &[real(0.0, ADULT).per_sample(), NONE],
            "The age at which the child goes into a growth vat",
        ),
        key("vat_until", "18", &[real(0.0, ADULT).per_sample()], "The age at which it comes out"),
        key(
            "choice_delay",
            "0",
            &[real(0.0, 48.0).per_sample()],
            "Hours before each growth moment's choice is made, in which no points are gained",
        ),
        key(
            "wanted_traits",
            r#""none""#,
            &[OFFERED_NAMES],
            "Taken when offered, the first before the others. Otherwise the choice is random",
        ),
        key(
            "unwanted_traits",
            r#""none""#,
            &[OFFERED_NAMES],
            "Taken only when there is no other option",
        ),
        key(
            "wanted_passions",
            r#""none""#,
            &[OFFERED_NAMES],
            "Skills that are chosen when offered, the first before the others",
        ),
    ],
    controls: super::controls::CHILDHOOD,
    example: r#"[measures]
"Major passions" = "mean(major_passions)"

[[claim]]
says = "A child reaches 13 on day 195"
measure = "mean(days)"
is = "195"
request.until_age = 13
expect = "refuted"
"#,
    records: pawn::records,
    build,
};

fn build(inputs: &mut Inputs) -> Result<Built> {
    let world = World::load(inputs)?;
    if !world.expansions.contains(&"Biotech") {
        return Err(inputs.request.error("expansions", "children grow up only with Biotech"));
    }
    let (defs, rules) =
        inputs.overrides.apply(&world.loaded.figures, Rules::preset(inputs.setup.rules()))?;

    // A child draws from the traits of a colonist, by the same rules.
    let plain = Setup::default();
    let pawn_rules = pawn::rules::Rules::preset(RuleSet::GAME);
    let colonist = &mut pawn::DEFINITION.inputs(&plain, inputs.loader)?;
    let pawn_request = world.pawn_request(colonist, &defs, &pawn_rules)?;
    let ages = Ages::new(&pawn_request, colonist, &mut Columns::default())?;
    let traits = Traits::new(&pawn_request, &ages, colonist)?;

    let request = &mut inputs.request;
    let mut numbers = Numbers::default();
    let skills = labels::skills(&defs);
    request.offer_names(&["teacher_skills"], || skills.clone());
    let gender =
        request.unless("any", "gender", |gender| gender.choice(&[("male", 0), ("female", 1)]))?;
    let until_age = request.get("until_age").number()? as usize;
    let school = School::read(request, &mut numbers, &rules, &defs, &skills)?;
    let vat = match numbers.read_unless(request, "none", "vat_from")? {
        Some(from) => Some([from, numbers.read(request, "vat_until")?]),
        None => None,
    };
    if vat.is_some_and(|[from, until]| from.bounds.low > until.bounds.high) {
        return Err(request.error("vat_from", "`vat_from` is after `vat_until`"));
    }
    let choice_delay = numbers.read(request, "choice_delay")?;
    let policy = Policy::read(request, &traits.table.names, &skills)?;

    inputs.assume(&[
        "need",
        "free_hours",
        "activities",
        "lesson_hours",
        "blackboards",
        "teacher_skills",
        "vat_from",
        "choice_delay",
        "wanted_traits",
        "wanted_passions",
    ]);
    inputs.assumptions.extend([
        "The child has baseline genes, and gains skill only from lessons, watching work and the \
         vat, not from working itself. A trait that it gains changes no passion."
            .to_owned(),
    ]);
    inputs.assumptions.unverified(
        "Unverified: what a child does when both its wishes are possible, and which work it \
         watches. Here each is an even choice.",
    );

    let year = |age| {
        let too_young = crate::games::rimworld::work::Incapable {
            work_types: pawn_request.work.too_young_for(pawn_request.race, age),
            ..Default::default()
        };
        Year { too_young, days: rules.ageing.days_to(age as f64) }
    };
    let learning = Learning::new(&rules.skill)?;
    let limits = Limits::new(&rules, &learning, &school, until_age, vat);
    let mut columns = Columns::default();
    let outputs = Outputs::declare(&mut columns, &defs, &traits, &rules, until_age, &limits);
    let female_chance = gender.map_or(pawn_rules.generation.female_chance, f64::from);
    let genders = [(0, female_chance < 1.0), (1, female_chance > 0.0)];
    columns
        .limit_to(outputs.gender, genders.into_iter().filter_map(|(own, can)| can.then_some(own)));
    let childhood = Childhood {
        outputs,
        years: (0..=ADULT as usize).map(year).collect(),
        trait_effects: world.traits(&defs).1.iter().map(|def| learning.effect_of(def)).collect(),
        learning,
        skill_names: defs.skills.keys().cloned().collect(),
        work_types: defs.work_types.len(),
        female_chance,
        until_age,
        vat,
        choice_delay,
        traits,
        school,
        policy,
        rules,
    };
    let charts = ["tier.*", "traits", "passion.*", "skill.*"]
        .into_iter()
        .skip(if until_age < STAGES[1] { 3 } else { 0 });
    let charts = charts.map(|of| chart(of, None, None)).collect();
    Ok(Built::new(numbers.playing(childhood, &columns), columns, charts))
}
