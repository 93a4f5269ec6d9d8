//! Audits of RimWorld mods, and what other commands borrow from them.
//!
//! The game is the town of `pawn_faults`, with raiders of whom one in ten is an Ape.

use serde_json::{Value, json};

use crate::pawn_faults::{Town, story, xenotypes};
use crate::support::{Output, Sandbox, assert_covers, files_in, number, words};

const RAIDERS: &str = "<Defs>
<PawnKindDef Name='Fighter' Abstract='True'><race>Human</race><combatPower>50</combatPower>
  <initialWillRange>1~2</initialWillRange><initialResistanceRange>1~2</initialResistanceRange>
  <defaultFactionDef>Raid</defaultFactionDef></PawnKindDef>
<PawnKindDef ParentName='Fighter'><defName>Thug</defName></PawnKindDef>
<PawnKindDef ParentName='Fighter'><defName>Elder</defName><minGenerationAge>30</minGenerationAge></PawnKindDef>
<FactionDef><defName>Raid</defName><pawnsPlural>raiders</pawnsPlural>
  <backstoryCategories><li>Civil</li></backstoryCategories>
  <xenotypeSet><xenotypeChances><Ape MayRequire='Ludeon.RimWorld.Biotech'>0.1</Ape></xenotypeChances></xenotypeSet>
  <pawnGroupMakers><li><options><Thug>5</Thug><Elder>1</Elder></options></li></pawnGroupMakers></FactionDef>
</Defs>";
const CHANCES: &str = "Defs/FactionDef[defName='Raid']/xenotypeSet/xenotypeChances";

fn game(defs: &str) -> Sandbox {
    let Town(game) = Town::new("test.audit", defs);
    game.write("Data/Core/Defs/Raiders.xml", RAIDERS);
    game
}

fn patch(class: &str, xpath: &str, value: &str) -> String {
    format!(
        "<Patch>\n<Operation Class='PatchOperation{class}'><xpath>{xpath}</xpath>\
         <value>{value}</value></Operation></Patch>"
    )
}

fn with_apes(chance: f64) -> String {
    patch("Replace", &format!("{CHANCES}/Ape"), &format!("<Ape>{chance}</Ape>"))
}

fn half_apes() -> Sandbox {
    let game = game("");
    game.write("Mod/Patches/p.xml", with_apes(0.5));
    game
}

fn run(game: &Sandbox, options: &str) -> Output {
    game.run(&words(&format!("audit Mod --game . -n 20k --out out {options}")))
}

fn audit(game: &Sandbox, options: &str) -> Value {
    run(game, &format!("--json {options}")).json()["audit"].take()
}

fn list<'a>(audit: &'a Value, key: &str) -> &'a [Value] {
    audit[key].as_array().unwrap()
}

#[track_caller]
fn only_problem<'a>(audit: &'a Value, kind: &str) -> &'a Value {
    let found: Vec<&Value> =
        list(audit, "problems").iter().filter(|own| own["kind"] == kind).collect();
    assert_eq!(found.len(), 1, "{:#}", audit["problems"]);
    found[0]
}

fn fighter(name: &str, fields: &str) -> String {
    format!("<PawnKindDef ParentName='Fighter'><defName>{name}</defName>{fields}</PawnKindDef>")
}

fn only_from(category: &str) -> String {
    format!(
        "<backstoryFiltersOverride><li><categories><li>{category}</li></categories></li>\
         </backstoryFiltersOverride>"
    )
}

#[test]
fn a_mod_that_does_nothing_has_nothing_to_report() {
    let game = game("");
    let audit = audit(&game, "--strict");
    assert!(
        ["problems", "never", "changes"].iter().all(|key| list(&audit, key).is_empty()),
        "{audit:#}"
    );
    assert!(run(&game, "--strict").succeeds().contains("It touches nothing that is modelled"));
}

#[test]
fn like_changes_are_one_line_for_the_faction() {
    let game = half_apes();
    let audit = audit(&game, "");
    let of_apes: Vec<&Value> = list(&audit, "changes")
        .iter()
        .filter(|own| own["measure"] == "P(xenotype == 'Ape')")
        .collect();
    let [change] = of_apes[..] else { panic!("{of_apes:#?}") };
    assert_eq!(
        (&change["who"], &change["members"]),
        (&json!("Raiders"), &json!(["Thug", "Elder"]))
    );
    assert_eq!(change["defs"], json!(["Ape", "Raid"]));
    assert_covers(&change["base"], 0.1);
    assert_covers(&change["variant"], 0.5);
    assert_covers(&change["difference"], 0.4);
    assert!(list(&audit, "changes").iter().all(|own| own["who"] == "Raiders"), "{audit:#}");
    assert!(run(&game, "").succeeds().contains("Raiders: Ape 10% to 50%"));
}

#[test]
fn a_new_starting_kind_is_compared_with_the_old() {
    let game = game("");
    let players = "<Defs><FactionDef><defName>Us</defName><isPlayer>true</isPlayer>\
        <basicMemberKind>Thug</basicMemberKind><backstoryCategories><li>Town</li></backstoryCategories>\
        </FactionDef></Defs>";
    let field = "Defs/FactionDef[defName='Us']/basicMemberKind/text()";
    game.write("Data/Core/Defs/Us.xml", players)
        .write("Mod/Patches/p.xml", patch("Replace", field, "Elder"));
    let audit = audit(&game, "");
    let change = list(&audit, "changes").iter().find(|own| own["measure"] == "mean(age)").unwrap();
    // Ages are a triangle from 20 to 40, cut to whole years, and an elder's are its upper half.
    assert_covers(&change["base"], 29.5);
    assert_covers(&change["variant"], 32.85);
}

#[test]
fn a_group_gains_and_loses_only_kinds_that_exist() {
    let game = game("");
    let changes = |patch: String| {
        let audit = audit(game.write("Mod/Patches/p.xml", patch), "");
        let words = list(&audit, "changes").iter().map(|own| own["words"].as_str().unwrap());
        (words.collect::<String>(), audit["obstacle"].is_string(), list(&audit, "never").len())
    };
    let spoil = |name: &str, field: &str| patch("Add", &format!("Defs/*[defName='{name}']"), field);
    let gone = "Raiders: Elder is gone (weight in all groups: 1)".to_owned();
    assert_eq!(
        changes(spoil("Elder", "<maxGenerationAge>old</maxGenerationAge>")),
        (gone, false, 0)
    );
    let options = "Defs/FactionDef/pawnGroupMakers/li/options";
    assert_eq!(changes(patch("Add", options, "<Thugg>5</Thugg>")), (String::new(), false, 0));
    let no_race = spoil("Human", "<race><lifeExpectancy>80y</lifeExpectancy></race>");
    assert_eq!(changes(no_race), (String::new(), true, 0));
}

#[test]
fn an_earlier_version_takes_the_place_of_the_game() {
    let game = half_apes();
    game.write("Old/About/About.xml", game.read("Mod/About/About.xml"));
    game.write("Old/Patches/p.xml", with_apes(0.8));
    let audit = audit(&game, "--against Old");
    let change = list(&audit, "changes").iter().find(|own| own["defs"][0] == "Ape").unwrap();
    assert_covers(&change["base"], 0.8);
    assert_covers(&change["variant"], 0.5);

    let line =
        "compare rimworld.pawn --game . --mod Mod --against Old -r kind=Thug -n 20k --out out";
    let changes = game.findings(&words(line))["comparisons"][0]["changes"].take();
    let of_apes = changes.as_array().unwrap().iter().find(|own| own["name"] == "Ape");
    assert_covers(&of_apes.unwrap()["difference"], -0.3);
}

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
    game.write("Mod/Patches/b.xml", patch("Add", CHANCES, "<Dove>0.2</Dove>"));
    let audit = audit(&game, "");
    let failed = only_problem(&audit, "failed_tries");
    assert_eq!((&failed["def"], &failed["file"]), (&json!("Dove"), &json!("Mod/Patches/b.xml")));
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
fn only_the_fields_that_are_not_applied_are_called_unmodelled() {
    let fields = "<maleCommonality>0</maleCommonality><bodyTypeMale>Thin</bodyTypeMale>";
    let def = story("AlienRace.AlienBackstoryDef", "Maid", "Childhood", "Town", fields);
    let Town(game) = Town::new("erdelf.HumanoidAlienRaces", &def);
    let unmodelled = audit(&game, "")["unmodelled"].to_string();
    assert!(
        unmodelled.contains("BackstoryDef that are not modelled: <bodyTypeMale>."),
        "{unmodelled}"
    );
}

#[test]
fn compare_says_where_a_change_would_show_and_takes_a_new_kind() {
    let game = half_apes();
    let compare =
        |more: &str| format!("compare rimworld.pawn --game . --mod Mod -n 5k --out out {more}");
    let printed = game.run(&words(&compare(""))).succeeds();
    assert!(printed.contains("Nothing moved") && printed.contains("-r kind=Thug"), "{printed}");

    game.write("Mod/Defs/All.xml", format!("<Defs>{}</Defs>", fighter("Scout", "")));
    let changes =
        game.findings(&words(&compare("-r kind=Scout")))["comparisons"][0]["changes"].take();
    let of_apes = changes.as_array().unwrap().iter().find(|own| own["name"] == "Ape").unwrap();
    assert!(of_apes["base"]["estimate"].is_null());
    assert_covers(&of_apes["variant"], 0.5);
}

#[test]
fn compare_does_not_call_a_mod_harmless_that_the_game_would_switch_off() {
    let game = half_apes();
    game.write("Mod/Patches/broken.xml", "<Patch>");
    let line = "compare rimworld.pawn --game . --mod Mod -n 2k --out out";
    let printed = game.run(&words(line)).succeeds();
    assert!(printed.contains("switch the mod off") && !printed.contains("No request"), "{printed}");
}

fn tune(game: &Sandbox, xenotype: &str, patch: &str) -> Output {
    let line = format!(
        "tune rimworld.pawn --game . --mod Mod -r kind=Thug --measure P(xenotype=='{xenotype}') \
         --vary FactionDef.Raid.xenotypeSet.xenotypeChances.{xenotype}=0..0.6 --target 30% \
         --patch Mod/Patches/{patch}"
    );
    game.run(&words(&line))
}

fn ask_thugs(game: &Sandbox, measure: &str, options: &str) -> Value {
    let line =
        format!("ask rimworld.pawn {measure} --game . --mod Mod -r kind=Thug -n 100k {options}");
    game.findings(&words(&line))
}

#[test]
fn a_tuned_patch_is_harmless_without_the_expansion() {
    let game = game("");
    tune(&game, "Ape", "t.xml").succeeds();
    let share = &ask_thugs(&game, "P(xenotype=='Ape')", "")["results"][0]["estimate"];
    assert!((number(share) - 0.3).abs() < 0.015, "{share}");
    let without = ask_thugs(&game, "mean(age)", "-r expansions=none");
    assert!(
        without["data"]["problems"].as_array().is_none_or(Vec::is_empty),
        "{}",
        without["data"]
    );
}

#[test]
fn a_tuned_patch_is_tested_where_it_is_written() {
    let game = game("<XenotypeDef><defName>Gnome</defName></XenotypeDef>");
    game.write("Mod/Patches/m.xml", patch("Add", CHANCES, "<Gnome>0.2</Gnome>"));
    let early = tune(&game, "Gnome", "a.xml");
    assert!(early.code != 0 && !game.path("Mod/Patches/a.xml").exists(), "{}", early.stdout);

    let printed = tune(&game, "Gnome", "z.xml").succeeds();
    assert!(printed.contains("m.xml") && printed.contains("line 2"), "{printed}");
    let share = &ask_thugs(&game, "P(xenotype=='Gnome')", "")["results"][0]["estimate"];
    assert!((number(share) - 0.3).abs() < 0.015, "{share}");
}

#[test]
fn the_report_has_charts_and_keeps_a_mods_words_as_text() {
    let game = half_apes();
    let about =
        "<ModMetaData><name>&lt;script&gt;'''x'''</name><packageId>a.b</packageId></ModMetaData>";
    game.write("Mod/About/About.xml", about);
    run(&game, "").succeeds();
    let names: Vec<String> =
        files_in(&game.path("out")).into_iter().map(|(name, _)| name).collect();
    for file in ["index.html", "report.json", "changes.csv", "changes-in-xenotype.svg"] {
        assert!(names.iter().any(|name| name == file), "{names:?}");
    }
    assert!(!game.read("out/index.html").contains("<script>'''"));
    assert!(!run(&game, "--format wiki").succeeds().contains("<script>'''x'''"));
}

#[test]
fn bad_input_is_refused_and_nothing_is_written_into_the_mod() {
    let game = half_apes();
    for (line, cause) in [
        ("audit Absent --game .", "does not exist"),
        ("audit Data --game .", "is not a mod"),
        ("audit Mod", "--game"),
        ("audit Mod --game . --against Data", "is not a mod"),
        ("audit Mod --game . -r kind=Thug", "chooses `kind` by itself"),
        ("audit Mod --game . --out Mod/report", "mod"),
    ] {
        game.run(&words(line)).is_refused_with(&[cause]);
    }
    let mut within = game.command(&words("audit . --game .. -n 2k"));
    Output::of(within.current_dir(game.path("Mod"))).succeeds();
    let entries = std::fs::read_dir(game.path("Mod")).unwrap().count();
    assert_eq!(entries, ["About", "Defs", "Patches"].len());
}
