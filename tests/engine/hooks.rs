//! Following a task, cancelling it, and sharing an engine between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use oddsmith::task::{Ask, Check, Input, Task};
use oddsmith::{Engine, ErrorKind, Hooks, Progress};

use crate::support::{STUDIES, engine, json, task};

#[derive(Default)]
struct Counter {
    total: AtomicU64,
    samples: AtomicU64,
    polls: AtomicU64,
    /// The one poll that is answered with yes. A task must not forget it.
    cancel_at: Option<u64>,
}

impl Progress for Counter {
    fn aim(&self, _title: &str, _done: u64, total: u64) {
        self.total.store(total, Relaxed);
    }

    fn advance(&self, samples: u64) {
        self.samples.fetch_add(samples, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        Some(self.polls.fetch_add(1, Relaxed)) == self.cancel_at
    }
}

fn huts(samples: u64) -> Task {
    let mut ask = Ask::new(Input::model("civ4.goody"), ["mean(gold)"]);
    ask.options.samples = Some(samples);
    Task::Ask(ask)
}

#[test]
fn progress_adds_up_to_the_samples() {
    let counter = Counter::default();
    Engine::new().run_with(&huts(200_001), Hooks::new().progress(&counter)).unwrap();
    assert_eq!([counter.total.into_inner(), counter.samples.into_inner()], [200_001; 2]);
}

#[test]
fn a_task_that_is_cancelled_at_any_point_gives_no_report() {
    let engine = engine();
    for study in STUDIES {
        let whole = Counter::default();
        let report = engine.run_with(&task(study), Hooks::new().progress(&whole)).unwrap();
        let polls = whole.polls.into_inner();
        for poll in [0, polls / 3, polls / 2] {
            let counter = Counter { cancel_at: Some(poll), ..Counter::default() };
            let outcome = engine.run_with(&task(study), Hooks::new().progress(&counter));
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled, "{study}");
        }
        assert_eq!(engine.run(&task(study)).unwrap().to_json(), report.to_json());
    }
}

#[test]
fn an_enumeration_can_be_cancelled() {
    let scenario = "
        model = 'custom'
        exact = true
        [repeat]
        start = { a = 0, b = 0, turn = 0 }
        step = { a = 'a + int(0, 3)', b = 'b + int(0, 3)', turn = 'turn + 1' }
        until = 'turn == 150'";
    let task = Task::Ask(Ask::new(Input::text(scenario), ["P(a > b)"]));
    // Outside the enumeration, so short a task is polled only a few times.
    let counter = Counter { cancel_at: Some(20), ..Counter::default() };
    let error = Engine::new().run_with(&task, Hooks::new().progress(&counter)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn each_scenario_is_handed_over_as_it_is_done() {
    let mut titles = Vec::new();
    let hooks = Hooks::new().each_scenario(|part| {
        titles.push(json(part)["scenarios"][0]["title"].take());
        part.note_written([format!("{}.txt", titles.len())]);
        Ok(())
    });
    let report = json(&engine().run_with(&task(STUDIES[1]), hooks).unwrap());
    assert_eq!(titles, ["Richer huts", "Rolling to ten"]);
    assert_eq!(report["scenarios"][1]["files"][0], "2.txt");
}

#[test]
fn rows_that_are_streamed_are_those_of_the_file() {
    let sample = task(STUDIES[12]);
    let mut streamed = Vec::new();
    let report = engine().run_with(&sample, Hooks::new().rows(&mut streamed)).unwrap();
    assert!(report.files().iter().all(|file| file.name != "samples.csv"));
    assert_eq!(engine().run(&sample).unwrap().files()[0].bytes, streamed);
}

/// If the short task waited for the endless one, this would never end.
#[test]
fn a_short_task_does_not_wait_for_a_long_one() {
    struct Endless {
        started: mpsc::Sender<()>,
        is_over: AtomicBool,
    }

    impl Progress for Endless {
        fn advance(&self, _samples: u64) {
            self.started.send(()).unwrap();
        }

        fn is_cancelled(&self) -> bool {
            self.is_over.load(Relaxed)
        }
    }

    let engine = Engine::new().with_threads(2);
    let alone = engine.run(&huts(10_000)).unwrap().to_json();
    let (started, has_started) = mpsc::channel();
    let endless = Endless { started, is_over: AtomicBool::new(false) };
    thread::scope(|scope| {
        let long = scope
            .spawn(|| engine.run_with(&huts(1_000_000_000_000), Hooks::new().progress(&endless)));
        has_started.recv().unwrap();
        let beside = engine.run(&huts(10_000));
        endless.is_over.store(true, Relaxed);
        assert_eq!(beside.unwrap().to_json(), alone);
        assert_eq!(long.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    });
}

/// Each case that is compiled polls once, so few polls mean that its thousand values were not tried.
#[test]
fn a_sweep_of_an_unused_key_is_refused_at_once() {
    let scenario = "model = 'rimworld.pawn'\nsweep.'request.custom_xenotypes' = 'all'";
    let task = Task::Check(Check::new([Input::text(scenario)]));
    let counter = Counter::default();
    let error = Engine::new().run_with(&task, Hooks::new().progress(&counter)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnusedKey);
    assert!(counter.polls.into_inner() < 10);
}
