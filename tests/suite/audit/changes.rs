//! What an audit says that a mod changes, and what it names as left out.

use super::*;

/// The players' faction, whose starting pawns are Thugs.
const PLAYERS: &str = "<Defs><FactionDef><defName>Us</defName><isPlayer>true</isPlayer>\
    <basicMemberKind>Thug</basicMemberKind><backstoryCategories><li>Town</li></backstoryCategories>\
    </FactionDef></Defs>";

#[track_caller]
fn change<'a>(audit: &'a Value, who: &str, measure: &str) -> &'a Value {
    let is_it = |own: &&Value| own["who"] == who && own["measure"] == measure;
    list(audit, "changes").iter().find(is_it).unwrap_or_else(|| panic!("{audit:#}"))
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
    let mut of_pawns = list(&audit, "changes").iter().filter(|own| own["model"] == "rimworld.pawn");
    assert!(of_pawns.all(|own| own["who"] == "Raiders"), "{audit:#}");
    assert!(run(&game, "").succeeds().contains("Raiders: Ape 10% to 50%"));
}

#[test]
fn a_new_starting_kind_is_compared_with_the_old() {
    let game = game("");
    let field = "Defs/FactionDef[defName='Us']/basicMemberKind/text()";
    game.write("Data/Core/Defs/Us.xml", PLAYERS)
        .write("Mod/Patches/p.xml", patch("Replace", field, "Elder"));
    let audit = audit(&game, "");
    let change = list(&audit, "changes").iter().find(|own| own["measure"] == "mean(age)").unwrap();
    // Ages are a triangle from 20 to 40, cut to whole years, and an elder's are its upper half.
    assert_covers(&change["base"], 29.5);
    assert_covers(&change["variant"], 32.85);
    assert!(audit["changes"].to_string().contains("Elder is new (percent of starting pawns: 100)"));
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
fn a_leader_is_picked_evenly_among_the_entries_for_combat_and_the_fixed_kinds() {
    let game = game(&fighter("Boss", ""));
    let faction = "Defs/FactionDef[defName='Raid']";
    let maker = |kind: &str| {
        let li = format!("<li><kindDef>{kind}</kindDef><options><Elder>1</Elder></options></li>");
        patch("Add", &format!("{faction}/pawnGroupMakers"), &li)
    };
    let can_lead = "<factionLeader>true</factionLeader>";
    let fixed = "<fixedLeaderKinds><li>Boss</li></fixedLeaderKinds>";
    game.write("Mod/Patches/a.xml", patch("Add", "Defs/PawnKindDef[defName='Elder']", can_lead))
        .write("Mod/Patches/b.xml", patch("Add", faction, fixed))
        .write("Mod/Patches/c.xml", maker("Combat"))
        .write("Mod/Patches/d.xml", maker("Peaceful"));
    let audit = audit(&game, "");
    let leaders: Vec<&Value> = list(&audit, "changes")
        .iter()
        .filter(|own| own["family"] == "Percent chance to lead")
        .map(|own| &own["words"])
        .collect();
    assert_eq!(
        leaders,
        [
            "Raiders: Elder is new (percent chance to lead: 66.7)",
            "Raiders: Boss is new (percent chance to lead: 33.3)"
        ]
    );
}

#[test]
fn a_change_in_how_peaceful_groups_are_picked_is_called_unmodelled() {
    let (game, maker) = (game(""), "Defs/FactionDef[defName='Raid']/pawnGroupMakers/li");
    let is_named = |game: &Sandbox| {
        audit(game, "")["unmodelled"].to_string().contains("<pawnGroupMakers> of Raid changed")
    };
    assert!(!is_named(game.write("Mod/Patches/p.xml", with_apes(0.5))));
    let rarer = patch("Add", maker, "<commonality>5</commonality>");
    assert!(!is_named(game.write("Mod/Patches/p.xml", rarer)));
    let visitors = "<li><kindDef>Peaceful</kindDef><options><Elder>1</Elder></options></li>";
    assert!(is_named(
        game.write("Mod/Patches/p.xml", patch("Add", maker.trim_end_matches("/li"), visitors))
    ));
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
fn a_race_that_only_changes_its_class_has_no_new_fields() {
    let Town(game) = Town::new("erdelf.HumanoidAlienRaces", "");
    let human = "Defs/ThingDef[defName='Human']";
    let reclass = format!(
        "<Patch><Operation Class='PatchOperationAttributeSet'><xpath>{human}</xpath>\
         <attribute>Class</attribute><value>AlienRace.ThingDef_AlienRace</value></Operation></Patch>"
    );
    game.write("Data/Core/Patches/p.xml", patch("Add", human, "<tradeability>None</tradeability>"))
        .write("Mod/Patches/p.xml", reclass);
    let unmodelled = audit(&game, "")["unmodelled"].to_string();
    assert!(!unmodelled.contains("ThingDef"), "{unmodelled}");
}

#[test]
fn the_players_children_are_measured_apart_and_their_pool_is_checked() {
    let game = game(&story("BackstoryDef", "Imp", "Childhood", "Child", ""));
    // The town's humans are never under 20.
    assert_eq!(audit(game.write("Data/Core/Defs/Us.xml", PLAYERS), "")["changes"], json!([]));
    let from_five = patch("Replace", "Defs/ThingDef//points/li[1]", "<li>(5,0)</li>");
    game.write("Data/Core/Patches/p.xml", from_five);
    let with_imps = audit(&game, "");
    let imps = change(&with_imps, "Children of Us", "P(childhood == 'Imp')");
    assert_covers(&imps["variant"], 0.5);
    // No life stage is a baby's, so it is no fault that they have no backstory.
    assert!(list(&with_imps, "problems").iter().all(|own| own["severity"] == "warning"));
    assert_eq!(audit(&game, "-r expansions=none")["changes"], json!([]));

    let both = "Defs/BackstoryDef[defName='Tot' or defName='Imp']/spawnCategories/li";
    game.write("Mod/Patches/p.xml", patch("Replace", both, "<li>Town</li>"));
    let emptied = audit(&game, "");
    assert_eq!(only_problem(&emptied, "empty_pool")["file"], "Mod/Patches/p.xml");
}

#[test]
fn a_kind_that_joins_the_players_is_no_baseliner_unless_a_scenario_starts_with_it() {
    let shy = "<XenotypeDef><defName>Shy</defName>\
        <factionlessGenerationWeight>0</factionlessGenerationWeight></XenotypeDef>";
    let fields =
        format!("<defaultFactionDef>Us</defaultFactionDef>{}", xenotypes("<Shy>0.3</Shy>"));
    let game = game(&(fighter("Guest", &fields) + shy));
    game.write("Data/Core/Defs/Us.xml", PLAYERS);
    let joining = audit(&game, "");
    assert_eq!(joining["never"], json!([]));
    assert_covers(&change(&joining, "Us", "P(xenotype == 'Shy')")["variant"], 0.3);

    let scenario = "<Defs><ScenarioDef><defName>Go</defName><scenario><parts><li>\
        <kindDef>Guest</kindDef></li></parts></scenario></ScenarioDef></Defs>";
    let starting = audit(game.write("Mod/Defs/Go.xml", scenario), "");
    assert!(!starting["changes"].to_string().contains("Shy"), "{starting:#}");
    assert_eq!(starting["never"], json!([]));
}

#[test]
fn a_xenotype_chance_that_the_start_screen_hides_is_named() {
    let game = game("");
    game.write("Data/Core/Defs/Us.xml", PLAYERS);
    let named = |def: &str| {
        let add = patch("Add", &format!("Defs/*[defName='{def}']"), &xenotypes("<Ape>0.9</Ape>"));
        let unmodelled = audit(game.write("Mod/Patches/p.xml", add), "")["unmodelled"].to_string();
        unmodelled.contains(&format!("<xenotypeSet> of {def} does not act on the start screen"))
    };
    assert_eq!(["Thug", "Us", "Elder"].map(named), [true, true, false]);
}

#[test]
fn a_change_in_chronological_age_is_measured() {
    let range = "<chronologicalAgeRange>500~900</chronologicalAgeRange>";
    let game = game("");
    game.write("Mod/Patches/p.xml", patch("Add", "Defs/PawnKindDef[defName='Thug']", range));
    let audit = audit(&game, "");
    let change = change(&audit, "Raiders", "mean(chronological_age)");
    assert_covers(&change["base"], 29.5);
    assert_covers(&change["variant"], 699.5);
}

#[test]
fn an_unread_part_of_a_field_that_is_read_is_named() {
    let unmodelled = |xpath: &str, value: &str| {
        let game = game("");
        game.write("Mod/Patches/p.xml", patch("Add", xpath, value));
        list(&audit(&game, ""), "unmodelled")[1..].iter().map(Value::to_string).collect::<String>()
    };
    let (ash, degree) =
        ("Defs/TraitDef[defName='Ash']", "Defs/TraitDef[defName='Ash']/degreeDatas/li");
    let offset = |stat: &str| format!("<statOffsets><{stat}>0.1</{stat}></statOffsets>");
    assert_eq!(unmodelled(degree, &offset("MentalBreakThreshold")), "");
    assert_eq!(
        unmodelled(degree, &offset("MoveSpeed")),
        "\"Fields of TraitDef that are not modelled: <MoveSpeed>.\""
    );
    assert_eq!(
        unmodelled(
            "Defs/ThingDef/race",
            "<baseBodySize>2</baseBodySize><hasGenders>true</hasGenders>"
        ),
        "\"Fields of ThingDef that are not modelled: <baseBodySize>.\""
    );
    assert_eq!(
        unmodelled(ash, "<disabledWorkTypes><li>Show</li></disabledWorkTypes>"),
        "\"Fields of TraitDef whose effect is not measured: <disabledWorkTypes>.\""
    );
}
