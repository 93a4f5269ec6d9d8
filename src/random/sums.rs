//! A weighted pick that is quick to set up, for weights that differ from one sample to the next.

use smallvec::SmallVec;

/// The sum of the weights up to and including each. None of them may be negative.
#[derive(Clone, Debug, Default)]
pub struct RunningSums(SmallVec<[f64; 16]>);

impl RunningSums {
    pub fn of_first(&self, count: usize) -> f64 {
        count.checked_sub(1).map_or(0.0, |last| self.0[last])
    }

    /// The position that a uniform number from 0 up to 1 picks. `None` if nothing has a weight.
    pub fn pick(&self, unit: f64) -> Option<usize> {
        self.pick_among_first(self.0.len(), unit)
    }

    pub fn pick_among_first(&self, count: usize, unit: f64) -> Option<usize> {
        let total = self.of_first(count);
        let target = (unit * total).min(total.next_down());
        (total > 0.0).then(|| self.0[..count].partition_point(|&sum| sum <= target))
    }

    /// Takes other weights, and keeps its memory.
    pub fn refill(&mut self, weights: impl IntoIterator<Item = f64>) {
        let mut sum = 0.0;
        self.0.clear();
        self.0.extend(weights.into_iter().map(|weight| {
            sum += weight;
            sum
        }));
    }
}

impl FromIterator<f64> for RunningSums {
    fn from_iter<I: IntoIterator<Item = f64>>(weights: I) -> Self {
        let mut sums = Self::default();
        sums.refill(weights);
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_number_picks_what_has_no_weight() {
        let sums: RunningSums = [0.0, 1.0, 0.0, 3.0, 0.0].into_iter().collect();
        let picks = [0.0, 0.24, 0.25, 1.0].map(|unit| sums.pick(unit));
        assert_eq!(picks, [1, 1, 3, 3].map(Some));
        assert_eq!([1, 3].map(|count| sums.pick_among_first(count, 0.9)), [None, Some(1)]);
    }
}
