//! Generating samples in parallel, and reducing them to counts.
//!
//! Work is cut into chunks whose edges are fixed beforehand, and their results are merged in
//! order. So nothing depends on the number of threads, not even the rounding of a sum.

mod counter;
mod counts;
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
use counter::Counter;
use counts::Tallies;
use pair::Pairer;
use program::{Worker, blocks};
use tape::Deck;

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
    threads: Threads,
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
        let wanted = wanted_columns(jobs);
        for (job, wanted) in jobs.iter().zip(&wanted) {
            job.program.require_room(wanted, threads * jobs.len())?;
        }
        let workers = || -> Vec<Worker> {
            jobs.iter().zip(&wanted).map(|(job, wanted)| Worker::new(job.program, wanted)).collect()
        };
        let tally = |workers: &mut Vec<Worker>, chunk| tally(jobs, workers, chunk, self.progress);
        let merge = |parts: Vec<Tallies>| {
            counts.iter_mut().zip(&parts).for_each(|(counts, part)| counts.merge(part));
            Ok(())
        };
        self.in_order(samples.clone(), chunk_size(base.program), counted, workers, tally, merge)?;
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
        let wanted = wanted_columns(&[Job::alone(program, queries)]);
        let mut worker = Worker::new(program, &wanted[0]);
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
        mut take: impl FnMut(Vec<(Block, usize)>) -> Result<()> + Send,
    ) -> Result<()> {
        let wanted = vec![true; program.columns.len()];
        // Each thread holds its own blocks, and a copy with a row for each member.
        program.require_room(&wanted, 2 * self.threads.len())?;
        let collect = |worker: &mut Worker, chunk: Range<u64>| {
            let fill = |(index, rows): (u64, Range<usize>)| {
                self.progress.checkpoint()?;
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
                chunk_size(program),
                1,
                || Worker::new(program, &wanted),
                collect,
                &mut take,
            )?;
        }
        Ok(())
    }

    /// Runs `work` on each chunk of `size` samples in parallel, and `merge` on the results in order.
    /// Of several errors, the one in the earliest chunk is returned. For the progress, each sample
    /// counts once for each of the `programs`.
    fn in_order<W, T: Send>(
        &self,
        samples: Range<u64>,
        size: u64,
        programs: u64,
        start: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, Range<u64>) -> Result<T> + Sync,
        merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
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
                let result = work(worker.get_or_insert_with(&start), chunk.clone());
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
fn tally(
    jobs: &[Job],
    workers: &mut [Worker],
    chunk: Range<u64>,
    progress: &dyn Progress,
) -> Result<Vec<Tallies>> {
    let mut counters: Vec<Counter> = jobs.iter().map(|job| Counter::new(job.queries)).collect();
    let mut paired: Vec<Vec<Paired>> =
        jobs.iter().map(|job| job.pairs.iter().map(Paired::new).collect()).collect();
    let mut pairer = None;
    for (index, rows) in blocks(chunk) {
        for (worker, counter) in workers.iter_mut().zip(&mut counters) {
            progress.checkpoint()?;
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
