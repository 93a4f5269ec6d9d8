//! `civ4.animal`: where an animal may go, and where it wanders.

mod grid;

use super::install;
use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::model::figure::{amount, figures, positive};
use crate::model::request::{Form, OFFERED_NAME, SHARE, key, whole};
use crate::model::rowwise::{Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::random::Decision;
use crate::scenario::RuleSet;
use grid::{Grid, KINDS, Tile};

pub const DEFINITION: Definition = Definition {
    name: "civ4.animal",
    label: "Animals",
    about: "Where an animal can go and where it wanders, in Civilization IV: Beyond the Sword",
    is_custom: false,
    samples_are: "animals",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key(
            "map",
            r#""random""#,
            &[Form::Rows, Form::Word("random")],
            "A list of rows, such as [\".r.\", \"o@.\", \"..U\"], with the animal at the @",
        ),
        key("moves", "10", &[whole(1, 100_000)], "Moves of one tile each"),
        key(
            "difficulty",
            r#""noble""#,
            &[OFFERED_NAME],
            "The game's own, which sets how often an animal looks for an attack",
        ),
        key(
            "size",
            "9",
            &[whole(3, 99)],
            "The side of a random map, with the animal in its middle",
        ),
        key(
            "blocked",
            "0.15",
            &[SHARE.per_sample()],
            "The share of its tiles that are water or peaks",
        ),
        key("owned", "0.05", &[SHARE.per_sample()], "The share inside someone's borders"),
        key("resources", "0.1", &[SHARE.per_sample()], "The share with a resource, seen or not"),
        key(
            "improvements",
            "0.02",
            &[SHARE.per_sample()],
            "The share with a hut or another improvement",
        ),
        key(
            "enemies",
            "0",
            &[SHARE.per_sample()],
            "The share with a unit that the animal could attack",
        ),
    ],
    controls: super::controls::ANIMAL,
    example: r#"[measures]
"Tiles from the start" = "mean(distance)"

[[claim]]
says = "An animal sets off north one time in eight"
measure = "P(first_move == 'north')"
is = "12% to 13%"
"#,
    records: super::records,
    build,
};

figures! {
    Rules {
        entry: Entry,
        wander: Wander,
    }

    /// The tiles that an animal keeps off. Only owned land also stops an attack.
    Entry {
        avoids_owned: bool,
        avoids_resources: bool,
        avoids_improvements: bool,
    }

    Wander {
        roll_sides: u32 as "positive",
        /// What is added to the roll of a tile that touches no owned land.
        away_from_borders: i32 as "amount",
    }
}

/// The directions in the game's order, each as steps to the east and to the south.
const DIRECTIONS: [(&str, (i32, i32)); 8] = [
    ("north", (0, -1)),
    ("northeast", (1, -1)),
    ("east", (1, 0)),
    ("southeast", (1, 1)),
    ("south", (0, 1)),
    ("southwest", (-1, 1)),
    ("west", (-1, 0)),
    ("northwest", (-1, -1)),
];

struct Animal {
    rules: Rules,
    grid: Grid,
    moves: u32,
    attack_chance: f64,
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let install = install::adopted(inputs)?;
    let entry = Entry { avoids_owned: true, avoids_resources: true, avoids_improvements: true };
    let rules = Rules { entry, wander: Wander { roll_sides: 10_000, away_from_borders: 10_000 } };
    let (figures, rules) = inputs.overrides.apply(install.figures(), rules)?;
    let request = &mut inputs.request;
    let mut numbers = Numbers::default();
    let grid = Grid::read(request, &mut numbers)?;
    let moves = request.get("moves").number()?;
    let difficulty = figures.read_difficulty(request)?;
    let handicap = &figures.handicaps[difficulty];
    inputs.assume(&["map", "blocked", "owned", "resources", "improvements", "enemies"]);
    inputs.assumptions.unverified(
        "The animal is unhurt, nothing else moves, and its walk ends with its first attack. \
         Unverified: how it picks a target. Here it takes any neighbour that it may attack.",
    );

    let (mut columns, (x, y)) = (Columns::default(), grid.start);
    let directions = DIRECTIONS.iter().map(|(name, _)| *name).chain(["none"]);
    columns.category("first_move", "First move", Names::ordered(directions));
    columns.whole("steps", "Moves made", Bounds::new(0, moves));
    // It stays on the map, and each move is one tile.
    let reach = Bounds::new(-moves, moves);
    let east = Bounds::new(-x, grid.width - 1 - x).within(reach);
    let north = Bounds::new(y + 1 - grid.height, y).within(reach);
    let farthest = |along: Bounds| along.high.max(-along.low) as i32;
    columns.whole("east", "Tiles east of the start", east);
    columns.whole("north", "Tiles north of the start", north);
    columns.whole(
        "distance",
        "Distance from the start",
        Bounds::new(0, distance((farthest(east), farthest(north)))),
    );
    columns.category("tile", "The last tile entered or attacked", Names::ordered(KINDS));
    columns.flag("beside_border", "It ends next to owned land");
    columns.flag("attacked", "It attacked");
    let animal = Animal {
        rules,
        grid,
        moves: moves as u32,
        attack_chance: f64::from(handicap.animal_attack_percent) / 100.0,
    };
    let charts = vec![chart("distance", None, None), chart("first_move", None, None)];
    Ok(Built::new(numbers.playing(animal, &columns), columns, charts))
}

fn distance((x, y): (i32, i32)) -> i32 {
    x.abs().max(y.abs()) + x.abs().min(y.abs()) / 2
}

fn neighbours((x, y): (i32, i32)) -> impl Iterator<Item = (usize, (i32, i32))> {
    DIRECTIONS.iter().map(move |(_, (east, south))| (x + east, y + south)).enumerate()
}

impl Animal {
    fn may_attack(&self, tile: Tile) -> bool {
        tile.has_enemy && self.may_approach(tile)
    }

    fn may_approach(&self, tile: Tile) -> bool {
        !(tile.is_blocked || (tile.is_owned && self.rules.entry.avoids_owned))
    }

    fn may_enter(&self, tile: Tile) -> bool {
        let Entry { avoids_resources, avoids_improvements, .. } = self.rules.entry;
        let is_taken = tile.has_animal
            || tile.has_enemy
            || (tile.has_resource && avoids_resources)
            || (tile.has_improvement && avoids_improvements);
        self.may_approach(tile) && !is_taken
    }
}

impl Simulation for Animal {
    type Memory = Vec<Tile>;

    fn play(&self, sample: &mut Sample, tiles: &mut Vec<Tile>) {
        self.grid.lay_out(sample, tiles);
        let mut hunt = sample.stream(Decision::named("attack"));
        let mut wander = sample.stream(Decision::named("wander"));
        let tile = |at| self.grid.at(tiles, at);
        let is_beside_border = |at| neighbours(at).any(|(_, next)| tile(next).is_owned);
        let mut at = self.grid.start;
        let mut steps = 0;
        let mut first_move = None;
        let mut attacked = false;

        for turn in 1..=self.moves {
            let targets = || neighbours(at).filter(|(_, next)| self.may_attack(tile(*next)));
            let target = if hunt.chance(self.attack_chance) {
                targets().nth(hunt.below(targets().count()))
            } else {
                None
            };
            let score = |&(direction, next): &(usize, (i32, i32))| {
                let bonus =
                    if is_beside_border(next) { 0 } else { self.rules.wander.away_from_borders };
                (
                    wander.below(self.rules.wander.roll_sides as usize) as i32 + bonus,
                    std::cmp::Reverse(direction),
                )
            };
            let Some((direction, next)) = target.or_else(|| {
                neighbours(at).filter(|(_, next)| self.may_enter(tile(*next))).max_by_key(score)
            }) else {
                sample.note(|| format!("Move {turn}: it has nowhere to go, and waits."));
                continue;
            };
            at = next;
            steps += 1;
            first_move = first_move.or(Some(direction));
            attacked = target.is_some();
            sample.note(|| {
                format!(
                    "Move {turn}: it {} {}.",
                    if attacked { "attacks to the" } else { "wanders" },
                    DIRECTIONS[direction].0
                )
            });
            if attacked {
                break;
            }
        }
        let offset = (at.0 - self.grid.start.0, self.grid.start.1 - at.1);
        let first_move = first_move.unwrap_or(DIRECTIONS.len()) as i32;
        let values = [
            first_move,
            steps,
            offset.0,
            offset.1,
            distance(offset),
            tile(at).kind().into(),
            is_beside_border(at).into(),
            attacked.into(),
        ];
        (0..).map(ColumnId).zip(values).for_each(|(column, value)| sample.put(column, value));
    }
}
