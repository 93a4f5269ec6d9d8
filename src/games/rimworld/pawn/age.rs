//! Gender and biological age.

use super::fault::Fault;
use super::request::PawnRequest;
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::number::{count, decimals_for, fixed};
use crate::expr::Input;
use crate::games::rimworld::defs::{Defs, Gender, Race, Stage};
use crate::model::Inputs;
use crate::model::request::Request;
use crate::random::{Density, Discrete, Piece, Tables};

pub const AGES: Bounds = Bounds { low: 0.0, high: 10_000.0 };

pub struct Ages {
    pub gender: Tables,
    pub source: AgeSource,
    pub bounds: Bounds,
    /// The same without the ages that the game takes only when it has given up on the limits.
    pub usual: Bounds,
    pub faults: Vec<Fault>,
    /// The columns of the gender, the age and the exact age.
    pub columns: [ColumnId; 3],
}

pub enum AgeSource {
    Newborn,
    Fixed(Input),
    Drawn(Density),
}

impl Ages {
    pub fn new(
        pawn_request: &PawnRequest,
        inputs: &mut Inputs,
        declared: &mut Columns,
    ) -> Result<Self> {
        let gender = gender(pawn_request, &mut inputs.request)?;
        let mut faults = Vec::new();
        let mut allowed = None;
        let source = match inputs.request.unless("any", "age", |age| age.input(Type::Real, AGES))? {
            Some(age) if pawn_request.is_newborn() => {
                return Err(age.expr().error("a newborn's age is always 0"));
            }
            Some(age) => AgeSource::Fixed(age),
            None if pawn_request.is_newborn() => AgeSource::Newborn,
            None => {
                let density;
                (density, allowed) = draw(pawn_request, inputs, &mut faults)?;
                AgeSource::Drawn(density)
            }
        };
        let bounds = match &source {
            AgeSource::Newborn => Bounds::exactly(0.0),
            AgeSource::Fixed(age) => age.bounds(),
            AgeSource::Drawn(density) => density.bounds(),
        };
        if !bounds.is_within(AGES) {
            return Err(Error::new(format!(
                "this race's ages must lie from 0 to the limit of {} years",
                count(AGES.high as u64)
            )));
        }
        let can_have_none =
            !pawn_request.race.has_genders || gender.values().any(|g| g == Gender::None as i32);
        let genders =
            ["male", "female", "none"].into_iter().take(if can_have_none { 3 } else { 2 });
        let columns = [
            declared.category("gender", "Gender", Names::ordered(genders)),
            declared.whole("age", "Biological age in years", bounds.map(f64::floor)),
            declared.real("exact_age", "Exact biological age in years", bounds),
        ];
        declared.limit_to(columns[0], gender.values().map(|gender| gender as usize));
        inputs.warnings.add_faults(&faults);
        let usual = allowed.unwrap_or(bounds);
        Ok(Self { gender: Tables::new(vec![gender]), source, bounds, usual, faults, columns })
    }

    /// Each `Gender` that a pawn can have, as a number.
    pub fn genders(&self) -> impl Iterator<Item = usize> {
        self.gender.each().flat_map(Discrete::values).map(|gender| gender as usize)
    }

    /// Every whole age up to the greatest, for tables that are looked up by age.
    pub fn years(&self) -> std::ops::RangeInclusive<usize> {
        0..=self.bounds.high as usize
    }

    /// The chance of a whole age within `years`. For an age that the request gives, it is 1 if that
    /// is possible and 0 if not.
    pub fn share_within(&self, years: Bounds) -> f64 {
        let (low, high) = (years.low.ceil(), years.high.floor() + 1.0);
        match &self.source {
            AgeSource::Drawn(density) => density.share_between(low, high),
            _ => f64::from(self.bounds.low < high && low <= self.bounds.high),
        }
    }
}

fn gender(pawn_request: &PawnRequest, request: &mut Request) -> Result<Discrete> {
    let asked = request.unless("any", "gender", |gender| {
        gender.choice(&[("male", Gender::Male), ("female", Gender::Female)])
    })?;
    let PawnRequest { kind, race, alien, rules, .. } = pawn_request;
    let info = kind.alien_info.as_ref().map(|info| info.male_gender_probability);
    let male = info.or(alien.and_then(|race| race.male_gender_probability));
    let races = if race.has_genders {
        // Humanoid Alien Races rolls even for a race that forces a gender.
        race.force_gender.filter(|&g| g != Gender::None && alien.is_none() && info.is_none())
    } else {
        Some(Gender::None)
    };
    let female = male.map_or(rules.generation.female_chance, |male| 1.0 - male.clamp(0.0, 1.0));
    Ok(match asked.or(kind.fixed_gender).or(races) {
        Some(fixed) => Discrete::certain(fixed as i32),
        None => Discrete::of_chances([
            (Gender::Male as i32, 1.0 - female),
            (Gender::Female as i32, female),
        ]),
    })
}

/// The developmental stage at an age, and whether it is the race's last life stage.
pub fn stage_at(pawn_request: &PawnRequest, age: f64) -> (Stage, bool) {
    stage_in(pawn_request.defs, pawn_request.race, age)
}

/// Like [`stage_at`], for any race.
pub fn stage_in(defs: &Defs, race: &Race, age: f64) -> (Stage, bool) {
    let stages = &race.life_stage_ages;
    let index = stages.iter().rposition(|stage| stage.min_age <= age).unwrap_or(0);
    let def = stages.get(index).and_then(|stage| defs.life_stages.get(&stage.def));
    (def.map_or(Stage::Adult, |def| def.developmental_stage), index + 1 >= stages.len())
}

/// The density of ages. The game redraws an age that is not allowed, and after its last try takes
/// one more untested. The result is the race's curve, weighted by whether each stretch of it is
/// allowed. With it come the bounds of the allowed ages, if there are any.
fn draw(
    pawn_request: &PawnRequest,
    inputs: &mut Inputs,
    faults: &mut Vec<Fault>,
) -> Result<(Density, Option<Bounds>)> {
    let PawnRequest { kind_name, kind, race, rules, .. } = pawn_request;
    let request = &mut inputs.request;
    let mut limit = |key| request.optional(key, |age| age.fixed(Type::Real, AGES));
    let least = limit("min_age")?.unwrap_or(0.0).max(kind.min_generation_age.into());
    let most = limit("max_age")?.unwrap_or(f64::INFINITY).min(kind.max_generation_age.into());
    if pawn_request.is_starting()
        && pawn_request.has_biotech
        && pawn_request.stages != [Stage::Adult]
    {
        request.default_to("excluded_ages", vec![12.1, 13.0]);
    }
    let excluded = request.optional("excluded_ages", |ages| ages.range(AGES))?;

    let is_allowed = |age: f64| {
        let (stage, is_last) = stage_at(pawn_request, age);
        let is_grown = stage != Stage::Adult || is_last || !rules.age.adult_is_last_life_stage;
        (least..=most).contains(&age)
            && pawn_request.stages.contains(&stage)
            && is_grown
            && !excluded.is_some_and(|excluded| excluded.contains(age))
    };
    let mut cuts = vec![least, most];
    cuts.extend(race.life_stage_ages.iter().map(|stage| stage.min_age));
    cuts.extend(excluded.iter().flat_map(|excluded| [excluded.low, excluded.high]));
    cuts.sort_by(f64::total_cmp);
    let pieces = curve(pawn_request, faults).into_iter().flat_map(|piece| piece.split(&cuts));
    let pieces: Vec<(Piece, bool)> =
        pieces.map(|piece| (piece, is_allowed(piece.x0.midpoint(piece.x1)))).collect();

    let total: f64 = pieces.iter().map(|(piece, _)| piece.area()).sum();
    let kept = || pieces.iter().filter(|(piece, is_allowed)| *is_allowed && piece.area() > 0.0);
    let allowed = kept().map(|(piece, _)| piece.area()).sum::<f64>() / total;
    let density = |pieces: Vec<Piece>| {
        Density::new(pieces)
            .map_err(|cause| Error::new(format!("cannot draw from the race's age curve: {cause}")))
    };
    if allowed <= 0.0 {
        let keys = ["stage", "min_age", "max_age", "excluded_ages"];
        let is_of_ages = |path: &String| path.contains("GenerationAge") || path.contains(".race.");
        // What was asked for is refused. What stands in the defs goes on as it does in the game.
        if keys.iter().any(|key| request.given(key).is_some())
            || inputs.overrides.changed.keys().any(is_of_ages)
        {
            return Err(Error::new(
                "this request is impossible: the race's age curve has no age that it allows",
            )
            .help(
                "look at `stage`, `min_age`, `max_age`, `excluded_ages` and the kind's own \
                 limits; children need Biotech",
            ));
        }
        faults.push(Fault::new(
            kind_name,
            format!(
                "No age of the race {} fits both the age limits and the stage of {kind_name}. The \
                 game logs an error after {} tries, and takes any age.",
                kind.race, rules.age.tries
            ),
            "Check <minGenerationAge>, <maxGenerationAge> and <pawnGroupDevelopmentStage>.",
        ));
        return Ok((density(pieces.iter().map(|(piece, _)| *piece).collect())?, None));
    }
    // A share below what a random word resolves is never drawn, and should not widen the bounds.
    let untested = libm::pow((1.0 - allowed).max(0.0), rules.age.tries.into());
    let untested = if untested > 1e-20 { untested } else { 0.0 };
    if untested > 1e-9 {
        inputs.warnings.add(format!(
            "The allowed ages are so rare that the game gives up on {}% of pawns, and \
             takes an age that it has not tested.",
            fixed(100.0 * untested, decimals_for(100.0 * untested, 2))
        ));
    }
    let weighted = |&(piece, is_allowed): &(Piece, bool)| {
        piece.scaled(untested + if is_allowed { (1.0 - untested) / allowed } else { 0.0 })
    };
    let ends = kept().flat_map(|(piece, _)| [piece.x0, piece.x1.next_down()]);
    Ok((density(pieces.iter().map(weighted).collect())?, Some(Bounds::around(ends))))
}

fn curve(pawn_request: &PawnRequest, faults: &mut Vec<Fault>) -> Vec<Piece> {
    let PawnRequest { race, rules, .. } = pawn_request;
    let flat = |oldest| vec![Piece { x0: 0.0, y0: 1.0, x1: oldest, y1: 1.0 }];
    let mut starts = race.life_stage_ages.iter().map(|stage| stage.min_age);
    let childhood = starts.find(|&age| stage_at(pawn_request, age).0 != Stage::Baby);
    if let Some(end) = childhood.filter(|&age| pawn_request.stages == [Stage::Baby] && age > 0.0) {
        flat(end)
    } else if let Some(own) = own_curve(pawn_request, faults) {
        own
    } else if pawn_request.is_mechanoid() {
        flat(rules.age.oldest_mechanoid)
    } else {
        let life = race.life_expectancy;
        Piece::under(&rules.age.default_curve)
            .map(|piece| Piece { x0: piece.x0 * life, x1: piece.x1 * life, ..piece })
            .collect()
    }
}

/// The race's own curve, if it has one that can be drawn from.
fn own_curve(pawn_request: &PawnRequest, faults: &mut Vec<Fault>) -> Option<Vec<Piece>> {
    let pieces: Vec<Piece> =
        Piece::under(pawn_request.race.age_generation_curve.as_ref()?).collect();
    let is_drawable = Density::new(pieces.clone()).is_ok();
    let is_closed = matches!(pieces[..], [first, .., last] if first.y0 == 0.0 && last.y1 == 0.0);
    if !(is_drawable && is_closed) {
        let race = &pawn_request.kind.race;
        let used = if is_drawable { "it is used as it stands" } else { "it is left out" };
        faults.push(Fault::new(
            race,
            format!(
                "The game fails on the age curve of {race}, so that no pawn would come of it. \
                 Here {used}."
            ),
            "Give <ageGenerationCurve> three points or more, with a height of zero at both ends \
             and none below zero.",
        ));
    }
    is_drawable.then_some(pieces)
}
