//! `civ4.research`: what a tech costs, and how many turns it takes. It rolls nothing.

use super::figures::{
    BASE_RESEARCH, Civ4, KNOWN_BONUS, PREREQUISITE_BONUS, Reference, TEAM_COST, names,
};
use super::install;
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::model::figure::figures;
use crate::model::request::{Request, key};
use crate::model::rowwise::{Number, Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::scenario::RuleSet;

pub const DEFINITION: Definition = Definition {
    name: "civ4.research",
    about: "What a tech costs in Civilization IV: Beyond the Sword, and the turns that it takes",
    samples_are: "runs",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key("tech", r#""bronze_working""#, "The tech, or a list to research in order"),
        key(
            "techs",
            r#""needed""#,
            "Those already known. By default, just enough to start on each",
        ),
        key("beakers", "10", "The empire's research a turn, before any bonus"),
        key("teams", "7", "Living teams, with your own and without the barbarians"),
        key("known_by", "0", "Teams that you have met and that know the tech"),
        key("overflow", "0", "Beakers stored from the last tech"),
        key("difficulty", r#""noble""#, "From settler to deity"),
        key("world", r#""standard""#, "The size of the map"),
        key("speed", "", "Game speed. By default normal, or a mod's nearest"),
        key("era", "", "The era in which the game started. By default the first"),
        key("team_size", "1", "Players on your team"),
    ],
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
    Rules {
        research: Switches,
    }

    Switches {
        /// Or else to the nearest percent.
        known_bonus_rounds_down: bool,
        has_overflow: bool,
    }
}

/// Each is about the last tech, but for the last two.
const COLUMNS: [(&str, &str); 6] = [
    ("cost", "Cost in beakers"),
    ("modifier", "Research rate, in percent"),
    ("beakers_per_turn", "Beakers a turn, with bonuses"),
    ("overflow_left", "Beakers stored for the next tech"),
    ("total_cost", "Cost of all the techs"),
    ("turns", "Turns"),
];

struct Research {
    /// Each tech's name, cost, and bonus from its arrows.
    queue: Vec<(String, f64, f64)>,
    base_rate: f64,
    known_bonus: f64,
    switches: Switches,
    /// Beakers, teams, those that know the tech, and overflow.
    numbers: [Number; 4],
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let loaded = install::figures_for(inputs)?;
    let switches = Switches {
        known_bonus_rounds_down: inputs.setup.rules() == RuleSet::Game,
        has_overflow: true,
    };
    let (figures, rules) = inputs.overrides.apply(&loaded.figures, Rules { research: switches })?;
    let (request, mut numbers) = (&mut inputs.request, Numbers::default());
    let queue = read_queue(request, &figures)?;
    let research = Research {
        queue,
        base_rate: figures.define(BASE_RESEARCH, 0, 1_000_000)?.into(),
        known_bonus: figures.define(KNOWN_BONUS, 0, 10_000)?.into(),
        switches: rules.research,
        numbers: [
            numbers.whole(request, "beakers", 0, 1_000_000)?,
            numbers.whole(request, "teams", 1, 1_000)?,
            numbers.whole(request, "known_by", 0, 999)?,
            numbers.whole(request, "overflow", 0, 1_000_000)?,
        ],
    };
    let [beakers, teams, known_by, overflow] = research.numbers.map(|number| number.bounds);
    if known_by.high >= teams.low {
        return Err(
            request.error("known_by", "`known_by` must be below `teams`, which counts your own")
        );
    } else if beakers.low + research.base_rate == 0.0 {
        return Err(request.error("beakers", "with no beakers at all, research never ends"));
    }

    let slowest = research.outcome([beakers.low, teams.high, known_by.low, overflow.low], |_| ());
    let fastest = research.outcome([beakers.high, teams.low, known_by.high, overflow.high], |_| ());
    let is_fixed = [beakers, teams, known_by, overflow].iter().all(|bounds| bounds.width() == 0.0);
    let mut columns = Columns::default();
    for (index, (name, label)) in COLUMNS.into_iter().enumerate() {
        // Rounding can make more beakers leave less overflow, so these two get no help from the ends.
        let bounds = match name {
            "overflow_left" if !is_fixed => Bounds::new(
                0,
                overflow.high + research.queue.len() as f64 * (beakers.high + research.base_rate),
            ),
            "turns" if !is_fixed => Bounds::new(
                1,
                research
                    .queue
                    .iter()
                    .map(|(_, cost, _)| (cost / (beakers.low + research.base_rate)).ceil())
                    .sum::<f64>(),
            ),
            _ => Bounds::around([slowest[index], fastest[index]]),
        };
        columns.add(name, label, Type::Whole, bounds);
    }
    inputs.assume(&["beakers", "teams", "known_by"]);
    inputs.assumptions.push("Research rolls nothing. You have a city, and your beakers and those who know each tech stay the same throughout.".to_owned());
    Ok(Built::new(numbers.playing(research, &columns), columns, vec![chart("turns", None, None)]))
}

fn read_queue(request: &mut Request, figures: &Civ4) -> Result<Vec<(String, f64, f64)>> {
    if figures.worlds.is_empty() || figures.eras.is_empty() {
        return Err(Error::new(
            "the game's files have no CIV4WorldInfo.xml or no CIV4EraInfos.xml",
        ));
    }
    let techs = names(&figures.techs);
    let wanted = request.get("tech").names("tech", &techs)?;
    let given = request.unless("needed", "techs", |known| known.names("tech", &techs))?;
    request.default_to("speed", figures.usual_speed());
    request.default_to("era", figures.eras.keys().next().cloned());
    let percents = [
        figures.handicaps
            [request.get("difficulty").name("difficulty", &names(&figures.handicaps))?]
        .research_percent,
        figures.worlds[request.get("world").name("world size", &names(&figures.worlds))?]
            .research_percent,
        figures.speeds[request.get("speed").name("speed", &names(&figures.speeds))?]
            .research_percent,
        figures.eras[request.get("era").name("era", &names(&figures.eras))?].research_percent,
        100 + figures.define(TEAM_COST, 0, 10_000)?
            * (request.get("team_size").fixed(Type::Whole, Bounds::new(1, 100))? as i32 - 1),
    ];
    let per_arrow = f64::from(figures.define(PREREQUISITE_BONUS, 0, 10_000)?);

    let (mut known, mut queue) = (given.clone().unwrap_or_default(), Vec::new());
    for index in wanted {
        let ((owner, tech), name) =
            (figures.techs.get_index(index).expect("it was found by name"), &techs.shown()[index]);
        let find = |needed: &Reference| needed.find(&figures.techs, owner).transpose();
        if given.is_none() {
            let arrow =
                tech.needs_one_of.iter().find_map(find).filter(|_| {
                    figures.approach(index, &known).is_ok_and(|(_, arrows)| arrows == 0)
                });
            known.extend(
                tech.needs_all_of
                    .iter()
                    .filter_map(find)
                    .chain(arrow)
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        let arrows = match figures.approach(index, &known)? {
            _ if known.contains(&index) => {
                return Err(request.error("tech", format!("`{name}` is known already by then")));
            }
            _ if tech.is_disabled => {
                return Err(request.error("tech", format!("`{name}` is disabled")));
            }
            (false, _) => {
                return Err(request.error(
                    "techs",
                    format!(
                        "`{name}` cannot be researched: its prerequisites are not among `techs`"
                    ),
                ));
            }
            (true, arrows) => arrows,
        };
        let cost = percents.iter().fold(f64::from(tech.cost), |cost, &percent| {
            (cost * f64::from(percent.max(0)) / 100.0).floor()
        });
        queue.push((name.clone(), cost.max(1.0), per_arrow * arrows as f64));
        known.push(index);
    }
    if queue.is_empty() {
        Err(request.error("tech", "`tech` names nothing to research"))
    } else {
        Ok(queue)
    }
}

impl Research {
    /// In the order of [`COLUMNS`].
    fn outcome(
        &self,
        [beakers, teams, known_by, mut stored]: [f64; 4],
        mut tell: impl FnMut(std::fmt::Arguments),
    ) -> [f64; 6] {
        let known = self.known_bonus * known_by / teams;
        let known =
            if self.switches.known_bonus_rounds_down { known.floor() } else { known.round() };
        self.queue.iter().fold([0.0; 6], |[.., total_cost, total_turns], (name, cost, arrows)| {
            let modifier = 100.0 + known + arrows;
            let [rate, head_start] = [beakers + self.base_rate, stored].map(|beakers| (beakers * modifier / 100.0).floor());
            let turns = ((cost - head_start) / rate).ceil().max(1.0);
            stored = if self.switches.has_overflow { ((head_start + turns * rate - cost) * 100.0 / modifier).floor() } else { 0.0 };
            tell(format_args!("{name} costs {cost}. At {modifier}% that is {rate} a turn, and {head_start} from overflow: {turns} turns, with {stored} stored."));
            [*cost, modifier, rate, stored, total_cost + cost, total_turns + turns]
        })
    }
}

impl Simulation for Research {
    type Memory = ();

    fn play(&self, sample: &mut Sample, (): &mut ()) {
        let values = self.outcome(self.numbers.map(|number| sample.get(number)), |line| {
            sample.note(|| line.to_string())
        });
        (0..).map(ColumnId).zip(values).for_each(|(column, value)| sample.put(column, value));
    }
}
