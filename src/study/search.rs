//! Searching for the value of one figure that brings a measure to a target.
//!
//! The search keeps to one set of rolls, so the measure is a fixed function of the figure and can be
//! bisected.

use std::collections::HashMap;

use super::context::Context;
use super::measure::{CompiledMeasure, why_no_value};
use super::parameter::Parameter;
use super::prepared::PreparedCase;
use super::run::growing_looks;
use super::tune::Goal;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{decimal, decimals_for, json, without_noise};
use crate::base::source::Text;
use crate::expr::Statistic;
use crate::model::Choices;
use crate::sampler::{Budget, Counts};
use crate::scenario::{Setup, parse_range};
use crate::stats::{ClaimedRange, Estimate};

const MOST_STEPS: usize = 200;
const SCAN_STEPS: u32 = 8;
const FIRST_SAMPLES: u64 = 1 << 17;
/// How far rounding may take the measure from the target, as a share of it.
const TOLERANCE: f64 = 0.005;

pub struct Search<'a> {
    context: Context<'a>,
    pub measure: &'a Text,
    pub parameter: Parameter,
    pub range: Bounds,
    is_whole: bool,
    /// Whether it keeps to whole numbers only because the figure and the range are written as such.
    pub is_whole_as_written: bool,
    target_range: ClaimedRange,
    aim: f64,
    /// How far above the aim each value that was tried left the measure, by the bits of the value.
    misses: HashMap<u64, Option<f64>>,
    /// Whether a value is first tried by enumeration. One that is too costly ends that.
    may_enumerate: bool,
    /// Why the measure last had no value.
    lack: &'static str,
}

pub struct Found {
    pub value: f64,
    /// For a whole number or a jump, the value on the other side of the target.
    pub neighbour: Option<f64>,
    /// Whether the measure comes to the target or crosses it.
    pub is_in_reach: bool,
    pub warning: Option<String>,
}

impl<'a> Search<'a> {
    pub fn new(context: Context<'a>, goal: &'a Goal) -> Result<Self> {
        let Goal { vary, target, within, question, .. } = goal;
        let equals = vary.find('=').ok_or_else(|| {
            vary.error("--vary takes PATH=LOW..HIGH")
                .help("for example --vary \"GOODY_LOW_GOLD.iGold=0..100\"")
        })?;
        let ends = vary.part(equals + 1..vary.len());
        let mut range = parse_range(&ends)?;
        let catalogue = context.inventory(&Setup::default())?.catalogue;
        let parameter = Parameter::parse(&vary.part(0..equals), &context)?.spelt_by(&catalogue)?;
        let choices = parameter.choices(&context, &Setup::default(), ends.with(json(range.low)))?;
        // A custom model's parameter may be whole only by the way in which it was written.
        let goes_by_writing =
            context.definition.is_custom && matches!(choices, Choices::Whole(Bounds::ANY));
        let is_whole = match choices {
            _ if goes_by_writing => {
                let has_point = ends.replacen("..", " ", 1).contains('.');
                !has_point && range.map(f64::fract) == Bounds::exactly(0.0)
            }
            Choices::Whole(_) => true,
            Choices::Real => false,
            _ => {
                let error =
                    parameter.name.error(format!("`{}` is not a number here", parameter.path()));
                return Err(error.help("to try each of its values, put it under [sweep]"));
            }
        };
        if is_whole {
            range = Bounds::new(range.low.ceil(), range.high.floor());
            if range.width() < 1.0 {
                return Err(ends.error(format!(
                    "`{}` is a whole number, and this range does not hold two",
                    parameter.path()
                )));
            }
        }

        let turned = |value| parameter.turned_to(ends.with(json(value)));
        let [mut low, mut high] =
            prepare_ends(context, [turned(range.low)?, turned(range.high)?], &ends)?;
        let at_low = low.compile_measure(&context, &question.measure)?.quantity;
        let quantity = at_low.joined(high.compile_measure(&context, &question.measure)?.quantity);
        if quantity.is(Statistic::Range) {
            return Err(question
                .measure
                .error("a range has two ends: tune its `min` or its `max`"));
        }
        let target_range = ClaimedRange::parse(target, within.as_ref(), quantity)?;
        let aim = ClaimedRange::aim(target).ok_or_else(|| {
            target.error("a target is one value, such as 17 or \"2.5%\", and not a limit")
        })?;
        let measure = &question.measure;
        Ok(Self {
            context,
            measure,
            parameter,
            range,
            is_whole,
            is_whole_as_written: is_whole && goes_by_writing,
            target_range,
            aim,
            misses: HashMap::new(),
            may_enumerate: context.scenario.samples.is_none(),
            lack: "",
        })
    }

    /// Of several answers, it takes the one nearest to `present`.
    pub fn run(&mut self, present: Option<f64>) -> Result<Found> {
        let mut span = self.range;
        let mut nearest = None;
        // A peak may reach the target between two points of a scan, so look closer at the best.
        for _ in 0..3 {
            let scan = self.scan(span)?;
            let crossings: Vec<Bounds> = scan
                .windows(2)
                .filter(|pair| pair[0].1 * pair[1].1 <= 0.0)
                .map(|pair| Bounds::new(pair[0].0, pair[1].0))
                .collect();
            let distance =
                |bracket: &&Bounds| present.map_or(0.0, |at| (bracket.clamp(at) - at).abs());
            if let Some(&bracket) =
                crossings.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            {
                let has_others = crossings
                    .iter()
                    .any(|other| other.low > bracket.high || other.high < bracket.low);
                let warning = has_others.then(|| {
                    "Other values in the range reach the target too. A narrower range finds them.".to_owned()
                });
                return Ok(Found { warning, ..self.bisect(bracket)? });
            }
            let Some(best) =
                (0..scan.len()).min_by(|&a, &b| scan[a].1.abs().total_cmp(&scan[b].1.abs()))
            else {
                break;
            };
            if nearest.is_none() && scan.iter().all(|(_, miss)| *miss == scan[0].1) {
                let value = present.map_or(span.low, |present| span.clamp(present));
                let warning = format!(
                    "`{}` did not move the measure at all in this range. It may belong to \
                     another request, such as another difficulty.",
                    self.parameter.path()
                );
                return Ok(Found { warning: Some(warning), ..self.settle_for(value, scan[0].1) });
            }
            nearest = Some(scan[best]);
            if best == 0 || best == scan.len() - 1 {
                break;
            }
            span = Bounds::new(scan[best - 1].0, scan[best + 1].0);
        }
        let (value, miss) = nearest.ok_or_else(|| self.measure.error(self.lack))?;
        let is_inside = self.range.low < value && value < self.range.high;
        let value = if is_inside { self.round(value, miss.abs())? } else { value };
        Ok(self.settle_for(value, miss))
    }

    fn settle_for(&self, value: f64, miss: f64) -> Found {
        Found { value, neighbour: None, is_in_reach: miss.abs() <= self.tolerance(), warning: None }
    }

    fn scan(&mut self, span: Bounds) -> Result<Vec<(f64, f64)>> {
        let at =
            |step| self.tidy(span.low + span.width() * f64::from(step) / f64::from(SCAN_STEPS));
        let mut values: Vec<f64> = (0..=SCAN_STEPS).map(at).collect();
        values.dedup();
        let with_miss = |value| self.miss(value).map(|miss| Some((value, miss?))).transpose();
        values.into_iter().filter_map(with_miss).collect()
    }

    fn bisect(&mut self, bracket: Bounds) -> Result<Found> {
        let mut ends = [bracket.low, bracket.high];
        let mut misses = [self.known_miss(ends[0])?, self.known_miss(ends[1])?];
        let nearer = |misses: [f64; 2]| usize::from(misses[1].abs() < misses[0].abs());
        let is_hit = |search: &Self, misses: [f64; 2]| {
            !search.is_whole && misses[nearer(misses)].abs() <= search.tolerance() / 4.0
        };
        while !is_hit(self, misses) && self.misses.len() < MOST_STEPS - 40 {
            let middle = self.tidy(ends[0].midpoint(ends[1]));
            if ends.contains(&middle)
                || ends[1] - ends[0] < 1e-7 * middle.abs().max(1e-6 * bracket.width())
            {
                break;
            }
            let miss = self.known_miss(middle)?;
            let side = usize::from(miss * misses[0] <= 0.0);
            (ends[side], misses[side]) = (middle, miss);
        }
        let best = nearer(misses);
        let value = self.round(ends[best], misses[best].abs())?;
        let neighbour = if self.is_whole {
            Some(ends[1 - best])
        } else if misses[best].abs() <= self.tolerance() {
            None
        } else {
            Some(self.round_beside(ends[1 - best], misses[1 - best])?)
        };
        Ok(Found { value, neighbour, is_in_reach: true, warning: None })
    }

    /// The value with the fewest digits that does nearly as well as one that misses by `miss`.
    fn round(&mut self, value: f64, miss: f64) -> Result<f64> {
        let allowed = self.tolerance().max(miss + self.tolerance() / 4.0);
        self.roundest(value, |miss| miss.abs() <= allowed)
    }

    /// The value with the fewest digits that stays on one side of a jump.
    fn round_beside(&mut self, value: f64, miss: f64) -> Result<f64> {
        let tolerance = self.tolerance();
        self.roundest(value, |other| (other - miss).abs() <= tolerance)
    }

    fn roundest(&mut self, value: f64, will_do: impl Fn(f64) -> bool) -> Result<f64> {
        for digits in
            (1..=if self.is_whole { 0 } else { 8 }).map(|digits| decimals_for(value, digits))
        {
            let units = decimal(value, digits);
            let far = if units.round() > units { units.floor() } else { units.ceil() };
            for candidate in [units.round(), far].map(|units| decimal(units, -digits)) {
                if self.range.contains(candidate) && self.miss(candidate)?.is_some_and(&will_do) {
                    return Ok(candidate);
                }
            }
        }
        Ok(value)
    }

    fn tolerance(&self) -> f64 {
        let band = self.target_range.span().width() / 4.0;
        if self.aim == 0.0 { band / 10.0 } else { band.min(TOLERANCE * self.aim.abs()) }
    }

    fn tidy(&self, value: f64) -> f64 {
        if self.is_whole { value.floor() } else { without_noise(value) }
    }

    fn known_miss(&mut self, value: f64) -> Result<f64> {
        self.miss(value)?.ok_or_else(|| self.measure.error(format!("{} at {value}", self.lack)))
    }

    /// How far above the aim the measure lies at this value.
    fn miss(&mut self, value: f64) -> Result<Option<f64>> {
        if let Some(&known) = self.misses.get(&value.to_bits()) {
            return Ok(known);
        }
        let mut prepared = self.context.prepare(&self.parameter.at(value)?).map_err(|error| {
            error.help(format!("this is with {} = {value}", self.parameter.path()))
        })?;
        let compiled = prepared.compile_measure(&self.context, self.measure)?;
        let exact = if self.may_enumerate {
            prepared.enumerate(&self.context, &compiled, Budget::FOR_MEASURE)?
        } else {
            None
        };
        let estimate = match exact {
            Some(estimate) => estimate,
            None => {
                self.may_enumerate = false;
                self.sample(&prepared, &compiled, value)?
            }
        };
        if estimate.value.is_none() {
            self.lack = why_no_value(&estimate);
        }
        let miss = estimate.value.map(|estimate| estimate - self.aim);
        self.misses.insert(value.to_bits(), miss);
        Ok(miss)
    }

    /// Estimates the measure, and draws more samples only while it is unclear on which side of the
    /// target it lies.
    fn sample(
        &self,
        prepared: &PreparedCase,
        compiled: &CompiledMeasure,
        value: f64,
    ) -> Result<Estimate> {
        let samples = self.context.scenario.samples;
        let most = samples.unwrap_or(self.context.budget());
        let margin = self.tolerance();
        let band = self.target_range.span().width();
        let estimate = |counts: &Counts| prepared.estimate(compiled, counts, 1e-3).whole;
        let is_enough = |counts: &Counts| {
            let estimate = estimate(counts);
            // The search only steers, so it may go by an approximation. The verdict on its answer does not.
            let interval = estimate.approximate.unwrap_or(estimate.interval);
            let is_clear = interval.low > self.aim + margin || interval.high < self.aim - margin;
            // Unasked, it goes past a fiftieth of the budget only for a band that needs it.
            let needs_more = interval.width() > band / 2.0
                && band > 0.0
                && estimate.stopped().is_none()
                && !estimate.may_be_undefined();
            let has_enough = samples.is_none() && counts.samples() >= most / 50 && !needs_more;
            is_clear || has_enough || interval.width() <= margin / 4.0
        };
        let looks = growing_looks(FIRST_SAMPLES, 4, most);
        let counts = self.context.sampler.count_until(
            &format!("Trying {value}"),
            prepared.job(),
            looks,
            is_enough,
        )?;
        Ok(estimate(&counts))
    }
}

/// Prepares the cases at both ends of a range.
///
/// If both ends and the unchanged scenario fail in one way at one place, the range is not at fault.
fn prepare_ends(
    context: Context,
    [low, high]: [Setup; 2],
    range: &Text,
) -> Result<[PreparedCase; 2]> {
    let fault_of = |changes: &Setup| match context.prepare(changes) {
        Err(error) if error.is_cancelled() => Err(error),
        outcome => Ok(outcome.err()),
    };
    let fault = match context.prepare(&high) {
        Ok(high) => {
            return Ok([context.prepare(&low).map_err(|error| error.at(&range.place))?, high]);
        }
        Err(error) if error.is_cancelled() => return Err(error),
        Err(fault) => fault,
    };
    let is_alike =
        |other: &Error| other.kind() == fault.kind() && other.location() == fault.location();
    match fault_of(&Setup::default())?.filter(is_alike) {
        Some(own) if fault_of(&low)?.as_ref().is_some_and(is_alike) => Err(own),
        _ => Err(fault.at(&range.place)),
    }
}
