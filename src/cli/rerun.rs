//! The command line as a reader should type it: for one scenario, and with nothing of this computer in it.

use std::path::Path;

use crate::report::Rerun;
use crate::scenario::Scenario;

/// These change where the results go, and not what they are. Each comes with whether it takes a value.
const OF_OUTPUT: [(&str, bool); 8] = [
    ("--out", true),
    ("--format", true),
    ("--threads", true),
    ("--json", false),
    ("--open", false),
    ("--check", false),
    ("--watch", false),
    ("--force", false),
];
/// These choose the samples, so `explain` needs them too.
const OF_SAMPLES: [&str; 8] =
    ["-r", "--request", "--set", "--rules", "--game", "--mod", "--group", "--seed"];

pub struct Typed {
    verb: String,
    /// Each option with its value, and each other word alone.
    items: Vec<(Option<String>, Option<String>)>,
}

impl Typed {
    pub fn new(arguments: impl Iterator<Item = String>) -> Self {
        let (mut arguments, mut items) = (arguments.skip(1), Vec::new());
        while let Some(word) = arguments.next() {
            let is_switch = word == "--exact" || OF_OUTPUT.contains(&(&word, false));
            items.push(match word.split_once('=') {
                _ if word == "--" => continue,
                _ if !word.starts_with('-') || word == "-" => (None, Some(word)),
                Some((option, value)) if word.starts_with("--") => {
                    (Some(option.to_owned()), Some(value.to_owned()))
                }
                _ if !word.starts_with("--") && word.len() > 2 && word.is_char_boundary(2) => {
                    (Some(word[..2].to_owned()), Some(word[2..].trim_start_matches('=').to_owned()))
                }
                _ => (Some(word), if is_switch { None } else { arguments.next() }),
            });
        }
        items.retain(|(option, _)| OF_OUTPUT.iter().all(|(own, _)| option.as_deref() != Some(own)));
        let verb = items
            .iter()
            .position(|(option, _)| option.is_none())
            .and_then(|index| items.remove(index).1);
        Self { verb: verb.unwrap_or_default(), items }
    }

    pub fn whole(&self) -> String {
        line(&self.verb, self.items.iter())
    }

    pub fn rerun(&self, scenario: &Scenario) -> Rerun {
        let own =
            (
                None,
                Some(scenario.path.as_ref().map_or(scenario.model.value.clone(), |path| {
                    path.to_string_lossy().into_owned()
                })),
            );
        let options =
            || [&own].into_iter().chain(self.items.iter().filter(|(option, _)| option.is_some()));
        let command = match self.verb.as_str() {
            "run" | "ledger" => line("run", options()),
            "check" => line("check", options()),
            _ => self.whole(),
        };
        let of_samples = options().filter(|(option, _)| {
            option.as_deref().is_none_or(|option| OF_SAMPLES.contains(&option))
        });
        // In `compare`, a mod makes a variant that the scenario itself does not have.
        Rerun {
            command,
            explain: if self.verb == "compare" {
                String::new()
            } else {
                line("explain", of_samples)
            },
        }
    }
}

fn line<'a>(
    verb: &str,
    items: impl Iterator<Item = &'a (Option<String>, Option<String>)>,
) -> String {
    let words = items
        .flat_map(|(option, value)| option.clone().into_iter().chain(value.as_deref().map(quoted)));
    ["oddsmith".to_owned(), verb.to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> String {
    let path = Path::new(word);
    let word = match path.file_name() {
        Some(name) if path.is_absolute() => name.to_string_lossy().into_owned(),
        _ if cfg!(windows) && path.exists() => word.replace('\\', "/"),
        _ => word.to_owned(),
    };
    match !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "._-/=:%".contains(c)) {
        true => word,
        false => format!("\"{}\"", word.replace('"', "'")),
    }
}
