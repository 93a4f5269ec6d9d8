//! `web`: starting the workbench, and showing it.

use std::path::Path;

use super::{Outcome, args, output};
use crate::base::error::Result;
use crate::files::folder::in_any_case;
use crate::files::{Disk, Files, read_text};
use crate::scenario::MOST_MEGABYTES;
use crate::task::{New, Task};
use crate::web::link::Site;
use crate::web::server::{Opening, Server, USUAL_PORT};
use crate::{Engine, TextOptions};

/// It ends only when it is interrupted.
pub fn serve(args: &args::Web, site: Option<Site>) -> Result<Outcome> {
    let path = args.scenario.as_deref().map(|path| in_any_case(&Disk, path));
    let opening = path.as_deref().map(opening).transpose()?;
    let folder = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let server = Server::bind(args.port, folder)?;
    output::print(&format!("{}\n", server.address()))?;
    if args.port.is_none() && server.port() != USUAL_PORT {
        output::warn(&format!(
            "Port {USUAL_PORT} is already in use, perhaps by another workbench, so this one has port {}. \
             Your browser keeps the work of each port apart.",
            server.port()
        ));
    }
    output::complain(
        "The workbench is at that address while this window stays open. Ctrl-C stops it.\n",
    );
    if !args.no_open && open::that_detached(server.address()).is_err() {
        output::warn("No browser could be started. Open that address yourself.");
    }
    server.serve(opening, site).map(|()| Outcome::Done)
}

/// A file's text, even if it has a fault, or else the starter or the finished scenario of that name.
fn opening(path: &Path) -> Result<Opening> {
    let files: &dyn Files = &Disk;
    // Windows hides extensions.
    let in_full = path.with_added_extension("toml");
    let file = if !files.exists(path) && files.is_file(&in_full) { &in_full } else { path };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".toml").unwrap_or(&name).to_owned();
    let text = if !files.exists(file) && path == Path::new(&name) {
        let starter = Engine::new().run(&Task::New(New { name: Some(name.clone()) }))?;
        starter.to_text(TextOptions::default())
    } else {
        read_text(files, file, MOST_MEGABYTES)?.text.clone()
    };
    Ok(Opening { name, text })
}
