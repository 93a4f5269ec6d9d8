//! What a column or an expression can hold.

use std::sync::Arc;

use itertools::Itertools;

use crate::base::names::Names;

#[derive(Clone, Debug)]
pub enum Type {
    Flag,
    Whole,
    Real,
    /// One of these names, held as its index.
    Category(Arc<Names>),
    /// Any of these names, held as one bit each.
    Set(Arc<Names>),
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Category(ours), Self::Category(theirs))
            | (Self::Set(ours), Self::Set(theirs)) => ours.means_the_same(theirs),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Type {
    pub fn of_number(value: f64) -> Self {
        if value.fract() == 0.0 { Self::Whole } else { Self::Real }
    }

    /// A type that holds the values of both. A category keeps its own numbers.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Whole | Self::Real, Self::Whole | Self::Real) => Some(Self::Real),
            (Self::Category(ours), Self::Category(theirs)) => {
                let mut all = Arc::clone(ours);
                for index in theirs.shown().iter().positions(|name| ours.position(name).is_none()) {
                    let all = Arc::make_mut(&mut all);
                    all.push_from(theirs, index);
                    all.is_ordered &= theirs.is_ordered;
                }
                Some(Self::Category(all))
            }
            _ => None,
        }
    }

    /// A value of any type but a set, or one member of a set.
    pub fn json(&self, value: f64) -> serde_json::Value {
        match self {
            Self::Flag => (value == 1.0).into(),
            Self::Category(names) | Self::Set(names) => {
                names.shown()[value as usize].as_str().into()
            }
            Self::Whole => crate::base::number::json(value),
            Self::Real => value.into(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Flag => "condition",
            Self::Whole => "whole number",
            Self::Real => "number",
            Self::Category(_) => "category",
            Self::Set(_) => "set",
        }
    }
}

/// Some of a category's names, as their indices in order.
#[derive(Clone, Debug)]
pub struct Support(Arc<[usize]>);

impl FromIterator<usize> for Support {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(indices.into_iter().sorted_unstable().dedup().collect())
    }
}

impl Support {
    pub fn contains(&self, index: usize) -> bool {
        self.0.binary_search(&index).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}
