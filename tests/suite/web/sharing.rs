//! A task that is split between workers, as the site splits it, gives the figures of one.

use serde_json::{Value, json};

use super::{Served, run};
use crate::support::Sandbox;

const WORKERS: usize = 3;
const SWEEP: &str = r#"model = "rimworld.meditation"
samples = 100000
request.lost_days = 0.2
sweep.hours = [4, 6, 8, 10]
variant = [{ name = "Short", request.target_level = 3 }]
measures.Days = "mean(days)"
chart = [{ of = "days", by = "hours" }]"#;

fn shared(call: &Value, share: Value) -> Value {
    let mut call = call.clone();
    call["share"] = share;
    call
}

fn recordings(served: &Served, call: &Value) -> Vec<Value> {
    let of = |worker| {
        let share = json!({ "record": { "worker": worker, "workers": WORKERS } });
        served.call(shared(call, share))["recorded"].take()
    };
    (0..WORKERS).map(of).collect()
}

#[test]
fn a_shared_sweep_gives_the_same_bytes_even_if_a_worker_fails() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &[]);
    let (call, reseeded) = (run(SWEEP), run(&format!("seed = 2\n{SWEEP}")));
    let mut recorded = recordings(&served, &call);
    let played = |call, all: &[Value]| served.findings(shared(call, json!({ "play": all })));
    let alone = served.findings(call.clone());
    assert_eq!(played(&call, &recorded), alone);

    // Under another seed the recorded figures come out, so none of them was sampled again.
    let results = |findings: &Value| findings["scenarios"][0]["results"].clone();
    assert_eq!(results(&played(&reseeded, &recorded)), results(&alone));
    assert_ne!(results(&served.findings(reseeded.clone())), results(&alone));

    recorded[1] = json!("AAAA/w==");
    assert_eq!(played(&call, &recorded[1..]), alone);
}

#[test]
fn claims_that_look_several_times_and_loops_whose_cap_is_raised_are_shared_too() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &[]);
    let call = run(r#"model = "custom"
        request.p = 0.5
        sweep.p = [0.5, 0.004]
        columns = { x = "normal(p, 1)", y = "normal(0, 1)" }
        repeat = { start = { won = false }, step = { won = "chance(p)" }, until = "won" }
        measures.Steps = "mean(steps)"
        claim = [{ measure = "P(y > 0 and x > -9)", is = "50.0%", at_every_point = true }]"#);
    let recorded = recordings(&served, &call);
    assert!(recorded.iter().all(Value::is_string));
    assert_eq!(served.findings(shared(&call, json!({ "play": recorded }))), served.findings(call));
}

#[test]
fn a_task_with_nothing_to_share_is_answered_at_once() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &[]);
    for text in ["", "exact = true\nsweep.turn = [0, 30]", "samples = 900\nsweep.turn = [0, 30]"] {
        let call = run(&format!("model = 'civ4.goody'\n{text}"));
        let first = shared(&call, json!({ "record": { "worker": 0, "workers": WORKERS } }));
        assert!(served.events("/call", &first).iter().all(|event| event.get("invite").is_none()));
        assert_eq!(served.findings(first), served.findings(call));
    }
}
