//! Generating samples in parallel, and reducing them to tallies.
//!
//! Work is cut into chunks whose edges are fixed beforehand, and their results are merged in
//! order. So nothing depends on the number of threads, not even the rounding of a sum.

mod exact;
mod histogram;
mod joint;
mod moments;
mod pair;
mod program;
mod prospects;
mod query;
mod tally;
mod witness;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

pub use exact::{Budget, ExactDistribution, NEGLIGIBLE_SHARE, Outcomes, Remainder, Stop};
pub use moments::Moments;
pub use pair::{Moves, Pair, Paired};
pub use program::Program;
pub use prospects::Prospects;
pub use query::{MOST_CELLS, MOST_CELLS_EACH, MOST_GROUPS, Query};
pub use tally::{Tallies, Tally};
pub use witness::Witnesses;

use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::threads::Threads;
use pair::Pairer;
use program::{Worker, blocks};
use tally::Counter;

/// Samples that are in hand at once while they are being written.
const MOST_UNWRITTEN: usize = 128 * BLOCK;

/// What to count in one program's samples.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub queries: &'a [Query],
    /// Comparisons with the base.
    pub pairs: &'a [Pair],
}

pub struct Sampler<'a> {
    threads: Threads,
    pub progress: &'a dyn Progress,
}

impl<'a> Sampler<'a> {
    pub fn new(threads: Threads, progress: &'a dyn Progress) -> Self {
        Self { threads, progress }
    }

    /// Adds the samples numbered `samples` to each job's tallies. The first job is the base.
    pub fn tally(&self, jobs: &[Job], samples: Range<u64>, tallies: &mut [Tallies]) -> Result<()> {
        let base = jobs[0];
        if base.program.is_exact {
            return self.enumerate(jobs, tallies);
        }
        let chunks = (samples.end - samples.start).div_ceil(chunk_size(base.program));
        let threads = self.threads.len().min(chunks as usize + 1);
        let wanted = wanted_columns(jobs);
        for (job, wanted) in jobs.iter().zip(&wanted) {
            job.program.require_room(wanted, threads * jobs.len())?;
        }
        let workers = || -> Vec<Worker> {
            jobs.iter().zip(&wanted).map(|(job, wanted)| Worker::new(job.program, wanted)).collect()
        };
        let count = |workers: &mut Vec<Worker>, chunk| count(jobs, workers, chunk);
        let merge = |parts: Vec<Tallies>| {
            tallies.iter_mut().zip(&parts).for_each(|(tallies, part)| tallies.merge(part));
            Ok(())
        };
        // A base that is only there to be compared with has been counted with earlier variants.
        let counted = jobs.len() - usize::from(base.queries.is_empty() && jobs.len() > 1);
        self.in_order(samples, (base.program, counted as u64), workers, count, merge)
    }

    /// Works out each query's whole distribution, unless that has been done.
    fn enumerate(&self, jobs: &[Job], tallies: &mut [Tallies]) -> Result<()> {
        for (job, tallies) in
            jobs.iter().zip(tallies).filter(|(_, tallies)| tallies.laws.is_empty())
        {
            let law = |query| ExactDistribution::of(job.program, query, Budget::FULL);
            tallies.laws = job.queries.iter().map(law).collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// How many samples of one block fail, and how many are stopped at a limit.
    pub fn unfinished_in(program: &Program, block: u64) -> Result<(usize, usize)> {
        let mut worker = Worker::new(program, &vec![false; program.columns.len()]);
        worker.fill(block, &(0..BLOCK))?;
        Ok((worker.block.failed.len(), worker.block.capped.len()))
    }

    /// For each query of numbers, its values in those of a few samples that meet its condition.
    pub fn numbers_of(
        program: &Program,
        queries: &[Query],
        samples: Range<u64>,
    ) -> Result<Vec<Vec<f64>>> {
        let wanted = wanted_columns(&[Job { program, queries, pairs: &[] }]);
        let mut worker = Worker::new(program, &wanted[0]);
        let mut each = vec![Vec::new(); queries.len()];
        let (mut values, mut holds) = (vec![0.0; BLOCK], vec![0.0; BLOCK]);
        for (index, rows) in blocks(samples) {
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
        mut take: impl FnMut(Vec<(Block, usize)>) -> Result<()> + Send,
    ) -> Result<()> {
        let wanted = vec![true; program.columns.len()];
        // Each thread holds its own blocks, and a copy with a row for each member.
        program.require_room(&wanted, 2 * self.threads.len())?;
        let collect = |worker: &mut Worker, chunk: Range<u64>| {
            let fill = |(index, rows): (u64, Range<usize>)| {
                worker.fill(index, &rows)?;
                Ok(worker.member_rows(rows.end))
            };
            Ok(blocks(chunk).map(fill).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        let at_once = (MOST_UNWRITTEN / program.columns.group.unwrap_or(1)).next_multiple_of(BLOCK);
        for start in (0..samples).step_by(at_once) {
            let samples = start..samples.min(start + at_once as u64);
            self.in_order(
                samples,
                (program, 1),
                || Worker::new(program, &wanted),
                collect,
                &mut take,
            )?;
        }
        Ok(())
    }

    /// Runs `work` on each chunk in parallel and `merge` on the results in order.
    /// Of several errors, the one in the earliest chunk is returned.
    fn in_order<W, T: Send>(
        &self,
        samples: Range<u64>,
        (program, programs): (&Program, u64),
        start: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, Range<u64>) -> Result<T> + Sync,
        merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let size = chunk_size(program);
        let chunks = samples.start / size..samples.end.div_ceil(size);
        let unclaimed = AtomicU64::new(chunks.start);
        let merger = Mutex::new(Merger {
            due: chunks.start,
            early: BTreeMap::new(),
            merge,
            outcome: Ok(()),
        });
        self.threads.on_each(|| {
            let mut worker = None;
            loop {
                let index = unclaimed.fetch_add(1, Ordering::Relaxed);
                if index >= chunks.end {
                    break;
                }
                let chunk = samples.start.max(index * size)..samples.end.min((index + 1) * size);
                let result = self
                    .progress
                    .checkpoint()
                    .and_then(|()| work(worker.get_or_insert_with(&start), chunk.clone()));
                self.progress.advance((chunk.end - chunk.start) * programs);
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
}

fn chunk_size(program: &Program) -> u64 {
    program.model().blocks_in_chunk() * BLOCK as u64
}

/// For each job, whether anything reads each of its columns.
fn wanted_columns(jobs: &[Job]) -> Vec<Vec<bool>> {
    let wanted = |(index, job): (usize, &Job)| {
        let paired = match index {
            0 => jobs.iter().flat_map(|job| job.pairs).map(|pair| &pair.sides[0]).collect(),
            _ => job.pairs.iter().map(|pair| &pair.sides[1]).collect::<Vec<_>>(),
        };
        let mut wanted = vec![false; job.program.columns.len()];
        job.queries.iter().chain(paired).for_each(|query| query.mark_columns(&mut wanted));
        wanted
    };
    jobs.iter().enumerate().map(wanted).collect()
}

/// Takes the jobs through a chunk in step, so that each variant's block can meet the base's.
fn count(jobs: &[Job], workers: &mut [Worker], chunk: Range<u64>) -> Result<Vec<Tallies>> {
    let mut counters: Vec<Counter> = jobs.iter().map(|job| Counter::new(job.queries)).collect();
    let mut paired: Vec<Vec<Paired>> =
        jobs.iter().map(|job| job.pairs.iter().map(Paired::new).collect()).collect();
    let mut pairer = None;
    for (index, rows) in blocks(chunk) {
        for (worker, counter) in workers.iter_mut().zip(&mut counters) {
            worker.fill(index, &rows)?;
            counter.add(worker, rows.clone())?;
        }
        let (base, variants) = workers.split_first_mut().expect("there is a base");
        for ((job, variant), paired) in jobs[1..].iter().zip(variants).zip(&mut paired[1..]) {
            for (pair, paired) in job.pairs.iter().zip(paired) {
                pairer.get_or_insert_with(Pairer::default).count(
                    pair,
                    [base, variant],
                    &rows,
                    paired,
                )?;
            }
        }
    }
    let finish = |(counter, pairs): (Counter, _)| Tallies { pairs, ..counter.finish() };
    Ok(counters.into_iter().zip(paired).map(finish).collect())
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
