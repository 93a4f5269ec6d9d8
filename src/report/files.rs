//! Writing a report's folder, so that a failure leaves the earlier report whole.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::CrcWriter;
use rayon::prelude::*;
use serde_json::Value;

use super::chart::{self, Picture};
use super::drafts::{Draft, uninterrupted};
use super::seal::seal;
use super::{Findings, Report, html, sheets};
use crate::error::{Error, Result};

const MANIFEST: &str = "report.json";
const DRAFT: &str = "draft";

/// A report's files, in memory.
pub struct Folder {
    /// The last lists them all, so that the next run knows what it may replace.
    files: Vec<(String, Vec<u8>)>,
}

impl Folder {
    /// Draws the charts, and lists every file in `findings`.
    pub fn new(findings: &mut Findings) -> Self {
        let scenes = chart::all(findings);
        let pictures: Vec<(String, Picture)> =
            scenes.into_par_iter().map(|(name, scene)| (name, scene.paint())).collect();

        let mut files =
            vec![("index.html".to_owned(), html::page(findings, &pictures).into_bytes())];
        for (name, Picture { png, svg }) in pictures {
            files.extend([(format!("{name}.png"), png), (format!("{name}.svg"), svg.into_bytes())]);
        }
        files.extend(sheets::all(findings));
        findings.files =
            files.iter().map(|(name, _)| name.clone()).chain([MANIFEST.to_owned()]).collect();
        files.push((
            MANIFEST.to_owned(),
            Report::new(vec![findings.clone()]).to_json().into_bytes(),
        ));
        Self { files }
    }

    pub(super) fn of_files(files: Vec<(String, Vec<u8>)>) -> Self {
        Self { files }
    }

    /// The files that writing would change or add. Line endings do not count.
    pub fn stale(&self, folder: &Path) -> Vec<String> {
        let plain =
            |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<u8>>();
        let differs = |(name, bytes): &&(String, Vec<u8>)| {
            !fs::read(folder.join(name)).is_ok_and(|old| plain(&old) == plain(bytes))
        };
        self.files.iter().filter(differs).map(|(name, _)| name.clone()).collect()
    }

    /// Writes every file beside its place, and only then moves them in. Files of the earlier
    /// report that this one lacks are removed. No other file is touched.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let earlier = earlier_files(&folder.join(&self.files[self.files.len() - 1].0));
        let is_foreign = |name: &&String| {
            let path = folder.join(name);
            path.is_dir()
                || (path.exists() && !earlier.iter().any(|ours| ours.eq_ignore_ascii_case(name)))
        };
        if let Some(name) = self.files.iter().map(|(name, _)| name).find(is_foreign) {
            return Err(Error::new(format!(
                "{} is in the way, and is not part of an earlier report",
                folder.join(name).display()
            ))
            .help("move it, or choose another folder with --out"));
        }

        let unwritten = |cause: std::io::Error| Error::file("write to", folder, &cause);
        fs::create_dir_all(folder).map_err(unwritten)?;
        let staging = Draft::new(folder).map_err(unwritten)?;
        let _uninterrupted = uninterrupted();
        for (index, (name, bytes)) in self.files.iter().enumerate() {
            fs::write(staging.path().join(index.to_string()), bytes).map_err(unwritten)?;
            // On Windows a file that is open in a spreadsheet cannot be replaced. Find that out first.
            let target = folder.join(name);
            target.parent().map(fs::create_dir_all).transpose().map_err(unwritten)?;
            if target.exists() {
                fs::OpenOptions::new().append(true).open(&target).map_err(|cause| {
                    Error::file("replace", &target, &cause)
                        .help("close it if it is open in another program")
                })?;
            }
        }
        for stale in earlier.iter().filter(|old| self.files.iter().all(|(name, _)| name != *old)) {
            // One that is gone already, or locked, does the new report no harm.
            let _ = fs::remove_file(folder.join(stale));
        }
        self.files.iter().enumerate().try_for_each(|(index, (name, _))| {
            fs::rename(staging.path().join(index.to_string()), folder.join(name)).map_err(unwritten)
        })
    }
}

/// The plain file names that a report's or a ledger's JSON lists.
fn earlier_files(manifest: &Path) -> Vec<String> {
    let manifest: Value = fs::read(manifest)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let list = manifest.get("files").unwrap_or(&manifest["scenarios"][0]["files"]);
    let is_plain = |name: &&str| {
        let name = name.strip_prefix("charts/").unwrap_or(name);
        !name.contains(['/', '\\'])
            && name.rsplit_once('.').is_some_and(|(stem, _)| super::is_safe_file_stem(stem))
    };
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .filter(is_plain)
        .map(str::to_owned)
        .collect()
}

/// Writes a file under another name, and gives it its own once it is complete. It is sealed, so
/// that [`is_sealed`](super::is_sealed) knows it until it is edited.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let unwritten = |cause: std::io::Error| Error::file("write", path, &cause);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .map_or_else(|| PathBuf::from("."), Path::to_path_buf);
    fs::create_dir_all(&folder).map_err(unwritten)?;
    let staging = Draft::new(&folder).map_err(unwritten)?;
    let mut out = BufWriter::new(CrcWriter::new(staging.create(DRAFT).map_err(unwritten)?));
    write(&mut out)?;
    out.flush().map_err(unwritten)?;
    // A disk that refuses the seal has the whole file all the same.
    let _ = seal(out.get_ref().get_ref(), out.get_ref().crc());
    drop(out);
    let _uninterrupted = uninterrupted();
    fs::rename(staging.path().join(DRAFT), path).map_err(unwritten)
}
