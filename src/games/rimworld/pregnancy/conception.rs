//! Fertility, how often a couple makes love, and when that leads to a pregnancy.

use super::rules::{Lovin, Rules};
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::games::rimworld::DAYS_A_YEAR;
use crate::model::Inputs;
use crate::model::request::Request;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::random::{Decision, standard_normal};

const CONDITIONS: [&str; 9] = [
    "fertile",
    "inbred",
    "sterile",
    "low_libido",
    "high_libido",
    "ugly",
    "beautiful",
    "not_attracted",
    "deathless",
];

/// This mean number of hours between wishes stands for never.
const MOST_HOURS: f64 = 1e12;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Natural,
    Implant,
    Vat,
}

pub struct Conception {
    pub method: Method,
    /// The mother and then the father. An implant has only the mother, and a vat has neither.
    parents: Vec<Parent>,
    couple: Option<Couple>,
    conceived: ColumnId,
}

struct Parent {
    age: Number,
    has: Vec<&'static str>,
    by_age: Curve,
    factor: f64,
    fertility: ColumnId,
}

struct Couple {
    /// For each parent: opinion, pain and consciousness.
    states: [[Number; 3]; 2],
    approach: f64,
    days: u32,
    hours_in_bed: Number,
    /// The columns of an act's chance, the mean hours between wishes, the number of acts and the days.
    columns: [ColumnId; 4],
}

impl Conception {
    pub fn read(
        inputs: &mut Inputs,
        numbers: &mut Numbers,
        rules: &Rules,
        columns: &mut Columns,
    ) -> Result<Self> {
        let request = &mut inputs.request;
        let method = request.get("method").choice(&[
            ("natural", Method::Natural),
            ("implant", Method::Implant),
            ("vat", Method::Vat),
        ])?;
        let roles = [("mother", &rules.fertility.female), ("father", &rules.fertility.male)];
        let mut parents = Vec::new();
        for (role, by_age) in roles.into_iter().take(2 - method as usize) {
            let parent = Parent::read(role, by_age, request, numbers, rules, columns)?;
            if parent.factor * by_age.over(Bounds::new(parent.age.bounds.low, f64::INFINITY)).high
                == 0.0
            {
                let why = if parent.factor == 0.0 {
                    "what the request says of them"
                } else {
                    "their age"
                };
                inputs.warnings.add(format!(
                    "There is no pregnancy: the {role} has no fertility, because of {why}."
                ));
            }
            parents.push(parent);
        }
        let couple = (method == Method::Natural)
            .then(|| Couple::read(request, numbers, rules, [&parents[0], &parents[1]], columns))
            .transpose()?;
        match method {
            Method::Natural if rules.conception.rolls_per_act > 1 => inputs.assumptions.unverified(
                "Unverified in play: that each act rolls twice for a pregnancy, once for \
                 each partner. `conception.rolls_per_act` sets it.",
            ),
            Method::Implant => inputs.assumptions.push("The surgery succeeds.".to_owned()),
            _ => {}
        }
        Ok(Self {
            method,
            parents,
            couple,
            conceived: columns.flag("conceived", "A pregnancy began"),
        })
    }

    pub fn is_deathless(&self) -> bool {
        self.parents.first().is_some_and(|mother| mother.has.contains(&"deathless"))
    }

    /// Returns the mother's age on conceiving, if she does. For a vat it is zero.
    pub fn play(&self, sample: &mut Sample, rules: &Rules) -> Option<f64> {
        self.parents.iter().for_each(|parent| {
            sample.put(parent.fertility, parent.fertility_at(sample.get(parent.age)))
        });
        let age = match (&self.couple, self.parents.as_slice()) {
            (Some(couple), [mother, father]) => {
                couple.try_for_a_baby(sample, rules, [mother, father])
            }
            (_, [carrier]) => {
                let age = sample.get(carrier.age);
                let mut stream = sample.stream(Decision::named("implant"));
                let chance = (rules.conception.implant_factor * carrier.fertility_at(age)).min(1.0);
                let takes = stream.chance(chance);
                sample.note(|| {
                    format!(
                        "The implant has a chance of {:.1}%, and {}.",
                        100.0 * chance,
                        if takes { "takes" } else { "fails" }
                    )
                });
                takes.then_some(age)
            }
            _ => Some(0.0),
        };
        sample.put(self.conceived, age.is_some());
        age
    }
}

impl Parent {
    fn read(
        role: &str,
        by_age: &Curve,
        request: &mut Request,
        numbers: &mut Numbers,
        rules: &Rules,
        columns: &mut Columns,
    ) -> Result<Self> {
        let age = numbers
            .real(request, &format!("{role}_age"), 18.0, 1_000.0)
            .map_err(|error| error.help("this model is of adults only"))?;
        let has = request
            .get(&format!("{role}_has"))
            .names("condition", &CONDITIONS.into_iter().collect())?;
        let mut has: Vec<&str> = has.into_iter().map(|index| CONDITIONS[index]).collect();
        if role == "mother" && request.get("lactating").flag()? {
            has.push("lactating");
        }
        let fertility = &rules.fertility;
        let factors = [
            ("fertile", fertility.fertile),
            ("inbred", fertility.inbred),
            ("lactating", fertility.lactating),
            ("sterile", 0.0),
        ];
        let factor = factors
            .into_iter()
            .filter(|(name, _)| has.contains(name))
            .map(|(_, factor)| factor)
            .product();
        let bounds = by_age.over(age.bounds).map(|height| height * factor);
        let fertility = columns.real(
            &format!("{role}_fertility"),
            &format!("The {role}'s fertility at the start"),
            bounds,
        );
        Ok(Self { age, has, by_age: by_age.clone(), factor, fertility })
    }

    fn fertility_at(&self, age: f64) -> f64 {
        self.by_age.at(age) * self.factor
    }

    fn pick(&self, [lesser, greater]: [&str; 2], [low, usual, high]: [f64; 3]) -> f64 {
        if self.has.contains(&lesser) {
            low
        } else if self.has.contains(&greater) {
            high
        } else {
            usual
        }
    }
}

impl Couple {
    fn read(
        request: &mut Request,
        numbers: &mut Numbers,
        rules: &Rules,
        parents: [&Parent; 2],
        columns: &mut Columns,
    ) -> Result<Self> {
        let approach =
            request.get("approach").choice(&[("avoid", 0), ("normal", 1), ("try", 2)])?;
        let days = request.get("days").fixed(Type::Whole, Bounds::new(1, 100_000))?;
        let hours_in_bed = numbers.whole(request, "hours_in_bed", 0, 24)?;
        let mut state = |role: &str| {
            let mut read =
                |part: &str, low, high| numbers.real(request, &format!("{role}_{part}"), low, high);
            Ok::<_, crate::base::error::Error>([
                read("opinion", -100.0, 100.0)?,
                read("pain", 0.0, 0.99)?,
                read("consciousness", 0.01, 2.0)?,
            ])
        };
        let states = [state("mother")?, state("father")?];
        let approach = rules.conception.approach[approach].0;
        let [hers, his] = parents.map(|parent| columns[parent.fertility].bounds);
        let act_chance = hers.corners(his, |hers, his| chance_of_act(rules, approach, [hers, his]));
        Ok(Self {
            states,
            approach,
            days: days as u32,
            columns: [
                columns.real(
                    "act_chance",
                    "Chance that one act leads to a pregnancy, at the start",
                    act_chance,
                ),
                columns.real(
                    "lovin_hours",
                    "Mean hours in bed before one partner wants lovin', at the start",
                    hours_bounds(&rules.lovin, parents, &states),
                ),
                columns.whole(
                    "acts",
                    "Acts of lovin'",
                    Bounds::new(0, 2.0 * hours_in_bed.bounds.high * days),
                ),
                columns.whole(
                    "days_to_conception",
                    "The night of conception, or the last one tried",
                    Bounds::new(1, days),
                ),
            ],
            hours_in_bed,
        })
    }

    fn try_for_a_baby(
        &self,
        sample: &mut Sample,
        rules: &Rules,
        parents: [&Parent; 2],
    ) -> Option<f64> {
        let lovin = &rules.lovin;
        let [act_chance, lovin_hours, acts_column, days_column] = self.columns;
        let at_first = parents.map(|parent| sample.get(parent.age));
        // These factors do not change as the partners age.
        let [hers, his] = [0, 1].map(|side| {
            let fit = age_fit(lovin, side).at(at_first[1 - side] - at_first[side]);
            let state = self.states[side].map(|state| sample.get(state));
            reluctance(lovin, state, attraction(lovin, parents, side, fit))
        });
        let steady = lovin.base_hours * hers * his;
        let hours = |ages: [f64; 2]| {
            (steady / (lovin.by_age.at(ages[0]) * lovin.by_age.at(ages[1]))).min(MOST_HOURS)
        };
        let chance = |ages: [f64; 2]| {
            let fertilities = [0, 1].map(|side| parents[side].fertility_at(ages[side]));
            chance_of_act(rules, self.approach, fertilities)
        };
        sample.put(act_chance, chance(at_first));
        sample.put(lovin_hours, hours(at_first));
        let libidos = parents.map(|parent| {
            parent.pick(["low_libido", "high_libido"], [lovin.low_libido, 1.0, lovin.high_libido])
        });

        let mut wishes = sample.stream(Decision::named("lovin"));
        let mut rolls = sample.stream(Decision::named("conception"));
        let mut acts = 0;
        let mut ready_at = 0.0;
        let mut conceived = None;
        'trying: for day in 0..self.days {
            let ages = at_first.map(|age| age + f64::from(day) / DAYS_A_YEAR);
            let wish = 1.0 / hours(ages);
            // Each partner rolls once an hour, and they are taken to do so in turn.
            for half_hour in 0..2 * sample.get(self.hours_in_bed) as u32 {
                let now = 24.0 * f64::from(day) + f64::from(half_hour) / 2.0;
                if !wishes.chance(wish) || now < ready_at {
                    continue;
                }
                let mut cooldown = |side: usize| {
                    let mean = lovin.cooldown_hours.at(ages[side]) * libidos[side];
                    (mean + lovin.cooldown_deviation * standard_normal(wishes.word()))
                        .max(lovin.least_cooldown)
                };
                acts += 1;
                ready_at = now + cooldown(0).max(cooldown(1)) + wishes.between(lovin.hours);
                let takes = rolls.chance(chance(ages));
                sample.note(|| {
                    format!(
                        "Night {}: lovin', with a chance of {:.2}%. {}",
                        day + 1,
                        100.0 * chance(ages),
                        if takes { "She conceives." } else { "No pregnancy." }
                    )
                });
                if takes {
                    conceived = Some((day, ages[0]));
                    break 'trying;
                }
            }
        }
        sample.put(acts_column, acts);
        sample.put(days_column, conceived.map_or(self.days, |(day, _)| day + 1));
        conceived.map(|(_, age)| age)
    }
}

fn age_fit(lovin: &Lovin, side: usize) -> &Curve {
    [&lovin.womans_age_fit, &lovin.mans_age_fit][side]
}

fn attraction(lovin: &Lovin, parents: [&Parent; 2], side: usize, fit: f64) -> f64 {
    let looks = parents[1 - side].pick(["ugly", "beautiful"], lovin.looks.map(|looks| looks.0));
    if parents[side].has.contains(&"not_attracted") { 0.0 } else { looks * fit }
}

/// One partner's factor on the hours between wishes. It rises with pain, and falls with all the rest.
fn reluctance(lovin: &Lovin, [opinion, pain, consciousness]: [f64; 3], attraction: f64) -> f64 {
    (1.0 - lovin.per_opinion * opinion).max(0.0)
        / ((1.0 - pain) * attraction.max(lovin.least_attraction) * (2.0 * consciousness).min(1.0))
}

/// The chance that one act leads to a pregnancy. It never falls as either fertility rises, which
/// its bounds rely on.
fn chance_of_act(rules: &Rules, approach: f64, [hers, his]: [f64; 2]) -> f64 {
    let roll = rules.conception.base_chance * approach * hers * his;
    1.0 - (1.0 - roll.min(1.0)).powi(rules.conception.rolls_per_act as i32)
}

/// The bounds of the mean hours between wishes at the start. Each step is monotone, so the ends of
/// the inputs give them.
fn hours_bounds(lovin: &Lovin, parents: [&Parent; 2], states: &[[Number; 3]; 2]) -> Bounds {
    let ages = parents.map(|parent| parent.age.bounds);
    let [hers, his] = [0, 1].map(|side| {
        let fit = age_fit(lovin, side).over(ages[1 - side].minus(ages[side]));
        let drawn = fit.map(|fit| attraction(lovin, parents, side, fit));
        let [opinion, pain, consciousness] = states[side].map(|state| state.bounds);
        Bounds::around([
            reluctance(lovin, [opinion.high, pain.low, consciousness.high], drawn.high),
            reluctance(lovin, [opinion.low, pain.high, consciousness.low], drawn.low),
        ])
    });
    let steady = hers.corners(his, |hers, his| lovin.base_hours * hers * his);
    let vigour = lovin.by_age.over(ages[0]).corners(lovin.by_age.over(ages[1]), |a, b| a * b);
    steady.corners(vigour, |steady, vigour| steady / vigour).within(Bounds::new(0, MOST_HOURS))
}
