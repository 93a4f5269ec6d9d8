//! Starting from an empty folder, on any terminal, with files as Windows saves them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::game_files::{civ4, rimworld};
use crate::support::{Sandbox, encodings, project, words};

#[test]
fn every_shipped_scenario_is_inside_the_program() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run(&words("new --list --json")).json()["scenarios"].take();
    let files: Vec<_> = glob::glob(&format!(
        "{}/**/*.toml",
        glob::Pattern::escape(project("scenarios").to_str().unwrap())
    ))
    .unwrap()
    .flatten()
    .collect();
    assert_eq!(listed.as_array().unwrap().len(), files.len());
    for file in files {
        let printed = sandbox.run(&["new", file.file_stem().unwrap().to_str().unwrap()]).succeeds();
        assert!(printed.ends_with(&std::fs::read_to_string(&file).unwrap()), "{}", file.display());
    }
    sandbox.run(&words("new five-huts --out s.toml")).succeeds();
    sandbox.run(&words("check s.toml")).succeeds();
    sandbox.run(&words("new colonsts")).is_refused_with(&["did you mean `colonists`"]);
}

#[test]
fn a_starter_names_a_schema_that_has_the_documented_keys() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("new civ4.goody --out s.toml")).succeeds();
    let named = sandbox
        .read("s.toml")
        .lines()
        .next()
        .unwrap()
        .strip_prefix("#:schema ")
        .unwrap()
        .to_owned();
    assert_eq!(sandbox.read(&named), sandbox.run(&["schema"]).succeeds());
    let schema: Value = serde_json::from_str(&sandbox.read(&named)).unwrap();
    let request = &schema["allOf"][0]["then"]["properties"]["request"]["properties"];
    assert!(request["difficulty"]["description"].is_string());
    assert_eq!(request["free_tiles"]["type"], serde_json::json!(["string", "integer"]));
    assert_eq!(request["free_tiles"]["maximum"], 8);
    // A mod can change the most hit points.
    assert!(request["hp"]["maximum"].is_null());
    let page = std::fs::read_to_string(project("docs/scenarios.md")).unwrap();
    for section in
        [&schema, &schema["properties"]["claim"]["items"], &schema["properties"]["chart"]["items"]]
    {
        for key in section["properties"].as_object().unwrap().keys() {
            assert!(
                [format!("`{key}`"), format!("[{key}]")].iter().any(|form| page.contains(form)),
                "{key}"
            );
        }
    }
}

#[test]
fn every_command_has_an_example_a_completion_and_a_line_in_the_manual() {
    let sandbox = Sandbox::new();
    let manual = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    let help = sandbox.run(&["--help"]).succeeds();
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 10);
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| sandbox.run(&["completions", shell]).succeeds());
    for command in commands {
        assert!(
            sandbox
                .run(&[command, "--help"])
                .succeeds()
                .split_once("Example")
                .unwrap()
                .1
                .contains(&format!("oddsmith {command}"))
        );
        assert!(
            manual.contains(&format!("| `{command}"))
                && scripts.iter().all(|script| script.contains(command)),
            "{command}"
        );
    }
}

#[test]
fn output_suits_the_terminal_or_the_pipe() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("new civ4.goody --out s.toml")).succeeds();
    let print = |environment: &[(&str, &str)]| {
        sandbox.run_with(&words("run s.toml -n 1000"), environment).succeeds()
    };
    assert!(print(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "")]).contains('\x1b'));
    assert!(!print(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
    assert!(print(&[("COLUMNS", "50")]).lines().all(|line| line.chars().count() < 50));

    for line in
        ["run s.toml -n 1000 --out piped", "models rimworld.pawn", "completions bash", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&words(line)).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}");
    }
    assert!(sandbox.path("piped/index.html").exists());
}

#[test]
fn watch_runs_again_when_a_scenario_or_a_mod_changes_and_outlives_a_mistake() {
    let game = rimworld();
    let sandbox = Sandbox::new();
    let scenario = format!(
        "model = 'rimworld.pawn'\nsamples = 1000\ngame = '{}'\nmods = ['m']\nchart = [{{ of = 'traits' }}]",
        game.path("").display()
    );
    sandbox
        .write("s.toml", &scenario)
        .write("m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>");
    let mut child = sandbox
        .command(&words("run s.toml --watch"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut after = |path: &str, text: &str| {
        sandbox.write(path, text);
        lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>()
            + &sandbox.read("reports/s/report.json")
    };
    let seen = [
        after("unwatched.txt", ""),
        after("s.toml", "modle = 1"),
        after("s.toml", &format!("title = 'Mended'\n{scenario}")),
        after(
            "m/Defs/t.xml",
            "<Defs><TraitDef><defName>Odd</defName>\
             <degreeDatas><li><label>quirky</label></li></degreeDatas></TraitDef></Defs>",
        ),
    ];
    child.kill().and_then(|()| child.wait()).unwrap();
    for (seen, expected) in seen.iter().zip(["calm", "did you mean `model`", "Mended", "quirky"]) {
        assert!(seen.contains(expected), "{seen}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn steam_is_asked_where_a_game_is() {
    let home = Sandbox::new();
    let library = Sandbox::new();
    let ask = |model, measure| {
        home.run_with(
            &["ask", model, measure, "-n", "100", "--game", "steam", "--json"],
            &[("HOME", home.path("").to_str().unwrap()), ("XDG_DATA_HOME", "")],
        )
    };
    ask("rimworld.pawn", "mean(age)").is_refused_with(&["Steam was not found"]);
    home.write(
        ".steam/steam/steamapps/libraryfolders.vdf",
        format!("\"libraryfolders\" {{ \"0\" {{ \"path\" \"{}\" }} }}", library.path("").display()),
    );
    ask("civ4.goody", "mean(gold)").is_refused_with(&["no Steam library has Civilization IV"]);
    let games = [
        (294_100, rimworld(), "rimworld.pawn", "mean(age)"),
        (8_800, civ4(), "civ4.goody", "mean(gold)"),
    ];
    for (id, game, model, measure) in &games {
        library
            .write(
                &format!("steamapps/appmanifest_{id}.acf"),
                format!("\"AppState\" {{ \"appid\" \"{id}\" \"installdir\" \"Game {id}\" }}"),
            )
            .write("steamapps/common/other", "");
        std::os::unix::fs::symlink(
            game.path(""),
            library.path(&format!("steamapps/common/Game {id}")),
        )
        .unwrap();
        assert!(ask(model, measure).json()["scenarios"][0]["data"]["files"][0].is_string());
    }
}

#[test]
fn files_give_the_same_in_any_encoding_folder_and_case() {
    let game = rimworld();
    let sandbox = Sandbox::new();
    let defs = "<Defs>\n\
         <TraitDef><defName>Odd</defName>\
         <degreeDatas><li><label>naïve</label></li></degreeDatas></TraitDef>\n\
         </Defs>";
    let scenario = |game: &str, folder: &str| {
        format!(
            "title = 'Café'\nmodel = 'rimworld.pawn'\nsamples = 2000\ngame = '{game}'\n\
             mods = ['{folder}']\nmeasures.m = \"P(has(traits, 'naïve'))\"\n"
        )
    };
    sandbox.write(
        "Mes scénarios/Mon mod é/About/About.xml",
        "<ModMetaData><name>M</name><packageId>m</packageId></ModMetaData>",
    );
    let read = |scenario: &[u8], defs: &[u8], typed: &str| {
        sandbox
            .write("Mes scénarios/Été.toml", scenario)
            .write("Mes scénarios/Mon mod é/Defs/t.xml", defs)
            .findings(&["check", typed])
    };
    let [install, data] = ["", "DATA"].map(|part| game.path(part).display().to_string());
    let expected =
        read(scenario(&install, "Mon mod é").as_bytes(), defs.as_bytes(), "Mes scénarios/Été.toml");
    assert!(expected["results"][0]["estimate"].as_f64() > Some(0.0));
    // The game reads its defs only as UTF-8, which is the first of these.
    let [defs, ..] = encodings(defs);
    for scenario in encodings(&scenario(&data, r".\MON MOD É")) {
        assert_eq!(read(&scenario, &defs, "mes scénarios/ÉTÉ.TOML"), expected);
    }
    let game = civ4();
    let gold = |part| {
        sandbox.findings(&[
            "ask",
            "civ4.goody",
            "mean(gold)",
            "--game",
            game.path(part).to_str().unwrap(),
        ])
    };
    assert_eq!(gold(""), gold("Beyond the Sword"));
}

#[test]
fn slips_on_the_command_line_are_understood() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "huts.toml",
        "model = 'civ4.goody'\nclaim = [{ measure = 'P(gold > 0)', is = '7 in 19' }]",
    );
    let wiki = sandbox.run(&words("check huts --exact --format wiki")).stdout;
    assert!(wiki.contains(&format!("data-sort-value=\"{:.12}\"", 700.0 / 19.0)), "{wiki}");
    sandbox
        .run(&words("ask civ4.goody mean(gold) --difficulty deity"))
        .is_refused_with(&["-r difficulty=VALUE"]);

    let is_warned_of =
        |measure| sandbox.run(&["ask", "civ4.goody", measure, "--exact"]).stderr.contains("`or`");
    assert!(is_warned_of("P(outcome == 'tech' | outcome == 'map')"));
    assert!(!is_warned_of("P(gold == 40 | outcome == 'low_gold')"));
}
