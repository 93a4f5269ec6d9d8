//! Refusing work that would not fit in memory, before it starts.

use crate::base::error::{Error, Result};
use crate::base::number::count;

/// Less than this is not worth asking about.
const LEAST_ASKED: u64 = 32 << 20;

/// Fails unless the system would grant `bytes` more for `what`. In a browser, a `usize` cannot count
/// past 4 GB.
///
/// It reserves them and gives them back untouched. That costs next to nothing, and heeds whatever
/// limit the system has, where a failed allocation later would abort the program.
pub fn require(bytes: u64, what: impl FnOnce() -> String) -> Result<()> {
    let mut reserved = Vec::<u8>::new();
    let is_granted = |bytes| reserved.try_reserve_exact(bytes).is_ok();
    if bytes < LEAST_ASKED || usize::try_from(bytes).is_ok_and(is_granted) {
        std::hint::black_box(&reserved);
        return Ok(());
    }
    Err(Error::limit(format!(
        "{} would take about {} MB, which is over the limit of the memory that is free",
        what(),
        count(bytes >> 20)
    )))
}
