//! Anima grass, and the rituals that turn it into levels.

use super::focus::TREE;
use super::routine::Dice;
use super::rules::{self, Rules};
use super::run::{Course, Runs};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::expr::{Expr, Input};
use crate::model::request::Request;

const MOST_HOURS: f64 = 2_400.0;

pub struct Grove {
    others_hours: Input,
    penalty: Input,
    /// The quality of each day's ritual, or `None` if the grass is left standing.
    ritual_quality: Option<Input>,
    rules: rules::Grass,
}

impl Grove {
    /// Returns `None` if the request does not ask about grass.
    pub fn read(
        request: &mut Request,
        rules: &Rules,
        penalty: Option<Expr>,
        last_day: u32,
    ) -> Result<Option<Self>> {
        let Some(has_rituals) = request
            .optional("grass", |grass| grass.choice(&[("kept", false), ("rituals", true)]))?
        else {
            return Ok(None);
        };
        let penalty = penalty.ok_or_else(|| {
            request.error("grass", format!("grass grows only with `focus = \"{TREE}\"`"))
        })?;
        let mut daily =
            |key, most: f64| request.get(key).daily(Type::Real, Bounds::new(0, most), last_day);
        let others_hours = daily("others_hours", MOST_HOURS)?;
        Ok(Some(Self {
            ritual_quality: has_rituals.then(|| daily("ritual_quality", 1.0)).transpose()?,
            penalty: Input::new(
                "buildings",
                others_hours.expr().with(penalty),
                &Type::Real,
                Bounds::UNIT,
            )?,
            others_hours,
            rules: rules.grass.clone(),
        }))
    }

    pub fn is_random(&self) -> bool {
        [&self.others_hours, &self.penalty]
            .into_iter()
            .chain(&self.ritual_quality)
            .any(|input| input.expr().is_random())
    }

    pub fn most_a_day(&self) -> f64 {
        self.rules.by_hours.over(Bounds::new(0, 24.0 + self.others_hours.bounds().high)).high
    }

    /// Holds a ritual in the morning if there is enough grass, and then grows the day's grass.
    pub fn tend(
        &self,
        dice: &mut impl Dice,
        day: u32,
        course: &Course,
        runs: &mut Runs,
        spare: &mut [f64],
    ) -> Result<()> {
        if let Some(quality) = &self.ritual_quality {
            dice.fill(quality, day, spare)?;
            runs.today.free_levels.resize(spare.len(), 0.0);
            for (run, &quality) in spare.iter().enumerate() {
                if runs.standing_grass[run] + 1e-9 >= self.rules.needed
                    && runs.can_rise(course, run)
                {
                    runs.standing_grass[run] -= (self.rules.needed
                        - (self.rules.spared.at(quality) + 1e-9).floor())
                    .max(0.0);
                    runs.today.free_levels[run] += 1.0;
                    runs.rituals[run] += 1.0;
                }
            }
        }
        let mut penalties = vec![0.0; spare.len()];
        dice.fill(&self.penalty, day, &mut penalties)?;
        dice.fill(&self.others_hours, day, spare)?;
        for (run, (others, penalty)) in spare.iter().zip(penalties).enumerate() {
            // Free levels come in the morning, and may end the run before anything grows.
            let free = runs.today.free_levels.get(run).map_or(0, |&levels| levels as i32);
            let reached = (runs.level(&course.ladder, run) + free).min(course.ladder.cap());
            if course.ladder.start_of(reached) < course.goal {
                let hours = runs.today.hours[run] + runs.today.idle_hours[run] + others;
                let grown = self.rules.by_hours.at(hours) * (1.0 - penalty);
                runs.standing_grass[run] += grown;
                runs.grass[run] += grown;
            }
        }
        Ok(())
    }
}
