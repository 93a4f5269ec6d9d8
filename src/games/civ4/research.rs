//! `civ4.research`: what a tech costs, and how many turns it takes. It rolls nothing.
//!
//! This is the smallest model, and it has every part that a larger one has:
//!
//! - [`DEFINITION`] declares its name and its request keys.
//! - [`Rules`] holds what lives in the game's code, for `[set]` and the rule sets to change.
//! - [`build`] loads the figures, reads the request and declares the columns, once for each run.
//! - [`Simulation::play`] fills the columns of one sample.

use std::fmt;

use super::figures::{
    BASE_RESEARCH, Civ4, KNOWN_BONUS, PREREQUISITE_BONUS, Reference, TEAM_COST, Tech, names,
};
use super::install;
use super::usual::spelling;
use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::model::figure::figures;
use crate::model::request::{Form, OFFERED_NAME, OFFERED_NAMES, Request, key, whole};
use crate::model::rowwise::{Number, Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::scenario::RuleSet;

const BEAKERS: Form = whole(0, 1_000_000).per_sample();

pub const DEFINITION: Definition = Definition {
    name: "civ4.research",
    label: "Research",
    about: "What a tech costs in Civilization IV: Beyond the Sword, and the turns that it takes",
    is_custom: false,
    samples_are: "runs",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key(
            "tech",
            r#""bronze_working""#,
            &[OFFERED_NAMES],
            "The tech, or a list to research in order",
        ),
        key(
            "techs",
            r#""needed""#,
            &[OFFERED_NAMES, Form::Word("needed")],
            "Those already known. By default, just enough to start on each",
        ),
        key("beakers", "10", &[BEAKERS], "The empire's research a turn, before any bonus"),
        key(
            "teams",
            "7",
            &[whole(1, 1_000).per_sample()],
            "Living teams, with your own and without the barbarians",
        ),
        key(
            "known_by",
            "0",
            &[whole(0, 999).per_sample()],
            "Teams that you have met and that know the tech",
        ),
        key("overflow", "0", &[BEAKERS], "Beakers stored from the last tech"),
        key("difficulty", r#""noble""#, &[OFFERED_NAME], "From settler to deity"),
        key("world", r#""standard""#, &[OFFERED_NAME], "The size of the map"),
        key("speed", "", &[OFFERED_NAME], "Game speed. By default normal, or a mod's nearest"),
        key("era", "", &[OFFERED_NAME], "The era in which the game started. By default the first"),
        key("team_size", "1", &[whole(1, 100)], "Players on your team"),
    ],
    controls: super::controls::RESEARCH,
    example: r#"[measures]
"Turns" = "mean(turns)"

[[claim]]
says = "10 beakers make 13 with one arrow, when 1 of 7 teams knows the tech"
measure = "mean(beakers_per_turn)"
is = "13"
request.known_by = 1
"#,
    records: super::records,
    build,
};

figures! {
    /// A field's path here is its path under `[set]`, as in `research.has_overflow`.
    Rules {
        research: Switches,
    }

    Switches {
        /// The bonus from teams that know the tech is rounded down, and not to the nearest percent.
        known_bonus_rounds_down: bool,
        /// Beakers beyond a tech's cost go to the next tech.
        has_overflow: bool,
    }
}

impl Rules {
    fn preset(set: RuleSet) -> Self {
        let known_bonus_rounds_down = set != RuleSet::DOCUMENTED;
        Self { research: Switches { known_bonus_rounds_down, has_overflow: true } }
    }
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let install = install::adopted(inputs)?;
    let preset = Rules::preset(inputs.setup.rules());
    let (figures, rules) = inputs.overrides.apply(install.figures(), preset)?;

    let request = &mut inputs.request;
    let research = Research {
        queue: read_queue(request, &figures)?,
        free_beakers: figures.define(BASE_RESEARCH, 0, 1_000_000)?.into(),
        full_known_bonus: figures.define(KNOWN_BONUS, 0, 10_000)?.into(),
        switches: rules.research,
    };
    let mut numbers = Numbers::default();
    let empire = Empire {
        beakers: numbers.read(request, "beakers")?,
        teams: numbers.read(request, "teams")?,
        known_by: numbers.read(request, "known_by")?,
        overflow: numbers.read(request, "overflow")?,
    };
    if empire.known_by.bounds.high >= empire.teams.bounds.low {
        let message = "`known_by` must be below `teams`, which counts your own";
        return Err(request.error("known_by", message));
    }
    if empire.beakers.bounds.low + research.free_beakers == 0.0 {
        return Err(request.error("beakers", "with no beakers at all, research never ends"));
    }

    inputs.assume(&["beakers", "teams", "known_by"]);
    inputs.assumptions.push(
        "Research rolls nothing. You have a city, and your beakers and those who know each tech \
         stay the same throughout."
            .to_owned(),
    );

    let bounds = research.bounds(empire.map(|number| number.bounds));
    let mut columns = Columns::default();
    let outputs = Outcome {
        cost: columns.whole("cost", "Cost in beakers", bounds.cost),
        modifier: columns.whole("modifier", "Research rate, in percent", bounds.modifier),
        rate: columns.whole("beakers_per_turn", "Beakers a turn, with bonuses", bounds.rate),
        stored: columns.whole("overflow_left", "Beakers stored for the next tech", bounds.stored),
        total_cost: columns.whole("total_cost", "Cost of all the techs", bounds.total_cost),
        turns: columns.whole("turns", "Turns", bounds.turns),
    };
    let model = numbers.playing(ResearchModel { research, empire, outputs }, &columns);
    Ok(Built::new(model, columns, vec![chart("turns", None, None)]))
}

/// Reads which techs are researched, and works out what each costs in this game.
fn read_queue(request: &mut Request, figures: &Civ4) -> Result<Vec<QueuedTech>> {
    if figures.worlds.is_empty() || figures.eras.is_empty() {
        return Err(Error::new(
            "the game's files have no CIV4WorldInfo.xml or no CIV4EraInfos.xml",
        ));
    }
    let techs = names(&figures.techs);
    request.offer_names(&["techs"], || techs.clone());
    if let Some(usual) = figures.usual_tech() {
        request.replace_default("tech", spelling(&figures.techs, usual));
    }
    let wanted = request.get("tech").names("tech", &techs)?;
    let given = request.unless("needed", "techs", |known| known.names("tech", &techs))?;
    let percents = read_cost_percents(request, figures)?;
    let bonus_per_arrow = f64::from(figures.define(PREREQUISITE_BONUS, 0, 10_000)?);
    if wanted.is_empty() {
        return Err(request.error("tech", "`tech` names nothing to research"));
    }

    let knows_what_is_needed = given.is_none();
    let mut known = given.unwrap_or_default();
    let mut queue = Vec::new();
    for index in wanted {
        let tech = &figures.techs[index];
        let name = &techs.shown()[index];
        if knows_what_is_needed {
            known.extend(prerequisites(figures, index, &known)?);
        }
        let (is_open, arrows) = figures.approach(index, &known)?;
        if known.contains(&index) {
            return Err(request.error("tech", format!("`{name}` is known already by then")));
        } else if tech.is_disabled {
            return Err(request.error("tech", format!("`{name}` is disabled")));
        } else if !is_open {
            let message =
                format!("`{name}` cannot be researched: its prerequisites are not among `techs`");
            return Err(request.error("techs", message));
        }
        let arrow_bonus = bonus_per_arrow * arrows as f64;
        queue.push(QueuedTech { name: name.clone(), cost: cost_of(tech, &percents), arrow_bonus });
        known.push(index);
    }
    Ok(queue)
}

/// The game rounds down after each percentage, so their order matters.
pub fn cost_of(tech: &Tech, percents: &[i32]) -> f64 {
    let scale = |cost: f64, &percent: &i32| (cost * f64::from(percent.max(0)) / 100.0).floor();
    percents.iter().fold(f64::from(tech.cost), scale).max(1.0)
}

/// The percentages that scale every tech's cost, in the order in which the game applies them.
fn percents(figures: &Civ4, [difficulty, world, speed, era]: [usize; 4]) -> Vec<i32> {
    vec![
        figures.handicaps[difficulty].research_percent,
        figures.worlds[world].research_percent,
        figures.speeds[speed].research_percent,
        figures.eras[era].research_percent,
    ]
}

/// Those of a request that says nothing.
pub fn usual_percents(of: &Civ4) -> Option<Vec<i32>> {
    Some(percents(
        of,
        [of.usual_difficulty()?, of.usual_world()?, of.usual_speed()?, of.usual_era()?],
    ))
}

fn read_cost_percents(request: &mut Request, figures: &Civ4) -> Result<Vec<i32>> {
    let settings = [
        figures.read_difficulty(request)?,
        figures.read_world(request)?,
        figures.read_speed(request)?,
        figures.read_era(request)?,
    ];
    let percent_per_teammate = figures.define(TEAM_COST, 0, 10_000)?;
    let teammates = request.get("team_size").number()? as i32 - 1;
    Ok([percents(figures, settings), vec![100 + percent_per_teammate * teammates]].concat())
}

/// Just enough to start on a tech: all that it needs, and its first arrow if it has none yet.
fn prerequisites(figures: &Civ4, index: usize, known: &[usize]) -> Result<Vec<usize>> {
    let (owner, tech) = figures.techs.get_index(index).expect("it was found by name");
    let find = |needed: &Reference| needed.find(&figures.techs, owner).transpose();
    let (_, arrows) = figures.approach(index, known)?;
    let first_arrow = tech.needs_one_of.iter().find_map(find).filter(|_| arrows == 0);
    tech.needs_all_of.iter().filter_map(find).chain(first_arrow).collect()
}

/// What is the same in every sample.
struct Research {
    queue: Vec<QueuedTech>,
    /// The beakers that every empire gets each turn, on top of its own.
    free_beakers: f64,
    /// The bonus, in percent, if every team knew the tech.
    full_known_bonus: f64,
    switches: Switches,
}

struct QueuedTech {
    name: String,
    cost: f64,
    /// The bonus, in percent, from the known techs whose arrows lead to this one.
    arrow_bonus: f64,
}

/// The numbers of the request that may differ between samples: as handles, bounds or values.
#[derive(Clone, Copy)]
struct Empire<T> {
    beakers: T,
    teams: T,
    known_by: T,
    overflow: T,
}

impl<T> Empire<T> {
    fn map<U>(self, each: impl Fn(T) -> U) -> Empire<U> {
        Empire {
            beakers: each(self.beakers),
            teams: each(self.teams),
            known_by: each(self.known_by),
            overflow: each(self.overflow),
        }
    }
}

/// What a sample gives: as columns, bounds or values. The first four are those of the last tech.
#[derive(Default)]
struct Outcome<T> {
    cost: T,
    modifier: T,
    rate: T,
    stored: T,
    total_cost: T,
    turns: T,
}

impl Research {
    /// Researches each tech in turn. `tell` gets a line about each, for `explain`.
    fn outcome(&self, empire: Empire<f64>, mut tell: impl FnMut(fmt::Arguments)) -> Outcome<f64> {
        let Switches { known_bonus_rounds_down, has_overflow } = self.switches;
        let unrounded = self.full_known_bonus * empire.known_by / empire.teams;
        let known_bonus =
            if known_bonus_rounds_down { unrounded.floor() } else { unrounded.round() };

        let mut so_far = Outcome { stored: empire.overflow, ..Outcome::default() };
        for &QueuedTech { ref name, cost, arrow_bonus } in &self.queue {
            let modifier = 100.0 + known_bonus + arrow_bonus;
            let with_bonuses = |beakers: f64| (beakers * modifier / 100.0).floor();
            let rate = with_bonuses(empire.beakers + self.free_beakers);
            let head_start = with_bonuses(so_far.stored);
            let turns = ((cost - head_start) / rate).ceil().max(1.0);
            let surplus = head_start + turns * rate - cost;
            // The surplus is stored without this tech's bonuses, and gains those of the next.
            let stored = if has_overflow { (surplus * 100.0 / modifier).floor() } else { 0.0 };
            tell(format_args!(
                "{name} costs {cost}. At {modifier}% that is {rate} a turn, and {head_start} from \
                 overflow: {turns} turns, with {stored} stored."
            ));
            let total_cost = so_far.total_cost + cost;
            so_far =
                Outcome { cost, modifier, rate, stored, total_cost, turns: so_far.turns + turns };
        }
        so_far
    }

    /// Bounds that no sample passes. The guarantees of means rest on them, so they may be wide but
    /// must never be too narrow.
    fn bounds(&self, empire: Empire<Bounds>) -> Outcome<Bounds> {
        let Empire { beakers, teams, known_by, overflow } = empire;
        // More teams dilute the bonus, and more of anything else helps.
        let slow = Empire { teams: teams.high, ..empire.map(|bounds| bounds.low) };
        let fast = Empire { teams: teams.low, ..empire.map(|bounds| bounds.high) };
        let [slow, fast] = [slow, fast].map(|empire| self.outcome(empire, |_| ()));
        let mut bounds = Outcome {
            cost: Bounds::around([slow.cost, fast.cost]),
            modifier: Bounds::around([slow.modifier, fast.modifier]),
            rate: Bounds::around([slow.rate, fast.rate]),
            stored: Bounds::around([slow.stored, fast.stored]),
            total_cost: Bounds::around([slow.total_cost, fast.total_cost]),
            turns: Bounds::around([slow.turns, fast.turns]),
        };
        // Rounding can make more beakers leave less overflow, so the two ends do not bound these two.
        if [beakers, teams, known_by, overflow].iter().any(|bounds| bounds.width() > 0.0) {
            let rate = beakers.map(|beakers| beakers + self.free_beakers);
            let most_turns: f64 = self.queue.iter().map(|tech| (tech.cost / rate.low).ceil()).sum();
            bounds.stored = Bounds::new(0, overflow.high + self.queue.len() as f64 * rate.high);
            bounds.turns = Bounds::new(1, most_turns);
        }
        bounds
    }
}

struct ResearchModel {
    research: Research,
    empire: Empire<Number>,
    outputs: Outcome<ColumnId>,
}

impl Simulation for ResearchModel {
    type Memory = ();

    fn play(&self, sample: &mut Sample, (): &mut ()) {
        let empire = self.empire.map(|number| sample.get(number));
        let outcome = self.research.outcome(empire, |line| sample.note(|| line.to_string()));
        sample.put(self.outputs.cost, outcome.cost);
        sample.put(self.outputs.modifier, outcome.modifier);
        sample.put(self.outputs.rate, outcome.rate);
        sample.put(self.outputs.stored, outcome.stored);
        sample.put(self.outputs.total_cost, outcome.total_cost);
        sample.put(self.outputs.turns, outcome.turns);
    }
}
