//! The variant that `compare` adds to a scenario.

use std::path::Path;

use super::context::Context;
use crate::base::error::{Error, Result};
use crate::base::names::first_free;
use crate::base::source::Text;
use crate::files::Files;
use crate::findings::BASE;
use crate::scenario::{Setting, Setup, Variant};

/// The variant with these mods and `KEY=VALUE` changes. With neither there is none, and the scenario
/// must have its own.
pub fn added_variant(
    context: Context,
    Setup { mods, dropped_mods, .. }: Setup,
    with: &[Text],
    name: Option<&str>,
) -> Result<Option<Variant>> {
    let scenario = context.scenario;
    let mut names: Vec<String> =
        mods.iter().map(|path| folder_name(&*context.loader.files, path)).collect();
    let mut changes = Setup { mods, dropped_mods, ..Setup::default() };
    for text in with {
        changes = changes.under(&context.change(Setting::parse(text)?)?);
        names.push(text.value.clone());
    }
    if names.is_empty() && scenario.variants.is_empty() {
        return Err(Error::new("there is nothing to compare the base with")
            .help("add --mod DIR or --with KEY=VALUE, or a [[variant]] to the scenario"));
    } else if names.is_empty() {
        return Ok(None);
    }
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    let wanted = name.map_or_else(|| names.join(" + "), str::to_owned);
    let is_free = |name: &str| {
        name != BASE
            && name != scenario.base_name
            && scenario.variants.iter().all(|other| *other.name != name)
    };
    let name = first_free(
        &wanted,
        |number| wanted.clone() + &" (added)".repeat(number as usize - 1),
        is_free,
    );
    Ok(Some(Variant { name: Text::argument(&name), changes }))
}

/// A path such as `.` has no name of its own, so it takes that of the folder which it leads to.
pub(super) fn folder_name(files: &dyn Files, path: &Path) -> String {
    let real = files.real_path(path).ok().filter(|_| path.file_name().is_none());
    let path = real.as_deref().unwrap_or(path);
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
