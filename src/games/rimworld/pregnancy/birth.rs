//! Gestation, miscarriage, and how the birth goes.

use super::conception::{Conception, Method};
use super::rules::Rules;
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::games::rimworld::{DAYS_A_YEAR, TICKS_A_DAY, TICKS_AN_HOUR};
use crate::model::request::Request;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::random::Decision;

const OUTCOMES: [&str; 5] = ["healthy", "sick", "stillborn", "miscarried", "none"];
const HEALTHY: u8 = 0;
const MISCARRIED: u8 = 3;
const NONE: u8 = 4;

pub struct Birth {
    /// This is `None` for a pregnancy in a vat.
    womb: Option<Womb>,
    is_always_healthy: bool,
    /// The columns of the outcome, the mother's death, the quality, the days and the hours of labor.
    columns: [ColumnId; 5],
}

struct Womb {
    days: f64,
    starving_days: Number,
    wounded_days: Number,
    care: Care,
    can_die: bool,
}

enum Care {
    /// The request gives the quality of the birth.
    Given(Number),
    /// The quality is a sum of parts. `fixed` is the sum of those that are the same in every sample.
    Parts { doctor: Number, cleanliness: Number, fixed: f64 },
}

impl Birth {
    pub fn read(
        request: &mut Request,
        numbers: &mut Numbers,
        rules: &Rules,
        conception: &Conception,
        columns: &mut Columns,
    ) -> Result<Self> {
        let gestation = &rules.gestation;
        let is_always_healthy = request.get("always_healthy").flag()?;
        let can_die = !is_always_healthy && !conception.is_deathless();
        let womb = (conception.method != Method::Vat)
            .then(|| Womb::read(request, numbers, rules, can_die))
            .transpose()?;
        let most_days = womb
            .as_ref()
            .map_or(gestation.vat_days, |womb| womb.days + womb.starving_days.bounds.high);
        let most_labor =
            (gestation.labor_ticks[1] + gestation.pushing_ticks[1]) / TICKS_AN_HOUR as f64;
        let outcome = columns.category("outcome", "Outcome", Names::ordered(OUTCOMES));
        let is_possible = |&outcome: &u8| match outcome {
            HEALTHY | NONE => true,
            MISCARRIED => womb.is_some() && !is_always_healthy,
            _ => !is_always_healthy,
        };
        columns.limit_to(outcome, (HEALTHY..=NONE).filter(is_possible).map(usize::from));
        let columns = [
            outcome,
            columns.flag("mother_dies", "The mother dies in childbirth"),
            columns.real("birth_quality", "Quality of the birth, or 0 with none", Bounds::UNIT),
            columns.real(
                "gestation_days",
                "Days that the pregnancy lasted",
                Bounds::new(0, most_days),
            ),
            columns.real("labor_hours", "Hours of labor", Bounds::new(0, most_labor)),
        ];
        Ok(Self { womb, is_always_healthy, columns })
    }

    pub fn play(&self, sample: &mut Sample, rules: &Rules, mothers_age: Option<f64>) {
        let mut stream = sample.stream(Decision::named("birth"));
        let birth = &rules.birth;
        let [outcome_roll, death_roll] = [stream.unit(), stream.unit()];
        let mut outcome = NONE;
        let mut dies = false;
        let mut quality = 0.0;
        let mut days = 0.0;
        let mut labor = 0.0;
        match (mothers_age, &self.womb) {
            (None, _) => {}
            (Some(_), None) => {
                outcome = HEALTHY;
                quality = rules.quality.vat;
                days = rules.gestation.vat_days;
            }
            (Some(age), Some(womb)) => {
                days = womb.days + sample.get(womb.starving_days);
                if let Some(day) =
                    womb.miscarriage(sample, rules, days).filter(|_| !self.is_always_healthy)
                {
                    sample.note(|| format!("She miscarries after {day:.1} days."));
                    outcome = MISCARRIED;
                    days = day;
                } else {
                    outcome = HEALTHY;
                    quality = womb.quality(sample, rules, age + days / DAYS_A_YEAR);
                    labor = (stream.between(rules.gestation.labor_ticks)
                        + stream.between(rules.gestation.pushing_ticks))
                        / TICKS_AN_HOUR as f64;
                    dies = womb.can_die && death_roll < birth.mothers_risk.at(quality);
                }
            }
        }
        // A baby that is carried to term may yet be sick or stillborn.
        if outcome == HEALTHY {
            let (healthy, sick) = (birth.healthy_weight * quality, birth.sick_weight * quality);
            let roll = if self.is_always_healthy {
                -1.0
            } else {
                outcome_roll * (healthy + sick + birth.stillborn_weight)
            };
            outcome = u8::from(roll >= healthy) + u8::from(roll >= healthy + sick);
            let mother = if dies { " The mother dies." } else { "" };
            sample.note(|| {
                format!(
                    "After {days:.1} days, a birth of quality {:.1}%. The baby is {}.{mother}",
                    100.0 * quality,
                    OUTCOMES[usize::from(outcome)]
                )
            });
        }
        self.columns
            .into_iter()
            .zip([outcome.into(), dies.into(), quality, days, labor])
            .for_each(|(column, value)| sample.put(column, value));
    }
}

impl Womb {
    fn read(
        request: &mut Request,
        numbers: &mut Numbers,
        rules: &Rules,
        can_die: bool,
    ) -> Result<Self> {
        let gestation = &rules.gestation;
        let parts = &rules.quality;
        let speed = gestation.speed
            [request.get("hunger").choice(&[("fed", 0), ("hungry", 1), ("ravenous", 2)])?]
        .0;
        let care = match numbers.unless(request, "none", "quality", Type::Real, Bounds::UNIT)? {
            Some(quality) => Care::Given(quality),
            None => Care::Parts {
                doctor: numbers.whole(request, "doctor_skill", 0, 20)?,
                cleanliness: numbers.real(request, "cleanliness", -100.0, 100.0)?,
                fixed: parts.loved_one * f64::from(request.get("loved_one").flag()?)
                    + parts.indoors * f64::from(request.get("indoors").flag()?)
                    + parts.bed[request.get("bed").choice(&[
                        ("spot", 0),
                        ("ordinary", 1),
                        ("hospital", 2),
                    ])?]
                    .0,
            },
        };
        Ok(Self {
            days: gestation.days * (1.0 - gestation.progress_at_first) / speed,
            starving_days: numbers.real(request, "starving_days", 0.0, 1_000.0)?,
            wounded_days: numbers.real(request, "wounded_days", 0.0, 1_000.0)?,
            care,
            can_die,
        })
    }

    /// The day of a miscarriage, if starvation or wounds cause one. The earlier of the two counts.
    fn miscarriage(&self, sample: &Sample, rules: &Rules, days: f64) -> Option<f64> {
        let gestation = &rules.gestation;
        let mut stream = sample.stream(Decision::named("miscarriage"));
        let hazard = -libm::log1p(-gestation.miscarriage_chance);
        let first = |cause: Number| {
            let day = ((stream.exponential() / hazard).floor() + 1.0)
                * gestation.ticks_between_rolls
                / TICKS_A_DAY as f64;
            (day <= sample.get(cause).min(days)).then_some(day)
        };
        [self.starving_days, self.wounded_days].map(first).into_iter().flatten().reduce(f64::min)
    }

    fn quality(&self, sample: &Sample, Rules { quality: parts, .. }: &Rules, age: f64) -> f64 {
        match self.care {
            Care::Given(quality) => sample.get(quality),
            Care::Parts { doctor, cleanliness, fixed } => {
                let sum = parts.by_age.at(age)
                    + parts.per_medicine_level * sample.get(doctor)
                    + parts.by_cleanliness.at(sample.get(cleanliness));
                (sum + fixed).clamp(0.0, 1.0)
            }
        }
    }
}
