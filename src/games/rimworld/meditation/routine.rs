//! The daily inputs of a meditation request, turned into each day's gains.

use super::bar::Bar;
use super::focus::Focus;
use super::grass::Grove;
use super::rules::Rules;
use super::run::{Course, Runs};
use super::talents::Talents;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::simd::{update, update_with, vectorized};
use crate::expr::{Binary, Days, Evaluator, Input, Scope};
use crate::model::Inputs;
use crate::random::BlockId;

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
    /// The levels that neuroformers and titles give.
    free_levels: Vec<Daily>,
    pub talents: Talents,
    pub bar: Option<Bar>,
    pub grove: Option<Grove>,
    base_gain: f64,
    gain_per_upgrade: f64,
    group_gain: [f64; 5],
    xp_per_bar: f64,
    xp_per_dose: f64,
}

/// Where a day's numbers come from.
pub trait Dice {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()>;

    fn add_up(&mut self, input: &Input, days: Days, sums: &mut [f64]) -> Result<()>;
}

/// Draws the day's numbers for each sample of a block.
pub struct Drawn<'a>(pub &'a mut Evaluator, pub BlockId);

impl Dice for Drawn<'_> {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()> {
        input.fill(self.0, self.1, day, out)
    }

    fn add_up(&mut self, input: &Input, days: Days, sums: &mut [f64]) -> Result<()> {
        input.add_up(self.0, self.1, days, sums)
    }
}

/// Gives the numbers for two runs: one in which every input is always at its least, and one in
/// which it is always at its greatest.
pub struct Extremes;

impl Dice for Extremes {
    fn fill(&mut self, input: &Input, day: u32, out: &mut [f64]) -> Result<()> {
        let Bounds { low, high } = input.bounds_on(day);
        out.copy_from_slice(&[low, high]);
        Ok(())
    }

    fn add_up(&mut self, input: &Input, days: Days, sums: &mut [f64]) -> Result<()> {
        let each = days.each().map(|day| input.bounds_on(day));
        let add = |[low, high]: [f64; 2], day: Bounds| [low + day.low, high + day.high];
        sums.copy_from_slice(&each.fold([0.0; 2], add));
        Ok(())
    }
}

impl Routine {
    pub fn read(inputs: &mut Inputs, rules: &Rules, last_day: u32) -> Result<Self> {
        let Focus { strength, tree_penalty } = Focus::read(inputs, rules, last_day)?;
        let request = &mut inputs.request;
        let daily = |input: Input| Daily { varies: input.expr().varies_by_day(), input };
        let lost_days =
            request.optional("lost_days", |chance| chance.fixed(Type::Real, Bounds::UNIT))?;
        let titles = request.optional("titles", |titles| {
            titles.daily(Type::Whole, Bounds::new(0, 300), last_day)
        })?;
        let mut read =
            |key, ty, most: i32| request.get(key).daily(ty, Bounds::new(0, most), last_day);
        let mut hours = read("hours", Type::Real, 24)?;
        if let Some(chance) = lost_days {
            let is_kept = hours.expr().with(format!("count(not chance({chance}))"));
            let kept = hours.as_part().combined(
                Binary::Multiply,
                Scope::request("lost_days", Some(last_day)).compile(&is_kept)?,
            );
            hours = Input::new("hours", is_kept.with(kept), &Type::Real, Bounds::new(0, 24))?;
        }
        let free_levels = [read("neuroformers", Type::Whole, 300)?].into_iter().chain(titles);
        let psyfocus = &rules.psyfocus;
        let xp_per_bar = POINTS_PER_BAR * rules.xp.per_point;
        Ok(Self {
            hours: daily(hours),
            focus: daily(strength),
            companions: daily(read("companions", Type::Whole, 1000)?),
            upgrades: daily(read("upgrades", Type::Whole, 1000)?),
            go_juice: daily(read("go_juice", Type::Real, 1000)?),
            free_levels: free_levels.filter(|input| input.bounds().high > 0.0).map(daily).collect(),
            talents: Talents::read(request, rules)?,
            bar: Bar::read(request, rules, xp_per_bar, last_day)?,
            grove: Grove::read(request, rules, tree_penalty, last_day)?,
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
        let all = [&self.hours, &self.focus, &self.companions, &self.upgrades, &self.go_juice];
        all.into_iter().chain(&self.free_levels).any(|daily| daily.input.expr().is_random())
            || self.bar.as_ref().is_some_and(Bar::is_random)
            || self.grove.as_ref().is_some_and(Grove::is_random)
    }

    pub fn has_free_levels(&self) -> bool {
        !self.free_levels.is_empty() || self.grove.is_some()
    }

    pub fn upgrades(&self) -> &Input {
        &self.upgrades.input
    }

    pub fn has_idle_upgrades(&self) -> bool {
        self.upgrades.input.bounds().high > 0.0 && self.gain_per_upgrade == 0.0
    }

    /// Whether more of every input is never worse, so that [`Extremes`] bracket every run.
    pub fn is_monotone(&self) -> bool {
        self.group_gain.is_sorted()
            && self.bar.is_none()
            && self.grove.is_none()
            && !self.has_feedback()
    }

    /// Whether levels raise the rate at which the next are gained.
    fn has_feedback(&self) -> bool {
        self.talents.buys_stats && self.gain_per_upgrade > 0.0
    }

    /// The days that the whole way would take at the least rate, unless the bar can get in the way.
    pub fn most_days(&self, course: &Course) -> Option<f64> {
        let gain = self.base_gain + self.focus.input.bounds().low;
        let least = gain * self.xp_per_bar * self.hours.input.bounds().low / HOURS_PER_DAY;
        self.bar.is_none().then(|| ((course.goal - course.start) / least).ceil())
    }

    pub fn most_hours(&self) -> f64 {
        self.hours.input.bounds().high
    }

    /// Whether only the hours can differ from those of the first day.
    fn is_steady(&self) -> bool {
        let others = [&self.focus, &self.companions, &self.upgrades, &self.go_juice];
        !others.into_iter().chain(&self.free_levels).any(|daily| daily.varies)
            && self.bar.is_none()
            && self.grove.is_none()
            && !self.has_feedback()
    }

    /// Takes a steady routine through the days after the first on which no run can end, and returns
    /// the day that comes next. Only the sum of those days' hours matters.
    pub fn skip_ahead(
        &self,
        dice: &mut impl Dice,
        course: &Course,
        runs: &mut Runs,
        spare: &mut [f64],
    ) -> Result<u32> {
        let mut first = 2;
        while self.is_steady()
            && let count @ 1.. = runs.quiet_days(course, first)
        {
            dice.add_up(&self.hours.input, Days { first, count }, spare)?;
            runs.meditate_in_full(count, spare);
            first += u32::from(count);
        }
        Ok(first)
    }

    /// Brings `today` up to date. What cannot have changed since the day before is left alone.
    pub fn plan(
        &self,
        dice: &mut impl Dice,
        day: u32,
        course: &Course,
        runs: &mut Runs,
        spare: &mut [f64],
    ) -> Result<()> {
        let Self { base_gain, gain_per_upgrade, group_gain, xp_per_bar, xp_per_dose, .. } = *self;
        // The bar trims the day's plan in place, so with a bar the plan is made afresh every day.
        let is_due = |daily: &Daily| day == 1 || daily.varies || self.bar.is_some();
        if is_due(&self.hours) {
            dice.fill(&self.hours.input, day, &mut runs.today.hours)?;
        }
        if is_due(&self.go_juice) {
            dice.fill(&self.go_juice.input, day, &mut runs.today.go_juice_xp)?;
            update(&mut runs.today.go_juice_xp, move |doses| doses * xp_per_dose);
        }
        if [&self.focus, &self.companions, &self.upgrades].into_iter().any(is_due)
            || self.has_feedback()
        {
            dice.fill(&self.upgrades.input, day, spare)?;
            if self.has_feedback() {
                for (run, upgrades) in spare.iter_mut().enumerate() {
                    *upgrades +=
                        self.talents.upgrades_bought(runs.level(&course.ladder, run).into());
                }
            }
            let gain = &mut runs.today.xp_per_hour;
            dice.fill(&self.focus.input, day, gain)?;
            update_with(gain, spare, move |focus, upgrades| {
                base_gain + focus + upgrades * gain_per_upgrade
            });
            dice.fill(&self.companions.input, day, spare)?;
            update_with(gain, spare, move |gain, companions| {
                let most = |own, count: usize| {
                    if companions >= count as f64 { group_gain[count] } else { own }
                };
                gain + (1..group_gain.len()).fold(group_gain[0], most)
            });
            update(gain, move |gain| gain * xp_per_bar / HOURS_PER_DAY);
            update_with(&mut runs.today.hours_per_xp, gain, |_, rate| 1.0 / rate.max(1e-200));
        }
        if [&self.go_juice, &self.focus, &self.companions, &self.upgrades].into_iter().any(is_due)
            || self.has_feedback()
        {
            let is_one = |values: &[f64]| {
                vectorized!(values.iter().fold(true, |all, value| all & (*value == values[0])))
            };
            runs.today.is_shared = self.bar.is_none()
                && is_one(&runs.today.xp_per_hour)
                && is_one(&runs.today.go_juice_xp);
        }
        // A number that does not change by the day is a stock, which is used up on the first day.
        runs.today.free_levels.clear();
        for source in self.free_levels.iter().filter(|source| day == 1 || source.varies) {
            dice.fill(&source.input, day, spare)?;
            runs.today.free_levels.resize(spare.len(), 0.0);
            update_with(&mut runs.today.free_levels, spare, |sum, levels| sum + levels);
        }
        if let Some(bar) = &self.bar {
            bar.limit(dice, day, runs, spare)?;
        }
        if let Some(grove) = &self.grove {
            grove.tend(dice, day, course, runs, spare)?;
        }
        Ok(())
    }
}
