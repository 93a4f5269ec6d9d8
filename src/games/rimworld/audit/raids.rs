//! The raids that a mod changes, and those that it leaves empty.

use itertools::Itertools;

use super::generation::blamed;
use super::meetings::{group_names, has_biotech};
use super::side::Side;
use super::topics::Topic;
use super::touched::Touched;
use super::unarmed::in_percent;
use crate::base::number::count;
use crate::games::rimworld::RAID;
use crate::games::rimworld::pawn::diagnosis::setting;
use crate::games::rimworld::raid::roster::{Conditions, Maker, NOISE, Recruit, Roster, Rules};
use crate::model::audit::{Member, Probe};
use crate::model::problem::{Cost, Problem, ProblemKind};

/// A faction is sampled at the first of these points at which its raids can differ.
const USUAL_POINTS: [u32; 6] = [1_000, 3_000, 10_000, 500, 200, 100];
/// The least and the most points that the storyteller gives.
const ALL_POINTS: std::ops::RangeInclusive<u32> = 35..=10_000;
/// It raises the points to the cheapest pawn's cost times this.
const LEAST_OVER_CHEAPEST: f64 = 1.05;

/// One faction's raids on one side.
struct Raids<'a> {
    side: &'a Side,
    roster: Roster,
    cheapest: f64,
}

impl<'a> Raids<'a> {
    fn of(side: &'a Side, faction: &str) -> Option<Self> {
        side.defs().factions.get(faction).filter(|own| own.can_raid() && !own.is_player)?;
        let conditions = Conditions { has_xenotypes: has_biotech(side.reading()), years: 0.0 };
        let roster = Roster::new(side.defs(), faction, conditions, &Rules::of_game().raid);
        let cheapest = roster.options().map(|own| own.cost).reduce(f64::min).unwrap_or(0.0);
        Some(Self { side, roster, cheapest })
    }

    fn names(&self, option: &Recruit) -> [Option<&'a str>; 2] {
        let defs = self.side.defs();
        let xenotype =
            option.xenotype.and_then(|own| defs.xenotypes.get_index(own)).map(|own| own.0);
        [defs.kinds.get_index(option.kind).map(|own| own.0), xenotype]
            .map(|own| own.map(String::as_str))
    }

    /// All that a raid of these points rests on.
    fn likeness(&self, points: f64) -> String {
        let limit = self.roster.limit(points) + NOISE;
        let makers = self.roster.makers.iter().zip(self.roster.weights(points));
        let of_option = |own: &Recruit| {
            let Recruit { weight, cost, most, is_leader, needs_handler, .. } = own;
            format!("{:?}", (self.names(own), weight, cost, most, is_leader, needs_handler))
        };
        let of_maker = |(maker, weight): (&Maker, f64)| {
            format!(
                "{weight} {}",
                maker.options.iter().filter(|own| own.power <= limit).map(of_option).join("")
            )
        };
        makers.filter(|(_, weight)| *weight > 0.0).map(of_maker).join("\n")
    }

    /// The points after the storyteller has raised those that buy nobody.
    fn raised(&self, points: u32) -> f64 {
        f64::from(points).max(LEAST_OVER_CHEAPEST * self.cheapest)
    }

    fn chance_empty(&self, points: u32) -> f64 {
        self.roster.chance_empty(self.raised(points))
    }
}

/// The defs that differ among those that a faction's raids come from.
fn changed_defs<'a>(
    touched: &Touched,
    faction: &'a str,
    sides: [Option<&Raids<'a>>; 2],
) -> Vec<&'a str> {
    let matters = |field: &str| {
        Topic::of(field) == Topic::Raid
            || ["xenotypeSet", "useFactionXenotypes", "factionLeader", "race", "humanlikeFaction"]
                .contains(&field)
    };
    let options = sides
        .into_iter()
        .flatten()
        .flat_map(|own| own.roster.options().map(|option| own.names(option)));
    let named =
        options.flat_map(|[kind, xenotype]| [("PawnKindDef", kind), ("XenotypeDef", xenotype)]);
    let all = [("FactionDef", Some(faction))].into_iter().chain(named);
    all.filter_map(|(table, name)| name.filter(|name| touched.differs(table, name, matters)))
        .unique()
        .collect()
}

pub fn probes(before: &Side, after: &Side) -> Vec<Probe> {
    let touched = Touched::new(before, after);
    let names = group_names(after.reading());
    let probe = |faction: &String| {
        let (was, is) = (Raids::of(before, faction), Raids::of(after, faction)?);
        let differs = |&points: &u32| {
            was.as_ref().is_none_or(|was| was.likeness(points.into()) != is.likeness(points.into()))
        };
        let points =
            USUAL_POINTS.into_iter().find(differs).filter(|_| is.roster.endless().is_none())?;
        let group =
            format!("{}, in a raid of {} points", names[faction.as_str()], count(points.into()));
        Some(Probe {
            model: &RAID,
            request: vec![setting("faction", faction), format!("points={points}")],
            earlier_request: None,
            audience: vec![Member { group, group_def: Some(faction.clone()), def: None }],
            defs: changed_defs(&touched, faction, [was.as_ref(), Some(&is)])
                .into_iter()
                .map(str::to_owned)
                .collect(),
            causes: vec!["size", "kind", "xenotype", "has_leader", "is_empty"],
            effects: Vec::new(),
            is_new: was.is_none(),
            is_exact: false,
            if_failing: None,
        })
    };
    after.defs().factions.keys().filter_map(probe).collect()
}

pub fn problems(without: &Side, after: &Side, mods: &[String]) -> Vec<Problem> {
    let touched = Touched::new(without, after);
    let problem = |faction: &String| {
        let was = Raids::of(without, faction);
        let Some(is) = Raids::of(after, faction) else {
            let message = "It no longer has a group maker for Combat, so it never raids.";
            let problem = Problem::warning(ProblemKind::EmptyRaid, message).about(faction);
            let problem = problem.fix("Give it one, unless that is meant.");
            return was.map(|_| blamed(problem, touched.cause(&[faction]), mods));
        };
        let suspects = changed_defs(&touched, faction, [was.as_ref(), Some(&is)]);
        if suspects.is_empty() || !is.roster.lacking.is_empty() {
            return None;
        } else if let Some(free) = is.roster.endless() {
            let (def, field) = free.cause_of_no_cost(after.defs());
            let message = format!(
                "It costs no points, so a raid of {faction} that can buy it is never full."
            );
            let problem =
                Problem::error(ProblemKind::Generation, Cost::Nothing, message).about(def);
            let problem = problem.about(faction).fix(format!("Give it a <{field}> above 0."));
            let is_new = was.is_none_or(|was| was.roster.endless().is_none());
            return is_new
                .then(|| blamed(problem, touched.cause(&[&[def], &suspects[..]].concat()), mods));
        }
        Some(blamed(emptiness(was.as_ref(), &is)?.about(faction), touched.cause(&suspects), mods))
    };
    after.defs().factions.keys().filter_map(problem).collect()
}

/// The problem, if at some whole number of points more raids are empty than were.
fn emptiness(was: Option<&Raids>, is: &Raids) -> Option<Problem> {
    let chances = |points| {
        let now = is.chance_empty(points);
        (points, now, was.filter(|_| now > 0.0).map_or(0.0, |was| was.chance_empty(points)))
    };
    let worse =
        ALL_POINTS.map(chances).filter(|(_, now, earlier)| *now > earlier + 1e-9).collect_vec();
    let &(at, now, earlier) =
        worse.iter().rev().max_by(|a, b| (a.1 - a.2).total_cmp(&(b.1 - b.2)))?;
    let has_maker = is.roster.weights(is.raised(at)).any(|weight| weight > 0.0);
    let [first, last, at] =
        [worse.first()?.0, worse.last()?.0, at].map(|points| count(points.into()));
    let (cause, fix) = match has_maker {
        true => (
            "The game picks a group maker without regard to the cost limit, and that one has nobody to buy",
            "Give each maker a cheap kind that is no animal, or raise <maxPawnCostPerTotalPointsCurve>.",
        ),
        false => (
            "No group maker for Combat takes those points",
            "Give the faction a maker with <options>, a <commonality> and no <maxTotalPoints>.",
        ),
    };
    let before =
        was.map(|_| format!(" ({} without the mod)", in_percent(earlier))).unwrap_or_default();
    let message = format!(
        "Some of its raids of {first} to {last} points come out empty, and so do not happen: {} at {at} \
         points{before}. {cause}. That is unverified in play.",
        in_percent(now)
    );
    Some(Problem::warning(ProblemKind::EmptyRaid, message).fix(fix))
}
