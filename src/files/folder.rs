//! Finding files as Windows would, without regard to case, and in a repeatable order.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::{FileEntry, Files};
use crate::base::error::{Error, Result};

/// The entry at `relative`, whose parts are joined by slashes, if there is one.
pub fn find(files: &dyn Files, folder: &Path, relative: &str) -> Option<PathBuf> {
    let step = |folder: PathBuf, name: &str| {
        let exact = folder.join(name);
        let exists = files.exists(&exact);
        // These systems open a file in any case, and a report is to spell it as its folder does.
        if exists && !cfg!(any(windows, target_os = "macos")) {
            return Some(exact);
        }
        let (all, lower) = (entries(files, &folder).unwrap_or_default(), name.to_lowercase());
        let spelt = all.iter().find(|entry| file_name(entry) == name);
        let listed =
            spelt.or_else(|| all.iter().find(|entry| file_name(entry).to_lowercase() == lower));
        listed.cloned().or(exists.then_some(exact))
    };
    relative.split(['/', '\\']).filter(|name| !name.is_empty()).try_fold(folder.to_path_buf(), step)
}

/// Finds a path as it was written on Windows, with any case and either slash.
/// If there is no such thing, the path stays as it is.
pub fn in_any_case(files: &dyn Files, path: &Path) -> PathBuf {
    let search = || {
        let is_known = |folder: &&Path| folder.as_os_str().is_empty() || files.exists(folder);
        let known = path.ancestors().find(is_known)?;
        let rest = path.strip_prefix(known).ok()?.to_str()?;
        if known.as_os_str().is_empty() {
            Some(find(files, Path::new("."), rest)?.strip_prefix(".").ok()?.to_path_buf())
        } else {
            find(files, known, rest)
        }
    };
    let found = if files.exists(path) { None } else { search() };
    found.unwrap_or_else(|| path.to_path_buf())
}

pub fn require_folder(files: &dyn Files, folder: &Path, what: &str) -> Result<()> {
    let shown = folder.display();
    match files.entry(folder) {
        Some(FileEntry::Folder) => Ok(()),
        Some(_) => Err(Error::new(format!("the {what} {shown} is a file, not a folder"))),
        None => Err(match files.list(folder) {
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
                Error::file("read", folder, &cause)
            }
            _ => Error::new(format!("the {what} folder {shown} does not exist")),
        }),
    }
}

/// What a folder holds, sorted by name, since file systems differ in the order that they give.
pub fn entries(files: &dyn Files, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files.list(folder).map_err(|cause| Error::file("read", folder, &cause))?;
    paths.sort_by_cached_key(|path| (file_name(path).to_lowercase(), path.clone()));
    Ok(paths)
}

/// Every file with this extension in a folder and below it, sorted by path.
pub fn files_below(files: &dyn Files, folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut walk = Walk { files, extension, above: Vec::new(), found: Vec::new() };
    walk.enter(folder)?;
    Ok(walk.found)
}

/// The same files with their versions, or the path alone if it is no folder. Any edit changes them.
#[cfg(feature = "workbench")]
pub fn stamps(
    files: &dyn Files,
    path: &Path,
    extension: &str,
) -> Vec<(Option<FileEntry>, PathBuf)> {
    let path = in_any_case(files, path);
    let paths = files_below(files, &path, extension).unwrap_or_else(|_| vec![path]);
    paths.into_iter().map(|path| (files.entry(&path), path)).collect()
}

struct Walk<'a> {
    files: &'a dyn Files,
    extension: &'a str,
    /// The real paths of the folders that lead to the present one.
    above: Vec<PathBuf>,
    found: Vec<PathBuf>,
}

impl Walk<'_> {
    fn enter(&mut self, folder: &Path) -> Result<()> {
        let real =
            self.files.real_path(folder).map_err(|cause| Error::file("read", folder, &cause))?;
        if self.above.contains(&real) {
            let folder = folder.display();
            return Err(Error::new(format!("{folder} links back to a folder that holds it")));
        }
        self.above.push(real);
        // Names that start with a dot belong to editors, to version control or to macOS.
        let is_visible = |path: &PathBuf| !file_name(path).starts_with('.');
        for path in entries(self.files, folder)?.into_iter().filter(is_visible) {
            if self.files.is_folder(&path) {
                self.enter(&path)?;
            } else if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(self.extension)) {
                self.found.push(path);
            }
        }
        self.above.pop();
        Ok(())
    }
}

/// A path from Windows may have backslashes, which separate its parts on no other system.
pub fn file_name(path: &Path) -> String {
    let last = path.file_name().unwrap_or_default().to_string_lossy();
    last.rsplit('\\').find(|part| !part.is_empty()).unwrap_or_default().to_owned()
}

/// The path without `.`, and with each `..` taken back where it can be.
pub fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::ParentDir if plain.has_root() => {}
            _ => plain.push(part),
        }
    }
    plain
}

/// A path as a report gives it: the same wherever the game is installed.
pub fn relative_name(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).join("/")
}
