//! `rimworld.raid`: who comes in a plain attack, given the faction and the points.

mod buying;
mod columns;
pub mod roster;

use itertools::Itertools;

use super::defs::Defs;
use super::labels::{self, Labelled};
use super::load::EXPANSIONS;
use super::pawn::xenotype::BASELINER;
use super::world::World;
use crate::base::block::Columns;
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::number::{count, plain, rounded};
use crate::model::catalogue::Figure;
use crate::model::request::{FLAG, OFFERED_NAME, any_of, key, real};
use crate::model::rowwise::{Number, Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::random::{Decision, RunningSums};
use crate::scenario::RuleSet;
use buying::Party;
use columns::{Most, RaidColumns};
use roster::{Conditions, NOISE, Recruit, Roster, Rules};

pub const DEFINITION: Definition = Definition {
    name: "rimworld.raid",
    label: "Raids",
    about: "Who comes in a RimWorld raid: its size, kinds and xenotypes, by faction and points",
    is_custom: false,
    samples_are: "raids",
    budget: 5_000_000,
    rule_sets: &[RuleSet::GAME],
    request: &[
        key("faction", r#""Pirate""#, &[OFFERED_NAME], "The faction that attacks"),
        key("points", "1000", &[real(1.0, 1e6).per_sample()], "The raid's final points"),
        key(
            "expansions",
            r#""all""#,
            &[any_of(&EXPANSIONS)],
            "\"all\", \"none\", or a list such as [\"Biotech\"]",
        ),
        key(
            "xenotypes",
            "true",
            &[FLAG],
            "false prices every raider as a Baseliner, even with Biotech",
        ),
        key(
            "bosses",
            "false",
            &[FLAG],
            "true lets the mechanoid bosses come, as once they have been defeated",
        ),
        key(
            "years",
            "0",
            &[real(0.0, 1e4)],
            "The years played. The three bosses can come after 2, 4 and 6",
        ),
    ],
    controls: super::controls::RAID,
    example: r#"[measures]
Raiders = "mean(size)"
"With a leader" = "P(has_leader)"

[[claim]]
says = "A raid always has somebody in it"
measure = "P(is_empty)"
is = "never"
request = { points = 300, xenotypes = false }
expect = "refuted"
"#,
    records: super::pawn::records,
    build,
};

/// No raid that is sampled has more pawns.
const MOST_PAWNS: f64 = 30_000.0;

fn build(inputs: &mut Inputs) -> Result<Built> {
    let world = World::load(inputs)?;
    let (defs, Rules { raid: rules }) =
        inputs.overrides.apply(&world.loaded.figures, Rules::of_game())?;
    inputs.overrides.catalogue.iter_mut().for_each(|own| own.make_prominent(is_cost));
    let request = &mut inputs.request;
    let raiders = defs.factions.iter().filter(|(_, own)| own.can_raid());
    let raiders = Names::labelled(raiders.map(|(name, own)| (name, own.label())));
    request.offer_names(&["faction"], || raiders.clone());
    let faction = match request.get("faction").name("faction", &raiders) {
        Ok(index) => &raiders.shown()[index],
        Err(error) => {
            return Err(error.help("only a faction with a group maker for Combat has raids"));
        }
    };
    let mut numbers = Numbers::default();
    let points = numbers.read(request, "points")?;
    let years = request.get("years").number()?;
    let conditions = Conditions {
        has_xenotypes: request.get("xenotypes").flag()? && world.expansions.contains(&"Biotech"),
        years: if request.get("bosses").flag()? { f64::INFINITY } else { years },
    };
    let roster = Roster::new(&defs, faction, conditions, &rules);
    if !roster.lacking.is_empty() {
        let kinds = roster.lacking.iter().join(", ");
        let message =
            format!("the raids of {faction} have kinds that are not among the figures: {kinds}");
        let help =
            "give `--game` with a whole game folder, and `--mod` for each mod that defines one";
        return Err(request.error("faction", message).help(help));
    } else if let Some(free) = roster.endless() {
        let ((def, field), cost) = (free.cause_of_no_cost(&defs), plain(free.cost));
        let message =
            format!("a {def} costs {cost} points, so a raid of {faction} would never be full");
        return Err(request
            .error("faction", message)
            .help(format!("give {def} a <{field}> above 0")));
    }
    let most = Most::new(&roster, points.bounds);
    if most.of(|_| true) > MOST_PAWNS {
        let message = format!(
            "these points could buy more pawns than the limit of {}",
            count(MOST_PAWNS as u64)
        );
        return Err(request.error("points", message));
    }

    inputs.warnings.add_faults(&roster.faults);
    if roster.options().all(|own| own.cost > points.bounds.low + NOISE) {
        inputs.warnings.add(
            "Some raids have too few points for anyone, and come out empty. The storyteller would raise \
             the points first, which is not modelled.",
        );
    }
    inputs
        .assumptions
        .left_out("Apparel, ideoligions, and all strategies but an immediate attack are left out.");
    inputs
        .assumptions
        .push("The points are final: how the storyteller sets them is not modelled.".to_owned());
    inputs.assumptions.unverified(
        "Unverified in play: that a raid can come out empty, and that a pawn who costs exactly the points \
         left is affordable.",
    );

    let mut columns = Columns::default();
    let declared = RaidColumns::declare(&defs, &roster, &most, points.bounds, &mut columns);
    let raids = Raids {
        kinds: labels::names(&defs.kinds).labels(),
        xenotypes: xenotype_names(&defs).labels(),
        weight_by_cost: rules.weight_by_cost,
        columns: declared,
        roster,
        points,
    };
    let model = numbers.playing(raids, &columns);
    Ok(Built::new(model, columns, vec![chart("size", None, None), chart("kind.*", None, None)]))
}

fn is_cost(figure: &Figure) -> bool {
    let Some((_, _, [field])) = figure.in_files() else { return false };
    field == "combatPower" || field == "combatPowerFactor"
}

/// A game without Biotech has no xenotypes, and all its people are Baseliners.
fn xenotype_names(defs: &Defs) -> Names {
    let mut names = labels::names(&defs.xenotypes);
    if !defs.xenotypes.contains_key(BASELINER) {
        names.push(BASELINER);
    }
    names
}

struct Raids {
    roster: Roster,
    points: Number,
    weight_by_cost: Curve,
    columns: RaidColumns,
    /// Their labels.
    kinds: Vec<String>,
    xenotypes: Vec<String>,
}

impl Simulation for Raids {
    type Memory = Party;

    fn play(&self, sample: &mut Sample, party: &mut Party) {
        const RAID: Decision = Decision::named("raid");
        let (points, stream) = (sample.get(self.points), &mut sample.stream(RAID));
        let limit = self.roster.limit(points);
        let maker = self.roster.weights(points).collect::<RunningSums>().pick(stream.unit());
        let options = maker.map_or(&[][..], |maker| &self.roster.makers[maker].options);
        party.start(points, self.kinds.len());
        if let Some(maker) = maker {
            party.buy((maker, options), limit, &self.weight_by_cost, stream);
        }

        sample.notes(|| self.tell(maker, party, points));
        self.columns.write(party, options, limit, sample);
    }
}

impl Raids {
    fn tell(&self, maker: Option<usize>, party: &Party, points: f64) -> Vec<String> {
        let short = |points: f64| rounded((points * 100.0).round() / 100.0);
        let Some(maker) = maker else {
            return vec![format!(
                "No group maker takes {} points, so nobody comes.",
                short(points)
            )];
        };
        let mut lines = vec![format!(
            "Of the faction's {} makers for combat, number {} is picked. With {} points, no kind may have \
             a combat power above {}.",
            self.roster.makers.len(),
            maker + 1,
            short(points),
            short(self.roster.limit(points)),
        )];
        for index in party.bought.iter().unique() {
            let Recruit { kind, xenotype, cost, is_leader, .. } =
                self.roster.makers[maker].options[*index];
            let times = party.bought.iter().filter(|own| *own == index).count();
            let xenotype =
                xenotype.map(|own| format!(" ({})", self.xenotypes[own])).unwrap_or_default();
            let role = if is_leader { ", as the leader" } else { "" };
            lines.push(format!(
                "{times} x {}{xenotype} at {} points{role}.",
                self.kinds[kind],
                short(cost)
            ));
        }
        lines.push(match party.bought.len() {
            0 => {
                "None of that maker's kinds can be bought, so the raid does not happen.".to_owned()
            }
            _ if party.points_left < NOISE => "No points are left.".to_owned(),
            _ => format!("The {} points that are left buy nobody.", short(party.points_left)),
        });
        lines
    }
}
