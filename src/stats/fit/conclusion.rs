//! What the tests of all the columns come to.

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;

/// If an even chance could be off by more than this unnoticed, a fit says next to nothing.
pub const MOST_UNDETECTED: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Fits,
    DoesNotFit,
    TooFew,
}

impl Conclusion {
    /// `detectable_range` is that of the column which could tell the most.
    pub fn new(is_anything_off: bool, detectable_range: Bounds) -> Self {
        if is_anything_off {
            Self::DoesNotFit
        } else if detectable_range.width() > 2.0 * MOST_UNDETECTED {
            Self::TooFew
        } else {
            Self::Fits
        }
    }
}
