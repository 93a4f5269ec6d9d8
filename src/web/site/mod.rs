//! The workbench's host in a browser: the engine as WebAssembly, in a worker.
//!
//! It answers one request at a time. To stop one, the page ends the worker.

mod picked;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Listener, Workbench, folders};
use crate::base::error::{Error, Result};
use crate::{Memory, Progress};
use picked::Picked;
use worker::{Message, send};

/// It lasts as long as its worker, and keeps the games that it has loaded.
static WORKBENCH: LazyLock<Workbench> = LazyLock::new(|| {
    // A panic ends the module, so its last words must go out first.
    std::panic::set_hook(Box::new(|panic| {
        let error = super::own_fault().help(panic.to_string());
        Page.tell(json!({ "failed": error, "is_fatal": true }));
    }));
    Workbench::new(Memory::new(), Arc::new(Picked))
});

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Call(Call),
    /// The folders in a folder.
    Browse(PathBuf),
    /// The mods inside an install.
    Mods {
        game: String,
        install: PathBuf,
    },
}

fn answer() {
    let outcome = outcome(&WORKBENCH, &send(&Message::Request {}));
    Page.tell(super::last_event(outcome));
}

fn outcome(workbench: &Workbench, request: &[u8]) -> Result<Value> {
    let request = serde_json::from_slice(request)
        .map_err(|cause| Error::new(format!("this is not a call: {cause}")))?;
    match request {
        Request::Call(call) => workbench.answer(call, &Page),
        Request::Browse(path) => Ok(json!(folders::browse(&Picked, &path)?)),
        Request::Mods { game, install } => Ok(json!(folders::mods(&Picked, &game, &install)?)),
    }
}

struct Page;

impl Listener for Page {
    fn tell(&self, event: Value) {
        send(&Message::Event(&event));
    }
}

impl Progress for Page {
    fn aim(&self, title: &str, done: u64, total: u64) {
        self.tell(json!({ "progress": { "title": title, "done": done, "total": total } }));
    }

    fn advance(&self, samples: u64) {
        self.tell(json!({ "advance": samples }));
    }
}
