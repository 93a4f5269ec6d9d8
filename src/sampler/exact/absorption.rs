//! Where a Markov chain ends, found by taking its states out one by one (Grassmann, Taksar and
//! Heyman, 1985). That needs no subtraction, so small chances keep their digits.

use std::collections::{BTreeMap, BTreeSet};

use super::effort::Effort;
use crate::base::error::Result;
use crate::base::rational::Rational;

/// A chance that keeps fewer digits than this is left to the steps, which lose fewer.
const LEAST_DIGITS: i32 = 9;

/// What some ways from one state to another have between them.
#[derive(Clone)]
pub struct Weight {
    pub chance: Rational,
    /// For each tally, the sum over the ways of their chance times what they add to it.
    pub tallied: Vec<Rational>,
}

impl Weight {
    /// These ways, each followed by any of the `next`.
    fn then(&self, next: &Self) -> Self {
        let both = self.tallied.iter().zip(&next.tallied);
        let tallied = both.map(|(&first, &second)| first * next.chance + self.chance * second);
        Self { chance: self.chance * next.chance, tallied: tallied.collect() }
    }

    /// These ways from a state to itself, taken any number of times. `away` is the chance of all others.
    fn repeated(&self, away: Rational) -> Self {
        let rest = Rational::ONE - self.chance;
        let rounds =
            Rational::ONE / if rest.size().digits() > away.size().digits() { rest } else { away };
        Self {
            chance: rounds,
            tallied: self.tallied.iter().map(|&own| own * rounds * rounds).collect(),
        }
    }
}

/// States that are numbered from zero. The first few are sources, to which no way leads.
pub struct Network {
    sources: usize,
    is_end: Vec<bool>,
    out: Vec<BTreeMap<usize, Weight>>,
    into: Vec<BTreeSet<usize>>,
    pub edges: usize,
}

impl Network {
    pub fn with_sources(sources: usize) -> Self {
        let (out, into) = (vec![BTreeMap::new(); sources], vec![BTreeSet::new(); sources]);
        Self { sources, is_end: vec![false; sources], out, into, edges: 0 }
    }

    /// Returns its number.
    pub fn add_state(&mut self, is_end: bool) -> usize {
        self.is_end.push(is_end);
        self.out.push(BTreeMap::new());
        self.into.push(BTreeSet::new());
        self.out.len() - 1
    }

    pub fn add_edge(&mut self, from: usize, to: usize, weight: Weight) {
        if let Some(known) = self.out[from].get_mut(&to) {
            known.chance = known.chance + weight.chance;
            known
                .tallied
                .iter_mut()
                .zip(weight.tallied)
                .for_each(|(known, more)| *known = *known + more);
        } else {
            self.out[from].insert(to, weight);
            self.into[to].insert(from);
            self.edges += 1;
        }
    }

    /// For each source, the ways to each end. `None` if some ways never end, or the work is too much.
    pub fn absorbed(mut self, effort: &mut Effort) -> Result<Option<Vec<BTreeMap<usize, Weight>>>> {
        for state in self.order() {
            effort.progress.checkpoint()?;
            let mut onward = std::mem::take(&mut self.out[state]);
            if let Some(again) = onward.remove(&state) {
                let again = again.repeated(onward.values().map(|own| own.chance).sum());
                onward.values_mut().for_each(|own| *own = again.then(own));
            }
            let mut earlier = std::mem::take(&mut self.into[state]);
            earlier.remove(&state);
            effort.work = effort.work.saturating_add(earlier.len().saturating_mul(onward.len()));
            self.edges -= earlier.len() + onward.len();
            if onward.is_empty()
                || effort.work > effort.budget.in_all
                || self.edges > effort.budget.at_once / 2
            {
                return Ok(None);
            }
            onward.keys().for_each(|&to| _ = self.into[to].remove(&state));
            for from in earlier {
                let first = self.out[from].remove(&state).expect("it leads here");
                onward.iter().for_each(|(&to, second)| self.add_edge(from, to, first.then(second)));
            }
        }
        self.out.truncate(self.sources);
        let mut chances = self.out.iter().flat_map(BTreeMap::values).map(|own| own.chance);
        Ok(chances.all(|own| own.size().digits() >= LEAST_DIGITS).then_some(self.out))
    }

    /// The states between the sources and the ends, each before those that it leads to as far as
    /// cycles allow. Taking them out in that order makes few new edges.
    fn order(&self) -> Vec<usize> {
        let mut is_seen = self.is_end.clone();
        let mut finished = Vec::new();
        for source in 0..self.sources {
            let mut path = vec![(source, self.out[source].keys())];
            while let Some((state, onward)) = path.last_mut() {
                match onward.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                    Some(&next) => path.push((next, self.out[next].keys())),
                    None => {
                        finished.extend((*state != source).then_some(*state));
                        path.pop();
                    }
                }
            }
        }
        finished.reverse();
        finished
    }
}
