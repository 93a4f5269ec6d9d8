//! Writing files and folders, so that a failure leaves the earlier ones whole.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::CrcWriter;
use serde_json::Value;

use super::drafts::{Draft, uninterrupted};
use super::seal::seal;
use crate::ReportFile;
use crate::base::error::{Error, Result};
use crate::findings::names::is_safe_file_stem;

const DRAFT: &str = "draft";

/// The names of the files that writing would change or add. Line endings do not count.
pub fn stale(folder: &Path, files: &[ReportFile]) -> Vec<String> {
    let plain =
        |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<u8>>();
    let is_current = |file: &ReportFile| {
        fs::read(folder.join(&file.name)).is_ok_and(|old| plain(&old) == plain(&file.bytes))
    };
    files.iter().filter(|file| !is_current(file)).map(|file| file.name.clone()).collect()
}

/// Writes every file beside its place, and only then moves them in. Files of the earlier report that
/// this one lacks are removed, and no other file is touched. The last file is the one that lists them all.
pub fn write_folder(folder: &Path, files: &[ReportFile]) -> Result<()> {
    let earlier = files
        .last()
        .map(|manifest| earlier_files(&folder.join(&manifest.name)))
        .unwrap_or_default();
    let is_foreign = |file: &&ReportFile| {
        let path = folder.join(&file.name);
        path.is_dir()
            || (path.exists() && !earlier.iter().any(|ours| ours.eq_ignore_ascii_case(&file.name)))
    };
    if let Some(file) = files.iter().find(is_foreign) {
        let path = folder.join(&file.name);
        return Err(Error::new(format!(
            "{} is in the way, and is not part of an earlier report",
            path.display()
        ))
        .help("move it, or choose another folder with --out"));
    }

    let unwritten = |cause: std::io::Error| Error::file("write to", folder, &cause);
    fs::create_dir_all(folder).map_err(unwritten)?;
    let staging = Draft::new(folder).map_err(unwritten)?;
    let _uninterrupted = uninterrupted();
    for (index, ReportFile { name, bytes }) in files.iter().enumerate() {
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
    for stale in earlier.iter().filter(|old| files.iter().all(|file| file.name != **old)) {
        // One that is gone already, or locked, does the new report no harm.
        let _ = fs::remove_file(folder.join(stale));
    }
    for (index, file) in files.iter().enumerate() {
        fs::rename(staging.path().join(index.to_string()), folder.join(&file.name))
            .map_err(unwritten)?;
    }
    Ok(())
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_whole(path, |out| {
        out.write_all(bytes).map_err(|cause| Error::file("write", path, &cause))
    })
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
            && name.rsplit_once('.').is_some_and(|(stem, _)| is_safe_file_stem(stem))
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
/// that [`is_sealed`](super::seal::is_sealed) knows it until it is edited.
pub fn write_whole<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let unwritten = |cause: std::io::Error| Error::file("write", path, &cause);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .map_or_else(|| PathBuf::from("."), Path::to_path_buf);
    fs::create_dir_all(&folder).map_err(unwritten)?;
    let staging = Draft::new(&folder).map_err(unwritten)?;
    let mut out = BufWriter::new(CrcWriter::new(staging.create(DRAFT).map_err(unwritten)?));
    let made = write(&mut out)?;
    out.flush().map_err(unwritten)?;
    // A disk that refuses the seal has the whole file all the same.
    let _ = seal(out.get_ref().get_ref(), out.get_ref().crc());
    drop(out);
    let _uninterrupted = uninterrupted();
    fs::rename(staging.path().join(DRAFT), path).map_err(unwritten)?;
    Ok(made)
}
