//! Splitting a task between workers that have no memory in common, as in a browser.
//!
//! Such workers cannot wait for each other, so the task is run twice. The first time, each worker
//! goes as far as the task's pieces, such as the points of a sweep, records the tallies of its own
//! share, and stops. The second time, one worker does it all, and plays those tallies back in place
//! of sampling. A piece is whole on one worker, so no sum is rounded in another way. Whatever was
//! not recorded is sampled then, so a worker that fails costs only time.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Counts, Sampler};
use crate::base::error::{Error, Result};

/// A worker takes no more pieces once it has recorded so much.
const MOST_BYTES_RECORDED: usize = 32 << 20;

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

/// The tapes of some pieces, by their positions.
#[derive(Default, Serialize, Deserialize)]
pub struct Recording(BTreeMap<usize, Tape>);

/// Each time that a piece added samples: their numbers and the tallies afterwards, encoded.
type Tape = VecDeque<Vec<u8>>;

/// What a sampler does with its tallies, beside returning them.
#[derive(Default)]
pub(super) enum Deck {
    #[default]
    Empty,
    Recording(Mutex<Tape>),
    Playing(Mutex<Tape>),
}

/// The pieces of a task, each of which gets a sampler that plays what was recorded for it.
#[derive(Default)]
pub struct Pieces(Mutex<Recording>);

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
impl<'a> Sharing<'a> {
    /// The first run, for one of several workers. `invite` is told when the task looks worth sharing.
    pub fn recording(worker: usize, workers: usize, invite: &'a (dyn Fn() + Sync)) -> Self {
        Self { stage: Mutex::new(Stage::ToRecord { worker, workers: workers.max(1) }), invite }
    }

    /// The second run. A recording that cannot be read is left out.
    pub fn playing(recordings: impl Iterator<Item = Vec<u8>>) -> Self {
        let all = recordings.filter_map(|bytes| postcard::from_bytes::<Recording>(&bytes).ok());
        let whole = Recording(all.flat_map(|own| own.0).collect());
        Self { stage: Mutex::new(Stage::ToPlay(whole)), invite: &|| {} }
    }

    /// What the first run has recorded. `None` if the task had nothing to share, and so ran to its end.
    pub fn recorded(&self) -> Option<Vec<u8>> {
        match &*locked(&self.stage) {
            Stage::Recorded(recording) => Some(encoded(recording)),
            _ => None,
        }
    }
}

impl Sampler<'_> {
    /// Lets other workers start early on a task that takes long to come to its pieces.
    pub fn expect_pieces(&self) {
        self.sharing.inspect(|sharing| (sharing.invite)());
    }

    /// Offers the pieces at these positions to other workers. In a first run, this does `work` for the
    /// worker's share of them, and then cancels the task.
    pub fn share(
        &self,
        pieces: &[usize],
        work: impl Fn(usize, &Sampler) -> Result<()>,
    ) -> Result<Pieces> {
        let Some(sharing) = self.sharing.filter(|_| pieces.len() > 1) else {
            return Ok(Pieces::default());
        };
        let stage = std::mem::replace(&mut *locked(&sharing.stage), Stage::Over);
        let recording = match stage {
            Stage::Over => return Ok(Pieces::default()),
            Stage::ToPlay(recording) => return Ok(Pieces(Mutex::new(recording))),
            Stage::Recorded(recording) => recording,
            Stage::ToRecord { worker, workers } => {
                (sharing.invite)();
                self.record(pieces.iter().copied().skip(worker).step_by(workers), work)
            }
        };
        *locked(&sharing.stage) = Stage::Recorded(recording);
        Err(Error::cancelled())
    }

    /// It stops at a piece that fails. The second run meets the same fault, and reports it in its turn.
    fn record(
        &self,
        pieces: impl Iterator<Item = usize>,
        work: impl Fn(usize, &Sampler) -> Result<()>,
    ) -> Recording {
        let mut recording = Recording::default();
        let mut bytes = 0;
        for piece in pieces {
            let sampler = self.with_deck(Deck::Recording(Mutex::default()));
            let (Ok(()), Deck::Recording(tape)) = (work(piece, &sampler), &sampler.deck) else {
                break;
            };
            let tape = std::mem::take(&mut *locked(tape));
            bytes += tape.iter().map(Vec::len).sum::<usize>();
            recording.0.insert(piece, tape);
            if bytes > MOST_BYTES_RECORDED {
                break;
            }
        }
        recording
    }

    fn with_deck(&self, deck: Deck) -> Self {
        Self { threads: self.threads.clone(), progress: self.progress, sharing: None, deck }
    }
}

impl Pieces {
    /// A sampler like `usual`, for one piece. Its tape is played only once.
    pub fn sampler<'a>(&self, piece: usize, usual: &Sampler<'a>) -> Sampler<'a> {
        let tape = locked(&self.0).0.remove(&piece);
        usual.with_deck(tape.map_or(Deck::Empty, |tape| Deck::Playing(Mutex::new(tape))))
    }
}

impl Deck {
    /// The counts after `samples` were added to them, if that is next on the tape.
    pub fn play(&self, samples: &Range<u64>, jobs: usize) -> Option<Vec<Counts>> {
        let Self::Playing(tape) = self else { return None };
        let (range, tallies): (Range<u64>, Vec<_>) =
            postcard::from_bytes(&locked(tape).pop_front()?).ok()?;
        (range == *samples && tallies.len() == jobs)
            .then(|| tallies.into_iter().map(Counts::Sampled).collect())
    }

    pub fn record(&self, samples: &Range<u64>, counts: &[Counts]) {
        if let Self::Recording(tape) = self {
            let tallies: Vec<_> = counts.iter().filter_map(Counts::tallies).collect();
            locked(tape).push_back(encoded(&(samples, tallies)));
        }
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every list knows its length")
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
