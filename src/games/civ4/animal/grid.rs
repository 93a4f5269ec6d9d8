//! The tiles that an animal wanders over, drawn by hand or at random.

use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::model::request::Request;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::random::Decision;

const MOST_SIDE: usize = 99;

#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// The tile is water or a peak, or lies off the map.
    pub is_blocked: bool,
    pub is_owned: bool,
    pub has_resource: bool,
    pub has_improvement: bool,
    pub has_animal: bool,
    pub has_enemy: bool,
}

pub const KINDS: [&str; 4] = ["open", "resource", "improvement", "owned"];

impl Tile {
    /// The tile that a letter of a map stands for. A capital puts an enemy on it, and `U` is an
    /// enemy on open land.
    fn of(letter: char) -> Option<Self> {
        let lower = letter.to_ascii_lowercase();
        ".@#ORIoriaU".contains(letter).then_some(Self {
            is_blocked: letter == '#',
            is_owned: lower == 'o',
            has_resource: lower == 'r',
            has_improvement: lower == 'i',
            has_animal: letter == 'a',
            has_enemy: letter.is_ascii_uppercase(),
        })
    }

    /// The tile's position in [`KINDS`]. Where several kinds apply, the last one counts.
    pub fn kind(self) -> u8 {
        (u8::from(self.has_resource))
            .max(2 * u8::from(self.has_improvement))
            .max(3 * u8::from(self.is_owned))
    }
}

pub struct Grid {
    pub width: i32,
    pub height: i32,
    pub start: (i32, i32),
    source: TileSource,
}

enum TileSource {
    /// The request draws the map. Its tiles come row by row, from the north.
    Given(Vec<Tile>),
    /// Each sample rolls its own map, with these chances that a tile is blocked, is owned, or has a
    /// resource, an improvement or an enemy.
    Random([Number; 5]),
}

impl Grid {
    pub fn read(request: &mut Request, numbers: &mut Numbers) -> Result<Self> {
        let Some(map) = request.unless("random", "map", |map| Ok(map.value))? else {
            let side =
                request.get("size").fixed(Type::Whole, Bounds::new(3, MOST_SIDE as f64))? as i32;
            let mut share = |key| numbers.real(request, key, 0.0, 1.0);
            let shares = [
                share("blocked")?,
                share("owned")?,
                share("resources")?,
                share("improvements")?,
                share("enemies")?,
            ];
            return Ok(Self {
                width: side,
                height: side,
                start: (side / 2, side / 2),
                source: TileSource::Random(shares),
            });
        };
        let text = match map.as_array() {
            Some(rows) => rows
                .iter()
                .map(|row| row.as_str())
                .collect::<Option<Vec<_>>>()
                .map(|rows| rows.join("/")),
            None => map.as_str().map(str::to_owned),
        };
        let legend = "rows are made of . open, @ the animal, # impassable, o owned, r resource, \
                      i improvement, a another animal, U an enemy, and O, R or I an enemy on \
                      such a tile";
        let refuse = |cause: &str| map.error(format!("cannot read this map: {cause}")).help(legend);
        let text = text.ok_or_else(|| refuse("it takes a list of rows"))?.replace(' ', "");
        let rows: Vec<&str> = text.split(['/', '\n', '\r']).filter(|row| !row.is_empty()).collect();
        let tiles = rows
            .concat()
            .chars()
            .map(|letter| Tile::of(letter).ok_or_else(|| refuse(&format!("`{letter}` is no tile"))))
            .collect::<Result<Vec<_>>>()?;
        let (Some(start), 1) = (rows.concat().find('@'), text.matches('@').count()) else {
            return Err(refuse("it needs exactly one `@`"));
        };
        let width = rows[0].len();
        if rows.iter().any(|row| row.len() != width) || width.max(rows.len()) > MOST_SIDE {
            return Err(refuse(&format!(
                "its rows must be of one length, and its sides within the limit of {MOST_SIDE}"
            )));
        }
        let start = ((start % width) as i32, (start / width) as i32);
        request.get("map").resolve(
            rows.join("/"),
            Self {
                width: width as i32,
                height: rows.len() as i32,
                start,
                source: TileSource::Given(tiles),
            },
        )
    }

    pub fn lay_out(&self, sample: &Sample, tiles: &mut Vec<Tile>) {
        tiles.clear();
        match &self.source {
            TileSource::Given(given) => tiles.extend(given),
            TileSource::Random(shares) => {
                let shares = shares.map(|share| sample.get(share));
                let mut stream = sample.stream(Decision::named("map"));
                tiles.resize_with((self.width * self.height) as usize, || {
                    let [is_blocked, is_owned, has_resource, has_improvement, has_enemy] =
                        shares.map(|share| stream.chance(share));
                    Tile {
                        is_blocked,
                        is_owned: is_owned && !is_blocked,
                        has_resource,
                        has_improvement,
                        has_enemy,
                        has_animal: false,
                    }
                });
                tiles[(self.start.1 * self.width + self.start.0) as usize] = Tile::default();
            }
        }
    }

    pub fn at(&self, tiles: &[Tile], (x, y): (i32, i32)) -> Tile {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            tiles[(y * self.width + x) as usize]
        } else {
            Tile { is_blocked: true, ..Tile::default() }
        }
    }
}
