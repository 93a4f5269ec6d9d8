//! Taking a run's jobs through its chunks: the plan that all threads share, and what each of them keeps.

use std::ops::Range;

use super::counter::{Counter, Scratch};
use super::counts::Tallies;
use super::joint::{Joint, Layout, Room};
use super::pair::{Paired, Pairer};
use super::program::{Worker, blocks};
use super::{Job, Query};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::expr::Bundle;

/// The results of a larger bundle would not stay in the cache until they are read.
const MOST_RESULTS: usize = 128;
/// For all of a thread's jobs, each of which keeps its own. They take 8 MB.
const MOST_RESULTS_IN_ALL: usize = 1_024;

/// How one job is counted.
pub struct Plan<'a> {
    pub job: Job<'a>,
    /// Whether anything reads each of its columns.
    pub wanted: Vec<bool>,
    layouts: Vec<Layout>,
    /// What is computed for every block: digits, and the parts of the queries that no joint tally has.
    bundle: Bundle,
}

impl<'a> Plan<'a> {
    /// A plan for each job, in a run of so many samples. The first job is the base.
    pub fn all(jobs: &[Job<'a>], samples: u64) -> Vec<Self> {
        let plan = |(index, &job): (usize, &Job<'a>)| {
            let paired: Vec<&Query> = match index {
                0 => jobs.iter().flat_map(|job| job.pairs).map(|pair| &pair.sides[0]).collect(),
                _ => job.pairs.iter().map(|pair| &pair.sides[1]).collect(),
            };
            let wanted = job.program.columns_read_by(job.queries.iter().chain(paired.clone()));
            let layouts = Layout::all(job.queries, Room::of(samples, jobs.len()));
            let mut by_row: Vec<Option<&Query>> = job.queries.iter().map(Some).collect();
            layouts.iter().flat_map(|own| &own.queries).for_each(|(at, _)| by_row[*at] = None);
            let digits = layouts.iter().flat_map(|own| &own.digits).map(|digit| &digit.expr);
            let parts = by_row.into_iter().flatten().chain(paired).flat_map(Query::exprs);
            let bundle =
                Bundle::of(digits.chain(parts), MOST_RESULTS.min(MOST_RESULTS_IN_ALL / jobs.len()));
            Self { job, wanted, layouts, bundle }
        };
        jobs.iter().enumerate().map(plan).collect()
    }
}

/// One thread's workers, one for each job, with their joint tallies.
pub struct Crew<'a> {
    plans: &'a [Plan<'a>],
    workers: Vec<Worker<'a>>,
    pub joints: Vec<Vec<Joint<'a>>>,
    scratch: Scratch,
    pairer: Option<Pairer>,
}

impl<'a> Crew<'a> {
    pub fn new(plans: &'a [Plan<'a>]) -> Self {
        let worker =
            |plan: &'a Plan| Worker::new(plan.job.program, &plan.wanted).with(&plan.bundle);
        let joints = |plan: &'a Plan| plan.layouts.iter().map(Joint::new).collect();
        Self {
            plans,
            workers: plans.iter().map(worker).collect(),
            joints: plans.iter().map(joints).collect(),
            scratch: Scratch::default(),
            pairer: None,
        }
    }

    /// Takes the jobs through a chunk in step, so that each variant's block can meet the base's. What
    /// the joint tallies take is not in the result.
    pub fn tally(&mut self, chunk: Range<u64>, progress: &dyn Progress) -> Result<Vec<Tallies>> {
        let Self { plans, workers, joints, scratch, pairer } = self;
        let jobs = || plans.iter().map(|plan| plan.job);
        let mut counters: Vec<Counter> =
            jobs().zip(joints).map(|(job, joints)| Counter::new(job.queries, joints)).collect();
        let mut paired: Vec<Vec<Paired>> =
            jobs().map(|job| job.pairs.iter().map(Paired::new).collect()).collect();
        for (index, rows) in blocks(chunk) {
            for (worker, counter) in workers.iter_mut().zip(&mut counters) {
                progress.checkpoint()?;
                worker.fill(index, &rows)?;
                counter.add(worker, &rows, scratch)?;
            }
            let (base, variants) = workers.split_first_mut().expect("there is a base");
            for ((job, variant), paired) in jobs().skip(1).zip(variants).zip(&mut paired[1..]) {
                for (pair, paired) in job.pairs.iter().zip(paired) {
                    pairer.get_or_insert_default().count(pair, [base, variant], &rows, paired)?;
                }
            }
        }
        let finish = |(counter, pairs): (Counter, _)| Tallies { pairs, ..counter.finish() };
        Ok(counters.into_iter().zip(paired).map(finish).collect())
    }
}

/// What all the threads' joint tallies come to, for each job.
pub fn read_joints(plans: &[Plan], mut each_thread: Vec<Vec<Vec<Joint>>>) -> Vec<Tallies> {
    let mut sums = each_thread.pop().unwrap_or_default();
    for others in &each_thread {
        let alike = sums.iter_mut().flatten().zip(others.iter().flatten());
        alike.for_each(|(sum, other)| sum.absorb(other));
    }
    let read = |(plan, joints): (&Plan, &Vec<Joint>)| {
        let mut each = vec![Default::default(); plan.job.queries.len()];
        joints.iter().flat_map(Joint::tallies).for_each(|(position, own)| each[position] = own);
        Tallies { each, ..Tallies::default() }
    };
    plans.iter().zip(&sums).map(read).collect()
}
