//! The command line as a reader should type it: for one scenario, and with nothing of this computer in it.

use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use itertools::Itertools;

use crate::Scenario;

/// These options change where the results go, and not what they are.
const OF_OUTPUT: [&str; 9] =
    ["out", "format", "threads", "json", "open", "check", "watch", "force", "site"];
/// These options choose the samples, so `explain` needs them too.
const OF_SAMPLES: [&str; 7] = ["request", "set", "rules", "game", "mod", "group", "seed"];

#[derive(Default)]
pub struct CommandLine {
    verb: String,
    /// The arguments in the order that they were typed.
    arguments: Vec<Argument>,
}

struct Argument {
    /// The long name of its option. `None` if it is not an option's.
    option: Option<String>,
    /// The option with its value, quoted for a shell.
    text: String,
}

impl CommandLine {
    pub fn new(program: &Command, matches: &ArgMatches) -> Self {
        let Some((verb, matches)) = matches.subcommand() else { return Self::default() };
        let mut arguments = Vec::new();
        for arg in program.find_subcommand(verb).into_iter().flat_map(Command::get_arguments) {
            let id = arg.get_id().as_str();
            let option = arg.get_long();
            let is_typed = matches.try_contains_id(id).is_ok()
                && matches.value_source(id) == Some(ValueSource::CommandLine);
            if !is_typed || option.is_some_and(|option| OF_OUTPUT.contains(&option)) {
                continue;
            }
            let flag = arg
                .get_short()
                .map(|short| format!("-{short}"))
                .or(option.map(|long| format!("--{long}")));
            let values = matches.get_raw(id).into_iter().flatten();
            for (index, value) in matches.indices_of(id).into_iter().flatten().zip(values) {
                let value =
                    arg.get_action().takes_values().then(|| quoted(&value.to_string_lossy()));
                let text = flag.iter().chain(&value).join(" ");
                arguments.push((index, Argument { option: option.map(str::to_owned), text }));
            }
        }
        arguments.sort_by_key(|(index, _)| *index);
        Self {
            verb: verb.to_owned(),
            arguments: arguments.into_iter().map(|(_, own)| own).collect(),
        }
    }

    pub fn whole(&self) -> String {
        let arguments = self.arguments.iter().map(|argument| argument.text.as_str());
        ["oddsmith", &self.verb].into_iter().chain(arguments).join(" ")
    }

    /// The command that gives one scenario's results again.
    pub fn rerun(&self, scenario: &Scenario) -> String {
        match self.verb.as_str() {
            "run" | "ledger" => self.for_one("run", scenario, |_| true),
            "check" => self.for_one("check", scenario, |_| true),
            _ => self.whole(),
        }
    }

    /// The command that explains one of its samples, up to the choice of that sample.
    pub fn explain(&self, scenario: &Scenario) -> String {
        // In `compare`, a mod makes a variant that the scenario itself does not have.
        if ["compare", "audit"].contains(&self.verb.as_str()) {
            return String::new();
        }
        self.for_one("explain", scenario, |option| OF_SAMPLES.contains(&option))
    }

    fn for_one(&self, verb: &str, scenario: &Scenario, is_kept: impl Fn(&str) -> bool) -> String {
        let own = quoted(
            &scenario.path().map_or(scenario.name(), |path| path.to_string_lossy().into_owned()),
        );
        let options = self
            .arguments
            .iter()
            .filter(|argument| argument.option.as_deref().is_some_and(&is_kept));
        ["oddsmith", verb, &own]
            .into_iter()
            .chain(options.map(|option| option.text.as_str()))
            .join(" ")
    }
}

fn quoted(word: &str) -> String {
    let path = Path::new(word);
    let word = match path.file_name() {
        Some(name) if path.is_absolute() => name.to_string_lossy().into_owned(),
        _ if cfg!(windows) && path.exists() => word.replace('\\', "/"),
        _ => word.to_owned(),
    };
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "._-/=:%".contains(c));
    if is_plain { word } else { format!("\"{}\"", word.replace('"', "'")) }
}
