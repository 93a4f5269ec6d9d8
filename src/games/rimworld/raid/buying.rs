//! Spending a raid's points, one pawn at a time.

use super::roster::{NOISE, Recruit};
use crate::base::curve::Curve;
use crate::random::{RunningSums, Stream};

/// A raid as it is being bought, and working memory for that.
#[derive(Default)]
pub struct Party {
    pub points_left: f64,
    /// The position among the options of each pawn, in the order that they were bought.
    pub bought: Vec<usize>,
    /// For each kind among the defs, how many there are of it.
    pub counts: Vec<u32>,
    pub has_leader: bool,
    has_humanlike: bool,
    /// The highest cost of any option that has been usable.
    highest: f64,
    /// For each maker, the last such cost, and each option's weight under it.
    weights: Vec<(f64, Vec<f64>)>,
    sums: RunningSums,
}

impl Party {
    pub fn start(&mut self, points: f64, kinds: usize) {
        self.bought.clear();
        self.counts.clear();
        self.counts.resize(kinds, 0);
        (self.points_left, self.highest) = (points, f64::NEG_INFINITY);
        (self.has_leader, self.has_humanlike) = (false, false);
    }

    /// `options` has the cheapest first, so those that the points still buy are always the first so many.
    pub fn buy(
        &mut self,
        (maker, options): (usize, &[Recruit]),
        limit: f64,
        by_cost: &Curve,
        stream: &mut Stream,
    ) {
        let has_animals = options.iter().any(|own| own.needs_handler);
        let (mut is_stale, mut affordable) = (true, 0);
        loop {
            let can_pay = |own: &Recruit| own.cost <= self.points_left + NOISE;
            if is_stale || !options[..affordable].last().is_some_and(can_pay) {
                affordable = options.partition_point(can_pay);
            }
            if is_stale {
                self.weigh((maker, options), affordable, limit, by_cost);
            }
            let Some(index) = self.sums.pick_among_first(affordable, stream.unit()) else { return };
            let option = &options[index];
            self.bought.push(index);
            self.points_left -= option.cost;
            self.counts[option.kind] += 1;
            is_stale = option.is_leader
                || option.cost < 0.0
                || self.counts[option.kind] == option.most
                || (has_animals && option.is_humanlike && !self.has_humanlike);
            self.has_leader |= option.is_leader;
            self.has_humanlike |= option.is_humanlike;
        }
    }

    /// Sums the weights again, after a purchase that has changed which options are usable.
    fn weigh(
        &mut self,
        (maker, options): (usize, &[Recruit]),
        affordable: usize,
        limit: f64,
        by_cost: &Curve,
    ) {
        let is_usable = |own: &Recruit| {
            own.power <= limit + NOISE
                && self.counts[own.kind] < own.most
                && !(own.is_leader && self.has_leader)
                && (self.has_humanlike || !own.needs_handler)
        };
        let dearest = options[..affordable].iter().rfind(|own| is_usable(own));
        let highest = dearest.map_or(self.highest, |own| own.cost.max(self.highest));
        self.weights.resize(self.weights.len().max(maker + 1), (f64::NAN, Vec::new()));
        if self.weights[maker].0 != highest {
            let share = |own: &Recruit| if highest > 0.0 { own.cost / highest } else { 1.0 };
            self.weights[maker] =
                (highest, options.iter().map(|own| own.weight * by_cost.at(share(own))).collect());
        }
        let weights = options[..affordable].iter().zip(&self.weights[maker].1);
        self.sums.refill(weights.map(|(own, &weight)| if is_usable(own) { weight } else { 0.0 }));
        self.highest = highest;
    }
}
