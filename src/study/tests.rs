//! Cancelling: a task must stop asking, and fail, as soon as it is told to stop.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Context, Plan, Purpose, sensitivity};
use crate::base::block::BLOCK;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::threads::Threads;
use crate::model::GameLoader;
use crate::sampler::Sampler;
use crate::scenario::Scenario;

/// Counts how often it is asked, and cancels at one of those times only.
#[derive(Default)]
struct Polls {
    count: AtomicU64,
    cancel_at: Option<u64>,
    aims: Mutex<Vec<(u64, u64)>>,
}

impl Progress for Polls {
    fn aim(&self, _title: &str, done: u64, total: u64) {
        self.aims.lock().unwrap().push((done, total));
    }

    fn is_cancelled(&self) -> bool {
        Some(self.count.fetch_add(1, Ordering::Relaxed)) == self.cancel_at
    }
}

type Study = fn(Context) -> Result<()>;

fn run(context: Context) -> Result<()> {
    Plan::new(context, Purpose::Check)?.run().map(drop)
}

fn perform(study: Study, toml: &str, polls: &Polls) -> Result<()> {
    let scenario = Scenario::from_toml(&format!("model = 'custom'\n{toml}")).unwrap();
    let sampler = Sampler::new(Threads::default(), polls);
    study(Context::new(&scenario, &GameLoader::default(), &sampler)?)
}

fn polls_of(study: Study, toml: &str) -> u64 {
    let polls = Polls::default();
    perform(study, toml, &polls).unwrap();
    polls.count.into_inner()
}

/// The answer is given once only, so a step that passed over it would let the study go on.
fn assert_stops_at(study: Study, toml: &str, cancel_at: u64) {
    let polls = Polls { cancel_at: Some(cancel_at), ..Polls::default() };
    let outcome = perform(study, toml, &polls);
    assert!(outcome.is_err_and(|error| error.is_cancelled()), "poll {cancel_at} was passed over");
    assert_eq!(polls.count.into_inner(), cancel_at + 1);
}

fn assert_stops_at_every_poll(study: Study, toml: &str) {
    (0..polls_of(study, toml)).for_each(|poll| assert_stops_at(study, toml, poll));
}

#[test]
fn sampling_asks_before_every_block() {
    let toml = |blocks| {
        format!("samples = {}\nmeasures.m = 'mean(x)'\ncolumns.x = 'int(1, 6)'", blocks * BLOCK)
    };
    assert_eq!(polls_of(run, &toml(11)) - polls_of(run, &toml(1)), 10);
    assert_stops_at_every_poll(run, &toml(3));
}

#[test]
fn an_enumeration_has_no_total_and_asks_within_one_large_draw() {
    let toml =
        |sides| format!("exact = true\nmeasures.m = 'P(x > 1)'\ncolumns.x = 'int(1, {sides})'");
    assert!(polls_of(run, &toml(100_000)) >= polls_of(run, &toml(2)) + 6);
    assert_stops_at_every_poll(run, &toml(20_000));

    let polls = Polls::default();
    perform(run, &toml(2), &polls).unwrap();
    assert_eq!(polls.aims.into_inner().unwrap(), [(0, 0)]);
}

#[test]
fn an_enumeration_asks_at_every_step_of_a_loop() {
    let toml = |steps| {
        format!(
            "exact = true\nmeasures.m = 'mean(x)'\n\
             repeat = {{ start.x = '0', step.x = 'x + 1', until = 'x >= {steps}' }}"
        )
    };
    assert!(polls_of(run, &toml(105)) >= polls_of(run, &toml(5)) + 100);
    assert_stops_at_every_poll(run, &toml(5));
}

#[test]
fn settling_a_claim_hands_a_cancellation_on() {
    let toml = "columns.x = 'int(1, 6)'\n[[claim]]\nmeasure = 'P(x * x == 7)'\nis = 'never'";
    let polls = Polls::default();
    perform(run, toml, &polls).unwrap();
    assert_eq!(polls.aims.into_inner().unwrap(), [(0, 1_000_000)]);
    // Beside the blocks, it asks when it compiles the case, tries it, and reads the result.
    let before_settling = 1_000_000_u64.div_ceil(BLOCK as u64) + 3;
    assert!(polls.count.into_inner() > before_settling);
    assert_stops_at(run, toml, before_settling);
}

#[test]
fn a_sweep_excuses_no_cancellation() {
    let toml = "samples = 10\nmeasures.m = 'mean(x)'\nrequest.n = 2\ncolumns.x = 'int(1, \
     n)'\nsweep.n = [2, 3]";
    assert_stops_at_every_poll(run, toml);
}

#[test]
fn sensitivity_takes_no_cancellation_for_a_refused_change() {
    let study: Study =
        |context| sensitivity(context, context.scenario.questions[0].clone(), &[], 1).map(drop);
    let toml = "samples = 10\nmeasures.m = 'mean(x)'\nrequest.n = 20\ncolumns.x = 'int(1, n)'";
    // The first trial is compiled and sampled after the 128 blocks of the base.
    (130..136).for_each(|poll| assert_stops_at(study, toml, poll));
}
