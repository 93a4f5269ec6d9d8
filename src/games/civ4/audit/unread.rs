//! The parts of a mod that no model reads, and the checks that were not made.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::number::count;
use crate::files::{Files, folder};
use crate::games::civ4::code::{KMOD_FILE, Lineage};
use crate::games::civ4::faults::briefly;
use crate::games::civ4::install::Install;
use crate::model::Mod;

pub fn parts(
    files: &dyn Files,
    root: &Path,
    about: &Mod,
    install: &Install,
) -> Result<Vec<String>> {
    let below = |holder: &str, extension: &str| match folder::find(files, root, holder) {
        Some(found) => folder::files_below(files, &found, extension),
        None => Ok(Vec::new()),
    };
    let is_unread = |path: &PathBuf| {
        let name = format!("{}/{}", about.name, folder::relative_name(path, root));
        let is_broken = install.problems.iter().any(|problem| problem.file.as_ref() == Some(&name));
        let is_schema = folder::file_name(path).to_lowercase().contains("schema");
        !(install.loaded.data.files.contains(&name) || is_broken || is_schema)
    };
    let xml = [below("Assets/XML", "xml")?, below("Assets/Modules", "xml")?].concat();
    let unread =
        xml.into_iter().filter(is_unread).map(|path| folder::file_name(&path)).collect_vec();

    let mut parts = Vec::new();
    if !unread.is_empty() {
        let (files, names) = (files_of(unread.len(), "other XML"), briefly(unread.iter().unique()));
        parts.push(format!("No model reads its {files}: {names}."));
    }
    if let scripts @ 1.. = below("Assets/Python", "py")?.len() {
        let files = files_of(scripts, "Python");
        parts
            .push(format!("Its code is not read: it has {files}, and Python can take over a hut."));
    }
    parts.extend(dll(about, install));
    Ok(parts)
}

fn files_of(number: usize, kind: &str) -> String {
    format!("{} {kind} file{}", count(number as u64), if number == 1 { "" } else { "s" })
}

fn dll(about: &Mod, install: &Install) -> Option<String> {
    let code = &install.code;
    let sign = match code.lineage(install.figures()) {
        _ if about.has_code => "It has a DLL, or the source of one".to_owned(),
        Lineage::Caveman2Cosmos => {
            "Its goodies have Caveman2Cosmos's tags, which need a DLL".to_owned()
        }
        _ if !code.unapplied_tags.is_empty() => {
            format!("Its goodies have {}, which only a DLL can read", briefly(&code.unapplied_tags))
        }
        Lineage::KMod | Lineage::AdvCiv => {
            format!("It has {KMOD_FILE}, a sign of a DLL like K-Mod's")
        }
        Lineage::Game => return None,
    };
    Some(format!(
        "{sign}. That code is not read, and may change the rules of huts, research and animals."
    ))
}

pub fn checks(install: &Install) -> Vec<String> {
    let figures = install.figures();
    let mut checks = Vec::new();
    if !install.code.unapplied_tags.is_empty() {
        let tags = briefly(&install.code.unapplied_tags);
        checks
            .push(format!("Huts were run without {tags}, so their odds may not be those in play."));
    }
    let classes = figures
        .goodies
        .values()
        .filter_map(|goody| figures.unit_classes.get(goody.unit_class.name()));
    let units = classes.map(|class| &class.default_unit).filter(|unit| unit.is_some());
    let missing =
        units.map(|unit| unit.name().to_owned()).filter(|unit| !figures.units.contains_key(unit));
    let missing = missing.unique().collect_vec();
    if !missing.is_empty() {
        checks.push(format!(
            "Huts give {}, which the unit files that were read do not define. A gift's record matters \
             before turn 20, in multiplayer and in a One City Challenge.",
            briefly(&missing)
        ));
    }
    checks
        .push("Only the fields that bear on huts, research and animals were compared.".to_owned());
    checks.push(
        "Files were not checked against their schemas. Only goodies were checked for unknown tags, and \
         only lists of goodies, goodies' unit classes and prerequisites for unknown names."
            .to_owned(),
    );
    checks
}
