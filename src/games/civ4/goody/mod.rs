//! `civ4.goody`: what a tribal village gives.

mod effects;
mod huts;
mod never;
mod odds;
mod refusal;
mod replay;
mod rules;
mod visit;

pub use never::why_never;
pub use rules::rules_of;
pub use visit::candidate_techs;

use super::code::{Code, KMOD_FILE, Lineage};
use super::faults::briefly;
use super::figures::{Civ4, names};
use super::install;
use crate::base::block::Columns;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::model::request::{
    FLAG, NONE, OFFERED_NAME, OFFERED_NAMES, OFFERED_WHOLE, Request, key, one_of, whole,
};
use crate::model::{Built, Definition, Inputs, chart};
use crate::random::{Decision, Tables};
use crate::scenario::RuleSet;
use huts::{Effect, Huts};
use odds::Odds;
use rules::Rules;
use visit::{DrawSource, Visit, eras_of_goodies};

pub const DEFINITION: Definition = Definition {
    name: "civ4.goody",
    label: "Goody huts",
    about: "What a tribal village (goody hut) gives in Civilization IV: Beyond the Sword",
    is_custom: false,
    samples_are: "huts",
    budget: 1_000_000_000,
    rule_sets: rules::RULE_SETS,
    request: &[
        key(
            "difficulty",
            r#""noble""#,
            &[OFFERED_NAME],
            "The finder's own difficulty, from settler to deity",
        ),
        key(
            "speed",
            "",
            &[OFFERED_NAME],
            "Game speed, which scales gold. By default normal, or a mod's nearest",
        ),
        key("turn", "30", &[whole(0, 100_000).per_sample()], "Turns played; the opening turn is 0"),
        key(
            "unit",
            r#""warrior""#,
            &[OFFERED_NAME, NONE],
            "The unit that enters the hut, or \"none\" for a border pop",
        ),
        key(
            "hp",
            "",
            &[OFFERED_WHOLE.per_sample()],
            "The unit's hit points. By default it is unhurt: 100",
        ),
        key("fully_promoted", "false", &[FLAG], "The unit has no promotion left to gain"),
        key(
            "cities",
            "2",
            &[whole(0, 10_000).per_sample()],
            "The player's cities; 0 also for a hut popped by founding the capital",
        ),
        key(
            "distance",
            "",
            &[whole(1, 100_000).per_sample(), NONE],
            "Tiles to the team's nearest city on this landmass, or \"none\". Needed when one \
             city makes it matter",
        ),
        key(
            "techs",
            r#""none""#,
            &[OFFERED_NAMES],
            "A list of the techs already known, starting techs included",
        ),
        key(
            "free_tiles",
            "8",
            &[whole(0, 8).per_sample()],
            "Neighbouring tiles that are land, passable and empty",
        ),
        key("multiplayer", "false", &[FLAG], "A network, hotseat or e-mail game"),
        key("no_barbarians", "false", &[FLAG], "The No Barbarians option"),
        key("one_city_challenge", "false", &[FLAG], "A human player in a One City Challenge"),
        key("list_shares", "false", &[FLAG], "Refuse no goody, as the tables on wikis do"),
        key(
            "generator",
            "",
            &[one_of(&["ideal", "sixteen_bits", "game"]), NONE],
            "\"ideal\" by default. \"game\" draws the outcome and gold from the game's own, and \
             \"sixteen_bits\" has only its unevenness",
        ),
        key(
            "era",
            "",
            &[OFFERED_NAME, NONE],
            "Under the caveman2cosmos rules, the player's era. By default ancient",
        ),
        key("at_sea", "false", &[FLAG], "Under the caveman2cosmos rules, a hut on water"),
        key(
            "researching",
            "true",
            &[FLAG],
            "Under the caveman2cosmos rules, a tech is being researched",
        ),
    ],
    controls: super::controls::GOODY,
    example: r#"[measures]
"Gold per hut" = "mean(gold)"

[[claim]]
says = "Low gold pays from 20 to 60"
measure = "range(gold | outcome == 'low_gold')"
is = "20 to 60"
"#,
    records: super::records,
    build,
};

fn build(inputs: &mut Inputs) -> Result<Built> {
    let install = install::adopted(inputs)?;
    let (figures, rules) =
        inputs.overrides.apply(install.figures(), Rules::preset(inputs.setup.rules()))?;

    let signs = signs_of_other_rules(&install.code, &figures, &rules, inputs.setup.rules());
    inputs.warnings.add_each(signs);
    if !install.code.unapplied_tags.is_empty() {
        inputs.assumptions.unverified(&format!(
            "Unverified: what the mod's own code does with {}. These are the odds without it.",
            briefly(&install.code.unapplied_tags)
        ));
    }
    let (_, visit, odds) = read(&mut inputs.request, &figures, &rules)?;

    let rolls = match visit.source {
        DrawSource::Ideal => {
            "Rolls are ideal. The game's own 16-bit generator shifts an outcome's chance by up \
             to about 0.003 percentage points."
        }
        DrawSource::SixteenBits => {
            "Draws from the list are as uneven as the game's, with each goody's entries \
             standing together. Other rolls are ideal."
        }
        DrawSource::Game => {
            "The outcome and the gold come from the game's generator in a random state, with \
             each goody's entries standing together. Other rolls are ideal."
        }
    };
    inputs.assumptions.extend([
        rolls.to_owned(),
        "Tiles revealed are counted away from the map's edges, and include tiles that were \
         known already."
            .to_owned(),
    ]);
    if matches!(visit.source, DrawSource::Game) {
        inputs.assumptions.unverified("Unverified: which roll for gold comes first.");
    }
    for (name, goody) in &figures.goodies {
        if [goody.gold_roll_1, goody.gold_roll_2].iter().any(|&bound| u16::try_from(bound).is_err())
        {
            inputs.warnings.add(format!(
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

    let with_last = |mut names: Names, last: &str| {
        names.push(last);
        names
    };
    let mut columns = Columns::default();
    let mut outcomes = with_last(names(&figures.goodies), "nothing");
    outcomes.is_ordered = true;
    let outcome = columns.category("outcome", "Outcome", outcomes);
    let (possible_outcomes, possible_techs) = odds.possible();
    columns.limit_to(outcome, possible_outcomes);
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
            "tech" => {
                let tech = columns.category(name, label, with_last(names(&figures.techs), "none"));
                columns.limit_to(tech, possible_techs.iter().copied());
                tech
            }
            _ => columns.whole(name, label, tables.bounds()),
        };
        effects.push(Effect { column, decision: Decision::named(name), tables });
    }

    let huts = Huts {
        uses_games_generator: visit.source == DrawSource::Game,
        axes: visit.axes.into_iter().filter(|axis| axis.input.expr().is_random()).collect(),
        outcome,
        outcome_tables: Tables::new(odds.outcome),
        outcomes: odds.outcomes,
        replay: odds.replay,
        effects,
    };
    let charts = vec![
        chart("outcome", None, None),
        chart("gold", Some("gold > 0"), Some("outcome")),
        chart("barbarians", Some("barbarians > 0"), Some("outcome")),
    ];
    Ok(Built::new(Box::new(huts), columns, charts))
}

/// A request's difficulty, its visit and the tables that follow from them.
fn read<'a>(
    request: &mut Request,
    figures: &'a Civ4,
    rules: &'a Rules,
) -> Result<(&'a str, Visit<'a>, Odds)> {
    request.offer_names(&["unit"], || names(&figures.units));
    request.offer_names(&["era"], || names(&eras_of_goodies(figures)));
    let difficulty = figures.read_difficulty(request)?;
    let speed = &figures.speeds[figures.read_speed(request)?];
    let visit = Visit::read(request, figures, rules)?;
    let (name, handicap) = figures.handicaps.get_index(difficulty).expect("it was found by name");
    let odds = Odds::new(figures, rules, &visit, (name, handicap), speed.growth_percent)?;
    Ok((name, visit, odds))
}

/// A warning, if the mod's files are those of a DLL whose rules are not the ones in use.
fn signs_of_other_rules(
    code: &Code,
    figures: &Civ4,
    rules: &Rules,
    set: RuleSet,
) -> Option<String> {
    match code.lineage(figures) {
        Lineage::Caveman2Cosmos if !rules.draw.checks_setting => Some(
            "The goodies have Caveman2Cosmos's fields, which these rules ignore, so the odds \
             are not those in play. Use the rule set `caveman2cosmos`."
                .to_owned(),
        ),
        Lineage::AdvCiv => Some(
            "The goodies use their fields as AdvCiv does, whose code gives them other meanings. \
             Only `list_shares = true` can be trusted."
                .to_owned(),
        ),
        Lineage::KMod if set == RuleSet::GAME => Some(format!(
            "{} has {KMOD_FILE}, so its code is probably not the game's. It was run under the \
             game's rules. For K-Mod and mods built on it there is the rule set `kmod`.",
            code.like_kmod.as_ref()?
        )),
        _ => None,
    }
}
