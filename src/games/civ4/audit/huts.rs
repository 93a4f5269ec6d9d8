//! The difficulties whose huts a mod can have changed.

use indexmap::{IndexMap, IndexSet};

use super::label;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::games::civ4::GOODY;
use crate::games::civ4::code::Lineage;
use crate::games::civ4::faults::briefly;
use crate::games::civ4::figures::{ATTEMPTS, Civ4, Goody, HIT_POINTS};
use crate::games::civ4::goody::{self, candidate_techs};
use crate::games::civ4::install::Install;
use crate::games::civ4::usual::spelling;
use crate::model::GameLoader;
use crate::model::audit::{Member, Probe, Sides, Survey};
use crate::scenario::{RuleSet, Setting, Setup};

/// The columns that say what a hut is worth. Any other follows the outcome one for one.
const AMOUNTS: [&str; 2] = ["gold", "barbarians"];
const FINDER: &str = "UNIT_WARRIOR";

pub fn add_probes(
    survey: &mut Survey,
    before: &Install,
    after: &Install,
    sides: &Sides,
    loader: &GameLoader,
) -> Result<()> {
    let lineages = [before, after].map(|side| side.code.lineage(side.figures()));
    let (old, new) = (before.figures(), after.figures());
    let shares_only = lineages.contains(&Lineage::AdvCiv);
    let rules = goody::rules_of(lineages[1]);
    let rules = rules.as_ref().map(RuleSet::word);
    let draws_otherwise = lineages[0] != lineages[1] && lineages.contains(&Lineage::Caveman2Cosmos);

    let mut order: Vec<usize> = (0..new.handicaps.len()).collect();
    order.sort_by_key(|&index| Some(index) != new.usual_difficulty());
    let mut failures: IndexMap<String, Vec<String>> = IndexMap::new();
    for index in order {
        let (name, _) = new.handicaps.get_index(index).expect("it is a position in the file");
        let mut touched = Touched::of_list(old, new, name);
        let is_new = !old.handicaps.contains_key(name);
        if !shares_only && !is_new {
            touched.add_rest(old, new, name);
        }
        if draws_otherwise {
            touched.note(name, "outcome");
        }
        if touched.defs.is_empty() {
            continue;
        }
        let mut request = vec![format!("difficulty={}", spelling(&new.handicaps, index))];
        request.extend(shares_only.then(|| "list_shares=true".to_owned()));
        let tried = try_request(&sides.after, rules, &request, loader).and_then(|()| {
            if is_new { Ok(()) } else { try_request(&sides.before, None, &request, loader) }
        });
        match tried {
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => failures.entry(error.message().to_owned()).or_default().push(label(name)),
            Ok(()) => {
                request.extend(rules.map(|rules| format!("rules={rules}")));
                let is_effect = |column: &&str| !shares_only && !touched.causes.contains(column);
                survey.probes.push(Probe {
                    model: &crate::games::civ4::GOODY,
                    request,
                    earlier_request: None,
                    audience: vec![Member {
                        group: label(name),
                        group_def: Some(name.clone()),
                        def: None,
                    }],
                    effects: ["outcome"].into_iter().chain(AMOUNTS).filter(is_effect).collect(),
                    defs: touched.defs.into_iter().collect(),
                    causes: touched.causes.into_iter().collect(),
                    is_new,
                    is_exact: true,
                    if_failing: None,
                });
            }
        }
    }
    for (cause, difficulties) in failures {
        let difficulties = briefly(&difficulties);
        survey
            .unchecked
            .push(format!("The huts of {difficulties} could not be measured: {cause}."));
    }
    survey.unchecked.extend(limits(old, new, lineages[1], shares_only, !survey.probes.is_empty()));
    survey.unmodelled.extend(other_units(old, new));
    Ok(())
}

fn try_request(
    side: &Setup,
    rules: Option<&str>,
    request: &[String],
    loader: &GameLoader,
) -> Result<()> {
    let request = request.iter().map(|setting| Setting::parse(&Text::argument(setting)));
    let changes = Setup {
        rules: rules.map(Text::argument),
        request: request.collect::<Result<_>>()?,
        ..Setup::default()
    };
    GOODY.prepare(&side.under(&changes), loader).map(drop)
}

/// The records that differ for one difficulty's huts, and the columns that they act on.
#[derive(Default)]
struct Touched {
    defs: IndexSet<String>,
    causes: IndexSet<&'static str>,
}

impl Touched {
    fn note(&mut self, def: &str, column: &'static str) {
        self.defs.insert(def.to_owned());
        self.causes.insert(column);
    }

    fn of_list(old: &Civ4, new: &Civ4, difficulty: &str) -> Self {
        let mut touched = Self::default();
        let list = &new.handicaps[difficulty].goodies;
        let old_list = old.handicaps.get(difficulty).map(|own| &own.goodies);
        if old_list != Some(list) {
            touched.note(difficulty, "outcome");
            for goody in list.keys().chain(old_list.into_iter().flat_map(IndexMap::keys)) {
                if list.get(goody) != old_list.and_then(|list| list.get(goody)) {
                    touched.note(goody, "outcome");
                }
            }
        }
        touched
    }

    fn add_rest(&mut self, old: &Civ4, new: &Civ4, difficulty: &str) {
        let listed = new.handicaps[difficulty].goodies.keys();
        for (name, goody) in listed.filter_map(|name| new.goodies.get_key_value(name)) {
            if let Some(earlier) = old.goodies.get(name) {
                self.add_fields(name, earlier, goody);
            }
            if goody.gives_tech {
                for tech in first_hut_techs(old).symmetric_difference(&first_hut_techs(new)) {
                    self.note(tech, "tech");
                }
            }
            for class in [&goody.unit_class, &goody.barbarian_class].map(|class| class.name()) {
                let has_unit =
                    |side: &Civ4| Some(side.unit_classes.get(class)?.default_unit.is_some());
                if has_unit(old).zip(has_unit(new)).is_some_and(|(had, has)| had != has) {
                    self.note(class, "outcome");
                }
            }
        }
        for define in [ATTEMPTS, HIT_POINTS] {
            if old.defines.get(define) != new.defines.get(define) {
                self.note(define, "outcome");
            }
        }
        let finder = |side: &Civ4| {
            let unit = side.units.get(FINDER);
            unit.map_or((true, false), |unit| {
                (unit.combat_class.is_some(), unit.avoids_bad_goodies)
            })
        };
        if finder(old) != finder(new) {
            self.note(FINDER, "outcome");
        }
        if let (Some((_, was)), Some((speed, is))) = (usual_growth(old), usual_growth(new))
            && was != is
        {
            self.note(speed, "gold");
        }
    }

    fn add_fields(&mut self, name: &str, old: &Goody, new: &Goody) {
        let gold = |own: &Goody| (own.gold, own.gold_roll_1, own.gold_roll_2);
        let map = |own: &Goody| (own.map_range, own.map_percent);
        let barbarians = |own: &Goody| {
            (own.barbarian_class.is_some(), own.barbarian_percent, own.least_barbarians)
        };
        let conditions = |own: &Goody| {
            let flags =
                [own.gives_tech, own.is_bad, own.is_naval, own.experience > 0, own.research != 0];
            (flags, own.damage_needed, own.unit_class.clone(), own.era.clone())
        };
        for (column, differs) in [
            ("outcome", conditions(old) != conditions(new)),
            ("gold", gold(old) != gold(new)),
            ("tiles_revealed", map(old) != map(new)),
            ("xp", old.experience != new.experience),
            ("tech", old.gives_tech != new.gives_tech),
            ("barbarians", barbarians(old) != barbarians(new)),
        ] {
            if differs {
                self.note(name, column);
            }
        }
    }
}

/// The techs that a hut can give to a player who knows none.
fn first_hut_techs(figures: &Civ4) -> IndexSet<&String> {
    let candidates = candidate_techs(figures, &[]).unwrap_or_default();
    candidates.into_iter().filter_map(|index| Some(figures.techs.get_index(index)?.0)).collect()
}

fn usual_growth(figures: &Civ4) -> Option<(&String, i32)> {
    let (name, speed) = figures.speeds.get_index(figures.usual_speed()?)?;
    Some((name, speed.growth_percent))
}

/// What the probes leave open.
fn limits(
    old: &Civ4,
    new: &Civ4,
    lineage: Lineage,
    shares_only: bool,
    has_probes: bool,
) -> Vec<String> {
    let mut limits = Vec::new();
    if shares_only {
        limits.push(
            "The goodies use their fields as AdvCiv does, whose code gives them other meanings. So only \
             their shares of each list were compared, and not the odds or the rewards in play."
                .to_owned(),
        );
        return limits;
    }
    let measured = if has_probes { "measured" } else { "compared" };
    limits.push(format!(
        "Huts were {measured} for an unhurt Warrior on turn 30 of a single-player game, with two cities \
         and no techs. Other finders and turns refuse other goodies."
    ));
    if let (Some((was, _)), Some((is, _))) = (usual_growth(old), usual_growth(new))
        && was != is
    {
        limits.push(format!(
            "The speed is {} before the change, and {} after it.",
            label(was),
            label(is)
        ));
    }
    if let Some(rules) = goody::rules_of(lineage).filter(|_| has_probes) {
        let rules = rules.word();
        let scope = match lineage {
            Lineage::Caveman2Cosmos => " That was on land, and in the first era only.",
            _ => "",
        };
        limits.push(format!(
            "The mod's huts were run under the rule set `{rules}`, which fits its files.{scope}"
        ));
    }
    limits
}

/// No column says which unit a hut gives or releases.
fn other_units(old: &Civ4, new: &Civ4) -> Option<String> {
    let mut changes = Vec::new();
    for (name, goody) in &new.goodies {
        let Some(earlier) = old.goodies.get(name) else { continue };
        let pairs = [
            (&earlier.unit_class, &goody.unit_class),
            (&earlier.barbarian_class, &goody.barbarian_class),
        ];
        for (was, is) in
            pairs.into_iter().filter(|(was, is)| was != is && was.is_some() && is.is_some())
        {
            changes.push(format!("{name} ({} for {})", is.name(), was.name()));
        }
    }
    (!changes.is_empty()).then(|| format!("Other classes of unit come from {}.", briefly(&changes)))
}
