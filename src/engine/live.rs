//! What the workbench asks of the engine beside tasks: rough answers, and a report piece by piece.

use std::sync::Arc;

use super::task::{Input, Task};
use super::{Engine, Hooks, Report};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::files::Files;
use crate::games;
use crate::scenario::Scenario;
use crate::study::{FIRST_LOOK, starters};

/// The first rough answer has about one block, which is the least that most models draw.
const FEWEST: u64 = 1_000;
/// A model whose budget is below this takes long over each sample, and starts with fewer.
const BUDGET_OF_QUICK_MODELS: u64 = 100_000_000;
const FEWEST_IF_SLOW: u64 = 100;
/// Each rough answer has so many times the samples of the one before.
const GROWTH: u64 = 20;
/// A later one is worth its time only if the full answer has this many times its samples.
const LEAST_SAVING: u64 = 5;

/// A finished scenario that is inside the program.
pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    pub scenario: Scenario,
    /// Whether it is among those that hold the ledger's claims.
    pub is_of_ledger: bool,
}

impl Engine {
    /// This engine, with its threads and the games that it has loaded, on another view of its files.
    pub(crate) fn reading(&self, files: Arc<dyn Files>) -> Self {
        let (games, idle) = (Arc::clone(&self.games), Arc::clone(&self.idle));
        Self { files, games, idle, threads: self.threads }
    }

    /// Ever sharper answers to a `run` of one scenario, which judge no claim. They end at the first
    /// that fails: it is for the task itself to say what is wrong. One worker gives them all, while the
    /// full answer's cases are shared between so many `workers`.
    pub(crate) fn rough_answers<'a>(
        &'a self,
        task: &Task,
        workers: u64,
        progress: &'a dyn Progress,
    ) -> impl Iterator<Item = Report> + use<'a> {
        let scenarios = matches!(task, Task::Run(_)).then(|| self.scenarios(task).ok()).flatten();
        let scenario = scenarios.and_then(|all| <[Scenario; 1]>::try_from(all).ok());
        let rough = scenario.into_iter().flat_map(move |[scenario]| {
            let has_cases = scenario.sweep.len() + scenario.variants.len() > 0;
            let all = rough_samples(&scenario, if has_cases { workers } else { 1 });
            all.into_iter().map(move |samples| scenario.rough(samples))
        });
        rough.map_while(move |scenario| self.run_scenario(&scenario, progress).ok())
    }

    /// A scenario's first chart as a bare shape, from enough samples to show that.
    pub(crate) fn sketch(&self, input: Input, progress: &dyn Progress) -> Result<Option<String>> {
        let mut scenario = super::inputs::one(&*self.files, &input, &Default::default())?;
        scenario.charts.truncate(1);
        let samples = rough_samples(&scenario, 1).into_iter().take(2).next_back().unwrap_or(FEWEST);
        Ok(self.run_scenario(&scenario.rough(samples), progress)?.sketch())
    }

    pub(crate) fn examples(&self) -> Result<Vec<Example>> {
        let example = |(name, text, is_of_ledger)| {
            Ok(Example { name, text, scenario: starters::parse(text)?, is_of_ledger })
        };
        starters::finished().into_iter().map(example).collect()
    }

    fn run_scenario(&self, scenario: &Scenario, progress: &dyn Progress) -> Result<Report> {
        self.in_session(Hooks::new().progress(progress), |session| session.run_one(scenario))
    }
}

fn rough_samples(scenario: &Scenario, workers: u64) -> Vec<u64> {
    let full = scenario.samples.unwrap_or(FIRST_LOOK);
    let is_slow =
        games::definition_of(scenario).is_ok_and(|own| own.budget < BUDGET_OF_QUICK_MODELS);
    let first = if is_slow { FEWEST_IF_SLOW } else { FEWEST };
    // Without its claim, such a scenario would get the usual charts, which its report lacks.
    if (!scenario.table_claims.is_empty() && !scenario.has_views()) || full <= first {
        return Vec::new();
    }
    let saving = LEAST_SAVING.saturating_mul(workers);
    let is_worth_it =
        |samples: &u64| !scenario.setup.is_exact() && samples.saturating_mul(saving) <= full;
    std::iter::successors(Some(first), |last| Some(last * GROWTH).filter(is_worth_it)).collect()
}
