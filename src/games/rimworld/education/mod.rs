//! `rimworld.education`: pawns who teach each other as they talk, under the mod Pawn Education.

mod cast;
mod climb;
mod clock;
mod colony;
mod limits;
mod memory;
mod outputs;
mod prospects;
mod rules;

use super::learning::{Learning, MOST_LEVEL};
use super::pawn::records;
use super::world::World;
use crate::base::block::{Columns, Type, UNLIKELY};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::model::request::key;
use crate::model::rowwise::Numbers;
use crate::model::{Built, Definition, Inputs, chart};
use crate::scenario::RuleSet;
use cast::Cast;
use clock::Schedule;
use colony::Education;
use limits::Limits;
use outputs::Outputs;
use prospects::Plan;
use rules::Rules;

pub const DEFINITION: Definition = Definition {
    name: "rimworld.education",
    about: "Pawns who teach each other as they talk, in RimWorld with Pawn Education",
    samples_are: "runs",
    budget: 8_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key("days", "60", "How long a run lasts at most"),
        key("target_level", "", "A run ends when the student reaches this level"),
        key("most_lessons", "", "A run ends after this many lessons for the student"),
        key("skill", r#""shooting""#, "The skill that the columns follow"),
        key(
            "teacher_level",
            "14",
            "In that skill. In every other, the two have no level or passion",
        ),
        key("teacher_passion", r#""minor""#, "\"none\", \"minor\" or \"major\", which is burning"),
        key(
            "teacher_traits",
            r#""none""#,
            "A list. Those that matter change learning, memory, manners or mood",
        ),
        key("student_level", "0", "In that skill"),
        key("student_passion", r#""minor""#, "\"none\", \"minor\" or \"major\""),
        key("student_traits", r#""none""#, "A list"),
        key(
            "colony",
            "",
            "In place of those two: a number of generated colonists, or a list of pawns that starts with teacher and student",
        ),
        key("expansions", r#""all""#, "\"all\", \"none\", or a list"),
        key(
            "hold",
            "",
            "Whose levels stay as they are: \"teacher\" (the default without a colony), \"none\" or \"all\"",
        ),
        key("teacher_work_xp", "0", "Raw XP a day in the skill, from work"),
        key("student_work_xp", "0", "The same for the student"),
        key("hours", "16", "Hours a day awake and able to talk"),
        key(
            "social_hours",
            "0",
            "Further hours at parties or relaxing together, when pawns talk far more",
        ),
        key("quiet_hours", "0", "Further hours drafted, when they talk less"),
        key("company", "1", "The chance that someone is in range, each time that a pawn looks"),
        key(
            "compatibility",
            "",
            "Of every pair: 0.5 without a colony, and otherwise \"rolled\" from their ages",
        ),
        key("opinion", "0", "That each has of the others, which sets how often they are rude"),
        key("other_weight", "0", "Of romance and other interactions that compete with lessons"),
    ],
    example: r#"[measures]
"The student's level after a year" = "mean(student_level)"

[[claim]]
says = "With a minor passion, a gap of 10 levels gives 120 XP a lesson"
measure = "mean(student_xp | lessons_taken == 1)"
is = "120"
request = { student_level = 4, most_lessons = 1 }
"#,
    records,
    build,
};

fn build(inputs: &mut Inputs) -> Result<Built> {
    let world = World::load(inputs)?;
    let (defs, rules) =
        inputs.overrides.apply(&world.loaded.figures, Rules::preset(inputs.setup.rules()))?;
    if i32::from(rules.lesson.master_level.max(rules.lesson.master_levels)) > MOST_LEVEL {
        return Err(Error::new(
            "the mod caps `lesson.master_level` and `lesson.master_levels` at 20",
        ));
    }
    let (learning, mut numbers) = (Learning::new(&rules.skill)?, Numbers::default());
    let skills: Names = defs.skills.keys().map(|name| name.to_lowercase()).collect();
    let request = &mut inputs.request;
    let days = request.get("days").fixed(Type::Whole, Bounds::new(1, 100_000))?;
    let mut limit = |key, most: i32| {
        request.optional(key, |limit| limit.fixed(Type::Whole, Bounds::new(1, most)))
    };
    let (target_level, most_lessons) =
        (limit("target_level", MOST_LEVEL)?, limit("most_lessons", 1_000_000)?);
    let skill = request.get("skill").name("skill", &skills)?;
    let cast = Cast::read(inputs, &mut numbers, &world, &defs, &learning, (&skills, skill))?;

    let request = &mut inputs.request;
    let is_pair = request.given("colony").is_none_or(|colony| colony.as_str() == Some("none"));
    request.default_to("hold", if is_pair { "teacher" } else { "none" });
    request.default_to(
        "compatibility",
        if is_pair { 0.5.into() } else { serde_json::Value::from("rolled") },
    );
    let schedule = Schedule::read(request, &mut numbers, &rules.talk)?;
    let mut columns = Columns::default();
    let work_xp = [
        numbers.real(request, "teacher_work_xp", 0.0, 1e6)?,
        numbers.real(request, "student_work_xp", 0.0, 1e6)?,
    ];
    let held = request.get("hold").choice(&[("none", 0), ("teacher", 1), ("all", usize::MAX)])?;
    let social = skills.position("social");
    let plan = Plan {
        rules: &rules,
        learning: &learning,
        pawns: cast.outlines(&learning, skill),
        works: work_xp.map(|xp| xp.bounds.high > 0.0),
        turns: schedule.most_turns(days),
        lessons_each: schedule.most_turns(days),
        target_level: target_level.map(|level| level as i32),
        most_lessons,
        days,
        held,
        skill,
        social,
    };
    let outputs = Outputs::declare(&mut columns, &defs, &Limits::new(&plan));
    // The rules let a pawn speak at twenty times its usual rate, which would widen every mean's interval.
    let chance = UNLIKELY / (2 * plan.pawns.len()) as f64;
    let likely_plan = Plan {
        turns: schedule.likely_turns(days, 1.0, chance),
        lessons_each: schedule.likely_turns(days, plan.most_lesson_share(), chance),
        ..plan
    };
    let mut likely = Columns::default();
    Outputs::declare(&mut likely, &defs, &Limits::new(&likely_plan));
    columns.likely = likely.iter().map(|(_, column)| column.bounds).collect();
    let education = Education {
        held,
        compatibility: numbers.unless(
            request,
            "rolled",
            "compatibility",
            Type::Real,
            Bounds::new(-10, 10),
        )?,
        opinion: numbers.real(request, "opinion", -100.0, 100.0)?,
        other_weight: numbers.real(request, "other_weight", 0.0, 1e6)?,
        outputs,
        end: days as i64 * super::TICKS_A_DAY,
        target_level: target_level.map_or(i32::MAX, |level| level as i32),
        most_lessons: most_lessons.map_or(u32::MAX, |lessons| lessons as u32),
        social,
        skill_names: defs.skills.keys().cloned().collect(),
        work_xp,
        skill,
        schedule,
        cast,
        learning,
        rules,
    };

    inputs.data.game += ", and the mod Pawn Education";
    inputs
        .warnings
        .add_each(education.cast.why_no_lessons(skill, education.rules.lesson.least_gap));
    let unloaded = ["lesson.teacher_dividend", "lesson.student_burning"];
    inputs.warnings.add_each(unloaded.into_iter().filter(|path| inputs.overrides.changed.contains_key(*path)).map(|path| {
        format!("The mod writes `{path}` to its config file but never reads it back, so editing that file will not change it in play.")
    }));
    inputs.assume(&[
        "hours",
        "social_hours",
        "quiet_hours",
        "company",
        "hold",
        "teacher_work_xp",
        "student_work_xp",
        "opinion",
        "other_weight",
    ]);
    inputs.assumptions.push("Anyone is as likely to be in range as anyone else, and opinions from lessons do not make pawns less rude.".to_owned());
    if education.rules.lesson.topic_is_redrawn {
        inputs.assumptions.unverified("Unverified in play: that the lesson comes last in the game's list of interactions, which matters when several skills can be taught.");
    }
    let charts =
        ["student_level", "lessons_taken", "student_mean_mood"].map(|of| chart(of, None, None));
    Ok(Built::new(numbers.playing(education, &columns), columns, charts.into()))
}
