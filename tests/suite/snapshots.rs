//! What every command prints and writes, held against stored copies so that nothing changes by accident.
//!
//! They guard stability only. After a deliberate change, `INSTA_UPDATE=always` writes them again.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, files_in, project};

const WITH_MARKUP: [&str; 8] =
    ["run", "check", "ask", "audit", "compare", "sensitivity", "tune", "observed"];

#[test]
fn every_command_prints_and_writes_what_it_did() {
    let commands = fs::read_to_string(project("tests/snapshots/commands.txt")).unwrap();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project("tests/snapshots/expected"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for line in commands.lines().filter(|line| !line.starts_with('#')) {
        let words: Vec<&str> = line.split_whitespace().collect();
        settings.bind(|| insta::assert_snapshot!(words[0], transcript(&words[1..])));
    }
}

fn transcript(command: &[&str]) -> String {
    let sandbox = Sandbox::new();
    let inputs = files_in(&project("tests/snapshots/inputs"));
    for (name, bytes) in &inputs {
        sandbox.write(name, bytes);
    }
    sandbox.write("one-try/Assets/XML/GlobalDefinesAlt.xml", sandbox.read("defines.xml"));
    let mut forms = vec![vec![], vec!["--json"]];
    if WITH_MARKUP.contains(&command[0]) {
        forms.extend(["wiki", "bbcode", "markdown", "csv"].map(|markup| vec!["--format", markup]));
    }

    let mut text = String::new();
    for form in forms {
        let words = [command, &form].concat();
        let output = sandbox.run(&words);
        let printed = match serde_json::from_str::<Value>(&output.stdout) {
            Ok(json) => outline(&json, 0),
            Err(_) => output.stdout,
        };
        let words = words.join(" ");
        text += &format!("$ oddsmith {words}\n{printed}{}exit {}\n\n", output.stderr, output.code);
    }
    fs::remove_dir_all(sandbox.path("one-try")).unwrap();
    list_written(&sandbox.path(""), &inputs, &mut text);
    portable(&text)
}

/// JSON with a line for each field down to the single results, so that a change shows where it is.
fn outline(json: &Value, depth: usize) -> String {
    let indent = " ".repeat(depth);
    match json {
        Value::Object(fields) if depth < 3 => fields
            .iter()
            .map(|(name, field)| format!("{indent}{name}:\n{}", outline(field, depth + 1)))
            .collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().map(|item| outline(item, depth + 1)).collect()
        }
        _ => format!("{indent}{json}\n"),
    }
}

fn list_written(folder: &Path, inputs: &[(String, Vec<u8>)], text: &mut String) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|own| own.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            list_written(&path, &[], text);
        } else if inputs.iter().all(|(input, _)| input != name) {
            let content = || fs::read_to_string(&path).unwrap();
            let shown = match name.rsplit_once('.').unwrap().1 {
                // A PNG file's bytes depend on the compressor, and JSON was printed above.
                "png" | "json" => String::new(),
                "svg" => checksum(&content()),
                "html" => body_of(&content()),
                _ => content(),
            };
            *text += &format!("# {name}\n{shown}\n");
        }
    }
}

fn checksum(chart: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(chart.as_bytes());
    format!("{} bytes, CRC {:08x}", chart.len(), crc.sum())
}

/// A page without its style and script, and without the charts and markup that are held elsewhere.
fn body_of(page: &str) -> String {
    let mut page = page.to_owned();
    for tag in ["style", "script", "svg", "textarea"] {
        let close = format!("</{tag}>");
        while let Some(start) = page.find(&format!("<{tag}")) {
            let end = start + page[start..].find(&close).unwrap() + close.len();
            page.replace_range(start..end, &format!("[{tag}]"));
        }
    }
    page
}

/// Cuts numbers to eight decimals, since the last digits of an interval come from the platform's maths.
fn portable(text: &str) -> String {
    let text = text.replace(env!("CARGO_PKG_VERSION"), "VERSION");
    let mut digits = 0;
    let is_kept = |c: &char| {
        digits = if c.is_ascii_digit() { digits + 1 } else { 0 };
        digits <= 8
    };
    text.chars().filter(is_kept).map(|c| if c == '\\' { '/' } else { c }).collect()
}
