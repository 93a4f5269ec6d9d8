//! Finding files as Windows would, without regard to case, and in a repeatable order.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// The entry at `relative`, whose parts are joined by slashes, if there is one.
pub fn find(folder: &Path, relative: &str) -> Option<PathBuf> {
    let step = |folder: PathBuf, name: &str| {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let name = name.to_lowercase();
        entries(&folder).ok()?.into_iter().find(|entry| file_name(entry).to_lowercase() == name)
    };
    relative.split(['/', '\\']).filter(|name| !name.is_empty()).try_fold(folder.to_path_buf(), step)
}

/// A path as it was written on Windows, with any case and either slash. If there is no such thing, it stays as it is.
pub fn in_any_case(path: &Path) -> PathBuf {
    let known = path.ancestors().find(|known| known.as_os_str().is_empty() || known.exists());
    let found = known.and_then(|known| {
        let rest = path.strip_prefix(known).ok()?.to_str()?;
        match known.as_os_str().is_empty() {
            true => Some(find(Path::new("."), rest)?.strip_prefix(".").ok()?.to_path_buf()),
            false => find(known, rest),
        }
    });
    found.filter(|_| !path.exists()).unwrap_or_else(|| path.to_path_buf())
}

pub fn require_folder(folder: &Path, what: &str) -> Result<()> {
    match folder.is_dir() {
        true => Ok(()),
        false if folder.exists() => {
            Err(Error::new(format!("the {what} {} is a file, not a folder", folder.display())))
        }
        false => Err(Error::new(format!("the {what} folder {} does not exist", folder.display()))),
    }
}

/// What a folder holds, sorted by name, since file systems differ in the order that they give.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::file("read", folder, &cause))?;
    paths.sort_by_cached_key(|path| (file_name(path).to_lowercase(), path.clone()));
    Ok(paths)
}

/// Every file with this extension in a folder and below it, sorted by path.
pub fn files_below(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    fn walk(
        folder: &Path,
        extension: &str,
        above: &mut Vec<PathBuf>,
        found: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let real = folder.canonicalize().map_err(|cause| Error::file("read", folder, &cause))?;
        if above.contains(&real) {
            return Err(Error::new(format!(
                "{} links back to a folder that holds it",
                folder.display()
            )));
        }
        above.push(real);
        // Names that start with a dot are the leavings of editors, of version control and of macOS.
        for path in entries(folder)?.into_iter().filter(|path| !file_name(path).starts_with('.')) {
            if path.is_dir() {
                walk(&path, extension, above, found)?;
            } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
                found.push(path);
            }
        }
        above.pop();
        Ok(())
    }
    let mut found = Vec::new();
    walk(folder, extension, &mut Vec::new(), &mut found)?;
    Ok(found)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path as a report gives it: the same wherever the game is installed.
pub fn relative_name(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
