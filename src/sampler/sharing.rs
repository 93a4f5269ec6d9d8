//! Splitting a task between workers that have no memory in common, as in a browser.
//!
//! Such workers cannot wait for each other, so the task is run twice. The first time, each worker
//! goes as far as the task's pieces, such as the points of a sweep, records the results of its own
//! share, and stops. The second time, one worker does it all, with those results in hand. A piece is
//! whole on one worker, so no sum is rounded in another way. Whatever was not recorded is worked out
//! in the second run, so a worker that fails costs only time.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::Sampler;
use crate::base::error::{Error, Result};

/// A worker takes no more pieces once it has recorded so much.
const MOST_BYTES_RECORDED: usize = 32 << 20;

/// The results of some pieces, by their positions. Each study encodes its own.
pub type Recording = BTreeMap<usize, Vec<u8>>;

/// What one worker is to do about a task's first set of pieces. Any later set is not shared.
pub struct Sharing<'a> {
    stage: Mutex<Stage>,
    invite: &'a (dyn Fn() + Sync),
}

enum Stage {
    ToRecord { worker: usize, workers: usize },
    Recorded(Recording),
    ToPlay(Recording),
    Over,
}

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
impl<'a> Sharing<'a> {
    /// The first run, for one of several workers. `invite` is told when the task looks worth sharing.
    pub fn recording(worker: usize, workers: usize, invite: &'a (dyn Fn() + Sync)) -> Self {
        Self { stage: Mutex::new(Stage::ToRecord { worker, workers: workers.max(1) }), invite }
    }

    /// The second run. A recording that cannot be read is left out.
    pub fn playing(recordings: impl Iterator<Item = Vec<u8>>) -> Self {
        let all = recordings.filter_map(|bytes| postcard::from_bytes::<Recording>(&bytes).ok());
        Self { stage: Mutex::new(Stage::ToPlay(all.flatten().collect())), invite: &|| {} }
    }

    /// What the first run has recorded. `None` if the task had nothing to share, and so ran to its end.
    pub fn recorded(&self) -> Option<Vec<u8>> {
        match &*self.stage() {
            Stage::Recorded(recording) => Some(encoded(recording)),
            _ => None,
        }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sampler<'_> {
    /// Lets other workers start early on a task that takes long to come to its pieces.
    pub fn expect_pieces(&self) {
        self.sharing.inspect(|sharing| (sharing.invite)());
    }

    /// Offers the pieces at these positions to other workers, and gives what they have recorded. In a
    /// first run it does `work` for this worker's share of them, and then cancels the task.
    pub fn share(
        &self,
        pieces: &[usize],
        work: impl Fn(usize) -> Result<Vec<u8>>,
    ) -> Result<Recording> {
        let Some(sharing) = self.sharing.filter(|_| pieces.len() > 1) else {
            return Ok(Recording::new());
        };
        let stage = std::mem::replace(&mut *sharing.stage(), Stage::Over);
        let recording = match stage {
            Stage::Over => return Ok(Recording::new()),
            Stage::ToPlay(recording) => return Ok(recording),
            Stage::Recorded(recording) => recording,
            Stage::ToRecord { worker, workers } => {
                (sharing.invite)();
                record(pieces.iter().copied().skip(worker).step_by(workers), work)
            }
        };
        *sharing.stage() = Stage::Recorded(recording);
        Err(Error::cancelled())
    }
}

/// It stops at a piece that fails. The second run meets the same fault, and reports it in its turn.
fn record(
    pieces: impl Iterator<Item = usize>,
    work: impl Fn(usize) -> Result<Vec<u8>>,
) -> Recording {
    let mut recording = Recording::new();
    let mut bytes = 0;
    for piece in pieces {
        let Ok(result) = work(piece) else { break };
        bytes += result.len();
        recording.insert(piece, result);
        if bytes > MOST_BYTES_RECORDED {
            break;
        }
    }
    recording
}

pub(super) fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every list knows its length")
}
