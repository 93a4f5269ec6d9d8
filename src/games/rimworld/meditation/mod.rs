//! `rimworld.meditation`: a psycaster's levels under Vanilla Psycasts Expanded.

mod routine;
mod rules;
mod run;

use crate::block::{BLOCK, Block, ColumnId, Columns, Type};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::Evaluator;
use crate::games::catalogue::NoFigures;
use crate::games::request::{Request, key};
use crate::games::{Built, Definition, Generator, Inputs, Model, chart};
use crate::number::count;
use crate::random::BlockId;
use routine::{Dice, Drawn, Extremes, Routine};
use rules::{Ladder, Rules};
use run::{Course, Runs, XP_SLACK};

const MOST_DAYS: u32 = 100_000;

pub const DEFINITION: Definition = Definition {
    name: "rimworld.meditation",
    about: "How fast a psycaster levels by meditating, in RimWorld with Vanilla Psycasts Expanded",
    samples_are: "runs",
    budget: 100_000_000,
    rule_sets: crate::scenario::RuleSet::USUAL,
    request: &[
        key("start_level", "1", "The level at the start, with no XP in hand"),
        key("target_level", "", "The run ends on reaching this level. 6, unless `days` is given"),
        key("days", "", "The run ends after this many days, in place of a target level"),
        key(
            "hours",
            "24",
            "Hours of meditation. Like those below, it may use `day` and draws: \"pick(4, 6, 8, 10)\"",
        ),
        key(
            "focus",
            r#""none""#,
            "The focus object, such as \"anima tree\", or its strength, such as 0.28",
        ),
        key(
            "companions",
            "0",
            "Others who meditate nearby. They count because the pawn is taken to own the Group focus",
        ),
        key("go_juice", "0", "Doses of go-juice a day"),
        key(
            "neuroformers",
            "0",
            "Free levels: a number is used on day 1, and \"chance(1/60)\" gives each day's arrivals",
        ),
        key(
            "upgrades",
            "0",
            "Stat upgrades bought. They raise the gain only if `psyfocus.upgrades_raise_gain` is set",
        ),
    ],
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

/// Each column's name, label and type, in the order of [`Psycaster::outcome`].
const COLUMNS: [(&str, &str, Type); 5] = [
    ("days", "Calendar days", Type::Whole),
    ("meditation_days", "Days of meditation, at 24 hours each", Type::Real),
    ("level", "Level at the end", Type::Whole),
    ("total_xp", "XP earned", Type::Real),
    ("xp_to_next", "XP short of the next level", Type::Real),
];

fn build(inputs: &mut Inputs) -> Result<Built> {
    let (_, rules) = inputs.overrides.apply(&NoFigures {}, Rules::preset(inputs.setup.rules()))?;
    let course = read_course(&mut inputs.request, Ladder::new(&rules)?)?;
    let routine = Routine::read(&mut inputs.request, &rules, course.last_day)?;
    let mut psycaster = Psycaster { course, routine, bounds: [Bounds::ANY; 5] };
    psycaster.bounds = psycaster.find_bounds()?.ok_or_else(|| {
        let message = format!(
            "this run can never end: it is short of `target_level` after the limit of {} days",
            count(MOST_DAYS.into())
        );
        inputs
            .request
            .error("hours", message)
            .help("give it more `hours`, or ask for a number of `days` instead")
    })?;

    inputs.data.game = "RimWorld 1.6 with Vanilla Psycasts Expanded".to_owned();
    inputs
        .assumptions
        .push("Meditation itself rolls nothing, so any spread comes from the request.".to_owned());
    inputs.assumptions.push("The hours are scheduled, so the pawn keeps earning XP at full psyfocus. Focus strengths are those of RimWorld 1.4.".to_owned());
    if psycaster.bounds[2].high >= 33.0 {
        inputs.assumptions.push("Unverified: past level 33 the costs depend, by a few XP, on the game using 32-bit floats.".to_owned());
    }
    if psycaster.routine.has_idle_upgrades() {
        inputs.warnings.push("Under these rules `upgrades` do not speed up levelling. Set `psyfocus.upgrades_raise_gain = true` for the mod's option.".to_owned());
    }
    if inputs.setup.game.is_some() || !inputs.setup.mods.is_empty() {
        inputs.warnings.push(
            "No game or mod folder was read: this model's figures live in code, not in files."
                .to_owned(),
        );
    }

    let mut columns = Columns::default();
    for ((name, label, ty), bounds) in COLUMNS.into_iter().zip(psycaster.bounds) {
        columns.add(name, label, ty, bounds);
    }
    let shown = if psycaster.course.goal.is_finite() { "days" } else { "level" };
    let mut by_then = chart(shown, None, None);
    by_then.style.cumulative = true;
    Ok(Built {
        model: Box::new(psycaster),
        columns,
        charts: vec![chart(shown, None, None), by_then],
        mishap: crate::source::Text::standalone(
            "the model",
            &format!(
                "were still short of the target at the limit of {} days",
                count(MOST_DAYS.into())
            ),
        ),
    })
}

fn read_course(request: &mut Request, ladder: Ladder) -> Result<Course> {
    let levels = Bounds::new(1, ladder.cap());
    let above_cap = |error: crate::error::Error| {
        error.help(format!("the level cap is {}, and `level.cap` sets it", ladder.cap()))
    };
    let start = request.get("start_level").fixed(Type::Whole, levels).map_err(above_cap)? as i32;
    let days =
        request.optional("days", |days| days.fixed(Type::Whole, Bounds::new(1, MOST_DAYS)))?;
    if days.is_none() {
        request.default_to("target_level", 6);
    }
    let target = request
        .optional("target_level", |level| level.fixed(Type::Whole, levels).map_err(above_cap))?;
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
    Ok(Course { start: ladder.start_of(start), ladder, goal, last_day })
}

struct Psycaster {
    course: Course,
    routine: Routine,
    bounds: [Bounds; 5],
}

impl Psycaster {
    fn simulate(&self, dice: &mut impl Dice, runs: &mut Runs) -> Result<()> {
        let mut spare = vec![0.0; runs.xp.len()];
        runs.simulate(&self.course, |day, today| self.routine.plan(dice, day, today, &mut spare))
    }

    /// One of the [`COLUMNS`] for a finished run.
    fn outcome(&self, column: usize, runs: &Runs, run: usize) -> f64 {
        // Adding thirds leaves noise in the last digits, which would put 15.5 outside "16".
        let tidy = |value: f64| (value * 1e8).round() / 1e8;
        let ladder = &self.course.ladder;
        let xp = runs.xp[run].min(ladder.start_of(ladder.cap()));
        let level = || ladder.level_at(xp + XP_SLACK);
        match column {
            0 => runs.days[run],
            1 => tidy(runs.hours[run] / 24.0),
            2 => level().into(),
            3 => tidy(xp - self.course.start - runs.gifted[run]),
            _ => tidy(ladder.start_of(level() + 1) - xp).max(0.0),
        }
    }

    /// Each column's bounds, or `None` if no run can reach the goal.
    fn find_bounds(&self) -> Result<Option<[Bounds; 5]>> {
        let Self { course, routine, .. } = self;
        if !routine.is_random() {
            let mut only = Runs::new(1);
            self.simulate(&mut Drawn(&mut Evaluator::default(), BlockId::default()), &mut only)?;
            let exact =
                std::array::from_fn(|column| Bounds::exactly(self.outcome(column, &only, 0)));
            return Ok((!only.is_capped(course, 0)).then_some(exact));
        }

        let ladder = &course.ladder;
        let levels = ladder.level_at(course.start)..=ladder.cap();
        let costs: Vec<f64> = ladder.costs(1..=ladder.cap() - 1).collect();
        let mut days = Bounds::new(1, course.last_day);
        let mut level = Bounds::new(*levels.start(), *levels.end());
        let mut earned = Bounds::new(0, ladder.start_of(ladder.cap()) - course.start);
        // With falling costs, an early free level could leave a run behind one that had none.
        if routine.is_monotone() && (costs.is_sorted() || !routine.has_neuroformers()) {
            let mut ends = Runs::new(2);
            self.simulate(&mut Extremes, &mut ends)?;
            if ends.is_capped(course, 1) {
                return Ok(None);
            }
            let between =
                |column| Bounds::around([0, 1].map(|run| self.outcome(column, &ends, run)));
            (days, level) = (between(0), between(2));
            earned = if routine.has_neuroformers() { earned } else { between(3) };
        }
        let meditated = Bounds::new(0, days.high * routine.most_hours() / 24.0);
        let short = Bounds::around(ladder.costs(level.low as i32..=level.high as i32).chain([0.0]));
        Ok(Some([days, meditated, level, earned, short]))
    }
}

impl Model for Psycaster {
    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(RunGenerator {
            psycaster: self,
            evaluator: Evaluator::default(),
            runs: Runs::new(BLOCK),
        })
    }
}

struct RunGenerator<'a> {
    psycaster: &'a Psycaster,
    evaluator: Evaluator,
    runs: Runs,
}

impl Generator for RunGenerator<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let Self { psycaster, evaluator, runs } = self;
        if psycaster.routine.is_random() {
            psycaster.simulate(&mut Drawn(evaluator, id), runs)?;
            block.capped.extend((0..BLOCK).filter(|&run| runs.is_capped(&psycaster.course, run)));
        }
        for (column, bounds) in psycaster.bounds.iter().enumerate() {
            let value = |run| {
                bounds
                    .only_value()
                    .unwrap_or_else(|| bounds.clamp(psycaster.outcome(column, runs, run)))
            };
            block.put_whole(ColumnId(column), (0..BLOCK).map(|run| value(run) as i32));
            block.put_real(ColumnId(column), (0..BLOCK).map(value));
        }
        Ok(())
    }
}
