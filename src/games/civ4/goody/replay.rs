//! A hut's draws one by one: from the game's own generator, or told as a story.

use super::effects;
use super::refusal::Refusal;
use super::rules;
use crate::games::civ4::figures::Goody;
use crate::games::civ4::generator::Generator;
use crate::random::{Discrete, Stream};

pub struct Replay {
    /// The goody at each position of the list. Those of a kind stand together.
    pub list: Vec<usize>,
    /// For each situation, why each goody is refused, if it is.
    pub refused: Vec<Vec<Option<Refusal>>>,
    pub attempts: i32,
    pub goodies: Vec<Goody>,
    pub names: Vec<String>,
    pub growth_percent: i32,
    pub gold: rules::Gold,
}

impl Replay {
    /// The outcome, the attempts and the gold, from one state of the game's generator.
    #[inline]
    pub fn open(
        &self,
        situation: usize,
        mut generator: Generator,
        mut refused: impl FnMut(usize),
    ) -> [i32; 3] {
        for attempt in 1..=if self.list.is_empty() { 0 } else { self.attempts } {
            let goody = self.list[generator.draw(self.list.len() as u32) as usize];
            if self.refused[situation][goody].is_none() {
                let rolled: u32 = effects::gold_sides(&self.goodies[goody], &self.gold)
                    .map(|sides| generator.draw(sides as u32))
                    .iter()
                    .sum();
                return [
                    goody as i32,
                    attempt,
                    effects::paid(&self.goodies[goody], rolled.into(), self.growth_percent) as i32,
                ];
            }
            refused(goody);
        }
        [self.goodies.len() as i32, if self.list.is_empty() { 0 } else { self.attempts }, 0]
    }

    /// With ideal rolls, only the number of refusals is drawn. This draws which goodies they were.
    pub fn refusals(&self, situation: usize, count: i32, stream: &mut Stream) -> Vec<usize> {
        let refused = self.list.iter().filter(|&&goody| self.refused[situation][goody].is_some());
        let table = Discrete::new(refused.map(|&goody| (goody, 1.0)));
        table.map_or(Vec::new(), |table| (0..count).map(|_| table.pick(stream.word())).collect())
    }

    pub fn tell(&self, situation: usize, refused: &[usize], outcome: usize) -> Vec<String> {
        let draw = |(attempt, goody): (usize, &usize)| {
            let why = self.refused[situation][*goody].expect("it was refused");
            format!("Draw {attempt}: {}, but {why}, so it is refused.", self.names[*goody])
        };
        let end = match self.names.get(outcome) {
            Some(name) => format!("Draw {}: {name}, which is allowed.", refused.len() + 1),
            None => "No draws are left, so the hut gives nothing.".to_owned(),
        };
        (1..).zip(refused).map(draw).chain([end]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::RuleSet;

    /// Deity's list on the opening turn, where only five entries of gold, a map and a scout are allowed.
    #[test]
    #[ignore = "goes through all 2^32 states"]
    fn the_whole_period_gives_nothing_as_often_as_was_counted() {
        let replay = Replay {
            list: (0..20).map(|position| usize::from(position < 6 || position == 7)).collect(),
            refused: vec![vec![Some(Refusal::NoUnit), None]],
            attempts: 10,
            goodies: vec![Goody::default(); 2],
            names: Vec::new(),
            growth_percent: 100,
            gold: rules::Rules::preset(RuleSet::GAME).gold,
        };
        let nothing_in = |&high: &u32| {
            let states = (0..1 << 24).map(|low| high << 24 | low);
            states.filter(|&state| replay.open(0, Generator(state), drop)[0] == 2).count()
        };
        let threads = crate::base::threads::Threads::new(None).unwrap();
        let nothing: usize = threads.map(&Vec::from_iter(0..256), nothing_in).into_iter().sum();
        assert_eq!(nothing, 57_816_848);
    }
}
