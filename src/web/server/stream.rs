//! The reply to a call: a line of JSON for each step of the work, which ends when nobody listens.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::Progress;
use crate::base::error::Result;
use crate::web::{Listener, last_event, own_fault};

const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(150);

/// The work's end of the reply.
pub struct Job {
    lines: UnboundedSender<String>,
    stage: Arc<Stage>,
}

#[derive(Default)]
struct Stage {
    title: Mutex<String>,
    done: AtomicU64,
    total: AtomicU64,
}

/// Starts `work` on a thread of its own. The lines are any number of `progress` and `rough`, and then
/// one of `done` and `failed`.
pub fn of(work: impl FnOnce(&Job) -> Result<Value> + Send + 'static) -> Response {
    let (lines, received) = unbounded_channel();
    let stage = Arc::new(Stage::default());
    let job = Job { lines, stage: Arc::clone(&stage) };
    tokio::task::spawn_blocking(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&job)));
        job.tell(last_event(outcome.unwrap_or_else(|_| Err(own_fault()))));
    });
    let lines = futures_util::stream::unfold((received, stage), async |(mut received, stage)| {
        let next = tokio::time::timeout(TIME_BETWEEN_REPORTS, received.recv()).await;
        let line = next.unwrap_or_else(|_| Some(stage.as_line()))?;
        Some((Ok::<_, Infallible>(line), (received, stage)))
    });
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

impl Listener for Job {
    fn tell(&self, event: Value) {
        // A page that has gone has no use for it.
        let _ = self.lines.send(format!("{event}\n"));
    }
}

impl Progress for Job {
    fn aim(&self, title: &str, done: u64, total: u64) {
        title.clone_into(&mut self.stage.title.lock().unwrap_or_else(PoisonError::into_inner));
        self.stage.done.store(done, Ordering::Relaxed);
        self.stage.total.store(total, Ordering::Relaxed);
    }

    fn advance(&self, samples: u64) {
        self.stage.done.fetch_add(samples, Ordering::Relaxed);
    }

    /// The server drops the reply when its connection closes.
    fn is_cancelled(&self) -> bool {
        self.lines.is_closed()
    }
}

impl Stage {
    fn as_line(&self) -> String {
        let title = self.title.lock().unwrap_or_else(PoisonError::into_inner);
        let [done, total] = [&self.done, &self.total].map(|own| own.load(Ordering::Relaxed));
        format!("{}\n", json!({ "progress": { "title": *title, "done": done, "total": total } }))
    }
}
