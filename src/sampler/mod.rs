//! Generating samples in parallel, and reducing them to counts.
//!
//! Work is cut into chunks whose edges are fixed beforehand, and their results are merged in
//! order. So nothing depends on the number of threads, not even the rounding of a sum.

mod counter;
mod counts;
mod crew;
mod exact;
mod histogram;
mod joint;
mod moments;
mod pair;
mod program;
mod prospects;
mod query;
mod sharing;
mod tape;
mod witness;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub use counts::{Counts, Tally, Totals};
pub use exact::{Budget, ExactDistribution, NEGLIGIBLE_SHARE, Outcomes, Remainder, Stop};
pub use moments::Moments;
pub use pair::{Moves, Pair, Paired};
pub use program::Program;
pub use prospects::Prospects;
pub use query::{MOST_CELLS, MOST_CELLS_EACH, MOST_GROUPS, Query};
pub use sharing::{Recording, Sharing};
pub use witness::Witnesses;

use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::threads::Threads;
use counts::Tallies;
use crew::{Crew, Plan, read_joints};
use program::{Worker, blocks};
use tape::Deck;

/// Rows that are in hand at once while they are being written.
const MOST_UNWRITTEN: usize = 64 * BLOCK;

/// What to count in one program's samples.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub queries: &'a [Query],
    /// Comparisons with the base.
    pub pairs: &'a [Pair],
}

impl<'a> Job<'a> {
    /// A job that is compared with no other.
    pub fn alone(program: &'a Program, queries: &'a [Query]) -> Self {
        Self { program, queries, pairs: &[] }
    }
}

/// How many samples of a block failed, and how many were stopped at a limit.
pub struct Unfinished {
    pub failed: usize,
    pub capped: usize,
}

/// Counts jobs on a task's threads. It asks before every block whether the task is cancelled.
pub struct Sampler<'a> {
    pub threads: Threads,
    pub progress: &'a dyn Progress,
    sharing: Option<&'a Sharing<'a>>,
    deck: Deck,
}

impl<'a> Sampler<'a> {
    pub fn new(threads: Threads, progress: &'a dyn Progress) -> Self {
        Self { threads, progress, sharing: None, deck: Deck::Empty }
    }

    pub fn taking_part(self, sharing: Option<&'a Sharing<'a>>) -> Self {
        Self { sharing, ..self }
    }

    /// Announces a stage of a program's work. An enumeration cannot tell how much there is to do.
    pub fn aim(&self, program: &Program, title: &str, samples: Range<u64>) {
        let Range { start, end } = if program.is_exact { 0..0 } else { samples };
        self.progress.aim(title, start, end);
    }

    /// Adds the samples numbered `samples` to each job's counts, or enumerates the jobs if their
    /// programs are exact. The first job is the base.
    pub fn count(&self, jobs: &[Job], samples: Range<u64>, counts: &mut [Counts]) -> Result<()> {
        if !jobs[0].program.is_exact {
            return self.add_samples(jobs, samples, counts);
        }
        for (&job, counts) in jobs.iter().zip(counts) {
            if !counts.is_complete() {
                *counts = self.enumerate(job)?;
            }
        }
        Ok(())
    }

    /// Counts a job up to each of `looks` samples in turn, until its counts are enough or complete.
    pub fn count_until(
        &self,
        title: &str,
        job: Job,
        looks: impl IntoIterator<Item = u64>,
        mut is_enough: impl FnMut(&Counts) -> bool,
    ) -> Result<Counts> {
        let mut counts = Counts::default();
        for look in looks {
            let samples = counts.samples()..look;
            self.aim(job.program, title, samples.clone());
            self.count(&[job], samples, std::slice::from_mut(&mut counts))?;
            if counts.is_complete() || is_enough(&counts) {
                break;
            }
        }
        Ok(counts)
    }

    /// Counts the samples numbered `samples`, even if the program is exact.
    pub fn sample(&self, job: Job, samples: Range<u64>) -> Result<Counts> {
        let mut counts = Counts::default();
        self.add_samples(&[job], samples, std::slice::from_mut(&mut counts))?;
        Ok(counts)
    }

    /// Works out each query's whole distribution, even if the program is not exact.
    pub fn enumerate(&self, job: Job) -> Result<Counts> {
        let of = |query| {
            ExactDistribution::of(job.program, query, Budget::FULL, self.progress).map(Arc::new)
        };
        job.queries.iter().map(of).collect::<Result<_>>().map(Counts::Exact)
    }

    fn add_samples(&self, jobs: &[Job], samples: Range<u64>, counts: &mut [Counts]) -> Result<()> {
        let base = jobs[0];
        // A base that is only there to be compared with has been counted with earlier variants.
        let counted = (jobs.len() - usize::from(base.queries.is_empty() && jobs.len() > 1)) as u64;
        if let Some(played) = self.deck.play(&samples, counts.len()) {
            counts.iter_mut().zip(played).for_each(|(counts, played)| *counts = played);
            self.progress.advance((samples.end - samples.start) * counted);
            return Ok(());
        }
        let chunks = (samples.end - samples.start).div_ceil(chunk_size(base.program));
        let threads = (chunks + 1).min(self.threads.len() as u64) as usize;
        let plans = Plan::all(jobs, samples.end - samples.start);
        for plan in &plans {
            plan.job.program.require_room(&plan.wanted, threads * jobs.len())?;
        }
        let mut merge = |parts: Vec<Tallies>| {
            counts.iter_mut().zip(&parts).for_each(|(counts, part)| counts.merge(part));
        };
        let joints = self.in_order(
            (samples.clone(), chunk_size(base.program)),
            counted,
            (|| Crew::new(&plans), |crew| crew.joints),
            |crew, chunk| crew.tally(chunk, self.progress),
            &mut merge,
        )?;
        merge(read_joints(&plans, joints));
        self.deck.record(&samples, counts);
        Ok(())
    }

    /// Tries one block of the model, and of the derived columns that have these names.
    pub fn unfinished_in(
        &self,
        program: &Program,
        block: u64,
        columns: &[String],
    ) -> Result<Unfinished> {
        self.unfinished_among(program, block, BLOCK, columns)
    }

    /// The same for only so many of the block's first rows.
    pub fn unfinished_among(
        &self,
        program: &Program,
        block: u64,
        rows: usize,
        columns: &[String],
    ) -> Result<Unfinished> {
        self.progress.checkpoint()?;
        let wanted: Vec<bool> =
            program.columns.iter().map(|(_, own)| columns.contains(&own.name)).collect();
        let mut worker = Worker::new(program, &wanted);
        worker.fill(block, &(0..rows))?;
        Ok(Unfinished { failed: worker.block.failed.len(), capped: worker.block.capped.len() })
    }

    /// For each query of numbers, its values in those of a few samples that meet its condition.
    pub fn numbers_of(
        &self,
        program: &Program,
        queries: &[Query],
        samples: Range<u64>,
    ) -> Result<Vec<Vec<f64>>> {
        let mut worker = Worker::new(program, &program.columns_read_by(queries.iter()));
        let mut each = vec![Vec::new(); queries.len()];
        let mut values = vec![0.0; BLOCK];
        let mut holds = vec![0.0; BLOCK];
        for (index, rows) in blocks(samples) {
            self.progress.checkpoint()?;
            worker.fill(index, &rows)?;
            let of_numbers = queries.iter().zip(&mut each).filter(|(own, _)| own.of.ty.is_number());
            for (query, own) in of_numbers {
                worker.evaluate(&query.of, &mut values);
                match &query.filter {
                    Some(filter) => worker.evaluate(filter, &mut holds),
                    None => holds.fill(1.0),
                }
                worker.block.failed.iter().for_each(|&row| holds[row] = 0.0);
                own.extend(rows.clone().filter(|&row| holds[row] == 1.0).map(|row| values[row]));
            }
        }
        Ok(each)
    }

    /// Hands over every column of the first `samples` samples, in order, some blocks at a time.
    /// Each block comes with the number of its rows that count. A group has a row for each member.
    pub fn stream(
        &self,
        program: &Program,
        samples: u64,
        mut take: impl FnMut(&[(Block, usize)]) -> Result<()>,
    ) -> Result<()> {
        let wanted = vec![true; program.columns.len()];
        // Each thread holds its own blocks, and a copy with a row for each member.
        program.require_room(&wanted, 2 * self.threads.len())?;
        let fill = |worker: &mut Worker, samples: Range<u64>| {
            let (index, rows) = blocks(samples).next().expect("a chunk has a block");
            self.progress.checkpoint()?;
            worker.fill(index, &rows)?;
            Ok(worker.member_rows(rows.end))
        };
        let at_once = (MOST_UNWRITTEN / program.columns.group.unwrap_or(1)).next_multiple_of(BLOCK);
        for start in (0..samples).step_by(at_once) {
            let samples = start..samples.min(start + at_once as u64);
            let mut filled = Vec::new();
            let workers = (|| Worker::new(program, &wanted), drop);
            self.in_order((samples, BLOCK as u64), 1, workers, fill, |some| filled.extend(some))?;
            take(&filled)?;
        }
        Ok(())
    }

    /// Runs `work` on each chunk of `size` samples in parallel, and `merge` on the results in order.
    /// Of several errors, the one in the earliest chunk is returned. For the progress, each sample
    /// counts once for each of the `programs`. Each thread that gets a chunk has a state from `start`,
    /// and what `end` makes of those is returned.
    fn in_order<W, T: Send, E: Send>(
        &self,
        (samples, size): (Range<u64>, u64),
        programs: u64,
        (start, end): (impl Fn() -> W + Sync, impl Fn(W) -> E + Sync),
        work: impl Fn(&mut W, Range<u64>) -> Result<T> + Sync,
        merge: impl FnMut(T) + Send,
    ) -> Result<Vec<E>> {
        let chunks = samples.start / size..samples.end.div_ceil(size);
        let unclaimed = AtomicU64::new(chunks.start);
        let merger = Mutex::new(Merger {
            due: chunks.start,
            early: BTreeMap::new(),
            merge,
            outcome: Ok(()),
        });
        let ends = self.threads.on_each(|| {
            let mut worker = None;
            loop {
                let index = unclaimed.fetch_add(1, Ordering::Relaxed);
                if index >= chunks.end {
                    break;
                }
                let chunk = samples.start.max(index * size)..samples.end.min((index + 1) * size);
                let result = work(worker.get_or_insert_with(&start), chunk.clone());
                self.progress.advance((chunk.end - chunk.start) * programs);
                let has_failed = result.is_err();
                let mut merger = merger.lock().expect("no worker panics");
                merger.accept(index, result);
                if has_failed || merger.outcome.is_err() {
                    unclaimed.store(chunks.end, Ordering::Relaxed);
                }
            }
            worker.map(&end)
        });
        merger.into_inner().expect("no worker panics").outcome?;
        Ok(ends.into_iter().flatten().collect())
    }
}

fn chunk_size(program: &Program) -> u64 {
    program.model().blocks_in_chunk() * BLOCK as u64
}

/// Holds results that arrive early until their turn comes.
struct Merger<T, F> {
    due: u64,
    early: BTreeMap<u64, Result<T>>,
    merge: F,
    outcome: Result<()>,
}

impl<T, F: FnMut(T)> Merger<T, F> {
    fn accept(&mut self, index: u64, result: Result<T>) {
        self.early.insert(index, result);
        while let Some(result) = self.early.remove(&self.due) {
            self.due += 1;
            if self.outcome.is_ok() {
                self.outcome = result.map(&mut self.merge);
            }
        }
    }
}
