//! Refusing work that would not fit in memory, before it starts.

use crate::base::error::{Error, Result};
use crate::base::number::count;

/// Less than this is not worth asking about.
const LEAST_ASKED: usize = 32 << 20;

/// Fails unless the system would grant `bytes` more for `what`.
///
/// It reserves them and gives them back untouched. That costs next to nothing, and heeds whatever
/// limit the system has, where a failed allocation later would abort the program.
pub fn require(bytes: usize, what: impl FnOnce() -> String) -> Result<()> {
    let mut reserved = Vec::<u8>::new();
    if bytes < LEAST_ASKED || reserved.try_reserve_exact(bytes).is_ok() {
        std::hint::black_box(&reserved);
        return Ok(());
    }
    Err(Error::limit(format!(
        "{} would take about {} MB, which is over the limit of the memory that is free",
        what(),
        count((bytes >> 20) as u64)
    )))
}
