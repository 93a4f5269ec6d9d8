//! The threads that a task works on. Nothing outside this file knows of rayon.

use super::error::{Error, Result};
use super::number::count;

const MOST_THREADS: usize = 1024;

/// A pool of threads. The default has none, and does all work on the calling thread.
#[derive(Clone, Default)]
pub struct Threads {
    #[cfg(feature = "threads")]
    pool: Option<std::sync::Arc<rayon::ThreadPool>>,
}

impl Threads {
    /// `None` takes one thread for each core. A build without threads takes the calling one.
    pub fn new(number: Option<usize>) -> Result<Self> {
        if number.is_some_and(|number| !(1..=MOST_THREADS).contains(&number)) {
            let limit = count(MOST_THREADS as u64);
            return Err(Error::new(format!(
                "the threads must number from 1 to the limit of {limit}"
            )));
        }
        Ok(Self {
            #[cfg(feature = "threads")]
            pool: Some(start(number)?.into()),
        })
    }

    pub fn len(&self) -> usize {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.current_num_threads();
        }
        1
    }

    /// Runs `work` once on each thread, and gives all their results.
    pub fn on_each<T: Send>(&self, work: impl Fn() -> T + Sync) -> Vec<T> {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.broadcast(|_| work());
        }
        vec![work()]
    }

    /// The result of `work` for each item, in their order.
    ///
    /// A lone item stays on the calling thread. It has nothing to share, and glibc grows the heap of
    /// any thread but the main one a page at a time, which slows the parsing of a large file.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool
            && items.len() > 1
        {
            use rayon::prelude::*;
            return pool.install(|| items.par_iter().map(&work).collect());
        }
        items.iter().map(work).collect()
    }
}

#[cfg(feature = "threads")]
fn start(number: Option<usize>) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(number.unwrap_or(0))
        .build()
        .map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))
}
