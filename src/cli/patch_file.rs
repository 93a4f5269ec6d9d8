//! The file that `tune --patch` writes, and when it may take the place of another.

use std::path::Path;

use flate2::Crc;

use super::write::write_bytes;
use crate::base::error::{Error, Result};
use crate::files::{Disk, read_text};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";
const NOTICE: &str =
    "<!-- Written by oddsmith tune. Once it is edited, only tune with force replaces it. -->\n";
/// What 0.1.0 put after the declaration. Its patches have no checksum.
const FIRST_NOTICE: &str =
    "<!-- Written by oddsmith tune, which replaces this file if it is given its name again. -->\n";
const MOST_MEGABYTES: u64 = 4;

pub struct PatchFile<'a> {
    pub path: &'a Path,
    pub is_forced: bool,
}

/// What is at the path, as far as it may be replaced.
enum Earlier {
    Nothing,
    Untouched {
        figure: String,
        patch: String,
    },
    /// It may have been edited, so it gives way only to the same patch.
    Unchecked {
        patch: String,
    },
}

impl PatchFile<'_> {
    /// Refuses what no patch may replace, so that this need not wait for a long search.
    pub fn check(&self) -> Result<()> {
        self.earlier().map(drop)
    }

    pub fn write(&self, figure: &str, patch: &str) -> Result<()> {
        // An XML comment cannot hold two hyphens in a row.
        let figure = figure.replace("--", "-_");
        match self.earlier()? {
            Earlier::Untouched { figure: other, .. } if other != figure => {
                return Err(self.refusal(&format!("is a patch for another figure, `{other}`")));
            }
            Earlier::Untouched { patch: old, .. } => {
                // The longest of an operation's paths is the field that it sets.
                let lost = xpaths(&old).filter(|old| xpaths(patch).all(|new| new != *old));
                if let Some(lost) = lost.max_by_key(|xpath| xpath.len()) {
                    return Err(self.refusal(&format!("also sets {lost}, unlike the new patch")));
                }
            }
            Earlier::Unchecked { patch: old } if old != patch => {
                return Err(self.refusal("differs from the new patch, and may have been edited"));
            }
            Earlier::Unchecked { .. } | Earlier::Nothing => {}
        }
        write_bytes(self.path, file_text(&figure, patch).as_bytes())
    }

    fn earlier(&self) -> Result<Earlier> {
        if self.path.is_dir() {
            return Err(Error::new(format!(
                "{} is in the way, and is a folder",
                self.path.display()
            ))
            .help("give --patch the name of a file"));
        }
        if self.is_forced || !self.path.exists() {
            return Ok(Earlier::Nothing);
        }
        let foreign = || self.refusal("is not a patch that oddsmith wrote, or has been edited");
        let source = read_text(&Disk, self.path, MOST_MEGABYTES).map_err(|_| foreign())?;
        // Git on Windows changes the line endings, which loses nobody's work.
        let text = source.text.replace("\r\n", "\n");
        if text.is_empty() {
            return Ok(Earlier::Nothing);
        }
        let (head, patch) = text.split_at(text.find("<Patch>").ok_or_else(foreign)?);
        if head.strip_prefix(DECLARATION) == Some(FIRST_NOTICE) {
            return Ok(Earlier::Unchecked { patch: patch.to_owned() });
        }
        match between(head, "figure=\"", "\"").next() {
            Some(figure) if text == file_text(figure, patch) => {
                Ok(Earlier::Untouched { figure: figure.to_owned(), patch: patch.to_owned() })
            }
            _ => Err(foreign()),
        }
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(format!("{} is in the way, and {why}", self.path.display()))
            .help("give --patch the name of a new file, or add --force to replace this one")
    }
}

fn file_text(figure: &str, patch: &str) -> String {
    let mut checksum = Crc::new();
    checksum.update(figure.as_bytes());
    checksum.update(patch.as_bytes());
    let stamp = format!("<!-- figure=\"{figure}\" crc32=\"{:08x}\" -->\n", checksum.sum());
    format!("{DECLARATION}{NOTICE}{stamp}{patch}")
}

fn xpaths(patch: &str) -> impl Iterator<Item = &str> {
    between(patch, "<xpath>", "</xpath>")
}

fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}
