//! What a mod does to weapons, health and raids, and what its faults there cost.
//!
//! A thug has 20 to 60 to spend. A pike takes 10 tin at 1 and a bow 4 cord at 8, with no work in either.

use itertools::Itertools;
use serde_json::Value;

use super::{audit, game, list, only_problem, patch, run};
use crate::support::{Ask, Sandbox, ask, assert_covers};

const KIT: &str = "<Defs>
<ThingDef><defName>Tin</defName><statBases><MarketValue>1</MarketValue></statBases>
  <stuffProps><categories><li>Ore</li></categories></stuffProps></ThingDef>
<ThingDef><defName>Cord</defName><statBases><MarketValue>8</MarketValue></statBases></ThingDef>
<ThingDef Name='Arm' Abstract='True'><equipmentType>Primary</equipmentType>
  <weaponTags><li>Crude</li></weaponTags></ThingDef>
<ThingDef ParentName='Arm'><defName>Pike</defName><costStuffCount>10</costStuffCount>
  <stuffCategories><li>Ore</li></stuffCategories></ThingDef>
<ThingDef ParentName='Arm'><defName>Bow</defName><costList><Cord>4</Cord></costList>
  <verbs><li><verbClass>Verb_Shoot</verbClass></li></verbs></ThingDef>
<BodyPartDef><defName>Trunk</defName><hitPoints>50</hitPoints></BodyPartDef>
<BodyPartDef><defName>Stalk</defName><hitPoints>40</hitPoints><tags><li>MovingLimbCore</li></tags></BodyPartDef>
<BodyDef><defName>Stick</defName><corePart><def>Trunk</def><parts>
  <li><def>Stalk</def><coverage>0.2</coverage></li><li><def>Stalk</def><coverage>0.2</coverage></li>
  </parts></corePart></BodyDef>
<HediffDef><defName>Rust</defName></HediffDef>
<HediffGiverSetDef><defName>Wear</defName><hediffGivers><li Class='HediffGiver_Birthday'><hediff>Rust</hediff>
  <ageFractionChanceCurve><points><li>(0, 0.01)</li><li>(9, 0.01)</li></points></ageFractionChanceCurve>
  </li></hediffGivers></HediffGiverSetDef>
</Defs>";
const THUG: &str = "Defs/PawnKindDef[defName='Thug']";

fn armed_game(defs: &str) -> Sandbox {
    let game = game(defs);
    let extend = |file: &str, after: &str, more: &str| {
        game.write(file, game.read(file).replace(after, &format!("{after}{more}")));
    };
    let of_race = "<body>Stick</body><hediffGiverSets><li>Wear</li></hediffGiverSets>";
    extend("Data/Core/Defs/All.xml", "<intelligence>Humanlike</intelligence>", of_race);
    let of_kinds = "<weaponTags><li>Crude</li></weaponTags><weaponMoney>20~60</weaponMoney>";
    extend("Data/Core/Defs/Raiders.xml", "<combatPower>50</combatPower>", of_kinds);
    game.write("Data/Core/Defs/Kit.xml", KIT);
    game
}

fn patched(class: &str, xpath: &str, value: &str) -> Sandbox {
    let game = armed_game("");
    game.write("Mod/Patches/p.xml", patch(class, xpath, value));
    game
}

fn thugs(game: &Sandbox, options: &str) -> Ask {
    let thugs = ask("rimworld.pawn", &format!("kind=Thug -n 50k {options}"));
    thugs.with("--game", game.path("")).with("--mod", game.path("Mod"))
}

#[track_caller]
fn change<'a>(audit: &'a Value, measure: &str) -> &'a Value {
    let changes = list(audit, "changes");
    changes.iter().find(|own| own["measure"] == measure).unwrap_or_else(|| panic!("{changes:#?}"))
}

#[track_caller]
fn says(problem: &Value, file: &str, parts: &[&str]) {
    let text = format!("{} {}", problem["message"], problem["fix"]);
    assert!(parts.iter().all(|part| text.contains(part)), "{problem:#}");
    assert!(
        problem["file"].as_str().unwrap().ends_with(file) && problem["line"].is_u64(),
        "{problem:#}"
    );
}

#[test]
fn a_dearer_stuff_names_the_kinds_that_cannot_pay() {
    let game = patched(
        "Replace",
        "Defs/ThingDef[defName='Tin']/statBases/MarketValue",
        "<MarketValue>10</MarketValue>",
    );
    let audit = audit(&game, "");
    let problems = list(&audit, "problems");
    let kinds: Vec<&Value> = problems.iter().map(|own| &own["def"]).collect();
    assert_eq!(kinds, ["Thug", "Elder"], "{problems:#?}");
    // The bow at 32 is now the cheapest, and 12 of the 40 fall short of it.
    says(&problems[0], "p.xml", &["30% of the time", "20~60", "Bow, costs 32", "was 10"]);
    assert_covers(&change(&audit, "P(weapon == 'none')")["variant"], 0.3);
    assert_eq!(change(&audit, "P(weapon == 'Pike')")["status"], "gone");
    assert_eq!((run(&game, "").code, run(&game, "--strict").code), (0, 1));
}

#[test]
fn a_new_weapon_is_priced_from_its_value_its_cost_or_its_recipe() {
    let weapon = |name: &str, fields: &str| {
        format!("<ThingDef ParentName='Arm'><defName>{name}</defName>{fields}</ThingDef>")
    };
    let recipe = "<RecipeDef><defName>MakeDarts</defName><workAmount>5000</workAmount>\
                  <products><Dart>2</Dart></products><ingredients>\
                  <li><filter><thingDefs><li>Cord</li></thingDefs></filter><count>3</count></li>\
                  <li><filter><thingDefs><li>Cord</li><li>Tin</li></thingDefs></filter><count>9</count></li>\
                  </ingredients></RecipeDef>";
    let defs = [
        weapon(
            "Sling",
            "<statBases><MarketValue>12</MarketValue></statBases><costList><Cord>9</Cord></costList>",
        ),
        weapon(
            "Flail",
            "<statBases><WorkToMake>1002</WorkToMake></statBases><costList><Pike>1</Pike></costList>",
        ),
        weapon("Dart", ""),
    ];
    thugs(&armed_game(&(defs.concat() + recipe)), "").gives(&[
        ("max(weapon_price | weapon == 'Sling')", 12.0),
        // A pike with no stuff takes 10 units at 2, and the work is rounded to 1,000.
        ("max(weapon_price | weapon == 'Flail')", 20.0 + 3.6),
        ("max(weapon_price | weapon == 'Dart')", (3.0 * 8.0 + 18.0) / 2.0),
    ]);
}

#[test]
fn a_broken_price_is_a_problem_with_its_place() {
    let weapon = |fields: &str| {
        format!("<ThingDef ParentName='Arm'><defName>Mace</defName>{fields}</ThingDef>")
    };
    for (fields, kind, words) in [
        ("<costList><Crod>2</Crod></costList>", "unknown_name", "nearest name is Cord"),
        ("<costList><Mace>2</Mace></costList>", "bad_value", "lead back to it"),
        ("<costList><Cord>two</Cord></costList>", "bad_value", "drops the def"),
        ("<costList><Cord>-2</Cord></costList>", "bad_value", "below 0"),
        ("<statBases><MarketValue>dear</MarketValue></statBases>", "bad_value", "drops the def"),
        ("<statBases><MarketValue>-5</MarketValue></statBases>", "bad_value", "below 0"),
        ("", "never_seen", "price is 0"),
    ] {
        let game = armed_game(&weapon(fields));
        says(only_problem(&audit(&game, ""), kind), "All.xml", &[words]);
        let thugs = thugs(&game, "");
        thugs.gives(&[("P(weapon in ['Pike', 'Bow'])", 1.0)]);
        let warned = thugs.output(&["mean(weapon_price)"]).stderr;
        assert!(warned.split_whitespace().join(" ").contains(words), "{fields}: {warned}");
    }
}

#[test]
fn a_slip_in_a_name_is_a_problem_with_its_place() {
    let weapon = |fields: &str| {
        let stats = "<statBases><MarketValue>9</MarketValue></statBases>";
        format!("<ThingDef ParentName='Arm'><defName>Mace</defName>{stats}{fields}</ThingDef>")
    };
    for (defs, kind, words) in [
        (
            weapon("").replace("</statBases>", "<WorkToMak>9</WorkToMak></statBases>"),
            "unknown_name",
            "WorkToMake",
        ),
        (
            weapon("<weaponTags Inherit='False'><li>Crud</li></weaponTags>"),
            "never_seen",
            "tag is Crude",
        ),
        (
            weapon("<stuffCategories><li>Ores</li></stuffCategories>"),
            "never_seen",
            "category is Ore",
        ),
    ] {
        says(only_problem(&audit(&armed_game(&defs), ""), kind), "All.xml", &[words]);
    }
    let for_players = weapon("<weaponTags Inherit='False'><li>Heirloom</li></weaponTags>");
    assert!(list(&audit(&armed_game(&for_players), ""), "problems").is_empty());

    let no_such_stuff = patched("Add", THUG, "<weaponStuffOverride>Tinn</weaponStuffOverride>");
    thugs(&no_such_stuff, "").gives(&[("P(unarmed == 'no')", 1.0)]);

    const MAKERS: &str = "Defs/FactionDef[defName='Raid']/pawnGroupMakers";
    for (class, xpath, value, words) in [
        ("Add", THUG, "<weaponStuffOverride>Tinn</weaponStuffOverride>", "nearest name is Tin"),
        ("Add", THUG, "<weaponMoney>60~20</weaponMoney>", "reversed"),
        ("Add", MAKERS, "<li><kindDef>combat</kindDef></li>", "nearest name is Combat"),
        ("Remove", MAKERS, "", "never raids"),
    ] {
        let found = audit(&patched(class, xpath, value), "");
        let mut problems = list(&found, "problems").iter();
        let problem = problems.find(|own| own.to_string().contains(words));
        says(problem.unwrap_or_else(|| panic!("{found:#}")), "p.xml", &[words]);
    }
}

#[test]
fn a_misspelt_tag_of_an_implant_is_a_problem() {
    let game = armed_game(
        "<ThingDef><defName>Hook</defName><isTechHediff>true</isTechHediff>\
         <statBases><MarketValue>9</MarketValue></statBases>\
         <techHediffsTags><li>Rusty</li></techHediffsTags></ThingDef>",
    );
    let tags = "<techHediffsTags><li>rusty</li><li>Golden</li></techHediffsTags>";
    game.write("Mod/Patches/p.xml", patch("Add", THUG, tags));
    says(only_problem(&audit(&game, ""), "unknown_name"), "p.xml", &["nearest tag is Rusty"]);
}

#[test]
fn a_tag_that_matches_nothing_is_one_problem() {
    let game = patched(
        "Add",
        THUG,
        "<weaponTags Inherit='False'><li>crude</li><li>Fine</li></weaponTags>",
    );
    says(
        only_problem(&audit(&game, ""), "unarmed"),
        "p.xml",
        &["always comes unarmed", "nearest tag is Crude"],
    );
    thugs(&game, "").gives(&[("P(unarmed == 'no_match')", 1.0)]);

    let renamed = patched("Replace", "Defs/ThingDef[@Name='Arm']/weaponTags/li", "<li>Rough</li>");
    let audit = audit(&renamed, "");
    assert_eq!(list(&audit, "problems").len(), 2, "{audit:#}");
    says(&list(&audit, "problems")[0], "p.xml", &["100%", "no weapon has any of its tags (Crude)"]);
}

#[test]
fn a_broken_body_is_a_problem_and_takes_the_health_columns_away() {
    const CORE: &str = "Defs/BodyDef[defName='Stick']/corePart";
    for (class, xpath, value, words) in [
        (
            "Replace",
            "Defs/ThingDef[defName='Human']/race/body",
            "<body>Stik</body>",
            "nearest name is Stick",
        ),
        ("Replace", &format!("{CORE}/def"), "<def>Trunc</def>", "nearest name is Trunk"),
        ("Remove", CORE, "", "no <corePart>"),
        ("Remove", &format!("{CORE}/parts"), "", "cannot stand"),
        ("Remove", "Defs/BodyDef[defName='Stick']", "", "No BodyDef is named `Stick`"),
        (
            "Replace",
            &format!("{CORE}/parts/li[1]/coverage"),
            "<coverage>half</coverage>",
            "drops the def",
        ),
    ] {
        let game = patched(class, xpath, value);
        let audit = audit(&game, "");
        assert_eq!(list(&audit, "problems").len(), 1, "{xpath}: {audit:#}");
        says(&list(&audit, "problems")[0], "p.xml", &[words]);
        thugs(&game, "").output(&["P(is_healthy)"]).is_refused_with(&["no `is_healthy` here"]);
        thugs(&game, "").gives(&[("P(unarmed == 'no')", 1.0)]);
    }
}

#[test]
fn a_change_to_a_giver_shows_in_health() {
    let curve = "Defs/HediffGiverSetDef/hediffGivers/li/ageFractionChanceCurve/points";
    let game = patched("Replace", curve, "<points><li>(0, 0.05)</li><li>(9, 0.05)</li></points>");
    thugs(&game, "age=21").gives(&[("P(has(conditions, 'Rust'))", 1.0 - 0.95_f64.powi(20))]);
    let audit = audit(&game, "");
    let rust = change(&audit, "P(has(conditions, 'Rust'))");
    assert!(rust["direct"] == true && rust["defs"].to_string().contains("Wear"), "{rust:#}");
    assert!(list(&audit, "problems").is_empty(), "{audit:#}");
}

#[test]
fn a_hediff_that_kills_or_downs_everyone_ends() {
    let starting =
        patch("Add", THUG, "<startingHediffs><li><def>Doom</def></li></startingHediffs>");
    let with = |fields: &str| {
        let game = armed_game(&format!("<HediffDef><defName>Doom</defName>{fields}</HediffDef>"));
        game.write("Mod/Patches/p.xml", &starting);
        game
    };
    let deadly = with("<lethalSeverity>0.1</lethalSeverity>");
    says(
        only_problem(&audit(&deadly, ""), "failed_tries"),
        "p.xml",
        &["All of the Thug", "dead or downed"],
    );
    let painful = with("<stages><li><painOffset>0.9</painOffset></li></stages>");
    let few = |options: &str| {
        ask("rimworld.pawn", options)
            .with("--game", painful.path(""))
            .with("--mod", painful.path("Mod"))
    };
    few("kind=Thug -n 1k").gives(&[("P(is_healthy)", 1.0)]);
    few("kind=Thug -n 1k allow_downed=true").gives(&[("P(pain >= 0.9)", 1.0)]);
}

#[test]
fn a_dearer_kind_changes_the_raid() {
    let game = patched(
        "Replace",
        "Defs/PawnKindDef[@Name='Fighter']/combatPower",
        "<combatPower>100</combatPower>",
    );
    let audit = audit(&game, "-r expansions=none");
    let size = change(&audit, "mean(size)");
    assert_eq!([&size["base"]["estimate"], &size["variant"]["estimate"]], [20.0, 10.0]);
    assert_eq!(size["model"], "rimworld.raid");
    assert_covers(&change(&audit, "mean(kind.Elder)")["variant"], 10.0 / 6.0);
    assert!(list(&audit, "problems").is_empty(), "{audit:#}");
}

#[test]
fn a_maker_with_nothing_to_buy_leaves_raids_empty() {
    const RAID: &str = "Defs/FactionDef[defName='Raid']";
    let game = armed_game(&super::fighter("Giant", "<combatPower>400</combatPower>"));
    let maker = "<li><kindDef>Combat</kindDef><commonality>25</commonality><options><Giant>1</Giant></options></li>";
    let curve = "<maxPawnCostPerTotalPointsCurve><points><li>(0, 0)</li><li>(10000, 1000)</li></points>\
                 </maxPawnCostPerTotalPointsCurve>";
    game.write("Mod/Patches/p.xml", patch("Add", &format!("{RAID}/pawnGroupMakers"), maker));
    game.write("Mod/Patches/q.xml", patch("Add", RAID, curve));
    let found = audit(&game, "");
    says(
        only_problem(&found, "empty_raid"),
        ".xml",
        &["400 to 3,999 points", "20% at 400", "unverified"],
    );
    assert_covers(&change(&found, "P(is_empty)")["variant"], 0.2);

    let free = patched("Add", THUG, "<combatPower>0</combatPower>");
    says(only_problem(&audit(&free, ""), "generation"), "p.xml", &["never full"]);
    let nearly_free = patched("Add", THUG, "<combatPower>0.001</combatPower>");
    assert_eq!(audit(&nearly_free, "")["obstacle"], "no request that it touches gives a sample");
}
