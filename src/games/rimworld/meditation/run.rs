//! Levelling day by day, for many runs side by side.

use itertools::izip;

use super::rules::Ladder;
use crate::base::block::Buffer;
use crate::base::simd::{update_with, update_with_two, vectorized};

/// A run that is this close to a level has reached it. The slack is needed because thirds of an XP
/// do not add up exactly.
pub const XP_SLACK: f64 = 1e-6;

/// What each run does on one day.
pub struct Day {
    pub hours: Buffer<f64>,
    pub xp_per_hour: Buffer<f64>,
    pub hours_per_xp: Buffer<f64>,
    pub go_juice_xp: Buffer<f64>,
    /// Whether every run has the same rate and go-juice, which then need not be read for each.
    pub is_shared: bool,
    /// Hours beyond `hours` in which a full bar earns nothing.
    pub idle_hours: Buffer<f64>,
    /// The levels from neuroformers, titles and rituals. It is empty when there are none.
    pub free_levels: Vec<f64>,
}

/// Where runs start and stop. XP is a position on the [`Ladder`].
pub struct Course {
    pub ladder: Ladder,
    pub start: f64,
    /// The XP at which a run ends. It is infinite for a run of a fixed number of days.
    pub goal: f64,
    pub last_day: u32,
    pub has_bar: bool,
    pub most_hours: f64,
}

pub struct Runs {
    pub xp: Buffer<f64>,
    /// The part of `xp` that free levels gave.
    pub gifted: Buffer<f64>,
    pub hours: Buffer<f64>,
    /// Whether `hours` is kept up to date. If not, its values mean nothing.
    pub counts_hours: bool,
    /// The last day on which each run was under way.
    pub days: Buffer<f64>,
    pub today: Day,
    /// Where the bar stands after today, and where it stood after the last day under way.
    pub next_psyfocus: Buffer<f64>,
    pub psyfocus: Buffer<f64>,
    /// All the grass that has grown, and what rituals have left of it.
    pub grass: Buffer<f64>,
    pub standing_grass: Buffer<f64>,
    pub rituals: Buffer<f64>,
}

impl Runs {
    pub fn new(count: usize) -> Self {
        let zeros = || Buffer::default().with_len(count);
        let today = Day {
            hours: zeros(),
            xp_per_hour: zeros(),
            hours_per_xp: zeros(),
            go_juice_xp: zeros(),
            is_shared: false,
            idle_hours: zeros(),
            free_levels: Vec::new(),
        };
        Self {
            xp: zeros(),
            gifted: zeros(),
            hours: zeros(),
            counts_hours: true,
            days: zeros(),
            today,
            next_psyfocus: zeros(),
            psyfocus: zeros(),
            grass: zeros(),
            standing_grass: zeros(),
            rituals: zeros(),
        }
    }

    pub fn start(&mut self, course: &Course) {
        self.xp.fill(course.start);
        for total in [
            &mut self.gifted,
            &mut self.hours,
            &mut self.days,
            &mut self.grass,
            &mut self.standing_grass,
            &mut self.rituals,
        ] {
            total.fill(0.0);
        }
    }

    /// Carries out `today`'s plan, and returns whether any run goes on.
    pub fn live(&mut self, course: &Course, day: u32) -> bool {
        self.take_free_levels(course, day.into());
        let any_goes_on = vectorized!(self.meditate(course.goal, day.into()));
        if course.has_bar {
            self.close_day(course, day.into());
        }
        any_goes_on
    }

    /// On how many days from `first` on no run can end at today's rates. The last day is not one of them.
    pub fn quiet_days(&self, course: &Course, first: u32) -> u16 {
        let [xp, go_juice_xp, xp_per_hour] =
            [&self.xp, &self.today.go_juice_xp, &self.today.xp_per_hour]
                .map(|values| vectorized!(greatest(values)));
        let days = (course.goal - 1.0 - xp) / (go_juice_xp + course.most_hours * xp_per_hour);
        (days as u32).min(course.last_day.saturating_sub(first)).try_into().unwrap_or(u16::MAX)
    }

    /// Adds the gains of some quiet days, with each run's `hours` on all of them. It leaves `days` for
    /// a later day to set.
    pub fn meditate_in_full(&mut self, days: u16, hours: &[f64]) {
        let Day { go_juice_xp, xp_per_hour, .. } = &self.today;
        update_with(&mut self.xp, go_juice_xp, move |xp, each| xp + f64::from(days) * each);
        update_with_two(&mut self.xp, hours, xp_per_hour, |xp, hours, rate| xp + hours * rate);
        update_with(&mut self.hours, hours, |so_far, hours| so_far + hours);
    }

    /// Whether a run was still short of its goal when the days ran out.
    pub fn is_capped(&self, course: &Course, run: usize) -> bool {
        course.goal.is_finite() && self.is_under_way(course, run)
    }

    pub fn is_under_way(&self, course: &Course, run: usize) -> bool {
        course.goal - self.xp[run] > XP_SLACK
    }

    pub fn can_rise(&self, Course { ladder, goal, .. }: &Course, run: usize) -> bool {
        goal.min(ladder.start_of(ladder.cap())) - self.xp[run] > XP_SLACK
    }

    pub fn level(&self, ladder: &Ladder, run: usize) -> i32 {
        ladder.level_at(self.xp[run] + XP_SLACK)
    }

    fn close_day(&mut self, course: &Course, day: f64) {
        for run in (0..self.xp.len()).filter(|&run| self.days[run] == day) {
            self.psyfocus[run] = self.next_psyfocus[run];
            self.hours[run] += if course.goal - self.xp[run] > XP_SLACK {
                self.today.idle_hours[run]
            } else {
                0.0
            };
        }
    }

    /// Grants the day's free levels. Each gives one level, and leaves the XP towards the next as it is.
    fn take_free_levels(&mut self, course: &Course, day: f64) {
        let ladder = &course.ladder;
        let top = ladder.start_of(ladder.cap());
        for run in 0..self.today.free_levels.len() {
            for _ in 0..self.today.free_levels[run] as u32 {
                if self.can_rise(course, run) {
                    let gift = ladder.cost_after(self.level(ladder, run)).min(top - self.xp[run]);
                    self.xp[run] += gift;
                    self.gifted[run] += gift;
                    self.days[run] = day;
                }
            }
        }
    }

    /// Adds the XP of go-juice and then of meditation, stopping at the goal. Returns whether any
    /// run goes on.
    #[inline(always)]
    fn meditate(&mut self, goal: f64, day: f64) -> bool {
        let Self { today, xp, hours: hours_so_far, days, .. } = self;
        let Day { hours, xp_per_hour, hours_per_xp, go_juice_xp, .. } = today;
        let totals = (&mut **xp, &mut **days, self.counts_hours.then_some(&mut **hours_so_far));
        if today.is_shared {
            let shared = [xp_per_hour[0], hours_per_xp[0], go_juice_xp[0]];
            meditate(
                hours.iter().map(|&hours| (hours, shared)),
                (goal, day),
                totals.0,
                totals.1,
                totals.2,
            )
        } else {
            let each = izip!(&**hours, &**xp_per_hour, &**hours_per_xp, &**go_juice_xp);
            let each = each.map(|(&hours, &a, &b, &c)| (hours, [a, b, c]));
            meditate(each, (goal, day), totals.0, totals.1, totals.2)
        }
    }
}

/// Each run's plan has its hours, and then its XP an hour, its hours an XP and its XP from go-juice.
#[inline(always)]
fn meditate(
    plans: impl Iterator<Item = (f64, [f64; 3])>,
    (goal, day): (f64, f64),
    xp: &mut [f64],
    days: &mut [f64],
    hours_so_far: Option<&mut [f64]>,
) -> bool {
    let lesser = |a: f64, b: f64| if a < b { a } else { b };
    let mut goes_on = 0_u64;
    let mut advance = |(hours, [xp_per_hour, hours_per_xp, go_juice_xp]): (f64, [f64; 3]),
                       xp: &mut f64,
                       last_day: &mut f64| {
        let is_under_way = goal - *xp > XP_SLACK;
        let needed = if is_under_way { goal - *xp } else { 0.0 };
        let gain = go_juice_xp + hours * xp_per_hour;
        *xp += lesser(gain, needed);
        goes_on += u64::from(goal - *xp > XP_SLACK);
        // A select of the old day would become a masked store, which is slow on some processors.
        *last_day += if is_under_way { day - *last_day } else { 0.0 };
        lesser(hours, (needed - lesser(go_juice_xp, needed)) * hours_per_xp)
    };
    let runs = izip!(plans, xp, days);
    match hours_so_far {
        Some(so_far) => {
            for ((plan, xp, days), so_far) in runs.zip(so_far) {
                *so_far += advance(plan, xp, days);
            }
        }
        None => {
            for (plan, xp, days) in runs {
                advance(plan, xp, days);
            }
        }
    }
    goes_on > 0
}

/// The greatest value, or 0 if all are negative. Other floats are in the same order as their bits.
#[inline(always)]
fn greatest(values: &[f64]) -> f64 {
    f64::from_bits(values.iter().map(|value| value.to_bits() as i64).fold(0, i64::max) as u64)
}
