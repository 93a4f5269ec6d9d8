//! Taking a scenario from its text to its findings.

mod cap;
mod cases;
mod distribution;
mod explain;
mod findings;
mod knob;
mod lab;
mod observed;
mod patch;
mod plan;
mod reading;
mod run;
mod search;
mod sensitivity;
mod survey;
mod sweep;
mod tune;
mod view;

pub use explain::{Wanted, explain};
pub use lab::Lab;
pub use observed::observed;
pub use plan::{Plan, Purpose};
pub use sensitivity::sensitivity;
pub use tune::{Goal, tune};

use crate::error::Result;
use crate::games::Library;
use crate::report::Report;
use crate::sampler::Sampler;
use crate::scenario::Scenario;

impl Scenario {
    /// Samples on every core and reports the results. It writes no files.
    pub fn run(&self) -> Result<Report> {
        crate::stack::with_room(|| {
            let library = Library::default();
            let plan = Plan::new(Lab::new(self, &library)?, Purpose::Report)?;
            Ok(Report::new(vec![plan.run(&Sampler::new(None, &())?)?]))
        })
    }
}
