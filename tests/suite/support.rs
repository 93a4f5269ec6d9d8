//! Running the program, and holding what it finds against independent values.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use oddsmith::{Engine, ModelInfo};
use serde_json::Value;

/// Standard errors allowed. Of the few thousand comparisons here, one would fail by chance about
/// once in a thousand choices of seed.
const Z: f64 = 5.0;

/// The names of all the models but `custom`, in the order that they are listed.
pub fn models() -> Vec<&'static str> {
    static MODELS: LazyLock<Vec<ModelInfo>> = LazyLock::new(|| Engine::new().models().unwrap());
    MODELS.iter().filter(|model| !model.is_custom).map(|model| model.name.as_str()).collect()
}

/// An empty working folder.
pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.run_with(args, &[])
    }

    pub fn run_with(&self, args: &[&str], environment: &[(&str, &str)]) -> Output {
        Output::of(self.command(args).envs(environment.iter().copied()))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        command.args(args).env_remove("COLUMNS").current_dir(self.0.path());
        command
    }

    /// Runs it after some lines of the shell, such as `ulimit`. Where there is no such shell, it just runs it.
    pub fn run_under(&self, limits: &str, args: &[&str]) -> Output {
        if !cfg!(target_os = "linux") {
            return self.run(args);
        }
        let script = format!("{limits}; exec \"$@\"");
        Output::of(
            Command::new("sh")
                .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_oddsmith")])
                .args(args)
                .current_dir(self.0.path()),
        )
    }

    /// The one scenario of a command's JSON.
    pub fn findings(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--json"]].concat()).json()["scenarios"][0].take()
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        assert!(self.code < 2, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn is_refused_with(&self, causes: &[&str]) {
        assert_eq!(self.code, 2, "expected {causes:?}: {}{}", self.stdout, self.stderr);
        for cause in causes {
            assert!(self.stderr.contains(cause), "no `{cause}` in:\n{}", self.stderr);
        }
    }
}

pub fn project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Each file of a folder, by name.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let file = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| file(entry.unwrap())).collect();
    files.sort();
    files
}

/// A model with options. A word with `=` and no flag before it is a request value.
pub struct Ask(Vec<String>);

pub fn ask(model: &str, options: &str) -> Ask {
    let mut args = vec![model.to_owned()];
    for word in options.split_whitespace() {
        if word.contains('=') && !args[args.len() - 1].starts_with('-') {
            args.push("-r".to_owned());
        }
        args.push(word.to_owned());
    }
    Ask(args)
}

impl Ask {
    /// Holds exact results to values that are given to `digits` significant digits.
    #[track_caller]
    pub fn works_out_to(&self, digits: i32, expected: &[(&str, f64)]) {
        let findings = self.findings(
            &["--exact"].into_iter().chain(expected.iter().map(|each| each.0)).collect::<Vec<_>>(),
        );
        for (result, (_, value)) in findings["results"].as_array().unwrap().iter().zip(expected) {
            assert!(
                (number(&result["estimate"]) - value).abs()
                    <= value.abs() * 5.0 * 0.1_f64.powi(digits),
                "{:?}: {result}, not {value}",
                self.0
            );
            assert_eq!((&result["method"], width(result)), (&"exact".into(), 0.0));
        }
    }

    /// Holds exact results to values that are given to so many decimals.
    #[track_caller]
    pub fn is_exactly(&self, decimals: i32, expected: &[(impl AsRef<str>, f64)]) {
        let measures = expected.iter().map(|(measure, _)| measure.as_ref());
        let findings = self.findings(&["--exact"].into_iter().chain(measures).collect::<Vec<_>>());
        for (index, (_, value)) in expected.iter().enumerate() {
            let result = &findings["results"][index];
            let is_near =
                |end| (number(&result[end]) - value).abs() <= 0.501 * 0.1_f64.powi(decimals);
            assert!(is_near("low") && is_near("high"), "{:?}: {result}, not {value}", self.0);
        }
    }

    /// Adds an option whose value may have spaces.
    pub fn with(mut self, flag: &str, value: impl AsRef<Path>) -> Self {
        self.0.extend([flag.to_owned(), value.as_ref().display().to_string()]);
        self
    }

    pub fn output(&self, measures: &[&str]) -> Output {
        let args: Vec<&str> =
            ["ask", "--json"].into_iter().chain(self.0.iter().map(String::as_str)).collect();
        Sandbox::new().run(&[&args, measures].concat())
    }

    pub fn findings(&self, measures: &[&str]) -> Value {
        self.output(measures).json()["scenarios"][0].take()
    }

    pub fn estimate(&self, measure: &str) -> f64 {
        self.findings(&[measure])["results"][0]["estimate"].as_f64().unwrap()
    }

    #[track_caller]
    pub fn gives(&self, expected: &[(&str, f64)]) {
        self.agrees_with(
            &expected.iter().map(|&(measure, value)| (measure, value, 0.0)).collect::<Vec<_>>(),
        );
    }

    /// Holds each measure to a value that has a standard error of its own. The tolerance comes
    /// from the number of samples, and not from the program's intervals.
    #[track_caller]
    pub fn agrees_with(&self, expected: &[(&str, f64, f64)]) {
        // A mean needs the spread, and a quantile is checked by the share of samples below it.
        let companion =
            |&(measure, value, _): &(&str, f64, f64)| match measure.split_once('(').unwrap() {
                ("mean", rest) => format!("sd({rest}"),
                ("quantile", rest) => format!("P({} <= {value})", rest.split_once(',').unwrap().0),
                _ => measure.to_owned(),
            };
        let companions: Vec<String> = expected.iter().map(companion).collect();
        let measures: Vec<&str> = expected
            .iter()
            .map(|each| each.0)
            .chain(companions.iter().map(String::as_str))
            .collect();
        let findings = self.findings(&measures);

        for (index, &(measure, value, own_error)) in expected.iter().enumerate() {
            let number = |index: usize, field: &str| {
                findings["results"][index][field].as_f64().unwrap_or(f64::NAN)
            };
            let (found, n, companion) = (
                number(index, "estimate"),
                number(index, "matching"),
                number(expected.len() + index, "estimate"),
            );
            let binomial = |p: f64| {
                if p == 0.0 || p == 1.0 { 0.0 } else { (p * (1.0 - p) / n).sqrt() + 1.0 / n }
            };
            let (found, value, error) = match measure.split_once('(').unwrap() {
                ("P", _) => (found, value, binomial(value)),
                ("mean", _) => (found, value, companion / n.sqrt()),
                // This holds for any kurtosis up to 5.
                ("sd", _) => (found, value, value / n.sqrt()),
                ("quantile", rest) => {
                    let level: f64 =
                        rest.split_once(',').unwrap().1.trim_matches([' ', ')']).parse().unwrap();
                    assert!(
                        (found - value).abs() < 0.01 * value,
                        "{:?} {measure}: {found}, not {value}",
                        self.0
                    );
                    (companion, level, binomial(level))
                }
                _ => (found, value, 0.0),
            };
            let tolerance = Z * error.hypot(own_error) + 1e-7 * value.abs();
            assert!(
                (found - value).abs() <= tolerance,
                "{:?} {measure}: {found}, not within {tolerance} of {value}",
                self.0
            );
        }
    }
}

/// A field that must be a number.
#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn assert_covers(estimate: &Value, truth: f64) {
    assert!(
        number(&estimate["low"]) <= truth && truth <= number(&estimate["high"]),
        "{truth} is outside {estimate}"
    );
}

pub fn width(estimate: &Value) -> f64 {
    number(&estimate["high"]) - number(&estimate["low"])
}

/// The findings of a scenario, through the library.
pub fn findings_of(scenario: &str) -> Value {
    let report =
        oddsmith::Scenario::from_toml(scenario).and_then(|scenario| scenario.run()).unwrap();
    serde_json::from_str::<Value>(&report.to_json()).unwrap()["scenarios"][0].take()
}

/// The results of a custom scenario, which is given without its `model`.
pub fn custom_results(scenario: &str) -> Vec<Value> {
    let findings = findings_of(&format!("model = 'custom'\n{scenario}"));
    findings["results"].as_array().unwrap().clone()
}

/// The verdict on each claim of a custom scenario. A claim is a measure, and what it is said to be.
pub fn verdicts(scenario: &str, claims: &[(&str, &str)]) -> Vec<String> {
    let claim =
        |(measure, is): &(&str, &str)| format!("{{ measure = \"{measure}\", is = '{is}' }}");
    let claims: Vec<String> = claims.iter().map(claim).collect();
    let results = custom_results(&format!("claim = [{}]\n{scenario}", claims.join(", ")));
    results
        .iter()
        .filter_map(|result| Some(result["claim"]["verdict"].as_str()?.to_owned()))
        .collect()
}

/// A command line that has no spaces within its words.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Text as Windows programs save it: with a mark and CRLF, in UTF-16 either way round, and in Windows-1252.
pub fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ]
}
