//! How young a pawn can have been when its game began.

use super::scan::Element;

/// Children age at their own rate up to the first of these ages, and adults from the second.
const CHILD_UNTIL: f64 = 11.0;
const ADULT_FROM: f64 = 20.0;
/// A growth vat takes no pawn further.
const VAT_UNTIL: f64 = 18.0;

/// Biological years for each year of play. Between the two ages the rate follows a straight line.
#[derive(Clone, Copy)]
pub struct Rates {
    child: f64,
    adult: f64,
}

impl Rates {
    const USUAL: Self = Self { child: 4.0, adult: 1.0 };

    /// A player can change the difficulty at any time, so lower rates than the usual prove nothing.
    pub fn fastest(root: &Element) -> Self {
        let custom = |field: &str| {
            let text = root.text(&format!("game/storyteller/customDifficulty/{field}"));
            text.and_then(|text| text.parse().ok())
                .filter(|rate: &f64| rate.is_finite())
                .unwrap_or(0.0)
        };
        Self {
            child: Self::USUAL.child.max(custom("childAgingRate")),
            adult: Self::USUAL.adult.max(custom("adultAgingRate")),
        }
    }

    /// The least age, `played` years ago, of a pawn that has gained `in_vat` years in a vat.
    pub fn youngest(self, age: f64, played: f64, in_vat: f64) -> f64 {
        let unaided = self.rewind(age, played);
        // Whether a save counts a vat's ticks as time or as growth is unverified.
        if in_vat > 0.0 && unaided <= VAT_UNTIL { 0.0 } else { self.rewind(age - in_vat, played) }
    }

    fn rewind(self, age: f64, years: f64) -> f64 {
        let as_adult = ((age - ADULT_FROM) / self.adult).clamp(0.0, years);
        let (age, years) = (age - as_adult * self.adult, years - as_adult);
        let between = self.years_since_childhood(age).clamp(0.0, years);
        let age = age - self.growth_in_last(between, age);
        (age - (years - between) * self.child).max(0.0)
    }

    /// The change of the rate with each year of age, between childhood and adulthood.
    fn slope(self) -> f64 {
        (self.adult - self.child) / (ADULT_FROM - CHILD_UNTIL)
    }

    fn at(self, age: f64) -> f64 {
        self.child + self.slope() * (age.clamp(CHILD_UNTIL, ADULT_FROM) - CHILD_UNTIL)
    }

    // A rate that is linear in the age is exponential in time, which gives the next two.
    fn years_since_childhood(self, age: f64) -> f64 {
        match self.slope() {
            0.0 => (age - CHILD_UNTIL) / self.child,
            slope => libm::log(self.at(age) / self.child) / slope,
        }
    }

    fn growth_in_last(self, years: f64, age: f64) -> f64 {
        match self.slope() {
            0.0 => years * self.child,
            slope => -self.at(age) * libm::expm1(-slope * years) / slope,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewinding_undoes_ageing_in_small_steps() {
        for (child, adult) in [(4.0, 1.0), (4.0, 4.0), (4.0, 6.0)] {
            for (start, years) in [(2.0, 1.0), (9.0, 1.0), (5.0, 9.0), (19.3, 0.95), (40.0, 3.0)] {
                let mut age: f64 = start;
                for _ in 0..100_000 {
                    let share = ((age - 11.0) / 9.0).clamp(0.0, 1.0);
                    age += (child + share * (adult - child)) * years / 100_000.0;
                }
                let found = Rates { child, adult }.youngest(age, years, 0.0);
                assert!((found - start).abs() < 1e-3, "{start} for {years} years: {found}");
            }
        }
    }
}
