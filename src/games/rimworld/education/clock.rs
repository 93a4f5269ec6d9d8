//! When a pawn next speaks. The game rolls every second; here one draw stands for all those rolls.

use super::rules::Talk;
use crate::base::error::Result;
use crate::games::rimworld::{TICKS_A_DAY, TICKS_AN_HOUR};
use crate::model::request::Request;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::random::Waits;

pub struct Schedule {
    /// The normal, very social and quiet hours, in the order of the day. Sleep follows.
    hours: [Number; 3],
    company: Number,
    /// The hazard rate of speaking, per tick, in each of those parts of the day.
    hazards: [f64; 3],
    /// The rolls that one unit of hazard stands for.
    rolls: [f64; 3],
    interval: i64,
    pause: i64,
    retry: i64,
}

/// One sample's day.
pub struct Clock<'a> {
    schedule: &'a Schedule,
    ends: [i64; 3],
    /// The hazard of finding company, per attempt.
    company_hazard: f64,
}

impl Schedule {
    pub fn read(request: &mut Request, numbers: &mut Numbers, talk: &Talk) -> Result<Self> {
        let mut read = |key| numbers.real(request, key, 0.0, 24.0);
        let hours = [read("hours")?, read("social_hours")?, read("quiet_hours")?];
        if hours.iter().map(|hours| hours.bounds.high).sum::<f64>() > 24.0 {
            return Err(request.error(
                "hours",
                "`hours`, `social_hours` and `quiet_hours` can add up to more than 24",
            ));
        }
        let interval = f64::from(talk.ticks_between_rolls);
        let hazard = |mean: f64| -libm::log1p(-(interval / mean).min(1.0 - 1e-12)) / interval;
        let hazards = [talk.normal_ticks, talk.social_ticks, talk.quiet_ticks].map(hazard);
        Ok(Self {
            hours,
            company: numbers.real(request, "company", 0.0, 1.0)?,
            hazards,
            rolls: hazards.map(|hazard| 1.0 / (hazard * interval)),
            interval: interval as i64,
            pause: talk.pause_ticks.into(),
            retry: talk.ticks_between_retries.into(),
        })
    }

    /// The most times that one pawn can speak. It speaks only while it is awake, which is one
    /// stretch of each day, and never twice within the pause.
    pub fn most_turns(&self, days: f64) -> f64 {
        let awake =
            self.hours.iter().map(|hours| hours.bounds.high).sum::<f64>() * TICKS_AN_HOUR as f64;
        let pause = self.pause as f64;
        let a_day = if awake > 0.0 { (awake / pause).floor() + 1.0 } else { 0.0 };
        (days * a_day).min((days * TICKS_A_DAY as f64 / pause).ceil())
    }

    /// A number of turns that one pawn exceeds with a chance of at most `chance`. Only turns of one
    /// kind are counted, and each turn is of that kind with a chance of at most `share`.
    ///
    /// Each turn uses up an exponential wait over waking ticks of its own, so their number is at most
    /// a Poisson count. Bernstein's inequality bounds that.
    pub fn likely_turns(&self, days: f64, share: f64, chance: f64) -> f64 {
        // A turn is moved back to the start of its roll. A shorter pause would use those ticks twice.
        if self.pause < self.interval {
            return self.most_turns(days);
        }
        let parts = self.hours.iter().zip(self.hazards);
        let of_part = |(hours, hazard): (&Number, f64)| {
            hazard * (hours.bounds.high * TICKS_AN_HOUR as f64 + self.interval as f64)
        };
        let mean = share * days * parts.map(of_part).sum::<f64>();
        let log = -libm::log(chance);
        let likely = mean + log / 3.0 + (log * log / 9.0 + 2.0 * mean * log).sqrt();
        likely.ceil().min(self.most_turns(days))
    }

    pub fn of(&self, sample: &Sample) -> Clock<'_> {
        let end = |part: usize| {
            (self.hours[..=part].iter().map(|hours| sample.get(*hours)).sum::<f64>()
                * TICKS_AN_HOUR as f64) as i64
        };
        Clock {
            schedule: self,
            ends: [0, 1, 2].map(end),
            company_hazard: -libm::log1p(-sample.get(self.company)),
        }
    }
}

impl Clock<'_> {
    /// The tick at which a pawn who spoke at `tick` speaks next. A result of `end` or later means
    /// never.
    #[inline(always)]
    pub fn after(&self, tick: i64, end: i64, waits: &mut Waits) -> i64 {
        self.from(tick + self.schedule.pause, end, waits)
    }

    #[inline(always)]
    pub fn from(&self, mut tick: i64, end: i64, waits: &mut Waits) -> i64 {
        let schedule = self.schedule;
        let mut left = waits.next();
        while tick < end {
            let time = tick % TICKS_A_DAY;
            let morning = tick - tick % TICKS_A_DAY;
            let Some(part) = self.ends.iter().position(|&end| time < end) else {
                tick = morning + TICKS_A_DAY;
                continue;
            };
            let hazard = schedule.hazards[part];
            let length = (self.ends[part] - time) as f64;
            if left >= hazard * length {
                left -= hazard * length;
                tick = morning + self.ends[part];
                continue;
            }
            let wish = tick + (left * schedule.rolls[part]) as i64 * schedule.interval;
            if self.company_hazard == f64::INFINITY {
                return wish;
            }
            // With nobody near, the wish is kept until there is, or until the pawn falls quiet.
            // The cast rounds down, and unlike `floor` it is no call.
            let retries = (waits.next() / self.company_hazard).min(1e15) as i64;
            let met = wish.saturating_add(retries.saturating_mul(schedule.retry));
            let kept_until = if self.ends[1] == TICKS_A_DAY { end } else { morning + self.ends[1] };
            if met == wish || met < kept_until {
                return met;
            }
            tick = kept_until.max(wish + schedule.interval);
            left = waits.next();
        }
        end
    }
}
