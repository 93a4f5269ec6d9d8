//! `civ4.goody`: what a tribal village gives.

mod effects;
mod odds;
mod rules;
mod visit;

use super::figures::{ATTEMPTS, Civ4, Goody, HIT_POINTS, names};
use super::install;
use crate::block::{Block, Buffer, ColumnId, Columns};
use crate::error::Result;
use crate::expr::{Binary, Evaluator, Expr, Recipe};
use crate::games::request::key;
use crate::games::{Built, Definition, Generator, Inputs, Model, builtin, chart};
use crate::random::{BlockId, Decision, Tables};
use crate::scenario::RuleSet;
use crate::simd::{update, update_with, update_with_two};
use crate::source::Text;
use odds::Odds;
use rules::Rules;
use visit::{Axis, Visit};

pub const DEFINITION: Definition = Definition {
    name: "civ4.goody",
    about: "What a tribal village (goody hut) gives in Civilization IV: Beyond the Sword",
    samples_are: "huts",
    budget: 1_000_000_000,
    rule_sets: &[RuleSet::Game, RuleSet::Documented, RuleSet::KMod, RuleSet::Caveman2Cosmos],
    request: &[
        key("difficulty", r#""noble""#, "The finder's own difficulty, from settler to deity"),
        key("speed", "", "Game speed, which scales gold. By default normal, or a mod's nearest"),
        key("turn", "30", "Turns played; the opening turn is 0"),
        key("unit", r#""warrior""#, "The unit that enters the hut, or \"none\" for a border pop"),
        key("hp", "", "The unit's hit points. By default it is unhurt: 100"),
        key("fully_promoted", "false", "The unit has no promotion left to gain"),
        key("cities", "2", "The player's cities; 0 also for a hut popped by founding the capital"),
        key(
            "distance",
            "",
            "Tiles to the team's nearest city on this landmass, or \"none\". Needed when one city makes it matter",
        ),
        key("techs", r#""none""#, "A list of the techs already known, starting techs included"),
        key("free_tiles", "8", "Neighbouring tiles that are land, passable and empty"),
        key("multiplayer", "false", "A network, hotseat or e-mail game"),
        key("no_barbarians", "false", "The No Barbarians option"),
        key("one_city_challenge", "false", "A human player in a One City Challenge"),
        key("list_shares", "false", "Refuse no goody, as the tables on wikis do"),
        key("era", "", "Under the caveman2cosmos rules, the player's era. By default ancient"),
        key("at_sea", "false", "Under the caveman2cosmos rules, a hut on water"),
        key("researching", "true", "Under the caveman2cosmos rules, a tech is being researched"),
    ],
    example: r#"[measures]
"Gold per hut" = "mean(gold)"

[[claim]]
says = "Low gold pays from 20 to 60"
measure = "range(gold | outcome == 'low_gold')"
is = "20 to 60"
"#,

    records,
    build,
};

fn records() -> Vec<(String, Vec<String>)> {
    let prefixes = ["GOODY", "HANDICAP", "GAMESPEED", "TECH", "UNITCLASS", "UNIT"];
    let record = |(prefix, blank)| (format!("{prefix}_*"), builtin::field_paths(blank));
    let records = prefixes
        .into_iter()
        .zip(builtin::blank_records(&Civ4::default()).into_values())
        .map(record);
    records.chain([ATTEMPTS, HIT_POINTS].map(|define| (define.to_owned(), Vec::new()))).collect()
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let loaded = install::figures_for(inputs)?;
    let (figures, rules) =
        inputs.overrides.apply(&loaded.figures, Rules::preset(inputs.setup.rules()))?;

    let signs =
        signs_of_other_rules(&figures, &rules).or_else(|| install::signs_of_kmod(inputs.setup));
    inputs.warnings.extend(signs);

    let request = &mut inputs.request;
    request.default_to("speed", figures.usual_speed());
    let difficulty = request.get("difficulty").name("difficulty", &names(&figures.handicaps))?;
    let speed = request.get("speed").name("speed", &names(&figures.speeds))?;
    let visit = Visit::read(request, &figures, &rules)?;
    let (difficulty, handicap) =
        figures.handicaps.get_index(difficulty).expect("it was found by name");
    let odds = Odds::new(
        &figures,
        &rules,
        &visit,
        (difficulty, handicap),
        figures.speeds[speed].growth_percent,
    )?;

    inputs.assumptions.extend([
        "Rolls are ideal. The game's own 16-bit generator shifts an outcome's chance by up to about 0.003 percentage points.".to_owned(),
        "Tiles revealed are counted away from the map's edges, and include tiles that were known already.".to_owned(),
    ]);
    for (name, goody) in &figures.goodies {
        if [goody.gold_roll_1, goody.gold_roll_2].iter().any(|&bound| u16::try_from(bound).is_err())
        {
            inputs.warnings.push(format!(
                "{name} has a gold roll outside 0 to 65,535. It wraps around, as in the game."
            ));
        }
    }
    if visit.list_shares {
        inputs.assumptions.push(
            "No goody is refused, so these are shares of the list and not the odds in play."
                .to_owned(),
        );
    }
    inputs.assumptions.extend(visit.assumption());

    let with_last = |mut names: crate::names::Names, last: &str| {
        names.push(last);
        names
    };
    let mut columns = Columns::default();
    let outcome =
        columns.category("outcome", "Outcome", with_last(names(&figures.goodies), "nothing"));
    let mut effects = Vec::new();
    for (name, label, tables) in [
        ("gold", "Gold", odds.gold),
        ("barbarians", "Barbarians", odds.barbarians),
        ("tech", "Tech", odds.tech),
        ("xp", "Experience gained", odds.xp),
        ("tiles_revealed", "Tiles revealed", odds.tiles_revealed),
        ("attempts", "Draws from the goody list", odds.attempts),
    ] {
        let tables = Tables::new(tables);
        let column = match name {
            "tech" => columns.category(name, label, with_last(names(&figures.techs), "none")),
            _ => columns.whole(name, label, tables.bounds()),
        };
        effects.push(Effect { column, decision: Decision::named(name), tables });
    }

    let axes = visit.axes.into_iter().filter(|axis| axis.input.expr().is_random()).collect();
    Ok(Built {
        model: Box::new(Huts {
            axes,
            outcome,
            outcome_tables: Tables::new(odds.outcome),
            outcomes: odds.outcomes,
            effects,
        }),
        columns,
        charts: vec![
            chart("outcome", None, None),
            chart("gold", Some("gold > 0"), Some("outcome")),
            chart("barbarians", Some("barbarians > 0"), Some("outcome")),
        ],
        mishap: Text::standalone("the model", ""),
    })
}

/// Fields that are filled in a way that only another DLL makes sense of.
fn signs_of_other_rules(figures: &Civ4, rules: &Rules) -> Option<String> {
    let any = |is_sign: &dyn Fn(&Goody) -> bool| figures.goodies.values().any(is_sign);
    if any(&|goody| goody.era.is_some() || goody.is_naval || goody.research != 0) {
        return (!rules.draw.checks_setting).then(|| {
            "The goodies have Caveman2Cosmos's fields, which these rules ignore, so the odds are not those in play. Use the rule set `caveman2cosmos`.".to_owned()
        });
    }
    any(&|goody| goody.barbarian_percent > 0 && !goody.barbarian_class.is_some()).then(|| {
        "The goodies use their fields as AdvCiv does, whose code gives them other meanings. Only `list_shares = true` can be trusted.".to_owned()
    })
}

struct Huts {
    /// The request's numbers that are drawn. Together they pick a hut's situation.
    axes: Vec<Axis>,
    outcome: ColumnId,
    outcome_tables: Tables,
    outcomes: usize,
    effects: Vec<Effect>,
}

/// A column that is rolled once the outcome is known.
struct Effect {
    column: ColumnId,
    decision: Decision,
    /// One for each outcome, or for each situation and outcome.
    tables: Tables,
}

impl Model for Huts {
    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(HutGenerator {
            huts: self,
            evaluator: Evaluator::default(),
            numbers: Buffer::default(),
            words: Buffer::default(),
            situations: Buffer::default(),
            outcomes: Buffer::default(),
            cases: Buffer::default(),
        })
    }

    fn recipe(&self) -> Option<Recipe> {
        let mut recipe = Recipe::default();
        let combined = |first: Expr, choices: usize, second: Expr| {
            first
                .combined(Binary::Multiply, Expr::number(choices as f64))
                .combined(Binary::Add, second)
        };
        let situation =
            self.axes.iter().fold(Expr::number(0.0), |situation, Axis { input, steps, .. }| {
                let number = input.checked_in(&mut recipe);
                let is_past = |&step: &i32| {
                    number.clone().combined(Binary::AtLeast, Expr::number(step.into()))
                };
                let step = steps[1..]
                    .iter()
                    .map(is_past)
                    .fold(Expr::number(0.0), |sum, past| sum.combined(Binary::Add, past));
                combined(situation, steps.len(), step)
            });
        let text = Text::standalone("the model", DEFINITION.name);
        let situation = recipe.hidden("the request", text.with(situation));
        let outcome = Expr::from_tables(situation.clone(), &self.outcome_tables);
        let outcome = recipe.add(self.outcome, "`outcome`", text.with(outcome));
        for Effect { column, tables, .. } in &self.effects {
            let case = match tables.len() == self.outcomes {
                true => outcome.clone(),
                false => combined(situation.clone(), self.outcomes, outcome.clone()),
            };
            recipe.add(*column, "an effect", text.with(Expr::from_tables(case, tables)));
        }
        Some(recipe)
    }
}

struct HutGenerator<'a> {
    huts: &'a Huts,
    evaluator: Evaluator,
    numbers: Buffer<f64>,
    words: Buffer<u64>,
    situations: Buffer<i32>,
    outcomes: Buffer<i32>,
    /// Situation and outcome in one number.
    cases: Buffer<i32>,
}

impl Generator for HutGenerator<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        const OUTCOME: Decision = Decision::named("outcome");
        let huts = self.huts;

        update(&mut self.situations, |_| 0);
        for Axis { input, steps, .. } in &huts.axes {
            input.fill(&mut self.evaluator, id, 0, &mut self.numbers)?;
            let choices = steps.len() as i32;
            update(&mut self.situations, move |situation| situation * choices);
            for &step in &steps[1..] {
                update_with(&mut self.situations, &self.numbers, move |situation, x| {
                    situation + i32::from(x >= step.into())
                });
            }
        }

        id.key(OUTCOME, 0).fill(&mut self.words);
        huts.outcome_tables.pick_all(&self.situations, &self.words, &mut self.outcomes);
        block.put_whole(huts.outcome, self.outcomes.iter().copied());
        let outcomes = huts.outcomes as i32;
        update_with_two(
            &mut self.cases,
            &self.situations,
            &self.outcomes,
            move |_, situation, outcome| situation * outcomes + outcome,
        );

        for Effect { column, decision, tables } in &huts.effects {
            if let Some(out) = block.whole(*column) {
                id.key(*decision, 0).fill(&mut self.words);
                tables.pick_all(
                    if tables.len() == huts.outcomes { &self.outcomes } else { &self.cases },
                    &self.words,
                    out,
                );
            }
        }
        Ok(())
    }
}
