//! Bounds that a child's days, points and schooling keep, whatever is rolled.

use super::STAGES;
use super::outputs::tidy;
use super::rules::Rules;
use super::school::School;
use crate::base::bounds::Bounds;
use crate::games::rimworld::DAYS_A_YEAR;
use crate::games::rimworld::learning::Learning;
use crate::model::rowwise::Number;

/// A margin, in days, that covers the rounding of a few stretches to ticks, and of their sum.
const SLACK: f64 = 0.001;

pub struct Limits {
    pub days: Bounds,
    /// The growth points at each growth moment.
    pub points: [Bounds; STAGES.len() - 1],
    /// The hours spent learning, which bound the hours of lessons too.
    pub hours: Bounds,
    pub lesson_xp: Bounds,
}

impl Limits {
    pub fn new(
        rules: &Rules,
        learning: &Learning,
        school: &School,
        until_age: usize,
        vat: Option<[Number; 2]>,
    ) -> Self {
        let days_to = |age: usize| rules.ageing.days_to(age as f64);
        // The need is at most 1, and no stage has more days in a vat or outside than if it were all
        // spent there.
        let points = std::array::from_fn(|stage| {
            let [from, to] = [STAGES[stage], STAGES[stage + 1]];
            let factor = if stage == 0 { rules.growth.early_factor } else { 1.0 };
            let outside = (days_to(to) - days_to(from) + SLACK) * rules.ageing.child_rate * factor;
            let vat_days = (to - from) as f64 * DAYS_A_YEAR / rules.vat.ageing_rate + SLACK;
            let inside = vat.map_or(0.0, |_| vat_days * rules.vat.points_a_day);
            Bounds::new(0, (outside + inside).ceil())
        });

        // A vat can cut the school years in two, and each part can begin and end within a day.
        let last = until_age.clamp(STAGES[0], STAGES[STAGES.len() - 1]);
        let school_days = days_to(last) - days_to(STAGES[0]) + 4.0 + SLACK;
        let hours = school_days * school.most_hours_a_day();
        let xp_an_hour = rules.lesson.xp_an_hour
            * school.greatest_rate(&rules.lesson)
            * learning.greatest_factor();
        Self {
            days: match vat {
                Some(stay) => days_with_vat(rules, until_age as f64, stay),
                None => Bounds::exactly(tidy(days_to(until_age))),
            },
            points,
            hours: Bounds::new(0, hours.ceil()),
            lesson_xp: Bounds::new(0, (hours * xp_an_hour).ceil()),
        }
    }
}

/// Bounds the days of a childhood with a stay in a vat. A longer stay has more days inside and
/// fewer outside, so the shortest and the longest stay bound both.
fn days_with_vat(rules: &Rules, until_age: f64, stay: [Number; 2]) -> Bounds {
    let days_to = |age: f64| rules.ageing.days_to(age);
    let inside_and_outside = |from: f64, to: f64| {
        let from = from.min(until_age);
        let to = to.clamp(from, until_age);
        let inside = (to - from) * DAYS_A_YEAR / rules.vat.ageing_rate;
        (inside, days_to(until_age) - (days_to(to) - days_to(from)))
    };
    let [from, to] = stay.map(|age| age.bounds);
    let (least_inside, most_outside) = inside_and_outside(from.high, to.low);
    let (most_inside, least_outside) = inside_and_outside(from.low, to.high);
    Bounds::new((least_inside + least_outside - SLACK).max(0.0), most_inside + most_outside + SLACK)
}
