//! Names for a report's files that are safe on every system and on a wiki.

use std::collections::HashSet;

use super::Findings;

const LONGEST_SLUG: usize = 48;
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

/// Whole words, as many as fit.
pub(super) fn slug(text: &str) -> String {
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

impl Findings {
    /// Gives everything that has files a name of its own, even where case does not count.
    pub fn with_file_names(mut self) -> Self {
        let titles: Vec<String> = self.plots.iter().map(|plot| self.title_of(plot)).collect();
        let mut taken = HashSet::from(["results".to_owned()]);
        let mut unique = |wanted: String| {
            let wanted = if is_safe_file_stem(&wanted) { wanted } else { "chart".to_owned() };
            let numbered = (2..).map(|number| format!("{wanted}-{number}"));
            [wanted.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| {
                    !name.to_lowercase().ends_with(PIVOT) && taken.insert(name.to_lowercase())
                })
                .unwrap_or_default()
        };
        let mut files: Vec<(&mut String, String)> = Vec::new();
        for shown in &mut self.distributions {
            let by = shown.by.as_ref().map(|by| format!("by {by}")).unwrap_or_default();
            let form =
                if shown.chart.is_some_and(|style| style.cumulative) { "cumulative" } else { "" };
            files.push((&mut shown.file, format!("{} {by} {form}", shown.of)));
        }
        files.extend(self.plots.iter_mut().map(|plot| &mut plot.file).zip(titles));
        for comparison in &mut self.comparisons {
            files.push((&mut comparison.file, format!("changes {}", comparison.variant)));
        }
        for fit in self.observed.iter_mut().flat_map(|observed| &mut observed.columns) {
            files.push((&mut fit.file, format!("observed {}", fit.column)));
        }
        // Names that the user chose come first, so that they are kept as they are.
        files.sort_by_key(|(file, _)| file.is_empty());
        for (file, about) in files {
            *file = unique(match file.split('.').next() {
                Some("") | None => slug(&about),
                Some(chosen) => chosen.to_owned(),
            });
        }
        for claim in self.results.iter_mut().filter_map(|finding| finding.claim.as_mut()) {
            claim.file = unique(slug(&format!("claim {}", claim.says)));
        }
        self
    }
}
