//! The passions that Humanoid Alien Races sets after the game has given out its own.

use super::crowd::Crowd;
use super::request::PawnRequest;
use crate::games::rimworld::forms::Keyed;

pub struct SetPassions {
    /// For each skill, what each backstory sets it to. They are numbered as in [`Crowd::stories`].
    by_story: Vec<Vec<Option<i32>>>,
    /// For each skill, what the race sets it to in a pawn with an alien backstory.
    by_race: Vec<Option<i32>>,
    is_alien: Vec<bool>,
}

impl SetPassions {
    /// This is `None` if nothing sets any.
    pub fn new(PawnRequest { defs, alien, .. }: &PawnRequest) -> Option<Self> {
        let races = alien.map(|race| &race.passions);
        let stories = defs.backstories.values();
        let mut lists = stories.clone().map(|story| &story.passions).chain(races);
        if lists.all(|list| list.0.is_empty()) {
            return None;
        }
        let last = |list: &Keyed<i32>, skill: &str| Some(list.all_for(skill).last()?.clamp(0, 2));
        let by_story = |skill: &String| {
            [None]
                .into_iter()
                .chain(stories.clone().map(|own| last(&own.passions, skill)))
                .collect()
        };
        Some(Self {
            by_story: defs.skills.keys().map(by_story).collect(),
            by_race: defs.skills.keys().map(|skill| last(races?, skill)).collect(),
            is_alien: [false].into_iter().chain(stories.map(|story| story.is_alien)).collect(),
        })
    }

    /// The childhood sets a passion first, then the adulthood, and last the race.
    pub fn apply(&self, skill: usize, crowd: &Crowd, passions: &mut [i32]) {
        for (row, passion) in passions.iter_mut().enumerate() {
            let stories = crowd.stories_of(row);
            let [childhood, adulthood] = stories.map(|story| self.by_story[skill][story]);
            let has_alien_story = stories.iter().any(|&story| self.is_alien[story]);
            let races = self.by_race[skill].filter(|_| has_alien_story);
            *passion = races.or(adulthood).or(childhood).unwrap_or(*passion);
        }
    }
}
