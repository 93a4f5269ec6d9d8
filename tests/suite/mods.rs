//! Loading RimWorld mods, on a small made-up game.
//!
//! Its pawns have one trait: `calm` (Calm, weight 3), or `plain` or `bold` (Bold, weight 1).

use crate::game_files::{rimworld, townsfolk};
use crate::support::{Ask, Sandbox};

const CALM: &str = "P(has(traits, 'calm'))";

fn add_mod(game: &Sandbox, folder: &str, id: &str, files: &[(&str, &str)]) {
    let about = format!(
        "<ModMetaData><modDependencies/><name>The {id}</name><packageId>{id}</packageId></ModMetaData>"
    );
    game.write(&format!("{folder}/About/About.xml"), about);
    for (path, text) in files {
        game.write(&format!("{folder}/{path}"), text);
    }
}

fn with_mods(game: &Sandbox, folders: &[&str]) -> Ask {
    folders.iter().fold(townsfolk(game, "expansions=none"), |ask, folder| {
        ask.with("--mod", game.path(folder))
    })
}

fn problems(ask: &Ask) -> Vec<String> {
    serde_json::from_value(ask.findings(&[CALM])["data"]["problems"].take()).unwrap_or_default()
}

/// Replaces Calm, so that its chance shows which file was read last.
fn calm(weight: u32) -> String {
    format!(
        "<Defs><TraitDef><defName>Calm</defName><commonality>{weight}</commonality><degreeDatas><li><label>calm</label></li></degreeDatas></TraitDef></Defs>"
    )
}

#[track_caller]
fn calm_weighs(ask: &Ask, weight: f64) {
    ask.gives(&[(CALM, weight / (weight + 1.0))]);
}

fn operation(class: &str, xpath: &str, rest: &str) -> String {
    format!("<Operation Class='PatchOperation{class}'><xpath>{xpath}</xpath>{rest}</Operation>")
}

/// The same operation under another tag.
fn as_part(tag: &str, operation: &str) -> String {
    operation
        .replacen("<Operation", &format!("<{tag}"), 1)
        .replace("</Operation>", &format!("</{tag}>"))
}

#[test]
fn each_patch_operation_does_what_the_games_does() {
    let (def, base) = ("Defs/TraitDef[defName='Calm']", "/Defs/*[@Name='Plain']");
    let nine = "<value><commonality>9</commonality></value>";
    let set_nine = operation("Add", def, nine);
    let fails = operation("Test", "Defs/Nothing", "");
    let compound = |class: &str, inner: String| {
        format!("<Operation Class='PatchOperation{class}'>{inner}</Operation>")
    };
    let sequence = |first: &str, success: &str| {
        compound(
            "Sequence",
            format!(
                "{success}<operations>{}{}</operations>",
                as_part("li", first),
                as_part("li", &set_nine)
            ),
        )
    };
    let two = "<value><commonality>4</commonality><commonality>9</commonality></value>";
    let attribute =
        |name: &str, value: &str| format!("<attribute>{name}</attribute><value>{value}</value>");

    // Of two fields the later wins, which shows where each operation put its value.
    #[rustfmt::skip]
    let cases = [
        (set_nine.clone(), 9.0, 0),
        (operation("add", base, &format!("<order>Prepend</order>{nine}")), 3.0, 0),
        (operation("Insert", &format!("{def}/defName"), two), 4.0, 0),
        (operation("Insert", &format!("{base}/commonality"), &format!("<order>Append</order>{two}")), 4.0, 0),
        (operation("Insert", &format!("{base}/commonality"), nine), 3.0, 0),
        (operation("Replace", &format!("{base}/commonality"), nine), 9.0, 0),
        (operation("Replace", &format!("{base}/commonality/text()"), "<value>9</value>"), 9.0, 0),
        // Patches run before inheritance, so this field is not there yet.
        (operation("Replace", &format!("{def}/commonality"), nine), 3.0, 1),
        (operation("Remove", &format!("{base}/commonality"), ""), 1.0, 0),
        (operation("SetName", &format!("{base}/commonality"), "<name>label</name>"), 1.0, 0),
        (operation("AttributeRemove", def, "<attribute>ParentName</attribute>"), 1.0, 0),
        (operation("AttributeRemove", def, "<attribute>Name</attribute>"), 3.0, 1),
        (operation("AttributeAdd", def, &attribute("ParentName", "Town")), 3.0, 1),
        (operation("AttributeSet", def, &attribute("ParentName", "Town")), 1.0, 0),
        (operation("AttributeAdd", def, &attribute("Name", "New")) + &operation("Add", "*/*[@Name='New']", nine), 9.0, 0),
        (operation("Replace", &format!("{def}/defName/text()"), "<value>Cool</value>") + &set_nine + &set_nine.replace("Calm", "Cool"), 9.0, 1),
        (operation("AddModExtension", def, "<value><li/></value>").repeat(2) + &operation("Add", &format!("{def}[count(modExtensions) = 1][modExtensions/li[2]]"), nine), 9.0, 0),
        (operation("Add", "Defs", &calm(5).replace("Defs>", "value>")), 5.0, 0),
        (sequence(&operation("Test", def, ""), ""), 9.0, 0),
        (sequence(&fails, ""), 3.0, 1),
        (sequence(&fails, "<success>Always</success>"), 3.0, 0),
        (sequence(&operation("Test", "Defs/Nothing", "<success>Invert</success>"), ""), 9.0, 0),
        (sequence(&operation("Test", def, "<success>Never</success>"), ""), 3.0, 1),
        (sequence(&fails.replacen('>', " MayRequire='absent'>", 1), ""), 9.0, 0),
        (set_nine.replacen('>', " MayRequire='absent'>", 1), 9.0, 1),
        (operation("Conditional", def, &as_part("match", &set_nine)), 9.0, 0),
        (operation("Conditional", def, &as_part("nomatch", &set_nine)), 3.0, 0),
        (operation("Conditional", def, ""), 3.0, 1),
        (compound("FindMod", format!("<mods><li>x</li><li>The m</li></mods>{}", as_part("match", &set_nine))), 9.0, 0),
        (compound("FindMod", format!("<mods><li>m</li><li>Royalty</li></mods>{}", as_part("nomatch", &set_nine))), 9.0, 0),
        (set_nine.replace("PatchOperationAdd", "Their.PatchOperationAdd"), 3.0, 1),
        (operation("Add", "Defs/TraitDef[", nine), 3.0, 1),
    ];
    let game = rimworld();
    for (patch, weight, failures) in cases {
        add_mod(&game, "m", "m", &[("Patches/p.xml", &format!("<Patch>{patch}</Patch>"))]);
        let pawns = with_mods(&game, &["m"]);
        let found = pawns.estimate(CALM);
        assert!((found - weight / (weight + 1.0)).abs() < 5.0 * 0.0016, "{patch}: {found}");
        let mut problems = problems(&pawns);
        problems.retain(|problem| problem.contains("p.xml") && !problem.contains("given twice"));
        assert_eq!(problems.len(), failures, "{patch}: {problems:?}");
    }
}

#[test]
fn a_mods_folders_are_chosen_by_the_games_version() {
    for (folders, weight) in [
        (&["1.5", "1.6", "1.7"][..], 2.0),
        (&["1.4", "1.5", "1.7"], 2.0),
        (&["1.7", "1.8"], 1.0),
        (&["Other", "Common"], 2.0),
    ] {
        let game = rimworld();
        add_mod(&game, "m", "m", &[("Defs/t.xml", &calm(9))]);
        for (weight, folder) in (1..).zip(folders) {
            game.write(&format!("m/{folder}/Defs/t.xml"), calm(weight));
        }
        calm_weighs(&with_mods(&game, &["m"]), weight);
        // The file at the same path in the root is dropped, not read as a repeat.
        assert_eq!(problems(&with_mods(&game, &["m"])), [""; 0]);
    }
}

#[test]
fn load_folders_lists_them_with_conditions() {
    let game = rimworld();
    add_mod(&game, "other", "Some.Other", &[("Defs/x.xml", "<Defs/>")]);
    add_mod(
        &game,
        "m",
        "m",
        &[("Defs/t.xml", &calm(9)), ("A/Defs/t.xml", &calm(1)), ("B/Defs/t.xml", &calm(2))],
    );
    for (blocks, weight) in [
        ("<v1.6><li>/</li><li>a</li><li>Absent</li></v1.6>", 1.0),
        ("<v1.6><li>A</li><li>\\</li></v1.6>", 9.0),
        (
            "<v1.4><li>A</li></v1.4><v1.5><li>B</li></v1.5><v1.7><li>A</li></v1.7><default><li>A</li></default>",
            2.0,
        ),
        ("<v1.6><li>A</li></v1.6><v1.6.9999><li>B</li></v1.6.9999>", 2.0),
        ("<v1.7><li>A</li></v1.7><default><li>B</li></default>", 2.0),
        ("<v1.7><li>A</li></v1.7>", 9.0),
        ("<v1.6><li>A</li><li IfModActive='x, some.other_steam'>B</li></v1.6>", 2.0),
        ("<v1.6><li>A</li><li IfModActiveAll='x,some.other'>B</li></v1.6>", 1.0),
        ("<v1.6><li>A</li><li IfModNotActive='x,some.other'>B</li></v1.6>", 1.0),
    ] {
        game.write("m/loadFolders.xml", format!("<loadFolders>{blocks}</loadFolders>"));
        calm_weighs(&with_mods(&game, &["m", "other"]), weight);
    }
}

#[test]
fn a_later_mod_wins_and_inherits_from_the_latest_before_it() {
    let game = rimworld();
    let parent = |weight: u32| {
        format!(
            "<Defs><TraitDef Name='Plain' Abstract='True'><commonality>{weight}</commonality></TraitDef></Defs>"
        )
    };
    let child = calm(0)
        .replace("<commonality>0</commonality>", "")
        .replace("<TraitDef>", "<TraitDef ParentName='Plain'>")
        .replace("<degreeDatas>", "<degreeDatas Inherit='False'>");
    for (name, defs) in
        [("one", calm(1)), ("two", calm(2)), ("parent", parent(9)), ("child", child)]
    {
        add_mod(&game, name, name, &[("Defs/t.xml", &defs)]);
    }
    calm_weighs(&with_mods(&game, &["one", "two"]), 2.0);
    calm_weighs(&with_mods(&game, &["two", "one"]), 1.0);
    calm_weighs(&with_mods(&game, &["parent", "child"]), 9.0);
    calm_weighs(&with_mods(&game, &["child", "parent"]), 3.0);
}

#[test]
fn a_players_own_list_is_loaded_from_the_mods_and_workshop_folders() {
    let (steam, made_up) = (Sandbox::new(), rimworld());
    for file in
        ["Data/Core/About/About.xml", "Data/Core/Defs/All.xml", "Data/Royalty/About/About.xml"]
    {
        steam.write(&format!("common/RimWorld/{file}"), made_up.read(file));
    }
    add_mod(&steam, "common/RimWorld/Mods/Mine", "a.mine", &[("Defs/t.xml", &calm(1))]);
    add_mod(&steam, "workshop/content/294100/11", "a.mine", &[("Defs/t.xml", &calm(2))]);
    add_mod(&steam, "workshop/content/294100/22", "b.theirs", &[("Defs/t.xml", &calm(9))]);
    for (ids, weight, missing) in [
        ("b.theirs ludeon.rimworld", 9.0, 0),
        ("ludeon.rimworld b.theirs A.Mine", 1.0, 0),
        ("ludeon.rimworld gone a.mine_steam", 2.0, 1),
    ] {
        let entries: String = ids.split(' ').map(|id| format!("<li>{id}</li>")).collect();
        steam.write(
            "ModsConfig.xml",
            format!("<ModsConfigData><activeMods>{entries}</activeMods></ModsConfigData>"),
        );
        let pawns = crate::support::ask("rimworld.pawn", "-n 100k --set traits.most=1")
            .with("--game", steam.path("common/RimWorld"))
            .with("--mod", steam.path("ModsConfig.xml"));
        // Royalty is installed but not in the list, so its trait must not appear.
        calm_weighs(&pawns, weight);
        assert_eq!(problems(&pawns).len(), missing);
    }
}

#[test]
fn what_the_game_survives_is_a_warning_with_file_and_line() {
    let game = rimworld();
    let faulty = "<Defs>\n<GeneDef Name='A' ParentName='B'><defName>A</defName></GeneDef><GeneDef Name='B' ParentName='A' Abstract='True'/>\n\
                  <GeneDef ParentName='Gone'><defName>C</defName><minAgeActive>lots</minAgeActive></GeneDef>\n\
                  <TraitDef><defName>D</defName><conflictingTraits><li>Gone</li><li MayRequire='x'>Theirs</li></conflictingTraits></TraitDef></Defs>";
    let failing = format!("<Patch>\n{}</Patch>", operation("Test", "Defs/Nothing", "").repeat(20));
    add_mod(
        &game,
        "m",
        "m",
        &[
            ("Defs/a.xml", "<Defs>\n<TraitDef>"),
            ("Defs/b.xml", faulty),
            ("Defs/c.xml", &calm(9)),
            ("Patches/p.xml", &failing),
            ("Assemblies/Code.DLL", ""),
        ],
    );
    game.write(
        "m/About/About.xml",
        game.read("m/About/About.xml").replace(
            "<modDependencies/>",
            "<modDependencies><li><packageId>some.library</packageId><displayName>It</displayName>\
             <downloadUrl>u</downloadUrl></li></modDependencies>",
        ),
    );

    let pawns = with_mods(&game, &["m"]);
    calm_weighs(&pawns, 9.0);
    let output = pawns.output(&[CALM]);
    let in_json = output.json()["scenarios"][0]["warnings"].to_string().replace("\\\"", "\"");
    let printed = output.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "The m has code (a DLL): its data was read, its code was not",
        "dependency that is not loaded: some.library",
        "The m/Defs/a.xml:2: This file is not valid XML",
        "The m/Defs/b.xml:2: A: Inheritance goes in a cycle, B -> A",
        "The m/Defs/b.xml:3: C: No def has Name=\"Gone\"",
        "The m/Defs/b.xml:3: C: The game cannot read `lots` in <minAgeActive>",
        "The m/Defs/b.xml:4: D: No TraitDef is named `Gone`",
        "The m/Patches/p.xml:2: PatchOperationTest failed",
        "And 15 more patches that failed",
    ] {
        assert!(
            printed.contains(expected) && in_json.contains(expected),
            "no `{expected}` in {printed}"
        );
    }
    assert!(!printed.contains("Theirs"));

    game.write("s.toml", "model = 'rimworld.pawn'\nsamples = 100\ngame = '.'\nmods = ['m']\nchart = [{ of = 'age' }]").run(&["run", "s.toml", "--out", "reports/s"]).succeeds();
    assert!(
        ["index.html", "age.svg"]
            .iter()
            .all(|file| game.read(&format!("reports/s/{file}")).contains("its code was not"))
    );
}

#[test]
fn a_slip_that_changes_the_odds_is_named() {
    let trait_with = |fields: &str| {
        format!("<TraitDef><defName>T</defName><degreeDatas><li/></degreeDatas>{fields}</TraitDef>")
    };
    let def =
        |class: &str, fields: &str| format!("<{class}><defName>D</defName>{fields}</{class}>");
    let old_gain = "<skillGains><li><key>Juggling</key><value>1</value></li></skillGains>";
    #[rustfmt::skip]
    let cases = [
        (trait_with("<comonality>5</comonality>"), "the nearest field, <commonality>"),
        (trait_with("<Commonality>5</Commonality>"), "is read as <commonality>"),
        (trait_with(&"<commonality>5</commonality>".repeat(2)), "<commonality> is given twice"),
        (trait_with("<commonality>-1</commonality>"), "`-1` in <commonality> as 0"),
        (trait_with("9"), "holds `9` outside any field"),
        (trait_with("<skillGains><Juggling>1</Juggling></skillGains>"), "into an entry of <degreeDatas>"),
        (trait_with("<conflictingTraits>Calm</conflictingTraits>"), "as in <li>Calm</li>"),
        (trait_with("<disabledWorkTags>violent</disabledWorkTags>"), "Write Violent"),
        (format!("<TraitDefs>{}</TraitDefs>", trait_with("")), "out of <TraitDefs>"),
        (def("BackstoryDef", old_gain), "Write <Juggling>1</Juggling>"),
        (def("BackstoryDef", "<forcedTraits><li>Calm</li></forcedTraits>"), "Write <Calm>0</Calm>"),
        (def("BackstoryDef", "<workDisables>Violent, Mine</workDisables>"), "Write one of None"),
        (def("GeneDef", "<forcedTraits><Calm/></forcedTraits>"), "Make it an <li>"),
        (def("FactionDef", "<xenotypeSet><Ogre>1</Ogre></xenotypeSet>"), "into <xenotypeChances>"),
        (def("PawnKindDef", "<defaultFactionDef>Gone</defaultFactionDef>"), "No FactionDef is named"),
    ];
    let game = rimworld();
    let of_mod = |defs: &str| {
        add_mod(&game, "m", "m", &[("Defs/d.xml", &format!("<Defs>{defs}</Defs>"))]);
        problems(&with_mods(&game, &["m"]))
    };
    assert_eq!(of_mod(&trait_with("<description>Unread</description>")), [""; 0]);
    for (defs, slip) in cases {
        let found = of_mod(&defs);
        assert!(matches!(&found[..], [only] if only.contains(slip)), "{defs}: {found:?}");
    }
    of_mod(&trait_with("<COMMONALITY>4</COMMONALITY>"));
    with_mods(&game, &["m"]).gives(&[(CALM, 3.0 / 8.0)]);
}

#[test]
fn warnings_come_before_the_error_that_they_explain() {
    let game = rimworld();
    let kind = "<Defs><PawnKindDef ParentName='Gone'><defName>K</defName></PawnKindDef></Defs>";
    add_mod(&game, "m", "m", &[("Defs/a.xml", "<Defs>&</Defs>"), ("Defs/b.xml", kind)]);
    let pawns = || with_mods(&game, &["m"]);
    pawns().output(&["P(has(traits, 'zed'))"]).is_refused_with(&["a.xml:1", "`zed`"]);
    pawns().with("-r", "kind=K").output(&[CALM]).is_refused_with(&["\"Gone\"", "K has no <race>"]);
    let listing = game.run(&["models", "rimworld.pawn", "--game", ".", "--mod", "m"]);
    assert!(listing.stderr.contains("a.xml:1"), "{}", listing.stderr);
}

#[test]
fn what_is_no_mod_or_is_past_a_limit_is_refused() {
    let game = rimworld();
    let refuses = |folder: &str, cause: &str| {
        with_mods(&game, &[folder]).output(&[CALM]).is_refused_with(&[cause])
    };
    refuses("absent", "does not exist");
    refuses("Data", "has no About/About.xml");
    refuses("Version.txt", "neither a mod's folder nor a ModsConfig.xml");
    let deeper = operation("Add", "Defs/SkillDef//*[not(*)]", "<value><a/></value>").repeat(300);
    add_mod(&game, "deep", "m", &[("Patches/p.xml", &format!("<Patch>{deeper}</Patch>"))]);
    refuses("deep", "limit of 256");
}
