//! Remembering which samples had the least value and the greatest, so that they can be explained.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Query;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::simd::{Marks, vectorized};
use crate::random::BlockId;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Witness {
    pub value: f64,
    pub sample: u64,
    pub group: usize,
}

/// The samples with the least value and the greatest. Of several with one value, the first is kept.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Witnesses {
    pub least: Option<Witness>,
    pub greatest: Option<Witness>,
}

impl Witnesses {
    pub(super) fn merge(&mut self, other: &Self) {
        other.least.into_iter().chain(other.greatest).for_each(|witness| self.record(witness));
    }

    pub(super) fn record(&mut self, witness: Witness) {
        let Witness { value, sample, .. } = witness;
        if self.least.is_none_or(|least| (value, sample) < (least.value, least.sample)) {
            self.least = Some(witness);
        }
        if self.greatest.is_none_or(|most| (-value, sample) < (-most.value, most.sample)) {
            self.greatest = Some(witness);
        }
    }

    pub(super) fn seen(&self) -> Bounds {
        let value = |witness: Option<Witness>, none| witness.map_or(none, |witness| witness.value);
        Bounds {
            low: value(self.least, f64::INFINITY),
            high: value(self.greatest, f64::NEG_INFINITY),
        }
    }

    pub(super) fn watch_whole(
        &mut self,
        query: &Query,
        place: (BlockId, &Range<usize>),
        (values, offset): (&[i32], i32),
        groups: Option<(&[i32], i32)>,
    ) {
        let seen = self.seen();
        if !matches!(query.of.ty, Type::Category(_)) && seen != Query::domain(&query.of) {
            let ends = [seen.low, seen.high].map(|end| (end - f64::from(offset)) as i32);
            self.watch(place, (values, offset.into()), groups, ends);
        }
    }

    /// Looks through a block's values, which are given less `offset`. `groups` has each row's group,
    /// and the one that is left out. `seen` is [`seen`](Self::seen), in the form of the values.
    #[inline(always)]
    pub(super) fn watch<T: Copy + PartialOrd + Into<f64> + 'static>(
        &mut self,
        (id, rows): (BlockId, &Range<usize>),
        (values, offset): (&[T], f64),
        groups: Option<(&[i32], i32)>,
        [mut low, mut high]: [T; 2],
    ) {
        let is_new = move |value: T| (value < low) | (value > high);
        let own = &values[rows.clone()];
        let has_news = match groups {
            None => vectorized!(own.iter().fold(false, |any, &value| any | is_new(value))),
            Some((groups, left_out)) => vectorized!(
                own.iter().zip(&groups[rows.clone()]).fold(false, |any, (&value, &group)| any
                    | (is_new(value) & (group != left_out)))
            ),
        };
        if !has_news {
            return;
        }
        let counts = |row: usize| groups.is_none_or(|(groups, left_out)| groups[row] != left_out);
        Marks::of(values, is_new).for_each(|row| {
            let value = values[row];
            if (value < low || value > high) && rows.contains(&row) && counts(row) {
                if value < low {
                    low = value;
                }
                if value > high {
                    high = value;
                }
                let group = groups.map_or(0, |(groups, _)| groups[row] as usize);
                self.record(Witness {
                    value: value.into() + offset,
                    sample: id.sample(row),
                    group,
                });
            }
        });
    }
}
