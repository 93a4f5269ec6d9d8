//! What an `AlienBackstoryDef` asks of a pawn before it is in that pawn's pool.

use crate::base::bounds::Bounds;
use crate::games::rimworld::defs::{Backstory, Defs, Slot};
use crate::games::rimworld::forms::Range;

#[derive(Clone, Copy, PartialEq)]
pub struct Conditions {
    /// For each gender, the chance that it is in the pool.
    pub chances: [f64; 3],
    /// The whole ages that it allows. There are none if the first is the greater.
    pub biological: Bounds,
    pub chronological: Bounds,
    /// For an adulthood, the one childhood that it follows.
    pub after: Option<usize>,
}

impl Conditions {
    const NONE: Self = Self {
        chances: [1.0; 3],
        biological: Bounds::ANY,
        chronological: Bounds::ANY,
        after: None,
    };

    /// This is `None` for a backstory that asks nothing.
    pub fn of(story: &Backstory, defs: &Defs) -> Option<Self> {
        if !story.is_alien {
            return None;
        }
        let [male, female] = [story.male_commonality, story.female_commonality]
            .map(|percent| percent.map_or(1.0, |percent| (percent / 100.0).clamp(0.0, 1.0)));
        let strictly_within = |range: Option<Range>| match range.map(|own| own.ends(Bounds::ANY)) {
            None | Some((0.0, 0.0)) => Bounds::ANY,
            Some((low, high)) => Bounds { low: low.floor() + 1.0, high: high.ceil() - 1.0 },
        };
        let conditions = Self {
            chances: [male, female, male],
            biological: strictly_within(story.bio_age_range),
            chronological: strictly_within(story.chrono_age_range),
            after: link(story, defs).filter(|_| story.slot == Slot::Adulthood),
        };
        (conditions != Self::NONE).then_some(conditions)
    }

    /// Whether a pawn of this gender and whole age can have it in its pool, as far as those tell.
    pub fn admit(&self, gender: usize, age: usize) -> bool {
        self.chances[gender] > 0.0 && self.biological.contains(age as f64)
    }
}

/// The position of the backstory that one is linked to.
pub fn link(story: &Backstory, defs: &Defs) -> Option<usize> {
    defs.backstories.get_index_of(story.linked_backstory.as_ref()?)
}
