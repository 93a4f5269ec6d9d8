//! The psyfocus bar, which decides how much of the day's meditation happens and earns XP.

use super::routine::Dice;
use super::rules::Rules;
use super::run::Runs;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::expr::Input;
use crate::model::request::Request;

/// The psyfocus from which each rate of decay applies.
const BANDS: [f64; 3] = [0.0, 0.25, 0.5];
/// The psyfocus that a first psylink leaves.
const AT_FIRST: f64 = 0.75;
/// The game treats any higher target as this one.
const HIGHEST_TARGET: f64 = 0.95;

pub struct Bar {
    spending: Input,
    /// On "Anything" hours, the pawn starts only when its psyfocus is below this, and stops when
    /// the bar is full.
    target: Option<f64>,
    decay: [f64; 3],
    earns_when_full: bool,
    xp_per_bar: f64,
}

impl Bar {
    /// Returns `None` if the request leaves the bar out, which assumes that the bar never limits
    /// meditation.
    pub fn read(
        request: &mut Request,
        rules: &Rules,
        xp_per_bar: f64,
        last_day: u32,
    ) -> Result<Option<Self>> {
        let is_free = request.get("schedule").choice(&[("meditate", false), ("anything", true)])?;
        if !is_free && request.given("spending").is_none() {
            return Ok(None);
        }
        let target = is_free
            .then(|| request.get("target_psyfocus").fixed(Type::Real, Bounds::UNIT))
            .transpose()?;
        Ok(Some(Self {
            spending: request.get("spending").daily(Type::Real, Bounds::UNIT, last_day)?,
            target: target.map(|target| target.min(HIGHEST_TARGET)),
            decay: rules.psyfocus.decay.map(|decay| decay.0),
            earns_when_full: rules.xp.when_full,
            xp_per_bar: xp_per_bar.max(f64::MIN_POSITIVE),
        }))
    }

    pub fn is_random(&self) -> bool {
        self.spending.expr().is_random()
    }

    /// Trims the day's plan to what the bar allows. A day is spending, go-juice, meditation, and
    /// then decay for the hours that are left.
    pub fn limit(
        &self,
        dice: &mut impl Dice,
        day: u32,
        runs: &mut Runs,
        spent: &mut [f64],
    ) -> Result<()> {
        dice.fill(&self.spending, day, spent)?;
        for (run, spent) in spent.iter().enumerate() {
            let today = &mut runs.today;
            let before =
                (if day == 1 { AT_FIRST } else { runs.next_psyfocus[run] } - spent).max(0.0);
            let dosed = (before + today.go_juice_xp[run] / self.xp_per_bar).min(1.0);
            let until_full = (1.0 - dosed) * self.xp_per_bar * today.hours_per_xp[run];
            let hours = match self.target {
                Some(target) if dosed >= target => 0.0,
                Some(_) => today.hours[run].min(until_full),
                None => today.hours[run],
            };
            let after = (dosed + hours * today.xp_per_hour[run] / self.xp_per_bar).min(1.0);
            runs.next_psyfocus[run] = self.decayed(after, 1.0 - hours / 24.0);
            today.hours[run] = if self.earns_when_full { hours } else { hours.min(until_full) };
            today.idle_hours[run] = hours - today.hours[run];
            if !self.earns_when_full {
                today.go_juice_xp[run] = (dosed - before) * self.xp_per_bar;
            }
        }
        Ok(())
    }

    fn decayed(&self, mut psyfocus: f64, mut days: f64) -> f64 {
        for (floor, rate) in BANDS.into_iter().zip(self.decay).rev() {
            if psyfocus > floor {
                let spent = days.min((psyfocus - floor) / rate);
                psyfocus = (psyfocus - spent * rate).max(floor);
                days -= spent;
            }
        }
        psyfocus
    }
}
