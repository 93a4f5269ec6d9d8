//! The names by which the JSON refers to a result's files. They are safe on every system and on a wiki.

use std::collections::{HashMap, HashSet};

use super::{Fit, Measured};
use crate::base::names::first_free;

const LONGEST_SLUG: usize = 48;
/// The name of the table of all the answers.
pub const RESULTS: &str = "results";
/// Added to a distribution's name for its table with the groups side by side.
pub const PIVOT: &str = "-side-by-side";

pub fn is_safe_file_stem(stem: &str) -> bool {
    // Windows keeps these for devices, whatever the extension.
    let lower = stem.to_lowercase();
    let is_port = lower.len() == 4
        && ["com", "lpt"].contains(&lower.trim_end_matches(|c: char| c.is_ascii_digit()));
    !is_port
        && !["con", "prn", "aux", "nul"].contains(&lower.as_str())
        && (1..=80).contains(&stem.chars().count())
        && stem.trim() == stem
        && stem.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
}

/// A name made of as many whole words of the text as fit.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase().replace('\'', "");
    let mut slug = String::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if slug.len() + word.len() > LONGEST_SLUG {
            break;
        }
        slug.extend([word, "-"]);
    }
    slug.trim_end_matches('-').to_owned()
}

/// The names that are in use. Case does not tell two apart, as on Windows.
#[derive(Default)]
pub struct FileNames(HashSet<String>);

impl FileNames {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|name| name.to_lowercase()).collect())
    }

    /// Takes `wanted`, with a number if it is in use, and `otherwise` if it is not safe.
    pub fn take(&mut self, wanted: &str, otherwise: &str) -> String {
        let wanted = if is_safe_file_stem(wanted) { wanted } else { otherwise };
        let take = |name: &str| {
            let name = name.to_lowercase();
            !name.ends_with(PIVOT) && self.0.insert(name)
        };
        first_free(wanted, |number| format!("{wanted}-{number}"), take)
    }
}

/// Gives everything that has files a name of its own.
pub fn name_measured(measured: &mut Measured) {
    let titles: Vec<String> = measured.plots.iter().map(|plot| measured.title_of(plot)).collect();
    let mut files: Vec<(&mut String, String)> = Vec::new();
    for shown in &mut measured.distributions {
        let by = shown.by.as_ref().map(|by| format!("by {by}")).unwrap_or_default();
        let form =
            if shown.chart.is_some_and(|style| style.cumulative) { "cumulative" } else { "" };
        files.push((&mut shown.file, format!("{} {by} {form}", shown.of)));
    }
    files.extend(measured.plots.iter_mut().map(|plot| &mut plot.file).zip(titles));
    for comparison in &mut measured.comparisons {
        files.push((&mut comparison.file, format!("changes {}", comparison.variant)));
    }
    for table in &mut measured.tables {
        files.push((&mut table.file, format!("table {}", table.title)));
    }
    for table in &mut measured.checked_tables {
        let stem = std::mem::take(&mut table.file);
        if is_safe_file_stem(&stem) {
            table.file.clone_from(&stem);
        }
        files.push((&mut table.file, stem));
    }
    // A claim along the sweep has one chart, and a table's cell has none.
    let claims =
        measured.answers.iter_mut().filter_map(|answer| Some((&answer.at, answer.claim.as_mut()?)));
    for (at, claim) in claims {
        if claim.cell.is_none() && (at.is_none() || !claim.points.is_empty()) {
            files.push((&mut claim.file, format!("claim {}", claim.says)));
        }
    }
    name_each(files);
    let claims = measured.answers.iter_mut().filter_map(|answer| answer.claim.as_mut());
    let (named, others): (Vec<_>, Vec<_>) = claims.partition(|claim| !claim.file.is_empty());
    let charts: HashMap<usize, &String> =
        named.iter().map(|claim| (claim.number, &claim.file)).collect();
    for claim in others {
        claim.file = charts.get(&claim.number).map_or_else(String::new, |file| (*file).clone());
    }
}

pub fn name_fits(fits: &mut [Fit]) {
    name_each(
        fits.iter_mut().map(|fit| (&mut fit.file, format!("observed {}", fit.column))).collect(),
    );
}

/// Each file is the name that the user chose, or empty, and comes with what it is about.
fn name_each(mut files: Vec<(&mut String, String)>) {
    let mut names = FileNames::reserving(&[RESULTS]);
    // Names that the user chose come first, so that they are kept as they are.
    files.sort_by_key(|(file, _)| file.is_empty());
    for (file, about) in files {
        let wanted = match file.split('.').next() {
            Some("") | None => slug(&about),
            Some(chosen) => chosen.to_owned(),
        };
        *file = names.take(&wanted, "chart");
    }
}
