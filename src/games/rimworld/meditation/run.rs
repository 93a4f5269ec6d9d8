//! Levelling day by day, for many runs side by side.

use std::hint::select_unpredictable;

use super::rules::Ladder;
use crate::block::Buffer;
use crate::error::Result;
use crate::simd::vectorized;

/// A run that is this close to a level has reached it. Thirds of an XP do not add up exactly.
pub const XP_SLACK: f64 = 1e-6;

/// What each run does on one day.
pub struct Day {
    pub hours: Buffer<f64>,
    pub xp_per_hour: Buffer<f64>,
    pub hours_per_xp: Buffer<f64>,
    pub go_juice_xp: Buffer<f64>,
    /// Empty when there are none.
    pub neuroformers: Vec<f64>,
}

/// Where runs start and stop. XP is a position on the [`Ladder`].
pub struct Course {
    pub ladder: Ladder,
    pub start: f64,
    /// Infinite for a run of a fixed number of days.
    pub goal: f64,
    pub last_day: u32,
}

pub struct Runs {
    pub xp: Buffer<f64>,
    /// The part of `xp` that neuroformers gave.
    pub gifted: Buffer<f64>,
    pub hours: Buffer<f64>,
    /// The last day on which each was under way.
    pub days: Buffer<f64>,
    today: Day,
}

impl Runs {
    pub fn new(count: usize) -> Self {
        let zeros = || Buffer::default().with_len(count);
        let today = Day {
            hours: zeros(),
            xp_per_hour: zeros(),
            hours_per_xp: zeros(),
            go_juice_xp: zeros(),
            neuroformers: Vec::new(),
        };
        Self { xp: zeros(), gifted: zeros(), hours: zeros(), days: zeros(), today }
    }

    /// Runs the course. `plan` updates the inputs for a day, and may leave those that stay the same.
    pub fn simulate(
        &mut self,
        course: &Course,
        mut plan: impl FnMut(u32, &mut Day) -> Result<()>,
    ) -> Result<()> {
        self.xp.fill(course.start);
        for total in [&mut self.gifted, &mut self.hours, &mut self.days] {
            total.fill(0.0);
        }
        for day in 1..=course.last_day {
            plan(day, &mut self.today)?;
            self.use_neuroformers(course, day.into());
            if !vectorized!(self.meditate(course.goal, day.into())) {
                break;
            }
        }
        Ok(())
    }

    /// Whether a run was still short of its goal when the days ran out.
    pub fn is_capped(&self, course: &Course, run: usize) -> bool {
        course.goal.is_finite() && course.goal - self.xp[run] > XP_SLACK
    }

    /// Each gives a level and leaves the XP in hand as it is.
    fn use_neuroformers(&mut self, Course { ladder, goal, .. }: &Course, day: f64) {
        let top = ladder.start_of(ladder.cap());
        for (run, &count) in self.today.neuroformers.iter().enumerate() {
            for _ in 0..count as u32 {
                let xp = self.xp[run];
                if goal.min(top) - xp > XP_SLACK {
                    let gift = ladder.cost_after(ladder.level_at(xp + XP_SLACK)).min(top - xp);
                    self.xp[run] += gift;
                    self.gifted[run] += gift;
                    self.days[run] = day;
                }
            }
        }
    }

    /// Go-juice, then meditation, up to the moment of the goal. Returns whether any run goes on.
    #[inline(always)]
    fn meditate(&mut self, goal: f64, day: f64) -> bool {
        let lesser = |a: f64, b: f64| if a < b { a } else { b };
        let count = self.xp.len();
        let Day { hours, xp_per_hour, hours_per_xp, go_juice_xp, .. } = &self.today;
        let [hours, xp_per_hour, hours_per_xp, go_juice_xp] =
            [hours, xp_per_hour, hours_per_xp, go_juice_xp].map(|input| &input[..count]);
        let [xp, hours_so_far, days] =
            [&mut self.xp, &mut self.hours, &mut self.days].map(|total| &mut total[..count]);
        let mut any_goes_on = false;
        for run in 0..count {
            let is_under_way = goal - xp[run] > XP_SLACK;
            let needed = if is_under_way { goal - xp[run] } else { 0.0 };
            let from_go_juice = lesser(go_juice_xp[run], needed);
            let hours = lesser(hours[run], (needed - from_go_juice) * hours_per_xp[run]);
            let reached = xp[run] + from_go_juice + hours * xp_per_hour[run];
            any_goes_on |= goal - reached > XP_SLACK;
            xp[run] = reached;
            hours_so_far[run] += hours;
            days[run] = select_unpredictable(is_under_way, day, days[run]);
        }
        any_goes_on
    }
}
