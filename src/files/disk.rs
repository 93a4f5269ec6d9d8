//! The computer's own files.

use std::fs::{File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{FileEntry, Files, steam};

/// The clocks that stamp files tick at least this often on Linux, macOS and Windows.
const FINE_TICK: Duration = Duration::from_millis(20);
/// A file system that keeps no fractions of a second may keep only even seconds, as FAT does.
const COARSE_TICK: Duration = Duration::from_secs(2).saturating_add(FINE_TICK);

/// The computer's own files, which an [`Engine`](crate::Engine) reads unless it is given others.
///
/// A file's version follows its size and its time of modification. On Unix it also follows the inode
/// and the change time, so an edit is noticed even if it restores the time of modification.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        let metadata = path.metadata().ok()?;
        if metadata.is_dir() {
            return Some(FileEntry::Folder);
        }
        let mut version = DefaultHasher::new();
        (metadata.modified().ok(), last_change(&metadata), inode(&metadata)).hash(&mut version);
        Some(FileEntry::File { size: metadata.len(), version: version.finish() })
    }

    /// Two edits within one tick of the clock leave the same times: git calls such a file racily clean.
    /// So a file that has just changed is not read until its tick is over. Each edit is then either
    /// among the bytes that are read, or gives the file another version.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = File::open(path)?;
        let changed = file.metadata().ok().and_then(|metadata| last_change(&metadata));
        if let Some(wait) = changed.and_then(|changed| rest_of_tick(changed, SystemTime::now())) {
            std::thread::sleep(wait);
        }
        Ok(Box::new(file))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
        steam::locate(app_id)
    }
}

/// How long an edit could still get the same time as the last one. A time in the future comes from
/// another computer's clock, whose ticks cannot be known.
fn rest_of_tick(changed: SystemTime, now: SystemTime) -> Option<Duration> {
    let has_fraction = changed.duration_since(UNIX_EPOCH).ok()?.subsec_nanos() > 0;
    let tick = if has_fraction { FINE_TICK } else { COARSE_TICK };
    tick.checked_sub(now.duration_since(changed).ok()?)
}

#[cfg(unix)]
fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let seconds = metadata.ctime().try_into().ok()?;
    UNIX_EPOCH.checked_add(Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<(u64, u64)> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_changed_within_the_tick_is_waited_for() {
        let at = |milliseconds| UNIX_EPOCH + Duration::from_millis(milliseconds);
        let wait = |changed, now| rest_of_tick(at(changed), at(now)).map(|wait| wait.as_millis());
        assert_eq!(wait(10_001, 10_006), Some(15));
        assert_eq!(wait(10_001, 10_500), None);
        assert_eq!(wait(10_000, 10_500), Some(1_520));
        assert_eq!(wait(10_000, 13_000), None);
        assert_eq!(wait(99_001, 10_000), None);
    }
}
