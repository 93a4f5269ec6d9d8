//! Reading game folders, on small made-up games.

use crate::support::{Ask, Sandbox, ask};

pub fn civ4_file(tag: &str, records: &[&str]) -> String {
    let records: String =
        records.iter().map(|record| format!("<{tag}><!-- note -->{record}</{tag}>\n")).collect();
    format!(
        "<?xml version='1.0'?>\n<Root xmlns=\"x-schema:Schema.xml\"><{tag}s>\n{records}</{tag}s></Root>"
    )
}

pub fn civ4() -> Sandbox {
    let define = |name, value| {
        format!(
            "<Define><DefineName>{name}</DefineName><iDefineIntVal>{value}</iDefineIntVal></Define>"
        )
    };
    let list = |goodies: &[&str]| {
        let entries: String =
            goodies.iter().map(|goody| format!("<GoodyType>GOODY_{goody}</GoodyType>")).collect();
        civ4_file(
            "HandicapInfo",
            &[&format!("<Type>HANDICAP_NOBLE</Type><Goodies>{entries}</Goodies>")],
        )
    };
    let goodies = [
        "<Type>GOODY_COINS</Type><iGold>7</iGold><UnitClass>NONE</UnitClass>",
        "<Type>GOODY_LORE</Type><bTech>1</bTech>",
    ];
    let game = Sandbox::new();
    game.write("Assets/XML/GameInfo/CIV4GoodyInfo.xml", civ4_file("GoodyInfo", &goodies))
        .write("Assets/XML/GameInfo/CIV4HandicapInfo.xml", list(&["LORE"]))
        .write(
            "Assets/XML/GlobalDefinesAlt.xml",
            format!("<D>{}</D>", define("NUM_DO_GOODY_ATTEMPTS", 2)),
        );
    for (file, text) in [
        ("gameinfo/civ4handicapinfo.XML", list(&["COINS", "LORE", "LORE", "LORE"])),
        (
            "gameinfo/CIV4GameSpeedInfo.xml",
            civ4_file(
                "GameSpeedInfo",
                &["<Type>GAMESPEED_NORMAL</Type><iGrowthPercent>50</iGrowthPercent>"],
            ),
        ),
        (
            "Technologies/CIV4TechInfos.xml",
            civ4_file(
                "TechInfo",
                &["<Type>TECH_FIRE</Type><bGoodyTech>1</bGoodyTech><OrPreReqs/>"],
            ),
        ),
        ("Units/CIV4UnitInfos.xml", civ4_file("UnitInfo", &["<Type>UNIT_WARRIOR</Type>"])),
        ("Units/CIV4UnitClassInfos.xml", civ4_file("UnitClassInfo", &[])),
        (
            "GlobalDefines.xml",
            format!(
                "<D>{}{}</D>",
                define("NUM_DO_GOODY_ATTEMPTS", 10),
                define("MAX_HIT_POINTS", 100)
            ),
        ),
    ] {
        game.write(&format!("beyond the sword/Assets/xml/{file}"), text);
    }
    game
}

#[test]
fn civ4_takes_each_file_from_the_expansion_first() {
    let game = civ4();
    for folder in ["", "beyond the sword"] {
        let huts = ask("civ4.goody", "techs=fire").with("--game", game.path(folder));
        huts.gives(&[("P(outcome == 'nothing')", 0.75 * 0.75), ("max(gold)", 3.0)]);
        assert_eq!(
            huts.findings(&["mean(gold)"])["data"]["files"][2],
            "Assets/XML/GameInfo/CIV4GoodyInfo.xml"
        );
    }
    let beside = game
        .write("scenarios/s.toml", "model = 'civ4.goody'\ngame = '..'\nmeasures.m = 'max(gold)'");
    assert_eq!(beside.findings(&["check", "scenarios/s.toml"])["results"][0]["estimate"], 3.0);
}

#[test]
fn a_missing_or_broken_civ4_file_is_named() {
    const FILE: &str = "Assets/XML/GameInfo/CIV4GoodyInfo.xml";
    let game = civ4();
    let refuses = |causes: &[&str]| {
        ask("civ4.goody", "")
            .with("--game", game.path(""))
            .output(&["mean(gold)"])
            .is_refused_with(causes)
    };
    let whole = game.read(FILE);
    game.write(FILE, whole.replace(">7<", ">seven<"));
    refuses(&["CIV4GoodyInfo.xml:3:", "<iGold> should hold a number"]);
    game.write(FILE, whole.replace("GOODY_LORE", "GOODY_LAW"));
    refuses(&["GOODY_LORE", "HANDICAP_NOBLE names it"]);
    game.write(FILE, &whole[..whole.len() - 10]);
    refuses(&["CIV4GoodyInfo.xml is not valid XML"]);
    std::fs::remove_file(game.path(FILE)).unwrap();
    refuses(&["CIV4GoodyInfo.xml is missing"]);
}

const CORE: &str = r#"<Defs>
  <SkillDef><defName>Juggling</defName></SkillDef>
  <WorkTypeDef><defName>Show</defName><workTags><li>Artistic</li></workTags><relevantSkills><li>Juggling</li></relevantSkills></WorkTypeDef>
  <TraitDef Name="Root" Abstract="True"><degreeDatas><li><label>plain</label></li></degreeDatas></TraitDef>
  <TraitDef Name="Plain" ParentName="Root" Abstract="True"><commonality>3</commonality></TraitDef>
  <TraitDef ParentName="Plain"><defName>Calm</defName><degreeDatas Inherit="False"><li><label>calm</label></li></degreeDatas></TraitDef>
  <TraitDef ParentName="Root"><defName>Bold</defName>
    <degreeDatas><li><degree>1</degree><label>bold</label></li></degreeDatas></TraitDef>
  <TraitDef ParentName="Plain" MayRequire="Ludeon.RimWorld.Royalty"><defName>Regal</defName><commonality>4</commonality>
    <degreeDatas Inherit="false"><li><label>regal</label></li></degreeDatas></TraitDef>
  <BackstoryDef Name="Town" Abstract="true"><spawnCategories><li>Town</li></spawnCategories><skillGains><Juggling>1</Juggling></skillGains></BackstoryDef>
  <BackstoryDef ParentName="Town"><defName>Urchin</defName><skillGains><Juggling>-9</Juggling></skillGains></BackstoryDef>
  <BackstoryDef><defName>Clerk</defName><slot>Adulthood</slot><spawnCategories><li>Town</li></spawnCategories>
    <workDisables>Artistic, Cooking</workDisables></BackstoryDef>
  <ThingDef><defName>Human</defName><race><intelligence>Humanlike</intelligence><ageGenerationCurve><points>
    <li>(10,0)</li><li>20, 1</li><li MayRequire="ludeon.rimworld.royalty">(29.999,1)</li><li>(30,0)</li>
  </points></ageGenerationCurve></race></ThingDef>
  <ThingDef><defName>Yak</defName><race><lifeExpectancy>1</lifeExpectancy></race></ThingDef>
  <PawnKindDef><defName>Yak</defName><race>Yak</race></PawnKindDef>
  <PawnKindDef><defName>Colonist</defName><race>Human</race><defaultFactionType>Town</defaultFactionType></PawnKindDef>
  <FactionDef><defName>Town</defName><isPlayer>True</isPlayer><backstoryCategories><li>Town</li></backstoryCategories></FactionDef>
</Defs>"#;

pub fn rimworld() -> Sandbox {
    let about =
        |id: &str| format!("\u{feff}<ModMetaData><packageId>{id}</packageId></ModMetaData>");
    let game = Sandbox::new();
    game.write("Data/Core/About/About.xml", about("Ludeon.RimWorld"))
        .write("Data/Core/Defs/All.xml", CORE)
        .write("Data/Royalty/About/About.xml", about("Ludeon.RimWorld.Royalty"))
        .write("Version.txt", "1.6.9999 rev1");
    game
}

/// Pawns with exactly one trait.
pub fn townsfolk(game: &Sandbox, options: &str) -> Ask {
    ask("rimworld.pawn", &format!("-n 100k --set traits.most=1 {options}"))
        .with("--game", game.path(""))
}

#[test]
fn rimworld_defs_inherit_and_depend_on_expansions() {
    let game = rimworld();
    townsfolk(&game, "expansions=none").gives(&[
        ("P(has(traits, 'calm'))", 0.75),
        ("P(has(traits, 'plain'))", 0.125),
        ("P(has(traits, 'bold'))", 0.125),
        ("P(age < 20)", 0.5),
        ("max(skill.juggling)", 0.0),
        ("P(has(incapable, 'Cooking') | age >= 20)", 1.0),
        ("P(passion.juggling == 'none' | age >= 20)", 1.0),
    ]);
    townsfolk(&game, "").gives(&[("P(has(traits, 'regal'))", 0.5), ("P(age < 20)", 1.0 / 3.0)]);
    let findings = townsfolk(&game, "").findings(&["mean(age)"]);
    assert_eq!(
        findings["data"],
        serde_json::json!({ "game": "RimWorld 1.6.9999 with Royalty", "files": ["Core/Defs/All.xml"] })
    );
    assert!(findings["warnings"][0].as_str().unwrap().contains("files are missing"));
}

#[test]
fn another_race_takes_the_default_curve_times_its_life_expectancy() {
    let game = rimworld();
    let yaks = |options: &str| {
        ask("rimworld.pawn", &format!("kind=Yak {options}")).with("--game", game.path("Data"))
    };
    crate::pawns::matches_reference(&yaks(""), "age", "default_curve");
    yaks("--set ThingDef.Yak.race.lifeExpectancy=220").gives(&[
        ("P(age < 30)", 0.086887),
        ("P(age == 29)", 0.006436),
        ("mean(need.food)", 0.7),
    ]);
    yaks("").output(&["mean(skill_total)"]).is_refused_with(&["unknown column"]);
}

#[test]
fn a_missing_or_broken_rimworld_file_is_named() {
    let game = rimworld();
    townsfolk(&game, "expansions=Biotech")
        .output(&["mean(age)"])
        .is_refused_with(&["Biotech is not in the game folder"]);
    for (text, causes) in [
        (CORE.replace("</Defs>", ""), ["All.xml:1:", "<Defs> is never closed"]),
        (CORE.replace(">3<", ">three<"), ["All.xml:5:", "`three`"]),
        (CORE.replace("Artistic, ", "Artful, "), ["All.xml:14:", "`Artful`"]),
        (
            CORE.replace(" Name=\"Plain\"", " Name=\"Plane\""),
            ["All.xml:6:", "no def has Name=\"Plain\""],
        ),
        (
            CORE.replace("ParentName=\"Root\" Abs", "ParentName=\"Plain\" Abs"),
            ["All.xml:6:", "cycle"],
        ),
        (CORE.replace("SkillDef", "OtherDef"), ["SkillDef", "missing"]),
    ] {
        townsfolk(game.write("Data/Core/Defs/All.xml", text), "")
            .output(&["mean(age)"])
            .is_refused_with(&causes);
    }
    townsfolk(&Sandbox::new(), "")
        .output(&["mean(age)"])
        .is_refused_with(&["not an install of RimWorld"]);
}

#[test]
fn rival_genes_go_by_category_and_then_by_place() {
    let gene = |name: &str, aptitude: i32, category: &str, place: i32, tags: &str| {
        let tags: String = tags.chars().map(|tag| format!("<li>{tag}</li>")).collect();
        format!(
            "<GeneDef><defName>{name}</defName><aptitudes><Juggling>{aptitude}</Juggling></aptitudes>\
             <displayCategory>{category}</displayCategory><displayOrderInCategory>{place}</displayOrderInCategory>\
             <exclusionTags>{tags}</exclusionTags></GeneDef>"
        )
    };
    let category = |name: &str, priority: i32| {
        format!(
            "<GeneCategoryDef><defName>{name}</defName>\
             <displayPriorityInXenotype>{priority}</displayPriorityInXenotype></GeneCategoryDef>"
        )
    };
    let defs = [
        "<XenotypeDef><defName>Baseliner</defName></XenotypeDef>".to_owned(),
        category("Limbs", 10),
        category("Mind", 20),
        gene("Deft", 1, "Limbs", 5, "a"),
        gene("Nimble", 2, "Limbs", 6, "ab"),
        gene("Spry", 4, "Limbs", 7, "b"),
        gene("Keen", 8, "Mind", 99, "a"),
        gene("Twin", 9, "Limbs", 5, "a"),
        gene("Stray", 10, "Undefined", 0, "a"),
    ];
    let game = rimworld();
    let about = "<ModMetaData><packageId>Ludeon.RimWorld.Biotech</packageId></ModMetaData>";
    game.write("Data/Biotech/About/About.xml", about)
        .write("Data/Biotech/Defs/Genes.xml", format!("<Defs>{}</Defs>", defs.concat()));
    for (genes, aptitude, is_guessed) in [
        ("Nimble,Deft", 1.0, false),
        ("Deft,Keen", 8.0, false),
        ("Keen,Deft", 8.0, false),
        // Nimble loses to Deft, and still overrides Spry.
        ("Spry,Deft,Nimble", 1.0, false),
        ("Deft,Spry", 5.0, false),
        ("Twin,Deft", 9.0, true),
        ("Deft,Stray", 1.0, true),
    ] {
        let findings = townsfolk(&game, &format!("backstories=false age=25 custom_genes={genes}"))
            .findings(&["min(skill.juggling)"]);
        assert_eq!(findings["results"][0]["estimate"], aptitude, "{genes}");
        let is_doubted = findings["warnings"].to_string().contains("overrides the other");
        assert_eq!(is_doubted, is_guessed, "{genes}");
    }
}
