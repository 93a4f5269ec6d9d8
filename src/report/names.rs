//! Names for a report's files that are safe on every system and on a wiki.

use std::collections::HashSet;

use super::Findings;

const LONGEST_SLUG: usize = 48;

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
fn slug(text: &str) -> String {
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
    /// Gives each distribution and claim a name of its own, even where case does not count.
    pub fn with_file_names(mut self) -> Self {
        let mut taken = HashSet::from(["results".to_owned()]);
        let mut unique = |wanted: String| {
            let wanted = if is_safe_file_stem(&wanted) { wanted } else { "chart".to_owned() };
            let numbered = (2..).map(|number| format!("{wanted}-{number}"));
            [wanted.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert(name.to_lowercase()))
                .unwrap_or_default()
        };
        // Names that the user chose come first, so that they are kept as they are.
        let (chosen, unnamed): (Vec<_>, Vec<_>) =
            self.distributions.iter_mut().partition(|shown| !shown.file.is_empty());
        for shown in chosen {
            shown.file = unique(shown.file.split('.').next().unwrap_or_default().to_owned());
        }
        for shown in unnamed {
            let by = shown.by.as_ref().map(|by| format!("by {by}")).unwrap_or_default();
            let form =
                if shown.chart.is_some_and(|style| style.cumulative) { "cumulative" } else { "" };
            shown.file = unique(slug(&format!("{} {by} {form}", shown.of)));
        }
        for claim in self.results.iter_mut().filter_map(|finding| finding.claim.as_mut()) {
            claim.file = unique(slug(&format!("claim {}", claim.says)));
        }
        self
    }
}
