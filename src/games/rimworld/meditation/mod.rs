//! `rimworld.meditation`: a psycaster's levels under Vanilla Psycasts Expanded.

mod bar;
mod focus;
mod grass;
mod model;
mod routine;
mod rules;
mod run;
mod talents;

use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::model::catalogue::NoFigures;
use crate::model::request::{
    NONE, OFFERED_NAME, OFFERED_NAMES, OFFERED_WHOLE, Request, SHARE, key, one_of, real, whole,
};
use crate::model::{Built, Definition, Inputs, chart};
use model::Psycaster;
use routine::Routine;
use rules::{Ladder, Rules};
use run::Course;

const MOST_DAYS: u32 = 100_000;

pub const DEFINITION: Definition = Definition {
    name: "rimworld.meditation",
    label: "Psycaster meditation",
    about: "How fast a psycaster levels by meditating, in RimWorld with Vanilla Psycasts Expanded",
    is_custom: false,
    samples_are: "runs",
    budget: 100_000_000,
    rule_sets: rules::RULE_SETS,
    request: &[
        key("start_level", "1", &[OFFERED_WHOLE], "The level at the start, with no XP in hand"),
        key(
            "target_level",
            "",
            &[OFFERED_WHOLE, NONE],
            "The run ends on reaching this level. 6, unless `days` is given",
        ),
        key(
            "days",
            "",
            &[whole(1, MOST_DAYS as i32), NONE],
            "The run ends after this many days, in place of a target level",
        ),
        key(
            "hours",
            "24",
            &[real(0.0, 24.0).per_day()],
            "Hours of meditation. Like those below, it may use `day` and draws: \"pick(4, 6, 8, \
             10)\"",
        ),
        key(
            "focus",
            r#""none""#,
            &[OFFERED_NAME, real(0.0, 5.0).per_day(), NONE],
            "The focus object, such as \"anima tree\", or its strength, such as 0.28",
        ),
        key(
            "companions",
            "0",
            &[whole(0, 1_000).per_day()],
            "Others who meditate nearby. They count because the pawn is taken to own the Group \
             focus",
        ),
        key("go_juice", "0", &[real(0.0, 1_000.0).per_day()], "Doses of go-juice a day"),
        key(
            "neuroformers",
            "0",
            &[whole(0, 300).per_day()],
            "Free levels: a number is used on day 1, and \"chance(1/60)\" gives each day's \
             arrivals",
        ),
        key(
            "upgrades",
            "0",
            &[whole(0, 1_000).per_day()],
            "Stat upgrades bought. They raise the gain only if `psyfocus.upgrades_raise_gain` \
             is set",
        ),
        key(
            "titles",
            "",
            &[whole(0, 300).per_day(), NONE],
            "Free levels from royal titles, given like those of `neuroformers`",
        ),
        key("lost_days", "", &[SHARE, NONE], "The chance that a day has no meditation at all"),
        key(
            "neighbours",
            "0",
            &[real(0.0, 1e4).per_day()],
            "Like objects near the focus; for a natural one, animus stones",
        ),
        key(
            "buildings",
            "0",
            &[real(0.0, 1e4).per_day()],
            "Artificial buildings near a natural focus",
        ),
        key("impressiveness", "30", &[real(0.0, 1e4).per_day()], "Of a throne's room"),
        key(
            "research_speed",
            "0.75",
            &[real(0.0, 10.0).per_day()],
            "Of a research bench: 1 for a hi-tech one, and 1.1 with a multi-analyzer",
        ),
        key(
            "archotech_items",
            "1",
            &[real(0.0, 1e4).per_day()],
            "Archotech things together, with the focus itself",
        ),
        key("archotech_value", "5000", &[real(0.0, 1e9).per_day()], "What each of them is worth"),
        key(
            "other_foci",
            "",
            &[OFFERED_NAMES],
            "A list of other usable objects beside the focus. Each new type adds its strength",
        ),
        key(
            "nearby_wealth",
            "",
            &[real(0.0, 1e12).per_day()],
            "The value within 6 cells, for a pawn that owns the Wealth focus",
        ),
        key(
            "colony_wealth",
            "100000",
            &[real(0.0, 1e12).per_day()],
            "What `nearby_wealth` is a share of",
        ),
        key(
            "schedule",
            r#""meditate""#,
            &[one_of(&["meditate", "anything"])],
            "On \"anything\" hours the pawn meditates only when below its target, and until full",
        ),
        key("target_psyfocus", "0.5", &[SHARE], "That target"),
        key(
            "spending",
            "0",
            &[SHARE.per_day()],
            "Psyfocus spent a day, as a share of the bar. Unless it is given, scheduled hours \
             ignore the bar",
        ),
        key(
            "grass",
            "",
            &[one_of(&["kept", "rituals"]), NONE],
            "At an anima tree: \"rituals\" turns grass into levels, and \"kept\" only counts it",
        ),
        key(
            "others_hours",
            "0",
            &[real(0.0, 2_400.0).per_day()],
            "Hours a day that other pawns meditate at that tree",
        ),
        key(
            "ritual_quality",
            "0.5",
            &[SHARE.per_day()],
            "It decides how much grass a ritual spares",
        ),
        key(
            "buy_foci",
            "",
            &[whole(0, 10), NONE],
            "The first talent points go to this many focus types",
        ),
        key("buy_paths", "", &[whole(0, 300), NONE], "The next go to this many paths"),
        key("buy_psycasts", "", &[whole(0, 300), NONE], "The next go to this many psycasts"),
        key(
            "spare_points",
            r#""kept""#,
            &[one_of(&["kept", "stats"])],
            "\"stats\" spends the rest on upgrades",
        ),
        key(
            "sensitivity",
            "",
            &[real(0.0, 100.0), NONE],
            "Psychic sensitivity before upgrades. By default 1",
        ),
        key("pain", "", &[SHARE, NONE], "From 0 to 1. It speeds the recovery of heat"),
    ],
    controls: super::controls::MEDITATION,
    example: r#"[measures]
"Calendar days" = "mean(days)"

[[claim]]
says = "Level 6 takes 17 days of meditation"
measure = "mean(meditation_days)"
is = "17"
expect = "refuted"
"#,
    records: Vec::new,
    build,
};

fn build(inputs: &mut Inputs) -> Result<Built> {
    let (_, rules) = inputs.overrides.apply(&NoFigures {}, Rules::preset(inputs.setup.rules()))?;
    let objects = || focus::OBJECTS.iter().map(|object| object.name).collect();
    inputs.request.offer_names(&["focus", "other_foci"], objects);
    let mut course = read_course(&mut inputs.request, Ladder::new(&rules)?)?;
    let routine = Routine::read(inputs, &rules, course.last_day)?;
    let has_goal = course.goal.is_finite();
    let limit = count(MOST_DAYS.into());
    course.has_bar = routine.bar.is_some();
    course.most_hours = routine.most_hours();

    inputs.read_no_files("RimWorld 1.6 with Vanilla Psycasts Expanded");
    inputs
        .assumptions
        .push("Meditation itself rolls nothing, so any spread comes from the request.".to_owned());
    let psyfocus = match (course.has_bar, rules.xp.when_full) {
        (true, _) => {
            "The bar starts at 75%. Each day has spending, then go-juice, then meditation, then \
             decay. Focus strengths are those of RimWorld 1.4."
        }
        (false, true) => {
            "The hours are scheduled, so the pawn keeps earning XP at full psyfocus. Focus \
             strengths are those of RimWorld 1.4."
        }
        (false, false) => {
            "The pawn spends enough psyfocus never to be full; `spending` changes that. Focus \
             strengths are those of RimWorld 1.4."
        }
    };
    inputs.assumptions.push(psyfocus.to_owned());
    inputs.assume(&[
        "hours",
        "lost_days",
        "focus",
        "companions",
        "go_juice",
        "neuroformers",
        "titles",
        "spending",
        "grass",
        "spare_points",
    ]);
    if routine.has_idle_upgrades() {
        inputs.warnings.add(
            "Under these rules `upgrades` do not speed up levelling. Set \
             `psyfocus.upgrades_raise_gain = true` for the mod's option."
                .to_owned(),
        );
    }

    let (psycaster, columns) = Psycaster::new(course, routine)?.ok_or_else(|| {
        let message = format!(
            "this run can never end: it is short of `target_level` after the limit of {limit} days"
        );
        inputs
            .request
            .error("hours", message)
            .help("give it more `hours`, or ask for a number of `days` instead")
    })?;
    if psycaster.highest_level() >= 33.0 {
        inputs.assumptions.unverified(
            "Unverified: past level 33 the costs depend, by a few XP, on the game using \
             32-bit floats.",
        );
    }
    let shown = if has_goal { "days" } else { "level" };
    let mut by_then = chart(shown, None, None);
    by_then.style.cumulative = true;
    let built = Built::new(Box::new(psycaster), columns, vec![chart(shown, None, None), by_then]);
    Ok(built
        .with_failure_text(&format!("were still short of the target at the limit of {limit} days")))
}

fn read_course(request: &mut Request, ladder: Ladder) -> Result<Course> {
    request.offer_range(&["start_level", "target_level"], Bounds::new(1, ladder.cap()));
    let above_cap = |error: Error| {
        error.help(format!("the level cap is {}, and `level.cap` sets it", ladder.cap()))
    };
    let start = request.get("start_level").number().map_err(above_cap)? as i32;
    let days = request.optional("days", |days| days.number())?;
    if days.is_none() {
        request.default_to("target_level", 6);
    }
    let target = request.optional("target_level", |level| level.number().map_err(above_cap))?;
    let (goal, last_day) = match (target.map(|level| level as i32), days) {
        (Some(target), None) if target > start => (ladder.start_of(target), MOST_DAYS),
        (Some(target), None) => {
            return Err(request.error(
                "target_level",
                format!("`target_level` is {target}, but must be above `start_level`"),
            ));
        }
        (None, Some(days)) => (f64::INFINITY, days as u32),
        _ => {
            let error = request.error("days", "give either `target_level` or `days`");
            return Err(error.help("\"none\" takes back one that the scenario gives"));
        }
    };
    Ok(Course {
        start: ladder.start_of(start),
        ladder,
        goal,
        last_day,
        has_bar: false,
        most_hours: 24.0,
    })
}
