//! What every other layer uses: errors and warnings, places in text, names, numbers and blocks of them.

pub mod block;
pub mod bounds;
pub mod curve;
pub mod error;
pub mod labels;
pub mod memory;
pub mod names;
pub mod number;
pub mod progress;
pub mod rational;
pub mod simd;
pub mod source;
pub mod stack;
pub mod threads;
pub mod verdict;
pub mod warning;
