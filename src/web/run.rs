//! The call that does a task, and gives its findings with their drawing.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde_json::{Value, json};

use super::export::{self, Saved};
use super::link::{self, Site};
use super::{Given, Listener};
use crate::base::error::{Error, Result};
use crate::engine::Sharing;
use crate::files::Files;
use crate::render::Stage;
use crate::task::{Sample, Task};
use crate::{Engine, Hooks, Report, ReportFile};

/// The rows of `sample` go to the page in one piece.
const MOST_MEGABYTES_OF_ROWS: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    task: Task,
    saved: Option<Saved>,
    #[serde(default)]
    pub files: Vec<Given>,
    /// Where links lead. Without it there are none.
    site: Option<Site>,
    share: Option<Share>,
    /// That of the figures which a link's sender got.
    digest: Option<u32>,
}

/// The call's part in a task that several workers share. [`Sharing`] says how they do.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Share {
    /// The reply is `recorded`, unless the task has nothing to share. The first worker is 0.
    Record { worker: usize, workers: usize },
    /// All that the workers have recorded.
    Play(Vec<String>),
}

impl Run {
    /// `engine` reads `files`.
    pub fn answer(&self, engine: &Engine, files: &dyn Files, page: &dyn Listener) -> Result<Value> {
        if let Task::Sample(sample) = &self.task {
            return self.rows(engine, sample, page);
        }
        let workers_if_first = match self.share {
            None => Some(1),
            Some(Share::Record { worker: 0, workers }) => Some(workers.max(1) as u64),
            Some(_) => None,
        };
        if let Some(workers) = workers_if_first {
            for report in engine.rough_answers(&self.task, workers, page) {
                page.tell(json!({ "rough": report.to_article(Stage::Rough) }));
            }
        }
        let invite = || page.tell(json!({ "invite": true }));
        let sharing = self.share.as_ref().map(|share| match share {
            &Share::Record { worker, workers } => Sharing::recording(worker, workers, &invite),
            Share::Play(all) => {
                Sharing::playing(all.iter().filter_map(|own| BASE64_STANDARD.decode(own).ok()))
            }
        });
        let hooks = Hooks::new().progress(page).sharing(sharing.as_ref());
        let outcome = engine.run_with(&self.task, hooks);
        if let Some(recorded) = sharing.as_ref().and_then(Sharing::recorded) {
            return Ok(json!({ "recorded": BASE64_STANDARD.encode(recorded) }));
        }

        let mut report = outcome?;
        let link = self.link(engine, files, &report);
        if let Some(saved) = &self.saved {
            saved.note_in(&mut report);
        }
        if let Ok(Some(link)) = &link {
            report.note_link(link);
        }
        Ok(json!({
            "findings": serde_json::to_string(&report).expect("every map has names for keys"),
            "html": report.to_article(Stage::Final),
            "patch": report.patch().map(|(_, patch)| patch),
            "link": link.as_ref().ok(),
            "link_fault": link.as_ref().err(),
            "is_as_sent": self.digest.map(|sent| sent == link::digest(&report)),
        }))
    }

    fn link(&self, engine: &Engine, files: &dyn Files, report: &Report) -> Result<Option<String>> {
        let Some(site) = &self.site else { return Ok(None) };
        match engine.scenarios(&self.task)?.as_slice() {
            [only] => {
                let name = self.saved.as_ref().map_or_else(|| only.name(), Saved::stem);
                site.link(&name, files, &self.task, only, report)
            }
            _ => Ok(None),
        }
    }

    fn rows(&self, engine: &Engine, sample: &Sample, page: &dyn Listener) -> Result<Value> {
        let room = MOST_MEGABYTES_OF_ROWS << 20;
        let mut rows = Cursor::new(vec![0; room].into_boxed_slice());
        let outcome = engine.run_with(&self.task, Hooks::new().progress(page).rows(&mut rows));
        let length = rows.position() as usize;
        if length == room {
            let limit = MOST_MEGABYTES_OF_ROWS;
            return Err(Error::limit(format!("the samples are over the limit of {limit} MB"))
                .help("ask for fewer, or use `oddsmith sample` in a terminal"));
        }
        let name = format!("samples.{}", sample.format.extension());
        let file = ReportFile::new(name, &rows.get_ref()[..length]);
        outcome.map(|_| json!({ "file": export::encoded(&file) }))
    }
}
