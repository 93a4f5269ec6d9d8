//! A piece's tallies, recorded by one worker so that another need not sample it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::counts::Tallies;
use super::sharing::encoded;
use super::{Counts, Sampler};
use crate::base::error::Result;

/// Each time that samples were added: their numbers, and each job's tallies afterwards.
type Tape = VecDeque<(Range<u64>, Vec<Tallies>)>;

/// What a sampler does with its tallies, beside returning them.
pub(super) enum Deck {
    Empty,
    Recording(Mutex<Tape>),
    Playing(Mutex<Tape>),
}

impl Sampler<'_> {
    /// Gives `work` a sampler like this one, and returns the tape of all that it has counted.
    pub fn recording(&self, work: impl FnOnce(&Self) -> Result<()>) -> Result<Vec<u8>> {
        let sampler = self.with_deck(Deck::Recording(Mutex::default()));
        work(&sampler)?;
        Ok(match &sampler.deck {
            Deck::Recording(tape) => encoded(&*locked(tape)),
            _ => Vec::new(),
        })
    }

    /// A sampler like this one that takes its counts from a tape, as far as that has the ones asked for.
    pub fn playing(&self, tape: Option<Vec<u8>>) -> Self {
        let tape = tape.and_then(|bytes| postcard::from_bytes(&bytes).ok());
        self.with_deck(tape.map_or(Deck::Empty, |tape| Deck::Playing(Mutex::new(tape))))
    }

    fn with_deck(&self, deck: Deck) -> Self {
        Self { deck, ..Self::new(self.threads.clone(), self.progress) }
    }
}

impl Deck {
    /// The counts after `samples` were added to them, if that is next on the tape.
    pub fn play(&self, samples: &Range<u64>, jobs: usize) -> Option<Vec<Counts>> {
        let Self::Playing(tape) = self else { return None };
        let (range, tallies) = locked(tape).pop_front()?;
        (range == *samples && tallies.len() == jobs)
            .then(|| tallies.into_iter().map(Counts::Sampled).collect())
    }

    pub fn record(&self, samples: &Range<u64>, counts: &[Counts]) {
        if let Self::Recording(tape) = self {
            let tallies = counts.iter().filter_map(Counts::tallies).cloned().collect();
            locked(tape).push_back((samples.clone(), tallies));
        }
    }
}

fn locked(tape: &Mutex<Tape>) -> MutexGuard<'_, Tape> {
    tape.lock().unwrap_or_else(PoisonError::into_inner)
}
