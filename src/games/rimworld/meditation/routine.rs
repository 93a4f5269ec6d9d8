//! The daily inputs of a meditation request, turned into each day's gains.

use super::rules::Rules;
use super::run::Day;
use crate::block::Type;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::{Evaluator, Expr, Input};
use crate::games::request::{Reader, Request};
use crate::names::Names;
use crate::random::BlockId;
use crate::simd::{update, update_with};

const POINTS_PER_BAR: f64 = 100.0;
const HOURS_PER_DAY: f64 = 24.0;

struct Daily {
    input: Input,
    varies: bool,
}

pub struct Routine {
    hours: Daily,
    focus: Daily,
    companions: Daily,
    upgrades: Daily,
    go_juice: Daily,
    neuroformers: Daily,
    base_gain: f64,
    gain_per_upgrade: f64,
    group_gain: [f64; 5],
    xp_per_bar: f64,
    xp_per_dose: f64,
}

/// Where a day's numbers come from.
pub trait Dice {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()>;
}

/// The samples of a block.
pub struct Drawn<'a>(pub &'a mut Evaluator, pub BlockId);

impl Dice for Drawn<'_> {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()> {
        input.fill(self.0, self.1, day, out)
    }
}

/// Two runs: one in which every input is always at its least, and one at its greatest.
pub struct Extremes;

impl Dice for Extremes {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()> {
        let Bounds { low, high } = input.bounds_on(day);
        out.copy_from_slice(&[low, high]);
        Ok(())
    }
}

impl Routine {
    pub fn read(request: &mut Request, rules: &Rules, last_day: u32) -> Result<Self> {
        let daily = |input: Input| Daily { varies: input.expr().varies_by_day(), input };
        let focus = request.optional("focus", |focus| strength(focus, rules, last_day))?;
        let focus = focus.map_or_else(|| fixed_strength(&request.get("focus"), 0.0), Ok)?;
        let mut read = |key, ty, most: i32| {
            request.get(key).daily(ty, Bounds::new(0, most), last_day).map(daily)
        };
        let (psyfocus, xp_per_bar) = (&rules.psyfocus, POINTS_PER_BAR * rules.xp.per_point);
        Ok(Self {
            hours: read("hours", Type::Real, 24)?,
            focus: daily(focus),
            companions: read("companions", Type::Whole, 1000)?,
            upgrades: read("upgrades", Type::Whole, 1000)?,
            go_juice: read("go_juice", Type::Real, 1000)?,
            neuroformers: read("neuroformers", Type::Whole, 300)?,
            base_gain: psyfocus.base_gain,
            gain_per_upgrade: if psyfocus.upgrades_raise_gain {
                psyfocus.gain_per_upgrade
            } else {
                0.0
            },
            group_gain: psyfocus.group_gain.map(|gain| gain.0),
            xp_per_bar,
            xp_per_dose: xp_per_bar * psyfocus.go_juice,
        })
    }

    pub fn is_random(&self) -> bool {
        let all = [
            &self.hours,
            &self.focus,
            &self.companions,
            &self.upgrades,
            &self.go_juice,
            &self.neuroformers,
        ];
        all.iter().any(|daily| daily.input.expr().is_random())
    }

    pub fn has_neuroformers(&self) -> bool {
        self.neuroformers.input.bounds().high > 0.0
    }

    pub fn has_idle_upgrades(&self) -> bool {
        self.upgrades.input.bounds().high > 0.0 && self.gain_per_upgrade == 0.0
    }

    /// Whether more of every input is never worse, so that [`Extremes`] bracket every run.
    pub fn is_monotone(&self) -> bool {
        self.group_gain.is_sorted()
    }

    pub fn most_hours(&self) -> f64 {
        self.hours.input.bounds().high
    }

    /// Brings `today` up to date. What cannot have changed since the day before is left alone.
    pub fn plan(
        &self,
        dice: &mut impl Dice,
        day: u32,
        today: &mut Day,
        spare: &mut [f64],
    ) -> Result<()> {
        let Self { base_gain, gain_per_upgrade, group_gain, xp_per_bar, xp_per_dose, .. } = *self;
        let is_due = |daily: &Daily| day == 1 || daily.varies;
        if is_due(&self.hours) {
            dice.fill(&self.hours.input, day, &mut today.hours)?;
        }
        if is_due(&self.go_juice) {
            dice.fill(&self.go_juice.input, day, &mut today.go_juice_xp)?;
            update(&mut today.go_juice_xp, move |doses| doses * xp_per_dose);
        }
        if [&self.focus, &self.companions, &self.upgrades].into_iter().any(is_due) {
            let gain = &mut today.xp_per_hour;
            dice.fill(&self.focus.input, day, gain)?;
            dice.fill(&self.upgrades.input, day, spare)?;
            update_with(gain, spare, move |focus, upgrades| {
                base_gain + focus + upgrades * gain_per_upgrade
            });
            dice.fill(&self.companions.input, day, spare)?;
            update_with(gain, spare, move |gain, companions| {
                gain + group_gain[(companions as usize).min(4)]
            });
            update(gain, move |gain| gain * xp_per_bar / HOURS_PER_DAY);
            update_with(&mut today.hours_per_xp, gain, |_, rate| 1.0 / rate.max(1e-200));
        }
        // A number that does not change by the day is a stock, which is used up on the first.
        today.neuroformers.clear();
        if is_due(&self.neuroformers) && self.has_neuroformers() {
            today.neuroformers.resize(spare.len(), 0.0);
            dice.fill(&self.neuroformers.input, day, &mut today.neuroformers)?;
        }
        Ok(())
    }
}

const STRENGTHS: Bounds = Bounds { low: 0.0, high: 5.0 };

/// An object's name, or a number or expression.
fn strength(mut focus: Reader, rules: &Rules, last_day: u32) -> Result<Input> {
    let is_name =
        |text: &str| text.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '_' | '-'));
    if !focus.value.as_str().is_some_and(is_name) {
        return focus.daily(Type::Real, STRENGTHS, last_day);
    }
    let names: Names = rules.focus.keys().collect();
    focus.offer(&names);
    let index = names.find("focus object", &focus.text()?)?;
    let input = fixed_strength(&focus, rules.focus[index].0)?;
    focus.resolve(names.shown()[index].as_str(), input)
}

fn fixed_strength(focus: &Reader, strength: f64) -> Result<Input> {
    Input::new("focus", focus.value.with(Expr::number(strength)), &Type::Real, STRENGTHS)
}
