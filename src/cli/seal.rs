//! Knowing a file again as one that we wrote and nobody changed, with nothing added to it or beside it.
//!
//! The fraction of a second in its time of modification is set to a checksum of its bytes. Any
//! other file, or an edited one, has that fraction once in ten million. A copy may lose the seal,
//! and a disk with a coarse clock cannot hold it, so a file without one may still be ours.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use flate2::{Crc, CrcReader};

/// The finest step of a file's time on Windows.
const TICK_NANOSECONDS: u32 = 100;
const TICKS_IN_SECOND: u32 = 10_000_000;

/// It is never zero, which is the fraction of every file on a coarse disk.
fn nanoseconds(checksum: &Crc) -> u32 {
    (1 + checksum.sum() % (TICKS_IN_SECOND - 1)) * TICK_NANOSECONDS
}

/// Moves the file's time back by less than a second, since build tools object to one in the future.
pub(super) fn seal(file: &File, checksum: &Crc) -> io::Result<()> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_err(io::Error::other)?;
    let fraction = nanoseconds(checksum);
    let seconds = now.as_secs().saturating_sub(u64::from(fraction > now.subsec_nanos()));
    file.set_modified(UNIX_EPOCH + Duration::new(seconds, fraction))
}

pub fn is_sealed(path: &Path) -> bool {
    let check = || -> io::Result<bool> {
        let file = File::open(path)?;
        let time = file.metadata()?.modified()?.duration_since(UNIX_EPOCH);
        let mut reader = CrcReader::new(file);
        io::copy(&mut reader, &mut io::sink())?;
        Ok(time.is_ok_and(|time| time.subsec_nanos() == nanoseconds(reader.crc())))
    };
    check().unwrap_or(false)
}
