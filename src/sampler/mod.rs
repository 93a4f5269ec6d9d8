//! Generating samples in parallel, and reducing them to tallies.
//!
//! Work is cut into chunks whose edges are fixed beforehand, and their results are merged in
//! order. So nothing depends on the number of threads, not even the rounding of a sum.

mod histogram;
mod moments;
mod program;
mod tally;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

pub use moments::Moments;
pub use program::{Derived, Program};
pub use tally::{MOST_CELLS, MOST_GROUPS, Query, Tallies, Tally};

use crate::block::{BLOCK, Block};
use crate::error::{Error, Result};
use program::Worker;
use tally::Counter;

const CHUNK: u64 = 64 * BLOCK as u64;
const MOST_THREADS: usize = 1024;

/// Told how a long run is getting on.
pub trait Progress: Sync {
    /// A run is heading for `total` samples, of which `done` are in hand.
    fn aim(&self, _title: &str, _done: u64, _total: u64) {}
    fn advance(&self, _samples: u64) {}
}

impl Progress for () {}

pub struct Sampler<'a> {
    pool: rayon::ThreadPool,
    pub progress: &'a dyn Progress,
}

impl<'a> Sampler<'a> {
    /// `None` takes one thread for each core.
    pub fn new(threads: Option<usize>, progress: &'a dyn Progress) -> Result<Self> {
        if threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
            return Err(Error::new("the threads must number from 1 to the limit of 1,024"));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool =
            pool.map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))?;
        Ok(Self { pool, progress })
    }

    /// Adds the samples numbered `samples` to `tallies`, which has one tally for each query.
    pub fn tally(
        &self,
        program: &Program,
        queries: &[Query],
        samples: Range<u64>,
        tallies: &mut Tallies,
    ) -> Result<()> {
        let mut wanted = vec![false; program.columns.len()];
        queries.iter().for_each(|query| query.mark_columns(&mut wanted));
        let count = |worker: &mut Worker, chunk: Range<u64>| {
            let mut counter = Counter::new(queries);
            worker.each_block(chunk, |worker, rows| counter.add(worker, rows))?;
            Ok(counter.finish())
        };
        self.in_order(program, &wanted, samples, count, |part| {
            tallies.merge(&part);
            Ok(())
        })
    }

    /// Whether every sample of the first block fails or is capped. Finding that out on all
    /// the samples could take hours.
    pub fn is_hopeless(program: &Program) -> Result<bool> {
        let mut worker = Worker::new(program, &vec![false; program.columns.len()]);
        worker.each_block(0..BLOCK as u64, |_, _| Ok(()))?;
        Ok(worker.block.failed.len() + worker.block.capped.len() == BLOCK)
    }

    /// Hands over every column of the first `samples` samples, in order, some blocks at a time.
    /// Each block comes with the number of its rows that count.
    pub fn stream(
        &self,
        program: &Program,
        samples: u64,
        mut take: impl FnMut(Vec<(Block, usize)>) -> Result<()> + Send,
    ) -> Result<()> {
        let wanted = vec![true; program.columns.len()];
        let collect = |worker: &mut Worker, chunk: Range<u64>| {
            let mut blocks = Vec::new();
            worker.each_block(chunk, |worker, rows| {
                blocks.push((worker.block.clone(), rows.end));
                Ok(())
            })?;
            Ok(blocks)
        };
        // Writing is slower than sampling, so few chunks are in hand at once.
        for start in (0..samples).step_by(2 * CHUNK as usize) {
            self.in_order(
                program,
                &wanted,
                start..samples.min(start + 2 * CHUNK),
                collect,
                &mut take,
            )?;
        }
        Ok(())
    }

    /// Runs `work` on each chunk in parallel and `merge` on the results in order.
    /// Of several errors, the one in the earliest chunk is returned.
    fn in_order<T: Send>(
        &self,
        program: &Program,
        wanted: &[bool],
        samples: Range<u64>,
        work: impl Fn(&mut Worker, Range<u64>) -> Result<T> + Sync,
        merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let chunks = samples.start / CHUNK..samples.end.div_ceil(CHUNK);
        let unclaimed = AtomicU64::new(chunks.start);
        let merger = Mutex::new(Merger {
            due: chunks.start,
            early: BTreeMap::new(),
            merge,
            outcome: Ok(()),
        });
        self.pool.broadcast(|_| {
            let mut worker = None;
            loop {
                let index = unclaimed.fetch_add(1, Ordering::Relaxed);
                if index >= chunks.end {
                    break;
                }
                let chunk = samples.start.max(index * CHUNK)..samples.end.min((index + 1) * CHUNK);
                let result =
                    work(worker.get_or_insert_with(|| Worker::new(program, wanted)), chunk.clone());
                self.progress.advance(chunk.end - chunk.start);
                let has_failed = result.is_err();
                let mut merger = merger.lock().expect("no worker panics");
                merger.accept(index, result);
                if has_failed || merger.outcome.is_err() {
                    unclaimed.store(chunks.end, Ordering::Relaxed);
                }
            }
        });
        merger.into_inner().expect("no worker panics").outcome
    }

    /// Runs other parallel work on the same threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }
}

/// Holds results that arrive early until their turn comes.
struct Merger<T, F> {
    due: u64,
    early: BTreeMap<u64, Result<T>>,
    merge: F,
    outcome: Result<()>,
}

impl<T, F: FnMut(T) -> Result<()>> Merger<T, F> {
    fn accept(&mut self, index: u64, result: Result<T>) {
        self.early.insert(index, result);
        while let Some(result) = self.early.remove(&self.due) {
            self.due += 1;
            if self.outcome.is_ok() {
                self.outcome = result.and_then(&mut self.merge);
            }
        }
    }
}
