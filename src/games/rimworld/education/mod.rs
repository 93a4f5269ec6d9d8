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
use super::load::EXPANSIONS;
use super::pawn::records;
use super::world::World;
use crate::base::block::{Columns, UNLIKELY};
use crate::base::error::{Error, Result};
use crate::games::rimworld::labels;
use crate::model::request::{
    Form, NONE, OFFERED_NAME, OFFERED_NAMES, SHARE, any_of, key, one_of, real, whole,
};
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

const PASSION: Form = one_of(&["none", "minor", "major", "burning"]);

pub const DEFINITION: Definition = Definition {
    name: "rimworld.education",
    label: "Lessons between pawns",
    about: "Pawns who teach each other as they talk, in RimWorld with Pawn Education",
    is_custom: false,
    samples_are: "runs",
    budget: 8_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key("days", "60", &[whole(1, 100_000)], "How long a run lasts at most"),
        key(
            "target_level",
            "",
            &[whole(1, MOST_LEVEL), NONE],
            "A run ends when the student reaches this level",
        ),
        key(
            "most_lessons",
            "",
            &[whole(1, 1_000_000), NONE],
            "A run ends after this many lessons for the student",
        ),
        key("skill", r#""shooting""#, &[OFFERED_NAME], "The skill that the columns follow"),
        key(
            "teacher_level",
            "14",
            &[whole(0, MOST_LEVEL).per_sample()],
            "In that skill. In every other, the two have no level or passion",
        ),
        key(
            "teacher_passion",
            r#""minor""#,
            &[PASSION],
            "\"none\", \"minor\" or \"major\", which is burning",
        ),
        key(
            "teacher_traits",
            r#""none""#,
            &[OFFERED_NAMES],
            "A list. Those that matter change learning, memory, manners or mood",
        ),
        key("student_level", "0", &[whole(0, MOST_LEVEL).per_sample()], "In that skill"),
        key("student_passion", r#""minor""#, &[PASSION], "\"none\", \"minor\" or \"major\""),
        key("student_traits", r#""none""#, &[OFFERED_NAMES], "A list"),
        key(
            "colony",
            "",
            &[whole(2, 50), Form::Tables, NONE],
            "In place of those two: a number of generated colonists, or a list of pawns that \
             starts with teacher and student",
        ),
        key("expansions", r#""all""#, &[any_of(&EXPANSIONS)], "\"all\", \"none\", or a list"),
        key(
            "hold",
            "",
            &[one_of(&["none", "teacher", "all"])],
            "Whose levels stay as they are: \"teacher\" (the default without a colony), \
             \"none\" or \"all\"",
        ),
        key(
            "teacher_work_xp",
            "0",
            &[real(0.0, 1e6).per_sample()],
            "Raw XP a day in the skill, from work",
        ),
        key("student_work_xp", "0", &[real(0.0, 1e6).per_sample()], "The same for the student"),
        key("hours", "16", &[real(0.0, 24.0).per_sample()], "Hours a day awake and able to talk"),
        key(
            "social_hours",
            "0",
            &[real(0.0, 24.0).per_sample()],
            "Further hours at parties or relaxing together, when pawns talk far more",
        ),
        key(
            "quiet_hours",
            "0",
            &[real(0.0, 24.0).per_sample()],
            "Further hours drafted, when they talk less",
        ),
        key(
            "company",
            "1",
            &[SHARE.per_sample()],
            "The chance that someone is in range, each time that a pawn looks",
        ),
        key(
            "compatibility",
            "",
            &[real(-10.0, 10.0).per_sample(), Form::Word("rolled")],
            "Of every pair: 0.5 without a colony, and otherwise \"rolled\" from their ages",
        ),
        key(
            "opinion",
            "0",
            &[real(-100.0, 100.0).per_sample()],
            "That each has of the others, which sets how often they are rude",
        ),
        key(
            "other_weight",
            "0",
            &[real(0.0, 1e6).per_sample()],
            "Of romance and other interactions that compete with lessons",
        ),
    ],
    controls: super::controls::EDUCATION,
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
        return Err(Error::new(format!(
            "the mod caps `lesson.master_level` and `lesson.master_levels` at {MOST_LEVEL}"
        )));
    }
    let learning = Learning::new(&rules.skill)?;
    let mut numbers = Numbers::default();
    let skills = labels::skills(&defs);
    let request = &mut inputs.request;
    let days = request.get("days").number()?;
    let target_level = request.optional("target_level", |level| level.number())?;
    let most_lessons = request.optional("most_lessons", |lessons| lessons.number())?;
    request.offer_names(&["teacher_traits", "student_traits"], || world.traits(&defs).0);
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
    let work_xp =
        [numbers.read(request, "teacher_work_xp")?, numbers.read(request, "student_work_xp")?];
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
        compatibility: numbers.read_unless(request, "rolled", "compatibility")?,
        opinion: numbers.read(request, "opinion")?,
        other_weight: numbers.read(request, "other_weight")?,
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
    for path in ["lesson.teacher_dividend", "lesson.student_burning"] {
        if inputs.overrides.changed.contains_key(path) {
            inputs.warnings.add(format!(
                "The mod writes `{path}` to its config file but never reads it back, so editing \
                 that file will not change it in play."
            ));
        }
    }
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
    inputs.assumptions.push(
        "Anyone is as likely to be in range as anyone else, and opinions from lessons do \
         not make pawns less rude."
            .to_owned(),
    );
    if education.rules.lesson.topic_is_redrawn {
        inputs.assumptions.unverified(
            "Unverified in play: that the lesson comes last in the game's list of \
             interactions, which matters when several skills can be taught.",
        );
    }
    let charts =
        ["student_level", "lessons_taken", "student_mean_mood"].map(|of| chart(of, None, None));
    Ok(Built::new(numbers.playing(education, &columns), columns, charts.into()))
}
