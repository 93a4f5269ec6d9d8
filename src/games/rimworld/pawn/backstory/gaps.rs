//! Pools that have nothing for a slot which they must fill.

use itertools::iproduct;

use super::filters::Holder;
use super::pools::{Pool, Pools, Source};
use crate::games::rimworld::defs::{Slot, Stage};
use crate::games::rimworld::pawn::fault::Fault;
use crate::model::problem::ProblemKind;

/// What a pool lacks, for whom, and what the game takes at random in its place.
struct Gap {
    lacked: &'static str,
    /// This is empty if it holds for every pawn.
    whom: String,
    taken: &'static str,
}

impl Pools<'_> {
    pub(super) fn fault(&self, source: &Source, pool: &Pool) -> Option<Fault> {
        let Gap { lacked, whom, taken } =
            self.gap_for_all(source, pool).or_else(|| self.gap_for_some(source, pool))?;
        let kind = self.pawn_request.kind_name;
        let (def, whose) = match pool.holder {
            Holder::Kind(name) => (name, format!("the filter of the kind {name}")),
            Holder::Faction(name) => (name, format!("the filter of the faction {name}")),
            Holder::Race(name) => (name, format!("the filter of the race {name}")),
            Holder::Game => (kind, "the game's own filter".to_owned()),
        };
        let message = format!(
            "No {lacked}{whom} passes {whose} for {}. The game logs an error, and takes any {taken}.",
            pool.filter.describe()
        );
        let race_ages = self.pawn_request.alien.and_then(|race| race.min_age_for_adulthood);
        let is_grown_too_soon = race_ages.is_some()
            && source.has_grown()
            && !self.pawn_request.stages.contains(&Stage::Adult);
        let fix = if is_grown_too_soon {
            "Raise the race's <minAgeForAdulthood> above the ages of its children."
        } else if whom.is_empty() {
            "Check the categories' spelling and case, or add backstories to them. One with no \
             <slot> is a childhood."
        } else {
            "Add a backstory for such pawns, or widen the genders and ages of one."
        };
        Some(Fault { kind: ProblemKind::EmptyPool, ..Fault::new(def, message, fix) })
    }

    fn gap_for_all(&self, source: &Source, pool: &Pool) -> Option<Gap> {
        let [draws_childhood, draws_adulthood] = self.fixed.each_ref().map(Vec::is_empty);
        let [has_no_childhood, has_no_adulthood] = pool.stories.each_ref().map(Vec::is_empty);
        let draws_adulthood = draws_adulthood && !self.are_all_linked(source);
        let is_used = source.has_young() || source.has_grown();
        let lacks_childhood = is_used && draws_childhood && has_no_childhood;
        // A grown pawn's childhood needs an adulthood of the same filter, even if none is drawn.
        let lacks_adulthood =
            source.has_grown() && has_no_adulthood && (draws_childhood || draws_adulthood);
        let lacks_future = source.has_grown() && draws_childhood && pool.with_future.is_empty();
        let (lacked, taken) = match (lacks_childhood, lacks_adulthood) {
            (true, true) => ("backstory", "backstories"),
            (true, false) => ("childhood", "childhood"),
            (false, true) if !draws_childhood => ("adulthood", "adulthood"),
            (false, true) if !draws_adulthood => ("adulthood", "childhood for a grown pawn"),
            (false, true) => ("adulthood", "childhood and adulthood for a grown pawn"),
            _ if lacks_future => ("childhood that leaves an adulthood possible", "childhood"),
            _ => return None,
        };
        Some(Gap { lacked, whom: String::new(), taken })
    }

    /// The first gender and age for which the backstories' own conditions leave nothing.
    fn gap_for_some(&self, source: &Source, pool: &Pool) -> Option<Gap> {
        let slots = [(Slot::Childhood, "childhood"), (Slot::Adulthood, "adulthood")];
        slots.into_iter().find_map(|(slot, what)| {
            let is_drawn = self.fixed[slot as usize].is_empty()
                && (slot == Slot::Childhood || !self.are_all_linked(source));
            let stories = pool.stories[slot as usize].iter().map(|&story| self.conditions[story]);
            let conditions: Vec<_> = stories.collect::<Option<_>>().filter(|_| is_drawn)?;
            let (&gender, age) = iproduct!(&self.genders, source.years(slot))
                .find(|&(&gender, age)| !conditions.iter().any(|own| own.admit(gender, age)))?;
            let whom = format!(" that a {} aged {age} can have", ["man", "woman", "pawn"][gender]);
            Some(Gap { lacked: what, whom, taken: what })
        })
    }

    /// Whether each childhood of a grown pawn brings its own adulthood, so that none is drawn.
    pub(super) fn are_all_linked(&self, source: &Source) -> bool {
        self.candidates(source, Slot::Childhood, true).into_iter().all(|(_, list)| {
            !list.is_empty() && list.iter().all(|&story| self.sequel(story).is_some())
        })
    }
}
