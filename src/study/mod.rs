//! Taking a scenario from its text to its findings.

mod distribution;
mod plan;
mod run;
mod view;

pub use plan::{Plan, Purpose};

use crate::error::Result;
use crate::games::Library;
use crate::report::Report;
use crate::sampler::Sampler;
use crate::scenario::Scenario;

impl Scenario {
    /// Samples on every core and reports the results. It writes no files.
    pub fn run(&self) -> Result<Report> {
        let plan = Plan::new(self, Purpose::Report, &Library::default())?;
        Ok(Report::new(vec![plan.run(&Sampler::new(None, &())?)?]))
    }
}
