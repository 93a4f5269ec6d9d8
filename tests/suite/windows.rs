//! What Excel and PowerShell need of our files, on any system. `.ci/wine` runs the program for Windows.

use crate::support::{Sandbox, words};

const MARK: char = '\u{feff}';

fn coins(heads: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let text = format!(
        "title = '{heads}'\nmodel = 'custom'\nsamples = 50\n\
         columns.side = \"if(chance(50%), '{heads}', 'tails')\"\nchart = [{{ of = 'side' }}]\n\
         measures.Tails = \"P(side == 'tails')\""
    );
    sandbox.write("Монеты и кости/coin.toml", text);
    sandbox
}

fn in_folder(sandbox: &Sandbox, command: &str, options: &str) -> String {
    sandbox.run(&[&[command, "Монеты и кости/coin.toml"], &*words(options)].concat()).succeeds()
}

#[test]
fn a_csv_file_has_a_byte_order_mark_if_and_only_if_it_could_be_misread() {
    for (heads, is_marked) in [("Орёл", true), ("heads", false)] {
        let sandbox = coins(heads);
        // What is printed quotes its command, so this path is ASCII.
        sandbox.write("coin.toml", sandbox.read("Монеты и кости/coin.toml"));
        let printed = sandbox.run(&words("run coin.toml --out out --format csv")).succeeds();
        in_folder(&sandbox, "sample", "--out rows.csv");
        for text in [printed, sandbox.read("out/side.csv"), sandbox.read("rows.csv")] {
            assert!(text.contains(heads));
            assert_eq!(text.rfind(MARK), is_marked.then_some(0), "{text}");
        }
        assert!(sandbox.read("out/results.csv").starts_with("name,"));
    }
}

#[test]
fn an_export_is_known_again_and_read_back_with_its_mark_or_without() {
    let sandbox = coins("Орёл");
    in_folder(&sandbox, "sample", "--out rows.csv");
    let rows = sandbox.read("rows.csv");
    for (name, copy) in [("marked.csv", rows.as_str()), ("bare.csv", rows.trim_start_matches(MARK))]
    {
        sandbox.write(name, copy);
        in_folder(&sandbox, "observed", name);
        in_folder(&sandbox, "sample", &format!("--out {name}"));
        assert_eq!(sandbox.read(name), rows);
    }
}

#[test]
fn json_is_ascii_and_means_the_same() {
    let sandbox = coins("Орёл 🎲");
    let printed = in_folder(&sandbox, "run", "--out out --json");
    for text in [printed, sandbox.read("out/report.json")] {
        assert!(text.is_ascii());
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(json["scenarios"][0]["title"], "Орёл 🎲");
    }
}

#[test]
fn the_script_for_powershell_can_follow_other_lines_of_a_profile() {
    let script = Sandbox::new().run(&words("completions powershell")).succeeds();
    assert!(script.is_ascii() && !script.lines().any(|line| line.starts_with("using ")));
    // Without those lines, a type is found only by its whole name.
    let before_members = script.split("]::").filter_map(|before| before.rsplit_once('['));
    let mut types: Vec<&str> = before_members.map(|(_, name)| name).collect();
    types.pop_if(|last| last.contains('\n'));
    types.extend(script.split("-isnot [").skip(1));
    assert!(types.len() > 100);
    assert!(types.iter().all(|name| name.starts_with("System.Management.Automation.")));
}
