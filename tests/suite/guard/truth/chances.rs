//! Values with their exact chances.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

/// Each chance is a weight over one shared denominator, because reducing fractions would take most of the time.
#[derive(Clone)]
pub struct Chances<T> {
    pub weights: BTreeMap<T, BigInt>,
    whole: BigInt,
}

fn common_multiple<'a>(numbers: impl Iterator<Item = &'a BigInt>) -> BigInt {
    numbers.fold(BigInt::one(), |common, own| {
        if (&common % own).is_zero() {
            common
        } else if (own % &common).is_zero() {
            own.clone()
        } else {
            BigRational::new(common.clone(), own.clone()).denom() * common
        }
    })
}

impl<T: Ord + Clone> Chances<T> {
    fn over(whole: BigInt, outcomes: impl IntoIterator<Item = (T, BigInt)>) -> Self {
        let mut weights = BTreeMap::new();
        for (value, weight) in outcomes.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            *weights.entry(value).or_default() += weight;
        }
        Self { weights, whole }
    }

    pub fn none() -> Self {
        Self::over(BigInt::one(), [])
    }

    pub fn certain(value: T) -> Self {
        Self::evenly([value])
    }

    pub fn evenly(values: impl IntoIterator<Item = T>) -> Self {
        Self::over(BigInt::one(), values.into_iter().map(|value| (value, BigInt::one()))).filled()
    }

    /// In proportion to the weights.
    pub fn weighted(outcomes: Vec<(T, BigRational)>) -> Self {
        let unit = common_multiple(outcomes.iter().map(|(_, weight)| weight.denom()));
        let whole = |(value, own): (T, BigRational)| (value, own.numer() * &unit / own.denom());
        Self::over(BigInt::one(), outcomes.into_iter().map(whole)).filled()
    }

    fn filled(self) -> Self {
        assert!(!self.weights.is_empty(), "a draw has nothing to give");
        Self { whole: self.total(), ..self }
    }

    /// The outcomes of cases that exclude each other.
    pub fn sum(cases: Vec<Self>) -> Self {
        Self::mixed(&BigInt::one(), cases.into_iter().map(|case| (BigInt::one(), case)).collect())
    }

    fn mixed(whole: &BigInt, cases: Vec<(BigInt, Self)>) -> Self {
        let common = common_multiple(cases.iter().map(|(_, case)| &case.whole));
        let outcomes = cases.into_iter().flat_map(|(weight, case)| {
            let factor = weight * (&common / case.whole);
            case.weights.into_iter().map(move |(value, own)| (value, own * &factor))
        });
        Self::over(whole * &common, outcomes)
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// How long its numbers have grown, in machine words.
    pub fn words(&self) -> usize {
        self.whole.bits() as usize / 64
    }

    pub fn total(&self) -> BigInt {
        self.weights.values().sum()
    }

    /// Whether under 1e-30 of the chance is left, which the truth does not follow.
    pub fn has_faded(&self) -> bool {
        self.total() * BigInt::from(10u128.pow(30)) < self.whole
    }

    pub fn then<U: Ord + Clone>(&self, next: impl Fn(&T) -> Chances<U>) -> Chances<U> {
        let cases = self.weights.iter().map(|(value, weight)| (weight.clone(), next(value)));
        Chances::mixed(&self.whole, cases.collect())
    }

    /// Leaves out the outcomes that become `None`, with their chance.
    pub fn keep<U: Ord + Clone>(&self, change: impl Fn(&T) -> Option<U>) -> Chances<U> {
        let kept = |(value, weight): (&T, &BigInt)| Some((change(value)?, weight.clone()));
        Chances::over(self.whole.clone(), self.weights.iter().filter_map(kept))
    }

    pub fn map<U: Ord + Clone>(&self, change: impl Fn(&T) -> U) -> Chances<U> {
        self.keep(|value| Some(change(value)))
    }

    /// Joins each outcome with each of another, which is independent.
    pub fn both<B: Ord + Clone, U: Ord + Clone>(
        &self,
        other: &Chances<B>,
        join: impl Fn(&T, &B) -> U,
    ) -> Chances<U> {
        self.then(|a| other.map(|b| join(a, b)))
    }
}
