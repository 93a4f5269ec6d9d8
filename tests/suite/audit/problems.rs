//! An audit's problems, whose they are, and what it says can never be seen.

use super::*;

#[test]
fn an_error_fails_the_audit_and_a_warning_only_a_strict_one() {
    let with_fields = |fields: &str| {
        game(&format!(
            "\n<TraitDef><defName>New</defName><degreeDatas><li/></degreeDatas>\n{fields}</TraitDef>"
        ))
    };
    let codes = |game: &Sandbox| ["", "--strict"].map(|options| run(game, options).code);
    assert_eq!(codes(&with_fields("")), [0, 0]);
    assert_eq!(codes(&with_fields("<label>[new]</label>")), [0, 1]);

    let misspelt = with_fields("<comonality>2</comonality>");
    assert_eq!(codes(&misspelt), [1, 1]);
    let audit = audit(&misspelt, "");
    let problem = only_problem(&audit, "unknown_field");
    let place = ["severity", "file", "line", "def"].map(|key| problem[key].clone());
    assert_eq!(json!(place), json!(["error", "Mod/Defs/All.xml", 3, "New"]));
    assert!(problem["fix"].as_str().unwrap().contains("<commonality>"));

    misspelt.write("s.toml", "model = 'rimworld.pawn'\nsamples = 100\ngame = '.'\nmods = ['Mod']\n[[claim]]\nsays = 'Adults'\nmeasure = 'min(age)'\nis = '>= 13'");
    let check = |options| misspelt.run(&words(&format!("check s.toml {options}"))).code;
    assert_eq!([check(""), check("--strict")], [0, 1]);
}

#[test]
fn another_mods_error_is_listed_last_and_fails_nothing() {
    let game =
        game("<TraitDef><defName>Odd one</defName><degreeDatas><li/></degreeDatas></TraitDef>");
    game.write("Other/About/About.xml", "<ModMetaData><packageId>a.b</packageId></ModMetaData>");
    game.write("Other/Defs/a.xml", "<Defs>");
    let audit = audit(&game, "--mod Other");
    let owns: Vec<&Value> = list(&audit, "problems").iter().map(|own| &own["own"]).collect();
    assert_eq!(json!(owns), json!([true, false]), "{audit:#}");
    assert_eq!(run(&game, "--mod Other").code, 0);
}

#[test]
fn the_games_checks_at_start_up_are_warnings() {
    let of_trait = |fields: &str| format!("<TraitDef><defName>D</defName>{fields}</TraitDef>");
    let titles = "<title>t</title><titleShort>t</titleShort>";
    let of_story =
        |category, fields: &str| story("BackstoryDef", "D", "Adulthood", category, fields);
    let two_filters = only_from("Town") + "<backstoryFilters/>";
    #[rustfmt::skip]
    let cases = [
        (of_trait(""), 1),
        (of_trait("<ignoreConfigErrors>true</ignoreConfigErrors>"), 0),
        (of_trait("<degreeDatas><li/><li><degree>0</degree></li></degreeDatas>"), 1),
        (of_story("Town", titles), 0),
        (of_story("Town", ""), 2),
        (of_story("Pirate", &format!("{titles}<workDisables>Violent</workDisables>")), 1),
        (fighter("D", ""), 0),
        (fighter("D", &two_filters), 1),
        ("<XenotypeDef><defName>D</defName></XenotypeDef>".to_owned(), 1),
    ];
    for (def, expected) in cases {
        let audit = audit(&game(&def), "");
        let is_check =
            |own: &&Value| own["kind"] == "startup_check" && own["severity"] == "warning";
        assert_eq!(list(&audit, "problems").iter().filter(is_check).count(), expected, "{def}");
    }
}

#[test]
fn a_faction_may_require_a_meme_that_it_does_not_list_as_allowed() {
    let failures = |list: &str, meme: &str| {
        let game = game("");
        let lists = format!(
            "<requiredMemes><li>Greed</li></requiredMemes><{list}><li>{meme}</li></{list}>"
        );
        game.write("Mod/Patches/p.xml", patch("Add", "Defs/FactionDef[defName='Raid']", &lists));
        audit(&game, "")["problems"].to_string().matches("meme Greed").count()
    };
    assert_eq!([failures("allowedMemes", "Pride"), failures("disallowedMemes", "Greed")], [0, 1]);
}

#[test]
fn an_empty_pool_and_failed_tries_name_the_def_at_fault() {
    let defs = [
        fighter("Lost", &only_from("Nowhere")),
        fighter("Guard", &(only_from("Abbey") + "<requiredWorkTags>Violent</requiredWorkTags>")),
        story(
            "BackstoryDef",
            "Novice",
            "Childhood",
            "Abbey",
            "<workDisables>Violent</workDisables>",
        ),
        story("BackstoryDef", "Monk", "Adulthood", "Abbey", ""),
    ];
    let audit = audit(&game(&defs.concat()), "");
    assert_eq!(only_problem(&audit, "empty_pool")["def"], "Lost");
    let failed = only_problem(&audit, "failed_tries");
    assert_eq!((&failed["severity"], &failed["def"]), (&json!("error"), &json!("Novice")));
    assert!(failed["message"].as_str().unwrap().starts_with("All of the Guard pawns"), "{failed}");
}

#[test]
fn a_xenotype_that_cannot_fight_is_blamed_on_the_set_that_lists_it() {
    let game = game("");
    game.write(
        "Mod/Patches/a.xml",
        patch("Add", "Defs/XenotypeDef[defName='Dove']/genes", "<li>Deft</li>"),
    );
    game.write("Mod/Patches/b.xml", patch("Add", CHANCES, "<Ape>0.1</Ape>\n<Dove>0.2</Dove>"));
    let audit = audit(&game, "");
    let failed = only_problem(&audit, "failed_tries");
    assert_eq!((&failed["def"], &failed["file"]), (&json!("Dove"), &json!("Mod/Patches/b.xml")));
    assert_eq!(failed["line"], 3);
    assert!(failed["message"].as_str().unwrap().contains("Unverified"));
}

#[test]
fn what_can_never_appear_is_listed_with_its_reason() {
    let defs = [
        &story("BackstoryDef", "Found", "Childhood", "Town", ""),
        &story("BackstoryDef", "Stray", "Childhood", "town", ""),
        "<TraitDef><defName>Rare</defName><commonality>0</commonality><degreeDatas><li/></degreeDatas></TraitDef>
         <TraitDef><defName>Given</defName><commonality>0</commonality><degreeDatas><li/></degreeDatas></TraitDef>
         <TraitDef><defName>Half</defName><degreeDatas><li><degree>1</degree></li>
           <li><degree>2</degree><commonality>0</commonality></li></degreeDatas></TraitDef>
         <GeneDef><defName>Loose</defName></GeneDef>
         <GeneDef><defName>Held</defName><forcedTraits><li><def>Given</def></li></forcedTraits></GeneDef>
         <XenotypeDef><defName>Shy</defName><factionlessGenerationWeight>0</factionlessGenerationWeight></XenotypeDef>
         <XenotypeDef><defName>Met</defName><genes><li>Held</li></genes></XenotypeDef>",
        &fighter("Carrier", &xenotypes("<Met>0.5</Met>")),
    ];
    let game = game(&defs.concat());
    let audit = audit(&game, "");
    let named = |own: &Value| format!("{} {}", own["what"], own["def"]).replace('"', "");
    let never: Vec<String> = list(&audit, "never").iter().map(named).collect();
    assert_eq!(
        never,
        ["backstory Stray", "trait Rare", "degree Half", "xenotype Shy", "gene Loose"]
    );
    assert!(audit["never"][0]["why"].as_str().unwrap().contains("`Town`"));

    let mut line = words("explain rimworld.pawn --game . --mod Mod --where");
    line.push("childhood == 'Stray'");
    let output = game.run(&line);
    assert!((output.stdout + &output.stderr).contains("`town`"));
}

#[test]
fn a_backstory_that_only_an_open_filter_takes_is_a_warning_and_is_not_called_never_seen() {
    let game = game(&story("BackstoryDef", "Stray", "Childhood", "town", ""));
    let filter = only_from("Town").replace("categories", "categoriesAdulthood");
    game.write("Data/Core/Defs/Miner.xml", format!("<Defs>{}</Defs>", fighter("Miner", &filter)));
    let audit = audit(&game, "");
    assert_eq!(audit["never"], json!([]));
    assert!(only_problem(&audit, "never_seen")["message"].as_str().unwrap().contains("only Miner"));
    let output = game.run(&words("compare rimworld.pawn --game . --mod Mod -n 2k --out out"));
    assert!(output.stderr.contains("`town`"), "{}", output.stderr);
}

#[test]
fn what_a_mod_breaks_in_a_dependency_is_its_own_problem() {
    let miner =
        fighter("Miner", &(only_from("Deep") + "<requiredWorkTags>Mining</requiredWorkTags>"));
    let theirs = [
        &story("BackstoryDef", "Mole", "Childhood", "Deep", ""),
        &story("BackstoryDef", "Digger", "Adulthood", "Deep", ""),
        &miner,
        &fighter("Druid", "<forcedTraits><Oak>0</Oak></forcedTraits>"),
        "<TraitDef Name='Spoilt' Abstract='True'><commonality>5%</commonality></TraitDef>
         <TraitDef><defName>Oak</defName><degreeDatas><li/></degreeDatas></TraitDef>",
    ];
    let own_problems = |file: &str, text: String| {
        let game = game("");
        game.write(
            "Other/About/About.xml",
            "<ModMetaData><packageId>a.b</packageId></ModMetaData>",
        )
        .write("Other/Defs/a.xml", format!("<Defs>{}</Defs>", theirs.concat()))
        .write(file, text);
        let audit = audit(&game, "--mod Other");
        let own = list(&audit, "problems").iter().filter(|own| own["own"] == true);
        let own = own.inspect(|own| assert_eq!(own["file"], file));
        own.map(|own| own["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let patched = |class, def: &str, path: &str, value| {
        own_problems(
            "Mod/Patches/p.xml",
            patch(class, &format!("Defs/*[defName='{def}']{path}"), value),
        )
    };
    assert_eq!(patched("Add", "Mole", "", "<bodyTypeMale>Thin</bodyTypeMale>"), "");
    assert_eq!(patched("Add", "Mole", "", "<workDisables>Mining</workDisables>"), "failed_tries");
    assert_eq!(patched("Replace", "Digger", "/spawnCategories/li", "<li>Town</li>"), "empty_pool");
    assert_eq!(
        patched("Replace", "Oak", "/degreeDatas", "<degreeDatas/>"),
        "generation startup_check"
    );
    assert_eq!(patched("Add", "Oak", "/degreeDatas/li", "<degree>1</degree>"), "generation");
    assert_eq!(
        patched("Replace", "Oak", "", "<StatDef><defName>S</defName></StatDef>"),
        "unknown_name"
    );
    let heir = "<Defs><TraitDef ParentName='Spoilt'><defName>Heir</defName></TraitDef></Defs>";
    assert_eq!(own_problems("Mod/Defs/All.xml", heir.to_owned()), "bad_value");
}

#[test]
fn a_dependencys_own_fault_stays_its_own_if_the_mod_touches_the_def_or_switches_it_on() {
    let thug = "Defs/PawnKindDef[defName='Thug']";
    let switched_on = only_from("Typo").replacen("<li>", "<li MayRequire='test.audit'>", 1);
    let meek = "<Dove MayRequire='test.audit'>0.2</Dove>";
    let weightless = "<degreeDatas><li><commonality>0</commonality></li>\
        <li><degree>1</degree><commonality>0</commonality></li></degreeDatas>";
    for theirs in [
        patch("Add", thug, &only_from("Typo")),
        patch("Add", thug, &switched_on),
        patch("Add", CHANCES, meek),
        patch("Replace", "Defs/TraitDef[defName='Ash']/degreeDatas", weightless),
        patch("Replace", "Defs/TraitDef[defName='Ash']/degreeDatas", "<degreeDatas/>"),
    ] {
        let game =
            game("<TraitDef><defName>New</defName><degreeDatas><li/></degreeDatas></TraitDef>");
        let harmless = patch(
            "Add",
            "Defs/*[defName='Thug' or defName='Raid' or defName='Ash']",
            "<label>a</label>",
        );
        game.write(
            "Other/About/About.xml",
            "<ModMetaData><packageId>a.b</packageId></ModMetaData>",
        )
        .write("Other/Patches/p.xml", &theirs)
        .write("Mod/Patches/p.xml", harmless);
        let audit = audit(&game, "--mod Other");
        let files: Vec<&Value> = list(&audit, "problems").iter().map(|own| &own["file"]).collect();
        assert!(!files.is_empty(), "{theirs}");
        assert!(files.iter().all(|file| *file == "Other/Patches/p.xml"), "{:#}", audit["problems"]);
    }
}

#[test]
fn a_fault_that_a_mod_copies_or_makes_a_def_inherit_is_its_own() {
    let lost = fighter("Lost", &only_from("Typo"));
    let hollow = "<TraitDef><defName>Hollow</defName></TraitDef>";
    let parent = format!(
        "<PawnKindDef Name='Astray' ParentName='Fighter' Abstract='True'>{}</PawnKindDef>",
        only_from("Typo")
    );
    let files = |theirs: &str, file: &str, ours: String| {
        let game = game("");
        game.write(
            "Other/About/About.xml",
            "<ModMetaData><packageId>a.b</packageId></ModMetaData>",
        )
        .write("Other/Defs/a.xml", format!("<Defs>{theirs}</Defs>"))
        .write(file, ours);
        let audit = audit(&game, "--mod Other");
        list(&audit, "problems").iter().map(|own| own["file"].clone()).collect::<Vec<_>>()
    };
    let copied = |def: &str| files(def, "Mod/Defs/All.xml", format!("<Defs>{def}</Defs>"));
    assert_eq!(copied(&lost), ["Mod/Defs/All.xml"]);
    assert_eq!(copied(hollow), ["Mod/Defs/All.xml"; 2]);
    let reparent = "<Patch><Operation Class='PatchOperationAttributeSet'>\
        <xpath>Defs/PawnKindDef[defName='Heir']</xpath>\
        <attribute>ParentName</attribute><value>Astray</value></Operation></Patch>";
    let theirs = parent + &fighter("Heir", "");
    assert_eq!(files(&theirs, "Mod/Patches/p.xml", reparent.to_owned()), ["Mod/Patches/p.xml"]);
}

#[test]
fn a_kind_that_asks_for_more_skill_than_there_is_always_fails() {
    for field in ["minBestSkillLevel", "minTotalSkillLevels"] {
        let game = game(&fighter("Sage", &format!("<{field}>21</{field}>")));
        let audit = audit(&game, "");
        let problem = only_problem(&audit, "failed_tries");
        assert_eq!((&problem["def"], &problem["own"]), (&json!("Sage"), &json!(true)));
        assert!(!run(&game, "").stdout.contains("Worked out exactly"));
    }
}

#[test]
fn a_strict_check_fails_on_what_the_game_logs_as_it_makes_the_pawns() {
    let game = game(&fighter("Lost", &only_from("Typo")));
    let code = |kind: &str, options: &str| {
        let claim = "[[claim]]\nsays = 'Adults'\nmeasure = 'min(age)'\nis = '>= 13'";
        let setup = "model = 'rimworld.pawn'\nsamples = 100\ngame = '.'\nmods = ['Mod']";
        game.write("s.toml", format!("{setup}\nrequest.kind = '{kind}'\n{claim}"));
        game.run(&words(&format!("check s.toml {options}"))).code
    };
    assert_eq!([code("Lost", ""), code("Lost", "--strict"), code("Thug", "--strict")], [0, 1, 0]);
}

#[test]
fn a_caravans_trader_must_be_a_trader() {
    let traders = "<traders><Pedlar>1</Pedlar></traders>";
    let problems = |fields: &str| {
        let game = game(&fighter("Pedlar", fields));
        game.write(
            "Mod/Patches/p.xml",
            patch("Add", "Defs/FactionDef/pawnGroupMakers/li", traders),
        );
        audit(&game, "")
    };
    assert_eq!(only_problem(&problems(""), "generation")["defs"], json!(["Pedlar", "Raid"]));
    assert_eq!(problems("<trader>true</trader>")["problems"], json!([]));
}

#[test]
fn a_parent_that_its_may_require_leaves_out_is_named_as_that() {
    let game = game(
        "<TraitDef Name='Base' Abstract='True' MayRequire='a.b'/>
         <TraitDef ParentName='Base'><defName>Heir</defName><degreeDatas><li/></degreeDatas></TraitDef>",
    );
    let audit = audit(&game, "");
    assert!(only_problem(&audit, "bad_parent")["message"].as_str().unwrap().contains("MayRequire"));
}
