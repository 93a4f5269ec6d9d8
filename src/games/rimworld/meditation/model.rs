//! The columns of finished runs, and the bounds that they keep to.

use super::routine::{Dice, Drawn, Extremes, Routine};
use super::run::{Course, Runs, XP_SLACK};
use super::talents;
use crate::base::block::{BLOCK, Block, ColumnId, Columns, Story, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::simd::{nearest_i32, update_with};
use crate::expr::Evaluator;
use crate::model::{Generator, Model};
use crate::random::BlockId;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Days,
    MeditationDays,
    Level,
    TotalXp,
    XpToNext,
    Psyfocus,
    Grass,
    Rituals,
    /// One of [`talents::COLUMNS`].
    Talent(usize),
}

pub struct Psycaster {
    course: Course,
    routine: Routine,
    /// What each column holds, with its bounds.
    outcomes: Vec<(Outcome, Bounds)>,
}

impl Psycaster {
    /// `None` if no run can reach the goal.
    pub fn new(course: Course, routine: Routine) -> Result<Option<(Self, Columns)>> {
        let mut declared = vec![
            (Outcome::Days, ("days", "Calendar days", Type::Whole)),
            (
                Outcome::MeditationDays,
                ("meditation_days", "Days of meditation, at 24 hours each", Type::Real),
            ),
            (Outcome::Level, ("level", "Level at the end", Type::Whole)),
            (Outcome::TotalXp, ("total_xp", "XP earned", Type::Real)),
            (Outcome::XpToNext, ("xp_to_next", "XP short of the next level", Type::Real)),
        ];
        declared.extend((0..).map(Outcome::Talent).zip(talents::COLUMNS));
        if routine.bar.is_some() {
            let label = "Psyfocus at the end of the last day";
            declared.push((Outcome::Psyfocus, ("psyfocus", label, Type::Real)));
        }
        if routine.grove.is_some() {
            declared.push((Outcome::Grass, ("grass", "Anima grass grown", Type::Real)));
            declared.push((Outcome::Rituals, ("rituals", "Anima rituals", Type::Whole)));
        }
        let outcomes = declared.iter().map(|(outcome, _)| (*outcome, Bounds::ANY)).collect();
        let mut psycaster = Self { course, routine, outcomes };
        let Some(bounds) = psycaster.find_bounds()? else {
            return Ok(None);
        };
        let mut columns = Columns::default();
        for ((index, (_, (name, label, ty))), bounds) in
            declared.into_iter().enumerate().zip(bounds)
        {
            psycaster.outcomes[index].1 = bounds;
            columns.add(name, label, ty, bounds);
        }
        Ok(Some((psycaster, columns)))
    }

    pub fn highest_level(&self) -> f64 {
        self.outcomes
            .iter()
            .find(|(outcome, _)| *outcome == Outcome::Level)
            .map_or(0.0, |(_, bounds)| bounds.high)
    }

    /// Runs the course, and returns whether any run was still under way when the days ran out.
    /// A story is told of every day.
    fn simulate(
        &self,
        dice: &mut impl Dice,
        runs: &mut Runs,
        mut story: Option<&mut Story>,
    ) -> Result<bool> {
        let Self { course, routine, .. } = self;
        let mut spare = vec![0.0; runs.xp.len()];
        runs.start(course);
        let mut day = 1;
        while day <= course.last_day {
            routine.plan(dice, day, course, runs, &mut spare)?;
            if let Some(story) = &mut story {
                story.lines.extend(self.tell(day, runs, story.row));
            }
            if !runs.live(course, day) {
                return Ok(false);
            }
            day = match day {
                1 if story.is_none() => routine.skip_ahead(dice, course, runs, &mut spare)?,
                _ => day + 1,
            };
        }
        Ok(true)
    }

    /// The `upgrades` of the request on each run's last day.
    fn last_upgrades(&self, dice: &mut impl Dice, runs: &Runs) -> Result<Vec<f64>> {
        let input = self.routine.upgrades();
        let mut last = vec![0.0; runs.xp.len()];
        let mut today = last.clone();
        let days = if input.expr().varies_by_day() {
            runs.days.iter().copied().fold(1.0, f64::max)
        } else {
            1.0
        };
        for day in 1..=days as u32 {
            dice.fill(input, day, &mut today)?;
            (0..last.len())
                .filter(|&run| runs.days[run] >= day.into())
                .for_each(|run| last[run] = today[run]);
        }
        Ok(last)
    }

    fn value(&self, outcome: Outcome, runs: &Runs, upgrades: &[f64], run: usize) -> f64 {
        let ladder = &self.course.ladder;
        let xp = runs.xp[run].min(ladder.start_of(ladder.cap()));
        let level = || ladder.level_at(xp + XP_SLACK);
        match outcome {
            Outcome::Days => runs.days[run],
            Outcome::MeditationDays => tidy(runs.hours[run] / 24.0),
            Outcome::Level => level().into(),
            Outcome::TotalXp => tidy(xp - self.course.start - runs.gifted[run]),
            Outcome::XpToNext => tidy(ladder.start_of(level() + 1) - xp).max(0.0),
            Outcome::Psyfocus => tidy(runs.psyfocus[run]),
            Outcome::Grass => tidy(runs.grass[run]),
            Outcome::Rituals => runs.rituals[run],
            Outcome::Talent(index) => {
                tidy(self.routine.talents.outcome(level().into(), upgrades[run])[index])
            }
        }
    }

    fn find_bounds(&self) -> Result<Option<Vec<Bounds>>> {
        let Self { course, routine, outcomes } = self;
        if !routine.is_random() {
            let mut only = Runs::new(1);
            let mut evaluator = Evaluator::default();
            let dice = &mut Drawn(&mut evaluator, BlockId::default());
            self.simulate(dice, &mut only, None)?;
            let upgrades = self.last_upgrades(dice, &only)?;
            let exact = outcomes
                .iter()
                .map(|&(outcome, _)| Bounds::exactly(self.value(outcome, &only, &upgrades, 0)));
            return Ok((!only.is_capped(course, 0)).then(|| exact.collect()));
        }

        let ladder = &course.ladder;
        let costs: Vec<f64> = ladder.costs(1..=ladder.cap() - 1).collect();
        let mut days = Bounds::new(1, course.last_day);
        let mut level = Bounds::new(ladder.level_at(course.start), ladder.cap());
        let mut earned = Bounds::new(0, ladder.start_of(ladder.cap()) - course.start);
        if let Some(most_days) = routine.most_days(course) {
            days.high = days.high.min(most_days);
        }
        // With falling costs, an early free level could leave a run behind one that had none.
        if routine.is_monotone() && (costs.is_sorted() || !routine.has_free_levels()) {
            let mut ends = Runs::new(2);
            self.simulate(&mut Extremes, &mut ends, None)?;
            if ends.is_capped(course, 1) {
                return Ok(None);
            }
            let between =
                |outcome| Bounds::around([0, 1].map(|run| self.value(outcome, &ends, &[], run)));
            (days, level) = (between(Outcome::Days), between(Outcome::Level));
            earned = if routine.has_free_levels() { earned } else { between(Outcome::TotalXp) };
        }
        let bounds = |&(outcome, _): &(Outcome, Bounds)| match outcome {
            Outcome::Days => days,
            Outcome::MeditationDays => Bounds::new(0, days.high * routine.most_hours() / 24.0),
            Outcome::Level => level,
            Outcome::TotalXp => earned,
            Outcome::XpToNext => {
                Bounds::around(ladder.costs(level.low as i32..=level.high as i32).chain([0.0]))
            }
            Outcome::Psyfocus => Bounds::UNIT,
            Outcome::Grass => Bounds::new(
                0,
                days.high * routine.grove.as_ref().map_or(0.0, |grove| grove.most_a_day()),
            ),
            Outcome::Rituals => Bounds::new(0, level.width()),
            Outcome::Talent(index) => level.corners(routine.upgrades().bounds(), |level, given| {
                tidy(routine.talents.outcome(level, given)[index])
            }),
        };
        Ok(Some(outcomes.iter().map(bounds).collect()))
    }

    fn tell(&self, day: u32, runs: &Runs, run: usize) -> Option<String> {
        let today = &runs.today;
        let ladder = &self.course.ladder;
        let level = runs.level(ladder, run);
        let mut line = format!(
            "Day {day}: level {level} with {:.1} XP in hand. Up to {:.2} hours at {:.2} XP an hour",
            (runs.xp[run].min(ladder.start_of(ladder.cap())) - ladder.start_of(level)).max(0.0),
            today.hours[run],
            today.xp_per_hour[run]
        );
        let extras = [
            (today.go_juice_xp[run], "XP from go-juice"),
            (today.free_levels.get(run).copied().unwrap_or(0.0), "free levels"),
        ];
        extras
            .iter()
            .filter(|(amount, _)| *amount > 0.0)
            .for_each(|(amount, what)| line += &format!(", and {} {what}", tidy(*amount)));
        runs.is_under_way(&self.course, run).then(|| line + ".")
    }
}

/// Adding thirds leaves noise in the last digits, which would put 15.5 outside "16".
fn tidy(value: f64) -> f64 {
    (value * 1e8).round() / 1e8
}

impl Model for Psycaster {
    fn generator(&self) -> Box<dyn Generator + '_> {
        Box::new(RunGenerator {
            psycaster: self,
            evaluator: Evaluator::default(),
            runs: Runs::new(BLOCK),
        })
    }

    fn if_continued(&self) -> Vec<(ColumnId, Bounds)> {
        let last_day = f64::from(self.course.last_day);
        let can_run_out = self.outcomes.iter().any(|&(outcome, bounds)| {
            outcome == Outcome::Days && bounds.high >= last_day && self.course.goal.is_finite()
        });
        if !can_run_out {
            return Vec::new();
        }
        let later = |&(outcome, bounds): &(Outcome, Bounds)| match outcome {
            Outcome::Days => Bounds::new(last_day, f64::INFINITY),
            Outcome::MeditationDays | Outcome::Grass => Bounds::new(0, f64::INFINITY),
            // The goal bounds the rest, however long it takes.
            _ => bounds,
        };
        (0..).map(ColumnId).zip(self.outcomes.iter().map(later)).collect()
    }
}

struct RunGenerator<'a> {
    psycaster: &'a Psycaster,
    evaluator: Evaluator,
    runs: Runs,
}

impl Generator for RunGenerator<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let Self { psycaster, evaluator, runs } = self;
        let dice = &mut Drawn(evaluator, id);
        let mut upgrades = Vec::new();
        runs.counts_hours = (0..)
            .map(ColumnId)
            .zip(&psycaster.outcomes)
            .any(|(column, own)| own.0 == Outcome::MeditationDays && block.wants(column));
        if psycaster.routine.is_random() || block.story.is_some() {
            let is_cut_short = psycaster.simulate(dice, runs, block.story.as_mut())?;
            if is_cut_short {
                block
                    .capped
                    .extend((0..BLOCK).filter(|&run| runs.is_capped(&psycaster.course, run)));
            }
        }
        for (column, &(outcome, bounds)) in (0..).map(ColumnId).zip(&psycaster.outcomes) {
            if matches!(outcome, Outcome::Talent(_)) && block.wants(column) && upgrades.is_empty() {
                upgrades = psycaster.last_upgrades(dice, runs)?;
            }
            let value = |run| {
                bounds
                    .only_value()
                    .unwrap_or_else(|| bounds.clamp(psycaster.value(outcome, runs, &upgrades, run)))
            };
            match block.whole(column).filter(|_| outcome == Outcome::Days && bounds.width() > 0.0) {
                Some(days) => update_with(days, &runs.days, |_, day| nearest_i32(day)),
                None => block.put_whole(column, (0..BLOCK).map(|run| value(run) as i32)),
            }
            block.put_real(column, (0..BLOCK).map(value));
        }
        Ok(())
    }
}
